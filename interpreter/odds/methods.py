"""Picks the method for a fight's odds, and how much work to spend on it.

Work is counted in plays and fights, never in seconds, so that a seed gives one answer anywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve, frozen

from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Tally, Task, batch_size
from houserule.interpreter.runtime.compiler import specialised
from houserule.interpreter.state import Scene, Style

if TYPE_CHECKING:
    from houserule.interpreter.odds.optimal import Follower


class Workers(NamedTuple):
    """Others who can play tasks, and yield their tallies."""

    play: Callable[[Iterator[Task]], Iterator[Tally]]
    # In seconds of work: any less is done before they would have started.
    least: float


@frozen
class Effort:
    """`plays` is for solving, and `turns` roughly how many creatures' turns may be sampled.

    `search` is the work for finding good play, in turns of a duel.
    """

    plays: int
    worst_error: float
    turns: int
    most_fights: int
    search: int = 8_000_000


# About half a second of each method, in WebAssembly. A sweep has many cells, so each gets less.
USUAL = Effort(
    plays=2_000_000, worst_error=1e-4, turns=12_000_000, most_fights=500_000, search=46_000_000
)
AFTER_A_SEARCH = Effort(plays=500_000, worst_error=1e-4, turns=3_000_000, most_fights=200_000)
BRIEF = Effort(plays=150_000, worst_error=1e-4, turns=1_000_000, most_fights=100_000)
# About half a minute and 1 GB, at the very most.
UTMOST = Effort(plays=60_000_000, worst_error=1e-6, turns=0, most_fights=0)
# How long a task should take. The answer is the same however the batches are cut into tasks.
_TASK_SECONDS = 0.2
_FEW_ROUNDS = 25


def estimate(
    ruleset: Ruleset,
    scene: Scene,
    seed: int,
    *,
    exact: bool = False,
    fights: int | None = None,
    effort: Effort = USUAL,
    workers: Workers | None = None,
    progress: Progress | None = None,
    fractions: bool = True,
    usage: bool = False,
) -> Estimate:
    if Style.BEST in scene.scenario.styles:
        return _best(ruleset, scene, progress, usage)
    found = None
    if fights is None:
        from houserule.interpreter.odds.solving import solve

        limit = UTMOST if exact else effort
        try:
            code = specialised(ruleset, scene)
            found = solve(code, scene, limit.plays, limit.worst_error, progress, fractions)
        except (TooBigError, MemoryError):
            if exact:
                hint = "Sample it instead: leave out --exact, or give --fights 100000."
                raise UsageError(
                    f"This fight has too many states to solve exactly. {hint}"
                ) from None
    found = found or _sample(ruleset, scene, seed, fights, effort, workers, progress)
    if not usage or found.interrupted or not found.rounds:
        return found
    from houserule.interpreter.odds.usage import usage_in

    # What is solved has no seed, and is to be reported the same each time.
    own_seed, last_round = seed if found.fights else 0, _FEW_ROUNDS + int(4 * found.rounds)
    try:
        return evolve(
            found, usage=usage_in(specialised(ruleset, scene), scene, own_seed, last_round)
        )
    except KeyboardInterrupt:
        return evolve(found, interrupted=True)


def _best(ruleset: Ruleset, scene: Scene, progress: Progress | None, usage: bool) -> Estimate:
    from houserule.interpreter.odds.usage import usage_in

    code, counted = specialised(ruleset, scene), []

    def count(follower: Follower) -> None:
        counted.append(usage_in(code, scene, 0, 4 * _FEW_ROUNDS, follower))

    found = solve_best(ruleset, scene, progress, count if usage else None)
    return evolve(found, usage=counted[-1]) if counted else found


def solve_best(
    ruleset: Ruleset,
    scene: Scene,
    progress: Progress | None,
    then: Callable[[Follower], None] | None,
) -> Estimate:
    from houserule.interpreter.odds.solving import solve

    try:
        limits = UTMOST.plays, UTMOST.worst_error
        return solve(specialised(ruleset, scene), scene, *limits, progress, False, then)
    except (TooBigError, MemoryError):
        raise UsageError(
            "This fight has too many states to solve for the best play."
            " Use `good` in place of `best`: it takes a fight of any size."
        ) from None


def _sample(
    ruleset: Ruleset,
    scene: Scene,
    seed: int,
    fights: int | None,
    effort: Effort,
    workers: Workers | None,
    progress: Progress | None,
) -> Estimate:
    sampler, size = Sampler(ruleset, scene, fights), batch_size(scene)
    # The first batch is played here, so a runaway rule or a hopeless fight shows at once.
    tally = sampler.play(seed, Task(0, min(size, fights or size)))
    if fights is None:
        turns = 2_000 / size * max(1.0, tally.rounds / tally.fights)
        fights = max(size, min(effort.most_fights, int(float(f"{effort.turns / turns:.1g}"))))
    try:
        for more in _the_rest(sampler, seed, fights, size, workers):
            tally += more
            if progress:
                progress(tally.fights, fights)
    except KeyboardInterrupt:
        return tally.estimate(interrupted=True)
    return tally.estimate()


def _the_rest(
    sampler: Sampler, seed: int, fights: int, size: int, workers: Workers | None
) -> Iterator[Tally]:
    """From the second batch on. Tasks grow until they take a while, and are then shared out."""
    done, each = size, size
    while done < fights:
        start = perf_counter()
        yield sampler.play(seed, Task(done // size, min(each, fights - done)))
        done, seconds = done + each, perf_counter() - start
        is_grown = seconds > _TASK_SECONDS / 8
        if (
            workers
            and (is_grown or not workers.least)
            and (fights - done) / each * seconds > workers.least
        ):
            each = min(each * 4, max(size, (fights - done) // size // 16 * size))
            tasks = (Task(at // size, min(each, fights - at)) for at in range(done, fights, each))
            yield from workers.play(tasks)
            return
        each *= 4 if seconds < _TASK_SECONDS / 4 else 1
