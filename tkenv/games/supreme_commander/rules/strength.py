"""Total Combat Strengths (13.2.3), of a declared attack or of one that is only imagined."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE

from .board import FREEZING, WIDEST, Board, direction_to, distance, has, is_corps, is_land
from .lands import UK, USA, USSR
from .nations import faction_of, is_home, side_of, tech_bonus, weather_at
from .numbering import ALOFT, NOWHERE, NUM_HEXES
from .pieces import is_armor, is_infantry, is_present, strength_of
from .state import Engagement, Force, Scratch, State, stack
from .supply import is_supplied
from .terms import ATTACKER, AXIS, DEFENDER, INFANTRY, MARSH, MUD, NUM_REASONS, SNOW, TANK, WATER, Band, Kind, Reason

NO_SUPPLY, INVADING = -3, -2
(UNITS, TECHNOLOGY, HEADQUARTERS, FLANKS, SUPPLY, INVASION, FORT, TERRAIN, HEXSIDE, WINTER) = map(int, Reason)


@kernel
def open_engagement(engagement: Engagement, origin: int, target: int) -> None:
    engagement.origin, engagement.target = origin, target
    for force in engagement.forces:
        force.count, force.hq = 0, NONE


@kernel
def join(force: Force, unit: int) -> None:
    if force.count < len(force.units):
        force.units[force.count] = unit
        force.count += 1


@kernel
def add_defenders(board: Board, state: State, engagement: Engagement, declared: bool) -> None:
    """A unit that has retreated into a declared attack adds nothing (13.2.3.3)."""
    for unit in stack(state, engagement.target):
        if is_present(board, state, unit) and (state.counters[unit].aim == engagement.target or not declared):
            join(engagement.forces[DEFENDER], unit)


@kernel
def add_paratroops(board: Board, state: State, engagement: Engagement) -> None:
    for unit in stack(state, ALOFT):
        if board.prints[unit].kind == Kind.AIRBORNE_CORPS and state.counters[unit].aim == engagement.target:
            join(engagement.forces[ATTACKER], unit)


@kernel
def draw_up(board: Board, state: State, engagement: Engagement, index: int) -> None:
    """A declared attack."""
    attack = state.attacks[index]
    open_engagement(engagement, attack.origin, attack.target)
    for unit in stack(state, attack.origin):
        counter = state.counters[unit]
        if counter.aim == attack.target and is_present(board, state, unit) and not counter.supports:
            join(engagement.forces[ATTACKER], unit)
    add_paratroops(board, state, engagement)
    add_defenders(board, state, engagement, True)
    for unit in members(state.troops):
        if state.counters[unit].supports and state.counters[unit].aim == attack.target:
            engagement.forces[int(side_of(state, unit) != state.side)].hq = unit


@kernel
def can_attack(board: Board, state: State, unit: int) -> bool:
    """18.1, 18.4"""
    kind = board.prints[unit].kind
    return kind <= Kind.HQ and kind != Kind.FORT and kind != Kind.PARTISAN


@kernel
def may_support(board: Board, state: State, force: Force, target: int, hq: int) -> bool:
    """13.1.1"""
    counter, serves = state.counters[hq], False
    if counter.aim != NOWHERE or counter.arrived or counter.place >= NUM_HEXES:
        return False
    for index in range(force.count):
        nation = state.counters[force.units[index]].nation
        if board.prints[force.units[index]].kind == Kind.HQ:
            return False
        serves |= nation == counter.nation or (board.prints[hq].band == Band.JOINT and (nation == UK or nation == USA))
    return serves and distance(board, counter.place, target) <= strength_of(board, state, hq)


@kernel
def _technology(board: Board, state: State, force: Force, tech: int, in_fort: bool) -> int:
    """The best bonus among the units of a type, if one of them is an army or a corps in a Fort (10.3.2, 18.4)."""
    best, applies = 0, False
    for index in range(force.count):
        unit = force.units[index]
        if is_armor(board, state, unit) if tech == TANK else is_infantry(board, state, unit):
            best = max(best, tech_bonus(board, state, state.counters[unit].nation, tech))
            applies |= not is_corps(board, unit)
    return best if applies or in_fort else 0


@kernel
def _best_technology(board: Board, state: State, force: Force, fort: bool) -> int:
    """A Fort lets one corps count as an army (18.4)."""
    infantry, tanks = _technology(board, state, force, INFANTRY, False), _technology(board, state, force, TANK, False)
    if not fort:
        return infantry + tanks
    return max(
        _technology(board, state, force, INFANTRY, True) + tanks,
        infantry + _technology(board, state, force, TANK, True),
    )


@kernel
def _is_lone_supporter(state: State, hex_: int, target: int) -> bool:
    """Whether its only land unit is an HQ that is involved in the battle (13.1.1)."""
    for unit in stack(state, hex_):
        if state.counters[unit].supports and state.counters[unit].aim == target:
            return state.cells[hex_].count == 1
    return False


@kernel
def _can_flank(board: Board, state: State, hex_: int, enemy: int, target: int) -> bool:
    for edge in board.hexes[hex_].sides:
        beside = is_land(edge) and edge.to != enemy and state.cells[edge.to].units != 0
        if (
            beside
            and state.cells[edge.to].units & _foes_in(state, hex_)
            and not _is_lone_supporter(state, edge.to, target)
        ):
            return False
    for unit in stack(state, hex_):
        counter = state.counters[unit]
        free = counter.aim == NOWHERE or (counter.supports and counter.aim == target)
        if free and can_attack(board, state, unit) and state.cells[enemy].units & state.relations[counter.nation].foes:
            return True
    return False


@kernel
def _foes_in(state: State, hex_: int) -> int:
    foes = 0
    for unit in stack(state, hex_):
        foes |= state.relations[state.counters[unit].nation].foes
    return foes


@kernel
def count_flanks(board: Board, state: State, own: int, enemy: int, target: int) -> int:
    """The other hexes around the enemy's that give a bonus."""
    flanks = 0
    for edge in board.hexes[enemy].sides:
        if is_land(edge) and edge.to != own and state.cells[edge.to].units:
            flanks += _can_flank(board, state, edge.to, enemy, target)
    return flanks


