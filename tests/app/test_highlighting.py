import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houserule.api.files import SHIPPED
from houserule.api.highlighting import highlight
from houserule.dsl.editor.buffer import Buffer
from houserule.dsl.syntax.lexer import words_in

AWKWARD = st.lists(
    st.sampled_from(
        [
            *("ability", "my", "if", "say", "x", "d6", ":", ",", "(", '"', "{", "}", "#", " "),
            *("\n", "\n  ", "\r", "\r\n", "\t", "\x0c", "\u2028", "\xa0", "\u200b", "\ufeff"),
            *("\U0001f409", "e\u0301", "\u0323", "\u1100\u1161", "\u0958", "\u201c", "\x00"),
            *("\x1b[1m", "\x1b", "\udcc3", "\udca9"),
        ]
    ),
    max_size=30,
).map("".join)


def coloured(text):
    lines = re.split("\r\n|[\r\n]", text)
    return [(lines[t.line - 1][t.column - 1 :][: t.length], t.kind) for t in highlight(text)]


def test_each_word_of_a_rule_has_its_kind():
    text = 'ability quills "Q": # ouch\n  after hit against me, optional: wound actor by my armor'
    assert coloured(text) == [
        *[("ability", "kind"), ("quills", "definition"), ('"Q"', "string"), (":", "operator")],
        *[("# ouch", "comment"), ("after", "keyword"), ("hit", "event"), ("against", "keyword")],
        *[("me", "builtin"), (",", "operator"), ("optional", "keyword"), (":", "operator")],
        *[("wound", "event"), ("actor", "builtin"), ("by", "keyword"), ("my", "keyword")],
        ("armor", "property"),
    ]


@pytest.mark.parametrize(
    ("text", "word", "kind"),
    [
        ("event e:\n  if the target fails a save: cancel", "save", "event"),
        ("ability a: armor +1", "armor", "property"),
        ("ability a: after my hit: wound me by 1", "hit", "event"),
        ("ability \x1b[31ma\x1b[0m, quiet", "quiet", "keyword"),
        ("ability resist(sort):", "resist", "definition"),
        ("monster m:\n  armor 2, hp 7", "hp", "property"),
        ("ability a:\n  can attack, despite cursed", "despite", "keyword"),
        ("ability a:\n  before I change side: cancel", "change", "keyword"),
        ("roll r: 4d6, drop lowest", "drop", "keyword"),
        ("event e: drop target", "drop", "event"),
        ("ability a: on my r: keep highest 1", "keep", "keyword"),
        ("event e: change back", "back", "keyword"),
        ("event e: target takes a turn", "target", "builtin"),
        ("event e: add a copy of me to my side", "copy", "keyword"),
        ("event e: take first newest item of me from me", "newest", "keyword"),
        ("event e:\n  after this slot: hurt targets", "slot", "event"),
        ("event e:\n  after this slot: hurt targets", "targets", "builtin"),
        ("monster m:\n  item fang like sword", "fang", "definition"),
        ("stat first: 1", "first", "definition"),
        ("ability a:\n  order +1", "order", "property"),
        ("ability a:\n  on my dam", "on", "keyword"),
        ("ability a:\n  on my dam", "dam", "event"),
        ("ability a\n  after my ) hit if", "if", "keyword"),
        ('event e: say "half # typed', '"half # typed', "string"),
        ('event e: say "{my hp} left"', "hp", "property"),
        ('test "t":\n  given orc vs 2 elf', "vs", "keyword"),
        ("event e:\n  if yes: cancel\n  else: cancel", "else", "keyword"),
        ("\ufeffability ce\u0301:\r\n\tar\u200bmor +1", "ce\u0301", "definition"),
        ("\ufeffability ce\u0301:\r\n\tar\u200bmor +1", "ar\u200bmor", "property"),
        ('ability a "\U0001f409",\xa0quiet', "quiet", "keyword"),
        ("ability a:\u2028  armor +1", "armor", "property"),
    ],
)
def test_a_word_is_known_by_where_it_stands(text, word, kind):
    assert (word, kind) in coloured(text)


def test_every_word_of_the_shipped_games_is_covered():
    for path in SHIPPED.rglob("core.rules"):
        text = path.read_text(encoding="utf-8")
        assert "".join(word for word, _ in coloured(text)).replace(" ", "") == "".join(text.split())


@given(AWKWARD)
def test_tokens_lie_in_order_inside_the_lines_of_any_text(text):
    lines = re.split("\r\n|[\r\n]", text)
    done = (0, 0)
    for token in highlight(text):
        assert (token.line, token.column) >= done
        done = (token.line, token.column + token.length)
        assert done[1] - 1 <= len(lines[token.line - 1])


@given(AWKWARD)
def test_a_word_is_found_where_the_editor_has_it(text):
    buffer = Buffer(text)
    for word in words_in(buffer.source, 0, len(buffer.source.text)):
        if word.sort == "NAME" and word.text.isascii():
            place = buffer.place(word.start, word.end)
            shown = buffer.line(place.line)[place.column - 1 :][: place.length]
            assert re.sub("[\u200b\ufeff]|\x1b\\[1m", "", shown) == word.text
            assert buffer.offset(place.line, place.column) == word.start
