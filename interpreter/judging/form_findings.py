"""The findings on a trait's form."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model.declarations import Criteria
from houserule.dsl.text.wording import a, listed, spelt
from houserule.interpreter.judging import form
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.integers import integers
from houserule.interpreter.judging.verdict import REFER, REJECT, Finding


def form_findings(criteria: Criteria, changes: list[MechanicChange]) -> Iterator[Finding]:
    kind, anywhere = a(criteria.label.name), (*criteria.panel, *criteria.probes)
    strays = [change for change in changes if change.on_others]
    if criteria.holder_alone and strays:
        who = "others pay for it" if criteria.direction < 0 else "it works for others"
        mend = (
            "Say `on my ...` or `on ... against me`, "
            "so that it changes things for its holder alone."
        )
        yield Finding(REJECT, f"It changes {strays[0].mechanic}, so {who}.", mend, criteria.probes)
        return
    mechanics = list(form.mechanics(changes))[::-1]
    if criteria.mechanics is not None and len(mechanics) > criteria.mechanics:
        yield Finding(
            REJECT,
            f"It changes {spelt(len(mechanics))} mechanics: {listed(mechanics)}. "
            f"{kind.capitalize()} may change {spelt(criteria.mechanics)}, "
            "and a drawback buys nothing.",
            "Keep one of them. Each of the others can be offered by itself.",
            anywhere,
        )
    elif criteria.integers is not None and len(numbers := integers(changes)) > criteria.integers:
        yield Finding(
            REJECT,
            f"It has {spelt(len(numbers))} integers: {listed(numbers)}. "
            f"{kind.capitalize()} may have {spelt(criteria.integers)}.",
            "Drop one of them. A condition on someone's state, or `once per fight`, costs nothing.",
            anywhere,
        )
    for name in dict.fromkeys(e.inflicts for e in changes if e.inflicts in criteria.reserved):
        yield Finding(
            REFER,
            f"It brings about `{name}` directly, which bypasses the game's own way there and "
            "every protection on it.",
            "Give it a lesser effect, or have it change a roll instead.",
            anywhere,
            1,
        )
