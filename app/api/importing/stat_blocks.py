"""Turns one row into the lines of a creature, laid out as the game's own creatures are."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby, product
from typing import TypeVar

from attrs import Factory, define, frozen

from houserule.api.game import Game, rules_in, sources_in
from houserule.api.importing.cells import CellError, CellReader, is_empty, plain_text
from houserule.api.importing.columns import BoundLine, Plan
from houserule.api.importing.naming import Named, Namer
from houserule.api.importing.sheets import Findings, Grid, shortened
from houserule.api.loading import parsed
from houserule.dsl.model.declarations import Store
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.imports import NUMBERED, Blank, CellSort
from houserule.dsl.model.terms import Const, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import title_of

_WIDTH = 96
_Value = TypeVar("_Value")
_FIGURE = re.compile(r'\w+ (= -\d+|d?\d[\dd +-]*|"[^"]*")')
_SHORT_HOLDING = re.compile(r"has \w+(\(\w+\))?")
_STARTS_A_SETTING = re.compile(r"(?:^|, ?)\w+ $")


@frozen
class Line:
    """A line of rules, and the cells that it comes from."""

    text: str
    row: int
    columns: tuple[int, ...]


@define
class _Row:
    index: int
    cells: list[str]
    name: str
    # The name of each action or trait that it declares, by column.
    parts: dict[int, str] = Factory(dict)
    written: set[str] = Factory(set)

    def cell(self, column: int | None) -> str:
        cell = self.cells[column] if column is not None and column < len(self.cells) else ""
        return "" if is_empty(cell) else cell


class StatBlocks:
    def __init__(
        self, game: Game, kind: str, grid: Grid, plan: Plan, namer: Namer, findings: Findings
    ) -> None:
        self._ruleset, self._kind, self._grid = rules_in(game), kind, grid
        self._plan, self._namer, self._findings = plan, namer, findings
        self._reader = CellReader(self._ruleset, grid.delimiter)
        self._layout = _layout(game, kind)

    def block(self, index: int, named: Named) -> list[Line]:
        row = _Row(index, self._grid.rows[index], named.name)
        plan = self._plan
        about = [
            each for line in plan.lines if line.line.describes for each in self._filled(row, line)
        ]
        body = [each for column in plan.stats for each in self._stat(row, column)]
        tags = []
        for column in (each for each in plan.traits if row.cell(each)):
            for name in self._read(row, column, self._traits) or ():
                is_tag = (
                    name in self._ruleset.bundles and self._ruleset.bundles[name].sort == Sort.TAG
                )
                tags += [name] * is_tag
                body += [Line(f"has {name}", index, (column,))] * (not is_tag)
        body += (
            each
            for line in plan.lines
            if not line.line.describes
            for each in self._filled(row, line)
        )
        head = ", ".join((f'{self._kind} {named.name} "{named.title}"', *dict.fromkeys(tags)))
        head = "replace " * named.replaces + head + ":" * bool(body)
        return [
            *(Line(f"# {each.text}", index, each.columns) for each in about),
            Line(head, index, (plan.name,)),
            *(Line(f"  {each.text}", index, each.columns) for each in self._laid_out(body)),
        ]

    def _read(self, row: _Row, column: int, reading: Callable[[str], _Value]) -> _Value | None:
        try:
            value = reading(row.cell(column))
        except CellError as error:
            self._findings.error(row.index, column, "cell", error.message, error.hint)
            return None
        finally:
            remarks, self._reader.remarks = self._reader.remarks, []
        for remark in remarks:
            self._findings.warn(row.index, column, "read-as", remark)
        return value

    def _traits(self, cell: str) -> list[str]:
        return self._reader.names(cell, self._reader.traits, "trait")

    # ------------------------------------------------------------ Stats

    def _stat(self, row: _Row, column: int) -> Iterator[Line]:
        store = self._plan.stats[column]
        if row.cell(column) and (value := self._read(row, column, lambda c: self._base(store, c))):
            yield Line(_followed_by(f"{store.label.name} ", value, ""), row.index, (column,))

    def _base(self, store: Store, cell: str) -> str:
        reader = self._reader
        match store.type:
            case Type.DIE:
                return reader.die(cell)
            case Type.DICE:
                return reader.dice(cell)
            case Type.YES_NO:
                return reader.yes_no(cell)
            case Type.TEXT:
                return _quoted(cell)
            case Type.TAG:
                return _only(reader.names(cell, reader.tags, "tag"), cell)
        number = reader.number(cell)
        # The game would hold it to its bounds without a word.
        for bound, sign, word in ((store.least, -1, "least"), (store.most, 1, "most")):
            limit = bound.value if isinstance(bound, Const) else None
            if isinstance(limit, int) and sign * number > sign * limit:
                message = (
                    f"`{store.label.name}` is at {word} {limit} in this game, and this is {number}."
                )
                raise CellError(message, "Change the cell, or the bound in a mod.")
        return str(number)

    # ------------------------------------------------------------ The game's own lines

    def _filled(self, row: _Row, bound: BoundLine) -> Iterator[Line]:
        """Once for each item of a list, and not at all if the cells are empty."""
        line = bound.line
        cells = {blank: row.cell(bound.columns.get(blank)) for blank in line.blanks}
        given = [blank for blank, cell in cells.items() if cell]
        # Of a numbered line only its own columns count, and a default alone does not start one.
        own = [each for each in given if each.is_numbered or not bound.number]
        lacking = [blank for blank, cell in cells.items() if not cell and not blank.default]
        if not own or (lacking and all(cells[each] == each.default for each in own)):
            return
        for blank in lacking:
            self._report_lack(row, bound, blank, bound.columns[own[0]])
        values = {blank: self._values(row, bound, blank) for blank in cells if blank not in lacking}
        if lacking or not all(values.values()):
            return
        columns = tuple(bound.columns[blank] for blank in given)
        for chosen in product(*values.values()):
            text = self._unique(row, bound, dict(zip(values, chosen, strict=True)))
            yield Line(text, row.index, columns)

    def _report_lack(self, row: _Row, bound: BoundLine, blank: Blank, because: int) -> None:
        findings = self._findings
        if blank in bound.columns:
            message = f"This is empty, and column {findings.named(because)} needs it."
            hint = "Fill it in, or empty the cells that go with it."
            findings.error(row.index, bound.columns[blank], "cell", message, hint)
            return
        heading = blank.columns[0].replace(NUMBERED, str(bound.number))
        message = f"This column needs a column `{heading}` to go with it."
        hint = (
            f"Add it, or give this one another heading. The game asks for it at {bound.line.place}."
        )
        findings.error(self._plan.header, min(bound.columns.values()), "missing", message, hint)

    def _values(self, row: _Row, bound: BoundLine, blank: Blank) -> list[str]:
        """None at all for a bad cell, which is reported."""
        column = bound.columns.get(blank)

        def reading(cell: str) -> list[str]:
            cell = cell or blank.default
            if blank.sort is CellSort.NEW_NAME:
                return [self._part(row, -1 if column is None else column, plain_text(cell))]
            values = self._sorted(blank.sort, cell)
            if bound.line.describes:
                return [", ".join(each.strip('"') for each in values)]
            # Two types of damage on one attack would make two attacks of it.
            return [_only(values, cell)] if bound.line.blanks[1:] else values

        if column is not None and row.cell(column):
            return self._read(row, column, reading) or []
        try:
            return reading("")
        except CellError as error:
            message = f"The game's default, at {bound.line.place}, is faulty. {error.message}"
            self._findings.error(self._plan.header, None, "cell", message, error.hint)
            return []

    def _sorted(self, sort: CellSort, cell: str) -> list[str]:
        reader = self._reader
        match sort:
            case CellSort.NUMBER:
                return [str(reader.number(cell))]
            case CellSort.DICE:
                return [reader.dice(cell)]
            case CellSort.FRACTION:
                return [_quoted(reader.fraction(cell))]
            case CellSort.TEXT:
                return [_quoted(cell)]
            case CellSort.TAG:
                return reader.names(cell, reader.tags, "tag")
            case CellSort.TRAIT:
                return self._traits(cell)
        return reader.anything(cell)

    def _part(self, row: _Row, column: int, title: str) -> str:
        """Its name, and where that is first written and does not spell it, its title too."""
        if column in row.parts:
            return row.parts[column]
        name = row.parts[column] = self._namer.part(title, row.name, row.parts.values())
        return name if title_of(name).lower() == title.lower() else f'{name} "{title}"'

    def _unique(self, row: _Row, bound: BoundLine, values: dict[Blank, str]) -> str:
        """A trait that is named twice is held once, so a second attack of one name is numbered."""
        text = _written(bound, values)
        worded = [each for each in values if each.sort is CellSort.TEXT and each in bound.columns]
        if text in row.written and text.startswith("has ") and bound.line.blanks[1:]:
            message = "This is the same as an earlier one in its row, so it counts just once."
            for blank in worded[:1]:
                title = f"{values[blank][1:-1]} {bound.number}"
                text = _written(bound, values | {blank: f'"{title}"'})
                message = (
                    f"This is the same as an earlier one in its row, so it is called `{title}`."
                )
            self._findings.warn(row.index, min(bound.columns.values()), "duplicate", message)
        row.written.add(text)
        return text

    # ------------------------------------------------------------ Layout

    def _laid_out(self, body: list[Line]) -> Iterator[Line]:
        layout = self._layout

        def group(line: Line) -> object:
            word = line.text.partition(" ")[0]
            if _FIGURE.fullmatch(line.text) and word in layout:
                return layout[word][0]
            return "has" if _SHORT_HOLDING.fullmatch(line.text) else line

        last = (len(layout), 0)
        ordered = sorted(body, key=lambda line: layout.get(line.text.partition(" ")[0], last))
        for _, lines in groupby(ordered, key=group):
            joined, *others = lines
            for line in others:
                text = f"{joined.text}, {line.text.removeprefix('has ')}"
                if len(text) > _WIDTH or group(line) is line:
                    yield joined
                    joined = line
                else:
                    joined = Line(text, line.row, joined.columns + line.columns)
            yield joined


def _layout(game: Game, kind: str) -> dict[str, tuple[int, int]]:
    """For each stat, the line and the place in it that the game's fullest stat block gives it."""
    files = (parsed(each.path, each.text, False) for each in sources_in(game))
    creatures = (d for file in files for d in file.declarations if isinstance(d, t.Bundle))
    blocks = (
        [each for each in creature.members if isinstance(each, t.Setting) and not each.condition]
        for creature in creatures
        if creature.word.text == kind
    )
    fullest: list[t.Setting] = max(blocks, key=len, default=[])
    lines = [
        [each.name.text for each in line] for _, line in groupby(fullest, lambda s: s.span.line)
    ]
    placed = {name for line in lines for name in line}
    stores = dict.fromkeys(each.label.name for each in rules_in(game).stores.values())
    lines += ([name] for name in stores if name not in placed)
    return {name: (i, j) for i, line in enumerate(lines) for j, name in enumerate(line)}


