"""The ways in which each name can be declared. A program has only those that it names."""

_PERIODS = ("", "", "", "", ", per round", ", per turn", ", per poke", ", per fight", ", per check")
_PERIODS += ("", ", per slot")


def _each(forms, endings):
    return tuple(f"{form}{ending}" for form in forms for ending in endings)


# A counter's bounds and a pool's maximum may move, with the creature's own stores or with others'.
DECLARATIONS = {
    "life": (
        *["pool life: 2"] * 4,
        "pool life: 1 + min(my mana, 1)",
        *["pool life: 3"] * 2,
        "pool life: 2, at least 1, at most 3",
        "pool life: 1 + count(every ally)",
        "pool life: 2 + min(my charge, 1)",
        "pool life: 3 - min(round.number, 1)",
    ),
    "mana": _each(
        (
            *["pool mana: 2"] * 2,
            "pool mana: my life",
            "pool mana: my charge + 1, at most 3",
            "pool mana: count(every standing friend)",
            "pool mana: sum(every enemy, it.life), at most 4",
        ),
        _PERIODS,
    ),
    "charge": _each(
        (
            *["counter charge: 0, at most 2"] * 2,
            "counter charge: 1, at most 3",
            "counter charge: 0",
            "counter charge: 1, at least -1, at most 2",
            "counter charge: 2, at most my life",
            "counter charge: 3, at most count(every standing enemy)",
            "counter charge: 0, at least 2 - my life, at most 3",
        ),
        _PERIODS,
    ),
    "cheer": _each(
        ("counter cheer: 0, at most 2, shared", "counter cheer: 1, at most my life, shared"),
        _PERIODS,
    ),
    "grudge": _each(
        ("counter grudge (whom): 0, at most 2", "counter grudge (whom): 1, at most 3, shared"),
        _PERIODS,
    ),
    "slots": _each(
        (
            "pool slots(tier): 1",
            "pool slots(tier): (if tier <= 2 then 3 - tier else 0)",
            "pool slots(tier): my life + 1 - tier, at most 2",
        ),
        _PERIODS,
    ),
    "ward": ("stat ward(sort): 0", "stat ward(sort): sort + min(my charge, 1), at most 2"),
    "tally": _each(
        ("rule ledger:\n  counter tally: 0, at most 3", "rule ledger:\n  pool tally: 2"), _PERIODS
    ),
    "calls": ("rule summoning:\n  counter calls: 0",),
    "extras": ("rule overtime:\n  counter extras: 0, per round",),
    # Keeps the order of all that is marked, in one number.
    "mark": (
        "rule journal:\n"
        "  counter trail: 0, quiet\n"
        "event mark by digit, quiet:\n"
        "  let next = trail * 3 + clamp(digit, 0, 5) + 1\n"
        "  set trail to next - next / 101 * 101",
    ),
    "foe": _each(("link foe: creature",), _PERIODS),
    "chief": ("link chief: creature, shared",),
    "banner": ("link banner: side",),
    "lesson": ("link lesson: trait",),
    "habit": ("link habit: action",),
    "shape": ("link shape: kind",),
    "spare": ("link spare: die",),
    "motto": ("link motto: text",),
    "stash": ("link stash: dice",),
    "taste": ("link taste: tag",),
    "element": ("stat element: sharp", "stat element: loud"),
    "dmg": ("stat dmg: 1d2 + 1", "stat dmg: 2d2", "stat dmg: 1d3 - 1", "stat dmg: 1d2 + my life"),
    "power": (
        *["stat power: 1"] * 3,
        "stat power: 1, at least 1, at most 2",
        "stat power: 1 + min(my charge, 1)",
        "stat power: 2, at most my life",
    ),
    "die": ("stat die: d2", "stat die: d3", "stat die: d2, at most d3"),
    "step": ("ladder d2 d3 d4",),
    "brave": ("stat brave: no", "stat brave: my life > 1"),
    "rival": ("stat rival: first standing enemy", "stat rival: my foe"),
    "low": ("state low if it.life < 2", "state low if it.life < 2 and it is not me"),
    "sharp": ("tags sharp",),
    "loud": ("tags loud",),
    "marked": ("tags marked for creature",),
    "early": ('rule early:\n  after round: say "Time passes."',),
    "check": (
        *["roll check: d2, needs 2+, edge = 0"] * 2,
        "roll check: actor.die + d2, keep highest 1, needs 2+, edge = 0",
        "roll check: d3 + edge, needs 2+, edge = 0",
        "roll check: actor.die, needs 2+, edge = 0, sharp",
        "roll check: d2 + target.life - 1, needs (actor.life)+, at most 3, edge = 0",
    ),
    "nerve": (
        "roll nerve: d3, needs at most 2",
        "roll nerve: d2 - 1, needs at most 0, at least 0, at most my life",
    ),
    "omen": ("roll omen: 2d2\ntable omen:\n  2: poor\n  3: fair\n  4: grand",),
    "score": (
        "roll score: 3d2, drop lowest, counts 2+",
        "roll score: 2d3 - 1, keep highest 1",
        "roll score: 2d2, keep lowest 1, needs 2+",
        "roll score: actor.dmg",
        "roll score: d3 + d2 - 1, counts at most 2",
        "roll score: d2 + actor.dmg, drop lowest",
        "roll score: actor.dmg + 1, drop highest",
    ),
    "spell": ("roll spell: d3\ntable spell:\n  1: 1\n  2: 2d2 - 2\n  3+: d2",),
    "grade": ("table grade:\n  -1 to 0: -1\n  1: 0\n  2 to 3: 2",),
    "strike": (
        "event strike, heft = 1d2 + 0: hurt target by heft - 1",
        "event strike, heft = 2d2: hurt target by min(heft.dice, heft - 1)",
    ),
    "blast": ("event blast, sort = my element: hurt target by 1, sort",),
    "hurt": (
        *["event hurt by amount: take amount from target.life"] * 3,
        "event hurt on standing other by amount if my life > 0: take amount from target.life",
        "event hurt by amount if amount < 3: take amount from target.life",
        "event hurt by amount, sharp or loud:\n  halve amount\n  take amount + 1 from target.life",
        'event hurt by amount: take amount from target.life\ntell hurt: say "{target} is hurt."',
    ),
    "shout": (
        "event shout, pitch = 1: add pitch to my charge",
        "event shout, pitch = choose from 0 to 2, loud or sharp: give m1 to me, for 1 round",
        "event shout if my life > 1, pitch = my life: hurt every standing enemy by pitch - 1",
    ),
    "brace": (
        "action brace, manual: add 1 to my life",
        "action brace, free, once per 2 rounds: give m1 to me",
        "action brace if my life < 2, free: add 1 to my charge",
        'action brace, anytime, once per fight: say "{me} braces."',
    ),
    "sweep": (
        "action sweep on up to 2 standing enemies, manual: hurt target by 1",
        "action sweep on up to (my life) others, manual: hurt targets by d2 - 1",
    ),
    # These three take values.
    "weapon": (
        "action weapon(harm, sort) on standing enemy, sort: hurt target by harm",
        "action weapon(harm, sort) on standing enemy, once per 2 turns:\n"
        "  if roll check: hurt target by harm, sort",
    ),
    "resist": (
        "knack resist(sort):\n  before hurt against me if sort, does not stack: halve amount",
        "knack resist(sort), sort:\n  after hurt against me if sort: hurt actor by 1",
    ),
    "mending": (
        "knack mending(points):\n"
        "  pool salves: 1\n"
        "  before my turn, costs salves: add points to my life",
        "knack mending(points), stacks:\n  life +points",
    ),
    "sleep": ("action sleep, downtime: reset my life",),
    "knack": ("kind knack like trait",),
    "aura": ("kind aura like knack, does not stack",),
    "mood": (
        *["kind mood like trait"] * 2,
        "kind mood like trait, until after fight",
        "kind mood like trait:\n  after my turn if my life > 2: take 1 from my life",
    ),
}

# The stores of the trait `m1`.
OWN_STORES = {
    "dose": (
        "counter dose: 1, at most 2",
        "counter dose: 3, at most my life",
        "counter dose: 0, at least 1, at most 3",
        "counter dose: 0, at most 2, per round",
    ),
    "sacs": ("pool sacs: 1", "pool sacs: my life", "pool sacs: 2, per turn"),
}

# A told fight shows only plain numbers of creatures. These stats show the other stores.
PROBES = {
    "trail": "trail",
    "tally": "tally",
    "grudge": "my grudge(1) + 4 * my grudge(2) + 16 * sum(every creature, my grudge(it))",
    "foe": "(my foe).place + 4 * (my foe).life",
    "chief": "(my chief).place + 4 * (my chief).life",
    "dose": "my dose",
    "place": "my place",
    "slots": "my slots(1) + 4 * my slots(2) + 16 * my slots(2).max",
    "ward": "my ward(1) + 4 * my ward(sharp)",
}
