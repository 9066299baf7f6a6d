"""`import KIND:`, whose lines hold rule text with blanks for the cells of a spreadsheet.

Each line is parsed with samples in its blanks, and the names around them are looked up. What the
cells bring is checked when a sheet is imported.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.model.imports import NUMBERED, Blank, CellSort, ImportLine
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.lexer import BRACES
from houserule.dsl.syntax.parser import parse
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.wording import counted, suggest

_FORM = 'LABEL "has resist({Resists})"'
_BLANK = re.compile(r"([^:=]*)(?::([^:=]*))?(?:=([^:=]*))?")
_STATED = [each.value for each in CellSort if each not in (CellSort.ANY, CellSort.NEW_NAME)]
_SAMPLES = {CellSort.NUMBER: "1", CellSort.DICE: "1d6"}
_SAMPLES |= {CellSort.TEXT: '"Text"', CellSort.FRACTION: '"1/4"'}
_SAMPLE_NAME = "cell"


class _LineError(Exception):
    def __init__(self, code: str, message: str, hint: str) -> None:
        self.parts = code, message, hint


def imports(names: Names) -> dict[str, tuple[ImportLine, ...]]:
    found = {}
    for kind, entry in names.catalogue.of("import").items():
        definition = entry.definition
        assert isinstance(definition, t.Bundle)
        kinds = [each for each in names.kinds if names.root(each) == "creature"]
        if entry.owner or definition.like or definition.details:
            message = "An `import` stands at the margin, and names just a kind of creature."
            hint = f"It is written: import {kind}:"
            names.report.error(definition.name.span, "misplaced", message, hint)
        elif kind in kinds:
            found[kind] = _lines(names, definition)
        elif kind not in names.catalogue.removed:
            hint = "To make `import` a kind, add the line: kind import like trait"
            names.unknown(definition.name, "kind of creature", kinds, "ones", hint)
    return found


def _lines(names: Names, definition: t.Bundle) -> tuple[ImportLine, ...]:
    texts: dict[str, t.Text] = {}
    for member in definition.members:
        match member:
            case t.Setting(value=t.Text() as text, condition=None, key=None):
                texts[member.name.text] = text
            case t.Holding(verb="remove"):
                for label in member.names:
                    if texts.pop(label.text, None) is None:
                        names.unknown(label, "line of this import", texts, "lines")
            case _:
                message = "Each line of an `import` is a label of your own, then a text."
                names.report.error(member.span, "misplaced", message, f"It is written: {_FORM}")
    lines = []
    for name, text in texts.items():
        try:
            lines += _line(names, name, text, definition.name.text)
        except _LineError as error:
            names.report.error(text.span, *error.parts)
    declared = {b.columns for line in lines for b in line.blanks if b.sort is CellSort.NEW_NAME}
    return tuple(line if line.describes else _with_new_names(line, declared) for line in lines)


def _line(names: Names, name: str, text: t.Text, kind: str) -> list[ImportLine]:
    """None, if a later mod has removed something that it needs."""
    describes = text.text.lstrip().startswith("#")
    parts = _parts(text.text.strip().removeprefix("#").strip(), describes)
    line = ImportLine(name, parts, describes, text.span.place)
    if not line.blanks:
        hint = f"Put a heading in braces: {_FORM}\nWhat all of them have belongs in `kind {kind}`."
        raise _LineError("missing", "This line names no column.", hint)
    if describes:
        return [line]
    members = _parsed(line)
    for needed, what, known in _needs(names, members):
        if names.was_removed_later(t.Name(text.span, needed.text)):
            return []
        if not needed.text.startswith(_SAMPLE_NAME) and needed.text not in known:
            start = text.span.start + max(0, text.span.text.lower().find(needed.text))
            place = Span(text.span.source, start, start + len(needed.text))
            names.unknown(t.Name(place, needed.text), what, known)
    declared = {each.name.text for each in members if isinstance(each, t.Definition)}
    new = {blank.columns for i, blank in enumerate(line.blanks) if _sample_name(i) in declared}
    return [_with_new_names(line, new)]


def _parts(text: str, describes: bool) -> tuple[str | Blank, ...]:
    pieces = BRACES.split(text)
    if stray := re.search("[{}]", "".join(pieces[::2])):
        hint = "A column is written so: {Column}"
        raise _LineError("syntax", f"A `{stray[0]}` in this text has no partner.", hint)
    parts = (_blank(each, describes) if i % 2 else each for i, each in enumerate(pieces))
    return tuple(part for part in parts if part)


def _blank(text: str, describes: bool) -> Blank:
    found = _BLANK.fullmatch(text)
    columns = tuple(each.strip() for each in re.split(r"\bor\b", found[1])) if found else ()
    if not found or not all(re.search(r"\w", each) for each in columns):
        hint = "Write {Column}, or at the most {Column or Other Heading: number = 1}."
        raise _LineError("syntax", f"`{{{text}}}` does not name a column.", hint)
    if len({NUMBERED in each for each in columns}) > 1:
        message = f"In `{{{text}}}`, only some of the headings are numbered."
        raise _LineError("syntax", message, f"Put `{NUMBERED}` in each of them.")
    stated = (found[2] or "").strip().lower()
    if stated and stated not in _STATED:
        message = f"A cell cannot be read as `{stated}`."
        raise _LineError("unknown-name", message, suggest(stated, _STATED, "sorts"))
    sort = CellSort(stated or (CellSort.TEXT if describes else CellSort.ANY))
    return Blank(columns, sort, (found[3] or "").strip())


def _sample_name(index: int) -> str:
    return f"{_SAMPLE_NAME}{index}"


def _parsed(line: ImportLine) -> tuple[t.Member, ...]:
    """A blank of no stated sort is tried as a name, and then as a number."""
    faults = []
    for samples in (_SAMPLES, _SAMPLES | {CellSort.ANY: "1"}):
        filled = {id(b): samples.get(b.sort, _sample_name(i)) for i, b in enumerate(line.blanks)}
        text = "".join(part if isinstance(part, str) else filled[id(part)] for part in line.parts)
        file = parse(Source("", f"creature sample:\n  {text}\n"))
        if not file.diagnostics and isinstance(creature := file.declarations[0], t.Bundle):
            return creature.members
        faults += [(text, each) for each in file.diagnostics]
    text, fault = faults[0]
    hint = f"With samples for its cells, it reads: {text}\n{fault.hint}".strip()
    raise _LineError("syntax", f"This is not a line of a creature. {fault.message}", hint)


def _needs(names: Names, members: tuple[t.Member, ...]) -> Iterator[tuple[t.Name, str, list[str]]]:
    """Each name that must be the game's, with what it must be, and the names that are so."""
    templates = {n: p for n, e in names.bundles.items() if (p := e.definition.parameters)}
    for node in t.walk(members):
        match node:
            case t.Instance(template=template):
                yield template, "trait or action with parameters", list(templates)
                wanted = len(templates.get(template.text, node.arguments))
                if wanted != len(node.arguments):
                    form = ", ".join(each.text for each in templates[template.text])
                    message = f"`{template.text}` takes {counted(wanted, 'value')}."
                    raise _LineError("type", message, f"It is written: {template.text}({form})")
            case t.Setting(name=name):
                yield name, "stat", names.store_names()
            case t.Modifier(shift=t.Shift(name=t.Name() as name)):
                yield name, "stat", [*names.store_names(), *names.event_names("roll")]
            case t.Holding(verb="has"):
                plain = (each for each in node.names if not isinstance(each, t.Instance))
                yield from ((each, "trait", names.of_sort("trait", "tag")) for each in plain)
            case t.Event(like=t.Name() as like) if not isinstance(like, t.Instance):
                yield like, "action", names.event_names("action", "event")


def _with_new_names(line: ImportLine, columns: set[tuple[str, ...]]) -> ImportLine:
    def marked(part: str | Blank) -> str | Blank:
        if isinstance(part, str) or part.sort is not CellSort.ANY:
            return part
        is_new = any(part.columns[0] in each for each in columns)
        return evolve(part, sort=CellSort.NEW_NAME) if is_new else part

    return evolve(line, parts=tuple(map(marked, line.parts)))
