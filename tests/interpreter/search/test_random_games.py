"""Styles of play and chains on the random games, which use every form of the language."""

import pytest
from policies import any_policy

import houserule
from differential import engine
from houserule.dsl.model.encounter import read_encounter
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.solving import solve
from houserule.interpreter.odds.tally import Task
from houserule.interpreter.runtime.compiler import specialised
from houserule.interpreter.search.as_mod import as_mod
from houserule.interpreter.search.staging import Staging, read_styles, sides_in
from houserule.interpreter.session.narrated_fight import tell_fight
from random_rules import generate
from support import LONG


def staged(game, lineup, play):
    ruleset = engine.ruleset_of(game)
    encounter = read_encounter(ruleset, lineup)
    return Staging(ruleset, encounter, read_styles(play, sides_in(encounter)))


def first_fight(staging, scene):
    return Sampler(staging.ruleset, scene, 1).play(1, Task(0, 1))


def solved(staging):
    scene = staging.scene()
    return solve(specialised(staging.ruleset, scene), scene, 5_000, methods.UTMOST.worst_error)


def compare(program):
    """Gives the sorts of thing that were compared."""
    game, lineup = engine.load(program.rules), program.lineup
    usual, good = staged(game, lineup, "tactics"), staged(game, lineup, "good")
    chain = staged(game, f"{lineup} then {lineup.rpartition(' vs ')[2]}", "spread")
    try:
        assert first_fight(good, good.scene()) == first_fight(usual, usual.scene())
        settings = any_policy(good, program.seed, 8)
        houserule.load(
            houserule.RuleText(program.rules, "g.rules"), houserule.RuleText(as_mod(good, settings))
        )
        for staging, scene in ((good, good.scene(settings)), (chain, chain.scene())):
            told = tell_fight(staging.ruleset, scene, 1)
            assert first_fight(staging, scene).wins[-1 if told.winner is None else told.winner] == 1
        yield "played"
        if program.is_tiny:
            assert solved(usual).win[0] <= solved(staged(game, lineup, "best")).win[0] + 1e-6
            yield "solved"
    except TooBigError:
        pass
    except houserule.RulesError as error:
        assert error.diagnostics[0].code == "runaway", error


@pytest.mark.usefixtures("verified")
def test_every_style_plays_the_random_games():
    compared = [sort for n in range(300 if LONG else 6) for sort in compare(generate(n))]
    assert compared.count("played") >= 3 and "solved" in compared
