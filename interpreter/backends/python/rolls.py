"""The ways a roll reaches its handler. Each gives lines that set `total`, and `faces` if named."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Roll

# Given the roll, its printed arguments, the names of its results, and where in the code it is.
Style = Callable[[Roll, Sequence[str], str, str | None, str], list[str]]


def _from_faces(call: str, total: str, faces: str | None) -> list[str]:
    return [f"{faces} = {call}", f"{total} = sum({faces})"] if faces else [f"{total} = sum({call})"]


def told(roll: Roll, args: Sequence[str], total: str, faces: str | None, here: str) -> list[str]:
    if roll.chosen:
        return [f"{total} = CHOOSER.face({args[0]})"]
    if not roll.shown:
        return [f"{total} = STORY.draw({args[0]})"]
    return _from_faces(f"STORY.throw({', '.join(args[:4])})", total, faces)


def sampled(roll: Roll, args: Sequence[str], total: str, faces: str | None, here: str) -> list[str]:
    """One plain die, which most rolls are, is drawn in line."""
    general = f"faces_of({', '.join(args[:4])})"
    if faces or not fold.equals(roll.count, 1) or roll.explodes is not fold.FALSE:
        return _from_faces(general, total, faces)
    plain = f"floor(random() * {args[0]}) + 1"
    if fold.equals(roll.advantage, 0):
        return [f"{total} = {plain}"]
    return [f"{total} = one_die({args[0]}, t) if (t := {args[2]}) else {plain}"]


def enumerated(
    roll: Roll, args: Sequence[str], total: str, faces: str | None, here: str
) -> list[str]:
    if roll.chosen:
        return [f"{total} = WALK.choose({here}, {args[0]})"]
    dice = ", ".join((here, *args[:4]))
    if faces:
        return _from_faces(f"WALK.faces({dice})", total, faces)
    return [f"{total} = WALK.sum({dice}, {args[4] if roll.cut else None})"]
