"""All that the page shows of a campaign at one moment, as plain values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from attrs import frozen

from houserule.api.campaign import RECAPS, history_of, live_state_of
from houserule.api.game import full_title, sources_in
from houserule.dsl.model.terms import Facet
from houserule.dsl.text.wording import capital
from houserule.interpreter import state
from houserule.interpreter.campaign import status
from houserule.interpreter.campaign.details import values_in_words
from houserule.interpreter.campaign.dice import about_dice
from houserule.interpreter.campaign.journal import LogEntry, entries_of
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.saved import EnemyStyle, Typed
from houserule.interpreter.campaign.words import squashed
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import read_store
from houserule.web.table.hosting import Hosted
from houserule.web.table.prompt import Prompt, prompt_between_fights, prompt_for


@frozen
class Creature:
    """Each of `pools` is in words, with how full it is. Each of `uses` has whether any is left.

    A pool with keys, such as spell slots, is among the `uses`.
    """

    key: str
    name: str
    side: int
    slot: int
    standing: bool
    is_asked: bool
    marks: tuple[str, ...]
    pools: tuple[tuple[str, float], ...]
    values: tuple[str, ...]
    statuses: tuple[str, ...]
    uses: tuple[tuple[str, bool], ...]
    things: tuple[str, ...]


@frozen
class Settings:
    dice: Typed
    style: EnemyStyle
    enemies_played: bool
    is_guided: bool


@frozen
class View:
    """`history` has the lines that can be taken back. `files` are the user's own in play."""

    name: str
    stamp: tuple[str, str]
    title: str
    round: int | None
    creatures: tuple[Creature, ...]
    remarks: tuple[str, ...]
    log: tuple[LogEntry, ...]
    prompt: Prompt
    is_waiting: bool
    settings: Settings
    history: tuple[str, ...]
    files: tuple[str, ...]


def view_of(campaign: Hosted) -> View:
    live, question = live_state_of(campaign), campaign.question
    now, asked = campaign.status(), question.creature if question else 0
    rows = {live.name(row): row for row in live.program.rows[1:]}
    loot = ", ".join(live.pack(live.program.game).in_words())
    remarks = (
        capital(values_in_words(now.values)),
        f"Loot: {loot}" * bool(loot),
        about_dice(live) * bool(live.dice.given),
    )
    paths = (Path(source.path) for source in sources_in(campaign.game))
    return View(
        campaign.file.shown,
        campaign.stamp,
        full_title(campaign.game),
        now.round,
        tuple(_creature(live, rows[e.name], e, now, asked) for e in status.in_turn_order(now)),
        tuple(filter(None, remarks)),
        campaign.log(),
        prompt_for(live, question) if question else prompt_between_fights(live),
        question is not None,
        Settings(live.dice.typed, live.style, live.enemies_played, live.is_guided),
        tuple(history_of(campaign)),
        tuple(path.as_posix() for path in paths if path.exists()),
    )


def _creature(
    live: LiveState, row: Row, each: status.Character, now: status.Status, asked: int
) -> Creature:
    values, kind = status.key_values(live, row), live.ruleset.title(each.kind)
    pools = [key for key in values if live.ruleset.stores[key].is_pool]
    statuses = (name + f" ({lasts})" * bool(lasts) for name, lasts in status.statuses(live, row))
    uses = each.uses if each.standing else ()
    keyed = dict(status.keyed_pools(live, row)) if each.standing else {}
    return Creature(
        live.key(row),
        each.name,
        each.side,
        each.slot,
        each.standing,
        row[0] == asked and not live.get(row, state.GONE),
        (*[kind] * (squashed(kind) not in squashed(each.name)), *status.marks_of(each, now)),
        tuple((values[key], _share(live, row, key)) for key in pools),
        tuple(text for key, text in values.items() if key not in (*pools, *keyed)),
        (*statuses, *status.open_picks(live, row)),
        (*chain(*keyed.values()), *((_in_brief(use, now), use.left > 0) for use in uses)),
        () if live.fight else tuple(live.pack(row).in_words()),
    )


def _in_brief(uses: status.Uses, now: status.Status) -> str:
    if now.round is not None and uses.per == "fight" and not uses.wait:
        return f"{uses.name} {uses.left}/{uses.most}"
    return f"{uses.name} {status.uses_in_words(uses)}"


def _share(live: LiveState, row: Row, pool: str) -> float:
    most: int = read_store(live.program, pool, row, Facet.MAX)
    left: int = read_store(live.program, pool, row)
    return min(1.0, max(0.0, left / most))


def asides(events: Iterable[Event], log: Iterable[LogEntry]) -> Iterator[str]:
    """What was said of the table itself, which its log does not keep."""
    logged = "\n".join(entry.text for entry in log)
    said = (e for e in events if e.kind in ("table", "verdict") and e.text not in RECAPS)
    return (entry.text for entry in entries_of(said) if entry.text not in logged)
