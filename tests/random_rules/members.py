"""The lines of a creature, a trait or a rule of the game. `holder` is the place that they share."""

from attrs import evolve

from random_rules import heads
from random_rules.draw import Place
from random_rules.statements import Statements

LIMITS = (
    *("once per fight", "twice per fight", "once per round", "once per 2 rounds", "once per turn"),
    *("once per 2 turns", "once per poke", "twice per hurt", "once per check", "once per act"),
    *("once per slot", "once per 2 slots"),
)
# A stat's changes, and what they rest on, read only what is stored.
STORED = Place(stats=False)
_ASKED = Place(("me", "actor", "target"), in_event=True)
_BANS = (
    *("cannot poke", "cannot act", "cannot hurt"),
    *("cannot be target of hurt", "cannot be target of poke", "cannot be target of act"),
)


class Members(Statements):
    def member(self, holder):
        return self.one(
            *[lambda: self.rule(holder)] * 9,
            *[lambda: self.watcher(holder)] * 2,
            *[lambda: self.action(holder)] * 2 * holder.has_me,
            *[lambda: [self.standing(holder)]] * 5,
            lambda: [self._turns()],
            lambda: self._bonuses(holder),
            self._ban_and_exception,
            *[lambda: [self.auto("poke", Place(("me", "target")))]] * holder.has_me,
        )

    def price(self, place):
        counted = ("(my charge) times per round",) * place.has_me
        costs = ("costs charge", "costs 2 mana", "costs life", "costs cheer", "costs (1 - 1) mana")
        costs += ("costs slots(1)",)
        return self.sometimes(0.25, lambda: f", {self.one(*LIMITS, *counted)}") + self.sometimes(
            0.1 * place.has_doer, lambda: f", {self.one(*costs)}"
        )

    def condition(self, place, chance=0.3):
        word = self.one("if", "if", "if", "unless")
        return self.sometimes(chance, lambda: f" {word} {self.question(place)}")

    def _choice(self, place):
        """A detail that chooses, the place in which it is known, and an `auto` answer to it."""
        name = self.draw.name("c")
        match self.draw.any(
            ("number", "number", "creature", "trait", "text", "field", "cost", "few")
        ):
            case "number":
                options = f"choose from 1 to {self.one('2', self.plain_number(place, 0))}"
                added, answer = {"numbers": (name, name)}, self.one("0", "2", "5")
            case "cost" if place.has_doer:
                cost = self.one(f"{name} life", f"{name} charge", *[f"slots({name})"] * 2)
                options = f"choose from {self.one('0', '1')} to 3, costs {cost}"
                added, answer = {"numbers": (name, name)}, self.one("0", "2", "5")
            case "few":
                options = f"choose up to 2 {self.words(place)}"
                added = {"deeds": (f"hurt {name} by 1", f"give m1 to {name}")}
                answer = self.group(evolve(place, dice=False))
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
        head += self.sometimes(0.1, ", even if fallen") + self._stacking(0.1)
        inner, auto = place, ""
        if self.draw.chance(0.13):
            choice, inner, auto = self._choice(place)
            head += choice
        if self.draw.chance(0.1):
            head += ", optional"
            auto = self.condition(inner, 0.8) + auto
        autos = [f"auto{auto}"] * bool(auto)
        if "optional" in head and self.draw.chance(0.3):
            autos.insert(self.draw.any((0, 1)), f"auto never{self.condition(inner, 0.8)}")
        return [f"{head}:", *self.block(inner), *autos]

    def _stacking(self, chance):
        others = (f", does not stack with {each}" for each in ("k1", "k2", "mood"))
        return self.sometimes(chance, *[", does not stack"] * 3, *others)

    def _bonuses(self, holder):
        """Rules that only add a number, so that the largest of their group counts."""
        head = self.one("on any check", "before any hurt")
        amounts = ("+1", "+2", "-1", "-2", "+(actor.life)", "+(1 - actor.life)")
        return [f"{head}{self._stacking(0.9)}: {self.one(*amounts)}" for _ in range(2)]

    def watcher(self, holder):
        own = ("my life < 2", "my charge > 0", "I have m1", "my mana < 1", "my life < my life.max")
        condition = self.one(*own * holder.has_me, *[lambda: self.question(holder)] * 3)
        details = self.price(holder) + self.sometimes(0.1, ", first", ", last")
        return [f"when {condition}{details}:", *self.block(_knowing(holder, people=("cause",)))]

    # ------------------------------------------------------------ Actions

    def action(self, holder):
        name, is_aimed = self.draw.name("deed"), self.draw.chance(0.75)
        place = evolve(holder, people=("me", *["target"] * 2 * is_aimed), in_event=True)
        several = self.sometimes(0.25 * is_aimed, "up to 2 ", "up to (my life + 1) ")
        aim = f" on {several}{self.words(holder)}" * is_aimed
        head = f"action {name}{aim}{self.condition(place)}"
        # Without a price, it would keep its holder from ever doing anything else.
        head += self.price(place) or self.one(
            ", once per fight", ", once per 2 turns", ", free", ""
        )
        head += self.sometimes(0.25 * ("free" not in head), ", free")
        head += self.sometimes(0.25, ", sharp", ", sharp or loud", ", loud or sharp", ", manual")
        inner, answer = evolve(place, deeds=()), ""
        if self.draw.chance(0.3):
            choice, inner, answer = self._choice(place)
            head += choice
        body = self.block(inner)
        if self.draw.chance(0.1):
            body.insert(0, f"  {self.one('tag loud', 'ignore k1')}")
        if several and self.draw.chance(0.4):
            body.append(f"  hurt targets by {self.one('1', '1d2 - 1')}")
        count = self.draw.any((0, 0, 1, 1, 2))
        autos = [self.auto(name, place, answer) for _ in range(count)]
        return [f"{head}:", *body, *autos]

    def auto(self, action, place, answer=""):
        place = evolve(place, in_event=True, in_trait=False, asks_ability=True)
        if self.draw.chance(0.15):
            return f"auto {action} never{self.condition(place, 0.9)}"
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
        return f"auto {action}{aim}{self.condition(place, 0.4)}{tag}{answer}"

    # ------------------------------------------------------------ Passive rules

    def _turns(self):
        lines = ("has a turn", "has a whole turn", "counts for my home")
        return self.one(
            lambda: f"counts for my side if round.number < {self.one('2', '4')}, even if fallen",
            lambda: self.one(*lines) + self.condition(Place(), 0.5),
            lambda: self.one(*lines) + self.condition(Place(), 0.5),
            lambda: "has no turn" + self.condition(Place(), 1),
        )

    def standing(self, holder):
        """Even in a rule of the game, these are about `me`."""
        lent = ("power +1 to every ally", "power -1 to every standing enemy where it.life > 1")
        lent += ("die +1 step to every friend", "check -1 to every enemy")
        lent += ("dmg +1 to every friend", "ward +1 to every friend")
        changes = (
            *("power +1", "life +1", "life +2", "life -1", "mana +1", "mana -3", "actions +1"),
            *("actions -1", "die +1 step", "die -1 step", "power 2", "die d4", "brave yes"),
            *("dmg +1", "dmg +1 step", "dmg 2d2 - 1", "element loud", "ward(sharp) +1"),
            *("slots(1) +1", "slots(2) 2", "slots -1", "ward(1) 2"),
            lambda: f"{self.one('power', 'life', 'mana')} +min({self.plain_number(STORED)}, 2)",
            lambda: f"ignore {self.one('k1', 'k2', 'mood', 'sharp')}",
            *lent * holder.has_me,
        )
        times = ("2", "2", "min(my charge, 3)", "1d2")
        return self.one(
            *[lambda: self.one(*changes) + self.condition(STORED, 0.6)] * 6,
            lambda: (
                self.one("power +1", "power +2", "life +1", *lent * holder.has_me)
                + self._stacking(1)
            ),
            lambda: self._exception(_BANS),
            lambda: f"check +1{self.condition(Place(('actor',)))}",
            lambda: self.one(*_BANS) + self.condition(_ASKED, 1),
            lambda: f"{self.one(*_BANS[:2])}{self.condition(_ASKED, 1)}, even if declared",
            lambda: (
                f"cannot gain {self.one('m2', 'marked', 'life', 'charge')}{self.condition(STORED)}"
            ),
            lambda: (
                f"repeat poke {self.one(*times)} times{self.condition(_ASKED)}"
                + self.sometimes(0.3, ", one target")
            ),
        )

    def _ban_and_exception(self):
        """Together, since they would seldom meet by chance."""
        ban = self.one(*_BANS)
        firm = self.sometimes(0.3 * (ban in _BANS[:2]), ", even if declared")
        return [f"{ban}{self.condition(_ASKED, 0.7)}{firm}", self._exception((ban,))]

    def _exception(self, bans):
        despite = self.sometimes(0.4, ", despite k1", ", despite m1", ", despite mood")
        if self.draw.chance(0.2):
            return f"can gain {self.one('m2', 'life')}{self.condition(STORED)}{despite}"
        return f"{self.one(*bans).replace('cannot', 'can')}{self.condition(_ASKED)}{despite}"


def _knowing(place, **added):
    return evolve(place, **{key: (*getattr(place, key), *each) for key, each in added.items()})
