"""How often a fight passes through each node of its chain, on average.

Probability is poured in at the start and flows along the edges. Fights mostly run downhill, so the
nodes fall into small groups that can lead back to one another. Each group is solved once, when all
that flows into it is known. One pass thus gives the chance of every ending, and the length too.

The edges of node `n` are at every second index `e` from `first[n]` up to `last[n]`. Each leads to
`targets[e]`, with the chance `chances[e + 1]`.
"""

from __future__ import annotations

from houserule.dsl.text import limits
from houserule.interpreter.backends.kernel import Floats, Ints, poll

START, UNKNOWN = 0, 1
# The bits of a node's kind. A state lies between slots. One between rounds opens one once it is
# played. The edges of a choice are its options.
(
    STATE,
    BETWEEN_ROUNDS,
    OPENS_ROUND,
    ENDING,
    AFTERMATH,
    FATES,
    UNPLAYED,
    STALEMATE,
    ENDLESS,
    CHOICE,
) = (1 << bit for bit in range(10))

# Only a chain of up to so many nodes is solved in fractions too.
MOST_IN_FRACTIONS = 20_000
# A play of a slot counts once more for each so many steps.
STEPS_IN_A_PLAY = 64
# Stopping at a roll costs about as much as a few plays, so it only pays after this many branches.
WORTH_MEETING = 8
MOST_WANDERED = 100_000
MOST_TO_ELIMINATE = 120
DIVERGES = -1.0
# A chance under this is less than the rounding of the others.
NEGLIGIBLE = 1e-13
# How stalemates are timed: see `stalemate.py`.
FIRST_LOOK, BETWEEN_LOOKS, GRACE, SIGHTINGS = 20, 5, 10, 3
LAST_CHANCE = limits.ROUNDS - GRACE - BETWEEN_LOOKS

_DONE = 1 << 40
_MOST_SWEEPS = 3_000


def next_look(round: int) -> int:
    look = (round + BETWEEN_LOOKS - 1) // BETWEEN_LOOKS * BETWEEN_LOOKS
    return look if look > FIRST_LOOK else FIRST_LOOK


def called_off_after(round: int) -> int:
    """The last round of a fight that has been a stalemate since the end of this one."""
    last_round = next_look(round) + GRACE
    return last_round if last_round < limits.ROUNDS else limits.ROUNDS


def ending(winner: int) -> int:
    """The kind of a state in which the fighting has stopped. It has the winner above its bits."""
    return UNPLAYED | STATE | ENDING | AFTERMATH | (winner + 1) << 16


def winner_in(kind: int) -> int:
    return (kind >> 16) - 1


def once_played(kind: int) -> int:
    return kind & (-1 - UNPLAYED) | (OPENS_ROUND if kind & BETWEEN_ROUNDS else 0)


def count_of(count: int, kinds: Ints, kind: int) -> int:
    found = 0
    for node in range(count):
        found += (kinds[node] & kind) != 0
    return found


def total(count: int, kinds: Ints, kind: int, shares: Floats) -> float:
    found = 0.0
    for node in range(count):
        if kinds[node] & kind:
            found += shares[node]
    return found


def select(count: int, kinds: Ints, kind: int, found: Ints) -> None:
    size = 0
    for node in range(count):
        if kinds[node] & kind:
            found[size] = node
            size += 1


