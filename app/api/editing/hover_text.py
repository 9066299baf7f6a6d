"""What to say of a place in a file, in Markdown: what a name is, or else what its rule does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from houserule.api.editing.analysis import Analysis
from houserule.api.game import rules_in
from houserule.api.listing import Thing, entry_of, things_in
from houserule.api.showing import Reading, reading_of
from houserule.dsl.editor.cursor import cursor_at
from houserule.dsl.editor.lines import Placed, placed_lines
from houserule.dsl.editor.outline import block_of
from houserule.dsl.editor.resolution import instance_at, symbol_at
from houserule.dsl.editor.symbols import Index, Symbol
from houserule.dsl.english import rules
from houserule.dsl.english.naming import Glossary
from houserule.dsl.english.phrases import Passage
from houserule.dsl.model.declarations import Bundle, Event, State, Store
from houserule.dsl.text.source import NOWHERE, Source, Span
from houserule.dsl.text.wording import bare, listed

_MARKUP = re.compile(r"[\\*_\[\]<>&~|#!]")
_CODE = re.compile(r"(`[^`\n]+`)")
_FAULTY = "*Mend its errors, and it can be read in plain English.*"
_READABLE = frozenset(
    {"creature", "trait", "creature kind", "trait kind", "rule", "tactics", "mark", "tag", "state"}
    | {"stat", "pool", "counter", "link", "event", "action", "roll", "table"}
)


def hover(analysis: Analysis, index: Index, source: Source, offset: int) -> tuple[Span, str] | None:
    cursor = cursor_at(source, offset)
    symbol = cursor and symbol_at(index, cursor)
    if cursor and symbol and symbol.sort not in ("keyword", "detail"):
        return cursor.span, _joined(_of_symbol(analysis, symbol, instance_at(cursor.span)))
    for placed in placed_lines(source):
        for word in (each for each in placed.line.words if each.start <= offset < each.end):
            gloss = [f"`{symbol.name}`: {symbol.about}"] if symbol and symbol.about else []
            said = _joined(_of_line(analysis, placed))
            text = "\n\n---\n\n".join(filter(None, (said, *gloss)))
            return (placed.line.span_of(word), text) if text else None
    return None


def _of_symbol(analysis: Analysis, symbol: Symbol, instance: str) -> Iterator[str]:
    things = list(things_in(rules_in(analysis.game))) if symbol.sort in _READABLE else []
    made = (each for each in things if instance and _key_of(each) == instance)
    thing = next(made, None) or next((each for each in things if _is_thing(symbol, each)), None)
    if thing is None:
        yield f"**{_escaped(symbol.name)}** ({_escaped(symbol.word)})"
        yield _escaped(symbol.about)
    else:
        yield from _of_thing(analysis, thing, symbol.span)
    if symbol.span is not NOWHERE and symbol.sort != "local":
        yield _escaped(symbol.span.place)


def _key_of(thing: Thing) -> str:
    return thing.node.label.name if isinstance(thing.node, Bundle | Event) else ""


def _is_thing(symbol: Symbol, thing: Thing) -> bool:
    entry = thing.entry
    if isinstance(thing.node, Bundle | Event) and symbol.key not in ("", _key_of(thing)):
        return False
    word = {"table": "roll", "mark": "tag of creatures"}.get(symbol.sort, symbol.word)
    same_owner = bare(entry.owner) == bare(symbol.owner) or not isinstance(thing.node, Store)
    return (bare(entry.name), entry.word) == (symbol.name, word) and same_owner


def _of_line(analysis: Analysis, placed: Placed) -> Iterator[str]:
    """The innermost rule or declaration that a line is part of."""
    ruleset = rules_in(analysis.game)
    tests = [Thing("tests", entry_of(test.label), test) for test in ruleset.tests]
    things = [*things_in(ruleset), *tests]
    for each in (placed, *placed.parents[::-1]):
        line, first = each.line.span, each.line.words[0].text
        if here := [rule for rule in ruleset.rules if _is_in(rule.span, line)]:
            passages = rules.passages(Glossary(ruleset), here)
            yield from (
                [_FAULTY] if _has_errors(analysis, each) else _safely(analysis, _blocks(passages))
            )
            return
        changed = [(c.word, c.name) for c in ruleset.changes if _is_in(c.span, line)]
        for thing in things:
            entry, label = thing.entry, getattr(thing.node, "label", None)
            is_setting = thing.group == "settings" and not each.parents and entry.name == first
            if (
                is_setting
                or (entry.word, entry.name) in changed
                or (label and _is_in(label.span, line))
            ):
                yield from _of_thing(analysis, thing, line)
                return


def _of_thing(analysis: Analysis, thing: Thing, declared: Span) -> Iterator[str]:
    entry = thing.entry
    is_named = isinstance(thing.node, Bundle | Event | State | Store)
    kind = f"{entry.word} {bare(entry.name)}" if is_named else entry.word
    yield f"**{_escaped(entry.title)}** ({_escaped(kind)})"
    lines = (each for each in placed_lines(declared.source) if _is_in(declared, each.line.span))
    if any(_has_errors(analysis, each) for each in lines):
        yield from (_escaped(entry.about), _FAULTY)
    else:
        yield from _safely(analysis, _read(analysis, thing)) or [_escaped(entry.about)]
    if entry.fields not in ((), ("actor",)):
        yield f"A rule on it can name {listed(f'`{each}`' for each in entry.fields)}."


def _read(analysis: Analysis, thing: Thing) -> Iterator[str]:
    reading = reading_of(analysis.game, thing, is_sound=not analysis.is_faulty)
    yield _escaped(reading.entry.about)
    yield " \xb7 ".join(_escaped(f"{title} {value}") for title, value in reading.stats)
    yield from _blocks(map(_summary, reading.traits))
    yield from map(_escaped, reading.picks)
    yield from _blocks(reading.rules)
    if places := [f"{each.file}:{each.line}" for each in reading.sources[1:]]:
        yield _escaped(f"See also {listed(places)}.")


def _summary(trait: Reading) -> Passage:
    return Passage(f"{trait.entry.title}{':' if trait.rules else '.'}", trait.rules)


def _safely(analysis: Analysis, blocks: Iterator[str]) -> list[str]:
    """A fault elsewhere can leave a gap in something that this rests on."""
    try:
        return list(blocks)
    except (LookupError, TypeError, ValueError, AttributeError):
        if analysis.is_faulty:
            return []
        raise


def _has_errors(analysis: Analysis, placed: Placed) -> bool:
    block = block_of(placed)
    last = block.line + block.text.count("\n")
    return any(
        each.severity == "error"
        and each.file == block.source.path
        and block.line <= each.line <= last
        for each in analysis.diagnostics
    )


def _is_in(span: Span, line: Span) -> bool:
    return span.source.path == line.source.path and line.start <= span.start < line.end


def _blocks(passages: Iterable[Passage]) -> Iterator[str]:
    for each in passages:
        yield "\n".join((_escaped(each.text), *_steps(each.steps, "")))


def _steps(steps: Iterable[Passage], indent: str) -> Iterator[str]:
    for each in steps:
        yield f"{indent}- {_escaped(each.text)}"
        yield from _steps(each.steps, indent + "  ")


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def _escaped(text: str) -> str:
    """What users wrote stays text, so no image is fetched. Only their backticks keep a meaning."""
    parts = _CODE.split(text)
    parts[::2] = (_MARKUP.sub(r"\\\g<0>", each).replace("`", r"\`") for each in parts[::2])
    return "".join(parts)
