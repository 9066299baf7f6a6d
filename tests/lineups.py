"""Random line-ups of the shipped games, for property tests."""

from functools import cache

from hypothesis import strategies as st

import houserule

PICKS = {
    "fighter": [["powerful_swing", "eagle_eye"], ["break_stuff", "intimidate", "lead"]],
    "cleric": [["blessings_of_law", "curses_of_chaos"]],
    "thief": [["quick, weak_spot", "quick, sneak_attack, hidden", "weak_spot, sneak_attack"]],
    "wizard": [["spark", "bolt", "blast"], ["conjure", "illusion"], ["necromancy", "summon"]],
    "elf": [],
}
MONSTERS = ["goblin", "orc", "minotaur", "giant", "dragon", "skeleton"]


@cache
def game(name, *mods):
    return houserule.load(name, mods)


def _written(kind, details):
    details = [each for each in details if each]
    return f"{kind}({', '.join(details)})" if details else kind


@st.composite
def fighters(draw, name, traits=()):
    extra = [draw(st.sampled_from(traits))] if traits else []
    if name == "chits":
        most = {"level": 2, "injuries": 3, "defense": 2, "position": 3}
        values = {key: draw(st.integers(0, top)) for key, top in most.items()}
        values["level"] += bool(traits)
        given = [f"{key}={value}" for key, value in values.items() if value]
        return _written(draw(st.sampled_from(["pc", "npc"])), [*extra, *given])
    kind = draw(st.sampled_from([*PICKS, *MONSTERS]))
    return _written(kind, [*extra, *(draw(st.sampled_from(each)) for each in PICKS.get(kind, ()))])


@st.composite
def lineups(draw, name, most=3, traits=()):
    sides = [draw(st.lists(fighters(name, traits), min_size=1, max_size=most)) for _ in range(2)]
    return " vs ".join(map(", ".join, sides))


def homebrew_in(name):
    """The cookbook's traits that any creature can be given."""
    own, plain = game(name, "cookbook")._ruleset.bundles, game(name)._ruleset.bundles
    return [n for n, bundle in own.items() if n not in plain and bundle.sort == "trait"]
