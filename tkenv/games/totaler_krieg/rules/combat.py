"""Resolving an attack: the die, retreats and routs (steps 3 to 8 of 4.2.2, 4.2.4, 4.2.5)."""

from tkenv.engine.agenda import Frame, push
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import lowest_bit, members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .airmobile import has_doctrine, is_airmobile, use_doctrine
from .attacks import gather_attackers, support_of
from .board import Board, Side
from .geography import (
    distance,
    has_beachhead,
    has_enemy_unit,
    hexside_between,
    is_beachhead_side,
    is_enemy,
    is_forbidden_ground,
    is_kept_home,
    is_neutral,
    is_pac_hex,
    near_marker,
    weather_at,
)
from .numbering import NOWHERE
from .odds import assess, is_amphibious, result_in
from .pieces import enter, remove
from .state import ENEMY_UNIT, FRIENDLESS, ZOCS, Scratch, State, stack
from .steps import STEPS, ask, finish, offer_option, offer_place
from .terms import FIRST_PLACE, Cause, Hexside, Kind, MarkerKind, Mode, Option, Result, Role, Step


@kernel
def _involve(state: State, hex_: int, role: int) -> None:
    """Make every ground unit in the hex part of one side's force."""
    for unit in stack(state, hex_):
        counter = state.counters[unit]
        counter.role = role
        counter.acted = True
        counter.ranged = False


@kernel
def _owe(state: State, step: int, faction: int, amount: int, mode: int) -> None:
    push(state.agenda, step, faction, NONE, NOWHERE, amount, mode)


@kernel
def may_convert(board: Board, state: State, scratch: Scratch, target: int) -> bool:
    """Whether the defender may stand against `scratch.force`, losing steps in place of a retreat (4.2.5.3)."""
    if board.hexes[target].city and not near_marker(board, state, MarkerKind.BLITZ, state.phasing, target, 0):
        return True
    for index in range(scratch.force.count):
        origin = state.counters[scratch.force.units[index]].place
        hexside = hexside_between(board, origin, target)
        if (
            hexside != Hexside.STRAIT
            and hexside != Hexside.MOUNTAIN
            and not is_beachhead_side(board, state, origin, target)
        ):
            return False
    return True


@kernel
def resolve(board: Board, state: State, scratch: Scratch) -> None:
    """Roll the die and put its consequences on the agenda, the last first."""
    battle, target = state.battle, state.battle.target
    finish(state)
    ask(state, Step.END_BATTLE, state.phasing)
    gather_attackers(board, state, scratch, NONE)
    for unit in members(state.in_play):
        if state.counters[unit].role != Role.NONE:
            state.counters[unit].acted = True
    battle.all_german_attack = is_airmobile(board, state, Role.ATTACKER)
    if state.cells[target].first == NONE:
        if state.cells[target].marker != NONE:
            remove(board, state, scratch, state.cells[target].marker, Cause.DISPLACED)
        return
    for index in range(scratch.force.count):
        battle.had_armor |= state.counters[scratch.force.units[index]].kind == Kind.ARMOR
        note(scratch.log, Cause.ATTACKER, scratch.force.units[index], NOWHERE, NOWHERE, 0, 0)
        battle.amphibious |= is_amphibious(board, state, scratch.force.units[index], target)
    attack_support, defence_support = support_of(board, state, Role.ATTACKER), support_of(board, state, Role.DEFENDER)
    assess(board, state, scratch, target, attack_support, defence_support)
    _involve(state, target, Role.DEFENDER)
    battle.all_german_defence = is_airmobile(board, state, Role.DEFENDER)
    die = roll(state.dice, 6)
    outcome = board.columns[scratch.odds.column].outcomes[die - 1]
    battle.result = result_in(weather_at(board, state, target), outcome.result)
    note(scratch.log, Cause.COMBAT, NONE, NOWHERE, target, die, scratch.odds.column)
    hexes = max(battle.result - Result.EX, 0)
    battle.pursuit = hexes + outcome.defender_losses
    _owe(state, Step.LOSE_STEP, battle.defender, outcome.defender_losses, Mode.USUAL)
    _owe(state, Step.LOSE_STEP, state.phasing, outcome.attacker_losses, Mode.USUAL)
    if hexes == 0:
        ask(state, Step.ATTACKER_RESULT, state.phasing)
    else:
        mode = Mode.MAY_CONVERT if may_convert(board, state, scratch, target) else Mode.USUAL
        _owe(state, Step.DEFENDER_RETREAT, battle.defender, hexes, mode)


STEPS.procedure(Step.RESOLVE, resolve)


