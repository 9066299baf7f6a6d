"""Values. Operands are worked out from left to right, and only as far as the answer needs.

A number, a side and a die (by its sides) are ints. Every sort of name is a str, and "" for none.
Dice are a `Dice`. A roll that has been made is a dict of its parts.
"""

from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import (
    AttributeName,
    ContextKind,
    Operator,
    Quantifier,
    Type,
    WorldValue,
)
from houserule.dsl.text import limits
from reference import actions, dice, rolls, stats
from reference.state import NOBODY, RunawayError, Stage


def evaluate(scope, term):
    match term:
        case t.Local():
            return _local(scope, term.name)
        case t.Const(type=Type.DICE):
            return dice.of_constant(term.value)
        case t.Const():
            return term.value if term.value else empty(term.type)
        case t.Op(operator=Operator.IF, operands=(test, one, other)):
            return evaluate(scope, one if evaluate(scope, test) else other)
        case t.Op(type=Type.DICE):
            return dice.to_keep(dice.evaluate(scope, term))
        case t.Op():
            return _operation(scope, term.operator, term.operands)
        case t.Read():
            who = evaluate(scope, term.who)
            store = scope.rules.stores[term.store]
            return stats.read(scope, store, who, term.part, key_of(scope, term.key))
        case t.Fits():
            who = evaluate(scope, term.who)
            return stats.fits(scope, who, term.adjective, evaluate(scope, term.viewer))
        case t.Holds():
            return stats.holds(scope, evaluate(scope, term.who), evaluate(scope, term.trait))
        case t.Symbol():
            return term.name
        case t.Selection():
            return _selection(scope, term)
        case t.Part():
            found = evaluate(scope, term.of).get(term.name)
            return found or (() if term.type is t.Type.FACES else empty(term.type))
        case t.Throw():
            return rolls.throw(scope, term)
        case t.Roll():
            return rolls.make(scope, term)
        case t.Latest():
            latest = evaluate(scope, term.who).latest
            return {part: value for (roll, part), value in latest.items() if roll == term.roll}
        case t.Attribute():
            return _attribute(scope, evaluate(scope, term.who), term)
        case t.Context():
            return _context(scope, term)
        case t.Tagged():
            return evaluate(scope, term.tag) in scope.event.flow.tags
        case t.Among():
            return evaluate(scope, term.value) in term.names
        case t.Lookup():
            key = evaluate(scope, term.key)
            reached = [row for low, row in term.rows if key >= low]
            return evaluate(scope, reached[-1] if reached else term.rows[0][1])
        case t.World():
            return _world(scope.world, term.name)
        case t.Able():
            return actions.is_able(scope, term)
    raise NotImplementedError(term)


def all_hold(scope, condition):
    return all(evaluate(scope, clause.test) for clause in condition)


def optional(scope, term, otherwise=None):
    return otherwise if term is None else evaluate(scope, term)


def empty(type):
    if type is Type.CREATURE:
        return NOBODY
    if type is Type.DICE:
        return dice.Dice(0, 0, 0)
    return "" if type in t.SYMBOLS else 0


def clamp(number, least, most):
    """Either bound may be None. Where they cross, the lower bound wins."""
    number = number if most is None else min(number, most)
    return number if least is None else max(number, least)


def within_limit(number):
    if abs(number) > limits.NUMBER:
        raise RunawayError("number")
    return number


def key_of(scope, term):
    """Keys of different classes differ. All sorts of names are one class."""
    if term is None:
        return None
    key, type = evaluate(scope, term), term.type
    if type in t.SYMBOLS:
        return "name", key
    return type.name, key.number if type is Type.CREATURE else int(key)


def stepped(ladder, die, steps):
    """A die that is not on the ladder reaches the next rung with its first step. 0 is no die."""
    for _ in range(min(abs(steps), len(ladder)) if die else 0):
        if steps > 0:
            die = min((rung for rung in ladder if rung > die), default=die)
        else:
            die = max((rung for rung in ladder if rung < die), default=die)
    return die


def _local(scope, name):
    roll = scope.event.roll
    if roll and name in ("total", "outcome") and name not in scope.names:
        return roll.total() if name == "total" else roll.outcome()
    if roll and name in t.OPTIONAL_PARTS and name not in scope.names:
        return roll.optional_parts()[name]
    return scope[name]


def _attribute(scope, who, term):
    match term.name:
        case AttributeName.SIDE:
            return who.side
        case AttributeName.HOME:
            return who.home
        case AttributeName.KIND:
            return who.kind
        case AttributeName.PLACE:
            return who.place
        case AttributeName.PLAN:
            return who.plan.action
        case AttributeName.AIM:
            return scope.world.numbered(who.plan.aim)
        case AttributeName.PLAN_SIDE:
            return who.plan.side
        case AttributeName.SOURCE:
            givers = (who.sources.get(each) for each in scope.rules.bearers[term.trait])
            return scope.world.numbered(next(filter(None, givers), 0))
    raise NotImplementedError(term.name)


def _context(scope, term):
    """An event is not `from` or `during` itself."""
    event = scope.event
    match term.how:
        case ContextKind.TAG:
            return term.name in event.flow.tags
        case ContextKind.FROM:
            return term.name in event.flow.origins
        case ContextKind.DURING:
            return term.name in event.flow.during
        case ContextKind.SINGLE:
            return scope.person("target") is not NOBODY and not event.flow.several
        case ContextKind.CHOSEN:
            return event.chosen
    raise NotImplementedError(term.how)


def _world(world, name):
    match name:
        case WorldValue.ROUND:
            return world.round
        case WorldValue.SLOT:
            return world.slot
        case WorldValue.FIGHTING:
            return world.stage is not Stage.IDLE
        case WorldValue.WINNER:
            return world.winner
        case WorldValue.GAME:
            return world.game
    raise NotImplementedError(name)


