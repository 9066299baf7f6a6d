"""The traits that show the laws of the language mean the same in each way that a fight is run."""

from functools import cache

import pytest

import houserule
from differential import engine
from differential.compare import Case
from support import ROOT, text

LAWS = ROOT / "tests" / "interpreter" / "laws"
# Ends a fight soon, and brings about what the laws' own tests do by hand.
SPARRING = """
rule sparring:
  after any poke if round.number is 1: {}
  after round if round.number is 2:
    let best = first standing creature with most it.life
    dismiss every creature where it is not best
"""
# Fewer faces, for the reference to go through.
COINS = "\n  on any check:\n    set die to d2\n    needs 2+"
# For each file: what follows a poke, and line-ups. A `trail` shows the order of what was marked.
BOUTS = {
    16: (
        "if actor is ann: strike target, dice = actor.dmg\n"
        "  before fight: hurt (first ogre) by (roll blow for (first rat)) + rank_bonus(2)\n"
        "  after fight: mark by (roll check for (first ann)).total + (first ann).edge",
        ["ann(brutal, heavy, switched, sneaking, dmg=d2), rat vs ogre(sharpened, oversized), wyrm"],
    ),
    17: (
        "blast target, sort = loud\n  before fight: give mending(2) to every spider",
        [
            "spider, dire_wolf vs golem(listener, elemental), squire(adaptive)",
            "wolf(muzzled) vs ann(resist(sharp), adaptive)",
        ],
    ),
    18: (
        "hurt target by (roll check)",
        [
            "mage(caster, scholar, drum), ann(surge, banner) vs bob(tough, thick, gloom)",
            "ann(blessed, blessed) vs bob(caster)",
        ],
    ),
    19: (
        "\n    if actor is cy: hurt target by (roll pair) / 4\n    else: swing target"
        "\n  on any pair if actor has aces: set dice to 1",
        [
            "ann(backstab, deadly, margin, easy, die=d2) vs bob(sure, again, witness)",
            "cy(picky, high) vs ann(keen, opportunist, die=d2)",
            "cy(aces, high, life=1) vs ann(sure, life=2)",
        ],
    ),
    20: (
        "mark by 0" + COINS,
        [
            "ann(boss, stunning, branding), bob(familiar, slow_blade)"
            " vs cy(ambusher, volatile, life=2), di(bleeding, undying, mourner, life=1)",
            "ann(bag, drawn, fuse), bob(drawn, marking) vs cy(drawn, herald)",
        ],
    ),
    21: (
        "\n    give shifted to target\n    give quiver from actor to target\n"
        "    if roll check: set target.side to actor.side" + COINS,
        [
            "ann(flash, thief, quiver, lucky, unwilling) vs bob(counter_all, mimic, plain, loyal)",
            "ann(sweep, rally, watchful), pacifist(charmed) vs bob(splitting, bodyguard), sparing",
            "ann(maimed, last_blow), cy(volley, bound) vs bob(charmed), di",
        ],
    ),
    24: (
        "\n    if actor is cy: hurt target by (roll check)\n    else: hurt target by (roll volley)"
        "\n  on any volley:\n    set die to 2d2\n    set goal to 2" + COINS,
        ["ann(pushy, favoured) vs bob(lucky)", "cy(jinxed, padded) vs ann(certain, lucky)"],
    ),
}
SHOWN = "stat shown_trail: trail\n"


@cache
def game_of(law):
    (path,) = LAWS.glob(f"{law}_*.rules")
    return houserule.load(LAWS / "lab.rules", [path, text(SPARRING.format(BOUTS[law][0]) + SHOWN)])


@pytest.mark.usefixtures("verified")
@pytest.mark.parametrize(("law", "at"), [(n, at) for n in BOUTS for at in range(len(BOUTS[n][1]))])
def test_a_bout(law, at):
    case = Case(game_of(law), BOUTS[law][1][at])
    assert "told" in case.told(law)
    assert {"sampled on python", "sampled on wasm"} <= case.sampled(-law, 4)
    assert {"solved on python", "solved on wasm"} <= case.solved(3_000)


def test_a_natural_can_be_set_to_0_before_the_throw():
    rules = (
        "knack doomed:\n  on my check: set natural to 0\n  before fight: hurt me by roll check\n"
    )
    ending = engine.tell(
        houserule.load(LAWS / "lab.rules", text(rules)), "ann(doomed) vs bob(life=1)", 1
    )
    assert ending.creatures[0]["value life"] == 10
