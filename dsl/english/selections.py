"""Selections and descriptions: "the first standing enemy whose speed is at least 2"."""

from __future__ import annotations

from typing import assert_never

from houserule.dsl.english import conditions, phrases, values
from houserule.dsl.english.naming import Voice
from houserule.dsl.english.phrases import IT, Noun, common, is_plural
from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import Operator, Quantifier
from houserule.dsl.model.terms import Term, Type
from houserule.dsl.text.wording import listed

_IT_PLURAL = Noun("it", plural=True)


def selection(voice: Voice, term: t.Selection) -> Noun:
    several = term.count is not None and values.number_in(term.count) != 1
    what = described(voice, term, plural=several)
    count = f"{values.operand(voice, term.count)} " if term.count and several else ""
    match term.ranking:
        case ((newest, t.Op(operator=Operator.RECENCY)),):
            return Noun(f"the {count}{'newest' if newest else 'oldest'} {what}", several)
    order = ranked(voice, term.ranking)
    match term.quantifier:
        case Quantifier.EVERY:
            return Noun(f"every {what}" + f", starting with the one with {order}" * bool(order))
        case Quantifier.RANDOM if term.weight:
            return Noun(_drawn(voice, term, term.weight, count + what), several)
        case Quantifier.RANDOM:
            return Noun(f"{count or 'a '}random {what}" + f" with {order}" * bool(order), several)
        case Quantifier.FIRST | Quantifier.ANY:
            said = f"the {count}{what} with {order}" if order else f"the first {count}{what}"
            return Noun(said, several)
        case _:
            assert_never(term.quantifier)


def _drawn(voice: Voice, term: t.Selection, weight: Term, what: str) -> str:
    is_one = term.type is not term.among or values.number_in(term.count) == 1
    if not is_one and term.count is None:
        return f"every {what}, in a random order"
    lots = f" (each has as many lots as {values.value(voice.calling(it=IT), weight)})"
    drawn = f"a random {what}" if is_one else f"{what}, drawn one by one at random"
    return drawn + lots * (values.number_in(weight) != 1)


def ranked(voice: Voice, ranking: t.Ranking) -> str:
    said = [_rank(voice.calling(it=IT), most, term) for most, term in ranking]
    return said[0] + f" (on a tie, {', then '.join(said[1:])})" * (len(said) > 1) if said else ""


def _rank(voice: Voice, most: bool, term: Term) -> str:
    if isinstance(term, t.Op) and term.operator == Operator.RECENCY:
        return f"the {'shortest' if most else 'longest'} time since it was gained"
    what = values.value(voice, term)
    if term.type is Type.YES_NO:
        return f'a "{"yes" if most else "no"}" to {what}'
    if t.is_local(term, "it"):
        what = "number"
    elif what.startswith("its ") and not isinstance(term, t.Op):
        what = what.removeprefix("its ")
    else:
        what = f"value for {what}"
    words = ("smallest", "largest") if term.type is Type.DIE else ("lowest", "highest")
    return f"the {(('fewest', 'most') if is_plural(what) else words)[most]} {what}"


def described(voice: Voice, term: t.Selection, plural: bool = False) -> str:
    """What is selected from, with no article."""
    if term.among is Type.CREATURES:
        return creature(voice, term.condition, plural)
    owner = values.noun(voice, term.owner) if term.owner else None
    if term.among is Type.FACES:
        head = f"{'dice' if plural else 'die'} among {owner}".replace(" among the dice ", " ")
    else:
        kind = voice.glossary.kind_of(term.traits)
        first, space, rest = (kind or "trait").partition(" tagged ")
        head = (phrases.plural(first) if plural else first) + space + rest
        head += "" if kind else f" out of {voice.glossary.any_of(term.traits)}"
        if owner:
            head += f" {'which' if owner.text.startswith('that ') else 'that'} {owner.does('have')}"
    return head + _relative(voice, list(conditions.conjuncts(term.condition)), plural)


def creature(voice: Voice, test: Term, plural: bool = False, subject: str = "it") -> str:
    """Whoever passes a test of `subject`: adjectives, then nouns, then what is left as a clause."""
    adjectives: list[str] = []
    nouns: list[str] = []
    rest: list[Term] = []
    whose = ""
    for part in conditions.conjuncts(test):
        if not isinstance(part, t.Fits | t.Holds) or not t.is_local(part.who, subject):
            rest.append(part)
        elif isinstance(part, t.Holds):
            name = part.trait.name if isinstance(part.trait, t.Symbol) else ""
            if name and voice.glossary.is_species(name):
                nouns.append(voice.glossary.word(name))
            elif name and voice.glossary.is_quality(name):
                adjectives.append(voice.glossary.word(name))
            else:
                rest.append(part)
        elif state := voice.ruleset.states.get(part.adjective):
            title = common(state.label.title)
            if " " in title or seen_by(voice, part):
                rest.append(part)
            else:
                adjectives.append(title)
        elif part.adjective == "newcomer":
            nouns.insert(0, part.adjective)
        elif part.adjective in ("enemy", "ally"):
            nouns.append(part.adjective)
            if not values.is_doer(voice, part.viewer):
                whose += f" of {values.value(voice, part.viewer)}"
        elif part.adjective == "friend":
            whose += f" on {values.noun(voice, part.viewer).own} side"
        elif part.adjective == "other" and not values.is_doer(voice, part.viewer):
            whose += f" other than {values.value(voice, part.viewer)}"
        elif part.adjective != "creature":
            adjectives.append(part.adjective)
    *others, head = nouns or ["creature"]
    words = (*adjectives, *others, phrases.plural(head) if plural else head)
    return " ".join(words) + whose + _relative(voice, rest, plural, subject)


def seen_by(voice: Voice, term: t.Fits) -> str:
    """Whose view a state is judged from, where that matters and is not the reader's."""
    matters = t.mentions(voice.ruleset.states[term.adjective].test, "me")
    if not matters or values.is_doer(voice, term.viewer):
        return ""
    return f" for {values.value(voice, term.viewer)}"


def _relative(voice: Voice, tests: list[Term], plural: bool, subject: str = "it") -> str:
    clauses = []
    for test in tests:
        said = conditions.clause(voice.calling(**{subject: _IT_PLURAL if plural else IT}), test)
        mentions = sum(t.is_local(each, subject) for each in t.walk(test))
        first, _, rest = said.partition(" ")
        simple = not (isinstance(test, t.Op) and test.operator in (Operator.AND, Operator.OR))
        if mentions == 1 and simple and first in ("it", "its"):
            clauses.append(f"{'that' if first == 'it' else 'whose'} {rest}")
        elif mentions == 1 and simple and said.endswith("have it"):
            clauses.append(f"that {said.removesuffix(' it')}")
        else:
            one = conditions.clause(voice.calling(**{subject: IT}), test)
            clauses.append(f"where {one}" if simple else f"(where {one})")
    return f" {listed(clauses)}" if clauses else ""
