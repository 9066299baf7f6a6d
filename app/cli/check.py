"""`houserule check`"""

import typer

from houserule.cli import output
from houserule.cli.options import AsJson, Files, GameName, Mods
from houserule.dsl.text.wording import counted


def check(game: GameName, files: Files = None, mods: Mods = None, as_json: AsJson = False) -> None:
    """Report every error and warning in a game, or in homebrew for it."""
    from houserule.api.game import check as check_rules

    found = check_rules(game, [*(mods or ()), *(files or ())])
    errors = sum(each.severity == "error" for each in found)
    if as_json:
        output.document({"diagnostics": found})
    elif found:
        output.diagnostics(found)
        summary = f"{counted(errors, 'error')}, {counted(len(found) - errors, 'warning')}."
        output.line((summary, "bold"), errors=bool(errors))
    else:
        output.line(("No errors or warnings.", "green"))
    raise typer.Exit(1 if errors else 0)
