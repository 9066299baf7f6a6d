"""The files that an editor has open, and all that it can ask about them.

Lines and columns count from 1 in the text as the editor holds it, and columns are code points.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.editing import hover_text
from houserule.api.editing.analysis import Analysis
from houserule.api.editing.completion import Completions, completions
from houserule.api.editing.discovery import Finder, LayerFiles, Project, Settings
from houserule.api.editing.files import Files, path_of, shown
from houserule.api.editing.quick_fixes import marked
from houserule.api.files import Found
from houserule.api.loading import keep_the_parser
from houserule.dsl.editor.buffer import Buffer, Place
from houserule.dsl.editor.cursor import cursor_at
from houserule.dsl.editor.outline import vocabulary_of
from houserule.dsl.editor.resolution import symbol_at
from houserule.dsl.editor.symbols import Index, Symbol
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.decode import read
from houserule.dsl.text.diagnostics import Diagnostic, RulesError, UsageError, diagnose
from houserule.dsl.text.source import NOWHERE, Span
from houserule.dsl.text.wording import singulars, suggest


@frozen
class Hover:
    place: Place
    markdown: str


class Workspace:
    def __init__(self, settings: Settings, files: Files | None = None) -> None:
        keep_the_parser()
        self.settings = settings
        self.files = files or Files()

    def edit(self, path: Path, text: str) -> None:
        self.files.open[path] = Buffer(text, shown(path))

    def close(self, path: Path) -> None:
        self.files.open.pop(path, None)

    def diagnostics(self) -> dict[Path, list[Diagnostic]]:
        """Those of each open file, and of the other files of the game or mod that it is part of."""
        found: dict[Path, list[Diagnostic]] = {}
        for path in self.files.open:
            for file, diagnostics in self._checked(path).items():
                if file == path or file not in self.files.open:
                    found[file] = list(map(self.files.buffer(file).placed, diagnostics))
        return found

    def complete(self, path: Path, line: int, column: int) -> Completions:
        def indexes() -> Iterator[Index]:
            project = self.project(path)[0]
            # Until a new file shows which game it is for, the words of each are offered.
            for game in (project.game, *project.guesses[1:]):
                yield self._index(path, evolve(project, game=game))

        return completions(self.files.buffer(path), line, column, indexes())

    def definition(self, path: Path, line: int, column: int) -> tuple[Path, Place] | None:
        buffer = self.files.buffer(path)
        cursor = cursor_at(buffer.source, buffer.offset(line, column))
        symbol = cursor and symbol_at(self._index(path, self.project(path)[0]), cursor)
        if not symbol or symbol.span is NOWHERE:
            return None
        file = path_of(symbol.span.source.path)
        return file, self.files.buffer(file).place(symbol.span.start, symbol.span.end)

    def hover(self, path: Path, line: int, column: int) -> Hover | None:
        buffer = self.files.buffer(path)
        project = self.project(path)[0]
        analysis = self._analysis(project)
        found = hover_text.hover(
            analysis, self._index(path, project), buffer.source, buffer.offset(line, column)
        )
        return found and Hover(buffer.place(found[0].start, found[0].end), found[1])

    def project(self, path: Path, likely: Path | None = None) -> tuple[Project, str]:
        """The project, and what is wrong with the settings if they had to be left aside."""
        try:
            project, wrong = Finder(self.files, self.settings, path).project(likely), ""
        except UsageError as error:
            project, wrong = self._plain_finder(path).project(likely), str(error).strip()
        if project.game and project.game != project.own:
            project = evolve(project, game=self._trimmed(Project(project.game, project.game)).own)
        project = self._trimmed(project)
        # The game beside it does not need this file after all, so it is homebrew for that game.
        is_dropped = path not in project.own.files
        return evolve(
            project, own=LayerFiles(path, (path,), None)
        ) if is_dropped else project, wrong

    def _trimmed(self, project: Project) -> Project:
        """Drops the files nearby that were included by a guess, unless the checker needs one."""
        own = project.own
        if own.files[0] != own.home or len(own.files) == 1:
            return project
        lone = evolve(own, files=own.files[:1])
        alone = evolve(project, own=lone, game=lone if project.game == own else project.game)
        words = map(marked, self._analysis(alone).diagnostics)
        lacking = {name for word in words for name in singulars(name_of(word))}
        sources = map(self.files.source, own.files[1:])
        return project if any(lacking & vocabulary_of(each).declared for each in sources) else alone

    def _plain_finder(self, path: Path) -> Finder:
        return Finder(self.files, Settings(folder=self.settings.folder), path)

    def _analysis(self, project: Project) -> Analysis:
        found = (
            Found(each.home.stem, tuple(map(self.files.source, each.files)), each.home)
            for each in project.all_layer_files
        )
        return _analysed(tuple(found), project.game is not None)

    def _index(self, path: Path, project: Project) -> Index:
        return Index(self._analysis(project).names, lambda: self._layers(path, project))

    def _layers(self, path: Path, project: Project) -> Iterator[Symbol]:
        finder = self._plain_finder(path)
        for game in (*filter(None, [project.game]), *finder.games()):
            yield self._layer_symbol(game, "game")
        for home in finder.mods(project.game).values() if project.game else ():
            yield self._layer_symbol(finder.layer_files(home), "mod")

    def _layer_symbol(self, layer_files: LayerFiles, sort: str) -> Symbol:
        header = layer_files.header
        about, span = (header.about, header.span) if header else ("", NOWHERE)
        return Symbol(layer_files.name, sort, sort, about, span)

    def _checked(self, path: Path) -> dict[Path, list[Diagnostic]]:
        buffer = self.files.buffer(path)
        try:
            read(buffer.source.path, buffer.text)
        except RulesError as error:
            return {path: list(error.diagnostics)}
        project, wrong_setting = self.project(path)
        header = project.own.header
        is_here = header and header.span.source is buffer.source
        top = header.span if header and is_here else Span(buffer.source, 0, 0)
        found: dict[Path, list[Diagnostic]] = {file: [] for file in (path, *project.own.files)}
        if wrong_setting:
            found[path].append(diagnose(top, "setting", wrong_setting, severity="warning"))
        if project.game is None and header and header.game:
            found[path_of(header.game.source.path)].append(self._no_game(path, header.game))
        for each in self._analysis(project).diagnostics:
            if (file := path_of(each.file)) in found:
                found[file].append(_with_guess(each, project))
            elif each.severity == "error":
                message = f"In {each.file}:{each.line}: {each.message}"
                found[path].append(diagnose(top, each.code, message, each.hint))
        return found

    def _no_game(self, path: Path, name: Span) -> Diagnostic:
        likely = suggest(name.text, (each.name for each in self._plain_finder(path).games()))
        hint = likely or "Keep this file in the game's `mods` folder, or set `game` to its path."
        return diagnose(name, "unknown-name", f"There is no game called `{name.text}`.", hint)


@lru_cache(maxsize=16)
def _analysed(found: tuple[Found, ...], has_game: bool) -> Analysis:
    return Analysis(found, has_game)


def _with_guess(diagnostic: Diagnostic, project: Project) -> Diagnostic:
    """A name with no near match may mean that the guess at the game was wrong."""
    unmatched = diagnostic.code == "unknown-name" and "Did you mean" not in diagnostic.hint
    if not (project.guesses and project.game and unmatched):
        return diagnostic
    note = (
        f"This file was taken for `{project.game.name}`, the game that it fits best. "
        "To name another, start it with: mod NAME for GAME"
    )
    return evolve(diagnostic, hint=f"{diagnostic.hint}\n{note}".strip())
