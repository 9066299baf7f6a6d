"""Reads which things a line names, how many of each, and who holds them."""

from __future__ import annotations

import re

from attrs import frozen

from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare, is_one_slip, singulars, spelt
from houserule.interpreter.campaign import dice, traits
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.packs import is_money
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.campaign.stores import stores_by_name
from houserule.interpreter.campaign.words import Words, number_in, squashed
from houserule.interpreter.runtime.program import Row

_LONGEST_NAME = 60
_COUNTS = {spelt(number): number for number in range(1, 11)}
PILE = ("party", "loot", "the party", "the loot")


@frozen
class Lot:
    """So many of a thing; or if it `is_all`, as many as there are."""

    name: str
    count: int = 1
    is_all: bool = False
    # As it was typed, with a space after it.
    article: str = ""
    is_quoted: bool = False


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
    if not (is_quoted := name.startswith('"')):
        _check_spelling(prompter.live, name)
    name = name.strip('" ')
    if not any(map(str.isalpha, name)) or len(name) > _LONGEST_NAME:
        raise UsageError(
            f"Say what, in at most {_LONGEST_NAME} characters, such as: a rope, or 3 torches"
        )
    return Lot(name, count or 1, is_all, article[0].lower(), is_quoted)


def _check_spelling(live: LiveState, name: str) -> None:
    """A status or a counter, even a mistyped one, must not end up in someone's pack."""
    typed = "_".join(name.lower().split())
    if any(pack.spelling(name) for pack in live.packs.values() if name):
        return
    rules: dict[str, object] = {**traits.traits_by_name(live), **stores_by_name(live)}
    if any(each in rules for each in singulars(squashed(name))):
        raise UsageError(
            f"The rules have `{name}`, so use `give {name} to NAME` or `take {name} from NAME`."
            " For a thing that is only called so, put it in double quotes."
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
    if text.strip(" .").lower() in PILE:
        return [live.program.game]
    words = Words(text)
    rows = live.several(words, form)
    words.finish(form)
    return rows
