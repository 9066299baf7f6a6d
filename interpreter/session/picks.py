"""Picks that are made after a creature is: anew each period, or as its count of them grows.

They are made between fights only. `lowering/procedures/picks.py` has the policy for a count.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Pick
from houserule.dsl.text.wording import capital, spaced
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.narration.story import Story
from houserule.interpreter.runtime.program import Program, Row
from houserule.interpreter.runtime.setup import evaluate
from houserule.interpreter.session.asking import Asking

_NONE = "none"


class Picks:
    def __init__(self, program: Program, story: Story, asking: Asking) -> None:
        self._program, self._story, self._asking = program, story, asking
        # Whether the referee lets a creature have what was picked for it, where it need not pick.
        self.approves: Callable[[Row, str], bool] = lambda who, option: True

    def renew(self, period: str, who: Row) -> None:
        """Unless someone says otherwise, a creature keeps what it has."""
        for pick in (pick for pick in self._of(who) if pick.period == period):
            old = self._held(who, pick.options)
            new: list[str] = []
            for _ in old if self._program.standing(who) else ():
                left = [option for option in pick.options if option not in new]
                new.append(self._ask(pick, who, left, next((o for o in old if o in left), left[0])))
            for option in old if new else ():
                if option not in new:
                    self._change(who, option, gains=False)
            for option in (option for option in new if option not in old):
                self._change(who, option, gains=True)

    def top_up(self, who: Row) -> None:
        """Offer each pick that is open. Unless someone says otherwise, an optional one stays so."""
        for pick in self._of(who):
            for _ in range(self.open(who).get(pick, 0)):
                left = [o for o in self.options(who, pick) if not self._held(who, [o])]
                if (choice := self._settle(pick, who, left)) == _NONE:
                    break
                self._change(who, choice, gains=True)

    def open(self, who: Row) -> dict[Pick, int]:
        """How many more a creature may take from each of its picks."""
        picks = self._of(who)
        counts = {pick: max(0, evaluate(self._program, pick.count, who)) for pick in picks}
        found = {}
        for pick in picks:
            options = self.options(who, pick)
            due = counts[pick] if pick.options else sum(counts.values())
            found[pick] = min(due, len(options)) - len(self._held(who, options))
        return {pick: count for pick, count in found.items() if count > 0}

    def options(self, who: Row, pick: Pick) -> list[str]:
        lists = [pick] if pick.options else self._of(who)
        return list(dict.fromkeys(option for each in lists for option in each.options))

    def _settle(self, pick: Pick, who: Row, left: list[str]) -> str:
        if not pick.optional:
            return self._ask(pick, who, left, left[0])
        while True:
            choice = self._ask(pick, who, [_NONE, *left], _NONE)
            if choice == _NONE or self.approves(who, choice):
                return choice

    def _of(self, who: Row) -> tuple[Pick, ...]:
        program = self._program
        is_free = program.clock[state.PHASE] == state.IDLE and who[0]
        return program.ruleset.bundles[self._story.roster.kind(who)].picks if is_free else ()

    def _held(self, who: Row, options: Sequence[str]) -> list[str]:
        return [option for option in options if who[self._program.place(state.holds(option))]]

    def _ask(self, pick: Pick, who: Row, options: list[str], default: str) -> str:
        symbols = self._program.symbols
        if self._asking.chooser is None:
            return default
        numbers = [symbols.number(option) for option in options]
        anew = f", chosen afresh each {spaced(pick.period)}" * bool(pick.period)
        prompt = capital(spaced(pick.name)) + anew
        return symbols.name(
            self._asking.pick(
                pick.name, prompt, who, t.Type.TRAIT, numbers, symbols.number(default)
            )
        )

    def _change(self, who: Row, option: str, gains: bool) -> None:
        key = (entries.give, option, t.ME) if gains else (entries.take, option)
        self._program.function(*key)(who)
