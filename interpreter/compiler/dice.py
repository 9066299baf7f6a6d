"""The one door for chance. Nothing else in the compiler writes code that draws a random number."""

from __future__ import annotations

from typing import NamedTuple

from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.procedures import here
from houserule.interpreter.compiler.unit import Frame, Mode


class Handful(NamedTuple):
    die: Code
    dice: Code = c.ONE
    # How many more times it is all thrown. Above 0 the highest counts, and below 0 the lowest.
    lean: Code = c.ZERO
    explodes: Code = c.FALSE


def throw(
    frame: Frame, dice: Handful, with_faces: bool, cut: Code | None = None
) -> tuple[Code, Code]:
    """The sum and, if asked for, the faces from highest to lowest.

    With `cut`, all that matters is whether the sum reaches it, which spares the solver work.
    """
    unit, out = frame.unit, frame.out
    if unit.told or with_faces:
        door = {Mode.TOLD: "STORY.throw", Mode.FAST: "faces_of", Mode.BRANCHING: "WALK.faces"}
        place = [here(frame)] * (unit.mode is Mode.BRANCHING)
        (faces,) = out.effect(c.call(door[unit.mode], *place, *dice).text)
        return out.keep(c.call("sum", faces)), faces
    if unit.mode is Mode.BRANCHING:
        thrown = c.call("WALK.sum", here(frame), *dice, cut or Code("None"))
    elif dice.dice.const == 1 and dice.explodes.const == 0:
        dice = dice._replace(die=out.keep(dice.die) if dice.lean.const != 0 else dice.die)
        plain = Code(f"floor(random() * {dice.die}) + 1")
        better = c.extreme(True, Code("random()"), Code("random()"))
        leaning = c.choose(
            c.compare("==", dice.lean, c.ONE),
            Code(f"floor({better} * {dice.die}) + 1"),
            Code(f"faces_of({dice.die}, 1, {dice.lean}, 0)[0]"),
        )
        thrown = c.choose(dice.lean, leaning, plain)
    else:
        thrown = c.call("sum", c.call("faces_of", *dice))
    return out.effect(thrown.text)[0], Code("()", None, True)


def drawn(frame: Frame, items: Code, count: Code | None, none: Code) -> Code:
    """One of the items at random, or with `count`, that many in the order that they came in."""
    out = frame.out
    if count is None:
        found = out.variable(none)
        for _ in out.when(items):
            out.assign(found, Code(f"{items}[{_index(frame, items)}]"))
        return found._replace(stable=True)
    left = out.keep(Code(f"list(range(len({items})))"))
    with out.times(Code(f"min({count}, len({items}))")):
        out.line(f"del {left}[{_index(frame, left)}]")
    return out.keep(c.call("all_but", items, left))


def _index(frame: Frame, items: Code) -> Code:
    size = c.call("len", items)
    index = frame.out.variable(c.ZERO)
    # Nobody has a d1 to throw.
    for _ in frame.out.when(c.compare(">", size, c.ONE)):
        if frame.unit.told:
            face = frame.out.effect(f"STORY.draw({size})")[0]
        else:
            face = throw(frame, Handful(size), with_faces=False)[0]
        frame.out.assign(index, c.subtract(face, c.ONE))
    return index
