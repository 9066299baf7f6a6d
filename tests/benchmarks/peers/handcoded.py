"""Hand-coded Monte Carlo simulator for hitdie and chits under the standard tactics.

Usage: handcoded.py GAME[+mod] "LINEUP" --fights N --seed S
It is the speed baseline, and a second opinion on any line-up.
A fight returns the winning side or DRAW.
"""

from __future__ import annotations

import argparse
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from random import random, seed

DRAW = 2
Entry = tuple[int, str, set[str], dict[str, int]]  # side, kind, bare options, name=value options


def roll(sides: int) -> int:
    return int(random() * sides) + 1


def best_of_two(sides: int) -> int:
    a, b = random(), random()
    return int((a if a > b else b) * sides) + 1


def parse_lineup(text: str) -> list[Entry]:
    sides = text.split(" vs ")
    if len(sides) != 2:
        raise ValueError("a line-up is 'side vs side'")
    entries: list[Entry] = []
    for side, members in enumerate(sides):
        for item in re.split(r",(?![^(]*\))", members):
            match = re.fullmatch(r"\s*(?:(\d+)\s+)?(\w+)(?:\((.*)\))?\s*", item)
            if not match:
                raise ValueError(f"cannot read {item!r}")
            options = [o.partition("=") for o in (match[3] or "").replace(" ", "").split(",") if o]
            words = {name for name, eq, _ in options if not eq}
            values = {name: int(value) for name, eq, value in options if eq}
            entries += [(side, match[2], words, values)] * int(match[1] or 1)
    return entries


# ---------------------------------------------------------------- hitdie

LADDER = (4, 6, 8, 10, 12)
ODD_LADDER = (4, 5, 6, 7, 8, 10, 12, 14, 16, 20)
PCS = {"fighter", "cleric", "thief", "wizard", "elf"}
KINDS = {  # die (also hp), armor, always has
    "fighter": (8, 3, ""),
    "cleric": (6, 2, "rebuke_the_dead"),
    "thief": (6, 1, ""),
    "wizard": (4, 0, "defensive_magic"),
    "elf": (6, 1, "elegant_form enchant"),
    "goblin": (4, 0, "gang_up"),
    "orc": (6, 1, ""),
    "minotaur": (8, 1, "charge"),
    "giant": (10, 2, "sweeping_blow"),
    "dragon": (12, 3, "fire_breath"),
    "skeleton": (4, 0, "undead"),
    "summoned_monster": (8, 1, ""),
}
PICKS = {  # how many to pick, and from what; the first listed are the default
    "fighter": [(1, "powerful_swing eagle_eye"), (1, "break_stuff intimidate lead")],
    "cleric": [(1, "blessings_of_law curses_of_chaos")],
    "thief": [(2, "quick weak_spot sneak_attack")],
    "wizard": [(1, "spark bolt blast"), (1, "conjure illusion"), (1, "necromancy summon")],
}
PRIORITY = (
    "enchant",
    "necromancy",
    "summon",
    "spark",
    "spark",
    "bolt",
    "blast",
    "lead",
    "fire_breath",
)


@dataclass(frozen=True, slots=True)
class Spec:
    """What a creature is before the fight starts."""

    kind: str
    die: int
    hp: int
    armor: int
    has: frozenset[str]
    actions: tuple[str, ...]  # one entry for each use of a turn-taking ability
    soldiers: int


def make_spec(kind: str, words: set[str], values: dict[str, int]) -> Spec:
    die, armor, always = KINDS[kind]
    has = set(always.split()) | (words & {"hidden"})
    for count, names in PICKS.get(kind, []):
        group = names.split()
        chosen = [name for name in group if name in words] or group[:count]
        if len(chosen) != count:
            raise ValueError(f"{kind} picks {count} of {group}")
        has.update(chosen)
    if unknown := (words - has) | (values.keys() - {"hp", "soldiers"}):
        raise ValueError(f"unknown options for {kind}: {sorted(unknown)}")
    actions = tuple(name for name in PRIORITY if name in has)
    return Spec(
        kind, die, values.get("hp", die), armor, frozenset(has), actions, values.get("soldiers", 8)
    )


