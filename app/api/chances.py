"""The distribution of any value, after some statements or when the fighting stops."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum, sqrt
from typing import TYPE_CHECKING

from houserule.api.game import Game, layers_in, ready_for, rules_in
from houserule.api.odds import check_request, estimate_from
from houserule.api.question_text import QuestionText
from houserule.dsl.model.lineup import read_lineup, written
from houserule.interpreter.odds.chances import Chances
from houserule.interpreter.odds.estimate import Estimate, Progress, half_width
from houserule.interpreter.odds.report import odds_of
from houserule.interpreter.runtime.setup import scene_of
from houserule.interpreter.testing.question import Question, Value

if TYPE_CHECKING:
    from concurrent.futures import Executor

_Z_95 = 1.96
# With more of the chance unknown, as when a solve is stopped, there is no telling the mean.
_LOOSEST_BOUND = 1e-3


def chances_of(
    game: Game,
    typed: str,
    of: str,
    do: Sequence[str],
    seed: int,
    *,
    exact: bool,
    fights: int | None,
    jobs: int,
    executor: Executor | None,
    progress: Progress | None,
) -> Chances:
    check_request(exact, fights, jobs)
    text = QuestionText(lineup := _checked_lineup(game, typed), do, of)
    with text.as_typed():
        ruleset, test = text.checked(layers_in(game))
        question = Question(ruleset, test)
        scene = question.scene()
        found = estimate_from(
            ruleset,
            scene,
            seed,
            exact=exact,
            fights=fights,
            jobs=jobs,
            executor=executor,
            progress=progress,
        )
        distribution = question.distribution(found)
    mean, mean_error = _mean(distribution, found) if question.is_numeric else (None, None)
    count = found.fights
    return Chances(
        lineup,
        text.value,
        tuple(text.steps),
        found.method,
        mean,
        tuple(distribution),
        max(half_width(chance, count) for _, chance in distribution) if count else found.error,
        mean_error,
        odds_of(ruleset, scene, lineup, found, seed).tactics
        if question.is_after_fighting
        else None,
        count,
        seed if count else None,
        found.interrupted,
    )


def _checked_lineup(game: Game, typed: str) -> str:
    """It is set up once as it was typed, so that any message points into that."""
    if not typed.strip():
        return ""
    ruleset = rules_in(ready_for(game, typed))
    scene_of(ruleset, lineup := read_lineup(ruleset, typed))
    return written(lineup)


def _mean(
    distribution: Sequence[tuple[Value, float]], found: Estimate
) -> tuple[float | None, float | None]:
    if not found.fights and found.error > _LOOSEST_BOUND:
        return None, None
    known = fsum(chance for _, chance in distribution)
    mean = fsum(int(value) * chance for value, chance in distribution) / known
    if not found.fights:
        return mean, None
    variance = fsum((int(value) - mean) ** 2 * chance for value, chance in distribution)
    return mean, _Z_95 * sqrt(variance / max(1, found.fights - 1))
