"""The two input interfaces of a narrated fight: `Dice` for rolls and `Chooser` for choices.

Either may raise an exception to abort the fight. The caller can then reload the earlier scene and
replay with one more answer, since the same answers give the same fight.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from random import Random
from typing import Protocol

from attrs import frozen

from houserule.dsl.text.diagnostics import UsageError


class Dice(Protocol):
    def roll(self, sides: int, purpose: str) -> int: ...


@frozen
class Option:
    """`key` is what one types to pick it."""

    key: str
    label: str
    about: str = ""


@frozen
class Question:
    """`name` is `action`, `target`, or the name of the trait, field or event that asks.

    The answer is an option's key; or one of `numbers`; or, if there are neither, any text.
    `who` is the name of the creature whose choice it is, and `creature` its number.
    """

    name: str
    prompt: str
    creature: int
    default: str
    options: tuple[Option, ...] = ()
    numbers: range | None = None
    who: str = ""

    def accepts(self, answer: str) -> bool:
        if self.numbers is not None:
            return (
                len(answer) < 20
                and answer.removeprefix("-").isdecimal()
                and int(answer) in self.numbers
            )
        return (
            any(answer == option.key for option in self.options) if self.options else bool(answer)
        )


class Reconsider(Exception):
    """A chooser raises this if the state changed while a turn's action was being chosen."""


class Chooser(Protocol):
    def plays(self, creature: int) -> bool:
        """Whether this chooser picks the creature's actions. If not, the tactics do."""

    def answer(self, question: Question) -> str: ...


def stream_key(seed: int, batch: int) -> int:
    """Python gives 5 and -5 the same stream, so the sign goes into the lowest bit of the seed."""
    return ((2 * abs(seed) + (seed < 0)) << 64) + batch


def stream(seed: int, batch: int = 0) -> Random:
    """The generator for a seed. Use only `random()`, which is stable across Python versions."""
    return Random(stream_key(seed, batch))


class SeededDice:
    def __init__(self, seed: int) -> None:
        self._random = stream(seed).random

    def roll(self, sides: int, purpose: str) -> int:
        return int(self._random() * sides) + 1


class GivenDice:
    """Faces that were given beforehand. When they run out, `then` takes over."""

    def __init__(self, faces: Iterable[int], then: Dice) -> None:
        self.faces = deque(faces)
        self.used = 0
        self._then = then

    def roll(self, sides: int, purpose: str) -> int:
        if not self.faces:
            return self._then.roll(sides, purpose)
        face = self.faces.popleft()
        self.used += 1
        if not 1 <= face <= max(sides, 1):
            raise UsageError(
                f"Given die number {self.used} is {face}, but it falls to {purpose}, on a d{sides}."
            )
        return face
