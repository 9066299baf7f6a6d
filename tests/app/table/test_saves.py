import errno
import io
import json
import os
import random
import shutil
from pathlib import Path
from unittest import mock

import pytest

from houserule import HouseruleError, UsageError
from houserule.api import save_file, saves
from houserule.api.campaign import Campaign
from support import run

KEPT = Path(__file__).parent / "saves"
SAVE = Path("save.json")
VENOM = "ability venom:\n  counter doses: 0\n  after my hit, optional: wound target by 1\n"


def characters(campaign):
    return {each.name: each for each in campaign.status().characters}


def test_a_version_1_save_of_hitdie_opens_and_plays_on():
    shutil.copy(KEPT / "hitdie_1.json", SAVE)
    with Campaign(save=SAVE) as campaign:
        party = characters(campaign)
        assert (campaign.question.who, campaign.question.name) == ("Ann", "powerful_swing")
        assert (party["Ann"].values["die"], party["Ann"].values["hunger"]) == ("d12", 1)
        assert party["Orc"].side == 0 and party["Giant"].values["armor"] == 1
        assert party["Mira"].durations == {"blessed": "until after fight"}
        campaign.send("dice 2 9")
        assert "2 and 9, best of two" in campaign.send("yes").story()
        assert "wins" in campaign.send("auto").story()
        for _ in range(4):
            campaign.undo()
        assert characters(campaign)["Giant"].values["armor"] == 2


def test_a_version_1_save_of_chits_opens_and_plays_on():
    shutil.copy(KEPT / "chits_1.json", SAVE)
    with Campaign(save=SAVE) as campaign:
        party = characters(campaign)
        assert party["Ann"].traits == ("brave",) and party["Ann"].values["chit"] == {"climb": 1}
        assert (campaign.question.who, campaign.question.name) == ("Bob", "flaw")
        campaign.send("glass jaw")
        assert characters(campaign)["Bob"].standing


@pytest.mark.parametrize("old", sorted(KEPT.glob("*_1.json")), ids=lambda path: path.name)
def test_a_version_1_save_becomes_version_2_with_its_next_line_and_loses_nothing(old):
    shutil.copy(old, SAVE)
    with Campaign(save=SAVE) as campaign:
        assert SAVE.read_bytes() == old.read_bytes()
        status, question = campaign.status(), campaign.question
        assert status.style == "tactics" and not campaign.game.mods.count("guided")
        campaign.send("note We go on.")
        campaign.undo()
    before, after = json.loads(old.read_text()), json.loads(SAVE.read_text())
    assert (before.pop("version"), after.pop("version")) == (1, 2)
    assert after | {"digest": ""} == before | {"digest": ""}
    with Campaign(save=SAVE) as campaign:
        assert (campaign.status(), campaign.question) == (status, question)


def test_all_that_version_2_adds_outlasts_reopening():
    with Campaign("hitdie", save=SAVE, seed=1, guided=True) as campaign:
        for line in (
            *('party fighter "Ann"', "ann carry rope", "give 5 gold to ann", "loot 2 gems"),
            *("note A storm.", "enemies good", "ambush bog troll(hp=9)"),
        ):
            campaign.send(line)
        was = campaign.status(), campaign.question, campaign.log()
        ending = campaign.send("auto").story()
        campaign.undo()
    with Campaign(save=SAVE) as campaign:
        assert (campaign.status(), campaign.question, campaign.log()) == was
        assert campaign.send("auto").story() == ending
    assert was[0].style == "good" and was[0].characters[0].things == {"rope": 1, "gold": 5}


def refused(play, *arguments):
    """The message, once it is known that the file is as it was."""
    before = SAVE.read_bytes()
    ran = play("party fighter", *arguments)
    assert ran.status == 2 and SAVE.read_bytes() == before
    return ran.err


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:300], "stops short at line"),
        (lambda text: text.replace('"seed":', "seed:"), "not JSON at line"),
        (lambda text: "", "is empty"),
        (lambda text: "Dear diary", "not a houserule campaign"),
        (lambda text: '{"a": ' + "[" * 100_000, "cannot be read as JSON"),
        (
            lambda text: text.replace('"version": 1', '"version": 3'),
            "newer houserule, in version 3",
        ),
        (lambda text: text.replace('"kind"', '"kynd"', 1), "`now.creatures[0].kind` is missing"),
        (lambda text: text.replace('"slot": 1', '"slot": "1"', 1), "should be a whole number"),
        (lambda text: text.replace('"hunger": 1', '"hunger": "d4"', 1), "the rules want a number"),
        (lambda text: text.replace('e": "Mira"', 'e": "Ann"', 1), "2 creatures are called Ann"),
    ],
)
def test_a_damaged_or_newer_file_is_explained_and_left_alone(play, spoil, message):
    SAVE.write_text(spoil((KEPT / "hitdie_1.json").read_text()))
    assert message in refused(play, "hitdie")


def test_no_value_in_a_save_can_crash_the_program():
    chance, whole = random.Random(1), json.loads((KEPT / "hitdie_1.json").read_text())
    whole.pop("undo")

    def places(value):
        keys = value if isinstance(value, dict) else range(len(value))
        for key in keys:
            yield value, key
            yield from places(value[key]) if isinstance(value[key], dict | list) else ()

    outcomes = set()
    for home, key in chance.sample(list(places(whole)), 30):
        old, home[key] = home[key], chance.choice([None, -1, 10**30, "x", [], {}, [[]], 2.5, 3])
        SAVE.write_text(json.dumps(whole))
        home[key] = old
        try:
            with Campaign(save=SAVE) as campaign:
                outcomes.add(bool(campaign.status().characters))
        except HouseruleError:
            outcomes.add("refused")
    assert {True, "refused"} <= outcomes


