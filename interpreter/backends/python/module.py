"""Compiled Python for a program, which any number of hosts can run, each in its own namespace."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, islice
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
        # Code, or a function that is yet to be compiled, in the order in which they were added.
        self._parts: list[CodeType | Function] = []
        self._late: dict[Function, CodeType] = {}
        self._sites: dict[str, list[Sites]] = {}

    def add(self, functions: Sequence[Function]) -> None:
        self._printer.name(functions)
        self._parts.append(self._compiled(functions))

    def add_lazily(self, functions: Sequence[Function]) -> None:
        """Each is compiled when it is first called, since a short run calls only some."""
        self._printer.name(functions)
        self._parts += functions

    def _compiled(self, functions: Sequence[Function]) -> CodeType:
        lines = self._printer.print(functions)
        text, filename = "".join(f"{line}\n" for line, _ in lines), f"<rules {next(_files)}>"
        self.source += text
        self._sites[filename] = [sites for _, sites in lines]
        return compile(text, filename, "exec")

    def define_in(self, namespace: dict[str, Any]) -> None:
        """Define whatever the namespace does not have yet."""
        if "defined" not in namespace:
            namespace |= GLOBALS
        for part in self._parts[namespace.get("defined", 0) :]:
            if isinstance(part, Function):
                namespace[self.names[part]] = partial(self._first_call, namespace, part)
            else:
                self._run(part, namespace)
        namespace["defined"] = len(self._parts)

    def compiled(self, function: Function, namespace: dict[str, Any]) -> Callable[..., Any]:
        if isinstance(namespace[self.names[function]], partial):
            if function not in self._late:
                self._late[function] = self._compiled([function])
            self._run(self._late[function], namespace)
        found: Callable[..., Any] = namespace[self.names[function]]
        return found

    def _first_call(self, namespace: dict[str, Any], function: Function, *args: object) -> Any:
        return self.compiled(function, namespace)(*args)

    def _run(self, code: CodeType, namespace: dict[str, Any]) -> None:
        references = self._printer.references
        namespace |= islice(references.items(), namespace.get("referenced", 0), None)
        namespace["referenced"] = len(references)
        exec(code, namespace)

    def sites(self, trace: TracebackType | None) -> Iterator[object]:
        """The rules that were under way when an exception was raised, outermost first."""
        while trace:
            if lines := self._sites.get(trace.tb_frame.f_code.co_filename):
                yield from lines[trace.tb_lineno - 1]
            trace = trace.tb_next
