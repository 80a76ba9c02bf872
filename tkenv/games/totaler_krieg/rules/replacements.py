"""Logistics markers and replacements (1.2.1, 1.3)."""

from tkenv.engine.agenda import Frame
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied, is_supplied_from_box, is_supplied_overland, trace
from .board import Board
from .geography import controller, find_token, has_enemy_piece, in_home_country, is_enemy, is_neutral
from .numbering import INTERNED, MAX_BOXES, NOWHERE, NUM_HEXES
from .pieces import has_nation, is_available, is_of, put, remove
from .state import Scratch, State
from .steps import STEPS, ask, ask_about, finish, offer_counter, offer_option, offer_place
from .terms import AXIS, FIRST_COUNTER, FIRST_PLACE, SOVIET, WESTERN, Cause, Kind, Mode, Option, Status, Step, Token


@kernel
def _has_line_home(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Supply as the rules for Logistics markers want it: overland, except for the West."""
    if state.counters[unit].faction == WESTERN:
        return is_supplied(board, state, scratch, unit)
    return is_supplied_overland(board, state, scratch, unit)


@kernel
def _draws_replacements(board: Board, state: State, scratch: Scratch, marker: int) -> bool:
    """Whether a Logistics marker is a Replacement Location. A Western one traces to a box or to Britain (1.3.4)."""
    if state.counters[marker].faction != WESTERN:
        return is_supplied_overland(board, state, scratch, marker)
    if is_supplied_from_box(board, state, scratch, marker):
        return True
    britain = board.powers.britain
    return britain != NONE and trace(board, state, scratch, britain, state.counters[marker].place)


@kernel
def _spare_logistics(board: Board, state: State) -> int:
    for index in range(board.logistics.count):
        if is_available(board, state, board.logistics.units[index], state.phasing):
            return board.logistics.units[index]
    return NONE


@kernel
def _offer_logistics_site(board: Board, state: State, scratch: Scratch, hex_: int) -> None:
    marker = state.cells[hex_].marker
    if has_enemy_piece(state, state.phasing, hex_) or is_neutral(board, state, hex_):
        return
    if marker == NONE or state.counters[marker].kind == Kind.DETACHMENT:
        offer_place(scratch, hex_)


@kernel
def offer_logistics(board: Board, state: State, scratch: Scratch) -> None:
    """A hex to place one Logistics marker in, or one to pick up."""
    offer_option(scratch, Option.DONE)
    spare = _spare_logistics(board, state)
    for unit in members(state.in_play):
        counter = state.counters[unit]
        if counter.faction != state.phasing or counter.place >= NUM_HEXES:
            continue
        if counter.kind == Kind.LOGISTICS:
            offer_counter(scratch, unit)
        if spare == NONE or counter.steps == 0 or not is_of(state, unit, state.counters[spare].nation):
            continue
        suitable = counter.kind == Kind.HQ if state.phasing == SOVIET else board.hexes[counter.place].city
        if not suitable or not _has_line_home(board, state, scratch, unit):
            continue
        if state.phasing != SOVIET or board.hexes[counter.place].on_route:
            _offer_logistics_site(board, state, scratch, counter.place)
        for side in board.hexes[counter.place].sides:
            if state.phasing == SOVIET and board.hexes[side.to].on_route:
                _offer_logistics_site(board, state, scratch, side.to)


@kernel
def do_logistics(board: Board, state: State, scratch: Scratch, action: int) -> None:
    finish(state)
    if action >= FIRST_PLACE:
        hex_ = action - FIRST_PLACE
        if state.cells[hex_].marker != NONE:
            remove(board, state, scratch, state.cells[hex_].marker, Cause.DETACHMENT)
        put(board, state, scratch, _spare_logistics(board, state), hex_, 0, Cause.LOGISTICS)
    elif action != Option.DONE:
        remove(board, state, scratch, action - FIRST_COUNTER, Cause.LOGISTICS)


STEPS.decision(Step.LOGISTICS, offer_logistics, do_logistics)
STEPS.words(
    Step.LOGISTICS,
    "Place or pick up one Logistics marker (1.2.1).",
    hex="Place a Logistics marker in {picked}",
    unit="Pick up {picked}",
    done="Leave the markers as they are",
)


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


STEPS.procedure(Step.GRANT_CONDITIONAL, grant_conditional)


@kernel
def _pay_nation(board: Board, state: State, unit: int, country: int, owed: int, spend: bool) -> bool:
    """Whether a country's steps in hand cover what it owes for the unit; `spend` takes them, least flexible first."""
    nation = state.areas[country]
    colonial = min(owed, nation.colonial if board.prints[unit].colonial else 0)
    infantry = min(owed - colonial, nation.infantry if state.counters[unit].kind == Kind.INFANTRY else 0)
    armor = min(owed - colonial - infantry, nation.armor)
    minor = min(owed - colonial - infantry - armor, 0 if board.countries[country].major else state.minor_steps)
    if spend:
        nation.colonial -= colonial
        nation.infantry -= infantry
        nation.armor -= armor
        state.minor_steps -= minor
    return colonial + infantry + armor + minor == owed


@kernel
def _pay(board: Board, state: State, unit: int, spend: bool) -> bool:
    """Whether the steps in hand buy the unit (1.3.3). One of two nations costs a step of each (1.3.3.2)."""
    counter = state.counters[unit]
    if counter.partner == counter.nation:
        return _pay_nation(board, state, unit, counter.nation, board.prints[unit].price, spend)
    paid = _pay_nation(board, state, unit, counter.nation, 1, spend)
    return paid and _pay_nation(board, state, unit, counter.partner, 1, spend)


@kernel
def _is_home(board: Board, state: State, unit: int, hex_: int) -> bool:
    area = state.areas[board.hexes[hex_].area]
    return is_of(state, unit, area.country) & (not area.dependent)


@kernel
def suits_city(board: Board, state: State, unit: int, hex_: int) -> bool:
    printed, counter, area = board.prints[unit], state.counters[unit], state.areas[board.hexes[hex_].area]
    if not printed.colonial:
        return _is_home(board, state, unit, hex_)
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
def _accept(board: Board, state: State, scratch: Scratch, faction: int, place: int, listing: bool) -> bool:
    if has_enemy_piece(state, faction, place) or (
        faction == AXIS and find_token(board, state, place, Token.RED_ARMY) != NONE
    ):
        return False
    if listing:
        offer_place(scratch, place)
    return True


@kernel
def find_locations(board: Board, state: State, scratch: Scratch, unit: int, listing: bool) -> bool:
    """Whether the unit has a Replacement Location (1.3.4). With `listing`, they are all offered."""
    printed, nation, faction = board.prints[unit], state.counters[unit].nation, state.counters[unit].faction
    uses_logistics = board.countries[nation].major and (faction == WESTERN or not printed.colonial)
    found = False
    for index in range(board.cities.count):
        if suits_city(board, state, unit, board.cities.hexes[index]):
            found |= _accept(board, state, scratch, faction, board.cities.hexes[index], listing)
            if found and not listing:
                return True
    for index in range(0 if printed.colonial else board.num_hqs):
        hq = state.counters[board.hqs[index]]
        home = state.areas[board.hexes[hq.place].area].country
        suits = hq.kind == Kind.HQ and _is_home(board, state, unit, hq.place) and is_of(state, board.hqs[index], home)
        if suits and is_supplied(board, state, scratch, board.hqs[index]):
            found |= _accept(board, state, scratch, faction, hq.place, listing)
    for index in range(board.logistics.count if uses_logistics else 0):
        marker = state.counters[board.logistics.units[index]]
        placed = marker.faction == faction and marker.place < NUM_HEXES
        if placed and _draws_replacements(board, state, scratch, board.logistics.units[index]):
            found |= _accept(board, state, scratch, faction, marker.place, listing)
    for index in range(0 if printed.colonial or board.countries[nation].major else board.rarities.count):
        base = state.counters[board.rarities.units[index]]
        if base.kind == Kind.PARTISAN_BASE and base.faction == faction and _is_home(board, state, unit, base.place):
            found |= _accept(board, state, scratch, faction, base.place, listing)
    for index in range(MAX_BOXES):
        if is_of(state, unit, board.boxes[index].country) or printed.enters_boxes >> index & 1:
            found |= _accept(board, state, scratch, faction, NUM_HEXES + index, listing)
    return found


@kernel
def offer_replacements(board: Board, state: State, scratch: Scratch) -> None:
    faction = state.agenda.frames[state.agenda.depth - 1].faction
    offer_option(scratch, Option.DONE)
    for unit in members(state.armies[faction].pooled):
        counter = state.counters[unit]
        if counter.steps != 1 or (counter.kind != Kind.INFANTRY and counter.kind != Kind.ARMOR):
            continue
        if board.prints[unit].garrison or not is_available(board, state, unit, faction):
            continue
        active = state.areas[counter.nation].status == Status.ACTIVE
        if active and _pay(board, state, unit, False) and find_locations(board, state, scratch, unit, False):
            offer_counter(scratch, unit)


@kernel
def do_replacement(board: Board, state: State, action: int) -> None:
    faction = state.agenda.frames[state.agenda.depth - 1].faction
    if action != Option.DONE:
        _pay(board, state, action - FIRST_COUNTER, True)
        ask_about(state, Step.PLACE_REPLACEMENT, faction, action - FIRST_COUNTER, NOWHERE)
        return
    finish(state)
    state.minor_steps = 0
    for index in range(board.num_areas):
        area = state.areas[index]
        if not is_enemy(area.faction, faction):
            area.infantry = area.armor = area.colonial = 0


STEPS.decision(Step.TAKE_REPLACEMENT, offer_replacements, do_replacement)
STEPS.words(
    Step.TAKE_REPLACEMENT,
    "Choose a unit to take as a replacement (1.3.3).",
    unit="Take {picked}",
    done="Give up the remaining replacements",
)


@kernel
def offer_locations(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    if frame.mode == Mode.USUAL:
        find_locations(board, state, scratch, frame.unit, True)
        return
    for hex_ in range(NUM_HEXES):  # the colonies of a beaten France, one unit to a hex (16.1.1)
        land, area = board.hexes[hex_], state.areas[board.hexes[hex_].area]
        ours = area.dependent and area.country == state.counters[frame.unit].nation
        if ours and (land.city or land.port != 0) and not has_nation(state, hex_, area.country):
            _accept(board, state, scratch, frame.faction, hex_, True)


@kernel
def do_location(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    cause = Cause.REPATRIATION if state.counters[frame.unit].place == INTERNED else Cause.REPLACEMENT
    if frame.mode == Mode.COLONIES:
        cause = Cause.CONQUEST
    put(board, state, scratch, frame.unit, action - FIRST_PLACE, 0, cause)
    finish(state)


STEPS.decision(Step.PLACE_REPLACEMENT, offer_locations, do_location, about_unit=True)
STEPS.words(Step.PLACE_REPLACEMENT, "Choose where {unit} enters the map (1.3.4).", hex="Place {unit} in {picked}")
