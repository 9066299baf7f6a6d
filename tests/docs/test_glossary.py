import re
from itertools import pairwise

from docs.test_examples import PAGES

from support import ROOT

DOCS = ROOT / "docs"
GLOSSARY = (DOCS / "reference" / "glossary.md").read_text(encoding="utf-8")
TERMS = re.findall(r"^\| \*\*(.+?)\*\*", GLOSSARY, re.MULTILINE)
LESSONS = re.findall(
    r"^\| \d\. \[.*?\]\(guide/(.*?)\)", (DOCS / "README.md").read_text("utf-8"), re.MULTILINE
)


def lesson(name):
    return (DOCS / "guide" / name).read_text(encoding="utf-8")


def test_each_term_has_one_entry_in_alphabetical_order():
    assert sorted(set(TERMS)) == TERMS


def test_every_term_that_is_brought_in_has_an_entry():
    """A page brings a term in by setting it in bold."""
    pages = [*map(lesson, LESSONS), (DOCS / "reference" / "language.md").read_text("utf-8")]
    bold = {term.lower() for page in pages for term in re.findall(r"\*\*([\w -]+)\*\*", page)}
    assert "slot" in bold
    assert [term for term in bold if {term, term.removesuffix("s")}.isdisjoint(TERMS)] == []


def test_standing_is_said_only_of_creatures():
    other_sense = re.compile(r"standing\s+(rule|change|line)", re.IGNORECASE)
    assert [page.name for page in PAGES if other_sense.search(page.read_text("utf-8"))] == []


def test_each_lesson_leads_to_the_next():
    assert len(LESSONS) > 1
    for name, following in pairwise(LESSONS):
        assert re.search(rf"Next: \[.*\]\({re.escape(following)}\)", lesson(name)), name
