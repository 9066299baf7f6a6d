import re
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest

import houserule
from houserule.api.files import SHIPPED, mods_of
from houserule.api.game import rules_in
from houserule.book import rulebook
from houserule.dsl.analysis.yardsticks import yardsticks
from support import part_of, run, text

TABLE = """
    mod ours "Our Table" for hitdie
    # Orcs fell too fast.
    change monster orc:
      hp 8
    change roll to_hit, needs 3+
    change stat soldiers: 4
    remove ability intimidate
    replace ability quick:
      priority +2
    monster troll like orc:
      ability knitting:
        before my turn: heal me by 2
"""
HOSTILE = "</style><script>alert(1)</script><img src=x onerror=y> & ']]>"


class Page(HTMLParser):
    """The book as a browser's parser takes it."""

    def __init__(self, html):
        super().__init__()
        self._tree = TreeBuilder()
        self.feed(html)
        self.root = self._tree.close()

    def handle_starttag(self, name, attributes):
        self._tree.start(name, dict(attributes))
        if name == "meta":
            self._tree.end(name)

    def handle_endtag(self, name):
        self._tree.end(name)

    def handle_data(self, data):
        self._tree.data(data)

    def article(self, anchor):
        (found,) = (a for a in self.root.iter("article") if a.findall(f".//*[@id='{anchor}']"))
        return found

    def chapter_of(self, anchor):
        (found,) = (s for s in self.root.iter("section") if s.findall(f".//*[@id='{anchor}']"))
        return words(found.find(".//h2"))


def words(element):
    return "".join(element.itertext())


def each(element, name):
    return [words(found) for found in element.iter(name)]


def book(game, *mods):
    return Page(rulebook(houserule.load(game, mods)))


@pytest.fixture(scope="module")
def ours():
    later = "mod later for hitdie, follows ours\nchange monster troll:\n  armor 2\n"
    return book("hitdie", text(TABLE), text(later, "later.rules"), "odd_dice")


def test_a_creature_has_a_card_with_its_numbers_and_its_abilities(ours):
    card = ours.article("monster-giant")
    assert dict(zip(each(card, "dt"), each(card, "dd"), strict=True))["Hit points"] == "10"
    assert "Sweeping Blow. After you drop an enemy" in words(card)
    assert "House rule" not in words(card)
    assert "Monsters" in ours.chapter_of("monster-giant")


def test_what_is_changed_stays_in_its_place_and_shows_what_it_was(ours):
    orc, to_hit = ours.article("monster-orc"), ours.article("roll-to_hit")
    assert (each(orc, "ins"), each(orc, "del")) == (["8"], ["6"])
    assert "changed by Our Table. Orcs fell too fast." in words(orc)
    assert each(to_hit, "ins") == ["It succeeds on 3 or more."]
    assert each(to_hit, "del") == ["It succeeds on 4 or more."]
    assert "Before the change: An attack hits on 4 or more." in words(to_hit)
    assert "Classes" in ours.chapter_of("ability-quick")
    assert "changed by Odd Dice" in words(ours.article("ladder-ladder"))


def test_a_change_to_a_kind_is_in_the_numbers_of_its_creatures():
    page = book("hitdie", text("mod tough for hitdie\nchange kind monster:\n  armor +1\n"))
    orc = page.article("monster-orc")
    assert (each(orc, "ins"), each(orc, "del")) == (["2"], ["1"])
    assert "changed by Tough" in words(orc)


def marks(element):
    return [words(p) for p in element.iter("p") if p.get("class") == "mark"]


def outdated(element):
    return [words(span) for span in element.iter("span") if span.get("class") == "outdated"]


@pytest.fixture(scope="module")
def deadly():
    rules = """
        mod deadly "Deadly" for chits
        change stat lethal_injuries: 3
        remove strength grudge
        veto weapon_master "Too dull."
        approve die_hard "It was earned."
        # It was too weak.
        replace strength keen_edge:
          on my battle: injury needs 2 less
        change roll battle: d8
    """
    return book("chits", text(rules))


def test_a_change_is_marked_on_every_creature_that_it_reaches_by_way_of_other_stats():
    rules = """
        game g
        pool life: 3
        stat size: 2
        stat bulk: my size * 2
        state standing if it.life > 0
        creature ox:
          life = 1 + my bulk
    """
    page = book(text(rules, "g.rules"), text("mod m for g\nchange stat size: 3\n"))
    ox = page.article("creature-ox")
    assert (each(ox, "ins"), each(ox, "del")) == (["7"], ["5"])
    assert marks(ox) == ["House rule changed by M"]


def test_a_changed_ability_is_marked_on_the_card_of_whoever_has_it():
    rules = """
        mod ours for hitdie
        # Once was not enough.
        change action fire_breath, twice per fight
        monster wyrm:
          has fire_breath
    """
    page = book("hitdie", text(rules))
    for card in map(page.article, ("monster-dragon", "monster-wyrm")):
        assert each(card, "ins") == ["Twice per fight, as an action, you may do this:"]
        assert each(card, "del") == ["Once per fight, as an action, you may do this:"]
        assert marks(card)[0] == "House rule Fire Breath: changed by Ours. Once was not enough."


