"""Picks: what a creature starts with, and what it takes between fights as a count of them rises."""

from reference import traits, values
from reference.state import Stage


def _count(scope, who, pick):
    return max(0, values.evaluate(scope.only(me=who, it=who), pick.count))


def of_member(scope, who, named):
    """The options that a line-up names, and the first listed of each pick for which it names none.

    A pick without options of its own is that many more from the others.
    """
    picks = scope.rules.bundles[who.kind].picks
    spare = sum(_count(scope, who, pick) for pick in picks if not pick.options)
    taken = []
    for pick in (pick for pick in picks if pick.options):
        count = min(_count(scope, who, pick), len(pick.options))
        chosen = [option for option in pick.options if option in named and option not in taken]
        spare -= max(0, len(chosen) - count)
        taken += chosen or ([] if pick.optional else pick.options[:count])
    if any(not pick.options and not pick.optional for pick in picks):
        taken += [each for pick in picks for each in pick.options if each not in taken][:spare]
    return taken


def top_up(scope, who):
    """Between fights, each open pick that is not optional takes the first option not yet held."""
    if scope.world.stage is not Stage.IDLE or not who.number:
        return
    picks = scope.rules.bundles[who.kind].picks
    for pick in (pick for pick in picks if not pick.optional):
        lists = [pick] if pick.options else picks
        options = list(dict.fromkeys(option for each in lists for option in each.options))
        due = min(sum(_count(scope, who, each) for each in lists), len(options))
        for _ in range(due - sum(option in who.copies for option in options)):
            option = next(option for option in options if option not in who.copies)
            own = scope.outermost(scope.machine).only(me=who)
            lengths = traits.own_lengths(own, option, who, who)
            traits.gain(own, option, who, who, lengths, {})
