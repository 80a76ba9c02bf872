"""Who is on whose side, who is at war, and where each nation may go."""

from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board, has
from .lands import FRANCE, GERMANY, ITALY, NUM_AREAS, NUM_NATIONS, UK, USA, USSR, VICHY
from .state import State
from .terms import AXIS, CLEAR, DESERT, Status


@kernel
def side_of_faction(faction: int) -> int:
    return min(faction, 1)


@kernel
def faction_of(state: State, unit: int) -> int:
    return state.nations[state.counters[unit].nation].faction


@kernel
def side_of(state: State, unit: int) -> int:
    return side_of_faction(faction_of(state, unit))


@kernel
def side_of_nation(state: State, nation: int) -> int:
    """NONE for a neutral."""
    return side_of_faction(state.nations[nation].faction)


@kernel
def speaker(board: Board, side: int) -> int:
    """The faction that makes a side's joint decisions."""
    return AXIS if side == AXIS else board.first_ally


@kernel
def is_major(state: State, nation: int) -> bool:
    return state.nations[nation].status == Status.ACTIVE or state.nations[nation].status == Status.INACTIVE


@kernel
def is_asleep(state: State, nation: int) -> bool:
    """The USA does nothing but lend until it enters the war (17.15)."""
    return nation == USA and state.nations[USA].status == Status.INACTIVE


@kernel
def is_armed(state: State, nation: int) -> bool:
    """Whether a player commands its units."""
    return Status.INACTIVE <= state.nations[nation].status <= Status.CONTROLLED


@kernel
def purse_of(state: State, nation: int) -> int:
    """The nation that pays for its units."""
    return nation if state.nations[nation].has_purse else state.nations[nation].patron


@kernel
def steward_of(state: State, nation: int) -> int:
    """The nation to which its conquests go (9.1.4)."""
    return state.nations[nation].patron if state.nations[nation].status == Status.ALLY else nation


@kernel
def foes_of(state: State, unit: int) -> int:
    return state.relations[state.counters[unit].nation].foes


@kernel
def owner_of(board: Board, state: State, hex_: int) -> int:
    return state.areas[board.hexes[hex_].area].owner


@kernel
def is_home(board: Board, state: State, nation: int, hex_: int) -> bool:
    return has(state.relations[nation].homes, board.hexes[hex_].area)


@kernel
def is_friendly(state: State, nation: int, place: int) -> bool:
    """Whether it or a friend controls the hex (3.3)."""
    return has(state.relations[nation].friends, state.control[place])


@kernel
def holds(state: State, side: int, hex_: int) -> bool:
    """Whether a nation of the side that has joined the war controls the hex."""
    return side_of_nation(state, state.control[hex_]) == side and is_belligerent(state, state.control[hex_])


@kernel
def weather_at(board: Board, state: State, hex_: int) -> int:
    return CLEAR if board.hexes[hex_].terrain == DESERT else board.days[state.turn].weather


@kernel
def tech_bonus(board: Board, state: State, nation: int, tech: int) -> int:
    return board.charts.sciences[tech].bonuses[state.nations[nation].techs[tech].level]


@kernel
def is_soviet_war(state: State) -> bool:
    """Whether the USSR has ever been at war."""
    return state.nations[USSR].status == Status.ACTIVE


@kernel
def is_belligerent(state: State, nation: int) -> bool:
    own = state.nations[nation]
    aligned = own.status == Status.ACTIVE or own.status == Status.ALLY
    return aligned and state.nations[own.patron].status == Status.ACTIVE


@kernel
def _is_waiting(state: State, nation: int) -> bool:
    """The West has not yet declared war (16.2)."""
    patron = state.nations[nation].patron
    return not state.world.western_war and (patron == UK or patron == FRANCE or patron == USA)


@kernel
def _relate_nations(state: State, one: int, other: int) -> None:
    ours, theirs, relations, bit = state.nations[one], state.nations[other], state.relations[one], 1 << other
    if is_belligerent(state, one) and is_belligerent(state, other):
        if side_of_faction(ours.faction) == side_of_faction(theirs.faction):
            relations.friends |= bit
        elif state.nations[ours.patron].truce or state.nations[theirs.patron].truce:
            relations.shuns |= bit
        elif not _is_waiting(state, one) and not _is_waiting(state, other):
            relations.foes |= bit
    elif ours.status == Status.CONTROLLED or theirs.status == Status.CONTROLLED:
        if ours.quarrel == steward_of(state, other) or theirs.quarrel == steward_of(state, one):
            relations.foes |= bit
    elif ours.patron == theirs.patron:
        relations.friends |= bit


@kernel
def _is_barred(state: State, nation: int, owner: int) -> bool:
    """From the home country of another nation of its side (12.7, 16.1.3.1)."""
    side, host = side_of_nation(state, nation), state.nations[owner]
    if side != side_of_nation(state, owner) or (side == AXIS and host.status == Status.CONQUERED):
        return False
    return not is_major(state, nation) or (nation == ITALY and host.patron == GERMANY)


@kernel
def _relate_area(board: Board, state: State, nation: int, area: int) -> None:
    land, ours, bit = state.areas[area], state.relations[nation], 1 << area
    owner = state.nations[land.owner]
    fallen = owner.status == Status.CONQUERED
    if land.owner == nation:
        ours.lands |= bit
        ours.homes |= bit * land.home
    if has(ours.friends | ours.foes | ours.shuns, owner.conqueror if fallen else land.owner):
        ours.passes |= bit & (board.in_play | board.traceable)
        confined = nation == VICHY and state.nations[VICHY].faction == AXIS  # 17.5.1
        if land.owner == nation or not (confined or (land.home and _is_barred(state, nation, land.owner))):
            ours.enters |= bit & board.in_play
    if not fallen:
        ours.hostile |= bit * has(ours.foes, land.owner)
        ours.kindred |= bit * has(ours.friends, land.owner)
    elif side_of_faction(owner.faction) == side_of_nation(state, nation):
        ours.occupied |= bit


@kernel
def relate(board: Board, state: State) -> None:
    """Work out `state.relations`, after a nation's status or an area's owner has changed."""
    for nation in range(NUM_NATIONS):
        wipe(state.relations[nation])
        state.relations[nation].friends = (nation != 0) << nation
        for other in range(1, NUM_NATIONS if is_armed(state, nation) else 0):
            if other != nation and is_armed(state, other):
                _relate_nations(state, nation, other)
        for area in range(1, NUM_AREAS if nation else 0):
            if state.nations[nation].faction != NONE or state.areas[area].owner == nation:
                _relate_area(board, state, nation, area)
    if board.guests:
        state.relations[ITALY].homes = state.relations[GERMANY].homes
        state.relations[ITALY].enters |= state.relations[GERMANY].homes
