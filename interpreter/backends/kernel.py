"""The subset of Python in which kernels are written, so that they can be translated to WebAssembly.

A kernel module has functions, constants in capitals, and annotated globals. A function has typed
parameters, assignments, `if`, `while`, `for` over a `range`, and calls. Each local keeps the type
of its first value: `int` (64 bits, wrapping; a `bool` is one too), `float`, or one of the arrays
below. `//` and `%` are only for numbers that are not negative. A function whose body is `raise
External` is defined elsewhere: in the compiled rules, in `wasm/handwritten.py`, or by the host.

The translator does not catch these, which mean something else than in Python: `and` or `or` as a
value gives only 0 or 1; the variable of a `for` is its counter, so do not set it or read it after
the loop; `+=` on an item works out the index twice; and no index counts from the end.

A kernel that takes all its arrays as parameters is also plain Python, and runs so on lists.
"""

from __future__ import annotations

Ints = list[int]
Floats = list[float]


class Bytes(Ints):
    """Of unsigned bytes."""


class Words(Ints):
    """Of unsigned 32-bit numbers."""


class External(NotImplementedError):
    pass


def poll() -> None:
    """Let Ctrl-C stop a long loop. Python needs no help with that."""


def ints_at(address: int) -> Ints:
    raise External


def floats_at(address: int) -> Floats:
    raise External


def bytes_at(address: int) -> Bytes:
    raise External


def words_at(address: int) -> Words:
    raise External


def address_of(array: Ints | Floats) -> int:
    raise External


def shift_right(number: int, bits: int) -> int:
    """Filling with zeros, whatever the sign."""
    raise External
