"""Writes random homebrew for the lab game. All of it is well typed, so `check` has to pass it."""

from random import Random

from attrs import evolve, frozen

PRELUDE = """\
change pool life: 3
counter charge: 0, at most 2, per fight
counter cheer: 0, at most 2, shared
link foe: creature
state low if it.life < 2
roll omen: d4
table omen:
  1 to 2: poor
  3 to 4: fair
figure imp:
  life 1
replace action poke on standing enemy:
  if roll check: hurt target by my power
"""
KNACKS, MOODS = ("k1", "k2", "k3"), ("m1", "m2")
ORDERS = (
    "",
    "",
    "order by most it.power, together",
    "order by least it.life, per round",
    "order by most d2",
    "order by most d2, by side, per round",
)
DURATIONS = ("for 1 turn", "for 2 rounds", "until after round", "until before next turn")
PRICES = ("once per fight", "once per round", "twice per fight", "once per 2 rounds", "optional")


@frozen
class Place:
    """What can be said where a line stands."""

    people: tuple[str, ...] = ("me",)
    numbers: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    deeds: tuple[str, ...] = ()
    dice: bool = False


IN_AN_EVENT = ("sharp", "not loud", "during poke", "from poke", "I can poke")
BOTH = Place(("me", "actor", "target"), questions=IN_AN_EVENT)
ONE = Place(("me", "actor"), questions=("during turn",))
EARLY = ("+1", "-1", "-1d2", "best of 2", "worst of 2", "needs 1 less", "die +1 step", "tag sharp")
LATE = ("reroll", "set total to 4", "+1", "set outcome to failure", "needs 1 more")
HEADS = {
    "before {} poke": evolve(BOTH, deeds=("cancel", "tag loud", "set target to me", "ignore k1")),
    "after {} poke": BOTH,
    "instead of {} poke": BOTH,
    "before {} hurt": evolve(BOTH, numbers=("amount",), deeds=("+1", "halve amount", "cancel")),
    "before hurt against me": evolve(
        BOTH, numbers=("amount",), deeds=("-1", "set target to actor")
    ),
    "after hurt against me": evolve(BOTH, numbers=("amount",)),
    "after hurt against ally": evolve(BOTH, numbers=("amount",)),
    "on {} check": evolve(BOTH, deeds=EARLY * 3),
    "on check against me": evolve(BOTH, deeds=EARLY * 3),
    "on {}  check": evolve(BOTH, numbers=("natural", "total"), deeds=LATE * 3),
    "after {} check": evolve(BOTH, numbers=("total",), questions=("outcome is failure",)),
    "before {} turn": evolve(ONE, deeds=("cancel",)),
    "after {} turn": ONE,
    "after {} arrival": ONE,
    "before fight": Place(),
    "before round": Place(),
    "after round": Place(),
    "after I lose life": Place(("me", "cause"), numbers=("amount",)),
    "before I gain charge": Place(("me", "cause"), numbers=("amount",), deeds=("cancel",)),
    "after I gain m1": Place(("me", "cause")),
    "after this begins": Place(("me", "source")),
    "before this ends": Place(("me", "source")),
}


