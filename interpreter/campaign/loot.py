"""Things and money by name: finding, handing over and spending them.

What nobody carries lies in the loot, which is the pack of the game's own row. Where a game has a
nameable trait, each thing is a copy of it, so the game's own rules say who has room.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import product

from attrs import evolve, frozen

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import BanRole, Event
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import a, bare, is_one_slip, listed, singulars, spelt
from houserule.interpreter import state
from houserule.interpreter.campaign import dice, traits
from houserule.interpreter.campaign.live_state import PARTY, LiveState
from houserule.interpreter.campaign.packs import amount, is_money, one_of
from houserule.interpreter.campaign.prompter import NAME, Prompter, Shown
from houserule.interpreter.campaign.stores import stores_by_name
from houserule.interpreter.campaign.words import Words, number_in, squashed
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row

_LONGEST_NAME, _MOST_KINDS, _MOST_ROOM = 60, 200, 100
_COUNTS = {spelt(number): number for number in range(1, 11)}
_PILE = ("party", "loot", "the party", "the loot")


@frozen
class Lot:
    """So many of a thing; or if it `is_all`, as many as there are."""

    name: str
    count: int = 1
    is_all: bool = False
    # As it was typed, with a space after it.
    article: str = ""


def lot_in(prompter: Prompter, text: str) -> Lot:
    """`a rope`, `50 gold`, `2d6 gems`, `all gold`. In double quotes, a name is as it stands."""
    first, _, rest = re.sub(r"^([0-9]+)(?=[a-ce-z])", r"\1 ", text.strip()).partition(" ")
    is_all = bool(rest) and first.lower() == "all"
    count = number_in(first.replace(",", "")) if rest else None
    if rest and count is None:
        count = _COUNTS.get(first.lower()) or dice.count_in(prompter, first)
    name = text if count is None and not is_all else rest
    name = name.strip(" ,.")
    article = re.match(r"(?i)(an?|the|some|his|her|their) +(?=.)|", name)
    assert article is not None
    name = name[article.end() :]
    if count is not None and not 0 < count <= limits.NUMBER:
        raise UsageError(f"There cannot be {first} of a thing. Say how many, from 1.")
    if not name.startswith('"'):
        _check_spelling(prompter.live, name)
    name = name.strip('" ')
    if not any(map(str.isalpha, name)) or len(name) > _LONGEST_NAME:
        raise UsageError(
            f"Say what, in at most {_LONGEST_NAME} characters, such as: a rope, or 3 torches"
        )
    return Lot(name, count or 1, is_all, article[0].lower())


def _check_spelling(live: LiveState, name: str) -> None:
    """A status or a counter, even a mistyped one, must not end up in someone's pack."""
    typed = "_".join(name.lower().split())
    if any(pack.spelling(name) for pack in live.packs.values() if name):
        return
    rules: dict[str, object] = {**traits.traits_by_name(live), **stores_by_name(live)}
    if any(each in rules for each in singulars(squashed(name))):
        raise UsageError(
            f"The rules have `{name}`, so use `give` and `take`. For a thing that is only called"
            " so, put it in double quotes."
        )
    known = (*map(bare, live.program.reachable.traits()), *stores_by_name(live, numbers_only=True))
    likely = next((each for each in known if len(typed) > 4 and is_one_slip(typed, each)), None)
    if likely and not is_money(name):
        raise UsageError(
            f"There is no trait or counter called `{name}`. Did you mean `{likely}`?"
            " If it is a thing to carry, put it in double quotes."
        )


def lots_in(prompter: Prompter, text: str) -> list[Lot]:
    """Commas part them, and so does an `and` before a count or an article."""
    starts = "|".join(("[0-9]", *(f"{word} " for word in ("a", "an", "the", "some", *_COUNTS))))
    between = rf'(?i)(?:,(?![0-9]{{3}}\b)(?: and )?| and (?={starts}))(?=(?:[^"]*"[^"]*")*[^"]*$)'
    return [lot_in(prompter, each) for each in re.split(between, text) if each.strip()] or [
        lot_in(prompter, text)
    ]


