"""Finds a roll that shows what a piece of homebrew does: the same dice, with it and without."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, zip_longest

from attrs import frozen

from houserule.dsl.model.declarations import Lineup
from houserule.dsl.model.lineup import written
from houserule.interpreter import state
from houserule.interpreter.judging.trials import Trials
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.session.session import Session
from houserule.interpreter.state import Scene

_FIGHTS = 80
_ROUNDS = 12
_CHANGES = ("change", "gain", "lose", "join")
Paragraph = list[Event]


@frozen
class Example:
    """One moment of a fight. `without` is the same dice without the homebrew, if that differs."""

    lineup: str
    text: str
    without: str = ""


def _play(session: Session, scene: Scene, seed: int) -> tuple[int | None, list[Paragraph]]:
    session.load(scene)
    session.story.events.clear()
    session.story.dice = SeededDice(seed)
    winner = session.open(renew=False)
    while winner is None and session.program.clock[state.ROUND] <= _ROUNDS:
        winner = session.step()
    events = (event for event in session.story.events if event.kind != "round")
    return winner, [list(group) for _, group in groupby(events, key=lambda event: event.paragraph)]


def _outcomes(paragraph: Paragraph | None) -> list[object]:
    """A paragraph's actions, outcomes and state changes, without their wording."""
    return [
        (event.name, event.actor, event.details.get("outcome"), event.details.get("value"))
        for event in paragraph or ()
        if event.kind in (*_CHANGES, "action") or event.details.get("outcome")
    ]


def _text(paragraph: Paragraph | None) -> str:
    return " ".join(event.text for event in paragraph or ())


def first_difference(
    trials: Trials, lineups: Sequence[Lineup], trait: str, sign: int
) -> Example | None:
    """The first paragraph that differs between a fight with the trait and one without.

    With a `sign`, prefer a fight that the trait makes the holder win (1) or lose (-1).
    """
    fallback = None
    for lineup in lineups:
        side = trials.filled(lineup)[1]
        setups = trials.set_up(lineup, trait), trials.set_up(lineup, "")
        for seed in range(_FIGHTS):
            (new_winner, new), (old_winner, old) = (_play(*setup, seed) for setup in setups)
            pairs = zip_longest(new, old)
            differing = next(
                (pair for pair in pairs if _outcomes(pair[0]) != _outcomes(pair[1])), None
            )
            if differing is None or differing[0] is None:
                continue
            has_roll = [any(event.kind == "roll" for event in each or ()) for each in differing]
            without = _text(differing[1]) if has_roll[0] >= has_roll[1] else ""
            example = Example(written(lineup), _text(differing[0]), without or "Nothing happens.")
            is_informative = differing[0][0].kind != "action" or any(
                e.kind in _CHANGES for e in differing[0] if e.actor != differing[0][0].actor
            )
            if is_informative and sign in (0, (new_winner == side) - (old_winner == side)):
                return example
            fallback = fallback or example
    return fallback


def inert_example(trials: Trials, lineups: Sequence[Lineup], trait: str) -> Example | None:
    """A moment at which it fires to no effect; or else the last at which it was considered."""
    fallback = None
    for lineup in lineups:
        setup = trials.set_up(lineup, trait, watched=trait)
        title = trials.ruleset.title(trait)
        for seed in range(_FIGHTS // 4):
            for paragraph in _play(*setup, seed)[1]:
                told = [event for event in paragraph if event.kind != "why"]
                if any(origin.name == title for event in told for origin in event.rules):
                    return Example(written(lineup), _text(told))
                if (
                    len(told) < len(paragraph)
                    and len(_text(paragraph)) > len(fallback.text if fallback else "")
                    and lineup is lineups[0]
                ):
                    fallback = Example(written(lineup), _text(paragraph))
    return fallback


def a_fight(trials: Trials, lineup: Lineup) -> Example | None:
    """The holder's longest paragraph in one fight."""
    whole = trials.filled(lineup)[0]
    paragraphs = _play(*trials.set_up(lineup, ""), 0)[1]
    name = next(member.name for side in whole for member in side if member.name)
    own = [paragraph for paragraph in paragraphs if paragraph[0].actor == name]
    return Example(written(lineup), _text(max(own, key=len))) if own else None
