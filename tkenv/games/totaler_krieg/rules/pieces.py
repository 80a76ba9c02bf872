"""Moving and flipping counters. Every change goes through `put`, which keeps the index of cells and the log."""

from tkenv.engine.log import note
from tkenv.jit.bits import empty, toggle
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.records import NONE

from .board import ANY_MINOR, Board
from .geography import (
    carries_zoc,
    count_airdrops,
    in_active_enemy_country,
    is_beachhead_side,
    is_enemy,
    is_invasion_under_way,
    is_minor,
    is_pac_unit,
    is_under_policy,
)
from .numbering import (
    CONVOYS,
    DELAY_BOX,
    HOLDING_BOX,
    MAX_ZONES,
    NOWHERE,
    NUM_FACTIONS,
    NUM_PLACES,
    ON_STATION,
    POOL,
    REMOVED,
    STRATEGIC_WARFARE,
    USED,
)
from .state import BLOCK, CLOSED, ENEMY_MARKER, ENEMY_UNIT, FRIENDLESS, ZOCS, Scratch, State, stack
from .terms import AXIS, Cause, Kind, Role, Status, Token

KEY_MODULUS = 2**44 - 17  # a prime


@kernel
def _projects_zoc(state: State, place: int) -> bool:
    """Whether a stack has a unit that no Policy binds (8)."""
    for unit in stack(state, place):
        if not is_pac_unit(state, unit):
            return True
    return False


@kernel
def _project_zoc(board: Board, state: State, faction: int, place: int, change: int) -> None:
    invaded = is_invasion_under_way(state)
    for side in board.hexes[place].sides:
        crosses = carries_zoc(side.kind)
        if invaded:
            crosses |= is_beachhead_side(board, state, place, side.to)
        felt = change * (crosses & (not is_under_policy(state, side.area)))
        for other in range(NUM_FACTIONS):
            state.hazards[other].at[side.to] += felt * (other != faction)


@kernel
def _review(board: Board, state: State, place: int) -> None:
    """Work out a cell's hazards from what is in it. Zones of control are counted as they come and go."""
    cell, land = state.cells[place], board.hexes[place]
    town = land.city | (land.port != 0)
    unusual = (state.areas[land.area].status == Status.NEUTRAL) | (cell.rarities > 0)
    for faction in range(NUM_FACTIONS):
        friend = (cell.ground_faction == faction) | (cell.air_faction == faction) | (cell.airdrop_faction == faction)
        garrisoned = (cell.ground_faction == faction) | (cell.marker_faction == faction)
        closed = unusual | (town & in_active_enemy_country(board, state, faction, place) & (not garrisoned))
        marked = is_enemy(cell.marker_faction, faction) | is_enemy(cell.airdrop_faction, faction)
        held = is_enemy(cell.ground_faction, faction) | is_enemy(cell.air_faction, faction)
        hazards = FRIENDLESS * (not friend) + CLOSED * closed + ENEMY_MARKER * marked + ENEMY_UNIT * held
        state.hazards[faction].at[place] = state.hazards[faction].at[place] & ZOCS | hazards


@kernel
def _tally_pool(state: State, unit: int, sign: int) -> None:
    counter = state.counters[unit]
    if counter.faction != NONE:
        toggle(state.armies[counter.faction].pooled, unit)
        state.armies[counter.faction].air += sign * (counter.kind == Kind.AIR)


