"""Has `--do` and `--of` checked as the lines of a test, and points messages back at them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from houserule.api.files import Found
from houserule.api.loading import ruleset_of
from houserule.dsl.model.declarations import Ruleset, Test
from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError, UsageError
from houserule.dsl.text.source import Source

_PATH = "(chances)"
_INDENT, _LET = "  ", "let the_value_of = "


class _Line(NamedTuple):
    """What was typed, for which option, and what stands before it in the test."""

    option: str
    number: int
    prefix: str
    typed: str


class QuestionText:
    def __init__(self, lineup: str, steps: Sequence[str], value: str) -> None:
        typed = (line for step in steps for line in clean(step).strip().split("\n"))
        self.steps, self.value = [line for line in typed if line], " ".join(clean(value).split())
        if not self.value:
            raise UsageError('Say with --of what to give the chances of, such as --of "2d6 + 1".')
        if self.steps and self.steps[-1].endswith(":"):
            raise UsageError(f"Something should come after the colon of `{self.steps[-1]}`.")
        self._lines = [
            _Line("--of", 1, 'test "Chances":', ""),
            _Line("line-up", 1, _INDENT + "given " * bool(lineup), lineup),
            *(_Line("--do", number, _INDENT, step) for number, step in enumerate(self.steps, 1)),
            _Line("--of", 1, _INDENT + _LET, self.value),
            _Line("--of", 1, _INDENT + "expect yes", ""),
        ]

    def checked(self, layers: Sequence[Found]) -> tuple[Ruleset, Test]:
        """The test ends with a `let` of the value."""
        text = "".join(f"{line.prefix}{line.typed}\n" for line in self._lines)
        own = Found("chances", (Source(_PATH, text),), Path(_PATH))
        ruleset = ruleset_of((*layers, own), tests_from=len(layers))
        (test,) = ruleset.tests
        return ruleset, evolve(test, steps=test.steps[:-1])

    @contextmanager
    def as_typed(self) -> Iterator[None]:
        """A fault in the test is the caller's."""
        try:
            yield
        except HouseruleError as error:
            errors = [each for each in error.diagnostics if each.severity == "error"]
            if not any(each.file == _PATH for each in errors):
                raise
            raise UsageError(map(self._moved, errors)) from None

    def _moved(self, fault: Diagnostic) -> Diagnostic:
        if fault.file != _PATH:
            return fault
        line = self._lines[min(fault.line, len(self._lines)) - 1]
        start = fault.column - 1 - len(line.prefix)
        message = fault.message.replace("in this test", "in this line-up")
        hints = fault.hint.replace(_LET, "").replace("Write `it.", "Write `CREATURE.").splitlines()
        is_value = line.prefix.endswith(_LET)
        hint = "\n".join(each for each in hints if not (is_value and "let NAME" in each))
        return evolve(
            fault,
            message=message,
            hint=hint,
            file=line.option,
            line=line.number,
            column=max(start, 0) + 1,
            length=max(1, fault.length + min(start, 0)),
            line_text=line.typed,
        )
