"""The arguments and options that several commands share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli import output
from houserule.dsl.text.diagnostics import UsageError

if TYPE_CHECKING:
    from houserule.api.game import Game
    from houserule.api.pictures.saving import Result

GameName = Annotated[
    str,
    typer.Argument(metavar="GAME", help="A shipped game, or the path of a game's file or folder."),
]
# Without its quotes a line-up comes as several words, which are put together again.
LineupWords = Annotated[
    list[str],
    typer.Argument(metavar="LINEUP", help='Who fights, in quotes: "NAME(TRAIT), NAME vs 3 NAME".'),
]
Files = Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Homebrew or mods.")]
Mods = Annotated[
    list[str] | None,
    typer.Option(
        "--with", metavar="MOD", help="Add a mod or homebrew, by name or path. Repeatable."
    ),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same result.")]
TACTICS = "tactics"
Play = Annotated[
    str,
    typer.Option(
        metavar="STYLE",
        help="How the sides choose: tactics, spread, good, good:TRAIT or best. "
        "One for all, or one a side.",
    ),
]
Exact = Annotated[bool, typer.Option("--exact", help="Solve it, or say that it is too big.")]
Fights = Annotated[int | None, typer.Option(metavar="N", help="Sample this many fights.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="How many cores to use. All, unless given.")
]
Dask = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
]
Chart = Annotated[
    str | None, typer.Option(metavar="FILE", help="Draw a picture too, as a .png or .svg file.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else.")]


def loaded(game: str, mods: list[str] | None) -> Game:
    """Load a game, and pass on its warnings."""
    from houserule.api.game import load

    found = load(game, mods or ())
    output.diagnostics(found.warnings)
    return found


def jobs_or_all(jobs: int | None) -> int:
    from houserule.api.workers import cores

    return cores() if jobs is None else jobs


def check_chart(file: str | None) -> None:
    """Before any work."""
    if file is not None:
        from houserule.api.pictures.saving import checked_path
        from houserule.cli.extras import require

        require("charts", "matplotlib", purpose="A chart")
        checked_path(file)


def save_chart(game: Game, result: Result, file: str) -> None:
    """After the result is printed, so nothing more may go to standard output."""
    output.flush()
    try:
        game.chart(result, file)
    except UsageError as error:
        output.failure(error, as_json=False)
        raise typer.Exit(2) from None
    output.line(f"The chart is in {file}.", errors=True)
