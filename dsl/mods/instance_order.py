"""The order in which the instances of templates count as declared, and so in which they fire."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise

from houserule.dsl.syntax import tree as t
from houserule.dsl.text.diagnostics import Report


def as_listed(
    made: Sequence[str],
    bundles: Sequence[t.Definition],
    templates: Mapping[str, t.Definition],
    report: Report,
) -> list[str]:
    """In the order of each creature's `has` lines as far as those agree, and else of first use."""
    later: dict[str, dict[str, None]] = {name: {} for name in made}
    lists = [[each for each in _held(bundle) if each.text in later] for bundle in bundles]
    # The order among those of one template matters most, so it is settled first.
    for held in lists:
        for name in dict.fromkeys(each.template.text for each in held):
            for first, second in pairwise(each for each in held if each.template.text == name):
                if not _put_before(later, first.text, second.text) and _competes(templates[name]):
                    message = f"This comes before `{first.span.text}`, since another has them so."
                    hint = "List them in that order here too, or give one of them other values."
                    report.warn(second.span, "order", message, hint)
    for held in lists:
        for first, second in pairwise(held):
            _put_before(later, first.text, second.text)
    return list(_sorted(made, later))


def _held(bundle: t.Definition) -> Iterator[t.Instance]:
    for member in getattr(bundle, "members", ()):
        if isinstance(member, t.Holding) and member.verb == "has":
            yield from (name for name in member.names if isinstance(name, t.Instance))


def _put_before(later: dict[str, dict[str, None]], first: str, second: str) -> bool:
    """False if the two are in the other order already."""
    seen, waiting = {second}, [second]
    while waiting:
        new = later[waiting.pop()].keys() - seen
        seen |= new
        waiting += new
    if first not in seen:
        later[first][second] = None
    return first not in seen or first == second


def _competes(template: t.Definition) -> bool:
    """Whether all its instances have an action, or a rule that fires at the same moment."""
    for member in getattr(template, "members", (template,)):
        head = (member.trigger, member.condition) if isinstance(member, t.Hook) else ()
        is_alike = not any(each in template.parameters for each in t.walk(head))
        if isinstance(member, t.Hook | t.Event) and is_alike:
            return True
    return False


def _sorted(made: Sequence[str], later: Mapping[str, Mapping[str, None]]) -> Iterator[str]:
    places = {name: place for place, name in enumerate(made)}
    before = dict.fromkeys(made, 0)
    for name in (name for names in later.values() for name in names):
        before[name] += 1
    ready = [places[name] for name in made if not before[name]]
    heapify(ready)
    while ready:
        yield (name := made[heappop(ready)])
        for each in later[name]:
            before[each] -= 1
            if not before[each]:
                heappush(ready, places[each])
