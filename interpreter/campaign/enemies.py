"""The referee's say over the other side: how it plays, and who strikes first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from houserule.dsl.model.declarations import Member
from houserule.dsl.model.lineup import read_lineup, written
from houserule.dsl.model.terms import Facet, Type
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import listed, suggest
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.campaign.saved import EnemyStyle
from houserule.interpreter.campaign.stores import stores_of
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import read_store, scene_of
from houserule.interpreter.state.sheets import copies, sheet_of

STYLES: dict[EnemyStyle, str] = {
    "tactics": "Enemies follow the game's tactics.",
    "spread": "Enemies follow the game's tactics, but pick their targets at random.",
    "good": "Enemies play to win, as well as a search for each fight can make them.",
}
_PARTS = {Type.NUMBER: "value", Type.DIE: "die", Type.DICE: "dice"}


def assumed(style: EnemyStyle) -> str:
    """What the odds and the hints rest on."""
    if style == "tactics":
        return "This takes it that the tactics play everyone from here on."
    how = "pick their targets at random" if style == "spread" else "play to win"
    return f"This takes it that the tactics play the party from here on, and enemies {how}."


def set_style(prompter: Prompter, words: Words) -> None:
    live, form = prompter.live, "enemies tactics|spread|good"
    words.skip("play", "use")
    if words:
        style = words.take({style: style for style in STYLES})
        if style is None:
            hint = suggest(words.first.lower(), STYLES, "styles")
            raise UsageError(f"Enemies cannot play `{words.rest}`. {hint}")
        words.finish(form)
        live.style = style
        plan_anew(live)
    yours = " That is once you `release enemies`." * live.enemies_played
    live.mention(STYLES[live.style] + yours)


def plan_anew(live: LiveState) -> None:
    """For those who are in the fight now, as they are now."""
    if live.fight:
        live.fight = evolve(live.fight, plan=tuple(_plan(live)) if live.style == "good" else ())
    live.follow_style()


def _plan(live: LiveState) -> Iterator[str]:
    for side in range(len(live.program.sides)):
        own = (r for r in live.program.line if live.get(r, state.SIDE) == side and live.stands(r))
        yield ", ".join(_as_typed(live, row) for row in own)


def _as_typed(live: LiveState, row: Row) -> str:
    """A line-up cannot say all that can befall a creature, so this says as much as it can."""
    ruleset, kind = live.ruleset, live.roster.kind(row)
    start = sheet_of(ruleset, live.program.symbols, kind, with_picks=False)
    gained = (
        name
        for name in live.program.reachable.traits()
        if live.get(row, state.holds(name)) > copies(start, name)
    )
    whole = Member(kind, NOWHERE, 1, live.name(row), tuple(gained), tuple(_values(live, row)))
    picks = {option for pick in ruleset.bundles[kind].picks for option in pick.options}
    picked = evolve(whole, traits=tuple(name for name in whole.traits if name in picks))
    for member in (whole, picked):
        with suppress(UsageError):
            scene_of(ruleset, read_lineup(ruleset, text := written(((member,),))))
            return text
    return written(((evolve(whole, traits=(), values=()),),))


def _values(live: LiveState, row: Row) -> Iterator[tuple[str, str, int]]:
    ruleset = live.ruleset
    start = sheet_of(ruleset, live.program.symbols, live.roster.kind(row), with_picks=False)
    for store in stores_of(live, row):
        if store.type not in _PARTS or store.is_keyed or "shared" in store.flags:
            continue
        for column, is_kept in ((state.base, store.is_derived), (state.stored, store.is_stored)):
            cell = live.get(row, column(store.key)) if is_kept else None
            usual = start.get(column(store.key), state.blank(ruleset, column(store.key)))
            if store.is_pool and column is state.stored:
                usual = read_store(live.program, store.key, row, Facet.MAX)
            if cell is not None and cell != usual:
                is_max = store.is_pool and column is state.base
                yield store.key, "max" if is_max else _PARTS[store.type], cell


def first(prompter: Prompter, words: Words) -> None:
    """Between fights it holds for the next. In one, the order changes with the next round."""
    live, form = prompter.live, "first NAME, first party, first enemies, or first nobody"
    words.skip("the")
    are_enemies = words.skip("enemies")
    is_nobody = not are_enemies and words.skip("nobody", "none")
    rows = live.others() if are_enemies else [] if is_nobody else live.several(words, form)
    words.finish(form)
    put_first(live, rows)
    live.enemies_first = are_enemies and not live.fight
    when = "From the next round" if live.fight else "In the next fight"
    who = "the enemies" if are_enemies else listed(map(live.name, rows))
    verb = "strike" if are_enemies or rows[1:] else "strikes"
    live.mention(
        f"{when}, {f'{who} {verb} first' if who else 'the order is as the rules have it'}."
    )


def put_first(live: LiveState, rows: list[Row]) -> None:
    for row in live.program.rows[1:]:
        live.put(row, state.FIRST, int(any(row is each for each in rows)))
    if live.session.is_fighting:
        live.program.clock[state.UNSORTED] = 1