def holders(live: LiveState, text: str, form: str) -> list[Row]:
    """What the party is given as a whole goes into the loot."""
    if text.strip(" .").lower() in _PILE:
        return [live.program.game]
    words = Words(text)
    rows = live.several(words, form)
    words.finish(form)
    return rows


# ---------------------------------------------------------------- Moving


def move(
    live: LiveState,
    lot: Lot,
    giver: Row | None,
    taker: Row | None,
    is_forced: bool = False,
    deed: Callable[[], object] | None = None,
) -> None:
    """A `deed` moves one copy of the nameable trait, which is otherwise just given and taken."""
    pile, trait, name = live.program.game, live.nameable, lot.name
    if giver is None and taker is not pile and live.pack(pile).spelling(name):
        found = live.pack(pile).count(name) if lot.is_all else lot.count
        found = min(found, live.pack(pile).count(name))
        move(live, evolve(lot, count=found), pile, taker, is_forced, deed)
        if found < lot.count:
            move(live, Lot(name, lot.count - found), None, taker, is_forced, deed)
        return
    if giver is taker:
        raise UsageError("That is where it is already.")
    count = _available(live, lot, giver)
    lot = evolve(lot, count=count)
    if giver is not None and count == 1 and live.pack(giver).count(name) > 1:
        name = one_of(live.pack(giver).spelling(name) or name)
        lot = Lot(name, article=a(name).removesuffix(name))
    was_light = giver is not None and live.pack(giver).is_light(name)
    is_light = is_money(name) or is_forced or (was_light and giver is not pile) or not trait
    if taker is not None and live.pack(taker).spelling(name):
        is_light = live.pack(taker).is_light(name)
    if giver is not None:
        live.pack(giver).remove(name, count)
    loser = giver if giver is not pile and not was_light else None
    gainer = taker if taker is not pile and not is_light else None
    if trait and (loser or gainer):
        is_whole = (loser or giver in (None, pile)) and (gainer or taker is None)
        _move_copies(live, lot, loser, gainer, deed if is_whole else None)
    if taker is not None:
        pack = live.pack(taker)
        pack.add(name, count, is_light or (taker is pile and is_money(name)))
        if pack.count(name) > limits.NUMBER or len([*pack]) > _MOST_KINDS:
            raise UsageError("That is more than one place can hold.")
    live.say(_told(live, lot, giver, taker), "loot")


def _available(live: LiveState, lot: Lot, giver: Row | None) -> int:
    if giver is None:
        if lot.is_all:
            raise UsageError(f"The loot has no {lot.name}. Say how many.")
        return lot.count
    there, who = live.pack(giver).count(lot.name), _holder(live, giver)
    if not there:
        has = listed(live.pack(giver).in_words())
        raise UsageError(f"{who} has no {lot.name}." + f" There is {has}." * bool(has))
    if there < lot.count:
        known = live.pack(giver).spelling(lot.name) or lot.name
        raise UsageError(f"{who} has only {'one ' * (there == 1)}{amount(there, known)}.")
    return there if lot.is_all else lot.count


def _move_copies(
    live: LiveState,
    lot: Lot,
    loser: Row | None,
    gainer: Row | None,
    deed: Callable[[], object] | None,
) -> None:
    trait, events = live.nameable, live.session.story.events
    changes = [(row, change) for row, change in ((gainer, 1), (loser, -1)) if row]
    if lot.count > limits.COPIES:
        raise UsageError("That is too many to count one by one. End the line with `anyway`.")
    for done in range(lot.count):
        told, before = len(events), [live.get(row, state.holds(trait)) for row, _ in changes]
        if deed:
            deed()
        for row, change in () if deed else changes:
            key = (entries.give, (trait, t.NOBODY)) if change > 0 else (entries.take, (trait,))
            live.carry_out(*key, row)
        for (row, change), old in zip(changes, before, strict=True):
            if live.get(row, state.holds(trait)) != max(0, old + change):
                why = " ".join(e.text for e in events[told:] if e.kind in ("void", "cancel"))
                raise UsageError(_no_room(live, lot, row, done, why) if change > 0 else why)
        events[told:] = [each for each in events[told:] if each.name != trait]


