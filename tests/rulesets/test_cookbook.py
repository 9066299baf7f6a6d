"""The cookbook: its own tests, and its items played together, against themselves and for odds."""

import re
from functools import cache
from itertools import cycle
from random import Random
from statistics import median

import pytest

import houserule
from houserule.dsl.text.wording import bare
from support import LONG, ROOT, text

GAMES = ("hitdie", "chits")
SEEDS = range(3)
RELEASED = ROOT / "tests" / "compatibility" / "1.0" / "homebrew"
# Each line-up has to be compiled, so only a long run plays every item alone.
STEP = 1 if LONG else 6
# These are creatures, which cannot be handed to anyone.
MONSTERS = ("grey_wolf", "rust_golem", "sleepy_drake")
# How an item with a parameter is handed out.
HELD_AS = {"warded": "warded(blunt)"}
# For the items that need more than one plain foe. The item goes in the braces.
SMALL_FIGHTS = {
    "at_heel": "skeleton(hp=2), orc({}hp=2) vs orc(hp=4)",
    "barbed_line": "orc({}hp=4) vs goblin(hp=2), goblin(hp=2, in_back)",
    "bursting_powder": "goblin({}hp=4) vs orc(hp=4)",
    "cinder_hide": "orc({}hp=4) vs goblin(winter_breath)",
    "copycat": "orc({}hp=4) vs goblin(spark)",
    "deaths_door": "elf({}hp=1), skeleton(hp=3) vs orc(hp=4)",
    "dry_bones": "orc({}hp=4) vs orc(mace, hp=4)",
    "eyes_all_round": "orc({}hp=4) vs 2 goblin(hp=2)",
    "grave_recruit": "orc({}hp=2) vs goblin(hp=1), skeleton(hp=2)",
    "great_axe": "goblin({}hp=4) vs orc(hp=4)",
    "jeer": "minotaur(hp=1), goblin({}hp=4) vs orc(hp=4)",
    "mind_leech": "orc({}hp=4) vs orc(deep_well, mana=2)",
    "puppet_strings": "orc({}hp=4) vs 2 goblin(hp=2)",
    "rallying_banner": "skeleton(hp=2), orc({}hp=2) vs orc(hp=4)",
    "shared_wound": "skeleton(hp=2), orc({}hp=2) vs orc(hp=4)",
    "sharp_slap": "minotaur(hp=2), goblin({}hp=2) vs orc(puppet_strings, hp=4)",
    "slow_blade": "orc({}actions=2, hp=2) vs 2 goblin(hp=1)",
    "split_in_two": "skeleton({}hp.max=5) vs orc(hp=2)",
    "spore_burst": "goblin({}hp=1), skeleton(hp=3) vs orc(hp=4)",
    "stolen_moment": "orc({}hp=1) vs orc(hp=1)",
    "thin_courage": "skeleton(hp=2), orc({}hp=2) vs orc(hp=4)",
    "troll_blood": "orc({}hp=2, hp.max=2) vs orc(hp=4)",
    "unsay": "orc({}hp=4) vs goblin(bolt)",
    "warded(blunt)": "orc({}hp=4) vs orc(mace, hp=4)",
    "barber_surgeon": "npc(maimed, injuries=3), npc({}injuries=1) vs npc(injuries=2)",
    "bark_an_order": "npc({}injuries=3), npc(injuries=1) vs npc(injuries=1)",
    "bodyguard": "npc(injuries=3), npc({}injuries=2) vs npc(injuries=2)",
    "bull_rush": "npc({}injuries=1) vs npc(position=3)",
    "call_out": "npc(injuries=3), npc({}injuries=0) vs npc(injuries=1)",
    "follow_through": "npc({}injuries=0) vs 2 npc(injuries=3)",
    "headsmans_eye": "npc({}injuries=1) vs npc(injuries=2)",
    "last_blow": "npc({}injuries=1), npc(injuries=2) vs npc(injuries=1)",
    "open_vein": "npc({}injuries=0) vs npc(injuries=3), npc(barber_surgeon)",
    "set_spear": "npc(position=1) vs npc({}injuries=1)",
    "strip_the_guard": "npc({}injuries=2) vs npc(injuries=2, defense=2)",
    "wide_sweep": "npc({}injuries=0) vs 2 npc(injuries=2)",
}


def items_of(game):
    files = (ROOT / "rulesets" / game / "mods" / "cookbook").glob("*.rules")
    return sorted(path.stem for path in files if path.stem != "cookbook")