def test_each_mod_is_credited_with_its_own_changes():
    tough = text("mod tough for hitdie\nrule hides:\n  armor +1 if I am npc\n", "tough.rules")
    big = text("mod big for hitdie\nchange pool hp: 9\nremove monster giant\n", "big.rules")
    page = book("hitdie", tough, big)
    assert marks(page.article("monster-orc")) == ["House rule changed by Tough"]
    assert marks(page.article("extra-soldier")) == ["House rule changed by Big"]
    assert marks(page.article("class-thief")) == marks(page.article("tag-npc")) == []


def test_a_ruling_that_still_holds_is_not_called_out_of_date(ours):
    assert outdated(ours.article("ability-lead")) == []
    page = book("hitdie", text("change event harm:\n  wound target by amount - armor\n"))
    assert outdated(page.article("event-harm")) == [
        "[Before the change: Ruling: neither the armor nor the damage goes under 0.]"
    ]


def test_a_description_that_a_change_elsewhere_made_false_says_so(deadly):
    assert outdated(deadly.article("strength-die_hard")) == [
        "[Before the change: It takes five injuries to kill you.]"
    ]
    assert outdated(deadly.root) == [
        "[Before the change: Every roll is one d6.]",
        "[Before the change: It takes five injuries to kill you.]",
        "[Before the change: Three injuries kill you.]",
    ]


def test_removing_one_option_of_a_whole_kind_changes_no_creature(deadly):
    assert marks(deadly.article("unit-pc")) == marks(deadly.article("kind-unit")) == []


def test_a_ruling_is_on_the_card_that_it_is_about(deadly):
    vetoed = deadly.article("strength-weapon_master")
    assert marks(vetoed) == ["House rule vetoed by Deadly. Too dull."]
    assert "removed" in vetoed.get("class") and "add 1" not in words(vetoed)
    assert "approved by Deadly. It was earned." in words(deadly.article("strength-die_hard"))
    assert "Vetoes Weapon Master." in words(deadly.root.find(".//*[@id='house-rules']"))


def test_what_the_game_itself_approves_is_no_house_rule():
    rules = """
        game g
        pool life: 3
        state standing if it.life > 0
        trait tough: life +1
        trait mighty: life +9
        approve tough "It is ours."
        veto mighty "Too much."
    """
    assert marks(book(text(rules, "g.rules")).root) == [
        "House rule vetoed by the referee. Too much."
    ]


def test_a_vetoed_option_is_not_offered_as_the_others_are():
    fighter = book("hitdie", text('veto lead "No armies."')).article("class-fighter")
    assert "Intimidate or Lead (vetoed)." in words(fighter)


def test_the_comment_above_a_replace_is_its_reason(deadly):
    card = deadly.article("strength-keen_edge")
    assert marks(card) == ["House rule changed by Deadly. It was too weak."]
    assert not [p for p in card.iter("p") if p.get("class") == "about"]


def test_players_are_not_shown_the_yardsticks(deadly):
    assert not re.search("Yardstick|Flat [+-]|Ritual|Merciless|panel", words(deadly.root))
    assert "add 1 to the roll" in words(deadly.article("criteria-strength"))


def test_a_ceiling_that_is_played_with_stays_in_the_book():
    rules = """
        game g
        pool life: 3
        state standing if it.life > 0
        kind knack like trait
        kind gear like trait
        kind measure like trait
        creature hero
        knack tough: life +1
        gear cloak: life +2
        measure mighty: life +3
        criteria knack:
          ceiling tough
          holder "hero(cloak)"
          panel "holder vs hero"
        criteria creature:
          ceiling mighty
          panel "holder vs hero"
    """
    titles = each(book(text(rules, "g.rules")).root, "h4")
    assert {"Tough", "Cloak", "Mighty", "Measure"} & set(titles) == {"Tough", "Cloak"}


def test_a_trait_with_values_is_on_the_card_and_links_to_one_entry():
    rules = """
        game beasts
        tags fire, cold
        pool life: 6
        state standing if it.life > 0
        event hurt by amount: take amount from target.life
        trait resist(sort) "{sort} Resistance":
          before hurt against me if sort: halve amount
        creature golem:
          has resist(fire), resist(cold)
        table rank:
          1 to 4: 2
          5 to 8: 2d6
    """
    page = book(text(rules, "beasts.rules"))
    golem = page.article("creature-golem")
    assert "Cold Resistance. When anyone is about to hurt you, if it is tagged cold" in words(golem)
    assert {link.get("href") for link in golem.iter("a")} == {"#trait-resist"}
    assert "differ in the sort" in words(page.article("trait-resist"))
    assert each(page.article("roll-rank"), "td") == ["1\u20134", "2", "5\u20138", "2d6"]


def test_a_change_is_marked_wherever_it_shows(ours):
    assert "changed by Our Table" in words(ours.article("ability-lead"))
    assert each(ours.article("class-fighter"), "ins") == ["one of Break Stuff or Lead."]


