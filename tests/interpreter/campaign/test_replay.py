"""The table against the engine that plays unattended, and against its own replays."""

import random
from functools import cache

import pytest

import houserule
from houserule.api.campaign import Campaign, live_state_of
from houserule.interpreter.campaign.commands import COMMANDS
from support import ROOT

GAMES = ROOT / "tests/rulesets/games"
FIGHTS = [
    (
        "hitdie",
        (),
        "fighter(eagle_eye, lead), cleric, wizard, elf, thief",
        "3 goblin, giant, dragon",
    ),
    ("hitdie", ("cookbook",), "fighter(adder_fang), thief(jeer)", "orc(slow_fuse), 2 goblin"),
    ("chits", (), "pc(level=1, hedge_magic), pc(level=1, field_medic)", "2 npc(position=3)"),
    ("duel", (), "duellist(dice=4)", "duellist"),
    (GAMES / "by_side.rules", (), "2 raider", "2 raider"),
    (GAMES / "pairs.rules", (), "army", "army"),
]


@cache
def unattended(game, mods, lineup):
    return houserule.load(game, mods).fight(lineup, seed=7)


def rolls(events):
    return [(e.name, e.details["faces"], e.details["total"]) for e in events if e.kind == "roll"]


@pytest.mark.parametrize(("game", "mods", "party", "enemies"), FIGHTS, ids=lambda x: str(x)[-12:])
@pytest.mark.parametrize("line", ["auto", "ok"])
def test_taking_every_suggestion_is_the_unattended_fight(game, mods, party, enemies, line):
    alone = unattended(game, mods, f"{party} vs {enemies}")
    campaign = Campaign(game, mods, seed=7)
    campaign.send(f"party {party}")
    campaign.send("control enemies")
    events = [*campaign.send(f"fight {enemies}").events]
    while campaign.question:
        events += campaign.send(line).events
    assert rolls(events) == rolls(alone.events) != []
    assert [e.details["winner"] for e in events if e.kind == "end"] == [alone.winner]


def random_line(chance, campaign, status):
    live, question, pick = live_state_of(campaign), campaign.question, chance.choice
    names = [each.name for each in status.characters] + ["party"]
    traits = live.program.reachable.traits() or ["none"]
    stores = [store.label.name for store in live.ruleset.stores.values()]
    events, member = list(live.ruleset.events), f"{pick(live.kinds())}({pick(traits)})"
    if question and chance.random() < 0.6:
        return pick(["ok", *(o.key for o in question.options), *map(str, question.numbers or ())])
    return pick(
        [
            f"{pick(['party', 'fight', 'fight', 'add'])} {pick([member, pick(live.kinds())])}",
            f"{pick(['party', 'fight'])} {pick(live.kinds())}",
            f"{pick(names)} {pick(events)} {pick(['', '2', *names])}",
            f"set {pick(names)} {pick(stores)} {pick(['0', '2', 'd8', 'full', *names])}",
            f"{pick(['give', 'take'])} {pick(names)} {pick(traits)} {pick(['', 'anyway'])}",
            f"{pick(['flee', 'remove', 'control', 'release', 'pick'])} {pick(names)}",
            pick(["undo", "auto round", "end", "cancel", "dice typed", "dice 3 9", "new"]),
            " ".join(pick([*COMMANDS, *events, *names, '"', "(", "and"]) for _ in range(3)),
        ]
    )


@pytest.mark.parametrize(("game", "mods"), [("hitdie", "ranks"), ("chits", ()), ("duel", ())])
def test_any_line_is_refused_whole_or_reopens_as_it_was_left(game, mods, tmp_path):
    chance, path, taken = random.Random(1), tmp_path / "save.json", 0
    campaign = Campaign(game, mods, save=path, seed=1)
    left = campaign.status(), campaign.question
    for number in range(1, 151):
        saved = path.read_bytes()
        try:
            campaign.send(random_line(chance, campaign, left[0]))
        except houserule.UsageError:
            assert (path.read_bytes(), campaign.status(), campaign.question) == (saved, *left)
        else:
            left, taken = (campaign.status(), campaign.question), taken + 1
        if number % 50 == 0:
            campaign.close()
            campaign = Campaign(save=path)
        assert "no place" not in campaign.recap().story()
        assert (campaign.status(), campaign.question) == left
    campaign.close()
    assert taken > 50
