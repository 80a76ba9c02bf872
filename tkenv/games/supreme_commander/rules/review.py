"""Noticing that a nation has surrendered, been liberated or collapsed. `politics/` carries that out."""

from tkenv.engine.agenda import Frame, pop
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .lands import BALTIC_STATES, FINLAND, FRANCE, GERMANY, ITALY, MAINLAND_FRANCE, NUM_NATIONS, NUM_POWERS, UK, USSR
from .nations import holds, is_belligerent, is_home, is_major, owner_of, side_of_nation
from .numbering import NUM_HEXES
from .state import PENDING, SETTLED, UNDONE, Scratch, State
from .steps import STEPS, then_affair
from .terms import ALLIES, AXIS, DIE, Affair, Cause, Status, Step


@kernel
def is_key(board: Board, state: State, city: int) -> bool:
    """A capital or an MSP location of a home country (16.1.2)."""
    each = board.cities[city]
    return (each.capital or each.msp > 0) and state.areas[board.hexes[each.hex].area].home


@kernel
def _overrun_by(board: Board, state: State, nation: int) -> int:
    """For a nation with no key city: an enemy, if enemies control all of it; otherwise 0."""
    holder = 0
    for hex_ in range(NUM_HEXES):
        if owner_of(board, state, hex_) == nation:
            holder = state.control[hex_]
            if not has(state.relations[nation].foes, holder):
                return 0
    return holder


@kernel
def _rescuers(state: State, number: int) -> int:
    """The nations that could liberate it now (16.1.3)."""
    nation = state.nations[number]
    patron = state.relations[nation.patron]
    ours = side_of_nation(state, number) == state.side and has(patron.foes, nation.conqueror) and not nation.charted
    return patron.friends if ours and is_belligerent(state, nation.patron) else 0


@kernel
def review(board: Board, state: State, frame: Frame) -> None:
    """It stays on the agenda until it finds nothing. Its amount is the last nation that it has dealt with."""
    keyed = unmet = 0
    for city in range(board.num_cities):
        if is_key(board, state, city):
            hex_ = board.cities[city].hex
            nation = owner_of(board, state, hex_)
            fallen = state.nations[nation].status == Status.CONQUERED
            keyed |= 1 << nation
            unmet |= (
                state.cells[hex_].units & (_rescuers(state, nation) if fallen else state.relations[nation].foes) == 0
            ) << nation
    for nation in range(frame.amount + 1, NUM_NATIONS):
        frame.amount = nation
        status, met = state.nations[nation].status, has(keyed & ~unmet, nation)
        if status == Status.ALLY or status == Status.CONTROLLED:
            victor = 0 if has(keyed, nation) or board.guests else _overrun_by(board, state, nation)
            for city in range(board.num_cities if met else 0):
                each = board.cities[city]
                if (
                    is_key(board, state, city)
                    and owner_of(board, state, each.hex) == nation
                    and (each.capital or not victor)
                ):
                    victor = lowest_bit(state.cells[each.hex].units & state.relations[nation].foes)
            if victor:
                then_affair(state, Affair.SURRENDER, nation, state.nations[victor].patron)
                return
        elif status == Status.CONQUERED and _rescuers(state, nation):
            if nation == BALTIC_STATES:  # 17.1
                met = holds(state, state.side, board.capitals[nation]) and holds(state, state.side, board.at.tallinn)
            if met:
                then_affair(state, Affair.LIBERATION, nation, 0)
                return
    pop(state.agenda)


STEPS.procedure(Step.REVIEW, review)


@kernel
def count_stars(board: Board, state: State, power: int) -> int:
    """The Victory Locations that it or its minor allies control."""
    count = 0
    for index in range(board.num_stars):
        holder = state.nations[state.control[board.stars[index]]]
        count += holder.patron == power and holder.status != Status.NEUTRAL
    return count


@kernel
def is_shaken(board: Board, state: State, power: int) -> bool:
    """Whether the UK or the USSR must roll for collapse (17.13.3, 17.14)."""
    lost = 0
    for index in range(board.num_stars):
        lost += is_home(board, state, power, board.stars[index]) and holds(state, AXIS, board.stars[index])
    able = state.nations[power].status == Status.ACTIVE and not state.nations[power].collapsed
    return (
        able
        and state.nations[power].faction != AXIS
        and holds(state, AXIS, board.capitals[power])
        and (power == UK or lost > 2)
    )


@kernel
def _invader_of_italy(board: Board, state: State) -> int:
    """The power that makes it collapse, or 0 (17.7.1)."""
    taken, invader, rome = 0, 0, False
    for city in range(board.num_cities if state.nations[ITALY].status == Status.ACTIVE else 0):
        hex_ = board.cities[city].hex
        enemies = state.cells[hex_].units & state.relations[ITALY].foes
        if enemies and board.cities[city].msp and is_home(board, state, ITALY, hex_):
            taken, invader, rome = (
                taken + 1,
                state.nations[lowest_bit(enemies)].patron,
                rome or hex_ == board.capitals[ITALY],
            )
    return invader if taken > 1 and (rome or not state.nations[ITALY].attacked) else 0


@kernel
def check_collapse(board: Board, state: State, scratch: Scratch) -> None:
    """It opens each Organization Phase."""
    for power in (USSR, UK):
        if state.side == ALLIES and is_shaken(board, state, power):
            die, held = roll(state.dice, DIE), count_stars(board, state, power)
            note(scratch.log, Cause.COLLAPSE_ROLL, NONE, power, NONE, die, held)
            if die > held:
                then_affair(state, Affair.COLLAPSE, power, GERMANY)
        elif state.side == ALLIES and 0 < state.nations[power].truce <= state.turn:
            then_affair(state, Affair.END_OF_TRUCE, power, 0)
    if _invader_of_italy(board, state):
        then_affair(state, Affair.COLLAPSE, ITALY, _invader_of_italy(board, state))
    if state.side == AXIS and state.world.finland_stirred == PENDING:  # 17.4
        state.world.finland_stirred = SETTLED
        then_affair(state, Affair.PERSUASION, FINLAND, 0)


STEPS.procedure(Step.CHECK_COLLAPSE, check_collapse, once=True)


@kernel
def raise_urgent_affair(board: Board, state: State) -> bool:
    """What follows at once on a move: the fate of France (17.5), or the breach of a truce. Returns whether any did."""
    world, cities = state.world, 0
    for power in range(1, NUM_POWERS):
        if state.nations[power].truce < 0:
            then_affair(state, Affair.END_OF_TRUCE, power, 0)
            return True
    if is_major(state, FRANCE) and world.paris == PENDING:
        world.paris = SETTLED
        then_affair(state, Affair.FALL_OF_PARIS, FRANCE, GERMANY)
        return True
    beaten = holds(state, AXIS, board.at.marseille) and holds(state, AXIS, board.at.algiers)
    if is_major(state, FRANCE) and beaten and holds(state, AXIS, board.capitals[FRANCE]):
        then_affair(state, Affair.CONQUEST_OF_FRANCE, FRANCE, GERMANY)
        return True
    for city in range(
        board.num_cities if state.nations[FRANCE].status == Status.CONQUERED and world.paris != UNDONE else 0
    ):
        hex_ = board.cities[city].hex
        cities += has(MAINLAND_FRANCE, board.hexes[hex_].area) and holds(state, ALLIES, hex_)
    if cities >= (3 if world.vichy else 1):
        then_affair(state, Affair.LIBERATION_OF_FRANCE, FRANCE, 0)
    return cities >= (3 if world.vichy else 1)
