"""What entering a hex sets off: control (2.3.1), National Will (2.1.2), displacement and Conditional Events (13)."""

from tkenv.engine.log import note
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .lands import ITALY, UK, USA, USSR
from .numbering import CONDITIONAL, NUM_HEXES, REMOVED, turn_of
from .pieces import index_works, put, take_out
from .state import PENDING, UNTRIGGERED, Scratch, State
from .steps import then, then_with
from .terms import AXIS, FIGHTER, MOST_WILL, NUM_SLOTS, WESTERN, Cause, Occasion, Status, Step
from .territory import faction_of, foes_of, owner_of, serves

NORTHERN_ROW, SOUTHERN_ROW = 16, 36  # beyond which the USSR's borders are crossed (13.6, 13.7)
_STEADFAST = turn_of(1943, "Jan")
NUM_OCCASIONS = len(Occasion)


@kernel
def mainland_cities(board: Board, state: State, nation: int) -> tuple[int, int]:
    """How many of them are friendly, and how many are not."""
    areas, held, lost = state.countries[nation].mainland, 0, 0
    while areas:
        cities, areas = board.regions[lowest_bit(areas)].cities, areas & areas - 1
        for city in range(cities.start, cities.stop):
            friendly = state.cities[city].control == state.countries[nation].faction
            held, lost = held + friendly, lost + (not friendly)
    return held, lost


@kernel
def tracks_will(state: State, nation: int) -> bool:
    """The UK and the USA stop once they have collapsed, and the USSR while the Moscow Treaty lasts."""
    country = state.countries[nation]
    resting = (country.collapsed and (nation == UK or nation == USA)) or (nation == USSR and state.world.treaty)
    return country.status == Status.ACTIVE and not resting


@kernel
def must_collapse(board: Board, state: State, nation: int) -> bool:
    """13.2"""
    if not tracks_will(state, nation) or (nation == USSR and state.turn >= _STEADFAST):
        return False
    held, lost = mainland_cities(board, state, nation)
    return state.countries[nation].will == 0 or (held == 0 and lost > 0)


@kernel
def change_will(board: Board, state: State, nation: int, change: int) -> None:
    country = state.countries[nation]
    if tracks_will(state, nation):
        country.will = max(0, min(MOST_WILL, country.will + change))
        if change < 0 and must_collapse(board, state, nation):
            then_with(state, Step.COLLAPSE, state.phasing, nation)


@kernel
def will_at(board: Board, state: State, hex_: int) -> int:
    """What a city is worth to its country."""
    area, charts = state.areas[board.hexes[hex_].area], board.charts
    if area.overseas:
        return charts.overseas_will
    return charts.capital_will if board.nations[area.country].capital == hex_ else charts.city_will


@kernel
def hand_over(board: Board, state: State, hex_: int, faction: int) -> None:
    """Put a Control marker in a city, with no effect on anyone's will."""
    city = state.cities[board.hexes[hex_].city]
    if city.control != faction:
        city.control, city.bombed = faction, False
        index_works(board, state, hex_)


@kernel
def capture(board: Board, state: State, scratch: Scratch, hex_: int, faction: int) -> None:
    if board.hexes[hex_].city == NONE or state.cities[board.hexes[hex_].city].control == faction:
        return
    owner, before = owner_of(board, state, hex_), state.cities[board.hexes[hex_].city].control
    home = state.countries[owner].faction
    hand_over(board, state, hex_, faction)
    note(scratch.log, Cause.CONTROL, NONE, NONE, hex_, faction, 0)
    if home == faction or home == before:
        change_will(board, state, owner, will_at(board, state, hex_) * (1 if home == faction else -1))


@kernel
def sets_off(board: Board, state: State, occasion: int, hex_: int) -> bool:
    site = board.hexes[hex_]
    if state.occasions[occasion] != UNTRIGGERED or not has(state.alarms[occasion], site.area):
        return False
    if occasion == Occasion.NORTHERN_BORDER:
        return site.row < NORTHERN_ROW
    return occasion != Occasion.SOUTHERN_BORDER or site.row > SOUTHERN_ROW


@kernel
def is_alarming(board: Board, state: State, faction: int, hex_: int) -> bool:
    for occasion in range(NUM_OCCASIONS if faction == AXIS else 0):
        if sets_off(board, state, occasion, hex_):
            return True
    return False


@kernel
def trigger(state: State, occasion: int) -> None:
    """The two invasions wait for the end of an Axis Operations Phase."""
    if state.occasions[occasion] == UNTRIGGERED:
        state.occasions[occasion] = PENDING
        if occasion > Occasion.EAST_INVADED:
            then_with(state, Step.CONDITIONAL_EVENT, state.phasing, occasion)


@kernel
def touch(board: Board, state: State, faction: int, hex_: int) -> None:
    """One of the faction's counters attacks into, moves into or is placed in a hex."""
    for occasion in range(NUM_OCCASIONS - 1 if faction == AXIS and hex_ < NUM_HEXES else -1, -1, -1):
        if sets_off(board, state, occasion, hex_):
            trigger(state, occasion)


@kernel
def _raze(board: Board, state: State, scratch: Scratch, faction: int, hex_: int) -> None:
    """An enemy's fort or Mulberry is removed, but Tobruk changes hands once (4.2.3.6, 15.16)."""
    fort, spare = state.cells[hex_].fort, board.british_tobruk
    if fort != NONE and faction_of(board, state, fort) != faction:
        take_out(board, state, scratch, fort, REMOVED, Cause.REMOVAL)
        turned = fort == board.italian_tobruk and faction == WESTERN and serves(state, ITALY, AXIS)
        if turned and spare != NONE and state.counters[spare].place == CONDITIONAL:
            put(board, state, scratch, spare, hex_, Cause.MARKER)
    if board.mulberry != NONE and state.counters[board.mulberry].place == hex_ and faction != WESTERN:
        take_out(board, state, scratch, board.mulberry, REMOVED, Cause.REMOVAL)


@kernel
def _overrun(board: Board, state: State, faction: int, place: int) -> None:
    """A country that lost its last city with no enemy army on its soil is conquered when one arrives (13.2)."""
    nation = owner_of(board, state, place)
    country = state.countries[nation]
    invaded = country.collapsed and country.faction != faction and has(country.mainland, board.hexes[place].area)
    if invaded and must_collapse(board, state, nation):
        then_with(state, Step.COLLAPSE, state.phasing, nation)


@kernel
def enter(board: Board, state: State, scratch: Scratch, unit: int, place: int, cause: int) -> None:
    """A ground unit comes into a hex or Map Box. What that sets off is played before the steps that wait."""
    faction, cell = faction_of(board, state, unit), state.cells[place]
    put(board, state, scratch, unit, place, cause)
    touch(board, state, faction, place)
    if cell.works & foes_of(faction):
        _raze(board, state, scratch, faction, place)
        capture(board, state, scratch, place, faction)
    else:
        _overrun(board, state, faction, place)
    for slot in range(FIGHTER, NUM_SLOTS if cell.craft & foes_of(faction) else 0):
        if cell.units[slot] != NONE:
            then(state, Step.DISPLACE, faction_of(board, state, cell.units[slot]), cell.units[slot])
