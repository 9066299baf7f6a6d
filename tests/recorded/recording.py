"""Runs the cases of the .jsonl files beside it through the public API, and records the results.

The files hold what release 1.0 gave. Each line has a case's `id`, its inputs and its `result`.
They have no stalemate, and nothing else that 1.0 got wrong, bar these stories, which hold the
corrected wording:

    story-by_side-1 to 5, story-house_rules-1 to 5    dice in `order by` say whose they are
    story-slow_fuse-2, story-hitdie-cookbook-9        a trait that wears off the fallen is told
    campaign-chits-cookbook-1                         `while` ends a trait on the fallen too

The cookbook's cases run on its text of 1.0, in tests/compatibility, and not on today's recipes.

    python tests/recorded/recording.py show ID ...    print cases in full, to diff two versions
    python tests/recorded/recording.py record         run every case, and write its result

To add a case, add a line with no `result`, and record with release 1.0 installed. That also
puts back the old wording of the stories above, so keep only the new line.
"""

import argparse
import hashlib
import json
import re
from functools import cache
from pathlib import Path

import attrs

import houserule

HERE = Path(__file__).parent
FROZEN = HERE.parent / "compatibility" / "1.0"
# Rule files may move, and their lines may be renumbered.
FILE_AND_LINE = re.compile(r"[^\s(]+\.rules:\d+")


def located(name):
    """A name with the suffix .rules is a frozen file, and any other is shipped."""
    return FROZEN / name if name.endswith(".rules") else name


@cache
def load(game, *mods):
    return houserule.load(located(game), [located(mod) for mod in mods])


def event_fields(event):
    text = FILE_AND_LINE.sub("FILE", event.text)
    where = event.round, event.paragraph
    return [event.kind, text, *where, event.name, event.actor, event.target, dict(event.details)]


def narration(story, events):
    return {
        "story": FILE_AND_LINE.sub("FILE", story).splitlines(),
        "events": [event_fields(event) for event in events],
        # Release 1.0 left out the changes.
        "rules": [[rule.name for rule in event.rules if not rule.is_change] for event in events],
    }


def fields(value, names):
    """Only the fields of 1.0, since later releases may add others."""
    plain = attrs.asdict(value)
    return {name: plain[name] for name in names.split()}


CREATURE = "name kind side standing traits values"
CHARACTER = f"{CREATURE} fled played slot durations uses"


def run_story(case):
    options = {key: case[key] for key in ("seed", "dice", "why") if key in case}
    fight = load(*case["rules"]).fight(case["lineup"], **options)
    return {
        "winner": fight.winner,
        "rounds": fight.rounds,
        **narration(fight.story(), fight.events),
        "creatures": [fields(creature, CREATURE) for creature in fight.creatures],
    }


def chances(odds):
    return {
        "method": odds.method,
        "win": list(odds.win),
        "draw": odds.draw,
        "rounds": odds.rounds,
        "drops": [creature.drop for creature in odds.creatures],
        "fates": [dict(creature.fates) for creature in odds.creatures],
    }


def run_sample(case):
    game = load(*case["rules"])
    return chances(game.odds(case["lineup"], fights=case["fights"], seed=case["seed"]))


def run_solve(case):
    odds = load(*case["rules"]).odds(case["lineup"], exact=True)
    return {**chances(odds), "fractions": list(odds.win_fraction or ())}


def question_fields(question):
    if question is None:
        return None
    options = [option.key for option in question.options]
    numbers = list(question.numbers or ())
    return [question.name, question.who, question.prompt, question.default, options, numbers]


def run_campaign(case):
    game, *mods = map(located, case["rules"])
    found = {"story": [], "events": [], "rules": [], "questions": [], "statuses": []}
    with houserule.Campaign(game, mods, seed=case["seed"]) as campaign:
        for line in case["lines"]:
            reply = campaign.send(line)
            for part, items in narration(reply.story(), reply.events).items():
                found[part] += [f"> {line}", *items]
            found["questions"].append([line, question_fields(reply.question)])
            status = campaign.status()
            found["statuses"].append([line, status.round, status.slot, dict(status.values)])
            found["statuses"] += [fields(each, CHARACTER) for each in status.characters]
    return found


RUNNERS = {
    "stories": run_story,
    "samples": run_sample,
    "solves": run_solve,
    "campaigns": run_campaign,
}
DIGESTED = ("story", "events", "rules", "creatures", "questions", "statuses")


def as_json(value):
    return json.dumps(value, sort_keys=True, default=dict)


def digest(value):
    return hashlib.sha256(as_json(value).encode()).hexdigest()[:8]


def result_of(kind, case):
    found = RUNNERS[kind](case)
    return {part: digest(value) if part in DIGESTED else value for part, value in found.items()}


def cases(kind):
    lines = (HERE / f"{kind}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def record():
    for kind in RUNNERS:
        done = [{**case, "result": result_of(kind, case)} for case in cases(kind)]
        lines = [json.dumps(case, separators=(",", ":")) + "\n" for case in done]
        (HERE / f"{kind}.jsonl").write_text("".join(lines), encoding="utf-8", newline="\n")


def show(kind, case):
    print(as_json({key: value for key, value in case.items() if key != "result"}))
    for part, value in RUNNERS[kind](case).items():
        for item in value if part in DIGESTED else [value]:
            print(f"{part}: {item if isinstance(item, str) else as_json(item)}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("record")
    commands.add_parser("show").add_argument("ids", nargs="+", metavar="ID")
    arguments = parser.parse_args()
    if arguments.command == "record":
        record()
        return
    known = {case["id"]: (kind, case) for kind in RUNNERS for case in cases(kind)}
    for name in arguments.ids:
        if name not in known:
            parser.error(f"there is no case {name}")
        show(*known[name])


if __name__ == "__main__":
    main()
