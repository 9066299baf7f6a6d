"""All the idioms, in the order in which they are tried."""

from __future__ import annotations

from houserule.dsl.syntax.idiom import DO, HEAD_END, Idiom
from houserule.dsl.syntax.turn_idioms import TURN_IDIOMS

# The end of one part of a condition.
_PART_END = r"(?= and | or |,|:|$)"
_TIMING = r"^(?:(?P<timing>before|after|instead of)|when|whenever) "
_EVENT_FIRST = "A rule names its event, and then whom it is `against`."
_COUNTER = "A counter is changed with `add` and `take`, or by an event of the game's."
_BY = "Say what happens, to whom, and by how much."
_BY_HINT = "It is written: EVENT {who} by {number}\n{amounts}"
_NEEDS = "A target number is written `needs 4+` or `needs at most 3`."
_IN_FULL = "Each side of an `or` asks a whole question."
_ENDS = "A duration ends `before` or `after` an event, and follows a comma."
_UNTIL = r",? until (?:the )?(?:(?P<edge>start|beginning|end) of |before )?(?:the )?"
_GIVERS = r"(?:source|caster|giver|user)['\u2019]s "
_NEXT = r"(?P<which>(?:next )?)<event>"
_WHOSE = "Whose event it is comes last, after `of`."
_FACES = "Say which faces, with `where`."
_THROWS = "Which of the two throws stands is said with `keep worse` or `keep better`."
_CHOICE = "A value that rests on a condition is written `(if ... then ... else ...)`."

