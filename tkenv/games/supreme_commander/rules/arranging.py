"""The rest of the Organization Phase: breaking down, Forts, static corps, partisans and disbanding (10.7 to 10.10)."""

from tkenv.engine.agenda import pop, push
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE

from .bases import uses
from .battles import withdraw_paratroops
from .board import Board, has, is_decoy, is_land, is_large, look_up
from .economy import can_spend, pay
from .forming import has_fort
from .lands import FRANCE, MAINLAND_FRANCE, NUM_AREAS, NUM_POWERS, RUSSIA, UK, USSR, VICHY
from .marching import is_garrisoning
from .nations import faction_of, is_friendly, is_major
from .numbering import NOWHERE, NUM_HEXES
from .pieces import STACKING_LIMIT, eliminate, enter, is_static, steps_of, turn_over
from .recipes import find_parts
from .stacking import fits, has_no_limit
from .state import Scratch, State, stack
from .steps import STEPS, add_spot, offer_done, offer_hex, offer_if_new, offer_option, offer_spots, then, then_for
from .terms import AXIS, DIE, Cause, Kind, Mode, Option, Rule, Status, Step

ATTEMPT, UPRISING, ANY = 5, 15, NUM_HEXES


@kernel
def _has_parts(board: Board, state: State, scratch: Scratch, army: int, first: int, count: int) -> bool:
    """Whether the Force Pool has a corps for each of so many steps, from the first on."""
    recipe = board.prints[army].recipe
    for step in range(first, first + count):
        find_parts(board, state, scratch, army, step, False)
        needed = 0
        for other in range(first, step + 1):
            needed += recipe[other] == recipe[step]
        if scratch.spots.count < needed:
            return False
    return True


@kernel
def _may_dissolve(board: Board, state: State, scratch: Scratch, army: int) -> bool:
    return _has_parts(board, state, scratch, army, 0, steps_of(board, state, army))


@kernel
def _may_shed(board: Board, state: State, scratch: Scratch, army: int) -> bool:
    place = state.counters[army].place
    room = state.cells[place].load < STACKING_LIMIT or has_no_limit(place)
    whole = state.counters[army].face == 0 and board.prints[army].steps == 3
    return whole and room and _has_parts(board, state, scratch, army, 2, 1)


