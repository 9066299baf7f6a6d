"""Steps that tests of the workbench's pages share. It needs Playwright."""

from contextlib import suppress

from playwright.sync_api import expect

TAG = """\
game tag "Tag"

pool breath "Breath": 2
stat stride "Stride": 2d4

state standing "Standing" if it.breath > 0

creature runner "Runner"

creature chaser "Chaser"

roll lunge "Lunge": d6, needs 4+

action chase "Chase" on standing enemy:
  if roll lunge: take 1 from target.breath
"""


def editor(page):
    return page.get_by_role("textbox", name="Rules", exact=True)


def card(page, title):
    return page.get_by_role("region", name=title)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def write(page, text):
    editor(page).press("Control+a")
    page.keyboard.insert_text(text)


def append(page, text):
    # A dialog keeps the focus until it has faded, and then hands it back to its button.
    expect(page.locator(".q-dialog")).to_have_count(0)
    for _ in range(20):
        editor(page).focus()
        # The editor marks itself a moment after it gets the focus, unless it has lost it again.
        with suppress(AssertionError):
            expect(page.locator(".cm-focused")).to_have_count(1, timeout=1000)
            break
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def save(page):
    page.keyboard.press("Control+s")
    expect(page.locator(".saved")).to_have_text("Saved")


def expect_lit(page, line):
    expect(page.locator("html")).to_have_attribute("data-last-lit", line)


def open_file(page, name):
    page.get_by_title("Open a file").click()
    page.get_by_role("menuitem", name=name).click()
    expect(page.get_by_title("Open a file")).to_contain_text(name)


def field(page, name="Line-up"):
    return page.get_by_role("textbox", name=name)


def enter(page, text, name="Line-up"):
    field(page, name).fill(text)
    page.keyboard.press("Enter")


def choose(within, menu, item):
    press(within, menu)
    getattr(within, "page", within).get_by_role("menuitem", name=item).click()
