"""Puts a module together: printed rules, the kernels that are called, and their data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import NamedTuple

from houserule.interpreter.backends.wasm import handwritten, support
from houserule.interpreter.backends.wasm.memory_map import CELL, PAGE, MemoryMap
from houserule.interpreter.backends.wasm.printer import Printer
from houserule.interpreter.backends.wasm.translator import Definition, Kernels, wasm_type
from houserule.interpreter.ir import nodes
from houserule.interpreter.ir.nodes import Function

# With the interpreter's own, a process stays under 1 GB. Rows and the arena are mostly untouched.
_MOST_HEAP = 800 << 20
_FORMATS = {"i64": "q", "f64": "d"}


class Linked(NamedTuple):
    text: str
    # The functions that the host gives, in order: each name, how many parameters, and any result.
    imports: list[tuple[str, int, bool]]
    # The host writes a call's arguments at this address, and finds the result there. `wasmtime`
    # takes longer to convert one argument than most calls take.
    arguments: int
    # For each function that the host calls: the `struct` formats of its arguments and its result.
    exports: dict[str, tuple[str, str]]


@cache
def _kernels(modules: tuple[ModuleType, ...]) -> Kernels:
    return Kernels((support, *modules))


def link(
    modules: tuple[ModuleType, ...],
    exports: Iterable[str],
    printer: Printer,
    entries: Mapping[str, Function | Sequence[Function]],
    constants: Mapping[str, int],
) -> Linked:
    """`entries` define external functions. Of several, one more parameter says which to call."""
    kernels, memory = _kernels(modules), printer.memory
    roots = [
        f for each in entries.values() for f in (each if isinstance(each, Sequence) else [each])
    ]
    parts = [printer.function(function) for function in nodes.functions(roots)]
    exported = ["allocate", "allocate_cleared", "reset", *exports]
    imports: list[tuple[str, int, bool]] = []
    waiting = list(dict.fromkeys((*exported, *sorted(printer.kernels))))
    for name in waiting:
        definition = kernels.functions[name]
        if not definition.is_external:
            text, calls = kernels.translate(name)
            # A call through the entry's wrapper would cost as much as a small entry does.
            for callee in calls.intersection(entries):
                if isinstance(entry := entries[callee], Function):
                    text = text.replace(f"(call ${callee} ", _call_of(printer, entry))
            parts.append(text)
            waiting += sorted(calls.difference(waiting))
        elif name in entries:
            params = [f"(local.get ${param})" for param, _ in definition.params]
            parts.append(
                f"(func ${name} {definition.signature} {_entry(printer, entries[name], params)})"
            )
        elif f"(func ${name} " not in handwritten.FUNCTIONS:
            parts.insert(
                len(imports), f'(import "" "{name}" (func ${name} {definition.signature}))'
            )
            imports.append((name, len(definition.params), definition.result != "None"))
    values = _addresses(memory) | dict(constants)
    parts += (
        f"(global ${name} i64 (i64.const {int(values.get(name, 0))}))" for name in kernels.linked
    )
    resets = []
    for name, type in kernels.variables.items():
        start = f"({wasm_type(type)}.const {memory.end if name == 'heap_top' else 0})"
        parts.append(f'(global ${name} (export "{name}") (mut {wasm_type(type)}) {start})')
        resets.append(f"(global.set ${name} {start})")
    parts.append(f'(func (export "reset_globals") {"".join(resets)})')
    formats = {"reset_globals": ("", "")}
    for name in dict.fromkeys(exported):
        text, formats[name] = export(name, kernels.functions[name], memory.arguments)
        parts.append(text)
    parts.append(f'(memory (export "memory") {memory.end // PAGE + 2})')
    text = "\n".join(("(module", *parts, handwritten.FUNCTIONS, ")"))
    return Linked(text, imports, memory.arguments, formats)


def export(name: str, definition: Definition, address: int) -> tuple[str, tuple[str, str]]:
    params = [wasm_type(type) for _, type in definition.params]
    results = [wasm_type(definition.result)] * (definition.result != "None")
    loads = (f"({type}.load (i32.const {address + CELL * at}))" for at, type in enumerate(params))
    body = f"(call ${name} {''.join(loads)})"
    body = f"({results[0]}.store (i32.const {address}) {body})" if results else body
    takes, gives = ("".join(_FORMATS[type] for type in each) for each in (params, results))
    return f'(func (export "{name}") {body})', (takes, gives)


def _call_of(printer: Printer, function: Function) -> str:
    """Up to its arguments."""
    return f"(call {printer.name(function)} (i64.const {printer.memory.sites})"


def _entry(printer: Printer, entry: Function | Sequence[Function], params: list[str]) -> str:
    def call(function: Function) -> str:
        args = "".join(params[: len(function.params)])
        return f"(return {_call_of(printer, function)}{args}))"

    if isinstance(entry, Function):
        return call(entry)
    tests = (
        f"(if (i64.eq {params[-1]} (i64.const {at})) (then {call(f)}))"
        for at, f in enumerate(entry)
    )
    return f"{''.join(tests)}(unreachable)"


def _addresses(memory: MemoryMap) -> dict[str, int]:
    names = ("stride", "most_rows", "game", "sides", "registers", "lineup", "order", "generator")
    found = {
        name.upper(): getattr(memory, name) for name in (*names, "sites", "arena", "arena_end")
    }
    return found | {
        "MOST_ENTRIES": memory.entries,
        "MOST_MEMORY": memory.end + _MOST_HEAP,
        "HAS_COMMON_ROWS": memory.layout.has_common_rows,
        "LINEUP_CHANGES": memory.layout.lineup_changes,
    }
