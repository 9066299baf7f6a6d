"""A whole game, and a line-up for it."""

import re

from attrs import frozen

from houserule.dsl.text import limits
from random_rules.declarations import DECLARATIONS, OWN_STORES, PROBES
from random_rules.draw import Draw, Place, words_in
from random_rules.members import LIMITS, Members
from random_rules.statements import indented

# A line that sets a store whatever happens. It matches the store's name, and its key.
_BASE = re.compile(r"(?!when |.* (?:if|unless) )(\w+(?:\(\d\))?) (?:d?\d|yes|loud|my life)")
# Each of these groups of words is used by a program with this chance.
_VOCABULARY = {
    "charge": 0.6,
    "mana": 0.25,
    "cheer": 0.2,
    "grudge": 0.2,
    "tally": 0.15,
    "dose": 0.25,
    "sacs": 0.15,
    "foe": 0.3,
    "chief": 0.1,
    "banner lesson habit shape spare motto": 0.15,
    "power": 0.4,
    "die step": 0.3,
    "brave rival": 0.15,
    "low": 0.4,
    "sharp loud": 0.4,
    "marked": 0.15,
    "m2": 0.4,
    "k2": 0.7,
    "check edge": 0.6,
    "nerve": 0.15,
    "omen": 0.2,
    "shout": 0.15,
    "brace sleep": 0.15,
    "imp newcomer": 0.4,
    "early": 0.3,
    "mark": 0.7,
    "round slot": 0.7,
    "dmg stash strike score": 0.25,
    "element taste blast": 0.2,
    "slots": 0.25,
    "ward": 0.15,
    "spell grade": 0.2,
    "resist mending": 0.2,
    "bite weapon fury": 0.2,
    "sweep": 0.2,
    "m3": 0.3,
    "extras": 0.35,
    "stack aura": 0.4,
    "use": 0.45,
}
_ORDERS = (
    "order by most it.power",
    "order by least it.life, per round",
    "order by most it.life, together",
    "order by most 1, together",
    "order by least it.side then most it.life, per round, together",
    "order by most d2",
    "order by most d2, together, per round",
    "order by most d2 then least it.life, by side",
    "order by most it.life, by side, per round, together",
    "order by least (roll nerve) then most it.life, by side, per round",
)
_UNTIL_ROUND_3 = "it.life > 0 and round.number <= 3"
_STANDING = (
    *["it.life > 0"] * 16,
    _UNTIL_ROUND_3,
    "it.life > 0 and (round.number < 3 or it.life > 1)",
    "it.life > 0 or (it has m1 and round.number < 4)",
    "it.life > 0 and (any friend of it where it.life > 1)",
    "it.life > 0 or (any ally of it where it.life > 1)",
)
_POKES = (
    *["hurt target by 1"] * 2,
    *["if roll check: hurt target by 1"] * 3,
    "if roll check: hurt target by my power",
    "if d2 is 1: hurt target by 1",
    "if target fails nerve: hurt target by 1",
    "hurt target by (roll omen) - 2",
    "strike target, heft = my dmg",
    "hurt target by (roll score) - 1",
    "blast target",
    "if roll check: hurt target by 1\n  mark by my check.natural",
)
# For fights that may never end, or only after very many rounds.
_STALLING_POKES = (
    "hurt target by 0",
    "give m1 to target",
    "if target.life > 1: hurt target by d2 - 1",
    "if target has m1 and d3 is 1: hurt target by 1",
    "if target is not ann: hurt target by 1",
    "if target.life < my life and roll check: hurt target by 1",
)
_SLOW_POKES = (
    *[f"if {' and '.join(['d4 is 1'] * 5)}: hurt target by 2"] * 2,
    f"if {' and '.join(['d4 is 1'] * 33)}: hurt target by 2",
    # Only whoever acts after an ally can hit, so it rests on the turn order.
    "if target has m1 and d4 is 1 and d4 is 1 and d4 is 1: hurt target by 2\n"
    "  if my life is 1: give m1 to target, until after round",
)
# Each passes one of the limits of a fight, if it fires.
_RUNAWAYS = (
    "after any turn: again\nevent again: again",
    "after any hurt, repeats: hurt target by 0 - 1",
    "after any poke:\n    repeat 200000 times: add 1 to actor.life",
    "after any poke: let big = actor.life * 600000000",
    'after any poke: say "{(actor.life + 1000000000) * 1}"',
    "after any hurt: let many = (amount * 600) of d1",
    "after any poke:\n    let big = 600000000 + actor.life\n    set big to big + big",
    "on any check:\n    set die to d1\n    explode",
)
# A pattern in the rules, and a statement that gives it cause to fire.
_HEAD = r"^ +(?:before|instead of|after|on) (?:\w+ ){0,2}"
_TRIGGERS = (
    (rf"{_HEAD}(check|omen|nerve|score)\b", r"let \1_made = roll \1 against (first other)"),
    (rf"{_HEAD}(shout|brace)\b", r"\1"),
    (rf"{_HEAD}(strike|blast|sweep)\b", r"\1 (every other)"),
    (rf"{_HEAD}changes? side", r"if round.number is 2: set actor.side to (first other).side"),
    (r"change back", r"if round.number is 1: actor does become imp"),
    (rf"{_HEAD}(?:gain|lose)s? (charge|mana|cheer)", r"add 1 to actor.\1\ntake 1 from actor.\1"),
    (rf"{_HEAD}gains? life", r"if round.number is 2: add 1 to actor.life"),
    (rf"{_HEAD}(?:gain|lose)s? grudge", r"set actor.grudge(1) to 1 - actor.grudge(1)"),
    (rf"{_HEAD}(?:gain|lose)s? (marked)", r"give \1 to actor, until after round"),
    (r"^mood (m\d).*:$", r"give \1 to actor, until after round"),
    (rf"{_HEAD}(?:gain|lose)s? (m\d)", r"give \1 to actor, until after round"),
)
_VALUES = ("life=1", "life=4", "life.max=3", "power=1", "die=d3", "charge=2", "cheer=1", "mana=1")
_VALUES += ("dmg=2d2-1",)
# Most games call time, so that few fights are long.
_TIME_LIMITS = (
    "after round if round.number > 3: dismiss first standing creature with least it.life",
    "before round if round.number > 4: dismiss first standing creature",
    "after round if round.number > 4: dismiss every creature",
)


