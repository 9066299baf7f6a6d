"""`houserule test`"""

from typing import TYPE_CHECKING, Annotated

import attrs
import typer

from houserule.cli import output
from houserule.cli.options import AsJson, Files, Mods
from houserule.cli.story import print_story
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import counted

if TYPE_CHECKING:
    from houserule.api.testing import TestReport


def test(
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="[GAME]", help="A shipped game or a path. Without it, every shipped game."
        ),
    ] = None,
    files: Files = None,
    mods: Mods = None,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List the rules that no test fired.")
    ] = False,
    everything: Annotated[
        bool,
        typer.Option("--all", help="With homebrew, run the tests of what it builds on too."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run the tests written in the language: a game's own, or those of homebrew for it."""
    from houserule.api.game import games
    from houserule.api.testing import TestReport, run_tests

    if mods and not game:
        raise UsageError("Say which game the mods are for: houserule test GAME --with MOD")
    given = [*(mods or ()), *(files or ())]
    parts = [
        run_tests(each, given, everything=everything) for each in ([game] if game else games())
    ]
    report = TestReport(
        tuple(result for part in parts for result in part.results),
        sum(part.rules for part in parts),
        tuple(origin for part in parts for origin in part.unfired),
        tuple(origin for part in parts for origin in part.left_out),
        any(part.borrowed for part in parts),
    )
    failed = sum(not result.passed for result in report.results)
    if as_json:
        counts = {"passed": len(report.results) - failed, "failed": failed}
        output.document(counts | attrs.asdict(report, recurse=False))
    else:
        _print(report, failed, coverage)
    raise typer.Exit(1 if failed else 0)


def _print(report: "TestReport", failed: int, coverage: bool) -> None:
    for result in (result for result in report.results if result.diagnostics):
        verdict = ("passed", "yellow") if result.passed else ("FAILED", "bold red")
        output.line(verdict, f' "{result.name}" ', (f"({result.file}:{result.line})", "dim"))
        print_story(result.events)
        output.flush()
        output.diagnostics(result.diagnostics)
    if coverage:
        for origin in report.unfired:
            output.line(f"{origin.file}:{origin.line}: ", ("never fired: ", "yellow"), origin.name)
        fired = report.rules - len(report.unfired)
        output.line(f"The tests fired {fired} of {counted(report.rules, 'rule')}.")
    for test in report.left_out:
        place = f"({test.file}:{test.line})"
        output.line(("left out", "yellow"), f' "{test.name}" ', (place, "dim"))
    if report.left_out:
        output.line("What is left out names something that a mod has taken away.")
    if report.borrowed and report.results:
        meant = " A failure may be just what it means to change." * bool(failed)
        output.paragraph(f"This has no tests of its own, so the game's ran under it.{meant}")
    if not report.results:
        output.line("There are no tests here. `houserule new` writes a starter that has one.")
    counts = f"{len(report.results) - failed} passed, {failed} failed"
    output.line((counts, "bold red" if failed else "green"))
