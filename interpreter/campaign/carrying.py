"""Lets a game's own action on its nameable trait be taken on a thing by name."""

from __future__ import annotations

from collections.abc import Callable

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare
from houserule.interpreter.campaign import traits
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.lots import Lot, lots_in
from houserule.interpreter.campaign.packs import is_money
from houserule.interpreter.campaign.prompter import NAME, Prompter
from houserule.interpreter.campaign.transfers import move
from houserule.interpreter.campaign.words import Words, squashed
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row


def offering(live: LiveState, event: Event) -> t.Selection | None:
    """The options of an action's one choice, if the nameable trait can be among them."""
    asked = [field.options for field in event.fields if field.options]
    found = asked[0] if len(asked) == 1 and isinstance(asked[0], t.Selection) else None
    return found if found and live.nameable in found.traits else None


def lots_for(prompter: Prompter, event: Event, holder: Row, words: Words) -> list[Lot] | Words:
    """The things that an action is taken on; or if it is a trait, the words that name that."""
    live, options = prompter.live, offering(prompter.live, event)
    assert options is not None
    prompt, pack = f"{event.label.title}: which one", live.pack(holder)
    if not words and options.owner and [*pack]:
        held = (name for name in options.traits if live.unnamed(holder, name))
        menu = [Option(bare(name), live.ruleset.title(name)) for name in held]
        named = {"_".join(name.lower().split()): name for name, _ in pack}
        menu += (Option(key, name) for key, name in named.items())
        answer = prompter.answer(Question("thing", prompt, holder[0], menu[0].key, tuple(menu)))
        if answer in named:
            return [Lot(named[answer], is_all=is_money(named[answer]))]
        return Words(answer)
    if not words and not options.owner and live.is_guided:
        usual = bare(live.nameable)
        question = Question(NAME, f"{event.label.title}: what", holder[0], usual)
        words = Words(prompter.answer(question))
    trial = words.copy()
    trial.number()
    trial.skip("a", "an", "the")
    table = traits.traits_by_name(live)
    typed = squashed(trial.rest)
    is_start = len(typed) > 2 and any(bare(name).startswith(typed) for name in options.traits)
    if not trial or is_start or typed in table or typed.removesuffix("s") in table:
        return words
    return lots_in(prompter, words.rest)


def by_action(
    live: LiveState,
    event: Event,
    lot: Lot,
    actor: Row,
    target: Row | None,
    deed: Callable[[], None],
) -> None:
    """Whose traits the action offers says which way the thing goes."""
    options = offering(live, event)
    assert options is not None
    if event.target and target is None:
        raise UsageError(f"Say who else. The form is: NAME {bare(event.key)} THING to NAME")
    if options.owner is None:
        move(live, lot, None, target or actor, deed=deed)
    elif t.is_local(options.owner, "target"):
        move(live, lot, target, actor, deed=deed)
    else:
        move(live, lot, actor, target, deed=deed)
