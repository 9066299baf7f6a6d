"""English grammar: agreement, articles, and passages with steps under them."""

from __future__ import annotations

import re
from typing import Literal

from attrs import frozen

from houserule.dsl.text import wording

_IRREGULAR = {
    "be": ("is", "are"),
    "have": ("has", "have"),
    "do": ("does", "do"),
    "go": ("goes", "go"),
}
_AFTER_THE_HEAD = re.compile(r" (?:per|of|that|from|to|for|in|on|needed) ")
_ADJECTIVE = re.compile(
    r"[^\W_]*[aeiouy][^\W_]*((?<!e)ed|[^aeiou]{2}en|[ao][kz]en|ing|ous|less|[ai]ble|ical|ful)"
)
_PARTICLES = frozenset({"aside", "away", "back", "down", "off", "out", "over", "up"})
_PARTICIPLES = {
    **{verb: verb for verb in ("cut", "hit", "hurt", "split")},
    "beat": "beaten",
    "bind": "bound",
    "bite": "bitten",
    "break": "broken",
    "catch": "caught",
    "eat": "eaten",
    "freeze": "frozen",
    "hold": "held",
    "shake": "shaken",
    "shoot": "shot",
    "slay": "slain",
    "sting": "stung",
    "strike": "struck",
    "throw": "thrown",
    "wake": "woken",
}
_PLURALS = {
    **{noun: noun for noun in ("deer", "dice", "fish", "folk", "sheep", "undead")},
    **{noun: noun + "s" for noun in ("caiman", "human", "shaman", "talisman")},
    "child": "children",
    "die": "dice",
    "foot": "feet",
    "goose": "geese",
    "louse": "lice",
    "mouse": "mice",
    "ox": "oxen",
    "person": "people",
    "tooth": "teeth",
}
_AMOUNTS = frozenset({"dealt", "done", "left", "lost", "paid", "spent", "taken", "won"})

Topic = Literal[
    "rule",
    "table",
    "part",  # a named action inside a trait
    "pointer",  # to what is said in full under another name
    "tags",
    "timing",  # the order among rules
    "default",  # what a field is unless it is given
    "tactics",  # what a creature that nobody plays does
    "veto",
    "trial",  # how homebrew is tried out
]


@frozen
class Passage:
    """One sentence, or the lead-in to the `steps` that are listed under it.

    `topic` sets apart what is not simply a rule. The steps of a "table" read "FACES: OUTCOME".
    """

    text: str
    steps: tuple[Passage, ...] = ()
    topic: Topic = "rule"


@frozen
class Noun:
    """`plural` is how verbs agree with it, so it is true of "you"."""

    text: str
    plural: bool = False

    def __str__(self) -> str:
        return self.text

    @property
    def own(self) -> str:
        pronouns = {"you": "your", "it": "its"}
        return pronouns.get(self.text, f"{self.text}'s")

    def does(self, verb: str, truly: bool = True) -> str:
        """This as the subject of a verb, which may have more words after it."""
        first, space, rest = verb.partition(" ")
        if not truly:
            first, space, rest = (
                ("be", " ", f"not {rest}") if first == "be" else ("do", " ", f"not {verb}")
            )
        regular = (wording.plural(first), first)
        return f"{self.text} {_IRREGULAR.get(first, regular)[self.plural]}{space}{rest}"


YOU = Noun("you", plural=True)
IT = Noun("it")


def is_initials(word: str) -> bool:
    return (
        word.isascii()
        and word.isalpha()
        and len(word) > 1
        and not set(word.lower()) & set("aeiouy")
    )


def common(title: str) -> str:
    """A title as it reads in the middle of a sentence."""
    words = wording.spaced(title).split()
    return " ".join(
        w.upper() if is_initials(w) or (w.isupper() and len(w) > 1) else w.lower() for w in words
    )


def a(noun: str) -> str:
    first = noun.partition(" ")[0]
    if is_initials(first):
        return f"{'an' if first[0] in 'FHLMNRSX' else 'a'} {noun}"
    if first == "other":
        return f"an{noun}"
    return noun if first in ("a", "an", "the") else wording.a(noun)


def is_plural(noun: str) -> bool:
    head = _AFTER_THE_HEAD.split(noun)[0]
    return head.endswith(("s", "dice", "feet", "teeth")) and not head.endswith(("ss", "us", "is"))


def plural(noun: str) -> str:
    """Of its head: "dire wolves", "men at arms"."""
    head, *rest = re.split(r"(?= (?:at|of|from|in|with|tagged) | \()", noun, maxsplit=1)
    first, space, last = head.rpartition(" ")
    if last in _PLURALS:
        last = _PLURALS[last]
    elif re.search(r"(lf|[eo]af|arf|thief|[nl]ife|wife)$", last):
        last = re.sub(r"fe?$", "ves", last)
    elif last.endswith("man"):
        last = last.removesuffix("man") + "men"
    elif not (is_plural(last) and last.endswith(("es", "ns", "rs", "ts", "ds", "ks", "ms"))):
        last = wording.plural(last)
    return first + space + last + "".join(rest)


def quantity(noun: str) -> str:
    """A title such as "zones per move" is one number, though it starts with a plural."""
    return f"number of {noun}" if is_plural(noun) and _AFTER_THE_HEAD.search(noun) else noun


def is_adjective(word: str) -> bool:
    return word in ("bound", "fed", "held", "stuck") or _ADJECTIVE.fullmatch(word) is not None


def times(count: str) -> str:
    if " " in count:
        return f"as many times as {count}"
    return {"1": "once", "2": "twice"}.get(count, f"{count} times")


def participle(verb: str) -> str:
    if verb in _PARTICIPLES:
        return _PARTICIPLES[verb]
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", verb):
        return f"{verb}{verb[-1]}ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def ends_in_particle(verb: str) -> bool:
    """Whether it is one such as "knock down", which takes its object with no "on"."""
    return len(verb.split()) == 2 and verb.split()[1] in _PARTICLES


def names_an_amount(word: str) -> bool:
    """Whether it is one such as "lost", which is a noun only after "amount"."""
    return word in _AMOUNTS or (word.endswith("ed") and is_adjective(word))


def first_sentence(text: str) -> str:
    """With a bracket to close any that it opens."""
    first = re.split(r"(?<=\.) |(?<=\.\]) ", text, maxsplit=1)[0]
    return first + "]" * (first.count("[") > first.count("]"))


def sentence(text: str, *steps: Passage, topic: Topic = "rule") -> Passage:
    ended = text.endswith(('."', '!"', '?"', ".")) and not steps
    return Passage(wording.capital(text) + ("" if ended else ":" if steps else "."), steps, topic)
