"""A sweep over two ranges, as a grid."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from houserule.api import precision
from houserule.api.captions import widest_margin
from houserule.api.phrasing import LEAST_SHOWN
from houserule.cli import output
from houserule.cli.charts import table
from houserule.cli.output import Piece

if TYPE_CHECKING:
    from houserule.api.sweep import SweepRow

_WIDTH_OF_A_PIPE = 120


def print_grids(rows: Sequence[SweepRow]) -> None:
    """With a baseline there is one grid of the chances with the mod, and one of the changes."""
    wins = [precision.interval(row.odds, row.odds.win[0]) for row in rows]
    changes = [
        precision.difference(win, precision.interval(row.baseline, row.baseline.win[0]))
        for row, win in zip(rows, wins, strict=True)
        if row.baseline
    ]
    cells = [(precision.percent(win), "green" if win.value >= 0.5 else "") for win in wins]
    _print_grid("Wins with the mod" if changes else "Wins", rows, cells)
    if changes:
        _print_grid("Change", rows, [change_cell(change) for change in changes])
    output.line()
    units = " Changes are in points." * bool(changes)
    output.paragraph(
        f"The chances are the first side's.{units} {widest_margin(changes or wins)}", 2
    )


def change_cell(change: precision.Interval) -> Piece:
    style = "green" if change.value > 0 else "red"
    is_slight = abs(change.value) <= max(change.margin, LEAST_SHOWN)
    return precision.points(change), "dim" if is_slight else style


def _print_grid(title: str, rows: Sequence[SweepRow], pieces: Sequence[Piece]) -> None:
    """Columns that do not fit go into further blocks."""
    from houserule.api.sweep import grid_of

    (down, across), (lines, columns) = rows[0].values, grid_of(rows)
    cells: Mapping[tuple[int | str, ...], Piece] = {
        tuple(row.values.values()): piece for row, piece in zip(rows, pieces, strict=True)
    }
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_OF_A_PIPE
    margin = 4 + max(len(str(each)) for each in (down, *lines))
    width = 2 + max(len(str(each)) for each in ("100.0%", *columns))
    fitting = max(1, (room - margin) // width)
    for start in range(0, len(columns), fitting):
        block = columns[start : start + fitting]
        heads: list[Piece] = [(str(each), "dim") for each in (down, *block)]
        body: list[list[Piece]] = [
            [(str(line), "dim"), *(cells.get((line, column), "") for column in block)]
            for line in lines
        ]
        output.line()
        output.line("  ", (title.ljust(margin - 4), "bold"), (f"  {across}", "dim"))
        table([heads, *body], right=range(len(heads)))
