"""How things stand at the table: turn order, state, durations and uses left."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import Factory, frozen

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Store, Timing
from houserule.dsl.model.terms import Facet, Type
from houserule.dsl.text.vocabulary import FIGHT_PERIODS, YIELDING_EVENTS
from houserule.dsl.text.wording import counted, plural, spaced
from houserule.interpreter import state
from houserule.interpreter.campaign import keyed, recording
from houserule.interpreter.campaign.live_state import FLED, PLAYED, LiveState
from houserule.interpreter.campaign.saved import Timer
from houserule.interpreter.campaign.stores import keeper_of, stores_of
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import evaluate, read_store
from houserule.interpreter.session.results import held_by
from houserule.interpreter.state.sheets import sheet_of


@frozen
class Uses:
    """`name` is the title of a trait or action that can be used `most` times `per` some event.

    Where a use takes several of them to come back, `wait` is how many are still to begin.
    """

    name: str
    left: int
    most: int
    per: str
    wait: int = 0


@frozen
class Character:
    """A creature at the table. The party is side 0.

    `values` has all that it keeps, with "NAME.max" for a pool. `summary` has, in words, the values
    and traits that matter just now. `durations` says how long each passing trait lasts. `slot` is
    its place in the turn order, or 0. `played` is whether a person chooses for it. `things` are
    what it carries by name, money too.
    """

    name: str
    kind: str
    side: int
    standing: bool
    fled: bool
    played: bool
    slot: int
    traits: tuple[str, ...]
    values: Mapping[str, object]
    durations: Mapping[str, str]
    uses: tuple[Uses, ...]
    summary: tuple[str, ...]
    things: Mapping[str, int] = Factory(dict)


@frozen
class Status:
    """`round` is None between fights, and 0 as one opens. `values` are the game's own counters.

    `loot` is what the party has found and nobody carries. `style` is how the enemies play.
    """

    round: int | None
    slot: int
    characters: tuple[Character, ...]
    values: Mapping[str, object]
    loot: Mapping[str, int] = Factory(dict)
    style: str = "tactics"


def status_of(live: LiveState) -> Status:
    program, clock = live.program, live.program.clock
    rows = [row for row in program.rows[1:] if not live.get(row, state.GONE) or live.get(row, FLED)]
    return Status(
        clock[state.ROUND] if live.fight else None,
        clock[state.SLOT],
        tuple(character(live, row) for row in rows),
        _values(live, program.game),
        dict(live.pack(program.game)),
        live.style,
    )


def in_turn_order(status: Status) -> list[Character]:
    """Those who have no slot yet come last."""
    return sorted(status.characters, key=lambda each: (not each.slot, each.slot))


def marks_of(each: Character, status: Status) -> list[str]:
    marks = []
    if each.side:
        has_more = any(other.side > 1 for other in status.characters)
        marks.append(f"side {each.side + 1}" if has_more else "enemy")
    if each.played == bool(each.side):
        marks.append("played by the referee" if each.played else "left to the tactics")
    return marks + ([] if each.standing else ["fled" if each.fled else "down"])


def uses_in_words(uses: Uses) -> str:
    if uses.wait:
        return f"back in {counted(uses.wait, spaced(uses.per))}"
    return f"{uses.left}/{uses.most} per {spaced(uses.per)}"


def character(live: LiveState, row: Row, in_full: bool = False) -> Character:
    """`in_full`, it also has between fights the uses that the next fight will bring."""
    traits = live.program.reachable.traits()
    return Character(
        live.name(row),
        live.roster.kind(row),
        live.get(row, state.SIDE),
        live.stands(row),
        bool(live.get(row, FLED)),
        bool(live.get(row, PLAYED)),
        live.get(row, state.PLACE) if live.fight else 0,
        tuple(name for name in traits for _ in range(live.get(row, state.holds(name)))),
        _values(live, row),
        _durations(live, row),
        tuple(_uses(live, row, in_full)),
        summary(live, row),
        dict(live.pack(row)),
    )


def _value(live: LiveState, row: Row, store: Store) -> object:
    if store.is_keyed and store.is_derived:
        return keyed.shown(live, row, store)
    if store.is_stored:
        cell = live.get(keeper_of(live, row, store), state.stored(store.key))
        if "keyed" in store.flags:
            return recording.entries(live, store, cell)
        return recording.written(live, store.type, cell)
    found = read_store(live.program, store.key, row)
    return recording.written(live, store.type, found[0] if isinstance(found, list) else found)


def _values(live: LiveState, row: Row) -> dict[str, object]:
    values = {}
    for store in stores_of(live, row):
        values[store.label.name] = _value(live, row, store)
        if store.is_pool:
            values[f"{store.label.name}.max"] = read_store(live.program, store.key, row, Facet.MAX)
        elif _is_keyed_pool(store):
            values[f"{store.label.name}.max"] = keyed.shown(live, row, store, Facet.MAX)
    return values


def _is_keyed_pool(store: Store) -> bool:
    return store.is_keyed and store.is_derived and store.is_stored


def keyed_pools(live: LiveState, row: Row) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    """Those that outlast a turn, by name: each key in words, with whether any of it is left."""
    for store in stores_of(live, row):
        if _is_keyed_pool(store) and store.period != "turn":
            left, most = keyed.shown(live, row, store), keyed.shown(live, row, store, Facet.MAX)
            texts = with_maximum(spaced(store.label.name), left, most)
            yield store.key, [(text, bool(left[k])) for text, k in zip(texts, most, strict=True)]


def with_maximum(name: str, value: object, most: object) -> list[str]:
    """`hp 3/4`; or for a pool with keys, `slots 1: 3/4` for each."""
    if isinstance(value, Mapping) and isinstance(most, Mapping):
        return [f"{name} {spaced(key)}: {value[key]}/{most[key]}" for key in most]
    shown = f"({in_words(value)})" if isinstance(value, Mapping) and value else in_words(value)
    return [f"{name} {shown}" + f"/{most}" * (most is not None)]


def in_words(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {number}" for key, number in value.items()) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else str(value)


def summary(live: LiveState, row: Row) -> tuple[str, ...]:
    """Pools first, then the other values that are worth a look, then the traits that have come."""
    said = [*key_values(live, row).values()]
    said += (name + f" ({lasts})" * bool(lasts) for name, lasts in statuses(live, row))
    said += [] if live.fight else live.pack(row).in_words()
    return (*said, *open_picks(live, row))


def key_values(live: LiveState, row: Row) -> dict[str, str]:
    """Those that are worth a look, in words, by their keys."""
    stores = sorted(stores_of(live, row), key=lambda s: not s.is_pool)
    return {store.key: text for store in stores if (text := _worth_saying(live, row, store))}


def statuses(live: LiveState, row: Row) -> Iterator[tuple[str, str]]:
    """How it differs from others of its kind, each with how long that lasts, if it ends."""
    ruleset, durations = live.ruleset, _durations(live, row)
    own, reverts = ruleset.bundles[live.roster.kind(row)], live.program.reachable.reverts
    usual = {*own.has, *own.family, *(o for p in own.picks if not p.optional for o in p.options)}
    if former := live.get(row, state.former(state.KIND)) if reverts else 0:
        yield f"changed from {ruleset.title(live.program.symbols.name(former))}", ""
    for name in live.program.reachable.traits():
        copies = live.unnamed(row, name)
        is_plain = name in usual or "quiet" in ruleset.bundles[name].flags
        if copies and (not is_plain or name in durations):
            yield ruleset.title(name) + f" x{copies}" * (copies > 1), durations.get(name, "")
        elif name in own.has and not live.get(row, state.holds(name)):
            yield f"no {ruleset.title(name)}", ""
    if "" in durations:
        yield f"here {durations['']}", ""


def open_picks(live: LiveState, row: Row) -> list[str]:
    picks = live.session.picks.open(row) if not live.fight else {}
    return [f"{counted(n, spaced(pick.name))} to pick" for pick, n in picks.items()]


def _worth_saying(live: LiveState, row: Row, store: Store) -> str:
    ruleset, name, value = live.ruleset, spaced(store.label.name), _value(live, row, store)
    if not live.fight and _is_for_fights(live, store):
        return ""
    if store.is_pool:
        most = read_store(live.program, store.key, row, Facet.MAX)
        is_dull = not most or ("quiet" in store.flags and (value == most or store.period == "turn"))
        return "" if is_dull else f"{name} {value}/{most}"
    if _is_keyed_pool(store):
        maxima = keyed.shown(live, row, store, Facet.MAX)
        is_dull = "quiet" in store.flags and (value == maxima or store.period == "turn")
        return "" if is_dull else ", ".join(with_maximum(name, value, maxima))
    if store.is_keyed and store.is_derived:
        return ""
    if store.type is Type.TAG and not store.is_stored:
        is_usual = value == (store.base.name if isinstance(store.base, t.Symbol) else "")
        return "" if is_usual else f"{name} {spaced(in_words(value))}"
    if store.is_stored:
        cell = live.get(keeper_of(live, row, store), state.stored(store.key))
        shown = f"({in_words(value)})" if isinstance(value, Mapping) else in_words(value)
        return f"{name} {shown}" if cell else ""
    column, glossary = state.base(store.key), live.glossary
    start = sheet_of(ruleset, live.program.symbols, live.roster.kind(row), with_picks=False)
    usual = start.get(column, state.blank(ruleset, column))
    is_formula = usual == state.BY_FORMULA == live.get(row, column)
    if store.type is Type.CREATURE or (is_formula and store.key not in glossary.key_stats):
        return ""
    is_changed = is_formula or value != recording.written(live, store.type, usual)
    is_dice = store.type is Type.DIE or (store.type is Type.DICE and column in start)
    is_key = store.key in glossary.key_stats or (is_dice and not glossary.has_many_stats)
    return f"{name} {in_words(value)}" if is_key or is_changed else ""


def background(live: LiveState, row: Row) -> set[str]:
    """The stats that are as they usually are, and that only a rule's author looks up."""
    stats = (store for store in stores_of(live, row) if not store.is_stored)
    dull = (store for store in stats if not _worth_saying(live, row, store))
    return {store.label.name for store in dull if not (store.is_keyed and _value(live, row, store))}


