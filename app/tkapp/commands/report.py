"""`tk report`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tkapp.commands.options import Json

if TYPE_CHECKING:
    from tktraining.arena.storage import Tournament


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Folders that tk arena --out wrote.")],
    out: Annotated[
        Path | None, typer.Option(help="Where to write the report (by default in the folder, if there is only one).")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rate and report on stored tournaments, pooled if there are several."""
    from tkapp import display
    from tktraining.arena import storage
    from tktraining.arena.report import summary, write_all
    from tktraining.arena.report.words import printable

    try:
        tournament = storage.pool(map(storage.load, folders))
    except storage.ResultsError as problem:  # it may quote names from the files
        raise storage.ResultsError(printable(str(problem))) from None
    own = folders[0] if len(folders) == 1 and folders[0].is_dir() else None
    if out and (out / storage.RESULTS_FILE).exists() and not (own and own.samefile(out)):
        raise storage.ResultsError(f"{out} holds a tournament with a report of its own; choose another folder")
    if as_json:
        print(json.dumps(summary(tournament), indent=2))
    else:
        show(tournament)
    if folder := out or own:
        names = ", ".join(path.name for path in write_all(tournament, folder))
        display.say(printable(f"Wrote {names} in {folder}."), error=True)
    elif not as_json:
        display.say("Add --out DIR to write the HTML report, the summary and the CSV files.", error=True)


def show(tournament: "Tournament") -> None:
    """Print a tournament's results, in tables at most 100 columns wide."""
    from tkapp.standings import Standings

    Standings(tournament).show()
