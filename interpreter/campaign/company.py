"""Who is at the table: making, naming and removing creatures, and who plays them."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.model.declarations import Member, Pick
from houserule.dsl.model.terms import Start, walk
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import a, capital, closest, listed, spaced
from houserule.interpreter import state
from houserule.interpreter.campaign import enemies, foes, transfers
from houserule.interpreter.campaign.live_state import (
    ENEMIES,
    FLED,
    GROUPS,
    PARTY,
    PLAYED,
    LiveState,
)
from houserule.interpreter.campaign.prompter import NAME, Prompter
from houserule.interpreter.campaign.words import Words, squashed
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.names import numbered
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import add_sides, pick_counts

_LONGEST_NAME = 40


def enlist(live: LiveState, members: tuple[Member, ...], side: int) -> list[Row]:
    """Add creatures to a side. They are named, and have not yet arrived in any fight."""
    program = live.program
    if len(program.line) + sum(member.count for member in members) > limits.CREATURES:
        raise UsageError(f"There can be at most {limits.CREATURES:,} creatures here.")
    members = tuple(evolve(m, name=" ".join(m.name.split())) for m in members)
    for member in (member for member in members if member.name):
        _check_name(live, member.name)
    # Whoever a rule brought in gets a name when it is first asked for, and should come first.
    for row in program.rows[1:]:
        live.name(row)
    rows = add_sides(program, (members,), side)
    for row in rows:
        _check_unique(live, live.name(row), row)
        live.put(row, PLAYED, int(side == PARTY or live.enemies_played))
    live.follow_style()
    return rows


def _check_name(live: LiveState, name: str) -> None:
    plain = squashed(name)
    if not any(map(str.isalpha, plain)) or len(name) > _LONGEST_NAME or '"' in name:
        raise UsageError(
            f"`{name}` cannot be a name. A name has a letter in it, no double quotes,"
            f" and at most {_LONGEST_NAME} characters."
        )
    if plain in GROUPS:
        raise UsageError(f"`{name}` stands for several creatures here. Choose another name.")
    _check_unique(live, name)


def _check_unique(live: LiveState, name: str, own: Row | None = None) -> None:
    plain = squashed(name)
    for row in live.program.rows[1:]:
        if row is not own and squashed(live.name(row)) == plain:
            raise UsageError(f"Someone is called {live.name(row)} already. Choose another name.")


def _join(live: LiveState, members: tuple[Member, ...], side: int) -> list[Row]:
    rows = enlist(live, members, side)
    names, several = listed(map(live.name, rows)), len(rows) > 1
    if live.session.is_fighting:
        live.say(f"{names} {'join' if several else 'joins'} the fight.", "join")
        for row in rows:
            live.put(row, state.NEWCOMER, 1)
        if live.program.clock[state.PHASE] == state.FIGHTING:
            live.program.function(entries.arrive)(rows)
        live.changed(rows[0])
        enemies.plan_anew(live)
    elif side == PARTY:
        live.say(f"{names} {'join' if several else 'joins'} the party.", "join")
    else:
        live.say(f"{names} {'are' if several else 'is'} here.", "join")
    return rows


def _one_side(prompter: Prompter, text: str, form: str) -> tuple[Member, ...]:
    if not text:
        raise UsageError(f"Say who. The form is: {form}")
    first, *others = foes.read(prompter, text)
    if others:
        raise UsageError(f"This takes one side, so leave out `vs`. The form is: {form}")
    return first


def party(prompter: Prompter, words: Words) -> None:
    _join(prompter.live, _one_side(prompter, words.rest, "party LINEUP"), PARTY)


def add(prompter: Prompter, words: Words) -> None:
    live, form = prompter.live, "add LINEUP [to NAME]"
    text, side = words.rest, ENEMIES
    at = text.lower().rfind(" to ")
    if at >= 0 and '"' not in text[at:] and ")" not in text[at:]:
        text, whose = text[:at], Words(text[at + 4 :])
        whose.skip("the")
        if whose.skip("party"):
            side = PARTY
        elif not whose.skip("enemies"):
            side = live.get(live.several(whose, form)[0], state.SIDE)
        whose.skip("side")
        whose.finish(form)
    _join(live, _one_side(prompter, text, form), side)


def new(prompter: Prompter, words: Words) -> None:
    live = prompter.live
    member, rest = _partial_character(prompter, words)
    if not member.name:
        usual = numbered([live.ruleset.title(member.kind)], live.program.names)[0]
        member = evolve(member, name=prompter.answer(Question(NAME, "Name", 0, usual)))
    _check_name(live, member.name)
    with prompter.answering(rest):
        counts = pick_counts(live.program, member)
        every = [option for pick, _ in counts for option in pick.options]
        for pick, count in (each for each in counts if not each[0].optional):
            options = list(dict.fromkeys(pick.options or every))
            due = count if pick.options else sum(count for _, count in counts)
            while len({*options} & {*member.traits}) < min(due, len(options)):
                left = [option for option in options if option not in member.traits]
                member = evolve(
                    member, traits=(*member.traits, _pick(prompter, member, pick, left))
                )
        (row,) = _join(live, (member,), PARTY)
        live.session.picks.top_up(row)


def _partial_character(prompter: Prompter, words: Words) -> tuple[Member, Words]:
    """As much of a character as the command says, and the words that are left for its picks."""
    live, form = prompter.live, "new [KIND] [NAME]"
    if "(" in words.rest:
        member, *more = _one_side(prompter, words.rest, form)
        if more or member.count > 1:
            raise UsageError("`new` makes one character. For several, use `party`.")
        return member, Words("")
    is_quoted = words.rest.startswith('"')
    kind = None if is_quoted else words.take(live.titled(live.kinds()))
    if not (kind or is_quoted) and (likely := closest(words.first.lower(), live.kinds())):
        raise UsageError(f"There is no creature called `{words.first}`. Did you mean `{likely}`?")
    words.skip("named", "called")
    if words.rest.startswith('"'):
        name, rest = words.pop(), words.rest
    else:
        name, _, rest = words.rest.partition(",")
    if not live.kinds():
        raise UsageError("These rules have no creatures yet.")
    options = tuple(Option(each, live.ruleset.title(each)) for each in _playable(live))
    kind = kind or prompter.answer(Question("kind", "Kind", 0, options[0].key, options))
    return Member(kind, NOWHERE, name=name.strip()), Words(rest)


def _playable(live: LiveState) -> list[str]:
    """Every creature, except kinds whose members are all only extras in an event."""
    ruleset = live.ruleset
    starts = walk((ruleset.rules, tuple(ruleset.events.values())))
    extras = {node.extra for node in starts if isinstance(node, Start)}
    kinds = {name: ruleset.bundles[name].family[1:2] for name in live.kinds()}
    fighting = {kind for name, kind in kinds.items() if name not in extras}
    return [name for name, kind in kinds.items() if kind in fighting] or live.kinds()


def _pick(prompter: Prompter, member: Member, pick: Pick, left: list[str]) -> str:
    options = tuple(Option(each, prompter.live.ruleset.title(each)) for each in left)
    prompt = f"{member.name}'s {spaced(pick.name)}"
    return prompter.answer(Question(pick.name, capital(prompt), 0, left[0], options))


def pick(prompter: Prompter, words: Words) -> None:
    live, picks = prompter.live, prompter.live.session.picks
    if live.fight:
        raise UsageError("Picks are made between fights.")
    rows = live.find_all(words) or live.party()
    if not any(picks.open(row) for row in rows):
        who = f"{live.name(rows[0])} has no" if len(rows) == 1 else "Nobody has a"
        raise UsageError(f"{who} pick to make. The referee can `give` or `take` any trait.")
    with prompter.answering(words):
        for row in rows:
            picks.top_up(row)


def rename(prompter: Prompter, words: Words) -> None:
    live, form = prompter.live, "rename NAME to NEW NAME"
    row = live.one(words, form)
    words.skip("to", "as")
    old, name = live.name(row), words.pop_all()
    if not name:
        raise UsageError(f"Say the new name. The form is: {form}")
    if squashed(name) != squashed(old):
        _check_name(live, name)
    live.program.names[row[0]] = name
    kind = a(live.ruleset.title(live.roster.kind(row)).lower())
    live.say(f"{old}, {kind}, is now called {name}.")


def leave(live: LiveState, row: Row) -> None:
    """Take a creature out of the line-up, with whatever it had declared."""
    live.put(row, state.GONE, 1)
    live.put(row, state.PLAN, 0)
    live.program.line[:] = [each for each in live.program.line if each is not row]
    live.changed(row)


def remove(prompter: Prompter, words: Words) -> None:
    live = prompter.live
    rows = live.several(words, "remove NAME")
    words.finish("remove NAME")
    for row in rows:
        live.say(f"{live.name(row)} leaves the game.", "leave", actor=row)
        transfers.gather(live, row)
        leave(live, row)


def flee(prompter: Prompter, words: Words) -> None:
    live = prompter.live
    if not live.session.is_fighting:
        raise UsageError("There is no fight to flee from. To be rid of someone, use `remove`.")
    asked = prompter.suspended[-1].creature if prompter.suspended else 0
    rows = [live.program.rows[asked]] if asked and not words else live.several(words, "flee NAME")
    words.finish("flee NAME")
    for row in rows:
        live.say(f"{live.name(row)} flees.", "leave", actor=row)
        live.put(row, FLED, 1)
        leave(live, row)


def control(prompter: Prompter, words: Words) -> None:
    _set_played(prompter.live, words, "control", True)


def release(prompter: Prompter, words: Words) -> None:
    _set_played(prompter.live, words, "release", False)


def _set_played(live: LiveState, words: Words, verb: str, is_played: bool) -> None:
    whom = "a person" if is_played else "the tactics"
    if words.rest.lower() in ("enemies", "all", "everyone"):
        live.enemies_played = is_played
        rows = live.others() if words.skip("enemies") else live.program.line
        who = "Everyone is" if words else "Enemies are"
        live.mention(f"{who} played by {whom} from now on.")
    else:
        rows = live.several(words, f"{verb} NAME")
        words.finish(f"{verb} NAME")
        who = f"{listed(map(live.name, rows))} {'are' if len(rows) > 1 else 'is'}"
        live.mention(f"{who} now played by {whom}.")
    for row in rows:
        live.put(row, PLAYED, int(is_played))
