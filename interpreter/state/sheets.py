"""A new creature's sheet, as far as the ruleset alone tells it. Its pools are filled later."""

from __future__ import annotations

from collections.abc import Iterable

from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.terms import Const, Type
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.state import Sheet, Symbols, timers


def sheet_of(ruleset: Ruleset, symbols: Symbols, kind: str, with_picks: bool = True) -> Sheet:
    bundle = ruleset.bundles[kind]
    sheet: Sheet = {state.KIND: symbols.number(kind)}
    sheet |= {state.holds(name): 1 for name in bundle.family}
    for key, term in bundle.bases:
        column = state.base(key) if ruleset.stores[key].is_derived else state.stored(key)
        sheet[column] = term.value if isinstance(term, Const) else state.BY_FORMULA
    hold(ruleset, sheet, bundle.has)
    for pick in bundle.picks if with_picks else ():
        if isinstance(pick.count, Const) and not pick.optional:
            hold(ruleset, sheet, pick.options[: max(0, pick.count.value)])
    return sheet


def hold(ruleset: Ruleset, sheet: Sheet, traits: Iterable[str]) -> None:
    """Put traits on a sheet as if they had been there all along, so no rule fires."""
    for name in traits:
        bundle = ruleset.bundles[name]
        before = copies(sheet, name)
        after = min(before + 1, limits.COPIES) if "stacks" in bundle.flags else 1
        sheet[state.holds(name)] = after
        for duration in bundle.durations:
            count = duration.count
            # Nothing is rolled before a fight, so a length that would be rolled counts as 1.
            plain = isinstance(count, Const) and count.type is Type.NUMBER
            length = count.value if isinstance(count, Const) and plain else int(count is not None)
            column = state.timer(name, duration)
            sheet[column] = timers.started(state.blank(ruleset, column), length, after)


def copies(sheet: Sheet, name: str) -> int:
    held = sheet.get(state.holds(name), 0)
    assert isinstance(held, int)
    return held
