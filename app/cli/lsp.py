"""`houserule lsp`"""

from typing import Annotated

import typer

from houserule.cli.extras import require
from houserule.cli.options import Mods


def lsp(
    game: Annotated[
        str, typer.Option("--game", metavar="GAME", help="The game for files that do not name one.")
    ] = "",
    mods: Mods = None,
    # Some editors add this to every server's command.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,
) -> None:
    """Run the language server, which an editor talks to on standard input and output."""
    require("lsp", "pygls", purpose="The language server")
    from houserule.lsp.server import serve

    raise typer.Exit(serve(game, mods or []))
