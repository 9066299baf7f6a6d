"""`houserule odds`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli import INTERRUPTED, output
from houserule.cli.charts import progress_bar
from houserule.cli.odds_report import as_document, print_good_play, print_odds, print_other_order
from houserule.cli.options import (
    TACTICS,
    AsJson,
    Chart,
    Exact,
    Fights,
    GameName,
    Jobs,
    LineupWords,
    Mods,
    Play,
    Seed,
    check_chart,
    jobs_or_all,
    loaded,
    save_chart,
)
from houserule.dsl.text.diagnostics import HouseruleError, UsageError

if TYPE_CHECKING:
    from houserule.api.game import Game
    from houserule.interpreter.odds.report import Odds


def odds(
    game: GameName,
    words: LineupWords,
    mods: Mods = None,
    play: Play = "",
    exact: Exact = False,
    fights: Fights = None,
    seed: Seed = None,
    jobs: Jobs = None,
    chart: Chart = None,
    mod_file: Annotated[
        Path | None,
        typer.Option("--write-mod", metavar="FILE", help="Write good play out as a tactics mod."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say who wins, and how often: exactly where that is quick, and else by sampling."""
    from houserule.api.game import full_title, seed_or_new

    check_chart(chart)
    if mod_file:
        play = play or "good"
        _check_mod_file(mod_file, play)
    rules, lineup = loaded(game, mods), " ".join(words)
    seed, jobs = seed_or_new(seed), jobs_or_all(jobs)
    with progress_bar("Working out the odds") as progress:
        found = rules.odds(
            lineup,
            play=play or TACTICS,
            exact=exact,
            fights=fights,
            seed=seed,
            jobs=jobs,
            progress=progress,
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
    if mod_file and found.mod:
        _write_mod(found.mod, mod_file, is_quiet=as_json)
    if not (as_json or exact or fights or play):
        _look_further(rules, lineup, found, seed)


def _look_further(rules: "Game", lineup: str, found: "Odds", seed: int) -> None:
    """The tactics' figure is on the screen by now, so nobody has to wait for the rest."""
    from houserule.api.second_look import is_worth_a_look, other_order, with_good_play

    if not is_worth_a_look(found):
        return
    try:
        with progress_bar("Looking for good play") as progress:
            other = other_order(rules, found, lineup, seed)
            good = with_good_play(rules, lineup, seed, progress)
    except HouseruleError:
        output.line()
        output.paragraph(
            "Played or ordered otherwise, these rules can run past a limit.", 2, "yellow"
        )
        return
    if good.interrupted:
        raise typer.Exit(INTERRUPTED)
    if other:
        print_other_order(other)
    print_good_play(good, found)


def _check_mod_file(path: Path, play: str) -> None:
    if "good" not in play.lower():
        raise UsageError("--write-mod writes out good play. Let a side play `good`: --play good")
    if path.exists():
        raise UsageError(f"`{path}` is there already, and is left as it is. Give another file.")
    if not path.parent.is_dir():
        raise UsageError(f"There is no folder `{path.parent}` to write the mod in.")


def _write_mod(text: str, path: Path, is_quiet: bool) -> None:
    from houserule.api.writing import write_new

    write_new(str(path), text, "Give another file.")
    if not is_quiet:
        output.line()
        output.paragraph(f"Wrote {path}. To play by it, add: --with {path}", 2)
