"""`tk arena`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from tkapp.commands.options import INTERRUPTED, DecisionSeconds, Json, LoadSeconds, RayAddress, Workers

GAMES = 100
MOST_GAMES_TO_SETTLE = 4000


def arena(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="SCENARIO AGENT AGENT...",
            help="A scenario's name or file, unless --suite is given. Then names, runs, checkpoints or bot.py:Class.",
        ),
    ],
    games: Annotated[
        int | None, typer.Option(help="Paired games per match (100); with --until-settled, the most (4000).")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Selects the games' seeds (0).")] = None,
    suite: Annotated[str | None, typer.Option(help="Rate the agents on a fixed suite, such as v1.")] = None,
    until_settled: Annotated[
        bool, typer.Option("--until-settled", help="Stop once it is clear which of two agents is better.")
    ] = False,
    pairs_only: Annotated[
        bool, typer.Option("--pairs-only", help="Leave out the games that only ratings by faction need.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="A new folder for the results, replays and report.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the tournament in --out.")] = False,
    workers: Workers = None,
    ray_address: RayAddress = None,
    decision_seconds: DecisionSeconds = None,
    game_seconds: Annotated[float | None, typer.Option(help="An agent's time for a game (1800).")] = None,
    load_seconds: LoadSeconds = None,
    as_json: Json = False,
) -> None:
    """Play agents against each other, on paired seeds in every seat, and rate them."""
    from tkapp import display
    from tkapp.commands.report import show
    from tktraining.arena import Limits, play, play_suite
    from tktraining.arena.report import summary, write_all
    from tktraining.arena.report.words import printable
    from tktraining.arena.storage import JOURNAL_FILE
    from tktraining.config import ConfigError

    def tell(text: str) -> None:
        display.say(printable(text), error=True)

    if suite is not None and (games is not None or seed is not None or until_settled or pairs_only):
        raise ConfigError("a suite fixes its own games, so leave out --games, --seed, --until-settled and --pairs-only")
    seconds = {"decision": decision_seconds, "game": game_seconds, "load": load_seconds}
    limits = Limits(**{name: value for name, value in seconds.items() if value is not None})
    options: dict[str, Any] = {"out": out, "resume": resume, "workers": workers, "ray_address": ray_address}
    try:
        with display.counting("Games") as advance:
            options |= {"limits": limits, "on_game": advance, "on_notice": tell}
            if suite is not None:
                tournament = play_suite(suite, names, **options)
            else:
                games = (MOST_GAMES_TO_SETTLE if until_settled else GAMES) if games is None else games
                options |= {"until_settled": until_settled, "pairs_only": pairs_only}
                tournament = play(names[0], names[1:], games, seed or 0, **options)
    except KeyboardInterrupt:
        if out is not None and (out / JOURNAL_FILE).exists():
            tell(f"Interrupted. The finished games are in {out}: repeat the command with --resume to go on.")
        else:
            tell("Interrupted. A tournament that has begun with --out DIR can be resumed.")
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print(json.dumps(summary(tournament), indent=2))
    else:
        show(tournament)
    if tournament.folder is not None:
        written = ", ".join(path.name for path in write_all(tournament, tournament.folder))
        tell(f"Wrote arena.json, {written} in {tournament.folder}.")
