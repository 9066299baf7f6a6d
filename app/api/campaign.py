"""A campaign, one line at a time. Nothing here waits for a person."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self, TypeVar

from attrs import evolve, frozen

from houserule.api import campaign_rules as places
from houserule.api.files import Rules, files_of
from houserule.api.game import Game, as_list, layers_in, new_seed, rules_in
from houserule.api.save_file import SaveFile
from houserule.api.saves import MOST_UNDONE, UNTOUCHED, Save, Step
from houserule.dsl.model.lineup import MissingInstanceError
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.wording import counted, quoted
from houserule.interpreter.campaign.restoring import MisfitError
from houserule.interpreter.campaign.saved import Moment, version_of
from houserule.interpreter.campaign.status import Status, status_of
from houserule.interpreter.campaign.table import Outcome, Table
from houserule.interpreter.campaign.words import squashed, tidied
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.session.results import story_of

if TYPE_CHECKING:
    from houserule.interpreter.campaign.live_state import LiveState
    from houserule.interpreter.odds.report import Odds

_MOST_JUDGED_AT_ONCE = 3
_T = TypeVar("_T")


@frozen
class Reply:
    """What happened, and the question that now waits for an answer, if any does."""

    events: tuple[Event, ...]
    question: Question | None

    def story(self) -> str:
        """The events in sentences, one paragraph to a line."""
        return story_of(self.events)


class Campaign:
    """A party, its fights and all between them, kept in the file `save` after every line.

    If that file exists it is opened, and knows its own game and mods. A call that raises a
    `HouseruleError` has changed nothing. `close` it, or use it in a `with`, to let go of the file.
    """

    def __init__(
        self,
        game: Rules | None = None,
        mods: Rules | Iterable[Rules] = (),
        *,
        save: str | os.PathLike[str] | None = None,
        seed: int | None = None,
    ) -> None:
        self._lock, self._is_closed = threading.RLock(), False
        self._file = SaveFile(save) if save is not None else None
        try:
            self._open(game, as_list(mods), seed)
        except BaseException:
            self.close()
            raise

    def _open(self, game: Rules | None, mods: list[Rules], seed: int | None) -> None:
        old = self._file.read() if self._file else None
        shown = self._file.shown if self._file else ""
        save = _with_rules(old, game, mods, seed, shown)
        try:
            self._game = _game_of(save)
            self._table = Table(rules_in(self._game))
            outcome = self._table.play(save.now, save.seed)
        except MisfitError as error:
            raise UsageError(
                f"`{shown}` no longer fits the rules:\n{error}\n"
                f"  Put that back into the rules, or edit it in the save. {UNTOUCHED}"
            ) from None
        digest = places.digest_of(self._game)
        notes = []
        if old and old.digest != digest:
            again = " What was under way is played again under them." * bool(save.now.pending)
            notes.append(f"The rules have changed since this was saved.{again}")
        if seed not in (None, save.seed):
            notes.append(f"A campaign keeps its seed, and this one's is {save.seed}.")
        self._save = evolve(save, game=self._game.name, digest=digest, now=outcome.moment)
        self._save = _versioned(self._save, self._game)
        self._is_live_current, self._question = True, outcome.question
        self._opening: Reply | None = _reply(outcome, *notes, *_heading(outcome))
        if self._file and (old is None or save != old):
            self._save = self._file.write(self._save)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        if self._file:
            self._file.close()

    @property
    def game(self) -> Game:
        """The rules as they were last read."""
        return self._game

    @property
    def seed(self) -> int:
        return self._save.seed

    @property
    def question(self) -> Question | None:
        """What is waiting for an answer."""
        return self._question

    # ------------------------------------------------------------ Playing

    def send(self, line: str) -> Reply:
        """Carry out a command, or answer the question. An empty line takes its default."""
        said = tidied(line)
        if said.lower() in ("undo", "/undo"):
            return self.undo()
        with self._operation():
            usual = self._question.default if self._question else ""
            if not said and not usual:
                return Reply((), None)
            outcome, save, rules = self._making_instances(
                lambda table: table.play(self._save.now, self.seed, said)
            )
            return self._keep(outcome, said or usual, save, rules)

    def undo(self) -> Reply:
        """Take back the last line that changed anything. The turn under way is told again."""
        with self._operation():
            if not self._save.undo:
                raise UsageError("There is nothing more to take back.")
            *earlier, step = self._save.undo
            save = evolve(self._save, now=step.before, mods=step.mods, undo=tuple(earlier))
            save = evolve(save, instances=step.instances)
            is_same = (step.mods, step.instances) == (self._save.mods, self._save.instances)
            game = self._game if is_same else _game_of(save)
            table, outcome = self._replay(save, game)
            notes = f"Taken back: {step.said}", *_heading(outcome)
            return self._keep(outcome, "", save, (game, table), *notes)

    def reload(self) -> Reply:
        """Read the rules again. The turn under way is played again under them."""
        with self._operation():
            game = _game_of(self._save)
            is_same = places.digest_of(game) == self._save.digest
            note = "The rules have not changed." if is_same else "The rules have been read again."
            return self._switch_rules(self._save, game, "", note)

    def add_mod(self, mod: Rules) -> Reply:
        """Bring in homebrew and judge it. If it holds one option of the question, take that."""
        with self._operation():
            place = places.mod_place(self._save.rules, mod)
            save = evolve(self._save, mods=places.merged(self._save.mods, [place]))
            game = _game_of(save)
            paths = files_of(place.rules(), layers_in(game)[0])
            bundles = rules_in(game).bundles.items()
            own = [name for name, each in bundles if each.label.span.source.path in paths]
            table, outcome = self._replay(save, game)
            rewritten = self._rewritten(outcome)
            offered = [o.key for o in outcome.question.options] if outcome.question else []
            picked = [name for name in own if name in offered]
            if len(picked) == 1:
                outcome = table.play(outcome.moment, self.seed, picked[0])
            judged = [n for n in own if n not in picked and table.approval.has_criteria(n)]
            notes = [f"`{place.stem}` is now part of the rules.", *rewritten]
            if len(judged) > _MOST_JUDGED_AT_ONCE:
                notes.append(f"`houserule validate` can judge its {counted(len(judged), 'part')}.")
                judged = []
            verdicts = [table.approval.event(name) for name in judged]
            reply = self._keep(outcome, f"with {place.stem}", save, (game, table), *notes)
            return evolve(reply, events=(reply.events[0], *verdicts, *reply.events[1:]))

    def remove_mod(self, name: str) -> Reply:
        with self._operation():
            typed = squashed(os.path.basename(name).removesuffix(".rules"))
            left = tuple(mod for mod in self._save.mods if squashed(mod.stem) != typed)
            if left == self._save.mods:
                known = f"It has {quoted(mod.stem for mod in left)}." if left else "It has none."
                raise UsageError(f"This campaign has no mod `{name}`. {known}")
            save = evolve(self._save, mods=left)
            note = f"`{name}` is no longer in the rules."
            return self._switch_rules(save, _game_of(save), f"without {name}", note)

    def save_as(self, path: str | os.PathLike[str]) -> None:
        """Keep the campaign in a new file from now on. The old one stays as it is."""
        with self._operation():
            if os.path.exists(os.path.expanduser(path)):
                raise UsageError(f"`{os.fspath(path)}` is there already. Give a new name.")
            file = SaveFile(path)
            try:
                self._save = file.write(self._save)
            except BaseException:
                file.close()
                raise
            old, self._file = self._file, file
            if old:
                old.close()

    # ------------------------------------------------------------ Looking

    def status(self) -> Status:
        """How things stand at this very moment, in the middle of a turn too."""
        with self._lock:
            return status_of(self._live())

    def recap(self) -> Reply:
        """The turn that is waiting, so far. Just after opening, also what has changed."""
        with self._operation():
            if self._opening:
                return self._opening
            outcome = self._table.play(self._save.now, self.seed)
            return _reply(outcome, *_heading(outcome))

    def odds(self, lineup: str = "", *, progress: Callable[[int, int], None] | None = None) -> Odds:
        """Who wins from here, if the tactics play everyone. Between fights, against a line-up."""
        from houserule.api.campaign_odds import odds_at

        with self._operation():
            return self._making_instances(
                lambda table: odds_at(table, self._save.now, self.seed, tidied(lineup), progress)
            )[0]

    # ------------------------------------------------------------ Inside

    def _live(self) -> LiveState:
        if not self._is_live_current:
            with self._operation():
                self._table.play(self._save.now, self.seed)
            self._is_live_current = True
        return self._table.live

    @contextmanager
    def _operation(self) -> Iterator[None]:
        with self._lock:
            if self._is_closed:
                raise UsageError("This campaign has been closed. Open it again to go on.")
            self._is_live_current = False
            try:
                yield
            except HouseruleError:
                raise
            except BaseException:
                # Ctrl-C can leave a function half compiled.
                self._table = Table(rules_in(self._game))
                raise

    def _making_instances(self, work: Callable[[Table], _T]) -> tuple[_T, Save, tuple[Game, Table]]:
        """Try again under rules that have each `resist(fire)` which is named for the first time."""
        save, game, table = self._save, self._game, self._table
        made: list[str] = []
        while True:
            try:
                return work(table), save, (game, table)
            except MissingInstanceError as missing:
                if missing.name in made:
                    raise
                made.append(missing.name)
                known = (*save.instances, *_held_instances(save))
                kept = (name for name in known if name in rules_in(game).bundles)
                save = evolve(save, instances=(*kept, missing.name))
                game = places.with_instances(game, save.instances)
                table = Table(rules_in(game))

    def _replay(self, save: Save, game: Game) -> tuple[Table, Outcome]:
        table = self._table if game is self._game else Table(rules_in(game))
        try:
            return table, table.play(save.now, save.seed)
        except MisfitError as error:
            raise UsageError(
                f"The campaign would not fit the rules then:\n{error}\n"
                "  So nothing has changed. Mend the rules, or first `take` or `remove` that."
            ) from None

    def _switch_rules(self, save: Save, game: Game, said: str, note: str) -> Reply:
        table, outcome = self._replay(save, game)
        notes = note, *self._rewritten(outcome), *_heading(outcome)
        return self._keep(outcome, said, save, (game, table), *notes)

    def _rewritten(self, outcome: Outcome) -> list[str]:
        """New rules apply from the start of the turn, so they can change what was narrated."""
        old, new = (
            [event.text for event in each.events if event.kind not in ("table", "verdict")]
            for each in (self._table.play(self._save.now, self.seed), outcome)
        )
        if old == new[: len(old)]:
            return []
        lost = " ".join(text for text in old if text not in new)
        said = "That changes what had already happened in this turn."
        return [said + f' This no longer holds: "{lost}"' * bool(lost)]

    def _keep(
        self,
        outcome: Outcome,
        said: str,
        save: Save | None = None,
        rules: tuple[Game, Table] | None = None,
        *notes: str,
    ) -> Reply:
        """Write the save before the change takes effect. With no `said`, it cannot be undone."""
        old = self._save
        new = evolve(save or old, now=outcome.moment)
        game, table = rules or (self._game, self._table)
        new = new if game is self._game else evolve(new, digest=places.digest_of(game))
        new = _versioned(new, game)
        if said and (new.now, new.mods) != (old.now, old.mods):
            step = Step(said, old.now, old.mods, old.instances)
            new = evolve(new, undo=(*old.undo, step)[-MOST_UNDONE:])
        self._save = self._file.write(new) if self._file else new
        self._game, self._table = game, table
        self._question, self._is_live_current, self._opening = outcome.question, True, None
        return _reply(outcome, *notes)


# The console needs more of a campaign than its other users are promised.


def live_state_of(campaign: Campaign) -> LiveState:
    return campaign._live()


def file_of(campaign: Campaign) -> str | None:
    """The name of its save as that was given, if it has one."""
    return campaign._file.shown if campaign._file else None


def history_of(campaign: Campaign) -> list[str]:
    """The lines that can be taken back, the oldest first."""
    return [step.said for step in campaign._save.undo]


def _with_rules(
    old: Save | None, game: Rules | None, mods: list[Rules], seed: int | None, shown: str
) -> Save:
    """A new save, or the old one with any new place for its game and any more mods."""
    if game is not None:
        rules, first = places.game_places(game)
        if old and (name := places.loaded(rules, ()).name) != old.game:
            raise UsageError(f"`{shown}` is a campaign of {old.game}, not of {name}. {UNTOUCHED}")
    elif old:
        rules, first = old.rules, ()
    else:
        start = f"There is no campaign in `{shown}` yet. " if shown else ""
        raise UsageError(f"{start}Say which game to play.")
    more = (*first, *(places.mod_place(rules, mod) for mod in mods))
    save = old or Save(
        game="", rules=rules, seed=new_seed() if seed is None else seed, now=Moment()
    )
    # Opening is not a line, so `undo` does not take back these mods.
    undo = tuple(evolve(step, mods=places.merged(step.mods, more)) for step in save.undo)
    return evolve(save, rules=rules, mods=places.merged(save.mods, more), undo=undo)


def _heading(outcome: Outcome) -> list[str]:
    """A heading for events that are told again, so that they are not taken for new ones."""
    if all(event.kind == "round" for event in outcome.events):
        return []
    return ["So far this turn:" if outcome.moment.fight else "So far:"]


def _versioned(save: Save, game: Game) -> Save:
    """It never goes back, since the steps that can be undone are in the file too."""
    needed = 2 if save.instances else version_of(save.now, rules_in(game))
    return evolve(save, version=max(save.version, needed))


def _game_of(save: Save) -> Game:
    """An instance that someone holds is made even if no rule names it any more."""
    game = places.loaded(save.rules, save.mods, save.instances)
    lacking = [name for name in _held_instances(save) if name not in rules_in(game).bundles]
    return places.loaded(save.rules, save.mods, (*save.instances, *lacking)) if lacking else game


def _held_instances(save: Save) -> list[str]:
    held = (name for creature in save.now.creatures for name in creature.traits)
    return [name for name in dict.fromkeys(held) if "(" in name and name not in save.instances]


def _reply(outcome: Outcome, *notes: str) -> Reply:
    said = [*notes]
    if outcome.set_aside:
        lines = quoted(line.said for line in outcome.set_aside)
        said.append(f"The rules as they are now have no place for {lines} in this turn.")
    # Each note is a paragraph of its own, with a number that none of the story's has.
    told = (Event("table", text, 0, -(10**6) - index) for index, text in enumerate(said))
    return Reply((*told, *outcome.events), outcome.question)
