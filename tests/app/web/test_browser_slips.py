"""The Rules page under quick hands, second tabs, a lost server, small screens and keys alone."""

import re

from needs import needs

needs("nicegui", "playwright")

from browsing import (  # noqa: E402
    TAG,
    append,
    card,
    choose,
    editor,
    enter,
    field,
    open_file,
    pick,
    press,
    save,
    write,
)
from playwright.sync_api import expect  # noqa: E402

SWIFT = "trait swift:\n  on my lunge: +1\n"
# As in a tab that is too busy to have heard of another's typing yet.
DEAFEN = "addEventListener('storage', (event) => event.stopImmediatePropagation(), true)"


def with_swift_open(visit, folder):
    (folder / "tag.rules").write_text(TAG)
    (folder / "swift.rules").write_text(SWIFT)
    page = visit()
    open_file(page, "swift.rules")
    expect(card(page, "In plain English")).to_contain_text("add 1")
    return page


def test_a_picked_mod_is_in_every_tab_and_its_unsaved_changes_are_told_of(visit, folder):
    (folder / "hard.rules").write_text("mod hard for tag\nchange roll lunge, needs 5+\n")
    page = with_swift_open(visit, folder)
    pick(page, "Mods", re.compile("hard"))
    expect(editor(page)).to_contain_text("mod swift for tag, follows hard")
    page.keyboard.press("Escape")
    other = visit()
    expect(other.locator(".mods")).to_contain_text("hard")
    open_file(other, "hard.rules")
    append(other, "# more\n")
    expect(page.get_by_role("log")).to_contain_text("hard.rules has unsaved changes")
    save(other)
    expect(page.get_by_role("log", include_hidden=True)).to_be_empty()


def test_typing_survives_a_change_on_disk_that_another_tab_sees_first(visit, folder):
    page = with_swift_open(visit, folder)
    page.context.add_init_script(DEAFEN)
    other = visit()
    expect(editor(other)).to_contain_text("swift")
    append(page, "# mine\n")
    (folder / "swift.rules").write_text(f"{SWIFT}# theirs\n")
    expect(editor(other)).to_contain_text("# theirs")
    expect(card(other, "Odds")).to_have_attribute("data-state", "done")
    expect(page.get_by_role("alert")).to_contain_text("was changed elsewhere")
    expect(page.locator(".saved")).to_have_text("Unsaved changes")
    page.reload()
    expect(editor(page)).to_contain_text("# mine")


def test_two_tabs_stay_together_through_a_first_save_and_a_new_name(visit, folder):
    (folder / "tag.rules").write_text(TAG)
    page = visit()
    write(page, SWIFT)
    other = visit()
    expect(editor(other)).to_contain_text("swift")
    save(page)
    expect(other.get_by_title("Open a file")).to_contain_text("swift.rules")
    append(other, "# mine\n")
    expect(editor(page)).to_contain_text("# mine")

    choose(page, "More", "Rename")
    enter(page, "quick", "File name")
    expect(other.get_by_title("Open a file")).to_contain_text("quick.rules")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert sorted(path.name for path in folder.iterdir()) == ["quick.rules", "tag.rules"]
    other.close()
    choose(page, "More", "Delete")
    press(page, "Delete")
    expect(page.get_by_title("Open a file")).to_contain_text("my_trait.rules")
    assert [path.name for path in folder.iterdir()] == ["tag.rules"]


def test_a_check_that_lands_leaves_a_half_typed_line_up_alone(visit, folder):
    page = with_swift_open(visit, folder)
    expect(field(page)).to_have_value("runner(swift) vs chaser")
    field(page).fill("2 runner vs cha")
    (folder / "swift.rules").write_text(SWIFT.replace("swift", "fleet"))
    expect(card(page, "Sample fight")).to_contain_text("runner(fleet) vs chaser")
    page.keyboard.type("ser\n")
    expect(card(page, "Sample fight")).to_contain_text("2 runner vs chaser")


