"""What new files are called, and where in the folder they go."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path, PurePosixPath

from attrs import evolve

from houserule.api.files import MODS, SUFFIX
from houserule.dsl.editor.buffer import Buffer
from houserule.dsl.editor.lines import PATCHES
from houserule.dsl.editor.outline import header_of
from houserule.dsl.syntax.lexer import Line, lines_of, nest
from houserule.dsl.text.diagnostics import UsageError
from houserule.web.folder import COPIES, original_of
from houserule.web.work.choices import choices, headed, replaced
from houserule.web.work.draft import Draft
from houserule.web.work.mirror import laid_over
from houserule.web.work.survey import Survey

PLACEHOLDERS = ("my_", "another_")
# Words that can come after a declaration's name, and are no part of it.
_AFTER_A_NAME = ("like", "for", "on", "by", "if")


def unused_name(wanted: str, taken: Collection[str]) -> str:
    stem, lowered = wanted.removesuffix(SUFFIX), {name.lower() for name in taken}
    names = (f"{stem}_{n}{SUFFIX}" if n > 1 else stem + SUFFIX for n in count(1))
    return next(name for name in names if name.lower() not in lowered)


def new_name(stem: str, game: str, taken: Collection[str], *, is_apart: bool = False) -> str:
    """A place where it is homebrew for that game, and leaves every other game as it was.

    In a folder that is itself the game, it becomes a part of that, unless it `is_apart`.
    """
    folder = Path()
    if game == "./":
        folder = Path(MODS) if is_apart else folder
    elif game.startswith("./"):
        folder = Path(game) / MODS if Path(game).is_dir() else Path(game).parent
    elif "./" in Survey().games:
        folder = Path(MODS)
    return unused_name((folder / stem).as_posix(), taken)


def name_for_copy(name: str, taken: Collection[str]) -> str:
    """For a second version of a file, which must not become a second part of any game or mod."""
    original = original_of(name)
    survey = Survey(original, Path(name).read_text(errors="replace") if Path(name).exists() else "")
    mine = survey.project().own
    if not (mine.is_game or mine.home != survey.path or name != original):
        return unused_name(name, {name, *taken})
    copies = (f"{COPIES}{number}/{original}" for number in count(1))
    return next(each for each in copies if each not in taken)


def as_saved(draft: Draft, is_new: bool, taken: Collection[str]) -> Draft:
    """An example that has been made into something else is named after what it has become.

    And if only the editor knew which game the file is for, the file now says so.
    """
    if original_of(draft.name) != draft.name:
        return draft
    draft = _renamed(draft, taken) if is_new else draft
    with laid_over(draft.name, draft.text):
        survey = Survey(draft.name, draft.text)
        guesses = [survey.key(each.home) for each in survey.project().guesses]
    game = choices(draft.name, draft.text, draft.game).draft.game if guesses else ""
    # A tie is settled by the files beside it, which may change.
    if guesses and (game != guesses[0] or (is_new and guesses[1:])):
        with suppress(UsageError):
            return evolve(draft, text=headed(draft.name, draft.text, game))
    return draft


def _renamed(draft: Draft, taken: Collection[str]) -> Draft:
    path, buffer = PurePosixPath(draft.name), Buffer(draft.text)
    names = [name for line in nest(lines_of(buffer.source)) if (name := _name_in(line))]
    header = header_of(buffer.source)
    # Such a `mod` line was named after the example, when a game or a mod was picked for it.
    stale = header if header and header.game and header.name == path.stem and names[1:] else None
    names = names[1:] if stale else names
    if not names or not path.stem.startswith(PLACEHOLDERS) or path.stem in names:
        return draft
    name = unused_name(str(path.with_name(names[0])), taken)
    text = replaced(buffer, stale.span, PurePosixPath(name).stem) if stale else draft.text
    return evolve(draft, name=name, text=text)


def _name_in(line: Line) -> str:
    """What it declares. A name of several words is an error, but it is plain what was meant."""
    first, *rest = line.words
    if first.text in (*PATCHES, "remove", "test", "chapter", "tags"):
        return ""
    words = [word.text for word in takewhile(lambda word: word.sort == "NAME", rest)]
    return "_".join((*words[:1], *takewhile(lambda word: word not in _AFTER_A_NAME, words[1:])))
