"""The kernel for random numbers and dice. It draws just what `random.Random` would."""

from __future__ import annotations

from houserule.dsl.text import limits
from houserule.interpreter.backends.kernel import (
    External,
    Ints,
    Words,
    address_of,
    ints_at,
    words_at,
)
from houserule.interpreter.backends.wasm import support

WORDS = 624
# In bytes: where the draws start, and where they end. A draw is a number of so many bits.
DRAWN, SIZE = 2 * 4 * WORDS, 3 * 4 * WORDS
BITS = 53
UNIT = 2.0**-BITS
# In place of a cut, for a roll that has none.
NO_CUT = -(2**62)
_MASK = 0xFFFFFFFF

GENERATOR: int = 0

# The address of the next draw.
next_draw: int = 0
twists: int = 0
# The faces that the last throw kept.
kept_faces: int = 0


def twist(state: int) -> None:
    raise External


def seed(key: Words, length: int) -> None:
    """MT19937's `init_by_array`."""
    global next_draw
    state, last = words_at(GENERATOR), 19650218
    for at in range(WORDS):
        state[at] = last
        last = (1812433253 * (last ^ (last >> 30)) + at + 1) & _MASK
    at, part, last = 1, 0, state[0]
    mixing = length if length > WORDS else WORDS
    for turn in range(mixing + WORDS - 1):
        if turn < mixing:
            last = ((state[at] ^ ((last ^ (last >> 30)) * 1664525)) + key[part] + part) & _MASK
            part = part + 1 if part + 1 < length else 0
        else:
            last = ((state[at] ^ ((last ^ (last >> 30)) * 1566083941)) - at) & _MASK
        state[at] = last
        at = at + 1 if at + 1 < WORDS else 1
    state[0] = 0x80000000
    next_draw = GENERATOR + SIZE


def refill() -> None:
    global next_draw, twists
    twist(GENERATOR)
    next_draw, twists = GENERATOR + DRAWN, twists + 1


def random() -> float:
    global next_draw
    if next_draw == GENERATOR + SIZE:
        refill()
    next_draw += 8
    return float(ints_at(next_draw - 8)[0]) * UNIT


def one_die(sides: int, advantage: int) -> int:
    best = int(random() * float(sides))
    for _ in range(advantage if advantage > 0 else 0 - advantage):
        other = int(random() * float(sides))
        best = other if (other > best) == (advantage > 0) else best
    return best + 1


def throw(sides: int, count: int, advantage: int, explodes: bool, with_faces: bool) -> int:
    """As `runtime/dice.py`. Gives the sum, or -1 if there came to be too many dice."""
    global kept_faces
    room = count if with_faces and count > 0 else 0
    faces, best, best_total = support.new_list(room), support.new_list(room), -1
    for _ in range(1 + (advantage if advantage > 0 else 0 - advantage)):
        total = _throw_once(sides, count, explodes, faces)
        if total < 0:
            return total
        if best_total < 0 or (total > best_total if advantage > 0 else total < best_total):
            faces, best, best_total = best, faces, total
    for index in range(3, 2 + best[0]):
        at, face = index, best[index]
        while at > 2 and best[at - 1] < face:
            best[at] = best[at - 1]
            at -= 1
        best[at] = face
    kept_faces = address_of(best)
    return best_total


def _throw_once(sides: int, count: int, explodes: bool, faces: Ints) -> int:
    support.poll()
    total, thrown = 0, 0
    for die in range(count):
        is_again, before = False, total
        while True:
            face = int(random() * float(sides)) + 1
            total, thrown = total + face, thrown + 1
            if is_again and thrown > limits.DICE_IN_A_THROW:
                return -1
            is_again = explodes and face == sides
            if not is_again:
                break
        if faces[1]:
            faces[2 + die] = total - before
    faces[0] = count if faces[1] else 0
    return total