@kernel
def terrain_defence(board: Board, state: State, hex_: int) -> int:
    site, charts = board.hexes[hex_], board.charts
    frozen = site.terrain == MARSH and weather_at(board, state, hex_) == SNOW
    return charts.terrain_defence[site.terrain] * (not frozen) + charts.city_defence * (site.city != NONE)


@kernel
def hexside_defence(board: Board, state: State, origin: int, target: int, airborne: bool) -> int:
    direction = direction_to(board, origin, target)
    if direction == NONE:
        return 0
    edge = board.hexes[origin].sides[direction]
    frozen = edge.river == FREEZING and weather_at(board, state, target) == SNOW
    river = edge.river != 0 and not (frozen or airborne)
    return river * board.charts.river_defence + edge.strait * board.charts.strait_defence


@kernel
def is_winter_war(board: Board, state: State, target: int) -> bool:
    """Whether the Axis attacks the hex without its technology (17.13.2)."""
    return state.world.winter and is_home(board, state, USSR, target)


@kernel
def weigh_units(board: Board, state: State, force: Force, role: int, target: int, supplied: bool) -> None:
    """The parts that depend only on the force itself."""
    parts, best, fort, soviet = force.parts, 0, False, False
    for reason in range(NUM_REASONS):
        parts[reason] = 0
    for index in range(force.count):
        unit = force.units[index]
        strength = strength_of(board, state, unit) if board.prints[unit].kind != Kind.FORT else 0
        parts[UNITS], best = parts[UNITS] + strength, max(best, strength)
        fort |= board.prints[unit].kind == Kind.FORT
        soviet |= state.counters[unit].nation == USSR
    chilled = force.count > 0 and faction_of(state, force.units[0]) == AXIS and is_winter_war(board, state, target)
    if role == DEFENDER or (supplied and not chilled):
        parts[TECHNOLOGY] = _best_technology(board, state, force, fort)
    parts[FORT] = fort * (board.charts.fort_defence + best)
    parts[SUPPLY], parts[WINTER] = NO_SUPPLY * (not supplied), soviet and state.world.winter
    parts[HEADQUARTERS] = strength_of(board, state, force.hq) if force.hq != NONE else 0
    if role == DEFENDER and not (force.count == 1 and board.prints[force.units[0]].kind == Kind.PARTISAN):
        parts[TERRAIN] = terrain_defence(board, state, target)


@kernel
def weigh_ground(board: Board, state: State, engagement: Engagement) -> int:
    """Add the parts that depend on where the forces stand. Returns the column."""
    attack, defence = engagement.forces[ATTACKER], engagement.forces[DEFENDER]
    origin, target, airborne = int(engagement.origin), int(engagement.target), 0
    for index in range(attack.count):
        airborne += state.counters[attack.units[index]].place == ALOFT
    attack.parts[FLANKS], defence.parts[FLANKS] = count_flanks(board, state, origin, target, target), 0
    attack.parts[INVASION] = INVADING * (origin < NUM_HEXES and board.hexes[origin].terrain == WATER)
    if state.cells[origin].count <= attack.count - airborne + (
        attack.hq != NONE and state.counters[attack.hq].place == origin
    ):
        defence.parts[FLANKS] = count_flanks(board, state, target, origin, target)
    lone_partisan = defence.count == 1 and board.prints[defence.units[0]].kind == Kind.PARTISAN
    defence.parts[HEXSIDE] = 0 if lone_partisan else hexside_defence(board, state, origin, target, airborne > 0)
    for force in engagement.forces:
        force.total = 0
        for reason in range(NUM_REASONS):
            force.total += force.parts[reason]
    return max(-WIDEST, min(WIDEST, attack.total - defence.total))


@kernel
def is_force_supplied(board: Board, state: State, scratch: Scratch, force: Force) -> bool:
    """A stack is out of supply if any of its units is."""
    traced = 0
    for index in range(force.count):
        unit = force.units[index]
        usual = board.prints[unit].kind != Kind.HQ and not (state.counters[unit].landed or state.counters[unit].dropped)
        if not (usual and has(traced, state.counters[unit].nation)):
            if not is_supplied(board, state, scratch, unit):
                return False
            traced |= (usual and board.prints[unit].kind != Kind.PARTISAN) << state.counters[unit].nation
    return True


@large_kernel
def weigh(board: Board, state: State, scratch: Scratch, engagement: Engagement) -> int:
    """Work out both totals, and return the column of the Combat Results Table."""
    for role in range(2):
        force = engagement.forces[role]
        weigh_units(board, state, force, role, engagement.target, is_force_supplied(board, state, scratch, force))
    return weigh_ground(board, state, engagement)


@kernel
def weather_modifier(board: Board, state: State, target: int) -> int:
    weather = weather_at(board, state, target)
    return -2 * (weather == MUD) - (weather == SNOW)
