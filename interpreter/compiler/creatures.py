"""What is true of a creature: what it holds, its stats, its counters, its states."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, Modifier, Rule, Store
from houserule.dsl.model.terms import Type
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import procedures, telling, values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import PLANS_READ
from houserule.interpreter.compiler.unit import Frame
from houserule.interpreter.runtime.primitives import step


def holds(frame: Frame, who: Code, bundle: str) -> Code:
    columns = [state.holds(name) for name in frame.unit.cast.bearers(bundle)]
    if len(columns) == 1:
        return frame.read(who, columns[0])

    def any_of(inner: Frame, one: Code) -> Code:
        return c.either(*(inner.read(one, column) for column in columns))

    return procedures.formula(frame, ("holds", bundle), [who], any_of)


def copies(frame: Frame, who: Code, bundle: str) -> Code:
    """How many times over a bundle is held, if it is."""
    if bundle and "stacks" in frame.unit.ruleset.bundles[bundle].flags:
        bearers = frame.unit.cast.bearers(bundle)
        return c.add(*(frame.read(who, state.holds(name)) for name in bearers))
    return c.ONE


def holds_any(frame: Frame, who: Code, trait: Code) -> Code:
    """Whether it holds a trait that is only known as the fight goes."""

    def chain(inner: Frame, one: Code, which: Code) -> Code:
        unit = inner.unit
        names = [name for name in unit.ruleset.bundles if name in unit.cast.bundles]
        tests = ((c.compare("==", which, unit.symbol(n)), holds(inner, one, n)) for n in names)
        return c.either(*(c.both(*pair) for pair in tests))

    return procedures.formula(frame, "holds any", [who, trait], chain)


def applies(frame: Frame, who: Code, owner: str) -> Code:
    """Whether the rules written in `owner` are in force for this creature."""
    ruleset = frame.unit.ruleset
    if not owner or ruleset.bundles[owner].sort in ("rule", "tactics"):
        return c.TRUE
    held = holds(frame, who, owner)
    return held if held.const == 0 else c.both(held, c.negate(switched_off(frame, who, owner)))


def switched_off(frame: Frame, who: Code, owner: str) -> Code:
    def by_any(inner: Frame, one: Code) -> Code:
        return c.either(*(_ignores(inner, one, ban) for ban in bans))

    bans = frame.unit.cast.bans("ignoring", owner)
    return procedures.formula(frame, ("off", owner), [who], by_any) if bans else c.FALSE


def _ignores(frame: Frame, who: Code, ban: Ban) -> Code:
    held = c.TRUE if frame.unit.ruleset.is_game_rule(ban.owner) else holds(frame, who, ban.owner)
    if held.const == 0:
        return held
    test = values.all_hold(frame.only(me=who), ban.condition)
    return c.both(held, test, telling.touched(frame, ban, c.TRUE))


def in_force(frame: Frame, who: Code, rule: Rule, condition: t.Condition) -> Code:
    """Whether a standing rule of this creature's holds now. `frame` has the event's names."""
    held = applies(frame, who, rule.owner)
    if held.const == 0:
        return held
    return c.both(held, values.all_hold(frame.bind({"me": who}), condition))


def row_of(frame: Frame, store: Store, who: Code) -> Code:
    """The row in which a store is kept for this creature."""
    if frame.unit.ruleset.is_game_rule(store.owner):
        return c.GAME
    if "shared" in store.flags:
        return Code(f"SIDES[{frame.read(who, state.SIDE)}]", somebody=True)
    return who


def read(frame: Frame, key: str, who: Code, part: str = "value", which: Code | None = None) -> Code:
    store = frame.unit.ruleset.stores[key]
    if part == "value" and store.is_stored:
        cell = frame.read(row_of(frame, store, who), state.stored(key))
        if which is not None:
            return c.call("entry", cell, which, values.value(frame, store.base))
        return linked(cell) if store.type is Type.CREATURE else cell
    emit = _base if part == "base" else _stat
    return procedures.formula(
        frame, (part == "base", key), [who], lambda f, one: emit(f, store, one)
    )


def linked(number: Code) -> Code:
    return c.NOBODY if number.const == 0 else Code(f"ROWS[{number}]", number=number)


def _base(frame: Frame, store: Store, who: Code) -> Code:
    unit = frame.unit
    frame = frame.only(me=who)
    plain = frame.read(who, state.base(store.key))
    if plain.const is not None and plain.const != state.BY_FORMULA:
        return linked(plain) if store.type is Type.CREATURE else plain
    by_kind = [
        (name, term)
        for name in sorted(unit.cast.bundles)
        for key, term in unit.ruleset.bundles[name].bases
        if key == store.key and not isinstance(term, t.Const)
        if unit.ruleset.bundles[name].sort == "creature"
    ]
    kept = linked(plain) if store.type is Type.CREATURE else plain
    if isinstance(store.base, t.Const) and not by_kind:
        return kept
    worked = values.value(frame, store.base)
    for name, term in by_kind:
        is_kind = c.compare("==", frame.read(who, state.KIND), unit.symbol(name))
        worked = _short(frame, c.choose(is_kind, values.value(frame, term), worked))
    return c.choose(c.compare("==", plain, c.const(state.BY_FORMULA)), worked, kept)


def _short(frame: Frame, code: Code) -> Code:
    """Python cannot nest brackets without end, and a stat can have any number of changes."""
    return procedures.helper(frame, lambda _: code) if len(code.text) > 1000 else code


def _stat(frame: Frame, store: Store, who: Code) -> Code:
    frame = frame.only(me=who)
    result = read(frame, store.key, who, "base")
    changes: dict[str, list[Code]] = {"add": [], "step": []}
    for rule in frame.unit.cast.rules_of_sort(Modifier):
        if rule.others and rule.store == store.key:
            changes[rule.verb].append(_lent(frame, rule, rule.others, who))
            continue
        test = in_force(frame, who, rule, rule.condition) if rule.store == store.key else c.FALSE
        if test.const == 0:
            continue
        amount = values.value(frame, rule.value)
        if rule.verb == "set":
            result = _short(frame, c.choose(test, telling.touched(frame, rule, amount), result))
        else:
            amount = c.multiply(amount, copies(frame, who, rule.owner))
            changes[rule.verb].append(c.choose(test, telling.touched(frame, rule, amount), c.ZERO))
    result = stepped(frame, c.add(result, *changes["add"]), c.add(*changes["step"]))
    least, most = values.bounds(frame, store.least, store.most)
    # Most stats have no changes in a given fight, and their bases are within bounds already.
    column = state.base(store.key)
    if who.somebody and result == frame.peek(who, column):
        known = frame.unit.layout.values(column)
        if known and all(c.clamp(c.const(each), least, most).const == each for each in known):
            frame.unit.layout.relies_on(column)
            return result
    return c.clamp(result, least, most)


def _lent(frame: Frame, rule: Modifier, others: t.Term, who: Code) -> Code:
    """The sum of what each standing holder of this rule lends to the creature."""

    def emit(inner: Frame) -> Code:
        procedures.spend_on_searches(inner, inner.lineup(), (rule.condition, rule.value, others))
        total = inner.out.variable(c.ZERO)
        with inner.out.numbered(inner.lineup(), somebody=True, wanted=False) as (_, holder):
            seen = inner.only(me=holder, it=who)
            lends = c.both(in_force(seen, holder, rule, rule.condition), standing(seen, holder))
            for _ in inner.out.when(c.both(lends, values.value(seen, others))):
                amount = c.multiply(
                    values.value(seen, rule.value), copies(seen, holder, rule.owner)
                )
                inner.out.assign(total, c.add(total, telling.touched(seen, rule, amount)))
        return total

    return procedures.helper(frame, emit)


def stepped(frame: Frame, die: Code, steps: Code) -> Code:
    if steps.const == 0:
        return die
    if die.const is not None and steps.const is not None:
        return c.const(step(frame.unit.ruleset.ladder, die.const, steps.const))
    return Code(f"LADDER[{die}][{steps}]")


def attribute(frame: Frame, who: Code, name: str, trait: str = "") -> Code:
    if name != "source":
        if (name,) in state.TURN_COLUMNS:
            frame.unit.layout.will_write(PLANS_READ)
        found = frame.read(who, (name,))
        return linked(found) if name == "aim" else found
    sources = (frame.read(who, state.source(each)) for each in frame.unit.cast.bearers(trait))
    return linked(c.either(*sources))


def standing(frame: Frame, who: Code) -> Code:
    return fits(frame, who, "standing", c.NOBODY)


def fits(frame: Frame, who: Code, adjective: str, viewer: Code) -> Code:
    states = frame.unit.ruleset.states

    def test(inner: Frame, it: Code, me: Code) -> Code:
        there = c.exists(it)
        it = c.known(it)
        if adjective not in states:
            return c.both(there, _related(inner, it, adjective, me))
        gone = inner.read(it, state.GONE) if adjective == "standing" else c.FALSE
        return c.both(
            there, values.value(inner.only(it=it, me=me), states[adjective].test), c.negate(gone)
        )

    return procedures.formula(frame, ("fits", adjective), [who, viewer], test)


def _related(frame: Frame, it: Code, relation: str, me: Code) -> Code:
    if relation == "creature":
        return c.TRUE
    if relation in ("arriving", "newcomer"):
        return frame.read(it, (relation,))
    other = Code(f"({it} is not {me})")
    if relation == "other":
        return other
    sign = "!=" if relation == "enemy" else "=="
    sides = c.compare(sign, frame.read(it, state.SIDE), frame.read(me, state.SIDE))
    return c.both(c.exists(me), sides, other if relation == "ally" else c.TRUE)
