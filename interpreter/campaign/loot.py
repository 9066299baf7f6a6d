"""The commands that find, hand over, share and spend things and money."""

from __future__ import annotations

import re
from itertools import product

from attrs import evolve

from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import listed, singulars
from houserule.interpreter import state
from houserule.interpreter.campaign import traits
from houserule.interpreter.campaign.inventory import contents
from houserule.interpreter.campaign.live_state import PARTY, LiveState
from houserule.interpreter.campaign.lots import PILE, Lot, holders, lots_in
from houserule.interpreter.campaign.packs import is_money
from houserule.interpreter.campaign.prompter import Prompter, Shown
from houserule.interpreter.campaign.transfers import available, move
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.runtime.program import Row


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
    to, source = (to, source) if source else _split(to, "from")
    takers = holders(live, to, form) if to else rows * gains
    givers = holders(live, source, form) if source else rows * (not gains)
    if not (takers if gains else givers):
        raise UsageError(f"There is no trait or counter called `{text}`. For a thing, say: {form}")
    _move_all(prompter, text, givers, takers, is_forced)


def _move_all(
    prompter: Prompter,
    text: str,
    givers: list[Row],
    takers: list[Row],
    is_forced: bool,
    *,
    is_new: bool = False,
) -> None:
    nobody: list[Row | None] = [None]
    for lot, giver, taker in product(lots_in(prompter, text), givers or nobody, takers or nobody):
        move(prompter.live, lot, giver, taker, is_forced, is_new=is_new)


def loot(prompter: Prompter, words: Words) -> None:
    live, trial = prompter.live, words.copy()
    if not words:
        raise Shown(contents(live, live.program.game))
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
    parts = [Lot(lot.name, available(live, lot, pile) // len(rows)) for lot in lots]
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
    return bool(verb and rest) and (not is_trait or is_quoted_thing(live, rest))


def is_quoted_thing(live: LiveState, words: Words) -> bool:
    """Whether they start with a thing that is here, though a trait may be called so too."""
    return words.rest.startswith('"') and any(p.spelling(words.first) for p in live.packs.values())


def is_about_own(live: LiveState, actors: list[Row], words: Words) -> bool:
    """Whether the words are such a verb, and end in a thing that the first actor carries."""
    rest = words.rest.split()[1:]
    names = (" ".join(rest[at:]) for at in range(min(2, len(rest))))
    is_own = any(live.pack(actors[0]).fitting(name) for name in names)
    return is_own and is_verb(live, words) and not live.find(Words(" ".join(rest)))


def by_verb(prompter: Prompter, actors: list[Row], words: Words) -> None:
    """`NAME carry THING` and the like, in a game that has no such action."""
    live, verb = prompter.live, _verb(words.pop())
    words.skip("over")
    gets, form = verb in _GETS, f"NAME {verb} THING"
    text, other = _split(words.rest, "from" if gets else "to")
    if verb in ("pay", "give", "hand") and not other and live.find_all(words) and words:
        # `NAME pay NAME 3 gold`
        text, other = words.rest, words.read_since(text)
    text, price = _split(text, "for") if verb == "buy" else (text, "")
    # What is paid to someone who is not at the table is just gone.
    is_known = other.lower() in PILE or live.find(Words(other))
    others = holders(live, other, form) if is_known or verb in ("give", "hand") else []
    if price:
        _move_all(prompter, price, actors, others, False)
    givers, takers = (others, actors) if gets else (actors, others)
    _move_all(prompter, text, givers, takers, False, is_new=verb == "buy")
