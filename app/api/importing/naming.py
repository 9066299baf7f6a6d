"""Finds names for imported creatures and their actions that mean nothing else in the game."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from itertools import count

from attrs import frozen

from houserule.api.game import Game, layers_in, rules_in, sources_in
from houserule.api.importing.cells import as_name
from houserule.api.loading import parsed
from houserule.dsl.checker.statements.verbs import VERBS
from houserule.dsl.model.declarations import HOLDER, Bundle
from houserule.dsl.model.enums import Sort
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.file_names import followed_as
from houserule.dsl.syntax.lalr import terminals
from houserule.dsl.syntax.lexer import words_in
from houserule.dsl.text.source import Source
from houserule.dsl.text.vocabulary import ARTICLES, LOOP_EVENTS, RELATIONS, RESERVED
from houserule.dsl.text.wording import a, bare, listed, quoted

# Besides those of the vocabulary: words that stand for someone in a rule, or part a line-up.
_SPOKEN_FOR = {"me", "it", "actor", "target", "source", "cause", "this", "nobody", "yes", "no"}
_SPOKEN_FOR |= {HOLDER, "vs", "versus", "v", "against"}
_WORDS = frozenset({*_SPOKEN_FOR, *RESERVED, *ARTICLES, *RELATIONS, *LOOP_EVENTS})


@frozen
class Named:
    """`remark` and `hint` say what was done about a name that was taken."""

    name: str
    title: str
    replaces: bool = False
    remark: str = ""
    hint: str = ""


def is_name(text: str) -> bool:
    words = list(words_in(Source("", text), 0, len(text)))
    return [(each.sort, each.text) for each in words] == [("NAME", text)] and text not in RESERVED


class Namer:
    """`titles` are all that the sheet has. The game's creatures in `kept` are never replaced."""

    def __init__(self, game: Game, kind: str, titles: Iterable[str], kept: Collection[str]) -> None:
        self._game, self._ruleset, self._kind, self._kept = game, rules_in(game), kind, kept
        ruleset = self._ruleset
        self._wanted = set(map(as_name, titles))
        self._rows: dict[str, int] = {}
        labels = (
            *(each.label for each in ruleset.events.values() if not each.owner),
            *(each.label for each in ruleset.stores.values()),
            *ruleset.tags.values(),
            *(each.label for each in ruleset.states.values()),
            *(each.label for each in ruleset.bundles.values()),
        )
        self._taken = dict.fromkeys(_WORDS, "") | {each.name: each.word for each in labels}
        self._closed_to_parts: set[str] | None = None

    def creature(self, title: str, row: int) -> Named:
        name = as_name(title)
        old = self._ruleset.bundles.get(name)
        is_like = old and old.sort == Sort.CREATURE and old.label.word == self._kind
        if name in self._rows:
            why = f"Row {self._rows[name] + 1} has the same name"
        elif old and is_like and name not in self._kept:
            self._rows[name] = row
            return self._replacing(old, title)
        elif word := self._taken.get(name):
            why = f"The game has {a(word)} called `{name}`"
        elif name in self._taken or not is_name(name):
            why = f"`{name}` cannot be a name in rules"
        else:
            self._rows[name] = row
            return Named(name, title)
        stem = name if is_name(f"{name}_2") else f"{self._kind}_{name}"
        free = self._free(stem if is_name(f"{stem}_2") else self._kind, self._wanted, self._rows)
        # Two creatures of one title could not be told apart in a story.
        has_twin = name in self._rows or (old and old.sort == Sort.CREATURE)
        shown = f"{title} ({free.removeprefix(stem).strip('_') or 2})" if has_twin else title
        self._rows.setdefault(name, row)
        self._rows[free] = row
        remark = f"{why}, so `{title}` is imported as `{free}`."
        return Named(free, shown, False, remark, f"In a line-up, write `{free}`.")

    def _replacing(self, old: Bundle, title: str) -> Named:
        ruleset, name = self._ruleset, old.label.name
        remark = f"`{name}` replaces the {self._kind} of that name, at {old.label.span.place}."
        others = (each for each in ruleset.of_sort(Sort.CREATURE) if name in each.family[1:])
        if heirs := [each.label.name for each in others if each.label.name not in self._wanted]:
            remark += f" That changes what is like it too: {quoted(heirs)}."
        lost = listed(self._beyond_a_sheet(old))
        hint = f"It has only what the sheet gives it. The game's has {lost}.\n" * bool(lost)
        hint += f"In a line-up, `{name}` is now the sheet's. To have both, add --keep-both."
        return Named(name, title, True, remark, hint)

    def _beyond_a_sheet(self, old: Bundle) -> list[str]:
        """The titles of its traits, tags and actions, bar those that the game's `import` writes."""
        ruleset = self._ruleset
        lines = (line for each in old.family for line in ruleset.imports.get(each, ()))
        texts = (part for line in lines for part in line.parts if isinstance(part, str))
        usual = {*ruleset.implied(self._kind), *re.findall(r"\w+", " ".join(texts))}
        tags = (each for each in old.family if ruleset.bundles[each].sort == Sort.TAG)
        actions = (each.key for each in ruleset.events.values() if each.owner == old.label.name)
        own = (each for each in (*old.has, *actions, *tags) if bare(each) not in usual)
        return list(dict.fromkeys(map(ruleset.title, own)))

    def part(self, title: str, creature: str, siblings: Collection[str]) -> str:
        """For an action or trait inside a creature. Other creatures may have one of that name."""
        name = as_name(title)
        if self._closed_to_parts is None:
            self._closed_to_parts = self._words_in_use()
        if name in self._closed_to_parts or name in self._wanted or not is_name(name):
            name = f"{creature}_{name}" if is_name(f"{creature}_{name}") else f"{creature}_part"
        return self._free(name, siblings, self._wanted, self._rows)

    def _words_in_use(self) -> set[str]:
        """A creature's own name hides any other in its lines, and its action any verb."""
        files = (parsed(each.path, each.text, False) for each in sources_in(self._game))
        nodes = (node for file in files for node in t.walk(file.declarations))
        written = {each.text for each in nodes if isinstance(each, t.Name)}
        shared = {bare(key) for key, each in self._ruleset.events.items() if each.owner}
        return {*(written - shared), *self._taken, *terminals(), *VERBS}

    def _free(self, stem: str, *used: Collection[str]) -> str:
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        return next(n for n in names if all(n not in each for each in (self._taken, *used)))


