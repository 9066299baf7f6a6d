"""Whole declarations: actions, rolls, stats, traits and tactics."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from houserule.dsl.english import (
    as_written,
    conditions,
    rules,
    selections,
    stat_block,
    statements,
    values,
)
from houserule.dsl.english.durations import lasting
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import (
    IT,
    YOU,
    Noun,
    Passage,
    a,
    common,
    is_plural,
    plural,
    sentence,
)
from houserule.dsl.english.values import value
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    Auto,
    Bundle,
    Event,
    Hook,
    Pick,
    Row,
    State,
    Store,
    Table,
    Throwing,
)
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.vocabulary import FIGHT_PERIODS
from houserule.dsl.text.wording import capital, listed, spaced, spelt

_MOST_NAMED = 12
_ACTION_FLAGS = {
    "free": sentence("it does not use up an action"),
    "manual": sentence(
        "a creature that nobody plays does not choose it unless told to", topic="tactics"
    ),
}


def _doing(glossary: Glossary, name: str) -> Voice:
    owner = glossary.ruleset.events[name].owner if name in glossary.ruleset.events else ""
    return Voice(glossary, event=name, owner=owner).calling(actor=YOU)


def event(glossary: Glossary, node: Event) -> Iterator[Passage]:
    voice = rules.choosing(_doing(glossary, node.key), node.fields)
    if node.throwing:
        yield from _roll(voice, node.throwing)
    elif node.is_action:
        yield _action(voice, node)
    elif node.body:
        whom = _targets(voice, node) if node.target else ""
        deed = glossary.upon(node.key, whom) if whom else glossary.verb(node.key)
        deed += f" by some {spaced(node.amount)}" * bool(node.amount)
        lead = f"to {deed}{conditions.provided(voice, node.condition, 'when')}"
        lead += ", one after another" * _is_for_each(node)
        choices = _choices(voice, node)
        whole = sentence(lead, *choices, *statements.passages(voice, node.body))
        yield whole if choices else statements.led(voice, lead, node.body)
    for field in node.fields:
        if field.default and field.type is not t.Type.TEXT:
            start = value(voice, field.default)
            said = voice.local(field.name).does(f"be {start}")
            yield sentence(f"unless something says otherwise, {said}", topic="default")
    if node.tags:
        yield sentence(f"it is {_tagged(glossary, node.tags)}")
    yield from (said for flag, said in _ACTION_FLAGS.items() if flag in node.flags)
    for auto in glossary.ruleset.tactics:
        if auto.subject == node.key and auto.holder and auto.holder == node.owner:
            yield _unattended(glossary, auto)


def _targets(voice: Voice, node: Event) -> str:
    whom = selections.creature(voice, node.target or t.YES, plural=node.most_targets is not None)
    return rules.up_to(voice, node.most_targets, whom) if node.most_targets else a(whom)


def _is_for_each(node: Event) -> bool:
    return node.most_targets is not None and not t.mentions(node.body, t.TARGETS.name)


def _tagged(glossary: Glossary, tags: frozenset[str]) -> str:
    owners = dict.fromkeys(glossary.ruleset.title(rule.owner) for rule in glossary.asking_for(tags))
    see = f", so see the rule{'s' * (len(owners) > 1)} {listed(owners)}" * bool(owners)
    return f"tagged {listed(sorted(map(spaced, tags)))}{see}"


def _choices(voice: Voice, node: Event) -> list[Passage]:
    ways = [f"choose whether it is {listed(map(spaced, way), 'or')}" for way in node.tag_choices]
    fields = [rules.choice(voice, field, node.price) for field in node.fields if field.options]
    return [sentence(each) for each in (*ways, *fields)]


def _action(voice: Voice, node: Event) -> Passage:
    when = "outside a fight" if "downtime" in node.flags else "as an action"
    when = "as an action or outside a fight" if "anytime" in node.flags else when
    when = when.replace("as an action", "on your turn") if "free" in node.flags else when
    when = "when the referee says so" if "referee" in node.flags else when
    lead = ", ".join((*rules.price(voice, node.price), when))
    lead = lead.replace(" per fight, outside a fight", " between one fight and the next")
    steps = _choices(voice, node)
    asked = conditions.provided(voice, node.condition)
    may = "referee" not in node.flags
    if node.target:
        whom = _targets(voice, node)
        aimed = voice.calling(target=Noun("that creature"))
        said = statements.inline(aimed, node.body) or statements.attempt(aimed, node.body)
        if said and not steps and not asked and not node.most_targets:
            joint = ", " if " and, " in said or ", then " in said else " and "
            joint = ", and " if joint == " and " and len(whom.split()) > 3 else joint
            return sentence(f"{lead}, {'you may ' * may}pick {whom}{joint}{said}")
        if not (steps or node.body):
            deed = voice.glossary.upon(node.key, whom)
            return sentence(
                f"{lead}, {'you may ' * may}{deed}{asked}; other rules say what it does"
            )
        lead += f", {'you may ' * may}target {whom}{asked}, and then"
        lead += ", for each of them" * _is_for_each(node)
        return sentence(lead, *steps, *statements.passages(voice, node.body))
    lead += f",{asked}" if asked else ""
    if steps:
        lead += ", you may do this" * may
        return sentence(lead, *steps, *statements.passages(voice, node.body))
    return statements.led(voice, lead, node.body, "you may " * may)


def _roll(voice: Voice, node: Throwing) -> Iterator[Passage]:
    thrown, bonus = as_written.dice_of(node.count, node.die, node.bonus)
    lots = (value(voice, each) for each in (thrown, *node.more))
    steps = [f"roll {' together with '.join(lots)}"]
    steps += (statements.inline(voice, (each,)) for each in node.sifting)
    if node.counts:
        most, face = node.counts
        shown = f"{values.operand(voice, face)} or {'less' if most else 'more'}"
        steps.append(f"count the dice that show {shown}")
    if bonus:
        down, size = values.signed(bonus)
        steps.append(f"{'subtract' if down else 'add'} {value(voice, size)}")
    yield sentence(listed(steps))
    if bounds := _bounds(voice, node.least, node.most):
        yield sentence(f"after every change, the total is {bounds}")
    if node.needs:
        yield sentence(f"it succeeds on {needed(voice, node)}")
    if node.rows:
        yield sentence("look the total up", *_rows(node.rows), topic="table")


def table(node: Table) -> Iterator[Passage]:
    yield sentence("look the number up", *_rows(node.rows), topic="table")
    yield sentence("a number past either end counts as the nearest row")


def _rows(rows: tuple[Row, ...]) -> Iterator[Passage]:
    return (Passage(f"{faces(row)}: {row.title}") for row in rows)


def needed(voice: Voice, node: Throwing) -> str:
    number = values.operand(voice, node.needs) if node.needs else ""
    return f"{number} or {'less' if node.under else 'more'}"


def faces(row: Row) -> str:
    return str(row.low) if row.low == row.high else f"{row.low} to {row.high}"


def _bounds(voice: Voice, least: t.Term | None, most: t.Term | None) -> str:
    ends = (("at least", least), ("at most", most))
    return " and ".join(f"{word} {value(voice, term)}" for word, term in ends if term)


def store(glossary: Glossary, node: Store) -> Iterator[Passage]:
    voice, name = Voice(glossary, owner=node.owner).about(node.key), glossary.store(node.key)
    word, base = node.label.word, value(voice, node.base)
    if word == "stat" and node.type is t.Type.YES_NO:
        yield _truth(voice, node)
        return
    if word == "stat" and is_plural(name) and node.type is t.Type.NUMBER:
        name = f"number of {name}"
    of_game = glossary.ruleset.is_game_rule(node.owner)
    key = f" for each {glossary.key(node.key)}" if node.is_keyed and node.is_derived else ""
    stat = Noun(f"{'the' if of_game else 'your'} {name}{key}", is_plural(name))
    each = f" each {glossary.period(node.period)}" if node.period else ""
    # Outside a fight a period reads as a refill ("with each rest"), not as a start.
    is_renewal = bool(each) and node.period not in FIGHT_PERIODS
    first = "" if is_renewal else each
    ends = (("less", node.least), ("more", node.most))
    bounds = " or ".join(f"{side} than {value(voice, term)}" for side, term in ends if term)
    limited = f"{', which' if word == 'pool' else ', and'} can never be {bounds}" * bool(bounds)
    if word == "link":
        start = f"the start of{each}" if each else "first"
        yield sentence(f"keep track of {stat}: {node.type.value}, with none at {start}")
    else:
        verb = {
            "stat": f"be {'normally ' * isinstance(node.base, t.Const | t.Symbol)}{base}",
            "pool": f"start{first} full, at a maximum of {base}",
            "counter": f"start{first} at {base}",
        }
        yield sentence(stat.does(verb[word]) + limited)
    if is_renewal and word != "link":
        pronoun = Noun("they", plural=True) if stat.plural else IT
        again = "fill up again" if word == "pool" else f"go back to {base}"
        yield sentence(pronoun.does(f"{again} with{each}"))
    if node.is_keyed and not key:
        yield sentence("keep a separate count for each thing that it is about")
    if "shared" in node.flags:
        yield sentence("everyone on a side shares the one count")


def _truth(voice: Voice, node: Store) -> Passage:
    read = t.Read(node.type, node.key, t.ME)
    if node.is_keyed:
        read = t.Read(node.type, node.key, t.ME, key=t.Local(t.Type.NUMBER, t.KEY))
    if isinstance(node.base, t.Const):
        return sentence(f"normally, {conditions.clause(voice, read, bool(node.base.value))}")
    return sentence(f"{conditions.clause(voice, read)} if {conditions.clause(voice, node.base)}")


def state(glossary: Glossary, node: State) -> Iterator[Passage]:
    test = conditions.clause(Voice(glossary), node.test)
    yield sentence(f"a creature is {common(node.label.title)} if {test}")


def tag(glossary: Glossary, name: str) -> Iterator[Passage]:
    ruleset = glossary.ruleset
    events = [e for e in ruleset.events.values() if name in e.tags.union(*e.tag_choices)]
    marked = [b for b in ruleset.bundles.values() if name in b.tags]
    titles = dict.fromkeys(
        [each.label.title for each in events if each.owner not in glossary.hidden]
        + [each.label.title for each in marked if each.label.name not in glossary.hidden]
    )
    yield from [sentence(f"it marks {listed(titles)}")] * bool(titles)
    for owner, asking in groupby(glossary.asking_for({name}), key=lambda rule: rule.owner):
        said = rules.passages(glossary, asking)
        yield sentence(f"the rule {ruleset.title(owner)} asks for it", *said, topic="pointer")


def bundle(glossary: Glossary, node: Bundle) -> Iterator[Passage]:
    """Its own rules, and then those of all that it is like."""
    ruleset, name = glossary.ruleset, node.label.name
    if node.sort == Sort.TACTICS:
        yield from _tactics(glossary, name)
        return
    if node.sort == Sort.TAG:
        known = (b for b in ruleset.of_sort(Sort.CREATURE) if b.label.name not in glossary.hidden)
        marked = [each.label.title for each in known if name in each.family]
        yield from [sentence(f"it marks {listed(marked)}")] * bool(marked)
        return
    if glossary.is_vetoed(name):
        yield sentence(f'the referee has vetoed it: "{ruleset.rulings[name].title}"', topic="veto")
    if node.parameters:
        yield from _template(glossary, node)
    yield from _own_rules(glossary, name, node)
    for other in node.family[1:]:
        inherited = tuple(_own_rules(glossary, other, node))
        if inherited and ruleset.bundles[other].sort == Sort.KIND:
            yield sentence(f"the rules for any {glossary.word(other)} apply too", topic="pointer")
        elif inherited:
            yield sentence(f"like {ruleset.title(other)}", *inherited)
    if "creature" not in node.family and node.has:
        yield sentence(f"it brings {listed(map(glossary.trait, node.has))} with it")
    if node.durations:
        called = a(glossary.word(name)) if node.sort == Sort.KIND else node.label.title
        how_long = lasting(
            Voice(glossary).calling(cause=Noun("the giver")), node.durations, "your"
        ).removeprefix(",")
        other = "less" if how_long.endswith("the fight ends") else "some other time"
        unless = f", unless it is given for {other}" * (name in glossary.timed)
        yield sentence(f"{called} lasts{how_long}{unless}")
    if node.tags:
        said = f"whatever it does is {_tagged(glossary, node.tags)}"
        yield sentence(said, topic="rule" if glossary.asking_for(node.tags) else "tags")
    if "stacks" in node.flags:
        yield sentence("you can have it several times over")
    yield from (Passage(f"For the referee: {note}") for note in node.notes)


def _template(glossary: Glossary, node: Bundle) -> Iterator[Passage]:
    """Only its instances have checked rules, so one of them stands for the rest."""
    traits = glossary.ruleset.of_sort(Sort.TRAIT)
    made = [each for each in traits if each.label.name.startswith(f"{node.label.name}(")]
    named = listed(f"the {spaced(each)}" for each in node.parameters)
    yield sentence(f"it comes in several forms, which differ in {named}")
    if made:
        example = made[0]
        yield sentence(f"{example.label.title}, for one", *bundle(glossary, example))
    if others := list(dict.fromkeys(each.label.title for each in made[1:])):
        if len(others) > _MOST_NAMED:
            others[_MOST_NAMED - 1 :] = [f"{len(others) - _MOST_NAMED + 1} more"]
        yield sentence(f"the game also has {listed(others)}", topic="pointer")


def _own_rules(glossary: Glossary, name: str, heir: Bundle) -> Iterator[Passage]:
    """Those written in one bundle, less the actions in whose place `heir` has its own."""
    ruleset = glossary.ruleset
    for each in ruleset.stores_of.get(name, ()):
        yield from store(glossary, each)
    yield from stat_block.bases(glossary, ruleset.bundles[name], heir)
    own = ruleset.rules_of.get(name, [])
    lines = (rule for rule in own if not isinstance(rule, Event))
    # A key ends in the number of its line, and the author's order reads best.
    yield from rules.passages(glossary, sorted(lines, key=lambda rule: (len(rule.key), rule.key)))
    actions = (rule for rule in own if isinstance(rule, Event))
    for action in (each for each in actions if not set(each.replaced_in) & set(heir.family)):
        said = tuple(event(glossary, action))
        if said and action.key != name:
            yield sentence(action.label.title, *said, topic="part")
        else:
            yield from said
    limits = {rule.key: rule.price.limit for rule in own if isinstance(rule, Hook | Event)}
    if sum(limit is not None and limit.key == name for limit in limits.values()) > 1:
        yield sentence("these rules share their uses")
    autos = (auto for auto in ruleset.tactics if auto.holder == name)
    borrowed = (auto for auto in autos if ruleset.events[auto.subject].owner != name)
    yield from dict.fromkeys(_unattended(glossary, auto) for auto in borrowed)


def _deed(glossary: Glossary, auto: Auto) -> str:
    title = glossary.ruleset.events[auto.subject].label.title
    return title + rules.preference(_doing(glossary, auto.subject), auto)


def _unattended(glossary: Glossary, auto: Auto) -> Passage:
    use = f"{'never ' * auto.never}use {_deed(glossary, auto)}"
    return sentence(f"if nobody is playing you, {use}", topic="tactics")


def _tactics(glossary: Glossary, name: str) -> Iterator[Passage]:
    ruleset = glossary.ruleset
    *_, in_force = ruleset.of_sort(Sort.TACTICS)
    if in_force.label.name != name:
        yield sentence(f"these are not used, since {in_force.label.title} came later")
        return
    steps = []
    for auto in ruleset.tactics:
        if auto.never or glossary.hidden & {auto.holder, ruleset.events[auto.subject].owner}:
            continue
        borrowed = auto.holder and auto.holder != ruleset.events[auto.subject].owner
        deed, title = _deed(glossary, auto), ruleset.events[auto.subject].label.title
        if title.lower() == glossary.verb(auto.subject) and " " not in title:
            deed = deed.replace(f"{title} on ", f"{title} ", 1)
        steps.append(sentence(deed + f" (only for {ruleset.title(auto.holder)})" * bool(borrowed)))
    yield sentence(
        "if nobody is playing you, use the first of these that you can",
        *(step for step, _ in groupby(steps)),
    )
    nevers = (auto for auto in ruleset.tactics if auto.never and not auto.holder)
    yield from dict.fromkeys(sentence(f"never use {_deed(glossary, auto)}") for auto in nevers)
    for hook in (rule for rule in ruleset.rules if isinstance(rule, Hook)):
        voice = _doing(glossary, hook.event)
        for auto in (auto for auto in hook.autos if auto.owner == name):
            use = f"use {ruleset.title(hook.owner)}{rules.preference(voice, auto)}"
            yield sentence("never " * auto.never + use)


def pick(glossary: Glossary, node: Pick) -> str:
    number, kind = values.number_in(node.count), glossary.kind_of(node.options)
    titles = (glossary.trait(n) + " (vetoed)" * glossary.is_vetoed(n) for n in node.options)
    options = listed(titles, "or")
    if number is None:
        count = value(Voice(glossary), node.count)
        among = f"any {plural(kind)}" if kind and " tagged " not in kind else f"any of {options}"
        said = f"{among}, {'no more than' if node.optional else 'as many as'} {count}"
        if not options:
            said = f"{'up to ' * node.optional}as many more from the other picks as {count}"
    else:
        among = f"of {options}" if options else "more from the other picks"
        said = f"{'up to ' * node.optional}{spelt(number)} {among}"
    renewed = f", chosen afresh each {spaced(node.period)}" * bool(node.period)
    return f"{capital(spaced(node.name))}: {said}{renewed}."
