"""A hint: each answer to the waiting question, with the chance to win that it leaves.

Each answer is played to the end of the slot, and the fight is sampled from there. The dice of the
slot are read off a point from 0 to 1, as in arithmetic coding, so every way that they can fall is a
stretch of that line. A stretch of a stratum or more is weighed exactly. Of the others, one is drawn
for each stratum.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import pairwise
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

from attrs import frozen

from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign import fights, orders
from houserule.interpreter.campaign.dice_source import DiceSource
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import DIE, Prompter
from houserule.interpreter.campaign.saved import Moment
from houserule.interpreter.campaign.table import Table
from houserule.interpreter.odds.estimate import Z_95, Progress
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Task
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.state import Scene

# In told plays of a slot for all the answers, and in strata for each.
_PLAYS, _FEWEST_STRATA, _MOST_STRATA = 900, 16, 128
# In creatures times fights, for each answer.
_SAMPLED = 60_000
_MOST_NUMBERS, _BITS = 12, 256


@frozen
class Hint:
    """`answer` can be sent as it stands. `error` is the 95% margin of the chance to `win`.

    `down` is how many of the side are not standing when the fighting stops, on average.
    """

    answer: str
    win: float
    error: float
    down: float

    def in_words(self) -> str:
        chance = f"{self.win:.1%}"
        if chance not in ("100.0%", "0.0%"):
            chance += f" \xb1 {ceil(1000 * self.error) / 10:.1f}"
        # Only what is certain is said to be.
        elif doubt := ceil(1000 * (min(self.win, 1 - self.win) + self.error)) / 1000:
            chance = f">{1 - doubt:.1%}" if round(self.win) else f"<{doubt:.1%}"
        return f"{chance}, with {self.down:.2f} down"


class _Worth(NamedTuple):
    win: float
    variance: float
    down: float


class _End(NamedTuple):
    """`key` stands for the state at the end of the slot. If the fight is over, it is a `_Worth`."""

    key: Hashable
    weight: float
    is_exact: bool


class _DiceAt(DiceSource):
    """After the dice that were thrown already, those of the stretch that a point is in."""

    def __init__(self, seed: int, prompter: Prompter, point: Fraction) -> None:
        super().__init__(seed)
        self._prompter, self._point = prompter, point
        self.start, self.width = Fraction(0), Fraction(1)

    def next_face(self, live: LiveState, sides: int) -> int:
        return self.drawn(live, sides) if self._is_new else super().next_face(live, sides)

    def drawn(self, live: LiveState, sides: int) -> int:
        if not self._is_new:
            return super().drawn(live, sides)
        self.width /= max(sides, 1)
        below = int((self._point - self.start) / self.width)
        self.start += below * self.width
        return below + 1

    @property
    def _is_new(self) -> bool:
        return self._prompter.script.is_fresh


def hints_at(table: Table, moment: Moment, seed: int, progress: Progress | None) -> list[Hint]:
    """The best first. Of two that win alike, that is the one that leaves fewer down."""
    question = table.play(moment, seed).question
    live = table.live
    if question is None or moment.fight is None or moment.fight.phase == "ending":
        raise UsageError("A hint is for a choice in a fight, and none is waiting.")
    answers = list(dict.fromkeys(_answers(live, question)))
    side = live.get(live.program.rows[question.creature], state.SIDE)
    fights_each = max(500, _SAMPLED // len(live.program.line))
    strata = max(_FEWEST_STRATA, min(_MOST_STRATA, _PLAYS // len(answers)))
    slot = _Slot(table, moment, seed, side)
    ends = {}
    for done, answer in enumerate(answers):
        if progress:
            progress(done, 2 * len(answers))
        ends[answer] = list(slot.ends(answer, 1 << strata.bit_length() - 1))
    weights: Counter[Hashable] = Counter()
    for own in ends.values():
        weights |= _weights(own, fights_each)
    worths: dict[Hashable, _Worth] = {key: key for key in weights if isinstance(key, _Worth)}
    scenes = live.program.staged(*slot.scenes.values()) if slot.scenes else []
    for done, (key, scene) in enumerate(zip(slot.scenes, scenes, strict=True)):
        if progress:
            progress(len(scenes) + done, 2 * len(scenes))
        count = weights[key]
        tally = Sampler(live.ruleset, scene).play(done, Task(0, count))
        # One more win and one more loss keep the margin honest where every fight went one way.
        likely = (tally.wins[side] + 1) / (count + 2)
        down = sum(tally.drops[at] for at in slot.own) / count
        worths[key] = _Worth(tally.wins[side] / count, likely * (1 - likely) / count, down)
    return sorted(_merged(ends, worths), key=lambda hint: (-round(hint.win, 3), hint.down))


def _answers(live: LiveState, question: Question) -> Iterator[str]:
    if question.name == DIE or not (question.options or question.numbers):
        raise UsageError("There is no choice to weigh here. `odds` says how the fight stands.")
    yield question.default
    if live.offer and question.name == "action":
        yield from orders.every_turn(live, live.offer)
    elif question.numbers:
        step = ceil(len(question.numbers) / _MOST_NUMBERS)
        yield from map(str, (*question.numbers[::step], question.numbers[-1]))
    else:
        yield from (option.key for option in question.options)


class _Slot:
    def __init__(self, table: Table, moment: Moment, seed: int, side: int) -> None:
        self._table, self._moment, self._seed, self._side = table, moment, seed, side
        live = table.live
        # The places in a scene of those who are on the side now.
        self.own = [row[0] - 1 for row in live.program.line if live.get(row, state.SIDE) == side]
        self.scenes: dict[Hashable, Scene] = {}

    def ends(self, answer: str, strata: int) -> Iterator[_End]:
        """Every answer meets the same points, so that luck does not tell two of them apart."""
        start, stratum, random = Fraction(0), Fraction(1, strata), Random(0)
        while start < 1:
            width = min(stratum, 1 - start)
            key, dice = self._play(
                answer, start + width * Fraction(random.getrandbits(_BITS), 2**_BITS)
            )
            is_exact = dice.start <= start and dice.start + dice.width >= start + width
            width = dice.start + dice.width - start if is_exact else width
            yield _End(key, float(width), is_exact)
            start += width

    def _play(self, answer: str, point: Fraction) -> tuple[Hashable, _DiceAt]:
        live = self._table.live
        prompter = self._table.prompter_at(self._moment, DiceSource(self._seed), answer)
        prompter.dice_source = dice = _DiceAt(self._seed, prompter, point)
        prompter.goes_on_alone = True
        with live.program.guarded():
            fights.Steps(prompter).take()
        assert live.fight is not None
        if live.fight.phase == "ending":
            is_won = not live.fight.called_off and live.session.fight.winner() == self._side
            down = sum(not live.stands(live.program.rows[at + 1]) for at in self.own)
            return _Worth(float(is_won), 0.0, down), dice
        # The rows grow as more rules are compiled, and the sheets do not.
        scene = live.program.scene()
        sheets = (*scene.creatures, *scene.sides, scene.game)
        key = (*(frozenset(sheet.items()) for sheet in sheets), *scene.clock)
        self.scenes.setdefault(key, scene)
        return key, dice


def _weights(ends: list[_End], fights: int) -> Counter[Hashable]:
    found: Counter[Hashable] = Counter()
    for end in ends:
        found[end.key] += ceil(end.weight * fights)
    return found


def _merged(ends: dict[str, list[_End]], worths: dict[Hashable, _Worth]) -> Iterator[Hint]:
    """Two ways of one action on one target are listed once, if they come to the very same."""
    seen = set()
    for answer, own in ends.items():
        if (alike := (*answer.split()[:2], *own)) in seen:
            continue
        seen.add(alike)
        shares: defaultdict[Hashable, float] = defaultdict(float)
        for end in own:
            shares[end.key] += end.weight
        variance = sum(share**2 * worths[key].variance for key, share in shares.items())
        for one, other in pairwise(end for end in own if not end.is_exact):
            variance += (one.weight * (worths[one.key].win - worths[other.key].win)) ** 2 / 2
        win = sum(share * worths[key].win for key, share in shares.items())
        down = sum(share * worths[key].down for key, share in shares.items())
        yield Hint(answer, min(win, 1.0), Z_95 * sqrt(variance), down)
