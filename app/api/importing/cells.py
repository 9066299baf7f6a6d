"""Reads one cell as a number, dice, a fraction, names or a text, and writes it as rules do."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from functools import cached_property

from houserule.api.importing.sheets import UNCALCULATED, shortened
from houserule.dsl.model import dice
from houserule.dsl.model.declarations import Bundle, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text import limits
from houserule.dsl.text.wording import bare, counted, singulars, suggest

_LONGEST_TEXT = 200
_EMPTY = re.compile(r"[-\u2010-\u2015\u2212]*|n/a|none|null|\(blank\)", re.IGNORECASE)
_MARKS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"))
_QUOTES = re.compile('["\u201c-\u201f\u2033\xab\xbb]')
_FORMULA_ERROR = re.compile(r"#[\w/\xa1\xbf]+[!?]|#N/A|#{3,}")
_DECIMAL = re.compile(r"[+-]?(?:\d{1,20}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[+-]?\d\d?)?")
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}([,.'\u2019 ])\d{3}(?:\1\d{3}){0,5}(?P<zeros>(?!\1)[.,]0+)?"
)
_REMARK = re.compile(r"([^()]+?) ?\(([^()]*)\)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"[ t]\d\d?:\d\d.*")
_SPREADSHEET_DATES = range(36_526, 73_051)
_AS_TEXT = "Format the column as text, and type it again."
_YES, _NO = ("yes", "y", "true", "x", "1", "\u2713", "\u2714"), ("no", "n", "false", "0")


class CellError(Exception):
    def __init__(self, message: str, hint: str) -> None:
        self.message, self.hint = message, hint


def is_empty(cell: str) -> bool:
    return bool(_EMPTY.fullmatch(cell))


def as_name(text: str) -> str:
    """`Will-o'-Wisp` is `will_o_wisp`."""
    letters = name_of(re.sub("['\u2018\u2019]", "", text)).lower()
    return "_".join("".join(c if _is_letter(c) else " " for c in letters).split())


def _is_letter(letter: str) -> bool:
    is_vowel_sign = "\u0591" <= letter <= "\u0eff" and unicodedata.category(letter)[0] == "M"
    return letter.isalnum() or is_vowel_sign


def plain_text(cell: str) -> str:
    """On one line, and with nothing that could end a text or open a blank in it."""
    _refuse_formula_error(cell)
    text = " ".join(_QUOTES.sub("'", cell).replace("{", "(").replace("}", ")").split())
    if len(text) > _LONGEST_TEXT:
        message = f"`{shortened(text)}` is longer than {_LONGEST_TEXT} letters."
        raise CellError(message, "Shorten it.")
    return text


def _refuse_formula_error(cell: str) -> None:
    if cell == UNCALCULATED:
        hint = "Open the workbook in a spreadsheet program and save it, or type the value."
        raise CellError("This formula has not been worked out.", hint)
    if _FORMULA_ERROR.fullmatch(cell):
        raise CellError(f"`{cell}` is a spreadsheet's error.", f"Mend its formula. Or: {_AS_TEXT}")


def _figure(cell: str) -> str:
    """Without the `'` or `="..."` that keeps a spreadsheet from changing it."""
    _refuse_formula_error(cell)
    text = unicodedata.normalize("NFKC", re.sub("(?=[\xbc-\xbe\u2150-\u215e])", " ", cell))
    text = " ".join(text.translate(_MARKS).replace("\u2044", "/").lower().split())
    return re.sub(r"""^'|^="(.*)"$""", r"\1", text)


def _date_parts(text: str) -> tuple[int, int] | None:
    """The day and the month, in either order, of a date in any of the ways that one is shown."""
    words = re.findall(r"\d+|[^\W\d]+", text := _TIME.sub("", text))
    named = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    numbers = [int(word) for word in words if word.isdecimal() and len(word) < 3]
    if named and numbers and len(words) <= 3:
        return named[0], numbers[0]
    if re.fullmatch(r"\d{1,4}([-./]) ?\d\d?\1 ?\d{1,4}", text) and len(numbers) > 1:
        return numbers[0], numbers[1]
    return None


