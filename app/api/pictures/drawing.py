"""Picks the picture for a result, and renders it in one style."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from matplotlib import style
from matplotlib.figure import Figure

from houserule.api.pictures import bars, curves, heat_map
from houserule.api.pictures.page import INK, MUTED
from houserule.api.sweep import SweepRow
from houserule.api.tuning import Tuning
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.odds.chances import Chances
from houserule.interpreter.odds.report import Odds

if TYPE_CHECKING:
    from houserule.api.pictures.saving import Result

_STYLE = {
    "font.size": 10,
    "text.color": INK,
    # A `$` in a name is not mathematics.
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "houserule",
}
# matplotlib keeps its style in a global.
_styling = threading.Lock()


def rendered(game: str, result: Result, format: str) -> bytes:
    content = io.BytesIO()
    with _styling, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        undated = {"Date": None} if format == "svg" else None
        _figure(game, result).savefig(content, format=format, dpi=160, metadata=undated)
    return content.getvalue()


def _figure(game: str, result: Result) -> Figure:
    if isinstance(result, Odds):
        return bars.of_odds(game, result)
    if isinstance(result, Tuning):
        return curves.of_tuning(game, result)
    if isinstance(result, Chances):
        return bars.of_chances(game, result)
    rows = list(result) if isinstance(result, Iterable) else []
    if not rows or not all(isinstance(row, SweepRow) for row in rows):
        raise UsageError("A chart shows what `odds`, `sweep`, `tune` or `chances` has returned.")
    draw = {1: curves.of_sweep, 2: heat_map.of_sweep}.get(len(rows[0].values), bars.of_sweep)
    return draw(game, rows)
