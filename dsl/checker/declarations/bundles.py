"""Creatures and traits: their headers, and what they inherit, have and pick."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.checker.declarations import prices
from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details, header_details
from houserule.dsl.checker.environment.members import members_of
from houserule.dsl.checker.environment.names import Names, label_of
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, signatures, values
from houserule.dsl.checker.statements import durations
from houserule.dsl.model.declarations import Bundle, Pick
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.terms import Const, Term
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import a, bare, capital, counted, suggest


def bundle(names: Names, name: str) -> Bundle:
    definition = names.bundles[name].definition
    lineage, root = names.lineages[name], names.root(name)
    _check_header(names, name)
    flagged = names.flagged(name)
    marks = [word for word in flagged if names.sorts.get(word) == "tag"]
    holdings = _Holdings(names, marks)
    for each in lineage[::-1] if root == "creature" else (name,):
        holdings.read(each)
    own = durations.inherited(names, (each for each in lineage if each not in names.kinds))
    durations.check_one_clock(Scope(names), name, own, definition.name.span)
    return Bundle(
        label_of(definition),
        Sort(names.sorts[name]),
        tuple(dict.fromkeys((*lineage, *holdings.marks))),
        tags=frozenset(word for word in flagged if word in names.tags),
        has=tuple(dict.fromkeys(holdings.has)),
        picks=tuple(holdings.picks.values()),
        bases=tuple(holdings.bases.items()),
        durations=durations.with_kinds_limit(names, name, own) if root == "trait" else (),
        flags=frozenset(flagged) & {"stacks", "quiet", "optional"},
        notes=tuple(
            m.text for each in lineage for m in members_of(names, each) if isinstance(m, t.Note)
        ),
        parameters=tuple(each.text for each in definition.parameters),
    )


def _check_header(names: Names, name: str) -> None:
    entry, root = names.bundles[name], names.root(name)
    details = header_details(names, name)
    if root in ("creature", "trait"):
        details.flags(names.of_sort("tag"))
    if root in ("creature", "trait", "rule"):
        details.tags()
    if root == "trait":
        details.flags(("stacks", "quiet", "optional"))
        durations.stated(details)
        details.take(t.While)
        details.take(t.Unstacked)
        prices.stated(details, name)
        _warn_of_idle_price(names, name)
        _refuse_cap(details, name)
    details.finish(a(names.word(name)))
    if entry.owner and (
        names.sorts[name] != "trait" or names.root(entry.owner) not in ("creature", "trait")
    ):
        message = (
            f"{capital(a(names.word(name)))} cannot stand inside {a(names.word(entry.owner))}."
        )
        names.report.error(
            entry.definition.span, "misplaced", message, "Take its indentation away."
        )


def _refuse_cap(details: Details, name: str) -> None:
    if "stacks" not in details.scope.names.flagged(name):
        return
    for bound in details.take(t.Bound):
        trait, most = bare(name), bound.value.span.text
        line = f"cannot gain {trait} if count(every {trait} of me) >= {most}"
        hint = f"To cap its copies, give it the line: {line}" * bound.most
        details.scope.error(bound.span, "misplaced", "A trait's head takes no bound.", hint)


def _warn_of_idle_price(names: Names, name: str) -> None:
    members = [member for each in names.lineages[name] for member in members_of(names, each)]
    if not members or any(isinstance(member, t.Hook | t.Event) for member in members):
        return
    for detail in names.bundles[name].definition.details:
        if isinstance(detail, t.Period | t.Cost) or detail.span.text.lower() == "optional":
            message = f"`{detail.span.text}` does nothing here: no rule or action uses it."
            hint = "A passive rule holds all the time. For a while, `give` a trait that has it."
            names.report.warn(detail.span, "no-effect", message, hint)


def _as_setting(change: t.Modifier) -> str:
    return change.shift.span.text.replace("-", "= -", 1)


class _Holdings:
    """What a bundle ends up with, once each of its lineage has added and removed in turn."""

    def __init__(self, names: Names, marks: list[str]) -> None:
        self._names = names
        self.marks = marks
        self.has: list[str] = []
        self.picks: dict[str, Pick] = {}
        self.bases: dict[str, Term] = {}
        self._lowered: dict[str, t.Modifier] = {}

    def read(self, owner: str) -> None:
        names = self._names
        scope = participants.holder_scope(names, owner, "A stat")
        is_creature = names.root(owner) == "creature"
        for member in members_of(names, owner):
            if isinstance(member, t.Bundle) and names.sorts.get(member.name.text) == "trait":
                # One of its own takes the place of any of that name which it inherits.
                namesakes = names.traits_named(bare(member.name.text))
                self.has = [each for each in self.has if each not in namesakes]
                self.has.append(member.name.text)
            elif isinstance(member, t.Setting) and is_creature and member.condition is None:
                self._base(scope, member)
            elif isinstance(member, t.Modifier) and is_creature:
                self._warn_if_meant_to_set(owner, member)
            elif isinstance(member, t.Pick) and is_creature:
                self._pick(scope, member)
            elif isinstance(member, t.Holding) and names.root(owner) in ("creature", "trait"):
                self._holding(member)
            elif isinstance(member, t.Pick | t.Holding):
                message = f"{capital(a(names.word(owner)))} cannot have this line."
                scope.error(member.span, "misplaced", message, "It belongs in a creature.")

    def _base(self, scope: Scope, member: t.Setting) -> None:
        if member.key or (key := lookups.settable(scope, member.name)) is None:
            return
        earlier = self._lowered.get(key)
        if earlier and earlier not in members_of(self._names, scope.owner):
            message = f"This is not all: `{earlier.span.text}`, at {earlier.span.place}, is added."
            hint = f"If that line is meant to set it, write there: {_as_setting(earlier)}"
            self._names.report.warn(member.span, "adds", message, hint)
        if self._names.stores[key].definition.word.text == "counter":
            self.bases[key] = signatures.start_value(scope, member.value)
        else:
            inner = signatures.with_key(scope, key)
            self.bases[key] = signatures.given_to_store(inner, member.value, key)

    def _warn_if_meant_to_set(self, owner: str, member: t.Modifier) -> None:
        """In a stat block, `luck -1` reads as a base below 0. It is a change to the base."""
        names, shift = self._names, member.shift
        key = names.store_key(shift.name.text, owner) if shift.name else None
        is_plain = not (member.condition or member.others or member.key or shift.steps)
        if not (key and is_plain and shift.negative and isinstance(shift.amount, t.Number)):
            return
        store = names.stores[key].definition
        floors = (d.value for d in store.details if isinstance(d, t.Bound) and not d.most)
        is_floored = any(isinstance(each, t.Number) for each in floors)
        if store.word.text != "stat" or is_floored or names.sorts[owner] != "creature":
            return
        base = self.bases.get(key)
        is_inherited = (
            base and not (isinstance(base, Const) and base.value == 0)
        ) or key in self._lowered
        own = (m for m in members_of(names, owner) if isinstance(m, t.Setting))
        if is_inherited and all(each.name != shift.name for each in own):
            message = (
                f"This takes {shift.amount.value} from the `{store.name.text}` that it inherits."
            )
            hint = f"To set it below 0, write: {_as_setting(member)}"
            hint += "\nTo lower it, write the number that it comes to."
            names.report.warn(member.span, "adds", message, hint)
        self._lowered[key] = member

    def _traits(self, given: t.Names, whole_kinds: bool = False) -> Iterator[str]:
        names = self._names
        for name in given:
            if names.sorts.get(name.text) in ("trait", "tag"):
                yield name.text
            elif whole_kinds and names.root(name.text) == "trait":
                yield from names.traits_called(name.text)
            elif name.text in names.catalogue.removed:
                names.catalogue.removed.warn_if_still_wanted(name, names.report)
            else:
                names.unknown(name, "trait", names.of_sort("trait", "tag"))

    def _pick(self, scope: Scope, member: t.Pick) -> None:
        details = Details(scope, member.details)
        optional = bool(details.flags(("optional",)))
        period = details.period()
        details.finish("a pick")
        options = tuple(dict.fromkeys(self._traits(member.options, whole_kinds=True)))
        count = values.number(scope, member.count)
        gone = any(name.text in self._names.catalogue.removed for name in member.options)
        short = isinstance(count, Const) and count.value > len(member.options) == len(options) > 0
        if short and not gone and not optional:
            message = f"This pick has only {counted(len(options), 'option')}."
            scope.error(member.count.span, "type", message)
        if options or not member.options:
            renewed = self._names.period(period.event, scope.owner) if period else ""
            name = member.name.text
            self.picks[name] = Pick(name, count, options, optional, renewed, member.span)

    def _holding(self, member: t.Holding) -> None:
        if member.verb == "has":
            self.has += self._traits(member.names)
        elif member.pick is None:
            for name in member.names:
                self._remove(name)
        elif pick := self.picks.get(member.pick.text):
            options = dict.fromkeys((*pick.options, *self._traits(member.names)))
            self.picks[pick.name] = evolve(pick, options=tuple(options))
        else:
            self._names.unknown(member.pick, "pick", self.picks, "picks")

    def _remove(self, name: t.Name) -> None:
        text = next(
            (each for each in self.has if bare(each) == name.text and "." in each), name.text
        )
        options = [option for pick in self.picks.values() for option in pick.options]
        known = [*self.has, *self.marks, *self.picks, *options]
        if text not in known and text not in self._names.catalogue.removed:
            message = f"There is no `{text}` here to remove."
            hint = suggest(text, known, "ones")
            for entry in self._names.catalogue.entries.values():
                if entry.owner and entry.definition.name == name:
                    hint = f"At the margin, write `remove {entry.definition.word.text} {text}`."
            self._names.report.error(name.span, "unknown-name", message, hint)
        self.has = [each for each in self.has if each != text]
        self.marks = [each for each in self.marks if each != text]
        self.picks = {
            pick.name: evolve(pick, options=tuple(each for each in pick.options if each != text))
            for pick in self.picks.values()
            if pick.name != text and pick.options != (text,)
        }
