"""A game as a file to take away: a save that also says who plays each faction."""

from collections.abc import Mapping
from typing import NamedTuple

from tkapp.server import engine
from tkapp.server.store import Seat
from tkenv import Game, SaveError
from tkenv.files import Spec, validate
from tkenv.play import saves


class Players(Spec):
    seats: dict[str, Seat]
    viewer: str | None  # the faction whose secrets the file keeps


class Export(NamedTuple):
    game: Game
    players: Players | None = None  # a save that a program wrote has none

    def faction(self) -> str:
        """Whose game it is: failing the file's word, the one faction whose log it holds, or else the one to move."""
        if self.players and self.players.viewer:
            return self.players.viewer
        game = self.game
        owners = [faction for faction in game.factions if game.events(faction) == game.events()]
        return owners[0] if len(owners) == 1 else game.view().faction


def encode(game: Game, seats: Mapping[str, Seat], viewer: str | None) -> bytes:
    return engine.to_bytes(game, Players(seats=dict(seats), viewer=viewer).model_dump())


def decode(data: bytes, origin: str) -> Export:
    game = engine.from_bytes(data, origin)
    if (noted := saves.players_of(data)) is None:
        return Export(game)
    players = validate(Players, noted, origin, SaveError)
    if players.seats.keys() != set(game.factions) or players.viewer not in (None, *game.factions):
        raise SaveError(f"{origin} is damaged: its seats are not its game's factions")
    return Export(game, players)
