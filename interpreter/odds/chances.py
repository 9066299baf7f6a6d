"""The distribution of a value, as it is reported."""

from __future__ import annotations

from attrs import frozen


@frozen
class Chances:
    """`distribution` has each value that can come up, in order, with its chance.

    `method` and `error` are as for `Odds`. `mean` is that of a number, or the chance of a yes, and
    `mean_error` its 95% margin in a sample. `tactics` is None if no fight was played.
    """

    lineup: str
    of: str
    do: tuple[str, ...]
    method: str
    mean: float | None
    distribution: tuple[tuple[bool | int | str, float], ...]
    error: float
    mean_error: float | None = None
    tactics: str | None = None
    fights: int | None = None
    seed: int | None = None
    interrupted: bool = False
    play: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
