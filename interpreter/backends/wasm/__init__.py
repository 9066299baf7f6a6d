"""The WebAssembly back end: it prints the IR as WebAssembly text, which `wasmtime` compiles.

Every value is a 64-bit integer. A row or a list is its address in the one memory, which
`memory_map` lays out. Lists live in an arena that is cut back as each loop or call ends. What no
one instruction does, such as sorting or throwing dice, is in `support.py`, written in the subset of
Python that `translator` turns into WebAssembly too. So are the kernels that drive a batch of fights
or a solve, because a call from the host costs as much as many fights. `linker` puts a module
together, and `machine` is the only file that knows `wasmtime`.

Where a number would pass 50 bits, or something outgrows its room, the code stops and says so. It
never wraps, and never gives an answer that the Python back end would not.
"""
