"""The Encounter page's jobs, which run in workers on the saved files."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve, frozen

from houserule.api.game import Game, load, rules_in, sources_in
from houserule.api.sweep import SweepRow
from houserule.api.tuning import Tuning
from houserule.dsl.model.declarations import Bundle
from houserule.dsl.model.encounter import Encounter, read_encounter
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.interpreter.odds.report import Odds
from houserule.interpreter.odds.sweep import open_members, ranges_in
from houserule.interpreter.search.staging import sides_in
from houserule.web.work import lineups
from houserule.web.work.choices import Offer
from houserule.web.work.progress import SEED, reporter
from houserule.web.work.suggestion import Suggester
from houserule.web.work.survey import Survey

# A chart has no room for more.
MOST_LINEUPS = 400


@frozen
class Selection:
    """A game and mods by their keys, as in a `Survey`."""

    game: str = ""
    mods: tuple[str, ...] = ()

    def loaded(self) -> Game:
        return load(self.game, (*Survey().needed_by(self.game), *self.mods))


@frozen
class Setting:
    """With a `fault` there is only the `offer`. `stamp` changes when any of the `files` does."""

    offer: Offer
    fault: HouseruleError | None = None
    roster: lineups.Roster | None = None
    usual: str = ""
    files: tuple[str, ...] = ()
    stamp: tuple[str, ...] = ()


@frozen
class Question:
    """A line-up that can be played. It stands for `count` of them, and has so many `ranges`."""

    encounter: Encounter
    count: int
    ranges: int
    can_be_tuned: bool

    @property
    def text(self) -> str:
        return str(self.encounter)

    def play(self, first: str, others: str) -> tuple[str, ...]:
        return first, *[others] * (sides_in(self.encounter) - 1)


def setting(chosen: Selection) -> Setting:
    """What was picked stays picked while its file is away or faulty."""
    survey = Survey()
    key = chosen.game or next(iter(survey.games))
    games = {key: key.removeprefix("./")} | {k: survey.title(g) for k, g in survey.games.items()}
    mods = {each: each.removeprefix("./") for each in chosen.mods}
    if game := survey.games.get(key):
        every = (*survey.homebrew_for(game), *survey.mods_in(game).values())
        mods |= {survey.key(each.home): survey.title(each) for each in every}
        mods = {k: title for k, title in mods.items() if k not in survey.needed_by(key)}
    offer = Offer(games, key, mods, tuple(each for each in chosen.mods if each in mods))
    try:
        loaded = evolve(chosen, game=key).loaded()
    except HouseruleError as error:
        return Setting(offer, error)
    ruleset, sources = rules_in(loaded), sources_in(loaded)
    own = [source.path for source in sources if Path(source.path).exists()]

    def is_own(bundle: Bundle) -> bool:
        return bundle.label.span.source.path in own

    return Setting(
        offer,
        roster=lineups.roster_of(ruleset, is_own),
        usual=Suggester(ruleset, own[-1] if own else "").lineup(),
        files=tuple(Path(each).as_posix() for each in own),
        stamp=tuple(source.text for source in sources),
    )


def question(chosen: Selection, text: str) -> Question:
    ruleset, _ = lineups.read(chosen.loaded(), text)
    encounter = read_encounter(ruleset, text, ranges=True)
    count, ranges = lineups.counted(ruleset, encounter.lineup), len(ranges_in(encounter.lineup))
    is_open = bool(open_members(ruleset, encounter.lineup))
    return Question(encounter, count, ranges + is_open, ranges == 1 and not is_open)


def odds(chosen: Selection, text: str, play: tuple[str, ...]) -> Odds | str:
    """Or else, why best play cannot be had."""
    try:
        return chosen.loaded().odds(text, play=play, seed=SEED, progress=reporter("Playing"))
    except UsageError as error:
        if play[0] != "best":
            raise
        return str(error)


def sweep(chosen: Selection, text: str, play: tuple[str, ...]) -> list[SweepRow]:
    progress = reporter("Playing each line-up")
    return list(chosen.loaded().sweep(text, play=play, seed=SEED, progress=progress))


def tune(chosen: Selection, text: str, play: tuple[str, ...], target: float) -> Tuning:
    progress = reporter("Trying values")
    return chosen.loaded().tune(text, win=target, play=play, seed=SEED, progress=progress)
