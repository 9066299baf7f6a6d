"""A short visit in Firefox. The other tests of the page are in Chromium."""

from firefox import CONTROL, ENTER, firefox

EDITOR = ".writing .cm-content"


def test_a_strength_is_typed_mended_kept_through_a_reload_saved_and_tuned(server, folder):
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
        browser.type(".typed textarea[placeholder='']", f"{CONTROL}a")
        browser.type(".typed textarea[placeholder='']", f"pc(level=1, spite) vs 2 npc{ENTER}")
        browser.wait_for_text(".card", "pc(level=1, spite) vs 2 npc, with seed")
        browser.click("[aria-label='Take it to the Encounter page']")
        browser.click("//*[@aria-label='Vary a number']//button[.//*[text()='NPC']]")
        browser.click("//*[@role='menuitem'][.//*[text()='How many']]")
        browser.wait_for_text(".chart", "123456")
        browser.wait_for_text("[aria-label=Tuning]", "The nearest")
    assert (folder / "spite.rules").read_text() == "strength spite: on my battle: +1"
