"""A throw of dice that a person makes: how it is asked for, and how the answer is read."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import Factory, define, frozen

from houserule.dsl.model.declarations import Throwing
from houserule.dsl.model.lineup import read_faces
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import spaced, spelt


@frozen
class Goal:
    """What a named roll has to reach, as its rules stand just before the throw."""

    throwing: Throwing
    reads_faces: bool
    bonus: int
    is_under: bool
    needs: int
    lows: tuple[int, ...]

    def in_words(self) -> Iterator[str]:
        if self.throwing.needs is not None:
            what = " successes" * bool(self.throwing.counts)
            what += " in all" * bool(self.bonus and not what)
            yield f"needs {self.needs} or {'less' if self.is_under else 'more'}{what}"
        elif not all(row.outcome[:1].isdigit() for row in self.throwing.rows):
            rows = list(zip(self.throwing.rows, self.lows, strict=True))[1:]
            # Where two rows meet, the higher wins.
            reached = (e for at, e in enumerate(rows) if all(e[1] < n for _, n in rows[at + 1 :]))
            yield ", ".join(f"{low}+ {spaced(row.outcome)}" for row, low in reached)
        if self.bonus:
            yield f"{self.bonus:+} will be added"


@define
class Throw:
    """`count` dice, thrown once more for each point of `advantage`, up or down."""

    sides: int
    count: int = 1
    advantage: int = 0
    explodes: bool = False
    reads_faces: bool = False
    goal: Goal | None = None
    drawn: int = 0
    # Whether the rest of it has been left to the program.
    is_left: bool = False
    # The tries of which only the total was typed.
    totals: list[int] = Factory(list)

    @property
    def takes_total(self) -> bool:
        return self.count > 1 and not self.reads_faces and not self.drawn % self.count

    def prompt(self, purpose: str) -> str:
        tries, count = abs(self.advantage) + 1, self.count
        left = count - self.drawn % count
        dice = f"{left}d{self.sides}" if left > 1 and not self.explodes else f"a d{self.sides}"
        notes = []
        if tries > 1:
            notes.append(f"the {'higher' if self.advantage > 0 else 'lower'} counts")
            is_first = not self.drawn and count == 1 and not self.explodes
            times = " twice" if tries == 2 else f" {spelt(tries)} times"
            dice += times if is_first else f", throw {self.drawn // count + 1} of {tries},"
        if self.explodes:
            dice = f"a d{self.sides}" if self.drawn else dice
            notes.append(f"a {self.sides} is thrown again")
        elif left > 1:
            notes.append("the total, or each die" if self.takes_total else "each die")
        elif count > 1:
            notes.append(f"the last of {count}")
        notes += filter(None, self.goal.in_words() if self.goal else ())
        return f"Roll {dice} for {purpose}" + f" ({'; '.join(notes)})" * bool(notes)

    def numbers(self) -> range:
        count = self.count if self.takes_total else 1
        return range(count, count * self.sides + 1)

    def total_in(self, said: str, is_asked_for: bool) -> int | None:
        """Unless a total `is_asked_for`, a number that could be a face is one."""
        try:
            numbers = read_faces(said)
        except UsageError:
            return None
        if not self.takes_total or len(numbers) != 1:
            return None
        if not is_asked_for and (numbers[0] <= self.sides or numbers[0] not in self.numbers()):
            return None
        if numbers[0] not in self.numbers():
            raise UsageError(
                f"`{said}` is not a total of {self.count}d{self.sides}. Type what the dice add up"
                f" to, from {self.count} to {self.count * self.sides}, or each die's face."
            )
        return numbers[0]

    def faces_for(self, total: int) -> tuple[int, ...]:
        """Any that add up to it."""
        self.totals.append(self.drawn // self.count)
        each, more = divmod(total, self.count)
        return (each + 1,) * more + (each,) * (self.count - more)
