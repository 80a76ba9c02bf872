"""Moving and flipping counters. Every change goes through `put`, which keeps the index of cells and the log."""

from tkenv.core.events import note
from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import ANY_MINOR, Board
from tkenv.games.totaler_krieg.rules.geography import (
    carries_zoc,
    in_active_enemy_country,
    is_beachhead_side,
    is_enemy,
    is_minor,
    is_pac_hex,
    is_pac_unit,
)
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    CONVOYS,
    DELAY_BOX,
    HOLDING_BOX,
    MAX_ZONES,
    NUM_FACTIONS,
    NUM_PLACES,
    ON_STATION,
    POOL,
    REMOVED,
    USED,
    Cause,
    Kind,
    Role,
)


@kernel
def _projects_zoc(state: State, place: int) -> bool:
    """Whether a stack has a unit that no Policy binds (8)."""
    unit = state.cells[place].first
    while unit != NONE and is_pac_unit(state, unit):
        unit = state.counters[unit].next
    return unit != NONE


@kernel
def _project_zoc(board: Board, state: State, faction: int, place: int, change: int) -> None:
    for side in board.hexes[place].sides:
        crosses = carries_zoc(side.kind) or is_beachhead_side(board, state, place, side.to)
        if crosses and not is_pac_hex(board, state, side.to):
            for other in range(NUM_FACTIONS):
                if other != faction:
                    state.cells[side.to].enemy_zoc[other] += change


@kernel
def _tally(board: Board, state: State, unit: int, sign: int) -> None:
    counter = state.counters[unit]
    if counter.steps == 0:
        garrisons = board.hexes[counter.place].city and counter.kind < Kind.AIR
        if garrisons and in_active_enemy_country(board, state, counter.faction, counter.place):
            state.armies[counter.faction].outposts += sign
        return
    totals, code = state.armies[counter.faction], (unit << 13) + (counter.place << 1) + counter.face
    totals.key += sign * ((code * 0x2545F491 >> 11) & 0x3FFFFFFF) * (2 * code + 1)
    totals.units += sign
    totals.steps += sign * counter.steps
    totals.attack += sign * counter.attack
    totals.armor_steps += sign * counter.steps * (counter.kind == Kind.ARMOR)


@kernel
def _tally_zone(state: State, unit: int, sign: int) -> None:
    counter = state.counters[unit]
    zone = state.zones[(counter.place - ON_STATION) % MAX_ZONES]
    if counter.place >= CONVOYS:
        zone.supply[counter.faction] += sign * (counter.kind == Kind.SUPPLY_CONVOY)
        zone.troops[counter.faction] += sign * (counter.kind == Kind.TROOP_CONVOY)
    elif counter.kind >= Kind.CV_FLEET:
        zone.fleets[counter.faction] += sign
    else:
        zone.air[counter.faction] += sign


@kernel
def lift(board: Board, state: State, unit: int) -> None:
    """Take a counter out of the indexes of cells and zones; `lay` undoes this."""
    counter = state.counters[unit]
    cell = state.cells[counter.place]
    if counter.place >= POOL:
        if ON_STATION <= counter.place < USED:
            _tally_zone(state, unit, -1)
        return
    _tally(board, state, unit, -1)
    if counter.kind >= Kind.AIRDROP:
        cell.rarities -= 1
        cell.airdrops -= counter.kind == Kind.AIRDROP
        if cell.airdrops == 0:
            cell.airdrop_faction = NONE
    elif counter.kind >= Kind.AIR:
        cell.air_faction = cell.air_nation = NONE
    elif counter.steps == 0:
        cell.marker = cell.marker_faction = NONE
    else:
        if cell.first == unit:
            cell.first = counter.next
        else:
            before = cell.first
            while state.counters[before].next != unit:
                before = state.counters[before].next
            state.counters[before].next = counter.next
        if cell.first == NONE:
            cell.ground_faction = NONE
        if not is_pac_unit(state, unit) and not _projects_zoc(state, counter.place):
            _project_zoc(board, state, counter.faction, counter.place, -1)


@kernel
def lay(board: Board, state: State, unit: int) -> None:
    """Show the counter's face, and enter it in the cell of its place."""
    counter = state.counters[unit]
    face, cell = board.prints[unit].faces[counter.face], state.cells[counter.place]
    counter.nation = board.prints[unit].nation
    counter.faction = AXIS if counter.seized else state.areas[counter.nation].faction
    counter.partner = counter.nation if board.prints[unit].partner < 0 else board.prints[unit].partner
    if counter.held != NONE and board.prints[unit].partner < 0:
        counter.partner = board.prints[counter.held].nation
    counter.kind = face.kind
    counter.attack = face.attack
    counter.defence = face.defence
    counter.movement = face.movement
    counter.steps = face.steps
    counter.next = NONE
    if counter.place >= POOL:
        if ON_STATION <= counter.place < USED:
            _tally_zone(state, unit, 1)
        return
    _tally(board, state, unit, 1)
    if counter.steps > 0 and not is_pac_unit(state, unit) and not _projects_zoc(state, counter.place):
        _project_zoc(board, state, counter.faction, counter.place, 1)
    if counter.kind >= Kind.AIRDROP:
        cell.rarities += 1
        if counter.kind == Kind.AIRDROP:
            cell.airdrops += 1
            cell.airdrop_faction = counter.faction
    elif counter.kind >= Kind.AIR:
        cell.air_faction = counter.faction
        cell.air_nation = counter.nation
    elif counter.steps == 0:
        cell.marker = unit
        cell.marker_faction = counter.faction
    elif cell.first == NONE:
        cell.first = unit
        cell.ground_faction = counter.faction
    elif cell.first > unit:
        counter.next = cell.first
        cell.first = unit
    else:
        before = state.counters[cell.first]
        while NONE < before.next < unit:
            before = state.counters[before.next]
        counter.next = before.next
        before.next = unit