def _operation(scope, operator, operands):
    match operator:
        case Operator.AND:
            return all(evaluate(scope, each) for each in operands)
        case Operator.OR:
            return any(evaluate(scope, each) for each in operands)
        case Operator.SUM:
            group, addend = operands
            return sum(evaluate(scope.bind(it=it), addend) for it in evaluate(scope, group))
    match operator, [evaluate(scope, each) for each in operands]:
        case Operator.MORE, [left, right]:
            return left > right
        case Operator.AT_LEAST, [left, right]:
            return left >= right
        case Operator.LESS, [left, right]:
            return left < right
        case Operator.AT_MOST, [left, right]:
            return left <= right
        case Operator.EQUAL, [left, right]:
            return left == right
        case Operator.NOT, [test]:
            return not test
        case Operator.ADD, addends:
            return sum(addends)
        case Operator.SUBTRACT, [left, right]:
            return left - right
        case Operator.MULTIPLY, [left, right]:
            return within_limit(left * right)
        case Operator.DIVIDE, [left, right]:
            return left // right if right else 0
        case Operator.DIVIDE_UP, [left, right]:
            return -(-left // right) if right else 0
        case Operator.MIN, numbers:
            return min(numbers)
        case Operator.MAX, numbers:
            return max(numbers)
        case Operator.CLAMP, [number, least, most]:
            return clamp(number, least, most)
        case Operator.ABS, [number]:
            return abs(number)
        case Operator.SIDES, [die]:
            return die
        case Operator.DIE, [sides]:
            return dice.to_keep(dice.Dice(1, max(sides, 1), 0)).die
        case Operator.COUNT_OF_DICE, [kept]:
            return kept.number
        case Operator.DIE_OF_DICE, [kept]:
            return kept.die
        case Operator.BONUS_OF_DICE, [kept]:
            return kept.bonus
        case Operator.RECENCY, [who, trait]:
            return who.gained.index(trait) + 1 if trait in who.gained else 0
        case Operator.STEP, [die, steps]:
            return stepped(scope.rules.ruleset.ladder, die, steps)
        case Operator.COUNT, [group]:
            return len(group)
        case Operator.FACE, [faces, place]:
            return faces[place - 1] if 1 <= place <= len(faces) else 0
        case Operator.MATCHES, [faces]:
            return len(faces) - len(set(faces))
    raise NotImplementedError(operator)


# ---------------------------------------------------------------- Selections


def _selection(scope, term):
    count = optional(scope, term.count)
    fitting = (it for it in _among(scope, term) if evaluate(scope.bind(it=it), term.condition))
    none = empty(t.ELEMENT_OF[term.among])
    match term.quantifier:
        case Quantifier.ANY:
            return any(True for _ in fitting)
        case Quantifier.EVERY:
            return ranked(scope, fitting, term.ranking)
        case Quantifier.FIRST if count is None:
            return first(scope, fitting, term.ranking, none)
        case Quantifier.FIRST:
            return ranked(scope, fitting, term.ranking)[: max(count, 0)]
        case Quantifier.RANDOM if term.weight and term.type is term.among:
            return _drawn_by_weight(scope, list(fitting), term.weight, count)
        case Quantifier.RANDOM if term.weight:
            return next(iter(_drawn_by_weight(scope, list(fitting), term.weight, 1)), none)
        case Quantifier.RANDOM if count is None:
            drawn = _drawn(scope, ranked(scope, fitting, term.ranking), 1)
            return drawn[0] if drawn else none
        case Quantifier.RANDOM:
            return _drawn(scope, ranked(scope, fitting, term.ranking), count)
    raise NotImplementedError(term.quantifier)


def _among(scope, term):
    match term.among:
        case Type.CREATURES:
            return scope.world.lineup
        case Type.FACES:
            return evaluate(scope, term.owner)
        case Type.TRAITS if term.owner is None:
            return term.traits
        case Type.TRAITS:
            copies = evaluate(scope, term.owner).copies
            return [trait for trait in term.traits for _ in range(copies.get(trait, 0))]
    raise NotImplementedError(term.among)


def sort_key(scope, it, ranking):
    """Whoever comes first has the lowest."""
    inner = scope.bind(it=it)
    return tuple((-1 if most else 1) * evaluate(inner, term) for most, term in ranking)


def ranked(scope, items, ranking):
    return sorted(items, key=lambda it: sort_key(scope, it, ranking)) if ranking else list(items)


def first(scope, items, ranking=(), none=NOBODY):
    return next(iter(ranked(scope, items, ranking) if ranking else items), none)


def _drawn(scope, items, count):
    """Each draw is one die with a face for each item left, and the last one left needs none.

    What is drawn stays in the order that it came in.
    """
    left, drawn = list(range(len(items))), []
    for _ in range(min(count, len(items))):
        face = scope.machine.roll(len(left)) if len(left) > 1 else 1
        drawn.append(left.pop(face - 1))
    return [items[index] for index in sorted(drawn)]


def _drawn_by_weight(scope, items, weight, count):
    """Each has as many lots in the bag as its weight. They come in the order drawn."""
    left = [(it, lots) for it in items if (lots := evaluate(scope.bind(it=it), weight)) > 0]
    drawn = []
    while left and (count is None or len(drawn) < count):
        place = 0
        if left[1:]:
            sides = dice.to_keep(dice.Dice(1, sum(lots for _, lots in left), 0)).die
            bag = [index for index, (_, lots) in enumerate(left) for _ in range(lots)]
            place = bag[scope.machine.roll(sides) - 1]
        drawn.append(left.pop(place)[0])
    return drawn
