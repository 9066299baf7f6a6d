"""The odds of one line-up."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial

from houserule.api import workers
from houserule.api.odds_request import Request
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.encounter import Encounter
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.report import Odds, odds_of
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Tally, Task
from houserule.interpreter.search.plan import Plan
from houserule.interpreter.state import Scene

# In seconds of work. Each process has to start, and to compile the rules for itself.
_WORTH_PROCESSES = 2.0
_local = threading.local()


def odds_for(ruleset: Ruleset, encounter: Encounter, request: Request) -> Odds:
    request.check()
    plan = Plan(ruleset, encounter, request.play, request.seed, progress=request.progress)
    effort = methods.AFTER_A_SEARCH if plan.is_searched else methods.USUAL
    estimate = partial(estimate_from, ruleset, request=request, effort=effort, usage=True)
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
    request: Request,
    effort: methods.Effort = methods.USUAL,
    usage: bool = False,
) -> Estimate:
    """Shares out the sampling, if that is worth it."""
    seed, jobs, executor = request.seed, request.jobs, request.executor
    with ExitStack() as running:

        def share(tasks: Iterator[Task]) -> Iterator[Tally]:
            tallies = workers.spread(_play, (ruleset, scene, seed), tasks, jobs, executor)
            return running.enter_context(closing(tallies))

        others = methods.Workers(share, 0.0 if executor else _WORTH_PROCESSES)
        return methods.estimate(
            ruleset,
            scene,
            seed,
            exact=request.exact,
            fights=request.fights,
            effort=effort,
            workers=others if jobs > 1 or executor else None,
            progress=request.progress,
            usage=usage,
        )


def _play(packed: bytes, task: Task) -> Tally:
    # A worker compiles once for all its tasks. A program has state, so each thread has its own.
    ruleset, scene, seed = workers.unpacked(packed)
    if getattr(_local, "packed", None) != packed:
        _local.sampler, _local.packed = Sampler(ruleset, scene), packed
    sampler: Sampler = _local.sampler
    return sampler.play(seed, task)
