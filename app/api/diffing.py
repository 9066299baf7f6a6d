"""What mods do to a game, and where they collide."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from textwrap import dedent
from typing import Literal

from attrs import frozen

from houserule.api.excerpts import excerpt_at
from houserule.api.files import Rules, find_layers, mods_of
from houserule.api.game import as_list
from houserule.api.loading import layer, ruleset_of
from houserule.dsl.model.declarations import Change
from houserule.dsl.mods.layers import Layer, followed, in_order
from houserule.dsl.mods.merging import parts_of
from houserule.dsl.mods.patching import Catalogue
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.diagnostics import Diagnostic, Report, RulesError, UsageError
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import quoted

Verb = Literal["add", "change", "replace", "remove"]
_VERBS: dict[str, Verb] = {"change": "change", "replace": "replace", "remove": "remove"}


@frozen
class Part:
    """One part of a declaration. A whole line has no `name`, and a missing side is ""."""

    name: str
    old: str
    new: str


@frozen
class Edit:
    """What one mod does to one declaration, and where it says so."""

    mod: str
    verb: Verb
    word: str
    name: str
    about: str
    file: str
    line: int
    parts: tuple[Part, ...] = ()


@frozen
class ModDiff:
    name: str
    title: str
    follows: tuple[str, ...]
    edits: tuple[Edit, ...]


@frozen
class Collision:
    """`diagnostic` is located in `mod` and suggests the fix. `other` is what it collides with."""

    mod: str
    diagnostic: Diagnostic
    other: Edit


@frozen
class Diff:
    """The mods are in the order in which they apply. `diagnostics` are all but the collisions."""

    game: str
    mods: tuple[ModDiff, ...]
    collisions: tuple[Collision, ...]
    diagnostics: tuple[Diagnostic, ...]

    @property
    def failed(self) -> bool:
        return bool(self.collisions) or any(d.severity == "error" for d in self.diagnostics)


def diff(game: Rules, mods: Rules | Iterable[Rules] = ()) -> Diff:
    """Compare each mod with the game and the mods that it follows. They need not load together."""
    found = find_layers(game, as_list(mods))
    if len(found) == 1:
        own = mods_of(found[0].home)
        raise UsageError(
            "Name a mod, or give its file." + f" This game has {quoted(own)}." * bool(own)
        )
    try:
        diagnostics = ruleset_of(found).warnings
    except RulesError as error:
        if any(each.code == "header" for each in error.diagnostics):
            raise
        diagnostics = error.diagnostics
    first, *others = (layer(each, with_tests=False) for each in found)
    layers = in_order(first, others, Report())
    beneath = followed(layers)
    diffs = {
        mod: _mod_diff([each for each in layers if each in beneath[mod] - {mod}], mod)
        for mod in layers[1:]
    }
    collisions = []
    for mod in diffs:
        rivals = [e for other in diffs if other not in beneath[mod] for e in diffs[other].edits]
        collisions += _collisions(mod, rivals, diagnostics)
    reported = [each.diagnostic for each in collisions]
    rest = tuple(each for each in diagnostics if each not in reported)
    return Diff(first.name, tuple(diffs.values()), tuple(collisions), rest)


def _collisions(mod: Layer, rivals: list[Edit], found: Iterable[Diagnostic]) -> list[Collision]:
    """An error in one mod is a collision if it points at what an unrelated mod does."""
    paths = {file.source.path for file in mod.files}
    collisions = []
    for fault in (each for each in found if each.severity == "error" and each.file in paths):
        said = f"{fault.message} {fault.hint}"
        named = (e for e in rivals if re.search(rf"at {re.escape(e.file)}:{e.line}\b", said))
        if other := next(named, None):
            collisions.append(Collision(mod.name, fault, other))
    return collisions


def _mod_diff(base: Sequence[Layer], mod: Layer) -> ModDiff:
    before, after = Catalogue(base, Report()), Catalogue([*base, mod], Report())
    written = {
        each.span: each.definition if isinstance(each, t.Patch) else each
        for file in mod.files
        for each in t.walk(file.declarations)
        if isinstance(each, t.Patch | t.Definition)
    }
    paths = [file.source.path for file in mod.files]
    changes = [change for change in after.changes if change.span.source.path in paths]
    changes.sort(key=lambda change: (paths.index(change.span.source.path), change.span.start))
    apart = {change.span for change in changes}
    edits = (_edit(each, _find(before, each), written.get(each.span), apart) for each in changes)
    title = mod.header.title if mod.header else None
    follows = tuple(name.text for name in mod.follows)
    return ModDiff(mod.name, title or mod.name, follows, tuple(edits))


def _find(catalogue: Catalogue, change: Change) -> t.Definition | None:
    entries = sorted(catalogue.entries.values(), key=lambda entry: bool(entry.owner))
    # What is added inside a trait does not stand in the way of a new declaration.
    known = (e.definition for e in entries if change.verb != "add" or (e.stock and not e.owner))
    return next(
        (d for d in known if (d.word.text, d.name.text) == (change.word, change.name)), None
    )


def _edit(
    change: Change, old: t.Definition | None, new: t.Definition | None, apart: Collection[Span]
) -> Edit:
    # A declaration with the name of stock content takes its place.
    verb = _VERBS.get(change.verb, "replace" if old else "add")
    parts = _compared(old, new, verb, apart) if new and verb != "add" else ()
    about = new.about if new else old.about if old else ""
    place = change.span.source.path, change.span.line
    return Edit(change.layer, verb, change.word, change.name, about, *place, tuple(parts))


def _compared(
    old: t.Definition | None, new: t.Definition, verb: Verb, apart: Collection[Span]
) -> Iterator[Part]:
    old_named, old_lines = _parts(old) if old else ({}, [])
    new_named, new_lines = _parts(new, apart)
    whole = verb == "replace"
    if isinstance(old, t.Table) and isinstance(new, t.Table) and not whole:
        for row in new.rows:
            under = (_outcome(r) for r in old.rows if r.low <= row.high and row.low <= r.high)
            old_named[_faces(row)] = ", ".join(under)
    for name in {**old_named, **new_named} if whole else new_named:
        if old_named.get(name) != new_named.get(name):
            yield Part(name, old_named.get(name, ""), new_named.get(name, ""))
    yield from (Part("", line, "") for line in old_lines if whole and line not in new_lines)
    yield from (Part("", "", line) for line in new_lines if not whole or line not in old_lines)


def _parts(
    definition: t.Definition, apart: Collection[Span] = ()
) -> tuple[dict[str, str], list[str]]:
    """The parts that a change can overrule, by name, and the lines that it can only add to.

    The members at `apart` are edits in their own right.
    """
    if isinstance(definition, t.Table):
        return {_faces(row): _outcome(row) for row in definition.rows}, []
    named: dict[str, str] = {}
    lines = []
    if definition.parameters:
        named["parameters"] = ", ".join(each.text for each in definition.parameters)
    for name, text, overrules in parts_of(definition):
        if overrules:
            is_list = name in named and name.startswith("auto ")
            named[name] = f"{named[name]}\n{text}" if is_list else text
        elif name:
            lines.append(text)
    if isinstance(definition, t.Event | t.Tell) and definition.body:
        named["body"] = _block(definition, definition.body[0]) or named["body"]
    for member in definition.members if isinstance(definition, t.Bundle) else ():
        alone = t.Bundle(member.span, definition.word, definition.name, None, (member,))
        excerpt = excerpt_at(member.span)
        if excerpt and member.span not in apart and not any(name for name, _, _ in parts_of(alone)):
            lines.append(excerpt.text)
    return named, lines


def _block(definition: t.Definition, first: t.Statement) -> str:
    """A body as it is laid out, if it has lines of its own."""
    excerpt = excerpt_at(definition.span)
    if excerpt is None or first.span.line_text[: first.span.column - 1].strip():
        return ""
    return dedent("\n".join(excerpt.text.split("\n")[first.span.line - excerpt.line :]))


def _faces(row: t.Row) -> str:
    return f"row {row.low}" if row.low == row.high else f"rows {row.low} to {row.high}"


def _outcome(row: t.Row) -> str:
    return row.span.text.partition(":")[2].strip()