def traits_of(game):
    return [HELD_AS.get(item, item) for item in items_of(game) if item not in MONSTERS]


ITEMS = [(game, item) for game in GAMES for item in items_of(game)]
TRAITS = [(game, item) for game in GAMES for item in traits_of(game)]


@cache
def cookbook(game):
    return houserule.load(game, "cookbook")


@cache
def solve(game, lineup):
    return cookbook(game).odds(lineup, exact=True)


def side(game, held, first):
    """Two holders, made so that every item finds a use."""
    held = ", ".join(held)
    if game == "chits":
        kind, zone = ("pc", 0) if first else ("npc", 3)
        return f"{kind}({held}, position={zone}), {kind}({held}, position={zone}, injuries=2)"
    return f"giant({held}, mace), wizard({held}, in_back)"


def against(game, ours, theirs):
    return f"{side(game, ours, first=True)} vs {side(game, theirs, first=False)}"


def fights(game, lineup):
    return [cookbook(game).fight(lineup, seed=seed) for seed in SEEDS]


def changes(events, counter):
    return [event for event in events if event.kind == "change" and event.name == counter]


def assert_adds_up(game, fight):
    """Each change starts from where the last one left off, and nobody dies twice."""
    last = {}
    for event in changes(fight.events, {"hitdie": "hp", "chits": "injuries"}[game]):
        change, value = event.details["change"], event.details["value"]
        assert value >= 0, fight.story()
        assert value - change == last.get(event.actor, value - change), fight.story()
        last[event.actor] = value
    deaths = [e.actor for e in fight.events if e.kind == "gain" and e.name == "dead"]
    assert len(deaths) == len(set(deaths)), fight.story()


def after_each(roll, fight):
    """Each such roll, with what follows it up to the next."""
    starts = [i for i, e in enumerate(fight.events) if e.kind == "roll" and e.name == roll]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        yield fight.events[start], fight.events[start:end]


@pytest.mark.parametrize("game", GAMES)
def test_its_own_tests_pass_and_fire_every_rule(game):
    report = houserule.run_tests(game, "cookbook")
    assert [result.name for result in report.results if result.diagnostics] == []
    assert report.passed
    assert report.unfired == ()
    assert houserule.check(game, "cookbook") == ()
    tested = {result.file.rpartition("/")[2].removesuffix(".rules") for result in report.results}
    assert tested >= set(items_of(game))


@pytest.mark.parametrize(
    ("game", "lineup"),
    [
        ("hitdie", "fighter, cleric, thief(hidden), wizard, elf vs 4 goblin, minotaur, dragon"),
        ("chits", "pc(level=1, grudge), pc(position=-2) vs 2 npc, npc(defense=2, position=3)"),
    ],
)
def test_loading_it_changes_no_fight(game, lineup):
    plain = houserule.load(game)
    stories = [plain.fight(lineup, seed=seed).story() for seed in SEEDS]
    assert [fight.story() for fight in fights(game, lineup)] == stories


@pytest.mark.parametrize(("game", "item"), TRAITS[::STEP])
def test_an_item_against_itself_ends_and_adds_up(game, item):
    for fight in fights(game, against(game, [item], [item])):
        assert fight.rounds < 100, fight.story()
        assert_adds_up(game, fight)


@pytest.mark.parametrize("game", GAMES)
def test_items_together_end_and_add_up(game):
    items = traits_of(game)
    Random(1).shuffle(items)
    hands = [items[start : start + 6] for start in range(0, len(items), 6)]
    pairs = list(zip(hands, cycle(hands[1:])))
    for ours, theirs in [(items, items), *pairs] if LONG else pairs[::2]:
        for fight in fights(game, against(game, ours, theirs)):
            assert fight.rounds < 100, fight.story()
            assert_adds_up(game, fight)


def small_fight(game, item, held=True):
    """One that can be solved at once, and in which the item matters."""
    usual = {"hitdie": "orc({}hp=4) vs orc(hp=4)", "chits": "npc({}injuries=1) vs npc(position=1)"}
    return SMALL_FIGHTS.get(item, usual[game]).format(f"{item}, " * held)


