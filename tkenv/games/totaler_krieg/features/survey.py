"""What the enemy's ground units make of each hex. It is worked out again only when they have changed."""

from typing import Annotated

from tkenv.core.kernels import kernel
from tkenv.core.records import F32, I8, I16, I64, Flag, Record, array, record
from tkenv.games.totaler_krieg.features.atlas import MAX_SITES, Atlas
from tkenv.games.totaler_krieg.features.fronts import Fronts, is_foe
from tkenv.games.totaler_krieg.rules.board import RING_ENDS, Board
from tkenv.games.totaler_krieg.rules.geography import is_under_policy
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import NUM_FACTIONS, NUM_HEXES, NUM_PLACES, Hexside, Kind, Status

HORIZON = 12
QUARTERS = 4


@record
class Spot(Record):
    threat: I16  # enemy attack factors within reach, in quarters; those at the limit of their reach count less
    behind: I16
    enemy_distance: I8
    armor_in_reach: Flag


@record
class Survey(Record):
    key: I64
    front: F32  # the mean distance of the enemy's attack factors from our capital
    site_distance: Annotated[list[int], array(I8, MAX_SITES)]  # of the enemy from each site
    urgency: Annotated[list[float], array(F32, MAX_SITES)]
    spots: Annotated[list[Spot], array(Spot, NUM_PLACES)]
    fronts: Fronts


@record
class Surveys(Record):
    of: Annotated[list[Survey], array(Survey, NUM_FACTIONS)]


@kernel
def _threatens(state: State, unit: int, faction: int) -> bool:
    counter = state.counters[unit]
    fielded = counter.place < NUM_HEXES and counter.steps > 0
    return fielded and is_foe(counter.faction, faction) and not is_under_policy(state, counter.nation)


@kernel
def update_survey(board: Board, atlas: Atlas, state: State, work: Work, survey: Survey, faction: int, key: int) -> None:
    """`key` changes with the political map."""
    key += 1 + state.case_yellow_used  # which can make land neutral
    for other in range(NUM_FACTIONS):
        key += state.armies[other].key * is_foe(other, faction)
    if survey.key == key:
        return
    survey.key = key
    for spot in survey.spots:
        spot.threat = spot.behind = 0
        spot.enemy_distance = HORIZON
        spot.armor_in_reach = False

    attack = remoteness = 0
    queue, count, depth = work.search.queue, 0, atlas.from_capital[faction].at
    for unit in range(board.num_counters):
        if not _threatens(state, unit, faction):
            continue
        counter = state.counters[unit]
        if survey.spots[counter.place].enemy_distance > 0:
            survey.spots[counter.place].enemy_distance = 0
            queue[count] = counter.place
            count += 1
        attack += counter.attack
        remoteness += counter.attack * depth[counter.place]
        overruns, start = counter.kind == Kind.ARMOR and counter.steps > 1, 0
        survey.spots[counter.place].threat += QUARTERS * counter.attack
        for ring in range(len(RING_ENDS)):
            weight = QUARTERS if ring == 0 else min(max(counter.movement + 1 - ring, 0), QUARTERS - ring)
            for index in range(start, RING_ENDS[ring]):
                hex_ = board.rings[counter.place].hexes[index]
                spot = survey.spots[hex_]
                spot.threat += weight * counter.attack * (ring <= counter.movement)
                spot.armor_in_reach |= overruns
                spot.behind += counter.steps * (depth[hex_] > depth[counter.place] and ring < 3)
            start = RING_ENDS[ring]

    survey.front = remoteness / max(attack, 1)

    head = 0
    while head < count:  # breadth first, without a branch to mispredict
        here = queue[head]
        head += 1
        distance = survey.spots[here].enemy_distance + 1
        for side in board.hexes[here].sides:
            spot = survey.spots[side.to]
            area = state.areas[board.hexes[side.to].area]
            fresh = (spot.enemy_distance > distance) & (side.kind != Hexside.SEA) & (area.status != Status.NEUTRAL)
            spot.enemy_distance -= fresh * (spot.enemy_distance - distance)
            queue[count] = side.to
            count += fresh
    for index in range(atlas.num_sites):
        survey.site_distance[index] = survey.spots[atlas.sites[index].hex].enemy_distance
        survey.urgency[index] = 3 / (2 + survey.site_distance[index])
