"""The save format: readable JSON with a version, which is read strictly.

Version 2 only adds to version 1, and each of its additions has a default. So a save of version 1 is
read as it stands, and is written as version 2 with its next line.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import cattrs
from attrs import evolve, frozen

from houserule.api.campaign_rules import Place
from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.campaign.journal import LogEntry
from houserule.interpreter.campaign.saved import Moment

FORMAT, VERSION = "houserule campaign", 2
UNTOUCHED = "The file has not been touched."
MOST_UNDONE = 100
_WIDTH = 100
# The whole log is written with every line.
_MOST_ENTRIES_REMEMBERED = 1 << 17


@frozen
class Step:
    """How things stood before something was `said`."""

    said: str
    before: Moment
    mods: tuple[Place, ...] = ()
    instances: tuple[str, ...] = ()
    guided: bool = False
    # How many entries the log had.
    logged: int = 0


@frozen(kw_only=True)
class Save:
    """`game` is the game's name, `rules` where it is, and `digest` tells if it has been edited.

    `instances` are the traits such as `resist(fire)` that were first named at the table. The `log`
    has the story of every step that has ended.
    """

    game: str
    rules: Place
    mods: tuple[Place, ...] = ()
    instances: tuple[str, ...] = ()
    guided: bool = False
    digest: str = ""
    seed: int
    now: Moment
    undo: tuple[Step, ...] = ()
    log: tuple[LogEntry, ...] = ()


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


def encode(save: Save, undo: Sequence[str]) -> bytes:
    """`undo` stands in for the save's own: it has a line from `encode_step` for each step."""
    plain = _converter().unstructure(evolve(save, undo=(), log=()))
    now = plain.pop("now")
    text = _laid_out({"format": FORMAT, "version": VERSION, **plain, "now": now})
    for name, lines in (("log", [*map(_encoded_entry, save.log)]), ("undo", undo)):
        if lines:
            items = ",\n    ".join(lines)
            text = f'{text[:-1].rstrip()},\n  "{name}": [\n    {items}\n  ]\n}}'
    return f"{text}\n".encode(errors="backslashreplace")


@lru_cache(maxsize=_MOST_ENTRIES_REMEMBERED)
def _encoded_entry(entry: LogEntry) -> str:
    return _flat(_converter().unstructure(entry))


def encode_step(step: Step) -> str:
    return _flat(_converter().unstructure(step))
