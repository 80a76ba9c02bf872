"""The Combat Resolution Sequence (5.1), and what its results do (5.2.1, 5.3.5, 5.3.6, 5.4)."""

from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board, is_field
from .cities import change_will, touch
from .lands import GERMANY, UK, USSR
from .modifiers import final_value, find_modifiers, result_of
from .numbering import COMMITTED, ELIMINATED, NOWHERE
from .pieces import add_sorties, delay, end_activation, lose_step, reduce, take_out
from .retreat_paths import attacker_of
from .state import Battle, Force, Scratch, State
from .steps import STEPS, then, then_with
from .terms import ALOFT, ATTACKER, DEFENDER, GROUND, LAST_BOX, ON_LAND, SOVIET, Cause, Fight, Kind, Result, Step
from .territory import faction_of


@kernel
def _enlist(force: Force, faction: int, unit: int) -> None:
    force.faction, force.unit, force.second, force.third, force.air = faction, unit, NONE, NONE, NONE


@kernel
def clear_battle(battle: Battle) -> None:
    wipe(battle)
    battle.hex = NOWHERE
    for force in battle.forces:
        _enlist(force, NONE, NONE)


@kernel
def draw_up(board: Board, state: State, battle: Battle, kind: int, attacker: int, defender: int, hex_: int) -> None:
    """Fill in a battle, which need not be one of the state's."""
    wipe(battle)
    battle.kind, battle.hex = kind, hex_
    _enlist(battle.forces[ATTACKER], faction_of(board, state, attacker), attacker)
    _enlist(battle.forces[DEFENDER], faction_of(board, state, defender), defender)


@kernel
def fight(state: State, which: int) -> None:
    """Play out a battle that has been drawn up."""
    faction = state.battles[which].forces[ATTACKER].faction
    then_with(state, Step.RESOLVE, faction, which)
    if state.battles[which].kind < Fight.STRATEGIC_COMBAT:
        then(state, Step.AIR_SUPPORT, faction, NONE)
    then_with(state, Step.OPEN_BATTLE, faction, which)


@kernel
def prepare_attack(board: Board, state: State, kind: int, attacker: int, hex_: int) -> None:
    """Draw up a ground combat, and push it. What it sets off comes first (13.0), and later steps may add to it."""
    draw_up(board, state, state.battles[ON_LAND], kind, attacker, state.cells[hex_].units[GROUND], hex_)
    then(state, Step.AFTER_BATTLE, state.phasing, NONE)
    fight(state, ON_LAND)
    touch(board, state, state.phasing, hex_)


@kernel
def air_support(board: Board, state: State, scratch: Scratch) -> None:
    """6.2.3"""
    battle = state.battles[ON_LAND]
    ours, theirs = battle.forces[ATTACKER].air, battle.forces[DEFENDER].air
    if ours != NONE and theirs != NONE:
        draw_up(board, state, state.battles[ALOFT], Fight.AIR_COMBAT, ours, theirs, battle.hex)
        fight(state, ALOFT)
    elif ours != theirs:
        battle.forces[int(ours == NONE)].air_support = True
        add_sorties(state, scratch, max(ours, theirs), 1)


STEPS.procedure(Step.AIR_SUPPORT, air_support, once=True)


@kernel
def _throw(board: Board, state: State, scratch: Scratch, battle: Battle, side: int) -> int:
    modifiers, die = scratch.modifiers, roll(state.dice, 6)
    find_modifiers(board, state, battle, side, modifiers)
    for index in range(modifiers.count):
        note(scratch.log, Cause.MODIFIER, NONE, NONE, NOWHERE, modifiers.reasons[index], modifiers.values[index])
    value = final_value(die, modifiers.total, modifiers.halvings)
    note(scratch.log, Cause.DIE, battle.forces[side].unit, battle.forces[side].faction, NOWHERE, die, value)
    return value


@kernel
def _return_markers(board: Board, state: State, scratch: Scratch, which: int) -> None:
    for index in range(board.num_markers):
        marker = board.markers[index]
        if state.counters[marker].place == COMMITTED and state.counters[marker].battle == which:
            prompt = board.prints[marker].kind == Kind.TANKS or board.prints[marker].kind == Kind.JETS
            delay(board, state, scratch, marker, 1 if prompt else roll(state.dice, 6))


@kernel
def eliminate_defender(board: Board, state: State, scratch: Scratch, battle: Battle) -> None:
    """5.3.6"""
    unit, activation = battle.forces[DEFENDER].unit, state.activation
    take_out(board, state, scratch, unit, ELIMINATED, Cause.LOSS)
    if battle.kind == Fight.MOBILE_ATTACK and activation.unit != NONE:
        activation.cleared[activation.num_cleared] = battle.hex
        activation.num_cleared += 1
    if is_field(board, unit):
        change_will(board, state, board.prints[unit].nation, -1)


@kernel
def _apply_on_land(board: Board, state: State, scratch: Scratch, battle: Battle) -> None:
    defender = battle.forces[DEFENDER]
    if battle.result <= Result.AS:
        end_activation(state)
    if battle.result == Result.AA:
        lose_step(board, state, scratch, battle.forces[ATTACKER].unit, Cause.LOSS)
    elif battle.result == Result.DE or (battle.result == Result.DD and state.counters[defender.unit].reduced):
        eliminate_defender(board, state, scratch, battle)
    elif battle.result >= Result.DR:
        if battle.result == Result.DD:
            reduce(state, scratch, defender.unit)
        then(state, Step.RETREAT, defender.faction, defender.unit)


@kernel
def _apply_aloft(board: Board, state: State, scratch: Scratch, battle: Battle) -> None:
    """The battle of a mission stays drawn up until its result has been read."""
    effect = board.charts.effects[battle.result]
    for side in range(2):
        unit = battle.forces[side].unit
        add_sorties(state, scratch, unit, effect.sorties[side])
        if battle.kind == Fight.AIR_COMBAT:
            state.battles[ON_LAND].forces[side].air_support = effect.supports[side] != 0
        else:
            state.counters[unit].fought = True
    if battle.kind == Fight.AIR_COMBAT:
        clear_battle(battle)


@kernel
def _apply_to_factories(board: Board, state: State, battle: Battle) -> None:
    """9.2.2"""
    for side in range(2):
        country = state.countries[
            GERMANY if side == ATTACKER else USSR if battle.forces[side].faction == SOVIET else UK
        ]
        country.lost = max(1, min(LAST_BOX, country.lost + board.charts.effects[battle.result].factories[side]))
    clear_battle(battle)


@kernel
def resolve(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    battle = state.battles[amount]
    for number in (1, 2):
        if attacker_of(battle.forces[ATTACKER], number) != NONE:
            note(scratch.log, Cause.ATTACKER, attacker_of(battle.forces[ATTACKER], number), NONE, NOWHERE, 0, 0)
    attack = _throw(board, state, scratch, battle, ATTACKER)
    battle.result = result_of(board, attack, _throw(board, state, scratch, battle, DEFENDER))
    note(scratch.log, Cause.COMBAT, battle.kind, battle.water, battle.hex, battle.result, 0)
    if battle.forces[ATTACKER].markers | battle.forces[DEFENDER].markers:
        _return_markers(board, state, scratch, amount)
    if battle.kind < Fight.STRATEGIC_COMBAT:
        _apply_on_land(board, state, scratch, battle)
    elif battle.kind == Fight.STRATEGIC_COMBAT:
        _apply_to_factories(board, state, battle)
    else:
        _apply_aloft(board, state, scratch, battle)


STEPS.procedure(Step.RESOLVE, resolve, once=True, amounts=range(2))
