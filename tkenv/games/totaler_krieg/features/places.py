"""Features of a hex, for the counters that the decision is about."""

import numpy as np

from tkenv.jit.bits import count_bits, lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import RING_ENDS, Board
from ..rules.geography import (
    carries_zoc,
    controller,
    in_active_enemy_country,
    in_enemy_zoc,
    is_blitz_enabled,
    weather_at,
)
from ..rules.numbering import NUM_HEXES, POOL
from ..rules.odds import shifted_column
from ..rules.stacking import MAX_STEPS, MAX_UNITS, is_overstacked
from ..rules.state import ZOCS, Scratch, State, stack
from ..rules.terms import AXIS, Hexside, Kind, Status, War, Weather
from .context import (
    NO_HEXSIDE,
    DecisionContext,
    column_against,
    defender_losses,
    has_hq_cover,
    pulls,
    study,
    worth,
    yield_of,
)
from .fronts import appeal
from .goals import awaits_occupation, is_paris, needs_garrison, worth_of
from .rows import Row
from .snapshot import is_foe
from .tables import FeatureTables
from .theatre_distances import UNREACHED
from .theatres import NUM_THEATRES, write_by_theatre
from .threats import HORIZON, QUARTERS, ThreatMap

NEAR = 3  # hexes from the enemy within which a hex is looked at closely


@kernel
def in_own_zoc(state: State, faction: int, hex_: int) -> bool:
    """Each stack's ZOC is counted against the two other factions, which gives our own by subtraction."""
    counted = 0
    for hazards in state.hazards:
        counted += hazards.at[hex_] & ZOCS
    return counted > 2 * (state.hazards[faction].at[hex_] & ZOCS)


