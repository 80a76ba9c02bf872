"""Each side's die roll modifiers in a combat (5.1, 5.2.3, 5.3.4, 9.2.2, 11.2, 14), and the results table."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import HIGHEST, Board, direction_to, distance, has, is_air, is_naval
from .lands import BRITAIN, NORWAY, NUM_COUNTRIES
from .numbering import NUM_HEXES
from .pieces import has_marker
from .retreat_paths import attacker_of, is_isolated
from .state import Battle, Force, Modifiers, State
from .terms import (
    ATTACKER,
    AXIS,
    DEFENDER,
    FAIR,
    LOW,
    POOR,
    SEVERE,
    SOVIET,
    UNSUPPLIED,
    WESTERN,
    Fight,
    Kind,
    Reason,
)
from .territory import faction_of, foes_of, owner_of, weather_for, weather_of

MOST = 10  # that modifiers may add or take away
SURPRISE_RANGE = 2


@kernel
def _add(modifiers: Modifiers, reason: int, value: int) -> None:
    if value:
        modifiers.reasons[modifiers.count], modifiers.values[modifiers.count] = reason, value
        modifiers.count += 1
        modifiers.total += value


@kernel
def _apply(board: Board, modifiers: Modifiers, reason: int, times: int) -> None:
    """Add the chart's value for a reason."""
    _add(modifiers, reason, board.charts.modifiers[reason] * times)


@kernel
def _halve(modifiers: Modifiers, reason: int, applies: bool) -> None:
    if applies:
        modifiers.reasons[modifiers.count], modifiers.values[modifiers.count] = reason, 0
        modifiers.count += 1
        modifiers.halvings += 1


@kernel
def _in_weather(board: Board, reason: int, weather: int) -> int:
    """Tanks and support count for half in Poor weather, and for nothing in Severe."""
    return board.charts.modifiers[reason] * (SEVERE - weather) // SEVERE


@kernel
def _has_surprise(board: Board, state: State, battle: Battle, faction: int) -> bool:
    """14.17"""
    for index in range(board.num_markers if state.placed and faction == state.phasing else 0):
        marker = state.counters[board.markers[index]]
        if board.prints[board.markers[index]].kind == Kind.SURPRISE_ATTACK and marker.place < NUM_HEXES:
            if not marker.water:
                if distance(board, marker.place, battle.hex) <= SURPRISE_RANGE:
                    return True
            elif battle.kind > Fight.STRATEGIC_COMBAT and (
                marker.water == battle.water or has(board.hexes[battle.hex].waters, marker.water)
            ):
                return True
    return False


@kernel
def _add_markers(board: Board, state: State, battle: Battle, side: int, modifiers: Modifiers) -> None:
    """Those that count alike on land and aloft."""
    ours, theirs = battle.forces[side], battle.forces[1 - side]
    _apply(board, modifiers, Reason.SURPRISE_ATTACK, _has_surprise(board, state, battle, ours.faction))
    if side == DEFENDER and state.placed and not is_naval(board, ours.unit):
        hex_, foes = state.counters[ours.unit].place, foes_of(ours.faction)
        _apply(board, modifiers, Reason.AIRDROP, has_marker(board, state, Kind.AIRDROP, hex_, foes))
        _apply(board, modifiers, Reason.PARTISANS, has_marker(board, state, Kind.PARTISANS, hex_, foes))
    if ours.markers | theirs.markers:
        _apply(board, modifiers, Reason.FREE_FORCES, has(ours.markers, Kind.FREE_FORCES))
        _apply(board, modifiers, Reason.GROUND_SUPPORT, has(ours.markers, Kind.GROUND_SUPPORT))
        _apply(board, modifiers, Reason.HEAVY_ARTY, has(ours.markers, Kind.HEAVY_ARTY))
        _apply(board, modifiers, Reason.JETS, has(ours.markers, Kind.JETS))
        _apply(board, modifiers, Reason.ULTRA, has(ours.markers, Kind.ULTRA))
        _apply(board, modifiers, Reason.ROCKETS, has(theirs.markers, Kind.ROCKETS))
        _apply(board, modifiers, Reason.SUBMARINES, has(theirs.markers, Kind.SUBMARINES))
        _apply(board, modifiers, Reason.SNAFU, has(theirs.markers, Kind.SNAFU))


