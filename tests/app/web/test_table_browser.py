"""An evening on the Table page, in a real browser."""

import json
from pathlib import Path

from houserule import Campaign
from needs import needs

needs("nicegui", "playwright")

import browsing  # noqa: E402
from playwright.sync_api import expect  # noqa: E402

GLOOM = 'rule gloom "Gloom":\n  on any battle: -1\n'


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def answer(page, question, name):
    expect(asked(page)).to_contain_text(question)
    button(page.get_by_role("region", name="What next"), name).click()


def asked(page):
    return page.get_by_role("region", name="What next").get_by_role("heading")


def story(page):
    return page.get_by_role("region", name="Story")


def command(page):
    return page.get_by_role("textbox", name="Command")


def in_dialog(page, *names):
    for name in names:
        button(page.get_by_role("dialog"), name).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def said(save):
    return [step["said"] for step in json.loads(save.read_text())["undo"]]


def start_a_fight(page):
    page.get_by_role("combobox", name="Game").click()
    page.get_by_role("option", name="Chits").click()
    page.get_by_role("textbox", name="Name").fill("crypt")
    button(page, "Start").click()
    answer(page, "Between fights", "Make a character")
    answer(page, "Kind", "PC")
    page.get_by_role("textbox", name="Answer").fill("Ann")
    page.keyboard.press("Enter")
    expect(story(page)).to_contain_text("Ann joins the party.")
    button(page, "Dice and enemies").click()
    button(page, "We roll them all").click()
    expect(button(page, "We roll them all")).to_have_attribute("aria-pressed", "true")
    in_dialog(page, "Close")
    button(page, "Start a fight").click()
    in_dialog(page, "Add NPC", "Fight")


def attack_with_a_slow_double_click(page):
    """By its second click, the answers to the next question have come."""
    answer(page, "Ann's turn", "Attack: NPC")
    button(page, "Roll it for me").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def save_in_the_editor(tab, address):
    tab.goto(address)
    tab.locator(".summary:is(.fine, .error, .warning)").wait_for()
    browsing.write(tab, GLOOM)
    expect(browsing.card(tab, "In plain English")).to_contain_text("Gloom")
    browsing.save(tab)


def test_an_evening_with_a_reload_and_a_restart_in_the_middle_of_a_turn(context, serving):
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    page = context.new_page()

    with serving() as server:
        save = server.folder / "crypt.json"
        page.goto(f"{server.address}table")
        start_a_fight(page)
        attack_with_a_slow_double_click(page)
        command(page).fill("note Half typed")
        page.reload()
        expect(asked(page)).to_contain_text("Roll a d6 for Ann's battle")
        expect(command(page)).to_have_value("note Half typed")
        page.evaluate("document.body.classList.add('before-restart')")

    with serving(server.port):
        # The page comes back by itself.
        expect(page.locator(".before-restart")).to_have_count(0)
        expect(command(page)).to_have_value("note Half typed")
        assert said(save)[-2:] == ["/fight npc", "attack npc"]
        answer(page, "Roll a d6 for Ann's battle", "1")
        expect(story(page)).to_contain_text("Ann attacks NPC: 1: a miss.")
        button(page, "Undo").dblclick()
        expect(story(page)).not_to_contain_text("a miss")

        other = context.new_page()
        save_in_the_editor(other, server.address)
        other.get_by_role("link", name="Table").click()
        button(other, "Homebrew").click()
        button(other.get_by_role("group", name="gloom.rules"), "Bring in").click()
        expect(other.get_by_role("status")).to_contain_text("gloom is now part of the rules")
        answer(other, "-1 will be added", "4")
        other.close()
        expect(story(page)).to_contain_text("4 - 1 from Gloom = 3: an injury")
        page.get_by_role("region", name="Turn order").get_by_text("injuries 1").click()
        button(page, "More injuries").click()
        expect(page.get_by_role("dialog")).to_contain_text("injuries 2")
        in_dialog(page, "Close")

        page.set_viewport_size({"width": 390, "height": 760})
        answer(page, "Roll a d6 for NPC's battle", "1")
        expect(asked(page)).to_have_text("Ann's turn")
        for shown in (button(page, "Pass"), command(page), page.locator(".creature").first):
            expect(shown).to_be_in_viewport(ratio=0.99)
        button(page, "Odds").click()
        expect(page.get_by_role("dialog")).to_contain_text("Ann wins")
        in_dialog(page, "Close")
        for line in ("kill npc", "loot 7 gold"):
            command(page).fill(line)
            command(page).press("Enter")
        expect(story(page)).to_contain_text("The party finds 7 gold.")
        answer(page, "Between fights", "Share")
        expect(story(page)).to_contain_text("Ann gets 7 gold")

        with Campaign(save=save) as console:
            console.send("note Back at the inn.")
        expect(story(page)).to_contain_text("Back at the inn.")
        button(page, "crypt.json").click()
        with page.expect_download() as download:
            page.get_by_role("menuitem", name="Download this evening's account").click()
        assert "Back at the inn." in Path(download.value.path()).read_text()
        page.close()

    assert said(save)[-8:-5] == ["with gloom", "4", "/give npc 1 injuries"]
    assert faults == []
    files = {path.name for path in server.folder.iterdir()} - {".crypt.json.lock"}
    assert files == {"crypt.json", "gloom.rules"}
