"""Tries out the lines that messages would offer, since one that parses may still be nonsense.

Only the declarations that hold such a line are parsed again. All the lines are tried in one check.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from attrs import evolve

from houserule.dsl.checker.environment.names import Revisions
from houserule.dsl.checker.revising import checked
from houserule.dsl.mods.layers import Layer
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.lexer import Line, lines_of, nest
from houserule.dsl.syntax.parser import parse
from houserule.dsl.text.diagnostics import Diagnostic, Report
from houserule.dsl.text.source import Source


def errors_with(layers: Sequence[Layer], texts: Mapping[Line, str]) -> dict[Line, list[Diagnostic]]:
    """The errors that each of these lines would have, if it had that text."""
    mended = [
        evolve(layer, files=tuple(part for file in layer.files for part in _mended(file, texts)))
        for layer in layers
    ]
    before = Report()
    before.add(*(each for layer in mended for file in layer.files for each in file.diagnostics))
    report = checked(mended, before, Revisions())[1].report
    errors: dict[tuple[str, int], list[Diagnostic]] = {}
    for each in report.diagnostics:
        if each.severity == "error":
            errors.setdefault((each.file, each.line), []).append(each)
    return {line: errors.get((line.source.path, line.span.line), []) for line in texts}


def _mended(file: t.File, texts: Mapping[Line, str]) -> tuple[t.File, ...]:
    """The file without the declarations that change, and then a file of just those."""
    source = file.source
    lines = sorted((line for line in texts if line.source is source), key=lambda x: x.span.start)
    if not lines:
        return (file,)
    starts = [source.text.rfind("\n", 0, top.span.start) + 1 for top in nest(lines_of(source))]
    changed = {bisect_right(starts, line.span.start) for line in lines}
    rows = source.text.split("\n")
    offset = 0
    for index, row in enumerate(rows):
        rows[index] = row * (bisect_right(starts, offset) in changed)
        offset += len(row) + 1
    for line in lines:
        span, more = line.span, line.span.text.count("\n")
        indent = span.line_text[: span.column - 1]
        rows[span.line - 1 : span.line + more] = [indent + texts[line], *[""] * more]
    kept = (d for d in file.declarations if bisect_right(starts, d.span.start) not in changed)
    lost = file.lost_names - {word.text for line in lines for word in line.words}
    rest = evolve(file, declarations=tuple(kept), diagnostics=(), lost_names=lost)
    return rest, parse(Source(source.path, "\n".join(rows)))
