"""`houserule show`"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli import output
from houserule.cli.options import AsJson, GameName, Mods, loaded
from houserule.dsl.wording import capital, listed, spaced

if TYPE_CHECKING:
    from houserule.api.listing import Entry, Group
    from houserule.api.showing import Reading
    from houserule.dsl.english.phrases import Passage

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
    from houserule.api.listing import contents, group_called
    from houserule.api.showing import describe

    found, typed = loaded(game, mods), " ".join(name or ())
    group = group_called(found, typed) if typed else None
    groups = contents(found, group) if group or not typed else ()
    # A stat may share its name with a group, and then both are meant.
    named = any(entry.name == typed for each in contents(found) for entry in each.entries)
    readings = describe(found, typed) if named or not groups else ()
    if as_json:
        output.document(
            {"game": found.name, "mods": found.mods, "groups": groups, "readings": readings}
        )
        return
    if not typed:
        output.line((" + ".join((found.title, *found.mods)), "bold"))
    for listing in groups:
        if not typed:
            output.line()
        _group(listing, in_brief=not typed)
    for index, reading in enumerate(readings):
        if index or groups:
            output.line()
        _reading(reading)
    if not typed:
        output.line()
        output.paragraph("Add one of these names to the command to read its rules.", style="dim")


def _group(group: Group, in_brief: bool) -> None:
    output.line((capital(spaced(group.name)), "bold"))
    if group.name in _NOTES:
        output.paragraph(_NOTES[group.name], 2, "dim")
    if not group.entries:
        output.line("  This game has none.")
    width = min(_WIDEST_NAME, max((len(entry.name) for entry in group.entries), default=0))
    for entry in group.entries:
        if group.name == "tests":
            output.paragraph(entry.title, 2)
            continue
        first, more, _ = entry.about.partition(". ")
        about = f"{first}." if more and in_brief else entry.about
        lines = [about or entry.title, *filter(None, [_particulars(entry)])]
        _row(entry.name, width, lines)


def _row(name: str, width: int, lines: list[str]) -> None:
    import shutil
    import sys
    import textwrap

    room = max(30, min(100, shutil.get_terminal_size().columns - 1) - width - 4)
    for text, style in zip(lines, ("", "dim"), strict=False):
        for part in textwrap.wrap(text, room) if sys.stdout.isatty() else [text]:
            output.line("  ", (name.ljust(width), "cyan"), "  ", (part, style))
            name = ""


def _particulars(entry: Entry) -> str:
    said = [f"In {entry.owner}."] * (entry.owner not in ("", entry.name))
    said += ["For creatures."] * (entry.word == "tag of creatures")
    said += [f"Has {listed(entry.fields)}."] * (entry.fields not in ((), ("actor",)))
    said += [f"Outcomes: {', '.join(entry.outcomes)}."] * bool(entry.outcomes)
    return " ".join(said)


def _reading(reading: Reading) -> None:
    entry = reading.entry
    kind = ", ".join((f"{entry.word} {entry.name}", *reading.tags))
    output.line((entry.title, "bold"), (f"  ({kind})", "dim"))
    if entry.about:
        output.paragraph(entry.about, style="italic")
    if reading.stats:
        output.line()
        output.paragraph(
            "   ".join(f"{title}: {value}" for title, value in reading.stats), 2, "bold"
        )
    if reading.traits or reading.picks or reading.rules:
        output.line()
    for trait in reading.traits:
        output.line("  ", (trait.entry.title, "cyan"))
        if trait.entry.about and not trait.rules:
            output.paragraph(trait.entry.about, 4, "italic")
        _passages(trait.rules, 4)
    for pick in reading.picks:
        output.paragraph(pick, 2)
    _passages((*reading.rules, *reading.telling), 2)
    if particulars := _particulars(entry):
        output.line()
        output.paragraph(particulars, 2, "dim")
    for source in reading.sources:
        output.line()
        output.line((f"{source.file}:{source.line}", "dim"))
        for row in source.text.split("\n"):
            output.line((f"  {row}".rstrip(), "green"))


def _passages(passages: Iterable[Passage], indent: int, mark: str = "") -> None:
    for each in passages:
        output.paragraph(mark + each.text, indent)
        _passages(each.steps, indent + 2, "- ")
