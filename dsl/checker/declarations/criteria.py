"""The criteria by which a game has homebrew judged, and a referee's rulings on the verdicts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from houserule.dsl.checker.environment.names import Names, label_of
from houserule.dsl.model.declarations import (
    HOLDER,
    IT,
    PEERS,
    PICKS,
    RESERVABLE,
    Bundle,
    Criteria,
    Label,
    Lineup,
    Store,
    is_holder,
)
from houserule.dsl.model.encounter import Encounter, Stage, steps_of
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.terms import Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.source import NOWHERE, Span
from houserule.dsl.text.wording import suggest

# How each line is written.
CRITERIA = {
    "holder": 'holder "CREATURE"',
    "panel": 'panel "holder vs CREATURE"',
    "probe": 'probe "holder, CREATURE vs CREATURE"',
    "situation": 'situation "3 holder vs 5 CREATURE", or situation "CREATURE(it) vs CREATURE"',
    "mechanics": "mechanics 1",
    "integers": "integers 1",
    "largest": "largest 6",
    "direction": "direction better, direction worse or direction either",
    "ceiling": "ceiling TRAIT, ceiling KIND, ceiling peers or ceiling picks",
    "leeway": "leeway 10",
    "bite": "bite 1",
    "cost": "cost STAT",
    "extras": "extras 1",
    "affects": "affects holder, or affects anyone",
    "reserved": "reserved EVENT, reserved TRAIT, or reserved dismiss, become or side",
    "tiebreak": "tiebreak CONDITION, where the game has a line `report CONDITION`",
}
_DIRECTIONS = {"better": 1, "worse": -1, "either": 0}


def criteria(
    names: Names, bundles: Mapping[str, Bundle], stores: Mapping[str, Store]
) -> dict[str, Criteria]:
    holder = Bundle(Label("creature", HOLDER, "Holder", "", NOWHERE), Sort.CREATURE, (HOLDER,))
    found, known = {}, {*names.kinds, *names.of_sort("creature")}
    for kind, entry in names.catalogue.of("criteria").items():
        if kind not in known and kind not in names.catalogue.removed:
            names.unknown(entry.definition.name, "kind", names.kinds, "kinds")
        elif kind in known:
            found[kind] = _Reader(
                names, {**bundles, HOLDER: holder}, stores, entry.definition
            ).criteria()
    return found


def rulings(names: Names) -> dict[str, Label]:
    found: dict[str, Label] = {}
    for name, entry in names.catalogue.of("ruling").items():
        ruling = entry.definition
        if name in names.catalogue.removed and entry.layer is names.catalogue.layers[0]:
            continue
        known = names.of_sort("trait", "creature")
        # One on a trait with parameters holds for each of its forms.
        ruled = [each for each in known if each.partition("(")[0] == name]
        if not ruled:
            names.unknown(ruling.name, "trait or creature", known)
        elif not ruling.title or ruling.details or getattr(ruling, "members", ()):
            hint = f'It is written: {ruling.word.text} {name} "The reason, in your own words"'
            names.report.error(
                ruling.span, "syntax", "A ruling needs its reason, and nothing else.", hint
            )
        found |= dict.fromkeys(ruled, label_of(ruling))
    return found


class _Reader:
    def __init__(
        self,
        names: Names,
        bundles: Mapping[str, Bundle],
        stores: Mapping[str, Store],
        definition: t.Definition,
    ) -> None:
        self._names, self._bundles, self._stores, self._definition = (
            names,
            bundles,
            stores,
            definition,
        )
        self._lines: dict[str, list[t.Value]] = {word: [] for word in CRITERIA}
        chain = [definition]
        known = names.catalogue.of("criteria")
        while like := getattr(chain[-1], "like", None):
            if like.text not in known or any(each.name == like for each in chain):
                names.unknown(like, "other kind with criteria", known)
                break
            chain.append(known[like.text].definition)
        for member in (member for each in chain[::-1] for member in getattr(each, "members", ())):
            self._read(member)
        for detail in definition.details:
            names.report.error(detail.span, "misplaced", "Criteria take no details.")

    def _read(self, member: t.Member) -> None:
        if isinstance(member, t.Holding) and member.verb == "remove":
            for name in member.names:
                self._line(name).clear()
        elif isinstance(member, t.Setting) and member.condition is None:
            self._line(member.name).append(member.value)
        else:
            hint = f"Each line starts with one of: {', '.join(CRITERIA)}."
            self._names.report.error(member.span, "misplaced", "This is not a criterion.", hint)

    def _line(self, name: t.Name) -> list[t.Value]:
        if name.text not in CRITERIA:
            hint = suggest(name.text, CRITERIA, "criteria")
            self._names.report.error(
                name.span, "unknown-name", f"There is no criterion called `{name.text}`.", hint
            )
        return self._lines.get(name.text, [])

    def criteria(self) -> Criteria:
        names = self._names
        holders = self._lineups("holder")
        ceiling = self._word("ceiling", [PEERS, PICKS, *names.of_sort("trait"), *names.kinds])
        is_kind = ceiling in names.kinds and ceiling not in (PEERS, PICKS)
        numbers = {word: self._number(word) for word in ("leeway", "bite", "extras", "largest")}
        costs = [key for key, each in self._stores.items() if each.type is Type.NUMBER]
        made = Criteria(
            label_of(self._definition),
            holders[-1][0][0] if holders else None,
            self._lineups("panel"),
            self._lineups("probe"),
            self._number("mechanics"),
            self._number("integers"),
            _DIRECTIONS[self._word("direction", list(_DIRECTIONS)) or "either"],
            PEERS if is_kind else ceiling,
            self._word("affects", ["holder", "anyone"]) == "holder",
            self._tiebreak(),
            frozenset(
                self._words("reserved", [*names.events, *names.of_sort("trait"), *RESERVABLE])
            ),
            tuple(filter(None, map(self._situation, self._lines["situation"]))),
            peers=ceiling * is_kind,
            cost=self._word("cost", costs),
            **{word: number for word, number in numbers.items() if number is not None},
        )
        for word in ("panel", "holder"):
            if not self._lines[word] and (
                word == "panel" or names.root(made.label.name) == "trait"
            ):
                message = f"These criteria have no `{word}`."
                names.report.error(
                    made.label.span, "missing", message, f"Add a line such as: {CRITERIA[word]}"
                )
        return made

    def _tiebreak(self) -> str:
        """It lapses if a later mod takes its word out of the `report`."""
        catalogue, removed = self._names.catalogue, self._names.catalogue.removed
        fates = catalogue.entries.get(("report", "report"))
        reported: t.Names = getattr(fates and fates.definition, "names", ())
        known = [name.text for name in reported]

        def has_lapsed(value: t.Value) -> bool:
            if not reported:
                return removed.was_removed_later(t.Name(value.span, "report"))
            is_listed = isinstance(value, t.Name) and value.text in known
            return not is_listed and removed.is_beneath(value.span, reported[0].span)

        self._lines["tiebreak"] = [each for each in self._lines["tiebreak"] if not has_lapsed(each)]
        return self._word("tiebreak", known)

    def _wrong(self, word: str, value: t.Value, hint: str = "") -> None:
        message = f"`{value.span.text}` does not fit after `{word}`."
        self._names.report.error(
            value.span, "type", message, hint or f"It is written: {CRITERIA[word]}"
        )

    def _number(self, word: str) -> int | None:
        for value in self._lines[word][-1:]:
            if isinstance(value, t.Number):
                return value.value
            self._wrong(word, value)
        return None

    def _word(self, word: str, known: list[str]) -> str:
        return ["", *self._words(word, known)][-1]

    def _words(self, word: str, known: list[str]) -> Iterator[str]:
        for value in self._lines[word]:
            if isinstance(value, t.Name) and value.text in known:
                yield value.text
            elif value.span.text not in self._names.catalogue.removed:
                self._wrong(word, value, suggest(value.span.text, known))

    def _sides(self, span: Span, bundles: Mapping[str, Bundle]) -> Lineup | None:
        """None if it is faulty, or names what a mod has removed."""
        try:
            return self._names.lineup(bundles, self._stores, span)
        except UsageError as error:
            words = re.findall(r"\w+", span.text.lower())
            if not any(self._names.was_removed_later(t.Name(span, word)) for word in words):
                self._names.report.add(*error.diagnostics)
            return None

    def _situation(self, value: t.Value) -> Encounter | None:
        if not isinstance(value, t.Text):
            self._wrong("situation", value)
            return None
        it = Bundle(Label("trait", IT, "It", "", NOWHERE), Sort.TRAIT, (IT,))
        whole: Lineup = ()
        later, actions = list[Stage](), list[str]()
        for step in steps_of(_inside(value)):
            if whole and self._names.is_action(step.text):
                actions.append(step.text)
                continue
            if (sides := self._sides(step, {**self._bundles, IT: it})) is None:
                return None
            later += [Stage(tuple(actions), len(whole))] * bool(whole)
            whole, actions = whole + sides, []
        holding = [at for at, side in enumerate(whole) if any(map(is_holder, side))]
        is_opposed = (later[0].first_side if later else len(whole)) > 1
        if actions or not is_opposed or len(holding) != 1 or (later and holding != [0]):
            self._wrong("situation", value)
            return None
        return Encounter(whole, tuple(later))

    def _lineups(self, word: str) -> tuple[Lineup, ...]:
        found = []
        for value in self._lines[word]:
            lineup = self._sides(_inside(value), self._bundles) if isinstance(value, t.Text) else ()
            if lineup is None:
                continue
            kinds = [member.kind for side in lineup for member in side for _ in range(member.count)]
            fits = (
                len(kinds) == 1 and HOLDER not in kinds
                if word == "holder"
                else len(lineup) > 1 and kinds.count(HOLDER) == 1
            )
            if fits:
                found.append(lineup)
            else:
                self._wrong(word, value)
        return tuple(found)


def _inside(text: t.Text) -> Span:
    return Span(text.span.source, text.span.start + 1, text.span.end - 1)
