"""The Border Defense as it stands, and what the Axis may do to complete it (16.5.4). `politics` asks and acts."""

from typing import Annotated

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, NONE, Record, array, record

from .board import Board, Borderland, Field, HexList
from .geography import has_enemy_piece, is_enemy
from .listings import append
from .numbering import MAX_AREAS, NOWHERE, NUM_HEXES, NUM_PLACES
from .organization import can_break_down
from .stacking import is_overstacked
from .state import Scratch, State, stack
from .terms import AXIS, SOVIET, Kind, Posture, PostureBox

STEPS_PER_HEX, STEPS_PER_REGION = 2, 4
MAX_POSTS = 2 * NUM_HEXES  # two of the Regions overlap
NO_POST = 127


@record
class Post(Record):
    """Hexes that together need a number of Russian steps."""

    region: I8
    need: I8
    bit: I8  # that of its Region in `Border.regions`
    start: I16  # in `Border.hexes`
    stop: I16


@record
class Border(Record):
    """The requirements of every ceded Region, invaded or not. They change only with the political map."""

    count: I16
    regions: Annotated[list[int], array(I8, MAX_AREAS)]  # those that cover each area, one bit each
    posts: Annotated[list[Post], array(Post, MAX_POSTS)]
    hexes: Annotated[list[int], array(I16, MAX_POSTS)]


@record
class Garrisons(Record):
    spare: Field  # the steps of a hex's post beyond its need, negative if that is not met; or NO_POST
    count: I16
    gaps: Annotated[list[int], array(I16, MAX_POSTS)]  # the posts that are short, in Regions that are not invaded


@kernel
def has_room(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether an event can put a ground unit in a hex: no enemy is there, and the stack stays legal (9)."""
    if has_enemy_piece(state, state.counters[unit].faction, hex_):
        return False
    return state.cells[hex_].first == NONE or not is_overstacked(board, state, hex_, unit)


@kernel
def is_annexed(board: Board, state: State, region: int) -> bool:
    return region != NONE and state.areas[region].ceded and state.areas[region].country == board.powers.russia


@kernel
def has_border_to_defend(board: Board, state: State) -> bool:
    posture, ceded = state.displays.postures[PostureBox.RUSSIA].posture, False
    for borderland in board.borderlands:
        ceded |= is_annexed(board, state, borderland.region)
    return ceded and (posture == Posture.ENTENTE or posture == Posture.RAPALLO or posture == Posture.PACT)


@kernel
def _is_on_border(board: Board, state: State, borderland: Borderland, hex_: int) -> bool:
    found = False
    for side in board.hexes[hex_].sides:
        other = board.hexes[side.to].area
        country = state.areas[other].country
        watched = country != NONE and (country == borderland.watched[0] or country == borderland.watched[1])
        found |= other != 0 and watched and not state.areas[other].dependent
    return found


@kernel
def chart_border(board: Board, state: State, border: Border) -> None:
    used, bit, border.count = 0, 1, 0
    for area in range(board.num_areas):
        border.regions[area] = 0
    for borderland in board.borderlands:
        if not is_annexed(board, state, borderland.region):
            continue
        for land in borderland.lands:
            if land != NONE and state.areas[land].country == board.powers.russia:
                border.regions[land] |= bit
        first = used
        for index in range(borderland.hexes.count):
            hex_ = borderland.hexes.hexes[index]
            manned = not borderland.by_hex or _is_on_border(board, state, borderland, hex_)
            if manned and border.regions[board.hexes[hex_].area] & bit:
                if borderland.by_hex or used == first:
                    post = border.posts[border.count]
                    post.region, post.bit, post.start = borderland.region, bit, used
                    post.need = STEPS_PER_HEX if borderland.by_hex else STEPS_PER_REGION
                    border.count += 1
                border.hexes[used] = hex_
                used += 1
                border.posts[border.count - 1].stop = used
        bit *= 2


@kernel
def inspect_border(board: Board, state: State, border: Border, garrisons: Garrisons) -> bool:
    """Fill in `garrisons`. Returns whether any post is short, even in an invaded Region."""
    invaded, short, garrisons.count = 0, False, 0
    for unit in members(state.in_play):
        place = state.counters[unit].place
        if state.cells[place].ground_faction == AXIS or state.cells[place].air_faction == AXIS:
            invaded |= border.regions[board.hexes[place].area]
    for place in range(NUM_PLACES):
        garrisons.spare.at[place] = NO_POST
    for index in range(border.count):
        post = border.posts[index]
        spare = -post.need
        for at in range(post.start, post.stop):
            for unit in stack(state, border.hexes[at]):
                spare += state.counters[unit].steps * (state.counters[unit].nation == board.powers.russia)
        short |= spare < 0
        if not invaded & post.bit:
            garrisons.gaps[garrisons.count] = index
            garrisons.count += spare < 0
            for at in range(post.start, post.stop):
                garrisons.spare.at[border.hexes[at]] = min(spare, NO_POST)
    return short


@kernel
def list_posts_for(
    board: Board, state: State, border: Border, garrisons: Garrisons, unit: int, region: int, found: HexList
) -> None:
    """No more steps may arrive than are needed, and none may leave that are needed where they are."""
    steps, found.count = state.counters[unit].steps, 0
    for index in range(garrisons.count if garrisons.spare.at[state.counters[unit].place] >= steps else 0):
        post = border.posts[garrisons.gaps[index]]
        for at in range(post.start, post.stop if post.region == region else 0):
            hex_ = border.hexes[at]
            append(found, hex_, steps <= -garrisons.spare.at[hex_] and has_room(board, state, unit, hex_))


@kernel
def may_break_down_for(
    board: Board, state: State, border: Border, garrisons: Garrisons, unit: int, region: int
) -> bool:
    useful = False
    for index in range(garrisons.count if garrisons.spare.at[state.counters[unit].place] > 0 else 0):
        post = border.posts[garrisons.gaps[index]]
        for at in range(post.start, post.stop if post.region == region else 0):
            useful |= not is_enemy(state.cells[border.hexes[at]].ground_faction, SOVIET)
    return useful and can_break_down(board, state, unit)


@kernel
def list_guards(
    board: Board,
    state: State,
    scratch: Scratch,
    border: Border,
    garrisons: Garrisons,
    region: int,
    place: int,
    found: HexList,
) -> None:
    """The units, in one hex or with NOWHERE in any, that could give the Region a step."""
    guards = scratch.recruits
    guards.count = 0
    for unit in members(state.in_play):
        counter = state.counters[unit]
        there = counter.place < NUM_HEXES if place == NOWHERE else counter.place == place
        if there and counter.nation == board.powers.russia and counter.steps > 0 and counter.kind != Kind.FORTRESS:
            list_posts_for(board, state, border, garrisons, unit, region, found)
            guards.units[guards.count] = unit
            guards.count += found.count > 0 or may_break_down_for(board, state, border, garrisons, unit, region)
    found.count = 0
    for index in range(guards.count):
        append(found, guards.units[index], True)
