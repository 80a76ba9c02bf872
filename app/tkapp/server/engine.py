"""All that the server needs from beneath `Game`'s public interface."""

from collections.abc import Sequence
from typing import Any

from tkenv import Event, Game, ScenarioInfo
from tkenv.play import saves
from tkenv.play.history import ASSISTED
from tkenv.ui import view_for


def info(game: Game) -> ScenarioInfo:
    return game._rules.info


def from_bytes(data: bytes, origin: str) -> Game:
    return Game._resume(*saves.decode(data, origin))


def to_bytes(game: Game, players: dict[str, Any]) -> bytes:
    return saves.encode(game, players)


def as_seen_by(game: Game, faction: str | None) -> Game:
    """The game with the dice and the others' secrets drawn afresh; with None, everyone's. One that is over has none.

    Its actions are left out until then too, since they would give those away.
    """
    if game.is_over:
        return game.clone()
    events = known_to(game, game.events(), [faction] if faction else game.factions)
    return Game._resume(game._rules, view_for(game, faction).sample_game()._state, events)


def step_for_a_person(game: Game, action: int) -> None:
    """Play an action that the person did not choose, and say so in the game's history."""
    game._step(action, ASSISTED)


def known_to(game: Game, events: list[Event], factions: Sequence[str]) -> list[Event]:
    """What every one of these factions may know of some of the game's events."""
    for faction in factions:
        events = game._rules.censor(events, faction)
    return events