def find_groups(
    count: int, first: Ints, last: Ints, targets: Ints, kinds: Ints,
    cut: int, order: Ints, starts: Ints, low: Ints, work: Ints,
) -> int:  # fmt: skip
    """Tarjan's strongly connected components, ignoring edges into nodes of the kind `cut`.

    Group `g` is `order[starts[g]:starts[g + 1]]`, after all those that it leads to. `low` starts at
    0. `work` has room for four numbers a node: the open nodes, and then the path.
    """
    groups, placed, height = 0, 0, 0
    for root in range(count):
        top, entering = count, -1 if low[root] else root
        while entering >= 0 or top > count:
            if entering >= 0:
                poll()
                work[height] = entering
                height += 1
                low[entering] = height
                work[top] = entering
                work[top + 1] = first[entering]
                work[top + 2] = height
                top, entering = top + 3, -1
            node, edge = work[top - 3], work[top - 2]
            while edge < last[node] and entering < 0:
                other = targets[edge]
                edge += 2
                if cut and kinds[other] & cut:
                    continue
                if not low[other]:
                    entering = other
                elif low[other] < low[node]:
                    low[node] = low[other]
            work[top - 2] = edge
            if entering >= 0:
                continue
            top -= 3
            if low[node] == work[top + 2]:
                starts[groups] = placed
                groups += 1
                for at in range(work[top + 2] - 1, height):
                    order[placed] = work[at]
                    low[work[at]] = _DONE
                    placed += 1
                height = work[top + 2] - 1
            elif low[node] < low[work[top - 3]]:
                low[work[top - 3]] = low[node]
    starts[groups] = placed
    return groups


def mark_endless(
    groups: int, first: Ints, last: Ints, targets: Ints, kinds: Ints, order: Ints, starts: Ints
) -> int:
    """Mark the nodes from which no way leads to an end, or to what is not known. Gives how many."""
    found = 0
    for group in range(groups):
        is_endless = True
        for at in range(starts[group], starts[group + 1]):
            kinds[order[at]] |= ENDLESS
        for at in range(starts[group], starts[group + 1]):
            node = order[at]
            is_endless = is_endless and first[node] < last[node]
            edge = first[node]
            while is_endless and edge < last[node]:
                is_endless = (kinds[targets[edge]] & ENDLESS) != 0
                edge += 2
        for at in range(starts[group], starts[group + 1]):
            found += is_endless
            kinds[order[at]] ^= 0 if is_endless else ENDLESS
    return found


def pour(
    groups: int, first: Ints, last: Ints, targets: Ints, chances: Floats, kinds: Ints,
    order: Ints, starts: Ints, growth: float, budget: int,
    visits: Floats, place: Ints, work: Floats,
) -> float:  # fmt: skip
    """Gives how much was still going round when the work was cut short, or DIVERGES.

    What leaves a node that opens a round is multiplied by `growth`. `visits` and `place` start at
    0. `work` has room for a number a node, or for the square of MOST_TO_ELIMINATE.
    """
    visits[START] = 1.0
    lost = 0.0
    for group in range(groups - 1, -1, -1):
        poll()
        start, size, inflow = starts[group], starts[group + 1] - starts[group], 0.0
        for at in range(size):
            place[order[start + at]] = at + 1
            inflow += visits[order[start + at]]
        if inflow and size > MOST_TO_ELIMINATE:
            left = _push_round(
                first, last, targets, chances, kinds, order, start, size, growth, budget,
                visits, place, work,
            )  # fmt: skip
            if left < 0.0:
                return DIVERGES
            lost += left
        elif inflow and not _eliminate(
            first, last, targets, chances, kinds, order, start, size, growth, visits, place, work
        ):
            return DIVERGES
        for at in range(size if inflow else 0):
            node = order[start + at]
            share = visits[node] * growth if kinds[node] & OPENS_ROUND else visits[node]
            for edge in range(first[node], last[node], 2):
                if not place[targets[edge]]:
                    visits[targets[edge]] += share * chances[edge + 1]
        for at in range(size):
            place[order[start + at]] = 0
    return lost


