"""What a game says of itself: its turn order, its telling, its criteria and its tests."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.english import declarations, selections, statements
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import Noun, Passage, a, sentence
from houserule.dsl.model.declarations import PEERS, PICKS, RESERVABLE, Criteria, Label, Test
from houserule.dsl.model.imports import NUMBERED
from houserule.dsl.model.lineup import written
from houserule.dsl.text.wording import counted, listed, plural, spaced


def telling(glossary: Glossary, event: str) -> Passage:
    """How a story puts an event, or the gain or loss of a trait or a counter."""
    actor = "the roller" if glossary.is_roll(event) else "the creature"
    voice = Voice(glossary, event=event).calling(sum=Noun("the dice"), actor=Noun(actor))
    lead = {"gain ": "gaining it", "lose ": "losing it"}.get(event[:5], "it")
    return statements.led(voice, f"to tell of {lead} in a story", glossary.ruleset.tells[event])


def order(glossary: Glossary) -> Iterator[Passage]:
    ruleset = glossary.ruleset
    if ranks := selections.ranked(Voice(glossary), ruleset.order):
        yield sentence(f"first goes whoever has {ranks}")
    if "by side" in ruleset.order_flags:
        yield sentence("sides go one after the other, each placed by its first standing member")
    tied = "those who are still tied" if ranks else "creatures"
    together = "together" in ruleset.order_flags
    yield sentence(
        f"{tied} {'share a slot and act together' if together else 'go in line-up order'}"
    )
    if "per round" in ruleset.order_flags:
        yield sentence("the order is made anew each round")


def ladder(glossary: Glossary) -> Iterator[Passage]:
    dice = listed(f"d{sides}" for sides in glossary.ruleset.ladder)
    yield sentence(f"a die steps up and down through {dice}, and stops at either end")


def report(glossary: Glossary) -> Iterator[Passage]:
    fates = listed(spaced(name) for name, _ in glossary.ruleset.fates)
    yield sentence(f"the odds give each creature's chance to end up {fates}")


def imports(glossary: Glossary) -> Iterator[Passage]:
    for kind, lines in glossary.ruleset.imports.items():
        for line in (line for line in lines if line.blanks):
            columns = [f'"{blank.columns[0].replace(NUMBERED, "1")}"' for blank in line.blanks]
            source = f"the column{'s' * bool(columns[1:])} {listed(columns)}"
            more = ", and so on from 2" * any(blank.is_numbered for blank in line.blanks)
            yield sentence(
                f"{a(glossary.word(kind))} gets its {spaced(line.name)} from {source}{more}"
            )


def test(glossary: Glossary, node: Test) -> Iterator[Passage]:
    if node.lineup:
        yield sentence(f"start with {spaced(written(node.lineup))}")
    yield from statements.passages(Voice(glossary), node.steps)


def criteria(glossary: Glossary, node: Criteria) -> Iterator[Passage]:
    kind = a(glossary.word(node.label.name))
    if node.direction:
        yield sentence(f"{kind} must {'help' if node.direction > 0 else 'hinder'} whoever has it")
    if node.mechanics is not None:
        yield sentence(f"it may change at most {counted(node.mechanics, 'mechanic')}")
    if node.integers is not None:
        numbers = counted(node.integers, "number")
        yield sentence(f"it may use at most {numbers} to say how much, how long or how many")
    if node.largest is not None:
        yield sentence(f"outside its conditions, no number may be over {node.largest}")
    if node.holder_alone:
        yield sentence("it may affect only its holder")
    if node.reserved:
        titles = listed(
            sorted(RESERVABLE.get(n) or glossary.ruleset.title(n) for n in node.reserved), "or"
        )
        yield sentence(f"it may not directly inflict {titles}")
    if node.ceiling == PEERS:
        among = plural(glossary.word(node.peers)) if node.peers else "of its kind"
        yield sentence(f"it is placed among the game's own {among}", topic="trial")
    elif node.ceiling == PICKS:
        yield sentence("it may have no more picks than the game's own, and each is judged")
        besides = f"at most {counted(node.extras, 'mechanic')}" if node.extras else "nothing"
        yield sentence(f"besides them it may change {besides}")
    elif node.ceiling in glossary.hidden:
        like = declarations.bundle(glossary, glossary.ruleset.bundles[node.ceiling])
        yield sentence("it may count for no more than this would", *like)
    elif node.ceiling:
        yield sentence(f'it may count for no more than "{glossary.trait(node.ceiling)}" does')
    if node.ceiling and node.direction >= 0:
        leeway = counted(node.leeway, "point")
        yield sentence(f"in any one fight it may pass that by {leeway}", topic="trial")
    if node.direction < 0:
        yield sentence(f"in ordinary fights it must cost at least {counted(node.bite, 'point')}")
    if node.cost:
        title = glossary.ruleset.stores[node.cost].label.title
        yield sentence(f"its {title} must fit how it fares beside the game's own")
    if node.holder:
        yield sentence(
            f"it is tried out on this holder: {spaced(written(((node.holder,),)))}", topic="trial"
        )
    trials = {
        f"{kind} is weighed in these fights": map(written, node.panel),
        "it is also tried in these": (*map(str, node.situations), *map(written, node.probes)),
    }
    for lead, lineups in trials.items():
        if passages := [Passage(spaced(each)) for each in lineups]:
            yield sentence(lead, *passages, topic="trial")
    if node.tiebreak:
        yield sentence(f"the chance to end up {spaced(node.tiebreak)} counts too", topic="trial")


def ruling(glossary: Glossary, label: Label) -> Iterator[Passage]:
    verb = "approves" if label.word == "approve" else "vetoes"
    yield sentence(f'the referee {verb} {glossary.trait(label.name)}: "{label.title}"')
