"""On random programs, the engine ends every fight as the reference does, in each way that it runs.

For a long run, or to shrink a program that fails, see run.py.
"""

import re
from collections import Counter
from functools import cache
from itertools import count, islice
from pathlib import Path

import pytest

import houserule
from backends import BACKENDS, only_on
from differential import engine
from differential.compare import Case
from differential.programs import examine
from houserule.api.formatting import format_text
from houserule.api.showing import describe
from houserule.dsl.text import limits
from random_rules import generate
from support import LONG, text

PROGRAMS = 3_000 if LONG else 100
# Further programs of the paces that are rare.
RARE = {"stalling": 16, "slow": 3, "runaway": 4}
AFTERMATH, WITH_AN_AFTERMATH = re.compile(r"^(figure|rule) \w+:\n(  .*\n)*?  after fight:", re.M), 7
# The fewest cases of each sort that have to be compared, so that skipping cannot pass for agreeing.
FLOORS = {
    "told": 115,
    "told, aftermath": 4,
    "told, stalemate": 2,
    "told, stalemate at once": 8,
    "told, limit": 1,
    "told, runaway": 1,
}
FLOORS_OF_EACH_BACKEND = {
    "sampled on {}": 115,
    "sampled on {}, aftermath": 4,
    "sampled on {}, stalemate": 2,
    "sampled on {}, stalemate at once": 8,
    "sampled on {}, limit": 1,
    "sampled on {}, runaway": 1,
    "solved on {}": 24,
    "solved on {}, stalemate": 10,
    "solved on {}, limit": 1,
}
FLOORS |= {
    sort.format(b): floor for sort, floor in FLOORS_OF_EACH_BACKEND.items() for b in BACKENDS
}
# The most cases that WebAssembly may leave to Python.
CEILINGS = {"sampled out of room": PROGRAMS // 100, "solved out of room": PROGRAMS // 100}


def programs():
    yield from map(generate, range(PROGRAMS))
    for pace, number in RARE.items():
        yield from islice((p for p in map(generate, count(PROGRAMS)) if p.pace == pace), number)
    further = map(generate, count(PROGRAMS))
    yield from islice((p for p in further if AFTERMATH.search(p.rules)), WITH_AN_AFTERMATH)


def test_the_engine_agrees_with_the_reference():
    compared, failed = Counter(), []
    for program in programs():
        sorts, failures = examine(program)
        compared.update(sorts)
        failed += [f"program {program.seed}, {each.way}: {each.message}" for each in failures]
    assert not failed, "\n".join(failed)
    assert {sort: compared[sort] for sort, floor in FLOORS.items() if compared[sort] < floor} == {}
    assert {sort: compared[sort] for sort, most in CEILINGS.items() if compared[sort] > most} == {}


@cache
def game_of(number):
    return engine.load(generate(number).rules)


@pytest.mark.parametrize("number", range(15))
def test_a_formatted_program_tells_the_same_story(number):
    program = generate(number)
    tidy = houserule.load(text(format_text(program.rules)))
    assert engine.story(tidy, program.lineup, 1) == engine.story(game_of(number), program.lineup, 1)


@pytest.mark.parametrize("number", range(15))
def test_every_part_of_a_program_can_be_put_into_english(number):
    game = game_of(number)
    assert all(describe(game, name) for name in engine.ruleset_of(game).rules_of if name)


def test_a_stalemate_is_seen_after_a_newcomer_has_come_and_gone():
    game = engine.load(
        "game truce\n"
        "pool life: 1\n"
        "state standing if it.life > 0\n"
        "creature ann:\n"
        "  after round if I am not newcomer, once per fight: add new ann to my side, for 1 round\n"
    )
    totals = engine.sample(game, "ann vs ann", seed=1, fights=5)
    assert totals.wins == [0, 0, 5]
    assert totals.rounds <= 5 * 30


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_value_given_to_a_pool_of_the_games_is_kept(backend):
    game = engine.load(
        "game truce\n"
        "pool life: 1\n"
        "state standing if it.life > 0\n"
        "creature ann\n"
        "rule reckoning:\n"
        "  pool tally: 3\n"
        "  after round: take 1 from tally\n"
        "  after round if tally is 0: take 1 from (first standing creature).life\n"
    )
    for lineup, rounds in ("ann vs ann", 3), ("ann(tally=1) vs ann", 1), ("ann vs ann(tally=2)", 2):
        assert engine.tell(game, lineup, 1).rounds == rounds
        with only_on(backend):
            assert engine.sample(game, lineup, seed=1, fights=1).rounds == rounds
            assert engine.solve(game, lineup)[0].rounds == rounds
        assert "told" in Case(game, lineup).told(1)


def test_giving_a_trait_again_changes_its_source_and_so_may_end_it():
    """Program 3662, as it was when it found this. `m1` lasts while its holder did not give it."""
    rules = (Path(__file__).parent / "source_changes.rules").read_text(encoding="utf-8")
    case = Case(engine.load(rules), "ann(k1, m1) vs bob(k1)")
    assert "told" in case.told(3662)
    assert {"sampled on python", "sampled on wasm"} <= case.sampled(-3663, 2)
    assert {"solved on python", "solved on wasm"} <= case.solved(1_000)


def test_resetting_one_key_leaves_the_others():
    game = engine.load(
        "game feud\n"
        "pool life: 9\n"
        "counter grudge (whom): 0\n"
        "state standing if it.life > 0\n"
        "creature ann:\n"
        "  before fight:\n"
        "    set my grudge(1) to 2\n"
        "    set my grudge(2) to 3\n"
        "    reset my grudge(1)\n"
        "    take my grudge(1) + my grudge(2) from my life\n"
        "creature bob:\n"
        "  after round: take 9 from my life\n"
    )
    assert engine.tell(game, "ann vs bob", seed=1).creatures[0]["value life"] == 6
    assert Case(game, "ann vs bob").told(1)


def test_a_change_of_kind_wakes_the_rules_of_those_whose_pools_it_lowers():
    game = engine.load(
        "game spite\n"
        "pool life: 2\n"
        "state standing if it.life > 0\n"
        "creature ann:\n"
        "  before round: become cat\n"
        "creature cat\n"
        "creature bob:\n"
        "  life -1 if any cat\n"
        "  when my life < 2: take 2 from cause.life\n"
    )
    ending = engine.tell(game, "ann vs bob", seed=1)
    assert (ending.winner, ending.rounds) == (1, 1)
    assert Case(game, "ann vs bob").told(1)


def test_a_pool_of_the_game_is_full_before_the_first_creature_is_made():
    game = engine.load(
        "game seesaw\n"
        "state standing if it.life > 0 or (any ally of it where it.life > 1)\n"
        "rule time_limit:\n"
        "  after round if round.number > 3: dismiss first standing creature with least it.life\n"
        "rule custom:\n"
        "  life +1 if tally is my life\n"
        "pool life: 1 + count(every ally)\n"
        "rule ledger:\n"
        "  pool tally: 2\n"
        "creature ann\n"
    )
    assert Case(game, "ann vs ann vs ann").told(1)


def test_a_pick_that_comes_open_in_the_aftermath_counts_toward_a_fate():
    game = engine.load(
        "game promotion\n"
        "pool life: 1\n"
        "counter rank: 0\n"
        "state standing if it.life > 0\n"
        "trait medal\n"
        "trait pension\n"
        "report medal, pension\n"
        "creature ann:\n"
        "  pick honours: (my rank) of medal, pension\n"
        "  after round: take 1 from (first enemy).life\n"
        "  after fight: add 1 to my rank\n"
        "creature bob\n"
    )
    for exact in (False, True):
        ann = game.odds("ann vs bob", exact=exact, fights=None if exact else 10).creatures[0]
        assert dict(ann.fates) == {"medal": 1, "pension": 0}
    assert {"sampled on python", "sampled on wasm"} <= Case(game, "ann vs bob").sampled(1, 2)


def test_a_pool_falls_while_its_maximum_is_lowered_by_an_arrival():
    game = engine.load(
        "game welcome\n"
        "pool life: 2\n"
        "counter bows: 0\n"
        "state standing if it.life > 0\n"
        "creature ann:\n"
        "  life +1 unless any arriving enemy\n"
        "creature bob:\n"
        "  before my arrival: add 1 to my bows\n"
        "  after round: take 9 from my life\n"
    )
    assert engine.tell(game, "ann vs bob", seed=1).creatures[0]["value life"] == 2
    assert Case(game, "ann vs bob").told(1)


def test_a_pool_falls_with_a_counter_that_starts_over_its_bound():
    game = engine.load(
        "game muster\n"
        "pool life: 2\n"
        "pool mana: my charge + 1\n"
        "counter charge: 3, at most count(every standing enemy)\n"
        "state standing if it.life > 0\n"
        "creature imp\n"
        "creature ann:\n"
        "  before fight: add 2 new imp to my side\n"
        "creature bob:\n"
        "  after round: take 9 from my life\n"
    )
    told = game.fight('ann "Anna" vs bob', seed=1).creatures
    assert [each.name for each in told] == ["Anna", "Bob", "Imp 1", "Imp 2"]
    assert [each.values["mana"] for each in told] == [2] * 4
    assert Case(game, "ann vs bob").told(1)


@pytest.mark.parametrize("start", ["I do count", "new imp does count", "add 2 new imp to my side"])
def test_whoever_is_made_starts_with_every_pool_at_its_maximum(start):
    """However it comes to be, and in whichever order the pools are declared."""
    game = engine.load(
        "game muster\n"
        "pool life: 9\n"
        "pool mana: my charge + 1\n"
        "pool first: my second\n"
        "pool second: my third\n"
        "pool third: 3\n"
        "pool spare: 5 - my last\n"
        "pool last: 3\n"
        "counter charge: 3, at most count(every standing enemy)\n"
        "state standing if it.life > 0\n"
        "event count:\n"
        '  say "{actor.mana}, {actor.first}, {actor.second} and {actor.spare}."\n'
        "creature imp:\n"
        "  after my arrival: count\n"
        "creature ann:\n"
        f"  before fight: {start}\n"
        "creature bob:\n"
        "  after round: take 9 from my life\n"
    )
    assert set(re.findall(r"\d, \d, \d and \d", engine.story(game, "ann vs bob", 1))) == {
        "2, 3, 3 and 2"
    }
    assert Case(game, "ann vs bob").told(1)
    assert {"sampled on python", "sampled on wasm"} <= Case(game, "ann vs bob").sampled(1, 1)


def exploding_d1s(count):
    return engine.load(
        "game fuse\n"
        "pool life: 1\n"
        f"counter handful: {count}\n"
        "state standing if it.life > 0\n"
        "roll check: (my handful) of d1, needs 1+\n"
        "action poke on standing enemy:\n"
        "  if roll check: take 1 from target.life\n"
        "  take 1 from my life\n"
        "rule fuse:\n"
        "  on any check: explode\n"
        "creature ann\n"
    )


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_die_that_always_explodes_is_a_runaway_to_the_solver_too(backend):
    """Program 52579, for which the solver advised sampling."""
    with only_on(backend), pytest.raises(houserule.RulesError, match=r"(?s)1,000 dice.*poke"):
        exploding_d1s(1).odds("ann vs ann", exact=True)


def test_no_dice_at_all_do_not_explode():
    assert {"solved on python", "solved on wasm"} == Case(exploding_d1s(0), "ann vs ann").solved(
        100
    )


def summoning(rule, order):
    """Ann brings in two imps, who are slower than she is and quicker than Bob."""
    return engine.load(
        "game muster\n"
        "pool life: 1\n"
        "stat speed: 0\n"
        "state standing if it.life > 0\n"
        "roll dash: d1 + actor.speed\n"
        f"order by most {order}\n"
        "creature imp:\n"
        "  speed 2\n"
        '  before my turn: say "{me} is {count(every arriving creature)} late."\n'
        "creature ann:\n"
        "  speed 3\n"
        "  action call, once per fight:\n"
        "    add 2 new imp to my side\n"
        '    say "Done."\n'
        "creature bob:\n"
        "  speed 1\n"
        "  before my turn if round.number > 1: take 1 from my life\n"
        f"  {rule}\n"
    )


@pytest.mark.parametrize("order", ["it.speed", "(roll dash)"])
@pytest.mark.parametrize("event", ["call", "act", "turn"])
@pytest.mark.parametrize("head", ["before any arrival", "after any arrival", "on any dash"])
def test_newcomers_take_their_places_whatever_is_cancelled(head, event, order):
    """Program 60198, in which they had no place in the order."""
    game = summoning(f"{head} if actor is imp: cancel {event}", order)
    story = engine.story(game, "ann vs bob", 1)
    assert re.findall(r"Imp \d is \d", story) == ["Imp 1 is 0", "Imp 2 is 0"]
    assert ("Done." in story) == (head == "on any dash")
    case = Case(game, "ann vs bob")
    assert case.told(1)
    assert {"sampled on python", "sampled on wasm"} <= case.sampled(1, 1)
    assert {"solved on python", "solved on wasm"} <= case.solved(100)


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        ("call", "Ann's call comes to nothing."),
        ("act", "Ann's action comes to nothing."),
        ("turn", "Ann loses its turn."),
    ],
)
def test_a_story_says_whose_event_is_cancelled_and_only_if_one_is(event, sentence):
    """The rule fires as the fight opens too, when there is no such event."""
    told = summoning(f"after any arrival: cancel {event}", "it.speed").fight("ann vs bob", seed=1)
    assert [each.text for each in told.events if each.kind == "cancel"] == [sentence]


