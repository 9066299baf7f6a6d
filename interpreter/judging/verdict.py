"""A verdict, and the findings that it is made of."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from houserule.dsl.model.declarations import Label, Lineup
from houserule.interpreter.judging.examples import Example

ACCEPT, REFER, REJECT = "accept", "refer", "reject"
_SEVERITY = (ACCEPT, REFER, REJECT)


@frozen
class Finding:
    verdict: str
    reason: str
    mend: str = ""
    # The line-ups in which to look for a roll that shows it, and which way that should go.
    shown_in: tuple[Lineup, ...] = ()
    sign: int = 0


@frozen
class Verdict:
    """`verdict` is accept, refer or reject.

    `win_change` is the mean change to the holder's chance of winning over the game's panel, or
    None if that cannot be measured; for a creature, it is against the mean of the game's own.
    `error` is how far that may be off. `ceiling` is the same figure for the most that is allowed.
    `ruling` is the referee's reason, if the verdict is a referee's and not the criteria's.
    """

    name: str
    title: str
    kind: str
    verdict: str
    reasons: tuple[str, ...]
    mends: tuple[str, ...]
    example: Example | None
    win_change: float | None
    error: float
    ceiling: float | None
    ceiling_name: str
    ruling: str | None
    file: str
    line: int


def worst(findings: Sequence[Finding]) -> list[Finding]:
    """The findings that decide the verdict, the most severe first."""
    ordered = sorted(findings, key=lambda finding: -_SEVERITY.index(finding.verdict))
    return [finding for finding in ordered if finding.verdict != ACCEPT] or ordered


def overruled(verdict: str, ruling: Label | None) -> str:
    return verdict if ruling is None else ACCEPT if ruling.word == "approve" else REJECT


def points(change: float) -> str:
    return (
        f"{change * 100:+.2g} points" if 0 < abs(change) < 0.001 else f"{change * 100:+.1f} points"
    )
