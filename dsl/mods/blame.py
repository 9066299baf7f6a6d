"""Moves to homebrew the errors that it causes in the game's own files by reusing a store's name.

A store inside a trait is known everywhere by its bare name, for as long as no other has that name.
So a second one is no fault in itself, but it can break the lines that name the first.
"""

from __future__ import annotations

import re

from houserule.dsl.mods.layers import comes_with
from houserule.dsl.mods.patching import Catalogue
from houserule.dsl.text.diagnostics import Report, diagnose
from houserule.dsl.text.wording import a


def blame_reused_stores(catalogue: Catalogue, report: Report) -> None:
    own = [layer for layer in catalogue.layers if comes_with(catalogue.layers[0], layer)]
    paths = {file.source.path for layer in own for file in layer.files}
    stores = catalogue.of("store").values()
    inner = {e.definition.name.text: e.definition for e in stores if e.owner and e.layer in own}
    for new in (each.definition for each in stores if each.layer.files and each.layer not in own):
        name = new.name.text
        if (old := inner.get(name)) is None:
            continue
        errors = (each for each in report.diagnostics if each.severity == "error")
        naming = re.compile(rf"\b{name}\b", re.IGNORECASE)
        if caused := [e for e in errors if e.file in paths and naming.search(e.line_text)]:
            message = f"There is already {a(old.word.text)} called `{name}`, at {old.span.place}."
            hint = "Give this one another name."
            report.replace(caused, diagnose(new.name.span, "duplicate", message, hint))
