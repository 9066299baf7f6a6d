"""A sheet gives the same rules however it was saved."""

import csv
import datetime
import io

import openpyxl
import pytest

import houserule
from support import text

GAME = text(
    """
    game plain
    stat rank: "0"
    stat xp "Experience": 0
    stat aim: 0
    stat dmg "Damage": 2d4
    pool hp "Hit points": 5, at least 1
    state standing if it.hp > 0
    import creature: rank "rank {Rank: fraction}"
    """,
    "game.rules",
)
ROWS = [
    ["Name", "Rank", "XP", "Aim", "Damage", "HP"],
    ["Bête", "1/4", "1800", "+4", "1d8+3", "7"],
    ["Rat, Giant", "2", "10", "-1", "1", "2"],
]
RULES = """creature bête "Bête":
  rank "1/4"
  xp 1800
  aim 4
  dmg 1d8 + 3
  hp 7

creature rat_giant "Rat, Giant":
  rank "2"
  xp 10
  aim = -1
  dmg 1
  hp 2
"""


def saved(rows=ROWS, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


def with_cell(column, cell):
    first = [cell if heading == column else old for heading, old in zip(*ROWS[:2], strict=True)]
    return [ROWS[0], first, ROWS[2]]


@pytest.fixture
def read(tmp_path):
    def imported(content, **options):
        path = tmp_path / "sheet"
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return houserule.import_sheet(GAME, path, **options)

    return imported


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


SAVED = {
    "plain": saved(),
    "tabs": saved(delimiter="\t"),
    "semicolons": saved(delimiter=";"),
    "sep": "sep=;\r\n" + saved(delimiter=";"),
    "utf-16": saved(delimiter="\t").encode("utf-16"),
    "utf-8-sig": saved().encode("utf-8-sig"),
    "cp1252": saved().encode("cp1252"),
    "title": "My monsters, by name\n\n" + saved(delimiter=";"),
    "titles": saved([["NAME ", "rank", "Experience", "AIM", "dmg", "Hit Points"], *ROWS[1:]]),
    "gaps": saved([each for row in ROWS for each in (["", *row, ""], [], ["", ""])]),
    "header twice": saved([*ROWS[:2], ROWS[0], ROWS[2]]),
}


@pytest.mark.parametrize("how", SAVED)
def test_however_it_is_saved(read, how):
    made = read(SAVED[how])
    assert (made.text, made.diagnostics) == (RULES, ())


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("Rank", ["0.25", "0,25", "\xbc", "'1/4", "4-Jan", "01-Apr", "1/4/2025", "04.01.2025"]),
        ("XP", ["1,800", "1 800", "1800.0", "1,800.00", "1.8E+03"]),
        ("Aim", ["4", "4.0", "+ 4", "4 (melee)"]),
        ("Damage", ["1d8 + 3", "D8+3", "7 (1d8 + 3)"]),
    ],
)
def test_however_a_cell_is_spelt(read, column, cells):
    for cell in cells:
        assert read(saved(with_cell(column, cell))).text == RULES, cell


def test_a_typographic_minus(read):
    assert read(saved().replace("-1", "\u22121")).text == RULES


@pytest.mark.parametrize(
    ("column", "cell", "said"),
    [
        ("XP", "lots", "not a whole number"),
        ("XP", "1.5", "not a whole number"),
        ("XP", "1.000", "could be 1 or 1000"),
        ("XP", "1.800", "could be 1.8 or 1800"),
        ("XP", "3-Mar", "is a date"),
        ("XP", "#REF!", "a spreadsheet's error"),
        ("Rank", "45661", "became a date"),
        ("Damage", "1d6 2", "not dice"),
        ("Damage", "1d6+1d4", "not dice"),
        ("HP", "0", "at least 1"),
        ("HP", "7\n  aim 99", "not a whole number"),
        ("Name", "", "has no name"),
    ],
)
def test_a_bad_cell_is_named(read, column, cell, said):
    with pytest.raises(houserule.RulesError) as caught:
        read(saved(with_cell(column, cell)))
    (fault,) = caught.value.diagnostics
    index = ROWS[0].index(column)
    assert (fault.line, fault.column) == (2, index + 1)
    assert fault.message.startswith(f"Row 2, column {'ABCDEF'[index]} ({column}): ")
    assert said in fault.message and fault.hint


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (saved().replace("Bête", '"Bête'), "quote is not closed"),
        (saved().replace('"', ""), "more cells than the header"),
        (saved().replace("Aim", "Hit points"), "for the same thing"),
        ("", "is empty"),
        ("a,b\n1,2\n", "No row has headings"),
        (saved(ROWS[:1]), "no creatures"),
    ],
)
def test_a_broken_sheet_is_refused(read, content, said):
    with pytest.raises(houserule.RulesError, match=said):
        read(content)


def test_what_is_left_out_is_reported(read):
    rows = [[*ROWS[0], "Lair"], ["Beasts"], *with_cell("Aim", "")[1:], ["Total", "", "1810"]]
    found = [(each.code, each.line) for each in read(saved(rows)).diagnostics]
    assert found == [("unused-column", 1), ("unused-row", 2), ("empty-cell", 3), ("unused-row", 5)]


def test_a_workbook_with_numbers_a_date_and_other_tabs(read):
    first = ["Bête", datetime.datetime(2025, 1, 4), 1800, 4.0, "1d8+3", 7]
    book = workbook([["Monsters"], [], ROWS[0], first, ["Rat, Giant", 2, 10, -1, 1, 2]])
    book.create_sheet("Spare", 0).append(["Name"])
    book["Spare"].append(["Newt"])
    made = read(book)
    assert made.text == RULES
    assert [each.code for each in made.diagnostics] == ["unused-tab", "read-as"]
    assert read(book, tab="spare").creatures == ("newt",)


def test_a_formula_with_no_result_is_not_taken_for_empty(read):
    with pytest.raises(houserule.RulesError, match="not been worked out"):
        read(workbook(with_cell("HP", "=3+4")))


def test_a_damaged_workbook(read):
    with pytest.raises(houserule.UsageError, match="cannot be read as a workbook"):
        read(b"PK\x03\x04 and no more")