def lending(game: Game, replaced: Collection[str], imported: str) -> set[str]:
    """Those to be replaced that have a part which other rules name, the imported ones too."""
    files = (
        *(parsed(s.path, s.text, False) for s in sources_in(game)),
        parsed("", imported, False),
    )
    owners: dict[str, set[str]] = {}
    borrowed: set[str] = set()
    for declaration in (each for file in files for each in file.declarations):
        whole = declaration.definition if isinstance(declaration, t.Patch) else declaration
        nodes = list(t.walk(whole))
        own = {each.name.text for each in nodes if isinstance(each, t.Definition)}
        goes = isinstance(whole, t.Bundle) and whole.name.text in replaced
        if isinstance(whole, t.Bundle) and goes and whole.span.source is not files[-1].source:
            owners.setdefault(whole.name.text, set()).update(own - {whole.name.text})
        else:
            borrowed |= {each.text for each in nodes if isinstance(each, t.Name)} - own
    return {name for name, parts in owners.items() if parts & borrowed}


def followable(game: Game) -> list[str]:
    """The mods that were asked for, by the names that `follows` can give."""
    brought = {each.name for each in layers_in(game)[1:] if not each.asked_for}
    names = (followed_as(each) for each in game.mods if each not in brought)
    return list(dict.fromkeys(filter(is_name, names)))
