"""Dice. A named roll runs its rules before the throw, after it and after the total, then reacts."""

from collections import Counter
from contextlib import contextmanager

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Timing
from houserule.dsl.model.terms import Adjustment, Type
from houserule.dsl.text import limits
from reference import choices, dice, events, hooks, periods, statements, values
from reference.scope import ROLLERS
from reference.state import NOBODY, RunawayError

_NOT_KEPT = (Type.CREATURE, *t.ELEMENT_OF)
# In a bonus to a roll, how many times over its dice are thrown.
_TIMES = "(times)"


def throw(scope, term):
    """Plain dice, which no rule changes."""
    count, die, bonus = dice.evaluate(scope, term.dice)
    count = values.within_limit(count * scope[_TIMES]) if _TIMES in scope.names else count
    faces = _handful(scope, die, count, explodes=False)
    parts = {"natural": sum(faces), "die": die, "dice": count, "faces": faces}
    return parts | {"total": sum(faces) + bonus}


def _handful(scope, die, count, explodes):
    """The faces, highest first. A die that explodes is thrown again at once, and shows the sum."""
    if count > limits.DICE_IN_A_THROW:
        raise RunawayError("dice")
    faces, thrown = [], 0
    for _ in range(count):
        chain, thrown = [scope.machine.roll(die)], thrown + 1
        while explodes and chain[-1] == die:
            chain, thrown = [*chain, scope.machine.roll(die)], thrown + 1
            if thrown > limits.DICE_IN_A_THROW:
                raise RunawayError("dice")
        faces.append(sum(chain))
    return tuple(sorted(faces, reverse=True))


@contextmanager
def in_hand(scope, body):
    """As a body that rolls ends, `my ROLL` is again that of any outer body still under way."""
    made = scope.rules.once(_rolls_in, body) & scope.rules.remembered_rolls
    people = [scope.person(name) for name in ("me", "actor", "target")] if made else []
    before = [(who, who.in_hand, dict(who.latest)) for who in people if who is not NOBODY]
    try:
        yield scope.bind(**{ROLLERS: people})
    finally:
        for who, held, latest in before:
            who.in_hand = (who.in_hand - made) | (held & made)
            for roll in made & held:
                who.latest = {key: part for key, part in who.latest.items() if key[0] != roll}
                who.latest |= {key: part for key, part in latest.items() if key[0] == roll}


def _rolls_in(body):
    return frozenset(each.roll for each in t.walk(body) if isinstance(each, t.Roll))


def make(scope, term):
    event = scope.rules.events[term.roll]
    actor, target = values.evaluate(scope, term.actor), values.evaluate(scope, term.target)
    given = {name: values.evaluate(scope, value) for name, value in term.fields}
    scope = events.with_marks(events.with_tags(scope, event, term.tags), term.marks)
    is_own = ROLLERS in scope.names and actor in scope[ROLLERS] and actor is not NOBODY
    if is_own and event.key in scope.rules.remembered_rolls:
        actor.in_hand |= {event.key}
    fields = choices.fill_fields(scope, event, actor, target, given)
    scope = events.enter(scope.deeper(), event, actor, target, fields, chosen=False)
    scope.event.stoppable = False
    periods.begin(scope, event.key, actor)
    parts = CurrentRoll(scope, event).play()
    if actor is not NOBODY and event.key in scope.rules.remembered_rolls:
        lost = {"faces", *(field.name for field in event.fields if field.type in _NOT_KEPT)}
        actor.latest |= {(event.key, name): parts[name] for name in parts if name not in lost}
    events.conclude(scope.bind(**parts), event.key)
    return parts