@kernel
def _politics_allow_retreat(board: Board, state: State, here: int, there: int) -> bool:
    for unit in stack(state, here):
        counter = state.counters[unit]
        retreats = counter.role != Role.NONE or counter.faction != state.phasing
        if retreats and (
            is_kept_home(board, state, unit, there, True) or is_forbidden_ground(board, state, unit, there)
        ):
            return False
    return not is_pac_hex(board, state, there)


@kernel
def _may_retreat_into(board: Board, state: State, faction: int, here: int, side: Side) -> bool:
    """Rule 4.2.5.2."""
    if side.kind == Hexside.SEA:
        footing = board.hexes[side.to].land or has_beachhead(board, state, faction, side.to)
        if not footing or not is_beachhead_side(board, state, here, side.to):
            return False
    blocked = has_enemy_unit(state, faction, side.to) or is_enemy(state.cells[side.to].airdrop_faction, faction)
    if blocked or is_neutral(board, state, side.to):
        return False
    return not board.political or _politics_allow_retreat(board, state, here, side.to)


@kernel
def retreat_sides(board: Board, state: State, faction: int, here: int, target: int) -> int:
    """The directions, one bit each, in which a stack may retreat from a combat in the target (4.2.5.1, 4.2.5.2)."""
    free = negated = 0  # found without a branch
    for direction in range(DIRECTIONS):
        hazards = state.hazards[faction].at[board.hexes[here].sides[direction].to]
        free |= (hazards & (ENEMY_UNIT | ZOCS) == 0) << direction
        negated |= (hazards & (ENEMY_UNIT | FRIENDLESS) == 0) << direction
    for priority in (free, negated & ~free):
        sides = waiting = priority
        while waiting:
            direction = lowest_bit(waiting)
            waiting &= waiting - 1
            side = board.hexes[here].sides[direction]
            away = here == target or distance(board, side.to, target) > distance(board, here, target)
            sides -= (not (away and _may_retreat_into(board, state, faction, here, side))) << direction
        if sides:
            return sides
    return 0


@kernel
def is_anchored(state: State, role: int) -> bool:
    """Whether an HQ or an immobile unit keeps the force from retreating (4.2.5.2)."""
    for unit in members(state.in_play):
        counter = state.counters[unit]
        if counter.role == role and (counter.kind == Kind.HQ or counter.movement == 0):
            return True
    return False


@kernel
def _has_role(state: State, hex_: int, role: int) -> bool:
    for unit in stack(state, hex_):
        if state.counters[unit].role == role:
            return True
    return False


@kernel
def _offer_retreats(board: Board, state: State, scratch: Scratch, faction: int, here: int) -> None:
    sides = retreat_sides(board, state, faction, here, state.battle.target)
    for direction in range(6):
        if sides >> direction & 1:
            offer_place(scratch, board.hexes[here].sides[direction].to)


@kernel
def _retreat(board: Board, state: State, scratch: Scratch, role: int, here: int, there: int) -> None:
    """Move a side's stack one hex. Units already there are caught up in the rout (4.2.5)."""
    for unit in stack(state, here):
        if state.counters[unit].role == role:
            enter(board, state, scratch, unit, there, Cause.RETREAT)
    _involve(state, there, role)


@kernel
def offer_attacker_result(board: Board, state: State, scratch: Scratch) -> None:
    """After Ad or Ex the attacker may retreat only if every attacking stack can."""
    offer_option(scratch, Option.LOSE_STEP)
    target = state.battle.target
    for side in board.hexes[target].sides:
        if _has_role(state, side.to, Role.ATTACKER) and not retreat_sides(board, state, state.phasing, side.to, target):
            return
    if not is_anchored(state, Role.ATTACKER):
        offer_option(scratch, Option.RETREAT)


@kernel
def do_attacker_result(state: State, action: int) -> None:
    finish(state)
    if action == Option.RETREAT:
        ask(state, Step.ATTACKER_RETREAT, state.phasing)
        return
    if state.battle.result == Result.EX:
        state.battle.pursuit += 1
        _owe(state, Step.DEFENDER_RETREAT, state.battle.defender, 1, Mode.MAY_CONVERT)
    _owe(state, Step.LOSE_STEP, state.phasing, 1, Mode.USUAL)


STEPS.decision(Step.ATTACKER_RESULT, offer_attacker_result, do_attacker_result)
STEPS.words(
    Step.ATTACKER_RESULT,
    "The attack on {target} gave {result}: retreat one hex or lose a step (4.2.4.1).",
    retreat="Retreat the attackers",
    lose_step="Lose a step and stay",
)


