"""Judging homebrew by the criteria that its game states."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from houserule.api import workers
from houserule.api.files import Found, Rules, files_of, find_layers
from houserule.api.game import Game, as_list, ready_for, rules_in
from houserule.api.loading import built, ruleset_of
from houserule.dsl.analysis.parts import parts_of
from houserule.dsl.model.declarations import Member, Ruleset
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.wording import listed, plural
from houserule.interpreter.judging.judge import Judge
from houserule.interpreter.judging.offer import Offer
from houserule.interpreter.judging.subject import criteria_for
from houserule.interpreter.judging.verdict import Verdict

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Homebrew(NamedTuple):
    """Files to judge, with all that they rest on. A worker can make its own judge from this."""

    layers: tuple[Found, ...]
    paths: frozenset[str]
    holder: str | None

    def offer(self) -> Offer:
        return Offer(self._ready(ruleset_of(self.layers), self.layers), self.paths, self._edited)

    def _ready(self, ruleset: Ruleset, layers: Sequence[Found]) -> Ruleset:
        return rules_in(ready_for(Game(ruleset, layers), *filter(None, [self.holder])))

    def _edited(self, span: Span | None, text: str) -> Ruleset | None:
        def edit(source: Source) -> Source:
            if not span or source.path != span.source.path:
                return source
            return Source(source.path, source.text[: span.start] + text + source.text[span.end :])

        try:
            if span is None:
                return ruleset_of([e for e in self.layers if e.sources[0].path not in self.paths])
            layers = [evolve(each, sources=tuple(map(edit, each.sources))) for each in self.layers]
            is_offered = span.source.path in self.paths
            return self._ready(built(layers), layers) if is_offered else None
        except HouseruleError:
            return None


def homebrew_of(
    game: Rules,
    homebrew: Rules | Iterable[Rules],
    mods: Rules | Iterable[Rules],
    holder: str | None,
) -> Homebrew:
    own = as_list(homebrew)
    found = find_layers(game, [*as_list(mods), *own])
    paths = frozenset(path for each in own for path in files_of(each, found[0]))
    return Homebrew(tuple(found), paths, holder)


def validate(
    game: Rules,
    homebrew: Rules | Iterable[Rules],
    *,
    mods: Rules | Iterable[Rules] = (),
    holder: str | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
) -> Iterator[Verdict]:
    """A verdict, as each is reached, on all that the homebrew adds or changes and has criteria for.

    `holder` is a character to judge traits for, written as in a line-up.
    `jobs` processes share the work, or the workers of an `executor` do.
    """
    return verdicts_on(homebrew_of(game, homebrew, mods, holder), jobs, executor)


def verdicts_on(homebrew: Homebrew, jobs: int, executor: Executor | None) -> Iterator[Verdict]:
    offer = homebrew.offer()
    ruleset = offer.ruleset
    if not ruleset.criteria:
        raise UsageError(
            f"`{ruleset.label.name}` states no criteria, so there is nothing to judge by."
        )
    if not (names := [name for name in offer.names if criteria_for(ruleset, name)]):
        kinds = listed(map(plural, ruleset.criteria))
        raise UsageError(
            f"There is nothing here to judge. `{ruleset.label.name}` has criteria for {kinds}."
        )
    character = _character(ruleset, homebrew.holder)
    if executor is None and min(jobs, len(names)) <= 1:
        judge = Judge(ruleset, offer)
        return (judge.verdict(name, character) for name in names)
    return workers.spread(_verdict, homebrew, names, min(jobs, len(names)), executor)


def not_judged(homebrew: Homebrew) -> list[str]:
    """The titles of what the game has no criteria for, and is no part of anything that it has."""
    offer = homebrew.offer()
    ruleset = offer.ruleset
    judged = (name for name in offer.names if criteria_for(ruleset, name))
    covered = {part for name in judged for part in parts_of(ruleset, name).bundles}
    return [ruleset.title(name) for name in offer.names if name not in covered]


def _verdict(packed: bytes, name: str) -> Verdict:
    judge, character = _judge(packed)
    return judge.verdict(name, character)


@lru_cache(maxsize=1)
def _judge(packed: bytes) -> tuple[Judge, Member | None]:
    homebrew: Homebrew = workers.unpacked(packed)
    offer = homebrew.offer()
    return Judge(offer.ruleset, offer), _character(offer.ruleset, homebrew.holder)


def _character(ruleset: Ruleset, text: str | None) -> Member | None:
    if text is None:
        return None
    members = [member for side in read_lineup(ruleset, text) for member in side]
    if len(members) != 1 or members[0].count != 1:
        raise UsageError(f"--for takes one character, and `{text}` is several.")
    return members[0]
