"""The random programs use every form of the language, as their checked trees show.

The forms come from the model itself, so a new node or enum member fails here until it is generated.
"""

import os
import re
import subprocess
import sys
from enum import Enum
from functools import cache
from itertools import product

from attrs import NOTHING, fields, has

from differential import engine
from houserule.dsl.analysis.dependencies import Dependencies
from houserule.dsl.model import declarations as d
from houserule.dsl.model import enums
from houserule.dsl.model import terms as t
from houserule.dsl.text import limits
from houserule.dsl.text.vocabulary import RELATIONS
from random_rules import generate
from random_rules.game import length_of
from reference.rulebook import Rulebook
from support import ROOT

PROGRAMS = 1_200
# Forms that so many programs may well miss. For each, the next program that has it is added.
RARE = (
    r"^rule custom:\n  instead of \w+ use\b",
    r"^rule custom:\n  instead of \w+ act\b",
    r"^ +swap n\d+ with",
)
ONLY_IN_TESTS = {d.Test, t.Named, t.Expect, t.Direction, t.Operator.TOLD, *t.DirectionKind}
# The checker reports it.
NEVER_CHECKED = {t.Type.UNKNOWN}


@cache
def rulesets():
    texts = [generate(number).rules for number in range(PROGRAMS)]
    for pattern in RARE:
        later = (generate(number).rules for number in range(PROGRAMS, 10 * PROGRAMS))
        texts.append(next(each for each in later if re.search(pattern, each, re.MULTILINE)))
    return [engine.ruleset_of(engine.load(each)) for each in texts]


@cache
def all_nodes():
    return [(r, node) for r in rulesets() for node in (*Rulebook(r).nodes, *r.tables.values())]


def nodes(sort):
    return [(ruleset, node) for ruleset, node in all_nodes() if isinstance(node, sort)]


def missing(wanted, found):
    return set(wanted) - set(found)


def node_classes(base=t.Node):
    below = [each for each in base.__subclasses__() if each.__module__.startswith("houserule.")]
    return {leaf for each in below for leaf in node_classes(each)} if below else {base}


def typed(members):
    """Members of different StrEnums are equal if they are spelt alike."""
    return {(type(each), each) for each in members}


def test_a_program_is_a_function_of_its_number():
    """In another process too, where sets come in another order."""
    script = "from random_rules import generate; print(*map(generate, range(60)), sep='', end='')"
    here = "".join(str(generate(number)) for number in range(60))
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=ROOT / "tests", env=environment, text=True) == here


def test_no_line_is_longer_than_the_language_allows(monkeypatch):
    def longest():
        return max(length_of(line) for n in range(20) for line in generate(n).rules.splitlines())

    assert longest() > 30
    monkeypatch.setattr(limits, "WORDS_IN_A_LINE", 30)
    assert longest() <= 30


def test_every_class_of_node():
    assert len(node_classes()) > 40
    assert missing(node_classes(), (type(node) for _, node in all_nodes())) <= ONLY_IN_TESTS


def test_every_member_of_every_enum():
    sorts = [each for each in vars(enums).values() if isinstance(each, type(Enum))]
    wanted = typed(member for sort in (*sorts, t.Type) for member in sort)
    found = typed(v for _, node in all_nodes() for v in vars(node).values() if isinstance(v, Enum))
    assert missing(wanted, found) <= typed(ONLY_IN_TESTS | NEVER_CHECKED)


def test_every_field_that_has_a_default_is_also_given_another_value():
    """Such as a roll's tags, a newcomer's values, or `even if declared`."""
    optional = {
        (sort, field.name): field.default
        for sort in node_classes() - ONLY_IN_TESTS
        for field in (fields(sort) if has(sort) else ())
        if field.default is not NOTHING
    }
    found = {
        (type(node), name)
        for _, node in all_nodes()
        for name, value in vars(node).items()
        if value != optional.get((type(node), name), value)
    }
    assert missing(optional, found) == {(t.Start, "chosen")}  # Only a test chooses.


def sort_of_event(ruleset, name):
    if name == d.CHANGE_OF_SIDE:
        return name
    moment, _, what = name.partition(" ")
    if what:
        return f"{moment} {'counter' if what in ruleset.stores else 'trait'}"
    is_built_in = name in ("", "fight", "round", "slot", "turn", "act", "use", "arrival")
    return name if is_built_in else ruleset.events[name].label.word


