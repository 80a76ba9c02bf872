"""A convoy, once it has a passenger and a goal: the route, the fleets, and the crossing (12.2, 15.1.2)."""

from tkenv.engine.agenda import pop
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import lowest_bit, members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import uses
from .board import Board, has, is_air, is_corps, is_decoy, is_naval, is_port, look_up
from .dogfights import end_mission
from .harbours import is_haven, waters_at
from .nations import faction_of, foes_of, side_of, side_of_faction
from .numbering import AMERICA, ATLANTIC, FIRST_SEA, GULF, NOWHERE, NUM_HEXES, NUM_ZONES, TRANSFER_BOX
from .pieces import SHIPS_TO_A_HEX, STACKING_LIMIT, eliminate, enter, is_mobile, put, reveal
from .stacking import fits, has_no_limit
from .state import Scratch, State, stack
from .steps import STEPS, offer_if_new, offer_option, offer_zone, then, then_with
from .terms import CLEAR, DIE, PLAIN, Cause, Errand, Kind, Option, Rule, Step
from .waters import route_from, spread, waters_of


@kernel
def starting_waters(board: Board, state: State, nation: int, origin: int) -> int:
    """Of a port, or of a beach (12.4.1)."""
    return waters_of(board, state, nation, origin) if is_port(board, origin) else board.hexes[origin].shore


@kernel
def is_idle_fleet(board: Board, state: State, faction: int, ship: int) -> bool:
    """A face-down Surface fleet in port."""
    counter = state.counters[ship]
    idle = not (counter.shown or counter.aboard) and counter.place < FIRST_SEA and faction_of(state, ship) == faction
    return idle and board.prints[ship].kind == Kind.SURFACE_FLEET


@kernel
def may_fetch(board: Board, state: State, ship: int, passenger: int) -> bool:
    """Whether the fleet could come for it."""
    nation, origin = state.counters[ship].nation, state.counters[passenger].place
    waters = spread(board, state, nation, waters_at(board, state, ship)) & starting_waters(board, state, nation, origin)
    return waters != 0 and has(state.relations[nation].friends, state.counters[passenger].nation)


@kernel
def count_lifts(board: Board, state: State, nation: int) -> int:
    """The zones from which its side can still make an Overseas Strategic Move (15.1.2)."""
    waters, side = 0, side_of_faction(state.nations[nation].faction)
    for zone in range(NUM_ZONES):
        fleets = 0
        for ship in members(state.ships):
            if board.prints[ship].kind == Kind.SURFACE_FLEET and has(
                state.relations[nation].friends, state.counters[ship].nation
            ):
                fleets += has(waters_at(board, state, ship), zone)
        waters |= (fleets > state.notes.lifts[NUM_ZONES * side + zone]) << zone
    return waters


@kernel
def _starts(board: Board, state: State) -> int:
    mission = state.mission
    nation = state.counters[mission.unit].nation
    waters = starting_waters(board, state, nation, mission.origin)
    return waters & count_lifts(board, state, nation) if mission.errand == Errand.STRATEGIC_MOVE else waters


@kernel
def routes(board: Board, state: State) -> tuple[int, int]:
    """The mission's shortest route, and another or 0."""
    mission, starts = state.mission, _starts(board, state)
    nation = state.counters[mission.unit].nation
    ends = waters_of(board, state, nation, mission.offshore if mission.errand == Errand.INVASION else mission.goal)
    first = route_from(board, state, nation, starts, ends, 0)
    return first, route_from(board, state, nation, starts, ends, first)


@kernel
def watched_waters(state: State, foes: int) -> int:
    """The zones that have enemy counters in their boxes."""
    waters = 0
    for zone in range(GULF):
        for ship in stack(state, FIRST_SEA + zone):
            waters |= has(foes, state.counters[ship].nation) << zone
    return waters


@kernel
def open_convoy(state: State, errand: int, unit: int, goal: int, offshore: int) -> None:
    mission, faction = state.mission, faction_of(state, unit)
    mission.errand, mission.faction, mission.unit, state.counters[unit].aboard = errand, faction, unit, True
    mission.origin, mission.goal, mission.offshore = state.counters[unit].place, goal, offshore
    then(state, Step.ARRIVAL, faction)
    then(state, Step.CROSSING, faction)
    then(state, Step.ROUTE, faction)


@kernel
def offer_routes(board: Board, state: State, scratch: Scratch) -> None:
    """Each by a zone that the other lacks."""
    first, second = routes(board, state)
    offer_zone(scratch, lowest_bit(first & ~second))
    if second & ~first:
        offer_zone(scratch, lowest_bit(second & ~first))


