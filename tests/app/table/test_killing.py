"""Kills the console at random moments. HOUSERULE_KILLS=100 is the full measure."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from houserule.api.campaign import Campaign

KILLS = int(os.environ.get("HOUSERULE_KILLS", "4"))
LINES_EACH = 40


def next_line(campaign, number):
    """Lines that each change the save, in and out of fights."""
    if not campaign.status().characters:
        return "party fighter(armor=20), thief(armor=20)"
    if campaign.question is None:
        return "fight 2 goblin" if number % 3 else "roll d6"
    return "ok" if number % 4 else f"set thief hp max {number + 10}"


def test_no_confirmed_line_is_lost():
    chance, path = random.Random(1), Path("save.json")
    # The same campaign, never killed, says what the save must hold after each line.
    with Campaign("hitdie", save="whole.json", seed=1) as whole:
        lines, saves = [], [Path("whole.json").read_bytes()]
        path.write_bytes(saves[0])
        done = 0
        for _ in range(KILLS):
            while len(lines) < done + LINES_EACH:
                lines.append(next_line(whole, len(lines)))
                whole.send(lines[-1])
                saves.append(Path("whole.json").read_bytes())
            confirmed = done + kill_during(lines[done:], chance)
            content = path.read_bytes()
            assert content in saves[confirmed : confirmed + 2]
            done = saves.index(content, confirmed)
    assert done >= KILLS and json.loads(content)["version"] == 2


def kill_during(lines, chance):
    """How many lines the console had answered when it died."""
    command = [sys.executable, "-m", "houserule", "play", "--save", "save.json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as console:
        console.stdin.write("".join(f"{line}\n" for line in lines).encode())
        console.stdin.flush()
        heard = []
        for _ in range(chance.randint(2, 12)):
            heard.append(console.stdout.readline())
            while heard[-1] and not is_echo(heard[-1], lines):
                heard.append(console.stdout.readline())
        time.sleep(chance.random() * 0.02)
        assert console.poll() is None
        console.kill()
        heard += console.stdout.readlines()
    # A line is confirmed once anything is printed after its echo.
    return sum(is_echo(line, lines) for line in heard[:-1])


def is_echo(printed, lines):
    return printed.decode().rstrip() in (f"> {line}" for line in lines)
