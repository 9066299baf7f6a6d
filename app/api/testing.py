"""Decides which tests to run against which rules, and adds up what they cover."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import frozen

from houserule.api.files import Found, Rules, find_layers, mods_of
from houserule.api.game import as_list
from houserule.api.loading import ruleset_of
from houserule.dsl.model.declarations import Event, Rule, Ruleset, Test
from houserule.interpreter.narration.record import Origin
from houserule.interpreter.testing import runner
from houserule.interpreter.testing.runner import TestResult


@frozen
class TestReport:
    """`rules` is how many rules the tested files hold, and `unfired` those that no test fired.

    `left_out` are the tests that name what a mod has taken away. With `borrowed`, the mods have no
    tests, so these are the tests of what they build on.
    """

    __test__ = False

    results: tuple[TestResult, ...]
    rules: int
    unfired: tuple[Origin, ...]
    left_out: tuple[Origin, ...] = ()
    borrowed: bool = False

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)


def run_tests(
    game: Rules, mods: Rules | Iterable[Rules] = (), *, everything: bool = False
) -> TestReport:
    """Run tests that are written in the language.

    With no mods: the game's tests, and those of each mod in its folder, with that mod.
    With mods: their tests. Those of the game, and of the mods that they follow, run under
    them too if they have none, or if `everything` is asked for.
    """
    results: list[TestResult] = []
    origins: dict[tuple[str, int], Origin] = {}
    fired: set[tuple[str, int]] = set()
    left_out: list[Origin] = []
    layers = find_layers(game, as_list(mods))
    own = _paths([each for each in layers[1:] if each.asked_for] or layers)
    borrowed = len(layers) > 1 and not _tests_in(ruleset_of(layers, tests_from=1), own)
    for ruleset, tested, covered in _runs(game, layers, own, everything or borrowed):
        tests = _tests_in(ruleset, tested)
        unfit = (each for each in ruleset.unfit_tests if each.span.source.path in tested)
        left_out += (Origin(each.title, each.span.source.path, each.span.line) for each in unfit)
        found, keys = runner.run_tests(ruleset, tests)
        results += found
        for rule in runner.every_rule(ruleset):
            place = rule.span.source.path, rule.span.start
            fired.update([place] * (rule.key in keys))
            if place[0] in covered:
                origins[place] = Origin(_title(ruleset, rule), place[0], rule.span.line)
    unfired = tuple(origins[place] for place in sorted(origins) if place not in fired)
    return TestReport(tuple(results), len(origins), unfired, tuple(left_out), borrowed)


def _title(ruleset: Ruleset, rule: Rule) -> str:
    """A trait may have several rules, so one of them is told by its line."""
    if isinstance(rule, Event):
        return rule.label.title
    text, start = rule.span.source.text, rule.span.start
    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0].strip()
    return f"{ruleset.title(rule.owner)} ({line})"


def _tests_in(ruleset: Ruleset, paths: set[str]) -> list[Test]:
    return [test for test in ruleset.tests if test.label.span.source.path in paths]


def _runs(
    game: Rules, found: list[Found], own: set[str], everything: bool
) -> Iterator[tuple[Ruleset, set[str], set[str]]]:
    """Each ruleset to test, the files whose tests run on it, and the files whose rules count."""
    ruleset = ruleset_of(found, tests_from=int(len(found) > 1 and not everything))
    # Files with nothing but tests are about the rules that they build on.
    has_rules = any(rule.span.source.path in own for rule in runner.every_rule(ruleset))
    covered = own if has_rules or not _tests_in(ruleset, own) else _paths(found)
    yield ruleset, _paths(found) if everything else own, covered
    for path in mods_of(found[0].home).values() if len(found) == 1 else ():
        layers = find_layers(game, [path])
        yield ruleset_of(layers, tests_from=1), _paths(layers[1:2]), _paths(layers[1:2])


def _paths(found: list[Found]) -> set[str]:
    return {source.path for layer in found for source in layer.sources}
