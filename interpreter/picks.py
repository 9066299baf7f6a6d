"""Picks that are made after a creature is: anew each period, or as its count of them grows.

They are made between fights only, so a told fight and an untold one never differ over them.
"""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl import terms as t
from houserule.dsl.model import Pick
from houserule.dsl.wording import capital, spaced
from houserule.interpreter import state
from houserule.interpreter.asking import Asking
from houserule.interpreter.compiler import statements
from houserule.interpreter.compiler.unit import Frame
from houserule.interpreter.muster import evaluate
from houserule.interpreter.program import Program
from houserule.interpreter.runtime import Row
from houserule.interpreter.story import Story

_NONE = "none"


class Picks:
    def __init__(self, program: Program, story: Story, asking: Asking) -> None:
        self._program, self._story, self._asking = program, story, asking

    def renew(self, period: str, who: Row) -> None:
        """Unless someone says otherwise, a creature keeps what it has."""
        for pick in (pick for pick in self._of(who) if pick.period == period):
            old = self._held(who, pick.options)
            new: list[str] = []
            for _ in old if self._program["standing"](who) else ():
                left = [option for option in pick.options if option not in new]
                new.append(self._ask(pick, who, left, next((o for o in old if o in left), left[0])))
            for option in old if new else ():
                if option not in new:
                    self._change(who, pick, option, gains=False)
            for option in (option for option in new if option not in old):
                self._change(who, pick, option, gains=True)

    def top_up(self, who: Row) -> None:
        """Offer each pick that is open. Unless someone says otherwise, an optional one stays so."""
        picks = self._of(who)
        counts = {pick: max(0, evaluate(self._program, pick.count, who)) for pick in picks}
        every = list(dict.fromkeys(option for pick in picks for option in pick.options))
        for pick in picks:
            options = pick.options or every
            due = counts[pick] if pick.options else sum(counts.values())
            for _ in range(min(due, len(options)) - len(self._held(who, options))):
                left = [option for option in options if option not in self._held(who, options)]
                left = [_NONE] * pick.optional + left
                if (choice := self._ask(pick, who, left, left[0])) == _NONE:
                    break
                self._change(who, pick, choice, gains=True)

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
        prompt = capital(spaced(pick.name))
        return symbols.name(
            self._asking.pick(
                pick.name, prompt, who, t.Type.TRAIT, numbers, symbols.number(default)
            )
        )

    def _change(self, who: Row, pick: Pick, option: str, gains: bool) -> None:
        trait = t.Symbol(t.Type.TRAIT, option)
        statement = (
            t.Give(pick.span, trait, t.ME, t.ME) if gains else t.Take(pick.span, trait, t.ME)
        )

        def write(frame: Frame) -> None:
            statements.block(frame.only(me=frame.out.parameter(somebody=True)), (statement,))

        self._program.function(("pick", option, gains), write)(who)
