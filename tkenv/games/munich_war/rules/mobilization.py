"""Replacement Points, reinforcements and refit (7)."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import Frame, pop
from tkenv.engine.dice import roll
from tkenv.jit.kernels import kernel

from .board import Board
from .hex_sets import list_hexes
from .numbering import AVAILABLE, NUM_HEXES, REINFORCEMENTS, TRACK, UTILIZED
from .pieces import is_air, is_land, is_mobile, put, send
from .politics import is_german_held
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_unit, then
from .supply import is_supplied
from .terms import ALPINE, FIRST_COUNTER, MECHANIZED, Cause, Kind, Option, Status, Step, Terrain
from .territory import controller, in_enemy_zoc, is_barred, is_clear_for, is_neutral, serves, side_of, tread


@kernel
def ready_support(board: Board, state: State, scratch: Scratch, side: int) -> int:
    """Empty the Utilized Display. Returns how many air units are then available."""
    air = 0
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if side_of(board, state, unit) == side and (counter.place == UTILIZED or counter.place == AVAILABLE):
            if counter.place == UTILIZED and not (counter.grounded and counter.reduced):
                send(board, state, scratch, unit, AVAILABLE, Cause.RETURN)
            counter.believed = UTILIZED if counter.grounded and counter.seen_reduced else AVAILABLE
            air += is_air(board, unit) and counter.place == AVAILABLE and serves(board, state, unit, side)
    return air


@kernel
def offer_grounding(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Storms keep `amount` more air units down (20a)."""
    for unit in range(board.num_counters if frame.amount else 0):
        if (
            is_air(board, unit)
            and state.counters[unit].place == AVAILABLE
            and serves(board, state, unit, frame.faction)
        ):
            offer_unit(scratch, unit)


@kernel
def do_grounding(board: Board, state: State, scratch: Scratch, frame: Frame, picked: int) -> None:
    frame.amount -= 1
    send(board, state, scratch, picked, UTILIZED, Cause.RETURN)


STEPS.decision(Step.GROUND_AIR, offer_grounding, do_grounding)
STEPS.words(Step.GROUND_AIR, "storms keep {amount} more air units on the ground (20)", unit="Ground {picked}")


@kernel
def income(board: Board, state: State, nation: int) -> int:
    """7.1, 7.1.1 and 10.6."""
    land, side = board.lands[nation], state.countries[nation].side
    points = int(land.off_map_points)
    for index in range(board.num_sites):
        hex_ = board.sites[index]
        site = board.hexes[hex_]
        if not state.cells[hex_].terror and is_clear_for(state, side, hex_):
            points += site.centre and site.country == nation and land.mobilizes
            home = state.countries[site.country]
            lost = home.status == Status.SURRENDERED and home.side == side
            points += site.objective and nation == board.germany and is_german_held(board, state, hex_) and not lost
    return points


@kernel
def grant_points(board: Board, state: State, side: int) -> None:
    for nation in range(0 if state.armies[side].starved else board.num_countries):
        if state.countries[nation].side == side and state.countries[nation].status == Status.BELLIGERENT:
            state.countries[nation].points = income(board, state, nation)


STEPS.procedure(Step.GRANT_POINTS, grant_points, once=True)


@kernel
def price_of(board: Board, state: State, unit: int) -> int:
    """The Mobilization Chart."""
    dear = is_air(board, unit) or board.prints[unit].gait == MECHANIZED
    return 2 if dear and state.counters[unit].place != REINFORCEMENTS else 1


