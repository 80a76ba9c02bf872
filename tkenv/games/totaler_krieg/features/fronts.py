"""A campaign's fronts: where a faction's troops are, where they are short, and how loudly each front calls."""

import math
from typing import Annotated

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import F32, I8, I16, NONE, Flag, Record, array, record

from ..rules.board import Board
from ..rules.geography import is_expeditionary, is_under_policy
from ..rules.numbering import MAX_COUNTERS, MAX_ZONES, NUM_FACTIONS, NUM_HEXES
from ..rules.stacking import MAX_UNITS
from ..rules.state import State, stack
from ..rules.terms import AXIS, WESTERN, War
from .snapshot import Changes, is_foe, is_in_hex
from .tables import FeatureTables
from .theatre_distances import UNREACHED, Chart, Flood, review_towns, update_ways
from .theatres import NUM_THEATRES, Theatre

HALVING = 16.0  # the movement points that halve a front's call
EVERYWHERE = (1 << NUM_THEATRES) - 1
CLOSE = 6


@record
class Troops(Record):
    """Steps in a theatre. A friendly unit counts for the front nearest to it, and a foe for the land that it is in."""

    ours: I16
    arrived: I16  # ours within CLOSE of a goal
    crowded: I16  # ours in hexes that are full
    theirs: I16
    dormant: I16  # theirs that a Policy binds


@record
class Share(Record):
    """What one of our units has been counted as."""

    theatre: I8
    steps: I8
    arrived: Flag
    crowded: Flag


@record
class Fronts(Record):
    troops: Annotated[list[Troops], array(Troops, NUM_THEATRES)]
    shares: Annotated[list[Share], array(Share, MAX_COUNTERS)]
    chart: Chart


@record
class Forces(Record):
    """What the fronts make of one decision."""

    calls: Annotated[list[float], array(F32, NUM_THEATRES)]  # the logarithm of how short of troops a theatre is
    theirs: Annotated[list[float], array(F32, NUM_THEATRES)]
    invaders: Annotated[list[int], array(I16, MAX_ZONES)]  # units waiting to land from each zone, or NONE if unknown
    open_: I16  # the theatres that the mover could go to, one bit each
    num_cut_off: I16  # or NONE if unknown
    cut_off: Annotated[list[int], array(I16, MAX_COUNTERS)]  # the faction's units that are out of supply


@kernel
def theatres_open_to(board: Board, tables: FeatureTables, state: State, unit: int) -> int:
    """One bit each. The units of an Axis minor cannot cross Germany (3.1.4), so they keep to their own part."""
    counter = state.counters[unit]
    if counter.faction != AXIS or board.countries[counter.nation].major or is_expeditionary(board, state, unit):
        return EVERYWHERE
    home = tables.theatres[counter.nation]
    return 1 << home | (home == Theatre.ITALY) << Theatre.AFRICA.value


@kernel
def is_full(state: State, hex_: int) -> bool:
    units = 0
    for _ in stack(state, hex_):
        units += 1
    return units >= MAX_UNITS and hex_ < NUM_HEXES


@kernel
def _add_share(fronts: Fronts, unit: int, sign: int) -> None:
    share = fronts.shares[unit]
    troops, steps = fronts.troops[share.theatre], sign * share.steps
    troops.ours += steps
    troops.arrived += steps * share.arrived
    troops.crowded += steps * share.crowded


@kernel
def _recount(board: Board, tables: FeatureTables, state: State, fronts: Fronts, unit: int) -> None:
    counter, share = state.counters[unit], fronts.shares[unit]
    ways, open_ = fronts.chart.ways[counter.place].overland, theatres_open_to(board, tables, state, unit)
    nearest = UNREACHED * NUM_THEATRES  # the distance, and then the theatre
    for theatre in range(NUM_THEATRES):
        nearest = min(nearest, ways[theatre] * NUM_THEATRES + theatre if open_ >> theatre & 1 else nearest)
    least = nearest // NUM_THEATRES
    _add_share(fronts, unit, -1)
    share.theatre, share.arrived = nearest % NUM_THEATRES, least <= CLOSE
    share.steps = counter.steps * ((least < UNREACHED) & (counter.movement > 0) & (counter.place < NUM_HEXES))
    share.crowded = is_full(state, counter.place)
    _add_share(fronts, unit, 1)


@kernel
def _follow_unit(
    board: Board, tables: FeatureTables, state: State, fronts: Fronts, faction: int, unit: int, posting: int, sign: int
) -> None:
    """Count a foe in or out of a hex; or count again the friends that a friend leaves or joins."""
    if not is_in_hex(board, unit, posting):
        return
    counter, hex_ = state.counters[unit], posting >> 1
    if is_foe(counter.faction, faction):
        troops = fronts.troops[tables.theatres[board.hexes[hex_].area]]
        steps, dormant = sign * board.prints[unit].faces[posting & 1].steps, is_under_policy(state, counter.nation)
        troops.theirs += steps * (not dormant)
        troops.dormant += steps * dormant
    elif sign < 0:
        _recount(board, tables, state, fronts, unit)
    other = NONE if is_foe(state.cells[hex_].ground_faction, faction) else state.cells[hex_].first
    while other != NONE:
        _recount(board, tables, state, fronts, other)
        other = state.counters[other].next


