"""Selections, such as `first standing enemy with most it.speed`, and the words that describe."""

from __future__ import annotations

from houserule.dsl.checker.environment.members import members_of
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import comparisons, rolls, values
from houserule.dsl.model.enums import Operator, Quantifier
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    INVALID,
    IT,
    NO,
    NOBODY,
    ONE,
    YES,
    Fits,
    Local,
    Op,
    Ranking,
    Selection,
    Term,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.vocabulary import ARTICLES, RELATIONS
from houserule.dsl.text.wording import singulars

_NOT_DESCRIBING = ("me", "it", "am", "where", "with", "against", "has", "by", "to", "first")
_SIDED = ("enemy", "ally", "friend", "other")


def selection(scope: Scope, node: t.Selection) -> Term:
    among = _among(scope.names, node)
    inner = scope.with_locals(Local(ELEMENT_OF[among], "it")).without_dice("A condition")
    owner: Term | None = None
    fitting: tuple[str, ...] = ()
    by_age: Ranking = ()
    described: Term = YES
    if among is Type.FACES:
        owner = rolls.faces(scope, node.owner, node.span)
    elif among is Type.TRAITS:
        owner = values.typed(scope, node.owner, Type.CREATURE) if node.owner else None
        words = tuple(word for word in node.words if not _is_about_age(scope.names, word))
        fitting = traits(scope.names, words)
        for word in (word for word in node.words if word not in words):
            if owner is None or node.quantifier != "first":
                hint = f"It is written: first {word.text} {words[-1].text} of target"
                return scope.error(
                    word.span, "misplaced", f"`{word.text}` ranks what is held.", hint
                )
            is_newest = word.text == "newest"
            fitting = fitting[::-1] if is_newest else fitting
            it = Local(Type.TRAIT, "it")
            by_age = ((is_newest, Op(Type.NUMBER, Operator.RECENCY, (owner, it))),)
    else:
        viewer = values.typed(inner, node.owner, Type.CREATURE) if node.owner else None
        described = described_as(scope, IT, node.words, viewer)
        if node.quantifier in ("first", "random"):
            warn_if_includes_fallen(scope, node)
    where = values.typed(inner, node.where, Type.YES_NO) if node.where else YES
    count = values.number(scope, node.count) if node.count else None
    if node.count and node.quantifier in ("every", "any"):
        hint = "Use `first 2 ...`, or ask `count(every ...) >= 2`."
        return scope.error(node.count.span, "syntax", f"`{node.quantifier}` takes no number.", hint)
    weight = values.number(inner.without_dice("A weight"), node.weight) if node.weight else None
    if weight and node.quantifier != "random":
        hint = f"Write `random` for `{node.quantifier}`."
        return scope.error(node.span, "syntax", "Only what is drawn at random has weights.", hint)
    if node.shuffled and node.quantifier == "any":
        return scope.error(node.span, "syntax", "`any` has no order.", "Write `every`.")
    quantifier = Quantifier.RANDOM if node.shuffled else Quantifier(node.quantifier)
    if quantifier is Quantifier.RANDOM and not rolls.may_roll(scope, node.span):
        return INVALID
    single = ELEMENT_OF[among] if node.quantifier != "every" and not count else among
    return Selection(
        Type.YES_NO if node.quantifier == "any" else single,
        quantifier,
        among,
        values.all_of(described, where),
        ranking(inner.without_dice("A ranking"), node.ranking) + by_age,
        count,
        owner,
        fitting,
        ONE if node.shuffled else weight,
    )


def ranking(scope: Scope, ranks: tuple[t.Rank, ...]) -> Ranking:
    checked = []
    for rank in ranks:
        term = values.value(scope, rank.value)
        if isinstance(rank.value, t.Dice) or term.type not in (Type.DIE, Type.SIDE, Type.YES_NO):
            term = values.coerce(scope, term, Type.NUMBER, rank.value.span)
        checked.append((rank.most, term))
    return tuple(checked)


def _among(names: Names, node: t.Selection) -> Type:
    for noun in singulars(node.words[-1].text):
        if noun == "face" and noun not in names.bundles:
            return Type.FACES
        if names.root(noun) == "trait" and (noun in names.kinds or node.owner):
            return Type.TRAITS
    return Type.CREATURES


def _is_about_age(names: Names, word: t.Name) -> bool:
    return word.text in ("newest", "oldest") and not names.what_is(word.text)


