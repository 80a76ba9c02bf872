"""Plays what one click stands for, which is often a pick at each of several decisions."""

from collections.abc import Sequence
from typing import NamedTuple

from tkenv.play.game import Game
from tkenv.ui import Json
from tkenv.ui.orders import try_pick

AT_SEA = ("choose convoy", "escort", "sail", "invade")  # the decisions on the way to a port or a beach


class Pick(NamedTuple):
    decision: str
    kind: str
    name: str


class Order(NamedTuple):
    """What a button does. It has a `goal` if it sets out by sea."""

    label: str
    picks: Sequence[Pick]
    primary: bool = False
    goal: str | None = None


class Proposal(NamedTuple):
    """What is shown for a hex before anything is done there."""

    prompt: str
    orders: dict[str, Order]  # by the id of the button
    odds: Json | None = None


def play(game: Game, picks: Sequence[Pick]) -> None:
    """A pick is left out if its decision does not come up, as when that has only one answer."""
    faction = game.to_move
    for pick in picks:
        if (game.to_move, game.view().decision_kind) == (faction, pick.decision):
            try_pick(game, pick.kind, pick.name)


def end_activation(game: Game) -> None:
    play(game, [Pick("move", "option", "done")])


def take_up(game: Game, unit: str) -> bool:
    """Make a counter the one that the decision is about. Returns False if it has nothing to do."""
    if game.view().subject != unit:
        end_activation(game)
        try_pick(game, "unit", unit)
    return game.view().subject == unit
