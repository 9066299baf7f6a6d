"""Shows the odds of a line-up with the draft and without it, as a chart and as a table."""

from __future__ import annotations

from typing import Any

from nicegui import ui

from houserule.dsl.wording import capital, counted, listed, spaced
from houserule.interpreter.odds.report import Odds
from houserule.web.page.card import Gist
from houserule.web.page.widgets import Text, box
from houserule.web.work.trials import Comparison

# Each bears white text, stands out on a light page and a dark, and differs for the colour-blind.
_SIDES = ("#1f7a6d", "#b3541e", "#5b5fc0", "#a23e7a", "#2f6fa8", "#7a6a12")
_DRAW = "#6f7680"
_LONGEST_NAME = 40
_MOST_CREATURES = 30


def odds(found: Comparison) -> Gist:
    after, before = found.after, found.before
    names = ("As saved", "As edited") if found.before_is_saved else ("Without it", "With it")
    columns = {names[0]: before, names[1]: after} if before else {"As it is": after}
    outcomes = [
        (_side(after, side), _SIDES[side % len(_SIDES)], [o.win[side] for o in columns.values()])
        for side in range(len(after.win))
    ]
    if any(each.draw > 5e-5 for each in columns.values()):
        outcomes.append(("Draw", _DRAW, [each.draw for each in columns.values()]))
    chart = ui.echart(_chart(list(columns), outcomes), renderer="svg").classes("chart")
    chart.style(f"height: {26 + 36 * len(columns)}px")
    chart.props.update({"role": "img", "aria-label": "Chart of the odds in the table below"})
    with box("figures", "table"):
        _row("th", ["", *columns, *["Change"] * bool(before)])
        for name, colour, shares in outcomes:
            change = [_change((shares[-1] - shares[0]) * 100)] * bool(before)
            _row("td", [name, *(_percent(share) for share in shares), *change], colour)
        rounds = [each.rounds for each in columns.values()]
        change = [_change(rounds[-1] - rounds[0])] * bool(before)
        _row("td", ["Rounds, on average", *(f"{each:.1f}" for each in rounds), *change])
    Text(" ".join(filter(None, _remarks(found))), "quiet small")
    _creatures(after)
    return " \u2192 ".join(_percent(each.win[0]) for each in columns.values()), ""


def _percent(share: float) -> str:
    """What is only very likely never reads as certain."""
    if 0.9995 <= share < 1 - 1e-9:
        return ">99.9%"
    return "<0.1%" if 1e-9 < share < 0.0005 else f"{share:.1%}"


def _change(difference: float) -> str:
    return f"{difference:+.1f}" if abs(difference) >= 0.05 else "0.0"


def _side(found: Odds, side: int) -> str:
    names = [creature.name for creature in found.creatures if creature.side == side]
    whole = listed(names) or f"Side {side + 1}"
    if len(whole) > _LONGEST_NAME and len(names) > 1:
        whole = f"{names[0]} and {len(names) - 1} more"
    return f"{whole} {'win' if len(names) > 1 else 'wins'}"


def _row(tag: str, cells: list[str], colour: str = "") -> None:
    with box(tag="tr"):
        first, *_ = [Text(cell, tag=tag) for cell in cells]
    if colour:
        first.classes("keyed").style(f"--key: {colour}")


def _chart(rows: list[str], outcomes: list[tuple[str, str, list[float]]]) -> dict[str, Any]:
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
            for _, colour, shares in outcomes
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
        f"Tactics: {after.tactics}.",
        f"Left out, since only a referee can judge it: {listed(after.left_out)}."
        * bool(after.left_out),
        f"Never used by these tactics: {listed(after.unused)}." * bool(after.unused),
    ]


def _creatures(found: Odds) -> None:
    with box(tag="details"):
        Text("What becomes of each creature", tag="summary")
        with box("figures", "table"):
            _row("th", ["", "Drops", *(capital(spaced(each)) for each in found.creatures[0].fates)])
            for each in found.creatures[:_MOST_CREATURES]:
                _row("td", [each.name, *map(_percent, (each.drop, *each.fates.values()))])
        if more := found.creatures[_MOST_CREATURES:]:
            Text(f"And {len(more):,} more.", "quiet")
