"""Checks each part of a catalogue in turn, and puts the ruleset together."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import takewhile
from math import inf

from attrs import evolve

from houserule.dsl.checker.declarations import (
    bundles,
    criteria,
    events,
    hooks,
    imports,
    passives,
    stacking,
    stores,
    tactics,
    tests,
)
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.members import members_of
from houserule.dsl.checker.environment.names import Names, label_of
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import selections, signatures, tables
from houserule.dsl.checker.statements import blocks
from houserule.dsl.model.declarations import (
    Bundle,
    Hook,
    Label,
    Modifier,
    Rule,
    Ruleset,
    Store,
    Table,
    Test,
)
from houserule.dsl.model.terms import IT, ME, NO, Body, Local, Ranking, Term, Type
from houserule.dsl.mods.blame import blame_reused_stores
from houserule.dsl.mods.layers import Layer, followed
from houserule.dsl.mods.templates import form_of
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.wording import bare, title_of

_COUNTS = (Type.NUMBER, Type.UNKNOWN)


def check(names: Names) -> Ruleset:
    catalogue, report = names.catalogue, names.report
    game, *mods = catalogue.layers
    if "standing" not in names.states and "standing" not in names.lost:
        hint = "Add a line such as: state standing if it.COUNTER > 0"
        report.error(game.span, "missing", "The game must say who is `standing`.", hint)
    actions = names.stores["actions"].definition
    if actions.word.text != "stat" or signatures.store_type(names, "actions") not in _COUNTS:
        message = "`actions` is the stat for how many actions a turn has, so it is a number."
        report.error(actions.span, "built-in", message, "Write: stat actions: 1")
    for name, entry in names.tables.items():
        if names.event_word(name) != "roll" and not names.valued_rows(name):
            hint = f"A table is read by the roll of its name. Add: roll {name}: d6"
            names.unknown(entry.definition.name, "roll", names.event_names("roll"), hint=hint)
    all_stores = {key: stores.store(names, key) for key in names.stores}
    all_bundles = {name: bundles.bundle(names, name) for name in names.bundles}
    all_events = events.loop_events() | {name: events.event(names, name) for name in names.events}
    order, order_flags = _order(names)
    fit_tests, unfit_tests = _tests(names, all_bundles, all_stores)
    ruleset = Ruleset(
        label=_label(game),
        mods=tuple(map(_label, mods)),
        chapters=tuple(map(label_of, catalogue.chapters)),
        ladder=_ladder(names),
        tags={name: label_of(entry.definition) for name, entry in names.tags.items()},
        bundles=all_bundles,
        stores=all_stores,
        states={name: stores.state(names, name) for name in names.states},
        events=all_events,
        rules=_rules(names),
        tactics=tactics.tactics(names, all_events),
        tells=_tells(names),
        order=order,
        order_flags=order_flags,
        fates=_fates(names),
        tests=fit_tests,
        unfit_tests=unfit_tests,
        changes=tuple(catalogue.changes),
        criteria=criteria.criteria(names, all_bundles, all_stores),
        rulings=criteria.rulings(names),
        imports=imports.imports(names),
        tables={name: _table(names, name) for name in names.tables if names.valued_rows(name)},
    )
    for name, parts in names.parts_read.items():
        all_events[name] = evolve(all_events[name], flags=all_events[name].flags | parts)
    for template in () if report.failed else catalogue.unused:
        message = f"Nothing uses `{template.name.text}`, so its rules have not been checked."
        hint = f"Use it in a creature or a test, with values: {form_of(template)}"
        report.warn(template.name.span, "unused", message, hint)
    if report.failed:
        blame_reused_stores(catalogue, report)
    return ruleset


def _table(names: Names, name: str) -> Table:
    tables.rows(Scope(names), name)
    return Table(label_of(names.tables[name].definition), events.rows_of(Scope(names), name))


def _tests(
    names: Names, all_bundles: Mapping[str, Bundle], all_stores: Mapping[str, Store]
) -> tuple[tuple[Test, ...], tuple[Label, ...]]:
    """The tests, and those that a later mod has made unfit, which are no fault."""
    built_on = {
        o for layer, under in followed(names.catalogue.layers).items() for o in under - {layer}
    }
    report = names.report
    fit, unfit = [], []
    for layer, node in takewhile(lambda _: not report.is_full, names.catalogue.tests):
        names.report = own = Report()
        test = tests.test(names, layer.name, node, all_bundles, all_stores)
        names.report = report
        if own.failed and layer in built_on:
            unfit.append(label_of(node))
        else:
            report.add(*own.diagnostics)
            fit += [test] if test else []
    return tuple(fit), tuple(unfit)


def _label(layer: Layer) -> Label:
    if layer.header:
        return label_of(layer.header)
    return Label("mod", layer.name, title_of(layer.name), "", layer.span)


def _only(names: Names, word: str) -> t.Definition | None:
    entry = names.catalogue.entries.get((word, word))
    return entry.definition if entry else None


def _rules(names: Names) -> tuple[Rule, ...]:
    found: list[Rule] = []
    orderings: hooks.Orderings = []
    unstacked: stacking.Declared = {}
    for owner in names.bundles:
        count = 0
        for member in members_of(names, owner):
            key = f"{owner}#{count + 1}"
            made: list[Rule] = passives.passive_rules(names, owner, key, member)
            if isinstance(member, t.Hook):
                made += hooks.hooks(names, owner, key, member, orderings)
            if made and names.sorts[owner] == "tactics":
                message = "Tactics only say what to choose, so they cannot hold a rule."
                names.report.error(member.span, "misplaced", message, "Put it under `rule NAME:`.")
            count += bool(made)
            stacking.note(names, owner, key, member, unstacked if made else {})
            found += made
    found = stacking.grouped(names, found, unstacked)
    # What a creature sets one key to is its base, so a nearer creature's or a trait's overrules it.
    found.sort(
        key=lambda rule: len(names.lineages[rule.owner]) if _is_keyed_base(names, rule) else inf
    )
    ordered = hooks.ordered(names, [rule for rule in found if isinstance(rule, Hook)], orderings)
    return (*ordered, *(rule for rule in found if not isinstance(rule, Hook)))


def _is_keyed_base(names: Names, rule: Rule) -> bool:
    is_setting = isinstance(rule, Modifier) and rule.verb == "set" and rule.store_key is not None
    return is_setting and names.root(rule.owner) == "creature"


def _ladder(names: Names) -> tuple[int, ...]:
    ladder = _only(names, "ladder")
    sides: list[int] = []
    for die in ladder.dice if isinstance(ladder, t.Ladder) else ():
        if die.count != 1 or (sides and die.sides <= sides[-1]):
            message = "A ladder lists single dice, from the smallest to the largest."
            names.report.error(die.span, "type", message)
        sides.append(die.sides)
    return tuple(sides)


def _order(names: Names) -> tuple[Ranking, frozenset[str]]:
    order = _only(names, "order")
    if not isinstance(order, t.Order):
        return (), frozenset()
    # Whoever is being placed makes any roll.
    scope = Scope(names, locals={"it": IT, "me": ME, "actor": ME})
    details = Details(scope, order.details)
    flags = details.flags(("together",))
    for option in details.options("by"):
        flags |= {"by side"}
        if option.name.text not in ("side", "sides"):
            scope.error(option.span, "misplaced", "Turns can only be taken `by side`.")
    if period := details.period():
        flags |= {"per round"}
        if period.event.text != "round":
            scope.error(period.span, "misplaced", "The order can only be made anew `per round`.")
    details.finish("the turn order")
    return selections.ranking(scope, order.ranking), flags


def _fates(names: Names) -> tuple[tuple[str, Term], ...]:
    fates = _only(names, "report")
    words = fates.names if isinstance(fates, t.Fates) else ()
    found = ((word.text, selections.described_as(Scope(names), IT, (word,))) for word in words)
    return tuple(fate for fate in found if fate[1] is not NO)


def _tells(names: Names) -> dict[str, Body]:
    found = {}
    for entry in names.catalogue.of("tell").values():
        tell = entry.definition
        assert isinstance(tell, t.Tell)
        first, *rest = tell.words
        scope = Scope(names, no_dice="A `tell`")
        told: list[str] = []
        if len(rest) == 1 and first.text in ("gaining", "losing"):
            if rest[0].text not in names.catalogue.removed and (
                what := hooks.gainable(scope, rest[0])
            ):
                told = [f"{'gain' if first.text == 'gaining' else 'lose'} {what}"]
        elif not rest and first.text == "turn":
            told = ["turn"]
        elif rest or not (told := names.events_meant(first.text)):
            hint = "It can also be `tell gaining NAME:` or `tell losing NAME:`."
            names.unknown(tell.name, "event or roll", [*names.events, "turn"], hint=hint)
        # An action's own `tell` comes before that of the one which it is made from.
        for event in (key for key in told if key not in found or bare(key) == first.text):
            inner = events.rule_scope(scope, event, "tell")
            inner = inner.with_locals(*[Local(Type.TEXT, "sum")] * inner.on_roll)
            found[event] = blocks.body(inner, tell.body)
    return found
