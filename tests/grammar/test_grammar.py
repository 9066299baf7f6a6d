import re

from houserule.dsl.syntax.builder import Builder
from houserule.dsl.text.vocabulary import RESERVED
from houserule.grammar import build_parser
from support import ROOT

# Strict mode refuses any shift/reduce conflict, and any two terminals that match the same text.
PARSER = build_parser(strict=True)
KEYWORDS = {each.pattern.value for each in PARSER.terminals if each.pattern.value.isalpha()}


def test_reserved_words_are_keywords():
    assert RESERVED < KEYWORDS


def test_every_rule_has_a_builder():
    made = {
        str(rule.alias or rule.origin.name)
        for rule in PARSER.rules
        if rule.alias or not rule.options.expand1
    }
    assert [n for n in made if not n.startswith("_") and not hasattr(Builder, f"_{n}")] == []


def test_the_reference_shows_every_keyword():
    page = (ROOT / "docs" / "reference" / "language.md").read_text(encoding="utf-8")
    code = " ".join(re.findall(r"`([^`]+)`", page.replace("```", "`"))).lower()
    assert KEYWORDS - set(re.findall(r"\w+", code)) == set()
