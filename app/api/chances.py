"""The distribution of any value, after some statements or when the fighting stops."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum, sqrt

from houserule.api.game import Game, layers_in, ready_for, rules_in
from houserule.api.odds import estimate_from
from houserule.api.odds_request import Request
from houserule.api.question_text import QuestionText
from houserule.dsl.model.encounter import Encounter, read_encounter
from houserule.dsl.model.lineup import written
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.odds.chances import Chances
from houserule.interpreter.odds.estimate import Z_95, Estimate, half_width
from houserule.interpreter.runtime.setup import scene_of
from houserule.interpreter.search.plan import Plan
from houserule.interpreter.testing.question import Question, Value

# With more of the chance unknown, as when a solve is stopped, there is no telling the mean.
_LOOSEST_BOUND = 1e-3


def chances_of(game: Game, typed: str, of: str, do: Sequence[str], request: Request) -> Chances:
    request.check()
    encounter = _checked_encounter(game, typed)
    if encounter.later and do:
        raise UsageError("--do takes the place of the fight, so it cannot go with a chain.")
    text = QuestionText(written(encounter.lineup), do, of)
    with text.as_typed():
        ruleset, test = text.checked(layers_in(game))
        question = Question(ruleset, test)
        scene, plan = question.scene(), None
        if question.is_after_fighting:
            fought = encounter._replace(lineup=test.lineup)
            plan = Plan(
                ruleset,
                fought,
                request.play,
                request.seed,
                progress=request.progress,
                measure=scene.scenario.measure,
            )
            scene = plan.scene
        elif request.play != "tactics":
            raise UsageError("--play is for a fight, and none is played here. Leave it out.")
        found = estimate_from(ruleset, scene, request)
        distribution = question.distribution(found)
    mean, mean_error = _mean(distribution, found) if question.is_numeric else (None, None)
    count, odds = found.fights, plan.report(found) if plan else None
    return Chances(
        str(encounter),
        text.value,
        tuple(text.steps),
        found.method,
        mean,
        tuple(distribution),
        max(half_width(chance, count) for _, chance in distribution) if count else found.error,
        mean_error,
        odds.tactics if odds else None,
        count,
        request.seed if count else None,
        found.interrupted,
        odds.play if odds else (),
        odds.advice if odds else (),
    )


def _checked_encounter(game: Game, typed: str) -> Encounter:
    """It is set up once as it was typed, so that any message points into that."""
    if not typed.strip():
        return Encounter(())
    ruleset = rules_in(ready_for(game, typed))
    encounter = read_encounter(ruleset, typed, is_opposed=False)
    scene_of(ruleset, encounter.lineup)
    return encounter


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
    return mean, Z_95 * sqrt(variance / max(1, found.fights - 1))
