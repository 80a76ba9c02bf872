"""Features of an attack that is being declared or resolved."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from ..rules.attacks import best_support, find_ready, gather_attackers, may_defend, muster, support_of
from ..rules.board import Board
from ..rules.combat import may_convert, retreat_sides
from ..rules.geography import is_enemy, weather_at
from ..rules.odds import assess
from ..rules.state import Scratch, State
from ..rules.terms import FIRST_COUNTER, FIRST_PLACE, Hexside, Kind, Option, Role, Step, Weather
from .context import defender_losses, yield_of
from .rows import Row
from .tables import FeatureTables


@kernel
def _best_defence(board: Board, state: State, scratch: Scratch, target: int) -> int:
    """The strongest HQ that could support the defence, or NONE."""
    best = NONE
    for index in range(board.num_hqs):
        hq = board.hqs[index]
        stronger = best == NONE or state.counters[hq].defence > state.counters[best].defence
        if stronger and may_defend(board, state, scratch, hq, target):
            best = hq
    return best


@kernel
def _other_targets(board: Board, state: State, unit: int, target: int) -> int:
    count = 0
    for side in board.hexes[state.counters[unit].place].sides:
        open_ = side.kind != Hexside.SEA and side.to != target and not state.attacked[side.to]
        count += open_ and is_enemy(state.cells[side.to].ground_faction, state.phasing)
    return count


@kernel
def write_defenders(board: Board, state: State, scratch: Scratch, row: Row, target: int, hex_: int) -> int:
    """The defenders of the target, who now stand in `hex_`. Returns their steps."""
    unit, steps = state.cells[hex_].first, 0
    if unit == NONE:
        return 0
    row.defender_unsupplied = not is_supplied(board, state, scratch, unit)
    stuck = retreat_sides(board, state, state.counters[unit].faction, hex_, target) == 0
    while unit != NONE:
        counter = state.counters[unit]
        steps += counter.steps
        stuck |= counter.kind == Kind.HQ or counter.movement == 0
        unit = counter.next
    row.defender_stuck = stuck
    row.defender_steps = min(steps / 3, 3.0)
    return steps


@kernel
def _write_odds(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, row: Row, target: int, ours: int, theirs: int
) -> None:
    """An attack by `scratch.force`, with the attacker's and the defender's Ranged Support."""
    force, anchored = scratch.force, ours != NONE
    row.force_units = force.count / 6
    for index in range(force.count):
        counter = state.counters[force.units[index]]
        row.force_has_armor = max(row.force_has_armor, counter.kind == Kind.ARMOR)
        anchored |= counter.kind == Kind.HQ or counter.movement == 0
        row.other_targets += _other_targets(board, state, force.units[index], target) / (3 * force.count)
    row.force_has_hq = anchored
    steps = write_defenders(board, state, scratch, row, target, target)
    if steps == 0:
        row.column = row.retreat_chance = 1
        return
    assess(board, state, scratch, target, ours, theirs)
    mean = tables.yields[yield_of(scratch.odds.column, weather_at(board, state, target) != Weather.CLEAR)]
    stuck = row.defender_stuck > 0 or theirs != NONE
    row.column = scratch.odds.column / 8
    row.retreat_chance = mean.dr
    row.defender_may_stand = may_convert(board, state, scratch, target)
    row.defender_losses = defender_losses(mean, steps + (theirs != NONE), stuck) / 2
    row.attacker_losses = (mean.attacker_losses + (mean.ad + mean.ex) * anchored) / 2


@kernel
def write_attack(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, row: Row, step: int, action: int
) -> None:
    """The attack as it would stand after this action, supported from here on by the best HQs."""
    target = action - FIRST_PLACE if step == Step.ATTACK else state.battle.target
    picked = action - FIRST_COUNTER if FIRST_COUNTER <= action < FIRST_PLACE else NONE
    if step == Step.ATTACK or action == Option.EVERYTHING:
        find_ready(board, state, scratch, target)
        muster(board, state, scratch, target, NONE)
    else:
        gather_attackers(board, state, scratch, picked if step == Step.CHOOSE_ATTACKERS else NONE)
    if step == Step.DEFENCE_SUPPORT:
        ours, theirs = support_of(board, state, Role.ATTACKER), picked
    else:
        ours = picked if step == Step.ATTACK_SUPPORT else best_support(board, state, scratch, target)
        theirs = _best_defence(board, state, scratch, target)
    _write_odds(board, tables, state, scratch, row, target, ours, theirs)
    if step == Step.CHOOSE_ATTACKERS and picked != NONE:
        row.other_targets = _other_targets(board, state, picked, target) / 3
