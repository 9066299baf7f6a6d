"""Fights that release 1.0 got wrong. Told, sampled and solved, each must give the right answer."""

from math import sqrt
from pathlib import Path

import pytest
from pytest import approx

import houserule
from support import run, text

HERE = Path(__file__).parent


def rules(name, *edits):
    """A file beside this one, with each (old, new) pair of texts replaced."""
    source = (HERE / f"{name}.rules").read_text(encoding="utf-8")
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return houserule.RuleText(source, f"{name}.rules")


def game(name, *edits):
    return houserule.load(rules(name, *edits))


def chances(odds):
    own = [share for each in odds.creatures for share in (each.drop, *each.fates.values())]
    return [*odds.win, odds.draw, *own]


def assert_agree(sampled, solved, rounds_within=0.1):
    """Within four standard errors, so exactly where a thing is impossible or certain."""
    assert sampled.method == "sampled" != solved.method
    for found, share in zip(chances(sampled), chances(solved), strict=True):
        spread = sqrt(max(share * (1 - share), 0) / sampled.fights)
        assert found == approx(share, abs=4 * spread + solved.error + 1e-6)
    assert sampled.rounds == approx(solved.rounds, rel=rounds_within)


def assert_always(loaded, lineup, winner, rounds):
    """For a fight whose result no die can change."""
    told = loaded.fight(lineup, seed=1)
    assert (told.winner, told.rounds) == (winner, rounds)
    expected = [winner == 0, winner == 1, winner is None, rounds]
    for options in ({}, {"exact": True}, {"fights": 3}):
        odds = loaded.odds(lineup, seed=1, **options)
        assert [*odds.win, odds.draw, odds.rounds] == approx(list(map(float, expected))), options


def assert_tests_pass(homebrew):
    results = houserule.run_tests("hitdie", homebrew).results
    assert results
    assert [f"{each.name}: {fault}" for each in results for fault in each.diagnostics] == []


# ------------------------------------------------------------ Rules after the fight


@pytest.mark.parametrize("options", [{"exact": True}, {"fights": 10_000}, {"fights": 20_000}])
def test_a_condition_sees_what_was_given_after_the_fight(options):
    """While the dragon stands, the thief's survival roll has +3 and cannot fail."""
    loaded = houserule.load("hitdie", rules("medic"))
    thief, dragon, _ = loaded.odds("thief(hp=1), dragon(medic) vs orc", seed=1, **options).creatures
    assert thief.drop > 0.1
    assert thief.fates["dead"] <= dragon.drop < 2e-4


@pytest.mark.parametrize(
    "condition", ["any ready creature where it is standing", "count(every ready creature) > 0"]
)
def test_so_does_any_other_search(condition):
    loaded = houserule.load("hitdie", rules("medic", ("any ready creature", condition)))
    thief = loaded.odds("thief(hp=1), dragon(medic) vs orc", fights=20_000, seed=2).creatures[0]
    assert thief.drop > 0.1
    assert thief.fates["dead"] == 0


# ------------------------------------------------------------ A counter over its bound


@pytest.mark.parametrize("amount", ["1", "3", "d4", "my life"])
def test_adding_to_a_counter_over_its_bound_leaves_it_as_it_is(amount):
    """Ann's rage stays at 5, which is all of Bob's life."""
    assert_always(game("cap", ("add 1 to", f"add {amount} to")), "ann vs bob", winner=0, rounds=1)


def test_it_does_so_in_a_long_sample_too():
    assert game("cap").odds("ann vs bob", fights=30_000, seed=1).win == (1, 0)


@pytest.mark.parametrize("change", ["take 1 from my rage", "add 0 to my rage", "set my rage to 4"])
def test_other_changes_to_it_are_the_same_told_sampled_and_solved(change):
    loaded = game("cap", ("add 1 to my rage", change))
    told = loaded.fight("ann vs bob(life=4)", seed=1)
    assert_always(loaded, "ann vs bob(life=4)", told.winner, told.rounds)


# ------------------------------------------------------------ The last round


@pytest.mark.parametrize("sides", [1000, 400])
def test_a_slow_fight_is_a_draw_after_1000_rounds(sides):
    miss = 1 - 1 / sides
    draw = miss**2000
    rounds = (1 - draw) / (1 - miss**2)
    first = rounds / sides
    loaded = game("slow", ("d1000", f"d{sides}"))
    for options in ({}, {"exact": True}):
        solved = loaded.odds("ann vs ann", **options)
        assert solved.method != "sampled"
        assert [*solved.win, solved.draw] == approx([first, first * miss, draw], abs=1e-9)
        assert [each.drop for each in solved.creatures] == approx([first * miss, first], abs=1e-9)
        assert solved.rounds == approx(rounds, abs=1e-6)
    assert_agree(loaded.odds("ann vs ann", fights=1000, seed=1), solved, rounds_within=0.13)


