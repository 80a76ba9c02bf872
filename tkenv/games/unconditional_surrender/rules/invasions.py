"""Amphibious Invasions (6.3.2). The mission's points count the Sea Zones that its path has entered."""

from tkenv.engine.agenda import push
from tkenv.engine.log import note
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .cities import enter
from .combat import prepare_attack
from .home_defense import duties_of, keeps
from .lands import UK, USA
from .marching import is_target, may_halt
from .missions import find_convoys
from .numbering import AT_HAND, NOWHERE, NUM_HEXES
from .pieces import end_activation, in_ezoc, put
from .raids import invite_interception
from .state import Scratch, State
from .steps import ON_MAP, STEPS, offer_hex, offer_option, offer_water, then, then_at
from .terms import ATTACKER, FIRST_PLACE, ON_LAND, SEVERE, SPENT, WESTERN, Cause, Fight, Option, Step
from .territory import faction_of, may_end, weather_for
from .voyages import enter_water
from .waters import chart_seas, is_zone, least, may_berth, measure_away, measure_back, next_waters, price, water_at


@kernel
def surprise_in(board: Board, state: State, water: int, unused: bool) -> int:
    """A Surprise Attack marker of the phasing faction's in a Sea Zone, or NONE."""
    for index in range(board.num_markers if state.placed else 0):
        marker = board.markers[index]
        counter = state.counters[marker]
        if counter.water == water and counter.place < NUM_HEXES and not (unused and counter.aim != NOWHERE):
            return marker
    return NONE


@kernel
def _was_invaded(board: Board, state: State, hex_: int) -> bool:
    for index in range(board.num_markers):
        if state.counters[board.markers[index]].aim == hex_:
            return True
    return False


@kernel
def has_port_beside(board: Board, state: State, hex_: int, water: int) -> bool:
    """In the hex, or next to it overland in the same Sea Zone. A neutral's does not count."""
    if state.cells[hex_].port:
        return True
    for edge in board.hexes[hex_].sides:
        cell = state.cells[edge.to]
        if edge.open and cell.port and cell.city != NONE and has(board.hexes[edge.to].waters, water):
            return True
    return False


@kernel
def is_beach(board: Board, state: State, unit: int, duties: int, hex_: int, water: int) -> bool:
    """6.3.2, 6.3.2.1"""
    if not (board.hexes[hex_].firm and board.hexes[hex_].coastal and may_end(board, state, unit, hex_)):
        return False
    if weather_for(board, state, faction_of(board, state, unit), hex_) == SEVERE:
        return False
    if state.cells[hex_].army:
        free = is_target(board, state, unit, hex_) and keeps(board, state, unit, duties, hex_)
    else:
        free = may_halt(board, state, unit, duties, hex_)
    return free and has_port_beside(board, state, hex_, water) and not _was_invaded(board, state, hex_)


@kernel
def find_beaches(board: Board, state: State, scratch: Scratch, unit: int, water: int, offering: bool) -> bool:
    duties, coast = duties_of(board, state, unit), board.waters[water].coast
    for index in range(coast.start, coast.stop):
        if is_beach(board, state, unit, duties, board.coasts[index], water):
            if not offering:
                return True
            offer_hex(scratch, board.coasts[index])
    return False


@kernel
def range_from(faction: int, origin: int) -> int:
    """In Sea Zones (6.3.2.2)."""
    return 2 if faction == WESTERN and origin < NUM_HEXES else 1


@kernel
def _open_coasts(board: Board, state: State, scratch: Scratch, unit: int) -> int:
    """The Sea Zones that have an unused Surprise Attack marker and a beach for the unit, as bits."""
    found = 0
    for index in range(board.num_markers if state.placed else 0):
        counter = state.counters[board.markers[index]]
        if counter.water and counter.aim == NOWHERE and find_beaches(board, state, scratch, unit, counter.water, False):
            found |= 1 << counter.water
    return found


