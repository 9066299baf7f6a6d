"""The Encounter page as a designer uses it."""

import re

import houserule
from needs import needs

needs("nicegui", "playwright")

from browsing import TAG, card, choose, enter, field, pick, press, save, write  # noqa: E402
from playwright.sync_api import expect  # noqa: E402

# The tactics take the wild lunge, which is the worse of the two.
WILD = """
action wild "Wild lunge" on standing enemy:
  if d6 is 6: take 1 from target.breath

tactics standard:
  auto wild
  auto chase

action breather "Breather", downtime:
  set my breath to 2
"""
GAME = f"{TAG}{WILD}"


def percent(share):
    return f"{share:.1%}"


def test_a_chain_is_clicked_together_and_played_in_each_style(visit, folder):
    (folder / "tag.rules").write_text(GAME)
    game, page = houserule.load(folder / "tag.rules"), visit("encounter")
    pick(page, "Game", "Tag (tag.rules)")
    expect(field(page)).to_have_value("runner vs chaser")
    for title, style in (("Tactics", "tactics"), ("Good play", "good"), ("Best play", "best")):
        odds = game.odds("runner vs chaser", play=(style, "tactics"), seed=1)
        expect(card(page, title).locator(".headline")).to_have_text(percent(odds.win[0]))
    expect(card(page, "Good play").locator(".advice").first).to_contain_text("Wild lunge")
    expect(card(page, "Best play")).to_contain_text(re.compile(r"\+\d\d\.\d points"))

    press(page.get_by_role("group", name="Side 1"), "More")
    press(page, "Add a later fight")
    press(page.get_by_role("group", name="Foes"), "Add Runner")
    pick(page, "Before it", "Breather")
    page.keyboard.press("Escape")
    chain = "2 runner vs chaser then breather then runner"
    expect(field(page)).to_have_value(chain)
    shares = [percent(stage.win) for stage in game.odds(chain, seed=1).stages]
    expect(card(page, "Tactics").get_by_role("table").first).to_contain_text(
        f"chaser{shares[0]}runner{shares[1]}"
    )

    page.reload()
    expect(field(page)).to_have_value(chain)
    page.set_viewport_size({"width": 375, "height": 553})
    expect(page.locator(".strip")).to_contain_text(shares[1])
    for part in (field(page), page.locator(".strip")):
        expect(part).to_be_in_viewport(ratio=0.95)
    enter(page, "runer vs chaser")
    expect(card(page, "Line-up").get_by_role("alert")).to_contain_text("Did you mean runner?")
    expect(card(page, "Tactics").locator(".card-body")).to_have_css("opacity", "0.4")


def test_homebrew_is_taken_from_the_editor_charted_and_tuned(visit, folder):
    (folder / "tag.rules").write_text(TAG)
    page = visit()
    write(page, 'creature ogre "Ogre":\n  breath 3\n')
    save(page)
    enter(page, "2 runner vs ogre")
    expect(card(page, "Sample fight")).to_contain_text("2 runner vs ogre")
    press(page, "Take it to the Encounter page")
    numbers = page.get_by_role("group", name="Vary a number")
    choose(numbers, "Ogre", "Breath")
    ranged = "2 runner vs ogre(breath=1..6)"
    expect(field(page)).to_have_value(ranged)
    game = houserule.load(folder / "tag.rules", folder / "ogre.rules")
    shares = [percent(row.odds.win[0]) for row in game.sweep(ranged)]
    expect(card(page, "Range").locator(".cell .figure")).to_have_text(shares)
    expect(card(page, "Range").locator(".chart svg")).to_contain_text("123456")

    page.get_by_label("Side 1 should win").fill("55")
    value = game.tune(ranged, win=0.55).value
    expect(card(page, "Tuning")).to_contain_text(f"The nearest to 55% is ogre breath {value}")
    press(page, f"Use {value}")
    expect(field(page)).to_have_value(f"2 runner vs ogre(breath={value})")
    expect(card(page, "Tactics").locator(".headline")).to_have_text(shares[value - 1])

    page.get_by_label("Breath up to").fill(str(value + 1))
    expect(numbers).to_contain_text("For a grid")
    choose(numbers, "Runner", "How many")
    expect(card(page, "Range").locator(".grid .cell")).to_have_count(12)
    one = f"runner vs ogre(breath={value})"
    page.get_by_title(one, exact=True).click()
    expect(card(page, "Tactics").locator(".headline")).to_have_text(percent(game.odds(one).win[0]))

    (folder / "ogre.rules").write_text('creature ogre "Ogre":\n  breth 3\n')
    expect(card(page, "Line-up").get_by_role("alert")).to_contain_text("ogre.rules:2")


def test_slow_work_shows_progress_and_can_be_cancelled(visit):
    page = visit("encounter")
    pick(page, "Game", "Hit Die")
    expect(field(page)).to_have_value("fighter vs dragon")
    enter(page, "1..20 fighter, 9 wizard vs 21..40 giant")
    chart = card(page, "Range")
    expect(chart.locator(".step")).to_contain_text("Playing each line-up")
    expect(chart.get_by_role("progressbar")).to_be_visible()
    press(chart, "Cancel")
    expect(chart.locator(".step")).to_have_text("Cancelled")
    enter(page, "1..30 fighter vs 1..30 giant")
    expect(chart).to_contain_text("This stands for 900 line-ups")
