"""The procedures that a value or a statement can ask for. Equal requests get the same one.

One that `is_event` counts as a step, and toward the limit on events inside one another.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from attrs import define

from houserule.dsl.model.declarations import Event, Hook, Store
from houserule.interpreter.state import Column

if TYPE_CHECKING:
    from attrs import frozen
else:
    # Without slots and the other methods, start-up is quicker.
    frozen = define(frozen=True, repr=False, slots=False)


@frozen
class Happen:
    """Takes the actor, the target, whether it was chosen, and all its fields."""

    event: Event
    is_event: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return self.event.key


@frozen
class Perform:
    """A chosen action that is known to be legal. Takes the actor, the target and those fields."""

    event: Event
    given: tuple[str, ...] = ()
    is_event: ClassVar[bool] = False

    @property
    def name(self) -> str:
        return f"perform {self.event.key}"


@frozen
class MakeRoll:
    """Takes the actor, the target and those fields, and gives the parts of the roll.

    `wanted` is the most that is read of it: its "outcome", any number ("total"), or its "faces".
    """

    event: Event
    given: tuple[str, ...]
    wanted: str
    is_event: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"roll {self.event.key}"


@frozen
class ChangeCounter:
    """Takes whose it is, the cause, an amount over 0, and the key if it has keys."""

    store: Store
    gains: bool
    is_event: bool

    @property
    def name(self) -> str:
        return f"{'gain' if self.gains else 'lose'} {self.store.key}"


@frozen
class GainTrait:
    """Takes who gains it, the giver, a length for each timer, and a value for each store."""

    trait: str
    timers: tuple[Column, ...]
    stores: tuple[str, ...]
    is_event: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"gain {self.trait}"


@frozen
class LoseTrait:
    """Takes who loses one copy of it, and the cause."""

    trait: str
    is_event: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"lose {self.trait}"


@frozen
class Poll:
    """Look at a `when`. Takes its holder, who has changed, and the cause."""

    hook: Hook
    is_event: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"when {self.hook.key}"


@frozen
class Arrive:
    """Takes a group of creatures that join the fight together."""

    is_event: ClassVar[bool] = True
    name: ClassVar[str] = "arrive"


Request = Happen | Perform | MakeRoll | ChangeCounter | GainTrait | LoseTrait | Poll | Arrive
