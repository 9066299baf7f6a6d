"""Bodies that wait for the end of the innermost event of some name."""

from contextlib import contextmanager

from houserule.dsl.model.terms import Type
from reference import statements, values
from reference.scope import CurrentEvent, Flow


def wait(scope, statement):
    kept = tuple(values.evaluate(scope, term) for _, term in statement.kept)
    queue = scope.world.waiting.get(statement.event)
    if queue is None:
        _resume(scope, statement, kept)
        return
    # As in a store, a creature is kept as its number.
    pairs = zip(kept, statement.kept, strict=True)
    plain = tuple(v.number if term.type is Type.CREATURE else v for v, (_, term) in pairs)
    scope.world.waiting[statement.event] = (*queue, (statement.key, plain))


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
        key, plain = world.waiting[event][place]
        statement = next(
            n for n in scope.rules.nodes if getattr(n, "kept", None) is not None and n.key == key
        )
        pairs = zip(plain, statement.kept, strict=True)
        kept = [world.numbered(v) if term.type is Type.CREATURE else v for v, (_, term) in pairs]
        _resume(scope, statement, kept)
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
