"""All that is public, one fact to a line.

Run as a script, it prints the facts that no release lists yet, for the next one's `surface.txt`.
"""

import contextlib
import inspect
import io
import json
import os
import re
import shlex
import tempfile
from pathlib import Path

import attrs

import houserule
from houserule.cli import COMMANDS, main

HOMEBREW = """\
strength brute:
  on my battle: +2
  on my special: +2
ability quick_hands:
  actions +1
change unit pc:
  reach 1
test "it is strong":
  given pc(level=1, brute) vs npc
  dice 1
  pc does attack npc
  expect npc is injured
"""
REPORTS = [
    "fight hitdie 'cleric vs 2 goblin' --seed 1",
    "odds hitdie 'orc vs goblin'",
    "odds hitdie 'orc vs goblin' --fights 9",
    "odds hitdie 'orc vs nobody_at_all'",
    "sweep hitdie 'orc vs 1..2 goblin' --compare odd_dice --fights 9",
    "check chits faulty.rules",
    "test chits mine.rules --coverage",
    "validate chits mine.rules",
    "show duel",
    "show hitdie orc",
    "diff chits mine.rules rival.rules",
    "fmt --check mine.rules",
    "new strength keen",
    "odds hitdie 'fighter vs orc then orc' --play good --fights 9 --seed 1",
    "tune hitdie 'orc vs orc(hp=4..6)'",
    "chances hitdie 'orc vs orc' --of orc_1.hp",
    "import hitdie sheet.csv --kind monster",
]


def printed(*arguments):
    out = io.StringIO()
    quiet = contextlib.redirect_stderr(io.StringIO())
    with contextlib.redirect_stdout(out), quiet, contextlib.suppress(SystemExit):
        main(list(arguments))
    return out.getvalue()


def parameters(name, function):
    every = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    yield f"{name} needs ({', '.join(p.name for p in every if p.default is p.empty)})"
    for place, each in enumerate(every, 1):
        yield f"{name} takes {each.name}" + f" in place {place}" * (each.kind != each.KEYWORD_ONLY)


def python():
    for name in houserule.__all__:
        thing = getattr(houserule, name)
        yield name
        if inspect.isfunction(thing) or name in ("Campaign", "RuleText"):
            yield from parameters(name, thing)
        if inspect.isclass(thing):
            yield from (
                f"{name} is a {base.__name__}" for base in thing.__bases__ if base is not object
            )
            fields = [each.name for each in attrs.fields(thing)] if attrs.has(thing) else []
            for member in {*fields, *(each for each in vars(thing) if each[0] != "_")}:
                yield f"{name}.{member}"
                if inspect.isfunction(method := getattr(thing, member, None)):
                    yield from parameters(f"{name}.{member}", method)


def flags():
    for command in COMMANDS:
        for line in printed(command, "--help").partition("Options:")[2].splitlines():
            if names := re.match(r"  ((?:--?[\w-]+(?:, | / )?)+)", line):
                yield from (f"{command} {flag}" for flag in re.findall(r"-[\w-]+", names[1]))


def paths(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from paths(inner, f"{path}[]")


def keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("mine.rules").write_text(HOMEBREW)
        Path("rival.rules").write_text("change unit pc:\n  reach 2\n")
        Path("sheet.csv").write_text("Name,HP,Lair\nWight,9,a mound\n")
        Path("faulty.rules").write_text("strength faulty:\n  on my batle: +1\n")
        for command, *arguments in map(shlex.split, REPORTS):
            yield from paths(json.loads(printed(command, *arguments, "--json")), f"{command} ")


def names_in(*game):
    for group in json.loads(printed("show", *game, "--json"))["groups"]:
        for entry in group["entries"]:
            yield f"{entry['word']} {entry['name']}"
            for part in (*entry["fields"], *entry["outcomes"]):
                yield f"{entry['word']} {entry['name']} has {part}"


def shipped():
    from houserule import rulesets

    for game in houserule.games():
        own = set(names_in(game))
        yield from (f"{game}: {name}" for name in own)
        for path in Path(os.path.dirname(rulesets.__file__), game, "mods").glob("*"):
            added = set(names_in(game, "--with", path.stem)) - own
            yield from (f"{game} with {path.stem}: {name}" for name in ("itself", *added))


def surface():
    parts = {"python": python, "flag": flags, "json": keys, "name": shipped}
    return {f"{sort} {fact}" for sort, facts in parts.items() for fact in facts()}


if __name__ == "__main__":
    lists = Path(__file__).parent.glob("*/surface.txt")
    listed = {fact for path in lists for fact in path.read_text().splitlines()}
    print(*sorted(surface() - listed), sep="\n")
