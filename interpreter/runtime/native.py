"""Runs a specialised program as WebAssembly. Importing this imports `wasmtime`."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.backends import faults
from houserule.interpreter.backends.faults import OutOfRoomError
from houserule.interpreter.backends.wasm import dice, linker, support
from houserule.interpreter.backends.wasm.machine import Compiled, HaltedError, Machine
from houserule.interpreter.backends.wasm.memory_map import (
    CELL,
    MOST_POLICY,
    ROW_COUNT,
    STEP_LIMIT,
    MemoryMap,
    words_of_list,
)
from houserule.interpreter.backends.wasm.printer import Printer
from houserule.interpreter.ir.nodes import Function
from houserule.interpreter.ir.operations import Fault
from houserule.interpreter.lowering import entries
from houserule.interpreter.passes.step_bound import may_run_out_of_steps
from houserule.interpreter.runtime.compiler import Specialised, deep_stack
from houserule.interpreter.runtime.rows import Rows, Snapshot
from houserule.interpreter.runtime.runaways import runaway
from houserule.interpreter.state import Style

# Threads share modules, and in Python 3.11 two of them cannot be in `ast.parse` at once.
_compiling = threading.Lock()


class Driver(NamedTuple):
    """The kernels that play the fights, and the functions of theirs that the host calls."""

    modules: tuple[ModuleType, ...]
    exports: tuple[str, ...]
    enumerates: bool = False
    # What its kernels need to know of the memory, besides what all do.
    constants: Callable[[Specialised, MemoryMap], Mapping[str, int]] = lambda code, memory: {}


class RestartError(Exception):
    """The driver has learnt something that makes its work so far void."""


class _Module:
    def __init__(self, code: Specialised, driver: Driver, room: int) -> None:
        deep_stack()
        ruleset = code.unit.ruleset
        self.memory = memory = MemoryMap(code.layout, partial(state.is_table, ruleset), room)
        if driver.enumerates:
            printer = Printer(memory, Rows(code).row_for, code.rolling, code.droppable)
        else:
            counts_steps = may_run_out_of_steps(code.roots, code.layout.lineup_changes)
            printer = Printer(memory, Rows(code).row_for, counts_steps=counts_steps)
        fates = [code.function(entries.fate, index) for index in range(len(ruleset.fates))]
        named = {
            "open_fight": entries.open,
            "advance": entries.advance,
            "close_fight": entries.close,
            "find_winner": entries.winner,
            "is_standing": entries.standing,
        }
        scenario = code.unit.scenario
        functions = {name: code.function(entry) for name, entry in named.items()}
        # Kernels do not call what a scenario lacks, but a function of that type has to be there.
        for name, entry in (("measure", entries.measure), ("all_rounds", entries.rounds)):
            functions[name] = code.function(entry if scenario.is_measured else entries.winner)
        if Style.GOOD in scenario.styles:
            functions["score"] = code.function(entries.score)
        constants = {"FATE_COUNT": len(fates), "LAST_ROUND": code.unit.reachable.last_round}
        constants |= {"IS_MEASURED": scenario.is_measured}
        constants |= driver.constants(code, memory)
        defined: dict[str, Function | list[Function]] = {**functions, "meets_fate": fates}
        modules = dice, *driver.modules
        self.compiled = Compiled(linker.link(modules, driver.exports, printer, defined, constants))
        self.sites = list(printer.sites)
        self.spare_machines: list[Machine] = []

    def machine(self) -> Machine:
        with suppress(IndexError):
            return self.spare_machines.pop()
        machine = Machine(self.compiled)
        for address, words in self.memory.data.items():
            machine.write(address, words)
        return machine


class NativeProgram:
    """An instance of the module for some code and a driver. The module is compiled once."""

    def __init__(
        self, code: Specialised, driver: Driver, host: Mapping[str, Callable[..., Any]]
    ) -> None:
        key = driver, code.table_room
        with _compiling:
            if key not in code.native_modules:
                code.native_modules[key] = _Module(code, *key)
        module: _Module = code.native_modules[key]
        self.code, self.memory, self._sites = code, module.memory, module.sites
        self.machine, self._spare_machines = module.machine(), module.spare_machines
        self.machine.start(host)
        self._registers = self.machine.view(self.memory.registers, 8)

    def release(self) -> None:
        """Leave the instance for the next job, since making one costs more than a small proof."""
        self._spare_machines[:] = [self.machine]

    def load(self, rows: Rows) -> None:
        memory, write = self.memory, self.machine.write
        if len(rows.rows) > memory.most_rows or len(rows.sides) > memory.most_sides:
            raise OutOfRoomError
        for address, some in ((0, rows.rows), (memory.game, [rows.game, *rows.sides])):
            write(address, [word for row in some for word in memory.words_of_row(row)])
        for address, listed in ((memory.lineup, rows.line), (memory.order, rows.order)):
            write(address, words_of_list([row[0] * memory.stride for row in listed]))
        self.set_policy(rows.policy)
        counts = len(rows.rows), len(rows.sides)
        write(memory.registers, [*rows.clock, limits.STEPS_IN_A_TURN, *counts])

    def set_policy(self, policy: Sequence[int]) -> None:
        if len(policy) > MOST_POLICY:
            raise OutOfRoomError
        self.machine.write(self.memory.policy, policy)

    def snapshot(self) -> Snapshot:
        memory, registers = self.memory, self._registers.tolist()

        def rows(address: int, count: int) -> tuple[Any, ...]:
            starts = range(address, address + count * memory.stride, memory.stride)
            words = (self.machine.view(each, memory.stride // CELL).tolist() for each in starts)
            return tuple(tuple(memory.cells_of(each)) for each in words)

        game, *sides = rows(memory.game, 1 + registers[-1])
        creatures = rows(memory.stride, registers[ROW_COUNT] - 1)
        return Snapshot(creatures, tuple(sides), game, tuple(registers[:STEP_LIMIT]))

    def call(self, name: str, *args: float, is_long: bool = False) -> Any:
        machine = self.machine
        try:
            return (
                machine.run(self.interrupt, name, *args) if is_long else machine.call(name, *args)
            )
        except HaltedError:
            raise self._error(machine["status"]) from None
        finally:
            if is_long:
                self._registers[STEP_LIMIT] = limits.STEPS_IN_A_TURN

    def interrupt(self) -> None:
        self._registers[STEP_LIMIT] = -1

    def _error(self, status: int) -> Exception:
        if status > 0:
            sites = self.machine.view(self.memory.sites, self.machine["depth"])
            chain = [rule for site in sites for rule in self._sites[site]]
            return runaway(self.code.unit.ruleset, faults.MESSAGES[Fault(status)], chain)
        if status == support.TABLE_FULL:
            return faults.TableFullError()
        if status == support.HEAP_FULL:
            return MemoryError()
        return OutOfRoomError() if status == support.NO_ROOM else RestartError()
