import re

import houserule
from houserule.book import rulebook
from needs import needs, needs_program
from support import text

QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"


# The width between the margins, in CSS pixels.
PAPERS = {"A4": 672, "Letter": 695}
SPILLING = """() => [...document.querySelectorAll("body, article")]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText)"""


def test_a_browser_prints_it_on_either_paper_and_asks_for_nothing(tmp_path):
    needs("playwright")
    chromium = needs_program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    game = houserule.load("chits", ["skirmish", text(f'unit wide "{"W" * 150}"')])
    book, asked = tmp_path / "book.html", []
    book.write_text(rulebook(game), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET.split()).new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.goto(book.as_uri())
        page.emulate_media(media="print")
        for paper, width in PAPERS.items():
            page.set_viewport_size({"width": width, "height": 1000})
            assert page.evaluate(SPILLING) == []
            sheets = len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))
            filled = page.evaluate("document.body.scrollHeight") / 950
            assert filled - 1 < sheets < filled * 1.5
    assert asked == [book.as_uri()]
