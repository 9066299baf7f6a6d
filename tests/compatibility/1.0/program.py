"""Calls as a user of this release would write them. It runs in a folder that holds the saves."""

from concurrent.futures import ThreadPoolExecutor

import houserule
from houserule import Campaign, RuleText

assert {"chits", "duel", "hitdie"} <= set(houserule.games())

quills = RuleText("ability quills:\n  after hit against me: wound actor by 1\n", "quills.rules")
game = houserule.load("hitdie", ["odd_dice", quills])
assert (game.name, game.mods[0], game.warnings) == ("hitdie", "odd_dice", ())

fight = game.fight("orc(quills) vs goblin", dice=[1, 4, 4, 3, 6, 5], seed=1, why="quills")
assert (fight.winner, fight.rounds, fight.seed) == (0, 1, 1)
assert [(each.values["hp"], each.standing) for each in fight.creatures] == [(4, True), (0, False)]
rolls = [event for event in fight.events if event.kind == "roll" and event.name == "damage"]
assert [(event.actor, event.details["total"]) for event in rolls] == [("Goblin", 3), ("Orc", 5)]
assert ("quills.rules", 2) in {(rule.file, rule.line) for e in fight.events for rule in e.rules}
assert "Orc" in fight.story()

chits = houserule.load("chits")
odds = chits.odds("pc(injuries=3) vs npc(injuries=3)", exact=True)
assert (odds.method, odds.win_fraction, odds.draw) == ("exact", ("36/65", "29/65"), 0)
assert odds.creatures[0].fates.keys() == {"dead"}
with ThreadPoolExecutor(2) as threads:
    sampled = chits.odds("pc vs npc", fights=99, seed=2, executor=threads, progress=lambda *_: None)
assert (sampled.method, sampled.fights, sampled.seed) == ("sampled", 99, 2)
rows = list(game.sweep("orc(quills) vs 1..2 goblin", baseline=houserule.load("hitdie"), jobs=1))
assert [row.change > 0 for row in rows] == [True, True]

brute = RuleText("strength brute:\n  on my battle: +2\n")
(verdict,) = houserule.validate("chits", brute, mods=[], holder="pc(level=1)")
assert (verdict.name, verdict.verdict, round(verdict.win_change, 4)) == ("brute", "reject", 0.2608)
assert houserule.run_tests("duel", everything=True).passed

faulty = RuleText("strength faulty:\n  on my batle: +1\n")
(fault,) = houserule.check("chits", faulty)
assert (fault.severity, fault.file, fault.line, fault.column) == ("error", "homebrew.rules", 2, 9)
for call, error in (
    (lambda: houserule.load("chits", faulty), houserule.RulesError),
    (lambda: chits.fight("pc vs wizard"), houserule.UsageError),
):
    try:
        call()
    except error as raised:
        assert raised.diagnostics
    else:
        raise AssertionError(error)

with Campaign("chits", [brute], save="new.json", seed=1) as campaign:
    for line in ('party pc "Ann"', "set ann injuries to 1", "dice 6", "fight npc"):
        reply = campaign.send(line)
    assert (reply.question.who, reply.question.name) == ("Ann", "action")
    assert "attack" in [option.key for option in reply.question.options]
    assert 0 < campaign.odds().win[0] < 1
    assert campaign.send("attack npc").events
    assert campaign.undo().question == campaign.question

with Campaign(save="hitdie.json") as campaign:
    party = {each.name: each for each in campaign.status().characters}
    assert (campaign.question.who, campaign.question.name) == ("Ann", "powerful_swing")
    assert (party["Ann"].values["die"], party["Ann"].values["hunger"]) == ("d12", 1)
    assert (party["Orc"].side, party["Giant"].values["armor"]) == (0, 1)
    assert party["Mira"].durations.keys() == {"blessed"}
    for line in ("dice 2 9", "yes", "auto"):
        campaign.send(line)
    assert campaign.status().round is None
    for _ in range(4):
        campaign.undo()
    party = {each.name: each for each in campaign.status().characters}
    assert party["Giant"].values["armor"] == 2

with Campaign(save="chits.json") as campaign:
    assert (campaign.question.who, campaign.question.name) == ("Bob", "flaw")
    campaign.send("glass jaw")
    party = {each.name: each for each in campaign.status().characters}
    assert (party["Ann"].traits, party["Ann"].values["chit"]) == (("brave",), {"climb": 1})
    assert party["Bob"].standing
