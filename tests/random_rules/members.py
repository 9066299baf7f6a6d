"""The lines of a creature, a trait or a rule of the game. `holder` is the place that they share."""

from attrs import evolve

from random_rules import heads
from random_rules.draw import Place
from random_rules.statements import Statements

LIMITS = (
    *("once per fight", "twice per fight", "once per round", "once per 2 rounds", "once per turn"),
    *("once per 2 turns", "once per poke", "twice per hurt", "once per check", "once per act"),
)
# A stat's changes, and what they rest on, read only what is stored.
STORED = Place(stats=False)


class Members(Statements):
    def member(self, holder):
        return self.one(
            *[lambda: self.rule(holder)] * 9,
            *[lambda: self.watcher(holder)] * 2,
            *[lambda: self.action(holder)] * 2 * holder.has_me,
            *[lambda: [self.standing(holder)]] * 4,
            *[lambda: [self.auto("poke", Place(("me", "target")))]] * holder.has_me,
        )

    def price(self, place):
        counted = ("(my charge) times per round",) * place.has_me
        costs = ("costs charge", "costs 2 mana", "costs life", "costs cheer", "costs (1 - 1) mana")
        return self.sometimes(0.25, lambda: f", {self.one(*LIMITS, *counted)}") + self.sometimes(
            0.1 * place.has_doer, lambda: f", {self.one(*costs)}"
        )

    def condition(self, place, chance=0.3):
        word = self.one("if", "if", "if", "unless")
        return self.sometimes(chance, lambda: f" {word} {self.question(place)}")

    def _choice(self, place):
        """A detail that chooses, the place in which it is known, and an `auto` answer to it."""
        name = self.draw.name("c")
        match self.draw.any(("number", "number", "creature", "trait", "text", "field")):
            case "number":
                options = f"choose from 1 to {self.one('2', self.plain_number(place, 0))}"
                added, answer = {"numbers": (name, name)}, self.one("0", "2", "5")
            case "creature":
                options = f"choose {self.words(place)}"
                added, answer = {"people": (name, name)}, self.person(place)
            case "trait":
                options = f"choose mood of ({self.person(place)})"
                added, answer = {"deeds": (f"give {name} to {{who}}",)}, "m1"
            case "text":
                options = "choose text"
                added, answer = {"questions": (f'{name} is "word"',)}, '"word"'
            case _:
                return (
                    f", {name} = {self.plain_number(place)}",
                    _knowing(place, numbers=(name,)),
                    "",
                )
        return f", {name} = {options}", _knowing(place, **added), f", {name} = {answer}"

    # ------------------------------------------------------------ Rules

    def rule(self, holder):
        head, place = heads.trigger(self.draw, holder)
        head += self.condition(evolve(place, asks_ability=True)) + self.price(place)
        tiers = (", first", ", last", ", last", ", precedes early", ", follows early")
        head += self.sometimes(0.18, *tiers) + self.sometimes(0.02, ", repeats")
        inner, auto = place, ""
        if self.draw.chance(0.1):
            choice, inner, auto = self._choice(place)
            head += choice
        if self.draw.chance(0.1):
            head += ", optional"
            auto = self.condition(inner, 0.8) + auto
        return [f"{head}:", *self.block(inner), *[f"auto{auto}"] * bool(auto)]

    def watcher(self, holder):
        own = ("my life < 2", "my charge > 0", "I have m1", "my mana < 1", "my life < my life.max")
        condition = self.one(*own * holder.has_me, *[lambda: self.question(holder)] * 3)
        details = self.price(holder) + self.sometimes(0.1, ", first", ", last")
        return [f"when {condition}{details}:", *self.block(_knowing(holder, people=("cause",)))]

    # ------------------------------------------------------------ Actions

    def action(self, holder):
        name, is_aimed = self.draw.name("deed"), self.draw.chance(0.75)
        place = evolve(holder, people=("me", *["target"] * 2 * is_aimed), in_event=True)
        head = f"action {name}{f' on {self.words(holder)}' * is_aimed}{self.condition(place)}"
        # Without a price, it would keep its holder from ever doing anything else.
        head += self.price(place) or self.one(
            ", once per fight", ", once per 2 turns", ", free", ""
        )
        head += self.sometimes(0.25 * ("free" not in head), ", free")
        head += self.sometimes(0.25, ", sharp", ", sharp or loud", ", loud or sharp", ", manual")
        inner, answer = evolve(place, deeds=()), ""
        if self.draw.chance(0.25):
            choice, inner, answer = self._choice(place)
            head += choice
        body = self.block(inner)
        if self.draw.chance(0.1):
            body.insert(0, f"  {self.one('tag loud', 'ignore k1')}")
        autos = [self.auto(name, place) + answer for _ in range(self.draw.any((0, 0, 1, 1, 2)))]
        return [f"{head}:", *body, *autos]

    def auto(self, action, place):
        place = evolve(place, in_event=True, in_trait=False, asks_ability=True)
        each, aim = _knowing(place, people=("it",) * 4), ""
        if "target" in place.people:
            aim = self.sometimes(
                0.7,
                lambda: f" on ({self.one('random', 'random', 'first')} {self.words(Place())})",
                lambda: f" on ({self.person(Place(dice=True))})",
                lambda: f" with {self.ranking(each)}",
                lambda: f" where {self.question(each, 0)}",
            )
        tag = self.sometimes(0.2, ", loud", ", sharp")
        return f"auto {action}{aim}{self.condition(place, 0.4)}{tag}"

    # ------------------------------------------------------------ Standing rules

    def standing(self, holder):
        """Even in a rule of the game, these are about `me`."""
        lent = ("power +1 to every ally", "power -1 to every standing enemy where it.life > 1")
        lent += ("die +1 step to every friend", "check -1 to every enemy")
        asked = Place(("me", "actor", "target"), in_event=True)
        changes = (
            *("power +1", "life +1", "life +2", "life -1", "mana +1", "mana -3", "actions +1"),
            *("actions -1", "die +1 step", "die -1 step", "power 2", "die d4", "brave yes"),
            lambda: f"{self.one('power', 'life', 'mana')} +min({self.plain_number(STORED)}, 2)",
            lambda: f"ignore {self.one('k1', 'k2', 'mood', 'sharp')}",
            *lent * holder.has_me,
        )
        bans = ("cannot poke", "cannot act", "cannot hurt", "cannot be target of hurt")
        bans += ("cannot be target of poke", "cannot be target of act")
        times = ("2", "2", "min(my charge, 3)", "1d2")
        return self.one(
            *[lambda: self.one(*changes) + self.condition(STORED, 0.6)] * 6,
            lambda: f"check +1{self.condition(Place(('actor',)))}",
            lambda: self.one(*bans) + self.condition(asked, 1),
            lambda: f"{self.one(*bans[:2])}{self.condition(asked, 1)}, even if declared",
            lambda: (
                f"cannot gain {self.one('m2', 'marked', 'life', 'charge')}{self.condition(STORED)}"
            ),
            lambda: (
                f"repeat poke {self.one(*times)} times{self.condition(asked)}"
                + self.sometimes(0.3, ", one target")
            ),
        )


def _knowing(place, **added):
    return evolve(place, **{key: (*getattr(place, key), *each) for key, each in added.items()})
