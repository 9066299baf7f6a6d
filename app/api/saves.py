"""The save file: readable JSON with a version, read strictly, and replaced whole or not at all."""

from __future__ import annotations

import errno
import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import cattrs
from attrs import evolve, frozen
from filelock import FileLock, Timeout

from houserule.api.campaign_rules import Place
from houserule.dsl.diagnostics import UsageError
from houserule.dsl.reader import clean
from houserule.interpreter.campaign.saved import Moment

FORMAT, VERSION = "houserule campaign", 1
UNTOUCHED = "The file has not been touched."
MOST_UNDONE = 100
_MOST_UNDO_BYTES = 500_000
_MOST_BYTES = 50_000_000
_WIDTH = 100


@frozen
class Step:
    """How things stood before something was `said`."""

    said: str
    before: Moment
    mods: tuple[Place, ...] = ()


@frozen(kw_only=True)
class Save:
    """`game` is the game's name, `rules` where it is, and `digest` tells if it has been edited."""

    game: str
    rules: Place
    mods: tuple[Place, ...] = ()
    digest: str = ""
    seed: int
    now: Moment
    undo: tuple[Step, ...] = ()


def _exactly(wanted: type, words: str) -> Callable[[object, object], object]:
    def check(value: object, _: object) -> object:
        if type(value) is not wanted:
            raise _MisfitValueError(f"should be {words}")
        return value

    return check


class _MisfitValueError(ValueError):
    pass


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(omit_if_default=True, forbid_extra_keys=True)
    for wanted, words in ((int, "a whole number"), (str, "text"), (bool, "true or false")):
        converter.register_structure_hook(wanted, _exactly(wanted, words))
    converter.register_structure_hook_func(lambda type: type is object, lambda value, _: value)
    return converter


def _explained(error: BaseException, type: Any) -> str:
    if isinstance(error, _MisfitValueError):
        return str(error)
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        return f"has `{'`, `'.join(sorted(error.extra_fields))}`, which a save does not have"
    return "is missing" if isinstance(error, KeyError) else "is not what a save has there"


