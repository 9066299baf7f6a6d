"""What fits after a comma, which depends on what the line is."""

from __future__ import annotations

import re

from houserule.dsl.editor import keyword_help
from houserule.dsl.editor.lines import TIMINGS
from houserule.dsl.editor.local_scope import LocalScope
from houserule.dsl.editor.symbols import Symbol, built_in

_PRICES = ("once per", "twice per", "costs")
_DURATIONS = ("for", "until after", "until before")
_BOUNDS = ("at least", "at most")
_OF_RULES: tuple[str, ...] = (
    "optional",
    *_PRICES,
    "first",
    "last",
    "precedes",
    "follows",
    "repeats",
)
_OF_RULES += ("even if fallen", "does not stack")
_OF_HEADS = {
    **dict.fromkeys((*TIMINGS, "when"), _OF_RULES),
    "action": (*_PRICES, "free", "manual", "anytime", "downtime", "referee", "quiet"),
    "event": ("quiet",),
    "roll": ("needs", "counts", *_BOUNDS, "keep highest", "drop lowest", "quiet"),
    "stat": _BOUNDS,
    "pool": ("per", *_BOUNDS, "quiet"),
    "counter": (*_BOUNDS, "per", "shared", "quiet"),
    "link": ("per", "shared", "quiet"),
    "trait": (*_DURATIONS, "while", *_PRICES, "optional", "stacks", "does not stack", "quiet"),
    "pick": ("optional", "per"),
    "cannot": ("even if declared",),
    "can": ("despite",),
    "repeat": ("one target",),
    "order": ("together", "per round", "by side"),
    "mod": ("follows",),
    "chapter": ("stock", "optional"),
}
_FIELDS = ("field", "local")
_TAGGED = ("action", "event", "roll", "trait", "creature", "rule", "auto")
_PERIOD = re.compile(
    r"(.*\bper( [0-9]+)?|until \w+( of)?( my)?( next( [0-9]+)?)?|for (\S+|my \w+)) "
)


def details(here: LocalScope, head: str, detail: str) -> list[Symbol] | None:
    """`head` is the line up to its first comma. None means that a value is being written."""
    index = here.index
    if not detail:
        return _openers(here, head.split())
    if _PERIOD.fullmatch(detail) and detail not in ("for my ", "until start ", "until end "):
        # The loop's own events are what things are mostly counted by.
        return sorted(index.of("event", "action", "roll"), key=lambda each: bool(each.span.text))
    if re.fullmatch(r"(until|for) (?!(start|end) of $).* of ", detail):
        return [each for each in here.values() if each.sort in ("value", "local", "link")]
    if detail in ("despite ", "does not stack with "):
        return index.of("trait", "trait kind")
    if re.fullmatch(r"costs (\S+ |my \w+ )?", detail):
        return index.of("pool", "counter")
    if detail in ("precedes ", "follows "):
        return index.of("mod") if head.startswith("mod ") else index.of("trait", "rule")
    if re.fullmatch(r"(\w+ or )+", detail):
        return index.of("tag")
    return None if re.search(r"^(\w+ =|while|needs|counts|at \w+) |\b(my|\.) $", detail) else []


def _openers(here: LocalScope, head: list[str]) -> list[Symbol]:
    index, names = here.index, here.index.names
    first, second = [*head, "", ""][:2]
    in_brackets = first == "roll" and ":" not in head
    if here.cursor.part == "member" and first not in _OF_HEADS and names.stores_called(first):
        unstacked = built_in("detail", keyword_help.DETAILS, ["does not stack"])
        return index.of("stat", "pool", "counter") + unstacked * bool({"+", "-"} & {*head[1:3]})
    if here.cursor.part in ("declaration", "member") and not in_brackets:
        sort = names.root(first) if first in names.kinds else first
        sort = names.root(head[-1]) if first == "kind" else sort
        marks = index.of("mark") * (sort in ("creature", "trait"))
        fields = [each for each in here.values() if sort == "auto" and each.sort in _FIELDS]
        words = built_in("detail", keyword_help.DETAILS, _OF_HEADS.get(sort, ()))
        return [*words, *fields, *marks, *index.of("tag") * (sort in _TAGGED)]
    lasting = built_in("detail", keyword_help.DETAILS, _DURATIONS)
    if first == "while":
        return built_in("detail", keyword_help.DETAILS, ["at most"])
    if first == "give":
        lineage = names.lineages.get(second, ())
        return lasting + [s for s in index.of("counter", "pool", "link") if s.owner in lineage]
    if first == "add":
        return lasting + index.of("stat", "pool", "counter")
    event = second if in_brackets else first
    if not in_brackets and "does" in head[:-1]:
        event = head[head.index("does") + 1]
    kept = [each for each in here.values() if each.word == "parameter"]
    return [*index.fields(names.event_key(event, here.owner)), *index.of("tag"), *kept]