def test_what_is_added_or_removed_says_by_whom(ours):
    assert "added by Our Table, changed by Later" in words(ours.article("monster-troll"))
    assert "Our Table" in ours.chapter_of("ability-knitting")
    gone = words(ours.article("ability-intimidate"))
    assert "removed by Our Table" in gone and "you may" not in gone
    assert "Removes Intimidate." in words(ours.root.find(".//*[@id='house-rules']"))


def test_a_mod_that_only_adds_marks_nothing_of_the_games_own():
    rules = "stat luck: 0\nmonster imp, undead:\n  luck 2\nability zap, spell:\n  action: eat"
    marks = [p for p in book("hitdie", text(rules)).root.iter("p") if p.get("class") == "mark"]
    assert [words(mark) for mark in marks] == ["House rule added by Homebrew"] * 3


def test_a_table_is_a_table_and_a_changed_row_is_marked():
    page = book("chits", text('change table battle:\n  3: guard "a guard"'))
    rows = [(each(row, "td"), each(row, "del")) for row in page.article("roll-battle").iter("tr")]
    assert (["5", "A maiming blow"], []) in rows
    assert (["3\u20134", "An injury"], ["3\u20134", "An injury"]) in rows


def test_a_mod_can_add_to_a_chapter_or_bring_its_own():
    rules = 'chapter 4 "Monsters"\nmonster imp\nchapter 3 "Pets"\nmonster cat\n'
    page = book("hitdie", text(rules))
    assert page.chapter_of("monster-imp") == page.chapter_of("monster-orc")
    assert page.chapter_of("monster-cat").startswith("4 Pets")


def test_narration_is_left_out_unless_it_is_the_whole_rule():
    page = book("hitdie", "game_names")
    assert "puts on a bandage" not in words(page.article("action-bandage"))
    assert "Tonight" in words(page.article("action-name_the_game"))


def test_whatever_users_write_stays_text():
    rules = f"""
        # {HOSTILE}
        game g "{HOSTILE}"
        chapter 1 "{HOSTILE}"
        pool wind "{HOSTILE}": 2
        state standing if it.wind > 0
        creature c "{HOSTILE}":
          note "{HOSTILE}"
        roll r: d2
        table r:
          1 to 2: "{HOSTILE}"
    """
    page = book(text(rules, "g.rules"), text(f'mod m "{HOSTILE}" for g\ntrait t "{HOSTILE}"'))
    assert not {"script", "img"} & {element.tag for element in page.root.iter()}
    assert each(page.root, "h1") == each(page.root, "title") == [HOSTILE]
    assert "<" not in page.root.find(".//style").text


EVERY_BOOK = [
    (game, mods)
    for game in houserule.games()
    for mods in ([], *([mod] for mod in part_of(mods_of(SHIPPED / game), 3)))
]


@pytest.mark.parametrize(("name", "mods"), EVERY_BOOK, ids=str)
def test_a_book_has_everything_in_it_and_needs_nothing_else(name, mods):
    game = houserule.load(name, mods)
    html = rulebook(game)
    page = Page(html).root
    anchors = [element.get("id") for element in page.iter() if element.get("id")]
    assert len(anchors) == len(set(anchors))
    assert {link.get("href") for link in page.iter("a")} <= {f"#{each}" for each in anchors}
    assert not re.search(r"<script|<link|src=|url\(|@import", html)
    ruleset = rules_in(game)
    declared = [*ruleset.bundles.values(), *ruleset.events.values(), *ruleset.stores.values()]
    for thing in (each for each in declared if each.label.name not in yardsticks(ruleset)):
        if thing.label.span.text and not getattr(thing, "owner", ""):
            # One entry stands for all that is made from a trait with parameters.
            word = thing.family[1] if getattr(thing, "parameters", ()) else thing.label.word
            assert f"{word}-{thing.label.name.partition('(')[0]}" in anchors


def test_the_command_writes_the_page(tmp_path):
    ran = run("book", "chits", "--with", "skirmish", "-o", tmp_path / "ours.html")
    assert ran.status == 0 and "ours.html" in ran.out
    assert "changed by Skirmish" in (tmp_path / "ours.html").read_text(encoding="utf-8")
    assert each(Page(run("book", "duel", "-o", "-").out).root, "h1") == ["Duel"]


@pytest.mark.parametrize(
    ("name", "said"),
    [("ours.pdf", "print it"), ("ours.rules", "ours.html"), ("no/ours.html", "cannot be written")],
)
def test_a_wrong_place_for_the_page_is_refused(tmp_path, name, said):
    ran = run("book", "duel", "-o", tmp_path / name)
    assert ran.status == 2 and said in ran.err and not any(tmp_path.iterdir())


def test_faulty_rules_leave_the_last_book_alone(tmp_path):
    (tmp_path / "bad.rules").write_text("ability")
    (tmp_path / "ours.html").write_text("last")
    ran = run("book", "hitdie", "--with", tmp_path / "bad.rules", "-o", tmp_path / "ours.html")
    assert ran.status == 1 and (tmp_path / "ours.html").read_text() == "last"
