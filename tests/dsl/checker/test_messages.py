"""Mistakes that a referee would make, each kept in mistakes/ with the messages that it gets.

A case is `=== GAME: what is wrong`, the rules, `---`, and the messages.
UPDATE_SNAPSHOTS=1 writes the messages anew; read the diff before you keep it.
"""

import os
import re
from functools import cache
from pathlib import Path

import pytest

import houserule
from houserule.api.files import find_layers
from houserule.api.loading import layer
from houserule.dsl.checker import rewording
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.mods.layers import in_order
from houserule.dsl.mods.patching import Catalogue
from houserule.dsl.syntax.idioms import IDIOMS
from houserule.dsl.syntax.lexer import lines_of
from houserule.dsl.text.diagnostics import Report, diagnose

FILES = sorted((Path(__file__).parent / "mistakes").glob("*.txt"))
CASE = re.compile(r"^=== (\w+): ([^\n]+)\n(.*?)^---\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)
# Long lists of names, and places in a shipped game, change whenever that game does.
OF_THE_GAME = re.compile(r"(?<=here are )(`\w+`, ){5}.*|(?<=at )(hitdie|chits)/\S+\d")
CASES = [(path, *case) for path in FILES for case in CASE.findall(path.read_text(encoding="utf-8"))]


@cache
def diagnostics(game, rules):
    file = houserule.RuleText(rules, "mine.rules")
    return houserule.check(file) if game == "game" else houserule.check(game, file)


@pytest.mark.parametrize(
    ("path", "game", "title", "rules", "kept"), CASES, ids=[case[2] for case in CASES]
)
def test_a_mistake_gets_its_message(path, game, title, rules, kept):
    found = diagnostics(game, rules)
    messages = "".join(f"{each}\n" for each in found) + "\n"
    messages = OF_THE_GAME.sub("...", messages)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        head = f"=== {game}: {title}\n{rules}---\n"
        whole = path.read_text(encoding="utf-8").replace(head + kept, head + messages)
        path.write_text(whole, encoding="utf-8")
        kept = messages
    assert messages.strip() == kept.strip()
    assert found if title.startswith("several") else len(found) == 1


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        pytest.param(game, rules, id=title)
        for _, game, title, rules, kept in CASES
        if re.search(r"error.*\n.*\n.*\n  Write: ", kept) and not title.startswith("several")
    ],
)
def test_the_line_that_a_message_offers_mends_the_file(game, rules):
    (fault,) = diagnostics(game, rules)
    lines = rules.splitlines()
    indent = re.match(r"\s*", lines[fault.line - 1])[0]
    offered = fault.hint.splitlines()[0].removeprefix("Write: ")
    if fault.code != "syntax":
        # The checker offers only the statement, and not the rule's head before it.
        indent += "".join(lines[fault.line - 1].strip().rpartition(": ")[:2])
    lines[fault.line - 1] = indent + offered
    assert diagnostics(game, "\n".join(lines)) == ()


def test_every_idiom_has_a_case(monkeypatch):
    used = set()
    matches = rewording._matches

    def watched(names, idiom, text):
        for found in matches(names, idiom, text):
            used.add(idiom)
            yield found

    monkeypatch.setattr(rewording, "_matches", watched)
    for path, game, _, rules, _ in CASES:
        if path.stem == "idioms":
            diagnostics.__wrapped__(game, rules)
    assert [idiom.pattern for idiom in IDIOMS if idiom not in used] == []


@pytest.mark.parametrize("game", ["hitdie", "chits"])
def test_no_idiom_matches_a_line_that_is_right(game):
    layers = [layer(found, with_tests=True) for found in find_layers(game, ["cookbook"])]
    names = Names(Catalogue(in_order(layers[0], layers[1:], Report()), Report()), Report())
    sources = [file.source for each in layers for file in each.files]
    spans = [line.span for source in sources for line in lines_of(source)]
    found = (rewording._as_idiom(names, diagnose(span, "syntax", "")) for span in spans)
    assert len(spans) > 500
    assert [str(each) for each in found if each] == []
