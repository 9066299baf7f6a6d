"""Finds the sentences of a description that a later change to the rules has overtaken.

A description is prose, so this goes by evidence. A sentence is out of date if it has a number or a
word that the rules have lost, if it speaks of a line that was rewritten, or if it has a number that
came from a stat or a roll which has since changed. Any other sentence is left as it is.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from attrs import frozen

from houserule.dsl.english.as_written import shape
from houserule.dsl.english.stat_block import is_in_stat_blocks
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, Modifier, Row, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.wording import singular, spelt

LEAD = "Before the change:"

_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?![a-z])")
_TOKEN = re.compile(r"\b1?(d\d+)\b|\b(\d*d?\d+)\b|([^\W\d_]+)")
_NUMBERS = {spelt(number): str(number) for number in range(1, 11)} | {"eleven": "11"}
_NUMBERS |= {"twelve": "12", "twenty": "20", "once": "1", "twice": "2", "thrice": "3"}
# Those that say nothing of what a sentence is about.
_COMMON = """
    a about action after all an and any are as at be before but by can creature do does each every
    for from goes has have if in is it its less make may more no normally not of on or other
    otherwise s so some than that the their them then they this to up what when which who with you
    your
"""
_COMMON_WORDS = frozenset(_COMMON.split())


@frozen
class Loss:
    """What the rules no longer say."""

    numbers: frozenset[str] = frozenset()
    # The words of the lines that have gone, and those of them that are nowhere any more.
    context: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    # The words of each line that has changed in more than its numbers, and of each stat's title.
    rewritten: tuple[frozenset[str], ...] = ()
    titles: tuple[frozenset[str], ...] = ()

    def shows_in(self, sentence: str, is_broad: bool) -> bool:
        words = _words(sentence)
        is_related = bool(words & self.context)
        # "One" is as often a pronoun, so it needs another word of its line beside it.
        has_number = any(is_related or n != "1" for n in _numbers(sentence) if n in self.numbers)
        if is_broad:
            return has_number and is_related
        is_rewritten = any(len(words & line) > 1 for line in self.rewritten)
        is_named = any(title and title <= words for title in self.titles)
        return has_number or is_rewritten or is_named or bool(words & self.words)


def marked(description: str, losses: Collection[Loss], *, is_broad: bool = False) -> str:
    """With each run of sentences that is out of date in square brackets, after LEAD.

    One that `is_broad` is of many things at once, so only a number in its context tells against it.
    """
    sentences = _SENTENCE_END.split(description)
    runs = groupby(sentences, key=lambda each: any(x.shows_in(each, is_broad) for x in losses))
    return " ".join(f"[{LEAD} {' '.join(run)}]" if old else " ".join(run) for old, run in runs)


def loss_between(before: Sequence[str], now: Sequence[str], titles: Collection[str]) -> Loss:
    """From the lines of a thing in plain English, and the `titles` of its stats that differ."""
    gone, new = Counter(before) - Counter(now), Counter(now) - Counter(before)
    successors = {_words(line): _numbers(line) for line in new}
    brought, context = _numbers(" ".join(new)), _words(" ".join(gone))
    return Loss(
        frozenset(n for g in gone for n in _numbers(g) - successors.get(_words(g), brought)),
        context,
        context - _words(" ".join(now)),
        tuple(_words(line) for line in gone if _words(line) not in successors),
        tuple(map(_words, titles)),
    )


def loss_beneath(before: Ruleset, now: Ruleset, name: str, lines: Sequence[str]) -> Loss:
    """The numbers that the rules written in `name` came to, with stats and rolls as they were.

    `lines` are those rules in plain English. `lives +1` comes to 5 while `lives` is 4.
    """
    own = {int(number) for number in _numbers(" ".join(lines)) if number.isdigit()}
    creatures = [b.label.name for b in before.of_sort(Sort.CREATURE) if b.label.name in now.bundles]
    found: set[int] = set()
    for key in {key for n in t.walk(tuple(before.rules_of.get(name, ()))) for key in _rests_on(n)}:
        grounds = [tuple(_grounds(each, key, creatures)) for each in (before, now)]
        changes = [tuple(_changes(each, key, name)) for each in (before, now)]
        lost = _lost(*grounds) + grounds[0] * bool(_lost(*changes))
        found |= {
            n + way * by for n in _constants(lost) for by in own | {0} for way in (1, -1)
        } - own
        found |= set(map(abs, _constants(_lost(*changes))))
    return Loss(frozenset(map(str, found)))


def _lost(old: tuple[object, ...], new: tuple[object, ...]) -> tuple[object, ...]:
    """What was only added to has not gone, but no longer comes to the same."""
    kept = set(map(shape, new))
    return () if shape(old) == shape(new) else tuple(x for x in old if shape(x) not in kept) or old


def _rests_on(node: t.Node) -> Iterator[str]:
    if isinstance(node, Modifier | t.Read):
        yield node.store
    elif isinstance(node, Hook):
        yield node.event


def _grounds(ruleset: Ruleset, key: str, creatures: Sequence[str]) -> Iterator[object]:
    """What gives a stat or a roll its numbers, before any trait."""
    if store := ruleset.stores.get(key):
        yield store.base
        for bundle in (ruleset.bundles[name] for name in creatures):
            yield bundle.label.name, dict(bundle.bases).get(key, store.base)
        rules = (r for r in ruleset.rules if isinstance(r, Modifier) and r.store == key)
        yield from ((rule.verb, rule.value) for rule in rules if is_in_stat_blocks(ruleset, rule))
    if (event := ruleset.events.get(key)) and event.throwing:
        yield from (event.throwing.needs, *event.throwing.rows, *event.fields)


def _changes(ruleset: Ruleset, key: str, owner: str) -> Iterator[t.Term]:
    rules = ruleset.rules_of.get(owner, ())
    return (rule.value for rule in rules if isinstance(rule, Modifier) and rule.store == key)


def _constants(root: object) -> Iterator[int]:
    for node in t.walk(root):
        if isinstance(node, Row):
            yield from (node.low, node.high)
        elif isinstance(node, t.Const) and node.type is t.Type.NUMBER:
            yield node.value


def _tokens(text: str) -> Iterator[str]:
    for found in _TOKEN.finditer(text.lower().replace("at once", "")):
        token = found[1] or found[2] or found[3]
        yield _NUMBERS.get(token, token)


def _numbers(text: str) -> Counter[str]:
    """In digits, and dice too."""
    return Counter(token for token in _tokens(text) if token[-1].isdigit())


def _words(text: str) -> frozenset[str]:
    words = (token for token in _tokens(text) if not token[-1].isdigit())
    return frozenset(singular(word) for word in words if word not in _COMMON_WORDS)
