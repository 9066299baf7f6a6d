"""Completion, hover and definition, without the protocol. A `|` marks the cursor."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houserule.api.editing.discovery import Settings
from houserule.api.editing.files import GAMES
from houserule.api.editing.workspace import Workspace
from houserule.dsl.checker.expressions.values import FUNCTIONS
from houserule.dsl.checker.statements.verbs import VERBS
from houserule.dsl.editor import keyword_help
from support import ROOT

RULE = "ability a:\n  "
BODY = "ability a:\n  after my hit:\n    "
TEST = 'test "t":\n  given fighter, 2 goblins(hp=1) vs orc "Old Grub"\n  '
OMEN = "roll omen: d6\ntable omen:\n  1 to 3: poor\n  4 to 6: fair\n"
PROOF = "# Shrugs it off.\nability proof(sort):\n  before wound against me if sort: cancel\n"
SWING = "action swing(hurt) on standing enemy: wound target by hurt\n"
NIPS = (
    "monster rat:\n  action nip on standing enemy, deep = 1: wound target by deep\n"
    "monster asp:\n  action  nip on standing enemy, venom = 2: wound target by venom\n"
)
KEPT = "stat dmg: 2d6 + 1\nstat element: fire\npool slots(level): 2\ntable rank:\n  1 to 4: 2\n"


@pytest.fixture(scope="module")
def asking(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editing")

    def ask(feature, text, game="hitdie"):
        workspace, path = Workspace(Settings(game, folder=folder)), folder / "a.rules"
        before, _, after = text.partition("|")
        workspace.edit(path, before + after)
        if feature == "diagnostics":
            return workspace.diagnostics()[path]
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        return getattr(workspace, feature)(path, line, column)

    return ask


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("|", "ability monster test change rule", "after orc"),
        ("mod m for |", "hitdie chits", "orc"),
        ("mod m for hitdie, follows |", "odd_dice cookbook", "chits"),
        ("change |", "monster roll", "orc"),
        ("change monster |", "orc dragon", "fighter quick"),
        ("remove rule |", "aftermath", "orc"),
        ("monster m like |", "orc", "quick"),
        ("monster |", "", "orc me"),
        ("monster m, |", "undead", "stacks optional"),
        ("status s, |", "for stacks spell", "free"),
        ("status s, until after |", "turn fight day", "orc hp"),
        ("stat s: 0, |", "", "per shared once"),
        ("counter c: 0, |", "per shared", "optional"),
        ("action x on standing |", "enemy undead", "hp attack"),
        ("action x, |", "free costs melee", "stacks repeats"),
        ("action x on enemy where it.|", "hp side", "orc"),
        ("event e by force:\n  wound target by |", "force me target", "amount it"),
        (RULE + "|", "after on has armor cannot", "wound give"),
        (RULE + "after |", "my any hit enemy", "hp"),
        (RULE + "after my |", "hit attack turn damage", "orc hp enemy"),
        (RULE + "before my |", "hit", "damage"),
        (RULE + "after my hit |", "against if or", "attack"),
        (RULE + "on my |", "damage to_hit", "hit attack turn"),
        (RULE + "after my hit: cancel\n      on my |", "damage", "hp"),
        ("ability a: on my |", "damage", "hp"),
        ("ability a: after my wound: heal me by |", "amount source", "spare"),
        ("ability a: after my wound:\n  heal me by |", "amount", "spare"),
        ("status s, while |", "source", "for"),
        (RULE + "on my to_hit or |", "damage", "hit"),
        (RULE + "after hit against |", "me ally my", "hp"),
        (RULE + "after I gain |", "cursed hp status", "armor attack"),
        (RULE + "after this |", "begins ends", "hit"),
        (RULE + "after my hit if |", "melee target my not", "natural amount expect"),
        (RULE + "after my wound if |", "amount lost", "spare"),
        (RULE + "on my damage if |", "natural total", "amount"),
        (RULE + "on my to_hit if outcome is |", "success failure", "enemy"),
        (RULE + "after my hit if target is |", "undead standing cursed me", "attack"),
        (RULE + "after my hit if I have |", "quick item hp", "armor"),
        (RULE + "after my hit if during |", "attack", "hp"),
        (RULE + "after my hit, |", "optional first", "free melee stacks"),
        (RULE + "after my hit,\n      optional, once per |", "fight day", "orc"),
        (RULE + "pool mana: 2\n  after my hit, costs |", "mana hp", "armor"),
        (RULE + "after my hit: give |", "cursed", "orc hp every"),
        (RULE + "on my damage: |", "reroll needs", "play expect"),
        (RULE + "has quick, |", "lead", "optional orc"),
        (RULE + "cannot |", "attack gain", "hp"),
        (RULE + "cannot attack if |", "target chosen", "natural"),
        (RULE + "action, size = choose from 1 to 3: heal me by |", "size", "amount"),
        (BODY + "|", "wound give if say cancel", "reroll else expect"),
        (BODY + "if melee: cancel\n    |", "else", ""),
        (BODY + "give cursed to |", "target me every", "cursed"),
        (BODY + "give cursed to target, |", "for", "optional melee"),
        (BODY + "harm target by 1, |", "armor melee", "for"),
        (BODY + "wound every |", "standing enemy", "hp"),
        (BODY + "wound target by target.|", "hp armor die side", "orc attack"),
        (BODY + "wound target by my hp.|", "max base", "armor sides"),
        (BODY + "wound target by my die.|", "sides", "max"),
        (BODY + "wound target by max(1, |", "my target", "melee for"),
        (BODY + "let blow = roll damage\n    wound target by |", "blow", ""),
        (BODY + "let blow = roll damage\n    wound target by blow.|", "natural", "hp"),
        (BODY + "if melee:\n      let blow = 1\n    wound target by |", "target", "blow"),
        (BODY + "for one in every ally: heal |", "one", ""),
        (BODY + "if target passes |", "survival", "attack"),
        (BODY + "if the target fails a |", "survival", "attack"),
        (RULE + "after my melee |", "hit", "orc"),
        (RULE + "after my wound unless |", "amount", "hit"),
        (RULE + "after my hit, once per 3 |", "round", "orc"),
        (BODY + "add 2 new |", "skeleton", "quick"),
        (BODY + "tag |", "melee spell", "undead"),
        (BODY + 'say "Now {target.|}"', "hp", "orc"),
        (BODY + 'say "Now {my |', "hp", "orc"),
        (OMEN + RULE + "on my omen if outcome is |", "poor fair", "success"),
        (OMEN + BODY + "let sign = roll omen\n    if sign is |", "poor", "enemy"),
        ("rule r:\n  after any hit: wound |", "actor", "me"),
        ("tactics t:\n  |", "auto", "after"),
        ('test "t":\n  given |', "orc fighter", "quick vs"),
        ('test "t":\n  given orc vs 2 |', "goblin", "quick"),
        ('test "t":\n  given orc |', "vs", "goblin"),
        ('test "t":\n  given orc(quick, |', "lead hp", "orc"),
        (TEST + "|", "fighter goblin_2 old_grub expect play dice", "me goblin_3"),
        (TEST + "fighter does |", "attack", "hp"),
        (TEST + "expect old_grub.|", "hp", "orc"),
        (TEST + "play |", "round opening", "attack"),
        ('criteria item:\n  panel "holder vs |"', "orc", "quick"),
        ('criteria item:\n  situation "holder vs |"', "orc", "quick"),
        ("criteria item:\n  ceiling |", "peers picks ability quick", "hp"),
        ("criteria item:\n  cost |", "armor", "orc"),
        ('chapter 9 "Ours", |', "stock optional", "quiet"),
        (PROOF + "|", "ability", "proof"),
        (PROOF + "monster m:\n  has proof(cold), |", "proof quick", "proof(cold) optional"),
        (PROOF + "monster m:\n  has proof(|", "fire", "optional"),
        (PROOF + 'test "t":\n  given orc(proof(|', "fire", "hp"),
        (PROOF + "  after my hit if |", "sort", ""),
        ("ability p(n):\n  pool mana: n\n  after my hit: heal me by |", "n mana", ""),
        ("ability p(|", "", "me fire"),
        (SWING + "monster m:\n  action bash like |", "swing attack", "quick"),
        ("action swing(hurt) on standing enemy: wound target by |", "hurt target", ""),
        (NIPS + RULE + "after enemy |", "nip slot use", "asp.nip"),
        (NIPS + "  after my nip if |", "venom", "deep"),
        (KEPT + BODY + "wound target by my dmg.|", "dice die sides bonus max average", "hp"),
        (KEPT + BODY + "wound target by my slots(1).|", "max", "hp"),
        (KEPT + BODY + "wound target by |", "rank d", ""),
        (KEPT + BODY + "if my element is |", "fire cold", "undead"),
        ("pool slots(level): max(1, |", "level", ""),
        ("monster m:\n  armor 1, |", "hp die", "optional"),
        ("link l: |", "tag dice", ""),
        (RULE + "|", "can counts", ""),
        (RULE + "can |", "attack gain", "hp"),
        (RULE + "can attack, |", "despite", "optional"),
        (RULE + "can attack, despite |", "cursed", "attack"),
        (RULE + "on my damage, does not stack with |", "quick", "hp"),
        (RULE + "auto attack |", "never", ""),
        (RULE + "after I |", "change", ""),
        (RULE + "after anyone changes |", "side", "hit"),
        (RULE + "after anyone changes side: wound |", "actor cause", ""),
        (RULE + "before enemy use if |", "trait", "amount"),
        (RULE + "before enemy use if trait is |", "limited spell item", "standing"),
        (RULE + "on my to_hit if |", "needs single", ""),
        (RULE + "on my damage if |", "total advantage", "needs"),
        (BODY + "wound target by (roll to_hit for me).|", "total needs", "hp"),
        (RULE + "on my damage: keep |", "highest lowest", "all"),
        (RULE + "action on up to 2 |", "standing enemy", "hp"),
        (RULE + "action on up to 2 standing enemies: wound |", "targets", "highest all"),
        (RULE + "before fight, few = choose up to 2 |", "ally", "hp"),
        (BODY + "|", "after while", ""),
        (BODY + "after this |", "slot round", "hp"),
        (BODY + "target |", "takes does", ""),
        (BODY + "change |", "back", "orc"),
        (BODY + "add 2 new |", "copy", ""),
        (BODY + "take first |", "newest limited item", ""),
        (BODY + "give cursed to target, until start of my next |", "turn", "orc"),
        (BODY + "give cursed to me, until end of next turn of |", "target", "turn"),
        # Neither a broken head nor a broken neighbour hides what is declared.
        ("status dazed, for\n" + BODY + "give |", "dazed", ""),
        (") (\nability a, ,:\n  counter rage: 0\n  after my hit: add 1 to my |", "rage hp", ""),
    ],
)
def test_completion_knows_what_fits(asking, text, wanted, unwanted):
    offered = {each.name for each in asking("complete", text).symbols}
    assert set(wanted.split()) <= offered
    assert not set(unwanted.split()) & offered


@pytest.mark.parametrize(
    "text", ["# after my |", 'ability a "My |"', RULE + "armor +1|", BODY + 'say "a |']
)
def test_nothing_is_offered_in_prose_or_a_number(asking, text):
    assert asking("complete", text).symbols == ()


@pytest.mark.parametrize(
    "line",
    [
        *("stat s: 0, |", "pool p: 1, |", "counter c: 0, |", "link l: side, |", "roll r: d6, |"),
        *("action x, |", "event e, |", "status s, |", "monster m, |", 'chapter 9 "C", |'),
        *(RULE + "after my hit, |: heal me by 1", RULE + "cannot act, |", RULE + "can act, |"),
        *(BODY + "give cursed to me, |", "change order by most it.hp, |"),
    ],
)
def test_the_checker_takes_each_detail_that_is_offered(asking, line):
    endings = {"per": " fight", "after": " turn", "before": " turn", "for": " 2 turns"}
    endings |= {"least": " 0", "most": " 5", "needs": " 4+", "counts": " 6+", "costs": " hp"}
    endings |= {
        "precedes": " quick",
        "follows": " quick",
        "despite": " quick",
        "while": " source is standing",
    }
    offered = [each.name for each in asking("complete", line).symbols]
    assert offered
    for name in offered:
        found = asking("diagnostics", line.replace("|", name + endings.get(name.split()[-1], "")))
        assert [each.message for each in found if each.severity == "error"] == []


def test_each_built_in_word_has_its_gloss():
    assert set(FUNCTIONS) == set(keyword_help.FUNCTIONS)
    assert set(VERBS) <= {phrase.split()[0] for phrase in keyword_help.VERBS}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (RULE + "on my |initiative: +1", "roll initiative"),
        (RULE + "priority +1 if my |initiative > 1", "counter initiative"),
        (RULE + "before my harm: |armor -1", 'event harm "Harm" by amount, armor'),
        (RULE + "|armor -1", "stat armor"),
        (BODY + "add 2 new |Skeletons to my side", "monster skeleton"),
        (BODY + "let hp = 1\n    heal me by |hp", "    let hp"),
        (TEST + "expect |old_grub.hp is 1", "monster orc"),
        (OMEN + RULE + "on my omen: |fair needs 1 less", "  4 to 6: fair"),
        (PROOF + "monster m: has |proof(fire)", "ability proof"),
        (PROOF + "  after my hit if |sort: cancel", "ability proof(sort"),
        (SWING + "action bash like |swing(2)", "action swing"),
        (NIPS + "  after my |nip: cancel", "  action  nip"),
        (NIPS + "monster big like rat:\n  auto |nip", "  action nip"),
        (NIPS + 'test "t":\n  given rat vs asp\n  asp does |nip rat', "  action  nip"),
        (KEPT + RULE + "armor +|rank(2)", "table rank"),
        ("|ability a", "kind ability"),
        ("change monster |orc:\n  hp 2", "monster orc"),
        ("mod m for |hitdie", "game hitdie"),
        ("mod m for hitdie, follows |odd_dice", "mod odd_dice"),
        ("ability b:\n  counter n: 0\nability a:\n  counter  n: 0\n  armor +|n", "  counter  n"),
    ],
)
def test_a_name_leads_to_what_it_means_just_there(asking, text, line):
    path, place = asking("definition", text)
    whole = path.read_text(encoding="utf-8") if path.exists() else text.replace("|", "")
    assert whole.split("\n")[place.line - 1][: place.column - 1 + place.length] == line


@pytest.mark.parametrize("text", [BODY + "heal |me by 1", BODY + "give |nothing to me", "|"])
def test_what_is_built_in_or_unknown_leads_nowhere(asking, text):
    assert asking("definition", text) is None


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("monster m like |dragon", "Hit points 12"),
        ("ability |a:\n  armor +1", "Your armor goes up by 1."),
        (RULE + "on my damage, |optional: best of 2", "you may roll twice and keep the better"),
        (RULE + "on my damage, |optional: best of 2", "`optional`: Its player may choose."),
        (BODY + "|give cursed to target", "mark the target as cursed"),
        (BODY + "heal first standing |ally by 1", "Anyone else on my side."),
        (TEST + "|expect fighter.hp is 8", "Expect that Fighter's hit points are 8."),
        ("|change monster orc:\n  hp 2", "Hit points 2"),
        ("change kind monster: armor +1\nmonster m like |orc", "a.rules:1."),
        ("change roll |to_hit, needs 3+", r"\[Before the change: An attack hits on 4 or more.\]"),
        ("ability b:\n  after my (\nability |a:\n  armor +1", "Your armor goes up by 1."),
        ("ability |a:\n  armr +1", "Mend its errors"),
        (PROOF + "monster m: has |proof(fire)", "Proof (fire)"),
        (PROOF.replace("proof", "|proof"), "Shrugs it off."),
        (PROOF + "  after my hit if |sort: cancel", "A parameter of `proof`."),
        (NIPS + "  after my |nip: heal me by 1", "venom"),
        (KEPT + RULE + "armor +my dmg.|average", "on average"),
        (RULE + "on my damage: |keep lowest 1", "`keep lowest`: Count only the lowest"),
        (RULE + "before my turn, |even if fallen: heal me by 1", "not standing, too"),
        (BODY + "|after this slot: heal me by 1", "until that event ends"),
        ("# ![x](y) <b>\nability |a", r"\!\[x\](y) \<b\>"),
    ],
)
def test_hover_speaks_plain_english(asking, text, said):
    assert said in asking("hover", text).markdown


SAMPLES = [path.read_text(encoding="utf-8") for path in sorted(GAMES.glob("hitdie/mods/*/*.rules"))]


@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.integers(0, 30), st.integers(0, 60))
def test_nothing_fails_on_a_file_with_a_piece_cut_out(asking, text, share, cut, back):
    at = int(len(text) * share)
    text, cursor = text[:at] + text[at + cut :], max(0, at - back)
    marked = f"{text[:cursor]}|{text[cursor:]}"
    line = text[:cursor].count("\n") + 1
    assert asking("complete", marked).place.line == line
    hover, found = asking("hover", marked), asking("definition", marked)
    assert hover is None or hover.place.line == line
    assert found is None or found[1].length > 0


LAWS = ROOT / "tests" / "interpreter" / "laws"


@pytest.mark.parametrize("number", range(16, 22))
def test_nothing_fails_while_a_law_is_being_typed(asking, number):
    (path,) = LAWS.glob(f"{number}_*")
    text, game = path.read_text(encoding="utf-8"), str(LAWS / "lab.rules")
    for end in Random(number).sample(range(len(text)), 4):
        typed, line = text[:end], text[:end].count("\n") + 1
        assert asking("complete", typed + "|", game).place.line == line
        hover = asking("hover", f"{typed[:-1]}|{typed[-1:]}", game)
        assert hover is None or hover.markdown


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("|", "import"),
        ("import |", "monster"),
        (RULE + "at the start of my |", "turn"),
        (BODY + "after 2 |", "rounds"),
        (BODY + "after my next |", "turn"),
        (BODY + "harm random standing enemy |", "weighted"),
    ],
)
def test_completion_knows_imports_delays_and_draws(asking, text, wanted):
    assert wanted in {each.name for each in asking("complete", text).symbols}
