"""Checks again for as long as checking turns up something that had to be known beforehand."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.checker.environment.names import Names, Revisions
from houserule.dsl.checker.ruleset import check
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.mods.layers import Layer
from houserule.dsl.mods.patching import Catalogue
from houserule.dsl.mods.templates import instantiate
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.parser import parse_value
from houserule.dsl.text.diagnostics import Report


def checked(layers: Sequence[Layer], before: Report, revisions: Revisions) -> tuple[Ruleset, Names]:
    """The report of the last pass is in the names."""
    while True:
        report, known = Report(), len(revisions)
        report.add(*before.diagnostics)
        names = Names(catalogue_of(layers, report, revisions), report, revisions)
        ruleset = check(names)
        if len(revisions) == known:
            return ruleset, names


def catalogue_of(layers: Sequence[Layer], report: Report, revisions: Revisions) -> Catalogue:
    catalogue = Catalogue(layers, report)
    named = ((name, parse_value(span, report)) for name, span in revisions.instances.items())
    wanted = [
        t.Instance(call.span, name, call.function, call.arguments)
        for name, call in named
        if isinstance(call, t.Apply) and isinstance(call.function, t.Name)
    ]
    instantiate(catalogue, wanted, report)
    return catalogue
