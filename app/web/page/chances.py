"""Shows the odds of a line-up with the draft and without it, as a chart and as a table."""

from __future__ import annotations

from typing import Any, NamedTuple

from nicegui import ui

from houserule.api.phrasing import assumptions, chance_to_win, percent, side_wins
from houserule.dsl.text.wording import capital, counted, spaced
from houserule.interpreter.odds.report import Odds
from houserule.web.page.card import Gist
from houserule.web.page.widgets import Text, box
from houserule.web.work.trials import Comparison

# Each bears white text, stands out on a light page and a dark, and differs for the colour-blind.
_SIDES = ("#1f7a6d", "#b3541e", "#5b5fc0", "#a23e7a", "#2f6fa8", "#7a6a12")
_DRAW = "#6f7680"
_MOST_CREATURES = 30


class _Outcome(NamedTuple):
    """Its chance under each of the rules that are compared, as numbers and in words."""

    name: str
    colour: str
    shares: list[float]
    said: list[str]


def odds(found: Comparison) -> Gist:
    after, before = found.after, found.before
    names = ("As saved", "As edited") if found.before_is_saved else ("Without it", "With it")
    columns = {names[0]: before, names[1]: after} if before else {"As it is": after}
    every = list(columns.values())
    outcomes = [
        _Outcome(
            side_wins(after, side),
            _SIDES[side % len(_SIDES)],
            [each.win[side] for each in every],
            [chance_to_win(each, side) for each in every],
        )
        for side in range(len(after.win))
    ]
    draws = [each.draw for each in every]
    if max(draws) > 5e-5:
        outcomes.append(_Outcome("Draw", _DRAW, draws, [percent(each) for each in draws]))
    chart = ui.echart(_chart(list(columns), outcomes), renderer="svg").classes("chart")
    chart.style(f"height: {26 + 36 * len(columns)}px")
    chart.props.update({"role": "img", "aria-label": "Chart of the odds in the table below"})
    with box("figures", "table"):
        _row("th", ["", *columns, *["Change"] * bool(before)])
        for name, colour, shares, said in outcomes:
            change = [_change((shares[-1] - shares[0]) * 100)] * bool(before)
            _row("td", [name, *said, *change], colour)
        rounds = [each.rounds for each in every]
        change = [_change(rounds[-1] - rounds[0])] * bool(before)
        _row("td", ["Rounds, on average", *(f"{each:.1f}" for each in rounds), *change])
    Text(" ".join(filter(None, _remarks(found))), "quiet small")
    _creatures(after)
    return " \u2192 ".join(outcomes[0].said), ""


def _change(difference: float) -> str:
    return f"{difference:+.1f}" if abs(difference) >= 0.05 else "0.0"


def _row(tag: str, cells: list[str], colour: str = "") -> None:
    with box(tag="tr"):
        first, *_ = [Text(cell, tag=tag) for cell in cells]
    if colour:
        first.classes("keyed").style(f"--key: {colour}")


def _chart(rows: list[str], outcomes: list[_Outcome]) -> dict[str, Any]:
    """The table is its legend, so no words of the user's go into ECharts' own markup."""
    label = {"color": "#808892", "fontSize": 12}
    return {
        "animationDuration": 250,
        "grid": {"left": 76, "right": 18, "top": 0, "bottom": 22},
        "xAxis": {
            "max": 100,
            "interval": 25,
            "axisLabel": label | {"formatter": "{value}%"},
            "splitLine": {"lineStyle": {"color": "#80889233"}},
        },
        "yAxis": {
            "data": rows,
            "inverse": True,
            "axisLabel": label,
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
                "label": {"formatter": "{c}%", "color": "#fff", "fontWeight": 600},
                "data": [{"value": round(s * 100, 1), "label": {"show": s > 0.1}} for s in shares],
            }
            for _, colour, shares, _ in outcomes
        ],
    }


def _method(found: Odds) -> str:
    if found.method == "sampled":
        fights = counted(found.fights or 0, "fight")
        return f"sampled from {fights}, give or take {found.error * 100:.1f} points"
    if found.method == "exact":
        return "exact"
    return f"solved to within {max(found.error * 100, 0.01):.2f} points"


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


def _creatures(found: Odds) -> None:
    with box(tag="details"):
        Text("What becomes of each creature", tag="summary")
        with box("figures", "table"):
            _row("th", ["", "Drops", *(capital(spaced(each)) for each in found.creatures[0].fates)])
            for each in found.creatures[:_MOST_CREATURES]:
                _row("td", [each.name, *map(percent, (each.drop, *each.fates.values()))])
        if more := found.creatures[_MOST_CREATURES:]:
            Text(f"And {len(more):,} more.", "quiet")
