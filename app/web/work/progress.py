"""How a slow job tells the page how far it has come."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from houserule.web.work.worker import tell

# All odds are sampled with the same dice, so that a figure moves only when the rules do.
SEED = 1
# Each report of progress has the page drawn again.
_STEPS = 24


@frozen
class Progress:
    """`share` is how much of this step is done, if that is known."""

    step: str
    share: float | None = None


def reporter(step: str) -> Callable[[int, int], None]:
    """What the API takes as `progress`."""
    tell(Progress(step, 0))
    told = -1

    def report(done: int, total: int) -> None:
        nonlocal told
        if (share := min(_STEPS, _STEPS * done // max(1, total))) != told:
            told = share
            # There may be more to do after the last step that is counted.
            tell(Progress(step, share / _STEPS if share < _STEPS else None))

    return report
