"""Reads from a rule what would make its conditions true, or its numbers large."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import islice, product
from typing import NamedTuple

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.parts import events_within
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, Event, Hook, Modifier, Role, Rule
from houserule.dsl.model.enums import (
    COMPARISONS,
    BanRole,
    ContextKind,
    Facet,
    Operator,
    Quantifier,
    Sort,
)
from houserule.interpreter.judging.partial_evaluation import evaluate
from houserule.interpreter.judging.subject import Subject, is_the_games

_MOST_WAYS, _DEEPEST = 6, 4
_SOME, _MANY, _MOST = 3, 10, 20


class Whom(Enum):
    HOLDER = auto()
    ALLY = auto()
    FOE = auto()


class Has(Enum):
    # A value of a stat or a counter.
    AT_LEAST = auto()
    AT_MOST = auto()
    TRAIT = auto()
    KIND = auto()
    # How many of them there are.
    COUNT = auto()


class Wish(NamedTuple):
    whom: Whom
    has: Has
    name: str = ""
    number: int = 0
    part: str = "value"


# Each is enough by itself. With one that is empty, nothing needs doing.
Ways = list[tuple[Wish, ...]]
# Who each name may stand for.
People = Mapping[str, tuple[Whom, ...]]
_ANY: Ways = [()]
_OTHERS = (Whom.FOE, Whom.ALLY)
_RELATIONS = {"enemy": (Whom.FOE,), "ally": (Whom.ALLY,), "friend": (Whom.ALLY, Whom.HOLDER)}
_MIRRORED = {
    Operator.LESS: Operator.MORE,
    Operator.MORE: Operator.LESS,
    Operator.AT_MOST: Operator.AT_LEAST,
    Operator.AT_LEAST: Operator.AT_MOST,
    Operator.EQUAL: Operator.EQUAL,
}
_NEGATED = {
    Operator.LESS: Operator.AT_LEAST,
    Operator.MORE: Operator.AT_MOST,
    Operator.AT_MOST: Operator.MORE,
    Operator.AT_LEAST: Operator.LESS,
    Operator.EQUAL: Operator.MORE,
}


def _just(wish: Wish) -> Ways:
    return [(wish,)]


def _all(parts: Iterable[Ways]) -> Ways:
    mixes = islice(product(*parts), _MOST_WAYS)
    return list(dict.fromkeys(tuple(dict.fromkeys(w for way in mix for w in way)) for mix in mixes))


def _either(parts: Iterable[Ways]) -> Ways:
    return list(dict.fromkeys(way for ways in parts for way in ways if way))[:_MOST_WAYS] or _ANY


class Wishes:
    def __init__(self, subject: Subject) -> None:
        self._ruleset, self._parts = subject.ruleset, subject.parts
        self._depth, self._is_sparing = 0, False

    def of_all_rules(self) -> Ways:
        found = (way for rule in self._parts.own for way in self._of_rule(rule))
        return list(dict.fromkeys(filter(None, found)))

    def so_that(self, rule: Rule, test: t.Term, truth: bool) -> Ways:
        return [*filter(None, self._making(test, truth, self._people(rule, [test])))]

    def _of_rule(self, rule: Rule) -> Iterator[tuple[Wish, ...]]:
        tests = [clause.test for clause in getattr(rule, "condition", ())]
        people = self._people(rule, tests)
        needs = [self._making(test, True, people) for test in tests]
        needs.append(self._to_happen(rule, people))
        if isinstance(rule, Event) and rule.target:
            needs.append(self._making(rule.target, True, {**people, "it": people["target"]}))
        yield from (head := _all(needs))
        for ways in self._of_body(getattr(rule, "body", ()), people):
            yield from _all((head, ways))
        amounts = (getattr(rule, name, None) for name in ("value", "count", "most_targets"))
        limit = rule.price.limit if isinstance(rule, Hook | Event) else None
        for amount in filter(None, (*amounts, limit.times if limit else None)):
            yield from _all((head, self._extreme(amount, True, people)))
        if isinstance(rule, Modifier) and rule.others:
            yield from self._crowd(rule.others, people)

    def _people(self, rule: Rule, tests: Sequence[t.Term]) -> People:
        role = rule.role if isinstance(rule, Hook) else Role.ACTOR
        found = {"me": (Whom.HOLDER,), "actor": _OTHERS, "target": _OTHERS, "cause": _OTHERS}
        found[role] = (Whom.HOLDER,)
        if isinstance(rule, Event) and rule.target:
            found["target"] = _related(rule.target, "it") or _OTHERS
        return {name: _related(tuple(tests), name) or own for name, own in found.items()}

    def _to_happen(self, rule: Rule, people: People) -> Ways:
        """Someone has to have the action, roll or stat that it is about."""
        ruleset = self._ruleset
        if isinstance(rule, Modifier):
            return self._holding(ruleset.stores[rule.store].owner, (Whom.HOLDER,))
        if isinstance(rule, Ban) and rule.role in (BanRole.GAINING, BanRole.SUFFERING):
            return _either(self._bringing(name, _OTHERS[:1]) for name in sorted(rule.names))
        if not isinstance(rule, Hook):
            return _ANY
        who = people["actor"]
        there = [_just(Wish(Whom.ALLY, Has.COUNT, number=1))] * ((Whom.ALLY,) in people.values())
        verb, _, name = rule.event.partition(" ")
        if verb == "gain" and name in ruleset.bundles:
            return _all((*there, self._bringing(name, _OTHERS[:1])))
        if rule.event in ruleset.events and rule.event not in self._commonplace:
            return _all((*there, self._bringing(rule.event, who)))
        return _all(there)

    def _of_body(self, body: t.Body, people: People) -> Iterator[Ways]:
        for statement in body:
            if isinstance(statement, t.If):
                earlier = _ANY
                for test, inner in (*statement.branches, (t.YES, statement.otherwise)):
                    yield (needs := _all((earlier, self._making(test, True, people))))
                    yield from (_all((needs, ways)) for ways in self._of_body(inner, people))
                    earlier = _all((earlier, self._making(test, False, people)))
                continue
            inner = getattr(statement, "body", ())
            yield from self._of_body(inner, {**people, getattr(statement, "name", ""): _OTHERS})
            values = (each for each in vars(statement).values() if each is not inner)
            terms = [each for value in values for each in _terms_in(value)]
            yield from (self._extreme(each, True, people) for each in terms)

    # ------------------------------------------------------------ Conditions

    def _making(self, test: t.Term, truth: bool, people: People) -> Ways:
        match test:
            case t.Op(operator=Operator.NOT, operands=(inner,)):
                return self._making(inner, not truth, people)
            case t.Op(operator=Operator.AND | Operator.OR):
                parts = (self._making(each, truth, people) for each in test.operands)
                return _all(parts) if truth == (test.operator is Operator.AND) else _either(parts)
            case t.Op(operator=operator, operands=(left, right)) if operator in COMPARISONS:
                return self._comparing(
                    operator if truth else _NEGATED[operator], left, right, people
                )
            case t.Holds(trait=t.Symbol(name=name)) if truth:
                return self._holding(name, _whom(test.who, people))
            case t.Fits(adjective=word) if word in self._ruleset.states:
                if self._depth > _DEEPEST or (truth and word == "standing"):
                    return _ANY
                meant = {"it": _whom(test.who, people), "me": _whom(test.viewer, people)}
                self._depth += 1
                found = self._making(self._ruleset.states[word].test, truth, meant)
                self._depth -= 1
                return found
            case t.Selection(quantifier=Quantifier.ANY, among=t.Type.CREATURES) if truth:
                return self._so_many(test.condition, 1, people)
            case t.Selection(quantifier=Quantifier.ANY, among=t.Type.TRAITS) if (
                truth and test.owner
            ):
                return self._several(test.traits, _whom(test.owner, people))
            case t.Context(how=ContextKind.TAG | ContextKind.FROM | ContextKind.DURING) if truth:
                is_usual = test.name in self._commonplace
                return _ANY if is_usual else self._bringing(test.name, people.get("actor", _OTHERS))
            case t.Read():
                return self._formula(
                    test, lambda term, inner: self._making(term, truth, inner), people
                )
        return _ANY

    def _comparing(self, operator: Operator, left: t.Term, right: t.Term, people: People) -> Ways:
        if _constant(left) is not None and _constant(right) is None:
            operator, left, right = _MIRRORED[operator], right, left
        if isinstance(left, t.Attribute) and isinstance(right, t.Symbol):
            return self._holding(right.name, _whom(left.who, people))
        if (edge := _constant(right)) is not None:
            edge += (operator is Operator.MORE) - (operator is Operator.LESS)
            rising = [operator in (Operator.MORE, Operator.AT_LEAST)]
            ways = [True, False] if operator is Operator.EQUAL else rising
            match left:
                case t.Op(operator=Operator.COUNT, operands=(t.Selection() as among,)) if ways[0]:
                    if among.among is t.Type.CREATURES:
                        return self._so_many(among.condition, edge, people)
                case t.Op(operator=Operator.SIDES, operands=(t.Read() as read,)) | (
                    t.Read() as read
                ):
                    found = _all(self._valued(read, high, edge, people) for high in ways)
                    if found != _ANY:
                        return found
        is_high = operator not in (Operator.LESS, Operator.AT_MOST)
        # A condition has only to be true, so nothing need be at its greatest.
        self._is_sparing, was_sparing = True, self._is_sparing
        both = self._extreme(left, is_high, people), self._extreme(right, not is_high, people)
        self._is_sparing = was_sparing
        return _either(both)

    def _so_many(self, condition: t.Term, count: int, people: People) -> Ways:
        found = []
        for whom in _related(condition, "it") or _OTHERS:
            fitting = self._making(condition, True, {**people, "it": (whom,)})
            there = _just(Wish(whom, Has.COUNT, number=count)) if whom is not Whom.HOLDER else _ANY
            found.append(_all((there, fitting)))
        return _either(found)

    def _crowd(self, condition: t.Term, people: People) -> Ways:
        return _either(self._so_many(condition, count, people) for count in (_SOME, _MANY))

    # ------------------------------------------------------------ Numbers

    def _extreme(self, term: t.Term, high: bool, people: People) -> Ways:
        match term:
            case t.Op(operator=Operator.IF, operands=(test, *branches)):
                ways = zip((True, False), branches, strict=True)
                return _either(
                    _all((self._making(test, truth, people), self._extreme(each, high, people)))
                    for truth, each in ways
                )
            case t.Op(operator=Operator.SUBTRACT | Operator.DIVIDE, operands=(first, *rest)):
                parts = (self._extreme(each, not high, people) for each in rest)
                return _either((self._extreme(first, high, people), *parts))
            case t.Selection(among=t.Type.CREATURES) if high:
                if term.count is None and term.type is not t.Type.CREATURES:
                    return self._so_many(term.condition, 1, people)
                return self._crowd(term.condition, people)
            case t.Selection(among=t.Type.TRAITS) if high and term.owner:
                return self._several(term.traits, _whom(term.owner, people))
            case t.Read():
                most = _constant(self._ruleset.stores[term.store].most)
                sizes = (_SOME, min(most or _MANY, _MOST))[: 2 - self._is_sparing] if high else (1,)
                own = (self._valued(term, high, size, people) for size in sizes)
                inner = self._formula(term, lambda x, own: self._extreme(x, high, own), people)
                return _either((*own, inner))
        return _either(
            self._extreme(each, high, people) for each in _terms_in(tuple(vars(term).values()))
        )

    def _formula(
        self, read: t.Read, ways_of: Callable[[t.Term, People], Ways], people: People
    ) -> Ways:
        store = self._ruleset.stores[read.store]
        if store.is_stored or self._depth > _DEEPEST:
            return _ANY
        self._depth += 1
        found = ways_of(store.base, {"me": _whom(read.who, people)})
        self._depth -= 1
        return found

    def _valued(self, read: t.Read, high: bool, number: int, people: People) -> Ways:
        """What its own rules keep count of is left for the fight to bring about."""
        store, whom = self._ruleset.stores[read.store], _whom(read.who, people)
        writes = (e.store for e in fx.effects(self._parts.own) if isinstance(e, fx.WritesStore))
        added = (change.name for change in self._ruleset.changes if change.verb == "add")
        is_own = store.owner in self._parts.bundles or store.key in {*writes} & {*added}
        is_formula = not store.is_stored and not isinstance(store.base, t.Const)
        if is_own or is_formula or store.is_keyed or store.type not in (t.Type.NUMBER, t.Type.DIE):
            return _ANY
        part = "die" if store.type is t.Type.DIE else "max" if read.part is Facet.MAX else "value"
        if part == "die":
            sizes = [
                each for each in self._ruleset.ladder if (each >= number) == high or each == number
            ]
            number = (sizes[0] if high else sizes[-1]) if sizes else number
        has = Has.AT_LEAST if high else Has.AT_MOST
        return _either(
            _all(([(Wish(one, has, store.key, number, part),)], self._holding(store.owner, (one,))))
            for one in whom
        )

    # ------------------------------------------------------------ Who has what

    def _holding(self, name: str, whom: Sequence[Whom]) -> Ways:
        ruleset = self._ruleset
        if name not in ruleset.bundles or ruleset.is_game_rule(name):
            return _ANY
        bundles = ruleset.bundles.items()
        meant = [n for n, each in bundles if name in each.family and each.sort is not Sort.KIND]
        name = name if name in meant or not meant else meant[0]
        has = Has.KIND if ruleset.bundles[name].sort is Sort.CREATURE else Has.TRAIT
        own = self._parts.bundles
        return _either(
            [(Wish(one, has, name),)] for one in whom if one is not Whom.HOLDER or name not in own
        )

    def _several(self, names: Sequence[str], whom: Sequence[Whom]) -> Ways:
        """One of those that the game has, and then a few."""
        own = [name for name in names if is_the_games(self._ruleset, name)]
        return _either(
            [tuple(Wish(one, Has.TRAIT, name) for name in own[-count:])]
            for one in whom
            for count in (1, _SOME + 1)
        )

    def _bringing(self, name: str, whom: Sequence[Whom]) -> Ways:
        """Someone whose own rules bring about that event, tag or trait."""
        ruleset = self._ruleset
        traits = [each for each in ruleset.bundles if name in self._brought_by(each)]
        found: list[tuple[tuple[Has, str], ...]] = []
        for kind, bundle in ruleset.bundles.items():
            if bundle.sort is Sort.CREATURE and is_the_games(ruleset, kind):
                if not {*traits}.isdisjoint(ruleset.implied(kind)):
                    found.append(((Has.KIND, kind),))
                elif options := [o for p in bundle.picks for o in p.options if o in traits]:
                    found.append(((Has.KIND, kind), (Has.TRAIT, options[0])))
        found = found[:: max(1, len(found) - 1)]
        if not found:
            alone = [each for each in traits if ruleset.bundles[each].sort is Sort.TRAIT]
            found = [((Has.TRAIT, each),) for each in alone[:2]]
        return _either([tuple(Wish(one, *each) for each in way)] for one in whom for way in found)

    def _brought_by(self, name: str) -> set[str]:
        ruleset, rules = self._ruleset, tuple(self._ruleset.rules_of.get(name, ()))
        if name in self._parts.bundles or ruleset.is_game_rule(name):
            return set()
        effects = list(fx.effects(rules))
        started = [rule.key for rule in rules if isinstance(rule, Event)]
        started += (each.event for each in effects if isinstance(each, fx.Starts))
        found = {name, *ruleset.bundles[name].tags}
        found |= {each for event in started for each in events_within(ruleset, event)}
        found |= {tag for each in t.walk(rules) for tag in getattr(each, "tags", ())}
        return found | {each.trait for each in effects if isinstance(each, fx.Gives) and each.trait}

    @property
    def _commonplace(self) -> set[str]:
        """The events and tags that any fight has, or that its own rules bring."""
        ruleset = self._ruleset
        usual = [
            e for e in ruleset.events.values() if e.is_built_in or (e.in_fights and not e.owner)
        ]
        usual += (rule for rule in self._parts.rules if isinstance(rule, Event))
        within = [ruleset.events[n] for event in usual for n in events_within(ruleset, event.key)]
        tags = (tag for e in within for group in (e.tags, *e.tag_choices) for tag in group)
        return {*(event.key for event in within), *tags}


def _constant(term: t.Term | None) -> int | None:
    return evaluate(lambda _: None, term) if term else None


def _whom(who: t.Term, people: People) -> tuple[Whom, ...]:
    if isinstance(who, t.Selection):
        return _related(who.condition, "it") or _OTHERS
    return people.get(who.name, _OTHERS) if isinstance(who, t.Local) else _OTHERS


def _related(tests: object, name: str) -> tuple[Whom, ...]:
    """Who it is, if the words for it say."""
    fits = (
        each for each in t.walk(tests) if isinstance(each, t.Fits) and t.is_local(each.who, name)
    )
    return next((_RELATIONS[each.adjective] for each in fits if each.adjective in _RELATIONS), ())


def _terms_in(value: object) -> Iterator[t.Term]:
    """The outermost ones."""
    if isinstance(value, tuple):
        yield from (term for each in value for term in _terms_in(each))
    elif isinstance(value, t.Term):
        yield value
