"""Stats, counters, pools, links and states."""

from __future__ import annotations

from houserule.dsl.checker import values
from houserule.dsl.checker.details import Details
from houserule.dsl.checker.names import Names, label_of
from houserule.dsl.checker.scope import Scope
from houserule.dsl.model.declarations import State, Store
from houserule.dsl.model.terms import INVALID, IT, ME, Const, Term, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.vocabulary import FORMS
from houserule.dsl.text.wording import a, capital

_LINKS = {
    "creature": Type.CREATURE,
    "side": Type.SIDE,
    "trait": Type.TRAIT,
    "action": Type.ACTION,
    "kind": Type.KIND,
    "die": Type.DIE,
    "text": Type.TEXT,
}


def holder_scope(names: Names, owner: str, what: str) -> Scope:
    """The scope of something that is simply true of its holder, with no event in hand."""
    return Scope(names, owner, {"me": ME}, no_dice=what)


def type_of(names: Names, key: str) -> Type:
    definition = names.stores[key].definition
    if definition.word.text in ("counter", "pool"):
        return Type.NUMBER
    if key not in names.store_types:
        if names.typing_depth > limits.STAT_DEPTH:
            message = f"At most {limits.STAT_DEPTH} stats can each rest on the next."
            names.report.error(definition.name.span, "limit", message)
            return Type.UNKNOWN
        names.store_types[key] = None
        names.typing_depth += 1
        names.store_types[key] = _base(names, key).type
        names.typing_depth -= 1
    # None means that the stat rests on itself, which is reported along with all such circles.
    return names.store_types[key] or Type.NUMBER


def _base(names: Names, key: str) -> Term:
    entry = names.stores[key]
    definition = entry.definition
    assert isinstance(definition, t.Store)
    word, value = definition.word.text, definition.value
    scope = holder_scope(names, entry.owner, capital(a(word)))
    if value is None:
        hint = f"The usual form is: {FORMS[word]}"
        return scope.error(definition.span, "syntax", f"This {word} has no value.", hint)
    if word == "link":
        if isinstance(value, t.Name) and value.text in _LINKS:
            return Const(_LINKS[value.text], 0)
        hint = f"It can keep a {', '.join(_LINKS)}. For a number, use a counter."
        return scope.error(value.span, "type", "Say what sort of thing this link keeps.", hint)
    if word != "stat":
        return start_value(scope, value) if word == "counter" else values.number(scope, value)
    base = values.value(scope, value)
    if values.is_keepable(base.type):
        return base
    hint = "A stat is one number, die, creature, or yes or no."
    if base.type is Type.DICE:
        hint = "Keep the die in one stat and how many in another. Roll `my HOW_MANY of my DIE`."
    return scope.error(value.span, "type", f"A stat cannot be {base.type.value}.", hint)


def start_value(scope: Scope, node: t.Value) -> Term:
    term = values.number(scope, node)
    if isinstance(term, Const):
        return term
    hint = "To start from a stat, make it a `pool`, or `set` it in a `before fight:` rule."
    return scope.error(node.span, "type", "A counter starts at a plain number.", hint)


def store(names: Names, key: str) -> Store:
    entry = names.stores[key]
    definition = entry.definition
    assert isinstance(definition, t.Store)
    word, type = definition.word.text, type_of(names, key)
    scope = holder_scope(names, entry.owner, "A bound")
    details = Details(scope, definition.details)
    least, most = details.bounds(scope, type) if type in (Type.NUMBER, Type.DIE) else (None, None)
    period = details.period() if word != "stat" else None
    flags = details.flags({"stat": (), "pool": ("quiet",)}.get(word, ("quiet", "shared")))
    details.finish(a(word))
    if definition.key and word != "counter":
        scope.error(definition.key.span, "misplaced", "Only a counter can have a key.")
    base = _base(names, key) if type is not Type.UNKNOWN else INVALID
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
        names.period(period.event) if period else "",
        flags | ({"keyed"} if definition.key else set()),
    )


def state(names: Names, name: str) -> State:
    entry = names.states[name]
    assert isinstance(entry.definition, t.State)
    scope = holder_scope(names, entry.owner, "A condition").with_locals(IT)
    if name == "standing":
        scope = Scope(names, "", {"it": IT}, no_dice="A condition")
    test = values.typed(scope, entry.definition.condition, Type.YES_NO)
    return State(label_of(entry.definition), test)
