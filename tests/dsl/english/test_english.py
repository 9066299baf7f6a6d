import re

import pytest

import houserule
from houserule.api.files import SHIPPED, mods_of
from houserule.api.listing import contents
from houserule.api.showing import describe
from support import text

# What the rules of one ability say, and how they read.
RULES = {
    "on my damage if melee, once per fight, optional: best of 2": (
        "Once per fight, when you roll damage in melee, you may roll twice and keep the better."
    ),
    "on to_hit against me: worst of 3": (
        "When anyone rolls to hit against you, have it rolled 3 times, keeping the worst."
    ),
    "on my save: needs 1 less": (
        "When you make a save roll, lower the number needed for a success by 1."
    ),
    "on my damage: explode": (
        "When you roll damage, roll again and add whenever a die shows its highest face."
    ),
    "instead of drop against me, once per day: heal me by 2d6 + 1": (
        "Once per day, when anyone would drop you, instead heal yourself by 2d6 plus 1."
    ),
    "before attack against ally, optional: set target to me": (
        "When anyone is about to attack an ally, you may become the target instead."
    ),
    "before harm against me if not (fire or cold): halve amount": (
        "When anyone is about to harm you, if it is not tagged fire and is not tagged cold,"
        " halve the amount, rounding down."
    ),
    "before my harm if my to_hit.natural >= 6: tag fire": (
        "When you are about to harm someone, if the natural result of your latest roll to hit"
        " is at least 6, count it as fire."
    ),
    "after my hit:\n    if target fails save: give cursed to target": (
        "After you hit someone, have the target make a save roll and, on a failure,"
        " mark the target as cursed."
    ),
    "after I lose hp if amount > 2: add new orc to my side, hp = my hp / 2": (
        "After you lose hit points, if the amount is more than 2, add a new orc"
        " (with its hit points set to half of your hit points, rounded down) to your side."
    ),
    "after enemy gains status: take blessed from actor.cursed.source": (
        "After an enemy gains any status,"
        " take Blessed away from whoever gave Cursed to that creature."
    ),
    "when my hp * 2 < my hp.max and not any standing ally: become dragon": (
        "As soon as twice your hit points is less than your maximum hit points"
        " and there is no standing ally, turn into a dragon."
    ),
    "before round if round.number is 3: dismiss every newcomer": (
        "At the start of each round, if this is round 3, take every newcomer out of the fight."
    ),
    "action: wound (random 2 standing enemies where it.die < d8) by count(every ally)": (
        "As an action, you may wound 2 random standing enemies whose die is smaller than d8"
        " by the number of allies."
    ),
    "after my hit if my hp < 2: drop me": (
        "After you hit someone, if you have fewer than 2 hit points, you are dropped."
    ),
    "after hit against me, optional: actor does drop me": (
        "After anyone hits you, you may be dropped by that creature."
    ),
    "after my wound if lost > 1 and fire and target is not undead and target.hp > 0: eat": (
        "After you wound someone, if the amount lost is more than 1, it is tagged fire"
        " and the target is not undead and has any hit points, eat."
    ),
    "on my save or survival if fire and (from hit or from harm): +1": (
        "When you make a save roll or a survival roll, if it is tagged fire"
        " and comes from a hit or a harm, add 1 to the roll."
    ),
    "after my hit: give cursed to target, for 2 turns": (
        "After you hit someone, mark the target as cursed, for 2 of their turns."
    ),
    "counter heads: 3, at most 5, per fight": (
        "Your heads start each fight at 3, and can never be more than 5."
    ),
    "before my turn: cancel": "At the start of your turn, skip the turn.",
    "armor +1 to every ally": (
        "As long as you are standing, the armor of every ally goes up by 1."
    ),
    "die -2 steps if I am undead": "Your die goes down 2 steps while you are undead.",
    "repeat attack 2 times, one target": "When you attack, do so twice against the same target.",
    "cannot be target of attack if melee": "Nobody can attack you in melee.",
    "cannot attack or bandage": "You cannot attack or bandage.",
    "action: heal me by 2 of my die": (
        "As an action, you may heal yourself by the total of 2 dice like your die."
    ),
    "cannot gain item": "You cannot gain any item.",
    "ignore spell if I have no spellbook": (
        "You get nothing from any trait tagged spell if you do not have Spellbook."
    ),
}
SAMPLER = """
    ability sampler:
      counter marks(foe): 0
      action on standing enemy, stake = choose from 1 to 3:
        let throw = roll stake of d6
        for one in every friend:
          for two in every enemy of one: add throw.face(1) to my marks(two)
        repeat clamp(sum(every enemy, it.hp), 1, 3) times: swap my hp with target.hp
        if fighting: say "{me} is on {my side}."

    test "a sampler":
      given orc(sampler) vs goblin
      answer 2 to stake
      dice 1
      play slot
      expect orc can sampler goblin
"""


