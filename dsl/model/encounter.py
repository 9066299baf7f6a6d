"""Reads a line-up that may be a chain of fights: `fighter vs orc then bandage then giant`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from houserule.dsl.model.declarations import Event, Lineup, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.lineup import MissingInstanceError, as_name, lineup_in, typed_span, written
from houserule.dsl.model.lineup_words import refuse
from houserule.dsl.syntax.lexer import words_in
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import bare, closest, quoted

_BETWEEN_FIGHTS = frozenset({"downtime", "anytime", "referee"})
_AND = re.compile(r",|&|\band\b", re.IGNORECASE)
_MOST_FIGHTS = 50


class Stage(NamedTuple):
    """A later fight: the names of the actions before it, and the index of its first side."""

    actions: tuple[str, ...]
    first_side: int


class Encounter(NamedTuple):
    """`lineup` has the sides of every fight, one after another. The first is in them all."""

    lineup: Lineup
    later: tuple[Stage, ...] = ()

    def __str__(self) -> str:
        first, *rest = map(written, self.fights())
        steps = (
            each for s, foes in zip(self.later, rest, strict=True) for each in (*s.actions, foes)
        )
        return " then ".join((first, *steps))

    def fights(self) -> list[Lineup]:
        """The first in whole, and then only the foes of each."""
        ends = (0, *(stage.first_side for stage in self.later), len(self.lineup))
        return [self.lineup[start:end] for start, end in pairwise(ends)]


def read_encounter(
    ruleset: Ruleset, text: str, *, ranges: bool = False, is_opposed: bool = True
) -> Encounter:
    whole = typed_span(text)
    first, *rest = steps_of(whole)
    try:
        # `then` may be part of a name.
        lineup = lineup_in(ruleset, whole, ranges)
    except UsageError:
        if not rest:
            raise
    else:
        return Encounter(_opposed(lineup) if is_opposed else lineup)
    lineup, later = _opposed(lineup_in(ruleset, first, ranges)), list[Stage]()
    actions: list[str] = []
    for part in rest:
        try:
            foes = lineup_in(ruleset, part, ranges)
        except MissingInstanceError:
            raise
        except UsageError as error:
            actions += _actions(ruleset, part, lineup, error)
            continue
        later.append(Stage(tuple(actions), len(lineup)))
        lineup, actions = (*lineup, *foes), []
    if actions:
        refuse(
            rest[-1],
            "A chain ends with a fight.",
            "Add `then` and the next foes, or leave this out.",
        )
    if len(later) >= _MOST_FIGHTS:
        refuse(whole, f"A chain has at most {_MOST_FIGHTS} fights.")
    if sum(m.most or m.count for side in lineup for m in side) > limits.CREATURES:
        refuse(whole, f"A chain has at most {limits.CREATURES:,} creatures in all.")
    return Encounter(lineup, tuple(later))


def actions_called(ruleset: Ruleset, name: str) -> list[Event]:
    """Those for between fights. Creatures can each have their own of one name."""
    return [each for each in _between_fights(ruleset) if bare(each.key) == name]


def _between_fights(ruleset: Ruleset) -> Iterator[Event]:
    return (e for e in ruleset.events.values() if e.is_action and e.flags & _BETWEEN_FIGHTS)


def _opposed(lineup: Lineup) -> Lineup:
    if len(lineup) < 2:
        span = lineup[0][0].span.to(lineup[0][-1].span)
        hint = f"Put `vs` between the sides: {span.text} vs {lineup[0][-1].kind}"
        refuse(span, "A fight needs two sides.", hint)
    return lineup


def steps_of(whole: Span) -> Iterator[Span]:
    """What stands between one `then` and the next."""
    start, depth = whole.start, 0
    for word in words_in(whole.source, whole.start, whole.end):
        depth += (word.text == "(") - (word.text == ")") if word.sort == "mark" else 0
        if (word.sort, word.text, depth) == ("NAME", "then", 0):
            yield _trimmed(Span(whole.source, start, word.start))
            start = word.end
    yield _trimmed(Span(whole.source, start, whole.end))


def _trimmed(span: Span) -> Span:
    start = span.end - len(span.text.lstrip())
    return Span(span.source, start, start + len(span.text.strip().rstrip(",. ")))


def _actions(ruleset: Ruleset, part: Span, lineup: Lineup, not_foes: UsageError) -> Iterator[str]:
    actions = [each for each in ruleset.events.values() if each.is_action]
    names = {as_name(each.label.title): bare(each.key) for each in actions}
    names |= {name: name for name in names.values()}
    typed = [as_name(part.text)]
    typed = typed if typed[0] in names else [*filter(None, map(as_name, _AND.split(part.text)))]
    known = list(dict.fromkeys(bare(each.key) for each in _between_fights(ruleset)))
    if not typed:
        raise not_foes
    for word in typed:
        name = names.get(word) or names.get(word.removeprefix("a_").removeprefix("the_"))
        if name is None:
            creatures = [each.label.name for each in ruleset.of_sort(Sort.CREATURE)]
            likely = closest(word, [*known, *creatures])
            if likely in creatures or word in creatures or not word.isidentifier():
                raise not_foes
            hint = f"Did you mean `{likely}`?" if likely else _choice_of(known)
            refuse(part, f"There is no creature or action called `{word}`.", hint)
        if name not in known:
            refuse(part, f"`{name}` is only for fights.", _choice_of(known))
        _check_held(ruleset, part, name, lineup)
        yield name


def _choice_of(known: list[str]) -> str:
    if not known:
        return "This game has no action for between fights."
    return f"Between fights there can be {quoted(known, 'or')}."


def _check_held(ruleset: Ruleset, part: Span, name: str, lineup: Lineup) -> None:
    own = [each for member in lineup[0] for each in (member.kind, *member.traits)]
    kinds = [k for k, bundle in ruleset.bundles.items() if not {*own}.isdisjoint(bundle.family)]
    own += (o for kind in kinds for pick in ruleset.bundles[kind].picks for o in pick.options)
    held = {each for one in (*own, *kinds) for each in ruleset.implied(one)}
    owners = [event.owner for event in actions_called(ruleset, name)]
    if not any(not owner or owner in held or ruleset.is_game_rule(owner) for owner in owners):
        message = f"Nobody on the first side has `{name}`."
        refuse(part, message, f"It comes with {quoted(map(bare, owners), 'or')}.")