def _cleaned(value: Any) -> Any:
    """A save may come from anyone, and its names go to the terminal."""
    if isinstance(value, dict):
        return {clean(key): _cleaned(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_cleaned(each) for each in value]
    return clean(value) if isinstance(value, str) else value


def decode(content: bytes, shown: str) -> Save:
    def damaged(how: str) -> UsageError:
        mend = "Mend it in a text editor, or go back to a copy."
        return UsageError(f"`{shown}` is damaged: {how}\n  {mend} {UNTOUCHED}")

    if not content.strip():
        raise UsageError(f"`{shown}` is empty. To start a campaign there, delete it. {UNTOUCHED}")
    foreign = UsageError(f"`{shown}` is not a houserule campaign. {UNTOUCHED}")
    try:
        data = _cleaned(json.loads(content))
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise foreign from None
        is_cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        what = "it stops short" if is_cut else "it is not JSON"
        raise damaged(f"{what} at line {error.lineno}, column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise damaged("it cannot be read as JSON.") from None
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise foreign
    version = data.pop("version", None)
    if type(version) is not int or version < 1:
        raise damaged("its `version` should be a whole number, from 1.")
    if version > VERSION:
        raise UsageError(
            f"`{shown}` was saved by a newer houserule, in version {version} of the format, and"
            f" this one reads up to version {VERSION}. Upgrade houserule to open it. {UNTOUCHED}"
        )
    try:
        return _converter().structure(data, Save)
    except cattrs.BaseValidationError as error:
        faults = (f.rpartition(" @ $") for f in cattrs.transform_error(error, "$", _explained))
        lines = [f"\n  `{at.lstrip('.') or 'the top'}` {what}." for what, _, at in faults]
        raise damaged("".join(lines[:10])) from None


def _flat(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _laid_out(value: object, indent: str = "", lead: int = 0) -> str:
    """What fits on a line stays on one."""
    flat, inner = _flat(value), indent + "  "
    if len(indent) + lead + len(flat) < _WIDTH or not isinstance(value, dict | list | tuple):
        return flat
    if isinstance(value, dict):
        items = [f"{_flat(k)}: {_laid_out(v, inner, len(k) + 4)}" for k, v in value.items()]
    else:
        items = [_laid_out(each, inner) for each in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{flat[-1]}"


class SaveFile:
    """Holds the file against any other console until it is closed, or its process dies."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.shown = os.fspath(path)
        try:
            self.path = Path(os.path.realpath(os.path.expanduser(path)))
            if self.path.exists() and not self.path.is_file():
                raise UsageError(
                    f"`{self.shown}` is not a file. Give the name of a file to save in."
                )
            if not self.path.parent.is_dir():
                raise UsageError(f"There is no folder `{Path(self.shown).parent}` to save in.")
            self._lock = FileLock(self._beside("lock"), thread_local=False)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise UsageError(
                f"`{self.shown}` is open in another console. Quit that one first. {UNTOUCHED}"
            ) from None
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise UsageError(f"`{self.shown}` cannot be opened for saving: {why}.") from None
        # What the file may hold without anyone else having written to it.
        self._known: tuple[bytes | None, ...] = (None,)
        self._lines: dict[int, tuple[Step, str]] = {}

    def _beside(self, ending: str) -> Path:
        return self.path.with_name(f".{self.path.name}.{ending}")

    def close(self) -> None:
        self._lock.release()

    def _content(self) -> bytes | None:
        try:
            with self.path.open("rb") as file:
                return file.read(_MOST_BYTES + 1)
        except FileNotFoundError:
            return None

    def read(self) -> Save | None:
        try:
            content = self._content()
        except OSError as error:
            raise UsageError(f"`{self.shown}` cannot be read: {error.strerror}.") from None
        self._known = (None, content)
        if content is None:
            return None
        if len(content) > _MOST_BYTES:
            raise UsageError(f"`{self.shown}` is too big to be a houserule campaign. {UNTOUCHED}")
        return self._moved(decode(content, self.shown), Place.found_from)

    def _moved(self, save: Save, move: Callable[[Place, Path], Place]) -> Save:
        def moved(places: tuple[Place, ...]) -> tuple[Place, ...]:
            return tuple(move(place, self.path.parent) for place in places)

        undo = tuple(evolve(step, mods=moved(step.mods)) for step in save.undo)
        return evolve(save, rules=moved((save.rules,))[0], mods=moved(save.mods), undo=undo)

    def write(self, save: Save) -> Save:
        """Returns what was kept, which may go less far back."""
        lines = self._undo_lines(save.undo)
        plain = _converter().unstructure(self._moved(evolve(save, undo=()), Place.seen_from))
        now = plain.pop("now")
        text = _laid_out({"format": FORMAT, "version": VERSION, **plain, "now": now})
        if lines:
            steps = ",\n    ".join(lines)
            text = f'{text[:-1].rstrip()},\n  "undo": [\n    {steps}\n  ]\n}}'
        try:
            self._replace(f"{text}\n".encode(errors="backslashreplace"))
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
                seen = evolve(step, mods=tuple(m.seen_from(self.path.parent) for m in step.mods))
                old[id(step)] = step, _flat(_converter().unstructure(seen))
            size += len(old[id(step)][1])
            if size > _MOST_UNDO_BYTES and self._lines:
                break
            self._lines[id(step)] = old[id(step)]
        return [line for _, line in reversed(self._lines.values())]

    def _replace(self, content: bytes) -> None:
        there, scratch = self._content(), self._beside("new")
        if there not in self._known:
            raise NotSavedError(
                f"`{self.shown}` has been changed by another program, so that was not done."
                " Quit and open it again, or use `save FILE` to go on elsewhere."
            )
        if there is not None and not os.access(self.path, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        self._known = (None, there, content)
        try:
            scratch.unlink(missing_ok=True)
            with scratch.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if there is not None:
                shutil.copymode(self.path, scratch)
            os.replace(scratch, self.path)
        finally:
            with suppress(OSError):
                scratch.unlink(missing_ok=True)
        # The new name is only safe from a power cut once its folder is. Windows cannot sync one.
        with suppress(OSError):
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


class NotSavedError(UsageError):
    """The command was not carried out, since it could not be kept."""
