"""Chains of fights, against known figures and against the same dice at the table."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import houserule
from backends import BACKENDS, only_on

KNOWN = json.loads((Path(__file__).parent / "known_play.json").read_text())
HITDIE = houserule.load("hitdie")


@pytest.mark.parametrize("row", KNOWN["chains"], ids=lambda row: row["lineup"])
def test_known_chains(row):
    odds = HITDIE.odds(row["lineup"])
    assert odds.method == "exact" and odds.win[0] == pytest.approx(row["win"], abs=1e-9)
    first = HITDIE.odds(row["lineup"].partition(" then ")[0])
    assert odds.stages[0].win == pytest.approx(first.win[0], abs=1e-12)
    assert odds.stages[-1].win == pytest.approx(odds.win[0], abs=1e-12)


def test_a_sample_agrees_and_is_the_same_on_both_back_ends(verified):
    lineup, found = "thief vs orc then bandage then orc", []
    for backend in BACKENDS:
        with only_on(backend):
            found.append(HITDIE.odds(lineup, fights=4000, seed=1))
    exact = HITDIE.odds(lineup)
    assert found[0] == found[1]
    assert found[0].win[0] == pytest.approx(exact.win[0], abs=1.5 * found[0].error)
    assert found[0].rounds == pytest.approx(exact.rounds, rel=0.03)


@pytest.mark.parametrize(
    ("game", "party", "foes", "between", "at_the_table", "next_foes"),
    [
        ("hitdie", "fighter, elf, wizard", "2 orc", "bandage", "party bandage", "goblin, skeleton"),
        ("hitdie", "fighter, cleric", "orc, goblin", "day", "day", "2 orc"),
        ("chits", "2 pc(level=2)", "npc", "rest", "rest", "2 npc"),
    ],
)
def test_a_chain_goes_as_it_would_at_the_table(game, party, foes, between, at_the_table, next_foes):
    rules, compared = houserule.load(game), 0
    for seed in range(4):
        faces = Random(seed).choices([1, 2, 3, 4, 4], k=300)
        told = rules.fight(f"{party} vs {foes} then {between} then {next_foes}", dice=faces)
        if not any(event.kind == "stage" for event in told.events):
            continue
        with houserule.Campaign(game, seed=1) as table:
            for line in (f"party {party}", "release all", f"dice {', '.join(map(str, faces))}"):
                table.send(line)
            for line in (f"fight {foes}", at_the_table, f"fight {next_foes}"):
                with suppress(houserule.UsageError):
                    table.send(line)
                while table.question:
                    table.send(table.question.default)
            there = {c.name: (c.standing, c.traits, c.values) for c in table.status().characters}
        for each in told.creatures[: len(party.split(",")) + party.startswith("2")]:
            standing, traits, values = there[each.name]
            assert (standing, traits) == (each.standing, each.traits)
            assert each.values.items() <= values.items()
        compared += 1
    assert compared >= 2


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("then bandge then orc", "Did you mean `bandage`"),
        ("then attack then orc", "only for fights"),
        ("then healing magic then orc", "Nobody on the first side has"),
        ("then bandage", "ends with a fight"),
        ("then gaint", "Did you mean `giant`"),
        ("then then orc", "stops too soon"),
    ],
)
def test_a_wrong_stage_is_refused(rest, message):
    with pytest.raises(houserule.UsageError, match=message):
        HITDIE.odds(f"fighter vs orc {rest}")


def test_sweeps_and_chances_take_chains():
    rows = list(HITDIE.sweep("thief vs orc then orc(hp=5..6)"))
    assert rows[1].odds.win[0] == pytest.approx(KNOWN["chains"][0]["win"], abs=1e-9)
    assert rows[0].odds.win[0] > rows[1].odds.win[0]
    alive = HITDIE.chances("thief vs orc then orc", of="thief.hp > 0")
    assert alive.mean == pytest.approx(KNOWN["chains"][0]["win"], abs=1e-9)
