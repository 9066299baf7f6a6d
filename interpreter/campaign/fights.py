"""A fight at the table: how it starts, its steps, and who is left when it is over."""

from __future__ import annotations

import re

from attrs import evolve

from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import listed
from houserule.interpreter import state
from houserule.interpreter.campaign import company
from houserule.interpreter.campaign.prompter import TO_THE_END, Door
from houserule.interpreter.campaign.recording import record
from houserule.interpreter.campaign.restoring import restore
from houserule.interpreter.campaign.saved import Being, Clock
from houserule.interpreter.campaign.stage import ENEMIES, FLED, PARTY, PLAYED, Stage
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.odds.stalemate import HOPELESS, Lookout, Prover, is_time_to_look
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.session import AT_THE_LIMIT

_VERSUS = re.compile(r"^(vs\.?|versus|against) ", re.IGNORECASE)


class CalledOff(Exception):
    """Leaves the rest of a step unplayed."""


def fight(door: Door, words: Words) -> None:
    stage = door.stage
    if stage.fight:
        raise UsageError("A fight is going on. Bring more into it with `add`, or `end` it.")
    line_up(stage, words.rest)
    standing = [row for row in stage.program.line if stage.stands(row)]
    sides: dict[int, list[str]] = {}
    for row in standing:
        sides.setdefault(stage.get(row, state.SIDE), []).append(stage.name(row))
    stage.say(f"{' against '.join(map(listed, sides.values()))}.", "fight")


def line_up(stage: Stage, text: str) -> None:
    """Set the party against a line-up, or with none, against those who are here."""
    text = _VERSUS.sub("", text)
    lineup = read_lineup(stage.ruleset, text) if text else ()
    if not stage.party() and len(lineup) < 2:
        raise UsageError(f"There is no party yet. {stage.how_to_start()}")
    strangers = [row for row in stage.others() if stage.get(row, state.HOME) != PARTY]
    for row in strangers if lineup else ():
        stage.say(f"{stage.name(row)} is left behind.", "leave", actor=row)
        company.leave(stage, row)
    tidy(stage)
    stage.session.renew()
    for side, members in enumerate(lineup, ENEMIES if stage.party() else PARTY):
        company.enlist(stage, members, side)
    if not any(map(stage.stands, stage.party())):
        raise UsageError("Nobody in the party is standing. See to them first, or make a `new` one.")
    if not any(map(stage.stands, stage.others())):
        example = f"2 {stage.kinds()[-1]}"
        raise UsageError(f"There is nobody to fight. Give a line-up, such as: fight {example}")
    stage.fight = Clock("opening")


def auto(door: Door, words: Words) -> None:
    stage = door.stage
    is_round = words.skip("round")
    words.finish("auto [round]")
    if not door.held_up:
        stage.say("No fight is going on, so there is nothing to play out.")
        return
    door.auto_until = max(1, stage.program.clock[state.ROUND]) if is_round else TO_THE_END


def end(door: Door, words: Words) -> None:
    stage = door.stage
    words.skip("the")
    words.skip("fight")
    if words.rest.lower() == "turn":
        raise UsageError("To end a turn, type `pass`. `end` breaks off the whole fight.")
    words.finish("end")
    if stage.fight is None or stage.fight.phase == "ending":
        raise UsageError("No fight is going on.")
    raise CalledOff


class Steps:
    """Plays a fight one step at a time: its opening, each slot, and its aftermath."""

    def __init__(self, door: Door) -> None:
        self._door, self._stage = door, door.stage
        self._lookout = Lookout(self._stage.program, Prover(self._stage.ruleset))

    def take(self) -> None:
        stage, session = self._stage, self._stage.session
        assert stage.fight is not None
        if stage.fight.phase == "ending":
            self._close(stage.fight.called_off)
            return
        try:
            if stage.fight.phase == "opening":
                winner = session.open(renew=False)
            elif (winner := session.fight.winner()) is None:
                winner = session.step()
            why = self._why_drawn() if winner is None else ""
            if winner == state.NO_WINNER and session.fight.winner() is None:
                why = AT_THE_LIMIT
        except CalledOff:
            stage.fight = evolve(stage.fight, phase="ending", called_off="it is broken off")
            # What was under way is forgotten in the writing down.
            restore(stage, record(stage))
            return
        is_over = winner is not None or bool(why)
        stage.fight = evolve(stage.fight, phase="ending" if is_over else "fighting", called_off=why)

    def _why_drawn(self) -> str:
        stage, program, clock = self._stage, self._stage.program, self._stage.program.clock
        is_played = any(stage.stands(row) and stage.get(row, PLAYED) for row in program.line)
        if not is_time_to_look(clock) or (is_played and self._door.auto_until != TO_THE_END):
            return ""
        last_round = self._lookout.look()
        return HOPELESS if last_round is not None and last_round <= clock[state.ROUND] else ""

    def _close(self, called_off: str) -> None:
        stage, session, program = self._stage, self._stage.session, self._stage.program
        winner = None if called_off else session.fight.winner()
        winner = state.NO_WINNER if winner is None else winner
        session.tell_end(winner, called_off)
        for row in program.rows[1:]:
            sides = stage.get(row, state.SIDE), stage.get(row, state.HOME)
            if stage.get(row, FLED) and PARTY in sides:
                stage.put(row, state.GONE, 0)
                stage.put(row, FLED, 0)
                stage.say(f"{stage.name(row)} comes back.", "join", actor=row)
        program.line[:] = [row for row in program.rows[1:] if not stage.get(row, state.GONE)]
        session.fight.close(winner)
        stage.fight = None
        for row in program.line:
            if not self._stays(row):
                stage.put(row, state.GONE, 1)
            elif stage.get(row, state.HOME) != PARTY and stage.get(row, state.PLACE):
                stage.say(f"{stage.name(row)} goes along with the party.", "join", actor=row)
        del program.sides[ENEMIES:]
        program.sides.extend(program.row_for({}) for _ in range(_last_side(stage)))
        tidy(stage)

    def _stays(self, row: Row) -> bool:
        stage = self._stage
        is_called = stage.get(row, state.NEWCOMER) and not stage.get(row, PLAYED)
        if stage.get(row, state.HOME) == PARTY and not is_called:
            return True
        return stage.get(row, state.SIDE) == PARTY and stage.stands(row)


def _last_side(stage: Stage) -> int:
    return max((stage.get(row, state.SIDE) for row in stage.program.rows[1:]), default=0)


def tidy(stage: Stage) -> None:
    """Between fights the party comes first, and the gone and the turn order are forgotten."""

    def rested(being: Being) -> Being:
        return evolve(being, rank=(), slot=0, newcomer=False)

    moment = record(stage)
    here = (rested(being) for being in moment.creatures if not being.gone)
    restore(stage, evolve(moment, creatures=tuple(sorted(here, key=lambda b: b.side != PARTY))))
