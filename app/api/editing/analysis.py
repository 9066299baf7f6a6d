"""One project as its files stand just now. Each thing is worked out when it is first asked for."""

from __future__ import annotations

from functools import cached_property

from attrs import frozen

from houserule.api.files import Found
from houserule.api.game import Game
from houserule.api.loading import layer
from houserule.dsl.build import build
from houserule.dsl.checker.environment.names import Names, Revisions
from houserule.dsl.checker.revising import catalogue_of, checked
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.mods.layers import Layer, in_order
from houserule.dsl.mods.patching import Catalogue
from houserule.dsl.text.diagnostics import Diagnostic, Report, RulesError


@frozen(slots=False)
class Analysis:
    """Only the last layer's tests are read. Without its game, only the wording is checked."""

    found: tuple[Found, ...]
    has_game: bool

    @cached_property
    def _layers(self) -> list[Layer]:
        return [layer(each, with_tests=each is self.found[-1]) for each in self.found]

    @cached_property
    def _built(self) -> Ruleset | tuple[Diagnostic, ...]:
        if not self.has_game:
            return tuple(each for file in self._layers[-1].files for each in file.diagnostics)
        try:
            return build(self._layers[0], self._layers[1:])
        except RulesError as error:
            return error.diagnostics

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._built.warnings if isinstance(self._built, Ruleset) else self._built

    @property
    def is_faulty(self) -> bool:
        return not isinstance(self._built, Ruleset)

    @cached_property
    def _ordered(self) -> list[Layer]:
        return in_order(self._layers[0], self._layers[1:], Report())

    @cached_property
    def _catalogue(self) -> Catalogue:
        return catalogue_of(self._ordered, Report(), Revisions())

    @cached_property
    def names(self) -> Names:
        return Names(self._catalogue, Report(), Revisions())

    @cached_property
    def game(self) -> Game:
        """For reading only: if the rules are faulty, it has gaps where the faults are."""
        sound = self._built if isinstance(self._built, Ruleset) else None
        return Game(sound or checked(self._ordered, Report(), Revisions())[0], self.found)
