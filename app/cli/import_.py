"""`houserule import`"""

from pathlib import Path
from typing import Annotated

import typer

from houserule.cli import output
from houserule.cli.options import AsJson, GameName, Mods
from houserule.dsl.text.diagnostics import RulesError
from houserule.dsl.text.wording import counted


def import_(
    game: GameName,
    sheet: Annotated[str, typer.Argument(metavar="FILE", help="A .csv, .tsv or .xlsx sheet.")],
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="The kind of creature that each row is."),
    ] = None,
    file: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="By default, the sheet's name with .rules, here."
        ),
    ] = None,
    mods: Mods = None,
    tab: Annotated[
        str | None, typer.Option("--tab", metavar="NAME", help="Which tab of a workbook to read.")
    ] = None,
    keep_both: Annotated[
        bool,
        typer.Option("--keep-both", help="Rename a creature that the game has, not replace it."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Write over the file if it is there.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Turn a spreadsheet of creatures into rules."""
    from houserule.api.importing.importer import import_sheet
    from houserule.api.shell import as_typed

    try:
        made = import_sheet(
            game,
            sheet,
            kind=kind,
            mods=mods or (),
            output=file or f"{Path(sheet).stem}.rules",
            tab=tab,
            keep_both=keep_both,
            force=force,
        )
    except RulesError as error:
        output.diagnostics(error.diagnostics)
        errors = [each for each in error.diagnostics if each.severity == "error"]
        output.line(f"{counted(len(errors), 'error')}. Nothing was written.", errors=True)
        if as_json:
            found = error.diagnostics
            output.document({"error": errors[0].message, "creatures": [], "diagnostics": found})
        raise typer.Exit(1) from None
    output.diagnostics(made.diagnostics)
    if as_json:
        output.document(made)
        return
    path = made.file or ""
    count = counted(len(made.creatures), "creature")
    output.line(("Wrote ", "green"), (path, "bold"), f": {count}. In a line-up, write:")
    output.paragraph(", ".join(made.creatures), indent=2)
    output.line()
    output.line("Try:")
    added = [word for mod in (*(mods or ()), path) for word in ("--with", mod)]
    lineup = f'"{made.creatures[0]} vs {made.creatures[-1]}"'
    output.line((f"  houserule fight {as_typed(game)} {lineup} {as_typed(*added)}", "cyan"))
