"""The column of an attack (11.9 to 11.15, 19, 20e)."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board, home_of
from .naval import is_afloat
from .numbering import MAX_COLUMNS, NUM_HEXES
from .pieces import attack_of, defence_of, is_known, is_mobile
from .state import Scratch, State, stack
from .supply import is_supplied
from .terms import ALPINE, MECHANIZED, Kind, Terrain
from .territory import is_neutral, is_stormbound, may_invade, serves

UNKNOWN_MOBILE = 3  # the factor that is assumed for a covered unit
ASSAULT_TABLE, MOBILE_TABLE = 0, 1
# The reasons for a column shift, as fields of `Odds`, with their rules
SHIFTS = {"terrain": "11.11", "river": "11.11", "entrenchment": "11.12", "supply": "11.13", "concentric": "11.14"}
SHIFTS |= {"support": "11.15", "storms": "20"}


@kernel
def base_column(board: Board, attack: int, defence: int) -> int:
    column = board.num_columns - MAX_COLUMNS  # the unused ones are 0, and so are always reached
    for index in range(1, MAX_COLUMNS):
        column += 100 * attack >= board.columns[index] * defence
    return column


@kernel
def result_at(board: Board, table: int, column: int, die: int) -> int:
    return board.results[(table * MAX_COLUMNS + column) * 6 + die - 1]


@kernel
def apparent_defence(board: Board, state: State, side: int, hex_: int) -> int:
    """A stack's defence, as far as a side can tell."""
    defence = 0
    for unit in stack(state, hex_):
        defence += defence_of(board, state, unit) if is_known(board, state, unit, side) else UNKNOWN_MOBILE
    return defence


@kernel
def has_known_fort(board: Board, state: State, side: int, hex_: int) -> bool:
    for unit in stack(state, hex_):
        if is_known(board, state, unit, side) and board.prints[unit].kind == Kind.FORTIFICATION:
            return True
    return False


@kernel
def ground_shift(board: Board, state: State, hex_: int) -> int:
    """The better of the terrain and an unharmed city (11.11, 16.8.2)."""
    return max(board.hexes[hex_].shift, board.city_shift * (board.hexes[hex_].city & (not state.cells[hex_].terror)))


@kernel
def is_entrenched(board: Board, state: State, hex_: int) -> bool:
    for unit in stack(state, hex_):
        if board.prints[unit].nation != home_of(board, hex_):
            return False
    return board.hexes[hex_].entrenchment


@kernel
def _is_ringed(board: Board, state: State, side: int, hex_: int, held: int) -> bool:
    """11.14. `held` has a bit for each direction in which attackers stand."""
    climbers = False
    for unit in stack(state, hex_):
        climbers |= is_known(board, state, unit, side) and board.prints[unit].gait == ALPINE
    for direction in range(DIRECTIONS):
        edge = board.hexes[hex_].sides[direction]
        too_steep = board.hexes[edge.to].terrain == Terrain.MOUNTAIN and not climbers
        covered = held >> direction & 1 == 1 or too_steep or not edge.dry
        for turn in (1, DIRECTIONS - 1):  # an attacker on either side of this hex is next to it too
            beside = (direction + turn) % DIRECTIONS
            toward = (beside + (DIRECTIONS - 2 if turn == 1 else 2)) % DIRECTIONS
            covered |= held >> beside & 1 == 1 and board.hexes[board.hexes[hex_].sides[beside].to].sides[toward].dry
        if not covered and not is_neutral(board, state, edge.to):
            return False
    return True


@kernel
def direction_to(board: Board, hex_: int, other: int) -> int:
    for direction in range(DIRECTIONS):
        if board.hexes[hex_].sides[direction].to == other:
            return direction
    return NONE


@kernel
def may_attack(board: Board, state: State, unit: int, hex_: int) -> bool:
    counter = state.counters[unit]
    if counter.place >= NUM_HEXES or counter.acted or counter.shaken or not is_mobile(board, unit):
        return False
    if not serves(board, state, unit, state.phasing) or attack_of(board, state, unit) == 0:
        return False
    if is_afloat(board, state, unit):
        return counter.aim == hex_
    direction = direction_to(board, hex_, counter.place)
    if direction == NONE or not board.hexes[hex_].sides[direction].dry:
        return False
    return not is_neutral(board, state, hex_) or may_invade(board, board.prints[unit].nation, hex_)


@kernel
def reckon(board: Board, state: State, scratch: Scratch, hex_: int, nation: int, support: int) -> None:
    """Fill in `scratch.odds`, as the attacker sees them, for the units that are fighting.

    With a nation, every unit of it that could attack is counted as well. `support` is the columns that air, ships and
    special forces give.
    """
    odds, side = scratch.odds, int(state.phasing)
    wipe(odds)
    held, count, cut_off, over_river, alpine, attacker = 0, 0, 0, True, False, nation
    for direction in range(DIRECTIONS):
        edge = board.hexes[hex_].sides[direction]
        if state.cells[edge.to].side == side:
            for unit in stack(state, edge.to):
                model = board.prints[unit]
                if state.counters[unit].fighting or (model.nation == nation and may_attack(board, state, unit, hex_)):
                    odds.attack += attack_of(board, state, unit)
                    odds.may_be_mobile |= model.gait == MECHANIZED
                    held, count, attacker = held | 1 << direction, count + 1, int(model.nation)
                    cut_off += not is_supplied(board, state, scratch, unit)
                    over_river, alpine = over_river and edge.river, alpine or model.gait == ALPINE
    site = board.hexes[hex_]
    odds.defence = apparent_defence(board, state, side, hex_)
    odds.may_be_mobile &= not has_known_fort(board, state, side, hex_)
    steep = site.terrain == Terrain.ROUGH or site.terrain == Terrain.MOUNTAIN
    odds.terrain = -min(ground_shift(board, state, hex_), 1 if alpine and steep else MAX_COLUMNS)
    odds.river = -board.river_shift * (over_river and count > 0)
    odds.entrenchment = -int(is_entrenched(board, state, hex_))
    odds.supply = 0 if cut_off == 0 else -2 if cut_off == count else -1
    odds.concentric, odds.support = _is_ringed(board, state, side, hex_, held), support
    odds.storms = -int(is_stormbound(board, state, attacker, hex_))
    odds.base = base_column(board, odds.attack, odds.defence)
    shift = odds.terrain + odds.river + odds.entrenchment + odds.supply + odds.concentric + support + odds.storms
    odds.column = max(0, min(board.num_columns - 1, odds.base + shift))


@kernel
def committed_support(board: Board, state: State) -> int:
    """The columns from the air unit and the fleet."""
    air, fleet = state.battle.air, state.battle.fleet
    return (0 if air == NONE else attack_of(board, state, air)) + (
        0 if fleet == NONE else attack_of(board, state, fleet)
    )
