"""The columns of a combat. The modifiers are the rules' own."""

from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite
from tkenv.jit.records import NONE

from ..rules.board import Board, Edge, distance, is_air
from ..rules.combat import draw_up
from ..rules.commitments import add_to, involves, may_play, may_support
from ..rules.flight import SUPPORT_RANGE
from ..rules.marching import may_attack_at_once
from ..rules.modifiers import find_modifiers
from ..rules.numbering import NOWHERE
from ..rules.pieces import may_act
from ..rules.retreat_paths import count_retreats
from ..rules.state import Battle, Force, Scratch, State
from ..rules.terms import ATTACKER, DEFENDER, FAIR, GROUND, NUM_RESULTS, SEVERE, SPENT, Fight, Result
from ..rules.territory import weather_for
from ..rules.waters import is_at_hand
from .camps import Camps, quality, quality_here
from .rows import Row
from .survey import is_opponent, worth_of
from .tables import STANCES, Chances, FeatureTables, stance

_AA, _AS, _DR, _DD, _DE = map(int, (Result.AA, Result.AS, Result.DR, Result.DD, Result.DE))
GROUND_WORTH, CITY_WORTH, STOP_WORTH = 0.2, 0.2, 0.05  # of a hex, of each point of a city, and of being stopped


@kernel
def _find_odds(board: Board, state: State, scratch: Scratch, battle: Battle) -> int:
    """Their index in the tables."""
    find_modifiers(board, state, battle, ATTACKER, scratch.modifiers)
    first = stance(scratch.modifiers.total, scratch.modifiers.halvings)
    find_modifiers(board, state, battle, DEFENDER, scratch.modifiers)
    return first * STANCES + stance(scratch.modifiers.total, scratch.modifiers.halvings)


@kernel
def _ground_losses(state: State, chances: Chances, hex_: int, trapped: bool) -> tuple[float, float]:
    """The defender's expected loss in steps, a last one counting for more; and the chance that the hex falls."""
    counter, odds = state.counters[state.cells[hex_].units[GROUND]], chances.of
    if counter.reduced:
        return 1.5 * (odds[_DE] + odds[_DD] + odds[_DR] * trapped), odds[_DR] + odds[_DD] + odds[_DE]
    stays = trapped or counter.fortified
    steps = 2.5 * odds[_DE] + (2.5 if trapped else 1.0) * odds[_DD] + stays * odds[_DR]
    return steps, odds[_DE] + odds[_DD] + (not stays) * odds[_DR]


@kernel
def _ground_worth(board: Board, state: State, chances: Chances, hex_: int, trapped: bool) -> float:
    steps, falls = _ground_losses(state, chances, hex_, trapped)
    stake = worth_of(board, state, hex_) if board.hexes[hex_].city != NONE else 0
    return steps + falls * (GROUND_WORTH + CITY_WORTH * stake) - 1.2 * chances.of[_AA] - STOP_WORTH * chances.of[_AS]


@kernel
def weigh(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, battle: Battle, side: int, row: Row
) -> float:
    """Write a battle's chances into a row. Returns its worth to the side."""
    chances = tables.odds[_find_odds(board, state, scratch, battle)]
    row.win_chance, row.is_defending = chances.of[_DR] + chances.of[_DD] + chances.of[_DE], side == DEFENDER
    dealt = taken = 0.0
    if battle.kind < Fight.STRATEGIC_COMBAT:
        trapped = count_retreats(board, state, battle) == 0
        dealt, taken = _ground_losses(state, chances, battle.hex, trapped)[0], float(chances.of[_AA])
        worth = _ground_worth(board, state, chances, battle.hex, trapped)
    else:
        for result in range(NUM_RESULTS):
            effect = board.charts.effects[result]
            losses = effect.factories if battle.kind == Fight.STRATEGIC_COMBAT else effect.sorties
            dealt, taken = dealt + chances.of[result] * losses[1] / 3, taken + chances.of[result] * losses[0] / 3
        worth = dealt - taken + row.win_chance / 2 * (battle.kind == Fight.INTERCEPTION)
    row.harm, row.self_harm = (dealt, taken) if side == ATTACKER else (taken, dealt)
    return worth if side == ATTACKER else -worth


@kernel
def _has_air(board: Board, state: State, force: Force, hex_: int) -> bool:
    for index in range(board.num_craft):
        unit = board.craft[index]
        if (
            distance(board, state.counters[unit].place, hex_) <= SUPPORT_RANGE
            and is_air(board, unit)
            and involves(board, force, board.prints[unit].nation)
            and may_act(board, state, unit)
        ):
            return True
    return False


@kernel
def _enlist(board: Board, state: State, force: Force, unit: int) -> None:
    """The best three lead and join."""
    if quality_here(board, state, unit) > quality_here(board, state, force.unit):
        force.unit, unit = unit, int(force.unit)
    if force.second == NONE:
        force.second = unit
    elif force.third == NONE:
        force.third = unit


