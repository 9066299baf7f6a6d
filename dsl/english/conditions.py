"""Yes-or-no values as clauses that can follow "if"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, assert_never

from houserule.dsl.english import selections, values
from houserule.dsl.english.naming import Voice
from houserule.dsl.english.phrases import IT, Noun, a, common, is_adjective, is_plural
from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import ContextKind, Facet, Operator
from houserule.dsl.model.terms import Term, Type
from houserule.dsl.text.wording import bare, listed, spaced

_SHARED = re.compile("it comes from (?!.* (or|and) )")
_SUBJECT = re.compile(
    r"(it|you) |(the|that|your|its) ((?!that |whose |where )[\w']+ )+?(?=(is|are|has|have) )"
)


class _Ordering(NamedTuple):
    opposite: Operator
    of_numbers: str
    of_dice: str


_ORDERINGS = {
    Operator.LESS: _Ordering(Operator.AT_LEAST, "less than {}", "smaller than {}"),
    Operator.AT_MOST: _Ordering(Operator.MORE, "at most {}", "{} or smaller"),
    Operator.MORE: _Ordering(Operator.AT_MOST, "more than {}", "larger than {}"),
    Operator.AT_LEAST: _Ordering(Operator.LESS, "at least {}", "{} or larger"),
}


def conjuncts(term: Term) -> Iterator[Term]:
    if isinstance(term, t.Op) and term.operator == Operator.AND:
        for operand in term.operands:
            yield from conjuncts(operand)
    elif not (isinstance(term, t.Const) and term.value):
        yield term


def all_of(voice: Voice, tests: Iterable[Term]) -> str:
    """The clauses joined by "and". With none, it is ""."""
    return _joined(voice, [each for test in tests for each in conjuncts(test)], "and", True)


def provided(voice: Voice, condition: t.Condition, word: str = "if") -> str:
    said = all_of(voice, (each.test for each in condition))
    return f" {word} {said}" if said else ""


def clause(voice: Voice, term: Term, truly: bool = True) -> str:
    match term:
        case t.Const():
            return "the answer is yes" if bool(term.value) == truly else "the answer is no"
        case t.Op():
            return _operation(voice, term, truly)
        case t.Holds():
            return values.noun(voice, term.who).does(holding(voice, term.trait), truly)
        case t.Fits():
            return values.noun(voice, term.who).does(f"be {_fitting(voice, term)}", truly)
        case t.Context():
            return IT.does(_context(voice, term), truly)
        case t.Tagged():
            return IT.does(f"be {values.manner(voice, term.tag)}", truly)
        case t.Among():
            return values.noun(voice, term.value).does(f"be {_sort_of(voice, term)}", truly)
        case t.Selection():
            described = selections.described(voice, term)
            return f"there is {a(described)}" if truly else f"there is no {described}"
        case t.World():
            return "a fight is on" if truly else "no fight is on"
        case t.Able():
            glossary, whom = voice.glossary, term.target and values.value(voice, term.target)
            deed = glossary.upon(term.action, whom) if whom else glossary.verb(term.action)
            return f"{values.value(voice, term.who)} {'can' if truly else 'cannot'} {deed}"
        case t.Read():
            name, key = voice.glossary.store(term.store), values.keyed(voice, term.store, term.key)
            if is_adjective(name):
                return values.noun(voice, term.who).does(f"be {name}{key}", truly)
            return Noun(f'"{name}"{key}').does(f"be true of {values.value(voice, term.who)}", truly)
        case t.Local() if is_adjective(term.name):
            return IT.does(f"be {term.name}", truly)
        case t.Local() | t.Part():
            return values.noun(voice, term).does("be yes" if truly else "be no")
        case (
            t.Symbol() | t.Attribute() | t.Throw() | t.Roll() | t.Latest() | t.Named() | t.Lookup()
        ):
            raise TypeError(f"{type(term).__name__} is never a yes or no.")
        case _:
            assert_never(term)


def _sort_of(voice: Voice, term: t.Among) -> str:
    is_trait = term.value.type is Type.TRAIT
    if not is_trait and {bare(name) for name in term.names} == {term.words}:
        return listed(dict.fromkeys(map(voice.ruleset.title, term.names)), "or")
    is_noun = term.words.split()[-1] in voice.ruleset.bundles
    return a(spaced(term.words) + (" trait" if is_trait else " action") * (not is_noun))


def _operation(voice: Voice, term: t.Op, truly: bool) -> str:
    operator, operands = term.operator, term.operands
    match operator:
        case Operator.NOT:
            return clause(voice, operands[0], not truly)
        case Operator.AND:
            return _joined(voice, conjuncts(term), "and" if truly else "or", truly)
        case Operator.OR:
            return _joined(voice, operands, "or" if truly else "and", truly)
        case Operator.IF:
            test, then, otherwise = operands
            usual = clause(voice, otherwise, truly)
            return f"{usual} (or instead, if {clause(voice, test)}, {clause(voice, then, truly)})"
        case Operator.TOLD:
            return Noun("the story").does(f"say {values.value(voice, operands[0])}", truly)
        case Operator.EQUAL:
            return _sameness(voice, operands[0], operands[1], truly)
        case Operator.LESS | Operator.AT_MOST | Operator.MORE | Operator.AT_LEAST:
            return _ordering(voice, operator if truly else _ORDERINGS[operator].opposite, *operands)
        case (
            Operator.ADD
            | Operator.SUBTRACT
            | Operator.MULTIPLY
            | Operator.DIVIDE
            | Operator.DIVIDE_UP
            | Operator.MIN
            | Operator.MAX
            | Operator.CLAMP
            | Operator.ABS
            | Operator.SIDES
            | Operator.STEP
            | Operator.DICE
            | Operator.COUNT_OF_DICE
            | Operator.DIE_OF_DICE
            | Operator.BONUS_OF_DICE
            | Operator.DIE
            | Operator.RECENCY
            | Operator.COUNT
            | Operator.SUM
            | Operator.FACE
            | Operator.MATCHES
        ):
            raise TypeError(f"`{operator}` never gives a yes or no.")
        case _:
            assert_never(operator)


def holding(voice: Voice, trait: Term) -> str:
    glossary = voice.glossary
    if isinstance(trait, t.Symbol) and trait.name in voice.ruleset.bundles:
        if glossary.is_species(trait.name):
            return f"be {a(glossary.word(trait.name))}"
        if glossary.is_quality(trait.name):
            return f"be {glossary.word(trait.name)}"
    return f"{'be of' if trait.type is Type.KIND else 'have'} {values.value(voice, trait)}"


def _joined(voice: Voice, parts: Iterable[Term], word: str, truly: bool) -> str:
    # Namesakes in several creatures read alike. Rolls that read alike are still several.
    clauses = ((clause(voice, term, truly), term) for term in parts)
    apart = {(text, t.has_chance(term) and id(term)): term for text, term in clauses}
    terms, said = list(apart.values()), [text for text, _ in apart]
    for index, term in enumerate(terms if len(terms) > 1 else ()):
        inner = (
            term.operands[0] if isinstance(term, t.Op) and term.operator == Operator.NOT else term
        )
        if isinstance(inner, t.Op) and inner.operator in (Operator.AND, Operator.OR):
            if len({clause(voice, each) for each in inner.operands}) == 1 and not t.has_chance(
                inner
            ):
                continue
            is_choice = (inner.operator == Operator.OR) == (truly == (inner is term))
            is_whole = all(
                isinstance(x, t.Context) and x.how == ContextKind.FROM for x in inner.operands
            )
            if is_choice and word == "and" and term is terms[-1]:
                if not (is_whole and inner.operator == Operator.OR):
                    said[index] = f"either {said[index]}"
            elif is_choice != (word == "or"):
                said[index] = f"({said[index]})"
    merged = _merged(said, word)
    plain = not any("," in each or " or " in each for each in merged)
    return listed(merged, word) if plain else f" {word} ".join(merged)


def _merged(clauses: list[str], word: str) -> list[str]:
    """Neighbours with one subject need it only once: "it is this and has that"."""
    merged = clauses[:1]
    for before, each in pairwise(clauses):
        starts = ((form.match(each), form.match(before)) for form in (_SHARED, _SUBJECT))
        same = next((s[0] for s, other in starts if s and other and s[0] == other[0]), "")
        if same:
            merged[-1] += f" {word} {each.removeprefix(same)}"
        else:
            merged.append(each)
    return merged


def _fitting(voice: Voice, term: t.Fits) -> str:
    if state := voice.ruleset.states.get(term.adjective):
        return common(state.label.title) + selections.seen_by(voice, term)
    viewer, who = values.noun(voice, term.viewer), values.noun(voice, term.who)
    if term.adjective == "newcomer" and who.plural and who.text != "you":
        return "newcomers"
    return {
        "creature": "a creature",
        "newcomer": "a newcomer",
        "arriving": "just arriving",
        "other": f"someone other than {viewer}",
        "friend": f"on {viewer.own} side",
    }.get(term.adjective, f"{viewer.own} {term.adjective}")


def _context(voice: Voice, term: t.Context) -> str:
    match term.how:
        case ContextKind.TAG:
            return f"be {values.manner(voice, term.name)}"
        case ContextKind.CHOSEN:
            return "be a chosen action"
        case ContextKind.SINGLE:
            return "have just one target"
        case ContextKind.FROM:
            return f"come from {voice.glossary.occasion(term.name)}"
        case ContextKind.DURING:
            return f"happen during {voice.glossary.occasion(term.name)}"
        case _:
            assert_never(term.how)


def _sameness(voice: Voice, left: Term, right: Term, truly: bool) -> str:
    if isinstance(right, t.Symbol) and right.type is Type.OUTCOME:
        return _outcome(voice, left, right.name, truly)
    if isinstance(left, t.World) and values.number_in(right) is not None:
        return Noun("this").does(f"be {left.name} {values.value(voice, right)}", truly)
    if values.number_in(right) == 0 and (tally := _tally(voice, left)):
        return f"{tally[0]} {'no' if truly else 'some'} {tally[1]}"
    alike = isinstance(left, t.Read | t.Attribute) and type(left) is type(right)
    other = "the same as " * alike + values.value(voice, right)
    return values.noun(voice, left).does(f"be {other}", truly)


def _outcome(voice: Voice, left: Term, outcome: str, truly: bool) -> str:
    name = getattr(left, "roll", "")
    throwing = voice.ruleset.events[name].throwing if name else None
    made = left.of if isinstance(left, t.Part) else left
    subject = Noun("the roll") if t.is_local(left, "outcome") else values.noun(voice, made)
    if throwing and throwing.needs and outcome in ("success", "failure"):
        passed = (outcome == "success") == truly
        if isinstance(made, t.Roll) and values.value(voice, made.actor) != "nobody":
            verb = "succeed at" if passed else "fail"
            return values.noun(voice, made.actor).does(f"{verb} {values.roll(voice, made)}")
        return subject.does("succeed" if passed else "fail")
    return subject.does(f"be {voice.glossary.outcome(outcome, name)}", truly)


def _tally(voice: Voice, term: Term) -> tuple[str, str] | None:
    """A count of things that someone has, as "you have" and the things."""
    if isinstance(term, t.Read) and term.part == Facet.VALUE and term.key is None:
        things = voice.glossary.store(term.store)
        if is_plural(things) and voice.ruleset.stores[term.store].type is Type.NUMBER:
            return values.noun(voice, term.who).does("have"), things
    return None


def _ordering(voice: Voice, operator: Operator, left: Term, right: Term) -> str:
    if t.is_local(left, t.ADVANTAGE) and values.number_in(right) == 0:
        kept = "better" if operator in (Operator.MORE, Operator.AT_MOST) else "worse"
        is_so = operator in (Operator.MORE, Operator.LESS)
        return Noun("the roll").does(f"keep the {kept} of several tries", is_so)
    tally, number = _tally(voice, left), values.number_in(right)
    if tally and (operator, number) in ((Operator.MORE, 0), (Operator.AT_LEAST, 1)):
        return f"{tally[0]} any {tally[1]}"
    ordering = _ORDERINGS[operator]
    form = ordering.of_dice if left.type is Type.DIE else ordering.of_numbers
    other = form.format(values.value(voice, right))
    if tally and number is not None and number > 1:
        return f"{tally[0]} {other.replace('less', 'fewer')} {tally[1]}"
    return values.noun(voice, left).does(f"be {other}")


def tag_in(test: Term) -> str:
    """The tag that a test simply asks for, or ""."""
    return test.name if isinstance(test, t.Context) and test.how == ContextKind.TAG else ""