def _eliminate(
    first: Ints, last: Ints, targets: Ints, chances: Floats, kinds: Ints, order: Ints,
    start: int, size: int, growth: float, visits: Floats, place: Ints, links: Floats,
) -> bool:  # fmt: skip
    """Gaussian elimination. Each node in turn is bypassed, and then its visits are read back."""
    for at in range(size * size):
        links[at] = 0.0
    for row in range(size):
        node = order[start + row]
        scale = growth if kinds[node] & OPENS_ROUND else 1.0
        for edge in range(first[node], last[node], 2):
            if place[targets[edge]]:
                links[row * size + place[targets[edge]] - 1] += chances[edge + 1] * scale
    for row in range(size - 1, -1, -1):
        node, leaves = order[start + row], 1.0 - links[row * size + row]
        if leaves <= 0.0:
            return False
        visits[node] /= leaves
        for other in range(row):
            visits[order[start + other]] += visits[node] * links[row * size + other]
            into = links[other * size + row] / leaves
            links[other * size + row] = into
            for column in range(row if into else 0):
                links[other * size + column] += into * links[row * size + column]
    for row in range(size):
        for other in range(row):
            visits[order[start + row]] += visits[order[start + other]] * links[other * size + row]
    return True


def _push_round(
    first: Ints, last: Ints, targets: Ints, chances: Floats, kinds: Ints, order: Ints,
    start: int, size: int, growth: float, budget: int, visits: Floats, place: Ints, left: Floats,
) -> float:  # fmt: skip
    """For a big group: keep passing on what is in it until next to nothing is left."""
    inflow = 0.0
    for at in range(size):
        left[at] = visits[order[start + at]]
        inflow += left[at]
        visits[order[start + at]] = 0.0
    remains = inflow
    for _ in range(_MOST_SWEEPS):
        for at in range(size):
            node, share = order[start + at], left[at]
            visits[node] += share
            left[at] = 0.0
            share *= growth if kinds[node] & OPENS_ROUND else 1.0
            for edge in range(first[node], last[node] if share else 0, 2):
                budget -= 1
                if place[targets[edge]]:
                    left[place[targets[edge]] - 1] += share * chances[edge + 1]
        poll()
        remains = 0.0
        for at in range(size):
            remains += left[at]
        if remains > inflow * 1e12:
            return DIVERGES
        if remains < 1e-19 or remains < inflow * 1e-17 or budget < 0:
            break
    return remains


def pour_by_rounds(
    count: int, first: Ints, last: Ints, targets: Ints, chances: Floats, kinds: Ints,
    order: Ints, draws: Ints, round: int, budget: int, may_circle: bool,
    visits: Floats, now: Floats, waiting: Floats, found: Floats,
) -> bool:  # fmt: skip
    """One round at a time, up to the limit. False if that takes more than the budget.

    `order` is from `find_groups`, cut where a round opens. `draws` says where such a node leads if
    the fight is a draw there. `found` gets the mean number of rounds, and the chance to reach the
    limit. If it `may_circle`, a `while` can lead back to a node within one round.
    """
    now[START] = 1.0
    found[0] = float(round)
    going_on = 0.0
    while True:
        for at in range(count - 1, -1, -1):
            node, share = order[at], now[order[at]]
            if not share:
                continue
            now[node] = 0.0
            visits[node] += share
            if kinds[node] & STALEMATE:
                found[0] += share * float(called_off_after(round) - round)
            for edge in range(first[node], last[node], 2):
                budget -= 1
                if kinds[targets[edge]] & OPENS_ROUND:
                    waiting[targets[edge]] += share * chances[edge + 1]
                    going_on += share * chances[edge + 1]
                else:
                    now[targets[edge]] += share * chances[edge + 1]
        poll()
        budget -= count // 4
        if may_circle and _sum(count, now) > 1e-19:
            if budget < 0:
                return False
            continue
        if going_on < NEGLIGIBLE / 100.0 or budget < 0:
            return going_on < NEGLIGIBLE / 100.0
        is_over = round >= limits.ROUNDS
        for node in range(count):
            if waiting[node]:
                now[draws[node] if is_over else node] += waiting[node]
                waiting[node] = 0.0
        found[1 if is_over else 0] += going_on
        round, going_on = round + 1, 0.0


def _sum(count: int, shares: Floats) -> float:
    found = 0.0
    for node in range(count):
        found += shares[node]
    return found
