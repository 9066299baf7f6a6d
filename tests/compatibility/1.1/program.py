"""Calls as a user of this release would write them. It runs in a folder that holds the saves."""

from pathlib import Path

import houserule
from houserule import Campaign, RuleText

game = houserule.load("hitdie")
assert "srd5" in houserule.games()

best = game.odds("fighter vs orc, giant", play="best")
assert (round(best.win[0], 3), best.play) == (0.199, ("best", "tactics"))
good = game.odds("fighter vs orc, giant", play=["good", "tactics"], fights=500, seed=1)
assert good.advice and "auto" in good.mod
assert game.fight("2 orc vs 2 orc", play="spread", seed=1).events

chain = game.odds("fighter vs orc then bandage then orc", fights=500, seed=1)
assert len(chain.stages) == 2 and chain.stages[-1].win == chain.win[0]
assert chain.creatures[0].uses["attack"] > 0 and "hp" in chain.creatures[0].pools

grid = list(game.sweep("orc(hp=5..6) vs 1..2 goblin", fights=50, seed=1))
assert [tuple(row.values.values()) for row in grid] == [(5, 1), (5, 2), (6, 1), (6, 2)]
tuning = game.tune("fighter vs giant(hp=3..8)", win=0.7)
assert (tuning.value, [each.value for each in tuning.neighbours]) == (5, [4, 6])
blow = game.chances("orc vs fighter", of="fighter.hp", do="orc does attack fighter")
assert (blow.method, round(blow.mean, 6), blow.distribution[-1][0]) == ("exact", 7.5, 8)

Path("crypt.csv").write_text("Name,Die,Hit points,Armor\nBarrow Wight,d8,9,2\n")
imported = houserule.import_sheet("hitdie", "crypt.csv", kind="monster", output="crypt.rules")
assert imported.creatures == ("barrow_wight",)
assert houserule.load("hitdie", "crypt.rules").fight("barrow_wight vs orc", seed=1).events

criteria = """
change criteria strength:
  situation "holder vs 3 npc"
  leeway 15
  largest 4
  reserved dismiss
change criteria weakness:
  bite 2
change criteria unit:
  extras 1
"""
keen = RuleText("strength keen:\n  on my battle: +1\n")
(verdict,) = houserule.validate("chits", keen, mods=RuleText(criteria, "strict.rules"), jobs=1)
case = verdict.worst_case
assert verdict.verdict == "accept" and "keen" in case.lineup and case.win > case.win_without

with Campaign(save="hitdie.json") as campaign:
    party = {each.name: each for each in campaign.status().characters}
    assert (party["Ann"].things, party["Pip"].things) == ({"rope": 1}, {"gold": 50})
    assert (campaign.status().style, party["Bog Troll"].values["hp.max"]) == ("spread", 12)
    assert "The door is barred." in [each.text for each in campaign.log() if each.kind == "note"]
    assert campaign.question.name == "action"
    campaign.send("auto")
    assert campaign.status().round is None

with Campaign(save="srd5.json") as campaign:
    mira = next(each for each in campaign.status().characters if each.name == "Mira")
    assert "resist(fire)" in mira.traits and mira.values["slots"]["1"] == 1
    assert (campaign.question.who, campaign.question.name) == ("Mira", "action")

with Campaign("chits", save="new.json", seed=1, guided=True) as campaign:
    for line in ('party pc "Ann"', "first ann", "fight npc"):
        campaign.send(line)
    assert campaign.hint()[0].answer == "attack npc"
