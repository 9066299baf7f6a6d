"""`houserule play`"""

from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli import output
from houserule.cli.options import Mods, Seed

if TYPE_CHECKING:
    from houserule.api.game import Game


def play(
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="GAME", help="A shipped game, a path, or a save, which knows its own game."
        ),
    ] = None,
    save: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Where the campaign is kept. It is opened if it exists."),
    ] = None,
    mods: Mods = None,
    seed: Seed = None,
    guided: Annotated[
        bool | None,
        typer.Option(
            "--guided/--no-guided",
            help="Whether a new campaign asks and tells as suits people. At a keyboard, it does.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Run a campaign at the table, and come back to it."""
    from houserule.api.campaign import Campaign
    from houserule.cli import charts
    from houserule.cli.odds_report import print_odds
    from houserule.cli.story import print_story
    from houserule.cli.validate import print_verdict
    from houserule.table.console import Console, is_at_a_keyboard
    from houserule.table.screens import Printer, Screens

    printer = Printer(
        line=output.line,
        paragraph=output.paragraph,
        hanging=charts.hanging,
        rules=_rules,
        story=print_story,
        odds=print_odds,
        verdict=print_verdict,
        diagnostics=output.diagnostics,
        progress=charts.progress_bar,
    )
    if game is not None and save is None and game.lower().endswith(".json"):
        game, save = None, game
    guided = is_at_a_keyboard() if guided is None else guided
    with Campaign(game, mods or (), save=save, seed=seed, guided=guided) as campaign:
        raise typer.Exit(Console(campaign, Screens(printer)).run())


def _rules(game: "Game", name: str) -> None:
    from houserule.api.showing import describe
    from houserule.cli.description import print_reading

    for reading in describe(game, name):
        print_reading(reading)
