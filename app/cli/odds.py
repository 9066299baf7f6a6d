"""`houserule odds`"""

from typing import TYPE_CHECKING

import attrs
import typer

from houserule.cli import output
from houserule.cli.charts import bar, percent, progress_bar, table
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
from houserule.dsl.wording import capital, counted, listed, spaced

if TYPE_CHECKING:
    from houserule.interpreter.odds.report import Odds

_LONGEST_FRACTION = 24
_LONGEST_NAME = 34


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
        output.line((f"{' + '.join((rules.title, *rules.mods))}: {found.lineup}", "bold"))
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
                _side(found, side),
                bar(share, 24, "green"),
                (percent(_unsure(found, share), digits), "bold"),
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


def _unsure(found: "Odds", share: float) -> float:
    """No sample shows that a thing is certain, or impossible."""
    return min(max(share, 1e-9), 1 - 1e-9) if found.method == "sampled" and found.rounds else share


def _side(found: "Odds", side: int) -> str:
    names = [creature.name for creature in found.creatures if creature.side == side]
    whole = listed(names)
    if len(whole) > _LONGEST_NAME:
        whole = f"{names[0]} and {len(names) - 1} more" if len(names) > 1 else whole
    return f"{whole or f'Side {side + 1}'} {'win' if len(names) > 1 else 'wins'}"


def _print_creatures(found: "Odds") -> None:
    fates = list(found.creatures[0].fates)
    rows: list[list[Piece]] = [
        ["", *(cell for name in ("drops", *fates) for cell in ((capital(spaced(name)), "dim"), ""))]
    ]
    for creature in found.creatures:
        shares = [(creature.drop, "yellow"), *((creature.fates[fate], "red") for fate in fates)]
        rows.append(
            [
                creature.name,
                *(
                    cell
                    for share, style in shares
                    for cell in (percent(share), bar(share, 12, style))
                ),
            ]
        )
    table(rows, right=range(1, len(rows[0]), 2))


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
    never_starts = found.draw > 0.999999 and not found.rounds
    return [
        *["Stopped early. This is what was known by then."] * found.interrupted,
        "Nobody can win this fight."
        if never_starts
        else f"The fight lasts {found.rounds:.1f} rounds on average.",
        how,
        f"Tactics assumed: {found.tactics}.",
        *[f"Left out, since only a referee can judge it: {listed(found.left_out)}."]
        * bool(found.left_out),
        *[f"Never used by these tactics: {listed(found.unused)}."] * bool(found.unused),
    ]
