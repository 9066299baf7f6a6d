"""What many tests share."""

from __future__ import annotations

import contextlib
import io
import os
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import houserule
from houserule.cli import main

ROOT = Path(__file__).parent.parent
# The long profile also goes through all of what the quick one takes a part of.
LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"


def part_of(items, step):
    """Every so many, or in the long profile, all."""
    return list(items)[:: 1 if LONG else step]


def text(rules, name="homebrew.rules"):
    return houserule.RuleText(dedent(rules).lstrip("\n"), name)


@dataclass
class Ran:
    status: int
    out: str
    err: str


def run(*arguments):
    """Run the command line in this process."""
    out, err = io.StringIO(), io.StringIO()
    status = 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code or 0
    return Ran(status, out.getvalue(), err.getvalue())
