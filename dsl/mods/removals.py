"""What mods have taken away, and what that means for the lines that still name it."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.mods.conflicts import ConflictTracker
from houserule.dsl.mods.layers import Layer
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import singulars


class Removals:
    def __init__(self, layers: Sequence[Layer], conflicts: ConflictTracker) -> None:
        self._conflicts = conflicts
        self._files = {file.source: (layer, file) for layer in layers for file in layer.files}
        self._gone: dict[str, tuple[t.Definition, Span]] = {}
        # For each of those that went only because what it was written in did: the name of that.
        self._went_with: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._gone

    def note(self, definition: t.Definition, span: Span, went_with: str = "") -> None:
        self._gone[definition.name.text] = definition, span
        self._went_with[definition.name.text] = went_with

    def warn_if_still_wanted(self, name: t.Name, report: Report) -> None:
        """A `has` may go on naming a trait that a later mod removes, but that must be meant."""
        span, owner = self._gone[name.text][1], self._went_with[name.text]
        if owner:
            message = f"`{name.text}` is gone with the old `{owner}`, so nobody has it now."
            hint = (
                f"It is still named at {name.span.place}. To keep it, declare it again.\n"
                f"To alter only a part of `{owner}`, write `change` instead."
            )
            place = span if self.is_beneath(name.span, span) else name.span
            report.warn(place, "no-effect", message, hint)
        elif not self.is_beneath(name.span, span):
            message = f"`{name.text}` is gone, so this does not give it."
            report.warn(name.span, "no-effect", message, self.hint(name))

    def forget(self, name: str) -> None:
        self._gone.pop(name, None)

    def _of(self, name: t.Name) -> tuple[t.Definition, Span] | None:
        return next(filter(None, map(self._gone.get, singulars(name.text))), None)

    def is_beneath(self, span: Span, other: Span) -> bool:
        """Whether the first is written in a layer that the second's builds on."""
        if span.source not in self._files or other.source not in self._files:
            return False
        return self._conflicts.overrules(self._files[other.source][0], self._files[span.source][0])

    def was_removed_later(self, name: t.Name) -> bool:
        """Whether a later mod removed this name, so that a test for it is false and no error."""
        found = self._of(name)
        if found is None or not self.is_beneath(name.span, found[1]):
            return False
        # Not for a state, which might have been true, nor in a test, whose result would change.
        in_test = isinstance(self._declaration_at(name.span), t.Test)
        return not in_test and not isinstance(found[0], t.State)

    def hint(self, name: t.Name) -> str:
        """Where it went and what to do about it; or "" if it was never there."""
        if (found := self._of(name)) is None:
            return ""
        hint = f"It was removed at {found[1].place}."
        if self.is_beneath(name.span, found[1]) and isinstance(
            within := self._declaration_at(name.span), t.Definition
        ):
            user = " ".join(dict.fromkeys((within.word.text, within.name.text)))
            hint += f"\nThere, add `remove {user}` too, or write it anew with `replace {user}`."
        return hint

    def _declaration_at(self, span: Span) -> t.Declaration:
        declarations = self._files[span.source][1].declarations
        *_, last = (each for each in declarations if each.span.start <= span.start)
        return last.definition if isinstance(last, t.Patch) else last
