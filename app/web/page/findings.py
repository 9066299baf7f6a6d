"""Shows tests and fights. Each function fills a card, and returns its gist."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

from nicegui import ui

from houserule.dsl.text.wording import counted
from houserule.interpreter.narration.record import Event, Origin
from houserule.interpreter.testing.runner import TestResult
from houserule.web.page.card import Gist
from houserule.web.page.widgets import GoTo, Text, box, button, link, place, prose
from houserule.web.work.slow_jobs import Sample, Tested

_Item = TypeVar("_Item")
_AT_A_TIME = 40
# The word, icon and tone for a test that has passed, failed, or been outdated.
_RESULTS = {
    True: ("Passed", "check_circle", "good"),
    False: ("Failed", "cancel", "bad"),
    None: ("Outdated", "history", "quiet"),
}


def paged(items: Sequence[_Item], show: Callable[[_Item], None]) -> None:
    """A long list comes a part at a time, to keep the page quick."""
    with box("paged") as holder:
        for item in items[:_AT_A_TIME]:
            show(item)
    if rest := items[_AT_A_TIME:]:

        def show_more() -> None:
            with holder:
                paged(rest, show)
            more.visible = False

        more = button(f"Show more ({len(rest):,} left)", show_more)


def tests(go: GoTo, path: str, found: Tested) -> Gist:
    failed = [each for each in (*found.own, *found.near) if not each.passed]
    passed = [each for each in found.own if each.passed]
    if not found.own:
        Text("This file has no tests of its own.", "quiet")
    paged([*failed, *passed], partial(_test, go, path))
    if found.near:
        Text(f"Of the tests in the files that go with it, {_passing(found.near)}.", "quiet")
    if found.borrowed:
        _borrowed(go, path, found.borrowed)
    if found.unfired:
        with box("causes"):
            Text("No test fires:", "quiet")
            for rule in found.unfired[:_AT_A_TIME]:
                link(f"{rule.name}, line {rule.line}", partial(go, rule.file, rule.line), "cause")
    if failed:
        return f"{len(failed)} failed", "bad"
    return (f"{len(passed)} passed", "good") if passed else ("none", "")


def _passing(results: Sequence[TestResult]) -> str:
    return f"{sum(each.passed for each in results):,} of {len(results):,} pass"


def _borrowed(go: GoTo, path: str, results: Sequence[TestResult]) -> None:
    """To change the rules is to outdate their tests, so these are no failures."""
    Text(f"Of the tests of the rules that it builds on, {_passing(results)} with it.", "quiet")
    if outdated := [each for each in results if not each.passed]:
        with box(tag="details"):
            Text(f"The other {len(outdated):,}, written for the rules without it", tag="summary")
            paged(outdated, partial(_test, go, path, is_outdated=True))


def _test(go: GoTo, path: str, result: TestResult, *, is_outdated: bool = False) -> None:
    word, icon, tone = _RESULTS[None if is_outdated else result.passed]
    with box("test"):
        ui.icon(icon).classes(tone)
        with box():
            Text(f"{word}: ", "unseen", "span")
            link(result.name, partial(go, result.file, result.line), "plain")
            for fault in result.diagnostics:
                where = place(fault.file, fault.line, path)
                link(where, partial(go, fault.file, fault.line), "link place")
                prose(f"{fault.message} {fault.hint}")
            if not result.passed and result.events:
                _what_happened(go, path, result.events)


def _what_happened(go: GoTo, path: str, events: Sequence[Event]) -> None:
    def fill() -> None:
        if len(details.default_slot.children) == 1:
            with details:
                _story(go, path, events)

    with box(tag="details") as details:
        Text("What happened", tag="summary").on("click", fill, [])


def fight(go: GoTo, path: str, sample: Sample) -> Gist:
    result = sample.result
    if sample.remark:
        prose(sample.remark, "caution")
    lead = f"{sample.lineup}, with seed {result.seed}."
    Text(f"{lead} Press a rule to see where it is written.", "quiet")
    _story(go, path, result.events)
    return counted(result.rounds, "round"), ""


def _story(go: GoTo, path: str, events: Iterable[Event]) -> None:
    paragraphs = [list(group) for _, group in groupby(events, key=lambda event: event.paragraph)]
    paged(paragraphs, partial(_paragraph, go, path))


def _paragraph(go: GoTo, path: str, events: list[Event]) -> None:
    text = " ".join(event.text for event in events)
    if events[0].kind in ("round", "end"):
        Text(text, events[0].kind, "h3")
        return
    rules = list(dict.fromkeys(rule for event in events for rule in event.rules))
    with box("moment" + " mine" * any(rule.file == path for rule in rules)):
        Text(text)
        with box("causes"):
            for rule, label in zip(rules, labels_of(rules), strict=True):
                classes = "cause" + " mine" * (rule.file == path)
                cause = link(label, partial(go, rule.file, rule.line), classes)
                cause.props["title"] = f"{rule.file}:{rule.line}"


def labels_of(rules: Sequence[Origin]) -> Iterator[str]:
    """After the first of a name, each says where it is."""
    files: dict[str, str] = {}
    for rule in rules:
        name = rule.name + ", as changed" * rule.is_change
        if name not in files:
            files[name] = rule.file
            yield name
        elif rule.file == files[name]:
            yield f"{name}, line {rule.line}"
        else:
            yield f"{name}, in {rule.file}"
