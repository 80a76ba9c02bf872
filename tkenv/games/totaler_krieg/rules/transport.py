"""Port-to-Port movement (3.1.2).

A voyage is charted breadth first in the supply tracer, through ports, boxes and the Convoys Boxes between them.
"""

from tkenv.engine.agenda import Frame
from tkenv.hexmap.search import reach, was_reached
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import survey_bases
from .board import Board
from .geography import in_enemy_zoc, is_expeditionary, weather_at
from .movement import is_pinned, may_move_into, must_stop
from .numbering import CONVOYS, MAX_BOXES, NOWHERE, NUM_HEXES, POOL, USED
from .pieces import enter, is_of, put
from .ports import SURVEYED, open_zones, policy_permits, port_zones
from .state import Scratch, State, Tracer
from .steps import STEPS, ask_about, finish, offer_counter
from .terms import FIRST_COUNTER, WESTERN, Cause, Convoy, Kind, Mode, Step, Weather

VOYAGE = 100  # the cost of a place reached by sea: more than any allowance


@kernel
def can_carry(board: Board, state: State, convoy: int, unit: int) -> bool:
    """Whether a counter is a Troop Convoy with the capacity and the nationality for the unit."""
    ship, troops = state.counters[convoy], state.counters[unit]
    if ship.kind != Kind.TROOP_CONVOY or ship.faction != troops.faction:
        return False
    compatriots = is_of(state, unit, ship.nation)
    if not (policy_permits(state, troops.nation, ship.nation) and policy_permits(state, troops.partner, ship.nation)):
        return False
    if board.prints[convoy].convoy == Convoy.FLEET_TRAIN:
        return compatriots
    if troops.steps > 1:
        return False
    if compatriots or board.prints[convoy].convoy == Convoy.SCRATCH or is_expeditionary(board, state, unit):
        return True
    return ship.faction == WESTERN if board.countries[ship.nation].major else board.countries[troops.nation].major


@kernel
def _has_convoy(board: Board, state: State, unit: int, zone: int) -> bool:
    for index in range(board.supports.count if state.zones[zone].troops[state.counters[unit].faction] else 0):
        convoy = board.supports.units[index]
        if state.counters[convoy].place == CONVOYS + zone and can_carry(board, state, convoy, unit):
            return True
    return False


@kernel
def _find_canal(board: Board, port: int) -> int:
    """The canal that ends at this port, or NONE."""
    for index in range(board.num_waterways):
        ends = board.waterways[index].ports
        if ends[0] != ends[1] and (ends[0] == port or ends[1] == port):
            return index
    return NONE


@kernel
def _canal_tally(board: Board, canal: int) -> int:
    """The place in `State.attacked` that tells whether a unit has passed through in this phase: a Used Box."""
    return USED + lowest_bit(board.waterways[canal].zones)


@kernel
def _through_canal(board: Board, state: State, unit: int, port: int) -> int:
    """The far end of a canal that still has room for the unit, or NOWHERE."""
    canal = _find_canal(board, port) if state.counters[unit].steps == 1 else NONE
    if canal == NONE or state.attacked[_canal_tally(board, canal)]:
        return NOWHERE
    return board.waterways[canal].ports[0] + board.waterways[canal].ports[1] - port


@kernel
def _call_at(tracer: Tracer, place: int, before: int) -> None:
    waypoint = tracer.waypoints[place]
    if waypoint.seen != tracer.trace:
        waypoint.seen, waypoint.parent = tracer.trace, before
        tracer.visited[tracer.count] = place
        tracer.count += 1


@kernel
def _land_at(board: Board, state: State, tracer: Tracer, unit: int, place: int, zones: int, before: int) -> None:
    """Chart a place if it is an Open Port in one of these zones, and the unit may enter it."""
    faction = state.counters[unit].faction
    if (
        port_zones(board, state, place) & zones == 0
        or open_zones(board, state, tracer, faction, place, SURVEYED) & zones == 0
    ):
        return
    if may_move_into(board, state, unit, place):
        _call_at(tracer, place, before)


@kernel
def _may_sail_on(board: Board, state: State, unit: int, port: int) -> bool:
    """Whether a voyage may go on from a port of call. Leaving an EZOC in bad weather allows one leg only (3.1.4)."""
    faction, origin = state.counters[unit].faction, state.counters[unit].place
    if in_enemy_zoc(state, faction, origin) and weather_at(board, state, origin) != Weather.CLEAR:
        return False
    return not (port >= NUM_HEXES or must_stop(board, state, unit, port) or is_pinned(board, state, faction, port))