@kernel
def may_invade(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    origin, seas = state.counters[unit].place, scratch.seas
    coasts = _open_coasts(board, state, scratch, unit)
    if not (coasts and find_convoys(board, state, scratch, unit, True, False)):
        return False
    chart_seas(board, state, seas, board.prints[unit].nation, True)
    measure_away(board, seas, water_at(origin), origin)
    return least(seas.away, coasts) <= range_from(faction_of(board, state, unit), origin)


@kernel
def offer_invasions(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    """On entering a Sea Zone it declares its hex or sails on. With the amount 1 it has sailed on, and been let by."""
    mission, seas, unit = state.mission, scratch.seas, state.mission.passenger
    origin, arrived = state.counters[unit].place, is_zone(board, mission.water) and amount == 0
    coasts = 0 if mission.stopped else _open_coasts(board, state, scratch, unit)
    if arrived and has(coasts, mission.water):
        find_beaches(board, state, scratch, unit, mission.water, True)
    chart_seas(board, state, seas, board.prints[unit].nation, True)
    measure_back(board, seas, seas.back, coasts & ~(1 << mission.water), 0)
    onward = next_waters(board, seas, mission.water, origin)
    while onward:
        water, onward = lowest_bit(onward), onward & onward - 1
        if mission.points + price(seas, mission.water, water) + seas.back.of[water] <= range_from(faction, origin):
            if arrived:
                offer_option(scratch, Option.SAIL_ON)
            elif is_zone(board, water) or is_zone(board, mission.water):
                offer_water(scratch, water)


@kernel
def invade(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, picked: int) -> None:
    mission = state.mission
    if action >= FIRST_PLACE:
        mission.hex = state.counters[surprise_in(board, state, mission.water, True)].aim = picked
        note(scratch.log, Cause.INVASION, mission.passenger, NONE, picked, 0, 0)
        then_at(state, Step.GO_ASHORE, faction, mission.passenger, picked)
        invite_interception(board, state, scratch)
    elif action == Option.SAIL_ON:
        push(state.agenda, Step.INVADE, faction, unit, NOWHERE, 1, 0)
        invite_interception(board, state, scratch)
    else:
        enter_water(board, state, picked, is_zone(board, picked))
        then(state, Step.INVADE, faction, unit)


STEPS.decision(Step.INVADE, offer_invasions, invade, once=True, about_unit=True, amounts=range(2))
STEPS.words(
    Step.INVADE,
    "Trace the invasion's path to a Sea Zone with a Surprise Attack marker, and declare its hex there (6.3.2).",
    hex="Invade {picked}",
    zone="Sail into {picked}",
    sail_on="Sail on to another Sea Zone",
)


@kernel
def _storm(board: Board, state: State, kind: int, unit: int, hex_: int) -> None:
    """5.3.4"""
    escort = state.mission.escort
    prepare_attack(board, state, kind, unit, hex_)
    gunfire = escort != NONE and state.counters[escort].sorties < SPENT and board.hexes[hex_].coastal
    state.battles[ON_LAND].forces[ATTACKER].naval_support = gunfire


@kernel
def go_ashore(board: Board, state: State, scratch: Scratch, faction: int, unit: int, place: int) -> None:
    if state.mission.stopped:
        return
    state.activation.unit = unit
    then_at(state, Step.ANCHOR, faction, unit, place)
    then_at(state, Step.MULBERRY, faction, unit, state.counters[unit].place)
    if state.cells[place].army:
        _storm(board, state, Fight.LANDING, unit, place)
        then_at(state, Step.JOIN_ASSAULT, faction, NONE, place)
    else:
        then_at(state, Step.GO_INLAND, faction, unit, place)
        enter(board, state, scratch, unit, place, Cause.LANDING)


STEPS.procedure(Step.GO_ASHORE, go_ashore, once=True, about_unit=True, places=ON_MAP)


@kernel
def offer_inland(board: Board, state: State, scratch: Scratch, faction: int, unit: int, place: int) -> None:
    """6.3.2.4"""
    offer_option(scratch, Option.DONE)
    engaged, duties = in_ezoc(state, faction, place), duties_of(board, state, unit)
    for edge in board.hexes[place].sides:
        if (
            edge.open
            and state.activation.unit == unit
            and (is_target(board, state, unit, edge.to) if engaged else may_halt(board, state, unit, duties, edge.to))
        ):
            offer_hex(scratch, edge.to)


@kernel
def go_inland(board: Board, state: State, scratch: Scratch, unit: int, action: int, hex_: int) -> None:
    if action != Option.DONE and state.cells[hex_].army:
        _storm(board, state, Fight.BEACH_ASSAULT, unit, hex_)
    elif action != Option.DONE:
        enter(board, state, scratch, unit, hex_, Cause.MOVE)


STEPS.decision(Step.GO_INLAND, offer_inland, go_inland, once=True, about_unit=True, places=ON_MAP)
STEPS.words(
    Step.GO_INLAND,
    "{unit} is ashore. It may move one hex or, if it is in an enemy zone of control, assault (6.3.2.4).",
    done="Stay on the beach",
    hex="{go} {picked}",
)


@kernel
def offer_mulberry(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> None:
    """`place` is where the unit set out from."""
    hex_, nation = state.counters[unit].place, board.prints[unit].nation
    offer_option(scratch, Option.DONE)
    if (
        board.mulberry != NONE
        and state.counters[board.mulberry].place == AT_HAND
        and (nation == UK or nation == USA)
        and hex_ != place
        and board.hexes[hex_].coastal
        and not state.cells[hex_].port
    ):
        offer_hex(scratch, hex_)


@kernel
def build_mulberry(board: Board, state: State, scratch: Scratch, action: int, hex_: int) -> None:
    end_activation(state)
    if action != Option.DONE:
        put(board, state, scratch, board.mulberry, hex_, Cause.MARKER)


STEPS.decision(Step.MULBERRY, offer_mulberry, build_mulberry, once=True, about_unit=True)
STEPS.words(
    Step.MULBERRY,
    "The Mulberry would make a port of {at} for the rest of the game (15.16).",
    done="Keep the Mulberry",
    hex="Build it at {picked}",
)


@kernel
def offer_anchorages(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> None:
    """The hex that was invaded, if it was taken, and the one in which the unit has ended."""
    mission, ashore = state.mission, state.counters[unit].place
    origin = state.counters[mission.ship].place
    offer_option(scratch, Option.STAY)
    for index in range(2):
        port = ashore if index else place
        if (
            ashore < NUM_HEXES
            and ashore != origin
            and port != origin
            and origin < NOWHERE
            and may_berth(board, state, mission.ship, port)
            and may_berth(board, state, mission.escort, port)
        ):
            offer_hex(scratch, port)


@kernel
def anchor(board: Board, state: State, scratch: Scratch, action: int, hex_: int) -> None:
    for ship in (state.mission.ship, state.mission.escort):
        if action != Option.STAY and ship != NONE and state.counters[ship].place < NOWHERE:
            put(board, state, scratch, ship, hex_, Cause.REBASE)


STEPS.decision(Step.ANCHOR, offer_anchorages, anchor, once=True, about_unit=True, places=ON_MAP)
STEPS.words(
    Step.ANCHOR,
    "The invasion's ships may move to the port that it has won. An army overseas needs a convoy for supply (6.3.2.4).",
    stay="Leave them where they are",
    hex="Move them to {picked}",
)
