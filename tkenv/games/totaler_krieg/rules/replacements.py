"""Logistics markers and replacements (1.2.1, 1.3)."""

from tkenv.core.actions import FIRST_COUNTER, FIRST_PLACE
from tkenv.core.agenda import Frame
from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import controller, has_enemy_piece, in_home_country, is_neutral
from tkenv.games.totaler_krieg.rules.pieces import has_nation, is_available, put, remove
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.steps import ask, ask_about, finish, offer_counter, offer_option, offer_place
from tkenv.games.totaler_krieg.rules.supply import is_supplied, is_supplied_overland
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    INTERNED,
    MAX_BOXES,
    NOWHERE,
    NUM_HEXES,
    SOVIET,
    WESTERN,
    Cause,
    Kind,
    Mode,
    Option,
    Status,
    Step,
)


@kernel
def _has_line_home(board: Board, state: State, work: Work, unit: int) -> bool:
    """Supply as the rules for Logistics markers want it: overland, except for the West."""
    if state.counters[unit].faction == WESTERN:
        return is_supplied(board, state, work, unit)
    return is_supplied_overland(board, state, work, unit)


@kernel
def _spare_logistics(board: Board, state: State) -> int:
    for unit in range(board.num_counters):
        if state.counters[unit].kind == Kind.LOGISTICS and is_available(board, state, unit, state.phasing):
            return unit
    return NONE


@kernel
def _offer_logistics_site(board: Board, state: State, work: Work, hex_: int) -> None:
    marker = state.cells[hex_].marker
    if has_enemy_piece(state, state.phasing, hex_) or is_neutral(board, state, hex_):
        return
    if marker == NONE or state.counters[marker].kind == Kind.DETACHMENT:
        offer_place(work, hex_)


@kernel
def offer_logistics(board: Board, state: State, work: Work) -> None:
    """A hex to place one Logistics marker in, or one to pick up."""
    offer_option(work, Option.DONE)
    spare = _spare_logistics(board, state)
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.faction != state.phasing or counter.place >= NUM_HEXES:
            continue
        if counter.kind == Kind.LOGISTICS:
            offer_counter(work, unit)
        if spare == NONE or counter.steps == 0 or counter.nation != state.counters[spare].nation:
            continue
        suitable = counter.kind == Kind.HQ if state.phasing == SOVIET else board.hexes[counter.place].city
        if not suitable or not _has_line_home(board, state, work, unit):
            continue
        if state.phasing != SOVIET or board.hexes[counter.place].on_route:
            _offer_logistics_site(board, state, work, counter.place)
        for side in board.hexes[counter.place].sides:
            if state.phasing == SOVIET and board.hexes[side.to].on_route:
                _offer_logistics_site(board, state, work, side.to)


@kernel
def do_logistics(board: Board, state: State, work: Work, action: int) -> None:
    finish(state)
    if action >= FIRST_PLACE:
        hex_ = action - FIRST_PLACE
        if state.cells[hex_].marker != NONE:
            remove(board, state, work, state.cells[hex_].marker, Cause.DETACHMENT)
        put(board, state, work, _spare_logistics(board, state), hex_, 0, Cause.LOGISTICS)
    elif action != Option.DONE:
        remove(board, state, work, action - FIRST_COUNTER, Cause.LOGISTICS)


@kernel
def grant_replacements(board: Board, state: State, conditional: bool) -> None:
    """Hand the phasing faction the steps on its schedule, and ask what to build."""
    for index in range(board.num_grants):
        grant = board.grants[index]
        nation = state.areas[grant.nation]
        if grant.turn == state.turn and grant.conditional == conditional and nation.faction == state.phasing:
            nation.infantry += grant.infantry
            nation.armor += grant.armor
            nation.colonial += grant.colonial
    state.minor_steps = 0 if conditional else board.turns[state.turn].orders[state.phasing].minor_steps
    ask(state, Step.TAKE_REPLACEMENT, state.phasing)


@kernel
def grant_conditional(board: Board, state: State) -> None:
    """Rule 6.2."""
    finish(state)
    grant_replacements(board, state, True)


@kernel
def _pay(board: Board, state: State, unit: int, spend: bool) -> bool:
    """Whether the steps in hand buy the unit (1.3.3); `spend` takes them, the least flexible first."""
    printed, nation = board.prints[unit], state.areas[state.counters[unit].nation]
    owed = printed.price
    colonial = min(owed, nation.colonial if printed.colonial else 0)
    infantry = min(owed - colonial, nation.infantry if state.counters[unit].kind == Kind.INFANTRY else 0)
    armor = min(owed - colonial - infantry, nation.armor)
    minor = min(owed - colonial - infantry - armor, 0 if board.countries[printed.nation].major else state.minor_steps)
    if spend:
        nation.colonial -= colonial
        nation.infantry -= infantry
        nation.armor -= armor
        state.minor_steps -= minor
    return colonial + infantry + armor + minor == owed


