"""The odds from a moment of a campaign. Their `lineup` says which moment that is."""

from __future__ import annotations

from attrs import evolve

from houserule.api.odds import odds_from
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign import outlook
from houserule.interpreter.campaign.saved import Moment
from houserule.interpreter.campaign.table import Table
from houserule.interpreter.odds.estimate import Progress
from houserule.interpreter.odds.report import Odds, odds_of


def odds_at(
    table: Table, moment: Moment, seed: int, lineup: str, progress: Progress | None
) -> Odds:
    ruleset, fight = table.live.ruleset, moment.fight
    if fight and lineup:
        raise UsageError("A fight is going on, so `odds` is for that. Leave out the line-up.")
    if fight and fight.phase == "ending":
        raise UsageError("This fight is decided.")
    # The campaign's future dice come from its seed, and the odds must not reveal them.
    other_seed = seed + 1
    if fight is None:
        scene = outlook.scene_against(table, moment, seed, lineup)
        title = f"the party as it is now, against {lineup or 'those who are here'}"
        found = odds_from(ruleset, scene, title, other_seed, progress)
    elif before := outlook.scene_before_step(table, moment, seed):
        scene = before
        found = odds_from(ruleset, scene, "from this moment", other_seed, progress)
    else:
        scene, estimate = outlook.sampled(table, moment, seed, progress)
        title = "from the middle of this turn, with all that has been chosen and rolled in it"
        found = odds_of(ruleset, scene, title, estimate, seed)
    pairs = zip(found.creatures, scene.creatures, strict=True)
    return evolve(
        found, creatures=tuple(each for each, sheet in pairs if not sheet.get(state.GONE))
    )
