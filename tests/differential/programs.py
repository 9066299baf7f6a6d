"""Puts one random program through every comparison, and shrinks one that fails."""

from typing import NamedTuple

from attrs import evolve

import houserule
from backends import BACKENDS
from differential import engine
from differential.compare import Case, DisagreementError

WAYS = ("told", "sampled", "solved")
FIGHTS_SAMPLED = 2
PLAYS_ENUMERATED = 100


class Failure(NamedTuple):
    """`way` is check, told, sampled or solved. `what` is what differs, or the class of a crash."""

    way: str
    what: str
    message: str


def examine(program, ways=WAYS, backends=BACKENDS):
    """The sorts of case that were compared, and the failures."""
    try:
        case = Case(engine.load(program.rules), program.lineup, backends)
    except houserule.HouseruleError as error:
        return set(), [Failure("check", "refused", str(error))]
    plays = PLAYS_ENUMERATED * (5 if program.pace == "slow" else 1)
    comparisons = {
        "told": lambda: case.told(program.seed),
        # Its first fight would be the told one again, if the seed were the same.
        "sampled": lambda: case.sampled(-program.seed - 1, FIGHTS_SAMPLED),
        "solved": lambda: case.solved(plays) if program.is_tiny else set(),
    }
    sorts, failures = set(), []
    for way in (way for way in comparisons if way in ways):
        try:
            sorts |= comparisons[way]()
        except DisagreementError as error:
            failures.append(Failure(way, error.what, str(error)))
        except Exception as error:
            message = " ".join((repr(error), *getattr(error, "__notes__", ())))
            failures.append(Failure(way, type(error).__name__, message))
    return sorts, failures


def shrink(program, failure):
    """Delete lines, and parts of the line-up, for as long as it still fails in the same way."""

    def still_fails(candidate):
        return any(each[:2] == failure[:2] for each in examine(candidate, [failure.way])[1])

    while True:
        before = program
        for smaller in (_without_a_line, _without_a_member):
            index = 0
            while index < len(candidates := list(smaller(program))):
                if still_fails(candidates[index]):
                    program = candidates[index]
                else:
                    index += 1
        if program == before:
            return program


def _without_a_line(program):
    """A line goes with those under it, or leaves them to take its place."""
    lines = program.rules.splitlines()
    for start, line in enumerate(lines):
        end = start + 1
        while end < len(lines) and _indent(lines[end]) > _indent(line):
            end += 1
        for kept in ([], [each[2:] for each in lines[start + 1 : end]])[: 1 + (end > start + 1)]:
            rest = [*lines[:start], *kept, *lines[end:]]
            # A head that is left with nothing under it loses its colon.
            if start and _indent(lines[start - 1]) >= _indent([*rest, ""][start]):
                rest[start - 1] = rest[start - 1].removesuffix(":")
            yield evolve(program, rules="\n".join((*rest, "")))


def _indent(line):
    return len(line) - len(line.lstrip())


def _without_a_member(program):
    """Or without one of its traits or values."""
    for index, side in enumerate(program.sides):
        for place, (kind, *extras) in enumerate(side):
            changed = [[(kind, *extras[:at], *extras[at + 1 :])] for at in range(len(extras))]
            for members in [[]] * (len(side) > 1) + changed:
                smaller = (*side[:place], *members, *side[place + 1 :])
                sides = (*program.sides[:index], smaller, *program.sides[index + 1 :])
                yield evolve(program, sides=sides)
