"""The speed targets, as ratios measured in one run: python tests/benchmarks/run.py [PART ...]

The parts are sampled, cookbook, exact, small, verdicts and growth. Each figure is the processor
time of a whole process, pinned to one core where the system allows. Exits 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PEERS = Path(__file__).parent / "peers"
HOUSERULE = [sys.executable, "-m", "houserule"]
RUNS = 5
LEAST_SECONDS = 5
PARTY = "fighter, cleric, thief, wizard"
# The game, the line-up, our fights and the peer's in thousands, and the least ratio of the rates.
SAMPLED = [
    ("hitdie", "orc vs orc", 16_000, 500, 20),
    ("hitdie", "fighter vs dragon", 14_000, 500, 20),
    ("hitdie", "wizard vs orc", 7_000, 300, 20),
    ("hitdie", "fighter vs 3 goblin", 7_000, 200, 20),
    ("hitdie", f"{PARTY} vs dragon", 3_500, 140, 20),
    ("hitdie", f"{PARTY} vs giant, 2 orc, 4 goblin", 1_300, 70, 20),
    ("chits", "pc vs npc", 30_000, 2_400, 12),
    ("chits", "2 pc vs 3 npc", 12_000, 1_000, 12),
]
# The line-up, and the least ratio: that of 1.0.
SMALL = [("fighter vs dragon", 7.47), ("fighter vs 3 goblin", 3.6)]
FIGHT = [*HOUSERULE, "fight", "hitdie", f"{PARTY} vs dragon", "--seed", 1]
FIGHT_TARGET = 2.72
# Each may take so many times as long as one `fight`.
QUESTIONS_TARGET = 15
QUESTIONS = [
    ("tune", "fighter vs giant(hp=1..40)", "--win=70"),
    ("tune", f"{PARTY} vs dragon(hp=1..5000)", "--win=70"),
    ("odds", f"{PARTY} vs giant, 2 orc, 4 goblin", "--play=good"),
]
VERDICT_TARGET = 10
VERDICTS = [
    ("hitdie", "ability quill_coat:\n  after hit against me if melee: wound actor by 1\n"),
    ("chits", "strength vendetta:\n  on my battle if target is injured: +1\n"),
]
# Of all the cookbook's traits, this one makes this line-up slowest.
SLOWEST_RECIPE = "fighter(rallying_banner), thief vs orc(rallying_banner), 2 goblin"
STORM_FIGHT = (
    "unit(die=d8, hp=120, armor=3), unit(hp=90, armor=2) vs "
    "unit(die=d10, hp=100, armor=2), unit(hp=80, armor=1)"
)


def start(command):
    return subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)


def usage(process):
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return used


def together(*commands):
    """They share the core, so that a busy host slows them all alike."""
    return [used.ru_utime + used.ru_stime for used in map(usage, [*map(start, commands)])]


def best(*commands, runs=RUNS):
    """For short commands, which take turns."""
    rounds = [[together(command)[0] for command in commands] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def odds(game, lineup, *options):
    return [*HOUSERULE, "odds", game, lineup, "--jobs", 1, "--seed", 1, *options]


def row(work, ours, theirs, ratio, target, met):
    verdict = "" if met else " MISSED"
    print(f"| {work} | {ours:.2f} s | {theirs:.2f} s | {ratio} | {target}{verdict} |", flush=True)
    return met


def faster(work, ours, theirs, speed, least):
    return row(work, ours, theirs, f"{speed:.3g} times as fast", least, speed >= least)


def rates(work, commands, counts, least):
    """Each command ends where its number of fights goes."""
    while True:
        times = together(*([*each, count] for each, count in zip(commands, counts, strict=True)))
        if min(times) >= LEAST_SECONDS:
            speed = (counts[0] / times[0]) / (counts[1] / times[1])
            return faster(f"{work}, {counts[0]:,} against {counts[1]:,}", *times, speed, least)
        pairs = zip(counts, times, strict=True)
        counts = [int(float(f"{count * 1.6 * LEAST_SECONDS / time:.2g}")) for count, time in pairs]


def sampled():
    for game, lineup, *thousands, least in SAMPLED:
        peer = [sys.executable, PEERS / "handcoded.py", game, lineup, "--fights"]
        counts = [1000 * each for each in thousands]
        yield rates(f"{game} `{lineup}`", [odds(game, lineup, "--fights"), peer], counts, least)


def cookbook():
    lineup = SLOWEST_RECIPE
    command = odds("hitdie", lineup, "--with", "cookbook", "--fights")
    commands = [["env", f"HOUSERULE_BACKEND={name}", *command] for name in ("wasm", "python")]
    yield rates(f"the cookbook's `{lineup}`", commands, [2_000_000, 50_000], 10)


def exact():
    command = odds(PEERS / "storm_fight.rules", STORM_FIGHT, "--exact")
    ours, theirs = best(command, [sys.executable, PEERS / "peer_storm.py", 120, 90, 100, 80])
    megabytes = usage(start(command)).ru_maxrss // (1024 if sys.platform == "linux" else 1024**2)
    met = faster(f"exact `storm_fight.rules`, in {megabytes} MB", ours, theirs, theirs / ours, 0.5)
    yield met and megabytes <= 1000


def small():
    for lineup, least in SMALL:
        peer = [sys.executable, PEERS / "peer_icepool.py", "hitdie", lineup]
        ours, theirs = best(odds("hitdie", lineup, "--exact"), peer)
        yield faster(f"exact `{lineup}`", ours, theirs, theirs / ours, least)
    ours, theirs = best(FIGHT, [sys.executable, "-c", "import lark, attrs"], runs=3 * RUNS)
    ratio = f"{ours / theirs:.3g} times as long"
    yield row("one `fight`", ours, theirs, ratio, FIGHT_TARGET, ours <= FIGHT_TARGET * theirs)
    for command, lineup, option in QUESTIONS:
        asking = [*HOUSERULE, command, "hitdie", lineup, option, "--jobs", 1, "--seed", 1]
        ours, theirs = best(asking, FIGHT)
        work, ratio = f"`{command} {option}` of `{lineup}`", f"{ours / theirs:.3g} times as long"
        yield row(work, ours, theirs, ratio, QUESTIONS_TARGET, ours <= QUESTIONS_TARGET * theirs)


def verdicts():
    for game, rules in VERDICTS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "homebrew.rules")
            path.write_text(rules)
            ours, theirs = best([*HOUSERULE, "validate", game, path, "--jobs", 1], FIGHT)
        work, ratio = f"`validate` of a {game} {rules.split()[0]}", ours / theirs
        met = ratio <= VERDICT_TARGET
        yield row(work, ours, theirs, f"{ratio:.3g} times as long", VERDICT_TARGET, met)


def per_fight(*cases):
    """The cost of one more fight in each case, which leaves out starting up and compiling."""
    commands = [
        odds("hitdie", lineup, "--fights", count, *options)
        for lineup, fights, *options in cases
        for count in (fights + 20_000, 20_000)
    ]
    times = iter(together(*commands))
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
    together(odds("hitdie", lineup, "--fights", 1, "--with", path))
    plain, loaded = per_fight((lineup, 1_500_000), (lineup, 1_500_000, "--with", path))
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
    costs = per_fight(*((lineup, int(30_000_000 / count)) for lineup, count in attacks.items()))
    few, many = (cost / count * 1e9 for cost, count in zip(costs, attacks.values(), strict=True))
    print(
        f"A declared attack costs {few:.0f} nanoseconds among 10 orcs and "
        f"{many:.0f} among 100: {many / few:.1f} times as much."
    )


def main():
    wanted = sys.argv[1:] or ["sampled", "cookbook", "exact", "small", "verdicts", "growth"]
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        # Warm for both sides: compiled Python, and houserule's own cache.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.pop("HOUSERULE_BACKEND", None)
        os.environ |= {"PYTHONPYCACHEPREFIX": folder, "XDG_CACHE_HOME": folder}
        for command in (
            odds("chits", "pc vs npc"),
            odds("hitdie", "orc vs orc"),
            odds("hitdie", "wizard vs orc"),
            [*HOUSERULE, "fight", "hitdie", "orc vs orc"],
            [sys.executable, "-c", "import icepool, stormpy"],
        ):
            together(command)
        print("| work | houserule | peer | ratio | target |\n| --- | --- | --- | --- | --- |")
        parts = [
            part for part in (sampled, cookbook, exact, small, verdicts) if part.__name__ in wanted
        ]
        met = [each for part in parts for each in part()]
        if "growth" in wanted:
            unheld_abilities(folder)
            crowds()
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
