"""Collects the statements of one function, then drops the useless ones and prints the rest.

One backward pass finds which variables are still needed at each line. An assignment that nobody
needs is dropped. At a throw of dice, the needed variables are exactly what the solver must compare
to see that two ways of getting there have come to the same thing.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import count

from houserule.dsl.model.declarations import Rule
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.state import Column

VARIABLE = re.compile(r"\bv\d+\b")
# Stands for "where we are, and all that is still needed here", until that is known.
HERE = Code("@")
_FOLLOWERS = ("elif ", "else", "except ", "finally")

Chain = tuple[Rule, ...]


class Line:
    """A statement. With a `body`, it is the head of a block."""

    __slots__ = ("body", "chain", "column", "declares", "keeps", "sets", "text")

    def __init__(self, text: str, chain: Chain) -> None:
        self.text = text
        self.chain = chain
        self.body: list[Line] | None = None
        self.declares: tuple[str, ...] = ()
        # The variable, or the column, whose setting is all that this line does.
        self.sets = ""
        self.column: Column | None = None
        # Variables that stand for a loop's progress.
        self.keeps: tuple[str, ...] = ()


class Writer:
    def __init__(self, name: str, numbers: Iterator[int], enumerates: bool) -> None:
        self.name = name
        self.parameters: list[str] = []
        self.chain: Chain = ()
        self.size = 0
        # Python allows 20 loops and `try`s inside one another, and 100 levels of indentation.
        self.loops = 0
        self._numbers = numbers
        self._enumerates = enumerates
        self._blocks: list[list[Line]] = [[]]
        self._declared: set[str] = set()

    @property
    def depth(self) -> int:
        return len(self._blocks)

    def _name(self) -> str:
        name = f"v{next(self._numbers)}"
        self._declared.add(name)
        return name

    def parameter(self, somebody: bool = False) -> Code:
        self.parameters.append(self._name())
        return Code(self.parameters[-1], None, True, somebody)

    def line(self, text: str) -> Line:
        line = Line(text, self.chain)
        self._blocks[-1].append(line)
        self.size += 1
        return line

    def variable(self, initial: Code) -> Code:
        """A new variable that may be assigned again."""
        name = self._name()
        line = self.line(f"{name} = {initial}")
        line.sets, line.declares = name, (name,)
        return Code(name)

    def assign(self, variable: Code, value: Code) -> None:
        self.line(f"{variable} = {value}").sets = variable.text

    def keep(self, code: Code) -> Code:
        """The value as it is now, whatever changes later."""
        if code.stable:
            return code
        return Code(self.variable(code).text, None, True, code.somebody)

    def effect(self, expression: str, results: int = 1) -> list[Code]:
        """The results of something that must happen even if they go unused."""
        names = tuple(self._name() for _ in range(results))
        self.line(f"{', '.join(names)} = {expression}").declares = names
        return [Code(name, None, True) for name in names]

    @contextmanager
    def block(self, head: str) -> Iterator[Line]:
        line = self.line(head)
        line.body = []
        nests = head.startswith(("for", "while", "try", "except", "finally"))
        self._blocks.append(line.body)
        self.loops += nests
        yield line
        self.loops -= nests
        self._blocks.pop()

    def when(self, test: Code) -> Iterator[None]:
        """`for _ in out.when(test):` writes its body under the test, unless that is never true."""
        if test.const is None:
            with self.block(f"if {test}"):
                yield
        elif test.const:
            yield

    @contextmanager
    def each(self, items: Code, somebody: bool = False) -> Iterator[Code]:
        with self.numbered(items, somebody, wanted=self._enumerates) as (_, item):
            yield item

    @contextmanager
    def times(self, count: Code) -> Iterator[None]:
        """It counts down, so that walks meet when they have as many to go."""
        left = self._name()
        with self.block(f"for {left} in range({count}, 0, -1)") as line:
            line.declares = line.keeps = (left,)
            yield

    @contextmanager
    def numbered(
        self, items: Code, somebody: bool = False, wanted: bool = True
    ) -> Iterator[tuple[Code, Code]]:
        items = self.keep(items) if self._enumerates else items
        index, item = self._name(), self._name()
        head = f"for {index}, {item} in enumerate({items})" if wanted else f"for {item} in {items}"
        with self.block(head) as line:
            line.declares = (index, item)
            line.keeps = (index, *VARIABLE.findall(items.text)) if self._enumerates else ()
            yield Code(index, None, True), Code(item, None, True, somebody)

    def captured(self) -> list[str]:
        """The variables that this function uses and did not make."""
        used = {name for line in _flat(self._blocks[0]) for name in VARIABLE.findall(line.text)}
        return sorted(used - self._declared)

    def printed(self, read: Container[Column] | None) -> list[tuple[str, Chain]]:
        """The function's lines. With `read`, writes to any other column are left out."""
        body, _ = _Pruner(read, self._numbers).block(self._blocks[0], set())
        head = Line(f"def {self.name}({', '.join(self.parameters)})", ())
        head.body = body
        return list(_printed([head], 0))


def numbers() -> Iterator[int]:
    return count(1)


def _flat(lines: list[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from _flat(line.body or [])


def _printed(lines: list[Line], depth: int) -> Iterator[tuple[str, Chain]]:
    for line in lines:
        if line.body is None:
            yield " " * depth + line.text, line.chain
        else:
            yield f"{' ' * depth}{line.text}:{'' if line.body else ' pass'}", line.chain
            yield from _printed(line.body, depth + 1)


class _Pruner:
    def __init__(self, read: Container[Column] | None, sites: Iterator[int]) -> None:
        self._read = read
        self._sites = sites

    def block(self, lines: list[Line], needed: set[str]) -> tuple[list[Line], set[str]]:
        kept: list[Line] = []
        after_chain = needed = set(needed)
        for line in reversed(lines):
            # The branches of one `if` all lead to the same place.
            if not (kept and kept[-1].text.startswith(_FOLLOWERS)):
                after_chain = set(needed) if line.body is not None else needed
            if line.body is not None:
                onward = needed if line.text == "try" else after_chain
                needed |= self._compound(line, onward)
                closes_chain = not (kept and kept[-1].text.startswith(_FOLLOWERS))
                if not line.body and closes_chain and line.text.startswith(("if", "el", "for")):
                    continue
            elif self._is_useless(line, needed):
                continue
            needed.difference_update(line.declares)
            if HERE.text in line.text:
                place = ", ".join((str(next(self._sites)), *sorted(needed)))
                line.text = line.text.replace(HERE.text, f"({place},)")
            needed.update(set(VARIABLE.findall(line.text)).difference(line.declares))
            kept.append(line)
        return kept[::-1], needed

    def _compound(self, line: Line, needed: set[str]) -> set[str]:
        assert line.body is not None
        if line.text.startswith(("for", "while")):
            inside = list(_flat(line.body))
            used = {name for each in inside for name in VARIABLE.findall(each.text)}
            used.update(VARIABLE.findall(line.text) if line.text.startswith("while") else ())
            made = {name for each in inside for name in each.declares}
            needed = needed | (used - made - set(line.declares)) | set(line.keeps)
        line.body, needed = self.block(line.body, needed)
        return needed - set(line.declares) if line.body else set()

    def _is_useless(self, line: Line, needed: set[str]) -> bool:
        if line.column is not None and self._read is not None:
            return line.column not in self._read
        return bool(line.sets) and line.sets not in needed
