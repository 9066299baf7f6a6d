"""A short visit in Firefox. The other tests of the page are in Chromium."""

from firefox import CONTROL, firefox

EDITOR = ".writing .cm-content"


def test_a_strength_is_typed_mended_kept_through_a_reload_and_saved(server, folder):
    with firefox() as browser:
        browser.visit(server.address)
        browser.wait_for_text(".summary", "No problems")
        browser.type(EDITOR, f"{CONTROL}a")
        browser.type(EDITOR, "strength spite: on my batle: +1")
        browser.click("//button[.//*[text()='Use battle']]")
        browser.wait_for_text(".reading", "Spite")
        browser.command("WebDriver:Refresh")
        browser.wait_for_text(".chart", "With it")
        browser.type(EDITOR, f"{CONTROL}s")
        browser.wait_for_text(".saved", "Saved")
    assert (folder / "spite.rules").read_text() == "strength spite: on my battle: +1"