@kernel
def write_attack(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, camps: Camps, unit: int, hex_: int, row: Row
) -> None:
    """An attack by an army on the one in a hex: alone and at once, and as an Assault with all that could join it."""
    battle, enemy, marked = camps.battle, state.cells[hex_].units[GROUND], state.counters[unit].aim == hex_
    draw_up(board, state, battle, Fight.ASSAULT, unit, enemy, hex_)
    ours, theirs = battle.forces[ATTACKER], battle.forces[DEFENDER]
    row.against_ally = not is_opponent(ours.faction, theirs.faction)
    ours.air_support, theirs.air_support = _has_air(board, state, ours, hex_), _has_air(board, state, theirs, hex_)
    row.air_edge = int(ours.air_support) - int(theirs.air_support)
    for edge in board.hexes[hex_].sides:
        other = state.cells[edge.to].units[GROUND]
        if edge.open and other != NONE and other != unit and state.cells[edge.to].army == 1 << ours.faction:
            counter = state.counters[other]
            if counter.aim == hex_ or not (marked or counter.acted or counter.fortified or counter.railed):
                _enlist(board, state, ours, other)
    row.helpers = (int(ours.second != NONE) + int(ours.third != NONE)) / 2
    if marked or not state.activation.attacked:
        row.assault_worth = weigh(board, tables, state, scratch, battle, ATTACKER, row)
    if not marked and may_attack_at_once(board, state, ours.faction, hex_):
        battle.kind, ours.unit, ours.second, ours.third = Fight.MOBILE_ATTACK, unit, NONE, NONE
        row.mobile_worth = weigh(board, tables, state, scratch, battle, ATTACKER, row)


@kernel
def prospect_across(
    board: Board, tables: FeatureTables, state: State, faction: int, unit: int, origin: int, edge: Edge
) -> float:
    """A quick guess at the worth of attacking the army beyond a hexside."""
    hex_, helpers, trapped, isolated = edge.to, 0, True, True
    enemy, weather = state.cells[hex_].units[GROUND], weather_for(board, state, faction, hex_)
    for side in board.hexes[hex_].sides:
        cell, theirs = state.cells[side.to], state.cells[hex_].army
        helpers += cell.army == 1 << faction and cell.units[GROUND] != unit
        if side.open and side.to != origin:
            isolated &= (cell.army | cell.works) & theirs == 0
            free = cell.works & theirs or not (cell.works or cell.zones >> faction & 1)
            trapped &= not (free and not cell.army and distance(board, origin, side.to) > 1)
    covered = board.hexes[hex_].rough or board.hexes[hex_].city != NONE
    total = (
        quality(board, state, unit, weather)
        + edge.penalty
        - covered
        - (weather != FAIR)
        + min(helpers, 2)
        + 2 * (trapped and isolated)
    )
    ours = stance(total, (weather == SEVERE) + state.counters[enemy].fortified)
    other = stance(quality(board, state, enemy, weather), weather == SEVERE)
    return _ground_worth(board, state, tables.odds[ours * STANCES + other], hex_, trapped)


@kernel
def worth_with(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    camps: Camps,
    amount: int,
    counter: int,
    row: Row,
) -> float:
    """Of the battle in progress to the side that `amount` names, with one more counter committed, or NONE."""
    battle, force = camps.battle, camps.battle.forces[amount % 2]
    overwrite(battle, state.battles[amount // 2])
    if counter != NONE:
        add_to(board, force, counter)
    for each in battle.forces:
        each.air_support |= each.air != NONE
    return weigh(board, tables, state, scratch, battle, amount % 2, row)


@kernel
def best_commitment(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, camps: Camps, amount: int, row: Row
) -> None:
    """What the best one thing that the side could commit would add, and the Sorties of its freshest air unit."""
    battle, side, freshest = state.battles[amount // 2], amount % 2, NONE
    before = best = worth_with(board, tables, state, scratch, camps, amount, NONE, row)
    for index in range(board.num_markers):
        marker = board.markers[index]
        if is_at_hand(board, state, marker, camps.faction) and may_play(board, battle, side, marker):
            best = max(best, worth_with(board, tables, state, scratch, camps, amount, marker, row))
            row.is_marker = 1
    for index in range(board.num_craft if battle.kind < Fight.STRATEGIC_COMBAT else 0):
        unit = board.craft[index]
        if may_support(board, state, scratch, battle, side, unit) and (
            freshest == NONE or state.counters[unit].sorties < state.counters[freshest].sorties
        ):
            freshest = unit
    if freshest != NONE:
        best = max(best, worth_with(board, tables, state, scratch, camps, amount, freshest, row))
        row.is_fighter, row.sorties = 1, state.counters[freshest].sorties / SPENT
        row.air_edge = 1 - _has_air(board, state, battle.forces[1 - side], battle.hex)
    row.gain = best - before


@kernel
def write_raid(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    camps: Camps,
    raider: int,
    target: int,
    row: Row,
) -> None:
    """An air/naval combat between two units: in the mission in progress, or else as a strike."""
    mission, battle = state.mission, camps.battle
    if mission.ship == NONE:
        draw_up(board, state, battle, Fight.STRIKE, raider, target, state.counters[target].place)
    else:
        draw_up(board, state, battle, Fight.INTERCEPTION, raider, target, NOWHERE if mission.water else mission.hex)
        battle.water = mission.water
    row.against_ally = not is_opponent(battle.forces[ATTACKER].faction, battle.forces[DEFENDER].faction)
    row.gain = weigh(board, tables, state, scratch, battle, int(battle.forces[DEFENDER].faction == camps.faction), row)
