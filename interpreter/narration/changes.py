"""The sentences for what happens to a creature, where the ruleset has none of its own."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

from houserule.dsl.model.declarations import Ban, Store
from houserule.dsl.model.terms import Type
from houserule.dsl.text.wording import a, listed, singular
from houserule.interpreter import state
from houserule.interpreter.narration.bans import ban_in_words
from houserule.interpreter.narration.recorder import Recorder
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.state import tables


class Changes(Recorder):
    def open_count(
        self, store: Store, who: Row, change: int, now: int, key: int | None = None
    ) -> None:
        self._subject = ("change", store.label.name, who, {"change": change, "value": now})
        way, what = "up" if change > 0 else "down", store.label.title.lower()
        what = singular(what) if now == 1 else what
        if key is not None and store.is_derived:
            type, cell = tables.decode_key(key)
            which = self._program.rows[cell] if type is Type.CREATURE else cell
            what += f" ({self.roster.show(type, which)})"
        self._plain = f"{self.roster.name(who)} is {way} to {now} {what}."

    def recount(self, store: Store, who: Row, old: int, now: int) -> None:
        """A counter has been reset, or a pool cut down to its maximum, with no rule firing."""
        if old != now:
            self.open_count(store, who, now - old, now)
            self.close_change(plainly=True)

    def open_holding(self, trait: str, who: Row, gained: int) -> None:
        kind, name = "gain" if gained else "lose", self.roster.name(who)
        line = takewhile(lambda event: event.paragraph == self._paragraph, reversed(self.events))
        # When a trait comes to several creatures at the start of a fight, each gets a line.
        if self._program.clock[state.PHASE] == state.OPENING:
            self._paragraph += any((event.kind, event.name) == (kind, trait) for event in line)
        self._subject = (kind, trait, who, {})
        self._plain = f"{name} {kind}s {self._ruleset.title(trait)}."

    def link(self, store: Store, who: Row, value: Any) -> None:
        shown = self.roster.show(store.type, value)
        text = f"{self.roster.name(who)}'s {store.label.title.lower()} is now {shown}."
        self.tell("change", text, store.label.name, who, value=shown)

    def refused(self, who: Row, trait: str) -> None:
        name = self.roster.name(who)
        bans = [rule for rule in self._touched if isinstance(rule, Ban) and rule.role == "gaining"]
        why = f": {ban_in_words(self._ruleset, bans[-1], name)}" if bans else ""
        self.tell("void", f"{name} cannot gain {self._ruleset.title(trait)}{why}.", trait, who)

    def turned(self, who: Row) -> None:
        side = self.roster.side(who[self._program.place(state.SIDE)])
        home = who[self._program.place(state.SIDE)] == who[self._program.place(state.HOME)]
        text = f"{self.roster.name(who)} {'returns to its own side' if home else f'joins {side}'}."
        self.tell("change", text, "side", who)

    def swapped(self, one: Row, other: Row) -> None:
        text = (
            f"{self.roster.name(one)} and {self.roster.name(other)} swap places in the turn order."
        )
        self.tell("change", text, "place", one)

    def became(self, who: Row, kind: str) -> None:
        """With no kind, it changes back."""
        what = f"becomes {a(self._ruleset.title(kind))}" if kind else "changes back"
        self.tell("change", f"{self.roster.name(who)} {what}.", "kind", who)

    def joined(self, group: list[Row]) -> None:
        names = [self.roster.name(row) for row in group]
        self.tell(
            "join",
            f"{listed(names)} {'joins' if len(names) == 1 else 'join'} the fight.",
            joined=names,
        )

    def left(self, who: Row) -> None:
        if self._program.standing(who):
            self.tell("leave", f"{self.roster.name(who)} vanishes.", actor=who)