def ability(rule, name="sample"):
    return f"# Not this.\nability {name}:\n  {rule}\n"


def sentences(passages):
    for each in passages:
        yield each.text
        yield from sentences(each.steps)


@pytest.fixture(scope="module")
def sampled():
    abilities = "".join(ability(rule, f"sample_{i}") for i, rule in enumerate(RULES))
    return houserule.load("hitdie", [text(abilities), text(SAMPLER, "sampler.rules")])


@pytest.mark.parametrize(("index", "rule"), list(enumerate(RULES)))
def test_a_rule_reads_as(sampled, index, rule):
    (reading,) = describe(sampled, f"sample_{index}")
    assert reading.rules[0].text == RULES[rule]


def test_steps_are_listed_under_what_leads_to_them(sampled):
    (reading,) = describe(sampled, "sampler")
    action = reading.rules[-1]
    assert action.text == "As an action, you may target a standing enemy, and then:"
    assert [step.text for step in action.steps[:3]] == [
        "Choose a number from 1 to 3 as the stake.",
        "Roll as many d6 as the stake, and call it the throw.",
        "For every creature on your side:",
    ]


def test_what_bears_on_a_trait_from_elsewhere_is_pointed_out():
    rules = """
        status roused
        ability shout, deed:
          action: give roused to me, for 3 rounds
    """
    game = houserule.load("chits", text(rules))
    names = ("shout", "roused", "deed", "npc")
    said = [s for name in names for r in describe(game, name) for s in sentences(r.rules)]
    assert "As an action, you may become roused, for the rest of this round and 3 more." in said
    assert "Roused lasts until the fight ends, unless it is given for less." in said
    assert "Whatever it does is tagged deed, so see the rule Deeds." in said
    assert "The rule Deeds asks for it:" in said
    assert said[-1] == "The rules for any unit apply too."


def test_a_test_reads_too(sampled):
    (reading,) = describe(sampled, "a sampler")
    assert list(sentences(reading.rules)) == [
        "Start with orc(sampler) vs goblin.",
        "When asked about stake, answer 2.",
        "Let the next dice show 1.",
        "Play out the slot.",
        "Expect that Orc can use Sampler on Goblin.",
    ]


def test_criteria_and_rulings_read():
    rules = """
        kind knack like trait
        knack nimble:
          armor +1
        criteria knack:
          holder "orc"
          panel "holder vs goblin"
          direction better
          ceiling nimble
        approve nimble "It is earned"
    """
    game = houserule.load("hitdie", text(rules))
    said = [s for n in ("knack", "nimble") for r in describe(game, n) for s in sentences(r.rules)]
    assert "A knack must help whoever has it." in said
    assert 'It may count for no more than "Nimble" does.' in said
    assert 'The referee approves Nimble: "It is earned".' in said


EVERY_GAME = [
    (game, mods)
    for game in houserule.games()
    for mods in ([], *([mod] for mod in mods_of(SHIPPED / game)))
]
LEAKS = re.compile(r"[_#{}<>=]|\w\.[a-z]|\bNone\b|  | [,.]|\b(me|my|actor|Type)\b|\ba [aeio]")


@pytest.mark.parametrize(("name", "mods"), EVERY_GAME, ids=str)
def test_every_shipped_declaration_reads_with_no_internal_names(name, mods):
    game = houserule.load(name, mods)
    entries = [entry for group in contents(game) for entry in group.entries]
    touched = {change.name for change in game._ruleset.changes}
    names = {e.name for e in entries if not mods or touched & {e.name, e.owner}}
    for each in sorted(names):
        for reading in describe(game, each):
            entry = reading.entry
            owns_rules = game._ruleset.rules_of.get(each) and entry.word in game._ruleset.bundles
            assert reading.rules or not owns_rules, each
            assert reading.sources or not entry.owner, each
            if entry.word != "criteria":
                for said in (*sentences((*reading.rules, *reading.telling)), *reading.picks):
                    # What is in quotes is the author's own.
                    assert not LEAKS.search(re.sub(r'"[^"]*"', "Q", said)), (each, said)
