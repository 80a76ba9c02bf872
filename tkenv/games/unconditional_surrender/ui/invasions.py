"""What an invasion needs, what is missing, and the beaches that are open."""

from tkenv.engine.words import listed
from tkenv.ui import Json

from ..rules.home_defense import duties_of
from ..rules.invasions import is_beach, range_from
from ..rules.missions import find_convoys
from ..rules.numbering import NUM_HEXES
from ..rules.waters import chart_seas, measure_away, water_at
from ..view.questions import SurrenderView
from .words import counted

MARKER = "surprise attack"


def _surprised_waters(view: SurrenderView) -> list[int]:
    """The Sea Zones with a marker under which nobody has invaded yet."""
    board = view._rules.board
    markers = (view._state.counters[marker] for marker in board.markers[: board.num_markers])
    return [each.water for each in markers if each.water and each.aim >= NUM_HEXES]


def waters_in_range(view: SurrenderView, army: str) -> list[int]:
    rules, board, unit = view._rules, view._rules.board, view._rules.names.counter(army)
    origin, seas = view._state.counters[unit].place, rules.scratch.seas
    chart_seas(board, view._state, seas, board.prints[unit].nation, True)
    measure_away(board, seas, water_at(origin), origin)
    return [water for water in rules.names.waters.values() if seas.away.of[water] <= range_from(view._side, origin)]


def _beaches_of(view: SurrenderView, army: str, water: int) -> list[str]:
    board, state, names = view._rules.board, view._state, view._rules.names
    unit, coast = names.counter(army), board.waters[water].coast
    duties, hexes = duties_of(board, state, unit), board.coasts[coast.start : coast.stop]
    return [names.places[hex_] for hex_ in hexes if is_beach(board, state, unit, duties, hex_, water)]


def beaches(view: SurrenderView, army: str) -> dict[str, int]:
    """The hexes that it could invade now, each with the Sea Zone."""
    waters = sorted({*_surprised_waters(view)} & {*waters_in_range(view, army)})
    return {hex_: water for water in waters for hex_ in _beaches_of(view, army, water)}


def is_in_port(view: SurrenderView, army: str) -> bool:
    place = view._state.counters[view._rules.names.counter(army)].place
    return place >= NUM_HEXES or view._state.cells[place].port


def has_convoy(view: SurrenderView, army: str) -> bool:
    rules = view._rules
    return find_convoys(rules.board, view._state, rules.scratch, rules.names.counter(army), True, False)


def markers_at_hand(view: SurrenderView) -> list[str]:
    return [each.name or "" for each in view.units("events") if (each.type, each.faction) == (MARKER, view.faction)]


def could_invade(view: SurrenderView, army: str) -> bool:
    """Whether a player who picks this army may well be thinking of it."""
    is_ready = bool(markers_at_hand(view)) and has_convoy(view, army)
    return is_in_port(view, army) and (is_ready or bool(_surprised_waters(view)))


def supply_warning(view: SurrenderView, hex_: str) -> list[str]:
    cell = view._state.cells[view._rules.names.hex(hex_)]
    return [] if cell.port else ["There is no port here: for supply, take the one next to it or build the Mulberry."]


def checklist(view: SurrenderView, army: str) -> Json:
    zones, placed, near = view._rules.names.zones, _surprised_waters(view), waters_in_range(view, army)
    in_port, begun, items = is_in_port(view, army), view.subject == army and view._state.activation.begun, []

    def need(holds: bool, met: str, unmet: str, state: str = "missing") -> None:
        items.append({"state": "met" if holds else state, "text": met if holds else unmet})

    need(in_port and not begun, "It starts in a port.", "It must begin its activation in a port.")
    convoy = "It needs a convoy in its port that is not spent, and has not invaded in this phase."
    need(has_convoy(view, army), "A convoy there can carry it.", convoy)
    if reached := [zones[water] for water in placed if water in near]:
        need(True, f"A Surprise Attack marker is in range, in {listed(reached)}.", "")
        wanting = "No beach there is open: it must be in or next to a port, and not in Severe weather."
        count = len(beaches(view, army))
        need(count > 0, f"There {'is' if count == 1 else 'are'} {counted(count, 'landing place')}.", wanting)
    elif markers_at_hand(view):
        where = listed([zones[water] for water in near], "or") if near else "a Sea Zone by the port"
        need(False, "", f"First play a Surprise Attack marker, in {where}.", "to do")
    else:
        need(False, "", "It needs an unused Surprise Attack marker in a Sea Zone within range, and none is at hand.")
    need(False, "", "For supply, take a port and move the convoy there when you are asked.", "to do")
    return {"title": f"An invasion by {army}", "items": items}
