"""Bars, tables and progress for the terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from houserule.cli import output
from houserule.cli.output import Piece

_EIGHTHS = " ▏▎▍▌▋▊▉"
_PATIENCE = 0.7


def bar(share: float, width: int = 20, style: str = "cyan") -> Piece:
    eighths = round(min(max(share, 0.0), 1.0) * width * 8)
    if "utf" in (sys.stdout.encoding or "utf-8").lower():
        text = "█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()
    else:
        text = "#" * round(eighths / 8)
    return text.ljust(width), style


def percent(share: float, digits: int = 1) -> str:
    """Only what is impossible shows as 0, and only what is certain as 100."""
    step = 10**-digits
    if 1e-12 < share * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if 1e-10 < (1 - share) * 100 < step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{share:.{digits}%}"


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
        output.line(
            " " * indent, *padded[:-1], *((text.rstrip(), style) for text, style in padded[-1:])
        )


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], None] | None]:
    """Shows only on a terminal, and only once the work has proved to be slow."""
    if not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    shown: list[Callable[[int, int], None]] = []
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            if not shown and time.monotonic() - start > _PATIENCE:
                from rich.progress import Progress

                display = Progress(
                    console=output.console(errors=True),
                    transient=True,
                    auto_refresh=False,
                    redirect_stdout=False,
                )
                task = stack.enter_context(display).add_task(
                    f"{doing} (Ctrl-C shows what is known)"
                )
                shown.append(
                    lambda done, total: display.update(
                        task, completed=done, total=total, refresh=True
                    )
                )
            for show in shown:
                show(done, total)

        yield report
