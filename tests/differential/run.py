"""Compares the engine with the reference on a range of random programs.

python tests/differential/run.py 0 50000 --jobs 2 --log long-run.log
python tests/differential/run.py 1234 1 --shrink
"""

import argparse
import gc
import signal
import sys
import time
from collections import Counter
from contextlib import contextmanager
from multiprocessing import Pool
from pathlib import Path

if __name__ in ("__main__", "__mp_main__"):
    sys.path[0] = str(Path(__file__).parent.parent)

from backends import BACKENDS, PYTHON
from differential.programs import WAYS, examine, shrink
from houserule.interpreter.odds import usage
from random_rules import generate

PROGRAMS_BETWEEN_REPORTS = 500
MOST_SECONDS = 60


@contextmanager
def _time_limit():
    """A program that hangs is a failure, and must not hold up the run."""

    def give_up(*_):
        raise TimeoutError(f"it took over {MOST_SECONDS} seconds of processor time")

    usual = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)


def _examine(task):
    """The sorts that were compared, the failures, and what to write down of them."""
    number, ways, shrinks, is_native = task
    program = generate(number)
    with _time_limit():
        sorts, failures = examine(program, ways, BACKENDS if is_native else (PYTHON,))
    lines = [f"FAILED {number} {failure.way}: {failure.message}" for failure in failures]
    if failures and shrinks:
        lines.append(str(shrink(program, failures[0])))
    return sorts, failures, lines


def _start_worker(without_usage):
    # There are many objects, and few are ever garbage.
    gc.freeze()
    gc.set_threshold(1_000_000)
    if without_usage:
        usage.usage_in = lambda *_: None


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("first", type=int, help="the number of the first program")
    parser.add_argument("count", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument(
        "--native-every", type=int, default=1, metavar="N", help="WebAssembly for one in N only"
    )
    parser.add_argument(
        "--without-usage",
        action="store_true",
        help="do not count what creatures use: it is slow, and can only crash, not disagree",
    )
    parser.add_argument("--log", type=Path, help="append progress and failures to this file")
    parser.add_argument("--shrink", action="store_true", help="show each failing program, shrunk")
    parser.add_argument("--show", action="store_true", help="only print the programs")
    options = parser.parse_args(arguments)
    numbers = range(options.first, options.first + options.count)
    if options.show:
        print(*map(generate, numbers), sep="\n")
        return 0

    def report(line):
        print(line, flush=True)
        if options.log:
            with options.log.open("a", encoding="utf-8") as log:
                print(line, file=log)

    counts, failed, started = Counter(), 0, time.monotonic()
    tasks = [(n, options.ways, options.shrink, n % options.native_every == 0) for n in numbers]
    with Pool(options.jobs, _start_worker, (options.without_usage,)) as pool:
        for done, (sorts, failures, lines) in enumerate(pool.imap(_examine, tasks), 1):
            counts.update([*sorts, *(f"FAILED {each.way}, {each.what}" for each in failures)])
            failed += bool(failures)
            for line in lines:
                report(line)
            if done % PROGRAMS_BETWEEN_REPORTS == 0 or done == len(numbers):
                seconds = time.monotonic() - started
                report(f"{numbers[0]} to {numbers[done - 1]}: {failed} failed, {seconds:.0f} s")
    for sort, count in sorted(counts.items()):
        report(f"{count:8}  {sort}")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