@kernel
def _chart(board: Board, state: State, tracer: Tracer, unit: int) -> None:
    faction, origin = state.counters[unit].faction, state.counters[unit].place
    survey_bases(board, state, tracer)
    tracer.trace += 1
    tracer.count = done = 0
    _call_at(tracer, origin, NONE)
    while done < tracer.count:
        here = tracer.visited[done]
        done += 1
        if here >= CONVOYS:
            ports = board.seas[here - CONVOYS].ports
            for index in range(ports.count + MAX_BOXES):
                port = NUM_HEXES + index if index < MAX_BOXES else ports.hexes[index - MAX_BOXES]
                _land_at(board, state, tracer, unit, port, 1 << (here - CONVOYS), here)
            if state.shores[faction].hex != NOWHERE:
                beachhead = state.counters[board.beachheads[faction]].place
                _land_at(board, state, tracer, unit, beachhead, 1 << (here - CONVOYS), here)
        elif here == origin or _may_sail_on(board, state, unit, here):
            for zone in range(board.num_zones):
                if port_zones(board, state, here) >> zone & 1 and _has_convoy(board, state, unit, zone):
                    _call_at(tracer, CONVOYS + zone, here)
            beyond = _through_canal(board, state, unit, here)
            if beyond != NOWHERE and open_zones(board, state, tracer, faction, here, SURVEYED):
                _land_at(board, state, tracer, unit, beyond, board.hexes[beyond].port, here)


@kernel
def find_voyages(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Add to a finished `scratch.search` the places that the unit can reach only by sea. False if there is none."""
    origin, faction = state.counters[unit].place, state.counters[unit].faction
    zones = port_zones(board, state, origin)
    at_hand = zones != 0 and _through_canal(board, state, unit, origin) != NOWHERE
    while zones and not at_hand:
        at_hand = _has_convoy(board, state, unit, lowest_bit(zones))
        zones &= zones - 1
    if not at_hand or is_pinned(board, state, faction, origin):
        return False
    _chart(board, state, scratch.tracer, unit)
    before = scratch.search.count
    for index in range(1, scratch.tracer.count):
        place = scratch.tracer.visited[index]
        if place < POOL and not was_reached(scratch.search, place):
            reach(scratch.search, place, VOYAGE)
    return scratch.search.count > before


@kernel
def _legs_to(tracer: Tracer, place: int) -> int:
    legs = 0
    while place != NONE:
        legs, place = legs + 1, tracer.waypoints[place].parent
    return legs


@kernel
def _book_passage(board: Board, state: State, tracer: Tracer, unit: int, port: int) -> None:
    """Work back from a charted port through any canal, and ask for the convoy that brings the unit that far."""
    before = tracer.waypoints[port].parent
    if NONE < before < CONVOYS:
        state.attacked[_canal_tally(board, _find_canal(board, port))] = True
        port = before
    if port != state.counters[unit].place:
        ask_about(state, Step.CHOOSE_CONVOY, state.counters[unit].faction, unit, port)


@kernel
def sail(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Have the convoys chosen, the last first, and then in Mode.CHOSEN carry `frame.unit` to `frame.place`."""
    if frame.mode == Mode.CHOSEN:
        enter(board, state, scratch, frame.unit, frame.place, Cause.VOYAGE)
        finish(state)
        return
    frame.mode = Mode.CHOSEN
    _chart(board, state, scratch.tracer, frame.unit)
    _book_passage(board, state, scratch.tracer, frame.unit, frame.place)


STEPS.procedure(Step.SAIL, sail, about_unit=True, places=range(POOL))


@kernel
def _stands_for_its_model(board: Board, state: State, convoy: int) -> bool:
    """Whether no identical Troop Convoy comes before it in its box."""
    twin, box = board.prints[convoy].twin, state.counters[convoy].place
    while twin != NONE and (state.counters[twin].place != box or state.counters[twin].kind != Kind.TROOP_CONVOY):
        twin = board.prints[twin].twin
    return twin == NONE


@kernel
def offer_convoys(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """The convoys that can bring `frame.unit` into the port `frame.place`, at the end of any shortest voyage."""
    tracer = scratch.tracer
    _chart(board, state, tracer, frame.unit)
    zones, legs = open_zones(board, state, tracer, frame.faction, frame.place, SURVEYED), _legs_to(tracer, frame.place)
    for index in range(board.supports.count):
        convoy = board.supports.units[index]
        box = state.counters[convoy].place
        charted = CONVOYS <= box < USED and tracer.waypoints[box].seen == tracer.trace
        if not charted or zones >> (box - CONVOYS) & 1 == 0 or _legs_to(tracer, box) >= legs:
            continue
        if can_carry(board, state, convoy, frame.unit) and _stands_for_its_model(board, state, convoy):
            offer_counter(scratch, convoy)


@kernel
def do_convoy(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    unit, convoy = frame.unit, action - FIRST_COUNTER
    box = state.counters[convoy].place
    finish(state)
    _chart(board, state, scratch.tracer, unit)
    _book_passage(board, state, scratch.tracer, unit, scratch.tracer.waypoints[box].parent)
    put(board, state, scratch, convoy, box - CONVOYS + USED, state.counters[convoy].face, Cause.CONVOY)


STEPS.decision(Step.CHOOSE_CONVOY, offer_convoys, do_convoy, about_unit=True, places=range(POOL))
STEPS.words(
    Step.CHOOSE_CONVOY, "Choose the convoy that carries {unit} into {place} (3.1.2).", unit="Carry {unit} with {picked}"
)
