import io
import re

import pytest
from firefox import firefox

import houserule
from houserule.book import rulebook
from needs import needs, needs_program
from support import text

QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
# The width between the margins, in CSS pixels.
PAPERS = {"A4": 672, "Letter": 695}
SPILLING = """[...document.querySelectorAll("body, article")]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText)"""
HEADINGS = """[...document.querySelectorAll(".chapter h3")].map(each => each.innerText)"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    needs("pypdf")
    game = houserule.load("hitdie", ["odd_dice", text(f'monster wide "{"W" * 150}"')])
    path = tmp_path_factory.mktemp("book") / "book.html"
    path.write_text(rulebook(game), encoding="utf-8")
    return path.as_uri()


def packed(words):
    return "".join(words.replace("\ufb01", "fi").split())


def sheets_of(pdf):
    from pypdf import PdfReader

    return [packed(page.extract_text()) for page in PdfReader(io.BytesIO(pdf)).pages]


def chapters_in(contents):
    """The number and the title of each, with the page that is given for it."""
    found = re.findall(
        r"(?:\d\.)?([A-Z][A-Za-z]+?)(?:HOUSERULES)?(\d)-1", contents.partition("glance")[2]
    )
    assert len(found) >= 8
    return [(number + title, f"{number}-1") for title, number in found]


def test_chromium_prints_it_on_either_paper_with_the_pages_that_the_contents_give(book):
    needs("playwright")
    chromium = needs_program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    asked = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET.split()).new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.goto(book)
        page.emulate_media(media="print")
        for paper, width in PAPERS.items():
            page.set_viewport_size({"width": width, "height": 1000})
            assert page.evaluate(SPILLING) == []
            contents, *sheets = sheets_of(page.pdf(format=paper))
            for heading, folio in chapters_in(contents):
                (sheet,) = (each for each in sheets if folio in each)
                assert heading in sheet
            filled = page.evaluate("document.body.scrollHeight") / 950
            assert filled - 1 < len(sheets) < filled * 1.7
    assert asked == [book]


def test_firefox_starts_a_page_with_each_chapter_and_ends_none_with_a_heading(book):
    with firefox() as browser:
        browser.visit(book)
        assert browser.run(f"return {SPILLING}") == []
        headings = tuple(map(packed, browser.run(f"return {HEADINGS}")))
        contents, *sheets = sheets_of(browser.pdf(page={"width": 21, "height": 29.7}))
    for heading, _ in chapters_in(contents):
        assert any(sheet.startswith(heading) for sheet in sheets)
    assert headings and not any(sheet.endswith(headings) for sheet in sheets)
