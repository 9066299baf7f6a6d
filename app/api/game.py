"""A loaded game, and what can be asked of it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from houserule.api.files import Found, Rules, RuleText, find_layers, shipped_games
from houserule.api.loading import ruleset_of
from houserule.api.odds_request import Request
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.encounter import read_encounter
from houserule.dsl.model.lineup import MissingInstanceError, written
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.diagnostics import Diagnostic, RulesError, UsageError
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.wording import suggest

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from houserule.api.pictures.saving import Result
    from houserule.api.sweep import SweepRow
    from houserule.api.tuning import Tuning
    from houserule.interpreter.odds.chances import Chances
    from houserule.interpreter.odds.report import Odds
    from houserule.interpreter.session.results import FightResult


def games() -> list[str]:
    """The names of the games that ship with houserule."""
    return shipped_games()


def load(game: Rules, mods: Rules | Iterable[Rules] = ()) -> Game:
    """Load a game with mods and homebrew. Each is a shipped name, a path, or a `RuleText`."""
    found = find_layers(game, as_list(mods))
    return Game(ruleset_of(found), found)


def check(game: Rules, mods: Rules | Iterable[Rules] = ()) -> tuple[Diagnostic, ...]:
    """Every error and warning in a game and its tests, or with mods, in those and theirs."""
    try:
        found = find_layers(game, as_list(mods))
        return ruleset_of(found, tests_from=int(len(found) > 1)).warnings
    except RulesError as error:
        return error.diagnostics


def as_list(mods: Rules | Iterable[Rules]) -> list[Rules]:
    return [mods] if isinstance(mods, str | os.PathLike | RuleText) else list(mods)


def new_seed() -> int:
    """Short enough to read out and type again."""
    return int.from_bytes(os.urandom(4)) % 1_000_000


def seed_or_new(seed: int | None) -> int:
    return new_seed() if seed is None else seed


def ready_for(game: Game, *lineups: str) -> Game:
    """The same game, with any `resist(fire)` that only these line-ups name."""
    instances: dict[str, Span] = {}
    for text in lineups:
        while missing := _missing_in(game, text):
            if missing.name in instances:
                raise missing
            instances |= [(missing.name, missing.span), *missing.others]
            game = Game(ruleset_of(layers_in(game), instances=instances), layers_in(game))
    return game


def _missing_in(game: Game, lineup: str) -> MissingInstanceError | None:
    try:
        read_encounter(rules_in(game), lineup, ranges=True, is_opposed=False)
    except UsageError as error:
        return error if isinstance(error, MissingInstanceError) else None
    return None


class Game:
    """A checked game with its mods. It never changes, so threads can share it. Use `load`."""

    def __init__(self, ruleset: Ruleset, found: Sequence[Found]) -> None:
        self._ruleset = ruleset
        self._found = tuple(found)

    def __repr__(self) -> str:
        return f"<Game {' + '.join((self.name, *self.mods))}>"

    @property
    def name(self) -> str:
        return self._ruleset.label.name

    @property
    def title(self) -> str:
        return self._ruleset.label.title

    @property
    def mods(self) -> tuple[str, ...]:
        """The names of its mods, in the order in which they apply."""
        return tuple(label.name for label in self._ruleset.mods)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self._ruleset.warnings

    def fight(
        self,
        lineup: str,
        *,
        seed: int | None = None,
        dice: Iterable[int] = (),
        why: str | None = None,
        play: str | Sequence[str] = "tactics",
    ) -> FightResult:
        """Play one fight, or a chain of them, unattended, and tell it.

        `dice` are faces to use before any is rolled. `why` names a trait, rule or action: each
        time that it is considered, an event of the kind "why" says whether it fired, or why not.
        """
        from houserule.interpreter.session.narrated_fight import tell_fight

        seed = seed_or_new(seed)
        game = ready_for(self, lineup)
        watched = game._watchable(why) if why is not None else ""
        encounter = read_encounter(game._ruleset, lineup)
        if play == "tactics" and not encounter.later:
            return tell_fight(game._ruleset, encounter.lineup, seed, tuple(dice), watched)
        from houserule.interpreter.search.plan import Plan

        scene = Plan(game._ruleset, encounter, play, seed).scene
        return tell_fight(game._ruleset, scene, seed, tuple(dice), watched)

    def odds(
        self,
        lineup: str,
        *,
        play: str | Sequence[str] = "tactics",
        exact: bool = False,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        executor: Executor | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Odds:
        """Who wins, and how often: solved if that is quick or `exact`, else from `fights` samples.

        `play` is how the sides choose: one style for all, or one for each.
        Sampling runs in `jobs` processes, or on `executor`. `progress` is told how much is done,
        and of how much. A KeyboardInterrupt ends the work early, with `interrupted` set.
        """
        from houserule.api.odds import odds_for

        request = Request(play, exact, fights, seed_or_new(seed), jobs, executor, progress)
        ruleset = ready_for(self, lineup)._ruleset
        return odds_for(ruleset, read_encounter(ruleset, lineup), request)

    def sweep(
        self,
        lineup: str,
        *,
        baseline: Game | None = None,
        play: str | Sequence[str] = "tactics",
        exact: bool = False,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        executor: Executor | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Iterator[SweepRow]:
        """The odds of each line-up that ranges, kinds and `*` spell out, as each is found.

        With `baseline`, usually the same game without a mod, each row has its odds there too.
        """
        from houserule.api.sweep import sweep_rows
        from houserule.interpreter.odds.sweep import with_arguments

        request = Request(play, exact, fights, seed_or_new(seed), jobs, executor, progress)
        ruleset = ready_for(self, lineup)._ruleset
        encounter = read_encounter(ruleset, lineup, ranges=True)
        # The baseline may not know the whole line-up, and must still make what it can of it.
        instances = map(written, with_arguments(encounter.lineup))
        return sweep_rows(
            ruleset,
            encounter,
            ready_for(baseline, *instances)._ruleset if baseline else None,
            request,
        )

    def tune(
        self,
        lineup: str,
        *,
        win: float,
        play: str | Sequence[str] = "tactics",
        exact: bool = False,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        executor: Executor | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Tuning:
        """The value of the line-up's one range that brings the first side nearest to `win`.

        That is a chance, from 0 to 1. A KeyboardInterrupt ends the search early, as for `odds`.
        """
        from houserule.api.tuning import tuning_of

        request = Request(play, exact, fights, seed_or_new(seed), jobs, executor, progress)
        ruleset = ready_for(self, lineup)._ruleset
        return tuning_of(ruleset, read_encounter(ruleset, lineup, ranges=True), win, request)

    def chances(
        self,
        lineup: str = "",
        *,
        of: str,
        do: str | Iterable[str] = (),
        play: str | Sequence[str] = "tactics",
        exact: bool = False,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        executor: Executor | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Chances:
        """The distribution `of` a value, after the statements to `do` or when the fighting stops.

        Both are written as in a test. The other options are those of `odds`.
        """
        from houserule.api.chances import chances_of

        request = Request(play, exact, fights, seed_or_new(seed), jobs, executor, progress)
        return chances_of(self, lineup, of, [do] if isinstance(do, str) else list(do), request)

    def chart(self, result: Result, file: str | os.PathLike[str]) -> None:
        """Draw what `odds`, `sweep`, `tune` or `chances` returned, as a .png or .svg file."""
        from houserule.api.pictures.saving import save

        save(full_title(self), result, file)

    def _watchable(self, typed: str) -> str:
        ruleset = self._ruleset
        name = "_".join(name_of(typed).split())
        known = [
            *filter(None, ruleset.rules_of),
            *(e.key for e in ruleset.events.values() if e.is_action),
        ]
        if name not in known:
            raise UsageError(f"Nothing called `{typed}` has rules. {suggest(name, known)}".strip())
        return name


# The rest of the app needs more of a game than its users are promised.


def rules_in(game: Game) -> Ruleset:
    return game._ruleset


def layers_in(game: Game) -> tuple[Found, ...]:
    """The game's own files, and then each mod's."""
    return game._found


def sources_in(game: Game) -> list[Source]:
    return [source for layer in game._found for source in layer.sources]


def full_title(game: Game) -> str:
    return " + ".join((game.title, *game.mods))
