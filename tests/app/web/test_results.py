"""What the cards beside the editor are given to show, worked out in this process."""

from pathlib import Path

import pytest

import houserule
from houserule.interpreter.judging.verdict import approval
from houserule.web.work import examples, lineups, quick_jobs, slow_jobs
from houserule.web.work.draft import Draft
from houserule.web.work.quick_jobs import examine, review
from needs import needs

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

PIT = """game pit
pool life: 3
state standing if it.life > 0
creature rat
kind knack like trait
event hurt by amount: take amount from target.life
roll snap: d6, needs 4+
action bite on standing enemy: if roll snap: hurt target by 1
knack keen: on my snap: +1
criteria knack:
  holder "rat"
  panel "holder vs rat"
test "a 3 misses":
  given rat vs rat
  dice 3
  rat_1 does bite rat_2
  expect rat_2.life is 3
"""


def for_pit(text):
    Path("pit.rules").write_text(PIT)
    return Draft("mine.rules", text, "./pit.rules")


def test_a_roll_in_the_sample_fight_leads_first_to_the_change_that_decided_it():
    draft = examples.started("mod", "Harsh", "hitdie", (), ())
    events = slow_jobs.fight(draft, "", 1).result.events
    first = next(each for each in events if "a hit" in each.text).rules[0]
    assert first.file == "harsh.rules"
    assert draft.text.splitlines()[first.line - 1] == "change roll to_hit, needs 3+"


def test_each_rule_of_an_ability_has_its_own_link():
    needs("nicegui")
    from houserule.web.page.findings import labels_of

    draft = for_pit("knack twice:\n  on my snap: +1\n  on my snap if my life > 0: +2\n")
    events = slow_jobs.fight(draft, "rat(twice) vs rat", 1).result.events
    rules = next(each.rules for each in events if "Twice" in each.text)
    mine = [each for each in rules if each.file == "mine.rules"]
    assert [each.line for each in mine] == [2, 3]
    assert list(labels_of(mine)) == ["Twice", "Twice, line 3"]


def test_a_description_that_a_change_made_false_is_not_given_as_true():
    draft = Draft("a.rules", "change roll to_hit, needs 3+\n", "hitdie")
    (reading,) = review(draft).readings
    listed = [e for g in quick_jobs.reference(draft) for e in g.entries if e.name == "to_hit"]
    assert "It succeeds on 3 or more." in [each.text for each in reading.rules]
    for entry in (reading.entry, *listed):
        assert entry.about == "[Before the change: An attack hits on 4 or more.]"
    assert quick_jobs.look_up(draft, listed[0]) == [reading]


def test_the_tests_that_a_mod_outdates_are_not_its_failures():
    tested = slow_jobs.tests(for_pit("change roll snap, needs 3+\n"))
    assert (tested.own, tested.near) == ((), ())
    assert [(each.file, each.passed) for each in tested.borrowed] == [("pit.rules", False)]


def test_a_rule_that_runs_away_leaves_the_other_verdicts_standing():
    echo = "knack echo:\n  after hurt, repeats: hurt actor by 0\n"
    found = slow_jobs.verdicts(for_pit(f"{echo}knack sly: on my snap: +1\ntrait odd\n"))
    assert [(each.name, each.verdict) for each in found.verdicts] == [
        ("echo", "reject"),
        ("sly", "accept"),
    ]
    assert found.left_out == ("Odd",)


def test_a_trait_is_judged_for_the_character_that_is_given():
    draft = for_pit("knack sly: on my snap if my life > 3: +1\n")
    (usual,), (given,) = (slow_jobs.verdicts(draft, who).verdicts for who in ("", "rat(life=6)"))
    assert (usual.win_change, "life=6" in given.worst_case.lineup) == (0, True)
    assert given.win_change > 0
    with pytest.raises(houserule.UsageError, match="`rat`"):
        slow_jobs.verdicts(draft, "rt")


def test_the_approval_that_is_offered_holds_for_a_trait_with_parameters():
    text = "knack sly(n): after hurt, repeats: hurt actor by 0 * n\ncreature fox:\n  has sly(2)\n"
    (before,) = slow_jobs.verdicts(for_pit(text)).verdicts
    (after,) = slow_jobs.verdicts(for_pit(text + approval(before.name, 'A "gift"'))).verdicts
    assert (before.name, before.verdict) == ("sly(2)", "reject")
    assert (after.verdict, after.ruling) == ("accept", "A 'gift'")


def test_items_and_creatures_get_verdicts():
    text = "item charm:\n  on my to_hit: +1\nmonster runt like goblin:\n  hp 1\n"
    found = slow_jobs.verdicts(Draft("a.rules", text, "hitdie"))
    assert [each.kind for each in found.verdicts if each.worst_case] == ["item", "monster"]


def test_the_builder_makes_room_for_a_strength():
    rules = Draft("a.rules", "", "chits").loaded
    assert (
        str(lineups.made_playable(rules, "pc(die_hard) vs npc")) == "pc(level=1, die_hard) vs npc"
    )


@pytest.mark.parametrize(
    ("typed", "start", "said"),
    [
        ("2 rat vs rat", "2 rat vs rat", ""),
        ("2 ratt(kean) vs rat", "2 rat(keen) vs rat", "It is taken to be"),
        ("((", "rat vs rat", "cannot be read"),
    ],
)
def test_the_builder_starts_from_what_was_meant(typed, start, said):
    found, remark = lineups.read_leniently(for_pit("").loaded, typed, "rat vs rat")
    assert (str(found), bool(remark)) == (start, bool(said))
    assert said in remark


def test_the_chart_rounds_as_the_table_does():
    needs("nicegui")
    from houserule.api import precision
    from houserule.web.page.chances import segment

    odds = for_pit("").loaded().odds("rat(life=14) vs rat(life=1)")
    assert segment(precision.interval(odds, odds.win[0]))["label"]["formatter"] == ">99.9%"


def test_no_message_names_a_flag():
    needs("nicegui")
    from houserule.web.page.widgets import without_flags

    own_criteria = for_pit("knack sly: on my snap: +1\nchange criteria knack:\n  leeway 90\n")
    with pytest.raises(houserule.UsageError) as several:
        slow_jobs.verdicts(own_criteria, "2 rat")
    (missing,) = examine(Draft("a.rules", "mod a for chits, follows zzz\n", "chits"))[1].diagnostics
    (referred,) = slow_jobs.verdicts(own_criteria).verdicts
    for message in (str(several.value), missing.hint, referred.reasons[0]):
        assert without_flags(message)
        assert "--" not in without_flags(message)
    assert without_flags("It is 0.5 off. A large --fights helps. So.") == "It is 0.5 off. So."