@kernel
def _tally(board: Board, state: State, unit: int, sign: int) -> None:
    counter = state.counters[unit]
    code = (unit << 13) + (counter.place << 1) + counter.face
    key = sign * ((code * 0x2545F491 >> 11) & 0x3FFFFFFF) * (2 * code + 1)
    state.block_keys[unit // BLOCK] += key
    toggle(state.in_play, unit)
    state.red_armies += sign * (counter.kind == Kind.MARKER and board.prints[unit].token == Token.RED_ARMY)
    if counter.faction == NONE:
        return
    totals = state.armies[counter.faction]
    if counter.steps == 0:
        garrisons = board.hexes[counter.place].city and counter.kind < Kind.AIR
        if garrisons and in_active_enemy_country(board, state, counter.faction, counter.place):
            totals.outposts += sign
        totals.air += sign * (counter.kind == Kind.AIR)
        return
    toggle(totals.fielded, unit)
    totals.key += key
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
def _upheaval(board: Board, state: State, unit: int) -> int:
    if state.counters[unit].place != STRATEGIC_WARFARE:
        return 0
    return int(board.prints[unit].token == Token.ALLIED_COLLAPSE) - (
        board.prints[unit].token == Token.MILITARY_TAKEOVER
    )


@kernel
def lift(board: Board, state: State, unit: int) -> None:
    """Take a counter out of the indexes of cells and zones; `lay` undoes this."""
    counter = state.counters[unit]
    cell = state.cells[counter.place]
    if counter.place >= POOL:
        if counter.place == POOL:
            _tally_pool(state, unit, -1)
        elif ON_STATION <= counter.place < USED:
            _tally_zone(state, unit, -1)
        state.upheaval -= _upheaval(board, state, unit)
        return
    _tally(board, state, unit, -1)
    if counter.kind >= Kind.AIRDROP:
        if counter.kind == Kind.AIRDROP and count_airdrops(board, state, counter.place) == 1:
            cell.airdrop_faction = NONE
        cell.rarities -= 1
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
    _review(board, state, counter.place)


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
        if counter.place == POOL:
            _tally_pool(state, unit, 1)
        elif ON_STATION <= counter.place < USED:
            _tally_zone(state, unit, 1)
        state.upheaval += _upheaval(board, state, unit)
        return
    _tally(board, state, unit, 1)
    if counter.steps > 0 and not is_pac_unit(state, unit) and not _projects_zoc(state, counter.place):
        _project_zoc(board, state, counter.faction, counter.place, 1)
    if counter.kind >= Kind.AIRDROP:
        cell.rarities += 1
        if counter.kind == Kind.AIRDROP:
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
    _review(board, state, counter.place)


@kernel
def _map_key(board: Board, state: State) -> int:
    key = 1
    for index in range(board.num_areas):
        area = state.areas[index]
        code = area.status + 4 * (area.faction + 1) + 16 * area.posture + 256 * area.dependent + 512 * area.country
        key = (key * 500_009 + code) % KEY_MODULUS
    for faction in range(NUM_FACTIONS):
        shore = state.shores[faction].hex
        key = (key * 500_009 + shore) % KEY_MODULUS
        key = (
            key * 500_009 + (0 if shore == NOWHERE else state.counters[board.beachheads[faction]].place)
        ) % KEY_MODULUS
    return key + 1


@kernel
def rebuild_index(board: Board, state: State) -> None:
    """Fill in every derived field. Needed after any change to an area, a Posture or a Beachhead."""
    for zone in state.zones:
        for faction in range(NUM_FACTIONS):
            zone.fleets[faction] = zone.air[faction] = zone.supply[faction] = zone.troops[faction] = 0
    for place in range(NUM_PLACES):
        cell, neutral = state.cells[place], state.areas[board.hexes[place].area].status == Status.NEUTRAL
        cell.first = cell.marker = NONE
        cell.rarities = 0
        cell.ground_faction = cell.marker_faction = cell.air_faction = cell.air_nation = cell.airdrop_faction = NONE
        for faction in range(NUM_FACTIONS):
            state.hazards[faction].at[place] = FRIENDLESS + CLOSED * neutral
        if board.hexes[place].city or board.hexes[place].port != 0:
            _review(board, state, place)
    for totals in state.armies:
        totals.key = totals.units = totals.steps = totals.attack = totals.armor_steps = totals.outposts = totals.air = 0
        empty(totals.fielded)
        empty(totals.pooled)
    empty(state.in_play)
    for block in range(len(state.block_keys)):
        state.block_keys[block] = 0
    state.map_key, state.upheaval, state.red_armies = _map_key(board, state), 0, 0
    for unit in range(board.num_counters):
        lay(board, state, unit)


@kernel
def _relocate(board: Board, state: State, scratch: Scratch, unit: int, place: int, face: int, cause: int) -> None:
    counter = state.counters[unit]
    note(scratch.log, cause, unit, counter.place, place, face, counter.face)
    scratch.stacks_checked = False
    counter.came_from = counter.place if cause == Cause.MOVE else place if cause == Cause.COMBINATION else NOWHERE
    counter.came_in = state.turn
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
def put(board: Board, state: State, scratch: Scratch, unit: int, place: int, face: int, cause: int) -> None:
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
        _relocate(board, state, scratch, held, _resting_place(board, state, held), 0, cause)
    _relocate(board, state, scratch, unit, place, face, cause)


@kernel
def remove(board: Board, state: State, scratch: Scratch, unit: int, cause: int) -> None:
    """Take a counter off the map: to the Delay Box if it is striped or a marker, else to the Force Pool (4.2.6.2)."""
    put(board, state, scratch, unit, _resting_place(board, state, unit), 0, cause)


@kernel
def enter(board: Board, state: State, scratch: Scratch, unit: int, place: int, cause: int) -> None:
    """Bring a ground unit into a place, driving off an enemy marker there (1.2.1, 2.3.5)."""
    if is_enemy(state.cells[place].marker_faction, state.counters[unit].faction):
        remove(board, state, scratch, state.cells[place].marker, Cause.DISPLACED)
    put(board, state, scratch, unit, place, state.counters[unit].face, cause)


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
    for unit in stack(state, place):
        if state.counters[unit].kind == kind:
            return unit
    return NONE


@kernel
def is_of(state: State, unit: int, nation: int) -> bool:
    """A multi-national unit is of both its nations (13.8.3)."""
    return (state.counters[unit].nation == nation) | (state.counters[unit].partner == nation)


@kernel
def has_nation(state: State, place: int, nation: int) -> bool:
    for unit in stack(state, place):
        if is_of(state, unit, nation):
            return True
    return False


@kernel
def minor_of(board: Board, state: State, unit: int) -> int:
    """The Minor Country whose limits on cooperation bind the unit, or NONE (4.2.1.1, 9.1)."""
    return state.counters[unit].partner if is_minor(board, state, unit) else NONE


@kernel
def count_steps(board: Board, state: State, steps: Int32s) -> None:
    for faction in range(NUM_FACTIONS):
        steps[board.seats[faction]] += state.armies[faction].steps
