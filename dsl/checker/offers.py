"""What a faulty line may have been meant to be, going by the names that the game has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.statements.verbs import VERBS
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.idiom import Idiom
from houserule.dsl.syntax.idioms import IDIOMS
from houserule.dsl.syntax.lalr import terminals
from houserule.dsl.syntax.lexer import Line, Word, lines_of
from houserule.dsl.syntax.recovery import AS_A_COMMENT
from houserule.dsl.syntax.repairs import NUMBER_WORDS, PEOPLE, RULE_STARTS, plain
from houserule.dsl.text.diagnostics import Diagnostic, diagnose
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import ARTICLES, FORMS, RELATIONS
from houserule.dsl.text.wording import is_one_slip, quoted, singulars

_WORD = r"[^\W\d]\w*"
_SHAPES = {
    "who": r"I|me|actor|target|source|it",
    "number": r"(?:\d*d)?\d+",
    "value": r"(?:my )?[\w.]+",
    "pool": r"(?:my )?[\w.]+",
    "option": r"\w+",
    "words": rf"{_WORD}(?: {_WORD}){{0,3}}",
}
_AS_TYPED = ("head", "test")
_LONGEST = 300
_IN_A_SENTENCE = frozenset(".,;!?'-%")


class Offer(NamedTuple):
    """A message, with the `text` that it would put in the place of the line, if it has one."""

    diagnostic: Diagnostic
    text: str = ""
    # The hint for when the text is right but for a name, and None if it is then too doubtful.
    partly: str | None = None


def _offer(line: Line, span: Span, message: str, new: str) -> Offer:
    whole, typed = line.span, line.source.text
    text = " ".join(f"{typed[whole.start : span.start]}{new}{typed[span.end : whole.end]}".split())
    return Offer(diagnose(span, "syntax", message, f"Write: {text}"), text)


def is_known(names: Names, word: str) -> bool:
    built_in = word in terminals() or word in PEOPLE or word in VERBS or word in ARTICLES
    return built_in or bool(names.what_is(word) or names.stores_called(word))


# ---------------------------------------------------------------- Slips that still parse


def colons(names: Names, line: Line) -> Iterator[Offer]:
    """`on my hit if I am big +1` parses without its colon, as setting a stat called `on`."""
    texts = plain(line.words)
    for index in range(len(texts) - 1, 1, -1) if texts[0] in RULE_STARTS else ():
        starts = texts[index] in ("+", "-", *VERBS) or names.is_event(texts[index])
        if starts and ":" not in texts and texts[index - 1] not in ("my", "any", "."):
            gap = Span(line.source, line.words[index - 1].end, line.words[index].start)
            yield _offer(line, gap, "A colon is missing here.", ": ")


def keywords(names: Names, line: Line) -> Iterator[Offer]:
    """For a misspelt first word, which parses as the name of an event or a stat."""
    for word in (line.words[0], *_after_colon(line)[:1]):
        if word.sort == "NAME" and not is_known(names, word.text):
            for keyword in (each for each in FORMS if is_one_slip(word.text, each)):
                message = f"`{word.text}` looks like a misspelling of `{keyword}`."
                yield _offer(line, line.span_of(word), message, keyword)


def note(names: Names, line: Line) -> Iterator[Offer]:
    """For a plain sentence where a rule belongs."""
    words = line.words if line.indent else _after_colon(line)
    texts = plain(words)
    if not words or line.children:
        return
    span = line.span_of(words[0]).to(line.span)
    if texts == ['""'] or _is_sentence(names, texts, is_capital=span.text[0].isupper()):
        message = "This reads as prose, not as a rule. What only the referee can judge is a `note`."
        said = words[0].text if texts == ['""'] else span.text
        offer = _offer(line, span, message, f'note "{said}"')
        # On its own, a comment would leave the block empty.
        hint = offer.diagnostic.hint + f"\n{AS_A_COMMENT}" * _has_neighbour(line)
        yield offer._replace(diagnostic=evolve(offer.diagnostic, hint=hint))


def _is_sentence(names: Names, texts: list[str], is_capital: bool) -> bool:
    """Errs towards no, since a rule with one unknown name must keep its own message."""
    if not all(text.isalnum() or text in _IN_A_SENTENCE for text in texts):
        return False
    if is_capital and texts[3:] and texts[-1] == ".":
        return True
    starts_a_rule = texts[0] in FORMS or (texts[0] != "can" and is_known(names, texts[0]))
    if starts_a_rule or {"me", "my", "actor", "target", "every", "."} & {*texts[:-1], *texts[1:2]}:
        return False
    if is_capital:
        return bool(texts[3:]) or not any(_is_of_rules(names, text) for text in texts[:2])
    return bool(texts[3:]) and "by" not in texts and not any(map(_has_digit, texts))


def _is_of_rules(names: Names, text: str) -> bool:
    return _has_digit(text) or is_known(names, text)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _has_neighbour(line: Line) -> bool:
    """Whether the line just above or below is in the same block."""
    lines = lines_of(line.source) if line.indent else []
    pairs = (
        pair for pair in pairwise(lines) if line.words[0] in (pair[0].words[0], pair[1].words[0])
    )
    return any(above.indent == below.indent for above, below in pairs)


def _after_colon(line: Line) -> list[Word]:
    texts = plain(line.words)
    return line.words[texts.index(":") + 1 :] if ":" in texts else []


# ---------------------------------------------------------------- Idioms


def idioms(names: Names, fault: Diagnostic, line: Line) -> Iterator[Offer]:
    row = fault.line_text[:_LONGEST]
    rules = re.split('["#]', row)[0].strip()
    indent = row.find(rules)
    for idiom in IDIOMS:
        for found, blanks in _matches(names, idiom, rules):
            start = found.end() - len(found[0].lstrip(", "))
            marked = evolve(
                fault,
                code="syntax",
                column=indent + start + 1,
                length=max(1, found.end() - start),
                message=idiom.message.format_map(blanks),
                hint=idiom.hint.format_map(blanks).strip(),
            )
            if not idiom.mend:
                yield Offer(marked)
                continue
            rest = row[indent + found.end() :].partition(" #")[0].rstrip()
            mend = idiom.mend.format_map(blanks)
            # An `or` needs its brackets only beside an `and`.
            if idiom.mend[0] == "(" and " or " in idiom.mend and " and " not in rules.lower():
                mend = mend[1:-1]
            rows = [each.partition(" #")[0].strip() for each in line.span.text.split("\n")]
            rows[fault.line - line.span.line] = mended = f"{rules[: found.start()]}{mend}{rest}"
            partly = f"This part is written: {mend.strip(', ')}"
            yield Offer(evolve(marked, hint=f"Write: {mended}"), " ".join(rows), partly)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def group(blank: re.Match[str]) -> str:
        shape = blank[2] or _SHAPES.get(blank[1].rstrip("2"), _WORD)
        return rf"\b(?P<{blank[1]}>{shape})\b"

    return re.compile(re.sub(r"(?<!\(\?P)<(\w+)(?::([^>]+))?>", group, pattern), re.IGNORECASE)


def _matches(
    names: Names, idiom: Idiom, text: str
) -> Iterator[tuple[re.Match[str], dict[str, str]]]:
    for found in _compiled(idiom.pattern).finditer(text):
        parts = found.groupdict().items()
        given = {sort: word if sort in _AS_TYPED else word.lower() for sort, word in parts if word}
        known = {sort: _known(names, sort.rstrip("2"), word) for sort, word in given.items()}
        if all(known.values()):
            yield found, _blanks(names, dict.fromkeys(found.groupdict(), "") | known)


def _describes(names: Names, word: str) -> bool:
    return bool(_adjective(names, word))


def _adjective(names: Names, word: str) -> str:
    """The word in the singular, if it is one that describes a creature."""
    known = () if word in names.tags else (names.bundles, names.states, RELATIONS)
    return next((w for w in singulars(word) if any(w in each for each in known)), "")


def _known(names: Names, sort: str, text: str) -> str:
    """The text as a mend would have it, or "" if it is not of this sort in this game."""
    key = names.store_key(text, "")
    match sort:
        case "who":
            return "me" if text == "i" else text
        case "event" | "done":
            stems = singulars(text) if sort == "event" else (text, text[:-1], text[:-2], text[:-3])
            stems = (s for s in stems if s == text or sort == "event" or text.endswith("ed"))
            return next((s for s in stems if names.is_event(s) and s not in names.states), "")
        case "spelt":
            return str(NUMBER_WORDS.index(text)) if text in NUMBER_WORDS else ""
        case "template":
            entries = (names.bundles[each] for each in singulars(text) if each in names.bundles)
            return next((e.definition.name.text for e in entries if e.definition.parameters), "")
        case "pool":
            return text * bool(_known(names, "counter", re.split("[ .]", text)[-1]))
        case "words":
            words = [word for word in text.split() if word not in ARTICLES]
            plain = [_adjective(names, word) for word in words]
            return " ".join(plain) * all(plain)
    fits = {
        "word": _describes(names, text),
        "option": text.isdigit()
        or _describes(names, text)
        or any(text in names.outcomes(roll) for roll in names.events),
        "counter": bool(key and names.stores[key].definition.word.text in ("counter", "pool")),
        "stat": bool(key),
        "trait": names.sorts.get(text) == "trait",
        "state": text in names.states,
        "roll": names.event_word(text) == "roll",
        "tag": text in names.tags,
        "creature": "creature" in map(names.sorts.get, singulars(text)),
        "action": names.event_word(text) == "action",
        "unknown": not names.what_is(text),
    }
    return text * fits.get(sort, True)


def _blanks(names: Names, known: dict[str, str]) -> dict[str, str]:
    who, number = known.get("who") or "me", known.get("number") or "2"
    whose, counter = "my " if who == "me" else f"{who}.", known.get("counter", "")
    counting = {
        n: e.definition for n, e in names.events.items() if getattr(e.definition, "amount", None)
    }
    blanks = known | {
        "who": who,
        "whose": whose,
        "takes": "I take" if who == "me" else f"{who} takes",
        "times": number,
        "phase": "after" if known.get("edge") == "end" else "before",
        "timing": known.get("timing") or "after",
        "events": f"The events here are {quoted(names.event_names('event', 'action'))}.",
        "rolls": f"The rolls here are {quoted(names.event_names('roll'))}.",
        "amounts": f"EVENT can be {quoted(counting, 'or')}." * bool(counting),
    }
    for verb, link in (("add", "to"), ("take", "from")):
        # Where the game has an event for it, going round that would skip the game's own rules.
        events = (n for n, event in counting.items() if _changes(event, verb, f"target.{counter}"))
        plain = f"{verb} {number} {link} {whose}{counter}"
        blanks[verb] = next((f"{name} {who} by {number}" for name in events), plain)
    return blanks


def _changes(event: t.Definition, verb: str, place: str) -> bool:
    writes = (each for each in t.walk(event) if isinstance(each, t.Assign))
    return any(each.verb == verb and each.place.span.text == place for each in writes)
