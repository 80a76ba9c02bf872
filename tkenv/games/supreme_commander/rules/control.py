"""Who controls each hex (3.3), and what taking a city does to the treasuries (9.1)."""

from tkenv.engine.log import note
from tkenv.jit.bits import lowest_bit, members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .lands import FRANCE, FRENCH_AREAS, NUM_POWERS, USSR, VICHY
from .nations import is_home, is_major, owner_of, side_of_nation, steward_of
from .numbering import turn
from .state import MOST_MSP, PENDING, Scratch, State
from .terms import AXIS, Cause, Factory, Segment, Status

END_OF_1942 = turn(30)


@kernel
def msp_of(board: Board, state: State, hex_: int) -> int:
    city = board.hexes[hex_].city
    return 0 if city == NONE or state.towns[city].factory >= Factory.TRAVELLING else board.cities[city].msp


@kernel
def credit(state: State, power: int, amount: int) -> None:
    state.nations[power].treasury = max(-MOST_MSP, min(MOST_MSP, state.nations[power].treasury + amount))


@kernel
def raise_income(state: State, power: int, amount: int) -> None:
    """It never falls below 0 (9.1)."""
    state.nations[power].income = max(0, min(MOST_MSP, state.nations[power].income + amount))


@kernel
def set_earner(board: Board, state: State, hex_: int, power: int) -> None:
    """Move a city's income to a power, or with 0 to none."""
    town, worth = state.towns[board.hexes[hex_].city], msp_of(board, state, hex_)
    if town.earner:
        raise_income(state, town.earner, -worth)
    town.earner = power if worth else 0
    if power:
        raise_income(state, power, worth)


@kernel
def _largest_occupier(board: Board, state: State, owner: int, earner: int) -> int:
    """The enemy power with the most units in a country (9.1.5). A tie leaves the loss with the earner."""
    best, most = earner, 0
    for power in range(1, NUM_POWERS):
        count = 0
        for unit in members(state.troops):
            counter = state.counters[unit]
            count += counter.nation == power and is_home(board, state, owner, counter.place)
        rival = is_major(state, power) and side_of_nation(state, power) == side_of_nation(state, earner)
        if rival and (count > most or (count == most and power == earner)):
            best, most = power, count
    return best


@kernel
def _take_income(board: Board, state: State, hex_: int, nation: int) -> int:
    """Returns the plunder."""
    town, area, side = state.towns[board.hexes[hex_].city], board.hexes[hex_].area, side_of_nation(state, nation)
    owner, power, plunder = owner_of(board, state, hex_), state.nations[nation].patron, 0
    town.factory = Factory.WORKING
    french = has(FRENCH_AREAS, area) and side != AXIS and not is_major(state, FRANCE)  # 17.5.1, 17.5.4
    if state.nations[nation].status == Status.CONTROLLED:  # its patron gains nothing yet (16.1.6.1)
        set_earner(board, state, hex_, 0)
    elif side_of_nation(state, owner) != side:
        plunder = 2 * msp_of(board, state, hex_) * (not has(town.plundered, side))
        town.plundered |= 1 << side
        town.reclaimable |= power == USSR and state.nations[owner].status == Status.CONTROLLED
        credit(state, power, plunder)
        set_earner(board, state, hex_, FRANCE if french and owner == VICHY else power)
    elif state.areas[area].home and (is_major(state, owner) or french):
        if town.earner:
            town.earner = _largest_occupier(board, state, owner, town.earner)
        set_earner(board, state, hex_, owner)
    else:
        set_earner(board, state, hex_, state.nations[owner].patron * (town.reclaimable and state.turn <= END_OF_1942))
        town.reclaimable = False
    return plunder


@kernel
def capture(board: Board, state: State, scratch: Scratch, hex_: int, nation: int) -> None:
    """A friend's land goes back to that friend."""
    owner = owner_of(board, state, hex_)
    state.control[hex_] = owner if has(state.relations[nation].friends, owner) else steward_of(state, nation)
    if board.hexes[hex_].city != NONE:
        plunder = _take_income(board, state, hex_, nation) if msp_of(board, state, hex_) else 0
        note(scratch.log, Cause.CONTROL, NONE, NONE, hex_, state.control[hex_], plunder)
        state.notes.alarm |= has(FRENCH_AREAS, board.hexes[hex_].area)
        if hex_ == board.capitals[FRANCE] and side_of_nation(state, nation) == AXIS and not state.world.paris:
            state.world.paris = state.world.italy_stirred = PENDING


@kernel
def yield_to_zones(board: Board, state: State, scratch: Scratch, hex_: int) -> None:
    """An empty hex falls to a Zone of Control that nobody challenges, unless it has MSP."""
    cell, holder = state.cells[hex_], state.relations[state.control[hex_]]
    claims = cell.zones & holder.foes
    if claims and not (cell.units | (cell.zones & holder.friends)) and not msp_of(board, state, hex_):
        capture(board, state, scratch, hex_, lowest_bit(claims))


@kernel
def settle(board: Board, state: State, scratch: Scratch, hex_: int) -> None:
    """No hex changes hands until every nation has set up."""
    if state.segment != Segment.SET_UP:
        yield_to_zones(board, state, scratch, hex_)