@kernel
def _may_refit(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    place = state.counters[unit].place
    if not state.counters[unit].reduced or board.prints[unit].kind == Kind.FORTIFICATION:
        return False
    if place >= NUM_HEXES:
        return place == AVAILABLE or place == UTILIZED
    if is_neutral(board, state, place):  # on the alert (23.2), where no line can be traced
        return True
    return not in_enemy_zoc(state, side_of(board, state, unit), place) and is_supplied(board, state, scratch, unit)


@kernel
def offer_purchases(board: Board, state: State, scratch: Scratch, side: int) -> None:
    for unit in range(board.num_counters):
        country = state.countries[board.prints[unit].nation]
        points = country.points + state.armies[side].points * (country.status == Status.BELLIGERENT)
        affordable = country.side == side and points >= price_of(board, state, unit)
        if affordable and (state.counters[unit].place == REINFORCEMENTS or _may_refit(board, state, scratch, unit)):
            offer_unit(scratch, unit)
    offer(scratch.offers, Option.DONE)


@kernel
def do_purchase(board: Board, state: State, scratch: Scratch, side: int, action: int) -> None:
    if action == Option.DONE:
        state.armies[side].points = 0
        for nation in range(board.num_countries):
            state.countries[nation].points = 0
        pop(state.agenda)
        return
    unit = action - FIRST_COUNTER
    counter = state.counters[unit]
    if state.armies[side].points:
        state.armies[side].points -= price_of(board, state, unit)
    else:
        state.countries[board.prints[unit].nation].points -= price_of(board, state, unit)
    if counter.place == REINFORCEMENTS:
        counter.due = state.turn + (roll(state.dice, 6) + 1) // 2
        send(board, state, scratch, unit, TRACK, Cause.MOBILIZATION)
    else:
        place = AVAILABLE if counter.grounded and counter.place == UTILIZED else int(counter.place)  # 16.6.1
        put(board, state, scratch, unit, place, False, Cause.REFIT)


STEPS.decision(Step.MOBILIZE, offer_purchases, do_purchase)
STEPS.words(
    Step.MOBILIZE,
    "spend Replacement Points, which cannot be saved (7.2)",
    unit="{purchase} {picked}",
    done="End mobilization",
)


@kernel
def is_entry(board: Board, unit: int, hex_: int) -> bool:
    """Whether the map lets a reinforcement appear there (7.2.2)."""
    model, site = board.prints[unit], board.hexes[hex_]
    if site.country != model.nation or site.terrain <= Terrain.SEA:
        return False
    climbs = model.gait == ALPINE or (site.rail and model.kind == Kind.MOBILE)
    by_edge = site.on_edge and board.lands[model.nation].edge_entry and (site.terrain != Terrain.MOUNTAIN or climbs)
    return site.centre or by_edge


@kernel
def offer_entries(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    side = side_of(board, state, unit)
    for index in range(list_hexes(board.lands[board.prints[unit].nation].hexes, scratch.listed)):
        hex_ = scratch.listed.hexes[index]
        cell = state.cells[hex_]
        if is_entry(board, unit, hex_) and not cell.filled:
            in_city = board.hexes[hex_].centre and not cell.terror and is_clear_for(state, side, hex_)
            by_edge = board.hexes[hex_].on_edge and board.lands[board.prints[unit].nation].edge_entry
            if in_city or (by_edge and controller(state, hex_) != 1 - side and not is_barred(state, side, hex_)):
                offer_hex(scratch, hex_)
    if scratch.offers.count == 0:
        state.counters[unit].due = state.turn + 1


@kernel
def offer_arrivals(board: Board, state: State, scratch: Scratch, side: int) -> None:
    """Support units need no place, and arrive here and now."""
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.place == TRACK and counter.due <= state.turn and serves(board, state, unit, side):
            if is_land(board, unit):
                offer_unit(scratch, unit)
            else:
                counter.due = 0
                send(board, state, scratch, unit, AVAILABLE, Cause.ARRIVAL)


@kernel
def do_arrival(state: State, side: int, picked: int) -> None:
    then(state, Step.PLACE_ARRIVAL, side, picked)


STEPS.decision(Step.CHOOSE_ARRIVAL, offer_arrivals, do_arrival)
STEPS.words(Step.CHOOSE_ARRIVAL, "choose the next reinforcement to place (7.2.2)", unit="Place {picked}")


@kernel
def do_entry(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    state.counters[unit].due, state.cells[hex_].filled = 0, True
    send(board, state, scratch, unit, hex_, Cause.ARRIVAL)
    if is_mobile(board, unit):
        tread(board, state, scratch, side_of(board, state, unit), hex_)


STEPS.decision(Step.PLACE_ARRIVAL, offer_entries, do_entry, once=True, about_unit=True)
STEPS.words(Step.PLACE_ARRIVAL, "choose where {unit} enters the map (7.2.2)", hex="Place {unit} in {picked}")
