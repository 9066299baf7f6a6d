"""Every call into the engine, with its answers in the plain form that they are compared in."""

import re
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

import houserule
from houserule.api.files import Found
from houserule.api.game import rules_in
from houserule.dsl.build import build
from houserule.dsl.mods.layers import layer_of
from houserule.dsl.syntax.parser import parse
from houserule.dsl.text.source import Source
from reference.state import NO_WINNER, RunawayError


class Ending(NamedTuple):
    """`creatures` has a dict for each: its kind, side, standing, traits and values."""

    winner: int
    rounds: int
    creatures: list


class Totals(NamedTuple):
    """Counts or chances. `wins` has one for each side, and last for a draw."""

    wins: list
    rounds: float
    drops: list
    fates: list


def load(text):
    """As `houserule.load`, but past the cache on disk, which would only fill up."""
    source = Source("random.rules", text)
    parts = [_parsed(each) for each in re.split(r"^(?=\w)", text, flags=re.MULTILINE)]
    declarations = tuple(each for part in parts for each in part.declarations)
    whole = evolve(parts[0], source=source, declarations=declarations)
    file = parse(source) if any(part.diagnostics for part in parts) else whole
    return houserule.Game(build(layer_of("random", [file])), [Found("random", (source,), Path())])


@lru_cache(maxsize=2_000)
def _parsed(declaration):
    """Most declarations of a random program are also in many others."""
    return parse(Source("random.rules", declaration))


def ruleset_of(game):
    return rules_in(game)


@contextmanager
def _runaways():
    try:
        yield
    except houserule.RulesError as error:
        if {each.code for each in error.diagnostics} == {"runaway"}:
            raise RunawayError(error.diagnostics[0].message) from None
        raise


@_runaways()
def tell(game, lineup, seed):
    told = game.fight(lineup, seed=seed)
    creatures = [
        {
            "kind": one.kind,
            "side": one.side,
            "standing": one.standing,
            "traits": one.traits,
            **{f"value {name}": value for name, value in one.values.items()},
        }
        for one in told.creatures
    ]
    return Ending(NO_WINNER if told.winner is None else told.winner, told.rounds, creatures)


def story(game, lineup, seed):
    return game.fight(lineup, seed=seed).story()


@_runaways()
def sample(game, lineup, seed, fights):
    """The counts of the first few fights of a seed, which are all in its first batch."""
    odds = game.odds(lineup, seed=seed, fights=fights)
    return _totals(odds, lambda share: round(share * fights))


@_runaways()
def solve(game, lineup):
    """The chances, and by how much each may be too low."""
    odds = game.odds(lineup, exact=True)
    return _totals(odds, float), odds.error


def _totals(odds, scaled):
    return Totals(
        [scaled(share) for share in (*odds.win, odds.draw)],
        scaled(odds.rounds),
        [scaled(one.drop) for one in odds.creatures],
        [[scaled(share) for share in one.fates.values()] for one in odds.creatures],
    )