def _is_limited(names: Names, trait: str) -> bool:
    """Whether it, or any rule or action of it, has a limit or a cost."""
    lineage = names.lineages[trait]
    events = [entry.definition for entry in names.events.values() if entry.owner in lineage]
    rules = [m for each in lineage for m in members_of(names, each) if isinstance(m, t.Hook)]
    priced: list[t.Definition | t.Hook] = [*events, *rules]
    priced += [names.bundles[each].definition for each in lineage] if priced else []
    return any(isinstance(d, t.Period | t.Cost) for each in priced for d in each.details)


def traits(names: Names, words: t.Names) -> tuple[str, ...]:
    found = names.of_sort("trait")
    for word in words:
        if word.text == "limited" and not names.what_is(word.text):
            found = [name for name in found if _is_limited(names, name)]
            continue
        known = [
            each for each in singulars(word.text) if each in names.bundles or each in names.tags
        ]
        if not known and names.was_removed_later(word):
            return ()
        if not known:
            names.unknown(word, "kind or tag of trait", [*names.kinds, *names.tags, "limited"])
            continue
        called = set(names.traits_called(known[0]))
        found = [name for name in found if name in called]
    return tuple(found)


def actions(names: Names, words: t.Names) -> tuple[str, ...]:
    """Those that are limited, have a tag, or belong to a trait of some kind."""
    found = [key for key in names.events if names.event_word(key) == "action"]
    for word in words:
        if word.text == "limited" and not names.what_is(word.text):
            found = [key for key in found if _has_price(names, key)]
        else:
            owners = traits(names, (word,))
            found = [
                key
                for key in found
                if names.events[key].owner in owners or word.text in names.event_flags(key)
            ]
    return tuple(found)


def _has_price(names: Names, action: str) -> bool:
    entry = names.events[action]
    heads = [entry, *([names.bundles[entry.owner]] if entry.owner else ())]
    return any(isinstance(d, t.Period | t.Cost) for each in heads for d in each.definition.details)


def without_articles(names: Names, words: t.Names) -> t.Names:
    return tuple(w for w in words if w.text not in ARTICLES or w.text in names.bundles)


def described_as(scope: Scope, who: Term, words: t.Names, viewer: Term | None = None) -> Term:
    kept = without_articles(scope.names, words) or words
    return values.all_of(*(_adjective(scope, who, word, viewer or scope.doer) for word in kept))


def _adjective(scope: Scope, who: Term, word: t.Name, viewer: Term) -> Term:
    names = scope.names
    for text in singulars(word.text):
        if text in names.states:
            return Fits(Type.YES_NO, who, text, viewer)
        if text != "creature" and names.root(text) in ("creature", "trait", "tag"):
            return comparisons.holds(names, who, text)
        if text in _SIDED and viewer is NOBODY:
            hint = f"Say whose, as in `every {text} of target`, or compare `.side`."
            return scope.error(
                word.span, "ambiguous", f"Whose {text}? There is no `me` here.", hint
            )
        if text in RELATIONS:
            return Fits(Type.YES_NO, who, text, viewer)
    if names.was_removed_later(word):
        return NO
    if word.text in _NOT_DESCRIBING and not names.what_is(word.text):
        hint = "Only words that describe a creature can stand here, such as `standing enemy`."
        return scope.error(word.span, "syntax", f"`{word.text}` does not fit here.", hint)
    known = [*names.states, *names.of_sort("creature", "trait", "tag"), *names.kinds, *RELATIONS]
    hint = f"To make it a tag of creatures, add the line: tags {word.text} for creature"
    if word.text in names.tags:
        hint = f"Ask it of the event, with just `{word.text}`."
    elif names.is_event(word.text):
        hint = f"To react to it, write `after my {word.text}` or `after {word.text} against me`."
    elif names.stores_called(word.text):
        hint = f"Compare it with a number: `it.{word.text} > 0`."
    names.unknown(word, "word for a creature", known, hint=hint)
    return INVALID


def warn_if_includes_fallen(scope: Scope, node: t.Selection) -> None:
    """`first enemy` goes on meaning the same one after it has dropped, which is seldom meant."""
    if node.where is None and len(node.words) == 1 and node.words[0].text in ("enemy", "enemies"):
        word = node.words[0]
        message = "This takes in enemies that are no longer standing."
        hint = f"Write `standing {word.text}`."
        scope.names.report.warn(word.span, "includes-fallen", message, hint)


def described(scope: Scope, node: t.Selection) -> Term:
    """Whether the creature `it` fits a description."""
    inner = scope.with_locals(IT).without_dice("A condition")
    where = values.typed(inner, node.where, Type.YES_NO) if node.where else YES
    viewer = values.typed(inner, node.owner, Type.CREATURE) if node.owner else None
    return values.all_of(described_as(scope, IT, node.words, viewer), where)