def test_build_opens_once_on_what_was_just_typed_and_keeps_its_button_in_reach(visit, folder):
    page = with_swift_open(visit, folder)
    field(page).fill("runer, chaser, runner(swift), chaser, runner vs 2 chaser")
    page.get_by_role("button", name="Build").dblclick()
    expect(page.locator(".written")).to_have_text(re.compile(r"^runner, chaser, .* vs 2 chaser$"))
    expect(page.get_by_role("dialog")).to_contain_text("It is taken to be")
    page.mouse.click(5, 400)
    press(page.get_by_role("group", name="Side 2"), "More")
    expect(page.locator(".written")).to_contain_text("vs 3 chaser")
    use = page.get_by_role("button", name="Use this line-up")
    expect(use).to_be_in_viewport(ratio=1)
    use.click()
    expect(field(page)).to_have_value(re.compile("vs 3 chaser"))
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_verdict_leads_to_its_fight_can_be_overruled_and_fades_with_no_server(context, serving):
    page = context.new_page()
    with serving() as server:
        page.goto(server.address)
        expect(page.locator(".summary")).to_have_text("No problems")
        write(page, "strength brute:\n  on my battle: +2\n")
        verdict = card(page, "Verdict")
        expect(verdict.locator(".titled")).to_contain_text("RejectBrute")
        expect(verdict.locator(".worth")).to_contain_text("Worth on the panel")
        lineup = re.search(r'In "(.*brute.*)", its side wins', verdict.inner_text())[1]
        assert f"houserule odds chits '{lineup}' --with" in verdict.text_content()
        press(verdict, "Play that line-up")
        expect(field(page)).to_have_value(lineup)

        press(verdict, "Approve it anyway\u2026")
        enter(page, 'A "gift"', "Reason")
        expect(editor(page)).to_contain_text("approve brute \"A 'gift'\"")
        expect(verdict.locator(".titled")).to_contain_text("AcceptBrute")
        enter(page, "pc(level=2, die_hard)", "Judge it for")
        expect(verdict).to_contain_text("die_hard")
        expect(verdict.locator(".card-body")).to_have_css("opacity", "1")
    append(page, "# more\n")
    for part in (verdict.locator(".card-body"), page.locator(".gist").first):
        expect(part).to_have_css("opacity", "0.4")


def test_a_mod_with_no_tests_shows_no_failure_and_the_reference_finds_titles(visit, folder):
    test = 'test "a 3 misses":\n  given runner vs chaser\n  dice 3\n  runner does chase chaser\n'
    (folder / "tag.rules").write_text(
        TAG.replace('"Lunge"', '"Wild grab"').replace("roll lunge ", "# To catch.\nroll lunge ")
        + f"{test}  expect chaser.breath is 2\n"
    )
    page = visit()
    write(page, "change roll lunge, needs 3+\n")
    tests = card(page, "Tests")
    tests.get_by_text("written for the rules without it").click()
    expect(tests).to_contain_text(re.compile(r"Outdated: a 3 misses\s*tag\.rules:\d+"))
    expect(page.locator(".gist", has_text="Tests")).to_have_text("Testsnone")

    press(page, "Reference")
    page.get_by_label("Search").fill("wild gr")
    expect(page.locator(".item:visible .name")).to_have_text(["lunge"])


def test_a_phone_shows_the_line_and_its_problem_and_keys_can_leave_the_editor(visit, folder):
    page = with_swift_open(visit, folder)
    for width, height in ((390, 720), (360, 640), (375, 553)):
        page.set_viewport_size({"width": width, "height": height})
        write(page, "\n" * 30 + f"trait swift:\n  on my lung: +{width}")
        expect(page.locator(".line-error")).to_contain_text(f"+{width}")
        for part in (".line-error", ".problem .said"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
        assert page.locator(".writing .editor").bounding_box()["height"] > 150

    write(page, "trait swift:\n  on my lu")
    page.keyboard.press("Control+Space")
    expect(page.get_by_role("option", name="lunge")).to_be_visible()
    for key in ("Escape", "Shift+Tab"):
        page.keyboard.press(key)
    more = page.get_by_role("button", name="More")
    expect(more).to_be_focused()
    expect(more).to_have_css("box-shadow", re.compile("0px 0px 0px 4px"))
    assert editor(page).locator(".cm-line").last.text_content() == "  on my lu"
