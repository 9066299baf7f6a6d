"""`houserule tune`"""

from typing import TYPE_CHECKING, Annotated

import attrs
import typer

from houserule.api import captions, precision
from houserule.cli import INTERRUPTED, output
from houserule.cli.charts import bar, progress_bar, table
from houserule.cli.extras import cluster_at
from houserule.cli.odds_report import as_document
from houserule.cli.options import (
    TACTICS,
    AsJson,
    Chart,
    Dask,
    Exact,
    Fights,
    GameName,
    Jobs,
    Mods,
    Play,
    Seed,
    check_chart,
    jobs_or_all,
    loaded,
    save_chart,
)
from houserule.cli.output import Piece
from houserule.dsl.text.diagnostics import UsageError

if TYPE_CHECKING:
    from houserule.api.tuning import TunedValue, Tuning


def tune(
    game: GameName,
    words: Annotated[
        list[str],
        typer.Argument(metavar="LINEUP", help='With one range: "NAME vs NAME(COUNTER=1..40)".'),
    ],
    win: Annotated[
        str, typer.Option(metavar="PERCENT", help="How often the first side should win.")
    ] = "50",
    mods: Mods = None,
    play: Play = TACTICS,
    exact: Exact = False,
    fights: Fights = None,
    seed: Seed = None,
    jobs: Jobs = None,
    dask: Dask = None,
    chart: Chart = None,
    as_json: AsJson = False,
) -> None:
    """Find the number that gives the first side a chosen chance to win."""
    from houserule.api.game import full_title

    check_chart(chart)
    target, rules = _chance(win), loaded(game, mods)
    with cluster_at(dask) as executor, progress_bar("Tuning") as progress:
        found = rules.tune(
            " ".join(words),
            win=target,
            play=play,
            exact=exact,
            fights=fights,
            seed=seed,
            jobs=jobs_or_all(jobs),
            executor=executor,
            progress=progress,
        )
    if as_json:
        output.document(_as_document(found))
    else:
        output.line((f"{full_title(rules)}: {found.lineup}", "bold"))
        _print_tuning(found)
        if 0 < target < 0.01 and "%" not in win:
            output.paragraph(
                f"--win is a percentage. For {target * 1e4:g}%, give {target * 1e4:g}.", 2
            )
    if chart:
        save_chart(rules, found, chart)
    if found.interrupted:
        raise typer.Exit(INTERRUPTED)


def _chance(percentage: str) -> float:
    try:
        if 0 <= (number := float(percentage.strip().removesuffix("%"))) <= 100:
            return number / 100
    except ValueError:
        pass
    raise UsageError(f"--win takes a percentage from 0 to 100, such as 70, and not `{percentage}`.")


def _as_document(found: "Tuning") -> dict[str, object]:
    def brief(each: "TunedValue") -> dict[str, object]:
        odds = each.odds
        how = {"error": odds.error, "method": odds.method, "fights": odds.fights}
        return {"value": each.value, "win": each.win, **how}

    return attrs.asdict(found, recurse=False) | {
        "odds": as_document(found.odds),
        "neighbours": [brief(each) for each in found.neighbours],
        "tried": [brief(each) for each in found.tried],
    }


def _print_tuning(found: "Tuning") -> None:
    shown = [each for each in found.tried if each in found.neighbours or each.value == found.value]
    rows: list[list[Piece]] = [[(head, "dim") for head in (found.name, "Wins", "", "+/-")]]
    for each in shown:
        figure = precision.interval(each.odds, each.win)
        style = "bold" if each.value == found.value else ""
        margin = precision.margin(figure) if figure.is_sampled else "solved"
        chance = precision.percent(figure), style
        rows.append([(str(each.value), style), chance, bar(each.win, 24, "green"), (margin, "dim")])
    output.line()
    output.paragraph(captions.answer(found), 2, "bold")
    output.line()
    table(rows, right=[0, 1, 3])
    output.line()
    for sentence in (*captions.cautions(found), *captions.remarks([each.odds for each in shown])):
        output.paragraph(sentence, 2)
