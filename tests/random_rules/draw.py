"""Random choices, and what can be said at a place in the rules."""

import re
from random import Random

from attrs import frozen

_WORD = re.compile(r"\w+")


def words_in(text):
    return set(_WORD.findall(text))


@frozen
class Place:
    """What can be said where a line stands, beyond what can be said anywhere."""

    people: tuple[str, ...] = ("me",)
    numbers: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    # Statements that only fit here. `{n}`, `{who}`, `{dice}` and `{tag}` stand for such values.
    deeds: tuple[str, ...] = ()
    # The names of numbers that can be written to.
    variables: tuple[str, ...] = ()
    dice: bool = False
    # Whether stats may be read. They may not in what stats rest on, which could be a circle.
    stats: bool = True
    asks_ability: bool = False
    in_event: bool = False
    # The events that a rule here is on.
    events: tuple[str, ...] = ()
    in_trait: bool = False
    # In a block that waits for the end of an event.
    waits: bool = False

    @property
    def has_me(self):
        return "me" in self.people

    @property
    def has_doer(self):
        return self.has_me or "actor" in self.people


class Draw:
    """`unused` are the words that this program does without."""

    def __init__(self, number):
        # Only `random()` is drawn, since Python promises to keep nothing else the same.
        self._random = Random(number).random
        self._names = 0
        self.unused = set()

    def chance(self, probability):
        return self._random() < probability

    def any(self, choices):
        return choices[int(self._random() * len(choices))]

    def one(self, *choices):
        """One that has no unused word. Those that are costly or recursive come as functions."""
        left = list(choices)
        while True:
            choice = left.pop(int(self._random() * len(left)))
            choice = choice() if callable(choice) else choice
            text = " ".join(choice) if isinstance(choice, list) else choice
            if not left or self.unused.isdisjoint(words_in(text)):
                return choice

    def sometimes(self, probability, *choices):
        choice = self.one(*choices) if self.chance(probability) else ""
        return choice if self.unused.isdisjoint(words_in(choice)) else ""

    def name(self, stem):
        self._names += 1
        return f"{stem}{self._names}"
