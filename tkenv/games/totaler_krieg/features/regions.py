"""The map in regions: what stands in each, what could get there, and what has been won or lost there.

All is from the Axis's side, and worth is counted in ground steps.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.regions import Picture, Shelf, Watch, begin_picture, is_due
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import members
from tkenv.jit.kernels import Floats, FloatTable, Int32s, Int64s, kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import F32, I8, I16, NONE, Record, array, record

from ..fast.supply import begin_supply_cache, end_supply_cache, is_supplied
from ..grid import GRID
from ..rules.board import Board, Field
from ..rules.geography import controller, in_enemy_zoc, is_under_policy
from ..rules.numbering import MAX_COUNTERS, NOWHERE, NUM_FACTIONS, NUM_HEXES, NUM_PLACES, POOL
from ..rules.state import Scratch, State, stack
from ..rules.terms import AXIS, SOVIET, WESTERN, Hexside, Kind, MarkerKind, Segment, Status, Weather
from .goals import awaits_occupation, needs_garrison, worth_of
from .tables import MAX_TOWNS, FeatureTables
from .theatre_distances import QUEUE, Flood

SIZE = 3  # a region is this many hexes wide and high
_WIDTH, _HEIGHT = len(GRID.columns), len(GRID.rows)
ACROSS, DOWN = -(-_WIDTH // SIZE), -(-_HEIGHT // SIZE)
NUM_REGIONS = ACROSS * DOWN
TURN, TURNS_AHEAD = 5, 3  # the movement points of a turn, and the turns for which the way is followed
ATTACK_WORTH, SUPPLY_WORTH = 0.3, 0.3  # of an attack factor, and of a step's being in supply
SCALE = 0.1  # of the gains, to bring them near 1


class Stage(IntEnum):
    """The parts of a faction turn."""

    POLITICS = 0
    PREPARATION = auto()
    MOVEMENT = auto()
    COMBAT = auto()
    RESERVES = auto()  # and the conditional events


class Sum(IntEnum):
    """What one side has in a region."""

    STEPS = 0
    ATTACK = auto()
    DEFENCE = auto()
    ARMOR = auto()
    HQS = auto()
    AIR = auto()
    BLITZES = auto()
    DORMANT = auto()  # steps that a Policy binds, which count for nothing else
    UNSUPPLIED = auto()
    IN_CONTACT = auto()
    STACKS_IN_CONTACT = auto()
    HEMMED_IN = auto()  # steps with one retreat or none
    SURROUNDED = auto()
    OUTNUMBERED = auto()  # steps, by the odds that the enemies beside them could bring
    OUTFLANKED = auto()  # steps, by the neighbouring hexes that the enemy could reach in a turn
    HELD = auto()  # the worth of its Cities and objectives
    BESIEGED = auto()  # that worth, by the odds against its garrisons
    OPEN_IN_ONE = auto()  # that worth, if it has no garrison and the enemy could be there in a turn
    OPEN_IN_TWO = auto()
    OPEN_IN_THREE = auto()


_SUMS, _BOTH = len(Sum), 2 * len(Sum)
_WHOLE = (
    *(f"{name}_phasing" for name in ("axis", "western", "soviet")),
    *(stage.name.lower() for stage in Stage),
    "mud", "storms_or_snow", "clear_next", "time_used", "western_beachhead", "axis_beachhead", "west",
    "axis_steps_afar", "allied_steps_afar", "axis_steps", "allied_steps",
)  # fmt: skip
_STAGES = len(Stage)
REGION_FEATURE_NAMES = (
    *(
        f"{side}_{each.name.lower()}_{where}"
        for where in ("here", "near")
        for side in ("axis", "allied")
        for each in Sum
    ),
    *_WHOLE,
)


@record
class Memory(Record):
    """One game as it was in its last picture."""

    stage: I8
    holders: Annotated[list[float], array(F32, MAX_TOWNS)]  # 1 for the Axis, -1 for the Allies
    worths: Annotated[list[float], array(F32, MAX_TOWNS)]
    places: Annotated[list[int], array(I16, MAX_COUNTERS)]
    strengths: Annotated[list[float], array(F32, MAX_COUNTERS)]
    shortages: Annotated[list[float], array(F32, MAX_COUNTERS)]


@record
class RegionTotals(Record):
    sums: Annotated[list[float], array(F32, (NUM_REGIONS + 1) * _BOTH)]  # the last region is all that is off the map
    arrivals: Annotated[list[Field], array(Field, 2)]  # by side, in movement points
    odds: Annotated[list[float], array(F32, NUM_PLACES)]  # against the stack there
    supplied: Annotated[list[int], array(I8, MAX_COUNTERS)]
    flood: Flood
    scratch: Scratch


@cache
def centres() -> NDArray[np.float32]:
    """Of the regions, in axial coordinates."""
    hexes, regions = np.array([GRID.axial(hex_) for hex_ in range(NUM_HEXES)]), np.arange(NUM_HEXES)
    regions = regions // _WIDTH // SIZE * ACROSS + regions % _WIDTH // SIZE
    return np.array([hexes[regions == region].mean(0) for region in range(NUM_REGIONS)], np.float32)


@kernel
def region_of(place: int) -> int:
    return place // _WIDTH // SIZE * ACROSS + place % _WIDTH // SIZE if place < NUM_HEXES else NUM_REGIONS


@kernel
def _stage_of(segment: int) -> int:
    later = (segment >= Segment.BLITZ_COMBAT) + (segment >= Segment.RESERVE_MOVEMENT)
    return (segment >= Segment.SUPPORT) + (segment >= Segment.OPERATIONAL_MOVEMENT) + later


@kernel
def _add(totals: RegionTotals, place: int, faction: int, column: int, amount: float) -> None:
    totals.sums[region_of(place) * _BOTH + (faction != AXIS) * _SUMS + column] += amount


@kernel
def _holds_foe(state: State, faction: int, hex_: int) -> bool:
    cell = state.cells[hex_]
    if cell.first == NONE or (cell.ground_faction == AXIS) == (faction == AXIS):
        return False
    return not is_under_policy(state, state.counters[cell.first].nation)


@kernel
def _measure_arrivals(board: Board, tables: FeatureTables, state: State, totals: RegionTotals, faction: int) -> None:
    """How soon a side could be in each hex. Entering a zone of control ends a turn."""
    costs, flood = totals.arrivals[int(faction != AXIS)].at, totals.flood
    for place in range(NUM_PLACES):
        costs[place] = TURN * TURNS_AHEAD + 1
    head = tail = 0
    for friend in range(WESTERN * (faction != AXIS), 1 if faction == AXIS else NUM_FACTIONS):
        for unit in members(state.armies[friend].fielded):
            counter = state.counters[unit]
            able = counter.place < NUM_HEXES and counter.movement > 0 and not is_under_policy(state, counter.nation)
            if able and costs[counter.place] > 0:
                costs[counter.place], flood.queue[tail] = 0, counter.place
                tail += 1
    while head < tail:
        here = flood.queue[head & QUEUE - 1]
        head += 1
        strides = tables.strides[here]
        for direction in range(DIRECTIONS):
            there, cost = strides.to[direction], costs[here] + strides.cost[direction]
            if cost < costs[there]:
                if in_enemy_zoc(state, faction, there):
                    cost = (cost + TURN - 1) // TURN * TURN
                open_ = state.cells[there].first == NONE and state.areas[board.areas.at[there]].status != Status.NEUTRAL
                if open_ and cost < costs[there]:
                    costs[there], flood.queue[tail & QUEUE - 1] = cost, there
                    tail += 1


@kernel
def _add_stack(board: Board, state: State, totals: RegionTotals, hex_: int) -> None:
    """What threatens the stack in a hex."""
    faction, steps, defence, attack, exits, exposed = state.cells[hex_].ground_faction, 0, 0, 0, 0, 0
    theirs = totals.arrivals[int(faction == AXIS)].at
    for unit in stack(state, hex_):
        steps, defence = steps + state.counters[unit].steps, defence + state.counters[unit].defence
    for side in board.hexes[hex_].sides:
        if side.kind != Hexside.SEA and state.areas[side.area].status != Status.NEUTRAL:
            holder = state.cells[side.to].ground_faction
            exits += holder == faction or (holder == NONE and not in_enemy_zoc(state, faction, side.to))
            exposed += theirs[side.to] <= TURN
            if _holds_foe(state, faction, side.to):
                for unit in stack(state, side.to):
                    attack += state.counters[unit].attack
    totals.odds[hex_] = min(attack / (max(defence, 1) * (1 + board.hexes[hex_].shift / 2)), 6.0) / 3
    _add(totals, hex_, faction, Sum.OUTFLANKED, steps * (exposed / 6) ** 2 / 3)
    if attack > 0:
        _add(totals, hex_, faction, Sum.IN_CONTACT, steps / 8)
        _add(totals, hex_, faction, Sum.STACKS_IN_CONTACT, 1 / 4)
        _add(totals, hex_, faction, Sum.HEMMED_IN, steps * (exits <= 1) / 4)
        _add(totals, hex_, faction, Sum.SURROUNDED, steps * (exits == 0) / 4)
        _add(totals, hex_, faction, Sum.OUTNUMBERED, min(steps, 2) * totals.odds[hex_] / 3)


@kernel
def _add_units(board: Board, state: State, totals: RegionTotals, faction: int) -> None:
    for majors in (True, False):  # apart, so that each series of traces is a long one
        for unit in members(state.armies[faction].fielded):
            if board.countries[state.counters[unit].nation].major == majors:
                totals.supplied[unit] = is_supplied(board, state, totals.scratch, unit)
    for unit in members(state.armies[faction].fielded):
        counter = state.counters[unit]
        place = counter.place
        if is_under_policy(state, counter.nation):
            _add(totals, place, faction, Sum.DORMANT, counter.steps / 10)
            continue
        _add(totals, place, faction, Sum.STEPS, counter.steps / 10)
        _add(totals, place, faction, Sum.ATTACK, counter.attack / 16)
        _add(totals, place, faction, Sum.DEFENCE, counter.defence / 16)
        _add(totals, place, faction, Sum.ARMOR, counter.attack * (counter.kind == Kind.ARMOR) / 8)
        _add(totals, place, faction, Sum.HQS, (counter.kind == Kind.HQ) / 2)
        _add(totals, place, faction, Sum.UNSUPPLIED, counter.steps * (1 - totals.supplied[unit]) / 4)
        if place < NUM_HEXES and state.cells[place].first == unit:
            _add_stack(board, state, totals, place)


@kernel
def _add_support(board: Board, state: State, totals: RegionTotals) -> None:
    for index in range(board.supports.count):
        counter = state.counters[board.supports.units[index]]
        if counter.place < NUM_HEXES and Kind.AIR <= counter.kind <= Kind.CV_STRIKE:
            _add(totals, counter.place, counter.faction, Sum.AIR, 0.5)
    for index in range(state.num_markers):
        marker = state.markers[index]
        _add(totals, marker.hex, marker.faction, Sum.BLITZES, 0.5 if marker.kind == MarkerKind.BLITZ else -0.5)


@kernel
def _add_towns(
    board: Board, tables: FeatureTables, state: State, totals: RegionTotals, memory: Memory, gains: Floats
) -> None:
    """A town that is held without the garrison that its rising or its conquest turns on counts for neither side."""
    for index in range(tables.num_towns):
        hex_, worth = tables.towns[index].hex, worth_of(board, tables, state, index)
        holder, cell, share = controller(board, state, hex_), state.cells[hex_], 0.0
        if holder != NONE and state.areas[board.areas.at[hex_]].status != Status.NEUTRAL:
            share = 1.0 if holder == AXIS else -1.0
            if cell.first == NONE:
                weak = cell.marker == NONE and needs_garrison(board, state, holder, hex_)
                share *= 0.0 if weak or awaits_occupation(board, state, holder, hex_) else 1.0
                soon = totals.arrivals[int(holder == AXIS)].at[hex_]
                if soon <= TURN * TURNS_AHEAD:
                    _add(totals, hex_, holder, Sum.OPEN_IN_ONE + max(soon - 1, 0) // TURN, worth / 4)
            else:
                _add(totals, hex_, holder, Sum.BESIEGED, worth * totals.odds[hex_] / 4)
            _add(totals, hex_, holder, Sum.HELD, worth / 8)
        if memory.stage != NONE and memory.stage != Stage.POLITICS:
            gains[region_of(hex_)] += SCALE * max(worth, memory.worths[index]) * (share - memory.holders[index]) / 2
        memory.holders[index], memory.worths[index] = share, worth


@kernel
def _add_losses(board: Board, state: State, totals: RegionTotals, memory: Memory, gains: Floats) -> None:
    """Units that come and go by politics are nobody's doing on the map, and do not count."""
    fought = Stage.PREPARATION <= memory.stage <= Stage.COMBAT
    for unit in range(board.num_counters):
        counter, before = state.counters[unit], memory.places[unit]
        fielded = counter.place < POOL and counter.steps > 0
        if not (fielded or memory.strengths[unit] != 0):
            continue
        sign = (1 if counter.faction == AXIS else -1) * fielded
        strength = sign * (counter.steps + ATTACK_WORTH * counter.attack)
        shortage = sign * SUPPLY_WORTH * counter.steps * (1 - totals.supplied[unit])
        stayed = memory.stage != NONE and fielded and memory.strengths[unit] != 0
        gain = (strength - memory.strengths[unit]) * fought - (shortage - memory.shortages[unit]) * (fought or stayed)
        region = region_of(counter.place if counter.place < NUM_HEXES else before)
        if region < NUM_REGIONS:
            gains[region] += SCALE * gain
        memory.places[unit], memory.strengths[unit], memory.shortages[unit] = counter.place, strength, shortage