class CellReader:
    """What a reading has had to assume is added to `remarks`."""

    def __init__(self, ruleset: Ruleset, delimiter: str) -> None:
        self._ruleset = ruleset
        # Where semicolons part the cells, a comma is the decimal mark.
        self._has_decimal_comma = delimiter == ";"
        self.remarks: list[str] = []

    # ------------------------------------------------------------ Figures

    def number(self, cell: str) -> int:
        text = _figure(cell)
        if (found := _REMARK.fullmatch(text)) and self._amount(found[1]) is not None:
            text = found[1]
            self.remarks.append(f"`{shortened(cell)}` is read as {text}.")
        amount = self._amount(text)
        if amount is None or amount.denominator != 1:
            raise self._misfit(cell, "a whole number", "Write one such as 12, +4 or -1.")
        if abs(amount) > limits.NUMBER:
            raise CellError(f"`{cell}` is too large.", f"The most is {limits.NUMBER:,}.")
        return int(amount)

    def _amount(self, text: str) -> Fraction | None:
        text = re.sub(r"^([+-]) ", r"\1", text)
        if grouped := _GROUPED.fullmatch(text):
            mark, digits = grouped[1], re.sub(r"[^-\d]", "", text.removesuffix(grouped[2] or ""))
            may_be_decimal = mark in ".," and text.count(mark) == 1 and not grouped[2]
            is_usual = not text.endswith("000") if self._has_decimal_comma else mark == ","
            if may_be_decimal and not is_usual:
                message = f"`{text}` could be {int(digits) / 1000:g} or {digits}."
                raise CellError(message, "Write a whole number, in digits alone.")
            return Fraction(digits)
        return Fraction(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None

    def dice(self, cell: str) -> str:
        text = _figure(cell)
        if (found := _REMARK.fullmatch(text)) and found[1].isdecimal() and "d" in found[2]:
            text = found[2]
            self.remarks.append(f"`{shortened(cell)}` is read as {text}.")
        amount = self._amount(text)
        if amount is not None and amount.denominator == 1:
            text = str(amount)
        # Spaces between digits are not taken away, since `1d6 2` is not `1d62`.
        packed = None if re.search(r"\d \d|^0+ ?d", text) else dice.read(text)
        if packed is None:
            raise self._misfit(cell, "dice", "Write them as 2d6+3, d8 or just 1.")
        return re.sub(r"(?<=\d)([+-])", r" \1 ", dice.written(packed))

    def die(self, cell: str) -> str:
        found = re.fullmatch(r"(?:1? ?d ?)?(\d{1,4})(?:[.,]0+)?", _figure(cell))
        if not found or not 1 <= int(found[1]) <= limits.DIE_SIDES:
            raise self._misfit(cell, "one die", "Write it as d8.")
        return f"d{int(found[1])}"

    def fraction(self, cell: str) -> str:
        text = _figure(cell)
        if found := re.fullmatch(r"(?:(\d{1,9}) )?(\d{1,9}) ?/ ?(0*[1-9]\d{0,8})", text):
            return str(int(found[1] or 0) + Fraction(int(found[2]), int(found[3])))
        amount, date = self._amount(text), _date_parts(text)
        # 1/4 becomes the 4th of January or the 1st of April, so the country does not matter.
        if date and min(date) == 1 < max(date):
            self.remarks.append(
                f"`{cell}` is a date. It is read as the 1/{max(date)} that was typed."
            )
            return f"1/{max(date)}"
        if amount is not None and amount.denominator == 1 and int(amount) in _SPREADSHEET_DATES:
            raise CellError(f"`{cell}` looks like a fraction that became a date.", _AS_TEXT)
        if amount is None or amount.denominator > 20:
            raise self._misfit(cell, "a whole number or a fraction", "Write one such as 3 or 1/4.")
        return str(amount)

    def yes_no(self, cell: str) -> str:
        if (text := _figure(cell)) not in _YES + _NO:
            raise self._misfit(cell, "yes or no", "Write one of the two.")
        return "yes" if text in _YES else "no"

    def _misfit(self, cell: str, wanted: str, hint: str) -> CellError:
        if _date_parts(_figure(cell)):
            return CellError(f"`{shortened(cell)}` is a date, not {wanted}.", f"{hint} {_AS_TEXT}")
        return CellError(f"`{shortened(cell)}` is not {wanted}.", hint)

    # ------------------------------------------------------------ Names

    @cached_property
    def tags(self) -> dict[str, str]:
        """The tags of events, by each way to spell them."""
        labels = self._ruleset.tags.values()
        return {as_name(each.title): each.name for each in labels} | {
            n: n for n in self._ruleset.tags
        }

    @cached_property
    def traits(self) -> dict[str, str]:
        """Traits, those with parameters too, and the tags of creatures."""
        bundles = self._ruleset.bundles.items()
        held = {n: b.label.title for n, b in bundles if n == bare(n) and _can_be_held(b)}
        return {as_name(title): name for name, title in held.items()} | {n: n for n in held}

    def names(self, cell: str, known: dict[str, str], what: str) -> list[str]:
        """A list such as `fire, cold and poison`."""
        _refuse_formula_error(cell)
        found = []
        for item in re.split(r"[,;|/\n](?![^()]*\))", cell):
            is_one = as_name(item) in known or "(" in item
            for each in [item] if is_one else re.split(r"(?i)(?:^|\s)(?:and|&|\+)\s", item):
                found += [self._name(each.strip(), known, what)] if each.strip() else []
        return list(dict.fromkeys(found)) or [self._name(cell, known, what)]

    def _name(self, item: str, known: dict[str, str], what: str) -> str:
        call = None if as_name(item) in known else _REMARK.fullmatch(item)
        word = as_name(call[1] if call else item)
        name = next((known[each] for each in singulars(word) if each in known), None)
        if name is None:
            hint = suggest(word, known.values(), f"{what}s")
            hint += " If it is in a mod or homebrew, add that with --with."
            raise CellError(f"There is no {what} called `{shortened(item)}`.", hint.strip())
        bundle = self._ruleset.bundles.get(name) if known is not self.tags else None
        parameters = bundle.parameters if bundle else ()
        values = [each.strip() for each in call[2].split(",")] if call else []
        if len(values) != len(parameters):
            form = name + f"({', '.join(parameters)})" * bool(parameters)
            takes = counted(len(parameters), "value") if parameters else "no values"
            raise CellError(f"`{name}` takes {takes}.", f"It is written: {form}")
        return f"{name}({', '.join(self.anything(each)[0] for each in values)})" if call else name

    def anything(self, cell: str) -> list[str]:
        if re.match(r"[-+.]? ?d?\d", text := _figure(cell)):
            return [self.dice(cell) if re.search(r"d ?\d", text) else str(self.number(cell))]
        return self.names(cell, self.traits | self.tags, "tag or trait")


def _can_be_held(bundle: Bundle) -> bool:
    return bundle.sort in (Sort.TRAIT, Sort.TAG) or bool(bundle.parameters)
