"""`tk tune`."""

from pathlib import Path
from typing import Annotated

import typer

from tkapp.commands.options import INTERRUPTED, whole_number

SHOWN = 12


def tune(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A name, a family or a file.")],
    start: Annotated[str, typer.Option(help='A run folder, a checkpoint or "trained".')] = "trained",
    games: Annotated[int, typer.Option(parser=whole_number, metavar="N", help="Games for each side.")] = 2000,
    faction: Annotated[
        str | None, typer.Option(help="Tune only this faction, or several as in western+soviet.")
    ] = None,
    vs: Annotated[
        list[str] | None, typer.Option(help='An opponent, or "self"; repeat it for more (scripted and self).')
    ] = None,
    kind: Annotated[list[str] | None, typer.Option(help="Tune only this kind of decision; repeat it for more.")] = None,
    out: Annotated[Path | None, typer.Option(help="The run's folder (a new one under runs/ by default).")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out, or the latest.")] = False,
    seed: Annotated[int, typer.Option(help="Seed of the trials and their games.")] = 0,
) -> None:
    """Tune a trained bot's style on the results of whole games."""
    from tkagents.checkpoint import Checkpoint
    from tkagents.leanings import gained
    from tkapp import display
    from tkapp.watcher import TrainingDisplay
    from tktraining import tuning
    from tktraining.first_network import checkpoint_named

    settings = {"start": start, "games": games, "faction": faction, "kinds": kind or (), "seed": seed}
    try:
        with TrainingDisplay() as watcher:
            folder = tuning.tune(scenario, out, resume, watcher, **settings, **({"opponents": vs} if vs else {}))
    except KeyboardInterrupt:
        display.say("Stopped. Repeat the command with --resume to go on.", error=True)
        raise typer.Exit(INTERRUPTED) from None
    rows = [
        (name, decision, feature, weight)
        for name, kinds in gained(Checkpoint.load(folder).network, checkpoint_named(start, scenario).network).items()
        for decision, features in kinds.items()
        for feature, weight in features.items()
        if faction is None or name in faction.split("+")
    ]
    largest = sorted(rows, key=lambda row: -abs(row[3]))[:SHOWN]
    display.say(
        f"The largest leanings that {folder} has gained follow. A positive one favours actions with the feature."
    )
    display.show_table(("Faction", "Decision", "Feature", "Leaning"), [(*row[:3], f"{row[3]:+}") for row in largest])
    display.say(f"To see whether it has gained: tk arena {scenario} {folder} {start} --games 400")
