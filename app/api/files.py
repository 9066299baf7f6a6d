"""Finds the files of a game and its mods, by shipped name or by path."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from attrs import evolve, frozen

from houserule import rulesets
from houserule.dsl.syntax.file_names import followed_as
from houserule.dsl.syntax.lexer import lines_of
from houserule.dsl.text import limits
from houserule.dsl.text.decode import read
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.source import Source
from houserule.dsl.text.wording import closest, quoted

SHIPPED = Path(rulesets.__file__).parent
SUFFIX = ".rules"
MODS = "mods"


@frozen
class RuleText:
    """Rules that are not in a file, or that are to stand in for one. `name` is for messages."""

    text: str
    name: str = "homebrew.rules"


Rules = str | os.PathLike[str] | RuleText


@frozen
class Found:
    """The files of one layer. `home` is the file or folder that they came from."""

    name: str
    sources: tuple[Source, ...]
    home: Path
    # Not so for a mod that is there only because another follows it.
    asked_for: bool = True


def shipped_games() -> list[str]:
    return sorted(path.name for path in SHIPPED.iterdir() if any(path.glob(f"*{SUFFIX}")))


def mods_of(game: Path) -> dict[str, Path]:
    """The mods in a game's own folder, each a file or a folder."""
    paths = sorted((game / MODS).glob("*")) if game.is_dir() else []
    return {_stem(path): path for path in paths if is_rules_file(path) or path.is_dir()}


def locate(shown: str) -> Path:
    """The file that a message names. A shipped one goes by its path within the package."""
    shipped = SHIPPED / shown
    return shipped if not Path(shown).exists() and shipped.exists() else Path(shown)


def find_layers(game: Rules, mods: Iterable[Rules]) -> list[Found]:
    """The game, its mods, and any that those follow. Each file counts once."""
    first = _find(game, {name: SHIPPED / name for name in shipped_games()}, "game")
    given: list[Rules | Found] = list(mods)
    if (meant := _game_named_by(first)) in shipped_games():
        # A mod says which game it is for, so it can stand in the game's place.
        given.insert(0, first)
        first = _find(SHIPPED / meant, {}, "game")
    layers = [first]
    if not given and not _header(first):
        return layers
    known = mods_of(first.home)
    taken = {locate(source.path).resolve() for source in first.sources}
    for each in given:
        layer = each if isinstance(each, Found) else _find(each, known, "mod")
        paths = {locate(source.path).resolve() for source in layer.sources}
        if isinstance(each, RuleText) or not paths <= taken:
            taken |= paths
            layers.append(layer)
    for layer in layers:
        layers += _followed(layer, layers, known)
    return layers


def files_of(mod: Rules, game: Found) -> set[str]:
    """The paths of one mod's own files, as messages name them."""
    return {source.path for source in _find(mod, mods_of(game.home), "mod").sources}


def _followed(layer: Found, layers: list[Found], known: dict[str, Path]) -> Iterator[Found]:
    """The mods that this one follows and nobody gave: shipped ones, or files beside it."""
    words = _header(layer)
    for name in dict.fromkeys(name for word, name in pairwise(words) if word == "follows"):
        if all(name not in (followed_as(each.name), *_header(each)[1:2]) for each in layers):
            own = (path for each, path in known.items() if followed_as(each) == name)
            if path := next(own, None) or file_followed(name, layer.home):
                yield evolve(_find(path, {}, "mod"), asked_for=False)


def file_followed(name: str, follower: Path) -> Path | None:
    """The file or folder beside a mod that its `follows NAME` means.

    That has the name in its header, or else is called so, whatever its capitals and ending.
    """
    exact = follower.parent / (name + SUFFIX)
    try:
        beside = sorted(follower.parent.iterdir(), key=lambda path: (path != exact, path))
    except OSError:
        beside = [exact] * os.path.exists(exact)
    files = [path for path in beside if is_rules_file(path)]
    called = [path for path in files if followed_as(_stem(path)) == name]
    called += (p for p in beside if followed_as(p.name) == name and any(p.glob(f"*{SUFFIX}")))
    named = chain(
        (path for path in called if _name_in(path) in ("", name)),
        (path for path in files if _name_in(path) == name),
        called,
    )
    return next(named, None)


