"""Runs the examples in README.md and docs/. The words that open a fence say how:

rules GAME [FILE] [faulty]   A whole file of homebrew for GAME, or a whole game if GAME is `game`.
                             It has no warnings and its tests pass, or with `faulty` it has errors.
input FILE                   Saved as it is, for `< FILE`.
console                      `$ houserule ...` lines are run. The lines under each must appear in
                             its output in that order. `...` stands for any lines or any words.
python                       Executed. A page's examples share their variables.
"""

import contextlib
import io
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from unittest import mock

import pytest

import houserule
from houserule.cli import main
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)(`{3,})([^\n`]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
EXPLAINS_FAILURE = re.compile(
    r"\berror\b|\bFAILED\b|\b[1-9]\d* failed\b|(?i:\b(refer|reject)(r?ed|s)?\b)"
)


@dataclass
class Fence:
    line: int
    kind: str
    words: list[str]
    body: str


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def fences(page):
    for match in FENCE.finditer(page):
        kind, *words = match[3].split() or [""]
        yield Fence(page.count("\n", 0, match.start()) + 1, kind, words, dedent(match[4]))


def save(name, body):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(body, encoding="utf-8")


def rules_faults(fence):
    words = [word for word in fence.words if word != "faulty"]
    if not words:
        yield "Say which game these rules are for: ```rules GAME FILE.rules"
        return
    name = words[1] if len(words) > 1 else f"example_{fence.line}.rules"
    save(name, fence.body)
    game, mods = (name, []) if words[0] == "game" else (words[0], [name])
    found = houserule.check(game, mods)
    if "faulty" in fence.words:
        if not any(each.severity == "error" for each in found):
            yield "This is marked `faulty`, but has no error."
    elif found:
        yield from map(str, found)
    elif re.search(r"^test\b", fence.body, re.MULTILINE | re.IGNORECASE):
        for result in houserule.run_tests(game, mods).results:
            yield from (f'"{result.name}": {each}' for each in result.diagnostics)


def redirection(words, sign):
    """Takes `< FILE` or `> FILE` out of a command, and returns the file."""
    if sign not in words:
        return None
    at = words.index(sign)
    _, name = words.pop(at), words.pop(at)
    return Path(name)


def run_command(words):
    """The exit status, and both streams as a terminal would show them."""
    source, sink = redirection(words, "<"), redirection(words, ">")
    typed = io.StringIO(source.read_text(encoding="utf-8") if source else "")
    shown = io.StringIO()
    out = io.StringIO() if sink else shown
    status = 0
    with (
        mock.patch("sys.stdin", typed),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(shown),
    ):
        try:
            main(words)
        except SystemExit as exit:
            status = exit.code or 0
    if sink:
        save(sink, out.getvalue())
    return status, shown.getvalue()


def first_missing(shown, output):
    remaining = (" ".join(line.split()) for line in output.splitlines())
    for line in (" ".join(line.split()) for line in shown):
        pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
        if line not in ("", "...") and not any(re.fullmatch(pattern, each) for each in remaining):
            return line
    return None


def console_faults(fence):
    for session in re.split(r"^\$ ", fence.body.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, *shown = session.splitlines()
        if command.split()[:1] != ["houserule"]:
            continue
        status, output = run_command(shlex.split(command, comments=True)[1:])
        if missing := first_missing(shown, output):
            yield f"`{command}` does not print, in its place:\n{missing}\nIt prints:\n{output}"
        elif status and not EXPLAINS_FAILURE.search("\n".join(shown)):
            yield f"`{command}` exits with {status}, and the page shows no reason:\n{output}"


def faults(page):
    """What is wrong with a page's examples. They run in the current folder."""
    variables = {"__name__": "example"}
    for fence in fences(page):
        found = ()
        if fence.kind == "rules":
            found = rules_faults(fence)
        elif fence.kind == "console":
            found = console_faults(fence)
        elif fence.kind == "input":
            save(fence.words[0], fence.body)
        elif fence.kind == "python":
            exec(compile("\n" * fence.line + fence.body, "<page>", "exec"), variables)
        yield from (f"line {fence.line}: {fault}" for fault in found)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples_run_as_shown(page):
    if found := list(faults(page.read_text(encoding="utf-8"))):
        pytest.fail("\n\n".join(f"{name_of(page)}, {fault}" for fault in found), pytrace=False)


def test_what_the_prose_claims_is_so():
    claims = Path(__file__).with_name("claims.rules").read_text(encoding="utf-8")
    assert list(faults(f"```rules hitdie claims.rules\n{claims}```\n")) == []


@pytest.mark.parametrize(
    ("opening", "body", "fault"),
    [
        ("rules hitdie", "ability a:\n  armour +1", "armour"),
        ("rules hitdie faulty", "ability a:\n  armor +1", "has no error"),
        ("rules hitdie", 'test "t":\n  given orc\n  expect orc.hp is 99', '"t"'),
        ("console", "$ houserule check hitdie\nAll is well.", "does not print"),
        ("console", "$ houserule check no_such_game", "exits with 2"),
    ],
)
def test_a_wrong_example_is_caught(opening, body, fault):
    (found,) = faults(f"```{opening}\n{body}\n```\n")
    assert fault in found


def test_shown_lines_keep_their_order():
    assert first_missing(["a", "...", "c ... e"], "a\nb\nc  d e") is None
    assert first_missing(["b", "a"], "a\nb") == "a"
