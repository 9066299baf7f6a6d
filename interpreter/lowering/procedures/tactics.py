"""The game's tactics, which choose the actions of whoever no person is playing.

In a scenario with other styles of play, each line also has a setting in the scene's policy, which
can switch it on or off, move it up or down, narrow it, or aim it otherwise.
"""

from __future__ import annotations

from houserule.dsl.analysis.decisions import is_first_creature
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, BanRole, Event, Permit
from houserule.dsl.model.terms import ContextKind
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import BOOL, Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import guards, starts
from houserule.interpreter.lowering.values import creatures, legality, policy, selections, terms
from houserule.interpreter.lowering.values.legality import Guard
from houserule.interpreter.state import Style

NO_FURTHER_ACTION = fold.integer(-1)
_NOBODY_FITS = "nobody fits as its target"


def in_turn(scope: Scope) -> Scope:
    if scope.unit.reachable.gives_turns:
        scope = scope._replace(depth=fold.load(fold.GAME, state.TURN_DEPTH))
    return scope.with_flow(inside=("during turn", "open turn"))


def lines(scope: Scope, free: bool) -> tuple[Auto, ...]:
    events = scope.unit.ruleset.events
    autos = [auto for auto in scope.unit.reachable.autos() if events[auto.subject].in_fights]
    if Style.GOOD in scope.unit.scenario.styles:
        autos += (line.auto for line in scope.unit.decisions.lines if line.is_spare)
    return tuple(auto for auto in autos if ("free" in events[auto.subject].flags) == free)


def declare_policy(scope: Scope, actor: Expr, tried: Expr) -> None:
    """Each free action at most once, and then the turn's own. `tried` counts the free lines."""
    out, found = scope.out, lines(scope, free=True)
    actions = list(dict.fromkeys(auto.subject for auto in found))
    free = sorted(found, key=lambda auto: actions.index(auto.subject))
    is_open = fold.and_(fold.not_(cells.is_set(actor, state.PLAN)), creatures.may_act(scope, actor))
    now_tried = out.variable(tried)
    for index, auto in enumerate(free):
        with out.if_(fold.and_(fold.le(tried, fold.integer(index)), is_open)):
            out.assign(now_tried, fold.integer(index + 1))
            first_line = [each.subject for each in free].index(auto.subject)
            waiting = out.variable(fold.le(tried, fold.integer(first_line)))
            _try_line(scope, auto, actor, waiting)
    has_action = fold.gt(creatures.read(scope, "actions", actor), fold.ZERO)
    with out.if_(fold.and_(is_open if free else fold.TRUE, has_action)):
        follow(scope, actor, lines(scope, free=False))
    out.return_(now_tried)


def follow_up_policy(scope: Scope, actor: Expr, used: Expr, more: Expr) -> None:
    """As many further actions as the turn has. `used` counts those that have been tried."""
    out = scope.out
    result = out.variable(NO_FURTHER_ACTION)
    with out.if_(fold.gt(more, fold.ZERO)), out.repeat(fold.subtract(more, used)) as left:
        calls.spend(scope, fold.ONE)
        with (
            out.if_(creatures.may_act(scope, actor)),
            out.if_(follow(scope, actor, lines(scope, free=False))),
        ):
            out.assign(result, fold.add(fold.subtract(more, left), fold.ONE))
            out.break_()
    out.return_(result)


def follow(scope: Scope, actor: Expr, autos: tuple[Auto, ...]) -> Expr:
    """Declare the action of the first of these lines that can be followed, and say if any can."""
    return calls.subroutine(scope, _follow, (autos,), actor, results=[BOOL])[0]


def _follow(scope: Scope, autos: tuple[Auto, ...], actor: Expr) -> None:
    waiting = scope.out.variable(fold.TRUE)
    is_searched = Style.GOOD in scope.unit.scenario.styles
    highest = scope.out.variable(fold.ZERO) if is_searched else None
    for auto in autos:
        _try_line(scope, auto, actor, waiting, highest)
    scope.out.return_(fold.not_(waiting))


def _try_line(
    scope: Scope, auto: Auto, actor: Expr, waiting: Expr, highest: Expr | None = None
) -> None:
    """With `highest`, the priority of the line followed so far, a higher one takes its place."""
    out, event = scope.out, scope.unit.ruleset.events[auto.subject]
    owners = [owner for owner in (auto.holder, event.owner) if creatures.is_held(scope, owner)]
    due = fold.and_(*(creatures.holds(scope, actor, owner) for owner in owners))
    ways = legality.ways(in_turn(scope) if event.in_fights else scope, event, auto.tags)
    line = _Line(scope, auto, actor)
    is_open = waiting if highest is None else fold.or_(waiting, fold.gt(line.priority, highest))
    # A target that the line names is worked out once, however many ways are tried.
    is_unnamed, named = out.variable(fold.TRUE), out.variable(fold.NOBODY)
    for way in ways if _asks_for_tags(scope, event, auto) else ways[:1]:
        asking = legality.about_choosing(way, event, actor, fold.NOBODY)
        needs = [Guard(is_open, "the tactics put another action first"), *line.is_on]
        with guards.passing(asking, event, actor, needs + line.needs(asking, False), due):
            if auto.target:
                with out.if_(is_unnamed):
                    out.assign(named, line.named(asking, auto.target))
                    out.assign(is_unnamed, fold.FALSE)
            target, fits = line.target(asking, named)
            with guards.passing(asking.bind({"target": target}), event, actor, fits):
                out.assign(waiting, fold.FALSE)
                if highest is not None:
                    out.assign(highest, line.priority)
                if auto.key:
                    out.trace(Point.FOLLOW, fold.ref(auto))
                starts.set_plan(way, event, actor, target)


