"""What `change` does to one definition: it sets the parts it names, and keeps all the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from houserule.dsl.syntax import tree as t
from houserule.dsl.text.vocabulary import TRIALS

# The attributes that a change sets whole, if it gives them, and what messages call them.
_PARTS: dict[type[t.Definition], dict[str, str]] = {
    t.Bundle: {"like": "likeness"},
    t.Event: {
        "like": "likeness",
        "target": "target",
        "amount": "amount",
        "condition": "condition",
        "body": "body",
    },
    t.Store: {"key": "key", "value": "value"},
    t.State: {"condition": "condition"},
    t.Ladder: {"dice": "dice"},
    t.Order: {"ranking": "ranking"},
    t.Fates: {"names": "list"},
    t.Tell: {"body": "body"},
}


def merged(old: t.Definition, new: t.Definition) -> t.Definition:
    given: dict[str, Any] = {
        name: getattr(new, name) for name in _PARTS.get(type(new), {}) if getattr(new, name)
    }
    if isinstance(old, t.Bundle) and isinstance(new, t.Bundle):
        is_list = old.word.text == "tactics"
        given["members"] = _tactics(old, new) if is_list else old.members + new.members
    elif isinstance(old, t.Table) and isinstance(new, t.Table):
        given["rows"] = _rows(old.rows, new.rows)
    return evolve(
        old,
        title=new.title or old.title,
        details=merged_details(old.details, new.details),
        parameters=new.parameters or old.parameters,
        **given,
    )


def merged_details(old: t.Details, new: t.Details) -> t.Details:
    overruled = {_detail_part(detail) for detail in new}
    return (*(detail for detail in old if _detail_part(detail) not in overruled), *new)


def parts_of(definition: t.Definition) -> Iterator[tuple[str, str, bool]]:
    """Each part that a definition states: its name, its text, and whether it overrules others."""
    if definition.title:
        yield "title", definition.title, True
    for attribute, part in _PARTS.get(type(definition), {}).items():
        if value := getattr(definition, attribute):
            nodes = value if isinstance(value, tuple) else (value,)
            yield part, _text(nodes[0], nodes[-1]), True
    for detail in definition.details:
        yield _detail_part(detail), _text(detail), not isinstance(detail, t.Flag)
    if isinstance(definition, t.Table):
        for row in definition.rows:
            for face in range(row.low, min(row.high, row.low + 100) + 1):
                yield f"row {face}", row.outcome.text, True
    for member in definition.members if isinstance(definition, t.Bundle) else ():
        if isinstance(member, t.Setting) and _is_one_of_a_list(definition, member):
            yield member.name.text, _text(member), False
        elif isinstance(member, t.Setting) and member.condition is None:
            key = f"({t.spelt(member.key)})" if member.key else ""
            yield member.name.text + key, _text(member.value), not member.if_keyed
        elif isinstance(member, t.Pick):
            yield f"pick {member.name.text}", _text(member), True
        elif isinstance(member, t.Auto) and member.subject:
            yield f"auto {member.subject.text}", _text(member), True
        elif not isinstance(member, t.Definition):
            yield "", _text(member), False


def _is_one_of_a_list(definition: t.Definition, line: t.Setting) -> bool:
    return definition.word.text == "criteria" and line.name.text in (*TRIALS, "reserved")


def _text(first: t.Node, last: t.Node | None = None) -> str:
    lines = first.span.to((last or first).span).text.splitlines()
    return " ".join(line.strip() for line in lines if not line.lstrip().startswith("#"))


def _detail_part(detail: t.Detail) -> str:
    match detail:
        case t.Field(name=name):
            return name.text
        case t.Cost(store=store):
            return f"cost in {store.text}"
        case t.Bound(most=most):
            return "at most" if most else "at least"
        case t.Flag(names=names):
            return " or ".join(name.text for name in names)
        case t.Option(word=word, name=name):
            return f"{word.text} {name.text}"
        case t.Period():
            return "limit"
        case t.While():
            return "while"
        case t.Until():
            return "duration"
        case t.Unstacked() | t.TagValue():
            return _text(detail)
    return "target number"


def _rows(old: tuple[t.Row, ...], new: tuple[t.Row, ...]) -> tuple[t.Row, ...]:
    rows = list(old)
    for row in new:
        below = [evolve(r, high=min(r.high, row.low - 1)) for r in rows if r.low < row.low]
        above = [evolve(r, low=max(r.low, row.high + 1)) for r in rows if r.high > row.high]
        rows = [*below, row, *above]
    return tuple(rows)


def _tactics(old: t.Bundle, new: t.Bundle) -> tuple[t.Member, ...]:
    """Lines on an action take the place of its old ones. New actions go before `auto others`."""
    members = list(old.members)
    for subject in dict.fromkeys(map(_subject, new.members)):
        subjects = [_subject(member) for member in members]
        anchor = subject if subject and subject in subjects else "others"
        place = subjects.index(anchor) if anchor in subjects else 0
        kept = [member for member in members[place:] if not subject or _subject(member) != subject]
        members[place:] = [member for member in new.members if _subject(member) == subject] + kept
    return tuple(members)


def _subject(member: t.Member) -> str:
    return member.subject.text if isinstance(member, t.Auto) and member.subject else ""
