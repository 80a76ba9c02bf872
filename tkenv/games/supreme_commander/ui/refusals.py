"""Why a click does nothing."""

from tkenv.jit.records import NONE

from ..rules import marching
from ..rules.attacks import attack_on
from ..rules.events import with_article
from ..rules.lands import NATIONS
from ..rules.numbering import NUM_HEXES
from ..rules.stacking import has_quarters, is_legal_stack
from ..rules.terms import PROHIBITED, WATER, Status
from ..view.questions import SupremeView
from .words import capital, counted

_NOT_ON_OFFER = {
    "purchase": "Press a unit's button to buy it. You place it afterwards (10.2.1).",
    "place": "It can be placed only in a highlighted hex, such as a city of its home country with room (10.2.1).",
    "combine": "Corps combine only where the right kinds stand together, and the army is in the Force Pool (10.6).",
    "shipping": "Only a ship, or a corps that an unused fleet can fetch from a port or a clear coast, can sail (12.2).",
    "embark": "It can sail only to a friendly port with room, through seas that are open to it (12.2).",
    "beach": "An invasion needs a coast that suits it, weather that allows it and a free sea hex beside it (12.4).",
    "strategic move": "That takes a supplied unit on a railway or in a port, outside enemy Zones of Control, whose "
    "power has a move left and no debt (15.1).",
    "destination": "It needs a clear railway, or a sea route for a corps, to a friendly hex with room (15.1).",
    "bombing": "A raid needs an enemy city with MSP, and an air base within range of it (11.0).",
    "air target": "It can fly only to a battle of its own nation's units, within range of a base with room (13.2.2).",
    "support": "An HQ supports its own nation's units, once in a phase, as far away as its strength (13.1.1).",
    "retreat": "A retreat leads away from the battle, to a highlighted hex (13.2.3.3).",
    "advance": "An advance goes into the defender's hex first. Only armor goes farther (13.2.3.4).",
    "drop zone": "That hex is out of range, or is no place for a drop (12.5.1).",
}


def why_not_offered(view: SupremeView) -> str:
    return _NOT_ON_OFFER.get(view.decision_kind or "", "That is not on offer. Click what is highlighted, or a button.")


def why_stays(view: SupremeView, name: str) -> str | None:
    unit = view.unit(name)
    if unit.faction != view.faction:
        return None
    if not unit.is_land:
        return "Ships and air units move after the land units, and Flak by Strategic Movement (12.2, 12.6, 15.1)."
    if not unit.movement:
        return f"{name} has no movement points (12.0)."
    if unit.place == "USA and Canada":
        return f"{name} can leave America only by sea (12.2, 15.1)."
    if view.decision_kind == "move" and not (unit.is_used or view._state.counters[view._number(name)].asked):
        return f"First finish the move of {view.subject}."
    return f"{name} has had its move in this phase, or has nowhere to go (12.0)."


def why_not_there(view: SupremeView, name: str, place: str) -> str:
    board, state, names = view._rules.board, view._state, view._rules.names
    unit, hex_ = names.counter(name), names.hex(place)
    site, cell, ours = board.hexes[hex_], state.cells[hex_], state.relations[state.counters[unit].nation]
    owner = state.areas[site.area].owner
    if hex_ >= NUM_HEXES or site.terrain == WATER:
        return "A corps crosses the sea with a fleet, once you have ended the land moves (12.2)."
    if site.terrain == PROHIBITED:
        return "No unit may enter prohibited terrain (12.0)."
    if not board.in_play >> site.area & 1:
        return "That land is out of play in this scenario (19.0)."
    if not ours.enters >> site.area & 1:
        if state.nations[owner].status in (Status.NEUTRAL, Status.INACTIVE):
            return f"{capital(with_article(NATIONS[owner]))} is not in the war (10.5)."
        return f"The units of {with_article(view.unit(name).nation)} may not enter that land (12.7, 16.1.3.1)."
    if cell.units & ~ours.friends:
        return "A unit cannot enter an enemy's hex. Attack it in the Combat Phase (13.0)."
    if marching.is_garrisoning(board, state, unit):
        return f"{name} must stay in the annexed land (17.13)."
    if cell.units and not is_legal_stack(board, state, hex_, unit, True, True):
        return "That hex is full, or those nations do not stack. The limit is 6 corps, and an army counts as 3 (6.3)."
    if not has_quarters(board, state, unit, hex_):
        return "Until the war with the USSR, that ally takes only one German army or HQ (17.2, 17.6, 17.12)."
    points = counted(view.movement_points(name), "movement point")
    hungry = ", being out of supply" * (not view.is_supplied(name))
    return f"{name} has {points}{hungry}. That hex is too far, or enemy Zones of Control stop it (6.1, 12.1)."


def why_no_attack(view: SupremeView, place: str) -> str | None:
    if attack_on(view._state, view._rules.names.hex(place)) != NONE:
        return "That attack is declared already, and a hex is attacked once in a phase. Undo takes it back (13.2.1)."
    units = [each for each in view.units(place) if each.is_land]
    if any(each.faction == view.faction for each in units):
        return None
    if not units:
        return "There is no land unit there to attack (13.0)."
    if view.segment == "follow up combat":
        return "Only a stack with armor, beside an enemy, attacks in Follow-Up Combat (14.0)."
    return "No unit of yours beside that hex is at war with it and still free to attack (13.2.1)."
