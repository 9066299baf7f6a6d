"""The turn order: each creature with its pools, statuses and uses."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from houserule.web.page.widgets import Text, box, track
from houserule.web.table.view import Creature, View

# Under this share of a pool, its bar changes colour.
_LOW = 0.34


class TurnOrder:
    def __init__(self, pressed: Callable[[str], Awaitable[None]]) -> None:
        self._pressed = pressed
        self._drawn: dict[Creature, ui.element] = {}
        with box("order", "section", aria_label="Turn order"):
            self._heading = Text(tag="h2")
            self._cards = box("creatures")
            self._remarks = box("order-remarks quiet")

    def show(self, view: View) -> None:
        between = "The party" if view.creatures else "Nobody is here yet"
        opening = f"Round {view.round}" if view.round else "A fight opens"
        self._heading.text = between if view.round is None else opening
        for creature in self._drawn.keys() - {*view.creatures}:
            self._drawn.pop(creature).delete()
        for at, creature in enumerate(view.creatures):
            if creature not in self._drawn:
                with self._cards:
                    self._drawn[creature] = self._card(creature)
            if self._cards.default_slot.children[at] is not self._drawn[creature]:
                self._drawn[creature].move(target_index=at)
        with self._remarks.clear():
            for remark in view.remarks:
                Text(remark)

    def _card(self, each: Creature) -> ui.element:
        classes = "creature " + ("foe" if each.side else "friend") + " down" * (not each.standing)
        with box(classes, "button", aria_current="true" if each.is_asked else "false") as card:
            with box("creature-head", "span"):
                if each.slot:
                    Text(str(each.slot), "slot figure", "span")
                Text(each.name, "name", "span")
            with box("pools", "span"):
                for text, share in each.pools:
                    with box("pool", "span"):
                        track(share, "bad" if share < _LOW else "good")
                        Text(text, "figure", "span")
            with box("values quiet small", "span"):
                for classes, parts in (("marks", each.marks), ("stats-in-brief", each.values)):
                    if parts:
                        Text(", ".join(parts), classes, "span")
            with box("chips", "span"):
                for text in each.statuses:
                    Text(text, "chip condition", "span")
                for text, is_left in each.uses:
                    Text(text, "chip use" + " spent" * (not is_left), "span")
                for text in each.things:
                    Text(text, "chip thing", "span")
        return card.on("click", partial(self._pressed, each.key), [])
