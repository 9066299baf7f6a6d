"""Which game and mods a file has. Its text and the folder say so, and picking others edits it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from attrs import evolve, frozen

from houserule.api.editing.discovery import LayerFiles, Project
from houserule.api.editing.files import real
from houserule.api.files import find_layers
from houserule.api.game import check
from houserule.api.listing import plain
from houserule.dsl.editor.buffer import Buffer
from houserule.dsl.editor.outline import header_of
from houserule.dsl.syntax.file_names import followed_as
from houserule.dsl.syntax.lexer import lines_of
from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError, UsageError, diagnose
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import suggest
from houserule.web.work.draft import Draft, own
from houserule.web.work.mirror import laid_over
from houserule.web.work.survey import Survey


@frozen
class Offer:
    """What the Game and Mods lists hold, as titles by key, and what is picked in them."""

    games: dict[str, str]
    game: str
    mods: dict[str, str]
    picked: tuple[str, ...]
    takes_mods: bool = True
    is_guess: bool = False


@frozen
class Choices:
    """The mods on offer go by the names that `follows` takes.

    `lacks` has the files beside it that declare what it uses, with those names. `fault` is in its
    header.
    """

    draft: Draft
    offer: Offer
    lacks: dict[str, str]
    fault: Diagnostic | None


def choices(name: str, text: str, likely: str = "") -> Choices:
    """While a file does not say which game it is for, it stays with the `likely` one if it can."""
    with laid_over(name, text):
        survey = Survey(name, text)
        project, likely = survey.project(likely), likely * (likely in survey.games)
        game = project.game or survey.game(likely or next(iter(survey.games)))
        is_another = project.guesses and likely and survey.key(game.home) != likely
        if is_another and not errors_in(_draft(survey, text, survey.game(likely), project)):
            game = survey.game(likely)
        games = survey.games | {survey.key(game.home): game}
        mine, mods = project.own, _followable(survey, game)
        followed = tuple(dict.fromkeys(mine.header.follows)) if mine.header else ()
        draft = _draft(survey, text, game, project)
        offer = Offer(
            {key: survey.title(each) for key, each in games.items()},
            draft.game,
            {name: name for name in followed} | {n: survey.title(m) for n, m in mods.items()},
            followed,
            # A game, or one file of a larger mod, has no `mod` line of its own.
            takes_mods=mine.home == survey.path and mine != game,
            is_guess=bool(project.guesses) and len(survey.project().guesses) > 1,
        )
        lacks = {
            survey.name_of(each.home): called
            for called, each in mods.items()
            if each.home in mine.files[1:] and survey.key(each.home) not in draft.mods
        }
        fault = None if project.game else _no_game(survey, mine)
        return Choices(draft, offer, lacks if offer.takes_mods else {}, fault)


def _draft(survey: Survey, text: str, game: LayerFiles, project: Project) -> Draft:
    """The mods are found by the code that the commands use, and so are the same."""
    name, key = survey.name_of(survey.path), survey.key(game.home)
    mods = list(survey.needed_by(key))
    if project.own != game:
        mine = survey.key(project.own.home)
        # A file that cannot be read is reported when the draft is checked.
        with suppress(HouseruleError):
            followed = (each for each in find_layers(key, [mine]) if not each.asked_for)
            mods += (survey.key(real(each.home)) for each in followed)
        mods += [mine] * (mine != own(name))
    return Draft(name, text, key, tuple(mods))


def _followable(survey: Survey, game: LayerFiles) -> dict[str, LayerFiles]:
    beside = (each for each in survey.homebrew_for(game) if each.home.parent == survey.path.parent)
    found = survey.mods_in(game)
    for each in beside:
        found.setdefault(followed_as(each.name), each)
    return {
        n: each for n, each in found.items() if n.isidentifier() and survey.path not in each.files
    }


def _no_game(survey: Survey, mod: LayerFiles) -> Diagnostic:
    assert mod.header and mod.header.game
    span = mod.header.game
    hint = suggest(span.text, (each.name for each in survey.games.values()))
    hint = hint or "Pick one under Game, or keep this file beside the game's own."
    fault = diagnose(span, "unknown-name", f"There is no game called `{span.text}` here.", hint)
    return evolve(fault, file=str(Path(fault.file).relative_to(survey.root)))


def errors_in(draft: Draft) -> int:
    with draft.in_place() as mods:
        return sum(each.severity == "error" for each in check(draft.game, mods))


def headed(name: str, text: str, game: str, mods: Sequence[str] = ()) -> str:
    """The text with a `mod` line that says this. The rest of one that it has is kept."""
    with laid_over(name, text):
        survey = Survey(name, text)
        wanted = survey.game(game)
        ending = wanted.name + "".join(f", follows {each}" for each in mods)
        buffer = Buffer(text)
        header = header_of(buffer.source)
        lines = (line for line in lines_of(buffer.source) if not line.indent or header)
        line = next((each for each in lines if each.words[0].text == "mod"), None)
        if line and not (header and header.game):
            raise UsageError(f"Mend line {line.span.line} first. It is written: mod NAME for GAME")
        if line and header and header.game:
            text = replaced(buffer, header.game.to(line.span), ending)
        else:
            called = _mod_name(name, survey, wanted)
            text = f"mod {called} for {ending}\n\n{text}"
    if choices(name, text).draft.game != game:
        raise UsageError(
            f"From `{name}`, the name `{wanted.name}` does not lead to that game. Give the game a"
            " name that no other has, and keep this file beside it or in its `mods` folder."
        )
    return text


def _mod_name(name: str, survey: Survey, game: LayerFiles) -> str:
    """That of the file if it can be, since other files may follow it by that name already."""
    stem = PurePosixPath(name).stem
    called = followed_as(stem) if followed_as(stem).isidentifier() else plain(stem)
    other = survey.mods_in(game).get(called)
    is_free = called.isidentifier() and (other is None or other.home == survey.path)
    return called if is_free else f"my_{called}"


def replaced(buffer: Buffer, span: Span, new: str) -> str:
    """The text as the editor holds it, with a stretch of the clean text swapped."""
    rows = buffer.text.split("\n")
    first, last = buffer.place(span.start, span.start), buffer.place(span.end - 1, span.end)
    before = rows[first.line - 1][: first.column - 1]
    after = rows[last.line - 1][last.column - 1 + last.length :]
    return "\n".join((*rows[: first.line - 1], before + new + after, *rows[last.line :]))


def pinned(name: str, text: str, game: str, mods: Sequence[str] = ()) -> Draft:
    """With a `mod` line if it takes one for the file to have that game, and those mods too.

    Mods that cannot be followed from where it is are left out.
    """
    found = choices(name, text)
    if found.offer.takes_mods and found.draft.game != game:
        found = choices(name, headed(name, text, game, found.offer.picked))
    more = [each for each in mods if each in found.offer.mods and each not in found.offer.picked]
    if found.offer.takes_mods and more:
        found = choices(name, headed(name, found.draft.text, game, (*found.offer.picked, *more)))
    return found.draft


def moved(draft: Draft, game: str) -> str | None:
    """The text as homebrew for another game, unless it suits its own better."""
    found = choices(draft.name, draft.text, draft.game)
    if not found.offer.takes_mods:
        return None
    there = choices(draft.name, headed(draft.name, draft.text, game))
    # It keeps the mods that it follows if that game has them, and a header is mended as it stands.
    kept = [each for each in found.offer.picked if each in there.offer.mods or found.fault]
    text = headed(draft.name, draft.text, game, kept)
    errors = errors_in(choices(draft.name, text).draft)
    return text if found.fault or errors < max(1, errors_in(found.draft)) else None
