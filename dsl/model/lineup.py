"""Reads a line-up: `fighter(eagle_eye, hp=3), 2 Thieves vs 1..4 orc "Grub"`.

Line-ups are typed in a hurry, so this is forgiving, and it does not wait for the grammar to load.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from houserule.dsl.model.declarations import Bundle, Lineup, Member, Ruleset, Store
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.lineup_words import WordReader, refuse
from houserule.dsl.model.ranges import HOLE, Range, RangeError, values_between, written_value
from houserule.dsl.model.terms import Type
from houserule.dsl.syntax.lexer import Word, name_of, words_in
from houserule.dsl.text import limits
from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import UsageError, diagnose
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.wording import a, bare, singulars, spelt, suggest

_VERSUS = frozenset({"vs", "versus", "v", "against"})
_COMMAS = frozenset({",", "and", "&", ";", "+"})
_APOSTROPHES = ("'", "\u2019")
_ENCLOSED = re.compile(r"\s*(?:['\u2018](.+)['\u2019]|[\"\u201c](.+)[\"\u201d])\s*")
_TIMES = re.compile(r"x[0-9]+")
_IN_WORDS = {spelt(number): str(number) for number in range(1, 11)}
# Each value of a trait's argument makes a trait of its own, to be checked and compiled.
_MOST_ARGUMENTS = 100


class MissingInstanceError(UsageError):
    """The line-up names a `resist(fire)` that the rules do not, so it is yet to be made.

    A range among its arguments names `others` too.
    """

    def __init__(self, name: str, span: Span, *others: tuple[str, Span]) -> None:
        hint = "Name it in a rule file too, in a `has` line or a test."
        super().__init__([diagnose(span, "line-up", f"The rules have no `{name}`.", hint)])
        self.name, self.span, self.others = name, span, others

    def __reduce__(self) -> tuple[type[MissingInstanceError], tuple[object, ...]]:
        return type(self), (self.name, self.span, *self.others)


def read_lineup(ruleset: Ruleset, text: str, *, ranges: bool = False) -> Lineup:
    return lineup_in(ruleset, typed_span(text), ranges)


def typed_span(text: str) -> Span:
    text = _unquoted(clean(text).replace("\n", " "))
    return Span(Source("line-up", text), 0, len(text))


def lineup_in(ruleset: Ruleset, span: Span, ranges: bool) -> Lineup:
    """Without `ranges`, a range of values is an error. Set-up refuses one of counts."""
    ladder = ruleset.ladder if ranges else None
    return lineup_at(ruleset.bundles, ruleset.stores, span, ladder)


def read_faces(text: str) -> tuple[int, ...]:
    """Dice as they are typed: `4,6,1`, `4 6 1`, `4 + 6 and 1`."""
    source = Source("dice", _unquoted(clean(text).replace("\n", " ")))
    faces = []
    for word in words_in(source, 0, len(source.text)):
        if word.text.isdecimal() and len(word.text) < 10:
            faces.append(int(word.text))
        elif word.text not in _COMMAS | {*"[]()"} and (word.text, word.end) != (
            ".",
            len(source.text),
        ):
            span = Span(source, word.start, word.end)
            message = f"`{span.text}` is not the face of a die."
            raise UsageError([diagnose(span, "dice", message, "Give the numbers rolled: 4, 6, 1")])
    return tuple(faces)


def _unquoted(text: str) -> str:
    """Some shells pass single or curly quotes on as part of what they enclose."""
    found = _ENCLOSED.fullmatch(text)
    return found[1] or found[2] if found else text


def lineup_at(
    bundles: Mapping[str, Bundle],
    stores: Mapping[str, Store],
    span: Span,
    ladder: Sequence[int] | None = None,
) -> Lineup:
    """Values can be ranges only if the game's `ladder` is given, though it may be empty."""
    return _Reader(bundles, stores, span, ladder).lineup()


def written(lineup: Lineup) -> str:
    """A line-up as it would be typed."""
    return " vs ".join(", ".join(map(_written, side)) for side in lineup)


