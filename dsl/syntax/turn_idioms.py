"""Idioms about who acts, when and on whom, and about what a creature holds or may do."""

from __future__ import annotations

from houserule.dsl.syntax.idiom import DO, HEAD_END, Idiom

_EXTRA = r"(?:an extra|an additional|another|a second|one more|a) turn"
_TURN = "A creature `takes` a turn."
_NO_STACK = (
    r"(?:doesn['\u2019]?t stack|do not stack|never stacks|no stacking|non-?stacking|not stackable)"
)
_COPY = "A copy is added to a side, like any newcomer."
_AT_THE_END = r"^(?:at|wait until|wait for) (?:the )?end of (?:the |this )?<event>"
# The same, bar `at the end of the round:`, which can be the head of a rule.
_NO_HEAD = rf"(?=wait |at (?:the )?end of this ){_AT_THE_END}(?=:)"
_LIMIT = r"(?:once|twice|\d+ times) per \w+"
_DURATION = r"(?:for \w+ \w+|until [\w ]+)"
_CHANGE = r"(?P<change>[+-] ?\d+)"
_FOR_A_WHILE = (
    "Put `{head}` in a trait of its own, and hand that out in a rule:\n"
    "give TRAIT to me, for 2 turns"
)

TURN_IDIOMS = (
    # Turns, and what waits
    Idiom(DO + rf"(?:<who> )?(?:gets?|gains?) {_EXTRA}$", _TURN, "{takes} a turn"),
    Idiom(DO + r"(?:<who> )?(?:acts?|go|goes) again$", _TURN, "{takes} a turn"),
    Idiom(DO + rf"give <who> {_EXTRA}$", _TURN, "{takes} a turn"),
    Idiom(DO + rf"give (?!a turn){_EXTRA} to <who>$", _TURN, "{takes} a turn"),
    Idiom(
        rf"^has (?:(?!a turn){_EXTRA}|(?:2|two) turns)$",
        "One more turn is given by a rule, which says when.",
        "after my turn: take another turn",
    ),
    Idiom(_NO_HEAD, "What waits starts with `after this`.", "after this {event}"),
    Idiom(_NO_HEAD, "A rule on its end starts with `after`.", "after {event}"),
    Idiom(
        DO + r"(?:in|wait) <number> <event>:",
        "A delay starts with `after`.",
        "after {number} {event}s:",
    ),
    Idiom(
        _AT_THE_END + "$",
        "Say what waits.",
        hint="Write `after this {event}:`, and indent under it what is to happen then.",
    ),
    Idiom(
        r"(?!, even if fallen)(?<!,),? even (?:if|when|while) (?:I am )?"
        r"(?:dead|down|fallen|unconscious)" + HEAD_END,
        "A rule that works for the fallen says so after a comma.",
        ", even if fallen",
    ),
    Idiom(
        r"^(?:at |on |in )?(?:each|every) <event:turn>(?=,|:| if )",
        "Say whose turn, and whether as it starts or as it ends.",
        "at the start of my turn",
    ),
    # Limits and durations that have nothing to count
    Idiom(
        rf"^(?P<head>{_LIMIT}):",
        "A limit does not say when the rule fires.",
        hint="For something that its holder chooses to do, write `action, {head}: ...`\n"
        "For something that just happens, write `after my EVENT, {head}: ...`",
    ),
    Idiom(
        rf"^<roll> {_CHANGE}, (?P<head>{_LIMIT})$",
        "A limit goes in the head of a rule.",
        "on my {roll}, {head}: {change}",
    ),
    Idiom(
        rf"(?P<head>^<stat> {_CHANGE}),? (?:{_LIMIT}|{_DURATION})$",
        "A passive rule holds all the time, so it has no limit or duration.",
        hint=_FOR_A_WHILE,
    ),
    Idiom(
        rf"(?<=: )(?:my )?(?P<head><stat> {_CHANGE}),? {_DURATION}$",
        "A stat changes for as long as a trait is held.",
        hint=_FOR_A_WHILE,
    ),
    # Targets, copies and shapes
    Idiom(
        r"(?<= )(?:there is )?(?:only |just )?(?:one|1|(?:a )?single) target(?= and | or |:)"
        r"(?<!, one target)",
        "Whether an action has just one target is asked with `single`.",
        "single",
    ),
    Idiom(
        r"(?<= )(?:there are )?(?:several|multiple|many) targets(?= and | or |,|:)",
        "Whether an action has just one target is asked with `single`.",
        "not single",
    ),
    Idiom(r"(?<=up to )<spelt>", "Numbers are written in digits.", "{spelt}"),
    Idiom(
        r"(?P<head>^action\b.* on |\bchoose )(?P<number>\d+)(?= [a-z])",
        "There may be fewer to choose from, so the language says `up to`.",
        "{head}up to {number}",
    ),
    Idiom(
        r"\badd <number> cop(?:y|ies) of <who>(?: to my side)?(?=,|$)",
        _COPY,
        "add {number} new copies of {who} to my side",
    ),
    Idiom(
        DO + r"(?:(?:add|make|create|summon) a copy of|copy|clone) <who>$",
        _COPY,
        "add a copy of {who} to my side",
    ),
    Idiom(
        DO + r"(?:<unknown:revert>|(?:change|turn) back to \w+|turn back)$",
        "The language says `change back`.",
        "change back",
    ),
    Idiom(
        r"(?P<head>(?:\btake|=|\bis|\bhas|\bto) )(?:the )?(?P<age>newest|oldest)(?= [\w ]+ of )",
        "Say how many: `first`, or `every`.",
        "{head}first {age}",
    ),
    Idiom(
        DO + r"<unknown:move|transfer|hand|pass> <trait> from <who> to <who2>$",
        "A trait is handed over with `give`.",
        "give {trait} from {who} to {who2}",
    ),
    # Stacking, exceptions and tactics
    Idiom(
        rf"^(?P<head>[^:]+)(?P<test>: .*?),? \(?(?:{_NO_STACK}|does not stack)\)?$",
        "`does not stack` goes before the colon.",
        "{head}, does not stack{test}",
    ),
    Idiom(
        rf",? (?:\(?{_NO_STACK}\)?|\(does not stack\))",
        "The language says `does not stack`, after a comma.",
        ", does not stack",
    ),
    Idiom(
        r"^can <action>(?: despite|,? even (?:if|when|while)(?: I am)?) <trait>$",
        "An exception names what it lifts with `despite`, after a comma.",
        "can {action}, despite {trait}",
    ),
    Idiom(
        r"^(?P<test>has .*?), (?P<head>\w+ [+-]?\d.*)$",
        "In a line of several figures, `has` comes last.",
        "{head}, {test}",
    ),
    Idiom(r"^never <action>", "What is never chosen is an `auto` line.", "auto {action} never"),
    Idiom(
        r"^auto <action> (?:on )?(?:the )?<unknown:weakest|strongest|toughest>\b.*",
        "Say which number picks the target.",
        hint="Write `auto {action} with least it.NAME`, or `with most`. NAME is a stat or a pool.",
    ),
    Idiom(
        r"^answer (?P<given>yes|no)$",
        "An answer names what asks for it.",
        hint="Write `answer {given} to NAME`, with the name of the trait whose rule is `optional`.",
    ),
    Idiom(r"^auto <action>, never", "`never` takes no comma.", "auto {action} never"),
    Idiom(
        r"^(?:has )?<template> (?:to )?<value>$",
        "`{template}` takes its value in brackets.",
        "has {template}({value})",
    ),
)
