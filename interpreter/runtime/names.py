"""Gives each creature a name of its own."""

from __future__ import annotations

from collections import Counter

from houserule.dsl.syntax.lexer import name_of


def key_of(name: str) -> str:
    """A name as it is typed: "Goblin 2" is goblin_2."""
    return "_".join(name_of(name).split())


def numbered(titles: list[str], taken: list[str]) -> list[str]:
    """Names for creatures that join those already `taken`. Only namesakes get a number."""
    wanted = Counter(titles)
    used = set(map(key_of, taken))
    last = Counter(map(key_of, taken))
    names = []
    for title in titles:
        name = title
        has_namesakes = wanted[title] > 1 or key_of(f"{title} 1") in used
        while key_of(name) in used or (name == title and has_namesakes):
            last[key_of(title)] += 1
            name = f"{title} {last[key_of(title)]}"
        used.add(key_of(name))
        names.append(name)
    return names