@frozen
class Program:
    """`sides` has each member's kind, and then its traits and values.

    If it `is_tiny`, it is worth trying to enumerate. `pace` is how it was meant to go: brisk,
    stalling, slow or runaway.
    """

    rules: str
    sides: tuple
    seed: int
    is_tiny: bool
    pace: str = "brisk"

    @property
    def lineup(self):
        return " vs ".join(", ".join(map(_written, side)) for side in self.sides)

    def __str__(self):
        return f"{self.rules}# {self.lineup}, with the seed {self.seed}\n"


def _written(member):
    kind, *extras = member
    return f"{kind}({', '.join(extras)})" if extras else kind


def _within_bounds(member, rules):
    """A line-up is refused if a value is out of bounds, so leave out any that might be."""

    def is_safe(extra):
        name, _, value = extra.partition("=")
        bound = re.search(rf"^\w+ {name}: .* at most (\w+)", rules, re.MULTILINE)
        if name in ("life", "mana") and re.search(rf"^ +{name} [+-]", rules, re.MULTILINE):
            return False
        return not bound or (bound[1].isdecimal() and int(value) <= int(bound[1]))

    return tuple(filter(is_safe, member))


def generate(number):
    """One with a line that is too long is drawn again."""
    game = _Game(number)
    while True:
        program = game.program()
        if max(map(length_of, program.rules.splitlines())) <= limits.WORDS_IN_A_LINE:
            return program


def length_of(line):
    """Each sign counts as a word."""
    return len(re.findall(r"\w+|\S", line))


