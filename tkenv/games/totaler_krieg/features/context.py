"""What is worked out once for a decision and shared by its rows: who moves, the objectives, and nearby enemy stacks."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, I8, I16, I64, NONE, Flag, Record, array, record
from tkenv.jit.sums import SUM_LANES, faded_sum

from ..rules.board import RING_ENDS, Board, CounterList
from ..rules.border import Border, Garrisons
from ..rules.combat import retreat_sides
from ..rules.geography import distance, is_blitz_enabled, weather_at
from ..rules.numbering import NOWHERE, NUM_COLUMNS, NUM_HEXES, NUM_PLACES
from ..rules.odds import (
    HQ_RANGE,
    air_spot,
    air_spots,
    assess_defence,
    defender_shifts,
    in_support_range,
    shifted_column,
)
from ..rules.state import Scratch, State, stack
from ..rules.terms import AXIS, Hexside, Kind, Segment, Weather
from .fronts import Forces, appeal
from .sites import Sites, axis_holds, review_sites
from .snapshot import Changes
from .tables import FAR, MAX_SITES, FeatureTables, Yield
from .theatre_distances import Flood
from .theatres import NUM_THEATRES
from .threats import ThreatMap

NO_HEXSIDE = 9


@record
class Target(Record):
    """An enemy stack, and the attack that we could make on it."""

    decision: I64  # for which it was last worked out
    attack: I16  # of adjacent units and an HQ in range
    coming: I16  # of units nearby that have yet to move
    defence: I16
    steps: I16
    shift: I8  # net, without armor or hexside
    hexside: I8  # the least shift among the adjacent units' hexsides
    exits: I8  # its retreats, one bit for each direction
    manned: I8  # the hexes beside it that hold units, likewise
    idle_column: I8  # without the carried unit
    has_armor: Flag
    has_hq: Flag
    anchored: Flag
    bad_weather: Flag


@record
class DecisionContext(Record):
    decision: I64
    faction: I8
    # The counters that would arrive in the hex. They are off the board while their rows are written.
    unit: I16  # one of them, or NONE
    origin: I16
    units: I16
    steps: I16
    attack: I16
    defence: I16
    anchored: Flag
    mover: I16  # the unit that has been lifted off the board, or NONE
    hqs_listed: I64  # the decision for which they last were
    our_hqs: CounterList  # on the map
    their_hqs: CounterList
    sites: Sites
    held: Annotated[list[int], array(I8, MAX_SITES)]  # by the Axis, without the mover
    wanted: Annotated[list[float], array(F32, MAX_SITES)]
    guarded: Annotated[list[float], array(F32, MAX_SITES)]
    unwanted: Annotated[list[int], array(I8, MAX_SITES)]  # 0, or a bit that makes any distance too far
    origin_goal_distance: F32
    origin_goal_pull: F32
    origin_home_pull: F32
    origin_appeal: F32
    sees_fronts: Flag  # the decision is about where to go in a campaign
    may_sail: Flag
    forces: Forces
    steps_in: Annotated[NDArray[np.float32], array(F32, 2 * NUM_THEATRES)]  # by side and theatre
    shares: Annotated[NDArray[np.float32], array(F32, NUM_THEATRES)]  # room for a `ByTheatre`
    changes: Changes
    flood: Flood
    border: Border
    garrisons: Garrisons
    targets: Annotated[list[Target], array(Target, NUM_PLACES)]


@kernel
def note_sites(board: Board, tables: FeatureTables, state: State, context: DecisionContext) -> None:
    """The first thing to do for a position."""
    review_sites(board, tables, state, context.sites)
    for index in range(MAX_SITES):
        context.held[index] = context.sites.held[index]


@kernel
def pulls(tables: FeatureTables, context: DecisionContext, hex_: int) -> tuple[float, float, float]:
    """The distance to the nearest wanted objective, and the pulls of those wanted and those guarded."""
    bearings = tables.bearings[hex_]
    nearest, goal, home = np.int8(FAR), np.float32(0), np.float32(0)
    for start in range(0, tables.num_lanes, SUM_LANES):
        goal += faded_sum(context.wanted, bearings.distance, start, 2)
        home += faded_sum(context.guarded, bearings.distance, start, 2)
    for index in range(tables.num_lanes):  # in narrow types, so that the loop is a few vector instructions
        nearest = min(nearest, np.int8(bearings.distance[index] | context.unwanted[index]))
    return float(nearest), float(goal), float(home)


@kernel
def focus(
    board: Board,
    tables: FeatureTables,
    state: State,
    threats: ThreatMap,
    context: DecisionContext,
    faction: int,
    origin: int,
    mover: int,
) -> None:
    """Start on a decision about counters that come from `origin`. It may be NOWHERE, and `mover` NONE."""
    context.decision += 1
    context.faction = faction
    context.origin = origin
    context.unit = NONE
    context.units = context.steps = context.attack = context.defence = 0
    context.anchored = False
    if context.sees_fronts:
        context.origin_appeal = appeal(threats.fronts, context.forces, faction, origin, context.may_sail)[0]
    context.mover = mover
    if origin < NUM_HEXES and tables.bearings[origin].site != NONE:  # the mover no longer holds it
        context.held[tables.bearings[origin].site] = axis_holds(board, tables, state, tables.bearings[origin].site)
    for index in range(tables.num_lanes):
        points, ours = context.sites.points[index], context.held[index] == (faction == AXIS)
        context.wanted[index] = points - points * ours
        context.guarded[index] = points * ours * threats.urgency[index]
        context.unwanted[index] = 64 * (points == points * ours)
    nearest, goal, home = pulls(tables, context, origin)
    context.origin_goal_distance = nearest
    context.origin_goal_pull = 0.0 if origin == NOWHERE else goal
    context.origin_home_pull = 0.0 if origin == NOWHERE else home


@kernel
def carry(state: State, context: DecisionContext, unit: int) -> None:
    counter = state.counters[unit]
    context.unit = unit
    context.units += 1
    context.steps += counter.steps
    context.attack += counter.attack
    context.defence += counter.defence
    context.anchored |= counter.kind == Kind.HQ


@kernel
def _list_hqs(board: Board, state: State, context: DecisionContext) -> None:
    if context.hqs_listed == context.decision:
        return
    context.hqs_listed, ours, theirs = context.decision, 0, 0
    for index in range(board.num_hqs):
        unit = context.our_hqs.units[ours] = context.their_hqs.units[theirs] = board.hqs[index]
        hq = state.counters[unit]
        ours += (hq.place < NUM_HEXES) & (hq.faction == context.faction) & (unit != context.mover)
        theirs += (hq.place < NUM_HEXES) & (hq.faction != context.faction)
    context.our_hqs.count, context.their_hqs.count = ours, theirs


@kernel
def _count_defenders(board: Board, state: State, scratch: Scratch, context: DecisionContext, hex_: int) -> None:
    target, foe = context.targets[hex_], state.cells[hex_].ground_faction
    target.steps = 0
    target.anchored = False
    for unit in stack(state, hex_):
        counter = state.counters[unit]
        target.steps += counter.steps
        target.anchored |= counter.kind == Kind.HQ or counter.movement == 0
    support = NONE
    _list_hqs(board, state, context)
    for index in range(0 if target.anchored else context.their_hqs.count):
        hq = context.their_hqs.units[index]
        near = (distance(board, state.counters[hq].place, hex_) <= HQ_RANGE) & (state.counters[hq].faction == foe)
        if near and in_support_range(board, state, hq, hex_):
            support = hq
    assess_defence(board, state, scratch, hex_, support)
    target.defence = scratch.odds.defence
    target.shift = -defender_shifts(scratch.odds)
    target.exits = retreat_sides(board, state, foe, hex_, hex_)
    target.bad_weather = weather_at(board, state, hex_) != Weather.CLEAR


@kernel
def _count_attackers(board: Board, state: State, target: Target, faction: int, hex_: int) -> None:
    moving = state.segment <= Segment.OPERATIONAL_MOVEMENT
    friends = manned = 0  # one bit for each hex nearby, found without a branch
    for index in range(RING_ENDS[1]):
        friends |= (state.cells[board.rings[hex_].hexes[index]].ground_faction == faction) << index
    if moving:
        for index in range(RING_ENDS[1], RING_ENDS[2]):
            friends |= (state.cells[board.rings[hex_].hexes[index]].ground_faction == faction) << index
    for index in range(RING_ENDS[0]):
        manned |= (state.cells[board.rings[hex_].hexes[index]].first != NONE) << index
    attack = coming = hq_attack = 0
    target.manned, target.hexside, target.has_armor = manned, NO_HEXSIDE, False
    while friends:
        index = lowest_bit(friends)
        friends &= friends - 1
        near, away = board.rings[hex_].hexes[index], 1 + (index >= RING_ENDS[0]) + (index >= RING_ENDS[1])
        hexside = board.hexes[hex_].sides[min(index, RING_ENDS[0] - 1)].kind
        adjoins = (away == 1) & (hexside != Hexside.SEA)
        for unit in stack(state, near):
            counter = state.counters[unit]
            hq = counter.kind == Kind.HQ
            joins = adjoins & (counter.attack > 0) & (not hq)
            comes = moving & (away <= counter.movement) & (not (counter.acted | hq | joins))
            hq_attack = max(hq_attack, counter.attack * (hq & (away <= HQ_RANGE)))
            attack, coming = attack + counter.attack * joins, coming + counter.attack * comes
            target.hexside = min(target.hexside, board.side_shift[hexside] + NO_HEXSIDE * (not joins))
            if joins & (counter.kind == Kind.ARMOR):
                target.has_armor |= is_blitz_enabled(board, state, faction, near)
    target.has_hq, target.attack, target.coming = hq_attack > 0, attack + hq_attack, coming


@kernel
def _study(board: Board, state: State, scratch: Scratch, context: DecisionContext, hex_: int) -> None:
    target = context.targets[hex_]
    target.decision = context.decision
    _count_defenders(board, state, scratch, context, hex_)
    _count_attackers(board, state, target, context.faction, hex_)
    target.shift += target.has_hq
    spots = air_spots(board, state, hex_)
    while spots:
        target.shift += state.cells[air_spot(board, hex_, spots)].air_faction == context.faction
        spots &= spots - 1
    target.idle_column = column_against(board, target, 0, target.has_armor and not target.bad_weather, NO_HEXSIDE)


@kernel
def study(board: Board, state: State, scratch: Scratch, context: DecisionContext, hex_: int) -> None:
    """Fill in `context.targets[hex_]` for an enemy stack. Supply is taken for granted, to save time."""
    if context.targets[hex_].decision != context.decision:
        _study(board, state, scratch, context, hex_)


@kernel
def yield_of(column: int, bad_weather: bool) -> int:
    """Where `tables.yields` has a column."""
    return column + NUM_COLUMNS * bad_weather


@kernel
def defender_losses(mean: Yield, steps: int, stuck: bool) -> float:
    """Expected steps, if a defender who can retreat does, and half of all exchanges are pressed."""
    return min(mean.defender_losses + (mean.hexes + mean.ex / 2) * stuck, float(steps))


@kernel
def worth(tables: FeatureTables, target: Target, column: int, stuck: bool) -> float:
    """The exchange of steps in an attack that need not be made, counting a hex won or given up as part of a step."""
    mean = tables.yields[yield_of(column, target.bad_weather)]
    lost = mean.attacker_losses + (mean.ad + mean.ex) / 2
    return max(defender_losses(mean, target.steps, stuck) + mean.dr / 2 - lost, 0.0)


@kernel
def column_against(board: Board, target: Target, attack: int, shift: int, hexside: int) -> int:
    """The column with this much more attack and shift, from across a hexside with this shift."""
    least = min(target.hexside, hexside)
    if least == NO_HEXSIDE:
        return 0
    return shifted_column(board, target.attack + attack, target.defence, target.shift + shift - least)


@kernel
def has_hq_cover(board: Board, state: State, context: DecisionContext, hex_: int) -> bool:
    _list_hqs(board, state, context)
    covered = False
    for index in range(context.our_hqs.count):
        covered |= distance(board, state.counters[context.our_hqs.units[index]].place, hex_) <= HQ_RANGE
    return covered
