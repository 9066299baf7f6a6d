"""Working text to start from: starters, and recipes from a game's cookbook."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from attrs import frozen

from houserule.api.excerpts import excerpt_at
from houserule.api.files import SHIPPED, SUFFIX, mods_of, read_file
from houserule.api.game import games, load, rules_in
from houserule.api.starters import starter
from houserule.dsl.model.enums import Sort
from houserule.dsl.syntax.lexer import Line, lines_of, nest
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.source import Source
from houserule.dsl.text.wording import title_of
from houserule.web.work.choices import pinned
from houserule.web.work.draft import Draft, home_of
from houserule.web.work.naming import PLACEHOLDERS, new_name
from houserule.web.work.survey import Survey

COOKBOOK = "cookbook"


@frozen
class Recipe:
    name: str
    title: str
    about: str
    text: str


def kinds(game: str) -> list[str]:
    """What can be started in a game, with those that it judges or has most of first."""
    try:
        ruleset = rules_in(load(game))
    except HouseruleError:
        return ["game"]
    words = [each.label.word for each in ruleset.bundles.values()]
    others = sorted(
        (k.label.name for k in ruleset.of_sort(Sort.KIND) if not k.parameters),
        key=lambda k: -words.count(k),
    )
    prepared = {path.stem for path in home_of(game).glob("*/*.starter")}
    others = [kind for kind in others if kind in words or kind in prepared] or others
    wanted = [*ruleset.criteria, *others, *["trait"] * (len(others) < 2), "mod", "game"]
    return list(dict.fromkeys(wanted))


def started(kind: str, title: str, game: str, mods: Sequence[str], taken: Collection[str]) -> Draft:
    """`mods` are for it to follow."""
    game = "" if kind == "game" else game
    made = starter(kind, title or None, game=game or None)
    return pinned(new_name(made.name, game, taken, is_apart=kind == "mod"), made.text, game, mods)


def example(game: str, taken: Collection[str]) -> Draft:
    """For that game, or else for one of the user's, or else for the one with most starters."""
    shipped = sorted(games(), key=lambda name: -len(list((SHIPPED / name).glob("*/*.starter"))))
    mine = [key for key in Survey().games if key not in shipped]
    for key in [game] if game else [*mine, *shipped]:
        wanted = [kind for kind in kinds(key) if kind != "game"]
        wanted = wanted if key in shipped and rules_in(load(key)).criteria else ["trait", *wanted]
        for kind in wanted:
            for start in PLACEHOLDERS:
                with suppress(HouseruleError):
                    return started(kind, start + kind, key, (), taken)
    raise UsageError("No example can be made for this game until its errors are mended.")


def _cookbook(game: str) -> dict[str, Source]:
    home = mods_of(home_of(game)).get(COOKBOOK)
    files = sorted(home.glob(f"*{SUFFIX}")) if home else []
    return {path.stem: _without_chapter(read_file(path)) for path in files}


def _without_chapter(source: Source) -> Source:
    """A recipe's chapter is its place in the cookbook, which a copy does not have."""
    return Source(source.path, re.sub(r"(?m)^chapter \d.*\n+", "", source.text))


def recipes(game: str) -> list[Recipe]:
    found = []
    for name, source in _cookbook(game).items():
        lines = [line for line in nest(lines_of(source)) if len(line.words) > 1]
        if lines and lines[0].words[0].text != "mod":
            chief = next((line for line in lines if line.words[1].text == name), lines[0])
            titles = (word.text for word in chief.words if word.sort == "STRING")
            title = next(titles, title_of(name)) if chief.words[1].text == name else title_of(name)
            found.append(Recipe(name, title, chief.about or lines[0].about, source.text))
    return found


def copied(recipe: str, game: str, mods: Sequence[str], taken: Collection[str]) -> Draft:
    """A recipe, with whatever it depends on in the rest of the cookbook, so that it works alone."""
    book = _cookbook(game)
    source = book.pop(recipe)
    spare = [line for each in book.values() for line in nest(lines_of(each))]
    heading = next((line for line in spare if line.words[0].text == "mod"), None)
    spare = [line for line in spare if line.words[0].text not in ("mod", "test")]
    own_lines = nest(lines_of(source))
    borrowed: list[Line] = []
    while True:
        used = {word for line in (*own_lines, *borrowed) for word in _words(line)}
        declared = {name for line in (*own_lines, *borrowed) for name in _declared(line)}
        more = [line for line in spare if line not in borrowed and _is_needed(line, used, declared)]
        if not more:
            break
        borrowed += more
    parts = [*_heading(recipe, game, heading, used), source.text.strip("\n")]
    if borrowed:
        parts.append("# What follows is from elsewhere in the cookbook, and is used above.")
    for line in sorted(borrowed, key=spare.index):
        if excerpt := excerpt_at(line.span):
            parts.append(f"# {line.about}\n" * bool(line.about) + excerpt.text)
    name = new_name(recipe, game, taken, is_apart=True)
    return pinned(name, "\n\n".join(parts) + "\n", game, mods)


def _words(line: Line) -> Iterator[str]:
    yield from (word.text for word in line.words if word.sort == "NAME")
    for child in line.children:
        yield from _words(child)


def _declared(line: Line) -> list[str]:
    names = [word.text for word in line.words if word.sort == "NAME"]
    if names[:1] == ["tags"]:
        return names[1 : names.index("for") if "for" in names else None]
    return names[1:2] if names[:1] not in (["change"], ["replace"], ["remove"], ["test"]) else []


def _is_needed(line: Line, used: set[str], declared: set[str]) -> bool:
    """It declares or changes something that is used, or it hands out something that is here."""
    if names := _declared(line):
        return not used.isdisjoint(names)
    words = list(_words(line))
    return not used.isdisjoint(words[2:3]) or not declared.isdisjoint(words)


def _heading(recipe: str, game: str, heading: Line | None, used: set[str]) -> Iterator[str]:
    """A `mod` line, if the recipe needs a mod that the cookbook follows."""
    words, mods = list(_words(heading)) if heading else [], mods_of(home_of(game))
    followed = []
    for word, name in pairwise(words):
        if word == "follows" and name in mods:
            files = sorted(mods[name].rglob(f"*{SUFFIX}")) or [mods[name]]
            lines = [line for path in files for line in nest(lines_of(read_file(path)))]
            if any(used.intersection(_declared(line)) for line in lines):
                followed.append(f", follows {name}")
    if followed:
        yield f"mod {recipe}_recipe for {load(game).name}{''.join(followed)}"