@kernel
def offer_attacker_retreat(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Stacks retreat one after another; `frame.place` is the one whose turn it is."""
    for side in board.hexes[state.battle.target].sides:
        if _has_role(state, side.to, Role.ATTACKER):
            frame.place = side.to
            _offer_retreats(board, state, scratch, frame.faction, side.to)
            return


@kernel
def do_attacker_retreat(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    _retreat(board, state, scratch, Role.ATTACKER, frame.place, action - FIRST_PLACE)


STEPS.decision(Step.ATTACKER_RETREAT, offer_attacker_retreat, do_attacker_retreat)
STEPS.words(
    Step.ATTACKER_RETREAT, "Retreat the attackers from {place} (4.2.5).", hex="Retreat from {place} to {picked}"
)


@kernel
def offer_mobile_defence(board: Board, state: State, scratch: Scratch) -> None:
    """Offer a retreat of one hex in place of a step loss. With an HQ it must come before any conversion (14.2)."""
    battle = state.battle
    if (
        not battle.all_german_defence
        or not has_doctrine(board, state)
        or state.cells[battle.defenders_at].first == NONE
    ):
        return
    for unit in members(state.in_play):
        counter = state.counters[unit]
        if counter.role == Role.DEFENDER and (counter.movement == 0 or (counter.kind == Kind.HQ and battle.converted)):
            return
    if retreat_sides(board, state, battle.defender, battle.defenders_at, battle.target):
        offer_option(scratch, Option.MOBILE_DEFENCE)


@kernel
def do_mobile_defence(board: Board, state: State, scratch: Scratch) -> None:
    use_doctrine(board, state, scratch)
    _owe(state, Step.DEFENDER_RETREAT, state.battle.defender, 1, Mode.MOBILE)


@kernel
def offer_defender_retreat(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`frame.amount` hexes are still owed. What cannot be retreated is paid in steps (4.2.5.3)."""
    frame.place = state.battle.defenders_at
    if frame.amount == 0:
        return
    standing = state.cells[frame.place].first != NONE
    anchored = frame.mode != Mode.MOBILE and is_anchored(state, Role.DEFENDER)
    if anchored:
        offer_mobile_defence(board, state, scratch)
    if standing and not anchored:
        _offer_retreats(board, state, scratch, frame.faction, frame.place)
    if anchored or (standing and (scratch.offers.count == 0 or frame.mode == Mode.MAY_CONVERT)):
        offer_option(scratch, Option.LOSE_STEP)


@kernel
def do_defender_retreat(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    frame.amount -= 1
    if action == Option.MOBILE_DEFENCE:
        frame.mode = Mode.USUAL
        do_mobile_defence(board, state, scratch)
        return
    if action == Option.LOSE_STEP:
        state.battle.converted = True
        _owe(state, Step.LOSE_STEP, frame.faction, 1, Mode.USUAL)
        return
    frame.mode = Mode.USUAL
    state.battle.defenders_at = action - FIRST_PLACE
    _retreat(board, state, scratch, Role.DEFENDER, frame.place, action - FIRST_PLACE)


STEPS.decision(Step.DEFENDER_RETREAT, offer_defender_retreat, do_defender_retreat)
STEPS.words(
    Step.DEFENDER_RETREAT,
    "Retreat from {place}, with {amount} to go (4.2.5).",
    hex="Retreat from {place} to {picked}",
    lose_step="Lose a step in place of one hex of retreat",
    mobile_defence="Use Airmobile Doctrine for a Mobile Defense (14.2)",
)


@kernel
def end_battle(state: State, frame: Frame) -> None:
    """Runs twice: to offer the advance (4.2.7), and after it to forget the battle."""
    battle = state.battle
    for unit in members(state.in_play):
        counter = state.counters[unit]
        mobile = counter.kind != Kind.HQ or (battle.all_german_attack and not counter.ranged)
        counter.may_advance = counter.role == Role.ATTACKER and mobile and counter.movement > 0
        counter.role = Role.NONE
        counter.ranged = False
        counter.acted &= not battle.mandated
    if frame.amount == 0:
        frame.amount = 1
        ask(state, Step.ADVANCE, state.phasing)
        return
    finish(state)
    if battle.mandated:
        state.attacked[battle.target] = False
    battle.target = battle.defenders_at = NOWHERE
    battle.defender = battle.result = battle.pursuit = 0
    battle.had_armor = battle.attacker_bled = battle.amphibious = battle.converted = False
    battle.mandated = battle.all_german_attack = battle.all_german_defence = False


STEPS.procedure(Step.END_BATTLE, end_battle)
