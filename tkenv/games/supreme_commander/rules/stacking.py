"""What may stand together (6.3, 6.4, 18.5)."""

from tkenv.jit.bits import count_bits, members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has, is_corps, is_ground, is_large
from .lands import BULGARIA, FRANCE, GERMANY, HUNGARY, ROMANIA, UK, USSR, nations
from .nations import faction_of, is_major, is_soviet_war, owner_of
from .numbering import ALOFT, AMERICA, SIBERIA
from .pieces import STACKING_LIMIT, eliminate, is_mobile, is_present, is_static, load_of
from .state import Scratch, State, stack
from .steps import STEPS, offer_if_new
from .terms import AXIS, Band, Cause, Kind, Mode, Segment, Status, Step

_HOSTS = nations(BULGARIA, HUNGARY, ROMANIA)


@kernel
def has_no_limit(place: int) -> bool:
    return place == AMERICA or place == SIBERIA or place == ALOFT


@kernel
def _may_yet_leave(board: Board, state: State, unit: int, mover: int) -> bool:
    counter = state.counters[unit]
    return not counter.asked and is_mobile(board, state, unit) and faction_of(state, unit) == faction_of(state, mover)


@kernel
def is_legal_stack(board: Board, state: State, place: int, newcomer: int, by_nation: bool, for_now: bool) -> bool:
    """With the newcomer, unless that is NONE. `for_now` leaves out the units that have not had their move."""
    load = statics = partisans = british = majors = minors = 0
    unit, following = (newcomer, int(state.cells[place].first))
    if newcomer == NONE or state.counters[newcomer].place == place:
        unit, following = following, state.counters[max(following, 0)].next
    while unit != NONE:
        model, nation = board.prints[unit], state.counters[unit].nation
        if is_present(board, state, unit) and (
            unit == newcomer or not (for_now and _may_yet_leave(board, state, unit, newcomer))
        ):
            load, statics = load + load_of(board, unit), statics + is_static(board, state, unit)
            partisans += model.kind == Kind.PARTISAN
            british += (nation == UK) * (1 if is_corps(board, unit) or model.band == Band.BEF else 2)
            majors |= is_major(state, nation) << nation
            minors |= (not is_major(state, nation) and model.band != Band.FREE_FRENCH) << nation
        unit, following = following, state.counters[max(following, 0)].next
    rivals = (has(majors, USSR) and majors != 1 << USSR) or (has(majors, FRANCE) and british > 1)
    mixed = count_bits(minors) > 1 or (rivals and state.segment == Segment.MOVEMENT)  # 6.3.1, 18.5
    return load <= STACKING_LIMIT and statics <= 1 and partisans <= 1 and not (by_nation and mixed)


@kernel
def fits(board: Board, state: State, unit: int, place: int) -> bool:
    """Whether a land unit could be put there now."""
    cell = state.cells[place]
    if cell.units == 0 or has_no_limit(place):
        return True
    friends = state.relations[state.counters[unit].nation].friends
    return cell.units & ~friends == 0 and is_legal_stack(board, state, place, unit, True, False)


@kernel
def has_quarters(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Until the Soviet war, each of three allies takes one German army or HQ (17.2, 17.6, 17.12)."""
    host = owner_of(board, state, hex_)
    if is_soviet_war(state) or not (is_large(board, unit) and state.counters[unit].nation == GERMANY):
        return True
    if not (has(_HOSTS, host) and state.nations[host].status == Status.ALLY and state.nations[host].faction == AXIS):
        return True
    for other in members(state.troops):
        counter = state.counters[other]
        there = other != unit and owner_of(board, state, counter.place) == host
        if there and counter.nation == GERMANY and is_large(board, other):
            return False
    return True


@kernel
def offer_excess(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    """With an amount, the limits on nations count too."""
    for unit in members(state.troops):
        place = state.counters[unit].place
        crowded = state.cells[place].count > 1 and not has_no_limit(place) and faction_of(state, unit) == faction
        if crowded and not is_legal_stack(board, state, place, NONE, amount > 0, False):
            for other in stack(state, place):
                if is_ground(board, other) and faction_of(state, other) == faction:
                    offer_if_new(board, state, scratch, other)


@kernel
def remove_excess(board: Board, state: State, scratch: Scratch, picked: int) -> None:
    eliminate(board, state, scratch, picked, Cause.DISBANDING)


STEPS.decision(Step.OVERSTACK, offer_excess, remove_excess)
STEPS.words(Step.OVERSTACK, "A hex is overstacked, so a unit must go (6.4).", Mode.PLAIN, unit="Eliminate {picked}")