@kernel
def _suits_city(board: Board, state: State, unit: int, hex_: int) -> bool:
    printed, counter, area = board.prints[unit], state.counters[unit], state.areas[board.hexes[hex_].area]
    if not printed.colonial:
        return in_home_country(board, state, counter.nation, hex_)
    if not board.countries[counter.nation].major:
        return area.country == counter.nation and area.dependent and controller(board, state, hex_) == counter.faction
    if counter.faction != AXIS:
        return printed.enters_country != NONE and in_home_country(board, state, printed.enters_country, hex_)
    marker = state.cells[hex_].marker
    held = has_nation(state, hex_, counter.nation) or (
        marker != NONE and state.counters[marker].nation == counter.nation
    )
    return held and board.hexes[hex_].strategic == SOVIET


@kernel
def _accept(state: State, work: Work, faction: int, place: int, listing: bool) -> bool:
    if has_enemy_piece(state, faction, place):
        return False
    if listing:
        offer_place(work, place)
    return True


@kernel
def find_locations(board: Board, state: State, work: Work, unit: int, listing: bool) -> bool:
    """Whether the unit has a Replacement Location (1.3.4). With `listing`, they are all offered."""
    printed, nation, faction = board.prints[unit], state.counters[unit].nation, state.counters[unit].faction
    uses_logistics = board.countries[nation].major and (faction == WESTERN or not printed.colonial)
    found = False
    for index in range(board.cities.count):
        if _suits_city(board, state, unit, board.cities.hexes[index]):
            found |= _accept(state, work, faction, board.cities.hexes[index], listing)
            if found and not listing:
                return True
    for other in range(board.num_counters):
        counter = state.counters[other]
        if counter.faction != faction or counter.place >= NUM_HEXES:
            continue
        if counter.kind == Kind.HQ and counter.nation == nation and not printed.colonial:
            if in_home_country(board, state, nation, counter.place) and is_supplied(board, state, work, other):
                found |= _accept(state, work, faction, counter.place, listing)
        elif counter.kind == Kind.LOGISTICS and uses_logistics and _has_line_home(board, state, work, other):
            found |= _accept(state, work, faction, counter.place, listing)
    for index in range(MAX_BOXES):
        if board.boxes[index].country == nation or printed.enters_boxes >> index & 1:
            found |= _accept(state, work, faction, NUM_HEXES + index, listing)
    return found


@kernel
def offer_replacements(board: Board, state: State, work: Work) -> None:
    offer_option(work, Option.DONE)
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.steps != 1 or (counter.kind != Kind.INFANTRY and counter.kind != Kind.ARMOR):
            continue
        if board.prints[unit].garrison or not is_available(board, state, unit, state.phasing):
            continue
        active = state.areas[counter.nation].status == Status.ACTIVE
        if active and _pay(board, state, unit, False) and find_locations(board, state, work, unit, False):
            offer_counter(work, unit)


@kernel
def do_replacement(board: Board, state: State, action: int) -> None:
    if action != Option.DONE:
        _pay(board, state, action - FIRST_COUNTER, True)
        ask_about(state, Step.PLACE_REPLACEMENT, state.phasing, action - FIRST_COUNTER, NOWHERE)
        return
    finish(state)
    state.minor_steps = 0
    for index in range(board.num_areas):
        area = state.areas[index]
        area.infantry = area.armor = area.colonial = 0


@kernel
def offer_locations(board: Board, state: State, work: Work, frame: Frame) -> None:
    if frame.mode == Mode.USUAL:
        find_locations(board, state, work, frame.unit, True)
        return
    for hex_ in range(NUM_HEXES):  # the colonies of a beaten France, one unit to a hex (16.1.1)
        land, area = board.hexes[hex_], state.areas[board.hexes[hex_].area]
        ours = area.dependent and area.country == state.counters[frame.unit].nation
        if ours and (land.city or land.port != 0) and not has_nation(state, hex_, area.country):
            _accept(state, work, frame.faction, hex_, True)


@kernel
def do_location(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    cause = Cause.REPATRIATION if state.counters[frame.unit].place == INTERNED else Cause.REPLACEMENT
    put(
        board,
        state,
        work,
        frame.unit,
        action - FIRST_PLACE,
        0,
        Cause.CONQUEST if frame.mode == Mode.COLONIES else cause,
    )
    finish(state)
