"""The checked ruleset: everything that a game and its mods declare, resolved and immutable."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from houserule.dsl.model.enums import BanRole as BanRole
from houserule.dsl.model.enums import LoopEffect as LoopEffect
from houserule.dsl.model.enums import ModifierVerb as ModifierVerb
from houserule.dsl.model.enums import Role as Role
from houserule.dsl.model.enums import Sort as Sort
from houserule.dsl.model.enums import Timing as Timing
from houserule.dsl.model.imports import ImportLine
from houserule.dsl.model.ranges import Range
from houserule.dsl.model.terms import (
    Adjust,
    Adjustment,
    Body,
    Condition,
    Duration,
    Fields,
    Local,
    Node,
    Ranking,
    Term,
    Type,
    Write,
    WriteVerb,
    has_chance,
)
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.source import Span

if TYPE_CHECKING:
    from attrs import frozen as node

    from houserule.dsl.model.encounter import Encounter
else:
    from houserule.dsl.model.terms import node

# The trait of a newcomer that stays only for a while. No ruleset can spell this name.
VISITOR = "(visitor)"
CHANGE_OF_SIDE = "change side"
# What criteria can reserve besides events and traits, and what to call each.
RESERVABLE = {"dismiss": "dismissal", "become": "a change of shape", "side": "a change of side"}
# In criteria: who is judged or holds what is, what is judged, and two ceilings that are no trait.
HOLDER, IT, PEERS, PICKS = "holder", "it", "peers", "picks"


@node
class Label:
    """How a declaration is called and where it stands. `word` is `monster`, `roll` and the like."""

    word: str
    name: str
    title: str
    about: str
    span: Span


@node
class Rule(Node):
    """Anything that can fire. `owner` is the trait or creature that it is written in, or ""."""

    key: str
    owner: str
    span: Span


@node
class Limit(Node):
    """Rules with the same key share their uses, which come back when `every` periods have begun."""

    key: str
    times: Term
    period: str
    every: int = 1


@node
class Cost(Node):
    """One that rests on a `choice` leaves only those of its options that can be paid for."""

    store: str
    amount: Term
    key: Term | None = None
    choice: str = ""


@node
class Price(Node):
    limit: Limit | None = None
    costs: tuple[Cost, ...] = ()


@node
class Field(Node):
    """`default` is None if it must be given. `options` is a selection, or the ends of a range.

    With `most`, it is up to so many different options.
    """

    name: str
    type: Type
    default: Term | None = None
    options: Term | tuple[Term, Term] | None = None
    most: Term | None = None


@node
class Auto(Rule):
    """What an unattended creature does about `subject`. With a `holder`, only one that holds it."""

    subject: str
    holder: str = ""
    condition: Condition = ()
    target: Term | None = None
    where: Term | None = None
    ranking: Ranking = ()
    fields: Fields = ()
    tags: tuple[str, ...] = ()
    never: bool = False

    def overrules(self, other: Auto) -> bool:
        """A `never` line overrules all on its action, bar those above it in its own block."""
        is_beside = (self.owner, self.span.source) == (other.owner, other.span.source)
        is_below = is_beside and other.span.start < self.span.start
        return self.never and self.subject == other.subject and not is_below


@node
class Hook(Rule):
    """A rule on an event.

    `event` may also be "gain X", "lose X", "begin X", "end X" or CHANGE_OF_SIDE. WHEN has "".
    Lower tiers run first. On a roll, `stage` 0 is before the throw, 1 after it, 2 after the total.
    """

    timing: Timing
    event: str
    role: Role
    condition: Condition
    body: Body
    price: Price
    choices: tuple[Field, ...]
    autos: tuple[Auto, ...]
    optional: bool
    repeats: bool
    tier: int
    stage: int
    even_if_fallen: bool = False
    # Of the rules of one group only the first fires, unless each is a plain bonus: then the
    # largest counts, and the largest penalty.
    group: str = ""
    is_ranked_in_group: bool = False


def plain_bonus(hook: Hook) -> tuple[str, Term] | None:
    """For a rule that only adds a number: to which field, or "" for the roll, and how much."""
    match hook.body:
        case (Adjust(how=Adjustment.BONUS, value=amount),):
            field = ""
        case (Write(verb=WriteVerb.ADD, place=Local(name=field), value=amount),):
            pass
        case _:
            return None
    return None if has_chance(amount) or hook.choices else (field, amount)


@node
class Modifier(Rule):
    """A passive rule that changes a stat.

    With `others`, it changes not its holder but each creature `it` of which that is true.
    Of those in one `group`, only the largest bonus and the largest penalty count.
    """

    store: str
    verb: ModifierVerb
    value: Term
    condition: Condition
    others: Term | None = None
    store_key: Term | None = None
    group: str = ""


@node
class Ban(Rule):
    """Forbids doing or suffering events, or gaining traits; or switches traits' rules off."""

    role: BanRole
    names: frozenset[str]
    condition: Condition
    even_if_declared: bool = False


