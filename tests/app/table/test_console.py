import io
from pathlib import Path
from unittest import mock

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from houserule import RulesError
from houserule.api.campaign import Campaign
from houserule.interpreter.campaign.commands import COMMANDS
from houserule.table.keyboard import Keyboard, WordCompleter
from support import run


def test_a_faulty_line_is_named_and_the_others_count(play):
    ran = play("party fighter\n\n# A comment\nfihgt orc\nparty theef\nset fighter hp 2\n", "hitdie")
    assert ran.status == 2
    assert "line 4: error: There is no command, action or name `fihgt`" in ran.err
    assert "Did you mean `fight`?" in ran.err and "line 5: " in ran.err and "`thief`" in ran.err
    assert "hp 2/8" in play("status").out


def test_quit_ends_a_script(play):
    assert play("\ufeffparty duellist\r\nQUIT\r\nparty duellist\r\n", "duel").status == 0
    assert "Duellist 2" not in play("").out


def test_the_seed_decides_the_dice_however_often_the_save_is_reopened(play):
    whole = play("party 2 orc\nroll 9d20\nroll 9d20", "hitdie", "--seed", 4, save="a.json").out
    play("party 2 orc\nroll 9d20", "hitdie", "--seed", 4)
    later = play("roll 9d20", "hitdie", "--seed", 5).out
    assert later.splitlines()[-1] == whole.splitlines()[-1] != whole.splitlines()[-3]
    assert "keeps its seed" in later


def test_one_screen_has_the_order_the_state_the_durations_and_the_uses(play):
    out = play("party cleric, thief\nfight orc\ndice 2 3 1\nyes\nstatus", "hitdie").out
    screen = [" ".join(line.split()) for line in out.partition("> status\n")[2].splitlines()]
    assert screen[0] == "Round 1"
    assert screen[1].startswith("> 1 Thief hp 8/8, die d8") and "Blessed (until after" in screen[1]
    assert screen[3].startswith("2 Cleric") and screen[4] == "Blessings of Law 0/1 per day"
    assert screen[5].startswith("3 Orc enemy, hp 6/6")


def test_help_has_every_command_and_the_games_own_verbs(play):
    ran = play("party pc\nhelp\nhelp set\nhelp revive\nshow grudge\nodds npc", "chits")
    assert ran.status == 0 and all(command.form in ran.out for command in COMMANDS.values())
    assert "level_up NAME" in ran.out and "anyway" in ran.out and "chits/growth.rules" in ran.out
    assert "Exact" in ran.out or "bound" in ran.out


def test_rules_are_brought_in_edited_and_taken_out(play):
    Path("tough.rules").write_text("change class fighter:\n  armor 5\n")
    assert "armor 5" in play("party fighter\nwith ./tough.rules\nstatus", "hitdie").out
    with Campaign(save="save.json") as campaign:
        Path("tough.rules").write_text("change class fighter:\n  armour 6\n")
        with pytest.raises(RulesError, match="armour"):
            campaign.reload()
        assert campaign.status().characters[0].values["armor"] == 5
        Path("tough.rules").write_text("change class fighter:\n  armor 6\n")
        campaign.reload()
        assert campaign.status().characters[0].values["armor"] == 6
    assert "armor 3" in play("without tough\nstatus").out.partition("> status")[2]
    assert "armor 6" in play("undo\nstatus").out.partition("> status")[2]


def test_undo_leaves_a_mod_that_was_given_on_opening(play):
    play("party fighter\nparty thief", "hitdie")
    assert play("undo\nlevel up fighter lead", "--with", "advancement").status == 0


def test_undoing_no_lines_takes_none_back(play):
    assert "from 1" in play("party duellist\nundo 0", "duel").err
    assert "Duellist" in play("").out


def test_a_campaign_with_no_save_can_get_one():
    with mock.patch("sys.stdin", io.StringIO("party duellist\nsave later.json\nparty duellist")):
        ran = run("play", "duel")
    assert "not saved" in ran.out
    with Campaign(save="later.json") as campaign:
        assert len(campaign.status().characters) == 2


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-16", "\r\n"), ("utf-16-be", "\n"), ("utf-8", "\r"), ("cp1252", "\r\n")],
)
def test_a_script_is_read_however_it_was_saved(encoding, end):
    script = end.join(('party fighter "Zo\xeb"', "set zo\xeb hp 3", "")).encode(encoding)
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(script)))):
        assert run("play", "hitdie", "--save", "save.json").status == 0
    with Campaign(save="save.json") as campaign:
        (zoe,) = campaign.status().characters
    assert (zoe.name, zoe.values["hp"]) == ("Zo\xeb", 3)