@kernel
def choose_route(board: Board, state: State, faction: int, picked: int) -> None:
    """A Strategic Move takes no fleet, and wants no escort where no enemy is at sea."""
    mission, (first, second) = state.mission, routes(board, state)
    mission.route, strategic = first if has(first, picked) else second, mission.errand == Errand.STRATEGIC_MOVE
    if strategic:
        state.notes.lifts[NUM_ZONES * side_of_faction(faction) + lowest_bit(mission.route & _starts(board, state))] += 1
    if not strategic or mission.route & watched_waters(state, foes_of(state, mission.unit)):
        then(state, Step.CONVOY, faction)


STEPS.decision(Step.ROUTE, offer_routes, choose_route, once=True)
STEPS.words(Step.ROUTE, "Choose the route to {goal} (12.2.1).", zone="Go by the {picked}")


@kernel
def rounds_the_cape(board: Board, origin: int, goal: int) -> bool:
    """Between the Transfer Box and the North Atlantic. No fleet comes back from that in the same turn (12.2.4)."""
    boxed = origin == TRANSFER_BOX or goal == TRANSFER_BOX
    return boxed and has(board.hexes[origin].waters & board.hexes[goal].waters, ATLANTIC)


@kernel
def count_convoy(state: State) -> tuple[int, int, int]:
    """Its passengers, its fleets, and those of the fleets that come from neither end of the voyage."""
    passengers = fleets = strangers = 0
    for unit in stack(state, state.mission.origin):
        passengers += state.counters[unit].aboard
    for ship in members(state.ships):
        if state.counters[ship].aboard:
            fleets, place = fleets + 1, state.counters[ship].place
            passengers -= place == state.mission.origin
            strangers += place != state.mission.origin and place != state.mission.goal
    return passengers, fleets, strangers


@kernel
def may_go_by_sea(board: Board, state: State, faction: int, unit: int) -> bool:
    counter = state.counters[unit]
    return (
        is_corps(board, unit)
        and not (counter.moved or counter.aboard or counter.pinned)
        and faction_of(state, unit) == faction
    )


@kernel
def may_land_on(board: Board, state: State, unit: int, hex_: int) -> bool:
    """12.4"""
    return is_mobile(board, state, unit) and (
        board.prints[unit].kind != Kind.TANK_CORPS or board.hexes[hex_].terrain == PLAIN
    )


@kernel
def _may_sail_too(board: Board, state: State, ship: int, fleets: int, strangers: int) -> bool:
    """An invasion's fleets start with it and wait offshore. One that comes from elsewhere stays at the goal."""
    mission, here = state.mission, state.counters[ship].place == state.mission.origin
    if mission.errand == Errand.INVASION:
        return here and state.cells[mission.offshore].ships + fleets < SHIPS_TO_A_HEX
    one_way, berths = rounds_the_cape(board, mission.origin, mission.goal), state.cells[mission.goal].ships + strangers
    for other in stack(state, mission.origin):
        berths += one_way and state.counters[other].aboard and is_naval(board, other)
    room = berths < SHIPS_TO_A_HEX or mission.goal == AMERICA or mission.goal == state.counters[ship].place
    stays = room and is_haven(board, state, state.counters[ship].nation, mission.goal)
    return may_fetch(board, state, ship, mission.unit) and (stays or (here and not one_way))


@kernel
def _may_embark_too(board: Board, state: State, unit: int, passengers: int) -> bool:
    mission = state.mission
    if not has(state.relations[state.counters[unit].nation].enters | 1, board.hexes[mission.goal].area):
        return False
    if mission.errand == Errand.INVASION:
        return may_land_on(board, state, unit, mission.goal)
    room = state.cells[mission.goal].load + passengers < STACKING_LIMIT or has_no_limit(mission.goal)
    return (
        room
        and fits(board, state, unit, mission.goal)
        and (is_port(board, mission.origin) or is_mobile(board, state, unit))
    )


