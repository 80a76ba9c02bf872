"""Strategic movement (4.1) and strategic warfare (9.2)."""

from tkenv.hexmap.search import begin, reach, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, is_naval
from .cities import touch
from .combat import clear_battle, fight
from .home_defense import duties_of, is_frozen
from .lands import UK, USSR
from .marching import may_halt
from .numbering import NUM_HEXES
from .pieces import put
from .state import Scratch, State, note_departure
from .steps import STEPS, offer_hex, offer_option, offer_unit, then
from .supply_lines import can_trace, open_net
from .terms import ATTACKER, AXIS, DEFENDER, ON_LAND, SOVIET, UNSUPPLIED, Cause, Fight, Option, Step
from .territory import serves
from .transit import is_on_track, pass_through


@kernel
def offer_passengers(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """Only Army Operations or a retreat take a unit out of its fort (4.2.3.5)."""
    offer_option(scratch, Option.DONE)
    for unit in range(board.num_counters):
        counter, model = state.counters[unit], board.prints[unit]
        if counter.place < NUM_HEXES and model.slot != NONE and serves(state, model.nation, faction):
            fit = counter.supply != UNSUPPLIED and not (counter.recalled or counter.fortified or is_naval(board, unit))
            for edge in board.hexes[counter.place].sides:
                if fit and edge.rail and is_on_track(board, state, model.nation, edge.to):
                    if not is_frozen(board, state, unit):
                        offer_unit(scratch, unit)
                    break


@kernel
def choose_passenger(state: State, faction: int, action: int, picked: int) -> None:
    if action != Option.DONE:
        then(state, Step.RAIL, faction, picked)


STEPS.decision(Step.STRATEGIC_MOVE, offer_passengers, choose_passenger, once=True)
STEPS.words(
    Step.STRATEGIC_MOVE,
    "One army or air unit may go any distance along Transport Lines, and then does nothing else in this turn (4.1).",
    done="Move none",
    unit="Move {picked}",
)


@kernel
def offer_stations(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    search, nation, duties = scratch.search, board.prints[unit].nation, duties_of(board, state, unit)
    offer_option(scratch, Option.STAY)
    open_net(scratch.net)
    begin(search)
    reach(search, state.counters[unit].place, 0)
    here = take(search)
    while here != NONE:
        for edge in board.hexes[here].sides:
            if (
                edge.rail
                and not was_reached(search, edge.to)
                and is_on_track(board, state, nation, edge.to)
                and can_trace(board, state, scratch, unit, edge.to)
            ):
                reach(search, edge.to, 0)
                if may_halt(board, state, unit, duties, edge.to):
                    offer_hex(scratch, edge.to)
        here = take(search)


@kernel
def rail(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, hex_: int) -> None:
    if action != Option.STAY:
        note_departure(state.counters[unit])
        pass_through(board, state, scratch, unit, hex_, True)
        put(board, state, scratch, unit, hex_, Cause.STRATEGIC_MOVE)
        state.counters[unit].railed = True
        touch(board, state, faction, hex_)


STEPS.decision(Step.RAIL, offer_stations, rail, once=True, about_unit=True)
STEPS.words(
    Step.RAIL, "Choose where the Strategic Move of {unit} ends (4.1.2).", stay="Move none", hex="Go to {picked}"
)


@kernel
def strategic_combat(state: State, faction: int) -> None:
    """Against an Allied faction, if its Fac Lost marker is on the track (9.2.1)."""
    battle = state.battles[ON_LAND]
    if state.countries[USSR if faction == SOVIET else UK].lost:
        clear_battle(battle)
        battle.kind = Fight.STRATEGIC_COMBAT
        battle.forces[ATTACKER].faction, battle.forces[DEFENDER].faction = AXIS, faction
        fight(state, ON_LAND)


STEPS.procedure(Step.STRATEGIC_COMBAT, strategic_combat, once=True)
