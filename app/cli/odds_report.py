"""The odds of one line-up, as the terminal shows them."""

from typing import TYPE_CHECKING

import attrs

from houserule.api import captions, precision
from houserule.api.phrasing import assumptions, side_wins
from houserule.cli import output
from houserule.cli.charts import bar, table
from houserule.cli.output import Piece
from houserule.dsl.text.wording import capital, counted, spaced

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from houserule.interpreter.odds.report import CreatureOdds, Odds

_LONGEST_FRACTION = 24
_A_POINT = 0.01


def as_document(found: "Odds") -> dict[str, object]:
    return {key: value for key, value in attrs.asdict(found).items() if value is not None}


def print_odds(found: "Odds") -> None:
    if found.interrupted and not found.fights and found.error > 0.99:
        output.paragraph(captions.NOTHING_KNOWN, 2)
        return
    rows: list[list[Piece]] = []
    fractions = found.win_fraction or ()
    # With a fraction beside only some of the chances, the others would look less exact.
    is_brief = all(len(each) <= _LONGEST_FRACTION for each in fractions)
    for side, share in enumerate(found.win):
        shown, note = _with_margin(found, share)
        if fractions and is_brief and "/" in fractions[side]:
            note = fractions[side]
        rows.append(
            [side_wins(found, side), bar(share, 24, "green"), (shown, "bold"), (note, "dim")]
        )
    if found.draw:
        shown, note = _with_margin(found, found.draw)
        rows.append(["Draw", bar(found.draw, 24, "yellow"), shown, (note, "dim")])
    output.line()
    table(rows, right=[2])
    if found.stages:
        output.line()
        _print_stages(found)
    output.line()
    _print_creatures(found)
    output.line()
    _print_usage(found)
    if "good" in found.play:
        _print_advice(found)
        output.line()
    for sentence in _remarks(found):
        output.paragraph(sentence, 2)


def print_other_order(other: "Odds") -> None:
    output.line()
    chance = precision.chance(other, other.win[0], 0)
    output.paragraph(
        "The order in which the line-up is typed matters here. "
        f'For "{other.lineup}", the first side\'s chance is {chance}.',
        2,
        "yellow",
    )


def print_good_play(good: "Odds", usual: "Odds") -> None:
    """Beside the figure under the tactics."""
    output.line()
    if not good.advice:
        change = precision.difference(*(precision.interval(o, o.win[0]) for o in (good, usual)))
        if abs(change.value) <= max(change.margin, _A_POINT):
            output.paragraph(
                "A search for good play found nothing that either side should change.", 2
            )
            return
    rows: list[list[Piece]] = [["", ("Tactics", "dim"), ("Good play", "dim"), ""]]
    for side, share in enumerate(good.win):
        shown, note = _with_margin(good, share, 1)
        rows.append(
            [
                side_wins(good, side),
                precision.chance(usual, usual.win[side]),
                (shown, "bold"),
                (note, "dim"),
            ]
        )
    table(rows, right=[1, 2])
    output.line()
    if good.advice:
        _print_advice(good)
    output.paragraph("For a longer search and its whole report, add: --play good", 2, "dim")


def _print_advice(found: "Odds") -> None:
    if not found.advice:
        output.paragraph("Good play does nothing that is clearly better than the tactics.", 2)
        return
    output.paragraph("What good play does differently, and what each is worth to that side:", 2)
    for sentence in found.advice:
        output.paragraph(sentence, 4)


def _print_stages(found: "Odds") -> None:
    rows: list[list[Piece]] = [[("Gets past", "dim"), "", ""]]
    for number, stage in enumerate(found.stages or (), 1):
        chance = precision.chance(found, stage.win)
        rows.append([f"{number}. {stage.lineup}", chance, bar(stage.win, 12, "green")])
    table(rows, right=[1])


def _print_usage(found: "Odds") -> None:
    """Those who differ only in their numbers share a line."""
    alike: dict[tuple[int, str, frozenset[str]], list[CreatureOdds]] = {}
    for each in found.creatures:
        alike.setdefault(
            (each.side, each.name.rstrip("0123456789 "), frozenset(each.pools)), []
        ).append(each)
    if not any(each.uses or each.pools for each in found.creatures):
        return
    whole = "chain" if found.stages else "fight"
    output.paragraph(f"Used and left, on average over {found.usage_fights} {whole}s:", 2, "dim")
    warnings = []
    for (_, kind, _), group in alike.items():
        name = group[0].name if len(group) == 1 else f"Each {kind}"
        uses, left = _means([each.uses for each in group]), _means([each.pools for each in group])
        done = (
            f"{spaced(n)} {_times(count)}" for n, count in sorted(uses.items(), key=lambda p: -p[1])
        )
        kept = ", ".join(f"{spaced(pool)} {amount:.1f}" for pool, amount in left.items())
        parts = ", ".join(done) or "nothing", f"left with {kept}" * bool(kept)
        output.paragraph(f"{name}: {'; '.join(filter(None, parts))}", 4)
        for action in dict.fromkeys(action for each in group for action in each.wasted):
            share = max(each.wasted.get(action, 0.0) for each in group)
            what = f"{kind if group[1:] else name}'s {spaced(action)}"
            warnings.append(f"Mostly wasted: {what} changes nothing {share:.0%} of the time.")
    for warning in warnings:
        output.paragraph(warning, 2, "yellow")
    output.line()


def _means(figures: "Sequence[Mapping[str, float]]") -> dict[str, float]:
    names = dict.fromkeys(name for each in figures for name in each)
    return {name: sum(each.get(name, 0.0) for each in figures) / len(figures) for name in names}


def _times(count: float) -> str:
    return "never" if not count else "rarely" if count < 0.05 else f"{count:.1f}"


def _with_margin(found: "Odds", share: float, most: int = 2) -> tuple[str, str]:
    figure = precision.interval(found, share)
    has_margin = figure.is_sampled and not precision.is_one_sided(figure, most)
    return precision.percent(figure, most), f"+/- {precision.margin(figure, most)}" * has_margin


def _print_creatures(found: "Odds") -> None:
    fates = list(found.creatures[0].fates)
    heads: list[Piece] = [""]
    for name in ("drops", *fates):
        heads += [(capital(spaced(name)), "dim"), ""]
    rows = [heads]
    for creature in found.creatures:
        row: list[Piece] = [
            creature.name,
            precision.chance(found, creature.drop),
            bar(creature.drop, 12, "yellow"),
        ]
        for share in (creature.fates[fate] for fate in fates):
            row += [precision.chance(found, share), bar(share, 12, "red")]
        rows.append(row)
    table(rows, right=range(1, len(heads), 2))


def _remarks(found: "Odds") -> list[str]:
    if found.method == "sampled":
        how = captions.method(found)
    elif found.method == "exact":
        how = f"Exact, from all {counted(found.states or 0, 'state')} of the fight."
    else:
        how = captions.within_bound(found)
    lasts = "The fights last, in all," if found.stages else "The fight lasts"
    length = f"{lasts} {precision.mean_rounds(found)} rounds on average."
    if precision.is_unwinnable(found):
        length = "Nobody can win this fight."
    stopped = [captions.STOPPED] if found.interrupted else []
    return [*stopped, length, how, *assumptions(found)]