def _no_room(live: LiveState, lot: Lot, row: Row, done: int, why: str) -> str:
    room = f"room for only {done} of" if done else "no room for"
    return (
        f"{live.name(row)} has {room} {amount(lot.count, lot.name)}. {why} For what takes no room,"
        f" say: give {amount(lot.count, lot.name)} to {live.key(row)} anyway"
    )


def _holder(live: LiveState, row: Row) -> str:
    return "The loot" if row is live.program.game else live.name(row)


def _told(live: LiveState, lot: Lot, giver: Row | None, taker: Row | None) -> str:
    pile, what = live.program.game, amount(lot.count, lot.name)
    what = lot.article * (what == lot.name) + what
    who = giver if taker is None or (taker is pile and giver) else taker
    assert who is not None
    if taker is None:
        text = f"{_holder(live, who)} gives up {what}"
    elif taker is pile:
        text = f"{live.name(who)} puts {what} with the loot" if giver else f"The party finds {what}"
    else:
        source = "" if giver is None else " from the loot" if giver is pile else ""
        source = f" from {live.name(giver)}" if giver and giver is not pile else source
        text = f"{live.name(who)} gets {what}{source}"
    now = live.pack(who).count(lot.name)
    is_news = now != (lot.count if who is taker else 0)
    return text + f", and has {now:,}" * is_news + "."


def gather(live: LiveState, row: Row) -> None:
    """All that it has goes into the loot."""
    for name, count in [*live.pack(row)]:
        live.pack(row).remove(name, count)
        live.pack(live.program.game).add(name, count, is_money(name) or not live.nameable)
        live.say(f"{live.name(row)} leaves {amount(count, name)} for the loot.", "loot")


# ---------------------------------------------------------------- Commands


def _split(text: str, link: str) -> tuple[str, str]:
    """At the last such word that is outside quotes."""
    found = re.fullmatch(rf'(?i)(.*) {link} ((?:[^"]*"[^"]*")*[^"]*)', text)
    return (found[1], found[2]) if found else (text, "")


def give_or_take(
    prompter: Prompter, rows: list[Row], text: str, gains: bool, is_forced: bool
) -> None:
    """`rows` are those who were named before the thing."""
    live = prompter.live
    form = "give THING to NAME" if gains else "take THING from NAME"
    text, to = _split(text, "to") if not rows else (text, "")
    text, source = _split(text, "from") if gains or not rows else (text, "")
    takers = holders(live, to, form) if to else rows * gains
    givers = holders(live, source, form) if source else rows * (not gains)
    if not (takers if gains else givers):
        raise UsageError(f"There is no trait or counter called `{text}`. For a thing, say: {form}")
    _move_all(prompter, text, givers, takers, is_forced)


def _move_all(
    prompter: Prompter, text: str, givers: list[Row], takers: list[Row], is_forced: bool
) -> None:
    nobody: list[Row | None] = [None]
    for lot, giver, taker in product(lots_in(prompter, text), givers or nobody, takers or nobody):
        move(prompter.live, lot, giver, taker, is_forced)


def loot(prompter: Prompter, words: Words) -> None:
    live, trial = prompter.live, words.copy()
    if not words:
        raise Shown(_contents(live, live.program.game))
    rows = live.find_all(trial)
    if trial or not rows:
        _move_all(prompter, words.rest, [], [live.program.game], False)
        return
    if not any([*live.pack(row)] for row in rows):
        raise UsageError(f"There is nothing on {listed(map(live.name, rows))}. Say what is found.")
    for row in rows:
        for name, count in [*live.pack(row)]:
            move(live, Lot(name, count), row, live.program.game)


