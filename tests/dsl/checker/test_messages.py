"""Mistakes that a referee would make, each kept in mistakes/ with the messages that it gets.

A case is `=== GAME: what is wrong`, the rules, `---`, and the messages.
UPDATE_SNAPSHOTS=1 writes the messages anew; read the diff before you keep it.
"""

import os
import re
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

import houserule
from houserule.api.files import find_layers
from houserule.api.loading import layer
from houserule.dsl.checker import offers
from houserule.dsl.checker.environment.names import Names, Revisions
from houserule.dsl.checker.revising import catalogue_of
from houserule.dsl.mods.layers import in_order
from houserule.dsl.syntax.idioms import IDIOMS
from houserule.dsl.syntax.lexer import lines_of
from houserule.dsl.text.diagnostics import Report, diagnose
from support import ROOT

LAWS = ROOT / "tests" / "interpreter" / "laws"
FILES = sorted((Path(__file__).parent / "mistakes").glob("*.txt"))
CASE = re.compile(r"^=== (\w+): ([^\n]+)\n(.*?)^---\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)
# Long lists of names, and places in a shipped game, change whenever that game does.
OF_THE_GAME = re.compile(r"(?<=here are )(`\w+`, ){5}.*|(?<=at )(hitdie|chits)/\S+\d")
CASES = [(path, *case) for path in FILES for case in CASE.findall(path.read_text(encoding="utf-8"))]
MATCHED = set()


@cache
def diagnostics(game, rules):
    def watched(names, idiom, text, matches=offers._matches):
        for found in matches(names, idiom, text):
            MATCHED.add(idiom)
            yield found

    file = houserule.RuleText(rules, "mine.rules")
    with patch.object(offers, "_matches", watched):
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
        for path, game, title, rules, kept in CASES
        # An idiom's mend is offered only once it has passed a trial, as these show.
        if path.stem != "idioms"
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


def test_every_idiom_has_a_case():
    for path, game, _, rules, _ in CASES:
        if path.stem == "idioms":
            diagnostics(game, rules)
    assert [idiom.pattern for idiom in IDIOMS if idiom not in MATCHED] == []


@pytest.mark.parametrize(
    ("game", "mods"),
    [
        ("hitdie", ["cookbook"]),
        ("chits", ["cookbook"]),
        (LAWS / "lab.rules", sorted([*LAWS.glob("1[6-9]_*"), *LAWS.glob("2[0-2]_*")])),
    ],
    ids=["hitdie", "chits", "laws"],
)
def test_no_idiom_matches_a_line_that_is_right(game, mods):
    first, *rest = (layer(found, with_tests=True) for found in find_layers(game, mods))
    catalogue = catalogue_of(in_order(first, rest, Report()), Report(), Revisions())
    names = Names(catalogue, Report(), Revisions())
    sources = [file.source for each in (first, *rest) for file in each.files]
    lines = [line for source in sources for line in lines_of(source)]
    found = (offers.idioms(names, diagnose(line.span, "syntax", ""), line) for line in lines)
    assert len(lines) > 500
    assert [str(each.diagnostic) for some in found for each in some] == []
