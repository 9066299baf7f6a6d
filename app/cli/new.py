"""`houserule new`"""

from typing import Annotated

import typer

from houserule.cli import output
from houserule.cli.options import AsJson


def new(
    kind: Annotated[
        str,
        typer.Argument(metavar="KIND", help="mod, game, or a kind of trait or creature."),
    ],
    name: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]", help="What to call it.")
    ] = None,
    game: Annotated[
        str | None,
        typer.Option("--for", metavar="GAME", help="By default, the game that has that kind."),
    ] = None,
    file: Annotated[
        str | None,
        typer.Option("-o", "--output", metavar="FILE", help="By default, NAME.rules here."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start homebrew, a mod or a game from a working example with a test."""
    from houserule.api.starters import starter, write_starter

    made = starter(kind, " ".join(name) if name else None, game=game, file=file)
    write_starter(made)
    if as_json:
        output.document(made)
        return
    what = f"the {made.kind} {made.title}" + f", for {made.game}" * (made.kind != "game")
    output.line(("Wrote ", "green"), (made.file, "bold"), f": {what}.")
    output.line()
    output.line("It works as it is. Open it in a text editor, make it your own, and try:")
    for command in made.commands:
        output.line((f"  {command}", "cyan"))