def _quoted(cell: str) -> str:
    return f'"{plain_text(cell)}"'


def _only(values: list[str], cell: str) -> str:
    if values[1:]:
        raise CellError(f"`{shortened(cell)}` is a list, and just one fits here.", "Keep one.")
    return values[0]


def _written(bound: BoundLine, values: dict[Blank, str]) -> str:
    text, parts = "", bound.line.parts
    for part, after in zip(parts, (*parts[1:], ""), strict=True):
        if isinstance(part, str) or bound.line.describes:
            text += part if isinstance(part, str) else values[part]
        else:
            text = _followed_by(text, values[part], after if isinstance(after, str) else "")
    return text


def _followed_by(text: str, value: str, after: str) -> str:
    """Rule text and then a value, which keeps its meaning whatever stands around it."""
    is_negative, is_sum = value.startswith("-"), bool(re.fullmatch(r"\d+d\d+ [+-] \d+", value))
    ends = not after.strip() or after.lstrip()[0] in ",)"
    if is_negative and text.rstrip().endswith("+"):
        return f"{text.rstrip()[:-1]}-{value[1:]}"
    # `luck -1` would lower the stat that it inherits.
    if is_negative and _STARTS_A_SETTING.search(text):
        return f"{text}= {value}"
    is_alone = ends and (text.rstrip().endswith(("(", ",", "=")) or _STARTS_A_SETTING.search(text))
    return f"{text}({value})" if (is_negative or is_sum) and not is_alone else text + value