@node
class Permit(Rule):
    """An exception to the bans in these bundles, or if it names none, to all."""

    role: BanRole
    names: frozenset[str]
    condition: Condition
    despite: frozenset[str] = frozenset()

    def covers(self, ban: Ban) -> bool:
        return self.role == ban.role and (not self.despite or ban.owner in self.despite)


@node
class LoopRule(Rule):
    """Changes how the loop of a fight treats its holder."""

    effect: LoopEffect
    condition: Condition


@node
class Repetition(Rule):
    action: str
    count: Term
    condition: Condition
    one_target: bool = False


@node
class Row(Node):
    low: int
    high: int
    outcome: str
    title: str


@node
class Throwing(Node):
    """What makes an event a roll."""

    count: Term
    die: Term
    bonus: Term | None
    needs: Term | None
    under: bool
    least: Term | None
    most: Term | None
    rows: tuple[Row, ...]
    # What is kept or dropped of each throw.
    sifting: Body = ()
    # The dice after the first, as in `d8 + d6`. They are worked out after the early rules.
    more: tuple[Term, ...] = ()
    # If the natural counts successes: whether they are at most this face, or else at least.
    # The face is worked out after the early rules, too.
    counts: tuple[bool, Term] | None = None


@node
class Event(Rule):
    """An event, an action or a roll. `target` is what must be true of `it`, if it takes one.

    With `most_targets` it has the field TARGETS, and happens for each unless its body names them.
    """

    label: Label
    fields: tuple[Field, ...] = ()
    amount: str = ""
    target: Term | None = None
    condition: Condition = ()
    body: Body = ()
    tags: frozenset[str] = frozenset()
    tag_choices: tuple[tuple[str, ...], ...] = ()
    price: Price = Price()
    flags: frozenset[str] = frozenset()
    throwing: Throwing | None = None
    most_targets: Term | None = None
    # The bundles that are like its owner, and have an action of the same name in its place.
    replaced_in: tuple[str, ...] = ()

    @property
    def is_built_in(self) -> bool:
        return not self.span.source.text

    @property
    def is_action(self) -> bool:
        return self.label.word == "action"

    @property
    def is_always_open(self) -> bool:
        """Whether it takes a turn's action, and has no `if`, limit or cost to hold it back."""
        is_paid = self.price.limit or self.price.costs
        return self.in_fights and not (self.condition or is_paid or self.flags & {"free", "manual"})

    @property
    def in_fights(self) -> bool:
        return self.is_action and not self.flags & {"downtime", "referee"}


@node
class Store(Node):
    """A stat, counter, pool or link. The key of one inside a trait is "trait.name"."""

    key: str
    owner: str
    label: Label
    type: Type
    base: Term
    least: Term | None = None
    most: Term | None = None
    period: str = ""
    flags: frozenset[str] = frozenset()
    # `level`, in `pool slots(level)`.
    key_name: str = ""

    @property
    def is_keyed(self) -> bool:
        return "keyed" in self.flags

    @property
    def is_stored(self) -> bool:
        return self.label.word != "stat"

    @property
    def is_derived(self) -> bool:
        """A pool is both: its maximum is derived, and what is in it is stored."""
        return self.label.word in ("stat", "pool")

    @property
    def is_pool(self) -> bool:
        """False for a keyed pool, which is stored like a counter and clamped when it is read."""
        return self.label.word == "pool" and not self.is_keyed


@node
class State(Node):
    label: Label
    test: Term


@node
class Table(Node):
    label: Label
    rows: tuple[Row, ...]


@node
class Pick(Node):
    """With no options of its own, it is more from the creature's other picks."""

    name: str
    count: Term
    options: tuple[str, ...]
    optional: bool
    period: str
    span: Span


@node
class Bundle(Node):
    """Something that can be held, and may carry rules.

    `family` is the bundle itself and all that it is like, nearest first, its creature tags too.
    """

    label: Label
    sort: Sort
    family: tuple[str, ...]
    tags: frozenset[str] = frozenset()
    has: tuple[str, ...] = ()
    picks: tuple[Pick, ...] = ()
    bases: Fields = ()
    durations: tuple[Duration, ...] = ()
    flags: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()
    # With these it is a kind, and its traits have names such as "resist(fire)".
    parameters: tuple[str, ...] = ()


@node
class Member:
    """One entry of a line-up. `values` are (store, part, value).

    For sweeps, the count can go up to `most` by `step`, and `ranges` vary the values and traits,
    which hold the first of each.
    """

    kind: str
    span: Span
    count: int = 1
    name: str = ""
    traits: tuple[str, ...] = ()
    values: tuple[tuple[str, str, int], ...] = ()
    most: int | None = None
    every_pick: bool = False
    step: int = 1
    ranges: tuple[Range, ...] = ()