def test_every_timing_and_role_on_every_sort_of_event():
    stoppable, around = ("before", "instead", "after"), ("before", "after")
    unaimed = ("actor", "any", "game")
    aimed = (*unaimed, "target")
    changes = ("gain counter", "lose counter", "gain trait", "lose trait")
    wanted = {
        *product(("action", "event", "act"), stoppable, aimed),
        *product(("roll",), ("on", "after"), aimed),
        *product(("turn", "use", d.CHANGE_OF_SIDE, *changes), stoppable, unaimed),
        *product(("arrival",), around, unaimed),
        *product(("fight", "round", "slot"), around, ("any", "game")),
        *product(("begin trait", "end trait"), ("after",), ("actor",)),
        *product(("",), ("when",), ("actor", "game")),
    }
    found = {(sort_of_event(r, hook.event), hook.timing, hook.role) for r, hook in nodes(d.Hook)}
    assert found == wanted


def test_every_detail_of_a_rule():
    hooks = [hook for _, hook in nodes(d.Hook)]
    assert {hook.stage for hook in hooks} == {0, 1, 2}
    assert missing((-1000, -500, -400, -1, 0, 1, 500, 1000), (hook.tier for hook in hooks)) == set()
    for detail in ("optional", "repeats", "choices", "autos"):
        assert any(getattr(hook, detail) for hook in hooks), detail
    chosen = {field.type for _, field in nodes(d.Field) if field.options}
    assert chosen == {t.Type.NUMBER, t.Type.CREATURE, t.Type.CREATURES, t.Type.TRAIT, t.Type.TEXT}


def test_every_duration():
    def length(count):
        is_plain = count is None or isinstance(count, t.Const)
        return type(count).__name__ if is_plain else "rolled" if t.has_chance(count) else "read"

    durations = nodes(t.Duration)
    counted = {(sort_of_event(ruleset, each.event), each.phase) for ruleset, each in durations}
    assert missing((*product(("turn", "round"), t.Phase), ("slot", "after")), counted) == set()
    assert missing(("fight", "act", "action", "event", "roll"), dict(counted)) == set()
    assert {length(each.count) for _, each in durations} == {"NoneType", "Const", "rolled", "read"}
    for holder in (t.Give, t.Summon, d.Bundle):
        assert any(node.durations for _, node in nodes(holder)), holder


def test_every_period():
    wanted = ("fight", "round", "slot", "turn", "action", "roll")
    limits = [(sort_of_event(ruleset, each.period), each.every) for ruleset, each in nodes(d.Limit)]
    assert (
        missing([*product((*wanted, "event", "act"), [1]), ("turn", 2), ("round", 2)], limits)
        == set()
    )
    stores = {(s.label.word, sort_of_event(ruleset, s.period)) for ruleset, s in nodes(d.Store)}
    assert missing(product(("counter", "pool", "link"), wanted), stores) == set()


def test_every_sort_of_store():
    def keeper(ruleset, store):
        if ruleset.is_game_rule(store.owner):
            return "game"
        return "side" if "shared" in store.flags else "trait" if store.owner else "creature"

    stores = nodes(d.Store)
    kept = {(store.label.word, keeper(ruleset, store)) for ruleset, store in stores}
    wanted = {*product(("counter", "pool"), ("creature", "trait", "game"))}
    assert missing({*wanted, ("counter", "side"), ("link", "side")}, kept) == set()
    keepable = {t.Type.CREATURE, t.Type.SIDE, t.Type.DIE, t.Type.DICE, *t.SYMBOLS} - {
        t.Type.OUTCOME
    }
    assert {store.type for _, store in stores if store.label.word == "link"} == keepable
    keys = {read.key.type for _, read in nodes(t.Read) if read.key}
    assert missing({*keepable, t.Type.NUMBER, t.Type.YES_NO}, keys) == {t.Type.DICE}


def rests_on(ruleset, term):
    inputs = Dependencies(ruleset).of(term)
    return "nothing" if not inputs.names else "its own" if inputs.own else "others"


def test_every_bound_fixed_and_moving():
    found = {
        (store.label.word, bound, rests_on(ruleset, getattr(store, bound)))
        for ruleset, store in nodes(d.Store)
        for bound in ("least", "most", "base")
        if getattr(store, bound)
    }
    wanted = {
        *product(("counter", "stat", "pool"), ("least", "most"), ("nothing",)),
        *product(("counter",), ("least", "most"), ("its own",)),
        *product(("pool",), ("base",), ("nothing", "its own", "others")),
        ("counter", "most", "others"),
        ("stat", "most", "its own"),
    }
    assert missing(wanted, found) == set()


