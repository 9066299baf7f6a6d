"""Finds a sheet's header, and what each of its columns is for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import Factory, define, frozen

from houserule.api.importing.cells import as_name, is_empty
from houserule.api.importing.sheets import Findings, Grid, shortened
from houserule.dsl.model.declarations import Ruleset, Store
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.imports import NUMBERED, Blank, ImportLine
from houserule.dsl.model.terms import Type
from houserule.dsl.text.wording import closest, plural, quoted

_ROWS_ABOVE_A_HEADER = 30
_SETTABLE = (Type.NUMBER, Type.DIE, Type.DICE, Type.YES_NO, Type.TAG, Type.TEXT)
_NAME, _TRAITS = "name", "traits"


@frozen
class BoundLine:
    """A line of the game's `import` for one number, and the column of each blank, if it has one."""

    line: ImportLine
    number: int
    columns: dict[Blank, int]


@define
class Plan:
    """Rows and columns count from 0."""

    header: int
    name: int = 0
    stats: dict[int, Store] = Factory(dict)
    traits: list[int] = Factory(list)
    lines: list[BoundLine] = Factory(list)

    @property
    def used(self) -> set[int]:
        bound = (column for each in self.lines for column in each.columns.values())
        return {self.name, *self.stats, *self.traits, *bound}


def _key(heading: str) -> str:
    return as_name(heading).replace("_", "")


def _numbered(heading: str) -> tuple[str, int]:
    """`Attack 2 Bonus` is ("attackbonus", 2). With no number, it is the first."""
    key = _key(heading)
    digits = re.search(r"\d{1,3}", key)
    return (key[: digits.start()] + key[digits.end() :], int(digits[0])) if digits else (key, 1)


def _spellings(heading: str) -> tuple[str, str]:
    """As it stands, and without a remark: `Speed (ft)`."""
    return heading, re.sub(r"\([^()\d]*\)|\[[^\[\]\d]*\]", "", heading)


