"""Compiled Python for a program, which any number of hosts can run, each in its own namespace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from types import CodeType, TracebackType
from typing import Any

from houserule.interpreter.backends.python.library import GLOBALS
from houserule.interpreter.backends.python.printer import Options, Printer, Sites
from houserule.interpreter.ir.nodes import Function
from houserule.interpreter.passes.layout import Layout

_files = count()


class Module:
    def __init__(self, layout: Layout, options: Options) -> None:
        self._printer = Printer(layout, options)
        self.names = self._printer.functions
        self.source = ""
        self._parts: list[CodeType] = []
        self._sites: dict[str, list[Sites]] = {}

    def add(self, functions: Sequence[Function]) -> None:
        lines = self._printer.print(functions)
        text, filename = "".join(f"{line}\n" for line, _ in lines), f"<rules {next(_files)}>"
        self.source += text
        self._sites[filename] = [sites for _, sites in lines]
        self._parts.append(compile(text, filename, "exec"))

    def define_in(self, namespace: dict[str, Any]) -> None:
        """Define whatever the namespace does not have yet."""
        if "defined" not in namespace:
            namespace |= GLOBALS
        namespace |= self._printer.references
        for part in self._parts[namespace.get("defined", 0) :]:
            exec(part, namespace)
        namespace["defined"] = len(self._parts)

    def sites(self, trace: TracebackType | None) -> Iterator[object]:
        """The rules that were under way when an exception was raised, outermost first."""
        while trace:
            if lines := self._sites.get(trace.tb_frame.f_code.co_filename):
                yield from lines[trace.tb_lineno - 1]
            trace = trace.tb_next
