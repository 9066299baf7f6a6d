"""Who is at the table: making, naming and removing creatures, and who plays them."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.model.declarations import Member, Pick
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.model.terms import Start, walk
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import a, capital, closest, listed, spaced
from houserule.interpreter import state
from houserule.interpreter.campaign.prompter import NAME, Door
from houserule.interpreter.campaign.stage import ENEMIES, FLED, GROUPS, PARTY, PLAYED, Stage
from houserule.interpreter.campaign.words import Words, squashed
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.names import numbered
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import add_sides, pick_counts

_LONGEST_NAME = 40


def enlist(stage: Stage, members: tuple[Member, ...], side: int) -> list[Row]:
    """Add creatures to a side. They are named, and have not yet arrived in any fight."""
    program = stage.program
    if len(program.line) + sum(member.count for member in members) > limits.CREATURES:
        raise UsageError(f"There can be at most {limits.CREATURES:,} creatures here.")
    members = tuple(evolve(m, name=" ".join(m.name.split())) for m in members)
    for member in (member for member in members if member.name):
        _check_name(stage, member.name)
    # Whoever a rule brought in gets a name when it is first asked for, and should come first.
    for row in program.rows[1:]:
        stage.name(row)
    rows = add_sides(program, (members,), side)
    for row in rows:
        _check_unique(stage, stage.name(row), row)
        stage.put(row, PLAYED, int(side == PARTY or stage.enemies_played))
    return rows


def _check_name(stage: Stage, name: str) -> None:
    plain = squashed(name)
    if not any(map(str.isalpha, plain)) or len(name) > _LONGEST_NAME or '"' in name:
        raise UsageError(
            f"`{name}` cannot be a name. A name has a letter in it, no double quotes,"
            f" and at most {_LONGEST_NAME} characters."
        )
    if plain in GROUPS:
        raise UsageError(f"`{name}` stands for several creatures here. Choose another name.")
    _check_unique(stage, name)


def _check_unique(stage: Stage, name: str, own: Row | None = None) -> None:
    plain = squashed(name)
    for row in stage.program.rows[1:]:
        if row is not own and squashed(stage.name(row)) == plain:
            raise UsageError(f"Someone is called {stage.name(row)} already. Choose another name.")


def _join(stage: Stage, members: tuple[Member, ...], side: int) -> list[Row]:
    rows = enlist(stage, members, side)
    names, several = listed(map(stage.name, rows)), len(rows) > 1
    if stage.session.is_fighting:
        stage.say(f"{names} {'join' if several else 'joins'} the fight.", "join")
        for row in rows:
            stage.put(row, state.NEWCOMER, 1)
        if stage.program.clock[state.PHASE] == state.FIGHTING:
            stage.program.function(entries.arrive)(rows)
        stage.changed(rows[0])
    elif side == PARTY:
        stage.say(f"{names} {'join' if several else 'joins'} the party.", "join")
    else:
        stage.say(f"{names} {'are' if several else 'is'} here.", "join")
    return rows


def _one_side(stage: Stage, text: str, form: str) -> tuple[Member, ...]:
    if not text:
        raise UsageError(f"Say who. The form is: {form}")
    first, *others = read_lineup(stage.ruleset, text)
    if others:
        raise UsageError(f"This takes one side, so leave out `vs`. The form is: {form}")
    return first


def party(door: Door, words: Words) -> None:
    _join(door.stage, _one_side(door.stage, words.rest, "party LINEUP"), PARTY)


def add(door: Door, words: Words) -> None:
    stage, form = door.stage, "add LINEUP [to NAME]"
    text, side = words.rest, ENEMIES
    at = text.lower().rfind(" to ")
    if at >= 0 and '"' not in text[at:] and ")" not in text[at:]:
        text, whose = text[:at], Words(text[at + 4 :])
        whose.skip("the")
        if whose.skip("party"):
            side = PARTY
        elif not whose.skip("enemies"):
            side = stage.get(stage.several(whose, form)[0], state.SIDE)
        whose.skip("side")
        whose.finish(form)
    _join(stage, _one_side(stage, text, form), side)


def new(door: Door, words: Words) -> None:
    stage = door.stage
    member, rest = _begun(door, words)
    if not member.name:
        usual = numbered([stage.ruleset.title(member.kind)], stage.program.names)[0]
        member = evolve(member, name=door.answer(Question(NAME, "Name", 0, usual)))
    _check_name(stage, member.name)
    with door.answering(rest):
        counts = pick_counts(stage.program, member)
        every = [option for pick, _ in counts for option in pick.options]
        for pick, count in (each for each in counts if not each[0].optional):
            options = list(dict.fromkeys(pick.options or every))
            due = count if pick.options else sum(count for _, count in counts)
            while len({*options} & {*member.traits}) < min(due, len(options)):
                left = [option for option in options if option not in member.traits]
                member = evolve(member, traits=(*member.traits, _pick(door, member, pick, left)))
        (row,) = _join(stage, (member,), PARTY)
        stage.session.picks.top_up(row)


def _begun(door: Door, words: Words) -> tuple[Member, Words]:
    """As much of a character as the command says, and the words that are left for its picks."""
    stage, form = door.stage, "new [KIND] [NAME]"
    if "(" in words.rest:
        member, *more = _one_side(stage, words.rest, form)
        if more or member.count > 1:
            raise UsageError("`new` makes one character. For several, use `party`.")
        return member, Words("")
    is_quoted = words.rest.startswith('"')
    kind = None if is_quoted else words.take(stage.titled(stage.kinds()))
    if not (kind or is_quoted) and (likely := closest(words.first.lower(), stage.kinds())):
        raise UsageError(f"There is no creature called `{words.first}`. Did you mean `{likely}`?")
    words.skip("named", "called")
    if words.rest.startswith('"'):
        name, rest = words.pop(), words.rest
    else:
        name, _, rest = words.rest.partition(",")
    if not stage.kinds():
        raise UsageError("These rules have no creatures yet.")
    options = tuple(Option(each, stage.ruleset.title(each)) for each in _playable(stage))
    kind = kind or door.answer(Question("kind", "Kind", 0, options[0].key, options))
    return Member(kind, NOWHERE, name=name.strip()), Words(rest)


def _playable(stage: Stage) -> list[str]:
    """Every creature, bar a kind whose members all just do one deed and never join a fight."""
    ruleset = stage.ruleset
    starts = walk((ruleset.rules, tuple(ruleset.events.values())))
    extras = {node.extra for node in starts if isinstance(node, Start)}
    kinds = {name: ruleset.bundles[name].family[1:2] for name in stage.kinds()}
    fighting = {kind for name, kind in kinds.items() if name not in extras}
    return [name for name, kind in kinds.items() if kind in fighting] or stage.kinds()


def _pick(door: Door, member: Member, pick: Pick, left: list[str]) -> str:
    options = tuple(Option(each, door.stage.ruleset.title(each)) for each in left)
    prompt = f"{member.name}'s {spaced(pick.name)}"
    return door.answer(Question(pick.name, capital(prompt), 0, left[0], options))


def pick(door: Door, words: Words) -> None:
    stage, picks = door.stage, door.stage.session.picks
    if stage.fight:
        raise UsageError("Picks are made between fights.")
    rows = stage.find_all(words) or stage.party()
    if not any(picks.open(row) for row in rows):
        who = f"{stage.name(rows[0])} has no" if len(rows) == 1 else "Nobody has a"
        raise UsageError(f"{who} pick to make. The referee can `give` or `take` any trait.")
    with door.answering(words):
        for row in rows:
            picks.top_up(row)


def rename(door: Door, words: Words) -> None:
    stage, form = door.stage, "rename NAME to NEW NAME"
    row = stage.one(words, form)
    words.skip("to", "as")
    old, name = stage.name(row), words.pop_all()
    if not name:
        raise UsageError(f"Say the new name. The form is: {form}")
    if squashed(name) != squashed(old):
        _check_name(stage, name)
    stage.program.names[row[0]] = name
    kind = a(stage.ruleset.title(stage.roster.kind(row)).lower())
    stage.say(f"{old}, {kind}, is now called {name}.")


def leave(stage: Stage, row: Row) -> None:
    """Take a creature out of the line-up, with whatever it had declared."""
    stage.put(row, state.GONE, 1)
    stage.put(row, state.PLAN, 0)
    stage.program.line[:] = [each for each in stage.program.line if each is not row]
    stage.changed(row)


def remove(door: Door, words: Words) -> None:
    stage = door.stage
    rows = stage.several(words, "remove NAME")
    words.finish("remove NAME")
    for row in rows:
        stage.say(f"{stage.name(row)} leaves the game.", "leave", actor=row)
        leave(stage, row)


def flee(door: Door, words: Words) -> None:
    stage = door.stage
    if not stage.session.is_fighting:
        raise UsageError("There is no fight to flee from. To be rid of someone, use `remove`.")
    asked = door.held_up[-1].creature if door.held_up else 0
    rows = [stage.program.rows[asked]] if asked and not words else stage.several(words, "flee NAME")
    words.finish("flee NAME")
    for row in rows:
        stage.say(f"{stage.name(row)} flees.", "leave", actor=row)
        stage.put(row, FLED, 1)
        leave(stage, row)


def control(door: Door, words: Words) -> None:
    _hand_over(door.stage, words, "control", True)


def release(door: Door, words: Words) -> None:
    _hand_over(door.stage, words, "release", False)


def _hand_over(stage: Stage, words: Words, verb: str, is_played: bool) -> None:
    whom = "a person" if is_played else "the tactics"
    if words.rest.lower() in ("enemies", "all", "everyone"):
        stage.enemies_played = is_played
        rows = stage.others() if words.skip("enemies") else stage.program.line
        who = "Everyone is" if words else "Enemies are"
        stage.say(f"{who} played by {whom} from now on.")
    else:
        rows = stage.several(words, f"{verb} NAME")
        words.finish(f"{verb} NAME")
        who = f"{listed(map(stage.name, rows))} {'are' if len(rows) > 1 else 'is'}"
        stage.say(f"{who} now played by {whom}.")
    for row in rows:
        stage.put(row, PLAYED, int(is_played))
