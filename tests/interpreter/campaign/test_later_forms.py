"""Dice values, parameters, keys, given turns, shapes and several targets, at the table."""

import json
from functools import cache

import pytest

import houserule
from houserule import RuleText
from houserule.api.campaign import Campaign
from support import ROOT

LAWS = ROOT / "tests/interpreter/laws"
LAB = LAWS / "lab.rules"
EXTRAS = {
    16: """
knack hefty:
  after my poke:
    strike target, dice = 2d6
""",
    17: "knack blaster:\n  after my bite: blast target, sort = loud\n",
    18: """
knack preacher:
  action bless, downtime, level = choose from 1 to 3, costs slots(level):
    say "Blessed at {level}."
""",
    19: """
knack recalling:
  before my turn: mark by my check.needs
  after my poke: swing target
""",
    20: """
knack grudge:
  after my poke, once per fight:
    let blow = roll check
    after this fight: say "{me} remembers {target} and {blow}."
""",
    21: """
knack hoarding:
  after my turn, once per fight:
    give plain to me
    give lucky to me
knack moon:
  after poke against me, once per fight: give shifted to me
knack medic:
  action soothe on up to 2 standing allies, downtime: add 1 to target.life
""",
    22: "knack bomber:\n  after my poke, twice per fight: fuse target\n",
}


def mods(law):
    return [*LAWS.glob(f"{law}_*.rules"), RuleText(EXTRAS[law], "extras")]


@cache
def game(law):
    return houserule.load(LAB, mods(law))


def told(events):
    return [event.text for event in events if event.kind not in ("table", "fight")]


def saved(path):
    return json.loads(path.read_text())


FIGHTS = [
    (16, "ogre(hefty, dmg=2d4-1)", "ann(life=14)", '"dmg": "2d4-1"'),
    (17, "spider(blaster, mending(1), life=4)", "wolf(adaptive)", '"adaptive.last": "loud"'),
    (18, "mage(caster, life=3)", "ann", '"slots": {"1": 1}'),
    (19, "ann(recalling, easy)", "bob(life=4)", '"(needs)": 3'),
    (20, "ann(fuse, grudge, boss)", "bob(life=9)", '"rule": "grudge"'),
    (20, "bob(fuse, life=3), ann(stunning, branding)", "cy(life=7)", '"of": "Ann"'),
    (21, "ann(hoarding, life=3)", "bob(thief, life=3)", '"gained": ["plain"'),
    (21, "ann(moon, quiver, power=2), cy", "bob(splitting, life=4), di(life=1)", '"former"'),
    (22, "ann(bomber, fuse, planner)", "bob(stubborn, life=7)", '"(whose)": "Ann"'),
]


@pytest.mark.parametrize(("law", "party", "enemies", "kept"), FIGHTS, ids=lambda x: str(x)[:12])
def test_reopening_after_every_line_tells_the_unattended_fight(law, party, enemies, kept, tmp_path):
    alone, path = game(law).fight(f"{party} vs {enemies}", seed=3), tmp_path / "save.json"
    with Campaign(LAB, mods(law), save=path, seed=3) as campaign:
        campaign.send(f"party {party}")
        campaign.send("control enemies")
        reply = campaign.send(f"fight {enemies}")
    events, moments = [*reply.events], []
    while reply.question:
        moments.append(json.dumps(saved(path)["now"]))
        with Campaign(save=path) as campaign:
            reply = campaign.send("ok")
        events += reply.events
    assert told(events) == told(alone.events)
    assert any(kept in moment for moment in moments)


def test_an_instance_that_no_rule_names_is_made_kept_and_undone(host, tmp_path):
    path = tmp_path / "save.json"
    with host(LAB, "party ann", "give mending(-1) to ann", mods=mods(17)) as table:
        assert "needs its values" in table.refusal("give mending to ann")
        assert "`resist(cold)` cannot be made" in table.refusal("give resist(cold) to ann")
        table.save_as(path)
    with Campaign(save=path) as campaign:
        assert campaign.reload().question is None
        assert campaign.status().characters[0].traits == ("mending(-1)",)
        campaign.undo()
    assert "instances" not in saved(path)


def test_each_creature_has_its_own_of_a_name(host):
    table = host(LAB, "party spider, dire_wolf", "fight ann", mods=mods(17))
    assert table.options == ["poke", "try", "bite", "pass"]
    assert "1d4" in table.say("bite ann")
    assert table.question.who == "Dire Wolf"
    life = table["Ann"].values["life"]
    assert f"Ann is down to {life - 4} life" in table.say("bite")
    table.say("take fury from spider")
    assert table["Spider"].traits == ()
    assert "`spider fury`" in table.refusal("give fury to ann")


