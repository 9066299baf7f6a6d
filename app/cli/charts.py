"""Bars, tables and progress for the terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from houserule.cli import output
from houserule.cli.output import Piece

# Is told how much is done, and of how much.
Report = Callable[[int, int], None]

_EIGHTHS = " ▏▎▍▌▋▊▉"
_PATIENCE = 0.7


def bar(share: float, width: int = 20, style: str = "cyan") -> Piece:
    eighths = round(min(max(share, 0.0), 1.0) * width * 8)
    if "utf" in (sys.stdout.encoding or "utf-8").lower():
        text = "█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()
    else:
        text = "#" * round(eighths / 8)
    return text.ljust(width), style


def table(rows: Sequence[Sequence[Piece]], right: Sequence[int] = (), indent: int = 2) -> None:
    """Columns as wide as they need to be. Those numbered in `right` line up on the right."""
    cells = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [
        max(len(row[i][0]) for row in cells if i < len(row)) for i in range(max(map(len, cells)))
    ]
    for row in cells:
        padded = [
            ((text.rjust if index in right else text.ljust)(widths[index]) + "  ", style)
            for index, (text, style) in enumerate(row)
        ]
        while padded and not padded[-1][0].strip():
            padded.pop()
        padded[-1:] = [(text.rstrip(), style) for text, style in padded[-1:]]
        output.line(" " * indent, *padded)


def hanging(label: Sequence[Piece], text: Piece) -> None:
    """On a terminal the text wraps to the right of its label, though not at a no-break space."""
    import shutil
    import textwrap

    words, style = (text, "") if isinstance(text, str) else text
    width = sum(len(piece if isinstance(piece, str) else piece[0]) for piece in label)
    room = max(24, min(110, shutil.get_terminal_size().columns - 1) - width)
    parts = textwrap.wrap(words, room, break_on_hyphens=False) if sys.stdout.isatty() else [words]
    for part in parts or [""]:
        output.line(*label, (part.replace("\xa0", " "), style))
        label = [" " * width]


@contextmanager
def progress_bar(doing: str) -> Iterator[Report | None]:
    """Shows only on a terminal, and only once the work has proved to be slow."""
    if not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    show: Report | None = None

    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal show
            if show is None and time.monotonic() - start > _PATIENCE:
                show = stack.enter_context(_shown_bar(doing))
            if show:
                show(done, total)

        yield report


@contextmanager
def _shown_bar(doing: str) -> Iterator[Report]:
    from rich.progress import Progress

    console = output.console(errors=True)
    with Progress(
        console=console, transient=True, auto_refresh=False, redirect_stdout=False
    ) as shown:
        task = shown.add_task(f"{doing} (Ctrl-C shows what is known)")
        yield lambda done, total: shown.update(task, completed=done, total=total, refresh=True)
