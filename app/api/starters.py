"""Working first drafts of homebrew, made from rule text that each game keeps.

A starter is `starters/KIND.starter` in a game's folder: rules with $name, $title and other blanks.
Its lines that begin with `>` are the commands to try next. Where a game has none for a kind,
a plain one that fits any game stands in.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from string import Template

from attrs import frozen

from houserule.api.files import SHIPPED, SUFFIX, RuleText, mods_of, read_file, shipped_games
from houserule.api.formatting import format_text
from houserule.api.game import Game, layers_in, load, rules_in
from houserule.api.listing import contents
from houserule.api.shell import as_typed
from houserule.api.testing import run_tests
from houserule.api.writing import write_new
from houserule.dsl.model.enums import Sort
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import RulesError, UsageError
from houserule.dsl.text.wording import a, spelt, suggest, title_of

_FOLDER = "starters"
_SUFFIX = ".starter"
_LONGEST_NAME = 60


@frozen
class Starter:
    """Rules with a passing test. `game` is as it is typed in commands, and `file` is for `text`."""

    kind: str
    name: str
    title: str
    game: str
    file: str
    text: str
    commands: tuple[str, ...]


def starter(
    kind: str, name: str | None = None, *, game: str | None = None, file: str | None = None
) -> Starter:
    """Writes nothing. Without a `game`, it is for the shipped one that suits that kind best."""
    kind = name_of(kind)
    name, title = _names(f"my {kind}" if name is None else name, kind)
    file = file or name + SUFFIX
    file = os.path.join(file, name + SUFFIX) if os.path.isdir(file) else file
    blanks = {"name": name, "title": title, "kind": kind}
    if kind == "game":
        if game is not None:
            raise UsageError("A new game stands alone: leave out --for, or start a `mod`.")
        _refuse(name, kind, dict.fromkeys(shipped_games(), "game"), "houserule")
        template = SHIPPED / _FOLDER / f"game{_SUFFIX}"
    else:
        game = game or _home_of(kind)
        loaded = load(game)
        template = _template(loaded, kind)
        _refuse(name, kind, _taken(loaded, kind), loaded.title)
        blanks |= {"game": loaded.name, **_example(loaded, template)}
    rows = read_file(template).text.split("\n")
    text = Template("\n".join(r for r in rows if not r.startswith(">"))).safe_substitute(blanks)
    blanks |= {"game": as_typed(game or file), "file": as_typed(file)}
    commands = (Template(r[1:].strip()).safe_substitute(blanks) for r in rows if r.startswith(">"))
    text = _proved(RuleText(text, file), game, name, kind)
    return Starter(kind, name, title, game or file, file, text, tuple(commands))


def write_starter(made: Starter) -> None:
    """Raises UsageError if the file is there already, which is never written over."""
    write_new(made.file, made.text, "Give another name, or another file with -o.")


def _names(typed: str, kind: str) -> tuple[str, str]:
    """The name that rules use, and the title that people see."""
    text = " ".join(re.sub('["\u201c-\u201f\u2033\xab\xbb]', "'", clean(typed)).split())
    text = text.removesuffix(SUFFIX)
    bare = name_of(re.sub("['\u2019]", "", text))
    words = "".join(c if f"a{c}".isidentifier() else " " for c in bare).replace("_", " ").split()
    if words and words[0].isascii() and words[0].isdigit() and len(words[0]) < 3:
        words[0] = spelt(int(words[0]))
    name = "_".join(words)
    if not name.isidentifier() or len(text) > _LONGEST_NAME:
        mend = f"A name starts with a letter, and has at most {_LONGEST_NAME} characters."
        raise UsageError(f"`{text[:_LONGEST_NAME]}` cannot name {a(kind)}. {mend}")
    return name, title_of(text) if text == text.lower() else text


def _own_starters(home: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted((home / _FOLDER).glob(f"*{_SUFFIX}"))}


def _kinds(game: Game) -> dict[str, str]:
    """Each kind that can be declared in a game, and whether it is a creature or a trait."""
    kinds = rules_in(game).of_sort(Sort.KIND)
    return {k.label.name: "creature" if "creature" in k.family else "trait" for k in kinds}


def _home_of(kind: str) -> str:
    games = {name: load(name) for name in shipped_games()}
    # A line for each release. Older games win, so a new game never changes what a command writes.
    lines = (SHIPPED / _FOLDER / "games.txt").read_text(encoding="utf-8").splitlines()
    release = {name: number for number, line in enumerate(lines) for name in line.split()}

    def suitability(name: str) -> tuple[int, bool, int]:
        words = [each.label.word for each in rules_in(games[name]).bundles.values()]
        count = len(mods_of(SHIPPED / name)) if kind == "mod" else words.count(kind)
        return -release[name], kind in _own_starters(SHIPPED / name), count

    known = {"mod", "game"}.union(*map(_kinds, games.values()))
    if kind not in known:
        raise UsageError(f"There is no starter for `{kind}`. {suggest(kind, known, 'kinds')}")
    return max((n for n in games if kind == "mod" or kind in _kinds(games[n])), key=suitability)


def _template(game: Game, kind: str) -> Path:
    own, plain = _own_starters(layers_in(game)[0].home), {"mod": "mod", **_kinds(game)}
    if kind not in own and kind not in plain:
        hint = suggest(kind, [*own, *plain], "kinds")
        raise UsageError(f"{game.title} has no kind called `{kind}`. {hint}")
    return own.get(kind) or SHIPPED / _FOLDER / f"{plain[kind]}{_SUFFIX}"


def _example(game: Game, template: Path) -> dict[str, str]:
    """A creature of the game, for a plain starter to test with."""
    for creature in rules_in(game).of_sort(Sort.CREATURE):
        return {"creature": creature.label.name, "creature_kind": creature.label.word}
    if template.parent == SHIPPED / _FOLDER:
        raise UsageError(f"{game.title} has no creature yet to test with. Add one first.")
    return {}


def _taken(game: Game, kind: str) -> dict[str, str]:
    if kind == "mod":
        return {game.name: "game", **dict.fromkeys(mods_of(layers_in(game)[0].home), "mod")}
    groups = [g for g in contents(game) if g.name not in ("criteria", "settings", "attributes")]
    return {entry.name: entry.word for group in groups[::-1] for entry in group.entries}


def _refuse(name: str, kind: str, taken: dict[str, str], owner: str) -> None:
    if word := taken.get(name):
        mend = f"Pick another name, such as `my_{name}`."
        if word == kind and kind not in ("mod", "game"):
            mend += f" To alter that one, start a `mod`, and write `change {word} {name}:` in it."
        raise UsageError(f"{owner} already has {a(word)} called `{name}`. {mend}")


def _proved(rules: RuleText, game: str | None, name: str, kind: str) -> str:
    """The formatted text, once its tests have passed: a word of the language can spoil them."""
    try:
        report = run_tests(game, [rules]) if game else run_tests(rules)
        faults = [fault for result in report.results for fault in result.diagnostics]
    except RulesError as error:
        faults = list(error.diagnostics)
    if faults:
        raise UsageError(
            f"The starter for {a(kind)} does not work with the name `{name}`, which may mean"
            f" something else in rules. Pick another, such as `my_{name}`. ({faults[0].message})"
        )
    return format_text(rules)
