"""The games and mods to pick from, and which of them a file belongs with."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath

from attrs import evolve, frozen

from houserule.api.files import MODS, SHIPPED, SUFFIX, mods_of, read_file
from houserule.api.game import check, games, load, rules_in
from houserule.dsl.editor.outline import header_of
from houserule.dsl.model.enums import Sort
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.dsl.text.source import Source
from houserule.dsl.text.wording import title_of
from houserule.web.work.draft import Draft, own
from houserule.web.work.mirror import laid_over


@frozen
class Heading:
    """The line that makes a file a game or a mod. `game` is the one that a mod says it is for."""

    word: str = ""
    name: str = ""
    title: str = ""
    game: str = ""


@frozen
class Choices:
    """Titles, by what the API takes. `draft` has a game and mods that are among them."""

    games: dict[str, str]
    mods: dict[str, str]
    draft: Draft


@lru_cache(maxsize=2048)
def heading_of(text: str) -> Heading:
    header = header_of(Source("", clean(text)))
    if header is None:
        return Heading()
    if header.game is None:
        return Heading("game", header.name, header.title)
    return Heading("mod", header.name, header.title, name_of(header.game.text))


def _headings(home: Path) -> dict[str, Heading]:
    """Of one file, or of each file in a folder."""
    found = {}
    for path in sorted(home.rglob("*")) if home.is_dir() else [home]:
        if path.suffix.lower() == SUFFIX:
            with suppress(HouseruleError):
                found[path.as_posix()] = heading_of(read_file(path).text)
    return found


def _heading(home: Path, word: str) -> Heading:
    headings = (each for each in _headings(home).values() if each.word == word)
    return next(headings, Heading(title=title_of(home.stem)))


def own_games() -> dict[str, Heading]:
    return dict(_own_games(_headings(Path())))


def _own_games(headings: dict[str, Heading]) -> Iterator[tuple[str, Heading]]:
    """A game is one file, or its whole folder. Where it could be either, both are offered."""
    for name, heading in headings.items():
        if heading.word != "game":
            continue
        home = PurePosixPath(name).parent
        others = {
            PurePosixPath(other).relative_to(home): each
            for other, each in headings.items()
            if other != name and PurePosixPath(other).is_relative_to(home)
        }
        words = [each.word for path, each in others.items() if path.parts[0] != MODS]
        if not others or "game" in words or "mod" in words:
            yield own(name), heading
        elif not _stands_alone(name):
            yield own(str(home)), heading
        else:
            whole = own(str(home)), evolve(heading, title=f"{heading.title}, whole folder")
            alone = own(name), heading
            is_laid_out = home.parts or any(len(path.parts) > 1 for path in others)
            yield from (whole, alone) if is_laid_out else (alone, whole)


def _stands_alone(name: str) -> bool:
    with suppress(HouseruleError):
        return any(rules_in(load(own(name))).of_sort(Sort.CREATURE))
    return False


def holds(key: str, name: str) -> bool:
    """Whether a file is part of that game or mod of the user's."""
    path = PurePosixPath(name)
    return (
        key.startswith("./")
        and path.is_relative_to(key)
        and path.relative_to(key).parts[:1] != (MODS,)
    )


def home_of(game: str) -> Path:
    return Path(game) if game.startswith("./") else SHIPPED / game


def choices(draft: Draft, guess: bool) -> Choices:
    """With `guess`, the draft's game is only a preference."""
    shipped = {name: _heading(SHIPPED / name, "game") for name in games()}
    # An error in the editor must not take the game that is being edited off the list.
    saved = own_games()
    with laid_over(draft.name, draft.text):
        mine = saved if any(holds(key, draft.name) for key in saved) else own_games()
        known = mine | shipped
        if guess or draft.game not in known or _belongs_elsewhere(draft, known):
            draft = evolve(draft, game=_likeliest(draft, known))
        mods = _mods(draft, known[draft.game].name, list(mine))
    around = [key for key in mods if holds(key, draft.name) or _is_inside(draft, key)]
    kept = dict.fromkeys(mod for mod in (*draft.mods, *around) if mod in mods)
    titles = {key: each.title + " (yours)" * (key in mine) for key, each in known.items()}
    return Choices(titles, mods, evolve(draft, mods=tuple(kept)))


def _belongs_elsewhere(draft: Draft, known: dict[str, Heading]) -> bool:
    heading = heading_of(draft.text)
    if heading.word == "game":
        return not holds(draft.game, draft.name)
    return heading.game in {each.name for each in known.values()} - {known[draft.game].name}


def _is_inside(draft: Draft, mod: str) -> bool:
    return draft.game.startswith("./") and holds(f"{draft.game}/{MODS}/{mod}", draft.name)


def _likeliest(draft: Draft, known: dict[str, Heading]) -> str:
    """The game that it says it is for, or is part of, or else in which it has fewest errors."""
    heading = heading_of(draft.text)
    keys = sorted(known, key=lambda key: (not holds(key, draft.name), key != draft.game))
    usual = {each.name: key for key, each in reversed(known.items())}.values()
    likely = [key for key in usual if heading.game and known[key].name == heading.game]
    likely += [key for key in usual if holds(key, draft.name)]
    keys.sort(key=lambda key: key not in usual)
    if likely:
        return likely[0]
    errors = {}
    for key in keys:
        errors[key] = sum(each.severity == "error" for each in check(key, own(draft.name)))
        if not errors[key]:
            break
    return min(errors, key=errors.__getitem__)


def _mods(draft: Draft, game_name: str, mine: list[str]) -> dict[str, str]:
    home = home_of(draft.game)
    found = {
        name: _heading(path, "mod").title
        for name, path in mods_of(home).items()
        if path != Path(draft.name)
    }
    # Files beside a game may be homebrew for any game, but not those in a game's own folder.
    taken = [key for key in mine if key != own(".") or key == draft.game]
    folders: dict[PurePosixPath, dict[str, Heading]] = {}
    for name, heading in _headings(Path()).items():
        if not any(PurePosixPath(name).is_relative_to(key) for key in taken):
            folders.setdefault(PurePosixPath(name).parent, {})[name] = heading
    for folder, files in folders.items():
        mods = [each for each in files.values() if each.word == "mod"]
        # A folder with one `mod` line among several files is one mod.
        is_whole = folder.parts and len(mods) == 1 and len(files) > 1
        for key, heading in ({str(folder): mods[0]} if is_whole else files).items():
            if key != draft.name and heading.game in ("", game_name):
                found[own(key)] = key
    return found
