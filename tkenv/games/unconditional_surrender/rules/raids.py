"""Attacks on a mission: interception (6.2.5, 6.4.3), strikes (6.2.2, 6.4.5), and the escorts that screen it (5.2.2)."""

from tkenv.engine.agenda import Frame, pop
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .cities import touch
from .combat import clear_battle, draw_up, fight
from .flight import SUPPORT_RANGE, can_fly_to
from .missions import forget_tries, open_mission, release
from .numbering import AT_HAND, NOWHERE
from .pieces import add_sorties, may_act, put, reduce
from .state import Scratch, State
from .steps import STEPS, offer_option, offer_unit, then
from .terms import ALOFT, FIGHTER, GROUND, NUM_FACTIONS, SPENT, WARSHIP, Cause, Errand, Fight, Option, Result, Step
from .territory import at_war, faction_of, may_enter
from .waters import home_waters, may_call_at, patrol_from, patrol_of


@kernel
def reaches_at_sea(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    water = state.mission.water
    return water != 0 and has(patrol_of(board, state, scratch.seas, unit), water)


@kernel
def reaches_hex(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """That to which a bomber has come, or that has been declared for an invasion."""
    hex_ = state.mission.hex
    if hex_ == NOWHERE:
        return False
    if board.prints[unit].slot == FIGHTER:
        return may_act(board, state, unit) and can_fly_to(board, state, scratch, unit, hex_, SUPPORT_RANGE)
    return may_enter(board, state, unit, hex_) and reaches_at_sea(board, state, scratch, unit)


@kernel
def _find_interceptors(board: Board, state: State, scratch: Scratch, faction: int, used: int, offering: bool) -> bool:
    """`used` has a bit for each kind of unit that has had its one attempt on an invasion (6.3.2.6)."""
    if not at_war(state, faction, state.phasing) or has(state.mission.ignored, faction) or state.mission.stopped:
        return False
    for index in range(board.num_craft):
        unit = board.craft[index]
        slot = board.prints[unit].slot
        if (
            (slot == FIGHTER or slot == WARSHIP)
            and faction_of(board, state, unit) == faction
            and not (state.counters[unit].tried or has(used, slot))
            and (reaches_at_sea(board, state, scratch, unit) or reaches_hex(board, state, scratch, unit))
        ):
            if not offering:
                return True
            offer_unit(scratch, unit)
    return False


@kernel
def invite_interception(board: Board, state: State, scratch: Scratch) -> bool:
    """The mission has come into a Sea Zone or hex. The West goes first. Returns whether anybody could intercept."""
    found = False
    forget_tries(board, state)
    for faction in range(NUM_FACTIONS - 1, -1, -1):
        if _find_interceptors(board, state, scratch, faction, 0, False):
            found = True
            then(state, Step.INTERCEPT, faction, NONE)
    return found


@kernel
def offer_interceptors(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    _find_interceptors(board, state, scratch, faction, amount, True)
    if scratch.offers.count:
        offer_option(scratch, Option.DONE)
        offer_option(scratch, Option.LET_GO)


@kernel
def _station(board: Board, state: State, scratch: Scratch, marker: int) -> None:
    """Put a Surface Action marker in a port from which it can intercept. Which one makes no difference."""
    home = home_waters(board, state, scratch.seas, marker)
    for index in range(board.num_ports):
        port = board.ports[index]
        if may_call_at(board, state, marker, home, port) and has(patrol_from(board, port), state.mission.water):
            put(board, state, scratch, marker, port, Cause.MARKER)
            return


@kernel
def _open_raid(board: Board, state: State, raider: int) -> None:
    state.mission.raider, state.counters[raider].tried = raider, True
    then(state, Step.END_RAID, faction_of(board, state, raider), raider)
    then(state, Step.SCREEN, faction_of(board, state, state.mission.ship), NONE)


@kernel
def intercept(board: Board, state: State, scratch: Scratch, frame: Frame, action: int, picked: int) -> None:
    faction, mission = frame.faction, state.mission
    if action == Option.DONE or action == Option.LET_GO:
        mission.ignored |= (action == Option.LET_GO) << faction
        pop(state.agenda)
        return
    if state.counters[picked].place == AT_HAND:
        _station(board, state, scratch, picked)
    if mission.errand == Errand.INVASION:
        frame.amount |= 1 << board.prints[picked].slot
    elif mission.errand != Errand.BOMBING:
        mission.goal = NOWHERE  # so that the mission may think again
    _open_raid(board, state, picked)
    then(state, Step.INTERCEPT_WHERE, faction, picked)


STEPS.decision(Step.INTERCEPT, offer_interceptors, intercept, amounts=range(32))
STEPS.words(
    Step.INTERCEPT,
    "The {errand} of {ship} has come to {position}, where it can be intercepted (6.2.5, 6.4.3).",
    done="Do not intercept here",
    let_go="Let it go all the way",
    unit="Intercept with {picked}",
)


@kernel
def offer_where(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    if reaches_at_sea(board, state, scratch, unit):
        offer_option(scratch, Option.AT_SEA)
    if reaches_hex(board, state, scratch, unit):
        offer_option(scratch, Option.AT_THE_BEACH)


@kernel
def choose_where(state: State, action: int) -> None:
    state.mission.at_beach = action == Option.AT_THE_BEACH


STEPS.decision(Step.INTERCEPT_WHERE, offer_where, choose_where, once=True, about_unit=True)
STEPS.words(
    Step.INTERCEPT_WHERE,
    "{unit} may intercept in the weather of the Sea Zone, or in that of the invasion hex (6.3.2.6).",
    at_sea="Intercept at sea",
    at_the_beach="Intercept at the beach",
)


@kernel
def strike(board: Board, state: State, striker: int, target: int) -> None:
    """An Air Strike or a Carrier Strike."""
    open_mission(state, Errand.STRIKE, target, NONE)
    state.mission.hex, state.mission.at_beach = state.counters[target].place, True
    _open_raid(board, state, striker)
    then(state, Step.ESCORT, faction_of(board, state, target), target)


@kernel
def _may_screen(state: State, unit: int) -> bool:
    return unit != NONE and state.counters[unit].sorties < SPENT and not state.counters[unit].tried


@kernel
def offer_screens(state: State, scratch: Scratch) -> None:
    mission = state.mission
    if _may_screen(state, mission.escort):
        offer_unit(scratch, mission.escort)
    if mission.covered and _may_screen(state, mission.cover):
        offer_unit(scratch, mission.cover)
    if scratch.offers.count == 0:
        offer_unit(scratch, mission.ship)


@kernel
def screen(board: Board, state: State, faction: int, picked: int) -> None:
    mission, battle = state.mission, state.battles[ALOFT]
    kind = Fight.STRIKE if mission.errand == Errand.STRIKE else Fight.INTERCEPTION
    draw_up(board, state, battle, kind, mission.raider, picked, mission.hex if mission.at_beach else NOWHERE)
    battle.water = 0 if mission.at_beach else mission.water
    then(state, Step.AFTER_RAID, faction, picked)
    fight(state, ALOFT)


STEPS.decision(Step.SCREEN, offer_screens, screen, once=True)
STEPS.words(
    Step.SCREEN, "{raider} attacks {ship}. Choose the escort that meets it first (5.2.2).", unit="Meet it with {picked}"
)


@kernel
def _interdict(board: Board, state: State, scratch: Scratch, sorties: int) -> None:
    """An army aboard is reduced, and an air unit adds as many Sorties as its convoy."""
    mission, passenger = state.mission, state.mission.passenger
    mission.stopped = True
    note(scratch.log, Cause.INTERDICTION, mission.ship, NONE, NOWHERE, mission.errand, 0)
    if mission.errand == Errand.REBASE and passenger != NONE:
        if board.prints[passenger].slot == GROUND:
            reduce(state, scratch, passenger)
        else:
            add_sorties(state, scratch, passenger, sorties)
            state.counters[passenger].fought = True


@kernel
def after_raid(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> None:
    mission, result = state.mission, int(state.battles[ALOFT].result)
    clear_battle(state.battles[ALOFT])
    if result >= Result.DR and unit != mission.ship:
        state.counters[unit].tried = True
        then(state, Step.PRESS_ON, faction_of(board, state, mission.raider), mission.raider)
        if mission.errand == Errand.INVASION:
            then(state, Step.ABORT, faction, unit)
    elif result >= Result.DR and mission.errand != Errand.STRIKE:
        _interdict(board, state, scratch, board.charts.effects[result].sorties[1])


STEPS.procedure(Step.AFTER_RAID, after_raid, once=True, about_unit=True)


@kernel
def offer_pressing(state: State, scratch: Scratch, unit: int) -> None:
    if state.counters[unit].sorties < SPENT and not state.mission.stopped:
        offer_option(scratch, Option.DONE)
        offer_option(scratch, Option.PRESS_ON)


@kernel
def press_on(board: Board, state: State, action: int) -> None:
    if action == Option.PRESS_ON:
        then(state, Step.SCREEN, faction_of(board, state, state.mission.ship), NONE)


STEPS.decision(Step.PRESS_ON, offer_pressing, press_on, once=True, about_unit=True)
STEPS.words(
    Step.PRESS_ON,
    "{unit} has beaten an escort of {ship}, and may attack again (5.2.2).",
    done="Break off",
    press_on="Attack again",
)


@kernel
def abort(state: State, action: int) -> None:
    state.mission.stopped = action == Option.ABORT


STEPS.decision(Step.ABORT, (Option.ABORT, Option.SAIL_ON), abort, once=True, about_unit=True)
STEPS.words(
    Step.ABORT, "The escort {unit} has been beaten, so the invasion may be called off (6.3.2.3).", abort="Call it off"
)


@kernel
def end_raid(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """The target of a strike was never activated, so it adds no Sortie for that."""
    mission = state.mission
    release(board, state, scratch, unit)
    state.counters[unit].tried, mission.raider, mission.at_beach = True, NONE, False
    for escort in (mission.escort, mission.cover):
        if escort != NONE:
            state.counters[escort].tried = False
    if mission.errand == Errand.STRIKE:
        state.counters[mission.ship].fought = True
        touch(board, state, state.phasing, mission.hex)


STEPS.procedure(Step.END_RAID, end_raid, once=True, about_unit=True)