Lineup = tuple[tuple[Member, ...], ...]


def is_holder(member: Member) -> bool:
    """In a line-up of some criteria."""
    return member.kind == HOLDER or IT in member.traits


@node
class Test(Node):
    label: Label
    layer: str
    lineup: Lineup
    steps: Body


@node
class Criteria:
    """How homebrew of one kind is judged. In its line-ups, the kind `holder` stands for `holder`.

    `direction` is 1 if it must help, -1 if it must harm, and 0 if either will do. `ceiling` is the
    trait that it may be worth at most, or "peers" to place it among the game's own.
    """

    label: Label
    holder: Member | None
    panel: tuple[Lineup, ...]
    probes: tuple[Lineup, ...]
    mechanics: int | None
    integers: int | None
    direction: int
    ceiling: str
    holder_alone: bool
    tiebreak: str
    # Events and traits that a trait may not inflict directly.
    reserved: frozenset[str]
    # Further ordinary fights. In them, whoever has the trait IT holds what is judged, too.
    situations: tuple[Encounter, ...] = ()
    # In points: how far it may pass the ceiling in any one fight, and the least that it must cost.
    leeway: int = 10
    bite: int = 1
    # The kind whose members are its peers, if that is not its own.
    peers: str = ""
    # The stat that says what a creature costs.
    cost: str = ""
    # With the ceiling PICKS: how many picks' worth it may have besides its picks.
    extras: int = 0
    # The most that any number in it may be, outside its conditions.
    largest: int | None = None


@node
class Change:
    """What one mod did to one declaration."""

    layer: str
    verb: str
    word: str
    name: str
    span: Span


@node
class Ruleset:
    label: Label
    mods: tuple[Label, ...]
    chapters: tuple[Label, ...]
    ladder: tuple[int, ...]
    tags: Mapping[str, Label]
    bundles: Mapping[str, Bundle]
    stores: Mapping[str, Store]
    states: Mapping[str, State]
    events: Mapping[str, Event]
    # Hooks, and then the passive rules, as declared.
    rules: tuple[Rule, ...]
    tactics: tuple[Auto, ...]
    tells: Mapping[str, Body]
    order: Ranking
    order_flags: frozenset[str]
    fates: tuple[tuple[str, Term], ...]
    tests: tuple[Test, ...]
    changes: tuple[Change, ...]
    criteria: Mapping[str, Criteria]
    # A referee's `approve` or `veto`, by the name of what it is about. The title is the reason.
    rulings: Mapping[str, Label]
    # The keys of the hooks that can be reached from their own consequences.
    reentrant: frozenset[str] = frozenset()
    warnings: tuple[Diagnostic, ...] = ()
    # Tests that name what a later mod has taken away, and so cannot be run.
    unfit_tests: tuple[Label, ...] = ()
    # The tables that give numbers or dice.
    tables: Mapping[str, Table] = {}
    # For each kind of creature, how the columns of a spreadsheet become its lines.
    imports: Mapping[str, tuple[ImportLine, ...]] = {}

    def of_sort(self, sort: str) -> Iterator[Bundle]:
        return (bundle for bundle in self.bundles.values() if bundle.sort == sort)

    def title(self, name: str) -> str:
        found = self.bundles.get(name) or self.events.get(name) or self.stores.get(name)
        return found.label.title if found else name

    def is_game_rule(self, owner: str) -> bool:
        return owner in self.bundles and self.bundles[owner].sort == Sort.RULE

    @cached_property
    def rules_of(self) -> Mapping[str, list[Rule]]:
        """The rules and actions written in each bundle."""
        found: dict[str, list[Rule]] = {}
        for rule in (*self.rules, *self.events.values()):
            found.setdefault(rule.owner, []).append(rule)
        return found

    @cached_property
    def stores_of(self) -> Mapping[str, list[Store]]:
        found: dict[str, list[Store]] = {}
        for store in self.stores.values():
            found.setdefault(store.owner, []).append(store)
        return found

    def implied(self, name: str) -> list[str]:
        """What holding a trait brings with it: itself, what it is like, and what it has."""
        found = [name]
        for each in found:
            bundle = self.bundles[each]
            found += [n for n in dict.fromkeys((*bundle.family, *bundle.has)) if n not in found]
        return found

    def answers_to(self, owner: str) -> frozenset[str]:
        """The names by which `ignore` and `from` can mean this bundle's rules."""
        bundle = self.bundles.get(owner)
        return frozenset((*bundle.family, *bundle.tags)) if bundle else frozenset()
