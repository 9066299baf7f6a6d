"""`houserule validate`"""

from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli import output
from houserule.cli.charts import bar, table
from houserule.cli.options import AsJson, GameName, Mods, loaded
from houserule.cli.output import Piece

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
            "--for", metavar="CHARACTER", help='Judge it for this character: "pc(level=2, grudge)".'
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Judge homebrew by the criteria that the game states."""
    from houserule.api.judging import validate as verdicts

    loaded(game, [*(mods or ()), *files])
    results: list[Verdict] = []
    for verdict in verdicts(game, files, mods=mods or (), holder=holder):
        if not as_json:
            if results:
                output.line()
            print_verdict(verdict)
            output.flush()
        results.append(verdict)
    if as_json:
        output.document({"results": results})
    elif any(each.verdict != "accept" and not each.ruling for each in results):
        output.line()
        output.paragraph(
            'A referee can overrule a verdict with a line in the file: approve NAME "The reason"',
            style="dim",
        )
    raise typer.Exit(0 if all(each.verdict == "accept" for each in results) else 1)


def print_verdict(verdict: "Verdict") -> None:
    style = _STYLES[verdict.verdict]
    place = f"  ({verdict.kind}, {verdict.file}:{verdict.line})"
    output.line((f"{verdict.title}: ", "bold"), (verdict.verdict, f"bold {style}"), (place, "dim"))
    if verdict.ruling:
        output.paragraph(f'The referee has ruled so: "{verdict.ruling}" The criteria say:', 2)
    for reason in verdict.reasons:
        output.paragraph(reason, 2)
    if example := verdict.example:
        output.paragraph(f'For example, in "{example.lineup}":', 2)
        output.paragraph(f"With it: {example.text}" if example.without else example.text, 4)
        if example.without:
            output.paragraph(f"Without: {example.without}", 4)
    for mend in verdict.mends if not verdict.ruling else ():
        output.paragraph(f"Mend: {mend}", 2, "cyan")
    if verdict.win_change is not None:
        _print_worth(verdict, verdict.win_change, style)


def _print_worth(verdict: "Verdict", change: float, style: str) -> None:
    scale = max(abs(change), abs(verdict.ceiling or 0.0), 1e-9)
    # What leans the other way from its limit fills none of the bar.
    length = 0.0 if change * (verdict.ceiling or 0.0) < 0 else abs(change)
    margin = f"+/- {verdict.error * 100:.1f}" if verdict.error > 5e-4 else ""
    rows: list[list[Piece]] = [
        ["Worth", f"{change * 100:+.1f}", bar(length / scale, 24, style), (margin, "dim")]
    ]
    if verdict.ceiling is not None:
        name = "Floor" if verdict.ceiling < 0 else "Ceiling"
        rows.append(
            [
                name,
                f"{verdict.ceiling * 100:+.1f}",
                bar(abs(verdict.ceiling) / scale, 24, "blue"),
                (verdict.ceiling_name, "dim"),
            ]
        )
    table(rows, right=[1])
