"""`houserule serve`"""

from typing import Annotated

import typer

from houserule.cli import extras, output


def serve(
    folder: Annotated[
        str, typer.Argument(metavar="[FOLDER]", help="Where homebrew is kept. By default, here.")
    ] = ".",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any port that is free.")
    ] = 8620,
    no_open: Annotated[
        bool, typer.Option("--no-open", help="Print the address, and open no browser.")
    ] = False,
) -> None:
    """Open the workbench in a browser: write a rule, and see at once what it does."""
    extras.require("web", "nicegui", purpose="The workbench")
    from houserule.web import server
    from houserule.web.folder import Folder

    home = Folder.at(folder)

    def ready(address: str) -> None:
        output.line("The workbench is at ", (address, "bold cyan"))
        output.line(f"It saves to {home.root}. Press Ctrl-C to stop it.")
        output.flush()
        if not no_open:
            _open_browser(address)

    with server.listen(port) as listener:
        server.run(home, listener, ready)


def _open_browser(address: str) -> None:
    import threading
    import webbrowser

    # Some browsers keep the caller waiting until they are closed.
    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
