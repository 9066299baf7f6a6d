"""Puts the findings on one piece of homebrew together into its verdict."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from attrs import evolve

from houserule.dsl.analysis import effects as fx
from houserule.dsl.model.declarations import PICKS, Label, Member, Modifier, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.diagnostics import RulesError
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import capital
from houserule.interpreter.judging import (
    costs,
    examples,
    figures,
    form,
    form_findings,
    growth,
    guards,
    lasting,
    outside,
    peers,
    shortcuts,
    weakness,
    worth,
)
from houserule.interpreter.judging.bench import Bench
from houserule.interpreter.judging.mends import Edit, Mender
from houserule.interpreter.judging.offer import Offer
from houserule.interpreter.judging.outliers import Outlier
from houserule.interpreter.judging.sheets import Sheet, plain_twin
from houserule.interpreter.judging.subject import (
    Subject,
    criteria_for,
    is_in_a_mod,
    is_the_games,
    stores_read,
)
from houserule.interpreter.judging.survey import Survey
from houserule.interpreter.judging.trials import GLANCE, Trials, moves
from houserule.interpreter.judging.verdict import (
    ACCEPT,
    REFER,
    REJECT,
    Finding,
    Remedy,
    Verdict,
    approval,
    overruled,
    worst,
)
from houserule.interpreter.state.policy import When


class Judge:
    """Judges any number of things under one ruleset, and plays each fight only once.

    With the `offer` that they come from, it can try out mends.
    """

    def __init__(self, ruleset: Ruleset, offer: Offer | None = None) -> None:
        self.ruleset, self.offer, self.bench = ruleset, offer, Bench(ruleset)

    def verdict(self, name: str, holder: Member | None = None) -> Verdict:
        label, ruling = self.ruleset.bundles[name].label, self.ruling(name)
        case, example, worst_case = Case(self, name, holder), None, None
        try:
            deciding = worst(list(case.findings()))
            first, standout = deciding[0], case.standout(deciding[0])
            worst_case = figures.worst_case(case.survey, standout)
            panel = figures.on_the_panel(case.trials, case.peers, case.is_measured)
            if first.verdict != ACCEPT:
                example = first.example or examples.example(case.trials, standout.own)
        except RulesError as error:
            deciding = [Finding(REJECT, error.diagnostics[0].message, (Remedy.LIMIT,))]
            panel = figures.OnThePanel(None, 0.0, None, "")
        is_open = deciding[0].verdict != ACCEPT and not ruling
        return Verdict(
            name,
            label.title,
            label.word,
            overruled(deciding[0].verdict, ruling),
            tuple(dict.fromkeys(finding.reason for finding in deciding)),
            (self._mend(case, holder, deciding),) if is_open else (),
            example,
            *panel,
            ruling.title if ruling else None,
            label.span.source.path,
            label.span.line,
            worst_case,
        )

    def fault(self, name: str, holder: Member | None = None) -> Finding | None:
        """The first that keeps it from being accepted."""
        if ruling := self.ruling(name):
            return None if ruling.word == "approve" else Finding(REJECT, "The referee vetoes it.")
        try:
            return next(
                (f for f in Case(self, name, holder).findings() if f.verdict != ACCEPT), None
            )
        except RulesError as error:
            return Finding(REJECT, error.diagnostics[0].message)

    def ruling(self, name: str) -> Label | None:
        """The game's own `approve` holds only for what the game ships."""
        ruleset, ruling = self.ruleset, self.ruleset.rulings.get(name)
        is_a_mods = ruling and is_in_a_mod(ruleset, ruling.span)
        is_same = is_a_mods or is_the_games(ruleset, name)
        return (
            ruling
            if ruling and (is_same or (self.offer and self.offer.is_as_before(name)))
            else None
        )

    def _mend(self, case: Case, holder: Member | None, findings: list[Finding]) -> str:
        offer, name = self.offer, case.subject.name

        def passes(edit: Edit) -> bool:
            ruleset = offer.edited(edit.span, edit.text) if offer else None
            if not (offer and ruleset and name in ruleset.bundles and criteria_for(ruleset, name)):
                return False
            return not Judge(ruleset, Offer(ruleset, offer.paths, offer.edited)).fault(name, holder)

        found = Mender(case.subject, passes).mend(findings) if offer else ""
        line = approval(name, "The reason")
        return found or f"A referee who wants it as it is can add: {line}"