@kernel
def is_tank(board: Board, force: Force, number: int) -> bool:
    return board.prints[attacker_of(force, number)].kind == Kind.TANK or has(force.tanks, number)


@kernel
def _add_attack(board: Board, state: State, battle: Battle, weather: int, modifiers: Modifiers) -> None:
    force, cell, helpers = battle.forces[ATTACKER], state.cells[battle.hex], 0
    direction = direction_to(board, battle.hex, state.counters[force.unit].place)
    _apply(board, modifiers, Reason.ISOLATED_DEFENDER, is_isolated(board, state, battle))
    _add(modifiers, Reason.POOR_WEATHER, board.charts.mud * (weather == POOR))
    _apply(board, modifiers, Reason.TERRAIN, board.hexes[battle.hex].rough or cell.city != NONE)
    if battle.kind != Fight.LANDING and direction != NONE:
        _add(modifiers, Reason.HEXSIDE, board.hexes[battle.hex].sides[direction].penalty)
    _apply(board, modifiers, Reason.AMPHIBIOUS, battle.kind >= Fight.LANDING)
    for number in (1, 2):
        if attacker_of(force, number) != NONE:
            helpers += 2 if is_tank(board, force, number) and weather != SEVERE else 1
    _apply(board, modifiers, Reason.ADDITIONAL_ATTACKERS, helpers)
    _add(modifiers, Reason.NAVAL_SUPPORT, force.naval_support * _in_weather(board, Reason.NAVAL_SUPPORT, weather))


@kernel
def _on_land(board: Board, state: State, battle: Battle, side: int, modifiers: Modifiers) -> None:
    force, cut_off = battle.forces[side], False
    model, counter = board.prints[force.unit], state.counters[force.unit]
    weather = weather_for(board, state, force.faction, battle.hex)
    _add(modifiers, Reason.NATIONALITY, board.nations[model.nation].on_land)
    _apply(board, modifiers, Reason.ELITE, model.elite)
    _apply(board, modifiers, Reason.REDUCED, counter.reduced)
    _apply(board, modifiers, Reason.LOW_SUPPLY, counter.supply == LOW)
    _add(modifiers, Reason.TANK, is_tank(board, force, 0) * _in_weather(board, Reason.TANK, weather))
    _add(modifiers, Reason.AIR_SUPPORT, force.air_support * _in_weather(board, Reason.AIR_SUPPORT, weather))
    if side == ATTACKER:
        _add_attack(board, state, battle, weather, modifiers)
    _add_markers(board, state, battle, side, modifiers)
    for number in range(3):
        unit = attacker_of(force, number)
        cut_off |= unit != NONE and state.counters[unit].supply == UNSUPPLIED
    _halve(modifiers, Reason.NO_SUPPLY, cut_off)
    _halve(modifiers, Reason.SEVERE_WEATHER, weather == SEVERE)
    _halve(modifiers, Reason.FORT, side == ATTACKER and state.counters[battle.forces[DEFENDER].unit].fortified)


