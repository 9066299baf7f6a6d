"""What all pictures share: the heading, the notes at the foot, the colours and the axes."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from houserule.api import captions, precision
from houserule.api.precision import Interval
from houserule.api.sweep import SweepRow
from houserule.dsl.text.wording import capital

INK, MUTED = "#222222", "#666666"
# Okabe and Ito's, which stay apart for those who are colour-blind.
BLUE, ORANGE, RED, GREEN, PINK = "#0072b2", "#e69f00", "#d55e00", "#009e73", "#cc79a7"
GREY, MAROON = "#999999", "#882255"
WINS = "The first side's chance to win"
# In inches.
_WIDTH, _EDGE = 9.0, 0.25


class Series(NamedTuple):
    name: str
    colour: str
    figures: Sequence[Interval]


def page(title: str, lineup: str, notes: Sequence[str], height: float) -> Figure:
    """A figure with `height` inches for its axes, between the heading and the notes."""
    blocks = [
        (wrapped(title, 62, 3), 15, INK, "bold"),
        (wrapped(lineup, 88, 5), 12, INK, "normal"),
        (wrapped(" ".join(notes), 132, 8), 8.5, MUTED, "normal"),
    ]
    first, second, foot = ((text.count("\n") + 1) * size * 1.4 / 72 for text, size, *_ in blocks)
    whole = height + first + second + foot + 3 * _EDGE
    left, bottom = _EDGE / _WIDTH, (foot + 1.5 * _EDGE) / whole
    layout = ConstrainedLayoutEngine(rect=(left, bottom, 1 - 2 * left, height / whole))
    figure = Figure(figsize=(_WIDTH, whole), layout=layout)
    tops = whole - _EDGE, whole - _EDGE - first, _EDGE + foot
    for (text, size, colour, weight), top in zip(blocks, tops, strict=True):
        figure.text(left, top / whole, text, size=size, color=colour, weight=weight, va="top")
    return figure


def wrapped(text: str, width: int, most_lines: int) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    return "\n".join(textwrap.wrap(shown, width, max_lines=most_lines, placeholder=" ..."))


def axis_name(name: str) -> str:
    return wrapped(capital(name), 40, 2)


def in_percent(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    axis.grid(True)


def name_places(axis: Axis, names: Sequence[object], room: int = 100) -> None:
    """Label the places 0, 1, 2 and so on, or as many of them as fit in so many letters."""
    step = ceil(len(names) * (2 + max(len(str(name)) for name in names)) / room)
    axis.set_ticks(range(0, len(names), step), [str(name) for name in names[::step]])


def series_in(rows: Sequence[SweepRow]) -> list[Series]:
    wins = [precision.interval(row.odds, row.odds.win[0]) for row in rows]
    olds = [precision.interval(row.baseline, row.baseline.win[0]) for row in rows if row.baseline]
    if not olds:
        return [Series("", BLUE, wins)]
    return [Series("Without the mod", ORANGE, olds), Series("With the mod", BLUE, wins)]


def notes_on(rows: Sequence[SweepRow]) -> list[str]:
    margin = captions.widest_margin(each for one in series_in(rows) for each in one.figures)
    return [margin, *captions.remarks([o for row in rows for o in (row.odds, row.baseline) if o])]