class Headings:
    """The headings that mean something for one kind of creature."""

    def __init__(self, ruleset: Ruleset, kind: str) -> None:
        self._kind = kind
        bundle = ruleset.bundles[kind]
        lines = (line for each in bundle.family[::-1] for line in ruleset.imports.get(each, ()))
        self._lines = list({line.name: line for line in lines}.values())
        self._blanks = list(dict.fromkeys(b for line in self._lines for b in line.blanks))
        owners = ("", *bundle.family)
        self._stores = [
            each
            for each in ruleset.stores.values()
            if each.owner in owners and each.label.word != "link"
            if each.type in _SETTABLE and not each.is_keyed
        ]
        kinds = [each.label for each in ruleset.of_sort(Sort.KIND) if "trait" in each.family]
        lists = ["tag", "has", *(word for each in kinds for word in (each.name, each.title))]
        own = (kind, bundle.label.title, "creature")
        # A later meaning of a heading takes the place of an earlier one.
        self._meanings: dict[str, str | Store] = {
            **{_key(form): _TRAITS for each in lists for form in (each, plural(each))},
            **dict.fromkeys(map(_key, ("title", *own, *(f"{each} name" for each in own))), _NAME),
            **{_key(each.label.title): each for each in self._stores},
            **{_key(each.label.name): each for each in self._stores},
            _NAME: _NAME,
        }
        self._plain: dict[str, list[Blank]] = {}
        self._numbered: dict[str, list[Blank]] = {}
        for blank in self._blanks:
            for key in dict.fromkeys(map(_key, blank.columns)):
                (self._numbered if blank.is_numbered else self._plain).setdefault(key, []).append(
                    blank
                )

    def _blanks_for(self, heading: str) -> list[tuple[Blank, int]]:
        for each in _spellings(heading):
            key, number = _numbered(each)
            found = [(blank, 0) for blank in self._plain.get(_key(each), ())]
            if found := found or [(blank, number) for blank in self._numbered.get(key, ())]:
                return found
        return []

    def _meaning(self, heading: str) -> str | Store | None:
        found = (self._meanings.get(_key(each)) for each in _spellings(heading))
        is_list = self._meanings.get(_numbered(heading)[0]) == _TRAITS
        return next(filter(None, found), _TRAITS if is_list else None)

    def header_of(self, grid: Grid) -> tuple[int, int]:
        """How many headings are known in the row that has most, and which row that is."""
        filled = [i for i, row in enumerate(grid.rows) if any(row)][:_ROWS_ABOVE_A_HEADER]
        known = (
            (len({c for c in grid.rows[i] if c and (self._meaning(c) or self._blanks_for(c))}), i)
            for i in filled
        )
        return max(known, key=lambda each: each[0], default=(0, 0))

    @property
    def expected(self) -> list[str]:
        mapped = [blank.columns[0].replace(NUMBERED, "1") for blank in self._blanks]
        stats = (each.label.name for each in self._stores if not self._blanks_for(each.label.name))
        return list(dict.fromkeys(("Name", *stats, *mapped, "Traits")))

    def plan(self, grid: Grid, header: int, findings: Findings) -> Plan:
        plan, headings = Plan(header), grid.rows[header]
        findings.headings = headings
        claimed: dict[object, int] = {}

        def claim(what: object, column: int) -> None:
            if (first := claimed.setdefault(what, column)) != column:
                message = f"Column {findings.named(first)} is for the same thing."
                findings.error(header, column, "duplicate", message, "Rename or delete one.")

        body = grid.rows[header + 1 :]
        filled = {i for row in body for i, cell in enumerate(row) if not is_empty(cell)}
        names = []
        for column, heading in enumerate(headings):
            meaning, blanks = self._meaning(heading), self._blanks_for(heading)
            for each in blanks:
                claim(each, column)
            if meaning == _NAME and (not blanks or _key(heading) == _NAME):
                names.append(column)
            elif meaning == _TRAITS and not blanks:
                plan.traits.append(column)
            elif isinstance(meaning, Store) and not blanks:
                claim(meaning.key, column)
                plan.stats[column] = meaning
        plan.lines = list(self._bound(claimed))
        plan.name = -1
        spare = sorted(filled - plan.used)
        if names:
            plan.name = min(names, key=lambda column: _key(headings[column]) != _NAME)
        elif worded := [column for column in spare if _holds_words(body, column)]:
            plan.name = worded[0]
            message = "No column is headed `Name`, so the names are taken from this one."
            findings.warn(header, plan.name, "name-column", message)
        else:
            hint = "Add a column with the heading `Name`."
            findings.error(header, None, "missing", "No column holds the creatures' names.", hint)
        for column in sorted(
            {*filled, *(i for i, each in enumerate(headings) if each)} - plan.used
        ):
            self._report_unused(header, column, findings)
        return plan

    def _bound(self, claimed: dict[object, int]) -> Iterator[BoundLine]:
        """Numbered lines that follow one another are written for 1, then for 2, and so on."""
        found = []
        start = 0
        for index, line in enumerate(self._lines):
            numbered = [blank for blank in line.blanks if blank.is_numbered]
            start = start if numbered else index + 1
            places = (each for each in claimed if isinstance(each, tuple))
            numbers = {number for blank, number in places if blank in numbered} if numbered else {0}
            for number in numbers:
                keys = {blank: (blank, number * blank.is_numbered) for blank in line.blanks}
                columns = {blank: claimed[key] for blank, key in keys.items() if key in claimed}
                place = start if numbered else index, number, index
                found += [(place, BoundLine(line, number, columns))] * bool(columns)
        return (line for _, line in sorted(found, key=lambda each: each[0]))

    def _report_unused(self, header: int, column: int, findings: Findings) -> None:
        heading = findings.headings[column] if column < len(findings.headings) else ""
        expected = {each.lower(): each for each in self.expected}
        likely = closest(heading.lower(), expected)
        hint = f"Did you mean `{expected[likely]}`?" if likely else self.hint
        message = (
            f"This column is not used: `{shortened(heading)}` means nothing for `{self._kind}`."
        )
        if not heading:
            message = "This column is not used, since it has no heading."
        findings.warn(header, column, "unused-column", message, hint)

    @property
    def hint(self) -> str:
        return f"The headings for `{self._kind}` are {quoted(self.expected)}."


def _holds_words(rows: list[list[str]], column: int) -> bool:
    return any(re.search(r"[^\W\d]{2}", row[column]) for row in rows if column < len(row))