def test_every_way_to_write_to_every_place():
    found = {(write.verb, type(write.place)) for _, write in nodes(t.Write)}
    assert found == {
        *product(("set", "add", "take", "swap"), (t.Local, t.Read)),
        *product(("set", "swap"), (t.Attribute,)),
        ("step", t.Local),
        ("reset", t.Read),
    }
    cancelled = {sort_of_event(r, c.name) for r, c in nodes(t.Control) if c.how == "cancel"}
    assert cancelled == {"", "turn", "act", "action", "event"}


def test_every_selection_and_relation():
    found = {(each.quantifier, each.among) for _, each in nodes(t.Selection)}
    wanted = {
        *product(t.Quantifier, (t.Type.CREATURES, t.Type.TRAITS)),
        *product(("every", "first"), (t.Type.FACES,)),
    }
    assert missing(wanted, found) == set()
    assert missing(RELATIONS, (each.adjective for _, each in nodes(t.Fits))) == set()


def test_every_flag():
    def flags(sort):
        return {flag for _, node in nodes(sort) for flag in node.flags}

    assert flags(d.Bundle) == {"stacks", "quiet", "optional"}
    assert flags(d.Store) == {"shared", "keyed", "quiet"}
    assert flags(d.Event) - {*t.OPTIONAL_PARTS} == {
        "free",
        "manual",
        "anytime",
        "downtime",
        "referee",
        "quiet",
    }


def test_tactics_turn_orders_and_what_decides_a_fight():
    assert any(auto.target and t.has_chance(auto.target) for _, auto in nodes(d.Auto))
    orders = {(flag, t.has_chance(each.order)) for each in rulesets() for flag in each.order_flags}
    assert orders == set(product(("together", "per round", "by side"), (False, True)))
    assert any(ruleset.fates for ruleset in rulesets())
    standing = {type(node) for each in rulesets() for node in t.walk(each.states["standing"])}
    assert missing((t.World, t.Selection, t.Holds), standing) == set()


def test_templates_and_names_inside_creatures():
    bundles = {bundle.label.name for _, bundle in nodes(d.Bundle)}
    assert missing(("resist(sharp)", "resist(loud)", "mending(1)"), bundles) == set()
    for table, name in ("events", "bite"), ("bundles", "fury"):
        assert any({name, f"bob.{name}"} <= {*getattr(each, table)} for each in rulesets())


def test_keys_and_groups():
    keyed = {store.label.word for _, store in nodes(d.Store) if store.is_keyed}
    assert keyed == {"counter", "pool", "stat"}
    assert {bool(cost.choice) for _, cost in nodes(d.Cost) if cost.key} == {False, True}
    assert {hook.is_ranked_in_group for _, hook in nodes(d.Hook) if hook.group} == {False, True}
    assert {bool(rule.others) for _, rule in nodes(d.Modifier) if rule.group} == {False, True}


def test_waiting_and_looping():
    awaited = {sort_of_event(ruleset, wait.event) for ruleset, wait in nodes(t.Wait)}
    assert awaited == {"fight", "round", "slot", "turn", "act", "action", "event"}
    delayed = {(wait.event, wait.phase) for _, wait in nodes(t.Wait) if wait.phase}
    assert missing([(e, phase) for e in ("round", "turn") for phase in t.Phase], delayed) == set()
    assert {bool(wait.within) for _, wait in nodes(t.Wait)} == {False, True}
    assert {loop.most is None for _, loop in nodes(t.While)} == {False, True}


def test_volleys_and_lines_that_say_never():
    volleys = (event for _, event in nodes(d.Event) if event.most_targets)
    assert {t.mentions(event.body, t.TARGETS.name) for event in volleys} == {False, True}
    assert any(auto.never for ruleset in rulesets() for auto in ruleset.tactics)
    assert any(auto.never for _, hook in nodes(d.Hook) for auto in hook.autos)


def test_a_roll_that_is_read_later_is_also_made_inside_its_own_event():
    def rolls(root):
        return {node.roll for node in t.walk(root) if isinstance(node, t.Roll)}

    def is_nested(ruleset, hook):
        outer = rolls(ruleset.events["poke"].body) if hook.event == "hurt" else set()
        return outer & rolls(hook.body) & Rulebook(ruleset).remembered_rolls

    assert any(is_nested(ruleset, hook) for ruleset, hook in nodes(d.Hook))
    parts = {part.name for _, part in nodes(t.Part) if isinstance(part.of, t.Latest)}
    assert missing(t.OPTIONAL_PARTS, parts) == set()