@pytest.mark.parametrize(("number", "winner"), [(999, 0), (1000, 0), (1001, None)])
def test_round_1000_is_played_and_round_1001_is_not(number, winner):
    loaded = game("slow", ("d1000 is 1", f"round.number is {number}"))
    if winner is not None:
        assert_always(loaded, "ann vs ann", winner, number)
        return
    # It may be called off early, since nobody can win it in time.
    assert loaded.fight("ann vs ann", seed=1).winner is None
    assert loaded.odds("ann vs ann", exact=True).draw == approx(1)
    assert loaded.odds("ann vs ann", fights=3, seed=1).draw == 1


@pytest.mark.parametrize("hit", ["25d6 is 150", "25d6 is 25", "9d100 is 900"])
def test_a_fight_that_can_be_won_but_all_but_never_is_a_draw(hit):
    assert_always(game("rare", ("25d6 is 150", hit)), "ann vs ann", winner=None, rounds=1000)


# ------------------------------------------------------------ Stalemates


def test_the_goblin_falls_before_a_stalemate_is_called():
    """With the thief down nobody can hurt either orc, but the enemy can still hurt the goblin."""
    loaded, lineup = houserule.load("hitdie"), "thief, goblin, orc(armor=6, die=d4) vs orc(armor=4)"
    solved = loaded.odds(lineup, exact=True)
    goblin = solved.creatures[1]
    assert solved.draw > 0.5
    assert goblin.drop >= solved.draw - 1e-6
    assert goblin.fates["dead"] == approx(goblin.drop, abs=1e-6)
    assert_agree(loaded.odds(lineup, fights=1500, seed=1), solved)
    drawn = [f for seed in range(8) if (f := loaded.fight(lineup, seed=seed)).winner is None]
    assert drawn
    assert [fight.creatures[1].standing for fight in drawn] == [False] * len(drawn)


WALLS = text("""
    game walls
    pool life: 1
    state standing if it.life > 0
    kind figure like creature
    figure wall
    figure victim
    action poke on standing enemy:
      for one in every standing enemy where it is victim:
        if d6 is 1: take 1 from one.life
""")


@pytest.mark.parametrize("lineup", ["wall, victim vs wall", "wall, victim(life=9) vs wall, victim"])
def test_whoever_would_surely_fall_in_a_fight_that_nobody_can_win_does(lineup):
    loaded = houserule.load(WALLS)
    told = loaded.fight(lineup, seed=1)
    assert told.winner is None
    assert [each.standing for each in told.creatures] == [e.kind == "wall" for e in told.creatures]
    solved = loaded.odds(lineup, exact=True)
    assert solved.draw == approx(1)
    drops = [float(each.kind == "victim") for each in told.creatures]
    assert [each.drop for each in solved.creatures] == approx(drops, abs=1e-6)
    assert_agree(loaded.odds(lineup, fights=1500, seed=1), solved)


@pytest.mark.parametrize("lineup", ["striker, scout vs dummy", "dummy vs striker, scout"])
def test_a_win_that_needs_the_turn_order_is_no_stalemate(lineup):
    """The scout goes first, so the striker has one chance in 100 in each round."""
    loaded, draw = game("combo"), 0.99**1000
    solved = loaded.odds(lineup, exact=True)
    assert solved.draw == approx(draw, abs=1e-9)
    assert solved.rounds == approx(100 * (1 - draw), abs=1e-6)
    sampled = loaded.odds(lineup, fights=1000, seed=1)
    assert sampled.draw <= 0.002
    assert sampled.rounds == approx(100, rel=0.13)


def test_a_win_that_the_turn_order_rules_out_is_a_draw():
    loaded, lineup = game("combo"), "scout, striker(speed=9) vs dummy"
    told = loaded.fight(lineup, seed=1)
    assert told.rounds < 1000
    assert_always(loaded, lineup, winner=None, rounds=told.rounds)


# ------------------------------------------------------------ Passive rules as a round opens


