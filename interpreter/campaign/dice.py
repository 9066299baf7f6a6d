"""The commands `dice` and `roll`: who rolls, and the referee's own rolls."""

from __future__ import annotations

import re

from attrs import evolve

from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import listed, suggest
from houserule.interpreter.campaign import orders
from houserule.interpreter.campaign.actions import events_by_name
from houserule.interpreter.campaign.dice_source import faces_in
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.campaign.saved import Typed
from houserule.interpreter.campaign.throws import Throw
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.lowering import entries

_DICE = re.compile(r"([0-9]{0,4})d([0-9]{1,4})(?:([-+][0-9]{1,6}))?", re.IGNORECASE)
_WHOSE_DICE: dict[str, Typed] = {"typed": "all", "rolled": "none", "players": "players"}


def dice(prompter: Prompter, words: Words) -> None:
    live = prompter.live
    if mode := words.take(_WHOSE_DICE):
        words.finish("dice typed, dice players, dice rolled, or dice 4, 6, 1")
        live.dice = evolve(live.dice, typed=mode, given=())
    elif words and not any(map(str.isdigit, words.rest)):
        raise UsageError(
            f"Dice cannot be `{words.rest}`. {suggest(words.first, _WHOSE_DICE, 'ways')}"
        )
    elif words:
        live.dice = evolve(live.dice, given=(*live.dice.given, *faces_in(words.rest)))
        prompter.dice_source.is_fresh = False
    live.mention(about_dice(live))


def about_dice(live: LiveState) -> str:
    who = {
        "none": "The program rolls the dice.",
        "players": "The party's dice are typed in, and the program rolls the rest.",
        "all": "All dice are typed in.",
    }[live.dice.typed]
    waiting = listed(map(str, live.dice.given))
    return f"{who} The next will show {waiting}." if waiting else who


def roll(prompter: Prompter, words: Words) -> None:
    live, form = prompter.live, "roll 2d6, or roll ROLL for NAME [against NAME]"
    if total_of(prompter, words.rest.replace(" ", "")) is not None:
        return
    rolls = [event for event in live.ruleset.events.values() if event.throwing]
    event = words.take(events_by_name(rolls))
    if event is None:
        hint = suggest(words.first.lower(), [each.key for each in rolls], "rolls")
        raise UsageError(f"The form is: {form}. {hint}".strip())
    words.skip("for")
    rows = live.several(words, form)
    target = live.one(words, form) if words.skip(*orders.AT) else live.program.nobody
    for row in rows:
        with prompter.answering(words):
            live.carry_out(entries.roll, (event,), row, target)


def count_in(prompter: Prompter, text: str) -> int | None:
    """How many there are, if the text is dice. There is at least one."""
    total = total_of(prompter, text, is_left=prompter.live.dice.typed != "all")
    return None if total is None else max(1, total)


def total_of(prompter: Prompter, text: str, is_left: bool = False) -> int | None:
    """Roll them, if the text is dice. Those that are left to the program are not asked for."""
    if (plain := _DICE.fullmatch(text)) is None:
        return None
    count, sides, bonus = int(plain[1] or 1), int(plain[2]), int(plain[3] or 0)
    if not (0 < count <= limits.DICE_IN_A_THROW and 0 < sides <= limits.DIE_SIDES):
        raise UsageError(
            f"Roll from 1 to {limits.DICE_IN_A_THROW:,} dice,"
            f" of 1 to {limits.DIE_SIDES:,} sides each."
        )
    with prompter.live.throwing(throw := Throw(sides, count, is_left=is_left)):
        faces = [prompter.roll(sides, "the referee") for _ in range(count)]
    faces = [sum(faces)] if throw.totals else faces
    extra = f" {'+' if bonus > 0 else '-'} {abs(bonus)}" * bool(bonus)
    worked, total = " + ".join(map(str, faces)) + extra, sum(faces) + bonus
    worked += f" = {total}" * (len(faces) > 1 or bool(bonus))
    prompter.live.say(
        f"{count}d{sides}{extra} comes up {worked}.", "roll", faces=faces, total=total
    )
    return total
