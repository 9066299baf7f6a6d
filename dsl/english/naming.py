"""What a game's own things are called in a sentence, and who is meant by each word of a rule."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from attrs import Factory, evolve, frozen

from houserule.dsl.analysis.effects import Gives, effects
from houserule.dsl.analysis.yardsticks import yardsticks
from houserule.dsl.english.phrases import (
    IT,
    YOU,
    Noun,
    a,
    common,
    ends_in_particle,
    is_adjective,
    is_initials,
    is_plural,
    names_an_amount,
    quantity,
)
from houserule.dsl.model.declarations import Event, Hook, Rule, Ruleset
from houserule.dsl.model.enums import ContextKind, Sort
from houserule.dsl.model.terms import ADVANTAGE, KEY, NEEDS, Context, Holds, Symbol, walk
from houserule.dsl.text.wording import bare, listed, spaced

_QUESTIONS = frozenset({"what", "which", "who", "whom", "where", "how", "one"})
# The names that the checker makes up.
_UNSPELT = {
    NEEDS: Noun("the number needed"),
    ADVANTAGE: Noun("the net number of extra tries at the roll"),
    KEY: Noun("the number that it is for"),
    "own dice": Noun("the given dice", plural=True),
}


class Glossary:
    """`for_players` leaves out the judge's yardsticks, and each `say` that only narrates."""

    def __init__(self, ruleset: Ruleset, *, for_players: bool = False) -> None:
        self.ruleset = ruleset
        self.for_players = for_players

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The bundles that are not to be named."""
        return yardsticks(self.ruleset) if self.for_players else frozenset()

    @cached_property
    def _gifts(self) -> list[tuple[str, Gives]]:
        found = effects((*self.ruleset.rules, *self.ruleset.events.values()))
        return [(each.trait, each) for each in found if isinstance(each, Gives) and each.trait]

    @cached_property
    def _conditions(self) -> frozenset[str]:
        """The traits that a creature is, rather than has: "hidden", but not "Long Rope"."""
        ruleset = self.ruleset
        given = {name for name, _ in self._gifts}
        tests = walk((*ruleset.states.values(), *ruleset.fates))
        asked = {
            n.trait.name for n in tests if isinstance(n, Holds) and isinstance(n.trait, Symbol)
        }
        return frozenset(n for n in given if is_adjective(n) or (n in asked and "_" not in n))

    @cached_property
    def timed(self) -> frozenset[str]:
        """The traits that some rule gives for a time of its own."""
        return frozenset(name for name, gift in self._gifts if gift.durations)

    @cached_property
    def _limited(self) -> frozenset[str]:
        """The traits that have a limit on their uses, or a cost."""
        rules = (*self.ruleset.rules, *self.ruleset.events.values())
        priced = (rule for rule in rules if isinstance(rule, Hook | Event))
        owners = {rule.owner for rule in priced if rule.price.limit or rule.price.costs}
        traits = self.ruleset.of_sort(Sort.TRAIT)
        return frozenset(each.label.name for each in traits if owners.intersection(each.family))

    @cached_property
    def _members(self) -> dict[str, set[str]]:
        """The traits and rules that each kind or tag stands for."""
        found: dict[str, set[str]] = {}
        for each in (*self.ruleset.of_sort(Sort.TRAIT), *self.ruleset.of_sort(Sort.RULE)):
            for word in (*each.family, *each.tags):
                found.setdefault(word, set()).add(each.label.name)
        return found

    def asking_for(self, tags: Collection[str]) -> list[Rule]:
        """The game's own rules whose conditions turn on one of these tags."""
        return [
            rule
            for rule in self.ruleset.rules
            if self.ruleset.is_game_rule(rule.owner)
            and any(
                isinstance(n, Context) and n.how == ContextKind.TAG and n.name in tags
                for n in walk(getattr(rule, "condition", ()))
            )
        ]

    def is_quality(self, name: str) -> bool:
        """Whether a trait or a tag of creatures reads as an adjective."""
        is_tag = self.ruleset.bundles[name].sort == Sort.TAG
        return not is_initials(name) if is_tag else name in self._conditions

    def is_vetoed(self, name: str) -> bool:
        return name in self.ruleset.rulings and self.ruleset.rulings[name].word == "veto"

    def is_species(self, name: str) -> bool:
        """Whether it is a noun that a creature can be."""
        bundle = self.ruleset.bundles[name]
        return "creature" in bundle.family or (bundle.sort == Sort.TAG and is_initials(name))

    def is_manner(self, tag: str) -> bool:
        """Whether a tag is one of the ways to take a common action, and so can follow "in"."""
        ways = (w for e in self.ruleset.events.values() if not e.owner for w in e.tag_choices)
        return any(tag in way for way in ways) and not is_adjective(tag)

    def trait(self, name: str) -> str:
        bundles = self.ruleset.bundles
        bundle = bundles.get(name)
        if bundle is None and name not in self.ruleset.tags:
            bundle = next((each for key, each in bundles.items() if bare(key) == name), None)
        if bundle is None:
            return f"anything tagged {spaced(name)}"
        return f"any {self.word(name)}" if bundle.sort == Sort.KIND else bundle.label.title

    def word(self, name: str) -> str:
        return common(self.ruleset.title(name))

    def turning(self, quality: str, into: bool) -> str:
        """To come to be so, or to cease to."""
        word = self.word(quality)
        if word.endswith("ing"):
            return f"{'start' if into else 'stop'} {word}"
        return f"{'become' if into else 'stop being'} {word}"

    def kind_of(self, names: Iterable[str]) -> str:
        """The kind or tag that stands for just these traits, or "" if there is none."""
        wanted, ruleset = set(names), self.ruleset
        kinds = [each.label.name for each in ruleset.of_sort(Sort.KIND)]
        for adjective in ("", "limited ") if len(wanted) > 1 else ():
            for word in (*kinds[::-1], *ruleset.tags):
                members = self._members.get(word, set())
                if wanted == (members & self._limited if adjective else members):
                    noun = self.word(word) if word in kinds else f"trait tagged {spaced(word)}"
                    return adjective + noun
        return ""

    def any_of(self, names: Iterable[str]) -> str:
        names = sorted(names)
        kind = self.kind_of(names)
        titles = dict.fromkeys(map(self.gainable, names))
        return f"any {kind}" if kind else listed(titles, "or") or "anything"

    def gainable(self, name: str) -> str:
        return self.store(name) if name in self.ruleset.stores else self.trait(name)

    def store(self, key: str) -> str:
        return quantity(common(self.ruleset.stores[key].label.title))

    def key(self, store: str) -> str:
        """What the declaration calls a store's key, as `level` in `pool slots(level)`."""
        return spaced(self.ruleset.stores[store].key_name)

    def is_loop_event(self, name: str, *among: str) -> bool:
        """Whether it is one of these events of the fight's loop, and not a game's own namesake."""
        return name in among and self.ruleset.events[name].is_built_in

    def roll(self, name: str) -> str:
        """A roll as a noun, with no article."""
        title = common(self.ruleset.events[name].label.title)
        return title if "roll" in title.split() else f"{title} roll"

    def is_roll(self, name: str) -> bool:
        return name in self.ruleset.events and self.ruleset.events[name].throwing is not None

    def verb(self, name: str) -> str:
        """An event as something that one does."""
        event = self.ruleset.events[name]
        title = common(event.label.title)
        if throwing := event.throwing:
            if title.startswith("roll "):
                return title
            is_test = throwing.needs or throwing.rows or "roll" in title.split()
            return f"make {a(self.roll(name))}" if is_test else f"roll {title}"
        if name == event.owner:
            return f"use {event.label.title}"
        if title.split()[1:2] in (["a"], ["an"], ["the"]) and not event.target:
            return title
        if event.is_action and name.endswith("_action"):
            return f"take the {title.removesuffix(' action')} action"
        if self.is_loop_event(name, "use"):
            return "use a limited trait"
        return {"turn": "take a turn", "arrival": "join the fight"}.get(name, spaced(bare(name)))

    def upon(self, name: str, whom: str) -> str:
        """An event as something that one does to someone."""
        verb = self.verb(name)
        if ends_in_particle(verb):
            return verb.replace(" ", f" {whom} ") if len(whom.split()) < 3 else f"{verb} {whom}"
        joint = "against " if self.is_roll(name) or name == "act" else "on " * (" " in verb)
        return f"{verb} {joint}{whom}"

    def occasion(self, name: str) -> str:
        """One instance of an event, or a trait at work."""
        events = self.ruleset.events
        event = events.get(name) or next(
            (e for e in events.values() if e.key.endswith(f".{name}")), None
        )
        if event is None or name == event.owner:
            return self.trait(name)
        return a(self.period(event.key))

    def period(self, name: str) -> str:
        """An event as something that is counted."""
        if self.is_roll(name):
            return self.roll(name)
        return "action" if name == "act" else spaced(bare(name))

    def outcome(self, name: str, roll: str = "") -> str:
        events = self.ruleset.events
        throwings = [
            e.throwing for e in ([events[roll]] if roll else events.values()) if e.throwing
        ]
        titles = (row.title for each in throwings for row in each.rows if row.outcome == name)
        title = next(titles, spaced(name))
        return a(title) if title in ("success", "failure") else title


@frozen(eq=False)
class Voice:
    """How the words of one rule are spoken: who is "you", and what its other names stand for."""

    glossary: Glossary
    nouns: Mapping[str, Noun] = Factory(lambda: {"me": YOU, "it": IT})
    event: str = ""
    # The trait or creature that the rule is written in.
    owner: str = ""

    @property
    def ruleset(self) -> Ruleset:
        return self.glossary.ruleset

    def calling(self, **nouns: Noun) -> Voice:
        return evolve(self, nouns={**self.nouns, **nouns})

    def about(self, store: str) -> Voice:
        """For what a stat or a pool is worked out from, which may name its key."""
        if not self.ruleset.stores[store].is_keyed:
            return self
        return self.calling(**{KEY: self.local(self.glossary.key(store))})

    def local(self, name: str) -> Noun:
        if name in self.nouns:
            return self.nouns[name]
        if name in _UNSPELT:
            return _UNSPELT[name]
        if len(name) == 1:
            return Noun(name.upper())
        if names_an_amount(name):
            return Noun(f"the amount {name}")
        return Noun(
            f'the "{name}"' if name in _QUESTIONS else f"the {spaced(name)}", is_plural(name)
        )
