"""Files as people save them."""

import codecs

import pytest

import houserule
from houserule.dsl.text.decode import read

RULES = 'monster ogre "Ogré":\n  hp 9\n  armor 2\n  ability weak:\n    armor -1\n'
SAVED = {
    "utf-8": RULES.encode(),
    "utf-8 with a mark": RULES.encode("utf-8-sig"),
    "two marks": codecs.BOM_UTF8 + RULES.encode("utf-8-sig"),
    "utf-16": RULES.encode("utf-16"),
    "utf-16, big end first": codecs.BOM_UTF16_BE + RULES.encode("utf-16-be"),
    "utf-16 without a mark": RULES.encode("utf-16-le"),
    "utf-16 without a mark, big end first": RULES.encode("utf-16-be"),
    "utf-16, cut short": RULES.encode("utf-16")[:-1],
    "utf-32": RULES.encode("utf-32"),
    "windows-1252": RULES.replace(" -", " \u2013").encode("cp1252"),
    "windows-1252 added to utf-8": RULES.encode("utf-8-sig") + "# café".encode("cp1252"),
    "windows line ends": RULES.replace("\n", "\r\n").encode(),
    "doubled line ends": RULES.replace("\n", "\r\r\n").encode(),
    "old mac line ends": RULES.replace("\n", "\r").encode(),
    "no last line end": RULES.rstrip().encode(),
    "end-of-file mark": RULES.encode() + b"\x1a",
    "padded with zeros": RULES.encode() + bytes(200),
    "tabs": RULES.replace("  ", "\t").encode(),
    "trailing spaces": RULES.replace("\n", "  \n \n").encode(),
    "all indented": "".join(f"    {line}\n" for line in RULES.splitlines()).encode(),
    "no-break spaces": RULES.replace(" ", "\xa0").encode(),
    "zero-width spaces": RULES.replace("armor", "ar\u200bmor").encode(),
    "curly quotes": RULES.replace(' "', " \u201c").replace('":', "\u201d:").encode(),
    "a true minus": RULES.replace("-", "\u2212").encode(),
    "wide colons": RULES.replace(":", "\uff1a").encode(),
    "colours from a terminal": RULES.replace("armor", "\x1b[1;31marmor\x1b[0m").encode(),
    "a loose accent": RULES.replace("é", "e\u0301").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_means_the_same_however_it_is_saved(way, tmp_path):
    path = tmp_path / "ogre.rules"
    path.write_bytes(SAVED[way])
    ogre = houserule.load("hitdie", path).fight("ogre vs goblin", seed=1).creatures[0]
    assert (ogre.name, ogre.values["hp.max"], ogre.values["armor"]) == ("Ogré", 9, 1)


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (b"PK\x03\x04\x14\x00", "word processor"),
        (b"\xd0\xcf\x11\xe0\xa1", "word processor"),
        (b"{\\rtf1\\ansi ability}", "rich text"),
        (b"%PDF-1.7", "PDF"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "not plain text"),
    ],
)
def test_what_is_not_text_gets_one_message(data, what, tmp_path):
    (tmp_path / "mine.rules").write_bytes(data)
    (fault,) = houserule.check("hitdie", tmp_path / "mine.rules")
    assert fault.code == "not-text"
    assert what in fault.message


@pytest.mark.parametrize("data", [b"", b"\n\n", b"# only a comment", codecs.BOM_UTF16_LE])
def test_an_empty_file_is_no_fault(data, tmp_path):
    (tmp_path / "mine.rules").write_bytes(data)
    assert houserule.check("hitdie", tmp_path / "mine.rules") == ()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_message_has_the_line_that_an_editor_shows(end):
    (fault,) = houserule.check("hitdie", houserule.RuleText(f"{end}ability a:{end}  armour +1"))
    assert (fault.line, fault.column, fault.line_text) == (3, 3, "  armour +1")


def test_escape_codes_do_not_get_through():
    assert read("mine.rules", "a\x1b[2J\x07\x9bb").text == "a\ufffd[2J\ufffd\ufffdb"
