"""Statements. Each works out its operands first, and what is done to nobody does not happen."""

from itertools import count

from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import AttributeName, ControlKind, Type, WriteVerb
from reference import events, roster, shapes, stores, traits, turns, values, waiting
from reference.state import NOBODY


def run_block(scope, body):
    for statement in body:
        scope = _execute(scope, statement)


def _execute(scope, statement):
    """Gives the scope for the rest of the block."""
    match statement:
        case t.Let():
            return scope.bind(**{statement.name: _to_keep(scope, statement.value)})
        case t.If():
            taken = (body for test, body in statement.branches if values.evaluate(scope, test))
            run_block(scope, next(taken, statement.otherwise))
        case t.Loop():
            _loop(scope, statement)
        case t.While():
            _while(scope, statement)
        case t.Wait():
            waiting.wait(scope, statement)
        case t.GiveTurn():
            for who in _creatures(scope, statement.who):
                turns.give(scope, who)
        case t.Revert():
            for who in _creatures(scope, statement.who):
                shapes.revert(scope, who)
        case t.Start():
            _start(scope, statement)
        case t.Write():
            _write(scope, statement)
        case t.Give(origin=t.Node()):
            old, new = (
                values.evaluate(scope, statement.origin),
                values.evaluate(scope, statement.who),
            )
            trait = values.evaluate(scope, statement.trait)
            traits.hand_over(scope, trait, old, new, values.evaluate(scope, statement.giver))
        case t.Give():
            _give(scope, statement)
        case t.Take():
            losers = _creatures(scope, statement.who)
            trait = values.evaluate(scope, statement.trait)
            for who in losers:
                traits.take(scope, trait, who)
        case t.Summon():
            roster.summon(scope, statement)
        case t.Transform():
            for who in _creatures(scope, statement.who):
                if statement.kind:
                    shapes.become(scope, who, statement.kind)
                else:
                    roster.dismiss(scope, who)
        case t.Adjust():
            scope.event.roll.adjust(scope, statement)
        case t.Control():
            _control(scope, statement)
        case t.Say():
            # Nothing is told here, but what would be said can still pass the limit on numbers.
            for part in statement.parts:
                if not isinstance(part, str):
                    values.evaluate(scope, part)
        case _:
            raise NotImplementedError(statement)
    return scope


def _creatures(scope, term):
    """One creature or several, as a list without nobody."""
    found = values.evaluate(scope, term)
    if term.type is not Type.CREATURES:
        return [] if found is NOBODY else [found]
    scope.machine.spend(len(found))
    return found


def _to_keep(scope, term, added_to=None):
    """A number to keep under a name. One that is made of several names could double each time."""
    value = values.evaluate(scope, term)
    if term.type is Type.NUMBER and scope.rules.once(_count_names, term, added_to) > 1:
        values.within_limit(value)
    return value


def _count_names(*terms):
    return sum(isinstance(each, t.Local) and each.type is Type.NUMBER for each in t.walk(terms))


def _loop(scope, loop):
    items = values.evaluate(scope, loop.over)
    if loop.last:
        items = range(items, values.evaluate(scope, loop.last) + 1)
    scope.machine.spend(len(items))
    for item in items:
        several = {f"(several) {loop.name}": len(items) > 1}
        run_block(scope.bind(**{loop.name: item}, **several), loop.body)


def _while(scope, loop):
    for _ in range(values.evaluate(scope, loop.most)) if loop.most else count():
        if not values.evaluate(scope, loop.test):
            break
        scope.machine.spend(1)
        run_block(scope, loop.body)


