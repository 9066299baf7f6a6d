"""The buttons for what can be done now. Each stands for a line that could have been typed."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from houserule.dsl.english.phrases import first_sentence
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event
from houserule.dsl.text.wording import bare, capital, spaced
from houserule.interpreter.campaign import answers, deeds, guidance, orders
from houserule.interpreter.campaign.commands import command_in
from houserule.interpreter.campaign.dice_source import ROLL
from houserule.interpreter.campaign.live_state import PLAYED, LiveState
from houserule.interpreter.campaign.options import about_question
from houserule.interpreter.campaign.packs import amount, is_money, one_of
from houserule.interpreter.campaign.prompter import DIE
from houserule.interpreter.campaign.status import key_values, open_picks
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.asking import Offer, Tags

_MOST_NUMBERS, _MOST_ORDERS = 20, 6


@frozen
class Choice:
    """A `line` that ends in a space is for the command line, where it is to be finished."""

    label: str
    line: str
    about: str = ""
    is_suggested: bool = False


@frozen
class Prompt:
    """`leading` are whole orders, or else what comes before the other `choices`.

    With a `field`, the answer can be typed into one that has that label. `afterwards` are the free
    actions that a turn goes on to only if it is told to.
    """

    title: str
    leading: tuple[Choice, ...] = ()
    choices: tuple[Choice, ...] = ()
    field: str = ""
    default: str = ""
    is_text: bool = False
    is_turn: bool = False
    is_choice: bool = False
    afterwards: tuple[str, ...] = ()
    can_go_back: bool = False
    takes_homebrew: bool = False
    about: str = ""


def prompt_for(live: LiveState, question: Question) -> Prompt:
    return evolve(_asking(live, question), about=about_question(live, question))


def _asking(live: LiveState, question: Question) -> Prompt:
    title, offer = answers.addressed(question), live.offer
    can_go_back = not live.fight or (offer is not None and question.name != "action")
    if answers.is_text(question):
        return Prompt(
            title, field="Answer", default=question.default, is_text=True, can_go_back=can_go_back
        )
    if (numbers := question.numbers) is not None:
        is_die, are_few = question.name == DIE, len(numbers) <= _MOST_NUMBERS
        shown = numbers if are_few else () if is_die else (int(question.default),)
        return Prompt(
            title,
            (Choice("Roll it for me", ROLL, is_suggested=True),) * is_die,
            tuple(Choice(str(n), str(n), is_suggested=str(n) == question.default) for n in shown),
            is_choice=not is_die,
            field="" if are_few else f"From {numbers[0]:,} to {numbers[-1]:,}",
            can_go_back=can_go_back,
        )
    is_turn = offer is not None and question.name == "action"
    leading = tuple(_orders(live, question, offer)) if offer and is_turn else ()
    # An optional pick has no favourite.
    is_open = leading or question.default == "none"
    suggested = (
        "" if is_open else offer.names[offer.plan] if offer and is_turn else question.default
    )
    choices = (
        Choice(
            capital(option.label),
            # An option that is called as a command is, goes by its number.
            str(number) if command_in(live, option.key, question)[0] else option.key,
            option.about,
            option.key == suggested,
        )
        for number, option in enumerate(question.options, 1)
    )
    return Prompt(
        title,
        leading,
        tuple(choices),
        is_turn=is_turn,
        is_choice=True,
        afterwards=tuple(orders.afterwards(live, question)),
        can_go_back=can_go_back,
        takes_homebrew=guidance.takes_homebrew(live, question),
    )


def _orders(live: LiveState, question: Question, offer: Offer) -> Iterator[Choice]:
    """What the tactics would do to a target, and the same on each other target if there are few."""
    targets = {target[0]: target for target, _ in offer.ways.get(offer.plan, ())}
    for target in (each for each in targets.values() if each[0]):
        tags = orders.usual_tags(live, offer, offer.plan, target)
        choice = order(live, question, offer, offer.plan, (target, tags), has_tags=False)
        if choice.is_suggested or len(targets) <= _MOST_ORDERS:
            yield choice


def order(
    live: LiveState,
    question: Question,
    offer: Offer,
    key: str,
    way: tuple[Row, Tags],
    *,
    has_tags: bool,
) -> Choice:
    (target, tags), title = way, live.ruleset.events[key].label.title
    line = orders.written(live, offer.names[key], target, tags)
    label = f"{title}: {live.name(target)}" if target[0] else title
    return Choice(
        label + f" ({', '.join(map(spaced, tags))})" * bool(tags and has_tags),
        f"{live.key(offer.actor)} {line}" if command_in(live, line, question)[0] else line,
        is_suggested=line == question.default,
    )


def prompt_between_fights(live: LiveState) -> Prompt:
    picks = (
        Choice(f"{live.name(row)}: {', '.join(due)}", f"/pick {live.key(row)}")
        for row in live.party()
        if (due := open_picks(live, row))
    )
    with live.program.guarded():
        actions = {each.line: each for each in _downtime(live)} if live.party() else {}
    return Prompt("Between fights", tuple(picks), tuple(actions.values()))


def _downtime(live: LiveState) -> Iterator[Choice]:
    seen = []
    for action in guidance.usable(live):
        # A referee's action that is `like` another, with the same body, is another word for it.
        if deeds.is_referees(action) and _places_of(action) in seen:
            continue
        seen.append(_places_of(action))
        name, about = bare(action.key), first_sentence(action.label.about)
        actors = [live.program.nobody] if deeds.is_referees(action) else live.party()
        able = [row for row in actors if any(live.session.asking.ways(action, row))]
        if able and not command_in(live, name, None)[0]:
            yield Choice(action.label.title, name, about)
        elif able and able[0][0]:
            yield Choice(action.label.title, f"{live.key(able[0])} {name}", about)
        elif _is_on_an_enemy(action):
            yield Choice(f"{action.label.title}\u2026", f"{name} ", about)


def _places_of(action: Event) -> tuple[object, ...]:
    return tuple(each.span for each in action.body) or (action.key,)


def _is_on_an_enemy(action: Event) -> bool:
    """Between fights, one can be named who is not yet here."""
    return any(isinstance(e, t.Fits) and e.adjective == "enemy" for e in t.walk(action.target))


def rulings_on(live: LiveState, row: Row) -> Iterator[Choice]:
    """What the referee can say of one creature."""
    key = live.key(row)
    for event in guidance.startable(live):
        needs_actor = t.mentions((event.fields, event.condition), "me", "actor")
        needs_actor |= not event.amount and t.has_chance(event.body)
        needs_dice = any(field.type is t.Type.DICE for field in event.fields)
        if event.target and not (needs_actor or needs_dice):
            line = f"{event.key} {key}" + " by " * bool(event.amount)
            label = event.label.title + "\u2026" * bool(event.amount)
            yield Choice(label, line, first_sentence(event.label.about))
    yield Choice("Give\u2026", f"/give {key} ", "A status, a trait, a thing or money.")
    yield Choice("Take\u2026", f"/take {key} ")
    yield Choice("Rename\u2026", f"/rename {key} to ")
    if live.get(row, PLAYED):
        yield Choice("Leave to the tactics", f"/release {key}")
    else:
        yield Choice("Play by hand", f"/control {key}")
    yield Choice("Flee", f"/flee {key}") if live.fight else Choice("Remove", f"/remove {key}")


def transfers_of(live: LiveState, row: Row) -> Iterator[Choice]:
    """One of a thing at a time, and all of a sort of money."""
    for holder, label, form in (
        (live.program.game, "Pick up {}", '/give {} "{}" from loot to {}'),
        (row, "Put down {}", '/give {} "{}" from {} to loot'),
    ):
        for name, count in live.pack(holder):
            if not is_money(name) and count > 1:
                name, count = one_of(name), 1
            yield Choice(label.format(amount(count, name)), form.format(count, name, live.key(row)))


def counters_of(live: LiveState, row: Row) -> dict[str, str]:
    """The pools and counters that are worth a look, in words, by the names that `set` takes."""
    shown, stores = key_values(live, row), live.ruleset.stores
    kept = (stores[key] for key in shown if stores[key].is_stored and not stores[key].is_keyed)
    return {store.label.name: shown[store.key] for store in kept if store.type is t.Type.NUMBER}
