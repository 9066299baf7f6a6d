"""The chance to win along one range: a sweep of it, or a tuning."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from houserule.api import captions, precision
from houserule.api.pictures import page
from houserule.api.pictures.page import Series
from houserule.api.sweep import SweepRow
from houserule.api.tuning import Tuning

_HEIGHT = 4.6
_MOST_MARKED, _MOST_LABELLED = 60, 12


def of_sweep(game: str, rows: Sequence[SweepRow]) -> Figure:
    ((name, _),), series = rows[0].values.items(), page.series_in(rows)
    figure = page.page(game, rows[0].family, page.notes_on(rows), _HEIGHT)
    axes = figure.subplots()
    places = _draw(axes, name, [row.values[name] for row in rows], series)
    if len(series) > 1:
        axes.legend()
    elif len(rows) <= _MOST_LABELLED:
        for place, each in zip(places, series[0].figures, strict=True):
            text, point = precision.percent(each), (place, each.value)
            axes.annotate(text, point, (0, 7), textcoords="offset points", size=9, ha="center")
    return figure


def of_tuning(game: str, found: Tuning) -> Figure:
    values = [each.value for each in found.tried]
    figures = [precision.interval(each.odds, each.win) for each in found.tried]
    notes = [
        captions.answer(found),
        *captions.cautions(found),
        captions.widest_margin(figures),
        *captions.remarks([each.odds for each in found.tried]),
    ]
    figure = page.page(game, found.lineup, notes, _HEIGHT)
    axes = figure.subplots()
    places = _draw(axes, found.name, values, [Series("Values tried", page.BLUE, figures)])
    best = places[values.index(found.value)]
    # On an even scale, all that happens would be squeezed against zero.
    if max(map(abs, places)) > 25 * max(abs(best), 8):
        axes.set_xscale("log" if places[0] > 0 else "symlog")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_xlabel(f"{axes.get_xlabel()}, on a logarithmic scale")
    target = f"Target: {captions.target_of(found)}"
    axes.axhline(found.target, color=page.MUTED, linestyle="--", linewidth=1, label=target)
    answer = f"Nearest: {found.value}, at {precision.chance(found.odds, found.win)}"
    axes.plot(best, found.win, "o", color=page.RED, markersize=9, label=answer, clip_on=False)
    axes.legend()
    return figure


def _draw(
    axes: Axes, name: str, values: Sequence[int | str], series: Sequence[Series]
) -> list[int]:
    """Returns where each value lies. Dice lie evenly apart."""
    places = [value if isinstance(value, int) else at for at, value in enumerate(values)]
    for label, colour, figures in series:
        points = sorted(zip(places, figures, strict=True))
        across, marker = [place for place, _ in points], "o" * (len(points) <= _MOST_MARKED)
        lows, highs = zip(*((f.value - f.below, f.value + f.above) for _, f in points), strict=True)
        axes.fill_between(across, lows, highs, color=colour, alpha=0.2, linewidth=0)
        chances = [each.value for _, each in points]
        axes.plot(
            across, chances, marker=marker, markersize=4, color=colour, label=label, clip_on=False
        )
    if isinstance(values[0], str):
        page.name_places(axes.xaxis, values)
    elif len(values) <= _MOST_LABELLED and max(places) < 100_000:
        axes.set_xticks(places)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set(ylim=(0, 1), xlabel=page.axis_name(name), ylabel=page.WINS)
    page.in_percent(axes.yaxis)
    return places
