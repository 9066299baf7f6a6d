"""Named rolls: their rules run before the throw, after it, and after the total, and then react.

The rules change the roll through its controls, which are variables. They go by:

    an `Adjustment`     the bonus, best of, worst of, explode, reroll, and the move of what it needs
    "needs", "under"    the target number, and whether the total must stay under it
    "shift", "outcome"  what a rule has overruled of this throw
    (index, outcome)    the lowest number of a table's row
    "fixed"             what a rule has set the natural to, so that there is no throw
    "thrown"            the faces with their dice, if the roll has several sizes or counts
    "counts least", "counts most"   the face from which, or up to which, a die is a success
    "keeps"             which throw stands after a reroll
    a `+1d4`            how many times its dice are owed, since they follow the roll's own
    a rule's key        the numbers of the holders for which it has run, if the roll can be rerolled
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, Throwing, Timing
from houserule.dsl.model.terms import Adjustment, mentions, walk
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INTS, Point
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.requests import MakeRoll
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import events, hooks, periods
from houserule.interpreter.lowering.statements import adjustments, blocks, choices
from houserule.interpreter.lowering.values import dice, handfuls, mixed_dice, successes, terms

_PLAIN_DICE = (t.Op, t.Part, t.Throw, t.Const)
_OF_A_THROW = (mixed_dice.THROWN, "shift", "outcome")


def make_roll(scope: Scope, request: MakeRoll, actor: Expr, target: Expr, *given: Expr) -> None:
    event, out = request.event, scope.out
    fields = dict(zip(request.given, given, strict=True))
    filled = choices.fields_of(scope, event, actor, target, fields)
    scope = events.entered(scope, event, actor, target, filled).with_event(stopped=fold.FALSE)
    out.trace(Point.OPEN_ROLL, fold.ref(event), actor, target)
    periods.begin(scope, event.key)
    scope = _Roll(scope, request).settle()
    types = terms.part_types(event)
    if event.key in scope.unit.reachable.remembered_rolls:
        with out.if_(fold.nonzero(actor)):
            for name in (name for name, type in types.items() if terms.is_remembered(type)):
                out.store(actor, state.latest(event.key, name), cells.to_cell(scope.names[name]))
    parts = [scope.names[name] for name in ("natural", "total", "outcome")]
    worked = out.keep(fold.trace(Point.SETTLE_ROLL, parts))
    is_told = blocks.tell(scope.bind({"sum": worked}), event.key)
    out.trace(Point.CLOSE_ROLL, fold.boolean(not is_told and "quiet" not in event.flags))
    events.conclude(scope)
    if request.wanted != "faces":
        scope = scope.bind({"faces": fold.zero(INTS)})
    out.return_(*(scope.names[name] for name in types))


class _Roll:
    def __init__(self, scope: Scope, request: MakeRoll) -> None:
        event = request.event
        assert event.throwing is not None
        self._throwing, self._out = event.throwing, scope.out
        self._on = scope.unit.hooks(event.key, Timing.ON)
        self._late = [hook for hook in self._on if hook.stage]
        self._added = [
            (hook, each)
            for hook in self._on
            for each in (() if hook.stage else walk(hook.body))
            if isinstance(each, t.Adjust) and _is_added_dice(each)
        ]
        early = walk(tuple(hook for hook in self._on if not hook.stage))
        self._is_fixable = any(getattr(each, "how", None) is Adjustment.NATURAL for each in early)
        self._doubles = any(
            getattr(each, "how", None) is Adjustment.DOUBLE for each in walk(tuple(self._on))
        )
        self._keeps = any(getattr(each, "keeps", None) for each in walk(tuple(self._late)))
        self._knows_dice = bool(self._throwing.more or self._throwing.counts)
        self._reacts = bool(self._late or self._throwing.sifting)
        rules = (*self._on, *scope.unit.hooks(event.key, Timing.AFTER))
        self._only_passes = (
            request.wanted == "outcome"
            and self._throwing.needs is not None
            and event.key not in scope.unit.reachable.remembered_rolls
            and not (self._reacts or self._is_fixable or self._knows_dice)
            and not (self._added or mentions(rules, "natural", "total", "faces"))
        )
        readers = (*rules, self._throwing.sifting, scope.unit.ruleset.tells.get(event.key))
        self._reads_faces = bool(
            request.wanted == "faces" or self._throwing.counts or mentions(readers, "faces")
        )
        self._more: list[tuple[Expr, Expr]] = []
        self._scope = self._set_up(scope)
        self._controls = self._scope.event.controls

    def _set_up(self, scope: Scope) -> Scope:
        out, throwing = self._out, self._throwing
        names = {"die": throwing.die, "dice": throwing.count}
        handful = {name: out.variable(terms.value(scope, term)) for name, term in names.items()}
        starts: dict[object, Expr] = {
            Adjustment.BEST: fold.ONE,
            Adjustment.WORST: fold.ONE,
            Adjustment.EXPLODE: fold.FALSE,
            Adjustment.REROLL: fold.FALSE,
            Adjustment.BONUS: terms.optional(scope, throwing.bonus) or fold.ZERO,
            Adjustment.MOVE: fold.ZERO,
            "needs": terms.optional(scope, throwing.needs) or fold.ZERO,
            "under": fold.boolean(throwing.under),
            "shift": fold.ZERO,
            "outcome": fold.ZERO,
            **{statement: fold.ZERO for _, statement in self._added},
            **{(at, row.outcome): fold.integer(row.low) for at, row in enumerate(throwing.rows)},
        }
        starts |= {Adjustment.NATURAL: fold.FALSE, "fixed": fold.ZERO} if self._is_fixable else {}
        starts |= {Adjustment.DOUBLE: fold.ONE} if self._doubles else {}
        starts |= {mixed_dice.THROWN: fold.zero(INTS)} if self._knows_dice else {}
        starts |= {_counting(throwing): fold.ZERO} if throwing.counts else {}
        starts |= {adjustments.KEEPS: fold.ZERO} if self._keeps else {}
        controls = {name: out.variable(start) for name, start in starts.items()}
        if throwing.bonus:
            out.trace(Point.ADJUST, fold.ref((Adjustment.BONUS, "")), controls[Adjustment.BONUS])
        needs = fold.add(controls["needs"], controls[Adjustment.MOVE])
        lead = fold.subtract(controls[Adjustment.BEST], controls[Adjustment.WORST])
        return scope.bind({**handful, t.NEEDS: needs, t.ADVANTAGE: lead}).with_event(
            controls=controls
        )

    def settle(self) -> Scope:
        """Run the rules and throw the dice. Gives a scope that has the parts of the result."""
        scope, out = self._scope, self._out
        hooks.run(scope, [hook for hook in self._on if not hook.stage])
        for term in self._throwing.more:
            count, die, bonus = map(out.keep, handfuls.of(scope, term))
            self._more.append((die, count))
            added = self._controls[Adjustment.BONUS]
            out.assign(added, fold.add(added, bonus))
            out.trace(Point.ADJUST, fold.ref((Adjustment.BONUS, "")), bonus)
        if counts := self._throwing.counts:
            out.assign(self._controls[_counting(self._throwing)], terms.kept(scope, counts[1]))
        natural, faces = self._throw_and_react() if self._reacts else self._throw()
        total = out.keep(self._total(natural))
        outcome = out.keep(_outcome(scope, self._throwing, self._controls, total))
        return scope.bind({"natural": natural, "faces": faces, "total": total, "outcome": outcome})

    def _throw_and_react(self) -> tuple[Expr, Expr]:
        out, controls, again = self._out, self._controls, self._controls[Adjustment.REROLL]
        natural, faces = out.variable(fold.ZERO), out.variable(fold.zero(INTS))
        total = self._total(natural)
        outcome = _outcome(self._scope, self._throwing, controls, total)
        scope = self._scope.bind(
            {"natural": natural, "faces": faces, "total": total, "outcome": outcome}
        )
        # Each rule runs once, so the throw is repeated at most once for each that rerolls.
        fired: dict[object, Expr] = {
            hook.key: out.new_list(INTS) for hook in self._late if _rerolls(self._late)
        }
        # What is about to be thrown away gives no other rule cause to fire.
        scope = scope.with_event(controls={**controls, **fired}, stopped=again)
        parts = natural, faces, *(controls[name] for name in _OF_A_THROW if name in controls)
        earlier = [(part, out.variable(part)) for part in parts if self._keeps]
        with out.loop():
            for variable, thrown in zip((natural, faces), self._throw(), strict=True):
                out.assign(variable, thrown)
            is_fixed = controls.get(Adjustment.NATURAL, fold.FALSE)
            with out.if_(fold.not_(is_fixed)):
                blocks.block(scope, self._throwing.sifting)
            if self._is_fixable:
                out.assign(is_fixed, fold.FALSE)
            if earlier:
                self._keep_one(earlier)
            for stage in (1, 2):
                hooks.run(scope, [hook for hook in self._late if hook.stage == stage])
            out.break_if(fold.not_(again) if fired else fold.TRUE)
            for part, old in earlier:
                out.assign(old, part)
            out.assign(again, fold.FALSE)
            out.assign(controls["shift"], fold.ZERO)
            out.assign(controls["outcome"], fold.ZERO)
        return natural, faces

    def _keep_one(self, earlier: Sequence[tuple[Expr, Expr]]) -> None:
        """`earlier` pairs each part, the natural first, with the old throw's, which wins a tie."""
        out, keeps = self._out, self._controls[adjustments.KEEPS]
        natural, before = earlier[0]
        with out.if_(fold.nonzero(keeps)):
            is_high = fold.ne(
                fold.as_int(fold.gt(keeps, fold.ZERO)), fold.as_int(self._controls["under"])
            )
            with out.if_(fold.select(is_high, fold.ge(before, natural), fold.le(before, natural))):
                for part, old in earlier:
                    out.assign(part, old)
                out.trace(Point.ADJUST, fold.ref(("stands", "")), fold.ZERO)
            out.trace(Point.ADJUST, fold.ref(("kept", "")), natural)
            out.assign(keeps, fold.ZERO)

    def _throw(self) -> tuple[Expr, Expr]:
        scope, out, controls = self._scope, self._out, self._controls
        lead = scope.names[t.ADVANTAGE]
        advantage = fold.select(controls["under"], fold.negate(lead), lead)
        needs = fold.add(
            controls["needs"], controls[Adjustment.MOVE], fold.as_int(controls["under"])
        )
        cut = fold.subtract(needs, controls[Adjustment.BONUS]) if self._only_passes else None
        times = controls.get(Adjustment.DOUBLE, fold.ONE)
        lots = (scope.names["die"], scope.names["dice"]), *self._more
        lots = tuple((die, fold.multiply(count, times)) for die, count in lots)

        def throw() -> tuple[Expr, Expr]:
            explodes = controls[Adjustment.EXPLODE]
            if self._knows_dice:
                return mixed_dice.throw(scope, lots, advantage, explodes)
            return dice.throw(scope, *lots[0], advantage, explodes, cut)

        lows = (controls[at, row.outcome] for at, row in enumerate(self._throwing.rows))
        goal = controls[Adjustment.BONUS], controls["under"], scope.names[t.NEEDS], *lows
        out.trace(Point.GOAL, fold.boolean(self._reads_faces), *goal)
        thrown = self._fixed_or(throw) if self._is_fixable else throw()
        kept = (Adjustment.BONUS, Adjustment.DOUBLE)
        now = scope.with_event(controls={how: controls[how] for how in kept if how in controls})
        for hook, statement in self._added:
            with (
                out.repeat(controls[statement]),
                out.site(hook),
                hooks.traced(scope, hook, fold.GAME, Point.RESUME),
            ):
                adjustments.adjust(now, statement)
            out.assign(controls[statement], fold.ZERO)
        return thrown

    def _fixed_or(self, throw: Callable[[], tuple[Expr, Expr]]) -> tuple[Expr, Expr]:
        out, fixed = self._out, self._controls["fixed"]
        # A number of successes is no die's face.
        faces = fold.zero(INTS) if self._throwing.counts else fold.list_of(INTS, fixed)
        found = out.variable(fixed), out.variable(faces)
        if self._more and not self._throwing.counts:
            alone = mixed_dice.alone(fixed, self._scope.names["die"])
            out.assign(self._controls[mixed_dice.THROWN], alone)
        with out.if_(fold.not_(self._controls[Adjustment.NATURAL])):
            for variable, thrown in zip(found, throw(), strict=True):
                out.assign(variable, thrown)
        return out.keep(found[0]), out.keep(found[1])

    def _total(self, natural: Expr) -> Expr:
        controls, throwing = self._controls, self._throwing
        bounds = (terms.optional(self._scope, each) for each in (throwing.least, throwing.most))
        return fold.clamp(fold.add(natural, controls[Adjustment.BONUS], controls["shift"]), *bounds)


