"""The command line. Each command has a module, which imports what it needs only when it runs."""

from __future__ import annotations

import atexit
import gc
import sys

# The status that shells give a command which Ctrl-C stopped.
INTERRUPTED = 130
# Each is a function of the same name, in a module of the same name. A keyword takes a `_`.
COMMANDS = (
    "fight",
    "odds",
    "sweep",
    "tune",
    "chances",
    "check",
    "test",
    "validate",
    "show",
    "diff",
    "fmt",
    "new",
    "import",
    "play",
    "book",
    "serve",
    "lsp",
)


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 for success, 1 for faulty rules or a failed test, and 2 for a wrong call."""
    # Start-up makes many objects that stay to the end, so the collector has little to find.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        # Imported here, so that Ctrl-C during start-up is caught too.
        from houserule.cli.application import run

        run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
