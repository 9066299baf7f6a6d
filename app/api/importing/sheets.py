"""Reads a CSV, TSV or xlsx file into rows of clean text, and words what is wrong in a cell."""

from __future__ import annotations

import csv
import datetime
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import Factory, define, frozen

from houserule.api.files import existing
from houserule.dsl.text import limits
from houserule.dsl.text.decode import clean, read
from houserule.dsl.text.diagnostics import Diagnostic, Severity, UsageError
from houserule.dsl.text.wording import closest, suggest

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

# What stands for a formula of which the workbook holds no result.
UNCALCULATED = "#FORMULA!"
_DELIMITERS = ",;\t|"
_STATED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it again as .xlsx or .csv."


@frozen
class Grid:
    """One reading of a file: a tab of a workbook, or text that is cut at one `delimiter`."""

    rows: list[list[str]]
    tab: str = ""
    delimiter: str = ""
    # The row in which a quote is opened and never closed.
    open_quote: int | None = None


@define
class Findings:
    """Diagnostics whose `line` and `column` are a sheet's. Rows and columns are given from 0."""

    file: str
    found: list[Diagnostic] = Factory(list)
    headings: list[str] = Factory(list)

    def error(self, row: int, column: int | None, code: str, message: str, hint: str) -> None:
        self.add("error", row, column, code, message, hint)

    def warn(self, row: int, column: int | None, code: str, message: str, hint: str = "") -> None:
        self.add("warning", row, column, code, message, hint)

    def add(
        self, severity: Severity, row: int, column: int | None, code: str, message: str, hint: str
    ) -> None:
        place = f"Row {row + 1}" + (f", column {self.named(column)}" if column is not None else "")
        where = self.file, row + 1, (column or 0) + 1
        made = Diagnostic(severity, code, f"{place}: {message}", hint, *where, 1, "")
        self.found.append(made)

    def named(self, column: int) -> str:
        heading = self.headings[column] if column < len(self.headings) else ""
        return _letters(column) + f" ({shortened(heading)})" * bool(heading)

    @property
    def failed(self) -> bool:
        return any(each.severity == "error" for each in self.found)


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 60 else f"{text[:57]}..."


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def find_sheet(typed: str) -> Path:
    if (path := existing(typed)) and not path.is_dir():
        return path
    folder = Path(typed).parent
    beside = folder.iterdir() if folder.is_dir() else ()
    sheets = [str(each) for each in beside if each.suffix.lower() in (".csv", ".tsv", ".xlsx")]
    hint = f" Did you mean `{likely}`?" if (likely := closest(typed, sheets)) else ""
    raise UsageError(f"There is no file `{typed}`.{hint}")


def readings(path: Path, tab: str | None) -> list[Grid]:
    """The ways to read a file, the likeliest first. Its content decides, not its name."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"`{path}` cannot be read: {error.strerror}.") from None
    if content.startswith(_OLD_WORKBOOK):
        raise UsageError(f"`{path}` is an old .xls workbook, or has a password. {_SAVE_AGAIN}")
    if content.startswith(_WORKBOOK):
        return _chosen(_tabs(path), tab)
    if tab is not None:
        raise UsageError(f"`{path}` is plain text, which has no tabs. Leave out --tab.")
    text = read(str(path), content).text
    if stated := _STATED_DELIMITER.match(text):
        return [_cut("\n" + text[stated.end() :], stated[1])]
    order = sorted(_DELIMITERS, key=lambda each: each != "\t" or path.suffix.lower() != ".tsv")
    return [_cut(text, each) for each in order if each in text or each == order[0]]


def _cut(text: str, delimiter: str) -> Grid:
    rows: list[list[str]] = []
    lines = text.splitlines(keepends=True)
    reader, done = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            record, done = lines[done : reader.line_num], reader.line_num
            # A stray quote would otherwise swallow the rows below it.
            if record[1:]:
                list(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
            rows.append([cell.strip() for cell in cells])
    except csv.Error:
        return Grid(rows, delimiter=delimiter, open_quote=len(rows))
    return Grid(rows, delimiter=delimiter)


def _chosen(tabs: list[Grid], name: str | None) -> list[Grid]:
    found = [each for each in tabs if name is None or each.tab.lower() == name.lower()]
    if not found:
        hint = suggest(name or "", [each.tab for each in tabs], "tabs")
        raise UsageError(f"The workbook has no tab called `{name}`. {hint}")
    return found


def _tabs(path: Path) -> list[Grid]:
    import openpyxl

    try:
        with warnings.catch_warnings(), path.open("rb") as file:
            # They are about styles and extensions, which play no part here.
            warnings.simplefilter("ignore")
            results = openpyxl.load_workbook(file, data_only=True)
            written = openpyxl.load_workbook(file)
    # A damaged workbook raises whatever its zip or XML reader does.
    except Exception:
        raise UsageError(f"`{path}` cannot be read as a workbook. {_SAVE_AGAIN}") from None
    tabs = sorted(results.worksheets, key=lambda tab: tab.sheet_state != "visible")
    return [Grid(list(_rows(each, written[each.title])), clean(each.title)) for each in tabs]


def _rows(results: Worksheet, written: Worksheet) -> Iterator[list[str]]:
    # Only the cells that are stored: one style in a far corner makes `iter_rows` walk millions.
    texts = {place: _text(cell.value) for place, cell in results._cells.items()}
    for place, cell in written._cells.items():
        result = results._cells[place]
        if cell.data_type == "f" and result.value is None and result.data_type == "n":
            texts[place] = UNCALCULATED
    for merged in results.merged_cells.ranges:
        for row in range(merged.min_row, merged.max_row + 1):
            texts[row, merged.min_col] = texts.get((merged.min_row, merged.min_col), "")
    filled = [place for place, text in texts.items() if text]
    width = max((column for _, column in filled), default=0)
    rows = {row for row, _ in filled}
    for row in range(1, max(rows, default=0) + 1):
        yield [texts.get((row, column + 1), "") for column in range(width * (row in rows))]


def _text(value: object) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, float):
        # As many digits as a spreadsheet shows, which hides the noise of its arithmetic.
        return f"{value:.15g}"
    return "" if value is None else clean(str(value)).strip()
