"""Bodies that wait for the end of the innermost event of some name, or for some rounds or turns."""

from contextlib import contextmanager

from houserule.dsl.model.terms import DELAYED, LEFT, WHOSE, Type, Wait
from houserule.dsl.text import limits
from reference import statements, values
from reference.scope import CurrentEvent, Flow
from reference.state import RunawayError


def wait(scope, statement):
    kept = tuple(values.evaluate(scope, term) for _, term in statement.kept)
    queue = scope.world.waiting.get(statement.queue, () if statement.phase else None)
    if queue is None:
        _resume(scope, statement, kept)
        return
    if len(queue) >= limits.WAITING:
        raise RunawayError("waiting")
    # As in a store, a creature is kept as its number.
    pairs = zip(kept, statement.kept, strict=True)
    plain = tuple(v.number if term.type is Type.CREATURE else v for v, (_, term) in pairs)
    scope.world.waiting[statement.queue] = (*queue, (statement.key, plain))


def begin(scope, event):
    """Gives what was waiting already, or None if no such event was under way."""
    outer = scope.world.waiting.get(event)
    if event in scope.rules.awaited:
        scope.world.waiting[event] = outer or ()
    return outer


def run(scope, event, outer):
    """Those that have come since it began, and those that they add."""
    world, place = scope.world, len(outer or ())
    while place < len(world.waiting.get(event, ())):
        _resume_plain(scope, *world.waiting[event][place])
        place += 1
    if event in world.waiting:
        world.waiting[event] = outer or ()


def end(scope, event, outer):
    if outer is None:
        scope.world.waiting.pop(event, None)
    else:
        scope.world.waiting[event] = outer


@contextmanager
def during(scope, event):
    outer = begin(scope, event)
    try:
        yield
        run(scope, event, outer)
    finally:
        end(scope, event, outer)


def count_down(scope, event, actor):
    """A delayed body counts the events that begin, as a duration does."""

    def counted(key, plain):
        if not _counts(scope, key, plain, event, actor):
            return key, plain
        kept = _by_name(scope, key, plain)
        return key, tuple((kept | {LEFT: max(kept[LEFT] - 1, 0)}).values())

    if DELAYED in scope.world.waiting:
        scope.world.waiting[DELAYED] = tuple(counted(*e) for e in scope.world.waiting[DELAYED])


def run_due(scope, event, phase, actor):
    """In the order of asking. Each leaves the queue before it runs."""

    def is_due(key, plain):
        counts = _counts(scope, key, plain, event, actor) and _statement(scope, key).phase == phase
        return counts and _by_name(scope, key, plain)[LEFT] <= 0

    while due := [each for each in scope.world.waiting.get(DELAYED, ()) if is_due(*each)]:
        rest = list(scope.world.waiting[DELAYED])
        rest.remove(due[0])
        end(scope, DELAYED, tuple(rest) or None)
        scope.machine.spend(1)
        _resume_plain(scope, *due[0])


def _counts(scope, key, plain, event, actor):
    whose = _by_name(scope, key, plain).get(WHOSE)
    return _statement(scope, key).event == event and (whose is None or 0 != whose == actor.number)


def _statement(scope, key):
    return next(each for each in scope.rules.nodes if isinstance(each, Wait) and each.key == key)


def _by_name(scope, key, plain):
    return dict(zip(dict(_statement(scope, key).kept), plain, strict=True))


def _resume_plain(scope, key, plain):
    statement = _statement(scope, key)
    pairs = zip(plain, statement.kept, strict=True)
    kept = [scope.world.numbered(v) if term.type is Type.CREATURE else v for v, (_, term) in pairs]
    _resume(scope, statement, kept)


def _resume(scope, statement, kept):
    """It has the tags of the event that it is written in, or of its trait, and nothing else."""
    rules, names = scope.rules, {}
    for (name, _), value in zip(statement.kept, kept, strict=True):
        roll, _, part = name.rpartition(".")
        names |= {roll: names.get(roll, {}) | {part: value}} if roll else {name: value}
    bundle, event = rules.bundles.get(statement.owner), rules.events.get(statement.within)
    own = frozenset((*(bundle.family if bundle else ()), *([event.key] if event else ())))
    tags = bundle.tags if bundle and (not event or event.is_action) else frozenset()
    flow = Flow(tags | (event.tags if event else set()), own, during=own)
    inner = scope.deeper().inside(CurrentEvent(), **names).handing_on(flow)
    inner.reacting = True
    statements.run_block(inner, statement.body)
