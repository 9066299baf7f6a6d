"""Statements, and blocks of them as lists of lines."""

import re

from attrs import evolve

from random_rules.draw import Place
from random_rules.expressions import COUNTERS, MOODS, Expressions

DURATIONS = (
    *("for 1 turn", "for 2 turns", "until after turn", "until before next turn"),
    *("for 1 round", "for 2 rounds", "until after round", "until before next round"),
    *("until before next 2 rounds", "until after next 2 turns", "until after fight"),
    *("until after poke", "until before next hurt", "for 2 checks", "until after act"),
    *("until after slot", "for 2 slots"),
)
_NOT_KEPT = re.compile("face|matches|needs|advantage")


def indented(lines):
    return [f"  {line}" for line in lines]


class Statements(Expressions):
    def block(self, place, depth=2):
        place, lines = evolve(place, dice=True, asks_ability=True), []
        for _ in range(self.draw.any((1, 1, 2) if depth == 2 else (1, 1, 1, 2))):
            shape = self.draw.any(("",) * 9 + ("if", "if", "let", "loop")) if depth else ""
            shape = self.sometimes(0.05 * bool(depth), "wait") or shape
            if shape == "if":
                lines += self._branches(place, depth - 1)
            elif shape == "loop":
                lines += self._loop(place)
            elif shape == "wait":
                lines += self._wait(place, depth - 1)
            else:
                if shape == "let":
                    line, place = self._let(place)
                    lines.append(line)
                lines += self.statement(place).splitlines()
        return indented(lines)

    def _branches(self, place, depth):
        if self.draw.chance(0.1):
            return [f"unless {self.question(place)}:", *self.block(place, depth)]
        lines = [f"if {self.question(place)}:", *self.block(place, depth)]
        if self.draw.chance(0.2):
            lines += [f"else if {self.question(place)}:", *self.block(place, 0)]
        return [*lines, "else:", *self.block(place, 0)] if self.draw.chance(0.3) else lines

    def _wait(self, place, depth):
        """Its block has no event in hand, and cannot keep a roll's faces."""
        numbers = tuple(each for each in place.numbers if not _NOT_KEPT.search(each))
        later = Place(place.people, numbers, place.questions, in_trait=place.in_trait)
        event = self.one("poke", "hurt", "act", "turn", "turn", "slot", "round", "round", "fight")
        named = [each for each in place.people if each != "me"]
        delays = (
            *("after next round", "after 2 rounds", "before next round", "after 1d2 slots"),
            *(f"after next turn of {each}" for each in named),
            *("after my next turn", "at the start of my next turn", "after 2 turns") * place.has_me,
        )
        head = self.sometimes(0.35, *delays) or f"after this {event}"
        return [f"{head}:", *self.block(evolve(later, waits=True), depth)]

    def _while(self, place):
        """One with no bound is sure to end, and soon."""
        if self.draw.chance(0.3):
            return f"while {self.one('1d3 is 1', '1d2 is 1 and 1d2 is 1')}:"
        most = self.one("2", f"min({self.plain_number(place, 0)}, 3)")
        return f"while {self.question(place)}, at most {most} times:"

    def _loop(self, place):
        name, count = self.draw.name("n"), f"min({self.plain_number(place)}, 2)"
        match self.draw.any(("creatures", "creatures", "numbers", "times", "traits", "while")):
            case "creatures":
                head = f"for {name} in {self.group(place)}:"
                place = evolve(place, people=(*place.people, name, name))
            case "numbers":
                head = f"for {name} in {self.one('0', '1')} to {count}:"
                place = evolve(place, numbers=(*place.numbers, name))
            case "times":
                head = f"repeat {self.one('2', count)} times:"
            case "while":
                head = self._while(place)
            case _:
                owner = self.sometimes(0.6, lambda: f" of ({self.person(place)})")
                deed = self.one(f"give {name} to {{who}}", f"take {name} from {{who}}")
                return [f"for {name} in every mood{owner}:", f"  {self._filled(place, deed)}"]
        return [head, *self.block(place, 0)]

    def _let(self, place):
        name = self.draw.name("n")
        match self.draw.any(("number", "number", "creature", "question", "dice", "roll")):
            case "number":
                value = self.plain_number(place)
                added = {"numbers": (name, name), "variables": (name,)}
            case "creature":
                value = self.person(place)
                added = {"people": (name, name), "deeds": (f"set {name} to {{who}}",)}
            case "question":
                value, added = f"not {self.question(place)}", {"questions": (name,)}
            case shape:
                value = "2d2" if shape == "dice" else self.one(self.roll(place, "omen"), "d3")
                parts = ("total", "face(1)", "matches", "die.sides")
                faces = (f"count(every face of {name} where it > 1)", f"abs(first face of {name})")
                added = {"numbers": (*(f"{name}.{part}" for part in parts), *faces)}
        more = {key: (*getattr(place, key), *each) for key, each in added.items()}
        return f"let {name} = {value}", evolve(place, **more)

    def statement(self, place):
        if place.deeds and self.draw.chance(0.55):
            return self._filled(place, self.one(*place.deeds))
        outer = [e for e in ("turn", "turn", "poke", "act", "hurt") if e not in place.events]
        return self.one(
            *[lambda: self._start(place)] * 4,
            *[lambda: self._count(place)] * 5,
            *[lambda: self._give(place)] * 4,
            *[lambda: self._take(place)] * 2,
            *[lambda: self._link(place)] * 2,
            *[lambda: self._upheaval(place)] * 3,
            *[lambda: self._variable(place)] * 3 * bool(place.variables),
            *[lambda: f"mark by {self.number(place)}"] * 4,
            lambda: f'{self.one("say", "note")} "{{{self._said(place)}}}"',
            *[lambda: f"cancel {self.one(*outer)}"] * (not place.waits),
            *[lambda: self._give_turn(place)] * 2,
        )

    def _give_turn(self, place):
        """The game counts the turns that it gives, so that they come to an end."""
        named = (f"{each} takes a turn" for each in place.people if each != "me")
        deed = self.one(
            lambda: f"give a turn to {self.whom(place)}",
            *["take another turn"] * place.has_me,
            *named,
        )
        return f"if extras < 2:\n  add 1 to extras\n  {deed}"

    def _said(self, place):
        said = self.number(evolve(place, dice=False))
        return "1" if '"' in said else said

    def _filled(self, place, deed):
        if "{tag}" in deed:
            return deed.replace("{tag}", self.tag(place))
        if "{dice}" in deed:
            return deed.replace("{dice}", self.handful(place))
        if "{n}" in deed:
            return deed.replace("{n}", self.number(place))
        return deed.replace("{who}", self.person(place)) if "{who}" in deed else deed

    def _start(self, place):
        named = [each for each in place.people if each != "me"]
        doer = self.sometimes(0.25, *(f"{each} does " for each in named), "new imp does ")
        tag = self.sometimes(0.25, ", sharp", ", loud") + self.mark(place)
        actions = (
            lambda: f"{doer}poke {self.whom(place)}{tag}",
            lambda: f"{doer}sweep {self.one(self.person(place), self.group(place))}{tag}",
            lambda: f"{doer}bite {self.whom(place)}{tag}",
            f"{doer}brace",
            *[lambda: f"{doer}habit {self.person(place)}"] * place.has_me,
        )
        return self.one(
            *[lambda: f"{doer}hurt {self.whom(place)} by {self.number(place)}{tag}"] * 2,
            lambda: f"{doer}shout{tag}{self.sometimes(0.3, ', pitch = 2')}",
            lambda: f"{doer}strike {self.whom(place)}, heft = {self.handful(place)}",
            lambda: f"{doer}blast {self.whom(place)}, sort = {self.tag(place)}",
            *actions * place.has_doer,
        )

    def _count(self, place):
        return self.one(
            *[lambda: f"add {self.number(place)} to {self.counter(place)}"] * 4,
            *[lambda: f"take {self.number(place)} from {self.counter(place)}"] * 3,
            *[lambda: f"set {self.counter(place)} to {self.number(place)}"] * 2,
            lambda: f"{self.one('halve', 'double')} {self.counter(place)}",
            lambda: f"reset {self.its(place, *COUNTERS, 'grudge', 'grudge(1)', 'foe')}",
            lambda: f"reset {self.its(place, 'slots', 'slots(1)', 'life')}",
            lambda: f"swap {self.counter(place)} with {self.counter(place)}",
        )

    def _variable(self, place):
        name = self.one(*place.variables)
        return self.one(
            lambda: f"add {self.number(place)} to {name}",
            lambda: f"take {self.number(place)} from {name}",
            lambda: f"set {name} to {self.number(place)}",
            lambda: f"swap {name} with {self.counter(place)}",
            f"{self.one('halve', 'double')} {name}",
        )

    def duration(self, place):
        counted = f"for ({self.number(place, 0)} + 0) {self.one('turns', 'rounds')}"
        return ", " + self.one(*DURATIONS, counted, *["for 1d2 rounds"] * place.dice)

    def _in_turns_of(self, place):
        """For the one trait that never stacks."""
        length = self.one("for 1 turn", "until before next turn", "for 2 turns", "until after poke")
        own = [", until the start of my next turn"] * place.has_me
        return self.one(
            "", *own, *(f", {length} of {each}" for each in place.people if each != "me")
        )

    def _give(self, place):
        if self.draw.chance(0.12):
            trait = self.one("m1", "m1", "m2", "k1", "k1", "mending(1)")
            return f"give {trait} from ({self.person(place)}) to {self.person(place)}"
        trait = self.one(*MOODS, "m1", "k1", "m3", "m3", "resist(loud)", "mending(1)")
        duration = self.sometimes(0.5, lambda: self.duration(place))
        if trait == "m3":
            duration = self.sometimes(0.7, lambda: self._in_turns_of(place))
        own = (
            lambda: f", dose = {self.number(place)} - 1",
            ", dose = 4",
            ", sacs = 3",
            ", sacs = 0",
        )
        given = self.sometimes(0.5 * (trait == "m1"), *own)
        return f"give {trait} to {self.whom(place)}{duration}{given}"

    def _take(self, place):
        named = [each for each in place.people if each != "it"]
        held = (
            "every mood",
            "first mood",
            "random mood",
            "first newest mood",
            "first oldest knack",
        )
        return self.one(
            *[lambda: f"take {self.one(*MOODS, 'k1')} from {self.whom(place)}"] * 2,
            *[lambda: f"take {self.one(*held)} from {self.one(*named)}"] * bool(named),
            *["end this"] * place.in_trait,
        )

    def _link(self, place):
        return self.one(
            *[lambda: f"set {self.its(place, 'foe', 'chief')} to {self.person(place)}"] * 3,
            lambda: f"set {self.its(place, 'banner')} to {self.side(place)}",
            lambda: f"set {self.its(place, 'lesson')} to {self.one('m1', 'm2')}",
            lambda: f"set {self.its(place, 'habit')} to {self.its(place, 'plan')}",
            lambda: f"set {self.its(place, 'shape')} to {self.its(place, 'kind')}",
            lambda: f"set {self.its(place, 'spare')} to {self.die(place)}",
            lambda: f'set {self.its(place, "motto")} to "word"',
            lambda: f"set {self.its(place, 'stash')} to {self.handful(place)}",
            lambda: f"set {self.its(place, 'taste')} to {self.tag(place)}",
            lambda: self._count(place),
        )

    def _upheaval(self, place):
        named = [each for each in place.people if each not in ("me", "it")]
        becomers = ["become"] * place.has_me + [f"{each} does become" for each in named]
        reverts = [each.replace("become", "change back") for each in becomers]
        return self.one(
            *[lambda: self.one(*reverts)] * bool(reverts),
            *[lambda: f"{self.one(*becomers)} {self.one('imp', 'ann', 'bob')}"] * bool(becomers),
            lambda: f"swap {self.its(place, 'place')} with {self.its(place, 'place')}",
            lambda: f"set {self.its(place, 'side')} to {self.one(self.side(place), 'winner')}",
            lambda: f"dismiss {self.whom(place)}",
            lambda: self._summon(place),
            lambda: self._summon(place),
        )

    def _summon(self, place):
        """The game counts its newcomers, so that they cannot go on multiplying."""
        count = self.sometimes(0.4, "2 ", "1d2 ")
        duration = self.sometimes(0.4, lambda: self.duration(place))
        given = ("life = 2", "charge = 5", "charge = 0 - 3", "power = 2", "cheer = 7", "mana = 1")
        values = self.sometimes(0.5, *(f", {each}" for each in given))
        what = self.one("imp", "imp", lambda: f"copy of ({self.person(place)})")
        deed = f"add {count}new {what} to {self.side(place)}{duration}{values}"
        return f"if calls < 2:\n  add 1 to calls\n  {deed}"
