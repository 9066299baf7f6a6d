import re

import pytest
from docs.test_examples import PAGES, name_of

from support import ROOT

INDEX = ROOT / "docs" / "README.md"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_index_lists_every_page():
    index = INDEX.read_text(encoding="utf-8")
    pages = (page for page in INDEX.parent.rglob("*.md") if page != INDEX)
    paths = (page.relative_to(INDEX.parent).as_posix() for page in pages)
    assert [path for path in paths if f"({path})" not in index] == []


def test_every_page_that_the_source_names_exists():
    folders = ("app", "dsl", "grammar", "interpreter")
    files = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    texts = (path.read_text("utf-8") for path in files if path.suffix in (".py", ".lark", ".js"))
    named = {page for text in texts for page in re.findall(r"\bdocs/[\w/-]+\.md", text)}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