IDIOMS = (
    *TURN_IDIOMS,
    Idiom(
        r"\(roll <roll>[^()]*, needs (?P<goal>[^,()]*[^,()+])[,)]",
        "What a roll needs is said where it is declared.",
        hint="Give the roll a field: `roll {roll}: ..., goal = 4, needs goal+`.\n"
        "Then write here: goal = {goal}",
    ),
    # Whose event
    Idiom(
        r"^after I am <state>" + HEAD_END,
        "`{state}` is a state, not an event.",
        hint="For the moment that it turns true, write `when I am {state}`. For each change to a\n"
        "counter, `after I gain COUNTER` or `after I lose COUNTER`. Or `after EVENT against me`.",
    ),
    Idiom(
        r"^when (?P<head>(?:I|<words>) (?:fails?|pass|passes) (?:an? )?)<roll>",
        "`when` waits for a condition. This is a roll.",
        "after {head}{roll}",
    ),
    Idiom(_TIMING + r"I am <done>" + HEAD_END, _EVENT_FIRST, "{timing} {done} against me"),
    Idiom(
        _TIMING + r"<words> (?:is|are) <done>" + HEAD_END,
        _EVENT_FIRST,
        "{timing} {done} against {words}",
    ),
    Idiom(
        _TIMING + r"I <event> <words>" + HEAD_END,
        _EVENT_FIRST,
        "{timing} my {event} against {words}",
    ),
    Idiom(
        _TIMING + r"<words> <event> me" + HEAD_END,
        _EVENT_FIRST,
        "{timing} {words} {event} against me",
    ),
    Idiom(
        r"^when I (?P<verb>gain|lose) ",
        "`when` waits for a condition. This is an event.",
        "after I {verb} ",
    ),
    Idiom(
        r"^when I (?!am |have |can |cannot |pass |fail )\w+",
        "`when` waits for a condition to turn true, such as `I am not standing`.",
        hint="For an event, write `after my EVENT` or `after EVENT against me`.\n{events}",
    ),
    Idiom(
        r"(?<= my )first <event>(?P<rest>[^:]*):",
        "The first time is said with a limit.",
        "{event}{rest}, once per fight:",
    ),
    Idiom(
        r"against <word> or <word2>(?=,|:)",
        _IN_FULL,
        "if target is {word} or target is {word2}",
    ),
    Idiom(r"(?<= on )me or (?P<how>standing )?ally", "A `friend` is me or an ally.", "{how}friend"),
    Idiom(
        _TIMING + r"I (?!gain |lose |am |have |can |cannot )<unknown> <words>" + HEAD_END,
        "There is no event called `{unknown}`.",
        hint="It is written: {timing} my EVENT against {words}\n{events}",
    ),
    Idiom(
        r"^(?:after|before|on|when)\b[^:]*(?<! is)(?<! not)(?<! if) <unknown:miss|misses|succeeds?>"
        r"(?= against| me| if| and| or|,|:)",
        "Whether it works is the outcome of a roll.",
        hint="Write `after I fail ROLL`, `after ally passes ROLL` or "
        "`after enemy fails ROLL against me`.\n{rolls}",
    ),
    Idiom(
        r"(?<= on )(?:every|all|each) <words>(?=,|:| if )",
        "An action is `on` those that are chosen for it, and here there is no choice.",
        hint="Leave out `on ...`, and in what it does write `every {words}` for `target`.\n"
        "To choose several, write `on up to 3 {words}`.",
    ),
    Idiom(
        r"^(?P<head>action\b.*) on (?:me|self|myself)(?=,|:| if )",
        "An action on oneself needs no target.",
        "{head}",
    ),
    Idiom(
        r"(?: in| during| on) (?:the )?first round(?=,|:)",
        "Rounds have a `number`.",
        " if round.number is 1",
    ),
    Idiom(
        r"(?P<change>: [+-] ?\w+) against <words>$",
        "Whom it is against goes before the colon.",
        " against {words}{change}",
    ),
    # Conditions
    Idiom(
        r"(?<!roll )<value> is <option> or <option2>" + _PART_END,
        _IN_FULL,
        "({value} is {option} or {value} is {option2})",
    ),
    Idiom(
        r"<value> is not <option> or <option2>" + _PART_END,
        _IN_FULL,
        "{value} is not {option} and {value} is not {option2}",
    ),
    Idiom(r"\bI am <word> or <word2>" + _PART_END, _IN_FULL, "(I am {word} or I am {word2})"),
    Idiom(
        r"(?<!roll )<value> is between <number> and <number2>",
        "Each end is asked on its own.",
        "{value} >= {number} and {value} <= {number2}",
    ),
    Idiom(r"\bany <words> (?:is|are) <word>", "The words come together.", "any {word} {words}"),
    Idiom(
        r"(?<!has )(?<!have )\bno <words> (?:is|are) <word>",
        "This is asked with `not any`.",
        "not any {word} {words}",
    ),
    Idiom(
        r"(?<!has )(?<!have )\bno <words>" + _PART_END,
        "This is asked with `not any`.",
        "not any {words}",
    ),
    Idiom(
        r"<who> (?:has|have) <number> <counter>",
        "A counter is compared with its number.",
        "{whose}{counter} >= {number}",
    ),
    Idiom(r"<pool> is <unknown:full>", "A pool is full at its `.max`.", "{pool} is {pool}.max"),
    Idiom(
        r"<value> is <unknown:even>",
        "There is no `even`, but halving rounds down.",
        "{value} / 2 * 2 is {value}",
    ),
    Idiom(
        r"<value> is <unknown:odd>",
        "There is no `odd`, but halving rounds down.",
        "{value} / 2 * 2 < {value}",
    ),
    Idiom(
        r"<value> is (?:a )?double (?P<number>\d+)",
        "A roll's dice are asked about one by one, from the highest.",
        "{value}.face(1) is {number} and {value}.face(2) is {number}",
    ),
    # Values
    Idiom(r"count\(<words>\)", "Say which are counted.", "count(every {words})"),
    Idiom(
        r"(?<=[+-])<number> (?:for each|for every|per) <words>$",
        "To have it for each, count them.",
        "{number} * count(every {words})",
    ),
    Idiom(
        r"(?P<head>\b(?:first|random) )(?P<count>(?:count|sum|min|max)\([^()]*\))(?= \w)",
        "A count that has to be worked out goes in brackets.",
        "{head}({count})",
    ),
    Idiom(r"<number> random\b", "The count follows `random`.", "random {number}"),
    Idiom(
        r"(?P<count>\b\d+|\([^()]+\)) ?d\(",
        "So many dice are written with `of`.",
        "{count} of d(",
    ),
    Idiom(
        r"\(<value> if (?P<test>[^:()]+) else <value2>\)",
        _CHOICE,
        "(if {test} then {value} else {value2})",
    ),
    Idiom(
        r"<value> if (?P<test>[^:()]+) else <value2>$",
        _CHOICE,
        "(if {test} then {value} else {value2})",
    ),
    Idiom(r"(?<=by )if (?P<test>[^:()]+ then [^:()]+ else [^:(),]+)", _CHOICE, "(if {test})"),
    Idiom(
        r"\(if (?P<test>[^:()]+) then <value>\)",
        "Say what it is otherwise, too.",
        "(if {test} then {value} else 0)",
    ),
    Idiom(r"(?<=by )<number> <tag> \w+$", "A tag follows a comma, on its own.", "{number}, {tag}"),
    Idiom(
        r"(?<=: )\+ ?<number>,? <tag>(?: \w+)?$",
        "What is added to a roll has no tag of its own.",
        hint="Make it an event: `after my ...: EVENT target by {number}, {tag}`\n{amounts}",
    ),
    Idiom(
        DO + r"<who> must (?:make |pass )?(?:an? )?<roll>,? or (?:else )?",
        "A roll is asked for with `if`.",
        "if {who} fails {roll}: ",
    ),
    # Counters and traits
    Idiom(DO + r"(?:my )?<counter> \+= ?<number>$", _COUNTER, "{add}"),
    Idiom(DO + r"(?:my )?<counter> -= ?<number>$", _COUNTER, "{take}"),
    Idiom(
        r"^starts? with <number> <counter>$",
        "Say when it is added.",
        "before fight: add {number} to my {counter}",
    ),
    Idiom(
        r"(?<=, )(?:uses|spends|pay) <number> <counter>",
        "The language says `costs`.",
        "costs {number} {counter}",
    ),
    Idiom(
        r"costs <number> <counter> and <number2> <counter2>",
        "Each cost is a detail of its own.",
        "costs {number} {counter}, costs {number2} {counter2}",
    ),
    Idiom(DO + r"(?:<who> )?(?:loses?|takes?|spends?) <number> <counter>$", _COUNTER, "{take}"),
    Idiom(
        DO + r"(?:<who> )?(?:gains?|regains?|recovers?|gets?|heals?|add) <number> <counter>$",
        _COUNTER,
        "{add}",
    ),
    Idiom(DO + r"give <number> <counter> to <who>$", _COUNTER, "{add}"),
    Idiom(DO + r"(?:<who> )?(?:takes?|suffers?) <number> (?!from\b)\w+$", _BY, hint=_BY_HINT),
    Idiom(DO + r"(?:deals?|do) <number> \w+ to <who>$", _BY, hint=_BY_HINT),
    Idiom(
        DO + r"<who> (?:gains?|gets?|is|am|becomes?) <trait>,? (?P<time>(?:for|until) .*)",
        "A trait is given.",
        "give {trait} to {who}, {time}",
    ),
    Idiom(
        DO + r"(?:<who> )?(?:gains?|gets?|is|am) <trait>$",
        "A trait is given.",
        "give {trait} to {who}",
    ),
    Idiom(DO + r"(?:<who> )?loses? <trait>$", "A trait is taken.", "take {trait} from {who}"),
    Idiom(
        DO + r"<unknown:remove|cure|clear> <trait> from <who>$",
        "A trait is taken.",
        "take {trait} from {who}",
    ),
    Idiom(
        r"(?<=: )<unknown:remove|cure|clear> <trait>$", "A trait is taken.", "take {trait} from me"
    ),
    Idiom(
        DO + r"give <trait>(?:,| and) <trait2> to <who>",
        "A line gives only one trait.",
        hint="Put `give {trait} to {who}` and `give {trait2} to {who}` on lines of their own.",
    ),
    Idiom(
        DO + r"give (?P<which>(?:first|random) .*) to <who>$",
        "What is given needs a name.",
        hint="Write `let gift = {which}`, and under it `give gift to {who}`.",
    ),
    Idiom(
        DO + r"(?:summon|add|call) <number> <creature>(?: to my side)?$",
        "Creatures that join the fight are `new`.",
        "add {number} new {creature} to my side",
    ),
    Idiom(
        r"^<words> <stat> (?P<change>[+-] ?\d+)$",
        "The change comes first, and then who gets it.",
        "{stat} {change} to every {words}",
    ),
    Idiom(r"^immune to <trait>$", "The language says `cannot gain`.", "cannot gain {trait}"),
    Idiom(
        r"^immune to <tag>.*",
        "Say which event cannot touch it.",
        hint="It is written: cannot be target of EVENT if {tag}\n{amounts}",
    ),
    Idiom(
        r"^(?:<unknown:resists?>|resistant to|vulnerable to|weak to) <tag>.*",
        "Say which event changes, and whether to `halve` or `double` its amount.",
        hint="It is written: before {tag} EVENT against me: halve amount\n{amounts}",
    ),
    # Durations and repeats
    Idiom(
        r"(?P<head>\bgive .*?)" + _UNTIL + _GIVERS + _NEXT,
        "A duration says `my` for whoever gives the trait.",
        "{head}, until {phase} my {which}{event}",
    ),
    Idiom(_UNTIL + _GIVERS + _NEXT, _WHOSE, ", until {phase} {which}{event} of source"),
    Idiom(_UNTIL + r"<who>['\u2019]s " + _NEXT, _WHOSE, ", until {phase} {which}{event} of {who}"),
    Idiom(
        _UNTIL + r"(?:its|their|his|her) " + _NEXT,
        "A duration counts the holder's events, unless it says whose.",
        ", until {phase} {which}{event}",
    ),
    Idiom(
        r"(?<!wait),? until (?:the )?(?P<which>(?:my )?next )<event>",
        _ENDS,
        ", until before {which}{event}",
    ),
    Idiom(r",? for <number> of my <event>", _WHOSE, ", for {number} {event}s of me"),
    Idiom(
        r"until (?:it|they|I|target) (?:pass|passes|makes?|saves?)\b.*",
        "A roll that ends a trait is one of the trait's own rules.",
        hint="In the trait, write `after my turn:` and under it `if I pass ROLL: end this`.",
    ),
    Idiom(
        r"^<action> (?:<number> times|twice)$",
        "This starts with `repeat`.",
        "repeat {action} {times} times",
    ),
    Idiom(
        DO + r"(?P<deed><action> \w+) (?:<number> times|twice)$",
        "To do something again, `repeat` it.",
        hint="On an indented line of its own, write `repeat {times} times: {deed}`.",
    ),
    # Rolls
    Idiom(r"needs <number> or (?:more|higher|better)", _NEEDS, "needs {number}+"),
    Idiom(r"needs <number> or (?:less|lower|under)", _NEEDS, "needs at most {number}"),
    Idiom(
        r"^(?P<number>\d+) or (?:more|higher):", "An open row is written with `+`.", "{number}+:"
    ),
    Idiom(
        r"^(?P<number>\d+)(?: ?-| or (?:less|lower)):",
        "A total past either end of a table reads the nearest row, so just its number will do.",
        "{number}:",
    ),
    Idiom(
        DO + r"[x*] ?(?P<number>\d+)$",
        "A roll's `total` can be set.",
        "set total to total * {number}",
    ),
    Idiom(
        r"(?<=: )at least <number>$",
        "A roll's `total` can be set.",
        "set total to max(total, {number})",
    ),
    Idiom(
        r"(?<=: )at most <number>$",
        "A roll's `total` can be set.",
        "set total to min(total, {number})",
    ),
    Idiom(
        r"^(?P<head>on .*: )<unknown:fails?|miss>$",
        "A roll's `outcome` can be set.",
        "{head}set outcome to failure",
    ),
    Idiom(
        r"^(?P<head>on .*: )<unknown:succeeds?|pass>$",
        "A roll's `outcome` can be set.",
        "{head}set outcome to success",
    ),
    Idiom(
        r"(?:the )?(?P<end>highest|lowest) <number> of <number2>$",
        "The dice come first, and then which are kept.",
        "{number2}, keep {end} {number}",
    ),
    Idiom(
        r"(?<=\d) (?P<verb>drop|keep) (?:the )?(?P<end>highest|lowest)",
        "Which dice are kept follows a comma.",
        ", {verb} {end}",
    ),
    Idiom(
        r"\b(?P<verb>drop|keep) (?:the )?<number> (?P<end>highest|lowest)",
        "The count follows `{end}`.",
        "{verb} {end} {number}",
    ),
    Idiom(
        r"\breroll(?:,| and|, and) (?:keep|take|use) (?:the )?(?:worst|lowest|lower)$"
        r"|\breroll,? and (?:keep|take|use) (?:the )?worse$",
        _THROWS,
        "reroll, keep worse",
    ),
    Idiom(
        r"\breroll(?:,| and|, and) (?:keep|take|use) (?:the )?(?:best|highest|higher)$"
        r"|\breroll,? and (?:keep|take|use) (?:the )?better$",
        _THROWS,
        "reroll, keep better",
    ),
    Idiom(
        r"^(?P<head>roll .*, )count(?:ing)? (?P<number>\d+)(?:\+|s| or more)?(?=,|$)",
        "A roll says which faces are successes with `counts`.",
        "{head}counts {number}+",
    ),
    Idiom(
        r"^order (?:by |at )?random(?:ly)?(?=,|$)",
        "The order goes by a value of each creature's.",
        hint="With `order by most d100`, the few ties go in line-up order. For none, deal cards:\n"
        "order by least it.card\n"
        "rule deal:\n"
        "  counter dealt: 0, quiet\n"
        "  before fight: for one in every creature in random order:\n"
        "    add 1 to dealt\n"
        "    set one.card to dealt\n"
        "counter card: 0, quiet",
    ),
    Idiom(r"(?<=keep )(?:the )?best\b", "Of single dice, the language says `highest`.", "highest"),
    Idiom(r"(?<=drop )(?:the )?worst\b", "Of single dice, the language says `lowest`.", "lowest"),
    Idiom(
        r"\breroll (?:all |any )?(?P<number>\d+)['\u2019]?s$",
        _FACES,
        "reroll every face where it is {number}",
    ),
    Idiom(r"\breroll (?:all |any )?ones$", _FACES, "reroll every face where it is 1"),
    Idiom(
        r"^roll (?P<dice>\d*d\d+):$",
        "Rows of results belong to a `table` at the margin, with a roll of the same name.",
        hint="Here, write `let result = roll {dice}`, then lines such as `if result <= 2: ...`",
    ),
)
