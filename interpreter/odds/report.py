"""The odds of one line-up, as they are reported."""

from __future__ import annotations

from collections.abc import Mapping, Set

from attrs import Factory, evolve, frozen

from houserule.dsl.model.declarations import Event, Ruleset
from houserule.dsl.model.terms import Say, walk
from houserule.interpreter import state
from houserule.interpreter.odds.estimate import Estimate
from houserule.interpreter.state import Scene

_NOW_AND_THEN, _MOSTLY, _NEARLY_ALWAYS = 0.1, 0.6, 0.9


@frozen
class CreatureOdds:
    """`drop` is its chance not to be standing when the fighting stops.

    `fates` has its chance of each thing that the game reports, once the aftermath is over too.
    `uses` has how often it takes each action and limited rule, and `pools` what it has left in each
    as the fighting stops. `wasted` has, for each action that mostly changes nothing, how often that
    is so. Those three are means over the report's `usage_fights`.
    """

    name: str
    side: int
    drop: float
    fates: Mapping[str, float]
    uses: Mapping[str, float] = Factory(dict)
    pools: Mapping[str, float] = Factory(dict)
    wasted: Mapping[str, float] = Factory(dict)


@frozen
class StageOdds:
    """`win` is the chance to get past this fight of a chain, and so past all before it too."""

    lineup: str
    win: float


@frozen
class Odds:
    """`win` has one chance for each side, and `rounds` is the mean length of the fight.

    `method` is exact, with an `error` of 0; or bounded, where each chance is too low by at most
    `error`; or sampled, where `error` is half the width of the widest 95% interval for a win.
    `left_out` are held traits that only a referee can judge, and `unused` those that the tactics
    never use. `play` has the style of each side. With good play, `advice` says what it does
    differently, and `mod` is that as rules.
    """

    lineup: str
    method: str
    win: tuple[float, ...]
    draw: float
    error: float
    rounds: float
    creatures: tuple[CreatureOdds, ...]
    tactics: str
    left_out: tuple[str, ...]
    unused: tuple[str, ...]
    fights: int | None = None
    seed: int | None = None
    states: int | None = None
    win_fraction: tuple[str, ...] | None = None
    interrupted: bool = False
    play: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    mod: str | None = None
    stages: tuple[StageOdds, ...] | None = None
    usage_fights: int | None = None


def odds_of(ruleset: Ruleset, scene: Scene, lineup: str, found: Estimate, seed: int) -> Odds:
    names = [name for name, _ in ruleset.fates]
    creatures = tuple(
        CreatureOdds(
            name, int(str(sheet.get(state.SIDE, 0))), drop, dict(zip(names, fates, strict=True))
        )
        for name, sheet, drop, fates in zip(
            scene.names, scene.creatures, found.drops, found.fates, strict=True
        )
    )
    if usage := found.usage:
        creatures = tuple(
            evolve(each, uses=uses, pools=left, wasted=_wasted(uses, idle, usage.limited))
            for each, uses, left, idle in zip(
                creatures, usage.uses, usage.left, usage.idle, strict=True
            )
        )
    held = {each for name in scene.held() for each in ruleset.implied(name)}
    traits = [name for name in ruleset.bundles if name in held]
    prose = [name for name in traits if is_prose(ruleset, name)]
    unused = [name for name in traits if name not in prose and is_unused(ruleset, name)]
    tactics = [bundle.label.title for bundle in ruleset.of_sort("tactics")]
    return Odds(
        lineup,
        found.method,
        found.win,
        found.draw,
        found.error,
        found.rounds,
        creatures,
        tactics[-1] if tactics else "The first legal action, on the first legal target",
        tuple(map(ruleset.title, prose)),
        tuple(map(ruleset.title, unused)),
        found.fights,
        seed if found.fights else None,
        found.states,
        tuple(map(str, found.win_fraction)) if found.win_fraction else None,
        found.interrupted,
        play=(state.Style.TACTICS.value,) * len(found.win),
        usage_fights=usage.fights if usage else None,
    )


def _wasted(
    uses: Mapping[str, float], idle: Mapping[str, float], limited: Set[str]
) -> dict[str, float]:
    """Plain attacks often miss, so what costs nothing must do far worse to count as wasted."""
    often = (name for name in idle if uses[name] >= _NOW_AND_THEN)
    return {n: idle[n] for n in often if idle[n] >= (_MOSTLY if n in limited else _NEARLY_ALWAYS)}


def is_prose(ruleset: Ruleset, trait: str) -> bool:
    said = walk(tuple(ruleset.rules_of.get(trait, ())))
    return bool(ruleset.bundles[trait].notes) or any(isinstance(s, Say) and s.is_note for s in said)


def is_unused(ruleset: Ruleset, trait: str) -> bool:
    """Whether it is only an action for fights that the tactics never take."""
    taken, rules = {auto.subject for auto in ruleset.tactics}, ruleset.rules_of.get(trait, ())
    actions = [rule for rule in rules if isinstance(rule, Event)]
    is_idle = any(action.in_fights and action.key not in taken for action in actions)
    return is_idle and len(actions) == len(rules)
