"""The workbench as a referee uses it."""

import re

import houserule
from needs import needs

needs("nicegui", "playwright")

from browsing import (  # noqa: E402
    TAG,
    append,
    card,
    choose,
    editor,
    enter,
    expect_lit,
    field,
    open_file,
    pick,
    press,
    save,
    write,
)
from playwright.sync_api import expect  # noqa: E402

SPITE = 'strength spite "Spite":\n  on my battle if I am injured: +1\n'


def test_a_misspelt_strength_is_marked_mended_judged_charted_saved_and_reloaded(visit, folder):
    page = visit()
    expect(page.locator(".summary")).to_have_text("No problems")
    editor(page).press("Control+a")
    page.keyboard.type('strength spite "Spite":\non my batle if I am injured: +1')
    expect(page.locator(".fault-error")).to_have_text("batle")
    expect(page.get_by_role("log")).to_contain_text("Did you mean battle?")
    expect(page.locator(".word-keyword").first).to_have_text("on")

    page.keyboard.press("F8")
    expect_lit(page, "on my batle if I am injured: +1")
    for key in ("ArrowRight", "ArrowRight", "t"):
        page.keyboard.press(key)
    expect(page.locator(".summary")).to_have_text("No problems")
    expect(page.locator(".fault-error")).to_have_count(0)
    expect(card(page, "In plain English")).to_contain_text(re.compile("Spite.*injured"))
    expect(card(page, "Verdict").locator(".titled")).to_contain_text("AcceptSpite")

    game = houserule.load("chits", houserule.RuleText(SPITE))
    expect(field(page)).to_have_value(re.compile("spite"))
    lineup = field(page).input_value()
    for each in (lineup, lineup.replace(", spite", "")):
        share = f"{game.odds(each).win[0]:.1%}"
        expect(page.locator(".chart svg text", has_text=share)).to_be_visible()

    assert list(folder.iterdir()) == []
    press(page, "Save")
    expect(page.locator(".saved")).to_have_text("Saved")
    assert {p.name: p.read_text() for p in folder.iterdir()} == {"spite.rules": SPITE.rstrip()}
    page.reload()
    expect(editor(page)).to_contain_text("on my battle if I am injured")
    expect(page.locator(".saved")).to_have_text("Saved")
    expect(card(page, "Verdict").locator(".titled")).to_contain_text("AcceptSpite")


def test_no_work_is_lost_to_a_reload_another_tab_or_an_edit_elsewhere(visit, folder):
    (folder / "tag.rules").write_text(TAG)
    file = folder / "notes.rules"
    file.write_text("# one\n")
    page = visit()
    open_file(page, "notes.rules")
    file.write_text("# two\n")
    expect(editor(page)).to_have_text("# two")

    append(page, "# mine\n")
    page.reload()
    expect(editor(page)).to_have_text("# two# mine")
    expect(page.locator(".saved")).to_have_text("Unsaved changes")

    other = visit()
    append(other, "# other tab\n")
    expect(editor(page)).to_have_text("# two# mine# other tab")
    other.close()

    file.write_text("# three\n")
    press(page, "Save")
    expect(page.locator(".q-notification")).to_contain_text("has not been saved")
    press(page, "Compare")
    expect(page.locator(".removed")).to_have_text("-# three")
    press(page, "Close")
    press(page, "Use theirs")
    expect(editor(page)).to_have_text("# three")
    expect(page.get_by_role("button", name="Keep both")).to_have_count(0)
    editor(page).press("Control+z")
    expect(editor(page)).to_contain_text("# mine")
    expect(page.locator(".saved")).to_have_text("Unsaved changes")

    file.write_text("# four\n")
    press(page, "Keep both")
    expect(page.locator(".saved")).to_have_text("Saved")
    assert file.read_text() == "# four\n"
    assert (folder / "notes_2.rules").read_text() == "# two\n# mine\n# other tab\n"

    (folder / "notes_2.rules").unlink()
    expect(page.locator(".saved")).to_have_text("Not saved yet")
    save(page)
    assert "# mine" in (folder / "notes_2.rules").read_text()


