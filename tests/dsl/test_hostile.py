"""Files from strangers: each is refused under a cap on memory and time, and its text stays text."""

import csv
import io
import subprocess
import sys
import tracemalloc

import pytest

import houserule
from support import ROOT, run, text

resource = pytest.importorskip("resource")

LAB = ROOT / "tests" / "interpreter" / "laws" / "lab.rules"


def lines(template, count):
    return "".join(template.format(n=n, m=n + 1) + "\n" for n in range(count))


def rule(statement):
    return f"knack a:\n  before my poke:\n    {statement}\n"


BOMBS = {
    "selections": rule(f"if {'any creature where (' * 10}it.life < 0{')' * 10}: mark by 0"),
    "states": "state s0 if it.life < 0\n"
    + lines("state s{m} if any s{n} creature", 30)
    + rule("if I am s30: mark by 0"),
    "stats": "stat s0: my life\n"
    + lines("stat s{m}: sum(every creature, it.s{n})", 30)
    + rule("mark by my s30"),
    "auras": lines("stat s{n}: 0", 16)
    + rule("mark by my s15")
    + lines("  s{m} +(my s{n} + my life) to every creature", 15),
    "faces": rule(
        f"let r = roll 1000d6\n    if {'any face of r where (' * 6}it > 6{')' * 6}: mark by 0"
    ),
    "tags": lines("tags a{n}, b{n}", 30)
    + f"knack a:\n  action{lines(', a{n} or b{n}', 30).replace(chr(10), '')}: mark by 0",
    "story": rule(f'repeat 90000 times: say "{"x" * 2000}"'),
    "doubling": rule("let x = 1\n    repeat 90000 times: add x to x\n    mark by x"),
    "newcomers": rule("add 1000000000 new ann to my side"),
    "faults": "knack a:\n" + "  power +1\n" * 300 + "  after if if to of by by : : for\n" * 700,
}
DRIVER = """
import sys
from houserule.cli import main
for path in sys.argv[2:]:
    try:
        main(["fight", sys.argv[1], "4 ann(a) vs 4 bob(a)", "--with", path])
    except SystemExit as exit:
        print(path, exit.code)
"""


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds a process to these caps.")
def test_each_bomb_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    files = [f"{name}.rules" for name in BOMBS]
    for file, rules in zip(files, BOMBS.values(), strict=True):
        (tmp_path / file).write_text(rules)
    command = [sys.executable, "-c", DRIVER, LAB, *files]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=capped)
    assert done.stdout.splitlines() == [f"{file} 1" for file in files], done.stderr[-2000:]
    for file in files:
        said = [line for line in done.stderr.splitlines() if line.startswith(f"{file}:")]
        assert any("limit" in line for line in said), file


def work(job):
    """How many calls a job makes, and the most memory that it holds. Neither rests on a clock."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += 1

    tracemalloc.start()
    sys.setprofile(count)
    try:
        job()
        return calls, tracemalloc.get_traced_memory()[1]
    finally:
        sys.setprofile(None)
        tracemalloc.stop()


HOMEBREW = """knack k{n}:
  power +1 if my life > {n}
  after my poke if target is a standing enemy, once per fight: hurt the target by a d4
figure f{n}:
  has k{n}
change knack k{n}, sharp"""


@pytest.mark.parametrize(
    "job",
    [
        lambda n: houserule.load(LAB, text(lines(HOMEBREW, 2 * n))).fight("f0 vs f1", seed=1),
        lambda n: houserule.load(LAB).fight(f"ann(life={20 * n}) vs bob(life={20 * n})", seed=1),
        lambda n: houserule.load(LAB).fight(f"{4 * n} ann(life=1) vs {4 * n} bob(life=1)", seed=1),
    ],
    ids=["rules", "rounds", "creatures"],
)
def test_ten_times_the_size_is_at_most_ten_times_the_work(job):
    job(2)
    usual, large = work(lambda: job(1)), work(lambda: job(10))
    assert large[0] <= 10 * usual[0]
    assert large[1] <= 10 * usual[1]


TITLE = "=1+1 [bold]x[/] :smile: %s \x1b[2J\x1b]0;x\x07 \u202eend"
SHOWN = "=1+1 [bold]x[/] :smile: %s \ufffd[2J\ufffd]0;x\ufffd end"


@pytest.fixture
def titled(tmp_path):
    path = tmp_path / "odd.rules"
    rules = f'# {TITLE}\nmonster odd "{TITLE}":\n  before fight: note "{TITLE}"\n'
    path.write_text(f'{rules}test "{TITLE}":\n  given odd\n  expect no', encoding="utf-8")
    return path


@pytest.mark.parametrize("styled", [False, True])
@pytest.mark.parametrize(
    "command",
    [["fight", "odd vs orc"], ["odds", "odd vs orc"], ["show", "odd"], ["test"], ["diff"]],
    ids=lambda command: command[0],
)
def test_titles_and_notes_stay_text_in_the_terminal(titled, command, styled, monkeypatch):
    monkeypatch.setattr("houserule.cli.output._is_styled", lambda stream: styled)
    ran = run(command[0], "hitdie", *command[1:], "--with", titled)
    assert SHOWN in ran.out
    assert not {"\x1b", "\x07", "\u202e"} & set(ran.out + ran.err)


def test_a_files_name_stays_text_in_the_terminal(tmp_path):
    path = tmp_path / "a\x1b[2J.rules"
    path.write_text("ability a:\n  armour +1")
    for arguments in (("check", "hitdie", path), ("fmt", tmp_path), ("check", f"{path}x")):
        ran = run(*arguments)
        assert "a\ufffd[2J.rules" in ran.out + ran.err


def test_no_cell_of_a_csv_is_a_formula(titled):
    ran = run("sweep", "hitdie", f'1..2 odd "{TITLE}" vs orc', "--with", titled, "--csv")
    cells = [cell for row in csv.reader(io.StringIO(ran.out)) for cell in row]
    assert any(SHOWN in cell for cell in cells)
    assert [cell for cell in cells if cell.startswith(("=", "+", "@"))] == []
