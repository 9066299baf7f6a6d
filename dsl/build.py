"""The whole front end in one call: from the layers' parsed files to a checked ruleset."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from houserule.dsl.analysis import cycles
from houserule.dsl.checker.ruleset import check
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.mods.layers import Layer, in_order
from houserule.dsl.mods.patching import Catalogue
from houserule.dsl.text.diagnostics import Report, RulesError


def build(game: Layer, mods: Sequence[Layer] = ()) -> Ruleset:
    """Raises RulesError with every error and warning, if there is any error."""
    report = Report()
    layers = in_order(game, mods, report)
    # Against the wrong game, every other line would be an error too.
    wrong_game = any(each.code == "header" for each in report.diagnostics)
    report.add(*(each for layer in layers for file in layer.files for each in file.diagnostics))
    if wrong_game:
        raise RulesError(report.diagnostics)
    try:
        ruleset = check(Catalogue(layers, report), report)
    except RecursionError:
        message = "Stats and fields rest on one another too deeply to be checked."
        report.error(layers[-1].span, "limit", message, "Work some of them out in a rule.")
        raise RulesError(report.diagnostics) from None
    if not cycles.check_stats(ruleset, report) or report.failed:
        raise RulesError(report.diagnostics)
    cycles.warn_of_feedback(ruleset, report)
    return evolve(ruleset, reentrant=cycles.reentrant_hooks(ruleset), warnings=report.diagnostics)
