"""A verdict, and the findings that it is made of."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto

from attrs import frozen

from houserule.dsl.model.declarations import Label
from houserule.interpreter.judging.examples import Example
from houserule.interpreter.judging.trials import Shift

ACCEPT, REFER, REJECT = "accept", "refer", "reject"
_SEVERITY = (ACCEPT, REFER, REJECT)


class Remedy(Enum):
    """A sort of edit that may do away with a fault."""

    SMALLER = auto()
    LIMIT = auto()
    REVERSE = auto()
    FEWER_LINES = auto()
    NO_CONDITION = auto()
    NO_CHOICE = auto()


@frozen
class Finding:
    verdict: str
    reason: str
    remedies: tuple[Remedy, ...] = ()
    # The fight that decided it, if that is not the one in which it stands out most.
    shift: Shift | None = None
    # A stat, and the value of it in the declaration that would do away with the fault.
    fitting: tuple[str, int] | None = None
    # What shows it, if no fight does.
    example: Example | None = None


@frozen
class WorstCase:
    """The fight in which it stands out most. `houserule odds` gives the same figures.

    For that, give it `play`, `seed`, and `fights` unless that is None, which means solved.
    `win` is the chance of the side with the index `side`, and `win_without` is its chance in the
    line-up `without`, under the tactics. A creature among its peers has no such line-up.
    `fate` is what else the criteria count, such as "dead", and `fate_chance` is how often the
    holder meets it, or a creature's foes do. `ceiling` is the chance to win with `ceiling_name`.
    """

    lineup: str
    play: str
    fights: int | None
    seed: int
    side: int
    win: float
    without: str | None
    win_without: float | None
    win_change: float | None
    error: float
    fate: str
    fate_chance: float | None
    fate_chance_without: float | None
    ceiling: float | None
    ceiling_name: str


@frozen
class Verdict:
    """`verdict` is accept, refer or reject.

    `win_change` is the mean change to the holder's chance of winning over the game's panel, under
    the tactics, or None if that cannot be measured; for a creature, it is against the mean of the
    game's own. `error` is how far that may be off. `ceiling` is the same figure for the most that
    is allowed. Each of the `mends` has been judged, and is accepted.
    `ruling` is the referee's reason, if the verdict is a referee's and not the criteria's.
    `worst_case` is None only if its rules ran away.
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
    worst_case: WorstCase | None = None


def worst(findings: Sequence[Finding]) -> list[Finding]:
    """The findings that decide the verdict, the most severe first."""
    ordered = sorted(findings, key=lambda finding: -_SEVERITY.index(finding.verdict))
    return [finding for finding in ordered if finding.verdict != ACCEPT] or ordered


def approval(name: str, reason: str) -> str:
    """The line that approves it. For a trait with parameters, that is all of its forms."""
    plain = " ".join(reason.replace('"', "'").replace("\\", "/").split())
    return f'approve {name.partition("(")[0]} "{plain}"'


def overruled(verdict: str, ruling: Label | None) -> str:
    return verdict if ruling is None else ACCEPT if ruling.word == "approve" else REJECT


def points(change: float) -> str:
    return (
        f"{change * 100:+.2g} points" if 0 < abs(change) < 0.001 else f"{change * 100:+.1f} points"
    )


def where(shift: Shift, by_fate: bool = False) -> str:
    return f'{points(-shift.fate if by_fate else shift.win)} in "{shift.new.encounter}"'