def _counting(throwing: Throwing) -> str:
    return successes.MOST if throwing.counts and throwing.counts[0] else successes.LEAST


def _is_added_dice(statement: t.Adjust) -> bool:
    is_plain = all(isinstance(each, _PLAIN_DICE) for each in walk(statement.value))
    return statement.how is Adjustment.BONUS and t.has_chance(statement.value) and is_plain


def _rerolls(hooks: list[Hook]) -> bool:
    found = walk(tuple(hooks))
    return any(isinstance(each, t.Adjust) and each.how is Adjustment.REROLL for each in found)


def _outcome(
    scope: Scope, throwing: Throwing, controls: Mapping[object, Expr], total: Expr
) -> Expr:
    symbol, forced = scope.unit.symbol, controls["outcome"]
    cases = [fold.nonzero(forced), forced]
    if throwing.needs:
        needs = fold.add(controls["needs"], controls[Adjustment.MOVE])
        passes = fold.select(controls["under"], fold.le(total, needs), fold.ge(total, needs))
        return fold.select(*cases, passes, symbol("success"), symbol("failure"))
    # Where two rows meet, the higher wins.
    for at, row in reversed(list(enumerate(throwing.rows))[1:]):
        cases += fold.ge(total, controls[at, row.outcome]), symbol(row.outcome)
    return fold.select(*cases, symbol(throwing.rows[0].outcome) if throwing.rows else fold.ZERO)