def _start(scope, statement):
    event = scope.rules.events[statement.event]
    actor = values.evaluate(scope, statement.actor)
    targets = _creatures(scope, statement.target) if statement.target else [NOBODY]
    given = {name: values.evaluate(scope, term) for name, term in statement.fields}
    scope = events.with_marks(scope, statement.marks)
    if actor is NOBODY and statement.needs_actor:
        return
    if statement.extra:
        actor = roster.extra(scope, statement.extra, actor.side)
    in_a_loop = f"(several) {getattr(statement.target, 'name', '')}"
    is_several = len(targets) > 1 or (in_a_loop in scope.names and scope[in_a_loop])
    if event.most_targets:
        asking = events.about(scope, actor, NOBODY)
        most = max(values.evaluate(asking, event.most_targets), 1)
        fitting = [o for o in targets if events.fits_target(asking.bind(target=o), event, o)][:most]
        given, is_several = given | {t.TARGETS.name: fitting}, len(fitting) > 1
        targets = fitting[:1] if t.mentions(event.body, t.TARGETS.name) else fitting
    scope = events.with_tags(scope.among_several(is_several), event, statement.tags)
    for index, target in enumerate(targets):
        events.start(scope, event, actor, target, given, is_later=index > 0)


def _give(scope, statement):
    receivers, giver = _creatures(scope, statement.who), values.evaluate(scope, statement.giver)
    given = {key: values.evaluate(scope, term) for key, term in statement.fields}
    lengths = traits.lengths_of(scope, statement.durations or ())
    trait = values.evaluate(scope, statement.trait)
    for who in receivers if trait else ():
        if not statement.durations:
            lengths = traits.own_lengths(scope, trait, who, giver)
        traits.gain(scope, trait, who, giver, lengths, given)


def _control(scope, statement):
    event, name = scope.event, statement.name
    match statement.how:
        case ControlKind.TAG:
            tag = values.optional(scope, statement.tag, name)
            event.flow = event.flow.tagged([tag] if tag else [])
        case ControlKind.IGNORE:
            event.flow = event.flow._replace(ignored=event.flow.ignored | {name})
        case ControlKind.CANCEL if name and name in scope.flow.enclosing:
            raise events.Cancelled(name)
        case ControlKind.CANCEL:
            # Outside the event that it names, it stops the one in hand, if that has yet to happen.
            event.stopped = event.stopped or event.stoppable
        case _:
            raise NotImplementedError(statement.how)


# ---------------------------------------------------------------- Writing


def _write(scope, statement):
    place, term = statement.place, statement.value
    match statement.verb:
        case WriteVerb.RESET:
            for who in _creatures(scope, place.who):
                key = values.key_of(scope, place.key)
                stores.reset(scope, scope.rules.stores[place.store], who, key)
                stores.after_change(scope, {place.store}, who)
        case WriteVerb.SWAP if isinstance(place, t.Attribute):
            one, other = values.evaluate(scope, place.who), values.evaluate(scope, term.who)
            roster.swap_places(scope, one, other)
        case WriteVerb.SWAP:
            one, other = values.evaluate(scope, place), values.evaluate(scope, term)
            _assign(scope, WriteVerb.SET, place, other)
            _assign(scope, WriteVerb.SET, term, one)
        case verb if isinstance(place, t.Local):
            added_to = None if verb == WriteVerb.SET else place
            _assign(scope, verb, place, _to_keep(scope, term, added_to))
        case verb:
            _assign(scope, verb, place, values.evaluate(scope, term), statement.cause)


def _assign(scope, verb, place, value, cause=None):
    match place:
        case t.Local():
            _assign_name(scope, verb, place, value)
        case t.Read():
            for who in _creatures(scope, place.who):
                store = scope.rules.stores[place.store]
                stores.change(scope, verb, store, who, value, values.key_of(scope, place.key))
        case t.Attribute(name=AttributeName.SIDE):
            for who in _creatures(scope, place.who):
                roster.change_side(scope, who, value, values.optional(scope, cause, scope.doer))
        case _:
            raise NotImplementedError(place)


def _assign_name(scope, verb, place, value):
    match verb:
        case WriteVerb.SET:
            new = value
        case WriteVerb.ADD:
            new = values.evaluate(scope, place) + value
        case WriteVerb.TAKE:
            new = values.evaluate(scope, place) - value
        case WriteVerb.STEP:
            new = values.stepped(scope.rules.ruleset.ladder, values.evaluate(scope, place), value)
        case _:
            raise NotImplementedError(verb)
    roll = scope.event.roll
    if roll and place.name == "total":
        roll.set_total(new)
    elif roll and place.name == "outcome":
        roll.forced_outcome = new
    elif not (place.name == "target" and new is NOBODY):
        scope.names[place.name].value = new
