"""`houserule fight`"""

from typing import Annotated

import typer

from houserule.cli import output
from houserule.cli.options import TACTICS, AsJson, GameName, LineupWords, Mods, Play, Seed, loaded
from houserule.cli.story import print_story


def fight(
    game: GameName,
    words: LineupWords,
    mods: Mods = None,
    play: Play = TACTICS,
    seed: Seed = None,
    dice: Annotated[
        str, typer.Option(metavar="4,6,1", help="Faces to use, in order, before any die is rolled.")
    ] = "",
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each rule's file and line.")
    ] = False,
    why: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Show each time this rule is considered, and what stops it."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play one fight unattended, and tell it."""
    from houserule.api.game import full_title
    from houserule.dsl.model.lineup import read_faces

    rules, lineup = loaded(game, mods), " ".join(words)
    result = rules.fight(lineup, seed=seed, dice=read_faces(dice), why=why, play=play)
    if as_json:
        output.document(result)
        return
    title = f"{full_title(rules)}: {' '.join(lineup.split())}"
    output.line((title, "bold"), (f"  (seed {result.seed})", "dim"))
    if result.events[0].kind not in ("round", "end"):
        output.line()
    print_story(result.events, explain)
    if why and not any(event.kind == "why" for event in result.events):
        output.line()
        output.paragraph(
            f"? `{why}` was never considered: nobody here holds it, or its event never came.",
            0,
            "yellow",
        )
