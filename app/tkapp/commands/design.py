"""`tk edit` and `tk balance`."""

from pathlib import Path
from typing import Annotated

import typer

from tkapp.commands.options import INTERRUPTED, NoBrowser, Port, RayAddress, Saves, Workers


def edit(
    source: Annotated[str, typer.Argument(metavar="SCENARIO", help="A name, a scenario file or a .tkgame file.")],
    out: Annotated[Path | None, typer.Option(help="A new file for the changes (NAME-edited.toml).")] = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    saves: Saves = None,
) -> None:
    """Edit a scenario on its map, in the browser."""
    from tkapp.server import launch

    launch.edit(source, out, saves, port, not no_browser)


def balance(
    scenarios: Annotated[list[str], typer.Argument(metavar="BASE [VARIANT...]", help="Names or scenario files.")],
    agents: Annotated[
        str, typer.Option(help='The agent in every seat, or one for each, as in "axis=trained,soviet=scripted".')
    ] = "trained",
    games: Annotated[int, typer.Option(help="Games of each scenario.")] = 200,
    seed: Annotated[int, typer.Option(help="Selects the games' seeds.")] = 0,
    out: Annotated[Path | None, typer.Option(help="A new folder for the report (runs/balance-N).")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the test in --out, or the latest.")] = False,
    workers: Workers = None,
    ray_address: RayAddress = None,
) -> None:
    """Measure how even a scenario is, how its wars go, and what its variants change."""
    from tkapp import display
    from tktraining import runs
    from tktraining.arena.report.words import printable
    from tktraining.arena.storage import JOURNAL_FILE
    from tktraining.balance import measure, report

    def tell(text: str) -> None:
        display.say(printable(text), error=True)

    folder = out or (runs.to_resume(None, "balance", JOURNAL_FILE) if resume else runs.make_folder(None, "balance"))
    try:
        with display.counting("Games") as advance:
            found = measure(
                scenarios,
                agents,
                games,
                seed,
                out=folder,
                resume=resume,
                workers=workers,
                ray_address=ray_address,
                on_game=advance,
                on_notice=tell,
            )
    except KeyboardInterrupt:
        tell(f"Interrupted. Repeat the command with --out {display.quote(str(folder))} --resume to go on.")
        raise typer.Exit(INTERRUPTED) from None
    finally:
        if out is None and not any(folder.iterdir()):
            folder.rmdir()
    for line in found.lines():
        display.say(printable(line))
    tell(f"Wrote {', '.join(path.name for path in report.write_all(found, folder))} in {folder}.")
