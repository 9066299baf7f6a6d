"""Write, change and check the rules of a tabletop game.

The names in `__all__` are the public API, and docs/reference/api.md describes them. Every module
inside this package is private. Names load on first use, so that a command pays only for what it
needs.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from houserule.api.campaign import Campaign, Reply
    from houserule.api.files import RuleText
    from houserule.api.game import Game, check, games, load
    from houserule.api.importing.importer import Imported, import_sheet
    from houserule.api.judging import validate
    from houserule.api.sweep import SweepRow
    from houserule.api.testing import TestReport, run_tests
    from houserule.api.tuning import TunedValue, Tuning
    from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError, RulesError, UsageError
    from houserule.interpreter.campaign.hints import Hint
    from houserule.interpreter.campaign.journal import LogEntry
    from houserule.interpreter.campaign.status import Character, Status, Uses
    from houserule.interpreter.judging.examples import Example
    from houserule.interpreter.judging.verdict import Verdict, WorstCase
    from houserule.interpreter.narration.record import Event, Origin
    from houserule.interpreter.odds.chances import Chances
    from houserule.interpreter.odds.report import CreatureOdds, Odds, StageOdds
    from houserule.interpreter.runtime.ports import Option, Question
    from houserule.interpreter.session.results import Creature, FightResult
    from houserule.interpreter.testing.runner import TestResult

__all__ = [
    "Campaign",
    "Chances",
    "Character",
    "Creature",
    "CreatureOdds",
    "Diagnostic",
    "Event",
    "Example",
    "FightResult",
    "Game",
    "Hint",
    "HouseruleError",
    "Imported",
    "LogEntry",
    "Odds",
    "Option",
    "Origin",
    "Question",
    "Reply",
    "RuleText",
    "RulesError",
    "StageOdds",
    "Status",
    "SweepRow",
    "TestReport",
    "TestResult",
    "TunedValue",
    "Tuning",
    "UsageError",
    "Uses",
    "Verdict",
    "WorstCase",
    "check",
    "games",
    "import_sheet",
    "load",
    "run_tests",
    "validate",
]

_HOMES = {
    "api.campaign": ("Campaign", "Reply"),
    "api.files": ("RuleText",),
    "api.game": ("Game", "check", "games", "load"),
    "api.importing.importer": ("Imported", "import_sheet"),
    "api.judging": ("validate",),
    "api.sweep": ("SweepRow",),
    "api.testing": ("TestReport", "run_tests"),
    "api.tuning": ("TunedValue", "Tuning"),
    "dsl.text.diagnostics": ("Diagnostic", "HouseruleError", "RulesError", "UsageError"),
    "interpreter.campaign.hints": ("Hint",),
    "interpreter.campaign.journal": ("LogEntry",),
    "interpreter.campaign.status": ("Character", "Status", "Uses"),
    "interpreter.runtime.ports": ("Option", "Question"),
    "interpreter.judging.examples": ("Example",),
    "interpreter.judging.verdict": ("Verdict", "WorstCase"),
    "interpreter.odds.chances": ("Chances",),
    "interpreter.odds.report": ("CreatureOdds", "Odds", "StageOdds"),
    "interpreter.narration.record": ("Event", "Origin"),
    "interpreter.session.results": ("Creature", "FightResult"),
    "interpreter.testing.runner": ("TestResult",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
