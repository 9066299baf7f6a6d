"""The speed targets, as ratios measured in one run: python tests/benchmarks/run.py [--quick]

Each figure is the processor time of a whole process, pinned to one core where the system allows.
The two sides of a ratio take turns, and the best of several runs counts. Exits 1 if one is missed.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

PEERS = Path(__file__).parent / "peers"
HOUSERULE = [sys.executable, "-m", "houserule"]
RUNS = 1 if "--quick" in sys.argv else 5
# The game, the line-up, how many fights, and how fast it must be against the hand-coded peer.
SAMPLED = [
    ("hitdie", "orc vs orc", 100_000, 1),
    ("hitdie", "fighter vs dragon", 100_000, 1),
    ("hitdie", "wizard vs orc", 200_000, 1),
    ("hitdie", "fighter vs 3 goblin", 100_000, 1),
    ("hitdie", "fighter, cleric, thief, wizard vs dragon", 100_000, 1),
    ("hitdie", "fighter, cleric, thief, wizard vs giant, 2 orc, 4 goblin", 30_000, 1),
    ("chits", "pc vs npc", 300_000, 0.5),
    ("chits", "2 pc vs 3 npc", 300_000, 0.5),
]
EXACT = ["fighter vs dragon", "fighter vs 3 goblin"]


def seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def best(*commands, runs=RUNS):
    rounds = [[seconds(command) for command in commands] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def odds(game, lineup, *options):
    return [*HOUSERULE, "odds", game, lineup, "--jobs", 1, "--seed", 1, *options]


def row(work, ours, theirs, ratio, target, met):
    verdict = "" if met else " MISSED"
    print(f"| {work} | {ours:.2f} s | {theirs:.2f} s | {ratio} | {target}{verdict} |", flush=True)
    return met


def targets():
    print("| work | houserule | peer | ratio | target |\n| --- | --- | --- | --- | --- |")
    for game, lineup, fights, least in SAMPLED:
        peer = [sys.executable, PEERS / "handcoded.py", game, lineup, "--fights", fights]
        ours, theirs = best(odds(game, lineup, "--fights", fights), peer)
        speed = theirs / ours
        work = f"{fights:,} of {game} `{lineup}`"
        yield row(work, ours, theirs, f"{speed:.2f} times as fast", least, speed >= least)
    for lineup in EXACT:
        peer = [sys.executable, PEERS / "peer_icepool.py", "hitdie", lineup]
        ours, theirs = best(odds("hitdie", lineup, "--exact"), peer)
        speed = theirs / ours
        yield row(f"exact `{lineup}`", ours, theirs, f"{speed:.2f} times as fast", 3, speed >= 3)
    fight = [*HOUSERULE, "fight", "hitdie", "fighter, cleric, thief, wizard vs dragon", "--seed", 1]
    ours, theirs = best(fight, [sys.executable, "-c", "import lark, attrs"], runs=3 * RUNS)
    yield row(
        "one `fight`", ours, theirs, f"{ours / theirs:.2f} times as long", 5, ours <= 5 * theirs
    )


def per_fight(*cases):
    """The cost of one more fight in each case, which leaves out starting up and compiling."""
    commands = [
        odds("hitdie", lineup, "--fights", count, *options)
        for lineup, fights, *options in cases
        for count in (fights + 1, 1)
    ]
    times = iter(best(*commands))
    return [(next(times) - next(times)) / fights for _, fights, *_ in cases]


def unheld_abilities(folder):
    shapes = [
        "on my to_hit if target.hp > {n}: +1",
        "after hit against me, once per fight: wound actor by {n}",
        "armor +{n}",
        "action on standing enemy, once per day: harm target by {n}",
    ]
    path = Path(folder, "unheld.rules")
    path.write_text(
        "".join(f"ability extra_{n}:\n  {shapes[n % 4].format(n=n)}\n" for n in range(1000))
    )
    lineup = "fighter, cleric vs dragon"
    seconds(odds("hitdie", lineup, "--fights", 1, "--with", path))
    plain, loaded = per_fight((lineup, 60_000), (lineup, 60_000, "--with", path))
    print(
        "\nWith 1,000 abilities that nobody holds, "
        f"a fight takes {loaded / plain:.2f} times as long."
    )


def attacks_in(lineup, seeds=8):
    count = 0
    for seed in range(seeds):
        fight = [*HOUSERULE, "fight", "hitdie", lineup, "--json", f"--seed={seed}"]
        events = json.loads(subprocess.check_output(fight))["events"]
        count += sum(event["name"] in ("to_hit", "attack") for event in events)
    return count / seeds


def crowds():
    attacks = {lineup: attacks_in(lineup) for lineup in ("5 orc vs 5 orc", "50 orc vs 50 orc")}
    costs = per_fight(*((lineup, int(1_500_000 / count)) for lineup, count in attacks.items()))
    few, many = (cost / count * 1e6 for cost, count in zip(costs, attacks.values(), strict=True))
    print(
        f"A declared attack costs {few:.1f} microseconds among 10 orcs and "
        f"{many:.1f} among 100: {many / few:.1f} times as much."
    )


def main():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        # Warm for both sides: compiled Python, and houserule's own cache.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ |= {"PYTHONPYCACHEPREFIX": folder, "XDG_CACHE_HOME": folder}
        for command in (
            odds("chits", "pc vs npc"),
            odds("hitdie", "orc vs orc"),
            [sys.executable, "-c", "import icepool"],
        ):
            seconds(command)
        met = list(targets())
        if "--quick" not in sys.argv:
            unheld_abilities(folder)
            crowds()
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
