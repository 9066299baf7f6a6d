"""Runs a short set of commands with the houserule that this Python has, in an empty folder.

Between them they use every dependency. With `--extras`, they use those of the extras instead.
"""

import json
import os
import pty
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

HOUSERULE = str(Path(sys.executable).with_name("houserule"))
PATIENCE = 120


def run(*arguments, expect, status=0, typed=""):
    ran = subprocess.run(
        [HOUSERULE, *arguments], input=typed, capture_output=True, text=True, timeout=PATIENCE
    )
    judge(arguments, ran.stdout + ran.stderr, expect, ran.returncode == status)


def run_in_a_terminal(*arguments, expect, typed=""):
    """Only there are colour, progress bars and the table's prompt used."""
    near, far = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), far)
    with started(HOUSERULE, *arguments, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        os.close(far)
        os.write(near, typed.encode())
        said = b""
        with suppress(OSError):
            while more := os.read(near, 4096):
                said += more
        judge(arguments, said.decode(), expect, process.wait() == 0)


def judge(arguments, said, expect, has_right_status):
    command = " ".join(("houserule", *arguments))
    is_clean = not re.search("Traceback|Warning|a fault of its own", said)
    if not (has_right_status and is_clean and expect in said):
        sys.exit(f"`{command}` failed, or did not say `{expect}`:\n{said}")


@contextmanager
def started(*command, **options):
    """`timeout` ends it if it hangs, so that no read waits for ever."""
    with subprocess.Popen(["timeout", str(PATIENCE), *command], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def core():
    from openpyxl import Workbook

    run("--help", expect="Report every error")
    run("check", expect="Missing argument", status=2)
    run("check", "--help", expect="A shipped game")
    run("fight", "hitdie", "fighter, cleric, thief, wizard vs dragon", expect="Dragon")
    run_in_a_terminal("odds", "chits", "2 pc vs 3 npc", "--fights", "5000", expect="5,000")
    run("odds", "hitdie", "fighter vs orc", "--exact", "--json", expect='"exact"')
    Path("keen.rules").write_text("strength keen:\n  on my battle if target is injured: +1\n")
    run("validate", "chits", "keen.rules", "--json", expect='"accept"')
    run("play", "chits", "--save", "table.json", typed="party pc\n", expect="PC")
    run_in_a_terminal("play", "chits", "--save", "table.json", typed="status\nquit\n", expect="PC")
    book = Workbook()
    for row in (("name", "hp"), ("Imp", 3)):
        book.active.append(row)
    book.save("imps.xlsx")
    run("import", "hitdie", "imps.xlsx", "--kind", "monster", expect="1 creature")
    run("book", "hitdie", "--with", "imps.rules", "-o", "-", expect="Imp")


def extras():
    from distributed import LocalCluster

    sweep = "sweep", "duel", "duellist vs 1..2 duellist", "--fights", "100"
    here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, processes=False, **here) as cluster:
        run(*sweep, "--dask", cluster.scheduler_address, "--chart", "a.png", expect="in a.png")
    messages = [
        {"id": 0, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 1, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0", **each}) for each in messages)
    typed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    run("lsp", typed=typed, expect="hoverProvider")
    serve = "serve", "--port", "0", "--no-open"
    with started(HOUSERULE, *serve, stdout=subprocess.PIPE, text=True) as server:
        found = filter(None, (re.search(r"http://127\S+[^\s.]", line) for line in server.stdout))
        with build_opener(ProxyHandler({})).open(next(found)[0], timeout=PATIENCE) as page:
            judge(serve, page.read().decode(), "houserule", page.status == 200)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"HOUSERULE_BACKEND": "wasm", "XDG_CACHE_HOME": f"{folder}/.cache"}
        extras() if "--extras" in sys.argv else core()
    print(f"Passed on Python {sys.version.split()[0]}.")