def test_the_wrong_game(play):
    play("party pc", "chits")
    assert "a campaign of chits, not of hitdie" in refused(play, "hitdie")


def test_what_no_longer_fits_is_listed(play):
    Path("own.rules").write_text(f"{VENOM}monster troll like orc\n")
    play("party fighter(venom, doses=2), troll", "hitdie", "--with", "own.rules")
    Path("own.rules").write_text("ability venoms:\n  armor +1\n")
    message = refused(play)
    assert "Fighter has the trait `venom`, which the rules do not have (is it `venoms`" in message
    assert "`venom.doses`" in message and "Troll is of the kind `troll`" in message


def test_things_are_kept_by_name_so_edits_reach_them(play):
    Path("own.rules").write_text(f"{VENOM}monster troll like orc\n")
    play("party fighter(venom, doses=2, hp=7), troll", "hitdie", "--with", "own.rules")
    edited = (
        f"counter first: 0\nmonster troll like orc:\n  hp 9\nability other:\n  armor +1\n{VENOM}"
    )
    Path("own.rules").write_text(edited)
    out = play("").out
    assert "rules have changed" in out and "hp 7/8" in out and "doses 2" in out and "hp 9/9" in out


def test_rules_edited_in_the_middle_of_a_turn(play):
    Path("own.rules").write_text(VENOM)
    script = (
        "party orc(venom)\ndice typed\nfight giant\n6 1\nattack\nmelee\n5\nset giant armor 0\n3"
    )
    assert play(script, "hitdie", "--with", "own.rules").out.endswith("Use Venom? (yes/no)\n")
    Path("own.rules").write_text("ability venom:\n  on my damage: set die to d20\n")
    ran = play("status giant\n12")
    assert "no place for `3`" in ran.out and "Roll a d20" in ran.out and ran.status == 0
    assert "armor 0, hp 10/10" in ran.out and "Giant is dead" in ran.out


def test_a_folder_can_move_and_so_can_the_save_alone(play):
    Path("old/rules").mkdir(parents=True)
    Path("old/rules/game.rules").write_text("game g\npool life: 3\nstate standing if it.life > 0\n")
    Path("old/own.rules").write_text("creature hero\n")
    play("party hero", "old/rules", "--with", "old/own.rules", save="old/save.json")
    Path("old").rename("new")
    assert play("party hero", save="new/save.json").status == 0
    Path("new/save.json").rename(SAVE)
    assert "Hero 2" in play("").out
    Path("far").mkdir()
    Path("new/own.rules").rename("far/own.rules")
    assert "own.rules`, which is not there now" in refused(play)
    assert "Hero 2" in play("", "--with", "far/own.rules").out
    assert play("undo").status == 0


def test_a_second_console_is_turned_away(play):
    with Campaign("hitdie", save=SAVE):
        os.symlink(SAVE, "link.json")
        assert "open in another console" in refused(play, "hitdie")
        assert "open in another console" in play("", save="link.json").err
    assert play("party elf", save="link.json").status == 0 and Path("link.json").is_symlink()


def test_an_edit_behind_the_consoles_back_is_not_overwritten():
    with Campaign("duel", save=SAVE) as campaign:
        SAVE.write_text("mine")
        with pytest.raises(UsageError, match="changed by another program"):
            campaign.send("party duellist")
    assert SAVE.read_text() == "mine"


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_full_disk_undoes_the_command_and_loses_nothing(monkeypatch, call):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Campaign("duel", save=SAVE) as campaign:
        campaign.send("party duellist")
        before = SAVE.read_bytes()
        with monkeypatch.context() as patch, pytest.raises(UsageError, match="No space left"):
            patch.setattr(os, call, fail)
            campaign.send("set duellist dice 1")
        assert SAVE.read_bytes() == before and not Path(".save.json.new").exists()
        assert characters(campaign)["Duellist"].values["dice"] == 3
        campaign.send("set duellist dice 2")
    assert '"dice": 2' in SAVE.read_text()


def test_undo_outlasts_reopening_and_is_bounded(play, monkeypatch):
    lines = "\n".join(f"set duellist dice max {number}" for number in range(4, 124))
    play(f"party duellist\n{lines}", "duel")
    assert len(json.loads(SAVE.read_text())["undo"]) == saves.MOST_UNDONE
    assert "dice 3/121" in play("undo 2\nstatus").out.partition("> status")[2]
    monkeypatch.setattr(save_file, "_MOST_UNDO_BYTES", 1_000)
    play("party duellist")
    assert len(json.dumps(json.loads(SAVE.read_text())["undo"])) < 1_100
    assert "nothing more to take back" in play("undo\n" * 20).err


def test_a_reload_says_what_it_rewrites_and_marks_what_is_told_again():
    quills = "ability quills:\n  after hit against me: wound actor by {}\n"
    Path("own.rules").write_text(quills.format(1))
    with Campaign("hitdie", ["own.rules"]) as campaign:
        for line in ("party thief(quills)", "dice typed", "fight 2 orc", "1", "6", "5", "2"):
            campaign.send(line)
        same = campaign.reload().story()
        assert "So far this turn:" in same and "already happened" not in same
        Path("own.rules").write_text(quills.format(6))
        assert "no longer holds: \"Thief's Quills: Orc 1 loses 1 hp" in campaign.reload().story()
        assert "So far this turn:" in campaign.undo().story()


def test_a_save_can_stand_in_place_of_the_game(play):
    play("party duellist", "duel")
    with mock.patch("sys.stdin", io.StringIO()):
        ran = run("play", str(SAVE))
    assert ran.status == 0 and "Duellist" in ran.out
