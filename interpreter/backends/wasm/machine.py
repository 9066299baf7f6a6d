"""Runs a module. Only this file knows `wasmtime`, and it is imported only when needed."""

from __future__ import annotations

import atexit
import ctypes
import struct
import threading
import weakref
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, cast

import wasmtime

from houserule.interpreter.backends.faults import OutOfRoomError
from houserule.interpreter.backends.wasm.linker import Linked
from houserule.interpreter.backends.wasm.memory_map import CELL, MOST_ARGUMENTS

# How long the main thread waits at a time. On Windows, only then does it hear Ctrl-C.
_WAIT = 0.1
# `wasmtime` keeps what it knows of host functions, and of an error in one, in globals of its own.
_lock = threading.RLock()
_open: weakref.WeakSet[object] = weakref.WeakSet()

# `wasmtime` holds on to these, so they must not keep the machine's owner alive.
_Host = dict[str, "weakref.WeakMethod[Callable[..., Any]]"]


class HaltedError(Exception):
    """The code has stopped itself, and its `status` says why."""


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    # Threads would not survive a fork, and a module is small.
    config.parallel_compilation = False
    _open.add(engine := wasmtime.Engine(config))
    return engine


@atexit.register
def _leave_open() -> None:
    """`wasmtime` prints an error for each object that it closes while Python is shutting down.

    Closing them sooner is no cure, since a daemon thread may still be running one.
    """
    for each in list(_open):
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(each))


def _safe(name: str, host: _Host, errors: list[BaseException]) -> Callable[..., int]:
    """An error in the host is kept, and the code is told by a negative answer."""

    def call(*args: int) -> int:
        try:
            return int((host[name]() or int)(*args))
        except BaseException as error:
            errors.append(error)
            return -1

    return call


class Compiled:
    def __init__(self, linked: Linked) -> None:
        self.linked, self.module = linked._replace(text=""), wasmtime.Module(_engine(), linked.text)
        _open.add(self.module)


class Machine:
    """An instance, with its own memory. Arrays in it go by their addresses."""

    def __init__(self, compiled: Compiled) -> None:
        self._store = store = wasmtime.Store(_engine())
        _open.add(store)
        self._errors: list[BaseException] = []
        self._host: _Host = {}
        word = wasmtime.ValType.i64()
        with _lock:
            imports = [
                wasmtime.Func(
                    store,
                    wasmtime.FuncType([word] * count, [word] * gives),
                    _safe(name, self._host, self._errors),
                )
                for name, count, gives in compiled.linked.imports
            ]
        try:
            self._exports: Any = wasmtime.Instance(store, compiled.module, imports).exports(store)
        except wasmtime.WasmtimeError as error:
            # It reserves more address space than a process may be allowed.
            raise OutOfRoomError from error
        self._memory = cast(wasmtime.Memory, self._exports["memory"])
        # The memory never moves, since all that it can grow to is reserved.
        self._base = ctypes.addressof(self._memory.data_ptr(store).contents)
        self._formats = compiled.linked.exports
        self._arguments = self.view(compiled.linked.arguments, MOST_ARGUMENTS)

    def start(self, host: Mapping[str, Callable[..., Any]]) -> None:
        """Begin a job. Memory keeps what any earlier one left there."""
        self._host |= {name: weakref.WeakMethod(method) for name, method in host.items()}
        self.call("reset_globals")

    def __getitem__(self, name: str) -> Any:
        return self._exports[name].value(self._store)

    def __setitem__(self, name: str, value: int) -> None:
        self._exports[name].set_value(self._store, value)

    def call(self, name: str, *args: float) -> Any:
        """For a function that is over in a moment."""
        takes, gives = self._formats[name]
        struct.pack_into(takes, self._arguments, 0, *args)
        try:
            self._exports[name](self._store)
        except wasmtime.Trap as trap:
            if self._errors:
                raise self._errors.pop() from None
            if trap.trap_code is wasmtime.TrapCode.STACK_OVERFLOW:
                raise OutOfRoomError from None
            if trap.trap_code is wasmtime.TrapCode.UNREACHABLE:
                raise HaltedError from None
            raise
        return struct.unpack_from(gives, self._arguments)[0] if gives else None

    def run(self, interrupt: Callable[[], None], name: str, *args: float) -> Any:
        """Python hears of Ctrl-C only between its own steps, so the code runs in another thread."""
        if threading.current_thread() is not threading.main_thread():
            return self.call(name, *args)
        outcome: list[Any] = []
        done = threading.Event()

        def work() -> None:
            try:
                outcome.append(self.call(name, *args))
            except BaseException as error:
                outcome.append(error)
            done.set()

        thread = threading.Thread(target=work, daemon=True)
        try:
            thread.start()
            while not done.wait(_WAIT):
                pass
        except BaseException:
            interrupt()
            done.wait(None if thread.ident else _WAIT)
            raise
        if isinstance(outcome[0], BaseException):
            raise outcome[0]
        return outcome[0]

    def view(self, address: int, count: int, code: str = "q") -> Any:
        """The words, or with the code "d" the floats, at that address."""
        raw = (ctypes.c_char * (CELL * count)).from_address(self._base + address)
        return memoryview(raw).cast("B").cast(code)  # type: ignore[call-overload]

    def write(self, address: int, values: Sequence[float], code: str = "q") -> None:
        self.view(address, len(values), code)[:] = array(code, values)
