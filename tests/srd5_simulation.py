"""A few fifth-edition fights in plain Python, from the SRD and the rulings that srd5 states.

It imports nothing of houserule and reads no rule file. The heroes are of level 3.
"""

import random


def d(sides, count=1):
    return sum(int(random.random() * sides) + 1 for _ in range(count))


class Creature:
    is_hero = has_pack_tactics = is_fireproof = False
    critical_face = 20
    trip_dc = 0
    attacks = ()  # (bonus, count, sides, plus)

    def __init__(self):
        self.hp = self.max_hp
        self.dead = self.prone = self.stable = self.glowing = self.seared = False
        self.successes = self.failures = 0
        self.friends, self.enemies = [], []

    def foes(self):
        return [each for each in self.enemies if each.hp]

    def has_ally(self):
        return any(each.hp and each is not self for each in self.friends)

    def blessing(self):
        return d(4) if any(self in getattr(each, "blessed", ()) for each in self.friends) else 0

    def saves(self, ability, dc):
        return d(20) + self.save_bonus[ability] + self.blessing() >= dc

    def is_hit_by(self, total):
        return total >= self.ac

    def extra_dice(self, edge):
        return 0

    def attack(self, target, bonus, count, sides, plus, *, ranged=False, fire=False):
        """Returns how often the damage dice were thrown: 0 on a miss, 2 on a critical hit."""
        helped = target.glowing or (target.prone and not ranged)
        helped = helped or (self.has_pack_tactics and self.has_ally())
        edge = helped - (self.prone or (target.prone and ranged))
        target.glowing = False
        face = d(20) if edge == 0 else (max if edge > 0 else min)(d(20), d(20))
        times = 2 if face >= self.critical_face else 1
        if face == 1 or (times == 1 and not target.is_hit_by(face + bonus + self.blessing())):
            return 0
        target.hurt(d(sides, count * times) + d(6, self.extra_dice(edge) * times) + plus, fire)
        if self.trip_dc and target.hp and not target.saves("str", self.trip_dc):
            target.prone = True
        return times

    def blast(self, caught, damage, dc):
        for each in self.foes()[:caught]:
            each.hurt(damage // 2 if each.saves("dex", dc) else damage, fire=True)

    def hurt(self, damage, fire=False):
        if damage and not (fire and self.is_fireproof):
            self.seared |= fire
            spare, self.hp = damage - self.hp, max(0, self.hp - damage)
            if not self.hp:
                self.prone, self.dead = True, self.dies_of(spare)

    def dies_of(self, spare):
        return not self.is_hero or spare >= self.max_hp

    def heal(self, points):
        self.hp = min(self.max_hp, self.hp + points)
        self.stable, self.successes, self.failures = False, 0, 0

    def is_dying(self):
        return self.is_hero and not (self.hp or self.dead or self.stable)

    def death_save(self):
        face = d(20)
        if face == 20:
            self.heal(1)
        elif face > 1 and face + self.blessing() >= 10:
            self.successes += 1
        else:
            self.failures += 2 if face == 1 else 1
        self.stable, self.dead = self.successes >= 3, self.failures >= 3

    def start_turn(self):
        if self.is_dying():
            self.death_save()

    def act(self):
        for each in self.attacks:
            if self.foes():
                self.attack(self.foes()[0], *each)

    def end_turn(self):
        pass


class Wolf(Creature):
    max_hp, ac, dex, save_bonus = 11, 13, 15, {"str": 1, "dex": 2}
    attacks, trip_dc, has_pack_tactics = [(4, 2, 4, 2)], 11, True


class DireWolf(Wolf):
    max_hp, ac, save_bonus = 37, 14, {"str": 3, "dex": 2}
    attacks, trip_dc = [(5, 2, 6, 3)], 13


class Orc(Creature):
    max_hp, ac, dex, attacks = 15, 13, 12, [(5, 1, 12, 3)]


class Ogre(Creature):
    max_hp, ac, dex, save_bonus, attacks = 59, 11, 8, {"dex": -1}, [(6, 2, 8, 4)]


class HellHound(Creature):
    max_hp, ac, dex, save_bonus = 45, 15, 12, {"str": 3}
    has_pack_tactics = is_fireproof = has_breath = True

    def act(self):
        if self.has_breath or d(6) >= 5:
            self.has_breath = False
            self.blast(2, d(6, 6), 12)
            return
        target = self.foes()[0]
        times = self.attack(target, 5, 1, 8, 3)
        if target.hp:
            target.hurt(d(6, 2 * times), fire=True)


class Troll(Creature):
    max_hp, ac, dex, save_bonus = 84, 15, 13, {"str": 4, "dex": 1}
    attacks = ((7, 1, 6, 4), (7, 2, 6, 4), (7, 2, 6, 4))

    def dies_of(self, spare):
        return False

    def start_turn(self):
        if not self.seared:
            self.heal(10)
        self.dead, self.seared = not self.hp, False


class Fighter(Creature):
    max_hp, ac, dex, save_bonus = 28, 18, 14, {"str": 5}
    attacks, critical_face = [(5, 1, 8, 5)], 19
    is_hero = has_wind = has_surge = True

    def act(self):
        if self.has_wind and self.hp <= 14:
            self.has_wind = False
            self.heal(d(10) + 3)
        super().act()
        if self.has_surge:
            self.has_surge = False
            super().act()


class Rogue(Creature):
    max_hp, ac, dex, attacks, is_hero = 24, 14, 16, [(5, 1, 8, 3)], True

    def extra_dice(self, edge):
        return 2 if edge > 0 or (edge == 0 and self.has_ally()) else 0


class Cleric(Creature):
    max_hp, ac, dex, save_bonus = 24, 18, 11, {"con": 2}
    is_hero = has_divinity = True
    first, second = 4, 2
    blessed, lit = (), None
    turns = bless_ends = weapon_ends = glow_ends = 0

    def hurt(self, damage, fire=False):
        super().hurt(damage, fire)
        if self.blessed and not (self.hp and self.saves("con", max(10, damage // 2))):
            self.blessed = ()

    def start_turn(self):
        self.turns += 1
        super().start_turn()

    def bonus_action(self):
        """Returns whether it was a spell, which leaves room only for a cantrip."""
        down = [each for each in self.friends if not each.hp and not each.dead]
        if down and (self.first or self.second):
            rank = 1 if self.first else 2
            self.first, self.second = self.first - (rank == 1), self.second - (rank == 2)
            down[0].heal(d(4, rank) + 3 + 2 + rank)
            return True
        casts = self.turns > self.weapon_ends and self.second > 0
        if casts:
            self.second, self.weapon_ends = self.second - 1, self.turns + 9
        if self.turns <= self.weapon_ends:
            self.attack(self.foes()[0], 5, 1, 8, 3)
        return casts

    def act(self):
        may_cast = not self.bonus_action() and self.first > 1
        living = [each for each in self.friends if not each.dead]
        if self.has_divinity and sum(each.hp * 4 <= each.max_hp for each in living) >= 2:
            self.has_divinity, left = False, 15
            for each in sorted(living, key=lambda each: each.hp):
                share = min(left, each.max_hp // 2 - each.hp)
                if share > 0:
                    each.heal(share)
                    left -= share
        elif may_cast and not self.blessed and self.has_ally():
            self.first, self.bless_ends = self.first - 1, self.turns + 10
            self.blessed = [each for each in self.friends if each.hp][:3]
        elif self.foes():
            target = self.foes()[0]
            if may_cast:
                self.first -= 1
                if self.attack(target, 5, 4, 6, 0, ranged=True):
                    target.glowing, self.lit, self.glow_ends = True, target, self.turns + 1
            elif not target.saves("dex", 13):
                target.hurt(d(8))

    def end_turn(self):
        if self.turns == self.bless_ends:
            self.blessed = ()
        if self.turns == self.glow_ends:
            self.lit.glowing = False


class Wizard(Creature):
    # Mage Armor is cast already, with one of four first-level slots.
    max_hp, ac, dex = 20, 15, 14
    first, second = 3, 2
    is_hero, is_shielded = True, False

    def is_hit_by(self, total):
        if self.first and not self.is_shielded and self.ac <= total < self.ac + 5:
            self.first, self.is_shielded = self.first - 1, True
        return total >= self.ac + 5 * self.is_shielded

    def start_turn(self):
        self.is_shielded = False
        super().start_turn()

    def act(self):
        if self.first > 1 and len(self.foes()) >= 2:
            self.first -= 1
            self.blast(2, d(6, 3), 13)
        elif self.second:
            self.second -= 1
            for _ in range(3):
                if self.foes():
                    self.attack(self.foes()[0], 5, 2, 6, 0, ranged=True, fire=True)
        elif self.first > 1:
            self.first -= 1
            self.foes()[0].hurt(d(4, 3) + 3)
        else:
            self.attack(self.foes()[0], 5, 1, 10, 0, ranged=True, fire=True)


def fight(first_side, second_side):
    """Returns whether the first side won, the number of rounds, and who is dead."""
    left, right = [each() for each in first_side], [each() for each in second_side]
    for side, other in ((left, right), (right, left)):
        for each in side:
            each.friends, each.enemies = side, other
    order = sorted(left + right, key=lambda each: (-d(20) - each.dex // 2, -each.dex))
    rounds = 0
    while left[0].foes() and right[0].foes():
        rounds += 1
        for each in order:
            if not each.dead and left[0].foes() and right[0].foes():
                each.start_turn()
                if each.hp:
                    each.prone = False
                    each.act()
                each.end_turn()
    won = not left[0].foes()
    for each in right if won else left:
        each.dead |= not each.is_hero
        while each.is_dying():
            each.death_save()
    return won, rounds, [each.dead for each in left + right]
