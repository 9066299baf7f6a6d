"""A sweep over two ranges, as a grid of colours."""

from __future__ import annotations

from collections.abc import Sequence
from math import nan

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from houserule.api import precision
from houserule.api.pictures import page
from houserule.api.sweep import SweepRow, grid_of

# With more, a cell has no room for its figure.
_MOST_COLUMNS, _MOST_LINES = 14, 20


def of_sweep(game: str, rows: Sequence[SweepRow]) -> Figure:
    """With a baseline, there is a grid without the mod and one with it."""
    (down, across), (lines, columns), series = rows[0].values, grid_of(rows), page.series_in(rows)
    height = min(max(1.6, 0.42 * len(lines)), 5.5) + 0.9
    figure = page.page(game, rows[0].family, page.notes_on(rows), height * len(series))
    panels = list(figure.subplots(len(series), squeeze=False)[:, 0])
    for axes, (name, _, figures) in zip(panels, series, strict=True):
        found = {tuple(row.values.values()): each for row, each in zip(rows, figures, strict=True)}
        cells = [[found.get((line, column)) for column in columns] for line in lines]
        chances = [[cell.value if cell else nan for cell in line] for line in cells]
        image = axes.imshow(chances, "RdBu", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
        if len(columns) <= _MOST_COLUMNS and len(lines) <= _MOST_LINES:
            for y, line in enumerate(cells):
                for x, cell in ((x, cell) for x, cell in enumerate(line) if cell):
                    ink = "white" if abs(cell.value - 0.5) > 0.3 else page.INK
                    text = precision.percent(cell, int(len(columns) <= 10))
                    axes.text(x, y, text, color=ink, size=9, ha="center", va="center")
        page.name_places(axes.xaxis, columns, room=85)
        page.name_places(axes.yaxis, lines, room=25 * (2 + max(len(str(each)) for each in lines)))
        axes.set(xlabel=page.axis_name(across), ylabel=page.axis_name(down))
        axes.set_title(name, loc="left", size=11)
        axes.spines[:].set_visible(False)
    figure.colorbar(image, ax=panels, label=page.WINS, format=PercentFormatter(1), aspect=30)
    return figure
