"""Whole declarations: actions, rolls, stats, traits, and the game's own settings."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl import terms as t
from houserule.dsl.english import conditions, rules, selections, statements, values
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import YOU, Noun, Passage, a, common, is_plural, sentence
from houserule.dsl.english.values import value
from houserule.dsl.model import Auto, Bundle, Event, Hook, Pick, Row, State, Store, Throwing
from houserule.dsl.wording import capital, listed, spaced, spelt

_ACTION_FLAGS = {
    "free": "It does not use up an action.",
    "manual": "A creature that nobody plays does not choose it unless told to.",
}
_TRAIT_FLAGS = {
    "stacks": "You can have it several times over.",
}


def _doing(glossary: Glossary, name: str) -> Voice:
    owner = glossary.ruleset.events[name].owner if name in glossary.ruleset.events else ""
    return Voice(glossary, event=name, owner=owner).calling(actor=YOU)


def event(glossary: Glossary, node: Event) -> Iterator[Passage]:
    voice = _doing(glossary, node.key)
    if node.throwing:
        yield from _roll(voice, node.throwing)
    elif node.is_action:
        yield _action(voice, node)
    elif node.body:
        whom = a(selections.creature(voice, node.target)) if node.target else ""
        deed = glossary.upon(node.key, whom) if whom else glossary.verb(node.key)
        deed += f" by some {spaced(node.amount)}" * bool(node.amount)
        lead = f"to {deed}{conditions.provided(voice, node.condition, 'when')}"
        yield sentence(lead, *_choices(voice, node), *statements.passages(voice, node.body))
    for field in node.fields:
        if field.default:
            start = value(voice, field.default)
            yield sentence(f"unless something says otherwise, {voice.local(field.name)} is {start}")
    if node.tags:
        yield sentence(f"it is tagged {listed(sorted(map(spaced, node.tags)))}")
    yield from (Passage(said) for flag, said in _ACTION_FLAGS.items() if flag in node.flags)
    for auto in glossary.ruleset.tactics:
        if auto.subject == node.key and auto.holder and auto.holder == node.owner:
            yield _unattended(glossary, auto)


def _choices(voice: Voice, node: Event) -> list[Passage]:
    ways = [f"choose whether it is {listed(map(spaced, way), 'or')}" for way in node.tag_choices]
    fields = [rules.choice(voice, field) for field in node.fields if field.options]
    return [sentence(each) for each in (*ways, *fields)]


def _action(voice: Voice, node: Event) -> Passage:
    when = "outside a fight" if "downtime" in node.flags else "as an action"
    when = "as an action or outside a fight" if "anytime" in node.flags else when
    when = when.replace("as an action", "on your turn") if "free" in node.flags else when
    when = "when the referee says so" if "referee" in node.flags else when
    lead = ", ".join((*rules.price(voice, node.price), when))
    steps = _choices(voice, node)
    asked = conditions.provided(voice, node.condition)
    may = "referee" not in node.flags
    if node.target:
        whom = a(selections.creature(voice, node.target))
        aimed = voice.calling(target=Noun("that creature"))
        said = statements.inline(aimed, node.body) or statements.attempt(aimed, node.body)
        if said and not steps and not asked:
            return sentence(f"{lead}, {'you may ' * may}pick {whom}, and {said}")
        lead += f", {'you may ' * may}target {whom}{asked}, and then"
        return sentence(lead, *steps, *statements.passages(voice, node.body))
    lead += f",{asked}" if asked else ""
    if steps:
        lead += ", you may do this" * may
        return sentence(lead, *steps, *statements.passages(voice, node.body))
    return statements.led(voice, lead, node.body, "you may " * may)


def _roll(voice: Voice, node: Throwing) -> Iterator[Passage]:
    said = f"roll {values.dice(voice, node.count, node.die)}"
    if node.bonus:
        down, size = values.signed(node.bonus)
        said += f" and {'subtract' if down else 'add'} {value(voice, size)}"
    yield sentence(said)
    if bounds := _bounds(voice, node.least, node.most):
        yield sentence(f"after every change, the total is {bounds}")
    if node.needs:
        yield sentence(f"it succeeds on {needed(voice, node)}")
    if node.rows:
        yield sentence("look the total up", *(Passage(f"{faces(r)}: {r.title}") for r in node.rows))


def needed(voice: Voice, node: Throwing) -> str:
    number = values.operand(voice, node.needs) if node.needs else ""
    return f"{number} or {'less' if node.under else 'more'}"


def faces(row: Row) -> str:
    return str(row.low) if row.low == row.high else f"{row.low} to {row.high}"


def _bounds(voice: Voice, least: t.Term | None, most: t.Term | None) -> str:
    ends = (("at least", least), ("at most", most))
    return " and ".join(f"{word} {value(voice, term)}" for word, term in ends if term)


def store(glossary: Glossary, node: Store) -> Iterator[Passage]:
    voice, name = Voice(glossary, owner=node.owner), glossary.store(node.key)
    word = node.label.word
    of_game = glossary.ruleset.is_game_rule(node.owner)
    stat = Noun(f"{'the' if of_game else 'your'} {name}", is_plural(name))
    base = value(voice, node.base)
    if word == "link":
        yield sentence(stat.does(f"name {node.type.value}") + f" ({base}, to start with)")
    elif word == "counter":
        each = ", with a separate count for each thing that it is about" * ("keyed" in node.flags)
        yield sentence(stat.does(f"start at {base}{each}"))
    elif word == "pool":
        yield sentence(stat.does(f"start full, at a maximum of {base}"))
    elif node.type is t.Type.YES_NO and isinstance(node.base, t.Const):
        true = conditions.clause(voice, t.Read(node.type, node.key, t.ME), bool(node.base.value))
        yield sentence(f"{true}, unless something changes that")
    elif node.type is t.Type.YES_NO:
        true = conditions.clause(voice, t.Read(node.type, node.key, t.ME))
        yield sentence(f"{true} if {conditions.clause(voice, node.base)}")
    else:
        yield sentence(
            stat.does(f"be {base}")
            + ", unless something changes that" * isinstance(node.base, t.Const)
        )
    if bounds := _bounds(voice, node.least, node.most):
        what = Noun("that maximum") if word == "pool" else stat
        yield sentence(what.does(f"be always {bounds}"))
    if node.period:
        yield sentence(stat.does(f"start afresh with each {glossary.period(node.period)}"))
    if "shared" in node.flags:
        yield sentence("everyone on a side shares the one count")


def state(glossary: Glossary, node: State) -> Iterator[Passage]:
    test = conditions.clause(Voice(glossary), node.test)
    yield sentence(f"a creature is {common(node.label.title)} if {test}")


def tag(glossary: Glossary, name: str) -> Iterator[Passage]:
    ruleset = glossary.ruleset
    events = [e for e in ruleset.events.values() if name in e.tags.union(*e.tag_choices)]
    marked = [b for b in ruleset.bundles.values() if name in b.tags]
    titles = dict.fromkeys([e.label.title for e in events] + [b.label.title for b in marked])
    yield sentence(
        f"it marks {listed(titles)}" if titles else "nothing is marked with it from the start"
    )


def bundle(glossary: Glossary, node: Bundle) -> Iterator[Passage]:
    """Its own rules, and then those of all that it is like."""
    ruleset, name = glossary.ruleset, node.label.name
    if node.sort == "tactics":
        yield from _tactics(glossary, name)
        return
    if node.sort == "tag":
        marked = [b.label.title for b in ruleset.of_sort("creature") if name in b.family]
        yield sentence(f"it marks {listed(marked) or 'no creature from the start'}")
        return
    yield from _own_rules(glossary, name)
    for other in node.family[1:]:
        if inherited := tuple(_own_rules(glossary, other)):
            is_kind = ruleset.bundles[other].sort == "kind"
            yield sentence(
                f"like {'any ' + glossary.word(other) if is_kind else ruleset.title(other)}",
                *inherited,
            )
    if "creature" not in node.family and node.has:
        yield sentence(f"it brings {listed(map(glossary.trait, node.has))} with it")
    if node.durations:
        yield sentence(f"it lasts{statements.lasting(Voice(glossary), node.durations)[1:]}")
    if node.tags:
        yield sentence(f"whatever it does is tagged {listed(sorted(map(spaced, node.tags)))}")
    yield from (Passage(said) for flag, said in _TRAIT_FLAGS.items() if flag in node.flags)
    yield from (Passage(f"For the referee: {note}") for note in node.notes)


def _own_rules(glossary: Glossary, name: str) -> Iterator[Passage]:
    ruleset = glossary.ruleset
    for each in ruleset.stores_of.get(name, ()):
        yield from store(glossary, each)
    own = ruleset.rules_of.get(name, [])
    yield from rules.passages(glossary, [rule for rule in own if not isinstance(rule, Event)])
    for action in (rule for rule in own if isinstance(rule, Event)):
        said = tuple(event(glossary, action))
        yield from said if action.key == name or not said else [sentence(action.label.title, *said)]
    limits = {rule.key: rule.price.limit for rule in own if isinstance(rule, Hook | Event)}
    if sum(limit is not None and limit.key == name for limit in limits.values()) > 1:
        yield sentence("these rules share their uses")
    for auto in ruleset.tactics:
        if auto.holder == name and ruleset.events[auto.subject].owner != name:
            yield _unattended(glossary, auto)


def _deed(glossary: Glossary, auto: Auto) -> str:
    title = glossary.ruleset.events[auto.subject].label.title
    return title + rules.preference(_doing(glossary, auto.subject), auto)


def _unattended(glossary: Glossary, auto: Auto) -> Passage:
    return sentence(f"if nobody is playing you, use {_deed(glossary, auto)}")


def _tactics(glossary: Glossary, name: str) -> Iterator[Passage]:
    ruleset = glossary.ruleset
    *_, in_force = ruleset.of_sort("tactics")
    if in_force.label.name != name:
        yield sentence(f"these are not used, since {in_force.label.title} came later")
        return
    steps = []
    for auto in ruleset.tactics:
        borrowed = auto.holder and auto.holder != ruleset.events[auto.subject].owner
        steps.append(
            sentence(
                _deed(glossary, auto) + f" (only for {ruleset.title(auto.holder)})" * bool(borrowed)
            )
        )
    yield sentence("if nobody is playing you, use the first of these that you can", *steps)
    for hook in (rule for rule in ruleset.rules if isinstance(rule, Hook)):
        voice = _doing(glossary, hook.event)
        for auto in (auto for auto in hook.autos if auto.owner == name):
            yield sentence(f"use {ruleset.title(hook.owner)}{rules.preference(voice, auto)}")


def pick(glossary: Glossary, node: Pick) -> str:
    number = values.number_in(node.count)
    count = f"as many as {value(Voice(glossary), node.count)}" if number is None else spelt(number)
    options = listed(map(glossary.trait, node.options), "or")
    said = f"{count} of {options}" if options else f"{count} more from the other picks"
    renewed = f", chosen afresh each {spaced(node.period)}" * bool(node.period)
    return f"{capital(spaced(node.name))}: {'up to ' * node.optional}{said}{renewed}."
