"""A fight at the table: how it starts, its steps, and who is left when it is over."""

from __future__ import annotations

import re

from attrs import evolve

from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import listed
from houserule.interpreter import state
from houserule.interpreter.campaign import company, enemies, foes, transfers
from houserule.interpreter.campaign.live_state import ENEMIES, FLED, PARTY, PLAYED, LiveState
from houserule.interpreter.campaign.prompter import TO_THE_END, Prompter
from houserule.interpreter.campaign.recording import record
from houserule.interpreter.campaign.restoring import restore
from houserule.interpreter.campaign.saved import Clock, SavedCreature
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.lowering import entries
from houserule.interpreter.odds.stalemate import HOPELESS, Lookout, Prover, is_time_to_look
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.session import AT_THE_LIMIT

_VERSUS = re.compile(r"^(vs\.?|versus|against) ", re.IGNORECASE)
_FIRST = re.compile(r"(?:^|,? )(?:the )?(party|enemies) (?:go |goes )?first$", re.IGNORECASE)


class CalledOff(Exception):
    """Leaves the rest of a step unplayed."""


def fight(prompter: Prompter, words: Words) -> None:
    live = prompter.live
    if live.fight:
        raise UsageError("A fight is going on. Bring more into it with `add`, or `end` it.")
    line_up(prompter, words.rest)
    standing = [row for row in live.program.line if live.stands(row)]
    sides: dict[int, list[str]] = {}
    for row in standing:
        sides.setdefault(live.get(row, state.SIDE), []).append(live.name(row))
    live.say(f"{' against '.join(map(listed, sides.values()))}.", "fight")
    if first := [live.name(row) for row in standing if live.get(row, state.FIRST)]:
        live.say(f"{listed(first)} {'strike' if first[1:] else 'strikes'} first.")


def ambush(prompter: Prompter, words: Words) -> None:
    words.skip("by")
    fight(prompter, Words(f"{words.rest} enemies first"))


def line_up(prompter: Prompter, text: str) -> None:
    """Set the party against a line-up, or with none, against those who are here."""
    live, text = prompter.live, _VERSUS.sub("", text)
    if first := _FIRST.search(text):
        text, live.enemies_first = text[: first.start()], first[1].lower() != "party"
    lineup = foes.read(prompter, text) if text else ()
    if not live.party() and len(lineup) < 2:
        raise UsageError(f"There is no party yet. {live.how_to_start()}")
    strangers = [row for row in live.others() if live.get(row, state.HOME) != PARTY]
    for row in strangers if lineup else ():
        live.say(f"{live.name(row)} is left behind.", "leave", actor=row)
        company.leave(live, row)
    reset_between_fights(live)
    live.session.renew()
    for side, members in enumerate(lineup, ENEMIES if live.party() else PARTY):
        company.enlist(live, members, side)
    if not any(map(live.stands, live.party())):
        raise UsageError("Nobody in the party is standing. See to them first, or make a `new` one.")
    if not any(map(live.stands, live.others())):
        example = f"2 {live.kinds()[-1]}"
        raise UsageError(f"There is nobody to fight. Give a line-up, such as: fight {example}")
    if first or live.enemies_first:
        enemies.put_first(live, live.others() if live.enemies_first else live.party())
    live.fight, live.enemies_first = Clock("opening"), False
    enemies.plan_anew(live)


def auto(prompter: Prompter, words: Words) -> None:
    live = prompter.live
    is_round = words.skip("round")
    words.finish("auto [round]")
    if not prompter.suspended:
        live.mention("No fight is going on, so there is nothing to play out.")
        return
    prompter.auto_until = max(1, live.program.clock[state.ROUND]) if is_round else TO_THE_END


def end(prompter: Prompter, words: Words) -> None:
    live = prompter.live
    words.skip("the")
    words.skip("fight")
    if words.rest.lower() == "turn":
        raise UsageError("To end a turn, type `pass`. `end` breaks off the whole fight.")
    words.finish("end")
    if live.fight is None or live.fight.phase == "ending":
        raise UsageError("No fight is going on.")
    raise CalledOff


class Steps:
    """Plays a fight one step at a time: its opening, each slot, and its aftermath."""

    def __init__(self, prompter: Prompter) -> None:
        self._prompter, self._live = prompter, prompter.live
        self._lookout = Lookout(self._live.program, Prover(self._live.ruleset))

    def take(self) -> None:
        live, session = self._live, self._live.session
        assert live.fight is not None
        if live.fight.phase == "ending":
            self._close(live.fight.called_off)
            return
        try:
            if live.fight.phase == "opening":
                winner = session.open(renew=False)
            elif (winner := session.fight.winner()) is None:
                winner = session.step()
            why = self._why_drawn() if winner is None else ""
            if winner == state.NO_WINNER and session.fight.winner() is None:
                why = AT_THE_LIMIT
        except CalledOff:
            live.fight = evolve(live.fight, phase="ending", called_off="it is broken off")
            # Saving and restoring discards the unfinished step.
            restore(live, record(live))
            return
        is_over = winner is not None or bool(why)
        live.fight = evolve(live.fight, phase="ending" if is_over else "fighting", called_off=why)

    def _why_drawn(self) -> str:
        live, program, clock = self._live, self._live.program, self._live.program.clock
        is_played = any(live.stands(row) and live.get(row, PLAYED) for row in program.line)
        if not is_time_to_look(clock) or (is_played and self._prompter.auto_until != TO_THE_END):
            return ""
        last_round = self._lookout.look()
        return HOPELESS if last_round is not None and last_round <= clock[state.ROUND] else ""

    def _close(self, called_off: str) -> None:
        live, session, program = self._live, self._live.session, self._live.program
        winner = None if called_off else session.fight.winner()
        winner = state.NO_WINNER if winner is None else winner
        session.tell_end(winner, called_off)
        for row in program.rows[1:]:
            sides = live.get(row, state.SIDE), live.get(row, state.HOME)
            if live.get(row, FLED) and PARTY in sides:
                live.put(row, state.GONE, 0)
                live.put(row, FLED, 0)
                live.say(f"{live.name(row)} comes back.", "join", actor=row)
        program.line[:] = [row for row in program.rows[1:] if not live.get(row, state.GONE)]
        session.fight.close(winner)
        live.fight = None
        for row in program.line:
            live.put(row, state.FIRST, 0)
            if not self._stays(row):
                if not live.stands(row) or live.get(row, state.SIDE) == PARTY:
                    transfers.gather(live, row)
                live.put(row, state.GONE, 1)
            elif live.get(row, state.HOME) != PARTY and live.get(row, state.PLACE):
                live.say(f"{live.name(row)} goes along with the party.", "join", actor=row)
        del program.sides[ENEMIES:]
        program.sides.extend(program.row_for({}) for _ in range(_last_side(live)))
        reset_between_fights(live)

    def _stays(self, row: Row) -> bool:
        live = self._live
        is_called = live.get(row, state.NEWCOMER) and not live.get(row, PLAYED)
        return bool(live.program.function(entries.stays)(row, is_called))


def _last_side(live: LiveState) -> int:
    return max((live.get(row, state.SIDE) for row in live.program.rows[1:]), default=0)


def reset_between_fights(live: LiveState) -> None:
    """Put the party first, drop the creatures that are gone, and clear the turn order."""

    def without_order(creature: SavedCreature) -> SavedCreature:
        return evolve(creature, rank=(), slot=0, newcomer=False)

    moment = record(live)
    here = (without_order(creature) for creature in moment.creatures if not creature.gone)
    restore(live, evolve(moment, creatures=tuple(sorted(here, key=lambda b: b.side != PARTY))))