SKELETON = make_spec("skeleton", set(), {})
MONSTER = make_spec("summoned_monster", set(), {})


class Creature:
    __slots__ = (
        "actions",
        "aim",
        "armor",
        "blessed",
        "cursed",
        "die",
        "has",
        "hidden",
        "home",
        "hp",
        "side",
        "spec",
        "swing",
        "wards",
        "weak_spot",
    )

    def __init__(self, spec: Spec, side: int) -> None:
        self.spec = spec
        self.has = has = spec.has
        self.side = self.home = side
        self.die, self.hp, self.armor = spec.die, spec.hp, spec.armor
        self.actions = list(spec.actions)
        self.blessed = self.cursed = False
        self.hidden = "hidden" in has
        self.aim = "eagle_eye" in has or "elegant_form" in has
        self.swing = "powerful_swing" in has
        self.weak_spot = "weak_spot" in has
        self.wards = 2 if "defensive_magic" in has else 0


Rank = tuple[bool, int, int]  # quick, initiative roll, die: higher acts earlier
Plan = tuple[
    Creature, int, str, "Creature | None"
]  # actor, its side when declaring, action, one target


class HitdieFight:
    __slots__ = ("arrivals", "ladder", "lineup", "slots")

    def __init__(self, specs: list[tuple[Spec, int]], ladder: tuple[int, ...]) -> None:
        self.lineup = [Creature(spec, side) for spec, side in specs]
        self.ladder = ladder
        self.slots: dict[Rank, list[Creature]] = {}
        self.arrivals: list[tuple[Rank, list[Creature]]] = []

    def first_enemy(self, side: int) -> Creature | None:
        for c in self.lineup:
            if c.hp > 0 and c.side != side:
                return c
        return None

    def enemies(self, side: int) -> list[Creature]:
        return [c for c in self.lineup if c.hp > 0 and c.side != side]

    def result(self) -> int | None:
        side = DRAW
        for c in self.lineup:
            if c.hp > 0 and c.side != side:
                if side != DRAW:
                    return None
                side = c.side
        return side

    def run(self) -> int:
        self.opening()
        if (result := self.result()) is not None:
            return result
        self.initiative()
        order = sorted(self.slots, reverse=True)
        very_first = True
        while True:
            for rank in order:
                plans = [self.declare(c, very_first) for c in self.slots[rank] if c.hp > 0]
                very_first = False
                for plan in plans:
                    self.resolve(plan, plans)
                if plans and (result := self.result()) is not None:
                    return result
            if self.arrivals:  # they first act in the next round
                for rank, group in self.arrivals:
                    self.slots.setdefault(rank, []).extend(group)
                self.arrivals.clear()
                order = sorted(self.slots, reverse=True)

    def opening(self) -> None:
        for cleric in self.lineup:
            if "blessings_of_law" in cleric.has and cleric.hp > 0:
                for c in self.lineup:
                    if c.side == cleric.side and c.hp > 0 and not c.blessed:
                        c.blessed = True
                        self.adjust(c, 2)
            elif "curses_of_chaos" in cleric.has and cleric.hp > 0:
                for c in [e for e in self.enemies(cleric.side) if not e.cursed][: roll(6)]:
                    c.cursed = True
                    self.adjust(c, -2)

    def adjust(self, c: Creature, hp: int) -> None:
        c.hp = max(0, c.hp + hp)
        step = self.ladder.index(c.spec.die) + c.blessed - c.cursed
        c.die = self.ladder[min(max(step, 0), len(self.ladder) - 1)]

    def initiative(self) -> None:
        shared: dict[tuple[str, int, int], int] = {}
        for c in self.lineup:
            if c.hp <= 0:
                continue
            if c.spec.kind in PCS:
                value = roll(c.die)
            else:
                group = (c.spec.kind, c.side, c.die)
                if group not in shared:
                    shared[group] = best_of_two(c.die) if "charge" in c.has else roll(c.die)
                value = shared[group]
            self.slots.setdefault((value >= 4 and "quick" in c.has, value, c.die), []).append(c)

    def declare(self, c: Creature, very_first: bool) -> Plan:
        side = c.side
        for action in c.actions:
            if action == "enchant":
                for e in self.enemies(side):
                    if e.die <= 8 and e.spec.kind not in PCS:
                        return c, side, action, e
            elif action == "spark" or action == "bolt":
                return c, side, action, self.first_enemy(side)
            elif action != "lead" or c.spec.soldiers:
                return c, side, action, None
        if very_first and "charge" in c.has:  # max keeps the earliest of equals
            return c, side, "charge", max(self.enemies(side), key=lambda e: (e.die, e.hp))
        return c, side, "attack", self.first_enemy(side)

    def resolve(self, plan: Plan, plans: list[Plan]) -> None:
        c, side, action, target = plan
        if c.side != side or (target is not None and (target.hp <= 0 or target.side == side)):
            return  # void
        if target is None:
            c.actions.remove(action)
            self.untargeted(c, action)
        elif action == "attack" or action == "charge":
            if side != c.home and roll(c.die) <= 3:  # breaks free
                c.side = c.home
                return
            gang = (
                "gang_up" in c.has
                and sum(t is target and s == side and "gang_up" in g.has for g, s, _, t in plans)
                >= 2
            )
            self.attack(c, target, gang, action == "charge")
        else:
            c.actions.remove(action)
            if action == "enchant":
                target.side = side
            else:  # spark or bolt
                target.hp = max(0, target.hp - roll(4) - (roll(4) if action == "bolt" else 0))

    def untargeted(self, c: Creature, action: str) -> None:
        if action == "fire_breath":
            for e in self.enemies(c.side):
                self.attack(c, e, False, False)
        elif action == "blast":
            damage = roll(4)
            for e in self.enemies(c.side):
                e.hp = max(0, e.hp - max(0, damage - e.armor))
        elif action == "lead":
            if roll(c.die) >= 4:
                for _ in range(min(roll(8), c.spec.soldiers)):
                    if (foe := self.first_enemy(c.side)) and roll(8) >= 4:
                        self.wound(foe, roll(8), foe.armor)
        else:
            spec, count = (SKELETON, roll(4)) if action == "necromancy" else (MONSTER, 1)
            group = [Creature(spec, c.side) for _ in range(count)]
            self.lineup += group
            self.arrivals.append(((False, roll(spec.die), spec.die), group))

    def attack(self, c: Creature, target: Creature, sure: bool, heavy: bool) -> None:
        """`sure` and `heavy` make the roll to hit and the damage best of two."""
        if c.hidden:
            c.hidden = False
            if "sneak_attack" in c.has:
                sure = heavy = True
        if c.aim:
            c.aim, sure = False, True
        if (best_of_two(c.die) if sure else roll(c.die)) < 4:
            return
        if c.swing:
            c.swing, heavy = False, True
        elif "rebuke_the_dead" in c.has and "undead" in target.has:
            heavy = True
        armor = target.armor
        if c.weak_spot and armor:
            c.weak_spot, armor = False, max(0, armor - 2)
        spare = self.wound(target, best_of_two(c.die) if heavy else roll(c.die), armor)
        if spare and "sweeping_blow" in c.has:
            while spare and (e := self.first_enemy(c.side)):
                taken = min(spare, e.hp)
                e.hp -= taken
                spare -= taken

    @staticmethod
    def wound(target: Creature, damage: int, armor: int) -> int:
        """Apply the damage roll of an attack that hit; return what is left over."""
        if target.wards:
            target.wards -= 1
            damage -= roll(4)
        damage -= armor
        if damage >= target.hp:
            damage -= target.hp
            target.hp = 0
            return damage
        if damage > 0:
            target.hp -= damage
        return 0


