"""Says why a bare name stands for nothing where it is, and what was likely meant."""

from __future__ import annotations

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, signatures
from houserule.dsl.model.terms import (
    INVALID,
    SYMBOLS,
    Term,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.vocabulary import SAID_OTHERWISE
from houserule.dsl.text.wording import bare, quoted

_ROLL_WORDS = ("natural", "total", "outcome", "faces", "matches")


def report(scope: Scope, node: t.Name, want: Type | None) -> Term:
    text, names = node.text, scope.names
    someone = "target" if "target" in scope.locals else "actor" if "actor" in scope.locals else "it"
    if (
        text in lookups.PEOPLE
        or text == "this"
        or (text in _ROLL_WORDS and text not in names.stores)
    ):
        return scope.error(node.span, "misplaced", *_absent(scope, text))
    if text in ("advantage", "needs") and scope.timing == "wait" and not names.what_is(text):
        hint = f"Keep it first: write `let edge = {text}` above what waits, and ask for `edge`."
        return scope.error(node.span, "misplaced", f"By then the roll's `{text}` is gone.", hint)
    if names.valued_rows(text) and not names.what_is(text) and not names.stores_called(text):
        hint = (
            f"Read it with a number: `{text}(3)`. To give each creature a table of its own, make\n"
            f"it a parameter: `trait armed(chart):` reads `chart(3)`, and one `has armed({text})`."
        )
        return scope.error(node.span, "type", f"`{text}` is a table, which cannot be kept.", hint)
    if want in SYMBOLS and want is not None:
        kinds = [kind for kind in names.kinds if names.root(kind) == "trait"]
        hint = f"To make it, start a line with one of {quoted(kinds, 'or')}, and then `{text}:`"
        hint *= want is Type.TRAIT and not names.what_is(text)
        what = want.value.partition(" ")[2] or "action"
        names.unknown(node, what, lookups.symbols(scope, want), hint=hint)
    elif names.stores_called(text) or text in lookups.ATTRIBUTE_TYPES:
        mine = f"`my {text}` or " * ("me" in scope.locals)
        hint = f"Write {mine}`{someone}.{text}`."
        scope.error(node.span, "ambiguous", f"Whose `{text}`?", hint)
    elif text in ("round", "slot", "turn"):
        hint = f"Write `{'slot' if text == 'slot' else 'round'}.number`."
        scope.error(node.span, "type", f"`{text}` is not a value.", hint)
    elif "outcome" in scope.locals and text in names.outcomes(scope.event):
        message = f"`{text}` is one of this roll's outcomes."
        scope.error(node.span, "type", message, f"Write `outcome is {text}`.")
    elif lookups.describes(scope, text) and want is Type.CREATURE:
        hint = f"Say which: `first standing {text}` or `every standing {text}`, or `target`."
        scope.error(node.span, "ambiguous", f"`{text}` does not say which creature.", hint)
    elif lookups.describes(scope, text):
        message = f"`{text}` is said of a creature, not of an event."
        scope.error(node.span, "type", message, f"Write `{someone} is {text}` or `I am {text}`.")
    elif text in SAID_OTHERWISE and not names.what_is(text):
        names.unknown(node, "value", ())
    elif names.is_event(text) and want is Type.YES_NO:
        is_roll = names.event_word(text) == "roll"
        hint = f"To make the roll, write `roll {text}`." if is_roll else f"Write `during {text}`."
        scope.error(node.span, "type", f"`{text}` is not a yes or no.", hint)
    elif names.event_word(text) == "roll" and want is Type.NUMBER:
        latest = f"my {text}" if "me" in scope.locals else f"{someone}.{text}"
        hint = f"Write `{latest}` for the one last rolled, or `roll {text}` for a new one."
        scope.error(node.span, "type", f"`{text}` is a roll, and not yet a number.", hint)
    elif not names.what_is(text) and (inner := _inside_with_field(scope, text)):
        event, timing = bare(scope.event), scope.timing.replace("instead", "instead of")
        hint = (
            f"Inside it, {quoted(inner)} {'have' if inner[1:] else 'has'} one. "
            f"Put the rule there, as in `{timing} my {inner[-1]} from {event}`."
        )
        scope.error(node.span, "unknown-name", f"`{event}` has no `{text}`.", hint)
    else:
        own = [each for each in names.store_names() if lookups.own_store(scope, each)]
        known = [*scope.locals, *own, *(scope.lineup or ())]
        known += list(names.tags) if want in (Type.YES_NO, None) else []
        hint = f"To make it a tag, add the line: tags {text}" * (want is Type.YES_NO)
        names.unknown(
            node, "tag or value" if want is Type.YES_NO else "value", known, "names", hint
        )
    return INVALID


def _inside_with_field(scope: Scope, field: str) -> list[str]:
    """The events with such a field that a rule's event starts, however indirectly."""
    names = scope.names
    is_in_a_rule = scope.timing in ("before", "instead", "after") and scope.event in names.events
    found = [scope.event] * is_in_a_rule
    for event in found:
        calls = (x for x in t.walk(names.events[event].definition) if isinstance(x, t.Call))
        started = (key for call in calls for key in names.events_called(call.name.text))
        found += [key for key in dict.fromkeys(started) if key not in found]
    fields = ((key, signatures.signature(names, key)) for key in found[1:])
    return [bare(key) for key, own in fields if any(each.name == field for each in own)]


def _absent(scope: Scope, text: str) -> tuple[str, str]:
    if text in _ROLL_WORDS:
        return f"Only a roll has a `{text}`.", "Ask for it in a rule on a roll: `on my ROLL if ...`"
    if text == "it":
        return "`it` means nothing here.", "It belongs after `where` or `with`. Try `me`, `target`."
    if text in ("source", "this"):
        return f"`{text}` belongs in a trait's own rules.", ""
    if text == "me":
        others = "the creatures' names" if scope.lineup is not None else "`actor` or `target`"
        return "No creature holds this rule, so there is no `me` or `my`.", f"Use {others}."
    if text == "target" and scope.timing == "body":
        return "This action has no target.", "Give it one: `action ... on standing enemy:`"
    subject = f"`{scope.event}` has" if scope.event else "Here there is"
    return f"{subject} no {text}.", "Use `me`, or a selection such as `first standing enemy`."
