"""Why a counter cannot act, or cannot go to a place. Each reason is a question put to the rules."""

from ..rules.activation import activation_cost
from ..rules.board import direction_to
from ..rules.economy import can_pay
from ..rules.home_defense import is_frozen, keeps
from ..rules.lands import COUNTRIES, EASTERN_USSR
from ..rules.marching import attack_cost, is_target, slips_past
from ..rules.numbering import NUM_HEXES
from ..rules.pieces import has_room
from ..rules.state import State
from ..rules.terms import GROUND, SPENT, Status
from ..rules.territory import at_war, may_end, may_enter, owner_of
from ..view.questions import SurrenderView
from ..view.ways import activated, ways_of
from . import invasions
from .words import counted

_FAR = 24  # movement points within which a refusal gives a hex's cost
_PLACES = {
    "airdrop": "An Airdrop goes on land within three hexes of one of its country's air units (14.1).",
    "partisans": "Partisans go on an enemy army or air unit that stands in a country of their own faction (14.10).",
    "surprise attack": "A Surprise Attack marker goes in a Sea Zone, or in land that its country may enter (14.17).",
}


def why_idle(view: SurrenderView, name: str) -> str | None:
    """None for a counter that is not one of the faction's units."""
    rules, state, unit, seen = view._rules, view._state, view._rules.names.counter(name), view.unit(name)
    counter, model, cost = state.counters[unit], rules.board.prints[unit], activation_cost(rules.board, unit)
    if seen.faction != view.faction or model.slot < GROUND:
        return None
    if counter.recalled:
        return f"{name} has only just been sent back, and can do nothing in this turn (10.4)."
    if is_frozen(rules.board, state, unit):
        return f"Home Defense holds {name} where it is until the war comes to its front (10.3.1)."
    if view.decision_kind == "strategic move" and counter.fortified:
        return f"{name} is in a fort, which it can leave only in an activation (4.2.3.5)."
    if view.decision_kind == "strategic move":
        return "A Strategic Move is for an army or air unit with supply, on a Transport Line clear of the enemy (4.1)."
    if counter.railed:
        return f"{name} has made a Strategic Move, and can do nothing more in this turn (4.1.4)."
    if counter.sorties == SPENT:
        return f"{name} has {SPENT} Sorties, and is spent until it is refitted (6.2)."
    if counter.acted:
        return f"{name} has had its activation in this phase (6.0)."
    if seen.is_army and not can_pay(state, model.nation, cost):
        left = view.country(seen.nation).production
        return f"Activating {name} costs {cost} production, and {seen.nation} has {left} left (6.3)."
    return f"{name} has nothing that it can do from there."


def _why_closed(view: SurrenderView, unit: int, place: int) -> str | None:
    board, state = view._rules.board, view._state
    owner, allowed = owner_of(board, state, place), may_enter(board, state, unit, place)
    country, name = state.countries[owner], COUNTRIES[owner]
    if allowed and may_end(board, state, unit, place):
        return None
    if not owner or board.hexes[place].area == EASTERN_USSR:
        return "That part of the map is closed to this unit (1.3)."
    if country.status == Status.NEUTRAL or country.faction < 0:
        then = "only a declaration of war opens its border (10.1)" if board.politics else "stays out of this scenario"
        return f"{name} is neutral, and {then}."
    truces = [each for each in view.policies if each in ("Appeasement", "Nazi-Soviet Pact", "Moscow Treaty")]
    if truces and (allowed or country.faction != view._side):
        return f"A policy keeps this unit out of {name}. In effect now: {', '.join(truces)} (10.3)."
    return f"Cooperation Limits keep this country's units out of {name} (10.3)."


def _why_no_attack(view: SurrenderView, state: State, name: str, place: int) -> str:
    board, unit = view._rules.board, view._rules.names.counter(name)
    origin, activation = state.counters[unit].place, state.activation
    if (direction := direction_to(board, origin, place)) < 0:
        return f"{name} must be next to that hex to attack it. Move it there first (5.3)."
    edge = board.hexes[origin].sides[direction]
    if not (edge.open and is_target(board, state, unit, place)):
        return "No army can attack across that hexside (4.2.1)."
    if (cost := attack_cost(board, state, view._side, edge)) > activation.points:
        return f"That attack costs {cost} movement points, and {name} has {activation.points} left (4.2.3.3)."
    why = "A fort" if state.counters[state.cells[place].units[GROUND]].fortified else "Bad weather"
    return f"{why} allows only an Assault, and an army that has made a Mobile attack cannot join one (5.3.1)."


def _why_no_march(view: SurrenderView, name: str, hex_: str) -> str:
    rules, board = view._rules, view._rules.board
    unit, place = rules.names.counter(name), rules.names.hex(hex_)
    state, here = activated(rules, view._state, unit), view.unit(name).place
    activation, origin, enemy = (
        state.activation,
        state.counters[unit].place,
        state.cells[place].army & ~(1 << view._side),
    )
    if place >= NUM_HEXES or not board.hexes[place].firm:
        return "No army can march there. To cross the sea, it begins its activation in a port with a convoy (6.4.4)."
    if enemy and not at_war(state, view._side, enemy.bit_length() - 1):
        return "A policy keeps the peace with that faction, so its armies cannot be attacked (10.3)."
    if closed := _why_closed(view, unit, place):
        return closed
    overseas = board.hexes[place].coastal and invasions.could_invade(view, name)
    if enemy and (direction_to(board, origin, place) >= 0 or not overseas):
        return _why_no_attack(view, state, name, place)
    if not enemy and not has_room(board, state, unit, place):
        return "A hex holds only one army, though others may pass through (3.3)."
    if not keeps(board, state, unit, activation.duties, place):
        return f"Home Defense needs {name} near its homeland or its front, until another takes its place (10.3.1)."
    engaged, direction = view.in_enemy_zoc(here), direction_to(board, origin, place)
    if engaged and activation.begun:
        return f"{name} has stopped in an enemy zone of control. It can go on only by beating that enemy (4.2.3.1)."
    if engaged and direction >= 0 and slips_past(board, state, view._side, origin, direction):
        return "An army cannot go straight from one hex of an enemy's zone of control to another (4.2.3.1)."
    points, activation.points = activation.points, _FAR
    if way := ways_of(rules, state).get(place):
        return f"Getting there costs {counted(way.cost, 'movement point')}, and {name} has {points} (4.2.1)."
    if overseas:
        return "That is no beach for this army now. The checklist says what an invasion needs (6.3.2)."
    return "It is too far, or the way is barred. Enemy cities and zones of control are entered one at a time (4.2.3)."


def why_not_there(view: SurrenderView, name: str, hex_: str) -> str:
    seen, names = view.unit(name), view._rules.names
    if view.decision_kind == "strategic move":
        return "A Strategic Move follows Transport Lines, in supply and clear of the enemy, to a hex with room (4.1)."
    if seen.is_army:
        return _why_no_march(view, name, hex_)
    if seen.place == "events":
        return _PLACES.get(seen.type, f"{name} is not put on the map: use its buttons.")
    is_land = view._rules.board.hexes[names.hex(hex_)].firm
    if is_land and (closed := _why_closed(view, names.counter(name), names.hex(hex_))):
        return closed
    if seen.type in ("fighter", "bomber"):
        return (
            "An air unit flies to a city or a Transport Line in range that has room and supply, or strikes an air or "
            "naval unit within seven hexes. It helps against armies only when one of yours attacks (6.2)."
        )
    return "A ship sails to a friendly port or a Map Box in range, where there is no other of its kind (4.2.4)."
