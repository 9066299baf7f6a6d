"""Stats, counters, pools, links and states."""

from __future__ import annotations

from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names, label_of
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import signatures, values
from houserule.dsl.model.declarations import State, Store
from houserule.dsl.model.terms import INVALID, IT, Const, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import a


def store(names: Names, key: str) -> Store:
    entry = names.stores[key]
    definition = entry.definition
    assert isinstance(definition, t.Store)
    word, type = definition.word.text, signatures.store_type(names, key)
    scope = signatures.with_key(participants.holder_scope(names, entry.owner, "A bound"), key)
    details = Details(scope, definition.details)
    least, most = (
        values.bounds(scope, details, type) if type in (Type.NUMBER, Type.DIE) else (None, None)
    )
    period = details.period() if word != "stat" else None
    flags = details.flags({"stat": (), "pool": ("quiet",)}.get(word, ("quiet", "shared")))
    details.finish(a(word))
    if definition.key and (word == "link" or key == "actions"):
        scope.error(
            definition.key.span, "misplaced", "Only a counter, pool or stat can have a key."
        )
    base = signatures.store_base(names, key) if type is not Type.UNKNOWN else INVALID
    if isinstance(least, Const) and isinstance(most, Const) and least.value > most.value:
        scope.error(definition.span, "type", "Its `at least` is more than its `at most`.")
    return Store(
        key,
        entry.owner,
        label_of(definition),
        type,
        base,
        least,
        most,
        names.period(period.event, entry.owner) if period else "",
        flags | ({"keyed"} if definition.key else set()),
        definition.key.text if definition.key else "",
    )


def state(names: Names, name: str) -> State:
    entry = names.states[name]
    assert isinstance(entry.definition, t.State)
    scope = participants.holder_scope(names, entry.owner, "A condition").with_locals(IT)
    if name == "standing":
        scope = Scope(names, "", {"it": IT}, no_dice="A condition")
    test = values.typed(scope, entry.definition.condition, Type.YES_NO)
    return State(label_of(entry.definition), test)
