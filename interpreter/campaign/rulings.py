"""The referee's commands for giving and taking traits and counters.

These fire the rules as any other change does. `anyway` bypasses the rules.
"""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign import loot, setting, traits
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.campaign.stores import store_for, stores_by_name
from houserule.interpreter.campaign.words import Words, squashed
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.state.sheets import copies, hold


def give(prompter: Prompter, words: Words) -> None:
    _give_or_take(prompter, words, gains=True)


def take(prompter: Prompter, words: Words) -> None:
    _give_or_take(prompter, words, gains=False)


def _give_or_take(prompter: Prompter, words: Words, gains: bool) -> None:
    live = prompter.live
    link = "to" if gains else "from"
    form = f"{'give' if gains else 'take'} [NUMBER] TRAIT {link} NAME"
    words, is_forced = setting.without_anyway(words)
    known = live.program.reachable.traits()
    counters = stores_by_name(live, numbers_only=True)
    things = {name: store.key for name, store in counters.items()} | traits.traits_by_name(live)
    things = {f"{name}s": key for name, key in things.items()} | things
    words.skip(link)
    # `give wolf fury` names a creature first, and `give wolf fury to ann` a trait.
    trial = words.copy()
    is_thing_first = trial.take(things) and (trial or not live.find(words.copy()))
    rows = [] if is_thing_first else _named_first(live, words, link)
    if _is_loot(live, words, things):
        loot.give_or_take(prompter, rows, words.rest, gains, is_forced)
        return
    count = words.number()
    words.skip("a", "an", "the")
    line = words.rest
    if not (thing := traits.with_values(live, words) or words.take(things)):
        if store := words.copy().take(stores_by_name(live)):
            name = store.label.name + "(KEY)" * store.is_keyed
            raise UsageError(
                f"`{store.label.name}` is changed with `set`: set NAME {name} to VALUE"
            )
        raise UsageError(f"Say what. The form is: {form}")
    typed = words.read_since(line)
    if thing in live.ruleset.bundles:
        traits.check_whole(live, thing)
    words.skip(link)
    rows = rows or live.several(words, form)
    if gains and words.first.lower() in ("for", "until"):
        raise UsageError(
            f"What is given lasts as long as its rules say, so leave out `{words.rest}`."
            " To end it sooner, `take` it."
        )
    words.finish(form)
    count = 1 if count is None else count
    if not 0 < count <= (limits.COPIES if thing in known else limits.NUMBER):
        raise UsageError(f"{count} cannot be {'given' if gains else 'taken'}.")
    for row in rows:
        if thing not in known:
            store = store_for(live, row, squashed(thing.rpartition(".")[2]))
            setting.shift(live, row, store, count if gains else -count, is_forced)
            continue
        trait = traits.own_trait(live, row, thing, typed)
        stacks = "stacks" in live.ruleset.bundles[trait].flags
        for _ in range(count if stacks else 1):
            _change(live, row, trait, gains, is_forced, is_alone=len(rows) == 1)


def _named_first(live: LiveState, words: Words, link: str) -> list[Row]:
    """In `give orc head to ann`, the orc is no one who is given anything."""
    trial = words.copy()
    rows = live.find_all(trial)
    whom = Words(trial.rest.lower().rpartition(f" {link} ")[2])
    is_thing = rows and f" {link} " in trial.rest.lower() and live.find_all(whom) and not whom
    return [] if is_thing else live.find_all(words)


def _is_loot(live: LiveState, words: Words, known: dict[str, str]) -> bool:
    """Whether the words name something that the rules do not, though it may start as one does."""
    trial = words.copy()
    trial.number()
    trial.skip("a", "an", "the")
    if not trial or traits.with_values(live, trial.copy()):
        return False
    if loot.is_quoted_thing(live, trial):
        return True
    if trial.rest.startswith('"') and not trial.copy().take(known):
        return True
    if not (trial.take(known) or trial.take(stores_by_name(live))):
        return True
    is_over = not trial or trial.first.lower() in ("to", "from", "for", "until")
    return not (is_over or "(" in words.rest or live.find(trial)) and len(trial) > 2


def _change(
    live: LiveState, row: Row, trait: str, gains: bool, is_forced: bool, is_alone: bool
) -> None:
    name, bundle, column = live.name(row), live.ruleset.bundles[trait], state.holds(trait)
    title, events = bundle.label.title, live.session.story.events
    before, told = live.get(row, column), len(events)
    refusal = ""
    if not gains and not before:
        refusal = f"{name} does not have {title}."
    elif gains and before and "stacks" not in bundle.flags and not bundle.durations:
        refusal = f"{name} has {title} already."
    elif is_forced:
        _force(live, row, trait, gains)
    else:
        if gains:
            live.carry_out(entries.give, (trait, t.NOBODY), row)
        else:
            live.carry_out(entries.take, (trait,), row)
        stopped = [event for event in events[told:] if event.kind in ("void", "cancel")]
        if stopped and live.get(row, column) == before:
            refusal = f"{' '.join(e.text for e in stopped)} To overrule that, add `anyway`."
            del events[told:]
    if refusal and is_alone:
        raise UsageError(refusal)
    if refusal or len(events) == told or is_forced:
        live.say(refusal or f"{name} {'gains' if gains else 'loses'} {title}.")


def _force(live: LiveState, row: Row, trait: str, gains: bool) -> None:
    if gains:
        sheet = live.program.sheet(row)
        if trait in live.program.reachable.aged and not copies(sheet, trait):
            ages = (live.get(row, column) for column in sheet if column[0] == "recency")
            sheet[state.recency(trait)] = max(ages, default=0) + 1
        hold(live.ruleset, sheet, [trait])
        for column, cell in sheet.items():
            live.put(row, column, cell)
        for pool in live.program.reachable.pools():
            if pool.owner in live.ruleset.implied(trait):
                live.put(row, state.stored(pool.key), limits.NUMBER)
    else:
        live.put(row, state.holds(trait), live.get(row, state.holds(trait)) - 1)
        if not live.get(row, state.holds(trait)):
            live.program.function(entries.forget, trait)(row)
    live.changed(row)
