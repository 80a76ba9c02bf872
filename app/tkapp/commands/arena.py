"""`tk arena`."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from tkapp.commands.options import Json


def arena(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A name or a file.")],
    agents: Annotated[
        list[str], typer.Argument(metavar="AGENT AGENT...", help="Names, run folders, checkpoints or bot.py:Class.")
    ],
    games: Annotated[int, typer.Option(help="Games per match, half in each seat.")] = 100,
    seed: Annotated[int, typer.Option(help="Selects the games' seeds.")] = 0,
    out: Annotated[Path | None, typer.Option(help="A folder in which to store every result.")] = None,
    as_json: Json = False,
) -> None:
    """Play agents against each other, on paired seeds in both seats."""
    from tkapp import display
    from tkenv.files import write_atomically
    from tktraining.arena import play

    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
    with display.counting("Games") as advance:
        tournament = play(scenario, agents, games, seed, advance)
    if as_json:
        print(tournament.to_json())
    else:
        display.show_tournament(tournament)
    if out is not None:
        names = itertools.chain(["arena.json"], (f"arena-{number}.json" for number in itertools.count(2)))
        path = next(out / name for name in names if not (out / name).exists())
        write_atomically(path, tournament.to_json().encode() + b"\n")
        display.say(f"Wrote {path}.", error=True)
