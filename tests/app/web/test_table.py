"""What the Table page asks of its workers. No browser is needed for that."""

import json
import random
import shutil
from pathlib import Path

import pytest

from houserule import Campaign, RulesError, UsageError
from houserule.web.folder import Folder
from houserule.web.table import hosting, jobs
from houserule.web.table.saves import SaveName, campaigns_in, free_name
from houserule.web.work.mirror import Mirror

OLD_SAVE = Path(__file__).parents[2] / "compatibility" / "1.0" / "saves" / "chits.json"
GLOOM = 'rule gloom "Gloom":\n  on any battle: -1\n'


class Table:
    """Runs each job as a worker does, in a copy of the folder's rules."""

    def __init__(self, root):
        self.root, self.file = root, root / "crypt.json"
        self.save = SaveName(Folder(root), self.file.name)
        self._mirror = Mirror(self.save.folder)

    def run(self, job, *arguments):
        self._mirror.refresh()
        return job(self.save, *arguments)

    def begin(self, game, *lines):
        self.run(jobs.begin, game)
        self.file.write_text(json.dumps(json.loads(self.file.read_text()) | {"seed": 1}))
        return self.say(*lines)

    @property
    def view(self):
        return self.run(jobs.look).view

    def say(self, *lines):
        return [self.run(jobs.say, self.view.stamp, line) for line in lines][-1]

    def refusal(self, line):
        before = self.file.read_bytes()
        with pytest.raises(UsageError) as caught:
            self.say(line)
        assert self.file.read_bytes() == before
        return str(caught.value)


@pytest.fixture
def table(tmp_path, monkeypatch):
    for name in ("home", "copy"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "copy")
    yield Table(tmp_path / "home")
    hosting.forget()


def labels(choices):
    return [each.label for each in choices]


@pytest.mark.parametrize(
    ("game", "party", "foes"),
    [
        ("hitdie", "fighter(lead), cleric(curses_of_chaos), thief", "2 goblin, orc"),
        ("chits", "2 pc", "2 npc"),
        ("srd5", "fighter, cleric, wizard", "2 goblin"),
    ],
)
def test_every_answer_that_is_offered_can_be_given(table, game, party, foes):
    chance, presses = random.Random(1), 0
    view = table.begin(game, f"party {party}", "dice players", f"fight {foes}").view
    while view.round is not None and presses < 25:
        offered = (*view.prompt.leading, *view.prompt.choices)
        assert len({*labels(offered)}) == len(offered)
        assert sum(each.is_suggested for each in offered) <= 1
        line = chance.choice([each.line for each in offered] or ["ok"])
        before, view, presses = view, table.say(line).view, presses + 1
        assert view.stamp != before.stamp
    assert presses > 5


def test_a_creature_is_shown_with_its_pools_statuses_and_uses(table):
    view = table.begin("srd5", 'party wizard "Zed"(hp=2)', "give poisoned to zed").view
    (zed,) = view.creatures
    assert (zed.pools, zed.statuses) == ((("hp 2/8", 0.25),), ("Poisoned (until after fight)",))
    assert zed.uses == (("slots 1: 2/2", True), ("Arcane Recovery 1/1 per long rest", True))
    prompt = table.say("fight ogre").view.prompt
    assert prompt.title == "Zed: Use Mage Armor?" and "slots" in prompt.about


def test_things_are_picked_up_and_put_down(table):
    table.begin("hitdie", 'party fighter "Brom"', "loot 3 torches and 20 gold")
    for label in ("Pick up torch", "Pick up 20 gold", "Pick up torch", "Put down torch"):
        (sheet,) = table.run(jobs.sheets, "brom")
        view = table.say(*(each.line for each in sheet.transfers if each.label == label)).view
    assert (view.creatures[0].things, view.remarks) == (("torch", "20 gold"), ("Loot: 2 torches",))


def test_a_hint_is_played_by_its_button(table):
    view = table.begin("chits", "party pc", "fight npc").view
    (best, _), *_ = table.run(jobs.hints, view.stamp)[0]
    assert best.label == "Attack: NPC"
    assert any("PC attacks NPC" in entry.text for entry in table.say(best.line).view.log)
    with pytest.raises(UsageError, match="moved on"):
        table.run(jobs.hints, view.stamp)


