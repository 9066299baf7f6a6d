"""Picks the method for a fight's odds, and how much work to spend on it.

Work is counted in plays and fights, never in seconds, so that a seed gives one answer anywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import frozen

from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.sampling import Sampler, Tally, batch_size
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.state import Scene

Batches = list[tuple[int, int]]
# Given batches, it plays them and yields their tallies.
Share = Callable[[Iterator[Batches]], Iterator[Tally]]


@frozen
class Effort:
    """`plays` is for solving, and `turns` roughly how many creatures' turns may be sampled."""

    plays: int
    worst_error: float
    turns: int
    most_fights: int = 50_000


# About two seconds of each method. A sweep has many cells, so each gets less.
USUAL = Effort(plays=160_000, worst_error=1e-4, turns=1_500_000)
BRIEF = Effort(plays=20_000, worst_error=1e-4, turns=150_000, most_fights=20_000)
# About half a minute and 1 GB, at the very most.
UTMOST = Effort(plays=2_200_000, worst_error=1e-6, turns=0)
_BATCHES_IN_A_TASK = 6


def estimate(
    ruleset: Ruleset,
    scene: Scene,
    seed: int,
    *,
    exact: bool = False,
    fights: int | None = None,
    effort: Effort = USUAL,
    share: Share | None = None,
    progress: Progress | None = None,
    fractions: bool = True,
) -> Estimate:
    code = Specialised(ruleset, scene)
    if fights is None:
        from houserule.interpreter.odds.solving import solve

        limit = UTMOST if exact else effort
        try:
            return solve(code, limit.plays, limit.worst_error, progress, fractions)
        except (TooBigError, MemoryError):
            if exact:
                hint = "Sample it instead: leave out --exact, or give --fights 100000."
                raise UsageError(
                    f"This fight has too many states to solve exactly. {hint}"
                ) from None
    return _sample(code, seed, fights, effort, share, progress)


def _sample(
    code: Specialised,
    seed: int,
    fights: int | None,
    effort: Effort,
    share: Share | None,
    progress: Progress | None,
) -> Estimate:
    sampler, size = Sampler(code), batch_size(code.scene)
    # The first batch is played here, so a runaway rule or a hopeless fight shows at once.
    tally = sampler.play(seed, [(0, min(size, fights or size))])
    if fights is None:
        turns = 2_000 / size * max(1.0, tally.rounds / tally.fights)
        fights = max(size, min(effort.most_fights, int(float(f"{effort.turns / turns:.1g}"))))
    tasks = _tasks(fights, size)
    is_short = fights <= size * _BATCHES_IN_A_TASK * 2 or not tally.rounds
    try:
        if share and not is_short:
            tallies = share(tasks)
        else:
            tallies = (sampler.play(seed, task) for task in tasks)
        for more in tallies:
            tally += more
            if progress:
                progress(tally.fights, fights)
    except KeyboardInterrupt:
        return tally.estimate(interrupted=True)
    return tally.estimate()


def _tasks(fights: int, size: int) -> Iterator[Batches]:
    count = -(-fights // size)
    for first in range(1, count, _BATCHES_IN_A_TASK):
        numbers = range(first, min(count, first + _BATCHES_IN_A_TASK))
        yield [(number, min(size, fights - number * size)) for number in numbers]