@kernel
def is_worth_holding(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether a City or Port is lost to the faction, closed to it or free to rise, unless something stays in it."""
    land, area = board.hexes[hex_], state.areas[board.hexes[hex_].area]
    if not (land.city or land.port != 0):
        return False
    if in_active_enemy_country(board, state, faction, hex_):
        return is_foe(area.faction, faction)
    occupied = faction != AXIS and (area.status == Status.CONQUERED or area.faction == AXIS)
    return board.political and (occupied or needs_garrison(board, state, faction, hex_))


@kernel
def _write_front(
    board: Board, tables: FeatureTables, state: State, threats: ThreatMap, context: DecisionContext, row: Row, hex_: int
) -> None:
    """In a campaign, the goal is the front that calls loudest, and a City far from the enemy needs no guard."""
    land, cell = board.hexes[hex_], state.cells[hex_]
    faction, away = context.faction, threats.spots[hex_].enemy_distance
    if context.sees_fronts:
        call, row.overseas = appeal(threats.fronts, context.forces, faction, hex_, context.may_sail)
        row.goal_distance = min(1 - call / 16, 6.0)
        row.goal_approach = min(max((call - context.origin_appeal) / 4, -3.0), 3.0) * (context.origin < POOL)
    row.beyond_front = 0
    if is_worth_holding(board, state, faction, hex_):
        row.takes_city = (cell.ground_faction != faction) * (
            2 if awaits_occupation(board, state, faction, hex_) else int(cell.marker_faction != faction)
        )
    elif land.city and cell.first == NONE and controller(board, state, hex_) == faction:
        row.guards_city = 3 / (2 + away) * (away < HORIZON / 2)
    if tables.town_at[hex_] != NONE and cell.ground_faction != faction:
        worth = min(worth_of(board, tables, state, tables.town_at[hex_]) / 8, 2.0)
        gained = row.takes_city > 0 or is_foe(controller(board, state, hex_), faction)
        row.town_gained = worth * gained
        row.town_kept = worth * (not gained and cell.marker == NONE) * max(1 - away / 8, 0.0)
    exposed = land.strategic != NONE and (land.port != 0 or (faction == AXIS and is_paris(board, hex_)))
    exposed |= (
        faction == AXIS and land.strategic == AXIS and (state.displays.war == War.PRE_WAR or state.displays.uscl > 1)
    )
    if exposed and cell.first == NONE and controller(board, state, hex_) == faction:
        row.guards_city = max(row.guards_city, 0.5)


@kernel
def write_redeployment(threats: ThreatMap, context: DecisionContext, row: Row, hex_: int) -> None:
    """Which theatres a unit behind the lines would come nearer to."""
    chart, placed = threats.fronts.chart, context.origin >= POOL
    for theatre in range(NUM_THEATRES):
        start, end = chart.ways[context.origin], chart.ways[hex_]
        before = start.any_way[theatre] if context.may_sail else start.overland[theatre]
        after = end.any_way[theatre] if context.may_sail else end.overland[theatre]
        gain = 1 - after / 24 if placed else min(max((before - after) / 4, -2.0), 2.0)
        wanted = (
            chart.goals[theatre] > 0 and after < (24 if placed else UNREACHED) and context.forces.open_ >> theatre & 1
        )
        context.shares[theatre] = gain if wanted else 0.0
    write_by_theatre(row.toward, context.shares[:])
    row.joins_front = row.goal_approach
    aimless = row.goal_approach <= 0 and row.takes_city + row.guards_city + row.keeps_capital + row.can_combine == 0
    row.wanders = aimless and hex_ != context.origin and not placed and row.capital_approach <= 0


@kernel
def write_ground(
    board: Board, tables: FeatureTables, state: State, threats: ThreatMap, context: DecisionContext, row: Row, hex_: int
) -> None:
    """Terrain, distances, cities and objectives."""
    land, spot, faction = board.hexes[hex_], threats.spots[hex_], context.faction
    nearest, goal, home = pulls(tables, context, hex_)
    row.enemy_distance = spot.enemy_distance / 8
    row.in_enemy_zoc = in_enemy_zoc(state, faction, hex_)
    row.grid_q, row.grid_r = land.q / 32 * (hex_ < NUM_HEXES), land.r / 32 * (hex_ < NUM_HEXES)
    row.cover = land.shift / 2
    row.city = land.city
    row.on_route = land.on_route
    row.threat = min(spot.threat / (24 * QUARTERS), 2.0)
    row.behind_enemy = min(spot.behind / 12, 2.0)
    row.beyond_front = min(max((tables.from_capital[faction].at[hex_] - threats.front) / 8, -2.0), 2.0)
    row.goal_distance = min(nearest / 16, 2.0)
    row.goal_pull = 2 * (goal - context.origin_goal_pull)
    row.home_pull = 2 * (home - context.origin_home_pull)
    if context.origin < NUM_HEXES:
        from_capital = tables.from_capital[faction].at
        row.approach = (threats.spots[context.origin].enemy_distance - spot.enemy_distance) / 4
        row.homeward = min(max((from_capital[context.origin] - from_capital[hex_]) / 4, -2.0), 2.0)
        row.goal_approach = min(max((context.origin_goal_distance - nearest) / 4, -2.0), 2.0)
    if board.political:
        _write_front(board, tables, state, threats, context, row, hex_)
    elif (land.city or land.port != 0) and in_active_enemy_country(board, state, faction, hex_):
        row.takes_city = controller(board, state, hex_) != faction
    elif land.city and state.cells[hex_].first == NONE:
        row.guards_city = 3 / (2 + spot.enemy_distance)
    bearings, shields, enemy_distance = tables.bearings[hex_], np.float32(0), spot.enemy_distance
    if bearings.site != NONE:
        row.points_taken = context.wanted[bearings.site]
        row.points_guarded = context.guarded[bearings.site]
        now, later = tables.stakes[state.turn].points, tables.stakes[state.turn + 1].points
        row.points_due = now[bearings.site] - later[bearings.site]
    if enemy_distance <= NEAR:
        for index in range(tables.num_lanes):
            on_the_way = np.int32(bearings.distance[index] - threats.site_distance[index]) <= np.int32(
                1 - enemy_distance
            )
            shields += context.guarded[index] * np.float32(on_the_way)
        row.shields = float(shields)


@kernel
def write_stand(
    board: Board, tables: FeatureTables, state: State, threats: ThreatMap, context: DecisionContext, row: Row, hex_: int
) -> None:
    """The stack that would stand there, its neighbours and its danger."""
    faction, spot, cell = context.faction, threats.spots[hex_], state.cells[hex_]
    if cell.first == NONE and spot.enemy_distance > NEAR:
        row.exits = 1
        return
    units = steps = defence = 0
    anchored = False
    unit = cell.first if cell.ground_faction == faction else NONE
    while unit != NONE:
        counter = state.counters[unit]
        units += 1
        steps += counter.steps
        defence += counter.defence
        anchored |= counter.kind == Kind.HQ or counter.movement == 0
        if context.units == 1 and counter.nation == state.counters[context.unit].nation:
            grows = board.prints[unit].faces[1].steps > counter.steps and context.steps == 1
            fed = board.prints[context.unit].faces[1].steps > context.steps and counter.steps == 1
            if grows and board.prints[unit].parts[counter.steps] == state.counters[context.unit].kind:
                row.can_combine = 1
            if fed and board.prints[context.unit].parts[context.steps] == counter.kind:
                row.can_combine = 1
        unit = counter.next
    row.stack_units = min(units / 3, 2.0)
    row.stack_defence = min(defence / 8, 2.0)
    if units > 0 and context.units > 0:
        crowded = units + context.units > MAX_UNITS or steps + context.steps > MAX_STEPS
        row.overstacks = hex_ < NUM_HEXES and (crowded or is_overstacked(board, state, hex_, context.unit))
    if spot.enemy_distance > NEAR:
        row.exits = 1
        return

    exits = friends = facing = sheltered = 0
    gaps = int(units == 0 and not in_own_zoc(state, faction, hex_))
    for side in board.hexes[hex_].sides:  # & and |, because branches here would be mispredicted
        holder, away = state.cells[side.to].ground_faction, threats.spots[side.to].enemy_distance
        open_ = (side.kind != Hexside.SEA) & (away < HORIZON)  # the threat map leaves out neutral land
        friend, empty = open_ & (holder == faction), open_ & (holder == NONE)
        closer = open_ & (away < spot.enemy_distance)
        friends += friend
        exits += friend | (empty & (not in_enemy_zoc(state, faction, side.to)))
        gaps += empty & carries_zoc(side.kind) & (not in_own_zoc(state, faction, side.to))
        facing += closer
        sheltered += closer & (board.side_shift[side.kind] > 0)
    row.exits = exits / 6
    row.friends_adjacent = friends / 6
    row.gaps_covered = gaps / 6
    row.river_cover = sheltered / max(facing, 1)
    covered, weather = has_hq_cover(board, state, context, hex_), weather_at(board, state, hex_)
    row.hq_cover = covered
    row.blitz_enabled = is_blitz_enabled(board, state, faction, hex_)
    open_ground = board.hexes[hex_].shift == 0 and weather != Weather.MUD and not covered
    row.overrun_risk = spot.armor_in_reach > 0 and open_ground and steps + context.steps == 1

    threat, bad = spot.threat * 2 // (3 * QUARTERS), weather != Weather.CLEAR
    shift = (spot.armor_in_reach > 0) - board.hexes[hex_].shift - (facing > 0 and sheltered == facing) - covered
    stuck = anchored or exits == 0
    if threat == 0 or steps + context.steps == 0:
        return
    column = shifted_column(board, threat, defence + context.defence, shift)
    row.danger = column / 8
    losses = defender_losses(tables.yields[yield_of(column, bad)], steps + context.steps, stuck or context.anchored)
    if steps > 0 and context.units > 0:
        column = shifted_column(board, threat, defence, shift)
        losses -= defender_losses(tables.yields[yield_of(column, bad)], steps, stuck)
    row.added_losses = losses / 2


@kernel
def write_pressure(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, context: DecisionContext, row: Row, hex_: int
) -> None:
    """The attacks that the carried unit could join from there, and the retreats that it would close."""
    counter, faction = state.counters[context.unit], context.faction
    hq, blitzes = counter.kind == Kind.HQ, counter.kind == Kind.ARMOR and row.blitz_enabled > 0
    row.overruns = is_foe(state.cells[hex_].ground_faction, faction)
    enemies = front = 0  # one bit for each hex within two, found without a branch
    for index in range(RING_ENDS[1]):
        enemies |= is_foe(state.cells[board.rings[hex_].hexes[index]].ground_faction, faction) << index
    for index in range(RING_ENDS[1] if hq else 0):
        near = board.rings[hex_].hexes[index]
        front += (state.cells[near].ground_faction == faction) & in_enemy_zoc(state, faction, near)
    row.front_in_range = front / 6
    while enemies:
        index = lowest_bit(enemies)
        enemies &= enemies - 1
        near = board.rings[hex_].hexes[index]
        study(board, state, scratch, context, near)
        target = context.targets[near]
        closed = tables.overlaps[index].ours | tables.overlaps[index].beside & ~target.manned
        exits, left = count_bits(target.exits), count_bits(target.exits & ~closed)
        row.exits_closed += target.steps * (exits - left) / (3 * max(exits, 1))
        row.steps_trapped += target.steps / 3 * (exits > 0 and left == 0)

        kind = board.hexes[hex_].sides[index].kind if index < RING_ENDS[0] else Hexside.SEA.value
        joins = context.attack > 0 and (not target.has_hq if hq else kind != Hexside.SEA)
        attack, hexside = context.attack * joins, board.side_shift[kind] if joins and not hq else NO_HEXSIDE
        armor = target.has_armor and not target.bad_weather
        shift = int(armor or (joins and blitzes and not target.bad_weather)) + int(joins and hq)
        stuck = target.anchored or left == 0
        column = column_against(board, target, attack, shift, hexside)
        without = worth(tables, target, target.idle_column, target.anchored | (exits == 0))
        row.attack_gain = max(row.attack_gain, worth(tables, target, column, stuck) - without)
        if joins:
            row.best_column = max(row.best_column, column / 8)
            share = attack / (target.attack + attack + target.coming // 2)
            eventual = column_against(board, target, attack + target.coming // 2, shift, hexside)
            row.attack_share = max(row.attack_share, share * worth(tables, target, eventual, stuck))


@kernel
def write_support(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    context: DecisionContext,
    row: Row,
    hex_: int,
    air: bool,
) -> None:
    """What an air unit or a marker in the hex would cover."""
    faction, clear = context.faction, weather_at(board, state, hex_) == Weather.CLEAR
    row.on_enemy = is_foe(state.cells[hex_].ground_faction, faction)
    row.blitz_enabled = is_blitz_enabled(board, state, faction, hex_)
    manned = int(state.cells[hex_].first != NONE)  # one bit for each hex within three, found without a branch
    for index in range(RING_ENDS[2]):
        manned |= (state.cells[board.rings[hex_].hexes[index]].first != NONE) << index + 1
    friends = 0
    while manned:
        index = lowest_bit(manned) - 1
        manned &= manned - 1
        near = hex_ if index < 0 else board.rings[hex_].hexes[index]
        covered = index < 0 or (index < RING_ENDS[0] and clear) if air else index < RING_ENDS[1]
        fresh = air or not is_blitz_enabled(board, state, faction, near)
        if state.cells[near].ground_faction == faction:
            friends += index < RING_ENDS[1]
            row.friends_covered += (covered and in_enemy_zoc(state, faction, near)) / 3
            for unit in stack(state, near):
                if fresh and state.counters[unit].kind == Kind.ARMOR:
                    row.armor_nearby += state.counters[unit].attack / (8 if index < RING_ENDS[1] else 16)
        elif covered and fresh and is_foe(state.cells[near].ground_faction, faction):
            study(board, state, scratch, context, near)
            target, weight = context.targets[near], 1.0 if index < RING_ENDS[0] else 0.5
            stuck = target.anchored or target.exits == 0
            column = column_against(board, target, target.coming // 2, 0, 1)
            row.targets_covered += weight / 3
            if target.attack + target.coming > 0:
                better = worth(tables, target, min(column + 2, 8), stuck) - worth(
                    tables, target, max(min(column, 7) - 1, 0), stuck
                )
                row.shift_worth += weight * better / 6
    row.armor_nearby = min(row.armor_nearby, 3.0)
    row.wasted = friends == 0 or row.targets_covered + row.friends_covered * air == 0
