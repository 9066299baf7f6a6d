"""Exact odds of four matchups in icepool. Usage: peer_icepool.py GAME "LINEUP".

Each matchup is its own small model: one step of the Markov chain is one round, and the state starts
with the two sides' health. Unequal dice never share a slot, so none of these fights can be drawn.
"""

import json
import sys
import time

from icepool import Die, d4, d6, d8, d12
from icepool import map as dmap


def damage(to_hit, roll, armor):
    return (to_hit >= 4).if_else((roll - armor).clip(0, None), 0)


def first_side_wins(start, one_round, *dice):
    return dmap(one_round, Die([start]), *dice, repeat="inf", star=False).map(
        lambda s: s[0] > 0, star=False
    )


def orc_vs_goblin():
    def fight(orc_first):
        def one_round(state, by_orc, by_goblin):
            orc, goblin = state
            if not (orc and goblin):
                return state
            orc_after, goblin_after = max(orc - by_goblin, 0), max(goblin - by_orc, 0)
            if not (orc_after or goblin_after):
                return (orc, 0) if orc_first else (0, goblin)
            return orc_after, goblin_after

        return first_side_wins((6, 4), one_round, damage(d6, d6, 0), damage(d4, d4, 1))

    return (d6 >= d4).map(fight)


def fighter_vs_dragon():
    # Against one enemy, fire breath is the same as an attack.
    plain = damage(d8, d8, 3).map(lambda n: (n, False))
    swung = (d8 >= 4).if_else(
        (d8.highest(2, 1) - 3).clip(0, None).map(lambda n: (n, False)), Die([(0, True)])
    )

    def fight(fighter_first):
        def exchange(fighter, dragon, blow, by_dragon):
            fighter_after, dragon_after = max(fighter - by_dragon, 0), max(dragon - blow[0], 0)
            if not (fighter_after or dragon_after):
                return (fighter, 0, False) if fighter_first else (0, dragon, False)
            return fighter_after, dragon_after, blow[1]

        def one_round(state):
            fighter, dragon, swing = state
            if not (fighter and dragon):
                return state
            return dmap(exchange, fighter, dragon, swung if swing else plain, by_dragon)

        return first_side_wins((8, 12, True), one_round)

    by_dragon = damage(d12, d12, 3)
    return (d8 > d12).map(fight)


def fighter_vs_3_goblin():
    # Goblins drop in order, so their total hp (4 each) is all that the state needs.
    lone, ganged = damage(d4, d4, 3), damage(d4.highest(2, 1), d4, 3)
    by_goblins = {1: lone, 2: 2 @ ganged, 3: 3 @ ganged}

    def fighter_turn(fighter, goblins, swing):
        if not (fighter and goblins):
            return fighter, goblins, swing
        left = (d8.highest(2, 1) if swing else d8).map(
            lambda n: goblins - min(n, (goblins - 1) % 4 + 1)
        )
        return (d8 >= 4).if_else(
            left.map(lambda g: (fighter, g, False)), Die([(fighter, goblins, swing)])
        )

    def goblins_turn(fighter, goblins, swing):
        if not (fighter and goblins):
            return fighter, goblins, swing
        return by_goblins[(goblins + 3) // 4].map(lambda n: (max(fighter - n, 0), goblins, swing))

    def fight(fighter_first):
        first, second = (
            (fighter_turn, goblins_turn) if fighter_first else (goblins_turn, fighter_turn)
        )
        return first_side_wins((8, 12, True), lambda s: Die([s]).map(first).map(second))

    return (d8 >= d4).map(fight)


def pc_vs_npc():
    # Health is 4 less the injuries, and 0 for the maimed or dead.
    def attack(me, foe, my_chits, foe_chits, roll, foe_is_pc):
        if not (me and foe):
            return me, foe, my_chits, foe_chits
        value = roll - (4 - me) - (foe_chits > 0)
        if value >= 5 and not (foe_is_pc and 4 - foe < value - 4):
            foe = 0
        elif value >= 3:
            foe -= 1
        return me, foe, my_chits + (value == 2), max(foe_chits - 1, 0)

    def one_round(state, pc_roll, npc_roll):
        pc, npc, pc_chits, npc_chits = attack(*state, pc_roll, False)
        npc, pc, npc_chits, pc_chits = attack(npc, pc, npc_chits, pc_chits, npc_roll, True)
        return pc, npc, pc_chits, npc_chits

    return first_side_wins((4, 4, 0, 0), one_round, d6, d6)


MODELS = {
    ("hitdie", "orc vs goblin"): orc_vs_goblin,
    ("hitdie", "fighter vs dragon"): fighter_vs_dragon,
    ("hitdie", "fighter vs 3 goblin"): fighter_vs_3_goblin,
    ("chits", "pc vs npc"): pc_vs_npc,
}

if __name__ == "__main__":
    model = MODELS[sys.argv[1], sys.argv[2]]
    began = time.process_time()
    won = model()
    seconds = time.process_time() - began
    win = [won.probability(True), won.probability(False)]
    print(
        json.dumps(
            {
                "win": [str(p) for p in win],
                "draw": str(1 - sum(win)),
                "win_float": [float(p) for p in win],
                "seconds": seconds,
            }
        )
    )