class Case:
    """One thing to judge. Its findings come with the quickest first."""

    def __init__(self, judge: Judge, name: str, holder: Member | None) -> None:
        ruleset, criteria = judge.ruleset, criteria_for(judge.ruleset, name)
        assert criteria is not None
        if ruleset.bundles[name].sort is not Sort.CREATURE:
            own = holder or criteria.holder
            assert own is not None
            own = evolve(own, count=1, traits=tuple(each for each in own.traits if each != name))
        elif criteria.ceiling == PICKS:
            own, holder = plain_twin(ruleset, name, criteria), None
        else:
            own, holder = Member(name, NOWHERE), None
        self._judge, self.criteria = judge, criteria
        self.subject = Subject(ruleset, name, criteria, own, is_given=holder is not None)
        self.trials = Trials(self.subject, judge.bench)
        self.changes = form.changes_of(ruleset, name)

    @cached_property
    def peers(self) -> list[str]:
        return peers.peers_of(self.subject)

    @cached_property
    def _sheet(self) -> Sheet:
        return Sheet(self.trials)

    @cached_property
    def survey(self) -> Survey:
        trials, subject, ceiling = self.trials, self.subject, self.criteria.ceiling
        if ceiling == PICKS:
            times = len(self._sheet.picks) + min(len(self._sheet.extras), self.criteria.extras)
            return Survey(trials, self._sheet.ceilings, max(1, times))
        if not subject.is_among_peers:
            # On top of other traits the ceiling may add little, so the game's own count too.
            others = self.peers if subject.holder.traits and ceiling else ()
            return Survey(trials, [*filter(None, (ceiling, *others))])
        rivals = costs.rivals_within(trials, self.peers) if self.criteria.cost else self.peers
        survey = Survey(trials, rivals)
        if not self.criteria.cost:
            order = [*peers.worths(trials, rivals), *rivals]
            survey.rivals.sort(key=order.index)
            trials.best_peer = next(iter(order), "")
        return survey

    @cached_property
    def _unmeasured(self) -> Finding | None:
        subject = self.subject
        return None if subject.is_creature else form_findings.without_rules(subject, self.changes)

    @property
    def is_measured(self) -> bool:
        if self._unmeasured or self.subject.is_creature or not form.only_acts(self.changes):
            return not self._unmeasured
        usual = (*self.subject.panel, *self.survey.probes)
        return any(self.trials.shift(each, GLANCE, use=When.ALWAYS).differs for each in usual)

    def standout(self, deciding: Finding) -> Outlier:
        survey = self.survey
        is_brief = self._unmeasured or self._is_taken_as_fair
        shift = deciding.shift or (survey.panel[0] if is_brief else None)
        fitted = shift and self.trials.fitted(shift.situation)
        if shift and fitted and fitted is not shift.situation:
            # The panel's holder may have more picks than a line-up allows.
            shift = self.trials.shift(fitted, self.trials.usual)
        return survey.beside_rival(shift) if shift else survey.standout

    @property
    def _is_taken_as_fair(self) -> bool:
        subject = self.subject
        is_on_a_sheet = subject.is_given or self.criteria.ceiling == PICKS
        return is_on_a_sheet and is_the_games(subject.ruleset, subject.name)

    def findings(self) -> Iterator[Finding]:
        subject, offer = self.subject, self._judge.offer
        if self._is_taken_as_fair:
            yield Finding(ACCEPT, "It is one of the game's own.")
            return
        if offer and offer.alters(self.criteria):
            reason = (
                "The file changes what it is judged by. Put that in a mod, and give it with --with."
            )
            yield Finding(REFER, reason)
        yield from filter(None, [form_findings.prose(subject), lasting.lasting(subject)])
        yield from filter(None, [outside.outside(subject, self.changes)])
        yield from shortcuts.shortcuts(subject, self.changes)
        if self.criteria.ceiling == PICKS:
            yield from self._of_a_sheet()
        elif subject.is_creature:
            yield from self._of_a_creature()
        else:
            yield from self._of_a_trait()

    def _of_a_trait(self) -> Iterator[Finding]:
        subject, criteria = self.subject, self.criteria
        yield from form_findings.form_findings(subject, self.changes)
        if self._unmeasured:
            yield self._unmeasured
            return
        survey = self.survey
        if fault := worth.on_the_panel(survey):
            yield fault
            return
        yield from filter(None, [growth.unbounded(survey), self._doubled(), self._paired()])
        if criteria.direction < 0:
            yield from filter(None, [weakness.no_bite(survey) or weakness.lapses(survey)])
        elif not survey.shows:
            yield guards.unseen(survey, self.changes)
            return
        placing = peers.placing(survey) if subject.is_among_peers else None
        is_placed = placing and any(shift.sign() for shift in survey.panel)
        yield placing if placing and is_placed else worth.summary(survey)
        yield from worth.elsewhere(survey)
        yield from self._unseen_parts() if survey.shows else ()

    def _unseen_parts(self) -> Iterator[Finding]:
        parts = chain(guards.hidden(self.survey), guards.idle(self.survey, self.changes))
        return islice(parts, 1)

    def _doubled(self) -> Finding | None:
        """Whether the holder has the same under another name."""
        subject, ruleset = self.subject, self.subject.ruleset
        if not subject.is_given or self.criteria.direction <= 0:
            return None
        plain = evolve(subject, holder=evolve(subject.holder, traits=()))
        trials = Trials(plain, self._judge.bench)
        own = form.mechanics(self.changes).keys()
        for other in subject.holder.traits:
            theirs = form.changes_of(ruleset, other)
            is_alike = own == form.mechanics(theirs).keys()
            if form.is_same(self.changes, theirs) or (is_alike and trials.is_same_as(other)):
                reason = f"It is the same bonus as {ruleset.title(other)}, under another name."
                return Finding(REJECT, reason)
        return None

    def _paired(self) -> Finding | None:
        """Whether it is too much beside one of the game's own that changes what it goes by."""
        subject, ruleset = self.subject, self.subject.ruleset
        if subject.is_given or self.criteria.direction <= 0:
            return None
        read = stores_read(subject.parts.own)
        written = {e.store for e in fx.effects(subject.parts.own) if isinstance(e, fx.WritesStore)}
        # What it writes counts for as much as the game's rules make of it.
        for rule in (each for each in ruleset.rules if ruleset.is_game_rule(each.owner)):
            read |= stores_read(rule) if written & stores_read(rule) else set()
        for peer in self.peers:
            rules = ruleset.rules_of.get(peer, ())
            if any(isinstance(rule, Modifier) and rule.store in read for rule in rules):
                holder = evolve(subject.holder, traits=(*subject.holder.traits, peer))
                if fault := worth.on_the_panel(Case(self._judge, subject.name, holder).survey):
                    reason = f"With {ruleset.title(peer)} beside it, it is too much. {fault.reason}"
                    return Finding(REFER, reason, fault.remedies)
        return None

    def _of_a_creature(self) -> Iterator[Finding]:
        survey = self.survey
        yield from filter(None, [growth.unbounded(survey), peers.unlike(self.subject, self.peers)])
        found = costs.costing(survey, self.peers) if self.criteria.cost else None
        found = found or peers.placing(survey)
        yield found or Finding(ACCEPT, "The game has nothing to compare it with.")
        if not found or found.verdict == ACCEPT:
            yield from worth.elsewhere(survey)
            yield from self._unseen_parts()
            yield from guards.unburdened(survey)

    def _of_a_sheet(self) -> Iterator[Finding]:
        sheet, ruleset = self._sheet, self.subject.ruleset
        faults = list(sheet.findings())
        yield from faults
        for name in sheet.judged if not faults else ():
            if fault := self._judge.fault(name, sheet.holder_of(name)):
                reason = f"{ruleset.title(name)}, on this sheet: {capital(fault.reason)}"
                yield Finding(fault.verdict, reason, (*fault.remedies, Remedy.FEWER_LINES))
        if sheet.extras:
            yield from filter(None, [growth.unbounded(self.survey)])
            yield from worth.elsewhere(self.survey)
            yield from self._unseen_parts()
        is_moved = moves(self.survey.panel)
        yield worth.summary(self.survey) if is_moved else Finding(ACCEPT, "It keeps to its picks.")