@kernel
def follow_changes(
    board: Board, tables: FeatureTables, state: State, fronts: Fronts, changes: Changes, faction: int
) -> None:
    review_towns(board, tables, state, fronts.chart, changes, faction)
    if changes.afresh:
        for troops in fronts.troops:
            wipe(troops)
        for share in fronts.shares:
            wipe(share)
    for index in range(changes.count):
        change = changes.of[index]
        _follow_unit(board, tables, state, fronts, faction, change.unit, change.before, -1)
        _follow_unit(board, tables, state, fronts, faction, change.unit, change.after, 1)


@kernel
def update_fronts(
    board: Board, tables: FeatureTables, state: State, fronts: Fronts, flood: Flood, faction: int, by_sea: bool
) -> None:
    if not update_ways(board, tables, state, fronts.chart, flood, faction, by_sea):
        return
    for friend in range(NUM_FACTIONS):
        if not is_foe(friend, faction):
            for unit in members(state.armies[friend].fielded):
                _recount(board, tables, state, fronts, unit)


@kernel
def _call(state: State, fronts: Fronts, theatre: int, theirs: float) -> float:
    """A quiet theatre calls until troops are at its goals, and a front stops calling when it has no room for more."""
    troops, quiet = fronts.troops[theatre], theirs < 3
    shortage = (theirs + min(fronts.chart.goals[theatre] * (3 if quiet else 1), 12) + 0.5) / (
        (troops.arrived if quiet else troops.ours) + 3
    )
    jammed = state.displays.war == War.TOTAL_WAR and troops.ours >= 6 and troops.crowded > 0.7 * troops.ours
    return min(max(math.log2(shortage), -3.0), 1.0 if quiet else 1.5) - 2.5 * jammed


@kernel
def weigh_forces(state: State, fronts: Fronts, forces: Forces, faction: int) -> None:
    sleeper = 1.5 if state.displays.vichy or faction != AXIS else 0.05  # one enemy at a time, while France stands
    for theatre in range(NUM_THEATRES):
        forces.theirs[theatre] = fronts.troops[theatre].theirs + sleeper * fronts.troops[theatre].dormant
    if faction == AXIS:  # the troops across the water could land
        invaders = forces.theirs[Theatre.BRITAIN.value] * min(state.displays.uscl + 0.5, 2.0) / 2
        forces.theirs[Theatre.WEST.value] += 0.8 * invaders
        forces.theirs[Theatre.ITALY.value] += 0.2 * invaders + 0.3 * forces.theirs[Theatre.AFRICA.value]
    for zone in range(MAX_ZONES):
        forces.invaders[zone] = NONE
    for theatre in range(NUM_THEATRES):
        forces.calls[theatre] = _call(state, fronts, theatre, forces.theirs[theatre])


@kernel
def appeal(fronts: Fronts, forces: Forces, faction: int, place: int, may_sail: bool) -> tuple[float, bool]:
    """The strongest call of any front at a place, in movement points, and whether its way leads over the sea."""
    ways, best, overseas = fronts.chart.ways[place], -2.0 * UNREACHED, False
    for theatre in range(NUM_THEATRES):  # without a branch to mispredict
        call = HALVING * forces.calls[theatre] - 2 * UNREACHED * (forces.open_ >> theatre & 1 == 0)
        by_land = call - (ways.overland[theatre] + UNREACHED * (ways.overland[theatre] == UNREACHED))
        overseas &= by_land <= best
        best = max(best, by_land)
        if may_sail:
            detour = ways.any_way[theatre] + 4 * UNREACHED * (ways.any_way[theatre] == UNREACHED)
            by_sea = call - detour - (1 if faction == WESTERN else 1.5 * HALVING)
            overseas |= by_sea > best
            best = max(best, by_sea)
    return best, overseas


@kernel
def is_recalled(fronts: Fronts, forces: Forces, place: int) -> bool:
    """Whether a front farther off overland needs the troops at a place much more than the nearest does."""
    ways, nearest, loudest = fronts.chart.ways[place].overland, 0, -2.0 * UNREACHED
    for theatre in range(NUM_THEATRES):
        nearest = theatre if ways[theatre] < ways[nearest] else nearest
        if ways[theatre] < UNREACHED and forces.open_ >> theatre & 1:
            loudest = max(loudest, HALVING * forces.calls[theatre] - ways[theatre])
    return forces.calls[nearest] < -0.5 and loudest > HALVING * forces.calls[nearest] - ways[nearest] + 2