@pytest.mark.parametrize(("game", "item"), TRAITS[STEP // 2 :: STEP])
def test_an_item_moves_the_odds_and_sampling_agrees_with_solving(game, item):
    lineup = small_fight(game, item)
    solved = solve(game, lineup)
    sampled = cookbook(game).odds(lineup, fights=4000, seed=1)
    without = solve(game, small_fight(game, item, held=False))
    assert (sampled.method, sampled.unused, sampled.left_out) == ("sampled", (), ())
    assert abs(solved.win[0] - without.win[0]) > 0.001
    assert sampled.win == pytest.approx(solved.win, abs=2 * sampled.error)
    assert sampled.rounds == pytest.approx(solved.rounds, rel=0.05)


def lines_in(game, item):
    path = ROOT / "rulesets" / game / "mods" / "cookbook" / f"{item}.rules"
    lines = path.read_text(encoding="utf-8").partition('\ntest "')[0].splitlines()
    return sum(line.strip()[:1] not in ("", "#") and line[:8] != "chapter " for line in lines)


def test_the_page_lists_every_item():
    page = (ROOT / "docs" / "guide" / "cookbook.md").read_text(encoding="utf-8")
    assert [item for _, item in ITEMS if f"| `{item}` |" not in page] == []


def test_the_items_are_short():
    assert median(lines_in(*each) for each in ITEMS) <= 5


@pytest.mark.parametrize("game", GAMES)
def test_all_that_it_declares_is_described(game):
    ruleset = cookbook(game)._ruleset
    things = (ruleset.bundles, ruleset.stores, ruleset.states, ruleset.events)
    labels = [*(each.label for group in things for each in group.values()), *ruleset.tags.values()]
    assert [label.name for label in labels if not label.about] == []


def names_in(game):
    ruleset = game._ruleset
    keys = (*ruleset.bundles, *ruleset.stores, *ruleset.states, *ruleset.events, *ruleset.tags)
    return {bare(key) for key in keys}


@pytest.mark.parametrize("game", GAMES)
def test_each_name_since_the_first_release_gives_way_to_homebrew(game):
    new = names_in(cookbook(game)) - names_in(
        houserule.load(game, RELEASED / game / "cookbook.rules")
    )
    assert new
    homebrew = text("".join(f"ability {name}: actions +1\n" for name in sorted(new)))
    found = houserule.check(game, ["cookbook", homebrew])
    assert [str(each) for each in found if each.severity == "error"] == []


@pytest.mark.parametrize("game", GAMES)
def test_it_keeps_the_tests_of_the_first_release(game):
    """Bar one, which leant on two banners adding up."""
    released = (RELEASED / game / "cookbook.rules").read_text(encoding="utf-8")
    tests = re.findall(r'(?m)^test ".*\n(?:  .*\n)+', released)
    files = (ROOT / "rulesets" / game / "mods" / "cookbook").glob("*.rules")
    today = "".join(path.read_text(encoding="utf-8") for path in files)
    assert len(tests) > 30
    assert [t for t in tests if t not in today and "2 skeleton(rallying_banner)" not in t] == []


def test_tags_go_on_shipped_content_from_outside():
    homebrew = text("""
        mod tagged for hitdie, follows cookbook

        change monster skeleton, blunt
        change monster giant, undead, leader

        test "a skeleton's blows are blunt":
          given skeleton vs orc(dry_bones)
          dice 4, 2
          skeleton does attack orc
          expect orc.hp is 3

        test "a giant is an undead leader":
          given orc(red_thirst, hp=1) vs giant
          dice 4, 6
          orc does attack giant
          expect orc.hp is 1 and giant is a leader
    """)
    results = houserule.run_tests("hitdie", homebrew).results
    assert [result.passed for result in results] == [True, True]


def test_a_blow_that_is_shared_or_stopped_is_never_lost_twice():
    held = "shared_wound, answering_blade, limewood_shield, will_not_lie_down, rallying_banner"
    team = f"orc({held}), orc({held}), minotaur({held})"
    split = 0
    for fight in fights("hitdie", f"{team} vs {team}"):
        for damage, events in after_each("damage", fight):
            losses = [-event.details["change"] for event in changes(events, "hp")]
            assert sum(losses) <= damage.details["total"], fight.story()
            split += len(losses) > 1
    assert split


def test_an_attack_that_is_passed_on_injures_at_most_once():
    held = "bodyguard, follow_through, bark_an_order, set_spear, strip_the_guard"
    guarded = 0
    for fight in fights("chits", against("chits", [held], [held])):
        for _, events in after_each("battle", fight):
            assert len(changes(events, "injuries")) <= 1, fight.story()
        guarded += any(rule.name == "Bodyguard" for e in fight.events for rule in e.rules)
    assert guarded