def test_the_copies_of_a_trait_count_toward_the_budget_of_the_reference():
    """Program 64630 kept it busy for minutes, in few steps."""

    def sorts(copies):
        game = engine.load(
            "game heap\n"
            "pool life: 6\n"
            "state standing if it.life > 0\n"
            "trait load, stacks:\n"
            "  before my turn: add 0 to my life\n"
            "creature ann:\n"
            f"  before fight: repeat {copies} times: give load to me\n"
            "  after my turn: take 1 from my life\n"
        )
        return Case(game, "ann vs ann").told(1)

    assert sorts(10) == {"told"}
    assert sorts(400) == {"skipped, not told"}


def test_a_queue_that_grows_a_little_each_round_stops_at_its_limit(monkeypatch):
    """From program 144176. The limit is lowered, since the real one takes minutes to reach."""
    monkeypatch.setattr(limits, "WAITING", 30)
    game = engine.load(
        "game backlog\n"
        "pool life: 2\n"
        "state standing if it.life > 0\n"
        "event hurt on standing other: take 1 from target.life\n"
        "action poke on standing enemy: hurt target\n"
        "creature ann:\n"
        "  instead of I lose life:\n"
        "    after 2 rounds: poke cause\n"
    )
    case = Case(game, "ann vs ann")
    assert "told, runaway" in case.told(1)
    assert {f"sampled on {backend}, runaway" for backend in BACKENDS} <= case.sampled(1, 1)
