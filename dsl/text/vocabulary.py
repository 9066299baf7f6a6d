"""The words that the engine itself knows. Only RESERVED ones are closed to a ruleset's own use."""

from __future__ import annotations

from houserule.dsl.text.wording import spelt

RESERVED = frozenset({"and", "else", "i", "if", "is", "my", "not", "or"})
ARTICLES = frozenset({"a", "an", "the"})

STORES = ("stat", "pool", "counter", "link")
# The criteria that each name one more fight to try homebrew in.
TRIALS = ("panel", "situation", "probe")
FIGHT_PERIODS = ("fight", "round", "slot", "turn")
# The loop's own events, with what `show` says of each.
LOOP_EVENTS = {
    "fight": "The whole fight. It has no actor.",
    "round": "One pass through the turn order. It has no actor.",
    "turn": "One creature's turn.",
    "act": "Taking any chosen action. Its field `action` says which.",
    "arrival": "Joining the fight, at its start or later, just before taking a place in the order.",
    "slot": "One place in the turn order, with the turns of all who share it. It has no actor.",
    "use": "Spending a use or a cost of a trait. Its field `trait` says which.",
}
# These came after 1.0, so they give way to a ruleset's own events of the same names.
YIELDING_EVENTS = ("slot", "use")

# What every creature has, whatever the game.
ATTRIBUTES = {
    "side": "The side it is on now.",
    "home": "The side it started on.",
    "kind": "Which creature of the rules it is.",
    "place": "The number of its slot in this round's turn order.",
    "plan": "The action it declared in this slot.",
    "aim": "The target it declared in this slot.",
    "plan_side": "The side it was on when it declared.",
}

RELATIONS = {
    "creature": "Anyone.",
    "enemy": "Anyone on another side than mine.",
    "ally": "Anyone else on my side.",
    "friend": "Anyone on my side, me too.",
    "other": "Anyone but me.",
    "newcomer": "Someone who was not in the line-up, but was added later.",
    "arriving": "Someone who is joining the fight just now.",
}

# Words that people bring from other games and from speech, and what to write for each.
SAID_OTHERWISE = {
    **{spelt(number): f"Write `{number}`." for number in range(1, 11)},
    **dict.fromkeys(("more", "higher"), "For `is 5 or more`, write `>= 5`."),
    **dict.fromkeys(("less", "fewer", "lower"), "For `is 5 or less`, write `<= 5`."),
    **dict.fromkeys(("self", "myself", "you"), "The holder of a rule is `me`."),
    **dict.fromkeys(("attacker", "user"), "Whoever does an event is its `actor`."),
    **dict.fromkeys(("defender", "victim"), "Whoever an event is done to is its `target`."),
    **dict.fromkeys(("combat", "encounter"), "Write `fight`."),
    "alone": "Ask `not any standing ally`.",
    "nothing": "Where nothing happens, leave the line out.",
    "fully": "Give an amount, such as the pool's `.max`.",
    "true": "Write `yes`.",
    "false": "Write `no`.",
    "advantage": "Write `best of 2`.",
    "disadvantage": "Write `worst of 2`.",
}

# How each form is written, for a message about a line that starts with this word.
FORMS = {
    "game": 'game NAME "Title"',
    "mod": "mod NAME for GAME",
    "chapter": 'chapter 1 "Title"',
    "ladder": "ladder d4 d6 d8",
    "tags": "tags NAME, NAME",
    "order": "order by most it.STAT then most it.STAT",
    "report": "report NAME, NAME",
    "tell": 'tell EVENT: say "TEXT"',
    "change": "change KIND NAME:",
    "replace": "replace KIND NAME:",
    "remove": "remove KIND NAME",
    "action": "action NAME on standing enemy, once per fight: WHAT HAPPENS",
    "event": "event NAME by amount: WHAT HAPPENS",
    "stat": "stat NAME: 0",
    "counter": "counter NAME: 0, at most 3",
    "pool": "pool NAME: 3, per fight",
    "link": "link NAME: creature",
    "roll": "roll NAME: d6, needs 4+",
    "state": "state NAME if CONDITION",
    "table": "table NAME:",
    "test": 'test "What it shows":',
    "before": "before my EVENT if CONDITION: WHAT HAPPENS",
    "after": "after my EVENT if CONDITION: WHAT HAPPENS",
    "instead": "instead of my EVENT if CONDITION: WHAT HAPPENS",
    "on": "on my ROLL if CONDITION: +1",
    "when": "when CONDITION: WHAT HAPPENS",
    "has": "has TRAIT, TRAIT",
    "pick": "pick NAME: 1 of TRAIT, TRAIT",
    "cannot": "cannot ACTION if CONDITION",
    "auto": "auto ACTION on TARGET if CONDITION",
    "if": "if CONDITION: WHAT HAPPENS",
    "unless": "unless CONDITION: WHAT HAPPENS",
    "else": "else: WHAT HAPPENS",
    "for": "for NAME in every standing enemy: WHAT HAPPENS",
    "repeat": "repeat 2 times: WHAT HAPPENS",
    "while": "while CONDITION, at most 10 times: WHAT HAPPENS",
    "let": "let NAME = VALUE",
    "set": "set my COUNTER to VALUE",
    "swap": "swap my COUNTER with target.COUNTER",
    "add": "add 1 to my COUNTER",
    "give": "give TRAIT to target, for 3 turns",
    "take": "take 1 from my COUNTER",
    "given": "given CREATURE vs 2 CREATURE",
    "dice": "dice 4, 3",
    "answer": "answer no to NAME",
    "expect": "expect CREATURE.COUNTER is 3",
}
