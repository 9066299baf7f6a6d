"""Puts a roll into words: "1 and 4, best of two from Gang Up", "5 - 1 from Injuries = 4"."""

from __future__ import annotations

from attrs import Factory, define

from houserule.dsl.wording import listed, spaced, spelt


@define
class Sum:
    """One roll as it is being made. Each change carries the title of the rule that made it."""

    # Each throw is a list of tries, and each try a list of faces. There are several after a reroll.
    throws: list[list[list[int]]] = Factory(list)
    sides: int = 0
    kept: tuple[int, ...] = ()
    bonuses: list[tuple[int, str]] = Factory(list)
    remarks: list[str] = Factory(list)
    rerolls: list[str] = Factory(list)
    # Changes to the total of the throw in hand, which a reroll sweeps away.
    overrides: list[str] = Factory(list)

    def adjust(self, how: str, outcome: str, amount: int, by: str) -> None:
        source = f" from {by}" if by else ""
        row = spaced(outcome) or "it"
        if how == "bonus":
            self.bonuses += [(amount, source)] * bool(amount)
        elif how == "reroll":
            self.rerolls.append(by)
            self.overrides.clear()
        elif how in ("best", "worst"):
            self.remarks.append(f"{how} of {spelt(amount)}{source}")
        elif how == "explode":
            self.remarks.append(f"exploding{source}")
        elif how == "move":
            self.remarks.append(
                f"{row} needs {abs(amount)} {'more' if amount > 0 else 'less'}{source}"
            )
        else:
            self.remarks.append(
                f"{row} needs {amount} or {'less' if how == 'most' else 'more'}{source}"
            )

    def text(self, natural: int | None = None, total: int | None = None) -> str:
        """With no `total`, the roll as far as it has got."""
        if not self.throws:
            return ""
        natural = sum(self.kept) if natural is None else natural
        text = _throw(self.throws[0])
        for by, throw in zip(self.rerolls, self.throws[1:], strict=False):
            text += f", rerolled by {by} to {_throw(throw)}"
        text = ", ".join((text, *self.remarks))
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
        if self.overrides:
            return ", ".join((text, *self.overrides))
        return text if total in (None, added) else f"{text}, held to {total}"


def _throw(tries: list[list[int]]) -> str:
    return listed(
        f"{' + '.join(map(str, faces))} = {sum(faces)}" if len(faces) > 1 else str(sum(faces))
        for faces in tries
    )