class CurrentRoll:
    """A named roll under way. Until it is over, its total and outcome follow each change."""

    def __init__(self, scope, event):
        self.event, self.throwing = event, event.throwing
        throwing = self.throwing
        die, count = values.evaluate(scope, throwing.die), values.evaluate(scope, throwing.count)
        self.scope = scope.bind(die=die, dice=count, natural=0, faces=())
        self.bonus = values.optional(scope, throwing.bonus, 0)
        self.needs, self.under = values.optional(scope, throwing.needs, 0), throwing.under
        self.moved = 0
        self.lows = [row.low for row in throwing.rows]
        self.best = self.worst = 1
        self.explodes = False
        self.times = 1
        # The die and the count of each lot after the first, and each face in hand with its die.
        self.more, self.fallen = [], []
        # The face from which a die is a success, and which throw stands after a reroll.
        self.goal, self.keeps = None, None
        # What `set natural` gave before there was any throw.
        self.is_thrown, self.fixed = False, None
        # What `set total` and `set outcome` did. It holds for one throw alone.
        self.shift, self.forced_outcome = 0, ""
        # How many times each `+1d4` from before the throw is still to be thrown.
        self.owed = Counter()
        self.hooks = scope.rules.hooks[event.key, Timing.ON]
        self.added_dice = scope.rules.once(_added_dice, tuple(self.hooks))
        # The (holder, hook key) of rules that have run, on any throw and on an earlier one.
        self.fired, self.fired_earlier = set(), set()

    def play(self):
        scope = self.scope
        scope.event.roll = self
        self._run_stage(0)
        for term in self.throwing.more:
            count, die, bonus = dice.evaluate(scope, term)
            self.more.append((die, count))
            self.bonus += bonus
        if self.throwing.counts:
            self.goal = values.evaluate(scope, self.throwing.counts[1])
        earlier = None
        while True:
            self._throw()
            if self.keeps:
                self._keep_one(*earlier)
            self._run_stage(1)
            self._run_stage(2)
            if not scope.event.stopped:
                break
            earlier = scope["natural"], scope["faces"], self.fallen, self.shift, self.forced_outcome
            scope.event.stopped, self.shift, self.forced_outcome = False, 0, ""
            self.fired_earlier |= self.fired
        names = ("natural", "die", "dice", "faces", *(field.name for field in self.event.fields))
        parts = {"total": self.total(), "outcome": self.outcome(), **self.optional_parts()}
        scope.event.roll = None
        return parts | {name: scope[name] for name in names}

    def _keep_one(self, natural, faces, *rest):
        """Unless the new throw is the one that is wanted, the old stands, just as it was."""
        names, wants_high = self.scope.names, (self.keeps == Adjustment.BEST) != self.under
        if (max if wants_high else min)(natural, self.scope["natural"]) == natural:
            names["natural"].value, names["faces"].value = natural, faces
            self.fallen, self.shift, self.forced_outcome = rest
        self.keeps = None

    def _worth(self, fallen):
        """The sum, or the successes. Each throw of a die that exploded can be one."""
        if not self.throwing.counts:
            return sum(face for face, _ in fallen)
        shown = []
        for face, die in fallen:
            while face > die:
                shown.append(die)
                face -= die
            shown.append(face)
        most = self.throwing.counts[0]
        return sum(face <= self.goal if most else face >= self.goal for face in shown)

    def _run_stage(self, stage):
        hooks.run(self.scope, [hook for hook in self.hooks if hook.stage == stage])

    def _throw(self):
        """`best of` and `worst of` cancel. Of throws that are worth the same, the first is kept."""
        scope, advantage = self.scope, self.best - self.worst
        fixed, self.fixed, self.is_thrown = self.fixed, None, True
        lots = [
            (die, values.within_limit(count * self.times) if self.times > 1 else count)
            for die, count in [(scope["die"], scope["dice"]), *self.more]
        ]
        set_face = [] if self.throwing.counts else [(fixed, scope["die"])]
        throws = [
            set_face if fixed is not None else self._fall(lots) for _ in range(1 + abs(advantage))
        ]
        wants_high = (advantage > 0) != self.under
        best = (max if wants_high else min)(throws, key=self._worth)
        self.fallen = sorted(best, reverse=True)
        faces = tuple(face for face, _ in self.fallen)
        natural = self._worth(best) if fixed is None else fixed
        scope.names["faces"].value, scope.names["natural"].value = faces, natural
        for statement in self.added_dice:
            for _ in range(self.owed.pop(statement, 0)):
                self.bonus += values.evaluate(scope.bind(**{_TIMES: self.times}), statement.value)
        if fixed is None:
            statements.run_block(scope, self.throwing.sifting)

    def _fall(self, lots):
        scope = self.scope
        return [(face, die) for die, n in lots for face in _handful(scope, die, n, self.explodes)]

    def _sift(self, how, chosen):
        """Of dice that show the same, the largest are the chosen ones."""
        scope, old, unfound = self.scope, self._worth(self.fallen), Counter(chosen)
        picked, others = [], []
        for face, die in self.fallen:
            (picked if unfound[face] > 0 else others).append((face, die))
            unfound[face] -= 1
        left = picked if how == Adjustment.KEEP else others
        if how == Adjustment.RETHROW:
            own = [(die, 1) for _, die in picked]
            left += self._fall(own if self.more else [(scope["die"], len(picked))])
        self.fallen = sorted(left, reverse=True)
        scope.names["faces"].value = tuple(face for face, _ in self.fallen)
        scope.names["natural"].value += self._worth(self.fallen) - old

    def optional_parts(self):
        return {t.NEEDS: self.needs + self.moved, t.ADVANTAGE: self.best - self.worst}

    def total(self):
        scope, throwing = self.scope, self.throwing
        least, most = values.optional(scope, throwing.least), values.optional(scope, throwing.most)
        return values.clamp(scope["natural"] + self.bonus + self.shift, least, most)

    def set_total(self, total):
        self.shift = total - self.scope["natural"] - self.bonus

    def outcome(self):
        if self.forced_outcome:
            return self.forced_outcome
        total, rows = self.total(), self.throwing.rows
        if self.throwing.needs:
            needs = self.needs + self.moved
            return "success" if (total <= needs if self.under else total >= needs) else "failure"
        reached = [row for row, low in zip(rows, self.lows, strict=True) if total >= low]
        return (reached[-1] if reached else rows[0]).outcome if rows else ""

    def adjust(self, scope, statement):
        if statement in self.added_dice:
            self.owed[statement] += 1
            return
        if statement.how == Adjustment.BONUS and self.times > 1:
            scope = scope.bind(**{_TIMES: self.times})
        amount = values.evaluate(scope, statement.value)
        rows = [i for i, row in enumerate(self.throwing.rows) if row.outcome == statement.outcome]
        match statement.how:
            case Adjustment.BONUS:
                self.bonus += amount
            case Adjustment.BEST:
                self.best = max(self.best, amount)
            case Adjustment.WORST:
                self.worst = max(self.worst, amount)
            case Adjustment.EXPLODE:
                self.explodes = True
            case Adjustment.DOUBLE:
                self.times = 2
            case Adjustment.NATURAL if self.is_thrown:
                self.scope.names["natural"].value = amount
            case Adjustment.NATURAL:
                self.fixed = amount
            case Adjustment.KEEP | Adjustment.DROP | Adjustment.RETHROW:
                self._sift(statement.how, amount)
            case Adjustment.REROLL:
                # What is about to be thrown away gives no other rule cause to fire.
                scope.event.stopped, self.keeps = True, statement.keeps
            case Adjustment.MOVE if rows:
                for index in rows:
                    self.lows[index] += amount
            case Adjustment.MOVE:
                self.moved += amount
            case Adjustment.LEAST if rows:
                for index in rows:
                    self.lows[index] = amount
            case Adjustment.LEAST | Adjustment.MOST:
                self.needs, self.under = amount, statement.how == Adjustment.MOST
            case _:
                raise NotImplementedError(statement.how)


def _added_dice(on_roll):
    """The bonuses from before the throw that are only dice and numbers, in the order thrown.

    They follow the roll's own dice: by tier, then as declared, and within a rule the last first.
    """
    plain = t.Op | t.Part | t.Throw | t.Const
    return [
        each
        for hook in sorted(on_roll, key=lambda hook: hook.tier)
        for each in t.walk(hook.body)
        if hook.stage == 0 and isinstance(each, t.Adjust) and each.how == Adjustment.BONUS
        if t.has_chance(each.value) and all(isinstance(node, plain) for node in t.walk(each.value))
    ]
