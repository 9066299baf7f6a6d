"""Where a campaign's rules are, in a form that outlasts moving its folder."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.files import SHIPPED, Rules, RuleText, find_layers, mods_of
from houserule.api.game import Game, layers_in, load, sources_in
from houserule.api.loading import ruleset_of
from houserule.dsl.text.diagnostics import RulesError, UsageError
from houserule.dsl.text.source import Source, Span


@frozen
class Place:
    """A game or mod: by a `name` that houserule knows, by its `path`, or as `text` with a name.

    In a save, `path` starts from the save's folder. `whole_path` is for when only the save moves.
    """

    name: str = ""
    path: str = ""
    whole_path: str = ""
    text: str | None = None

    @property
    def stem(self) -> str:
        return Path(self.path or self.name).stem

    def rules(self) -> Rules:
        if self.text is not None:
            return RuleText(self.text, self.name)
        if not self.path:
            return self.name
        # Messages name a file as it is given.
        path, here = Path(self.path), Path.cwd()
        return path.relative_to(here) if path.is_relative_to(here) else path

    def seen_from(self, folder: Path) -> Place:
        try:
            near = Path(os.path.relpath(self.path, folder)).as_posix() if self.path else ""
        except ValueError:
            near = self.path
        return evolve(self, path=near, whole_path=self.path)

    def found_from(self, folder: Path) -> Place:
        if not self.path:
            return self
        near = os.path.normpath(folder / self.path)
        is_far = not os.path.exists(near) and os.path.exists(self.whole_path)
        return evolve(self, path=self.whole_path if is_far else near, whole_path="")


def game_places(game: Rules) -> tuple[Place, tuple[Place, ...]]:
    """The game; and the mod, if it was a mod that stood in the game's place."""
    first, *more = find_layers(game, ())
    if more:
        return Place(first.name), (mod_place(Place(first.name), game),)
    return _place(game, first.home, first.home.parent == SHIPPED), ()


def mod_place(game: Place, mod: Rules) -> Place:
    first, *more = find_layers(game.rules(), [mod])
    if not more:
        raise UsageError(f"`{mod}` is part of the game itself.")
    home = more[0].home
    return _place(mod, home, home.resolve() in map(Path.resolve, mods_of(first.home).values()))


def _place(rules: Rules, home: Path, is_known: bool) -> Place:
    if isinstance(rules, RuleText):
        return Place(rules.name, text=rules.text)
    return Place(home.stem) if is_known else Place(path=os.path.realpath(home))


def merged(mods: Iterable[Place], more: Iterable[Place]) -> tuple[Place, ...]:
    """A mod takes the place of itself, and of a namesake that is text or whose file is gone."""
    found = list(mods)
    for new in more:
        same = (
            index
            for index, old in enumerate(found)
            if old == new or (old.stem == new.stem and (old.text is not None or _is_lost(old)))
        )
        index = next(same, len(found))
        found[index : index + 1] = [new]
    return tuple(found)


def _is_lost(place: Place) -> bool:
    return bool(place.path) and not os.path.exists(place.path)


def loaded(game: Place, mods: Iterable[Place], instances: Sequence[str] = ()) -> Game:
    """With as many of these instances as the rules can still make."""
    for place in (game, *mods):
        if _is_lost(place):
            how = "in place of GAME" if place is game else "with --with"
            raise UsageError(
                f"This campaign needs `{place.rules()}`, which is not there now."
                f" Put it back, or say where it is {how}."
            )
    found = load(game.rules(), [mod.rules() for mod in mods])
    with suppress(UsageError):
        return with_instances(found, instances) if instances else found
    fitting: list[str] = []
    for name in instances:
        with suppress(UsageError):
            found = with_instances(found, (*fitting, name))
            fitting.append(name)
    return found


def with_instances(game: Game, names: Sequence[str]) -> Game:
    """The same files, with traits such as `resist(fire)` made. A fault is put down to the last."""
    spans = {name: Span(Source("line-up", name), 0, len(name)) for name in names}
    try:
        return Game(ruleset_of(layers_in(game), instances=spans), layers_in(game))
    except RulesError as error:
        first = next(each for each in error.diagnostics if each.severity == "error")
        text = f"`{names[-1]}` cannot be made. {first.message} {first.hint}"
        raise UsageError(text.strip()) from None


def digest_of(game: Game) -> str:
    texts = [source.text for source in sources_in(game)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
