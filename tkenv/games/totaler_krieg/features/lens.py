"""What is worked out once for a decision and shared by its rows: who moves, the objectives, and nearby enemy stacks."""

from typing import Annotated

import numpy as np

from tkenv.core.kernels import kernel
from tkenv.core.records import F32, I8, I16, I64, NONE, Flag, Record, array, record
from tkenv.games.totaler_krieg.features.atlas import FAR, MAX_SITES, Atlas, Yield
from tkenv.games.totaler_krieg.features.fronts import Forces, appeal
from tkenv.games.totaler_krieg.features.survey import Survey
from tkenv.games.totaler_krieg.rules.board import RING_ENDS, Board
from tkenv.games.totaler_krieg.rules.combat import retreat_sides
from tkenv.games.totaler_krieg.rules.geography import (
    controller,
    distance,
    is_blitz_enabled,
    is_neutral,
    is_pac_hex,
    weather_at,
)
from tkenv.games.totaler_krieg.rules.odds import (
    HQ_RANGE,
    air_spot,
    assess_defence,
    defender_shifts,
    in_support_range,
    shifted_column,
)
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    MAX_COUNTERS,
    NOWHERE,
    NUM_COLUMNS,
    NUM_HEXES,
    NUM_PLACES,
    Hexside,
    Kind,
    Segment,
    Weather,
)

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
    has_armor: Flag
    has_hq: Flag
    anchored: Flag
    bad_weather: Flag


@record
class Lens(Record):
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
    num_hqs: I16  # our others
    hq_places: Annotated[list[int], array(I16, MAX_COUNTERS)]
    # Objectives, weighted as `Row` describes
    points: Annotated[list[float], array(F32, MAX_SITES)]
    held: Annotated[list[int], array(I8, MAX_SITES)]  # by the Axis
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
    targets: Annotated[list[Target], array(Target, NUM_PLACES)]


@kernel
def points_open(board: Board, atlas: Atlas, state: State, index: int) -> float:
    site = atlas.sites[index]
    settled = site.country != NONE and state.areas[site.country].fell != NONE
    if board.political:
        settled = is_neutral(board, state, site.hex) or (state.phasing == AXIS and is_pac_hex(board, state, site.hex))
    return 0.0 if settled else atlas.stakes[state.turn].points[index]


@kernel
def axis_holds(board: Board, atlas: Atlas, state: State, index: int) -> bool:
    site = atlas.sites[index]
    return (state.cells[site.hex].ground_faction if site.needs_unit else controller(board, state, site.hex)) == AXIS


@kernel
def note_sites(board: Board, atlas: Atlas, state: State, lens: Lens) -> None:
    """The first thing to do for a position."""
    for index in range(atlas.num_sites):
        lens.points[index] = points_open(board, atlas, state, index)
        lens.held[index] = axis_holds(board, atlas, state, index)


@kernel
def pulls(atlas: Atlas, lens: Lens, hex_: int) -> tuple[float, float, float]:
    """The distance to the nearest wanted objective, and the pulls of those wanted and those guarded."""
    bearings = atlas.bearings[hex_]
    nearest, goal, home = np.int8(FAR), np.float32(0), np.float32(0)
    for index in range(atlas.num_lanes):  # in narrow types, so that each loop is a few vector instructions
        goal += lens.wanted[index] * bearings.closeness[index]
        home += lens.guarded[index] * bearings.closeness[index]
    for index in range(atlas.num_lanes):
        nearest = min(nearest, np.int8(bearings.distance[index] | lens.unwanted[index]))
    return float(nearest), float(goal), float(home)


@kernel
def focus(
    board: Board, atlas: Atlas, state: State, survey: Survey, lens: Lens, faction: int, origin: int, mover: int
) -> None:
    """Start on a decision about counters that come from `origin`. It may be NOWHERE, and `mover` NONE."""
    lens.decision += 1
    lens.faction = faction
    lens.origin = origin
    lens.unit = NONE
    lens.units = lens.steps = lens.attack = lens.defence = 0
    lens.anchored = False
    if lens.sees_fronts:
        lens.origin_appeal = appeal(survey.fronts, lens.forces, faction, origin, lens.may_sail)[0]
    lens.num_hqs = 0
    for index in range(board.num_hqs):
        hq = state.counters[board.hqs[index]]
        lens.hq_places[lens.num_hqs] = hq.place
        lens.num_hqs += (hq.faction == faction) & (hq.place < NUM_HEXES) & (board.hqs[index] != mover)
    if origin < NUM_HEXES and atlas.bearings[origin].site != NONE:  # the mover no longer holds it
        lens.held[atlas.bearings[origin].site] = axis_holds(board, atlas, state, atlas.bearings[origin].site)
    for index in range(atlas.num_lanes):
        points, ours = lens.points[index], lens.held[index] == (faction == AXIS)
        lens.wanted[index] = points - points * ours
        lens.guarded[index] = points * ours * survey.urgency[index]
        lens.unwanted[index] = 64 * (points == points * ours)
    nearest, goal, home = pulls(atlas, lens, origin)
    lens.origin_goal_distance = nearest
    lens.origin_goal_pull = 0.0 if origin == NOWHERE else goal
    lens.origin_home_pull = 0.0 if origin == NOWHERE else home


