"""One moment of a campaign, with everything by name. These fields are the save format.

A creature is saved as its differences from a new one of its kind, so rule edits apply to it.
"""

from __future__ import annotations

from typing import Literal

from attrs import Factory, frozen

# In a counter with keys, the start of a key that is not of the usual type, such as "(number) 2".
OTHER_KEY = "({}) "
# What is written for a pool that is at its maximum, whatever that is.
FULL = "full"
# A number, a yes or no, dice or a name; for a counter with keys, its number for each. A pool with
# keys leaves out those that are full.
Values = dict[str, object]

# Whose dice are typed in.
Typed = Literal["none", "players", "all"]
EnemyStyle = Literal["tactics", "spread", "good"]


@frozen
class Timer:
    """One copy of a trait ends at `until`, once `left` more of that event have begun.

    Without a trait, it is the creature itself that goes. With `of`, it counts the events of that
    creature and not the holder's; "" is nobody.
    """

    until: str
    trait: str = ""
    left: int = 0
    of: str | None = None


@frozen
class Counts:
    """What a creature, a side or the game keeps count of."""

    values: Values = Factory(dict)
    used: dict[str, int] = Factory(dict)
    # The `when` rules that hold now, and so do not fire again until they have stopped holding.
    holding: tuple[str, ...] = ()


@frozen
class Shape:
    """What a creature changes back into. `cut` is what the change took out of each pool."""

    kind: str
    traits: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    bases: Values = Factory(dict)
    cut: dict[str, int] = Factory(dict)


@frozen(kw_only=True)
class SavedCreature:
    name: str
    kind: str
    side: int = 0
    home: int = 0
    played: bool = False
    traits: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    values: Values = Factory(dict)
    bases: Values = Factory(dict)
    used: dict[str, int] = Factory(dict)
    holding: tuple[str, ...] = ()
    timers: tuple[Timer, ...] = ()
    sources: dict[str, str] = Factory(dict)
    rolls: dict[str, Values] = Factory(dict)
    rank: tuple[int, ...] = ()
    slot: int = 0
    newcomer: bool = False
    gone: bool = False
    fled: bool = False
    # The traits that it has gained, oldest first, where a rule asks which is newest.
    gained: tuple[str, ...] = ()
    former: Shape | None = None
    # What it carries by name: things that take room, and money and the like that do not.
    things: dict[str, int] = Factory(dict)
    purse: dict[str, int] = Factory(dict)
    # Whether it acts ahead of the rest, in this fight or the next.
    first: bool = False


@frozen
class WaitingBody:
    """An `after this EVENT:` or a delayed body of a `rule`, and the values that it `kept`."""

    event: str
    rule: str
    kept: Values = Factory(dict)


@frozen
class Clock:
    """`slot` is the last one that was played in this round, or 0 once the round is over."""

    phase: Literal["opening", "fighting", "ending"]
    round: int = 0
    slot: int = 0
    reorder: bool = False
    # Why it is ending as a draw, if there are still sides that could fight.
    called_off: str = ""
    # For good play: the line-up of each side that it was searched for.
    plan: tuple[str, ...] = ()


@frozen
class DiceState:
    """`rolled` counts the dice drawn from the seed. `given` is a queue of typed-in faces."""

    rolled: int = 0
    typed: Typed = "none"
    given: tuple[int, ...] = ()


@frozen
class Line:
    """What was `said` when a question was `asked`; or with no question, a command."""

    said: str
    asked: str = ""


@frozen
class Moment:
    """A command or a step of the fight may be waiting on a question.

    Then `pending` has all that was said since it began, and the rest is as it was before.
    """

    creatures: tuple[SavedCreature, ...] = ()
    sides: tuple[Counts, ...] = ()
    game: Counts = Factory(Counts)
    fight: Clock | None = None
    dice: DiceState = Factory(DiceState)
    # Whether the referee plays the enemies that come, in place of the tactics.
    enemies_played: bool = False
    style: EnemyStyle = "tactics"
    # Whether the enemies of the next fight strike first.
    enemies_first: bool = False
    # What the party has found, and nobody carries.
    loot: dict[str, int] = Factory(dict)
    waiting: tuple[WaitingBody, ...] = ()
    pending: tuple[Line, ...] = ()