def test_a_game_of_ones_own_with_a_line_up_made_by_clicking(visit, folder):
    page = visit()
    write(page, TAG)
    expect(page.locator(".game")).to_contain_text("Tag (my_strength.rules)")
    save(page)
    assert (folder / "tag.rules").read_text() == TAG
    press(page, "New")
    page.get_by_label("Name").fill("Swift")
    pick(page, "Kind", "Trait")
    press(page, "Start")
    expect(editor(page)).to_contain_text("trait swift")
    expect(page.get_by_role("dialog")).to_have_count(0)
    write(page, 'trait swift "Swift":\n  on my lun')
    page.keyboard.press("Control+Space")
    page.get_by_role("option", name="lunge").click()
    page.keyboard.insert_text(': +2\ntest "wrong":\n  given runner\n  expect runner.breath is 9\n')
    expect(card(page, "Tests")).to_contain_text("Failed: wrong")
    expect(card(page, "Verdict")).to_contain_text("states no criteria")

    press(page, "Reference")
    page.get_by_label("Search").fill("lung")
    page.keyboard.press("Enter")
    expect(page.locator(".leaf")).to_contain_text("needs 4+")
    press(page, "Close")

    press(page, "Build")
    side = page.get_by_role("group", name="Side 2")
    press(side, "More")
    choose(side, "Set a number", "Breath")
    side.get_by_label("Breath").fill("1")
    press(page.get_by_role("group", name="Side 1"), "Add Chaser")
    choose(side, "Set a number", "Stride")
    side.get_by_label("Stride").fill("3d6 + 1")
    expect(page.locator(".written")).to_contain_text("(breath=1, stride=3d6+1)")
    side.get_by_label("Stride").fill("")
    lineup = "runner(swift), chaser vs 2 chaser(breath=1)"
    expect(page.locator(".written")).to_have_text(lineup)
    press(page, "Use this line-up")
    expect(card(page, "Odds")).to_contain_text("Compared with runner, chaser vs 2 chaser(breath=1)")

    fight = card(page, "Sample fight")
    expect(fight).to_contain_text(lineup)
    fight.get_by_role("button", name="Swift").first.click()
    expect_lit(page, "on my lunge: +2")
    fight.get_by_role("button", name="Lunge").first.click()
    expect(page.get_by_role("dialog").locator(".line-lit")).to_contain_text("roll lunge")
    press(page, "Edit this file")
    expect(editor(page)).to_contain_text("game tag")
    append(page, "\nrule slow:\n  on lunge: -1\n")
    expect(page.locator(".chart")).to_contain_text("As edited")

    enter(page, "runer vs chaser")
    expect(card(page, "Odds").get_by_role("alert")).to_contain_text("Did you mean runner?")


def test_slow_work_shows_progress_leaves_the_page_alive_and_can_be_cancelled(visit):
    page = visit()
    pick(page, "Game", "Hit Die")
    expect(editor(page)).to_contain_text("ability my_ability")
    pick(page, "Mods", "Ranks")
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_have_count(0)
    expect(editor(page)).to_contain_text("follows ranks")
    horde = (f"monster beast_{n}:\n  die d8\n  hp {n + 20}\n  has in_back\n" for n in range(20))
    append(page, "".join(horde))
    verdict = card(page, "Verdict")
    expect(card(page, "In plain English")).to_contain_text("Beast 0")
    expect(verdict.locator(".step")).to_contain_text(re.compile("Trying|Judged"))
    expect(verdict.get_by_role("progressbar")).to_be_visible()

    press(verdict, "Cancel")
    expect(verdict.locator(".step")).to_have_text("Cancelled")
    press(verdict, "Run again")
    expect(verdict.get_by_role("progressbar")).to_be_visible()
    append(page, "monstr")
    expect(page.locator(".summary")).to_have_text("1 error")
    expect(verdict.get_by_role("progressbar")).to_be_hidden()


def test_the_cookbook_and_a_new_file_by_keyboard_alone(visit, folder):
    page = visit()

    def tab_to(name, key="Tab"):
        target = page.get_by_role("button", name=name, exact=True)
        for _ in range(60):
            page.keyboard.press(key)
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
        raise AssertionError(f"The keyboard does not reach {name}")

    tab_to("Cookbook")
    expect(page.get_by_label("Search")).to_be_focused()
    page.keyboard.type("evil eye\n")
    expect(page.locator(".leaf .name")).to_have_text("Evil Eye")
    tab_to("Open a copy")
    expect(editor(page)).to_contain_text("ability evil_eye")
    expect(page.get_by_role("dialog")).to_have_count(0)

    tab_to("New")
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type("Iron Will\n")
    expect(editor(page)).to_contain_text('iron_will "Iron Will"')
    expect(page.get_by_role("dialog")).to_have_count(0)
    editor(page).press("Escape")
    tab_to("Save", "Shift+Tab")
    expect(page.locator(".saved")).to_have_text("Saved")
    assert [path.name for path in folder.iterdir()] == ["iron_will.rules"]

    page.set_viewport_size({"width": 768, "height": 1024})
    for part in (editor(page), page.locator(".strip"), page.get_by_label("Light or dark")):
        expect(part).to_be_in_viewport(ratio=0.5)


def test_what_users_write_stays_text_and_files_stay_in_the_folder(visit, folder):
    markup = "<b id=bold>x</b> **y** ${1} </script>"
    (folder / "tag.rules").write_text(TAG.replace('"Tag"', f'"{markup}"').replace("Runner", markup))
    page = visit()
    expect(page.locator(".game")).to_contain_text(markup)
    test = f'test "{markup}":\n  given runner\n  expect runner.breath is 2\n'
    write(page, f'# {markup}\ntrait odd "{markup}":\n  on my lunge: +1\n{test}')
    for title in ("In plain English", "Odds", "Tests", "Sample fight"):
        expect(card(page, title)).to_contain_text(markup)
    append(page, f'trait "\U0001f3b2{markup}" \U0001f3b2')
    expect(page.locator(".problem").first).to_be_visible()
    assert page.locator("#bold").count() == 0

    choose(page, "More", "Save as")
    for name, refusal in (("../out", "not a plain name"), ("tag", "there already")):
        page.get_by_label("File name").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(refusal)
    assert not (folder.parent / "out.rules").exists()