@kernel
def _charge_for_supply(state: State, totals: RegionTotals, shelf: Shelf, gains: Floats) -> None:
    charge = -shelf.charges[0] if state.phasing == AXIS else shelf.charges[1]
    for unit in members(state.armies[state.phasing].fielded):
        counter = state.counters[unit]
        if counter.place < NUM_HEXES and not totals.supplied[unit]:
            gains[region_of(counter.place)] += SCALE * charge * counter.steps


@kernel
def _write_sums(totals: RegionTotals, region: int, row: Floats) -> bool:
    """Returns whether anything could happen there soon."""
    down, across, sums = region // ACROSS, region % ACROSS, totals.sums
    for column in range(_BOTH):
        row[column], row[_BOTH + column] = sums[region * _BOTH + column], 0
    for other_down in range(max(down - 1, 0), min(down + 2, DOWN)):
        for other_across in range(max(across - 1, 0), min(across + 2, ACROSS)):
            start = (other_down * ACROSS + other_across) * _BOTH
            for column in range(_BOTH):
                row[_BOTH + column] += sums[start + column] / 3
    here = row[Sum.STEPS.value] + row[_SUMS + Sum.STEPS] + row[Sum.HELD.value] + row[_SUMS + Sum.HELD]
    axis, allied = row[_BOTH + Sum.STEPS], row[_BOTH + _SUMS + Sum.STEPS]
    stakes = axis * (allied + row[_SUMS + Sum.HELD]) + allied * row[Sum.HELD.value]
    return bool(stakes > 0 and (here > 0 or axis * allied > 0))


