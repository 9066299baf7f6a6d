"""Odds and verdicts in words, the same in the terminal and in the workbench."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from houserule.api import precision
from houserule.api.shell import as_typed
from houserule.dsl.text.wording import capital, listed
from houserule.interpreter.odds.estimate import half_width

if TYPE_CHECKING:
    from houserule.interpreter.judging.examples import Example
    from houserule.interpreter.judging.verdict import Verdict
    from houserule.interpreter.odds.report import Odds

_LONGEST_SIDE = 34
# Anything less rounds to 0.0 points.
LEAST_SHOWN = 5e-4
_STYLES = {
    "tactics": "follows the tactics",
    "spread": "picks its targets at random",
    "good": "plays as well as a search could find",
    "best": "plays its very best",
}


def side_wins(found: Odds, side: int) -> str:
    if found.stages and side:
        return "Foes win" if len(found.win) == 2 else f"Side {side + 1} wins"
    names = [creature.name for creature in found.creatures if creature.side == side]
    whole = listed(names) or f"Side {side + 1}"
    if len(whole) > _LONGEST_SIDE and len(names) > 1:
        whole = f"{names[0]} and {len(names) - 1} more"
    return f"{whole} {'win' if len(names) > 1 else 'wins'}{' them all' * bool(found.stages)}"


def assumptions(found: Odds) -> list[str]:
    said = [*styles_in(found.play, found.tactics)]
    if found.left_out:
        said.append(f"Left out, since only a referee can judge it: {listed(found.left_out)}.")
    if found.unused:
        by = "these tactics" if {*found.play} <= {"tactics", "spread"} else "this play"
        said.append(f"Never used by {by}: {listed(found.unused)}.")
    return said


def styles_in(play: Sequence[str], tactics: str) -> Iterator[str]:
    if focus := next((style.partition(":")[2] for style in play if ":" in style), ""):
        yield f"`{focus}` is played as well as a search could find."
        play = ()
    elif {*play} - {"tactics"}:
        styles = [_STYLES[style] for style in play]
        each = (f"side {number} {style}" for number, style in enumerate(styles, 1))
        yield f"Each side {styles[0]}." if len({*play}) == 1 else f"{capital(listed(each))}."
    if not play or {*play} & {"tactics", "spread"}:
        yield f"Tactics assumed: {tactics}."


def grounds(verdict: Verdict) -> list[str]:
    if not verdict.ruling:
        return list(verdict.reasons)
    return [f'The referee has ruled so: "{verdict.ruling}" The criteria say:', *verdict.reasons]


def illustration(example: Example) -> tuple[str, list[str]]:
    """A lead-in, and what stands under it."""
    lead = f'For example, in "{example.lineup}":'
    if not example.without:
        return lead, [example.text]
    return lead, [f"With it: {example.text}", f"Without: {example.without}"]


def worst_case_lines(verdict: Verdict, game: str = "", mods: Sequence[str] = ()) -> list[str]:
    """The fight that decided it and the figures there. With a `game`, the command for them too."""
    if (case := verdict.worst_case) is None:
        return []

    def chance(share: float) -> str:
        error = half_width(share, case.fights) if case.fights else 0.0
        return precision.percent(precision.Interval(share, error, error, bool(case.fights)))

    others = ((case.win_without, "without it"), (case.ceiling, f"with {case.ceiling_name}"))
    beside = [f"{chance(share)} {how}" for share, how in others if share is not None]
    if case.without is None and case.ceiling is not None:
        beside = [f"{chance(case.ceiling)} for {case.ceiling_name}"]
    told = f'In "{case.lineup}", its side wins {chance(case.win)}'
    told += f", against {listed(beside)}." if beside else "."
    fates = case.fate_chance, case.fate_chance_without
    if fates[0] is not None and fates[1] is not None and chance(fates[0]) != chance(fates[1]):
        told += f" Its holder ends up {case.fate} {chance(fates[0])} of the time"
        told += f", against {chance(fates[1])} without it."
    if not game:
        return [told]
    words = ["houserule", "odds", game, case.lineup, *(w for mod in mods for w in ("--with", mod))]
    words += ["--play", case.play] * (case.play != "tactics")
    words += ["--fights", str(case.fights)] * bool(case.fights)
    words += ["--seed", str(case.seed)] * bool(case.fights)
    return [told, as_typed(*words)]


def mends(verdict: Verdict) -> list[str]:
    """The suggested fixes. There are none once a referee has ruled."""
    return [] if verdict.ruling else [f"Mend: {mend}" for mend in verdict.mends]


@frozen
class Gauge:
    """A change in the chance to win, in points, and the share of a bar that it fills."""

    name: str
    change: str
    filled: float
    margin: str = ""
    note: str = ""


def gauges(verdict: Verdict) -> tuple[Gauge | None, Gauge | None]:
    """What it is worth and the limit to that, on one scale, where each is known."""
    change, limit = verdict.win_change, verdict.ceiling
    if change is None:
        return None, None
    scale = max(abs(change), abs(limit or 0.0), 1e-9)
    is_sampled = verdict.error > LEAST_SHOWN
    own = precision.Interval(change, verdict.error, verdict.error, is_sampled)
    # A change whose sign is opposite to the limit fills none of the bar.
    filled = 0.0 if change * (limit or 0.0) < 0 else abs(change) / scale
    is_searched = verdict.worst_case is not None and verdict.worst_case.play != "tactics"
    note = f"on the panel{', as the tactics play it' * is_searched}"
    worth = Gauge("Worth", precision.points(own), filled, precision.margin(own) * is_sampled, note)
    if limit is None:
        return worth, None
    # The limit was measured on the same panel, so it is about as precise.
    most = precision.points(own._replace(value=limit))
    return worth, Gauge("Floor" if limit < 0 else "Ceiling", most, abs(limit) / scale)