def _is_for_fights(live: LiveState, store: Store) -> bool:
    """Whether it starts afresh in each fight, or is worked out from something that does."""
    stores, dependencies = live.ruleset.stores, live.program.unit.dependencies
    keys = [store.key] if store.is_stored else dependencies.of_derived(("stat", store.key)).names
    return any(key in stores and _is_within_fights(live, stores[key].period) for key in keys)


def _is_within_fights(live: LiveState, period: str) -> bool:
    is_replaced = period in YIELDING_EVENTS and not live.ruleset.events[period].is_built_in
    return period in FIGHT_PERIODS and not is_replaced


def _durations(live: LiveState, row: Row) -> dict[str, str]:
    """By trait, and under "" for the creature itself. The fight's end has lowest priority."""
    found: dict[str, str] = {}
    for timer in sorted(recording.timers(live, row), key=lambda t: t.until.endswith(" fight")):
        found.setdefault(timer.trait, _lasting(live, timer))
    for hook in live.program.reachable.hooks("", Timing.WHEN):
        words = " ".join(hook.span.text.split())
        if words.lower().startswith("while ") and live.get(row, state.holds(hook.owner)):
            found[hook.owner] = ", ".join(filter(None, (found.get(hook.owner), words)))
    return found


def _lasting(live: LiveState, timer: Timer) -> str:
    phase, _, event = timer.until.partition(" ")
    # What the referee declares takes no time, so its start and its end are one.
    period = live.ruleset.events.get(event)
    if period and period.is_action and "referee" in period.flags and not timer.left:
        return f"until the next {spaced(event)}"
    event = spaced(event)
    if timer.of is not None:
        return _lasting_for_another(timer, phase, event)
    if phase == "after" and timer.left:
        return f"for {counted(timer.left, f'more {event}')}"
    if phase == "before":
        return f"until next {event}" if timer.left <= 1 else f"for {counted(timer.left, event)}"
    return f"until after {event}"


