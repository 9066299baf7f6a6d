"""Small helpers for writing English: lists, plurals, titles, and suggestions for a misspelling."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

_LISTED = 12
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SMALL_WORDS = frozenset({"a", "an", "and", "in", "of", "or", "the", "to"})
_PLURAL_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("ves", "fe"),
    ("men", "man"),
)


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def quoted(names: Iterable[str], last: str = "and") -> str:
    shown = [f"`{name}`" for name in names]
    if len(shown) > _LISTED:
        shown[_LISTED:] = [f"{len(shown) - _LISTED} more"]
    return listed(shown, last)


def a(noun: str) -> str:
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith("uni")
    return f"{'an' if vowel else 'a'} {noun}"


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    takes_es = noun.lower().endswith(("s", "x", "ch", "sh", "hero", "echo", "veto"))
    return noun + ("es" if takes_es else "s")


def singular(noun: str) -> str:
    """Of a title that may be a plural, or a word such as `mana` or `stress` that has none."""
    if not noun.endswith("s") or noun.endswith(("ss", "us", "is")):
        return noun
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "xes", "ches", "shes")) else noun[:-1]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def spelt(number: int) -> str:
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else str(number)


def singulars(word: str) -> Iterator[str]:
    """The word itself, then each word whose plural it could be."""
    yield word
    for ending, stem in _PLURAL_ENDINGS:
        if word.endswith(ending):
            yield word.removesuffix(ending) + stem


def spaced(name: str) -> str:
    return name.replace("_", " ")


def bare(key: str) -> str:
    """A name without the owner or the values that tell it from others: `bite` for `wolf.bite`."""
    depth, kept = 0, ""
    for letter in "".join(key.split('"')[::2]) if "(" in key else ():
        depth += letter == "("
        kept += letter * (depth == 0)
        depth -= letter == ")"
    return (kept or key).rpartition(".")[2]


def title_of(name: str) -> str:
    first, *rest = spaced(name).split() or [name]
    return " ".join([capital(first), *(w if w in _SMALL_WORDS else capital(w) for w in rest)])


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_one_slip(typed: str, meant: str) -> bool:
    """Whether one letter is wrong, missing or extra, or two neighbours have changed places."""
    if typed == meant or min(len(typed), len(meant)) < 2 or max(len(typed), len(meant)) < 3:
        return False
    same = next(i for i in range(len(typed) + 1) if typed[i : i + 1] != meant[i : i + 1])
    one, other = typed[same:], meant[same:]
    swapped = one[1::-1] + one[2:]
    return one[1:] == other[1:] or one[1:] == other or other in (swapped, other[:1] + one)


def closest(word: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    names = sorted(set(known) - {word})
    if close := get_close_matches(word[:60], names, n=1, cutoff=0.72):
        return close[0]
    # One slip in a short word is too large a share of it to be found so.
    if slipped := [name for name in names if is_one_slip(word, name)]:
        return min(slipped, key=lambda name: sorted(name) != sorted(word))
    # People often type one part of a long name: `hit` for `to_hit`.
    return next((name for name in names if len(word) > 2 and word in name.split("_")), None)


def suggest(word: str, known: Iterable[str], what: str = "") -> str:
    """A hint for an unknown word: the likely name, or else the first choices that there are."""
    names = sorted(known) if isinstance(known, Set) else list(dict.fromkeys(known))
    if likely := closest(word, names):
        return f"Did you mean `{likely}`?"
    if names and what:
        shown = sorted(names[:_LISTED]) + names[_LISTED:]
        return f"{f'The {what} here are' if names[1:] else 'Here there is only'} {quoted(shown)}."
    return ""
