"""Prints one thing of a game in plain English, with its source."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from houserule.cli import output
from houserule.dsl.text.wording import bare, listed

if TYPE_CHECKING:
    from houserule.api.listing import Entry
    from houserule.api.showing import Reading
    from houserule.dsl.english.phrases import Passage


def particulars(entry: Entry) -> str:
    said = [f"In {bare(entry.owner)}."] * (entry.owner not in ("", entry.name))
    said += ["For creatures."] * (entry.word == "tag of creatures")
    said += [f"Write it as {entry.name}({', '.join(entry.parameters)})."] * bool(entry.parameters)
    if entry.fields not in ((), ("actor",)):
        words = f"word{'s' * bool(entry.fields[1:])} {listed(entry.fields)}"
        said.append(f"Rules on it can use the {words}.")
    said += [f"Outcomes: {', '.join(entry.outcomes)}."] * bool(entry.outcomes)
    return " ".join(said)


def print_reading(reading: Reading) -> None:
    entry = reading.entry
    kind = ", ".join((f"{entry.word} {bare(entry.name)}", *reading.tags))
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
    if more := particulars(entry):
        output.line()
        output.paragraph(more, 2, "dim")
    for source in reading.sources:
        output.line()
        output.line((f"{source.file}:{source.line}", "dim"))
        for row in source.text.split("\n"):
            output.line((f"  {row}".rstrip(), "green"))


def _passages(passages: Iterable[Passage], indent: int, mark: str = "") -> None:
    for each in passages:
        output.paragraph(mark + each.text, indent)
        _passages(each.steps, indent + 2, "- ")