def _written(member: Member) -> str:
    ranged = {(each.key, each.part): each.written for each in member.ranges}
    values = [
        f"{_value_name(store, part)}={ranged.get((store, part)) or written_value(part, value)}"
        for store, part, value in member.values
    ]
    arguments = (each for each in member.ranges if each.is_argument)
    holes = {each.trait(each.values[0]): each.key.replace(HOLE, each.written) for each in arguments}
    traits = (holes.get(trait) or _without_owner(trait) for trait in member.traits)
    extras = ", ".join((*values, *traits, *"*" * member.every_pick))
    by = f"by {member.step} " * (member.step != 1)
    count = f"{member.count}..{member.most} {by}" if member.most else f"{member.count} "
    name = f' "{member.name}"' if member.name else ""
    return f"{count * (count != '1 ')}{member.kind}{name}{f'({extras})' * bool(extras)}"


def _value_name(store: str, part: str) -> str:
    return store.rpartition(".")[2] + ".max" * (part == "max")


def _without_owner(trait: str) -> str:
    return trait if trait.endswith(")") else bare(trait)


class _Reader(WordReader):
    def __init__(
        self,
        bundles: Mapping[str, Bundle],
        stores: Mapping[str, Store],
        span: Span,
        ladder: Sequence[int] | None,
    ) -> None:
        super().__init__(span)
        self._bundles, self._stores, self._ladder = bundles, stores, ladder
        # Those of the member that is being read.
        self._ranges: list[Range] = []

    def lineup(self) -> Lineup:
        sides = [self._side()]
        while self._take(*_VERSUS):
            self._take(".")
            sides.append(self._side())
        self._take(".")
        if self._words:
            self._unexpected("a comma, or `vs`")
        if sum(m.most or m.count for side in sides for m in side) > limits.CREATURES:
            refuse(self._span, f"A line-up has at most {limits.CREATURES:,} creatures.")
        return tuple(sides)

    def _side(self) -> tuple[Member, ...]:
        members = [self._member()]
        while self._take(*_COMMAS):
            self._take("and")
            if self._words and self._next.text not in _VERSUS:
                members.append(self._member())
        return tuple(members)

    def _member(self) -> Member:
        start = self._next.start
        count, most, step = self._count()
        self._ranges = []
        kinds = [name for name, bundle in self._bundles.items() if bundle.sort == Sort.CREATURE]
        word, at = self._name("a creature")
        # A whole kind, such as `monster`, is for sweeps.
        groups = (
            n for n in singulars(word) if n in self._bundles and self._bundles[n].sort == Sort.KIND
        )
        group = next((n for n in groups if "creature" in self._bundles[n].family), None)
        kind = group or self._known(word, at, kinds, "creature")
        name = self._pop().text if self._next.sort == "STRING" else ""
        traits: list[str] = []
        values: dict[tuple[str, str], int] = {}
        every_pick = False
        if self._take("("):
            while not self._take(")"):
                if self._take("*"):
                    every_pick = True
                else:
                    self._extra(kind, traits, values)
                if not self._take(*_COMMAS) and self._next.text != ")":
                    self._unexpected("a comma, or `)`")
        name = name or (self._pop().text if self._next.sort == "STRING" else "")
        if (count, most) == (1, None):
            count = self._count_after()
        given = tuple((store, part, value) for (store, part), value in values.items())
        span = Span(self._span.source, start, self._last.end)
        ranges = tuple(self._ranges)
        return Member(kind, span, count, name, tuple(traits), given, most, every_pick, step, ranges)

    def _count(self) -> tuple[int, int | None, int]:
        word = self._next
        if word.sort == "NAME" and word.text in _IN_WORDS and not self._starts_a_name(word.text):
            self._words[-1] = Word("INT", _IN_WORDS[word.text], word.start, word.end)
        elif word.sort == "stray" and word.text[-1:] == "x" and word.text[:-1].isdecimal():
            self._words[-1] = Word("INT", word.text[:-1], word.start, word.end)
        elif word.sort != "INT":
            return 1, None, 1
        count = self._number(1, limits.CREATURES, "A count")
        if self._take_range_mark():
            most = self._number(1, limits.CREATURES, "The end of this range")
            counts, step = self._spread(self._at(word), "value", count, most)
            return count, counts[-1], step
        self._take("x", "*")
        return count, None, 1

    def _take_range_mark(self) -> bool:
        is_range = self._take("..", "-", "to")
        if is_range:
            self._take(".")
        return is_range

    def _spread(self, start: Span, part: str, first: int, last: int) -> tuple[Sequence[int], int]:
        """The values of a range whose ends have been read, and its step."""
        try:
            values = values_between(part, first, last, self._ladder or ())
        except RangeError as error:
            refuse(start.to(self._at(self._last)), *error.args)
        step = 1
        if self._next.text == "by" and not self._starts_a_name("by") and self._take("by"):
            step = self._number(1, limits.NUMBER, "A step")
        return values[::step], step

    def _value(self, name: str, key: str, part: str) -> int:
        """A number or dice, or the first of a range of them, which is noted."""
        readers: dict[str, Callable[[], int]] = {"die": self._die, "dice": self._dice}
        read = readers.get(part, lambda: self._signed(name.removesuffix(".max")))
        start, first = self._at(self._next), read()
        if self._take_range_mark():
            last = read()
            if self._ladder is None:
                span, hint = start.to(self._at(self._last)), "Use `houserule sweep`."
                refuse(span, "A range stands for several line-ups.", hint)
            self._ranges.append(Range(name, key, part, *self._spread(start, part, first, last)))
        return first

    def _count_after(self) -> int:
        """`orc x2`, or `orc x 2`."""
        word = self._next
        if word.sort == "NAME" and _TIMES.fullmatch(word.text):
            self._words[-1] = Word("INT", word.text[1:], word.start, word.end)
        elif not self._take("x", "*"):
            return 1
        return self._number(1, limits.CREATURES, "A count")

    def _extra(self, kind: str, traits: list[str], values: dict[tuple[str, str], int]) -> None:
        name, span = self._name("a trait, or NAME=NUMBER")
        if name in self._bundles and (parameters := self._bundles[name].parameters):
            traits.append(self._instance(name, span, parameters))
            return
        part = self._name("`max`")[0] if self._take(".") else ""
        stores = {store.label.name: store for store in reversed(list(self._stores.values()))}
        held = (*self._bundles[kind].family, *self._bundles[kind].has, *traits)
        stores |= {s.label.name: s for s in self._stores.values() if s.owner in ("", *held)}
        if not self._take("=", ":") and self._next.sort not in ("INT", "DICE"):
            if name in stores and name not in self._bundles:
                refuse(span, f"`{name}` needs a value.", f"Write it as {name}=2.")
            known = [n for n, each in self._bundles.items() if each.sort in (Sort.TRAIT, Sort.TAG)]
            # Of traits that several creatures each have under one name, this creature's own.
            known = [each for each in known if "." not in each.partition("(")[0]]
            own = (each for each in self._bundles[kind].has if each.endswith(f".{name}"))
            traits.append(next(own, "") or self._known(name, span, known, "trait"))
            return
        if name not in stores:
            hint = suggest(name, stores, "stats and counters")
            refuse(span, f"There is no stat or counter called `{name}`.", hint)
        store = stores[name]
        if part and (part != "max" or store.label.word != "pool"):
            refuse(span, f"`{name}` has no `{part}`.", "Only a pool has a `.max`.")
        if store.type not in (Type.DIE, Type.DICE, Type.NUMBER) or store.is_keyed:
            refuse(span, f"`{name}` cannot be set in a line-up.", "Only numbers and dice can.")
        part = {Type.DIE: "die", Type.DICE: "dice"}.get(store.type, part or "value")
        if (store.key, part) in values:
            refuse(span, f"`{name}` is set twice.", "Keep one of them.")
        values[store.key, part] = self._value(_value_name(store.key, part), store.key, part)

    def _instance(self, name: str, start: Span, parameters: tuple[str, ...]) -> str:
        """Its name is spelt as `syntax.tree.spelt` has it, wherever the values are plain."""
        if not self._take("("):
            form = f"{name}({', '.join(parameters)})"
            refuse(start, f"`{name}` needs its values.", f"It is written: {form}")
        text, depth, before, after = f"{name}(", 1, "", 0
        while depth:
            if not self._words:
                self._unexpected("`)`")
            if text[-1] in "(," and (part := self._range_ahead()):
                if HOLE in text:
                    refuse(self._at(self._next), "Only one of a trait's values can be a range.")
                before = self._span.source.text[start.start : self._next.start]
                self._value(name, "", part)
                after = self._last.end
                text += HOLE
                continue
            word = self._pop()
            depth += (word.text == "(") - (word.text == ")") if word.sort == "mark" else 0
            if word.sort == "STRING":
                text += f'"{word.text.replace(" ", "_")}"'
            elif word.sort == "DICE" and word.text[0] == "d":
                text += f"1{word.text}"
            elif word.text != "+" or text[-1] not in "(,":
                text += "me." if word.text == "my" else word.text
        span = start.to(self._at(self._last))
        traits = {text: span}
        if HOLE in text:
            self._ranges[-1] = ranged = self._ranges[-1]._replace(key=text)
            if len(ranged.values) > _MOST_ARGUMENTS:
                message = f"A range in a trait has at most {_MOST_ARGUMENTS} values."
                refuse(span, message, "Narrow it, or give it a step: 10..500 by 10")
            # The checker makes each trait from its text.
            typed = ranged._replace(key=before + HOLE + span.source.text[after : span.end])
            traits = {ranged.trait(each): typed_span(typed.trait(each)) for each in ranged.values}
        if missing := [each for each in traits.items() if each[0] not in self._bundles]:
            raise MissingInstanceError(*missing[0], *missing[1:])
        return next(iter(traits))

    def _range_ahead(self) -> str:
        """If the next argument is a range, whether it is of numbers or of dice."""
        words = list(takewhile(lambda w: w.text not in ("(", ",", ")"), reversed(self._words)))
        if not any((word.sort, word.text) == ("mark", "..") for word in words):
            return ""
        return "dice" if any(word.sort == "DICE" for word in words) else "value"

    def _name(self, wanted: str) -> tuple[str, Span]:
        words: list[Word] = []
        while self._next.sort == "NAME" and not (words and self._ends_name(words)):
            words.append(self._pop())
            if self._next.text in ("-", *_APOSTROPHES) and self._next.start == words[-1].end:
                mark = self._pop()
                if mark.text != "-" and self._next.sort == "NAME" and self._next.start == mark.end:
                    rest = self._pop()
                    words[-1] = Word("NAME", words[-1].text + rest.text, words[-1].start, rest.end)
        if not words:
            self._unexpected(wanted)
        return "_".join(w.text for w in words), self._at(words[0]).to(self._at(words[-1]))

    def _ends_name(self, words: list[Word]) -> bool:
        """`and` and `vs` end a name, unless one goes on through them, as `Rake and Tear` does."""
        text = self._next.text
        if text not in _VERSUS | _COMMAS | {"x"} and not _TIMES.fullmatch(text):
            return False
        ahead = self._words[:-3:-1] if text in _VERSUS | _COMMAS else [self._next]
        return not self._starts_a_name("_".join(word.text for word in (*words, *ahead)))

    def _starts_a_name(self, start: str) -> bool:
        names = (each for n, b in self._bundles.items() for each in (n, as_name(b.label.title)))
        return any(f"{name}_".startswith(f"{start}_") for name in names)

    def _known(self, name: str, span: Span, known: Sequence[str], what: str) -> str:
        names = {as_name(self._bundles[each].label.title): each for each in known}
        names |= {each: each for each in known}
        bare = name.removeprefix("a_").removeprefix("an_").removeprefix("the_")
        found = [names[each] for each in (*singulars(name), *singulars(bare)) if each in names]
        if not found and name in self._bundles:
            word = self._bundles[name].label.word
            refuse(span, f"`{name}` is {a(word)}, and {a(what)} belongs here.")
        if not found:
            hint = suggest(name, names.values(), f"{what}s")
            refuse(span, f"There is no {what} called `{span.text}`.", hint)
        return found[0]


def as_name(title: str) -> str:
    return "_".join(re.sub("['\u2019]", "", name_of(title)).replace("-", " ").split())
