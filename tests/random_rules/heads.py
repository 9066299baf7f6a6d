"""What a rule can be on, and what it can see and do there."""

from attrs import Factory, evolve, frozen

from random_rules.draw import Place


@frozen
class Subject:
    """`changes` are the statements for a rule that comes before it."""

    name: str
    timings: tuple[str, ...] = ("before", "before", "instead of", "after", "after", "after")
    place: Place = Factory(lambda: Place(("actor", "target")))
    changes: tuple[str, ...] = ()


_AROUND = ("before", "after")
_ON_ROLLS = ("on", "on", "on", "after")
_ALONE, _NO_ONE = Place(("actor",)), Place(())
_USING = Place(
    ("actor",),
    questions=("trait is k1", "trait is limited", "trait is mood", "trait is sharp"),
    deeds=("give trait to {who}",),
)
_STOPS = ("cancel", "cancel turn", "ignore k1", "ignore mood", "ignore sharp")
_MARKS = (*_STOPS, "tag sharp", "tag loud", "tag {tag}")
_REDIRECTS = ("set target to {who}", "set target to actor")
_AMOUNT = ("+1", "-1", "halve amount", "set amount to {n}", "take {n} from amount")

EVENTS = (
    *[Subject("poke", changes=(*_MARKS, *_REDIRECTS, "cancel act"))] * 3,
    *[
        Subject(
            "hurt",
            place=Place(("actor", "target"), numbers=("amount",)),
            changes=(*_MARKS, *_REDIRECTS, *_AMOUNT, "cancel poke"),
        )
    ]
    * 3,
    Subject("shout", place=Place(("actor",), ("pitch",)), changes=(*_MARKS, "pitch +1")),
    Subject("strike", changes=("double heft", "heft +1", "heft +1 step", "set heft to {dice}")),
    Subject(
        "blast",
        place=Place(("actor", "target"), questions=("sort is loud",)),
        changes=("set sort to {tag}", "tag sort"),
    ),
    Subject("bite", changes=(*_MARKS, *_REDIRECTS)),
    Subject("sweep", changes=(*_MARKS, *_REDIRECTS)),
    *[Subject("use", place=_USING, changes=("cancel", "cancel", "cancel turn"))] * 3,
    Subject("slot", _AROUND, _NO_ONE),
    Subject("brace", place=_ALONE, changes=_MARKS),
    Subject("poke or hurt", changes=("cancel", "tag loud")),
    Subject("act", place=Place(("actor", "target"), (), ("action is poke",)), changes=_MARKS),
    *[Subject("turn", place=_ALONE, changes=("cancel", "ignore k1"))] * 3,
    Subject("arrival", _AROUND, _ALONE),
    *[Subject("round", _AROUND, _NO_ONE)] * 2,
    *[Subject("fight", _AROUND, _NO_ONE)] * 3,
    *[Subject("check", _ON_ROLLS)] * 3,
    Subject("omen", _ON_ROLLS),
    Subject("nerve", _ON_ROLLS),
    Subject("score", _ON_ROLLS),
)

_EARLY = (
    *("+1", "-1", "+1d2", "-1d2", "+{n}", "best of 2", "worst of 2", "explode"),
    *("die +1 step", "die -1 step", "set die to 2d2", "dice +1", "tag sharp", "ignore k1"),
    *("double all dice", "set die to {dice}"),
)
_LATE = (
    *("reroll", "reroll, keep worse", "set total to {n}", "add 1 to total", "set natural to 1"),
    *("+1", "-1d2"),
    *("keep highest 1", "drop lowest", "reroll lowest 2", "reroll every face where it is 1"),
)
_NEEDS = ("needs 1 less", "needs 1 more", "needs 3+", "needs at most 1")
# For each roll: what can change it at any stage, and its outcomes.
_ROLLS = {
    "check": ((*_NEEDS, "edge +1"), ("success", "failure")),
    "nerve": (_NEEDS, ("success", "failure")),
    "omen": (("fair needs 1 less", "grand needs 3+", "fair needs 2 more"), ("poor", "fair")),
    "score": ((), ()),
}


def _on_roll(draw, roll, timing):
    """A rule that looks at what was rolled is too late to change the dice."""
    changes, outcomes = _ROLLS[roll]
    place = Place(("actor", "target"), ("dice", "die.sides", "advantage"))
    if changes and roll != "omen":
        place = evolve(place, numbers=(*place.numbers, "needs"))
    if timing == "on" and draw.chance(0.55):
        # A rule that offers the choice of a natural runs after the throw.
        deeds = ("set natural to 2", "set natural to 0") * 3 if draw.chance(0.15) else _EARLY
        return evolve(place, deeds=(*deeds, *changes))
    numbers = ("natural", "total", "face(1)", "matches", "count(every face where it is 1)")
    deeds = (*_LATE, *changes, *(f"set outcome to {each}" for each in outcomes))
    questions = (*(f"outcome is {each}" for each in outcomes), "natural is 1")
    return Place(place.people, numbers, questions, deeds * (timing == "on"))


def trigger(draw, holder):
    """The head of a rule up to its condition, and its place. `holder` is its owner's own place."""
    head, seen = _gain_or_loss(draw, holder) if draw.chance(0.25) else _event(draw, holder)
    people = (*holder.people * 2, *seen.people)
    return head, evolve(seen, people=people, in_trait=holder.in_trait, in_event=True)


def _event(draw, holder):
    name = draw.one(*(each.name for each in EVENTS))
    subject = next(each for each in EVENTS if each.name == name)
    timing, place = draw.any(subject.timings), subject.place
    if name in _ROLLS:
        place = _on_roll(draw, name, timing)
    elif timing == "before":
        place = evolve(place, deeds=subject.changes)
    if name == "fight" and timing == "after" and holder.has_me:
        place = evolve(place, questions=("my side is winner",))
    forms = ["any {}", "standing {}", "low {}"] if place.people else ["{}"]
    if place.people and holder.has_me:
        forms += ["my {}"] * 6 + ["enemy {}", "ally {}"]
    if "target" in place.people and holder.has_me:
        forms += ["{} against me"] * 5 + ["{} against friend", "my sharp {}", "my {} from poke"]
        forms += ["my {} during poke"]
    if name == "check" and holder.has_me and timing == "after":
        forms += ["I fail {}", "enemy passes {}"]
    return f"{timing} {draw.one(*forms).format(name)}", evolve(
        place, events=tuple(name.split(" or "))
    )


def _gain_or_loss(draw, holder):
    if holder.in_trait and draw.chance(0.25):
        return draw.one("after this begins", "before this ends"), Place(("actor",))
    if draw.chance(0.1):
        return _change_of_side(draw, holder)
    counters = ("life", "life", "charge", "mana", "cheer", "grudge", "slots")
    what = draw.one(*counters, "m1", "m1", "m2", "mood", "marked")
    timing, verb = draw.any(("before", "instead of", "after", "after")), draw.any(("gain", "lose"))
    whose = draw.one("anyone", *("I", "I", "enemy") * holder.has_me)
    place = Place(("actor", "cause"), ("amount",) * (what in counters))
    if timing == "before":
        place = evolve(place, deeds=("cancel", "tag loud", *_AMOUNT * (what in counters)))
    return f"{timing} {whose} {verb}{'s' * (whose != 'I')} {what}", place


def _change_of_side(draw, holder):
    timing = draw.any(("before", "instead of", "after"))
    who = draw.one("anyone changes", *("I change", "enemy changes") * holder.has_me)
    return f"{timing} {who} side", Place(
        ("actor", "cause"), deeds=("cancel",) * (timing == "before")
    )
