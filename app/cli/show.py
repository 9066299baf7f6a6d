"""`houserule show`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli import output
from houserule.cli.charts import hanging
from houserule.cli.description import particulars, print_reading
from houserule.cli.options import AsJson, GameName, Mods, loaded
from houserule.dsl.english.phrases import first_sentence
from houserule.dsl.text.wording import bare, capital, spaced

if TYPE_CHECKING:
    from houserule.api.listing import Group

_WIDEST_NAME = 20
_NOTES = {
    "events": "Write rules on them with `before`, `after` or `instead of`. Actions are events too.",
    "rolls": "Write rules `on` or `after` them. Each also has total, natural, die, dice and faces.",
    "attributes": "Every creature has these, as in `my side`.",
    "relations": "Words for creatures in any game, as in `every standing enemy`.",
}


def show(
    game: GameName,
    name: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]", help="One thing, or a group such as `events`."),
    ] = None,
    mods: Mods = None,
    as_json: AsJson = False,
) -> None:
    """List what a game holds, or read one thing back in plain English."""
    from houserule.api.game import full_title
    from houserule.api.listing import contents, group_called
    from houserule.api.showing import describe, up_to_date

    found, typed = loaded(game, mods), " ".join(name or ())
    group = group_called(found, typed) if typed else None
    groups = up_to_date(found, contents(found, group)) if group or not typed else ()
    # A stat may share its name with a group, and then both are meant.
    named = any(entry.name == typed for each in contents(found) for entry in each.entries)
    readings = describe(found, typed) if named or not groups else ()
    if as_json:
        output.document(
            {"game": found.name, "mods": found.mods, "groups": groups, "readings": readings}
        )
        return
    if not typed:
        output.line((full_title(found), "bold"))
    for listing in groups:
        if not typed:
            output.line()
        _group(listing, in_brief=not typed)
    for index, reading in enumerate(readings):
        if index or groups:
            output.line()
        print_reading(reading)
    if not typed:
        output.line()
        output.paragraph("Add one of these names to the command to read its rules.", style="dim")


def _group(group: Group, in_brief: bool) -> None:
    output.line((capital(spaced(group.name)), "bold"))
    if group.name in _NOTES:
        output.paragraph(_NOTES[group.name], 2, "dim")
    if not group.entries:
        output.line("  This game has none.")
    width = min(_WIDEST_NAME, max((len(bare(entry.name)) for entry in group.entries), default=0))
    for entry in group.entries:
        if group.name == "tests":
            output.paragraph(entry.title, 2)
            continue
        about = first_sentence(entry.about) if in_brief else entry.about
        hanging(["  ", (bare(entry.name).ljust(width), "cyan"), "  "], about or entry.title)
        if more := particulars(entry):
            hanging([" " * (width + 4)], (more, "dim"))
