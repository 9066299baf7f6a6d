"""What is said about the odds of many line-ups, the same in the terminal and under a picture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from houserule.api import precision
from houserule.api.phrasing import styles_in
from houserule.dsl.text.wording import counted, listed

if TYPE_CHECKING:
    from houserule.api.tuning import Tuning
    from houserule.interpreter.odds.chances import Chances
    from houserule.interpreter.odds.report import Odds

_MOST_LISTED = 5
STOPPED = "Stopped early. This is what was known by then."
NOTHING_KNOWN = "Stopped early, before anything was known."


def remarks(reports: Sequence[Odds]) -> list[str]:
    """How they were found, and what they assume."""
    said = []
    if seeds := [odds.seed for odds in reports if odds.method == "sampled"]:
        said.append(
            f"Line-ups that are not solved are sampled with seed {seeds[0]}. "
            "Margins are 95% intervals."
        )
    said += styles_in(reports[0].play, reports[0].tactics)
    if left_out := dict.fromkeys(n for odds in reports for n in (*odds.left_out, *odds.unused)):
        said.append(f"These count for nothing in the odds: {', '.join(left_out)}.")
    return said


def method(odds: Odds) -> str:
    if odds.fights:
        fights = counted(odds.fights, "fight")
        return f"Sampled from {fights} with seed {odds.seed}. Margins are 95% intervals."
    if odds.method == "exact":
        return "Solved exactly."
    return f"Solved to within {precision.solver_bound(odds)} points."


def within_bound(found: Odds | Chances) -> str:
    bound = precision.solver_bound(found)
    return f"Solved to within a bound: no chance is more than {bound} points too low."


def widest_margin(figures: Iterable[precision.Interval]) -> str:
    """For figures that are shown without their own."""
    sampled = [figure for figure in figures if figure.is_sampled]
    if not sampled:
        return "Every line-up is solved."
    widest = max(sampled, key=lambda figure: figure.margin)
    return f"No margin is over {precision.margin(widest)} points."


def short_names(lineups: Sequence[str]) -> list[str]:
    """Leave out a long side that is the same in every row."""
    sides = [lineup.split(" vs ") for lineup in lineups]
    same = [len(set(each)) == 1 and len(each[0]) > 20 for each in zip(*sides, strict=False)]
    if all(same) or len(lineups) == 1:
        return list(lineups)
    return [
        " vs ".join("..." if alike else side for side, alike in zip(row, same, strict=False))
        for row in sides
    ]


def target_of(found: Tuning) -> str:
    return f"{found.target * 100:g}%"


def answer(found: Tuning) -> str:
    chance = precision.chance(found.odds, found.win)
    nearest = f"{found.name} {found.value}, where the first side wins {chance}."
    if found.interrupted:
        return f"Stopped early. The nearest to {target_of(found)} so far is {nearest}"
    if found.in_reach:
        return f"The nearest to {target_of(found)} is {nearest}"
    return f"{target_of(found)} is out of reach in this range. The nearest is {nearest}"


def cautions(found: Tuning) -> list[str]:
    """Why the answer may not be the only one."""
    said = []
    if not found.monotone:
        lowest, highest = (f(found.tried, key=lambda each: each.win) for f in (min, max))
        said.append(
            "The chance both rises and falls over this range: "
            f"it is highest at {highest.value}, and lowest at {lowest.value}."
        )
    if found.crossings:
        said.append(f"It also comes to {target_of(found)} near {_some(found.crossings)}.")
    if found.ties and (found.in_reach or len(found.ties) == len(found.tried) - 1):
        said.append(_about_ties(found))
    if len(found.tried) < found.size:
        said.append(f"This rests on {len(found.tried)} of its {counted(found.size, 'value')}.")
    return said


def _about_ties(found: Tuning) -> str:
    tied = [each for each in found.tried if each.value in (found.value, *found.ties)]
    if len(tied) == len(found.tried) > 2 and not found.interrupted:
        return "The values that were tried make no difference that can be seen."
    if not any(each.odds.fights for each in tied):
        return f"Just as near: {_some(found.ties)}."
    return (
        f"The sample cannot tell it from {_some(found.ties)}, which may be as near. "
        "A large --fights would narrow that."
    )


def _some(values: Sequence[int | str]) -> str:
    if len(values) > _MOST_LISTED:
        return f"others from {values[0]} to {values[-1]}"
    return listed(map(str, values))
