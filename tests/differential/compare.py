"""Compares the engine with the reference on one line-up: told, sampled and solved.

Each comparison gives the sorts of case that it turned out to be, for counting, or else raises
DisagreementError. A case that is too much work for the reference is of the sort "skipped".

Samples and solutions are compared on each back end: "sampled on python", "sampled on wasm". Where
WebAssembly had no room and left the job to Python, the sort is "sampled out of room" instead.
"""

import sys
from contextlib import contextmanager
from functools import wraps

from backends import BACKENDS, PYTHON, WASM, forcing
from differential import engine
from differential.engine import Ending, Totals
from differential.replay import Replay, WrongCallError, creatures_of
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.text import limits
from reference.enumeration import enumerate_fight
from reference.fight import Fight, seeded_dice
from reference.rulebook import Rulebook
from reference.scope import OverBudgetError
from reference.setup import set_up
from reference.state import NO_WINNER, RunawayError

TOLERANCE = 1e-7
# The reference takes some twenty calls for each event inside another.
RECURSION_LIMIT = 50 * limits.EVENT_DEPTH


class DisagreementError(AssertionError):
    """`what` names the first thing that differs."""

    def __init__(self, what, by_engine, by_reference):
        super().__init__(f"{what}: the engine has {by_engine}, the reference {by_reference}")
        self.what = what


def _comparison(method):
    @wraps(method)
    def compare(*arguments):
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual_limit, RECURSION_LIMIT))
        try:
            return method(*arguments)
        except OverBudgetError:
            return {f"skipped, not {method.__name__}"}
        finally:
            sys.setrecursionlimit(usual_limit)

    return compare


def _sorts(way, details):
    return {way, *(f"{way}, {detail}" for detail in details)}


def _answers(backends, function, *arguments):
    """The engine's answer on each back end, by where it was really worked out."""
    answers = {}
    for backend in backends:
        with _blaming(f"on {backend}"), forcing(backend) as begun:
            answer = _or_runaway(function, *arguments)
        assert bool(begun[WASM]) == (backend == WASM), f"{backend} was forced in vain"
        answers["out of room" if begun[WASM] and begun[PYTHON] else f"on {backend}"] = answer
    return answers


@contextmanager
def _blaming(where):
    try:
        yield
    except DisagreementError as error:
        error.args = (f"{where}, {error}",)
        raise
    except Exception as error:
        error.add_note(f"This was {where}.")
        raise