@kernel
def offer_convoy(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    mission = state.mission
    passengers, fleets, strangers = count_convoy(state)
    strategic = mission.errand == Errand.STRATEGIC_MOVE
    if strategic or fleets >= passengers:
        offer_option(scratch, Option.DONE)
    for ship in members(state.ships):
        if is_idle_fleet(board, state, faction, ship) and _may_sail_too(board, state, ship, fleets, strangers):
            offer_if_new(board, state, scratch, ship)
    for unit in stack(state, mission.origin):
        if (
            not strategic
            and fleets > passengers
            and may_go_by_sea(board, state, faction, unit)
            and _may_embark_too(board, state, unit, passengers)
        ):
            offer_if_new(board, state, scratch, unit)


@kernel
def join_convoy(board: Board, state: State, scratch: Scratch, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        state.counters[picked].aboard = True
        if is_naval(board, picked):
            reveal(board, state, scratch, picked)


STEPS.decision(Step.CONVOY, offer_convoy, join_convoy, always_ask=True)
STEPS.words(
    Step.CONVOY,
    "Form the convoy to {goal}. Each corps takes a fleet, and any other fleet escorts it (12.2).",
    unit="Add {picked}",
    done="Sail",
)


@kernel
def count_at_sea(board: Board, state: State, zone: int, side: int, kind: int) -> int:
    """Face-up counters of a kind."""
    count = 0
    for ship in stack(state, FIRST_SEA + zone):
        counter = state.counters[ship]
        count += (
            counter.shown and not counter.leaving and board.prints[ship].kind == kind and side_of(state, ship) == side
        )
    return count


@kernel
def bomber_modifier(board: Board, state: State, zone: int, side: int) -> int:
    """23.1"""
    return count_at_sea(board, state, zone, side, Kind.BOMBER) // 2


@kernel
def is_stormy(board: Board, state: State) -> bool:
    """23.7"""
    return uses(board, Rule.WEATHER_AT_SEA) and board.days[state.turn].weather != CLEAR


@kernel
def cross(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """12.2.2. The escorts take the first hits."""
    mission, enemy, hits = state.mission, 1 - side_of_faction(faction), 0
    for zone in range(GULF):
        fleets = 0
        for ship in stack(state, FIRST_SEA + zone):
            if has(mission.route, zone) and has(foes_of(state, mission.unit), state.counters[ship].nation):
                reveal(board, state, scratch, ship)
                fleets += not (is_decoy(board, ship) or is_air(board, ship))
        if fleets:
            die, storm = roll(state.dice, DIE), is_stormy(board, state) and zone < GULF - 1
            found = look_up(board.charts.convoys, fleets, die + bomber_modifier(board, state, zone, enemy) - storm)
            note(scratch.log, Cause.CONVOY, fleets, zone, NONE, die, found)
            hits += found
    passengers, fleets, _ = count_convoy(state)
    escorts = fleets if mission.errand == Errand.STRATEGIC_MOVE else fleets - passengers
    for _ in range(min(passengers, hits - escorts)):
        then_with(state, Step.CONVOY_LOSS, faction, 0, 0)


@kernel
def offer_passengers(board: Board, state: State, scratch: Scratch) -> None:
    for unit in stack(state, state.mission.origin):
        if state.counters[unit].aboard and not is_naval(board, unit):
            offer_if_new(board, state, scratch, unit)


@kernel
def drown(board: Board, state: State, scratch: Scratch, picked: int) -> None:
    eliminate(board, state, scratch, picked, Cause.LOSS)


STEPS.procedure(Step.CROSSING, cross, once=True)
STEPS.decision(Step.CONVOY_LOSS, offer_passengers, drown, once=True)
STEPS.words(Step.CONVOY_LOSS, "The convoy is hit, and loses a unit (12.2.2).", unit="Lose {picked}")


@kernel
def arrive(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    mission, invading = state.mission, state.mission.errand == Errand.INVASION
    place = int(mission.offshore if invading else mission.goal)
    one_way = invading or rounds_the_cape(board, mission.origin, mission.goal)
    for ship in members(state.ships):
        counter = state.counters[ship]
        if counter.aboard:
            counter.aboard, counter.leaving = False, counter.place == mission.origin and not one_way
            if not counter.leaving:
                put(board, state, scratch, ship, place, Cause.VOYAGE)
    for unit in stack(state, mission.origin):
        counter = state.counters[unit]
        if counter.aboard:
            counter.aboard, counter.moved, counter.landed = False, True, False
            if board.prints[unit].kind == Kind.FLAK or place >= NUM_HEXES:
                put(board, state, scratch, unit, place, Cause.VOYAGE)
            else:
                enter(board, state, scratch, unit, place, Cause.VOYAGE)
            counter.landed, counter.aim = invading, mission.goal if invading else NOWHERE
    end_mission(state)
    then(state, Step.UPKEEP, faction)


STEPS.procedure(Step.ARRIVAL, arrive, once=True)
