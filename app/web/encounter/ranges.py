"""Shows the odds over many line-ups: a curve for one range, a grid for two, and a tuning."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from nicegui import ui

from houserule.api import captions, precision
from houserule.api.sweep import SweepRow, grid_of
from houserule.api.tuning import Tuning
from houserule.dsl.text.wording import capital, counted
from houserule.interpreter.odds.report import Odds
from houserule.web.page.card import Gist
from houserule.web.page.chances import AXIS_LABEL, GRID_LINES, SIDES
from houserule.web.page.widgets import Text, box, button, link, prose, track, without_flags

# Is given one of the line-ups, to look at it more closely.
Pick = Callable[[str], None]
_MOST_MARKED = 60


def sweep(pick: Pick, rows: list[SweepRow]) -> Gist:
    reports, names = [row.odds for row in rows], list(rows[0].values)
    if len(names) == 1:
        _curve(pick, names[0], [row.values[names[0]] for row in rows], reports)
    elif len(names) == 2:
        _grid(pick, rows)
    else:
        _bars(pick, reports)
    notes = captions.widest_margin(map(_chance, reports)), *captions.remarks(reports)
    Text(" ".join(notes), "quiet small")
    ends = (each(reports, key=lambda odds: odds.win[0]) for each in (min, max))
    return " to ".join(precision.percent(_chance(each)) for each in ends), ""


def tuning(pick: Pick, keep: Pick, found: Tuning) -> Gist:
    """`keep` makes it the line-up, in place of the range."""
    Text(captions.answer(found), "name")
    with box("buttons"):
        button(f"Use {found.value}", partial(keep, found.odds.lineup), main=True)
        for each in found.neighbours:
            text = f"{each.value} gives {precision.percent(_chance(each.odds))}"
            link(text, partial(pick, each.odds.lineup), "cause")
    for caution in captions.cautions(found):
        prose(without_flags(caution))
    reports = [found.odds, *(each.odds for each in found.neighbours)]
    if any(each.fights for each in reports):
        margin = captions.widest_margin(map(_chance, reports))
        Text(
            f"These are sampled apart from the chart, and may differ a little. {margin}",
            "quiet small",
        )
    return str(found.value), "" if found.in_reach else "doubtful"


def _chance(odds: Odds) -> precision.Interval:
    return precision.interval(odds, odds.win[0])


def _curve(pick: Pick, name: str, values: list[int | str], reports: list[Odds]) -> None:
    Text(f"Side 1's chance to win, by {name}", "quiet")
    chart = ui.echart(_line(values, list(map(_chance, reports))), renderer="svg")
    chart.classes("chart curve").on_point_click(lambda e: pick(reports[e.data_index].lineup))
    chart.props.update({"role": "img", "aria-label": "Chart of the figures below"})
    with box("cells"):
        for value, odds in zip(values, reports, strict=True):
            with _cell(pick, odds):
                Text(str(value), "small", "span").move(target_index=0)


def _line(values: list[int | str], chances: list[precision.Interval]) -> dict[str, Any]:
    """Its values lie evenly apart, as those of a range do. No name goes into ECharts' markup."""
    return {
        "animationDuration": 250,
        "grid": {"left": 42, "right": 18, "top": 10, "bottom": 24},
        "xAxis": {"data": list(map(str, values)), "boundaryGap": False, "axisLabel": AXIS_LABEL},
        "yAxis": {
            "min": 0,
            "max": 100,
            "interval": 25,
            "axisLabel": AXIS_LABEL | {"formatter": "{value}%"},
            "splitLine": GRID_LINES,
        },
        "series": [
            {
                "type": "line",
                "color": SIDES[0],
                "symbol": "circle",
                "symbolSize": 9 if len(values) <= _MOST_MARKED else 3,
                "showAllSymbol": True,
                "data": [round(each.value * 100, 2) for each in chances],
            }
        ],
    }


def _cell(pick: Pick, odds: Odds) -> ui.element:
    """Its colour goes from the foes' at 0%, through none, to the first side's at 100%."""
    share, said = odds.win[0], precision.percent(_chance(odds))
    colour = f"color-mix(in srgb, {SIDES[share < 0.5]} {abs(share - 0.5) * 1.2:.0%}, transparent)"
    with box("cell", "button", title=odds.lineup, aria_label=f"{odds.lineup}: {said}") as cell:
        Text(said, "figure", "span")
    return cell.style(f"--shade: {colour}").on("click", partial(pick, odds.lineup), [])


def _grid(pick: Pick, rows: list[SweepRow]) -> None:
    (down, across), (lines, columns) = rows[0].values, grid_of(rows)
    found = {tuple(row.values.values()): row.odds for row in rows}
    Text(f"Side 1's chance to win, with {down} down and {across} across", "quiet")
    with box("scrolls"), box("grid", "table"):
        with box(tag="tr"):
            _headings("col", ["", *columns])
        for line in lines:
            with box(tag="tr"):
                _headings("row", [line])
                for column in columns:
                    with box(tag="td"):
                        _cell(pick, found[line, column])


def _headings(scope: str, values: Iterable[int | str]) -> None:
    for value in values:
        Text(str(value), tag="th").props["scope"] = scope


def _bars(pick: Pick, reports: list[Odds]) -> None:
    Text(capital(f"side 1's chance to win, in {counted(len(reports), 'line-up')}"), "quiet")
    names = captions.short_names([each.lineup for each in reports])
    with box("worth"):
        for name, odds in zip(names, reports, strict=True):
            link(name, partial(pick, odds.lineup), "plain")
            track(odds.win[0], "first-side")
            Text(precision.percent(_chance(odds)), "figure")
