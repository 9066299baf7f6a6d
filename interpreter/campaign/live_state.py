"""The live state that commands work on: a narrated program for the whole ruleset."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare, plural, quoted, suggest
from houserule.interpreter import state
from houserule.interpreter.campaign.glossary import Glossary
from houserule.interpreter.campaign.packs import NAMEABLE, Pack
from houserule.interpreter.campaign.saved import Clock, DiceState, EnemyStyle
from houserule.interpreter.campaign.styles import TableProgram
from houserule.interpreter.campaign.table_story import TableStory
from houserule.interpreter.campaign.throws import Throw
from houserule.interpreter.campaign.words import Words, by_name, squashed, unaccented
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.names import key_of
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.asking import Offer
from houserule.interpreter.session.session import Session
from houserule.interpreter.state import Cell, Column, Scenario

PARTY, ENEMIES = 0, 1
# Columns that only the table has: whether a person chooses for it, and whether it ran away.
PLAYED: Column = ("played",)
FLED: Column = ("fled",)
# The mod in a game's own folder that a guided table plays with.
GUIDED = "guided"
GROUPS = ("party", "all", "everyone", "enemies")


class LiveState:
    def __init__(self, ruleset: Ruleset, is_guided: bool, scenario: Scenario) -> None:
        """A table that `is_guided` asks and tells more than a script of release 1.0 expects."""
        self.ruleset, self.is_guided = ruleset, is_guided
        self.session = Session(
            Reachable(ruleset, None),
            SeededDice(0),
            scenario=scenario,
            new_program=TableProgram.general,
            new_story=partial(TableStory, self),
        )
        self.session.asking.asks_all = True
        self.session.asking.on_declared = cast(TableStory, self.session.story).declared
        self.program = cast(TableProgram, self.session.program)
        self.roster = self.session.story.roster
        self.glossary = Glossary(self.program.reachable)
        tagged = (n for n in self.program.reachable.traits() if NAMEABLE in ruleset.bundles[n].tags)
        self.nameable = next((name for name in tagged if state.stacks(ruleset, name)), "")
        self.dice = DiceState()
        self.fight: Clock | None = None
        self.enemies_played = self.enemies_first = False
        self.style: EnemyStyle = "tactics"
        # By the creature's number, and the loot under 0.
        self.packs: dict[int, Pack] = {}
        # What may be done in the turn that the last run stopped at.
        self.offer: Offer | None = None
        self.unlogged: set[str] = set()
        # The dice that are being thrown.
        self.throw: Throw | None = None

    def get(self, row: Row, column: Column) -> Any:
        return row[self.program.place(column)]

    def put(self, row: Row, column: Column, cell: Cell) -> None:
        row[self.program.place(column)] = cell

    def name(self, row: Row) -> str:
        return self.roster.name(row)

    def key(self, row: Row) -> str:
        return key_of(self.name(row))

    def stands(self, row: Row) -> bool:
        return bool(self.program.standing(row))

    def party(self) -> list[Row]:
        return [row for row in self.program.line if self.get(row, state.SIDE) == PARTY]

    def others(self) -> list[Row]:
        return [row for row in self.program.line if self.get(row, state.SIDE) != PARTY]

    def pack(self, row: Row) -> Pack:
        return self.packs.setdefault(row[0], Pack())

    def unnamed(self, row: Row, trait: str) -> int:
        """How many copies of a trait it has, less any that stand for named things."""
        named = sum(self.pack(row).things.values()) if trait == self.nameable else 0
        copies: int = self.get(row, state.holds(trait))
        return max(0, copies - named)

    def follow_style(self) -> None:
        self.program.follow(state.Style(self.style), self.fight.plan if self.fight else ())

    def follow_side(self, row: Row) -> None:
        """One who comes over to the party takes its orders, until it goes back."""
        if self.is_guided and self.get(row, state.HOME) != PARTY:
            self.put(row, PLAYED, int(self.get(row, state.SIDE) == PARTY or self.enemies_played))

    @contextmanager
    def throwing(self, throw: Throw) -> Iterator[None]:
        outer, self.throw = self.throw, throw
        try:
            yield
        finally:
            self.throw = outer

    def changed(self, row: Row) -> None:
        """Notify the rules that a command changed a creature directly."""
        self.program.function(entries.changed)(row)

    def say(self, text: str, kind: str = "table", **details: Any) -> None:
        """Narrate something that a command did, not a rule."""
        story = self.session.story
        story.new_paragraph()
        story.tell(kind, text, **details)
        story.new_paragraph()

    def mention(self, text: str) -> None:
        """Say how the table is run, which is no part of the story that the log keeps."""
        self.unlogged.add(text)
        self.say(text)

    def carry_out(self, entry: entries.Entry, key: tuple[Hashable, ...], *args: object) -> None:
        """Call an entry point of the program, in a new paragraph."""
        self.session.story.new_paragraph()
        self.program.function(entry, *key)(*args)

    # ------------------------------------------------------------ Who is meant

    def find(self, words: Words) -> list[Row]:
        """The creature with that name, or else all of that kind or group."""
        line = self.program.line
        kinds: dict[str, list[Row]] = {}
        for row in line:
            kind = self.roster.kind(row)
            names = (kind, self.ruleset.title(kind))
            for name in {squashed(each) for one in names for each in (one, plural(one))}:
                kinds.setdefault(name, []).append(row)
        named = by_name((self.name(row), [row]) for row in line)
        # Also accept first names ("Ann" for "Ann the Bold") and possessives.
        firsts: dict[str, list[Row]] = {}
        for row in line:
            firsts.setdefault(squashed(self.name(row).partition(" ")[0]), []).append(row)
        owners = {f"{name}s": rows for name, rows in named.items()}
        groups = dict(zip(GROUPS, (self.party(), line[:], line[:], self.others()), strict=True))
        groups = {name: rows for name, rows in groups.items() if rows}
        gone = by_name((self.name(row), [row]) for row in self.program.rows[1:])
        bare_names = by_name((unaccented(self.name(row)), [row]) for row in line)
        table = bare_names | gone | owners | firsts | groups | kinds | named
        found = words.take(table) or words.take(
            {f"the{name}": rows for name, rows in table.items()}
        )
        if found and self.get(found[0], state.GONE):
            raise UsageError(f"{self.name(found[0])} has left this fight.")
        return found or []

    def several(self, words: Words, form: str) -> list[Row]:
        found = self.find_all(words)
        if not found:
            raise self.nobody_called(words, form)
        return found

    def find_all(self, words: Words) -> list[Row]:
        """As `find`, with more after each `and`."""
        found = self.find(words)
        while found and words.skip("and"):
            found = found + self.several(words, "NAME and NAME")
        return list({row[0]: row for row in found}.values())

    def one(self, words: Words, form: str) -> Row:
        found = self.find(words)
        if len(found) > 1:
            raise UsageError(f"Say which one: {quoted(map(self.key, found), 'or')}.")
        if not found:
            raise self.nobody_called(words, form)
        return found[0]

    def nobody_called(self, words: Words, form: str) -> UsageError:
        if not self.program.line:
            return UsageError(f"There is nobody here yet. {self.how_to_start()}")
        if not words:
            return UsageError(f"Say who. The form is: {form}")
        if words.first.lower() in GROUPS:
            return UsageError(f"There is nobody here whom `{words.first}` could mean.")
        words = words.copy()
        if len(words) > 1:
            words.skip("the")
        hint = suggest(words.first.lower(), map(self.key, self.program.line), "names")
        hint = self._uses_for(words.copy()) or hint
        return UsageError(f"Nobody here is called `{words.first}`. {hint}")

    def _uses_for(self, words: Words) -> str:
        """If a trait was named in place of a creature, the actions that take such a trait."""
        reachable = self.program.reachable
        trait = words.take(self.titled(reachable.traits()))
        takers = [
            bare(action.key)
            for action in reachable.actions()
            if any(trait in getattr(field.options, "traits", ()) for field in action.fields)
        ]
        if not (trait and takers):
            return ""
        return f"For {self.ruleset.title(trait)}, use {quoted(takers, 'or')}."

    def how_to_start(self) -> str:
        kinds = self.kinds()[:1] or ["LINEUP"]
        return f"Make a character with `new`, or the short way: party {kinds[0]}"

    def kinds(self) -> list[str]:
        return [bundle.label.name for bundle in self.ruleset.of_sort("creature")]

    def titled(self, names: Iterable[str]) -> dict[str, str]:
        """A table of things in the rules, by their names and their titles."""
        names = list(names)
        return by_name((*((n, n) for n in names), *((self.ruleset.title(n), n) for n in names)))
