"""What is true of a creature: what it holds, its stats and stores, and the words that fit it."""

from houserule.dsl.model.declarations import BanRole, ModifierVerb, Sort
from houserule.dsl.model.terms import Facet, Type
from reference import values
from reference.state import NOBODY

# ---------------------------------------------------------------- Traits


def holds(scope, who, bundle):
    return any(each in who.copies for each in scope.rules.bearers.get(bundle, ()))


def stacks(scope, bundle):
    return bundle in scope.rules.bundles and "stacks" in scope.rules.bundles[bundle].flags


def copies(scope, who, bundle):
    """How many times over the rules of a bundle that is held count."""
    if not stacks(scope, bundle):
        return 1
    return sum(who.copies.get(each, 0) for each in scope.rules.bearers[bundle])


def is_switched_off(scope, who, owner):
    """An `ignore` line works even if its own trait is ignored."""
    return any(
        (scope.rules.ruleset.is_game_rule(ban.owner) or holds(scope, who, ban.owner))
        and values.all_hold(scope.only(me=who), ban.condition)
        for ban in scope.rules.bans[BanRole.IGNORING, owner]
    )


def applies(scope, who, owner):
    """Whether the standing rules, actions and `auto` lines written in `owner` hold for it."""
    if not owner or scope.rules.bundles[owner].sort in (Sort.RULE, Sort.TACTICS):
        return True
    return holds(scope, who, owner) and not is_switched_off(scope, who, owner)


def in_force(scope, who, rule):
    return applies(scope, who, rule.owner) and values.all_hold(scope.bind(me=who), rule.condition)


def cannot_gain(scope, who, name):
    bans = scope.rules.bans[BanRole.GAINING, name]
    return any(in_force(scope.only(), who, ban) for ban in bans)


# ---------------------------------------------------------------- Stores


def read(scope, store, who, part=Facet.VALUE, key=None):
    match part:
        case Facet.VALUE if store.is_stored:
            return stored(scope, store, who, key)
        case Facet.VALUE | Facet.MAX:
            return stat(scope, store, who)
        case Facet.BASE:
            return base(scope.only(me=who), store, who)
    raise NotImplementedError(part)


def keeper(scope, store, who):
    """Who keeps this store for a creature: the game, its side, or itself."""
    if scope.rules.ruleset.is_game_rule(store.owner):
        return scope.world.game
    return scope.world.sides[who.side] if "shared" in store.flags else who


def stored(scope, store, who, key=None):
    kept = keeper(scope, store, who)
    if key is not None:
        return kept.stored.get((store.key, key), store.base.value)
    if store.type is Type.CREATURE:
        return scope.world.numbered(kept.stored.get(store.key, 0))
    if store.key in kept.stored:
        return kept.stored[store.key]
    if kept is NOBODY or store.is_pool:
        return values.empty(store.type)
    return values.evaluate(scope, store.base)


def base(scope, store, who):
    """In `scope`, it has to be `me`."""
    if who is NOBODY:
        return values.empty(store.type)
    if store.key in who.bases:
        given = who.bases[store.key]
        return scope.world.numbered(given) if store.type is Type.CREATURE else given
    return values.evaluate(scope, declared_base(scope, store, who))


def declared_base(scope, store, who):
    """The line in its kind, such as `hp 10`, or else the value in the store's declaration."""
    own = dict(scope.rules.bundles[who.kind].bases) if who.kind else {}
    return own.get(store.key, store.base)


def stat(scope, store, who):
    """The base or the last `set`, then the sum of what is added or stepped, then the bounds."""
    scope = scope.only(me=who)
    result, added, steps = base(scope, store, who), 0, 0
    for rule in scope.rules.modifiers[store.key]:
        for amount in _amounts(scope, rule, who):
            match rule.verb:
                case ModifierVerb.SET:
                    result = amount
                case ModifierVerb.ADD:
                    added += amount
                case ModifierVerb.STEP:
                    steps += amount
                case _:
                    raise NotImplementedError(rule.verb)
    if store.type not in (Type.NUMBER, Type.DIE):
        return result
    result = values.stepped(scope.rules.ruleset.ladder, result, steps) if steps else result + added
    least, most = values.optional(scope, store.least), values.optional(scope, store.most)
    return values.clamp(result, least, most)


def _amounts(scope, rule, who):
    """What a standing change does to this creature: by its own holding, or by each lender's."""
    for holder in [who] if rule.others is None else scope.world.lineup:
        inner = scope.only(me=holder, it=who)
        if not in_force(inner, holder, rule):
            continue
        if rule.others and not (is_standing(scope, holder) and values.evaluate(inner, rule.others)):
            continue
        amount = values.evaluate(inner, rule.value)
        if rule.verb != ModifierVerb.SET and stacks(scope, rule.owner):
            amount = values.within_limit(amount * copies(scope, holder, rule.owner))
        yield amount


def capacity(scope, pool, who):
    """A pool holds from 0 to its maximum, so nothing if that is below 0."""
    return max(0, stat(scope, pool, who))


# ---------------------------------------------------------------- Words for a creature


def is_standing(scope, who):
    return fits(scope, who, "standing", NOBODY)


def fits(scope, who, word, viewer):
    if who is NOBODY:
        return False
    if state := scope.rules.ruleset.states.get(word):
        is_so = bool(values.evaluate(scope.only(it=who, me=viewer), state.test))
        return is_so and not (word == "standing" and who.gone)
    match word:
        case "creature":
            return True
        case "arriving":
            return who.arriving
        case "newcomer":
            return who.newcomer
        case "other":
            return who is not viewer
        case "enemy":
            return viewer is not NOBODY and who.side != viewer.side
        case "friend":
            return viewer is not NOBODY and who.side == viewer.side
        case "ally":
            return viewer is not NOBODY and who.side == viewer.side and who is not viewer
    raise NotImplementedError(word)
