"""What a creature carries by name. No rule reads the names."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import Factory, define

from houserule.dsl.text.wording import plural, singular, singulars
from houserule.interpreter.campaign.words import squashed

# The tag of the trait that stands for each named thing, so that rules can count them.
NAMEABLE = "nameable"
_COINS = frozenset({"coin", "piece"})
_MONEY = frozenset((
    "money", "cash", "coin", "credit", "dollar", "penny", "pence", "shilling", "ducat", "florin",
    "copper", "silver", "gold", "electrum", "platinum", "cp", "sp", "gp", "ep", "pp",
))  # fmt: skip


def _words(name: str) -> list[str]:
    """`gold pieces` are the same as `gold`."""
    *most, last = map(squashed, name.split())
    return most if singular(last) in _COINS and most and most[-1] in _MONEY else [*most, last]


def is_money(name: str) -> bool:
    return singular(_words(name.partition(" of ")[0])[-1]) in _MONEY


def _is_same(one: str, other: str) -> bool:
    ours, theirs = _words(one), _words(other)
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all({*singulars(a)} & {*singulars(b)} for a, b in pairs)


def _short_forms(name: str) -> Iterator[str]:
    """Each keeps the noun, so `gold` is not short for `gold ring`."""
    head, of, rest = name.partition(" of ")
    words = head.split()
    for at in range(len(words)):
        yield from (" ".join(words[at:]) + end for end in ("", of + rest))


def _inflected(name: str, change: Callable[[str], str]) -> str:
    head, of, rest = name.partition(" of ")
    return change(head) + of + rest


def one_of(name: str) -> str:
    return name if is_money(name) else _inflected(name, singular)


def amount(count: int, name: str) -> str:
    """`rope`, `3 torches`, `50 gold`."""
    if is_money(name):
        return f"{count:,} {name}"
    if count == 1:
        return name
    return f"{count:,} {_inflected(name, lambda n: n if n.endswith('s') else plural(n))}"


@define
class Pack:
    """Each of `things` is a copy of the game's nameable trait. What is in the `purse` is not."""

    things: dict[str, int] = Factory(dict)
    purse: dict[str, int] = Factory(dict)

    def __iter__(self) -> Iterator[tuple[str, int]]:
        yield from self.things.items()
        yield from self.purse.items()

    def in_words(self) -> list[str]:
        return [amount(count, name) for name, count in self]

    def spelling(self, name: str) -> str | None:
        return next((each for each, _ in self if _is_same(each, name)), None)

    def fitting(self, name: str) -> list[str]:
        """Those that a name could be short for, as `key` is for `rusty key`."""
        return [each for each, _ in self if any(_is_same(name, s) for s in _short_forms(each))]

    def count(self, name: str) -> int:
        return dict(self).get(self.spelling(name) or "", 0)

    def is_light(self, name: str) -> bool:
        return self.spelling(name) in self.purse

    def add(self, name: str, count: int, is_light: bool) -> None:
        place, known = self.purse if is_light else self.things, self.spelling(name)
        # The plural that someone typed is better than a guess at it.
        is_better = count > 1 and self.count(name) == 1
        total = (place.pop(known) if known and is_better else place.get(known or "", 0)) + count
        place[name if is_better else known or name] = total

    def remove(self, name: str, count: int) -> None:
        known = self.spelling(name) or name
        place = self.purse if known in self.purse else self.things
        place[known] -= count
        if place[known] == 1:
            place[one_of(known)] = place.pop(known)
        elif not place[known]:
            del place[known]

    def trim(self, most: int) -> list[str]:
        """Drop the newest things until there are only so many, and say which."""
        lost = []
        while sum(self.things.values()) > most:
            name = next(reversed(self.things))
            lost.append(one_of(name) if self.things[name] > 1 else name)
            self.remove(name, 1)
        return lost
