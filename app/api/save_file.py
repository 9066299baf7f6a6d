"""A campaign's file: locked while it is open, and replaced whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from attrs import evolve
from filelock import FileLock, Timeout

from houserule.api.campaign_rules import Place
from houserule.api.saves import UNTOUCHED, Save, Step, decode, encode, encode_step
from houserule.api.writing import replace_file
from houserule.dsl.text.diagnostics import UsageError

_MOST_UNDO_BYTES = 500_000
_MOST_BYTES = 50_000_000


class NotSavedError(UsageError):
    """The command was not carried out, since it could not be kept."""


def content_of(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(_MOST_BYTES + 1)
    except FileNotFoundError:
        return None


class SaveFile:
    """Holds the file against any other console until it is closed, or its process dies."""

    def __init__(
        self, path: str | os.PathLike[str], shown: str = "", *, is_new: bool = False
    ) -> None:
        self.shown = shown or os.fspath(path)
        try:
            self.path = Path(os.path.realpath(os.path.expanduser(path)))
            if is_new and self.path.exists():
                raise UsageError(f"`{self.shown}` is there already. Give a new name.")
            if self.path.exists() and not self.path.is_file():
                raise UsageError(
                    f"`{self.shown}` is not a file. Give the name of a file to save in."
                )
            if not self.path.parent.is_dir():
                raise UsageError(f"There is no folder `{Path(self.shown).parent}` to save in.")
            self._lock = FileLock(self._beside("lock"), thread_local=False)
        except (OSError, ValueError) as error:
            raise self._unopened(error) from None
        self._hold()
        # What the file may hold without anyone else having written to it.
        self._known: tuple[bytes | None, ...] = (None,)
        self._lines: dict[int, tuple[Step, str]] = {}

    def _hold(self) -> None:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise UsageError(
                f"`{self.shown}` is open in another console. Quit that one first. {UNTOUCHED}"
            ) from None
        except (OSError, ValueError) as error:
            raise self._unopened(error) from None

    def _unopened(self, error: Exception) -> UsageError:
        why = getattr(error, "strerror", None) or error
        return UsageError(f"`{self.shown}` cannot be opened for saving: {why}.")

    def _beside(self, ending: str) -> Path:
        return self.path.with_name(f".{self.path.name}.{ending}")

    def close(self) -> None:
        self._lock.release()

    def read(self) -> Save | None:
        try:
            content = content_of(self.path)
        except OSError as error:
            raise UsageError(f"`{self.shown}` cannot be read: {error.strerror}.") from None
        self._known = (None, content)
        if content is None:
            return None
        if len(content) > _MOST_BYTES:
            raise UsageError(f"`{self.shown}` is too big to be a houserule campaign. {UNTOUCHED}")
        return self._moved(decode(content, self.shown), self._found)

    def _found(self, place: Place) -> Place:
        return place.found_from(self.path.parent)

    def _seen(self, place: Place) -> Place:
        return place.seen_from(self.path.parent)

    def _moved(self, save: Save, move: Callable[[Place], Place]) -> Save:
        def moved(places: tuple[Place, ...]) -> tuple[Place, ...]:
            return tuple(map(move, places))

        undo = tuple(evolve(step, mods=moved(step.mods)) for step in save.undo)
        return evolve(save, rules=moved((save.rules,))[0], mods=moved(save.mods), undo=undo)

    def write(self, save: Save) -> Save:
        """Returns what was kept, which may go less far back."""
        lines = self._undo_lines(save.undo)
        content = encode(self._moved(evolve(save, undo=()), self._seen), lines)
        try:
            self._replace(content)
        except OSError as error:
            raise NotSavedError(
                f"`{self.shown}` cannot be saved: {error.strerror}. So that was not done, and the"
                " file is as it was. Mend that and try again, or go on elsewhere with `save FILE`."
            ) from None
        return evolve(save, undo=save.undo[len(save.undo) - len(lines) :])

    def _undo_lines(self, undo: tuple[Step, ...]) -> list[str]:
        """One line for each step, as far back as there is room for. Each is worked out once."""
        old, self._lines, size = self._lines, {}, 0
        for step in reversed(undo):
            if id(step) not in old:
                seen = evolve(step, mods=tuple(map(self._seen, step.mods)))
                old[id(step)] = step, encode_step(seen)
            size += len(old[id(step)][1])
            if size > _MOST_UNDO_BYTES and self._lines:
                break
            self._lines[id(step)] = old[id(step)]
        return [line for _, line in reversed(self._lines.values())]

    def _replace(self, content: bytes) -> None:
        there = content_of(self.path)
        if there not in self._known:
            raise NotSavedError(
                f"`{self.shown}` has been changed by another program, so that was not done."
                " Quit and open it again, or use `save FILE` to go on elsewhere."
            )
        self._known = (None, there, content)
        replace_file(self.path, content, self._beside("new"))


class SharedSaveFile(SaveFile):
    """Holds the file only while it writes, so that a console can take it over at any time."""

    def _hold(self) -> None:
        pass

    @property
    def content(self) -> bytes:
        """As it was last read or written."""
        return self._known[-1] or b""

    @property
    def is_current(self) -> bool:
        with suppress(OSError):
            return content_of(self.path) == self._known[-1]
        return False

    def write(self, save: Save) -> Save:
        super()._hold()
        try:
            return super().write(save)
        finally:
            self.close()