def test_a_line_from_a_tab_that_is_behind_does_nothing(table):
    seen = table.begin("chits", "party pc").view
    first, second = (table.run(jobs.say, seen.stamp, "loot 5 gold") for _ in range(2))
    assert (second.view, second.asides) == (first.view, (jobs.MOVED_ON,))
    assert table.view.remarks == ("Loot: 5 gold",)


def test_a_new_worker_shows_the_middle_of_a_turn_as_it_was(table):
    view = table.begin("hitdie", "party fighter", "dice typed", "fight orc", "8", "1", "ok").view
    view = table.say("7").view
    hosting.forget()
    assert view.is_waiting and table.view == view


def test_the_page_and_a_console_take_turns(table):
    table.begin("chits", 'party pc "Ann"', "dice typed", "fight npc", "attack npc")
    with Campaign(save=table.file) as console:
        console.send("1")
        assert "NPC's battle" in table.view.prompt.title
        assert "open in another console" in table.refusal("1")
    table.say("1")
    with Campaign(save=table.file) as console:
        assert (console.status().round, console.log()) == (2, table.view.log)
    assert "Ann's battle" in table.say("undo 2").view.prompt.title


def test_a_save_of_release_1_0_goes_on_in_the_page_and_is_not_guided(table):
    shutil.copy(OLD_SAVE, table.file)
    view = table.view
    assert table.file.read_bytes() == OLD_SAVE.read_bytes()
    assert view.creatures and not view.settings.is_guided
    assert table.say("note We go on.").view.creatures == view.creatures
    assert json.loads(table.file.read_text())["version"] == 2


def test_homebrew_is_brought_in_and_each_saved_change_counts(table):
    path = table.root / "gloom.rules"
    path.write_text(GLOOM)
    table.begin("chits", "party pc", "dice typed", "fight npc", "attack npc")
    (mod,) = (each for each in table.run(jobs.mods) if each.title == path.name)
    seen = table.say(mod.line).view
    assert "-1 will be added" in seen.prompt.title and seen.files == (path.name,)
    path.write_text(GLOOM.replace("-1", "-2 "))
    assert table.run(jobs.say, seen.stamp, "4").asides == (jobs.MOVED_ON,)
    assert "-2 will be added" in table.view.prompt.title
    with Campaign(save=table.file) as console:
        assert "-2 will be added" in console.question.prompt

    path.write_text(GLOOM.replace("battle", "batle"))
    with pytest.raises(RulesError, match="Did you mean `battle`"):
        table.run(jobs.look)
    table.run(jobs.open_without, *table.run(jobs.mods_named_in))
    assert "will be added" not in table.view.prompt.title


def test_no_line_reaches_a_file_outside_the_folder(table, tmp_path):
    (tmp_path / "gloom.rules").write_text(GLOOM)
    (table.root / "link.rules").symlink_to(tmp_path / "gloom.rules")
    table.begin("chits", "party pc")
    for line in ("with ../gloom.rules", f"with {tmp_path}/gloom.rules", "with link.rules"):
        table.refusal(line)
    for line in ("save ../copy.json", f"save {tmp_path}/copy.json", "save crypt"):
        table.refusal(line)
    command, rest = table.say("log ../account.md").asked
    assert (command, table.run(jobs.written_up, rest)[0]) == ("log", "account.md")
    assert {path.name for path in tmp_path.iterdir()} == {"home", "copy", "gloom.rules"}
    assert table.say("save second").view.name == "second.json"


def test_a_save_that_needs_rules_from_outside_is_left_to_the_console(table, tmp_path):
    (tmp_path / "gloom.rules").write_text(GLOOM)
    Campaign("chits", tmp_path / "gloom.rules", save=table.file).close()
    assert "outside the workbench's folder" in table.refusal("party pc")


def test_only_campaigns_are_listed_and_none_is_started_over_another_file(table):
    (table.root / "campaign.json").write_text('{"name": "Not ours"}')
    table.begin("chits", "party pc")
    folder = table.save.folder
    assert (campaigns_in(folder), free_name(folder)) == (["crypt.json"], "campaign 2")
    with pytest.raises(UsageError, match="is there already"):
        jobs.begin(SaveName.typed(folder, "campaign"), "chits")