@kernel
def _may_break_down(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> bool:
    if not is_large(board, unit) or faction_of(state, unit) != faction:
        return False
    return _may_shed(board, state, scratch, unit) or _may_dissolve(board, state, scratch, unit)


@kernel
def _may_dig_in(board: Board, state: State, faction: int, unit: int) -> bool:
    """18.3"""
    if not board.prints[unit].digs_in or faction_of(state, unit) != faction:
        return False
    for other in stack(state, state.counters[unit].place):
        if is_static(board, state, other):
            return False
    return board.hexes[state.counters[unit].place].area != 0


@large_kernel
def find_fort_sites(board: Board, state: State, scratch: Scratch, fort: int, most: int) -> None:
    """18.4"""
    nation, scratch.spots.count = int(state.counters[fort].nation), 0
    for index in range(board.num_cities):
        hex_ = board.cities[index].hex
        if (
            scratch.spots.count < most
            and is_friendly(state, nation, hex_)
            and not has(state.cells[hex_].units, nation)
            and has(state.relations[nation].enters, board.hexes[hex_].area)
            and not has_fort(board, state, hex_)
            and fits(board, state, fort, hex_)
        ):
            add_spot(scratch, hex_)
    for unit in members(state.troops):
        hex_ = state.counters[unit].place
        if (
            scratch.spots.count < most
            and state.counters[unit].nation == nation
            and board.hexes[hex_].area
            and not has_fort(board, state, hex_)
            and fits(board, state, fort, hex_)
        ):
            add_spot(scratch, hex_)


@kernel
def spare_counter(board: Board, state: State, power: int, kind: int) -> int:
    """One of that kind in its Force Pool, if it can pay; or NONE."""
    for unit in members(state.pools[power]):
        if board.prints[unit].kind == kind and can_spend(state, power) and is_major(state, power):
            return unit
    return NONE


@kernel
def _partisan_areas(state: State, power: int) -> int:
    """18.1, 18.2"""
    if power == USSR:
        return 1 << RUSSIA
    areas = 0
    for area in range(1, NUM_AREAS):
        number = state.areas[area].owner
        owner = state.nations[number]
        fallen = owner.status == Status.CONQUERED and (owner.patron == UK or owner.patron == FRANCE)
        collaborating = number == VICHY and owner.status == Status.ALLY and owner.faction == AXIS
        areas |= ((fallen and state.areas[area].home) or (collaborating and has(MAINLAND_FRANCE, area))) << area
    return areas & state.relations[power].enters


@kernel
def _ready_partisan(board: Board, state: State, faction: int) -> int:
    for power in (UK, USSR):
        if (
            state.nations[power].faction == faction
            and state.relations[power].foes
            and not has(state.notes.partisans, power)
        ):
            unit = spare_counter(board, state, power, Kind.PARTISAN)
            areas = 0 if unit == NONE else _partisan_areas(state, power)
            for hex_ in range(NUM_HEXES if areas else 0):
                if has(areas, board.hexes[hex_].area) and fits(board, state, unit, hex_):
                    return unit
    return NONE


@kernel
def _offer_forts(board: Board, state: State, scratch: Scratch, faction: int, as_option: bool) -> None:
    for power in range(1, NUM_POWERS):
        fort = spare_counter(board, state, power, Kind.FORT) if state.nations[power].faction == faction else NONE
        if fort != NONE:
            find_fort_sites(board, state, scratch, fort, 1)
            if scratch.spots.count and as_option:
                offer_option(scratch, Option.BUILD_FORT)
            elif scratch.spots.count:
                offer_if_new(board, state, scratch, fort)


@kernel
def _may_disband(board: Board, state: State, faction: int, unit: int) -> bool:
    return faction_of(state, unit) == faction and not (is_decoy(board, unit) or is_garrisoning(board, state, unit))


@kernel
def offer_to_disband(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """Only while there is such a unit, or the choice would lead back to itself for ever (10.10)."""
    for roster in (state.troops, state.guns, state.planes, state.ships):
        for unit in members(roster):
            if _may_disband(board, state, faction, unit):
                offer_option(scratch, Option.DISBAND)
                return


@kernel
def offer_arrangements(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    breaks, digs = False, has(state.notes.dug_in, faction)
    for unit in members(state.troops):
        if faction_of(state, unit) == faction:
            if not breaks and _may_break_down(board, state, scratch, faction, unit):
                offer_option(scratch, Option.BREAK_DOWN)
                breaks = True
            if not digs and _may_dig_in(board, state, faction, unit):
                offer_option(scratch, Option.DIG_IN)
                digs = True
    offer_to_disband(board, state, scratch, faction)
    _offer_forts(board, state, scratch, faction, True)
    if _ready_partisan(board, state, faction) != NONE:
        offer_option(scratch, Option.PARTISANS)
    offer_done(scratch)


@kernel
def arrange(board: Board, state: State, faction: int, action: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    elif action == Option.BREAK_DOWN:
        then(state, Step.BREAK_DOWN, faction)
    elif action == Option.DIG_IN:
        then(state, Step.DIG_IN, faction)
    elif action == Option.BUILD_FORT:
        then(state, Step.BUILD_FORT, faction)
    elif action == Option.PARTISANS:
        then_for(state, Step.PARTISANS, faction, _ready_partisan(board, state, faction))
    else:
        then(state, Step.DISBAND, faction)


STEPS.decision(Step.ARRANGE, offer_arrangements, arrange)
STEPS.words(
    Step.ARRANGE,
    "You may rearrange your forces (10.7 to 10.10).",
    done="End the Organization Phase",
    break_down="Break down an army or HQ",
    dig_in="Make a corps static",
    build_fort="Buy a Fort",
    partisans="Try to raise partisans",
    disband="Eliminate a unit",
)


@kernel
def offer_breakdowns(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.troops):
        if _may_break_down(board, state, scratch, faction, unit):
            offer_if_new(board, state, scratch, unit)


@kernel
def choose_breakdown(state: State, faction: int, picked: int) -> None:
    then_for(state, Step.SPLIT, faction, picked)


@kernel
def offer_splits(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    if _may_shed(board, state, scratch, unit):
        offer_option(scratch, Option.ONE_STEP)
    if _may_dissolve(board, state, scratch, unit):
        offer_option(scratch, Option.ALL)


@kernel
def split(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int) -> None:
    if action == Option.ONE_STEP:
        turn_over(board, state, scratch, unit, 1, Cause.DISPLAY)
        push(state.agenda, Step.REMNANT, faction, unit, NOWHERE, 2, Mode.PLAIN)
    else:
        last = steps_of(board, state, unit) - 1
        push(state.agenda, Step.REMNANT, faction, unit, NOWHERE, last, Mode.LAST_STEP)
        for step in range(last - 1, -1, -1):
            push(state.agenda, Step.REMNANT, faction, unit, NOWHERE, step, Mode.PLAIN)


STEPS.decision(Step.BREAK_DOWN, offer_breakdowns, choose_breakdown, once=True)
STEPS.words(Step.BREAK_DOWN, "Choose the unit to break down (10.7).", unit="Break down {picked}")
STEPS.decision(Step.SPLIT, offer_splits, split, once=True, about_unit=True)
STEPS.words(Step.SPLIT, "Break down {unit} (10.7).", one_step="Take out one corps", all="Turn it all into corps")


@kernel
def offer_diggers(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.troops):
        if _may_dig_in(board, state, faction, unit):
            offer_if_new(board, state, scratch, unit)


@kernel
def dig_in(board: Board, state: State, scratch: Scratch, faction: int, picked: int) -> None:
    state.notes.dug_in |= 1 << faction
    turn_over(board, state, scratch, picked, 1, Cause.DIGGING_IN)


STEPS.decision(Step.DIG_IN, offer_diggers, dig_in, once=True)
STEPS.words(Step.DIG_IN, "A static corps has a strength of 2, and cannot move (18.3).", unit="Make {picked} static")


@kernel
def offer_fort_sites(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> None:
    """First the Fort, and then its hex."""
    if unit == NONE:
        _offer_forts(board, state, scratch, faction, False)
    else:
        find_fort_sites(board, state, scratch, unit, ANY)
        offer_spots(scratch)


@kernel
def build_fort(board: Board, state: State, scratch: Scratch, faction: int, unit: int, picked: int) -> None:
    if unit == NONE:
        then_for(state, Step.BUILD_FORT, faction, picked)
    else:
        pay(state, state.counters[unit].nation, board.charts.prices[board.prints[unit].kind].base)
        state.counters[unit].face = uses(board, Rule.FORT_CONSTRUCTION)
        enter(board, state, scratch, unit, picked, Cause.FORMATION)


STEPS.decision(Step.BUILD_FORT, offer_fort_sites, build_fort, once=True)
STEPS.words(Step.BUILD_FORT, "Buy a Fort (10.8.1).", unit="Buy {picked}", hex="Build it in {picked}")


@kernel
def partisan_column(board: Board, state: State, nation: int, hex_: int) -> int:
    enemies = 0
    for edge in board.hexes[hex_].sides:
        if is_land(edge) and state.cells[edge.to].units & state.relations[nation].foes:
            enemies += state.cells[edge.to].count
    return enemies


@kernel
def offer_uprisings(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    areas = _partisan_areas(state, state.counters[unit].nation)
    for hex_ in range(NUM_HEXES):
        if has(areas, board.hexes[hex_].area) and fits(board, state, unit, hex_):
            offer_hex(scratch, hex_)


@kernel
def raise_partisans(board: Board, state: State, scratch: Scratch, faction: int, unit: int, hex_: int) -> None:
    """One that has overdrawn for the attempt still pays for the success."""
    power, die = int(state.counters[unit].nation), roll(state.dice, DIE)
    column = partisan_column(board, state, power, hex_)
    success = look_up(board.charts.partisans, column, die)
    state.notes.partisans |= 1 << power
    note(scratch.log, Cause.PARTISANS, column, power, hex_, die, success)
    pay(state, power, ATTEMPT + UPRISING * success)
    if success:
        enter(board, state, scratch, unit, hex_, Cause.ARRIVAL)
        then(state, Step.UPKEEP, faction)


STEPS.decision(Step.PARTISANS, offer_uprisings, raise_partisans, once=True, about_unit=True)
STEPS.words(Step.PARTISANS, "The attempt costs 5 MSP, and success 15 more (18.1).", hex="Rise in {picked}")


@kernel
def offer_disbanding(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for roster in (state.troops, state.guns, state.planes, state.ships):
        for unit in members(roster):
            if _may_disband(board, state, faction, unit):
                offer_if_new(board, state, scratch, unit)


@kernel
def disband(board: Board, state: State, scratch: Scratch, picked: int) -> None:
    if board.prints[picked].kind == Kind.AIRBORNE_CORPS and state.counters[picked].face:
        withdraw_paratroops(board, state, scratch, picked)
    else:
        eliminate(board, state, scratch, picked, Cause.DISBANDING)


STEPS.decision(Step.DISBAND, offer_disbanding, disband, once=True)
STEPS.words(Step.DISBAND, "Choose the unit to eliminate (10.10).", unit="Eliminate {picked}")
