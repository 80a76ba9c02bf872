"""`tk record`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tkenv import Game

GAMES = 100


def record(
    out: Annotated[Path, typer.Option(help="A new folder for the data set.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="SCENARIO AGENT [AGENT]", help="Or in their place, saved games and folders of them."),
    ] = None,
    games: Annotated[int | None, typer.Option(help="Games to play (100). Two agents change sides.")] = None,
    seed: Annotated[int | None, typer.Option(help="Selects the games' seeds (0).")] = None,
    from_page: Annotated[bool, typer.Option("--from-page", help="Take the games that tk play has saved.")] = False,
) -> None:
    """Write games as a data set in Parquet, from which tk train can clone a bot."""
    import tkenv
    from tkapp import display
    from tkapp.server.store import default_saves
    from tktraining.data import recording
    from tktraining.data.sets import DataError

    paths = [*map(Path, names or ()), *[default_saves()] * from_page]
    if not paths:
        raise DataError("name a scenario and one or two agents, or saved games, or pass --from-page")
    is_saved = paths[0].suffix.lower() == ".tkgame" or (paths[0].is_dir() and str(paths[0]) not in tkenv.scenarios())
    with display.counting("Games") as advance:
        if names and not (is_saved or from_page):
            made = recording.record(names[0], names[1:], GAMES if games is None else games, out, seed or 0, advance)
        elif games is not None or seed is not None:
            raise DataError("saved games are taken as they are, so leave out --games and --seed")
        elif saved := [each for path in paths for each in _saved_in(path)]:
            made = recording.record_saved(saved, out, advance)
        else:
            raise DataError(f"no game in {' or '.join(map(str, paths))} holds actions")
    display.say(f"Wrote {made.decisions:,} decisions of {made.games:,} games to {out}.")
    display.say(f"Clone them with: tk train {display.quote(str(out))}")


def _saved_in(path: Path) -> Iterator[tuple["Game", list[str]]]:
    """Of a game on the page only the present position counts, and not those that Undo returns to."""
    from tkapp import display
    from tkapp.server import exports
    from tkapp.server.roster import LEVEL_AGENTS
    from tkapp.server.store import Folder
    from tkenv import SaveError
    from tkenv.files.sizes import read_bytes
    from tkenv.play.game import NO_ACTIONS
    from tkenv.play.saves import MAX_BYTES

    if (folder := Folder(path)).exists():
        game, seats = folder.load((session := folder.read()).position), session.seats
    elif path.is_dir():
        for each in sorted(path.iterdir()):
            yield from _saved_in(each) if each.is_dir() or each.suffix.lower() == ".tkgame" else ()
        return
    else:
        game, players = exports.decode(read_bytes(path, MAX_BYTES, SaveError), str(path))
        seats = players.seats if players else {}
    if not game._history.packed or game._history.dice:
        cause = (
            "was played with fixed dice"
            if game._history.dice
            else NO_ACTIONS
            if game._history.start is None
            else "has not begun"
        )
        display.say(f"Left out: {path} {cause}.", error=True)
        return
    agents = {
        name: seat.label if seat.agent.startswith("bot-") else LEVEL_AGENTS.get(seat.agent, seat.agent)
        for name, seat in seats.items()
    }
    yield game, [agents.get(faction, "unknown") for faction in game.factions]
