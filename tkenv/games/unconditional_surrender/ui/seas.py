"""Where the waters are on the page, and following a voyage to the place that a player has picked for it."""

from typing import Any

from tkenv.play.game import Game
from tkenv.ui.orders import try_pick

from ..pack.ruleset import UnconditionalSurrender
from ..rules.board import has
from ..rules.invasions import surprise_in
from ..rules.numbering import NOWHERE


def zone_place(rules: UnconditionalSurrender, zone: str) -> str | None:
    """The hex or Map Box that stands for a water. A canal has none."""
    water, board = rules.names.zones.numbers[zone], rules.board
    place = board.waters[water].place
    return rules.names.places[place] if place < NOWHERE and water < board.num_waters - board.num_canals else None


def zone_at(rules: UnconditionalSurrender, place: str) -> str | None:
    """The Sea Zone of a hex of open water."""
    spec, names = rules.names.hexes.get(place), rules.names
    return names.zones[names.waters[spec.zones[0]]] if spec and spec.terrain == "sea" and spec.zones else None


def head_for(game: Game, goal: str) -> None:
    """Pick the goal as soon as it is on offer. An invasion first sails into the Sea Zone off its beach, if it can."""
    view: Any = game.view()
    rules = view._rules
    if view.decision_kind not in ("sail", "invade") or try_pick(game, "hex", goal) or view.decision_kind == "sail":
        return
    for zone in filter(None, (view.action(number).zone for number in view.legal_actions())):
        water = rules.names.zones.numbers[zone]
        is_open = surprise_in(rules.board, view._state, water, True) >= 0
        if is_open and has(rules.board.hexes[rules.names.hex(goal)].waters, water):
            try_pick(game, "zone", zone)
            if (game.to_move, game.view().decision_kind) == (view.faction, "invade"):
                try_pick(game, "hex", goal)
            return
