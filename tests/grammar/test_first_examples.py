"""The examples by which the language was designed. Their text must go on working as it stands."""

import houserule
from support import text

HITDIE = """
ability quill_coat "Quill Coat":
  after hit against me if melee: wound actor by 1

ability sure_blow:
  on my damage if melee, once per fight, optional: best of 2

monster troll like orc:
  die d10
  hp 10
  ability knitting_flesh:
    before my turn: heal me by 2
"""
CHITS = """
strength grudge:
  on my battle if target.injuries > 0: +1

weakness thin_blood:
  lethal_injuries -1
"""
MOD = """
mod tough_orcs for hitdie

change monster orc:
  hp 8

test "armor stops a weak blow":
  given fighter vs goblin
  dice 4, 3
  goblin does attack fighter
  expect fighter.hp is 8
"""
PROCEDURES = """
roll to_hit: actor.die, needs 4+

action attack on standing enemy, melee or ranged:
  if roll to_hit: hit target
"""


def assert_passes(count, game, *files):
    assert houserule.check(game, files) == ()
    results = houserule.run_tests(game, files).results
    assert [(each.passed, each.diagnostics) for each in results] == [(True, ())] * count


def test_homebrew_for_hitdie():
    tests = """
    test "quills answer melee alone":
      given orc(quill_coat) vs skeleton
      dice 4, 1, 4, 1
      skeleton does attack orc, melee
      skeleton does attack orc, ranged
      expect skeleton.hp is 3
    test "one sure blow":
      given orc(sure_blow) vs troll
      dice 4, 1, 5, 4, 2
      orc does attack troll
      orc does attack troll
      expect troll.hp is 5
    test "flesh knits":
      given troll(hp=3) vs orc
      dice 9, 1, 1
      play slot
      expect troll.hp is 5 and troll.die is d10 and troll.armor is 1
    """
    assert_passes(3, "hitdie", text(HITDIE), text(tests, "tests.rules"))


def test_homebrew_for_chits():
    tests = """
    test "a grudge turns a guard into an injury":
      given pc(level=1, grudge) vs npc(injuries=1, thin_blood)
      dice 2
      pc does attack npc
      expect npc.injuries is 2 and npc.lethal_injuries is 3
    """
    assert_passes(1, "chits", text(CHITS), text(tests, "tests.rules"))


def test_a_mod_and_its_test():
    assert_passes(1, "hitdie", text(MOD))
    fight = houserule.load("hitdie", text(MOD)).fight("orc vs goblin", seed=1)
    assert fight.creatures[0].values["hp.max"] == 8


def test_a_games_own_procedures():
    rest = """
    game bare
    tags melee, ranged
    stat die: d6
    pool lives: 1
    state standing if it.lives > 0
    kind fighter like creature
    fighter red
    fighter blue
    event hit: take 1 from target.lives
    test "3 misses and 4 hits":
      given red vs blue
      dice 3, 4
      play fight
      expect winner is blue.side
    """
    assert_passes(1, text(text(rest).text + PROCEDURES))
