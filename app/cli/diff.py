"""`houserule diff`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli import output
from houserule.cli.options import AsJson, GameName, Mods
from houserule.dsl.text.wording import counted, listed

if TYPE_CHECKING:
    from houserule.api.diffing import Collision, Edit, Part

_COLOURS = {"add": "green", "change": "yellow", "replace": "magenta", "remove": "red"}
_LONGEST_PAIR = 60


def diff(
    game: GameName,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="MOD...", help="Mods, by name or path.")
    ] = None,
    mods: Mods = None,
    as_json: AsJson = False,
) -> None:
    """Show what mods add, change, replace and remove, and where they collide."""
    from houserule.api.diffing import diff as compare

    found = compare(game, [*(mods or ()), *(names or ())])
    if as_json:
        output.document(found)
        raise typer.Exit(1 if found.failed else 0)
    for mod in found.mods:
        follows = f", which follows {listed(mod.follows)}" * bool(mod.follows)
        output.line((mod.name, "bold"), follows)
        for edit in mod.edits:
            _edit(edit)
        if not mod.edits:
            output.line("  changes nothing")
        output.line()
    for collision in found.collisions:
        _collision(collision)
    output.flush()
    output.diagnostics(found.diagnostics)
    errors = sum(each.severity == "error" for each in found.diagnostics)
    if found.failed:
        counts = ((len(found.collisions), "collision"), (errors, "error"))
        summary = listed(counted(count, what) for count, what in counts if count)
        output.line(("error: ", "bold red"), f"This does not load: {summary}.", errors=True)
    else:
        output.line(("No collisions.", "green"))
    raise typer.Exit(1 if found.failed else 0)


def _what(edit: Edit) -> str:
    owner, _, name = edit.name.rpartition(".")
    return edit.word if edit.word == name else f"{edit.word} {name}" + f" in {owner}" * bool(owner)


def _edit(edit: Edit) -> None:
    verb = (f"{edit.verb}s", _COLOURS[edit.verb])
    output.line("  ", verb, f" {_what(edit)}", (f"  ({edit.file}:{edit.line})", "dim"))
    if edit.about and not edit.parts:
        output.paragraph(edit.about, 4, "dim")
    for part in edit.parts:
        _part(part)


def _part(part: Part) -> None:
    both = part.old + part.new
    if part.old and part.new and len(both) <= _LONGEST_PAIR and "\n" not in both:
        output.line(f"    {part.name}: ", (part.old, "red"), " -> ", (part.new, "green"))
        return
    headed = bool(part.name) and ("\n" in both or bool(part.old and part.new))
    if headed:
        output.line(f"    {part.name}:")
    named = f"{part.name}: " * (not headed and not both.startswith(part.name))
    for mark, text, colour in (("-", part.old, "red"), ("+", part.new, "green")):
        for row in text.splitlines():
            output.line((f"{'  ' * headed}    {mark} {named}{row}", colour))


def _collision(collision: Collision) -> None:
    fault, other = collision.diagnostic, collision.other
    output.line(("Collision", "bold red"), f" of {other.mod} and {collision.mod}")
    output.line(
        (f"  {other.file}:{other.line}: ", "bold"), f"{other.mod} {other.verb}s {_what(other)}."
    )
    output.line((f"  {fault.file}:{fault.line}: ", "bold"), fault.message)
    for hint in fault.hint.splitlines():
        output.line((f"  {hint}", "cyan"))
    output.line()