def _lasting_for_another(timer: Timer, phase: str, event: str) -> str:
    if not timer.of:
        return f"until taken away, as it counts nobody's {plural(event)}"
    if timer.left > 1:
        return f"for {counted(timer.left, f'more {event}')} of {timer.of}'s"
    if phase == "before":
        return f"until {timer.of}'s next {event}"
    return f"until after {timer.of}'s {'next ' * timer.left}{event}"


def _uses(live: LiveState, row: Row, in_full: bool) -> Iterator[Uses]:
    ruleset, held = live.ruleset, {"", *held_by(live.session, row)}
    for limit, rule in live.program.reachable.limits():
        flags = rule.flags if isinstance(rule, Event) else frozenset()
        if rule.owner not in held or rule.price.limit is None or "referee" in flags:
            continue
        if "downtime" in flags and live.fight:
            continue
        is_idle = not live.fight and not flags & {"downtime", "anytime"}
        is_to_come = is_idle and _is_within_fights(live, limit.period)
        if is_to_come and not in_full:
            continue
        used = 0 if is_to_come else live.get(row, state.used(limit.key))
        is_own = all(n.name == "me" for n in t.walk(limit.times) if isinstance(n, t.Local))
        if is_own:
            most = max(0, evaluate(live.program, limit.times, row))
            is_shared = limit.key == rule.owner or not isinstance(rule, Event)
            title = ruleset.title(rule.owner if is_shared else rule.key)
            wait = used if limit.every > 1 else 0
            yield Uses(title, max(0, most - used), most, limit.period, wait)
