"""Finds a roll that shows what a piece of homebrew does: the same dice, with it and without."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from attrs import evolve, frozen

from houserule.interpreter import state
from houserule.interpreter.judging.subject import WITHOUT, Situation, places_in, side_of
from houserule.interpreter.judging.trials import Shift, Trials
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.session.session import Session
from houserule.interpreter.state import Scene

_FIGHTS = 80
_ROUNDS = 12
_HOLDER = "Holder"
CHANGES = ("change", "gain", "lose", "join")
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
        if event.kind in (*CHANGES, "action") or event.details.get("outcome")
    ]


def _text(paragraph: Paragraph | None) -> str:
    return " ".join(event.text for event in paragraph or ())


def example(trials: Trials, shift: Shift) -> Example | None:
    """From the fight of the shift if it can be, and else from the panel."""
    situations = [each for each in (shift.situation, *trials.subject.panel) if not each.later]
    if trials.subject.is_creature:
        return _longest_turn(trials, situations[0])
    found = _first_difference(trials, situations[:1], shift.sign())
    found = found or firing(trials, situations) or _first_difference(trials, situations[1:], 0)
    return found or _passed_over(trials, situations[0])


def _told(
    trials: Trials, situation: Situation, who: str, watched: str = ""
) -> tuple[Session, Scene]:
    session, scene = trials.told(situation, who, watched)
    names, places = list(scene.names), places_in(situation.lineup)
    for number, place in enumerate(places, 1):
        names[place] = f"{_HOLDER} {number}" if len(places) > 1 else _HOLDER
    return session, evolve(scene, names=names)


def _first_difference(trials: Trials, situations: Sequence[Situation], sign: int) -> Example | None:
    """The first paragraph that differs between a fight with the trait and one without.

    With a `sign`, prefer a fight that the trait makes the holder win (1) or lose (-1).
    """
    fallback = None
    for situation in situations:
        side = side_of(situation)
        setups = [_told(trials, situation, who) for who in (trials.name, WITHOUT)]
        for seed in range(_fights_of(situation)):
            (new_winner, new), (old_winner, old) = (_play(*setup, seed) for setup in setups)
            pairs = zip_longest(new, old)
            differing = next(
                (pair for pair in pairs if _outcomes(pair[0]) != _outcomes(pair[1])), None
            )
            if differing is None or differing[0] is None:
                continue
            has_roll = [any(event.kind == "roll" for event in each or ()) for each in differing]
            without = _text(differing[1]) if has_roll[0] >= has_roll[1] else ""
            example = Example(str(situation), _text(differing[0]), without or "Nothing happens.")
            is_informative = differing[0][0].kind != "action" or any(
                e.kind in CHANGES for e in differing[0] if e.actor != differing[0][0].actor
            )
            changes = [
                _outcomes([e for e in each or () if e.kind in CHANGES]) for each in differing
            ]
            is_informative = is_informative and changes[0] != changes[1]
            if is_informative and sign in (0, (new_winner == side) - (old_winner == side)):
                return example
            fallback = fallback or example
    return fallback


def _fights_of(situation: Situation) -> int:
    """Fewer of the larger, which take longer to tell."""
    return max(4, 2 * _FIGHTS // sum(member.count for side in situation.lineup for member in side))


def _paragraphs(trials: Trials, situation: Situation, watched: str = "") -> Iterator[Paragraph]:
    setup = _told(trials, situation, trials.name, watched)
    for seed in range(_fights_of(situation) // 2):
        yield from _play(*setup, seed)[1]


def firing(trials: Trials, situations: Sequence[Situation]) -> Example | None:
    """A moment at which one of its rules has a part."""
    title = trials.ruleset.title(trials.name)
    for situation in (each for each in situations if not each.later):
        for paragraph in _paragraphs(trials, situation):
            if any(origin.name == title for event in paragraph for origin in event.rules):
                return Example(str(situation), _text(paragraph))
    return None


def _passed_over(trials: Trials, situation: Situation) -> Example | None:
    """A moment at which it was considered, with why it did not fire; or else any turn."""
    paragraphs = _paragraphs(trials, situation, watched=trials.name)
    found = [_text(each) for each in paragraphs if any(event.kind == "why" for event in each)]
    return (
        Example(str(situation), max(found, key=len)) if found else _longest_turn(trials, situation)
    )


def _longest_turn(trials: Trials, situation: Situation) -> Example | None:
    paragraphs = _play(*_told(trials, situation, trials.name), 0)[1]
    own = [each for each in paragraphs if (each[0].actor or "").startswith(_HOLDER)] or paragraphs
    return Example(str(situation), _text(max(own, key=len))) if own else None
