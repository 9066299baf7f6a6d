"""Shows the odds of a line-up with the draft and without it, as a chart and as a table."""

from __future__ import annotations

from typing import Any, NamedTuple

from nicegui import ui

from houserule.api import precision
from houserule.api.phrasing import assumptions, side_wins
from houserule.dsl.text.wording import capital, counted, spaced
from houserule.interpreter.odds.report import Odds
from houserule.web.page.card import Gist
from houserule.web.page.widgets import Text, box
from houserule.web.work.slow_jobs import Comparison

# Each suits white text and both themes, and is distinct for colour-blind users.
SIDES = ("#1f7a6d", "#b3541e", "#5b5fc0", "#a23e7a", "#2f6fa8", "#7a6a12")
_DRAW = "#6f7680"
AXIS_LABEL = {"color": "#808892", "fontSize": 12}
GRID_LINES = {"lineStyle": {"color": "#80889233"}}
_MOST_CREATURES = 30


class _Outcome(NamedTuple):
    """Its chance under each of the rules that are compared."""

    name: str
    colour: str
    chances: list[precision.Interval]


def odds(found: Comparison) -> Gist:
    after, before = found.after, found.before
    names = ("As saved", "As edited") if found.before_is_saved else ("Without it", "With it")
    columns = {names[0]: before, names[1]: after} if before else {"As it is": after}
    every = list(columns.values())
    outcomes = [
        _Outcome(
            side_wins(after, side),
            SIDES[side % len(SIDES)],
            [precision.interval(each, each.win[side]) for each in every],
        )
        for side in range(len(after.win))
    ]
    if max(each.draw for each in every) > 5e-5:
        draws = [precision.interval(each, each.draw) for each in every]
        outcomes.append(_Outcome("Draw", _DRAW, draws))
    chart = ui.echart(_chart(list(columns), outcomes), renderer="svg").classes("chart")
    chart.style(f"height: {26 + 36 * len(columns)}px")
    chart.props.update({"role": "img", "aria-label": "Chart of the odds in the table below"})
    with box("figures", "table"):
        figures_row("th", ["", *columns, *["Change"] * bool(before)])
        for name, colour, chances in outcomes:
            change = precision.points(precision.difference(chances[-1], chances[0]))
            figures_row(
                "td", [name, *map(precision.percent, chances), *[change] * bool(before)], colour
            )
        longer = [precision.change_in_rounds(after, before)] if before else []
        figures_row("td", ["Rounds, on average", *map(precision.mean_rounds, every), *longer])
    Text(" ".join(filter(None, _remarks(found))), "quiet small")
    with box(tag="details"):
        Text("What becomes of each creature", tag="summary")
        fates(after)
    return " \u2192 ".join(map(precision.percent, outcomes[0].chances)), ""


def figures_row(tag: str, cells: list[str], colour: str = "") -> None:
    with box(tag="tr"):
        first, *_ = [Text(cell, tag=tag) for cell in cells]
    if colour:
        first.classes("keyed").style(f"--key: {colour}")


def _chart(rows: list[str], outcomes: list[_Outcome]) -> dict[str, Any]:
    """The table is its legend, so no words of the user's go into ECharts' own markup."""
    return {
        "animationDuration": 250,
        "grid": {"left": 76, "right": 18, "top": 0, "bottom": 22},
        "xAxis": {
            "max": 100,
            "interval": 25,
            "axisLabel": AXIS_LABEL | {"formatter": "{value}%"},
            "splitLine": GRID_LINES,
        },
        "yAxis": {
            "data": rows,
            "inverse": True,
            "axisLabel": AXIS_LABEL,
            "axisLine": {"show": False},
            "axisTick": {"show": False},
        },
        "series": [
            {
                "type": "bar",
                "stack": "all",
                "barWidth": 26,
                "silent": True,
                "color": colour,
                "label": {"color": "#fff", "fontWeight": 600},
                "data": [segment(each) for each in chances],
            }
            for _, colour, chances in outcomes
        ],
    }


def segment(chance: precision.Interval) -> dict[str, Any]:
    label = {"show": chance.value > 0.1, "formatter": precision.percent(chance)}
    return {"value": round(chance.value * 100, 1), "label": label}


def _method(found: Odds) -> str:
    if found.method == "sampled":
        fights = counted(found.fights or 0, "fight")
        wins = [precision.interval(found, share) for share in found.win]
        widest = max(wins, key=lambda each: each.margin)
        return f"sampled from {fights}, give or take {precision.margin(widest)} points"
    if found.method == "exact":
        return "exact"
    return f"solved to within {precision.solver_bound(found)} points"


def _remarks(found: Comparison) -> list[str]:
    after, before = found.after, found.before
    how = f"{capital(_method(after))}."
    if before and _method(before) != _method(after):
        how = f"The upper bar is {_method(before)}. The lower is {_method(after)}."
    return [
        found.remark,
        how,
        f"Compared with {before.lineup}." if before and before.lineup != after.lineup else "",
        *assumptions(after),
    ]


def fates(found: Odds) -> None:
    names = (capital(spaced(each)) for each in found.creatures[0].fates)
    with box("scrolls"), box("figures", "table"):
        figures_row("th", ["", "Drops", *names])
        for each in found.creatures[:_MOST_CREATURES]:
            shares = each.drop, *each.fates.values()
            figures_row("td", [each.name, *(precision.chance(found, share) for share in shares)])
    if more := found.creatures[_MOST_CREATURES:]:
        Text(f"And {len(more):,} more.", "quiet")
