"""A campaign, one line at a time. Nothing here waits for a person."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self, TypeVar

from attrs import evolve, frozen

from houserule.api import campaign_rules as places
from houserule.api import campaign_setup as setup
from houserule.api.files import Rules, files_of
from houserule.api.game import Game, as_list, layers_in, rules_in
from houserule.api.save_file import SaveFile
from houserule.api.saves import MOST_UNDONE, UNTOUCHED, Save, Step
from houserule.dsl.model.lineup import MissingInstanceError
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.wording import counted, quoted
from houserule.interpreter.campaign.commands import UnknownVerbError
from houserule.interpreter.campaign.foes import NewKindError
from houserule.interpreter.campaign.journal import WRITTEN, LogEntry, entries_of
from houserule.interpreter.campaign.live_state import GUIDED, LiveState
from houserule.interpreter.campaign.restoring import MisfitError
from houserule.interpreter.campaign.status import Status, status_of
from houserule.interpreter.campaign.table import Outcome, Table
from houserule.interpreter.campaign.words import squashed, tidied
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.session.results import story_of

if TYPE_CHECKING:
    from houserule.interpreter.campaign.hints import Hint
    from houserule.interpreter.odds.report import Odds

# The heading of what is told again: between fights, and in one.
RECAPS = ("So far:", "So far this turn:")
_MOST_JUDGED_AT_ONCE = 3
_GUIDED = re.compile(r"/?guided(?: (on|off))?", re.IGNORECASE)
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
    A new campaign that is `guided` asks and tells as suits people, and not scripts of release 1.0.
    """

    _save: Save

    def __init__(
        self,
        game: Rules | None = None,
        mods: Rules | Iterable[Rules] = (),
        *,
        save: str | os.PathLike[str] | None = None,
        seed: int | None = None,
        guided: bool = False,
    ) -> None:
        self._lock, self._is_closed = threading.RLock(), False
        self._file = self._file_at(save) if save is not None else None
        try:
            old = self._read()
            shown = self._file.shown if self._file else ""
            new = setup.opened(old, game, as_list(mods), seed, guided, shown)
            kept = f"A campaign keeps its seed, and this one's is {new.seed}."
            self._open(new, setup.game_of(new), None, *[kept] * (seed not in (None, new.seed)))
            if self._file and new != old:
                self._save = self._file.write(self._save)
        except BaseException:
            self.close()
            raise

    def _file_at(self, path: str | os.PathLike[str], *, is_new: bool = False) -> SaveFile:
        return SaveFile(path, is_new=is_new)

    def _read(self) -> Save | None:
        return self._file.read() if self._file else None

    def _open(self, save: Save, game: Game, table: Table | None, *notes: str) -> None:
        table = table or Table(rules_in(game), save.guided)
        try:
            outcome = table.play(save.now, save.seed)
        except MisfitError as error:
            raise UsageError(
                f"`{file_of(self)}` no longer fits the rules:\n{error}\n"
                f"  Put that back into the rules, or edit it in the save. {UNTOUCHED}"
            ) from None
        digest = places.digest_of(game)
        if save.game and save.digest != digest:
            again = " What was under way is played again under them." * bool(save.now.pending)
            notes = f"The rules have changed since this was saved.{again}", *notes
        log = (*save.log, *entries_of(outcome.finished))
        self._save = evolve(save, game=game.name, digest=digest, now=outcome.moment, log=log)
        self._game, self._table, self._outcome, self._is_live_current = game, table, outcome, True
        notes += (*setup.lacks_guided_mod(save, game), *_heading(outcome))
        self._opening: Reply | None = _reply(outcome, *notes)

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
        return self._outcome.question

    # ------------------------------------------------------------ Playing

    def send(self, line: str) -> Reply:
        """Carry out a command, or answer the question. An empty line takes its default."""
        said = tidied(line)
        if said.lower() in ("undo", "/undo"):
            return self.undo()
        if switch := _GUIDED.fullmatch(said):
            return self._guide((switch[1] or "on").lower() == "on")
        with self._operation():
            usual = self.question.default if self.question else ""
            if not said and not usual:
                return Reply((), None)
            try:
                outcome, save, rules, notes = self._making_up(
                    lambda table: table.play(self._save.now, self.seed, said)
                )
            except UnknownVerbError as error:
                raise setup.naming_mod(error, self._game) from None
            return self._keep(outcome, said or usual, save, rules, *notes)

    def undo(self) -> Reply:
        """Take back the last line that changed anything. The turn under way is told again."""
        with self._operation():
            if not self._save.undo:
                raise UsageError("There is nothing more to take back.")
            *earlier, step = self._save.undo
            save = evolve(self._save, now=step.before, mods=step.mods, undo=tuple(earlier))
            save = evolve(save, instances=step.instances, guided=step.guided)
            save = evolve(save, log=save.log[: step.logged])
            game = self._game if _rules_of(save) == _rules_of(self._save) else setup.game_of(save)
            table, outcome = self._replay(save, game)
            notes = f"Taken back: {step.said}", *_heading(outcome)
            return self._keep(outcome, "", save, (game, table), *notes)

    def reload(self) -> Reply:
        """Read the rules again. The turn under way is played again under them."""
        with self._operation():
            game = setup.game_of(self._save)
            is_same = places.digest_of(game) == self._save.digest
            note = "The rules have not changed." if is_same else "The rules have been read again."
            return self._switch_rules(self._save, game, "", note)

    def add_mod(self, mod: Rules) -> Reply:
        """Bring in homebrew and judge it. If it holds one option of the question, take that."""
        with self._operation():
            place = places.mod_place(self._save.rules, mod)
            save = evolve(self._save, mods=places.merged(self._save.mods, [place]))
            game = setup.game_of(save)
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
            notes += setup.lacks_guided_mod(save, game)
            if len(judged) > _MOST_JUDGED_AT_ONCE:
                notes.append(f"`houserule validate` can judge its {counted(len(judged), 'part')}.")
                judged = []
            verdicts = [table.approval.event(name) for name in judged]
            reply = self._keep(outcome, f"with {place.stem}", save, (game, table), *notes)
            return evolve(reply, events=(reply.events[0], *verdicts, *reply.events[1:]))

    def remove_mod(self, name: str) -> Reply:
        if name.lower() == GUIDED and self._save.guided:
            return self._guide(False)
        with self._operation():
            typed = squashed(os.path.basename(name).removesuffix(".rules"))
            left = tuple(mod for mod in self._save.mods if squashed(mod.stem) != typed)
            if left == self._save.mods:
                known = f"It has {quoted(mod.stem for mod in left)}." if left else "It has none."
                raise UsageError(f"This campaign has no mod `{name}`. {known}")
            save = evolve(self._save, mods=left)
            note = f"`{name}` is no longer in the rules."
            return self._switch_rules(save, setup.game_of(save), f"without {name}", note)

    def _guide(self, is_on: bool) -> Reply:
        with self._operation():
            save, word = evolve(self._save, guided=is_on), "on" if is_on else "off"
            note = f"The table is {'now' if is_on else 'no longer'} guided."
            return self._switch_rules(save, setup.game_of(save), f"guided {word}", note)

    def save_as(self, path: str | os.PathLike[str]) -> None:
        """Keep the campaign in a new file from now on. The old one stays as it is."""
        with self._operation():
            file = self._file_at(path, is_new=True)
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
            return self._making_up(
                lambda table: odds_at(table, self._save.now, self.seed, tidied(lineup), progress)
            )[0]

    def hint(self, *, progress: Callable[[int, int], None] | None = None) -> tuple[Hint, ...]:
        """Each answer to the waiting question with its side's chance to win, the best first."""
        from houserule.interpreter.campaign.hints import hints_at

        with self._operation():
            return tuple(hints_at(self._table, self._save.now, self.seed, progress))

    def log(self) -> tuple[LogEntry, ...]:
        """All that has happened and has not been taken back, up to this very moment."""
        with self._lock:
            return (*self._save.log, *entries_of(self._outcome.under_way))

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
                self._table = Table(rules_in(self._game), self._save.guided)
                raise

    def _making_up(
        self, work: Callable[[Table], _T]
    ) -> tuple[_T, Save, tuple[Game, Table], list[str]]:
        """Try again under rules that have each trait or foe which is named for the first time."""
        save, game, table = self._save, self._game, self._table
        made: list[str] = []
        notes: list[str] = []
        while True:
            try:
                return work(table), save, (game, table), notes
            except (MissingInstanceError, NewKindError) as missing:
                if missing.name in made:
                    raise
                made.append(missing.name)
                notes += [missing.remark] if isinstance(missing, NewKindError) else []
                save, game = setup.with_made(save, game, missing)
                table = Table(rules_in(game), save.guided)

    def _replay(self, save: Save, game: Game) -> tuple[Table, Outcome]:
        table = self._table if game is self._game else Table(rules_in(game), save.guided)
        try:
            return table, table.play(save.now, save.seed)
        except MisfitError as error:
            raise UsageError(
                f"The campaign would not fit the rules then:\n{error}\n"
                "  So nothing has changed. Mend the rules, or first `take` or `remove` that."
            ) from None

    def _switch_rules(self, save: Save, game: Game, said: str, note: str) -> Reply:
        table, outcome = self._replay(save, game)
        lacking = setup.lacks_guided_mod(save, game)
        notes = note, *lacking, *self._rewritten(outcome), *_heading(outcome)
        return self._keep(outcome, said, save, (game, table), *notes)

    def _rewritten(self, outcome: Outcome) -> list[str]:
        """New rules apply from the start of the turn, so they can change what was narrated."""
        old, new = (
            [event.text for event in each.events if event.kind not in ("table", "tie", "verdict")]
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
        new = evolve(new, log=(*new.log, *entries_of(outcome.finished)))
        is_written = any(event.kind in WRITTEN for event in outcome.finished)
        if said and (
            is_written or (new.now, new.mods, new.guided) != (old.now, old.mods, old.guided)
        ):
            step = Step(said, old.now, *_rules_of(old), len(old.log))
            new = evolve(new, undo=(*old.undo, step)[-MOST_UNDONE:])
        self._save = self._file.write(new) if self._file else new
        self._game, self._table = game, table
        self._outcome, self._is_live_current, self._opening = outcome, True, None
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


def _rules_of(save: Save) -> tuple[tuple[places.Place, ...], tuple[str, ...], bool]:
    """What a line can change of them."""
    return save.mods, save.instances, save.guided


def _heading(outcome: Outcome) -> list[str]:
    """A heading for events that are told again, so that they are not taken for new ones."""
    if all(event.kind == "round" for event in outcome.events):
        return []
    return [RECAPS[bool(outcome.moment.fight)]]


def _reply(outcome: Outcome, *notes: str) -> Reply:
    said = [*notes]
    if outcome.set_aside:
        lines = quoted(line.said for line in outcome.set_aside)
        said.append(f"The rules as they are now have no place for {lines} in this turn.")
    # Each note is a paragraph of its own, with a number that none of the story's has.
    told = (Event("table", text, 0, -(10**6) - index) for index, text in enumerate(said))
    return Reply((*told, *outcome.events), outcome.question)
