"""Odds and verdicts in words, the same in the terminal and in the workbench."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import frozen

from houserule.dsl.text.wording import listed

if TYPE_CHECKING:
    from houserule.interpreter.judging.examples import Example
    from houserule.interpreter.judging.verdict import Verdict
    from houserule.interpreter.odds.report import Odds

_LONGEST_SIDE = 34
# Anything less rounds to 0.0 points.
LEAST_SHOWN = 5e-4


def percent(share: float, digits: int = 1) -> str:
    """Only what is impossible shows as 0, and only what is certain as 100."""
    step = 10**-digits
    if 1e-12 < share * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if 1e-10 < (1 - share) * 100 < step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{share:.{digits}%}"


def chance_to_win(found: Odds, side: int, digits: int = 1) -> str:
    """No sample shows that a win is certain, or impossible."""
    share = found.win[side]
    if found.method == "sampled" and found.rounds:
        share = min(max(share, 1e-9), 1 - 1e-9)
    return percent(share, digits)


def side_wins(found: Odds, side: int) -> str:
    names = [creature.name for creature in found.creatures if creature.side == side]
    whole = listed(names) or f"Side {side + 1}"
    if len(whole) > _LONGEST_SIDE and len(names) > 1:
        whole = f"{names[0]} and {len(names) - 1} more"
    return f"{whole} {'win' if len(names) > 1 else 'wins'}"


def assumptions(found: Odds) -> list[str]:
    said = [f"Tactics assumed: {found.tactics}."]
    if found.left_out:
        said.append(f"Left out, since only a referee can judge it: {listed(found.left_out)}.")
    if found.unused:
        said.append(f"Never used by these tactics: {listed(found.unused)}.")
    return said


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


def mends(verdict: Verdict) -> list[str]:
    """What a referee has ruled on needs none."""
    return [] if verdict.ruling else [f"Mend: {mend}" for mend in verdict.mends]


@frozen
class Gauge:
    """A change in the chance to win, and the share of a bar that it fills."""

    name: str
    change: float
    filled: float


def gauges(verdict: Verdict) -> tuple[Gauge | None, Gauge | None]:
    """What it is worth and the limit to that, on one scale, where each is known."""
    change, limit = verdict.win_change, verdict.ceiling
    if change is None:
        return None, None
    scale = max(abs(change), abs(limit or 0.0), 1e-9)
    # What leans the other way from its limit fills none of the bar.
    worth = Gauge("Worth", change, 0.0 if change * (limit or 0.0) < 0 else abs(change) / scale)
    if limit is None:
        return worth, None
    return worth, Gauge("Floor" if limit < 0 else "Ceiling", limit, abs(limit) / scale)
