"""A line that cannot be meant as it stands is refused, with the reason and the way to say it."""

import pytest

from support import text

HITDIE = 'party fighter(intimidate) "Ann", thief "Pip", wizard "Zed", elf(dead, hp=0) "Lir"'
CHITS = 'party pc "Bob", pc(level=1, field_medic, maimed) "Cy"'
RULES = text("""
    status webbed: cannot attack if my hp < 8
    status veiled: cannot be target of attack
    status hushed: ignore spell
    ability gloat:
      action on standing enemy if my armor > target.armor + 5: say "Ha."
""")


def test_between_fights_in_hitdie(host):
    table = host("hitdie", HITDIE, "zed discard spellbook")
    for line, said in {
        "zed conjure": "Zed does not have Spellbook",
        "ann climb": "it comes with Thief Skills",
        "lir rest": "Lir cannot use Rest: Lir is dead.",
        "ann bandage": "Ann has no hit points to regain",
        "ann bandage pip": "say: pip bandage",
        "ann intimidate": "d6 or smaller, and there is none. There is also `scare_off`",
        "intimidate the guard": "`scare_off`",
        "pip drop thieves tools": "`discard`",
        "ann carry 0 gear": "from 1 to 20",
        "hurt ann 3": "`wound NAME by N`",
        "ann flees": "`flee ann`",
        "give hidden to ann for 2 rounds": "lasts as long as its rules say",
    }.items():
        assert said in table.refusal(line), line


def test_between_fights_in_chits(host):
    table = host("chits", CHITS)
    for line, said in {
        "bob revive cy": "needs `raise` (Miracle Worker). As the referee, say: revive cy",
        "bob level_up cy": "has no actor",
        "bob attempt hide": "comes with Shadow Step",
        "bob attempt to heal cy": "comes with Field Medic",
        "bob attempt revive cy": "an action of its own",
        "give grudge to cy": "is at least Cy's level",
    }.items():
        assert said in table.refusal(line), line
    table.say("bob attempt")
    assert "Shadow Step" in table.refusal("hide behind the barrel")
    assert "(raise the gate)" in table.say('"raise the gate"')
    assert "(move the boulder)" in table.say("bob attempt move the boulder")


@pytest.mark.parametrize(
    ("given", "line", "said"),
    [
        ("webbed to wizard", "attack orc", "Webbed forbids it, since Wizard has fewer than 8"),
        ("veiled to orc", "attack orc", "Veiled forbids it"),
        ("hushed to wizard", "spark orc", "Hushed switches it off"),
        ("gloat to wizard", "gloat orc", "Wizard's armor is at most Orc's armor"),
        ("gear to wizard", "kill orc", "no action or command `kill`. The referee can say"),
        ("gear to wizard", "run", "`flee NAME`"),
    ],
)
@pytest.mark.usefixtures("unjudged")
def test_on_a_turn(host, given, line, said):
    table = host("hitdie", "party wizard", "dice 4 1", "fight orc", f"give {given}", mods=RULES)
    assert said in table.refusal(line)


def test_a_distance_is_not_taken_for_a_place(host):
    table = host("chits", "party pc(position=2)", "fight npc(position=9)")
    assert "approach instead" in table.refusal("move to 1")
    assert "moves to zone 3" in table.say("move by 1")
