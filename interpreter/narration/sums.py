"""Puts a roll into words: "1 and 4, best of two from Gang Up", "5 - 1 from Injuries = 4"."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from attrs import Factory, define

from houserule.dsl.text.wording import listed, spaced, spelt


@define
class Sum:
    """One roll as it is being made. Each change carries the title of the rule that made it."""

    # Each throw is a list of tries, and each try a list of faces. There are several after a reroll.
    throws: list[list[list[int]]] = Factory(list)
    sides: int = 0
    kept: tuple[int, ...] = ()
    # The die and the faces of each throw. Of dice of several sizes, where each try's throws start.
    lots: list[tuple[int, tuple[int, ...]]] = Factory(list)
    tries: list[int] = Factory(list)
    is_mixed: bool = False
    bonuses: list[tuple[int, str]] = Factory(list)
    remarks: list[str] = Factory(list)
    rerolls: list[str] = Factory(list)
    dice_from: str = ""
    # What stands in for the first throw, and what became of the dice of the last.
    fixed: str = ""
    sifted: list[str] = Factory(list)
    # What the roll needs: set outright, or moved by so much.
    needs: list[str] = Factory(list)
    moves: list[str] = Factory(list)
    # Changes to the total of the current throw, which a reroll discards.
    overrides: list[str] = Factory(list)
    # Of a roll that counts successes: how many it has now, how many each try of each throw had,
    # and the counts that have been reported for what is about to be told.
    count: int | None = None
    counts: list[list[int]] = Factory(list)
    reported: list[int] = Factory(list)
    # Of a reroll that keeps one throw: which it is, what the old one had, and the words for each.
    keeps: str = ""
    earlier: tuple[tuple[int, ...], list[str]] = ((), [])
    choices: dict[int, str] = Factory(dict)

    def add_throw(self, tries: list[list[int]], sides: int, kept: tuple[int, ...]) -> None:
        self.throws.append(tries)
        self.lots.append((sides, kept))
        self.sides, self.kept = sides, kept

    def _join_tries(self, advantage: int) -> None:
        """Dice of several sizes fall one size at a time, and are told as one throw."""
        first, parts = self.tries[0], [slice(*each) for each in pairwise((*self.tries, None))]
        fallen = [[face for (faces,) in self.throws[part] for face in faces] for part in parts]
        kept = [[face for _, faces in self.lots[part] for face in faces] for part in parts]
        pick = max if advantage > 0 else min
        worths = self.reported or [sum(faces) for faces in kept]
        best = kept[worths.index(pick(worths))]
        self.is_mixed = not self.reported or len(self.lots[first:]) > len(parts)
        if self.reported:
            self.counts.append(self.reported)
            self.count, self.reported = pick(worths), []
        sides = self.lots[first][0] if self.lots[first:] else 0
        del self.throws[first:], self.lots[first:], self.tries[:]
        self.add_throw(fallen, sides, tuple(sorted(best, reverse=True)))

    def _keep_one(self, natural: int) -> None:
        word = "better" if self.keeps == "best" else "worse"
        told = (*self.sifted, f"keeping the {word}, {self._worth(natural)}")
        self.choices[len(self.rerolls) - 1] = "".join(f", {each}" for each in told)
        self.sifted.clear()
        if self.count is not None:
            self.count = natural

    def _worth(self, natural: int) -> str:
        return str(natural) if self.count is None else _successes(natural)

    def adjust(self, how: str, outcome: str, amount: int, by: str) -> None:
        source = f" from {by}" if by else ""
        needs = f"{spaced(outcome)} needs" if outcome else "needing"
        if how == "bonus":
            self.bonuses += [(amount, source)] * bool(amount)
        elif how == "try":
            self.tries.append(len(self.throws))
        elif how == "tried":
            self._join_tries(amount)
        elif how == "counted":
            self.reported.append(amount)
        elif how == "stands":
            self.kept, self.overrides = self.earlier
        elif how == "kept":
            self._keep_one(amount)
        elif how == "reroll":
            self.rerolls.append(by)
            self.keeps, self.earlier = outcome, (self.kept, [*self.overrides])
            self.overrides.clear()
            self.sifted.clear()
        elif how in ("best", "worst"):
            self.remarks.append(f"{how} of {spelt(amount)}{source}")
        elif how == "explode":
            self.remarks.append(f"exploding{source}")
        elif how == "double":
            self.remarks.append(f"twice the dice{source}")
        elif how == "natural":
            self.fixed = f"{amount} without a throw{source}"
            self.kept = (amount,)
        elif how == "move":
            self.moves.append(f"{needs} {abs(amount)} {'more' if amount > 0 else 'less'}{source}")
        else:
            self.needs.append(f"{needs} {amount} or {'less' if how == 'most' else 'more'}{source}")

    def sift(
        self, how: str, chosen: Sequence[int], fresh: Sequence[int], left: Sequence[int], by: str
    ) -> bool:
        """Whether it makes any difference."""
        if self.reported:
            self.count = self.reported.pop()
            if not self.throws:
                return False
        if len(left) == len(self.kept) and not fresh:
            return False
        faces, self.kept = listed(map(str, chosen)) or "none", tuple(left)
        what = {"keep": f"keeping {faces}", "drop": f"dropping {faces}"}.get(how)
        what = what or f"{faces} rerolled to {listed(map(str, fresh))}"
        made = self._worth(sum(left) if self.count is None else self.count)
        self.sifted.append(f"{what}{f' by {by}' * bool(by)} to make {made}")
        return True

    def change(self, part: str, now: str, by: str) -> None:
        if part == "natural":
            self.sifted.append(f"counts as {now} from {by}")
        elif part == "total":
            self.overrides.append(f"counts as {now} from {by}")
        elif part == "outcome":
            self.overrides.append(f"overruled by {by}")
        elif part == "dice":
            self.dice_from = by
        else:
            self.remarks.append(f"{now if part == 'die' else f'{spaced(part)} {now}'} from {by}")

    def text(self, natural: int | None = None, total: int | None = None) -> str:
        """With no `total`, the roll as far as it has got."""
        if not self.throws and not self.fixed:
            return ""
        if natural is None:
            natural = sum(self.kept) if self.count is None else self.count
        throws = map(_count, self.throws, self.counts) if self.counts else map(_throw, self.throws)
        text, *later = (*filter(None, [self.fixed]), *throws)
        for index, (by, throw) in enumerate(zip(self.rerolls, later, strict=False)):
            text += f", rerolled by {by} to {throw}{self.choices.get(index, '')}"
        handful = []
        if self.dice_from and self.throws:
            thrown = "other dice" if self.is_mixed else f"{len(self.throws[0][0])}d{self.sides}"
            handful = [f"{thrown} from {self.dice_from}"]
        text = ", ".join((text, *handful, *self.remarks, *self.sifted))
        added = natural + sum(amount for amount, _ in self.bonuses)
        if self.bonuses:
            terms = "".join(
                f" {'+' if n > 0 else '-'} {abs(n)}{source}" for n, source in self.bonuses
            )
            text = (
                f"{natural}{terms} = {added}"
                if text == str(natural)
                else f"{text}; {natural}{terms} = {added}"
            )
        held = [] if total in (None, added) else [f"held to {total}"]
        return ", ".join((text, *(self.overrides or held), *self.needs, *self.moves))


def _throw(tries: list[list[int]]) -> str:
    return listed(
        f"{' + '.join(map(str, faces))} = {sum(faces)}" if len(faces) > 1 else str(sum(faces))
        for faces in tries
    )


def _count(tries: list[list[int]], counts: list[int]) -> str:
    return listed(
        f"{_successes(count)} ({', '.join(map(str, faces)) or 'no dice'})"
        for faces, count in zip(tries, counts, strict=True)
    )


def _successes(count: int) -> str:
    return f"{count} {'success' if count == 1 else 'successes'}"
