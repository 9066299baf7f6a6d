"""What is true of a creature: what it holds, its stats and stores, and the words that fit it."""

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import BanRole, LoopEffect, ModifierVerb, Sort
from houserule.dsl.model.terms import Facet, Type
from reference import dice, values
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
    """Whether the passive rules, actions and `auto` lines written in `owner` hold for it."""
    if not owner or scope.rules.bundles[owner].sort in (Sort.RULE, Sort.TACTICS):
        return True
    return holds(scope, who, owner) and not is_switched_off(scope, who, owner)


def in_force(scope, who, rule):
    return applies(scope, who, rule.owner) and values.all_hold(scope.bind(me=who), rule.condition)


def cannot_gain(scope, who, name):
    bans = scope.rules.bans[BanRole.GAINING, name]
    return any(forbids(scope.only(), who, ban, name) for ban in bans)


def exceptions(scope, ban, *names):
    """The `can` lines on any of these names that could lift a `cannot`."""
    same_sort = (each for each in scope.rules.permits if each.role == ban.role)
    lifting = (each for each in same_sort if not each.despite or ban.owner in each.despite)
    return tuple(each for each in lifting if each.names & set(names))


def forbids(scope, who, ban, *names):
    lifted = (in_force(scope, who, each) for each in exceptions(scope, ban, *names))
    return in_force(scope, who, ban) and not any(lifted)


def has_loop_rule(scope, who, *effects):
    rules = (rule for rule in scope.rules.loop_rules if rule.effect in effects)
    scope = scope.outermost(scope.machine).only(actor=who)
    return not who.gone and any(in_force(scope, who, rule) for rule in rules)


def may_have_turn(scope, who):
    return is_standing(scope, who) or has_loop_rule(
        scope, who, LoopEffect.TURN, LoopEffect.WHOLE_TURN
    )


def may_act(scope, who):
    return is_standing(scope, who) or has_loop_rule(scope, who, LoopEffect.WHOLE_TURN)


# ---------------------------------------------------------------- Stores


def read(scope, store, who, part=Facet.VALUE, key=None):
    match part:
        case Facet.VALUE if store.is_stored:
            return stored(scope, store, who, key)
        case Facet.VALUE | Facet.MAX:
            return stat(scope, store, who, key)
        case Facet.BASE:
            return base(_working_out(scope, who, key), store, who)
    raise NotImplementedError(part)


def keeper(scope, store, who):
    """Who keeps this store for a creature: the game, its side, or itself."""
    if scope.rules.ruleset.is_game_rule(store.owner):
        return scope.world.game
    return scope.world.sides[who.side] if "shared" in store.flags else who


def stored(scope, store, who, key=None):
    kept = keeper(scope, store, who)
    if key is not None and store.is_derived:
        # An entry of a pool that is full is not kept, so it rises with its maximum.
        most = capacity(scope, store, who, key)
        return min(kept.stored.get((store.key, key), most), most)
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


def _working_out(scope, who, key):
    """The name of a key stands for its number, or for 0 if it is no number."""
    return scope.only(me=who, **{t.KEY: key[1] if key and key[0] == "NUMBER" else 0})


def stat(scope, store, who, key=None):
    """The base or the last `set`, then the sum of what is added or stepped, then the bounds."""
    scope = _working_out(scope, who, key)
    result, changes = base(scope, store, who), {ModifierVerb.ADD: {}, ModifierVerb.STEP: {}}
    for rule in scope.rules.modifiers[store.key]:
        for amount in _amounts(scope, rule, who, key):
            if rule.verb == ModifierVerb.SET:
                result = amount
            else:
                changes[rule.verb].setdefault(rule.group, []).append(amount)
    added, steps = map(_total, changes.values())
    ladder = scope.rules.ruleset.ladder
    if store.type is Type.DICE:
        changed = dice.Dice(
            result.number, values.stepped(ladder, result.die, steps), result.bonus + added
        )
        return dice.to_keep(changed)
    if store.type not in (Type.NUMBER, Type.DIE):
        return result
    result = values.stepped(ladder, result, steps) if steps else result + added
    least, most = values.optional(scope, store.least), values.optional(scope, store.most)
    return values.clamp(result, least, most)


def _total(groups):
    """Of each group, only the largest bonus and the largest penalty count."""
    return sum(
        max(0, *each) + min(0, *each) if group else sum(each) for group, each in groups.items()
    )


def _amounts(scope, rule, who, key):
    """What a passive rule does to this creature: by its own holding, or by each lender's."""
    for holder in [who] if rule.others is None else scope.world.lineup:
        inner = _working_out(scope, holder, key).bind(it=who)
        if rule.store_key and values.key_of(inner, rule.store_key) != key:
            continue
        if not in_force(inner, holder, rule):
            continue
        if rule.others and not (is_standing(scope, holder) and values.evaluate(inner, rule.others)):
            continue
        amount = values.evaluate(inner, rule.value)
        if rule.verb != ModifierVerb.SET and stacks(scope, rule.owner) and not rule.group:
            amount = values.within_limit(amount * copies(scope, holder, rule.owner))
        yield amount


def capacity(scope, pool, who, key=None):
    """A pool holds from 0 to its maximum, so nothing if that is below 0."""
    return max(0, stat(scope, pool, keeper(scope, pool, who), key))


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