class Case:
    def __init__(self, game, lineup, backends=BACKENDS):
        self.game, self.lineup, self.backends = game, lineup, backends
        ruleset = engine.ruleset_of(game)
        self.rules, self.sides = Rulebook(ruleset), read_lineup(ruleset, lineup)

    @_comparison
    def told(self, seed):
        return _sorts("told", self._told(seed))

    def _told(self, seed):
        found = _or_runaway(engine.tell, self.game, self.lineup, seed)
        is_draw = isinstance(found, Ending) and found.winner == NO_WINNER
        last_round = found.rounds if is_draw else limits.ROUNDS
        replay = Replay(self.rules, self.sides, seeded_dice(seed), last_round)
        expected = _finish(replay, last_round) or _or_runaway(replay.ending)
        if _both_ran_away(found, expected):
            return {"runaway"}
        _same("winner", found.winner, expected.winner)
        _same("rounds", found.rounds, expected.rounds)
        if "stalemate at once" in replay.sorts and self._may_show_the_start(found, replay):
            return replay.sorts
        _same("creatures", len(found.creatures), len(expected.creatures))
        for number, pair in enumerate(zip(found.creatures, expected.creatures, strict=True), 1):
            for what in pair[0] | pair[1]:
                _same(what, *({number: creature.get(what)} for creature in pair))
        return replay.sorts

    def _may_show_the_start(self, found, replay):
        """It may, if the opening and the aftermath changed nobody's standing or fate."""
        start = Fight(self.rules, set_up(self.rules, self.sides), roll=None)
        return (
            found.creatures == creatures_of(start)
            and replay.standing() == [start.is_standing(one) for one in start.world.creatures]
            and replay.fates() == [start.fates(one) for one in start.world.creatures]
        )

    @_comparison
    def sampled(self, seed, most_fights):
        """The fights share their dice, and only their sum of rounds is known of the engine's.

        So the sample ends with the first fight that is long enough to have been called off.
        """
        dice, earlier = seeded_dice(seed), []
        last = Replay(self.rules, self.sides, dice)
        while last.is_over and len(earlier) + 1 < most_fights:
            earlier.append(last)
            last = Replay(self.rules, self.sides, dice)
        answers = _answers(
            self.backends, engine.sample, self.game, self.lineup, seed, len(earlier) + 1
        )
        # One back end says when the last fight was called off. The other is held to that as well.
        found = answers[f"on {PYTHON}"]
        last_round, draws = limits.ROUNDS, sum(each.winner == NO_WINNER for each in earlier)
        if isinstance(found, Totals) and found.wins[NO_WINNER] > draws:
            last_round = found.rounds - sum(each.world.round for each in earlier)
        if last_round == 0 and not earlier:
            last = Replay(self.rules, self.sides, seeded_dice(seed), last_round)
        expected = _finish(last, last_round) or _or_runaway(self._counts, [*earlier, last])
        details, sorts = last.sorts.union(*(each.sorts for each in earlier)), set()
        for where, found in answers.items():
            with _blaming(where):
                sorts |= _sorts(f"sampled {where}", _same_counts(found, expected) or details)
        return sorts

    def _counts(self, replays):
        winners = [each.winner for each in replays]
        standing = zip(*(each.standing_at_the_end for each in replays), strict=True)
        fates = zip(*(each.fates() for each in replays), strict=True)
        return Totals(
            [winners.count(side) for side in (*range(len(self.sides)), NO_WINNER)],
            sum(each.world.round for each in replays),
            [own.count(False) for own in standing],
            [[sum(fate) for fate in zip(*own, strict=True)] for own in fates],
        )

    @_comparison
    def solved(self, most_plays):
        expected = _or_runaway(
            lambda: enumerate_fight(self.rules, set_up(self.rules, self.sides), most_plays)
        )
        sorts = set()
        for where, answer in _answers(self.backends, engine.solve, self.game, self.lineup).items():
            with _blaming(where):
                sorts |= _sorts(f"solved {where}", _same_chances(answer, expected))
        return sorts


def _same_counts(found, expected):
    if _both_ran_away(found, expected):
        return {"runaway"}
    for what, *both in zip(Totals._fields, found, expected, strict=True):
        _same(what, *both)
    return set()


def _same_chances(answer, expected):
    # Either may leave out what is unlikely enough, and a runaway with it.
    match answer, expected:
        case RunawayError(), RunawayError():
            return {"runaway"}
        case RunawayError(), _ if not expected.is_whole:
            raise OverBudgetError
        case (_, error), RunawayError() if error:
            raise OverBudgetError
    _both_ran_away(answer, expected)
    found, error = answer
    slack = error + expected.lost + TOLERANCE
    _close("wins", found.wins, expected.wins, slack)
    _close("drops", found.drops, expected.drops, slack)
    for pair in zip(found.fates, expected.fates, strict=True):
        _close("fates", *pair, slack)
    # Calling a stalemate off changes nothing but the rounds, and only makes them fewer.
    rounds = max(found.rounds, expected.rounds) if expected.can_stall else found.rounds
    _close("rounds", [rounds], [expected.rounds], slack * limits.ROUNDS)
    if expected.can_stall:
        return {"stalemate"}
    return {"limit"} if expected.at_limit > 1e-6 else set()


def _or_runaway(function, *arguments):
    try:
        return function(*arguments)
    except RunawayError as error:
        return error


def _finish(replay, last_round):
    """Gives the runaway, if there is one."""
    try:
        return _or_runaway(replay.finish, last_round)
    except WrongCallError as error:
        raise DisagreementError("stalemate", f"a draw after round {last_round}", error) from None


def _both_ran_away(found, expected):
    if isinstance(found, RunawayError) != isinstance(expected, RunawayError):
        raise DisagreementError("runaway", repr(found), repr(expected))
    return isinstance(found, RunawayError)


def _same(what, found, expected):
    if found != expected:
        raise DisagreementError(what, found, expected)


def _close(what, found, expected, slack):
    if any(not abs(one - other) <= slack for one, other in zip(found, expected, strict=True)):
        raise DisagreementError(what, found, expected)
