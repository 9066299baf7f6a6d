"""`auto` lines, and the one list of them by which an unattended creature picks its action.

The game's tactics give the order. `auto others` stands for every action that they do not name.
A creature's own `auto` lines for an action are tried before the tactics' lines for it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import evolve

from houserule.dsl.checker.declarations import events
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.members import members_of
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import selections, signatures, values
from houserule.dsl.model.declarations import Auto, Event, Field
from houserule.dsl.model.terms import IT, ME, NO, TARGETS, YES, Local, Quantifier, Selection, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare

Written = tuple[str, t.Auto]  # the bundle that a line stands in, and the line
_USUAL = "usual"


def _lines(names: Names, owner: str) -> list[Written]:
    return [(owner, m) for m in members_of(names, owner) if isinstance(m, t.Auto)]


def _lists(names: Names) -> list[list[Written]]:
    """The tactics that were declared last, and then any that `auto usual` leads on to."""
    found: list[list[Written]] = []
    for owner in reversed(names.of_sort("tactics")):
        found.append(_lines(names, owner))
        if not any(_is_usual(names, line) for _, line in found[-1]):
            return found
    return [*found, []]


def _is_usual(names: Names, line: t.Auto) -> bool:
    is_so = line.subject is not None and line.subject.text == _USUAL and _is_bare(line)
    is_trait = _USUAL in names.bundles and names.sorts[_USUAL] != "tactics"
    return is_so and not (is_trait or names.events_meant(_USUAL))


def _asks(names: Names, owner: str, member: t.Member) -> bool:
    """Whether a member leaves its holder something to decide."""
    if isinstance(member, t.Event):
        return member.word.text == "action" and (member.name.text or owner) in names.events
    if not isinstance(member, t.Hook):
        return False
    flags = [d.names[0].text for d in member.details if isinstance(d, t.Flag)]
    chooses = any(isinstance(d, t.Field) for d in member.details)
    return chooses or "optional" in flags + names.flagged(owner)


def _about(names: Names, owner: str, line: t.Auto) -> t.Member | str | None:
    """What a line is about: an event by name, or the nearest rule or action above it."""
    if line.subject and names.events_meant(line.subject.text):
        return line.subject.text
    if line.subject and line.subject.text not in (owner, bare(owner)):
        return None
    members = members_of(names, owner)
    place = next(index for index, member in enumerate(members) if member is line)
    nearest = (*members[:place][::-1], *members[place:])
    found = next((member for member in nearest if _asks(names, owner, member)), None)
    return found.name.text or owner if isinstance(found, t.Event) else found


def _is_bare(line: t.Auto) -> bool:
    return not (
        line.never or line.target or line.where or line.ranking or line.condition or line.details
    )


def for_hook(scope: Scope, hook: t.Hook, choices: tuple[Field, ...]) -> tuple[Auto, ...]:
    names, owner = scope.names, scope.owner
    named = [
        (o, line)
        for lines in _lists(names)
        for o, line in lines
        if line.subject and line.subject.text == bare(owner)
    ]
    own = [(o, line) for o, line in _lines(names, owner) if _about(names, o, line) is hook]
    lines = (
        own if owner in names.events else [each for each in named if not _is_bare(each[1])] or own
    )
    return tuple(_auto(scope, owner, written, choices, aimed=False) for written in lines)


def tactics(names: Names, checked: Mapping[str, Event]) -> tuple[Auto, ...]:
    held: dict[str, list[Auto]] = {}
    nevers: list[Auto] = []
    for owner in names.bundles:
        for written in _lines(names, owner) if names.sorts[owner] != "tactics" else ():
            about = _about(names, *written)
            if about is None:
                _no_subject(names, written[1])
            for key in names.events_meant(about, owner) if isinstance(about, str) else ():
                auto = evolve(_for_event(names, checked[key], written), holder=owner)
                (nevers if auto.never else held.setdefault(key, [])).append(auto)
    *upper, lines = _lists(names)
    meant = {id(line): names.events_meant(line.subject.text) for _, line in lines if line.subject}
    named = {key for _, line in lines if not line.never for key in meant.get(id(line), ())}
    others = [
        event
        for name, event in checked.items()
        if name not in named and (name in held or (event.in_fights and "manual" not in event.flags))
    ]
    special, common = _unnamed(names, others, held)
    found: list[Auto] = []
    has_others = False
    for written in lines:
        line, subject = written[1], written[1].subject
        for key in meant.get(id(line), ()):
            if line.never:
                nevers.append(_for_event(names, checked[key], written))
            else:
                found += _listed(names, checked[key], written, held)
        if subject and meant[id(line)]:
            continue
        if subject and subject.text == "others" and not line.never:
            found += special + common
            has_others = True
        elif not subject or not _has_questions(names, subject):
            _no_subject(names, line)
    found = found if has_others else special + found + common
    for lines in reversed(upper):
        found = list(_around(names, checked, lines, found))
    found += nevers
    return tuple(auto for auto in found if all(each.test is not NO for each in auto.condition))


def _around(
    names: Names, checked: Mapping[str, Event], lines: list[Written], usual: list[Auto]
) -> Iterator[Auto]:
    """A list with `auto usual` adds its own lines, and leaves the usual ones as they are."""
    for written in lines:
        line, subject = written[1], written[1].subject
        keys = names.events_meant(subject.text) if subject else ()
        yield from (_for_event(names, checked[key], written) for key in keys)
        if _is_usual(names, line):
            yield from usual
        elif subject and subject.text == "others" and not keys:
            hint = "Leave it out: the usual tactics take care of the other actions."
            names.report.error(
                line.span, "misplaced", "`auto others` cannot go with `auto usual`.", hint
            )
        elif not keys and not (subject and _has_questions(names, subject)):
            _no_subject(names, line)


def _unnamed(
    names: Names, others: list[Event], held: dict[str, list[Auto]]
) -> tuple[list[Auto], list[Auto]]:
    """The lines for what only some do or a mod has added, and then for what anyone always could."""
    owned = _in_order(names, [each for each in others if each.owner], held)
    special = [auto for each in owned for auto in _listed(names, each, None, held)]
    common: list[Auto] = []
    for event in (each for each in others if not each.owner):
        special += held.pop(event.key, [])
        entry = names.events.get(event.key)
        is_new = entry is not None and entry.layer is not names.catalogue.layers[0]
        (special if is_new else common).extend(_listed(names, event, None, held))
    return special, common


def _in_order(names: Names, events: list[Event], held: dict[str, list[Auto]]) -> list[Event]:
    """One with an `auto ... if` goes before its owner's weapons, which would leave it no turn.

    Other actions stay as they are declared, which is the order that release 1.0 gave them.
    """
    found: list[Event] = []
    for event in events:
        is_occasional = any(auto.condition or auto.where for auto in held.get(event.key, ()))
        outer = names.bundles[event.owner].owner
        family = (*names.lineages[event.owner], *names.lineages.get(outer, ()))
        weapons = (
            place
            for place, each in enumerate(found if is_occasional else ())
            if each.owner in family and names.templates_of(each.key)
            if each.key not in held and each.is_always_open
        )
        found.insert(next(weapons, len(found)), event)
    return found


def _has_questions(names: Names, name: t.Name) -> bool:
    """Whether a trait has a rule that offers a choice, or had one until a mod removed it."""
    trait, removed = name.text, names.catalogue.removed
    if trait in names.bundles and removed.is_beneath(
        name.span, names.bundles[trait].definition.span
    ):
        return True
    owners = [each for each in names.bundles if bare(each) == trait]
    rules = ((o, m) for o in owners for m in members_of(names, o) if isinstance(m, t.Hook))
    asks = any(_asks(names, owner, member) for owner, member in rules)
    is_template = trait in names.bundles and names.bundles[trait].definition.parameters
    return asks or trait in removed or bool(is_template)


def _no_subject(names: Names, line: t.Auto) -> None:
    if line.subject:
        known = [*names.event_names("action"), "others", _USUAL]
        names.unknown(line.subject, "action or optional rule", known)
    else:
        hint = (
            "It goes under an action or an `optional` rule. Or name the action: `auto ACTION ...`"
        )
        names.report.error(line.span, "misplaced", "There is no choice here to make.", hint)


def _listed(
    names: Names, event: Event, written: Written | None, held: dict[str, list[Auto]]
) -> Iterator[Auto]:
    own = held.pop(event.key, [])
    ruled = written is not None and not _is_bare(written[1])
    settled = [auto for auto in own if auto.holder == event.owner]
    yield from (auto for auto in own if not (ruled and auto in settled))
    if written and (ruled or not settled):
        yield _for_event(names, event, written)
    elif not settled and event.in_fights and "manual" not in event.flags:
        yield Auto("", "", event.span, event.key)


def _for_event(names: Names, event: Event, written: Written) -> Auto:
    scope = Scope(names, written[0], {"me": ME})
    scope = events.rule_scope(scope, event.key, "", with_fields=False)
    auto = _auto(scope, event.key, written, event.fields, aimed=event.target is not None)
    if event.most_targets is None or auto.never:
        return auto
    # The further targets are picked as the first was.
    others = Selection(
        Type.CREATURES, Quantifier.EVERY, Type.CREATURES, auto.where or YES, auto.ranking
    )
    return evolve(auto, fields=(*auto.fields, (TARGETS.name, others)))


def _auto(
    scope: Scope, subject: str, written: Written, fields: tuple[Field, ...], aimed: bool
) -> Auto:
    owner, line = written
    scope = evolve(scope, owner=owner, asks_ability=True).without_dice("An `auto` line")
    if not aimed and (line.target or line.where or line.ranking):
        hint = "Use `if` to say when, and `NAME = VALUE` after a comma for what it chooses."
        scope.error(line.span, "misplaced", f"`{subject}` has no target to pick.", hint)
    details = Details(scope, line.details)
    known = {field.name: field.type for field in fields if field.options}
    given = signatures.given_fields(scope, details.take(t.Field), known, subject)
    tags = details.tags() if subject in scope.names.events else ()
    details.finish("an `auto` line")
    unaimed = evolve(scope, locals={k: v for k, v in scope.locals.items() if k != "target"})
    each = scope.with_locals(IT)
    if scope.timing:
        # An optional rule is taken or not knowing what would be chosen for it.
        scope = scope.with_locals(*(Local(field.type, field.name) for field in fields))
    index = next(i for i, m in enumerate(members_of(scope.names, owner)) if m is line)
    return Auto(
        f"{owner}#auto{index}",
        owner,
        line.span,
        subject,
        condition=values.condition(scope, line.condition),
        # Dice are allowed here, so that a target can be picked at random.
        target=values.typed(unaimed.allowing_dice(), line.target, Type.CREATURE)
        if line.target
        else None,
        where=values.typed(each, line.where, Type.YES_NO) if line.where else None,
        ranking=selections.ranking(each, line.ranking),
        fields=given,
        tags=tags,
        never=line.never,
    )
