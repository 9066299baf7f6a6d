import random
import re

import pytest

from houserule import RulesError
from houserule.api.formatting import format_text
from houserule.dsl.syntax import formatter
from houserule.dsl.syntax.lexer import words_in
from houserule.dsl.text.source import Source
from support import ROOT

SHIPPED = sorted((ROOT / "rulesets").rglob("*.rules"))
LAWS = sorted((ROOT / "tests" / "interpreter" / "laws").glob("*.rules"))


@pytest.mark.parametrize(
    ("messy", "tidy"),
    [
        ("STAT  Luck \u201cLuck\u201d:0 ,at least\u22123", 'stat luck "Luck": 0, at least -3'),
        ("roll r:2 OF D6+1,needs 4 +", "roll r: 2 of d6 + 1, needs 4+"),
        ("stat s:min (my a-1,- 2)\xd7(3-my b . max)", "stat s: min(my a - 1, -2) * (3 - my b.max)"),
        ("counter marks (foe):0", "counter marks(foe): 0"),
        ("trait t:\n\tarmor+ (1)if i am big", "trait t:\n  armor +(1) if I am big"),
        ("trait t:\n on my r:- 1d4#why", "trait t:\n  on my r: -1d4  # why"),
        (
            'test "T":\n given Orc (hp = - 1 ,big)VS 1 .. 2 orc\n answer - 1 to n',
            'test "T":\n  given orc(hp=-1, big) vs 1..2 orc\n  answer -1 to n',
        ),
        ("state s if it.a>0 and\n\n it.b>0", "state s if it.a > 0 and\n    it.b > 0"),
        ("tags a,\n # why\n b", "tags a,\n    # why\n    b"),
        ("\n\ntags a\ntags b\n\n\n\ntags c\n\n", "tags a\ntags b\n\ntags c"),
        ("tags a\n#About.\ntags b", "tags a\n\n# About.\ntags b"),
        ("trait t:\n\n  a 1\ntrait u:\n  a 2", "trait t:\n  a 1\n\ntrait u:\n  a 2"),
        ("tags a\n    trait t:\n        a 1", "tags a\n\ntrait t:\n  a 1"),
        ("trait t:\n    a 1\n    # b 2\n\n# End.", "trait t:\n  a 1\n  # b 2\n\n# End."),
        ("trait t:\n    a 1\n# Next.\n    b 2", "trait t:\n  a 1\n  # Next.\n  b 2"),
        ("# Apart.\n\n\ntags a", "# Apart.\n\ntags a"),
        ("monster m: dex=-1,dmg 2d6+4,hp+2", "monster m: dex = -1, dmg 2d6 + 4, hp +2"),
        ("trait t: slots(1)+ 1,ward( fire )2", "trait t: slots(1) +1, ward(fire) 2"),
        ("monster m: hp (my level)+2", "monster m: hp (my level) + 2"),
        ("pool p (n):1\ntrait t: p (1)+1", "pool p(n): 1\ntrait t: p(1) +1"),
        ("monster m: has bite (+ 4,1d6-1,- 2)", "monster m: has bite(+4, 1d6 - 1, -2)"),
        ("table t:\n - 3 to - 1:- 2\n 6 +:d4+1", "table t:\n  -3 to -1: -2\n  6+: d4 + 1"),
        (
            'test "T":\n given a(dmg = 2d6 + 1,r (d4 - 1))',
            'test "T":\n  given a(dmg=2d6+1, r(d4-1))',
        ),
        ('tell e: say "A \u2014 {x+1}  B"', 'tell e: say "A \u2014 {x+1}  B"'),
    ],
)
def test_the_style(messy, tidy):
    assert format_text(messy) == tidy + "\n"
    assert format_text(tidy) == tidy + "\n"


def test_an_empty_file_stays_empty():
    assert format_text(" \n\n") == ""


def disturbed(text, chance):
    """The same rules, as a careless typist and a word processor would leave them."""
    unit = chance.choice([" ", "   ", "    ", "\t"])
    rows = []
    for row in text.splitlines():
        if not row:
            rows += [" " * chance.randrange(3)] * chance.randint(1, 3)
            continue
        pieces = [unit * ((len(row) - len(row.lstrip())) // 2)]
        words = list(words_in(Source("", row), 0, len(row)))
        for word, after in zip(words, [*words[1:], words[-1]], strict=True):
            spelt = row[word.start : word.end]
            if word.sort in ("NAME", "DICE"):
                spelt = chance.choice([spelt, spelt.upper(), spelt.title()])
            elif word.sort == "STRING" and spelt.isascii() and chance.random() < 0.5:
                spelt = f"\u201c{word.text}\u201d"
            elif spelt == "-":
                spelt = chance.choice("-\u2013\u2212")
            may_touch = (word.sort == "mark") != (after.sort == "mark")
            pieces += [spelt, " " * chance.randint(0 if may_touch else 1, 3)]
        rows.append("".join(pieces))
    return chance.choice(["\n", "\r\n"]).join(rows)


@pytest.mark.parametrize("seed", range(25))
def test_disturbed_layout_formats_back(seed):
    chance = random.Random(seed)
    tidy = format_text(chance.choice(SHIPPED).read_text(encoding="utf-8"))
    messy = disturbed(tidy, chance)
    assert messy != tidy
    assert format_text(messy) == tidy


@pytest.mark.parametrize(
    "path", [each for each in LAWS if "16" < each.name < "22"], ids=lambda path: path.stem
)
def test_stat_blocks_parameters_and_turns_keep_their_layout(path):
    tidy = path.read_text(encoding="utf-8")
    assert format_text(tidy) == tidy
    assert format_text(disturbed(tidy, random.Random(1))) == tidy


@pytest.mark.parametrize("seed", range(10))
def test_comments_anywhere_are_kept_in_order(seed):
    chance = random.Random(seed)
    rows = []
    for row in chance.choice(SHIPPED).read_text(encoding="utf-8").splitlines():
        if chance.random() < 0.3:
            rows += [""] * chance.randrange(2) + [" " * chance.randrange(7) + f"#c{len(rows)}"]
        rows.append(row + f" #c{len(rows)}x" * (chance.random() < 0.3))
    messy = "\n".join([*rows, "#c0y"])
    tidy = format_text(messy)
    assert re.findall(r"# ?(c\d+\w*)", tidy) == re.findall(r"# ?(c\d+\w*)", messy)
    assert format_text(tidy) == tidy


def test_it_refuses_to_change_the_meaning(monkeypatch):
    monkeypatch.setattr(formatter, "_spelling", lambda word: word.text.replace("1", "2"))
    with pytest.raises(RulesError, match=r"(?s):2:1: .*would change what this means"):
        format_text("tags a\nstat b: 1")