@kernel
def rebuild_index(board: Board, state: State) -> None:
    """Fill in every derived field. Needed after any change to an area, a Posture or a Beachhead."""
    for zone in state.zones:
        for faction in range(NUM_FACTIONS):
            zone.fleets[faction] = zone.air[faction] = zone.supply[faction] = zone.troops[faction] = 0
    for place in range(NUM_PLACES):
        cell = state.cells[place]
        cell.first = cell.marker = NONE
        cell.rarities = cell.airdrops = 0
        cell.ground_faction = cell.marker_faction = cell.air_faction = cell.air_nation = cell.airdrop_faction = NONE
        for faction in range(NUM_FACTIONS):
            cell.enemy_zoc[faction] = 0
    for totals in state.armies:
        totals.key = totals.units = totals.steps = totals.attack = totals.armor_steps = totals.outposts = 0
    for unit in range(board.num_counters):
        lay(board, state, unit)


@kernel
def _relocate(board: Board, state: State, work: Work, unit: int, place: int, face: int, cause: int) -> None:
    counter = state.counters[unit]
    note(work.log, cause, unit, counter.place, place, face, counter.face)
    lift(board, state, unit)
    counter.place = place
    counter.face = face
    lay(board, state, unit)
    if place >= POOL:
        counter.role = Role.NONE
        counter.acted = counter.ranged = counter.may_advance = False


@kernel
def held_step(board: Board, unit: int) -> int:
    """The index of the step that a multi-national unit keeps in its Holding Box (2.3); for any other unit, 3."""
    partner = board.prints[unit].partner
    return 1 if partner == ANY_MINOR else 3 if partner == NONE else 2


@kernel
def _resting_place(board: Board, state: State, unit: int) -> int:
    if board.prints[unit].irreplaceable:
        return REMOVED
    return DELAY_BOX if board.prints[unit].stripe or state.counters[unit].steps == 0 else POOL


@kernel
def put(board: Board, state: State, work: Work, unit: int, place: int, face: int, cause: int) -> None:
    """A held unit is lost with the step that it stands for, and leaves its army by leaving the Holding Box."""
    counter = state.counters[unit]
    held = counter.held
    for army in range(board.num_counters if counter.place == HOLDING_BOX and place != HOLDING_BOX else 0):
        if state.counters[army].held == unit:
            state.counters[army].held = NONE
            lift(board, state, army)
            lay(board, state, army)
    if held != NONE and (place >= POOL or board.prints[unit].faces[face].steps <= held_step(board, unit)):
        counter.held = NONE
        _relocate(board, state, work, held, _resting_place(board, state, held), 0, cause)
    _relocate(board, state, work, unit, place, face, cause)


@kernel
def remove(board: Board, state: State, work: Work, unit: int, cause: int) -> None:
    """Take a counter off the map: to the Delay Box if it is striped or a marker, else to the Force Pool (4.2.6.2)."""
    put(board, state, work, unit, _resting_place(board, state, unit), 0, cause)


@kernel
def enter(board: Board, state: State, work: Work, unit: int, place: int, cause: int) -> None:
    """Bring a ground unit into a place, driving off an enemy marker there (1.2.1, 2.3.5)."""
    if is_enemy(state.cells[place].marker_faction, state.counters[unit].faction):
        remove(board, state, work, state.cells[place].marker, Cause.DISPLACED)
    put(board, state, work, unit, place, state.counters[unit].face, cause)


@kernel
def is_fielded(state: State, unit: int, faction: int) -> bool:
    """Whether this is one of the faction's ground units, in a hex or an Off-Map Box."""
    counter = state.counters[unit]
    return counter.faction == faction and counter.place < POOL and counter.steps > 0


@kernel
def is_available(board: Board, state: State, unit: int, faction: int) -> bool:
    """Whether the counter is in the faction's Force Pool, and stands for any identical ones there."""
    if state.counters[unit].place != POOL or state.counters[unit].faction != faction:
        return False
    twin = board.prints[unit].twin
    while twin != NONE and state.counters[twin].place != POOL:
        twin = board.prints[twin].twin
    return twin == NONE


@kernel
def find_kind(state: State, place: int, kind: int) -> int:
    """The first ground unit of a kind in a place, or NONE."""
    unit = state.cells[place].first
    while unit != NONE and state.counters[unit].kind != kind:
        unit = state.counters[unit].next
    return unit


@kernel
def is_of(state: State, unit: int, nation: int) -> bool:
    """A multi-national unit is of both its nations (13.8.3)."""
    return (state.counters[unit].nation == nation) | (state.counters[unit].partner == nation)


@kernel
def has_nation(state: State, place: int, nation: int) -> bool:
    unit = state.cells[place].first
    while unit != NONE and not is_of(state, unit, nation):
        unit = state.counters[unit].next
    return unit != NONE


@kernel
def minor_of(board: Board, state: State, unit: int) -> int:
    """The Minor Country whose limits on cooperation bind the unit, or NONE (4.2.1.1, 9.1)."""
    return state.counters[unit].partner if is_minor(board, state, unit) else NONE