def test_the_log_is_read_and_saved_as_an_account_of_the_evening(play):
    ran = play(
        """
        party fighter "Ann"
        note Last week.
        evening The *crypt*
        note The door is ajar.
        fight goblin
        auto
        give 9 gold to ann
        note A slip.
        undo
        log
        log tonight
        log all whole.txt
        log tonight
        """,
        *("hitdie", "--seed", 1),
    )
    shown = ran.out.partition("> log\n")[2]
    assert "The door is ajar." in shown and "Last week" not in shown and "A slip" not in shown
    account = Path("tonight.md").read_text()
    assert "## The \\*crypt\\*\n\n> The door is ajar.\n\n### Ann against Goblin." in account
    assert "Goblin is dead." in account and account.endswith("9 gold.\n")
    assert "Note: Last week." in Path("whole.txt").read_text()
    assert "line 13" in ran.err and "Give a new name." in ran.err


def test_only_a_new_campaign_at_a_keyboard_is_guided_unless_told(play):
    assert "+ guided" not in play("", "hitdie").out
    assert "+ guided" not in play("", "--guided").out
    assert "+ guided" in play("", "hitdie", "--guided", save="told.json").out
    assert "+ guided" in play("", save="told.json").out
    with (
        mock.patch("houserule.table.console.is_at_a_keyboard", return_value=True),
        mock.patch("houserule.table.keyboard.Keyboard") as keyboard,
    ):
        keyboard.return_value.read.side_effect = ["hint", "quit"]
        assert "+ guided" in play("", "hitdie", save="typed.json").out


def test_a_hint_is_printed_with_what_it_assumes(play):
    out = play("party duellist\nfight duellist\nhint", "duel", "--seed", 1).out
    assert "The chance to win after each answer" in out and "the tactics play everyone" in out


def completions(campaign, text):
    return [
        c.text for c in WordCompleter(campaign).get_completions(Document(text), CompleteEvent())
    ]


def test_completion_knows_what_fits():
    campaign = Campaign("hitdie", seed=1)
    assert completions(campaign, "party 2 gob") == ["goblin"]
    assert completions(campaign, "party fighter(eag") == ["eagle_eye"]
    campaign.send('party cleric "Old Mira"')
    assert completions(campaign, "old mira hea") == ["healing_magic"]
    assert completions(campaign, "set old_mira ar") == ["armor"]
    assert completions(campaign, "give gear to ") == ["old_mira"]
    for line in ("fight orc, goblin", "dice 6 1 1", "no", "wound orc by 6"):
        campaign.send(line)
    assert completions(campaign, "Attack ") == ["goblin", "melee", "ranged"]
    assert completions(campaign, "wou") == ["wound"]


def test_help_status_and_picks_explain_themselves(play):
    out = " ".join(play("party wizard\nhelp\nstatus wizard", "hitdie").out.split())
    assert "wound NAME by N Take hp away" in out
    assert "Spark 2/2 per fight" in out and "As usual: priority 0" in out
    assert "answer with its file" in play("party pc\nlevel_up pc", "chits", save="chits.json").out


def test_the_keyboard_has_the_history_of_earlier_evenings():
    campaign = Campaign("duel", seed=1)
    campaign.send("party duellist")
    campaign.send("fight duellist")
    with create_pipe_input() as keys, create_app_session(input=keys, output=DummyOutput()):
        keyboard = Keyboard(campaign, ["party duellist"])
        keys.send_text("status\r")
        assert keyboard.read() == "status"
        assert list(keyboard._session.history.load_history_strings()) == [
            "status",
            "party duellist",
        ]
        footer = "".join(text for _, text in keyboard._session.bottom_toolbar)
        assert footer == "Round 1 | Duellist dice 3/3 | Duellist 2 dice 3/3"


def test_a_question_says_what_its_rule_does_and_a_menu_is_spelt_out_once(play):
    out = play("new fighter Ann\nnote Later.\nok\nok\nparty cleric\nfight orc\n?", "hitdie").out
    assert out.count("roll twice and keep the better") == 2
    assert "1 powerful_swing   2 eagle_eye" in out.replace("\xa0", " ")
    assert "blessed" in out.rpartition("Use Blessings of Law? (yes/no)")[2]
