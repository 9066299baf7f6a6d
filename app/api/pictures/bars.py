"""Bar charts: the odds of a fight, the rows of a sweep, and a distribution."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from houserule.api import captions, histogram, precision
from houserule.api.phrasing import assumptions, side_wins
from houserule.api.pictures import page
from houserule.api.pictures.page import Series
from houserule.api.sweep import SweepRow
from houserule.dsl.text.wording import capital, counted, spaced
from houserule.interpreter.odds.chances import Chances
from houserule.interpreter.odds.report import Odds

_MOST_CREATURES, _MOST_LINEUPS, _MOST_COLUMNS = 30, 60, 60
# With more columns, their figures would run into one another.
_MOST_LABELLED = 16
_LABEL_WIDTH = 52
_MOST_ADVICE = 4


def of_odds(game: str, odds: Odds) -> Figure:
    names = [side_wins(odds, side) for side in range(len(odds.win))] + ["Draw"] * bool(odds.draw)
    shares = (*odds.win, odds.draw)[: len(names)]
    if odds.stages:
        names = [f"Past fight {n}: {stage.lineup}" for n, stage in enumerate(odds.stages, 1)]
        shares = tuple(stage.win for stage in odds.stages)
    wins = [Series("", page.BLUE, [precision.interval(odds, share) for share in shares])]
    creatures = odds.creatures[:_MOST_CREATURES]
    chances = [("Drops", [each.drop for each in creatures])]
    chances += [(capital(spaced(f)), [c.fates[f] for c in creatures]) for f in creatures[0].fates]
    colours = cycle((page.ORANGE, page.MAROON, page.PINK, page.GREEN, page.GREY))
    fates = [
        Series(name, next(colours), [precision.interval(odds, share) for share in shares])
        for name, shares in chances
    ]
    notes = ["Stopped early."] * odds.interrupted + [
        captions.method(odds),
        *assumptions(odds),
        *odds.advice[:_MOST_ADVICE],
    ]
    if odds.fights:
        notes.insert(0, captions.widest_margin(f for one in (*wins, *fates) for f in one.figures))
    if unshown := len(odds.creatures) - len(creatures):
        notes.insert(0, f"Not shown: {counted(unshown, 'more creature')}.")
    heights = _height(names, wins), _height([each.name for each in creatures], fates)
    figure = page.page(game, odds.lineup, notes, sum(heights) + 1.6)
    top, bottom = figure.subplots(2, height_ratios=heights)
    _draw_rows(top, names, wins, "Chance of the outcome")
    _draw_rows(bottom, [each.name for each in creatures], fates, "Chance for each creature")
    return figure


def of_sweep(game: str, rows: Sequence[SweepRow]) -> Figure:
    notes = page.notes_on(rows)
    if len(rows) > _MOST_LINEUPS:
        half, ranked = _MOST_LINEUPS // 2, sorted(rows, key=lambda row: -row.odds.win[0])
        notes.insert(
            0, f"These are the best {half} and the worst {half} of {len(rows):,} line-ups."
        )
        rows = ranked[:half] + ranked[-half:]
    names, series = captions.short_names([row.odds.lineup for row in rows]), page.series_in(rows)
    figure = page.page(game, rows[0].family, notes, _height(names, series) + 1.0)
    _draw_rows(figure.subplots(), names, series, page.WINS)
    return figure


def of_chances(game: str, found: Chances) -> Figure:
    bins = histogram.bins(found, _MOST_COLUMNS)
    notes = histogram.remarks(found)
    figure = page.page(game, histogram.heading(found), notes, 4.2)
    axes, figures = figure.subplots(), [each.chance for each in bins]
    margins = _margins(figures) if found.fights else None
    drawn = axes.bar(
        range(len(bins)), [f.value for f in figures], color=page.BLUE, yerr=margins, ecolor=page.INK
    )
    if len(bins) <= _MOST_LABELLED:
        axes.bar_label(drawn, [precision.percent(each) for each in figures], padding=2, size=9)
    page.name_places(axes.xaxis, [page.wrapped(each.name, 14, 3) for each in bins])
    page.in_percent(axes.yaxis)
    axes.set(xlabel=page.wrapped(found.of, 90, 2), ylabel="Chance")
    axes.margins(y=0.08)
    return figure


def _label(name: str) -> str:
    """A long line-up breaks between its sides."""
    one, versus, other = name.partition(" vs ")
    if len(name) <= _LABEL_WIDTH or not versus:
        return page.wrapped(name, _LABEL_WIDTH, 3)
    return "\n".join(page.wrapped(side, _LABEL_WIDTH, 3) for side in (one, f"vs {other}"))


def _height(names: Sequence[str], series: Sequence[Series]) -> float:
    """In inches, without the axis and the legend."""
    lines = max(_label(name).count("\n") + 1 for name in names)
    return len(names) * (0.12 + max(0.17 * lines, 0.19 * len(series)))


def _margins(figures: Sequence[precision.Interval]) -> list[list[float]]:
    return [[max(0.0, f.below) for f in figures], [max(0.0, f.above) for f in figures]]


def _draw_rows(axes: Axes, names: Sequence[str], series: Sequence[Series], what: str) -> None:
    thickness = 0.76 / len(series)
    for index, (name, colour, figures) in enumerate(series):
        places = [row + (index - (len(series) - 1) / 2) * thickness for row in range(len(names))]
        is_rough = any(each.margin > 1e-3 for each in figures)
        drawn = axes.barh(
            places,
            [each.value for each in figures],
            thickness,
            color=colour,
            label=name,
            xerr=_margins(figures) if is_rough else None,
            ecolor=page.INK,
        )
        axes.bar_label(drawn, [precision.percent(each) for each in figures], padding=3, size=9)
    axes.set_yticks(range(len(names)), [_label(name) for name in names], size=9.5)
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5), xlabel=what)
    page.in_percent(axes.xaxis)
    if series[0].name:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0)
