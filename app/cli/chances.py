"""`houserule chances`"""

from typing import TYPE_CHECKING, Annotated

import attrs
import typer

from houserule.api import captions, histogram, precision
from houserule.cli import INTERRUPTED, output
from houserule.cli.charts import bar, progress_bar, table
from houserule.cli.extras import cluster_at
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

if TYPE_CHECKING:
    from houserule.interpreter.odds.chances import Chances

_MOST_ROWS = 32


def chances(
    game: GameName,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LINEUP]", help="Who is there. Plain dice need nobody."),
    ] = None,
    of: Annotated[
        str, typer.Option("--of", metavar="VALUE", help='Such as "2d6 + 1" or "NAME.COUNTER".')
    ] = "",
    do: Annotated[
        list[str] | None,
        typer.Option(
            "--do",
            metavar="STATEMENT",
            help='In place of the fight, such as "NAME does ACTION NAME". Repeatable.',
        ),
    ] = None,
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
    """Give the chances of each value of something, after a statement or a fight."""
    from houserule.api.game import full_title

    check_chart(chart)
    rules = loaded(game, mods)
    with cluster_at(dask) as executor, progress_bar("Working out the chances") as progress:
        found = rules.chances(
            " ".join(words or ()),
            of=of,
            do=do or (),
            play=play,
            exact=exact,
            fights=fights,
            seed=seed,
            jobs=jobs_or_all(jobs),
            executor=executor,
            progress=progress,
        )
    if as_json:
        output.document(attrs.asdict(found))
    else:
        output.line((f"{full_title(rules)}: {histogram.heading(found)}", "bold"))
        _print_histogram(found)
    if chart and found.distribution:
        save_chart(rules, found, chart)
    if found.interrupted:
        raise typer.Exit(INTERRUPTED)


def _print_histogram(found: "Chances") -> None:
    bins = histogram.bins(found, _MOST_ROWS)
    if not bins:
        output.paragraph(captions.NOTHING_KNOWN, 2)
        return
    heads = ["Value", "Chance", "", *["At least"] * bool(bins[0].at_least)]
    rows: list[list[Piece]] = [[(head, "dim") for head in heads]]
    tallest = max(each.chance.value for each in bins)
    for name, chance, at_least in bins:
        rows.append([name, (precision.percent(chance, 2), "bold"), bar(chance.value / tallest, 32)])
        rows[-1] += [precision.percent(at_least, 2)] if at_least else []
    output.line()
    table(rows, right=[0, 1, 3])
    output.line()
    for sentence in histogram.remarks(found):
        output.paragraph(sentence, 2)
