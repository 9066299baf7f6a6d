"""A referee's names are their own: all but the reserved words work, keywords too."""

import pytest

import houserule
from houserule.dsl.syntax.lalr import terminals
from houserule.dsl.text.vocabulary import RESERVED
from support import ROOT, part_of, text

LAB = ROOT / "tests" / "interpreter" / "laws" / "lab.rules"
KEYWORDS = {word for word in terminals() if word.isalpha()} - RESERVED
ORDINARY = {"first_aid", "charge", "guard", "dodge", "d", "d6x", "x2", "total", "count", "speed"}
# The checker knows these by name, in one phrase or another.
PHRASED = {"copy", "back", "keep", "drop", "despite", "another", "whole", "newest", "oldest"}
PHRASED |= {"limited", "single", "targets", "slot", "use", "bonus", "average", "better", "worse"}
FOREIGN = {"ярость", "größe", "力", "शक्ति", "_", "__class__", "self", "class", "return"}
WORDS = sorted(KEYWORDS | ORDINARY | PHRASED | FOREIGN)

USES = {
    "trait": """
        knack WORD:
          power +1
        figure owner:
          has WORD
        knack thief:
          after my poke if target has WORD:
            take WORD from target
            give WORD to me, for 2 turns
        test "trait":
          given ann(thief) vs owner, bob(WORD)
          ann does poke owner
          expect ann.power is 2 and bob.power is 2 and owner has no WORD
          expect ann is WORD
        """,
    "stat": """
        stat WORD: 1
        figure owner:
          WORD 2
        knack boost:
          WORD +3
          before my hurt if my WORD > target.WORD: +my WORD
        test "stat":
          given owner(boost) vs bob(WORD=4)
          owner does poke bob
          expect bob.life is 4 and owner.WORD is 5
        """,
    "counter": """
        counter WORD: 1, at most 9
        knack saver:
          after my poke, costs WORD:
            add 3 to my WORD
            take 1 from target.WORD
            set my WORD to my WORD * 2
        test "counter":
          given ann(saver) vs bob(WORD=4)
          ann does poke bob
          expect ann.WORD is 6 and bob.WORD is 3
        """,
}

# These were plain names in release 1.0, so files may have them in any place at all.
LATER = {"all", "counts", "end", "fallen", "highest", "lowest", "never", "stack", "start", "takes"}
LATER |= {"turn", "turns", "half", "do", "weighted", "beginning", *PHRASED}
FURTHER_USES = {
    "action": """
        knack able:
          action WORD on standing enemy: hurt target by 2
          auto WORD if target.life > 1
          after my WORD: mark by 1
          after my poke: WORD target
        knack unable: cannot WORD
        test "action":
          given ann(able) vs bob(able, unable)
          ann does poke bob
          expect bob.life is 7 and trail is 1 and bob cannot WORD
        """,
    "creature": """
        figure WORD:
          after my poke: add new WORD to my side
        test "creature":
          given WORD vs bob
          WORD does poke bob
          hurt every WORD by 1
          expect count(every standing WORD) is 2
        """,
    "tag and let": """
        tags WORD
        knack wary:
          before WORD hurt against me if WORD: halve amount
        test "tag":
          given ann vs bob(wary)
          hurt bob by 4, WORD
          let WORD = bob
          hurt WORD by 1
          WORD does poke ann
          expect WORD.life is 7 and ann.life is 9
        """,
}


@pytest.mark.parametrize("use", part_of(USES, 2))
def test_any_word_can_be_a_name(use):
    # Inside a rule, `target` on its own is always the creature.
    check_as_names(USES[use], (word for word in WORDS if (use, word) != ("trait", "target")))


@pytest.mark.parametrize("use", FURTHER_USES)
def test_a_word_that_came_later_is_still_a_name_anywhere(use):
    # `turn` has always been an event of the fight's own.
    check_as_names(FURTHER_USES[use], sorted(LATER - ({"turn"} if use == "action" else set())))


def check_as_names(rules, words):
    failures = {}
    for word in words:
        try:
            (result,) = houserule.run_tests(LAB, text(rules.replace("WORD", word))).results
            found = result.diagnostics
        except houserule.RulesError as error:
            found = error.diagnostics
        if found:
            failures[word] = str(found[0])
    assert not failures, "\n".join(failures.values())


@pytest.mark.parametrize("word", sorted(RESERVED))
@pytest.mark.parametrize("line", ["knack {}:\n  power +1", "stat {}: 1", "counter {}: 0"])
def test_a_reserved_word_is_refused_as_such(line, word):
    (fault,) = houserule.check(LAB, text(line.format(word)))
    assert f"`{word}` is one of the few words that cannot be a name" in fault.message


def test_capitals_do_not_matter():
    game = houserule.load(LAB, text("KNACK Big_Arm:\n  Before MY Hurt IF i AM Standing: +9"))
    assert game.fight("Ann(BIG_ARM) vs BOB", seed=1).rounds == 1


def test_a_trait_a_stat_and_an_event_can_share_a_name():
    rules = """
    stat guard: 0
    knack guard:
      guard +9
    event guard: hurt target by my guard
    knack a:
      after my poke if I have guard: guard target
    """
    assert houserule.load(LAB, text(rules)).fight("ann(a, guard) vs bob", seed=1).rounds == 1
