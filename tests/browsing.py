"""Steps that tests of the workbench's pages share. It needs Playwright."""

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


def _wait_until_closed(page, *popups):
    """A menu or dialog can hand the focus back to its button as late as the end of its portal.

    That is after it has left the screen, so typing that began by then would be lost.
    """
    for popup in popups:
        expect(page.locator(f"[id^=q-portal--{popup}--]")).to_have_count(0)


def _type(page, key, text):
    _wait_until_closed(page, "menu", "dialog")
    editor(page).press(key)
    page.keyboard.insert_text(text)


def write(page, text):
    _type(page, "Control+a", text)


def append(page, text):
    _type(page, "Control+End", text)


def _pick_item(page, name):
    page.get_by_role("menuitem", name=name).click()
    _wait_until_closed(page, "menu")


def save(page):
    # The status lags behind the typing, and may still be that of the last save.
    expect(page.locator(".saved")).not_to_have_text("Saved")
    page.keyboard.press("Control+s")
    expect(page.locator(".saved")).to_have_text("Saved")


def expect_lit(page, line):
    expect(page.locator("html")).to_have_attribute("data-last-lit", line)


def open_file(page, name):
    page.get_by_title("Open a file").click()
    _pick_item(page, name)
    expect(page.get_by_title("Open a file")).to_contain_text(name)


def field(page, name="Line-up"):
    return page.get_by_role("textbox", name=name)


def enter(page, text, name="Line-up"):
    field(page, name).fill(text)
    page.keyboard.press("Enter")


def choose(within, menu, item):
    press(within, menu)
    _pick_item(getattr(within, "page", within), item)
