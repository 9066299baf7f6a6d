"""The procedures that a value or a statement can ask for. Equal requests get the same one.

One that `is_event` counts as a step, and toward the limit on events inside one another.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from houserule.dsl.model.declarations import Event, Hook, Store
from houserule.dsl.model.lazy_attrs import lazily
from houserule.dsl.model.terms import Wait
from houserule.interpreter.state import Column

if TYPE_CHECKING:
    from attrs import frozen
else:
    frozen = lazily(frozen=True)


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
    """Takes who gains it, the giver, a length for each timer, and a value for each store.

    If it is `handed_over`, last comes the creature from which.
    """

    trait: str
    timers: tuple[Column, ...]
    stores: tuple[str, ...]
    handed_over: bool = False
    is_event: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"gain {self.trait}"


@frozen
class LoseTrait:
    """Takes who loses one copy of it, and the cause."""

    trait: str
    expires: bool = False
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


@frozen
class ChangeSide:
    """Takes who changes, the cause, and the new side."""

    is_event: bool
    name: ClassVar[str] = "change side"


@frozen
class Use:
    """Takes the user, the target and the trait. The first half gives whether the use goes ahead."""

    is_over: bool
    is_event: ClassVar[bool] = True
    name: ClassVar[str] = "use"


@frozen
class TakeTurn:
    """Takes who is given the turn."""

    is_event: ClassVar[bool] = True
    name: ClassVar[str] = "given turn"


@frozen
class Resume:
    """Runs a body that has waited. Takes all that it kept."""

    statement: Wait
    is_event: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"resume {self.statement.key}"


Change = ChangeCounter | ChangeSide | GainTrait | LoseTrait
Request = Happen | Perform | MakeRoll | Change | Poll | Arrive | Use | TakeTurn | Resume