@kernel
def carry(state: State, lens: Lens, unit: int) -> None:
    counter = state.counters[unit]
    lens.unit = unit
    lens.units += 1
    lens.steps += counter.steps
    lens.attack += counter.attack
    lens.defence += counter.defence
    lens.anchored |= counter.kind == Kind.HQ


@kernel
def _count_defenders(board: Board, state: State, work: Work, target: Target, hex_: int) -> None:
    unit, foe = state.cells[hex_].first, state.cells[hex_].ground_faction
    target.steps = 0
    target.anchored = False
    while unit != NONE:
        counter = state.counters[unit]
        target.steps += counter.steps
        target.anchored |= counter.kind == Kind.HQ or counter.movement == 0
        unit = counter.next
    support = NONE
    for index in range(0 if target.anchored else board.num_hqs):
        hq = board.hqs[index]
        if state.counters[hq].faction == foe and in_support_range(board, state, hq, hex_):
            support = hq
    assess_defence(board, state, work, hex_, support)
    target.defence = work.odds.defence
    target.shift = -defender_shifts(work.odds)
    target.exits = retreat_sides(board, state, foe, hex_, hex_)
    target.bad_weather = weather_at(board, state, hex_) != Weather.CLEAR


@kernel
def study(board: Board, state: State, work: Work, lens: Lens, hex_: int) -> None:
    """Fill in `lens.targets[hex_]` for an enemy stack. Supply is taken for granted, to save time."""
    target, faction = lens.targets[hex_], lens.faction
    if target.decision == lens.decision:
        return
    target.decision = lens.decision
    _count_defenders(board, state, work, target, hex_)
    target.attack = target.coming = hq_attack = 0
    target.hexside = NO_HEXSIDE
    target.has_armor = False
    moving = state.segment <= Segment.OPERATIONAL_MOVEMENT
    for index in range(RING_ENDS[2] if moving else RING_ENDS[1]):
        near = board.rings[hex_].hexes[index]
        hexside = board.hexes[hex_].sides[index].kind if index < RING_ENDS[0] else Hexside.SEA.value
        unit = state.cells[near].first if state.cells[near].ground_faction == faction else NONE
        while unit != NONE:
            counter = state.counters[unit]
            if counter.kind == Kind.HQ:
                hq_attack = max(hq_attack, counter.attack * (index < RING_ENDS[1]))
            elif hexside != Hexside.SEA and counter.attack > 0:
                target.attack += counter.attack
                target.hexside = min(target.hexside, board.side_shift[hexside])
                target.has_armor |= counter.kind == Kind.ARMOR and is_blitz_enabled(board, state, faction, near)
            elif moving and not counter.acted and distance(board, near, hex_) <= counter.movement:
                target.coming += counter.attack
            unit = counter.next
    target.has_hq = hq_attack > 0
    target.attack += hq_attack
    target.shift += target.has_hq
    for index in range(7):
        spot = air_spot(board, state, hex_, index)
        target.shift += spot != NONE and state.cells[spot].air_faction == faction


@kernel
def yield_of(column: int, bad_weather: bool) -> int:
    """Where `atlas.yields` has a column."""
    return column + NUM_COLUMNS * bad_weather


@kernel
def defender_losses(mean: Yield, steps: int, stuck: bool) -> float:
    """Expected steps, if a defender who can retreat does, and half of all exchanges are pressed."""
    return min(mean.defender_losses + (mean.hexes + mean.ex / 2) * stuck, float(steps))


@kernel
def worth(atlas: Atlas, target: Target, column: int, stuck: bool) -> float:
    """The exchange of steps in an attack that need not be made, counting a hex won or given up as part of a step."""
    mean = atlas.yields[yield_of(column, target.bad_weather)]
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
def has_hq_cover(board: Board, lens: Lens, hex_: int) -> bool:
    covered = False
    for index in range(lens.num_hqs):
        covered |= distance(board, lens.hq_places[index], hex_) <= HQ_RANGE
    return covered