class _Game(Members):
    def __init__(self, number):
        super().__init__(Draw(number))
        draw, self.seed = self.draw, number
        self.pace = draw.any(("brisk",) * 189 + ("stalling",) * 8 + ("slow", "runaway", "runaway"))
        self.is_tiny = self.pace in ("stalling", "slow") or draw.chance(0.17)
        for words, chance in _VOCABULARY.items():
            if not draw.chance(chance * (0.6 if self.is_tiny else 1)):
                draw.unused |= words_in(words)
        # These would make every round's state a new one.
        draw.unused |= {"mark"} if self.is_tiny else set()
        draw.unused |= {"number"} if self.pace in ("stalling", "slow") else set()

    def program(self):
        sides = self._sides()
        lines = ["game chance", "kind figure like creature", *self._core()]
        named = " ".join(each for side in sides for member in side for each in member)
        lines += self._declarations("\n".join((*lines, named)))
        lines += self._triggers("\n".join(lines)) if self.pace == "brisk" else ()
        rules = "\n".join((*lines, ""))
        sides = tuple(tuple(_within_bounds(member, rules) for member in side) for side in sides)
        return Program(rules, sides, self.seed, self.is_tiny, self.pace)

    # ------------------------------------------------------------ The line-up

    def _sides(self):
        sizes = [(1, 1)] * (12 if self.is_tiny else 4) + [(2, 1), (1, 2)] * 2
        sizes += [(1, 1, 1), (2, 2)] * (not self.is_tiny)
        if self.pace == "slow" and self.draw.chance(0.3):
            return (("ann",), ("ann", "life=1")), (("bob",),)
        return tuple(
            tuple(self._fighter(self.one(*[kind] * 3, "imp")) for _ in range(size))
            for kind, size in zip(("ann", "bob", "bob"), self.draw.any(sizes), strict=False)
        )

    def _fighter(self, kind):
        traits = [self.one("k1", "k1", "k2") for _ in range(self.draw.any((0, *[1] * 6, 2)))]
        traits = [] if self.pace == "slow" and self.draw.chance(0.7) else traits
        value = self.sometimes(0.25, *_VALUES)
        extras = (*dict.fromkeys(traits), self.sometimes(0.2, "m1"), value)
        return (kind, *filter(None, extras))

    # ------------------------------------------------------------ What every game has

    def _core(self):
        pokes = {"stalling": _STALLING_POKES, "slow": _SLOW_POKES}.get(self.pace, _POKES)
        ways = self.sometimes(0.3, ", sharp or loud", ", loud")
        fates = ("low", "m1", "standing", "m1, low", "marked", "odd", "odd")
        lines = [
            f"state standing if {self.one(*_STANDING)}",
            f"action poke on standing enemy{ways}:\n  {self.one(*pokes)}",
            self.sometimes(0.5, *_ORDERS),
            self.sometimes(0.8, *(f"report {each}" for each in fates)),
            self.sometimes(0.1, self._tactics),
        ]
        if self.pace == "brisk" and self.draw.chance(0.8 if self.is_tiny else 0.985):
            rule = f"rule time_limit:\n  {self.draw.any(_TIME_LIMITS)}"
            lines += [] if lines[0].endswith(_UNTIL_ROUND_3) else [rule]
        if self.pace == "runaway":
            lines.append(f"rule excess:\n  {self.draw.any(_RUNAWAYS)}")
        if self.pace != "slow" and self.draw.chance(0.4):
            lines += self._bundle("rule custom", Place(()), 1)
        return list(filter(None, lines))

    def _tactics(self):
        aimed = Place(("me", "target"))
        lines = [self.auto("poke", aimed) for _ in range(self.draw.any((1, 2)))]
        lines.insert(self.draw.any((0, 1)), self.one("auto others", "auto brace", "auto poke"))
        return "\n".join(("tactics usual:", *indented(lines)))

    # ------------------------------------------------------------ What it names

    def _declarations(self, text):
        """Declare each name in the text, and then each name in those declarations."""
        makers = {name: self._fixed(forms) for name, forms in DECLARATIONS.items()}
        makers |= {name: self._creature(name) for name in ("ann", "bob", "imp")}
        makers |= {name: self._trait(name) for name in ("k1", "k2", "k3", "m1", "m2", "m3")}
        makers["odd"] = self._odd
        made, named = {}, _named_in(text)
        while name := next((each for each in makers if each in named and each not in made), None):
            made[name] = makers[name]()
            named |= _named_in("\n".join(made[name]))
        own = [self.one(*forms) for name, forms in OWN_STORES.items() if name in named]
        if own:
            head, *members = made["m1"]
            made["m1"] = [f"{head.removesuffix(':')}:", *indented(own), *members]
        probes = [f"stat probe_{name}: {value}" for name, value in PROBES.items() if name in named]
        return [*(line for name in makers for line in made.get(name, ())), *probes]

    def _triggers(self, text):
        """A rule that brings about what other rules wait for, so that more of them fire."""
        deeds = {
            match.expand(deed): None
            for head, deed in _TRIGGERS
            for match in re.finditer(head, text, re.MULTILINE)
        }
        lines = [line for deed in deeds if self.draw.chance(0.8) for line in deed.splitlines()]
        head = self.draw.any(("before any turn", "after any turn", "after any poke"))
        return ["rule triggers:", *indented([f"{head}:", *indented(lines)])] if lines else []

    def _fixed(self, forms):
        return lambda: [self.one(*forms)]

    def _odd(self):
        """A fate that shows a little of any difference in the numbers."""
        total = "it.life" + "".join(
            self.sometimes(1, f" + {each}") for each in ("it.charge", "it.mana", "it.cheer")
        )
        if "mark" not in self.draw.unused:
            return [f"state odd if ({total} + trail) / 2 * 2 < {total} + trail"]
        return [f"state odd if ({total}) / 2 * 2 < {total}"]

    def _bundle(self, head, holder, size, first_lines=()):
        lines = [*filter(None, first_lines)]
        for _ in range(size):
            member = self.member(holder)
            # The same base twice is refused.
            lines += () if _bases(member) & _bases(lines) else member
        return [f"{head}{':' * bool(lines)}", *indented(lines)]

    def _creature(self, name):
        def make():
            like = self.sometimes(0.2 * (name == "bob"), " like ann")
            head = f"figure {name}{like}{self.sometimes(0.1, ', sharp', ', marked')}"
            bases = ("life 1", "life 3", "power 2", "charge 1", "charge 4", "power my life")
            holdings = (
                "has k1",
                "has m1",
                "pick style: 1 of k3, k2",
                "pick style, optional: 1 of k1",
            )
            holdings += ("pick style: (my charge) of k3",)
            holdings += ('note "For the referee."', "has resist(sharp), resist(loud)")
            holdings += ("has mending(2)", "has weapon(1, loud)")
            bases += ("dmg 2d2 - 1, power = -1", "slots(2) 2", "element loud")
            lines = [self.sometimes(0.25, *bases), self.sometimes(0.25, *holdings)]
            lines += self._own_parts() if "bite" not in self.draw.unused else ()
            return self._bundle(head, Place(), self.draw.chance(0.1), lines)

        return make

    def _own_parts(self):
        """Each creature has the same names for them."""
        harm, sort = self.one("1", "1d2", "1d3 - 1"), self.one("sharp", "loud")
        fury = self._bundle("knack fury", Place(in_trait=True), 1) if self.draw.chance(0.4) else []
        return [f"action bite like weapon({harm}, {sort})", *fury]

    def _trait(self, name):
        def make():
            is_mood = name.startswith("m")
            like = self.sometimes(0.15 * name.endswith("2"), f" like {name[0]}1")
            head = f"{'mood' if is_mood else self.one(*['knack'] * 4, 'aura')} {name}{like}"
            if name == "m3":
                head += self.sometimes(
                    0.6, ", for 1 turn of source", ", until after poke of source"
                )
            else:
                head += self.sometimes(0.35 if is_mood else 0.05, ", stacks")
                head += self.sometimes(0.4 * is_mood, lambda: self.duration(Place(dice=True)))
            head += self.sometimes(0.1, lambda: f", while {self.question(Place(in_trait=True))}")
            head += self.sometimes(0.15, ", sharp", ", marked", ", optional", ", quiet")
            head += self.sometimes(
                0.05 if "use" in self.draw.unused else 0.4, *(f", {limit}" for limit in LIMITS)
            )
            held = self.sometimes(0.05 * (name == "k2"), "has m1")
            sizes = (0, 1, 1) if is_mood else (1, 1, 2) if self.is_tiny else (1, 2, 2, 3)
            if ", stacks" in head and self.pace in ("stalling", "slow"):
                # 1,000 rounds of rules for each of 1,000 copies take the reference minutes.
                sizes = (0,)
            return self._bundle(head, Place(in_trait=True), self.draw.any(sizes), [held])

        return make


def _bases(lines):
    settings = [line.replace(" = -", " ") for line in lines if _BASE.match(line)]
    return {_BASE.match(each)[1] for line in settings for each in line.split(", ")}


def _named_in(text):
    words = words_in(text)
    implied = {"dose": "m1", "sacs": "m1", "checks": "check", "trail": "mark"}
    implied |= {"bite": "ann", "back": "imp", "ward": "sharp"}
    return words | {name for word, name in implied.items() if word in words}