def hitdie(entries: list[Entry], mods: list[str]) -> Callable[[], int]:
    specs = [(make_spec(kind, words, values), side) for side, kind, words, values in entries]
    ladder = ODD_LADDER if "odd_dice" in mods else LADDER
    return lambda: HitdieFight(specs, ladder).run()


# ---------------------------------------------------------------- chits

UNIT_DEFAULTS = {"level": 0, "injuries": 0, "defense": 0, "position": 0, "speed": 1, "reach": 0}


class Unit:
    __slots__ = (
        "defense",
        "grit",
        "injuries",
        "position",
        "protected",
        "reach",
        "side",
        "speed",
        "standing",
    )

    def __init__(
        self,
        side: int,
        protected: bool,
        level: int,
        injuries: int,
        defense: int,
        position: int,
        speed: int,
        reach: int,
    ) -> None:
        self.side, self.protected, self.grit = side, protected, level
        self.injuries, self.defense = injuries, defense
        self.position, self.speed, self.reach = position, speed, reach
        self.standing = injuries < 4  # nobody targets the maimed, so maimed and dead are one here


def chits_fight(units: list[Unit], stacking: bool) -> int:
    standing: tuple[list[Unit], list[Unit]] = ([], [])
    for u in units:
        if u.standing:
            standing[u.side].append(u)
    if not (standing[0] and standing[1]):
        return 0 if standing[0] else 1 if standing[1] else DRAW
    while True:
        for u in units:
            if not u.standing:
                continue
            foes = standing[1 - u.side]
            target = foes[0]
            if (gap := abs(target.position - u.position) - u.reach) > 0:
                step = min(gap, u.speed)
                u.position += step if target.position > u.position else -step
                if step < gap:
                    continue
            value = int(random() * 6) + 1 - u.injuries
            if target.defense:
                value -= target.defense if stacking else 1
                target.defense -= 1
            if value <= 2:
                if value == 2:
                    u.defense += 1
                continue
            if value <= 4 or (target.protected and target.injuries < value - 4):
                if target.grit:
                    target.grit -= 1
                    continue
                target.injuries += 1
                if target.injuries < 4:
                    continue
            target.standing = False
            del foes[0]
            if not foes:
                return u.side


