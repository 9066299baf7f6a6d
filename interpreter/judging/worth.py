"""The findings on what a trait is worth: whether it applies, helps or harms, and how much."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from statistics import fmean

from houserule.dsl.model.declarations import PEERS, Event, Hook, Lineup
from houserule.dsl.model.enums import Timing
from houserule.dsl.model.lineup import written
from houserule.dsl.text.wording import a
from houserule.interpreter.judging import never, variants
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.trials import Shift, Trials, margin, mean
from houserule.interpreter.judging.verdict import ACCEPT, REFER, REJECT, Finding, points

_LOOSER = "Loosen the condition. Or judge it with --for, for a character to whom it can apply."
_SMALLER = "Make its number smaller, or add a condition or `once per fight`."


class Worth:
    def __init__(self, trials: Trials, trait: str, changes: list[MechanicChange]) -> None:
        self._trials, self._trait, self._changes = trials, trait, changes
        self._criteria = trials.criteria
        self._kind = a(self._criteria.label.name)
        self.panel = trials.shifts(self._criteria.panel, trait)
        self.is_measured = True

    @property
    def shows(self) -> bool:
        return _moves(self.panel) or only_acts(self._changes)

    def findings(self) -> Iterator[Finding]:
        trials, trait, criteria = self._trials, self._trait, self._criteria
        if only_acts(self._changes):
            yield from self._of_an_action()
            yield from self._when_unattended()
        elif _moves(self.panel):
            yield from self._measured(trials, self.panel, "on the panel")
        elif _moves(probes := trials.shifts(criteria.probes, trait)):
            yield from self._measured(trials, probes, "only in the probes")
        else:
            yield from self._unseen()

    def _measured(self, trials: Trials, shifts: list[Shift], where: str) -> Iterator[Finding]:
        by_fate = not any(shift.sign() for shift in shifts)
        if (
            (fault := self._direction(shifts, by_fate))
            or (fault := self._size(trials, shifts))
            or (by_fate and (fault := self._size_by_fate(shifts)))
        ):
            yield fault
        elif by_fate:
            best = max(shifts, key=lambda shift: abs(shift.fate))
            more = "less" if best.fate > 0 else "more"
            yield Finding(
                ACCEPT,
                "It wins no more and no fewer fights, "
                f"but its holder ends up {self._criteria.tiebreak} {more} often, {where}: "
                f"{_at(best, by_fate=True)}.",
            )
        elif shifts is self.panel:
            yield Finding(ACCEPT, f"It is worth {points(mean(shifts))} {where}.")
        else:
            yield Finding(
                ACCEPT, f"It shows {where}: {_at(max(shifts, key=lambda s: abs(s.win)))}."
            )

    def _direction(self, shifts: list[Shift], by_fate: bool) -> Finding | None:
        wanted = self._criteria.direction
        right = [shift for shift in shifts if shift.sign(by_fate) == wanted]
        wrong = [shift for shift in shifts if shift.sign(by_fate) == -wanted]
        if not wanted or not wrong:
            return None
        does, should = ("harms", "help") if wanted > 0 else ("helps", "harm")
        worst = max(wrong, key=lambda shift: abs(shift.fate if by_fate else shift.win))
        if right:
            best = max(right, key=lambda shift: abs(shift.win))
            reason = (
                f"It {should}s against some opponents ({_at(best, by_fate)}) and {does} against "
                f"others ({_at(worst, by_fate)})."
            )
            return Finding(
                REFER,
                reason,
                f"Add a condition that keeps it from where it {does}.",
                (worst.lineup,),
                -wanted,
            )
        reason = f"It {does} its holder ({_at(worst, by_fate)}), and {self._kind} must {should}."
        return Finding(REJECT, reason, self._reversal_hint(), (worst.lineup,), -wanted)

    def _reversal_hint(self) -> str:
        opposites = [
            n
            for n, c in self._trials.ruleset.criteria.items()
            if c.direction == -self._criteria.direction
        ]
        offer = f"offer it as {a(opposites[0])}" if opposites else "turn it round"
        text = " ".join(self._changes[0].span.text.split()) if len(self._changes) == 1 else ""
        swaps = {
            "+": "-",
            "-": "+",
            "less": "more",
            "more": "less",
            "best": "worst",
            "worst": "best",
        }
        turned = re.sub(
            r"[+-]|\b(less|more|best|worst)\b", lambda found: swaps[found[0]], text, count=1
        )
        return (
            f"Was `{turned}` meant? If not, {offer}."
            if turned != text
            else f"{offer.capitalize()}."
        )

    def _size(self, trials: Trials, shifts: list[Shift]) -> Finding | None:
        ceiling, wanted = self._criteria.ceiling, self._criteria.direction or 1
        if ceiling in ("", PEERS):
            return None
        title = self._trials.ruleset.title(ceiling)
        if shifts is self.panel:
            most = self._trials.shifts(self._criteria.panel, ceiling)
            if wanted * (mean(shifts) - mean(most)) <= margin(shifts) + margin(most):
                return None
            reason = (
                f"It is not slight: it is worth {points(mean(shifts))} on the panel, "
                f"and the limit is {title}, at {points(mean(most))}."
            )
            return Finding(REJECT, reason, _SMALLER, _biggest(shifts), wanted)
        # Off the panel there is no agreed scale, so the referee decides.
        moved = [shift for shift in shifts if shift.sign()]
        most = self._trials.shifts([shift.lineup for shift in moved], ceiling)
        there = "there"
        if not any(shift.sign() for shift in most):
            most, there = self._trials.shifts(self._criteria.panel, ceiling), "on the panel"
        if not moved or wanted * (mean(moved) - mean(most)) <= margin(moved) + margin(most):
            return None
        reason = (
            f"Where it applies it is worth {points(mean(moved))}, "
            f"and {title} is worth {points(mean(most))} {there}."
        )
        return Finding(REFER, reason, _SMALLER, _biggest(moved), wanted)

    def _size_by_fate(self, shifts: list[Shift]) -> Finding | None:
        criteria, wanted = self._criteria, self._criteria.direction or 1
        if criteria.ceiling in ("", PEERS) or shifts is not self.panel:
            return None
        ceiling = self._trials.shifts(criteria.panel, criteria.ceiling)
        own, most = (fmean(shift.fate for shift in each) for each in (shifts, ceiling))
        if wanted * (own - most) <= margin(shifts) + margin(ceiling):
            return None
        reason = (
            "It wins no more fights, but it moves its holder's chance to end up "
            f"{criteria.tiebreak} "
            f"by {points(-own)}, and {self._trials.ruleset.title(criteria.ceiling)} "
            f"by only {points(-most)}."
        )
        return Finding(REFER, reason, _SMALLER, criteria.panel)

    def _when_unattended(self) -> Iterator[Finding]:
        loss = self._trials.shifts(self._criteria.panel, self._trait)
        if mean(loss) < -margin(loss) and self._criteria.direction >= 0:
            yield Finding(
                ACCEPT,
                f"In unattended fights it is used even where it does harm: {points(mean(loss))}.",
                "Say when to use it with an `auto` line, or mark the action `manual`.",
            )

    def _of_an_action(self) -> Iterator[Finding]:
        """An action is optional, so it is compared with one of the same cost that does nothing."""
        if self._criteria.direction < 0:
            yield Finding(
                REJECT,
                "It only grants an action, which nobody has to take.",
                "Have it change a roll or a stat.",
            )
            return
        always_acting = self._trials.under(variants.always_taken(self._trials.ruleset, self._trait))
        idle = always_acting.under(variants.with_empty_actions(always_acting.ruleset, self._trait))
        self.panel = at_best(always_acting.shifts(self._criteria.panel, self._trait))
        for lineups in (self._criteria.panel, self._criteria.probes):
            gains = always_acting.shifts(lineups, self._trait, against=idle)
            if not _moves(gains):
                continue
            by_fate = not any(gain.sign() for gain in gains)
            is_panel = lineups is self._criteria.panel
            used = self.panel if is_panel else at_best(always_acting.shifts(lineups, self._trait))
            helps = any(gain.sign(by_fate) > 0 for gain in gains)
            fault = self._size(always_acting, used) if helps else self._direction(gains, by_fate)
            best = max(used, key=lambda shift: shift.win)
            gain = (
                f"At best it gains {_at(best)}."
                if best.sign()
                else "In these fights it is no better than the usual action."
            )
            if not fault and not best.sign() and self._criteria.ceiling == PEERS:
                fault = Finding(REFER, gain, "Make it stronger, or make it `free`.", lineups)
            yield fault or Finding(
                ACCEPT,
                f"It grants one action, with one effect. {gain}"
                if self._criteria.mechanics
                else gain,
            )
            return
        self.is_measured = False
        reason = "It grants an action that changes none of these fights, so it cannot be measured."
        yield Finding(ACCEPT, reason)

    def _unseen(self) -> Iterator[Finding]:
        trials, trait, criteria = self._trials, self._trait, self._criteria
        everywhere = (*criteria.panel, *criteria.probes)
        proofs = [never.proof(trials, change) for change in self._changes]
        if proofs and all(proofs):
            yield Finding(
                REJECT, f"It can never apply, and that is proved: {proofs[0]}.", _LOOSER, everywhere
            )
            return
        forced = trials.under(variants.unconditional(trials.ruleset, trait))
        for lineups in (criteria.panel, criteria.probes):
            if _moves(shifts := forced.shifts(lineups, trait)):
                by_fate = not any(shift.sign() for shift in shifts)
                fault = self._direction(shifts, by_fate) or self._size(forced, shifts)
                reason = (
                    "It was not seen to apply in any fight tried, "
                    "but nothing proves that it cannot. "
                    f"If it always applied it would be worth {points(mean(shifts))}."
                )
                # With peers as the ceiling, form says nothing, so having no effect is flagged.
                unseen = Finding(REFER, reason, _LOOSER, everywhere)
                yield fault or (unseen if criteria.ceiling == PEERS else Finding(ACCEPT, reason))
                return
        rules = [change.rule for change in self._changes]
        if any(isinstance(rule, Hook) and rule.timing != Timing.ON for rule in rules):
            reason = (
                "No fight tried shows it changing anything, though that is only not seen, "
                "not proved."
            )
            yield Finding(
                REFER,
                reason,
                "If it works outside fights, approve it. If not, see `fight --why`.",
                everywhere,
            )
        else:
            reason = (
                "It changes nothing: wherever it applies, "
                "every fight tried has the same odds without it."
            )
            yield Finding(
                REJECT,
                reason,
                "Have it move a result into another row, or change another number.",
                everywhere,
            )


def _moves(shifts: Sequence[Shift]) -> bool:
    return any(shift.sign() or shift.sign(by_fate=True) for shift in shifts)


def only_acts(changes: list[MechanicChange]) -> bool:
    return bool(changes) and all(isinstance(change.rule, Event) for change in changes)


def at_best(shifts: list[Shift]) -> list[Shift]:
    """What an action is worth to a player who leaves it alone where it does harm."""
    return [s if s.win > 0 else Shift(s.lineup, 0.0, 0.0, s.error) for s in shifts]


def _biggest(shifts: Sequence[Shift]) -> tuple[Lineup, ...]:
    return (max(shifts, key=lambda shift: abs(shift.win)).lineup,)


def _at(shift: Shift, by_fate: bool = False) -> str:
    return f'{points(-shift.fate if by_fate else shift.win)} in "{written(shift.lineup)}"'
