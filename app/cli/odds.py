"""`houserule odds`"""

from typing import TYPE_CHECKING

import attrs
import typer

from houserule.api import precision
from houserule.api.phrasing import assumptions, side_wins
from houserule.cli import INTERRUPTED, output
from houserule.cli.charts import bar, progress_bar, table
from houserule.cli.options import (
    AsJson,
    Chart,
    Exact,
    Fights,
    GameName,
    Jobs,
    LineupWords,
    Mods,
    Seed,
    check_chart,
    loaded,
    save_chart,
)
from houserule.cli.output import Piece
from houserule.dsl.text.wording import capital, counted, spaced

if TYPE_CHECKING:
    from houserule.interpreter.odds.report import Odds

_LONGEST_FRACTION = 24


def odds(
    game: GameName,
    words: LineupWords,
    mods: Mods = None,
    exact: Exact = False,
    fights: Fights = None,
    seed: Seed = None,
    jobs: Jobs = None,
    chart: Chart = None,
    as_json: AsJson = False,
) -> None:
    """Say who wins, and how often: exactly where that is quick, and else by sampling."""
    from houserule.api.game import full_title
    from houserule.api.workers import cores

    check_chart(chart)
    rules, lineup = loaded(game, mods), " ".join(words)
    with progress_bar("Working out the odds") as progress:
        count = cores() if jobs is None else jobs
        found = rules.odds(
            lineup, exact=exact, fights=fights, seed=seed, jobs=count, progress=progress
        )
    if as_json:
        output.document(as_document(found))
    else:
        output.line((f"{full_title(rules)}: {found.lineup}", "bold"))
        print_odds(found)
    if chart:
        save_chart(rules, found, chart)
    if found.interrupted:
        raise typer.Exit(INTERRUPTED)


def as_document(found: "Odds") -> dict[str, object]:
    return {key: value for key, value in attrs.asdict(found).items() if value is not None}


def print_odds(found: "Odds") -> None:
    if found.interrupted and not found.fights and found.error > 0.99:
        output.paragraph("Stopped early, before anything was known.", 2)
        return
    rows: list[list[Piece]] = []
    for side, share in enumerate(found.win):
        shown, note = _with_margin(found, share)
        fraction = found.win_fraction[side] if found.win_fraction else ""
        if "/" in fraction and len(fraction) <= _LONGEST_FRACTION:
            note = fraction
        rows.append(
            [side_wins(found, side), bar(share, 24, "green"), (shown, "bold"), (note, "dim")]
        )
    if found.draw:
        shown, note = _with_margin(found, found.draw)
        rows.append(["Draw", bar(found.draw, 24, "yellow"), shown, (note, "dim")])
    output.line()
    table(rows, right=[2])
    output.line()
    _print_creatures(found)
    output.line()
    for sentence in _remarks(found):
        output.paragraph(sentence, 2)


def _with_margin(found: "Odds", share: float) -> tuple[str, str]:
    figure = precision.interval(found, share)
    has_margin = figure.is_sampled and not precision.is_one_sided(figure, 2)
    return precision.percent(figure, 2), f"+/- {precision.margin(figure, 2)}" * has_margin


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
        how = (
            f"Sampled from {counted(found.fights or 0, 'fight')} with seed {found.seed}. "
            "Margins and bounds are 95% intervals."
        )
    elif found.method == "exact":
        how = f"Exact, from all {counted(found.states or 0, 'state')} of the fight."
    else:
        how = (
            "Solved to within a bound: no chance is more than "
            f"{precision.solver_bound(found)} points too low."
        )
    length = f"The fight lasts {precision.mean_rounds(found)} rounds on average."
    if precision.is_unwinnable(found):
        length = "Nobody can win this fight."
    stopped = ["Stopped early. This is what was known by then."] if found.interrupted else []
    return [*stopped, length, how, *assumptions(found)]
