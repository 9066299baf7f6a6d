"""The tests that stand between a rule and its firing, each with the reason that it gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from houserule.dsl.model.declarations import Rule
from houserule.dsl.model.terms import Clause
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Frame


class Guard(NamedTuple):
    test: Code
    # Words, a part of a condition, or the rule that forbids it.
    reason: object


def all_pass(guards: Sequence[Guard]) -> Code:
    return c.both(*(guard.test for guard in guards))


def first_failure(frame: Frame, guards: Sequence[Guard]) -> Code:
    """The reason of the first guard that fails, and the values that it shows; or None."""
    failures = []
    for test, reason in guards:
        shown = reason.shown if isinstance(reason, Clause) else ()
        told = c.tupled((frame.unit.constant(reason), *(values.value(frame, x) for _, x in shown)))
        failures += [] if test.const else [f"(not {test} and {told})"]
    return Code(f"({' or '.join((*failures, 'None'))})")


def is_watched(frame: Frame, rule: Rule) -> bool:
    return bool(frame.unit.watched) and frame.unit.watched in (rule.owner, rule.key)


def passed(
    frame: Frame, rule: Rule, holder: Code, guards: Sequence[Guard], due: Code
) -> Iterator[None]:
    """`for _ in passed(...):` writes its body for when the rule is due and every guard passes."""
    out = frame.out
    if not is_watched(frame, rule):
        yield from out.when(c.both(due, all_pass(guards)))
        return
    for _ in out.when(due):
        failure = out.keep(first_failure(frame, guards))
        with out.block(f"if {failure}"):
            stopped(frame, rule, holder, failure)
        with out.block("else"):
            yield


def stopped(frame: Frame, rule: Rule, holder: Code, failure: Code) -> None:
    actor, target = (frame.names.get(name, c.NOBODY) for name in ("actor", "target"))
    told = c.call("STORY.stopped", frame.unit.constant(rule), holder, actor, target, failure)
    frame.out.line(told.text)