def _name_in(mod: Path) -> str:
    """The name that its header gives, if it has one that can be read."""
    try:
        return "".join(_header(_find(mod, {}, "mod"))[1:2])
    except HouseruleError:
        return ""


def _stem(path: Path) -> str:
    """Without `.rules`, or the `.rules.txt` that Notepad makes of it, in any capitals."""
    return path.stem[: -len(SUFFIX)] if path.stem.lower().endswith(SUFFIX) else path.stem


def _game_named_by(mod: Found) -> str:
    words = _header(mod)
    return words[words.index("for", 2) + 1] if "for" in words[2:-1] else ""


def _header(layer: Found) -> list[str]:
    for source in layer.sources:
        lowered = source.text.lower()
        lines = lines_of(source) if "mod " in lowered or "mod\t" in lowered else ()
        for line in lines:
            if line.words[0].text == "mod":
                return [word.text for word in line.words if word.sort == "NAME"]
    return []


def _find(what: Rules, known: dict[str, Path], sort: str) -> Found:
    if isinstance(what, RuleText):
        return Found(Path(what.name).stem, (read(what.name, what.text),), Path(what.name or "."))
    typed = os.fspath(what)
    name = "_".join(typed.lower().replace("-", " ").split())
    path = known.get(name) if isinstance(what, str) else None
    if path is None:
        path = existing(typed)
    if path is None:
        raise UsageError(_not_found(typed, known, sort))
    files = files_in(path, typed, with_mods=False) if path.is_dir() else [path]
    return Found(_stem(path), tuple(map(read_file, files)), path)


def existing(typed: str) -> Path | None:
    """The path as typed; or without its quotes, with its `~`, or with an ending left off."""
    bare = os.path.expanduser(typed.strip().strip("\"'\u201c\u201d\u2018\u2019"))
    # Notepad adds .txt to a name, and Windows then hides that it has.
    paths = (each + end for each in (typed, bare) if each for end in ("", SUFFIX, ".txt"))
    return next((Path(path) for path in paths if os.path.exists(path)), None)


def files_in(folder: Path, typed: str, *, with_mods: bool) -> list[Path]:
    files: list[Path] = []
    for home, folders, names in os.walk(folder):
        left_out = () if with_mods or home != os.fspath(folder) else (MODS,)
        folders[:] = [name for name in folders if name not in left_out and not name.startswith(".")]
        files += filter(Path.is_file, filter(is_rules_file, (Path(home, name) for name in names)))
    files.sort()
    if not files:
        raise UsageError(f"There are no {SUFFIX} files in the folder `{typed}`.")
    return files


def is_rules_file(path: Path) -> bool:
    return path.name.lower().endswith((SUFFIX, f"{SUFFIX}.txt")) and not path.name.startswith(".")


def read_file(path: Path) -> Source:
    shown = path.relative_to(SHIPPED).as_posix() if path.is_relative_to(SHIPPED) else str(path)
    try:
        with path.open("rb") as file:
            return read(shown, file.read(limits.FILE_BYTES + 1))
    except OSError as error:
        raise UsageError(f"`{path}` cannot be read: {error.strerror}.") from None


def files_beside(path: Path) -> list[str]:
    """The rule files that a mistyped path could have meant."""
    return list(map(str, path.parent.glob(f"*{SUFFIX}*") if os.path.isdir(path.parent) else ()))


def _not_found(typed: str, known: dict[str, Path], sort: str) -> str:
    path = Path(typed)
    is_path = bool(path.suffix) or len(path.parts) > 1
    beside = files_beside(path)
    likely = closest(typed, beside if is_path else [*known, *beside])
    hint = f"Did you mean `{likely}`?" if likely else ""
    if is_path:
        return f"There is no file `{typed}`. {hint}".strip()
    choices = f"The {sort}s to choose from are {quoted(known)}. " if known else ""
    return (
        f"There is no {sort} called `{typed}`. {hint or choices + 'For your own, give its path.'}"
    )