def share(prompter: Prompter, words: Words) -> None:
    """In equal parts among those who started in the party and stand. What is left over stays."""
    live, pile = prompter.live, prompter.live.program.game
    rows = [r for r in live.party() if live.get(r, state.HOME) == PARTY and live.stands(r)]
    words.skip("the")
    if words and words.rest.lower() != "loot":
        has_count = words.first[:1].isdigit()
        lots = [evolve(lot, is_all=not has_count) for lot in lots_in(prompter, words.rest)]
    else:
        lots = [Lot(name, is_all=True) for name, _ in live.pack(pile) if is_money(name)]
    if not (lots and rows):
        raise UsageError("There is no money in the loot." if rows else "Nobody is here to share.")
    parts = [Lot(lot.name, _available(live, lot, pile) // len(rows)) for lot in lots]
    if not any(part.count for part in parts):
        raise UsageError(f"That is too little to share among {len(rows)}. `give` it to someone.")
    for part, row in product(parts, rows):
        if part.count:
            move(live, part, pile, row)


_GETS = ("carry", "take", "get", "find", "loot", "buy")
_LOSES = ("drop", "discard", "spend", "pay", "lose", "give", "hand")


def _verb(word: str) -> str | None:
    return next((each for each in singulars(word.lower()) if each in (*_GETS, *_LOSES)), None)


def is_verb(live: LiveState, words: Words) -> bool:
    """Whether the words are such a verb, and then something other than a trait."""
    rest = words.copy()
    verb, trait = _verb(rest.pop()), rest.copy()
    is_trait = trait.take(traits.traits_by_name(live)) and trait.first in ("", "to", "from")
    return bool(verb and rest) and not is_trait


def is_about_own(live: LiveState, actors: list[Row], words: Words) -> bool:
    """Whether the words are such a verb, and end in a thing that the first actor carries."""
    rest = words.rest.split()[1:]
    names = (" ".join(rest[at:]) for at in range(min(2, len(rest))))
    is_own = any(live.pack(actors[0]).spelling(name) for name in names)
    return is_own and is_verb(live, words) and not live.find(Words(" ".join(rest)))


def by_verb(prompter: Prompter, actors: list[Row], words: Words) -> None:
    """`NAME carry THING` and the like, in a game that has no such action."""
    live, verb = prompter.live, _verb(words.pop())
    words.skip("over")
    gets, form = verb in _GETS, f"NAME {verb} THING"
    text, other = _split(words.rest, "from" if gets else "to")
    text, price = _split(text, "for") if verb == "buy" else (text, "")
    # What is paid to someone who is not at the table is just gone.
    is_known = other.lower() in _PILE or live.find(Words(other))
    others = holders(live, other, form) if is_known or verb in ("give", "hand") else []
    if price:
        _move_all(prompter, price, actors, others, False)
    _move_all(prompter, text, *((others, actors) if gets else (actors, others)), False)


def inventory(prompter: Prompter, words: Words) -> None:
    live, form = prompter.live, "inventory [NAME]"
    rows = holders(live, words.rest, form) if words.rest.lower() not in ("", "party") else []
    is_held = (r for r in live.program.line if live.get(r, state.SIDE) == PARTY or [*live.pack(r)])
    raise Shown(*(_contents(live, row) for row in rows or [*is_held, live.program.game]))


def _contents(live: LiveState, row: Row) -> str:
    if row is live.program.game:
        return f"Loot: {', '.join(live.pack(row).in_words()) or 'none'}."
    room = room_for(live, row)
    more = "" if room is None else f" Room for {room} more." if room else " No room for more."
    return f"{live.name(row)}: {', '.join(carried(live, row)) or 'nothing'}.{more}"


def carried(live: LiveState, row: Row) -> Iterator[str]:
    """The traits that are of one kind with the nameable one, and then the things."""
    bundles, kind = live.ruleset.bundles, None
    if live.nameable:
        kind = bundles[live.nameable].family[1]
    for name in live.program.reachable.traits() if kind not in (None, "trait") else ():
        if kind in bundles[name].family and (copies := live.unnamed(row, name)):
            yield live.ruleset.title(name) + f" x{copies}" * (copies > 1)
    yield from live.pack(row).in_words()


def room_for(live: LiveState, row: Row) -> int | None:
    """How many more things the rules allow it, if there is an end to that."""
    trait, program = live.nameable, live.program
    bans = program.reachable.bans(BanRole.GAINING, trait) if trait else ()
    tests = [program.function(entries.ban_holds, ban, trait) for ban in bans]
    if not tests:
        return None
    held = live.get(row, state.holds(trait))
    try:
        for room in range(_MOST_ROOM):
            live.put(row, state.holds(trait), held + room)
            if any(test(row) for test in tests):
                return room
        return None
    finally:
        live.put(row, state.holds(trait), held)


# ---------------------------------------------------------------- The game's own actions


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