def test_everyone_drops_as_round_4_opens():
    """Three rounds cannot take 4 life."""
    loaded = game("timeout")
    assert_always(loaded, "ann vs ann", winner=None, rounds=4)
    assert [each.drop for each in loaded.odds("ann vs ann", fights=100).creatures] == [1, 1]
    assert run("odds", HERE / "timeout.rules", "ann vs ann", "--fights", 100).status == 0


def test_a_fight_can_be_won_before_that():
    """Each has its second hit in round 2 or in round 3 with a chance of 1/4 each."""
    loaded, lineup = game("timeout"), "ann(life=2) vs ann(life=2)"
    solved = loaded.odds(lineup, exact=True)
    assert solved.win_fraction == ("7/16", "5/16")
    assert (solved.draw, solved.rounds) == approx((1 / 4, 45 / 16))
    assert_agree(loaded.odds(lineup, fights=2500, seed=1), solved, rounds_within=0.03)


def test_one_side_can_win_as_a_round_opens():
    loaded = game(
        "timeout", ("round.number <= 3", "round.number <= it.life"), ("d6 >= 4", "d6 > 6")
    )
    assert_always(loaded, "ann(life=2) vs ann", winner=1, rounds=3)


# ------------------------------------------------------------ Long expressions


def with_amount(amount):
    source = rules("min190").text
    start, end = source.index("min("), source.rindex(" from target.life")
    return houserule.load(houserule.RuleText(source[:start] + amount + source[end:], "g.rules"))


def test_min_of_190_values_runs():
    ran = run("fight", HERE / "min190.rules", "ann(k) vs ann", "--seed", 1)
    assert (ran.status, ran.err) == (0, "")


@pytest.mark.parametrize("function", ["min", "max"])
def test_many_arguments_give_what_two_give(function):
    long, short = (with_amount(f"{function}({', '.join(['x, y'] * n)})") for n in (95, 1))
    lineup = "ann(k, life=1) vs ann(life=5)" if function == "min" else "ann(k) vs ann"
    assert long.fight(lineup, seed=1).story() == short.fight(lineup, seed=1).story()
    for options in ({"exact": True}, {"fights": 200}):
        assert long.odds(lineup, seed=1, **options) == short.odds(lineup, seed=1, **options)


# ------------------------------------------------------------ Maximums, bounds and keys


@pytest.mark.parametrize("name", ["pack", "bounds", "keys"])
def test_a_file_passes_its_own_tests(name):
    assert_tests_pass(HERE / f"{name}.rules")


def test_a_pool_follows_a_maximum_that_rests_on_enemies():
    assert_tests_pass(
        text("""
        ability outnumbered:
          hp +count(every standing enemy)

        test "it starts full, and falls as each enemy does":
          given orc(outnumbered) vs 2 goblin, giant
          expect orc.hp is 9 and orc.hp.max is 9
          wound goblin_1 by 9
          expect orc.hp is 8
          wound goblin_2 by 9
          expect orc.hp is 7 and orc.hp.max is 7
        """)
    )


def test_a_pool_that_rests_on_others_is_the_same_sampled_and_solved():
    loaded = houserule.load("hitdie", rules("pack"))
    lineup = "goblin, orc(pack_courage) vs orc"
    assert_agree(loaded.odds(lineup, fights=4000, seed=1), loaded.odds(lineup, exact=True))


def test_given_values_keep_to_a_lower_bound_and_to_a_bound_that_is_a_stat():
    assert_tests_pass(
        text("""
        status chilled:
          counter frost: 2, at least 1, at most my armor + 2

        counter nerve: 2, at least 1

        ability call:
          action, manual: add 1 new goblin to my side, nerve = 0 - 5

        test "a trait's counter":
          given orc(armor=1) vs giant(armor=1)
          give chilled to orc, frost = 9
          give chilled to giant, frost = 0
          expect orc.frost is 3 and giant.frost is 1

        test "a newcomer's counter":
          given orc(call) vs giant
          orc does call
          expect (first newcomer).nerve is 1
        """)
    )


def test_a_number_is_not_the_key_of_the_creature_with_that_number():
    assert_tests_pass(
        text("""
        counter grudge (foe): 0

        test "each keeps its own count":
          given orc vs goblin
          add 3 to orc.grudge(1)
          add 4 to orc.grudge(2)
          expect orc.grudge(orc) is 0 and orc.grudge(goblin) is 0
          add 5 to orc.grudge(goblin)
          expect orc.grudge(2) is 4 and orc.grudge(goblin) is 5
        """)
    )
