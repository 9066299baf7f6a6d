"""Shows verdicts, tests and fights. Each function fills a card, and returns its gist."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

from nicegui import ui

from houserule.api import phrasing
from houserule.dsl.text.wording import capital, counted
from houserule.interpreter.judging.verdict import Verdict
from houserule.interpreter.narration.record import Event, Origin
from houserule.interpreter.session.results import FightResult
from houserule.interpreter.testing.runner import TestResult
from houserule.web.page.card import Gist
from houserule.web.page.widgets import GoTo, Text, box, button, link, prose
from houserule.web.work.slow_jobs import Tested

_Item = TypeVar("_Item")
# From the worst to the best.
_TONES = {"reject": "bad", "refer": "doubtful", "accept": "good"}
_AT_A_TIME = 40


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


def verdicts(go: GoTo, found: tuple[Verdict, ...] | str) -> Gist:
    if isinstance(found, str):
        prose(found, "quiet")
        return "none", ""
    for each in found:
        _verdict(go, each)
    worst = min((each.verdict for each in found), key=list(_TONES).index)
    return worst, _TONES[worst]


def _verdict(go: GoTo, verdict: Verdict) -> None:
    tone = _TONES[verdict.verdict]
    with box("verdict"):
        with box("titled"):
            Text(capital(verdict.verdict), f"badge {tone}")
            link(verdict.title, partial(go, verdict.file, verdict.line), "name")
        for reason in phrasing.grounds(verdict):
            prose(reason)
        if verdict.example:
            lead, lines = phrasing.illustration(verdict.example)
            with box("example"):
                Text(lead, "quiet")
                for line in lines:
                    Text(line)
        for mend in phrasing.mends(verdict):
            prose(mend, "mend")
        worth, limit = phrasing.gauges(verdict)
        if worth:
            margin = f" \xb1 {worth.margin}" if worth.margin else ""
            with box("worth"):
                _gauge(worth, worth.name, tone, margin)
                if limit:
                    _gauge(limit, f"{limit.name}: {verdict.ceiling_name}")


def _gauge(gauge: phrasing.Gauge, name: str, tone: str = "", margin: str = "") -> None:
    Text(name, "quiet")
    with box("track"):
        box(f"fill {tone}").style(f"width: {gauge.filled:.1%}")
    Text(f"{gauge.change} points{margin}", "figure")


def tests(go: GoTo, path: str, found: Tested) -> Gist:
    failed = [each for each in found.results if not each.passed]
    passed = len(found.results) - len(failed)
    if not found.are_own:
        others = f" Of the {counted(len(found.results), 'test')} around it, {passed} pass with it."
        Text("This file has no tests of its own." + others * bool(found.results), "quiet")
    shown = sorted(found.results, key=lambda each: each.passed) if found.are_own else failed
    paged(shown, partial(_test, go, path))
    if found.unfired:
        with box("causes"):
            Text("No test fires:", "quiet")
            for rule in found.unfired[:_AT_A_TIME]:
                link(f"{rule.name}, line {rule.line}", partial(go, rule.file, rule.line), "cause")
    if failed:
        return f"{len(failed)} failed", "bad"
    return (f"{passed} passed", "good") if found.are_own else ("none", "")


def _test(go: GoTo, path: str, result: TestResult) -> None:
    with box("test"):
        ui.icon("check_circle" if result.passed else "cancel").classes(
            "good" if result.passed else "bad"
        )
        with box():
            Text("Passed: " if result.passed else "Failed: ", "unseen", "span")
            link(result.name, partial(go, result.file, result.line), "plain")
            for fault in result.diagnostics:
                link(f"Line {fault.line}", partial(go, fault.file, fault.line), "link place")
                prose(f"{fault.message} {fault.hint}")
            if not result.passed and result.events:
                with box(tag="details"):
                    Text("What happened", tag="summary")
                    _story(go, path, result.events)


def fight(go: GoTo, path: str, lineup: str, result: FightResult) -> Gist:
    Text(f"{lineup}, with seed {result.seed}. Press a rule to see where it is written.", "quiet")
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
    # One button for each name: it leads to the first of that name's rules to have a part.
    named: dict[tuple[str, str], Origin] = {}
    for rule in (rule for event in events for rule in event.rules):
        named.setdefault((rule.name, rule.file), rule)
    rules = named.values()
    with box("moment" + " mine" * any(rule.file == path for rule in rules)):
        Text(text)
        with box("causes"):
            for rule in rules:
                classes = "cause" + " mine" * (rule.file == path)
                cause = link(rule.name, partial(go, rule.file, rule.line), classes)
                cause.props["title"] = f"{rule.file}:{rule.line}"
