"""The options that `odds`, `sweep`, `tune` and `chances` all take."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from houserule.dsl.text.diagnostics import UsageError

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Request(NamedTuple):
    """`Game.odds` says what each means."""

    play: str | Sequence[str]
    exact: bool
    fights: int | None
    seed: int
    jobs: int
    executor: Executor | None
    progress: Callable[[int, int], None] | None

    def check(self) -> None:
        if self.exact and self.fights is not None:
            raise UsageError(
                "--exact solves the fight and --fights samples it. Give only one of them."
            )
        if self.fights is not None and self.fights < 1:
            raise UsageError("--fights must be 1 or more.")
        if self.jobs < 1:
            raise UsageError("--jobs must be 1 or more.")
