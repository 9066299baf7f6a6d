"""`houserule validate`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from houserule.api import phrasing
from houserule.cli import output
from houserule.cli.charts import bar, table
from houserule.cli.options import AsJson, GameName, Jobs, Mods, loaded
from houserule.cli.output import Piece
from houserule.dsl.text.wording import listed

if TYPE_CHECKING:
    from houserule.interpreter.judging.verdict import Verdict

_STYLES = {"accept": "green", "refer": "yellow", "reject": "red"}


def validate(
    game: GameName,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="The homebrew to judge.")],
    mods: Mods = None,
    holder: Annotated[
        str | None,
        typer.Option(
            "--for", metavar="CHARACTER", help='Judge it for this character: "NAME(TRAIT, STAT=2)".'
        ),
    ] = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Judge homebrew by the criteria that the game states."""
    from houserule.api import judging, workers

    layers = [*(mods or ()), *files]
    loaded(game, layers)
    homebrew = judging.homebrew_of(game, files, mods or (), holder)
    results: list[Verdict] = []
    for verdict in judging.verdicts_on(homebrew, workers.cores() if jobs is None else jobs, None):
        if not as_json:
            if results:
                output.line()
            print_verdict(verdict, game, layers)
            output.flush()
        results.append(verdict)
    left_out = judging.not_judged(homebrew)
    if as_json:
        output.document({"results": results, "not_judged": left_out})
    elif left_out:
        output.line()
        output.paragraph(f"Not judged, since the game has no criteria for it: {listed(left_out)}.")
    raise typer.Exit(0 if all(each.verdict == "accept" for each in results) else 1)


def print_verdict(verdict: "Verdict", game: str = "", mods: Sequence[str] = ()) -> None:
    style = _STYLES[verdict.verdict]
    place = f"  ({verdict.kind}, {verdict.file}:{verdict.line})"
    output.line((f"{verdict.title}: ", "bold"), (verdict.verdict, f"bold {style}"), (place, "dim"))
    for reason in phrasing.grounds(verdict):
        output.paragraph(reason, 2)
    if verdict.example:
        lead, lines = phrasing.illustration(verdict.example)
        output.paragraph(lead, 2)
        for line in lines:
            output.paragraph(line, 4)
    if lines := phrasing.worst_case_lines(verdict, game, mods):
        output.paragraph(lines[0], 2)
        for command in lines[1:]:
            output.line((f"    {command}", "dim"))
    for mend in phrasing.mends(verdict):
        output.paragraph(mend, 2, "cyan")
    worth, limit = phrasing.gauges(verdict)
    if worth:
        margin = f"+/- {worth.margin}, " if worth.margin else ""
        rows = [_row(worth, style, margin + worth.note)]
        rows += [_row(limit, "blue", verdict.ceiling_name)] if limit else []
        table(rows, right=[1])


def _row(gauge: phrasing.Gauge, style: str, note: str) -> list[Piece]:
    return [gauge.name, gauge.change, bar(gauge.filled, 24, style), (note, "dim")]
