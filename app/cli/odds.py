"""`houserule odds`"""

from typing import TYPE_CHECKING

import attrs
import typer

from houserule.api.phrasing import assumptions, chance_to_win, percent, side_wins
from houserule.cli import output
from houserule.cli.charts import bar, progress_bar, table
from houserule.cli.options import (
    AsJson,
    Exact,
    Fights,
    GameName,
    Jobs,
    LineupWords,
    Mods,
    Seed,
    loaded,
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
    as_json: AsJson = False,
) -> None:
    """Say who wins, and how often: exactly where that is quick, and else by sampling."""
    from houserule.api.game import full_title
    from houserule.api.workers import cores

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
    if found.interrupted:
        raise typer.Exit(output.INTERRUPTED)


def as_document(found: "Odds") -> dict[str, object]:
    return {key: value for key, value in attrs.asdict(found).items() if value is not None}


def print_odds(found: "Odds") -> None:
    margin = f"+/- {found.error * 100:.2g}" if found.method == "sampled" else ""
    digits = 1 if found.error > 0.001 else 2
    rows: list[list[Piece]] = []
    for side, share in enumerate(found.win):
        fraction = found.win_fraction[side] if found.win_fraction else ""
        note = fraction if "/" in fraction and len(fraction) <= _LONGEST_FRACTION else margin
        rows.append(
            [
                side_wins(found, side),
                bar(share, 24, "green"),
                (chance_to_win(found, side, digits), "bold"),
                (note, "dim"),
            ]
        )
    if found.draw:
        rows.append(["Draw", bar(found.draw, 24, "yellow"), percent(found.draw, digits)])
    output.line()
    table(rows, right=[2])
    output.line()
    _print_creatures(found)
    output.line()
    for sentence in _remarks(found):
        output.paragraph(sentence, 2)


def _print_creatures(found: "Odds") -> None:
    fates = list(found.creatures[0].fates)
    heads: list[Piece] = [""]
    for name in ("drops", *fates):
        heads += [(capital(spaced(name)), "dim"), ""]
    rows = [heads]
    for creature in found.creatures:
        row: list[Piece] = [creature.name, percent(creature.drop), bar(creature.drop, 12, "yellow")]
        for share in (creature.fates[fate] for fate in fates):
            row += [percent(share), bar(share, 12, "red")]
        rows.append(row)
    table(rows, right=range(1, len(heads), 2))


def _remarks(found: "Odds") -> list[str]:
    if found.method == "sampled":
        how = (
            f"Sampled from {counted(found.fights or 0, 'fight')} with seed {found.seed}. "
            "The margin is a 95% interval."
        )
    elif found.method == "exact":
        how = f"Exact, from all {counted(found.states or 0, 'state')} of the fight."
    else:
        how = (
            f"Solved to within a bound: no chance is more than {found.error * 100:.2g} points too "
            "low."
        )
    length = f"The fight lasts {found.rounds:.1f} rounds on average."
    if found.draw > 0.999999 and not found.rounds:
        length = "Nobody can win this fight."
    stopped = ["Stopped early. This is what was known by then."] if found.interrupted else []
    return [*stopped, length, how, *assumptions(found)]
