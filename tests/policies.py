"""Policies that no search would settle on, to try the code that follows them."""

from random import Random

from houserule.interpreter.search.moves import LEVELS, Moves, applied


def any_policy(staging, seed, changes=25):
    random, sides = Random(seed), [Moves(staging, side) for side in range(len(staging.styles))]
    settings = {key: setting for side in sides for key, setting in side.start().items()}
    for _ in range(changes):
        near = list(random.choice(sides).neighbourhoods(random.randrange(LEVELS)))
        if moves := near and random.choice(near)(settings):
            settings = applied(settings, random.choice(moves))
    return settings
