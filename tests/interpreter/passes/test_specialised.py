"""A program that is specialised for a scene plays on from it just as the general one does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import houserule
from backends import BACKENDS, only_on
from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.lineup import read_lineup
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Task
from houserule.interpreter.runtime import compiler
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.runtime.setup import named_in, scene_of
from houserule.interpreter.session.session import Session
from lineups import game, homebrew_in, lineups
from support import text

pytestmark = pytest.mark.usefixtures("verified")


def tallies(ruleset, scene, seed, fights):
    for backend in BACKENDS:
        with only_on(backend):
            tally = Sampler(ruleset, scene).play(seed, Task(0, fights))
        yield tally


def assert_unchanged(rules, lineup, slots=0):
    ruleset, sides = rules._ruleset, read_lineup(rules._ruleset, lineup)
    session = Session(Reachable(ruleset, named_in(sides)), SeededDice(1))
    session.set_up(sides)
    winner = session.open(renew=False) if slots else None
    for _ in range(slots):
        winner = session.step() if winner is None else winner
    scene = session.program.scene()
    for seed in range(4):
        session.load(scene)
        session.story.dice = SeededDice(seed)
        winner = session.fight.winner() if slots else session.open(renew=False)
        winner = session.fight.play(20) if winner is None else winner
        if winner is not None:
            rows = session.program.rows[1 : 1 + len(scene.creatures)]
            for tally in tallies(ruleset, scene, seed, 1):
                assert (tally.wins[winner], tally.rounds) == (1, session.program.clock[0])
                assert list(tally.drops) == [not session.program.standing(row) for row in rows]


@pytest.mark.parametrize("name", ["hitdie", "chits"])
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_random_homebrew(name, data):
    lineup = data.draw(lineups(name) | lineups(name, 3, homebrew_in(name)))
    assert_unchanged(game(name, "cookbook"), lineup, data.draw(st.sampled_from([0, 0, 1, 3, 7])))


@pytest.mark.parametrize(
    "lineup",
    ["elf, elf vs 2 orc, goblin", "wizard vs elf vs 2 goblin", "cleric, elf(lead) vs wizard, elf"],
)
def test_creatures_that_come_and_change_sides(lineup):
    assert_unchanged(game("hitdie"), lineup)


@pytest.mark.parametrize(
    "rule",
    [
        "before fight: add 2 new goblins to my side",
        "before fight: wound every enemy by 9",
        "before fight: set (first standing enemy).side to my side",
        "after my hit: dismiss target",
        "after my hit: add 1 new goblin to target.side, for 1 round",
        "before my turn if slot.number is 1: cancel",
        "after my hit: give blessed to me, until after next turn",
    ],
)
def test_what_changes_the_line_up_or_the_start(rule):
    rules = houserule.load("hitdie", text(f"ability odd:\n  {rule}\n"))
    assert_unchanged(rules, "orc(odd), goblin vs orc, minotaur, giant")


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_runaway_is_still_traced_to_its_rule(backend):
    rule = "ability echo:\n  after wound against me, repeats:\n    heal me by 9\n    wound me by 1"
    rules = houserule.load("hitdie", text(rule))
    scene = scene_of(rules._ruleset, read_lineup(rules._ruleset, "dragon(echo, armor=0) vs orc"))
    with only_on(backend), pytest.raises(houserule.RulesError, match=r"Echo \(homebrew.rules:2"):
        Sampler(rules._ruleset, scene).play(1, Task(0, 50))


def test_abilities_that_nobody_holds_add_no_code():
    def size(*mods):
        ruleset = houserule.load("hitdie", mods)._ruleset
        scene = scene_of(ruleset, read_lineup(ruleset, "fighter, cleric vs dragon"))
        return compiler.specialised(ruleset, scene).sampling.source.count("\n")

    shapes = ["on my to_hit: +1", "after any hit: wound actor by 1", "armor +1", "cannot act"]
    unheld = "".join(f"ability extra_{n}:\n  {shapes[n % 4]}\n" for n in range(100))
    assert size(text(unheld)) == size()
