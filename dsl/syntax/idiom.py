"""One thing that referees write and the language does not have, with what to write instead.

A pattern must never match what is right, since it takes the place of every other message for its
line. Of several that match, the first whose mend passes the checker is taken.
In a pattern, <SORT> stands for a word of that sort, and the texts can use it as {SORT}.
"""

from __future__ import annotations

from typing import NamedTuple


class Idiom(NamedTuple):
    """`mend` takes the place of what matches. Where no one edit will do, `hint` says what will."""

    pattern: str
    message: str
    mend: str = ""
    hint: str = ""


# The start of a statement, and the end of a rule's event.
DO = r"(?:^|(?<=: ))"
HEAD_END = r"(?= if | unless |,|:)"