@kernel
def _write_whole(board: Board, state: State, totals: RegionTotals, region: int, row: Floats) -> None:
    down, across = region // ACROSS, region % ACROSS
    for column in range(len(row)):
        row[column] = 0
    row[state.phasing], row[NUM_FACTIONS + _stage_of(state.segment)] = 1, 1
    middle = min(down * SIZE + SIZE // 2, _HEIGHT - 1) * _WIDTH + min(across * SIZE + SIZE // 2, _WIDTH - 1)
    climate, rest = board.hexes[middle].weather_area, row[NUM_FACTIONS + _STAGES :]
    weather = board.turns[state.turn].weather[climate]
    rest[0], rest[1] = weather == Weather.MUD, weather > Weather.MUD
    rest[2] = board.turns[min(state.turn + 1, board.last_turn)].weather[climate] == Weather.CLEAR
    rest[3] = state.turn / max(board.last_turn, 1)
    rest[4] = state.shores[WESTERN].hex != NOWHERE and region_of(state.shores[WESTERN].hex) == region
    rest[5] = state.shores[AXIS].hex != NOWHERE and region_of(state.shores[AXIS].hex) == region
    rest[6] = 1 - 2 * across / ACROSS
    for other_down in range(max(down - 2, 0), min(down + 3, DOWN)):
        for other_across in range(max(across - 2, 0), min(across + 3, ACROSS)):
            start = (other_down * ACROSS + other_across) * _BOTH
            rest[7] += totals.sums[start + Sum.STEPS] / 6
            rest[8] += totals.sums[start + _SUMS + Sum.STEPS] / 6
    rest[9], rest[10] = state.armies[AXIS].steps / 150, (state.armies[WESTERN].steps + state.armies[SOVIET].steps) / 150


@kernel
def watch_games(
    board: Board,
    tables: FeatureTables,
    states: Sequence[State],
    memories: Sequence[Memory],
    totals: RegionTotals,
    which: Int64s,
    shelf: Shelf,
    watches: Sequence[Watch],
    pictures: Sequence[Picture],
    rows: FloatTable,
    regions: Int32s,
    gains: FloatTable,
) -> None:
    """Take a picture of each of these games that has come to another part of a turn."""
    for slot in which:
        state, memory = states[slot], memories[slot]
        stage = _stage_of(state.segment)
        if not is_due(shelf, watches[slot], state.faction_turn * _STAGES + stage):
            continue
        if watches[slot].pictures == 0:
            wipe(memory)
            memory.stage = NONE
        picture = begin_picture(shelf, watches[slot], pictures, gains, slot, state.faction_turn)
        for index in range((NUM_REGIONS + 1) * _BOTH):
            totals.sums[index] = 0
        _measure_arrivals(board, tables, state, totals, AXIS)
        _measure_arrivals(board, tables, state, totals, SOVIET)
        begin_supply_cache(totals.scratch)
        for faction in range(NUM_FACTIONS):
            _add_units(board, state, totals, faction)
        end_supply_cache(totals.scratch)
        _add_support(board, state, totals)
        _add_towns(board, tables, state, totals, memory, gains[picture])
        _add_losses(board, state, totals, memory, gains[picture])
        if stage == Stage.MOVEMENT and memory.stage != stage and memory.stage != NONE:
            _charge_for_supply(state, totals, shelf, gains[picture])
        memory.stage = stage
        for region in range(NUM_REGIONS):
            if _write_sums(totals, region, rows[shelf.rows]):
                _write_whole(board, state, totals, region, rows[shelf.rows][2 * _BOTH :])
                regions[shelf.rows] = picture * NUM_REGIONS + region
                shelf.rows += 1