class Author:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.names = 0

    def one(self, *choices):
        """Choices that are costly or recursive come as functions."""
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def sometimes(self, text, chance=0.35):
        return self.one(text) if self.random.random() < chance else ""

    def words(self):
        return self.one("standing enemy", "standing ally", "standing friend", "low creature", "m1")

    def person(self, place):
        return self.one(
            *place.people * 3,
            "my foe",
            lambda: f"(first {self.words()} with {self.one('most', 'least')} it.life)",
            lambda: f"({self.one('first', 'random' if place.dice else 'first')} {self.words()})",
        )

    def whom(self, place):
        return f"every {self.words()}" if self.random.random() < 0.15 else self.person(place)

    def its(self, place, *stores):
        person = self.person(place).replace("my foe", "(my foe)")
        return f"{'my ' if person == 'me' else f'{person}.'}{self.one(*stores)}"

    def number(self, place, depth=2):
        simple = ("0", "1", "1", "2", *place.numbers, *["1d2", "1d3"] * place.dice)
        if not depth:
            return self.one(*simple)

        def inner():
            return self.number(place, depth - 1)

        return self.one(
            *simple,
            lambda: self.its(place, "life", "charge", "cheer", "life.max"),
            lambda: f"count(every {self.words()})",
            lambda: f"({inner()} {self.one('+', '-', '*')} {inner()})",
            lambda: f"({inner()} / 2 rounded up)",
            lambda: f"{self.one('min', 'max')}({inner()}, {inner()})",
        )

    def question(self, place, depth=1):
        def inner():
            return self.question(place, depth - 1)

        def someone():
            return self.person(place)

        diced = (lambda: f"{someone()} fails check", "roll omen is fair", "roll 2d2 >= 3")
        joined = (
            lambda: f"({inner()} {self.one('and', 'or')} {inner()})",
            lambda: f"not {inner()}",
        )
        return self.one(
            *place.questions,
            lambda: (
                f"{self.number(place)} + 0 {self.one('<', '>=', 'is')} {self.number(place)} + 0"
            ),
            lambda: f"{someone()} is {self.one('low', 'standing', 'enemy', 'not m2', 'me')}",
            lambda: f"{someone()} has {self.one('m1', 'no m2', 'mood', 'charge')}",
            lambda: f"(any {self.words()} where it.charge > 0)",
            lambda: f"round.number {self.one('is 1', '> 2')}",
            *diced * place.dice,
            *joined * depth,
        )

    def statement(self, place):
        def give():
            duration = self.sometimes(lambda: f", {self.one(*DURATIONS)}", 0.6)
            return f"give {self.one(*MOODS)} to {self.whom(place)}{duration}"

        return self.one(
            *place.deeds,
            give,
            give,
            lambda: f"hurt {self.whom(place)} by {self.number(place)}{self.sometimes(', sharp')}",
            lambda: f"hurt {self.whom(place)} by 1",
            lambda: f"poke {self.whom(place)}",
            lambda: f"add {self.number(place)} to {self.its(place, 'life', 'charge', 'cheer')}",
            lambda: f"take {self.number(place)} from {self.its(place, 'life', 'charge', 'cheer')}",
            lambda: f"set {self.its(place, 'charge')} to {self.number(place)}",
            lambda: f"take {self.one(*MOODS, 'every mood', 'first mood')} from {place.people[-1]}",
            lambda: f"set my foe to {self.person(place)}",
            lambda: self.one(
                "end this",
                "become imp",
                'say "{me} has {my life}."',
                f"swap my life with {self.its(place, 'life')}",
                f"swap my place with {self.its(place, 'place')}",
                f"set my side to {self.its(place, 'side')}",
                f"dismiss {self.person(place)}",
                f"new imp does poke {self.person(place)}",
                "reset my life",
            ),
        )

    def block(self, place, depth=2):
        lines = []
        for _ in range(self.one(1, 1, 2)):
            shape = self.one(*["plain"] * 5, "if", "if", "let", "for", "repeat") if depth else ""
            self.names += 1
            name = f"n{self.names}"
            if shape == "if":
                lines += [f"if {self.question(place)}:", *self.block(place, depth - 1)]
                lines += ["else:", *self.block(place, depth - 1)] * self.one(0, 1)
            elif shape == "for":
                inner = evolve(place, people=(*place.people, name))
                lines += [f"for {name} in every {self.words()}:", *self.block(inner, 0)]
            elif shape == "repeat":
                lines += ["repeat 2 times:", *self.block(place, 0)]
            else:
                if shape == "let":
                    lines.append(f"let {name} = {self.number(place)} + 0")
                    place = evolve(place, numbers=(*place.numbers, name, name))
                lines.append(self.statement(place))
        return [f"  {line}" for line in lines]

    def head_end(self, place):
        condition = self.sometimes(lambda: f" if {self.question(place)}")
        price = self.sometimes(lambda: f", {self.one(*PRICES)}")
        return f"{condition}{price}{self.sometimes(', costs charge', 0.05)}"

    def rule(self):
        head = self.one(*HEADS)
        end = self.head_end(HEADS[head]) + self.sometimes(
            lambda: self.one(", first", ", last"), 0.1
        )
        head, place = head.format(self.one("my", "my", "any", "enemy")), HEADS[head]
        return [f"{head}{end}:", *self.block(evolve(place, dice=True))]

    def watcher(self):
        condition = self.one("my life < 2", "my charge is 2", "I have m1", "any low enemy")
        return [f"when {condition}:", *self.block(Place(dice=True))]

    def summoning(self):
        duration = self.sometimes(", for 1 round")
        head = f"{self.one('after round', 'before my turn')} if I am not newcomer, once per fight:"
        return [head, f"  add new imp to my side{duration}"]

    def action(self):
        self.names += 1
        place = Place(("me", "target"))
        end = self.head_end(place).replace(", optional", "") + self.sometimes(", free", 0.2)
        head = f"action deed{self.names} on {self.words()}{end}"
        if self.random.random() < 0.3:
            head, place = f"{head}, size = choose from 1 to 2", evolve(place, numbers=("size",))
        auto = self.sometimes(lambda: self.one("auto with least it.life", "auto if my life > 1"))
        return [f"{head}:", *self.block(evolve(place, dice=True)), *filter(None, [auto])]

    def standing(self):
        line = self.one(
            "power +1",
            "power +1 to every ally",
            "life +1",
            "life -1",
            "die -1 step",
            "actions +1",
            "check +1",
            "cannot poke",
            "cannot be target of hurt",
            "cannot gain m2",
            "ignore k2",
            "repeat poke 2 times",
        )
        condition = self.one("my charge > 0", "I have m1", "I am low", "round.number > 1")
        return [line + self.sometimes(f" if {condition}", 0.7)]

    def trait(self, head):
        makers = (*[self.rule] * 8, self.watcher, self.action, self.action, *[self.standing] * 2)
        members = (self.one(*makers, self.summoning) for _ in range(self.one(1, 1, 2)))
        return "\n  ".join((f"{head}:", *(line for member in members for line in member)))

    def fighter(self, kind):
        held = self.random.sample((*KNACKS, *KNACKS, "m1"), self.one(1, 2))
        return f"{kind}({', '.join(dict.fromkeys(held))})"


def homebrew(random):
    """Rules, and a line-up that holds them."""
    author = Author(random)
    heads = [f"knack {name}{author.sometimes(', sharp', 0.1)}" for name in KNACKS]
    heads += [f"mood {name}{author.sometimes(', for 2 turns')}" for name in MOODS]
    rules = "\n".join((PRELUDE, author.one(*ORDERS), *map(author.trait, heads), ""))
    ally = author.sometimes(", imp")
    return rules, f"{author.fighter('ann')}{ally} vs {author.fighter('bob')}"
