"""`houserule book`"""

from pathlib import Path
from typing import Annotated

import typer

from houserule.cli import output
from houserule.cli.options import GameName, Mods, loaded
from houserule.dsl.text.diagnostics import UsageError

_PAGES = (".html", ".htm")


def book(
    game: GameName,
    file: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FILE.html", help="Where to write it, or - to print it."
        ),
    ],
    mods: Mods = None,
) -> None:
    """Write the rules as this table plays them, as one page to read or print."""
    from houserule.book import rulebook

    path = Path(file)
    if file != "-" and path.suffix.lower() not in _PAGES:
        is_pdf = path.suffix.lower() == ".pdf"
        hint = " For a PDF, open that in a browser and print it." * is_pdf
        is_file = path.name and not path.is_dir()
        likely = path.with_suffix(".html") if is_file else path / "book.html"
        raise UsageError(f"The book is a web page, so give a name such as `{likely}`.{hint}")
    page = rulebook(loaded(game, mods))
    if file == "-":
        # Whatever the terminal's encoding, the page stays what its head says that it is.
        print(page.encode("ascii", "xmlcharrefreplace").decode(), end="")
        return
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"`{path}` cannot be written: {error.strerror}.") from None
    output.line(f"Wrote {path}. Open it in a browser to read or print it.")
