"""`houserule fmt`"""

from collections import Counter
from typing import Annotated

import typer

from houserule.cli import output
from houserule.cli.options import AsJson
from houserule.dsl.text.wording import counted

_SAID = {
    "formatted": "formatted",
    "untidy": "to format",
    "tidy": "already tidy",
    "refused": "left alone because of errors",
}


def fmt(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Rule files, or folders of them.")
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file needs formatting.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Lay rule files out in the one style, keeping their comments and their meaning."""
    from houserule.api.formatting import format_files

    results = format_files(files, check=check)
    counts = Counter[str](each.status for each in results)
    if as_json:
        output.document({"files": results})
    else:
        for each in results:
            output.flush()
            output.diagnostics(each.diagnostics)
            if each.status == "formatted":
                output.line(("Formatted ", "green"), each.file)
            elif each.status == "untidy":
                output.line(("Needs formatting: ", "yellow"), each.file)
        parts = [f"{counted(counts[k], 'file')} {said}" for k, said in _SAID.items() if counts[k]]
        output.line((", ".join(parts) + ".", "bold"))
        if counts["untidy"]:
            output.line("To format them, run this again without --check.")
    raise typer.Exit(1 if counts["untidy"] or counts["refused"] else 0)
