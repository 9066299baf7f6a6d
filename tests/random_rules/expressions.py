"""Values, by type. Each comes in brackets if it would need them anywhere."""

from attrs import evolve

COUNTERS = ("life", "life", "charge", "charge", "mana", "cheer", "dose", "sacs")
MOODS = ("m1", "m1", "m2", "marked")
_OF_DICE = ("dice", "sides", "bonus", "max", "average")


class Expressions:
    def __init__(self, draw):
        self.draw, self.one, self.sometimes = draw, draw.one, draw.sometimes

    # ------------------------------------------------------------ Creatures

    def words(self, place):
        sided = ("standing enemy", "standing enemy", "standing ally", "standing friend", "other")
        return self.one(
            *sided * 2 * place.has_doer,
            "standing creature",
            "low creature",
            "standing m1",
            "newcomer",
            "standing ann",
            lambda: f"standing enemy of {self.one(*place.people, '(first standing creature)')}",
        )

    def refined(self, place, depth=0):
        """Words, with perhaps a `where` and a `with`."""
        inner = evolve(place, people=(*place.people, "it", "it", "it"), dice=False)
        where = self.sometimes(0.2, lambda: f" where {self.question(inner, depth)}")
        ranking = self.sometimes(0.3, lambda: f" with {self.ranking(inner)}")
        return f"{self.words(place)}{where}{ranking}"

    def ranking(self, place):
        stats = ("it.power", "it.die", "it.brave") * place.stats
        keys = ("it.life", "it.life", "it.charge", "it.side", "it.place", *stats)
        then = self.sometimes(0.2, lambda: f" then {self.ranking(place)}")
        return f"{self.one('most', 'least')} {self.one(*keys)}{then}"

    def person(self, place):
        if place.people and self.draw.chance(0.7):
            return self.one(*place.people)
        return self.one(
            lambda: f"(first {self.refined(place)})",
            lambda: f"({'random' if place.dice else 'first'} {self.refined(place)})",
            lambda: self.its(place, "foe", "foe", "chief", "aim", "m1.source"),
            *[lambda: self.its(place, "rival")] * place.stats,
            *["source"] * place.in_trait,
            *[lambda: self._drawn(place, "random")] * (place.dice and self.draw.chance(0.4)),
        )

    def _drawn(self, place, quantifier):
        who = self.one("standing creature", *("enemy where it.life > 0", "friend") * place.has_doer)
        how = self.one("weighted by it.life", "weighted by min(it.charge, 3)", "in random order")
        return f"({quantifier} {who} {'in random order' if quantifier == 'every' else how})"

    def group(self, place):
        if place.dice and self.draw.chance(0.12):
            return self._drawn(place, self.one("every", "random 2"))
        counted = ("first 2", "random 2", "random 1d2") if place.dice else ("first 2",)
        return f"({self.one('every', 'every', 'every', *counted)} {self.refined(place)})"

    def whom(self, place):
        return self.group(place) if self.draw.chance(0.15) else self.person(place)

    def its(self, place, *parts):
        person, part = self.person(place), self.one(*parts)
        if person == "me":
            return f"my {part}"
        return f"({person}).{part}" if person.startswith("my ") else f"{person}.{part}"

    # ------------------------------------------------------------ Numbers

    def counter(self, place):
        """A number that is stored."""
        return self.one(
            *[lambda: self.its(place, *COUNTERS)] * 4,
            lambda: f"{self.its(place, 'grudge')}({self.key(place)})",
            "tally",
            *[lambda: f"{self.its(place, 'slots')}({self.one('1', '2', self.key(place))})"]
            * place.stats,
        )

    def key(self, place):
        """Small numbers, which would be one key with a creature or a side if classes were mixed."""
        return self.one(
            "1",
            "2",
            lambda: self.person(place),
            lambda: self.person(place),
            lambda: self.one("d2", "yes", '"word"', "m1", "poke", self.side(place)),
            lambda: self.its(place, "kind"),
        )

    def number(self, place, depth=1):
        simple = ("0", "1", "1", "1", "2", *place.numbers * 2, *["1d2"] * 2 * place.dice)
        if self.draw.chance(0.45):
            return self.one(*simple)
        return self.one(
            *[lambda: self.counter(place)] * 4,
            lambda: self._reading(place),
            *[lambda: self._rolled(place)] * place.dice,
            *[lambda: self._arithmetic(place, depth - 1)] * 3 * (depth > 0),
            lambda: self.one(*simple),
        )

    def plain_number(self, place, depth=1):
        """A number that is no die or roll, even where either of those would fit."""
        number = self.number(place, depth)
        return f"({number} + 0)" if number.startswith(("1d", "(roll")) else number

    def _reading(self, place):
        stats = ("power", "power.base", "life.max", "life.base", "mana.max", "die.sides")
        return self.one(
            *[lambda: self.its(place, *stats)] * 3 * place.stats,
            lambda: self.its(place, "place", "check.total", "check.natural", "check.edge"),
            lambda: f"count({self.group(place)})",
            lambda: f"sum({self.group(place)}, it.{self.one(*COUNTERS)})",
            lambda: f"count(every mood of ({self.person(place)}))",
            lambda: f"count(every limited knack of ({self.person(place)}))",
            lambda: self.its(place, "check.needs", "check.advantage"),
            lambda: f"{self.its(place, 'stash', *['dmg'] * place.stats)}.{self.one(*_OF_DICE)}",
            *[lambda: f"{self.its(place, 'ward')}({self.one('1', '2', 'sharp')})"] * place.stats,
            *[lambda: f"{self.its(place, 'slots')}(1).max"] * place.stats,
            "round.number",
            "slot.number",
        )

    def _rolled(self, place):
        return self.one(
            "1d3",
            "(roll 2d2)",
            lambda: f"(roll ({self.number(place, 0)}) of d2)",
            lambda: f"(roll ({self.die(place)}))",
            lambda: self.roll(place, self.one("check", "omen", "nerve")),
            lambda: f"abs({self.roll(place, self.one('score', 'score', 'spell'))})",
            lambda: f"abs({self.handful(place)})",
            lambda: (
                f"{self.roll(place, 'omen')}.{self.one('natural', 'matches', 'face(2)', 'dice')}"
            ),
        )

    def roll(self, place, name):
        roller = self.sometimes(0.3, lambda: f" for ({self.person(place)})")
        target = self.sometimes(0.2, lambda: f" against ({self.person(place)})")
        detail = self.sometimes(0.2, ", sharp", ", edge = 1" if name == "check" else ", loud")
        return f"(roll {name}{roller}{target}{detail}{self.mark(place)})"

    def mark(self, place):
        """A detail that hands on a tag or an origin which is only known as the fight goes."""
        own = (", my element", ", my taste") * place.has_me
        return self.sometimes(0.12, ", from k1", ", from poke", *own * 2)

    def _arithmetic(self, place, depth):
        def inner():
            return self.plain_number(place, depth)

        def many():
            return ", ".join([self.number(evolve(place, dice=False), 0)] * self.draw.any((3, 30)))

        return self.one(
            *[lambda: f"({inner()} {self.one('+', '-', '-', '*')} {inner()})"] * 4,
            lambda: f"({inner()} / ({inner()} - 1){self.one('', ' rounded up')})",
            lambda: f"({inner()} / 2{self.one('', ' rounded up')})",
            lambda: f"{self.one('min', 'max')}({inner()}, {inner()})",
            lambda: f"{self.one('min', 'max')}({inner()}, {self.sometimes(0.1, many) or inner()})",
            lambda: f"clamp({inner()}, {inner()}, {inner()})",
            lambda: f"abs({inner()} - 2)",
            lambda: f"(if {self.question(place, 0)} then {inner()} else {inner()})",
            lambda: f"grade({inner()})",
        )

    # ------------------------------------------------------------ Other types

    def die(self, place):
        return self.one(
            "d2",
            "d3",
            lambda: self.its(place, "spare", *["die"] * 2 * place.stats),
            lambda: f"step({self.one('d2', 'd3', 'd5')}, {self.number(place, 0)} - 1)",
            lambda: f"min({self.its(place, 'spare')}, d3)",
            lambda: f"d(min({self.number(place, 0)}, 3))",
        )

    def handful(self, place):
        """Dice that can be kept."""
        plain = evolve(place, dice=False)
        return self.one(
            "2d2",
            "1d3 - 1",
            *[lambda: self.its(place, "stash", *["dmg"] * 3 * place.stats)] * 3,
            *[lambda: f"{self.its(place, 'dmg')} + {self.plain_number(plain, 0)}"] * place.stats,
            lambda: f"spell({self.plain_number(plain, 0)})",
            lambda: f"(if {self.question(plain, 0)} then 2d2 else 1d2 + 1)",
        )

    def tag(self, place):
        return self.one(
            "sharp", "loud", lambda: self.its(place, "taste", *["element"] * place.stats)
        )

    def side(self, place):
        return self.its(place, "side", "side", "side", "home", "plan_side", "banner")

    # ------------------------------------------------------------ Yes or no

    def question(self, place, depth=1):
        def inner():
            return self.question(place, depth - 1)

        def compared():
            sign = self.one("<", "<=", ">", ">=", "is", "is not")
            return f"{self.plain_number(place, depth)} {sign} {self.plain_number(place, 0)}"

        joined = (
            lambda: f"({inner()} {self.one('and', 'or', 'or')} {inner()})",
            lambda: f"(not {inner()})",
        )
        return self.one(
            *[lambda: self.one(*place.questions)] * 4 * bool(place.questions),
            *[compared] * 3,
            *[lambda: self._of_creature(place)] * 3,
            lambda: f"(any {self.words(place)})",
            lambda: self._of_names(place),
            lambda: self.one("round.number is 1", "round.number > 1", "fighting"),
            *[lambda: self._of_event(place)] * place.in_event,
            *[lambda: self._ability(place)] * place.asks_ability,
            *[lambda: self._chance(place)] * 4 * place.dice,
            *joined * 2 * (depth > 0),
        )

    def _of_creature(self, place):
        sided = ("enemy", "ally", "friend", "other") * place.has_doer
        words = ("low", "standing", "arriving", "newcomer", "ann", "figure", "creature", *sided)
        return self.one(
            lambda: f"{self.person(place)} is {self.one('', 'not ')}{self.one(*words)}",
            lambda: f"{self.person(place)} has {self.one('', 'no ')}{self.one(*MOODS, 'mood')}",
            lambda: f"{self.person(place)} has {self.one('charge', 'k1', 'k2')}",
            lambda: f"{self.person(place)} has {self.one('resist', 'resist(sharp)', 'k1')}",
            lambda: f"{self.person(place)} is {self.one('nobody', self.person(place))}",
            *[lambda: self.its(place, "brave")] * place.stats,
        )

    def _of_names(self, place):
        return self.one(
            lambda: f"{self.side(place)} is {self.one('winner', self.side(place))}",
            lambda: f"{self.its(place, 'kind', 'shape')} is {self.one('ann', 'imp')}",
            lambda: f"{self.its(place, 'plan', 'plan', 'habit')} is poke",
            lambda: f'{self.its(place, "motto")} is "word"',
            lambda: f"{self.person(place)} has ({self.its(place, 'lesson')})",
            lambda: f"{self.its(place, 'spare')} <= d2",
            lambda: f"{self.its(place, 'lesson')} is {self.one('limited', 'mood')}",
            lambda: f"{self.its(place, 'taste', *['element'] * place.stats)} is loud",
            lambda: f"{self.its(place, 'check.outcome')} is success",
            lambda: f"(any mood of ({self.person(place)}) where it is not m1)",
        )

    def _of_event(self, place):
        events = ("poke", "hurt", "act", "k1", "m1")
        return self.one(
            "sharp",
            "(not loud)",
            "chosen",
            *["single"] * ("target" in place.people),
            *["(my element)", "(my taste)"] * (place.has_me and place.stats),
            lambda: f"from {self.one(*events)}",
            lambda: f"during {self.one(*events, 'turn', 'arrival', 'check')}",
        )

    def _ability(self, place):
        target = self.sometimes(0.5, lambda: f" ({self.person(place)})")
        action = self.one(f"poke{target}", f"poke{target}", "brace", "sleep")
        return f"({self.person(place)} {self.one('can', 'cannot')} {action})"

    def _chance(self, place):
        return self.one(
            "1d2 is 1",
            "1d3 > 1",
            lambda: (
                f"{self.person(place)} {self.one('passes', 'fails')} {self.one('check', 'nerve')}"
            ),
            lambda: f"{self.roll(place, 'omen')} is fair",
            lambda: self.roll(place, "check"),
        )
