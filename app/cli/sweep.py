"""`houserule sweep`"""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from houserule.api import precision
from houserule.api.captions import remarks, short_names
from houserule.cli import INTERRUPTED, output
from houserule.cli.charts import bar, progress_bar, table
from houserule.cli.extras import cluster_at
from houserule.cli.grids import change_cell, print_grids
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
    from houserule.api.sweep import SweepRow


def sweep(
    game: GameName,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="LINEUP",
            help='With ranges, every pick, or a whole kind: "NAME(*, STAT=1..5) vs 1..4 KIND".',
        ),
    ],
    mods: Mods = None,
    compare: Annotated[
        list[str] | None,
        typer.Option(metavar="MOD", help="Give the odds with and without this mod. Repeatable."),
    ] = None,
    play: Play = TACTICS,
    exact: Exact = False,
    fights: Fights = None,
    seed: Seed = None,
    jobs: Jobs = None,
    dask: Dask = None,
    ranked: Annotated[
        bool, typer.Option("--sort", help="Put the first side's best chances first.")
    ] = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print CSV, a row as each is found.")
    ] = False,
    chart: Chart = None,
    as_json: AsJson = False,
) -> None:
    """Give the odds over a family of line-ups, or with and without a mod."""
    from houserule.api import workers
    from houserule.api.game import full_title, load, seed_or_new

    lineup = " ".join(words)
    if as_csv and as_json:
        raise UsageError("Give --csv or --json, not both.")
    check_chart(chart)
    rules = loaded(game, [*(mods or ()), *(compare or ())])
    baseline = load(game, mods or ()) if compare else None
    seed = seed_or_new(seed)
    rows: list[SweepRow] = []
    is_streamed = as_csv and not ranked
    stopped: BaseException | None = None
    with (
        cluster_at(dask) as executor,
        progress_bar("Sweeping") as progress,
    ):
        found = rules.sweep(
            lineup,
            baseline=baseline,
            play=play,
            exact=exact,
            fights=fights,
            seed=seed,
            jobs=jobs_or_all(jobs),
            executor=executor,
            progress=progress,
        )
        try:
            if is_streamed:
                _print_csv(_kept(found, rows) if chart else found)
            else:
                rows.extend(found)
        except (KeyboardInterrupt, workers.ClusterError) as error:
            stopped = error
    # A line or a grid keeps its own order.
    drawn = list(rows) if rows and len(rows[0].values) in (1, 2) else rows
    if ranked:
        rows.sort(key=lambda row: -row.odds.win[0])
    if as_json:
        output.document(
            {
                "seed": seed,
                "interrupted": bool(stopped),
                "rows": [_as_document(row) for row in rows],
            }
        )
    elif as_csv:
        _print_csv([] if is_streamed else rows)
    elif rows:
        output.line((f"{full_title(rules)}: {' '.join(lineup.split())}", "bold"))
        if len(rows[0].values) == 2 and not ranked:
            print_grids(rows)
        else:
            _print_table(rows)
        for sentence in remarks(
            [odds for row in rows for odds in (row.odds, row.baseline) if odds]
        ):
            output.paragraph(sentence, 2)
        if mods and not compare and len(rows) == 1:
            output.line("  To see the odds with and without a mod, give it with --compare.")
    if chart and rows:
        save_chart(rules, drawn, chart)
    if stopped:
        output.flush()
        if isinstance(stopped, workers.ClusterError):
            output.failure(stopped, as_json=False)
        output.line("Stopped early. Only the line-ups that were done are given.", errors=True)
        raise typer.Exit(INTERRUPTED if isinstance(stopped, KeyboardInterrupt) else 2)


def _kept(found: Iterable["SweepRow"], rows: list["SweepRow"]) -> Iterator["SweepRow"]:
    for row in found:
        rows.append(row)
        yield row


def _as_document(row: "SweepRow") -> dict[str, object]:
    document = as_document(row.odds)
    if row.baseline:
        document |= {
            "baseline": as_document(row.baseline),
            "change": row.change,
            "change_error": row.change_error,
        }
    return document


def _print_csv(rows: Iterable["SweepRow"]) -> None:
    """A cell that starts with a line-up starts with a name or a count, so it is never a formula."""
    for index, row in enumerate(rows):
        odds = row.odds
        if index == 0:
            output.prepare_for_csv(row.family + odds.lineup)
        cells: dict[str, object] = {"lineup": odds.lineup}
        cells |= {f"win_{side}": share for side, share in enumerate(odds.win)}
        cells |= {"draw": odds.draw, "error": odds.error, "rounds": odds.rounds}
        cells |= {"method": odds.method, "fights": odds.fights, "seed": odds.seed}
        if row.baseline:
            cells |= {
                "baseline_win_0": row.baseline.win[0],
                "change": row.change,
                "change_error": row.change_error,
            }
        for fields in [cells, cells.values()] if index == 0 else [cells.values()]:
            text = io.StringIO()
            csv.writer(text, lineterminator="").writerow(fields)
            output.line(text.getvalue())
        output.flush()


def _print_table(rows: list["SweepRow"]) -> None:
    if rows[0].baseline is None:
        heads = ["Line-up", "Wins", "", "Draw", "Rounds", "+/-"]
    else:
        heads = ["Line-up", "Without", "With", "Change", "+/-"]
    names = short_names([row.odds.lineup for row in rows])
    lines: list[list[Piece]] = [[(head, "dim") for head in heads]]
    lines += ([name, *_cells(row)] for name, row in zip(names, rows, strict=True))
    output.line()
    table(lines, right=range(1, len(heads)))
    output.line()
    what = "Changes and margins" if rows[0].baseline else "Margins"
    output.paragraph(f"The chances are the first side's. {what} are in points.", 2)


def _cells(row: "SweepRow") -> list[Piece]:
    odds = row.odds
    win = precision.interval(odds, odds.win[0])
    shown = precision.percent(win), "bold"
    if row.baseline is None:
        margin = "" if win.is_sampled and precision.is_one_sided(win) else _margin(win)
        draw = precision.chance(odds, odds.draw)
        return [shown, bar(win.value, 16, "green"), draw, precision.mean_rounds(odds), margin]
    without = precision.interval(row.baseline, row.baseline.win[0])
    change = precision.difference(win, without)
    return [precision.percent(without), shown, change_cell(change), _margin(change)]


def _margin(figure: precision.Interval) -> Piece:
    return precision.margin(figure) if figure.is_sampled else "solved", "dim"