def test_dice_are_set_and_shown(host):
    table = host(LAB, "party ogre", "set ogre dmg to 3d8 - 1", "set ogre dmg +3", mods=mods(16))
    assert "dmg 3d8+2" in table["Ogre"].summary
    assert "such as 2d6+1" in table.refusal("set ogre dmg to lots")


def test_a_pool_with_keys_is_set_shown_and_paid_from(host):
    table = host(LAB, "party mage(preacher)", "set mage slots(2) to 0", mods=mods(18))
    assert "slots 1: 2/2, slots 2: 0/1, slots 3: 1/1" in table["Mage"].summary
    assert "from 0 to 2" in table.refusal("set mage slots(1) to 3")
    table.say("set mage slots(1) -1", "set mage slots(3) to 1", "mage bless")
    assert table.options == ["1", "3"]
    table.say("3")
    assert table["Mage"].values["slots"] == {"1": 1, "2": 0, "3": 0}
    table.say("set mage slots to full", "give scholar to mage")
    assert table["Mage"].values["slots"] == {"1": 3, "2": 1, "3": 1}


def test_given_turns_and_the_fallen_are_asked(host):
    party = "party ann(boss, branding), bob(undying, life=0)"
    table = host(LAB, party, "fight cy", mods=mods(20))
    assert "Ann takes a turn." in table.say("poke cy")
    assert table.question.prompt == "Ann's turn"
    assert table["Cy"].durations["marked"].partition(",")[0] == "until after Ann's turn"
    table.say("pass")
    assert table.question.prompt == "Bob's turn"


def test_edited_rules_that_a_waiting_body_does_not_fit_are_refused(host):
    table = host(LAB, "party ann(grudge), bob", "fight cy", "poke cy", mods=mods(20))
    edited = EXTRAS[20].replace("{blow}", "{blow.natural}")
    with pytest.raises(houserule.UsageError, match=r"did not keep `blow\.natural`"):
        table.add_mod(RuleText(edited, "extras"))
    assert "Ann remembers Cy" in table.say("end")


def test_several_targets_are_named_at_once_or_one_at_a_time(host):
    table = host(LAB, "party ann(sweep, volley)", "fight bob, cy, di", mods=mods(21))
    assert "up to 2 targets" in table.refusal("sweep enemies")
    assert "on Di and Bob." in table.say("volley di and bob")
    table.say("volley cy")
    assert table.options == ["bob", "di", "nobody"]
    assert "Volley on Cy and Di." in table.say("di", "stop")
    assert "Sweep on Di and Cy." in table.say("sweep", "di and cy")


def test_a_downtime_action_is_taken_once_on_all_who_are_named(host):
    table = host(LAB, "party ann(medic), bob(life=1), cy(life=1), di(life=1)", mods=mods(21))
    assert table.say("ann soothe di and bob").count("uses Soothe") == 1
    assert [table[name].values["life"] for name in ("Bob", "Cy", "Di")] == [2, 1, 2]


def test_only_a_rulesets_own_slot_and_use_can_be_started(host):
    table = host(LAB, "party ann", mods=RuleText('event use: say "{actor} uses it."', "own"))
    assert table.say("ann use") == "Ann uses it."
    assert "There is no action `slot`" in table.refusal("ann slot")


PIT = """game pit
pool life: 3
state standing if it.life > 0
creature bat
creature man:
  trait strong:
    after my turn: take 9 from (first standing enemy).life
trait moon, until after round:
  after this begins: become bat
  before this ends: change back
trait bomb:
  after my turn:
    after this round: take 9 from (first standing enemy).life
action poke on standing enemy: take d2 - 1 from target.life
"""


def test_the_odds_count_a_waiting_body_whose_trait_is_gone(host, monkeypatch):
    monkeypatch.setattr("houserule.interpreter.campaign.outlook._MOST_FIGHTS", 30)
    table = host(RuleText(PIT, "pit"), "party bat(bomb), bat", "fight bat", "pass")
    assert (table.odds().win[0], table.odds().rounds) == (1, 1)
    table.say("take bomb from bat 1")
    assert (table.odds().win[0], table.odds().rounds) == (1, 1)


def test_the_odds_count_the_traits_of_the_shape_to_come_back(host):
    table = host(RuleText(PIT, "pit"), "party man", "give moon to man")
    assert table.odds("bat").win[0] == 1
