"""The odds of one line-up."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from houserule.api import workers
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.report import Odds, odds_of
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Tally, Task
from houserule.interpreter.search.plan import Plan
from houserule.interpreter.state import Scene

if TYPE_CHECKING:
    from concurrent.futures import Executor

# In seconds of work. Each process has to start, and to compile the rules for itself.
_WORTH_PROCESSES = 2.0
_local = threading.local()


def check_request(exact: bool, fights: int | None, jobs: int) -> None:
    if exact and fights is not None:
        raise UsageError("--exact solves the fight and --fights samples it. Give only one of them.")
    if fights is not None and fights < 1:
        raise UsageError("--fights must be 1 or more.")
    if jobs < 1:
        raise UsageError("--jobs must be 1 or more.")


def odds_for(
    ruleset: Ruleset,
    encounter: Encounter,
    play: str | Sequence[str],
    seed: int,
    *,
    exact: bool,
    fights: int | None,
    jobs: int,
    executor: Executor | None,
    progress: Progress | None,
) -> Odds:
    check_request(exact, fights, jobs)
    plan = Plan(ruleset, encounter, play, seed, progress=progress)
    estimate = partial(
        estimate_from,
        ruleset,
        seed=seed,
        exact=exact,
        fights=fights,
        jobs=jobs,
        executor=executor,
        progress=progress,
        effort=methods.AFTER_A_SEARCH if plan.is_searched else methods.USUAL,
        usage=True,
    )
    return plan.odds(estimate, with_mod=True)


def odds_from(
    ruleset: Ruleset, scene: Scene, title: str, seed: int, progress: Progress | None
) -> Odds:
    """From any scene between slots, such as a fight that is under way."""
    found = methods.estimate(ruleset, scene, seed, progress=progress)
    return odds_of(ruleset, scene, title, found, seed)


def estimate_from(
    ruleset: Ruleset,
    scene: Scene,
    seed: int,
    *,
    exact: bool,
    fights: int | None,
    jobs: int,
    executor: Executor | None,
    progress: Progress | None,
    effort: methods.Effort = methods.USUAL,
    usage: bool = False,
) -> Estimate:
    """Shares out the sampling, if that is worth it."""
    with ExitStack() as running:

        def share(tasks: Iterator[Task]) -> Iterator[Tally]:
            tallies = workers.spread(_play, (ruleset, scene, seed), tasks, jobs, executor)
            return running.enter_context(closing(tallies))

        others = methods.Workers(share, 0.0 if executor else _WORTH_PROCESSES)
        return methods.estimate(
            ruleset,
            scene,
            seed,
            exact=exact,
            fights=fights,
            effort=effort,
            workers=others if jobs > 1 or executor else None,
            progress=progress,
            usage=usage,
        )


def _play(packed: bytes, task: Task) -> Tally:
    # A worker compiles once for all its tasks. A program has state, so each thread has its own.
    ruleset, scene, seed = workers.unpacked(packed)
    if getattr(_local, "packed", None) != packed:
        _local.sampler, _local.packed = Sampler(ruleset, scene), packed
    sampler: Sampler = _local.sampler
    return sampler.play(seed, task)