@kernel
def _aloft(board: Board, state: State, battle: Battle, side: int, modifiers: Modifiers) -> None:
    force, enemy = battle.forces[side], state.counters[battle.forces[1 - side].unit]
    model, counter, weather = board.prints[force.unit], state.counters[force.unit], FAIR
    if battle.hex < NUM_HEXES:
        weather = weather_for(board, state, force.faction, battle.hex)
    elif battle.water:
        weather = weather_of(state, board.waters[battle.water].climate)
    at_home = side == DEFENDER and force.faction == WESTERN and board.hexes[battle.hex].area == BRITAIN
    _add(modifiers, Reason.NATIONALITY, board.nations[model.nation].aloft)
    _add(modifiers, Reason.UNIT_TYPE, board.charts.type_modifiers[model.kind])
    ships = is_air(board, force.unit) and is_naval(board, battle.forces[1 - side].unit)
    _apply(board, modifiers, Reason.AIR_AGAINST_SHIPS, ships)
    _apply(board, modifiers, Reason.SORTIES, counter.sorties)
    _apply(board, modifiers, Reason.LOW_SUPPLY, counter.supply == LOW)
    _apply(board, modifiers, Reason.POOR_WEATHER, weather == POOR)
    struck = battle.kind == Fight.STRIKE and board.hexes[enemy.place].area != BRITAIN
    _apply(board, modifiers, Reason.HOME_SKIES, at_home and struck)
    _add_markers(board, state, battle, side, modifiers)
    _halve(modifiers, Reason.NO_SUPPLY, counter.supply == UNSUPPLIED)
    _halve(modifiers, Reason.SEVERE_WEATHER, weather == SEVERE)


@kernel
def _add_bases(board: Board, state: State, enemy: int, modifiers: Modifiers) -> None:
    """The Axis's, in strategic combat."""
    port = airfield = False
    for index in range(board.num_ports if enemy == WESTERN else 0):
        hex_ = board.ports[index]
        port |= state.cells[hex_].city == AXIS and has(board.hexes[hex_].waters, board.atlantic)
    for index in range(board.num_craft):
        unit = board.craft[index]
        hex_ = state.counters[unit].place
        if is_air(board, unit) and state.cells[hex_].port and faction_of(board, state, unit) == AXIS:
            north = owner_of(board, state, hex_) == NORWAY
            airfield |= north if enemy == SOVIET else has(board.hexes[hex_].waters, board.norwegian)
    _apply(board, modifiers, Reason.ATLANTIC_PORT, port)
    _apply(board, modifiers, Reason.NORWEGIAN_AIR_BASE, airfield)


@kernel
def _strategic(board: Board, state: State, battle: Battle, side: int, modifiers: Modifiers) -> None:
    theirs, conquests, bombed = battle.forces[1 - side], 0, 0
    if side == ATTACKER:
        _add_bases(board, state, theirs.faction, modifiers)
    else:
        for nation in range(NUM_COUNTRIES):
            conquests += state.countries[nation].conqueror == AXIS and state.countries[nation].faction != AXIS
        for index in range(board.num_factories if battle.forces[side].faction == WESTERN else 0):
            bombed += state.cities[board.hexes[board.factories[index]].city].bombed
        _apply(board, modifiers, Reason.CONQUERED_ALLIES, (conquests + 2) // 3)
        _apply(board, modifiers, Reason.BOMBED_FACTORIES, bombed)
    _apply(board, modifiers, Reason.SNAFU, has(theirs.markers, Kind.SNAFU))
    for kind in (Kind.PARTISANS, Kind.ROCKETS, Kind.SUBMARINES, Kind.ULTRA):
        _halve(modifiers, Reason.ENEMY_MARKER, has(theirs.markers, kind))


@kernel
def find_modifiers(board: Board, state: State, battle: Battle, side: int, modifiers: Modifiers) -> None:
    modifiers.total = modifiers.halvings = modifiers.count = 0
    if battle.kind < Fight.STRATEGIC_COMBAT:
        _on_land(board, state, battle, side, modifiers)
    elif battle.kind == Fight.STRATEGIC_COMBAT:
        _strategic(board, state, battle, side, modifiers)
    else:
        _aloft(board, state, battle, side, modifiers)
    modifiers.total = max(-MOST, min(MOST, modifiers.total))


@kernel
def final_value(die: int, total: int, halvings: int) -> int:
    """5.1, step 5. Halving twice and rounding up each time is the same as rounding up once."""
    return min(HIGHEST, max(1, -(-(die + total) >> halvings)))


@kernel
def result_of(board: Board, attack: int, defence: int) -> int:
    return board.charts.results[HIGHEST * (defence - 1) + attack - 1]
