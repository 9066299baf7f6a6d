"""How much of the gap between the tactics and `best` the search wins back, on random line-ups.

python tests/benchmarks/good_play.py 30 4

The arguments are the number of line-ups, and the seed that they are drawn from.
"""

import sys
from random import Random

import houserule

HEROES = [
    *("fighter", "fighter(eagle_eye, intimidate)", "fighter(lead)", "cleric", "elf", "thief"),
    *("thief(weak_spot, sneak_attack)", "wizard(bolt, necromancy)"),
]
MONSTERS = ["goblin", "skeleton", "orc", "minotaur", "giant"]
# Under this, the gap is too small for a share of it to mean anything.
LEAST_GAP = 0.001


def lineup(random, game):
    if game == "hitdie":
        return f"{random.choice(HEROES)} vs {', '.join(random.choices(MONSTERS, k=2))}"
    pc, *npcs = (
        f"(injuries={random.randint(0, 2)}, defense={random.randint(0, 1)})" for _ in range(3)
    )
    return f"pc{pc} vs {', '.join(f'npc{each}' for each in npcs)}"


def main(count, seed=1):
    random, gaps = Random(seed), []
    for number in range(count):
        game = "chits" if number % 3 == 2 else "hitdie"
        rules, text = houserule.load(game), lineup(random, game)
        try:
            best = rules.odds(text, play="best").win[0]
        except houserule.UsageError:
            print(f"{game} {text}: too big for `best`", flush=True)
            continue
        usual, good = (rules.odds(text, play=p, seed=1).win[0] for p in ("tactics", "good,tactics"))
        print(f"{game} {text}: tactics {usual:.4f}, good {good:.4f}, best {best:.4f}", flush=True)
        gaps.append((good - usual, best - usual))
    won, whole = map(sum, zip(*gaps, strict=True))
    shares = [gain / gap for gain, gap in gaps if gap >= LEAST_GAP]
    print(f"Share of all the gaps together: {won / whole:.3f}")
    print(f"Mean share of {len(shares)} gaps: {sum(shares) / len(shares):.3f}")
    print(f"At worst, good play is {min(gain for gain, _ in gaps):+.4f} on the tactics.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