def _asks_for_tags(scope: Scope, event: Event, auto: Auto) -> bool:
    """If nothing does, then where the first way fails, so do the others."""
    roles = (BanRole.DOING, BanRole.SUFFERING)
    bans = [b for r in roles for n in ("act", event.key) for b in scope.unit.reachable.bans(r, n)]
    others = *bans, *scope.unit.reachable.rules_of_sort(Permit), *_nevers(scope, auto)
    asked = t.walk((event.condition, event.target, event.price, event.fields, auto, *others))
    return any(
        getattr(each, "how", None) is ContextKind.TAG or isinstance(each, t.Tagged)
        for each in asked
    )


def _nevers(scope: Scope, auto: Auto) -> list[Auto]:
    found = scope.unit.reachable.autos(auto.subject, never=True)
    return [never for never in found if never.overrules(auto)]


class _Line:
    """One line for one actor, with its setting in the policy if it has one."""

    def __init__(self, scope: Scope, auto: Auto, actor: Expr) -> None:
        unit = scope.unit
        self._auto, self._event = auto, unit.ruleset.events[auto.subject]
        self._setting: policy.Setting | None = None
        self._is_forced: Expr = fold.FALSE
        self._is_solved_for: Expr = fold.FALSE
        self.is_on: list[Guard] = []
        self.priority: Expr = fold.ZERO
        number = unit.decisions.number(auto) if unit.scenario.styles else None
        if number is None:
            return
        line = unit.decisions.lines[number]
        if line.is_between_fights:
            self._is_solved_for = policy.is_solved_for(scope, actor)
        elif not policy.uses(scope, Style.GOOD, Style.SPREAD):
            return
        self._setting = setting = policy.Setting(scope, actor, number)
        self._is_forced = setting.is_always
        is_on = setting.is_always if line.is_spare else fold.not_(setting.is_never)
        self.is_on = [Guard(is_on, "this style of play leaves it out")]
        self.priority = fold.subtract(setting.priority, fold.integer(number))

    def needs(self, scope: Scope, aimed: bool) -> list[Guard]:
        auto, event = self._auto, self._event
        found = list(legality.requirements(scope, event, aimed))
        if not aimed:
            is_held = creatures.applies(scope, scope.actor, auto.holder)
            found.append(Guard(is_held, "it is switched off"))
        clauses = (c for c in auto.condition if aimed == legality.is_aimed(event, c))
        wishes = [Guard(terms.value(scope, clause.test), clause) for clause in clauses]
        for never in _nevers(scope, auto):
            if aimed == legality.is_aimed(event, never.condition):
                holds = (
                    creatures.applies(scope, scope.actor, never.holder),
                    terms.all_hold(scope, never.condition),
                )
                wishes.append(Guard(fold.not_(fold.and_(*holds, creatures.touched(never))), never))
        found += (Guard(fold.or_(self._is_forced, test), reason) for test, reason in wishes)
        if self._setting and aimed == (event.target is not None):
            is_apt = self._setting.passes(scope, scope.target)
            found.append(Guard(is_apt, "this style of play saves it for another time"))
        return found

    def named(self, asking: Scope, term: t.Term) -> Expr:
        """A setting aims a line `on first ...` among all those that the words fit."""
        setting = self._setting
        if not (setting and is_first_creature(term)):
            return terms.value(asking, term)
        assert isinstance(term, t.Selection)

        def fits(scope: Scope, one: Expr) -> Expr:
            is_meant = terms.value(scope.bind({"it": one}), term.condition)
            is_legal = fold.or_(fold.not_(setting.is_random), self._suits(scope, one))
            return fold.and_(is_meant, setting.passes(scope, one), is_legal)

        return setting.pick(asking, selections.every(asking, fold.LINEUP, fits, term.ranking))

    def target(self, asking: Scope, named: Expr) -> tuple[Expr, list[Guard]]:
        """Whom the line would be followed on, and what that rests on."""
        auto, out = self._auto, asking.out
        if self._event.target is None:
            return fold.NOBODY, []
        if auto.target:
            named = out.keep(named)
            return named, [_is_someone(named), *self._aimed_at(asking, named)]
        if self._setting is None:
            found = selections.first(asking, fold.LINEUP, self._suits, auto.ranking)
            return found, [_is_someone(found)]
        options = selections.every(asking, fold.LINEUP, self._suits, auto.ranking)
        found = out.variable(self._setting.pick(asking, options))
        with out.if_(fold.and_(self._is_solved_for, fold.gt(fold.length(options), fold.ONE))):
            out.assign(found, fold.item(options, policy.choose(asking, fold.length(options))))
        return out.keep(found), [_is_someone(found)]

    def _aimed_at(self, scope: Scope, one: Expr) -> list[Guard]:
        inner = scope.bind({"target": one})
        where = terms.optional(inner.bind({"it": one}), self._auto.where) or fold.TRUE
        return [*self.needs(inner, aimed=True), Guard(where, _NOBODY_FITS)]

    def _suits(self, scope: Scope, one: Expr) -> Expr:
        return legality.all_pass(self._aimed_at(scope, one))


def _is_someone(target: Expr) -> Guard:
    return Guard(fold.nonzero(target), _NOBODY_FITS)
