"""Tracks which mod set which part of a declaration, and reports two that set the same part."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.mods.layers import Layer, followed
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span

WHOLE = "the whole"

Key = tuple[str, str]  # a space of names, and a name in it


class ConflictTracker:
    def __init__(self, layers: Sequence[Layer], report: Report) -> None:
        self._game = layers[0].name
        self._report = report
        self._beneath = followed(layers)
        self._set_by: dict[Key, dict[tuple[str, Layer], Span]] = {}

    def overrules(self, layer: Layer, other: Layer) -> bool:
        return other is not layer and other in self._beneath[layer]

    def record(self, key: Key, part: str, layer: Layer, span: Span) -> None:
        """Note that a layer sets a part. The part "" only adds, and clashes just with the whole."""
        set_by = self._set_by.setdefault(key, {})
        for (other_part, other), place in reversed(set_by.items()):
            whole = WHOLE in (part, other_part)
            if (whole or (part and part == other_part)) and other not in self._beneath[layer]:
                name = key[1].rpartition(".")[2]
                what = f"`{name}`" if whole else f"the {part} of `{name}`"
                self._report.error(
                    span,
                    "collision",
                    f"`{layer.name}` and `{other.name}` (at {place.place}) both set {what}.",
                    "Leave one out, or let this one win by starting its file with: "
                    f"mod {layer.name} for {self._game}, follows {other.name}",
                )
        set_by[part, layer] = span
