"""What a bare name, or a name after a dot, stands for. A ruleset's own names come first."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import dice, rolls, selections, signatures, unknown, values
from houserule.dsl.model.enums import AttributeName, ContextKind, Facet, Operator, WorldValue
from houserule.dsl.model.terms import (
    GAME,
    INVALID,
    ME,
    NO,
    NOBODY,
    SEVERAL,
    SYMBOLS,
    YES,
    Attribute,
    Context,
    Latest,
    Local,
    Named,
    Op,
    Read,
    Symbol,
    Tagged,
    Term,
    Type,
    World,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import RELATIONS
from houserule.dsl.text.wording import singulars

ATTRIBUTE_TYPES = {
    "side": Type.SIDE,
    "home": Type.SIDE,
    "plan_side": Type.SIDE,
    "kind": Type.KIND,
    "place": Type.NUMBER,
    "plan": Type.ACTION,
    "aim": Type.CREATURE,
}
_ALWAYS: dict[str, Term] = {
    "yes": YES,
    "no": NO,
    "nobody": NOBODY,
    "fighting": World(Type.YES_NO, WorldValue.FIGHTING),
    "winner": World(Type.SIDE, WorldValue.WINNER),
}
PEOPLE = ("me", "actor", "target", "it", "nobody", "source")


def is_bound(scope: Scope, text: str) -> bool:
    return text in scope.locals or own_store(scope, text) is not None


def names_someone(scope: Scope, text: str) -> bool:
    """After `is`, whether this word is a value rather than a description."""
    described = text in scope.names.bundles or text in scope.names.states
    return is_bound(scope, text) or (
        not described and (text in PEOPLE or _is_test_creature(scope, text))
    )


def name(scope: Scope, node: t.Name, want: Type | None) -> Term:
    text, names = node.text, scope.names
    if text in scope.locals:
        return scope.locals[text]
    if key := own_store(scope, text):
        return read(scope, key, scope.holder_of(names.stores[key].owner) or NOBODY, node)
    if want in SYMBOLS and (symbol := _symbol(scope, text, want)):
        return symbol
    if scope.lineup is not None and _is_test_creature(scope, text):
        return _test_creature(scope, node)
    if text in names.tags or (text == "chosen" and text not in names.bundles):
        how = ContextKind.TAG if text in names.tags else ContextKind.CHOSEN
        return _of_event(scope, node, Context(Type.YES_NO, how, text))
    if text in _ALWAYS:
        return _ALWAYS[text]
    if names.root(scope.owner) == "trait" and "me" in scope.locals:
        if text == "source":
            return Attribute(Type.CREATURE, AttributeName.SOURCE, ME, scope.owner)
        if text == "this":
            return Symbol(Type.TRAIT, scope.owner)
    is_in_a_rule = scope.on_roll and scope.timing != "body" and want is not Type.YES_NO
    if (
        is_in_a_rule
        and not names.what_is(text)
        and (part := rolls.optional_part(scope, scope.event, text))
    ):
        return Local(Type.NUMBER, part)
    if text == "single" and "target" in scope.locals and not names.what_is(text):
        return _of_event(scope, node, Context(Type.YES_NO, ContextKind.SINGLE, SEVERAL))
    if text == "matches" and "faces" in scope.locals:
        return Op(Type.NUMBER, Operator.MATCHES, (scope.locals["faces"],))
    if want is None and text not in names.stores:
        found = (_symbol(scope, text, each) for each in (Type.TRAIT, Type.ACTION))
        if symbol := next(filter(None, found), None):
            return symbol
    return (
        NO
        if want is Type.YES_NO and names.was_removed_later(node)
        else unknown.report(scope, node, want)
    )


def own_store(scope: Scope, text: str) -> str | None:
    """A store that needs no `my`: one of the bundle in hand, or of a rule of the game."""
    key = scope.names.store_key(text, scope.owner)
    owner = scope.names.stores[key].owner if key else ""
    mine = owner in scope.names.lineages.get(scope.owner, ()) and "me" in scope.locals
    return key if mine or scope.holder_of(owner) is GAME else None


def symbols(scope: Scope, type: Type) -> list[str]:
    if type is Type.TRAIT:
        return scope.names.of_sort("trait", "tag")
    if type is Type.KIND:
        return scope.names.of_sort("creature")
    if type is Type.TAG:
        return list(scope.names.tags)
    return scope.names.event_names("action") if type in (Type.ACTION, Type.TEXT) else []


def _symbol(scope: Scope, text: str, type: Type) -> Term | None:
    if type in (Type.ACTION, Type.TEXT) and scope.names.event_word(text) == "action":
        return Symbol(type, scope.names.event_key(text, scope.owner))
    return Symbol(type, text) if text in symbols(scope, type) else None


def is_tag(scope: Scope, node: t.Value) -> bool:
    """Whether this is just the name of a tag of events."""
    is_name = isinstance(node, t.Name) and node.text in scope.names.tags
    return is_name and isinstance(node, t.Name) and not is_bound(scope, node.text)


def tagged(scope: Scope, tag: Term, span: Span) -> Term:
    return _of_event(scope, t.Node(span), Tagged(Type.YES_NO, tag))


def about_me(scope: Scope, node: t.Value) -> Term | None:
    """In `if hidden then 2 else 1`, a word for a creature on its own is about the holder."""
    if not isinstance(node, t.Name) or "me" not in scope.locals or is_bound(scope, node.text):
        return None
    text, names = node.text, scope.names
    if text in (*_ALWAYS, *names.tags, "chosen") or not describes(scope, text):
        return None
    if "target" in scope.locals:
        hint = f"Write `I am {text}`, or `target is {text}`."
        names.report.warn(node.span, "whose", f"This asks whether the holder is {text}.", hint)
    return selections.described_as(scope, ME, (node,))


def _is_test_creature(scope: Scope, text: str) -> bool:
    if scope.lineup is None:
        return False
    kind, _, number = text.rpartition("_")
    stem = kind if number.isdigit() else text
    return text in scope.lineup or "creature" in map(scope.names.sorts.get, (text, stem))


def kind_of(scope: Scope, who: Term) -> str:
    """The kind of a creature that a test names by it, or else the bundle in hand."""
    label = who.label if isinstance(who, Named) else ""
    kinds = (each for each in (label, label.rpartition("_")[0]) if each in scope.names.bundles)
    return next(kinds, scope.owner)


def _test_creature(scope: Scope, node: t.Name) -> Term:
    count = (scope.lineup or {}).get(node.text, 0)
    if count > 1:
        message = f"There are {count} of `{node.text}` in this test."
        hint = f"Say which: `{node.text}_1`, `{node.text}_2`."
        return scope.error(node.span, "ambiguous", message, hint)
    return Named(Type.CREATURE, node.text, node.span)


def _of_event(scope: Scope, node: t.Node, term: Term) -> Term:
    if scope.event:
        return term
    message = f"`{node.span.text}` asks about an event, and none is in hand here."
    return scope.error(node.span, "misplaced", message, "Ask it in a rule: `before EVENT if ...:`")


def describes(scope: Scope, text: str) -> bool:
    known = (scope.names.bundles, scope.names.states, RELATIONS)
    return any(word in each for word in singulars(text) for each in known)


def read(scope: Scope, key: str, who: Term, node: t.Node, keyless: bool = False) -> Term:
    definition = scope.names.stores[key].definition
    if getattr(definition, "key", None) and not keyless:
        message = f"There is one `{definition.name.text}` for each of several things."
        return scope.error(node.span, "type", message, f"Say which: `{node.span.text}(...)`.")
    return Read(signatures.store_type(scope.names, key), key, who)


def dot(scope: Scope, node: t.Dot, keyless: bool = False) -> Term:
    owner, text = node.owner, node.name.text
    if isinstance(owner, t.Name) and owner.text in ("round", "slot") and text == "number":
        return World(Type.NUMBER, WorldValue(owner.text))
    if (
        text == "source"
        and isinstance(owner, t.Dot)
        and scope.names.root(owner.name.text) == "trait"
    ):
        who = values.typed(scope, owner.owner, Type.CREATURE)
        return Attribute(Type.CREATURE, AttributeName.SOURCE, who, owner.name.text)
    wanted = Type.CREATURE if isinstance(owner, t.Name) else None
    base = values.value(scope, owner, wanted)
    if base.type is Type.UNKNOWN:
        return INVALID
    if base.type is Type.CREATURE:
        return _of_creature(scope, base, node, keyless)
    if base.type is Type.ROLL:
        return rolls.named_part(scope, base, node.name)
    parts: dict[str, Term] = {}
    if base.type is Type.DIE:
        parts["sides"] = Op(Type.NUMBER, Operator.SIDES, (base,))
    if base.type is Type.DICE:
        parts |= dice.parts(base)
    if isinstance(base, Read) and base.part == Facet.VALUE:
        word = scope.names.stores[base.store].definition.word.text
        parts |= {"max": evolve(base, part=Facet.MAX)} if word == "pool" else {}
        parts |= {"base": evolve(base, part=Facet.BASE)} if word in ("stat", "pool") else {}
    if text in parts:
        return parts[text]
    if text in dice.parts(base) and signatures.use_as_dice(scope, base, node.span):
        return INVALID
    hint = f"It has {' and '.join(f'`.{part}`' for part in parts)}." if parts else ""
    message = f"`{owner.span.text}` is {base.type.value}, which has no `{text}`."
    return scope.error(node.name.span, "type", message, hint)


def _of_creature(scope: Scope, who: Term, node: t.Dot, keyless: bool) -> Term:
    text, names = node.name.text, scope.names
    if key := names.store_key(text, scope.owner):
        held_by_game = scope.holder_of(names.stores[key].owner) is GAME
        return read(scope, key, GAME if held_by_game else who, node, keyless)
    if text in ATTRIBUTE_TYPES:
        return Attribute(ATTRIBUTE_TYPES[text], AttributeName(text), who)
    if names.event_word(text) == "roll":
        return Latest(Type.ROLL, names.event_key(text, scope.owner), who)
    if several := names.stores_called(text):
        owners = " and ".join(f"`{names.stores[key].owner}`" for key in several[:2])
        message = f"{owners} each have their own `{text}`."
        return scope.error(node.name.span, "ambiguous", message, "Rename one of them.")
    subject = node.owner.span.text
    hint = (
        f"To add it to the game, write `stat {text}: 0`. If rules are to change it or spend it,\n"
        f"write `counter {text}: 0`, or `pool {text}: 3` for one that starts full."
    )
    if describes(scope, text):
        hint = f"Write `{'I am' if subject == 'my' else f'{subject} is'} {text}`."
        if text in names.bundles and "stacks" in names.flagged(text):
            whom = "me" if subject == "my" else subject
            hint += f" For how many copies: `count(every {text} of {whom})`."
    elif text in scope.locals:
        hint = f"Write just `{text}`."
    elif "max" in text.split("_") and (pool := text.replace("max", "").strip("_")) in names.stores:
        message = f"There is no stat or counter called `{text}`."
        return scope.error(node.name.span, "unknown-name", message, f"Write `{pool}.max`.")
    known = [*names.store_names(), *ATTRIBUTE_TYPES]
    names.unknown(node.name, "stat or counter", known, "" if names.what_is(text) else "ones", hint)
    return INVALID


def keyed(scope: Scope, node: t.Apply) -> Term | None:
    """`my marks(target)`, if that is what this is: one entry of a counter with a key."""
    function = node.function
    name = function.name if isinstance(function, t.Dot) else function
    key = scope.names.store_key(name.text, scope.owner) if isinstance(name, t.Name) else None
    if key is None or not getattr(scope.names.stores[key].definition, "key", None):
        return None
    counter = whole_store(scope, function)
    which = key_of(scope, node.arguments, node.span)
    return evolve(counter, key=which) if isinstance(counter, Read) else counter


def key_of(scope: Scope, given: tuple[t.Value, ...], span: Span) -> Term:
    which = values.value(scope, given[0], Type.TAG if is_tag(scope, given[0]) else None)
    if given[1:] or not values.is_keepable(which.type) or which.type is Type.DICE:
        return scope.error(span, "type", "One creature, name or number goes in these brackets.")
    return which


def whole_store(scope: Scope, node: t.Value) -> Term:
    """Like any value, but a counter with a key may be named without one."""
    if isinstance(node, t.Dot):
        return dot(scope, node, keyless=True)
    if isinstance(node, t.Name) and (key := own_store(scope, node.text)):
        holder = scope.holder_of(scope.names.stores[key].owner) or NOBODY
        return read(scope, key, holder, node, keyless=True)
    return values.value(scope, node)


def inside(scope: Scope, node: t.Inside) -> Term:
    names, text = scope.names, node.name.text
    if text == "this" and scope.owner and not names.what_is(text):
        return _of_event(scope, node, Context(Type.YES_NO, ContextKind(node.how), scope.owner))
    if not (names.is_event(text) or text in names.bundles):
        if names.was_removed_later(node.name):
            return NO
        known = [*names.event_names(), *names.of_sort("trait", "rule")]
        names.unknown(
            node.name, "event or trait", known, hint=f"Write just `{text}`." * (text in names.tags)
        )
        return INVALID
    if (node.how, text) == ("during", "fight"):
        return _ALWAYS["fighting"]
    is_never = text in ("round", "slot", "use") and names.is_built_in(text)
    if (
        (is_never and text not in names.bundles)
        or text == "round"
        or (node.how == "from" and text in ("fight", "turn", "arrival"))
    ):
        hint = "Write `during turn`, or `during fight`."
        return scope.error(node.span, "misplaced", f"Nothing happens `{node.how} {text}`.", hint)
    meant = names.traits_named(text) * (text in names.bundles) + names.events_meant(
        text, scope.owner
    )
    tests = (
        Context(Type.YES_NO, ContextKind(node.how), each) for each in dict.fromkeys(meant or [text])
    )
    return _of_event(scope, node, values.any_of(*tests))


def settable(scope: Scope, name: t.Name) -> str | None:
    """The store that a line such as `speed 2` or `speed +1` is about."""
    names = scope.names
    key = names.store_key(name.text, scope.owner)
    if key is None:
        hint = f"To add it to the game, write: stat {name.text}: 0"
        if names.is_event(name.text):
            word = "on" if names.event_word(name.text) == "roll" else "after"
            hint = f"A rule says when it works, and then what: `{word} my {name.text}: ...`"
        names.unknown(
            name, "stat", names.store_names(), "" if names.what_is(name.text) else "ones", hint
        )
    elif (store := names.stores[key].definition).word.text == "link" or (
        store.word.text == "counter" and getattr(store, "key", None)
    ):
        hint = f"Set it in a rule: `before fight: set my {name.text} to ...`"
        scope.error(name.span, "type", f"`{name.text}` always starts empty.", hint)
        return None
    return key


def creature_kind(scope: Scope, name: t.Name) -> str:
    known = scope.names.of_sort("creature")
    found = next((each for each in singulars(name.text) if each in known), None)
    if found is None:
        scope.names.unknown(name, "creature", known, "creatures")
    return found or name.text