def chits(entries: list[Entry], mods: list[str]) -> Callable[[], int]:
    specs: list[tuple] = []
    for side, kind, words, values in entries:
        if kind not in ("pc", "npc") or words or values.keys() - UNIT_DEFAULTS.keys():
            raise ValueError(f"unknown unit or options: {kind}")
        specs.append(
            (side, kind == "pc" and "skirmish" not in mods, *(UNIT_DEFAULTS | values).values())
        )
    stacking = "stacking_defense" in mods
    return lambda: chits_fight([Unit(*spec) for spec in specs], stacking)


# ---------------------------------------------------------------- driver

GAMES = {"hitdie": (hitdie, {"odd_dice"}), "chits": (chits, {"stacking_defense", "skirmish"})}


def simulate(game: str, lineup: str, fights: int, rng_seed: int) -> dict[str, object]:
    """Return the shares of wins and draws, and the CPU seconds that the fights took."""
    name, *mods = game.split("+")
    build, known_mods = GAMES[name]
    if unknown := set(mods) - known_mods:
        raise ValueError(f"unsupported mods: {sorted(unknown)}")
    fight = build(parse_lineup(lineup), mods)
    seed(rng_seed)
    tally = [0, 0, 0]
    start = time.process_time()
    for _ in range(fights):
        tally[fight()] += 1
    seconds = round(time.process_time() - start, 4)
    return {
        "win": [n / fights for n in tally[:2]],
        "draw": tally[DRAW] / fights,
        "fights": fights,
        "seconds": seconds,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("lineup")
    parser.add_argument("--fights", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(json.dumps(simulate(args.game, args.lineup, args.fights, args.seed)))
