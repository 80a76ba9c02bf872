"""Buying units and technology (10.2, 10.3)."""

from tkenv.engine.agenda import Frame, pop
from tkenv.engine.log import note
from tkenv.hexmap.search import begin, reach, was_reached
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .arranging import offer_to_disband
from .bases import uses
from .board import MOST_LEVELS, Board, has, is_air, is_corps
from .economy import can_spend, pay
from .lands import GERMANY, NUM_NATIONS, NUM_POWERS, USSR
from .nations import is_armed, is_asleep, is_friendly, is_home, is_major, purse_of
from .numbering import UNUSED
from .pieces import call_up
from .placement import find_places
from .state import Scratch, State
from .steps import POWERS, STEPS, add_spot, is_new, offer_done, offer_option, offer_unit, then, then_with
from .supply import follow_net, is_open
from .terms import (
    AIRCRAFT,
    FIRST_COUNTER,
    FIRST_TECH,
    NAVAL,
    NUM_TECHS,
    SUBMARINE,
    TECH_NAMES,
    Cause,
    Kind,
    Mode,
    Option,
    Posting,
    Rule,
    Status,
    Step,
)
from .waters import spread

DISCOUNT = 25


@kernel
def price_of(board: Board, state: State, unit: int) -> int:
    """A minor pays for no technology (16.1.4)."""
    price, nation = board.charts.prices[board.prints[unit].kind], state.nations[state.counters[unit].nation]
    return price.base + price.per_level * nation.techs[price.tech].level * nation.has_purse


@kernel
def is_for_sale(board: Board, unit: int) -> bool:
    kind = board.prints[unit].kind
    return is_corps(board, unit) or (kind >= Kind.FLAK and board.prints[unit].level == 0)


@kernel
def _shares_a_sea(board: Board, state: State, minor: int, power: int) -> bool:
    """A controlled minor cannot trace into its patron's land, so a port of each on one zone serves."""
    ours = theirs = 0
    for index in range(board.num_ports):
        port = board.ports[index]
        ours |= board.hexes[port].waters * (is_home(board, state, minor, port) and is_friendly(state, minor, port))
        theirs |= board.hexes[port].waters * (is_home(board, state, power, port) and is_friendly(state, power, port))
    return spread(board, state, power, theirs) & ours != 0


@kernel
def _is_met_at_the_border(board: Board, state: State, scratch: Scratch, power: int) -> bool:
    """Whether a railway leaves the hexes in `scratch.net` for land through which the power traces its own line."""
    scratch.spots.count = 0
    for index in range(scratch.net.count):
        for edge in board.hexes[scratch.net.reached[index]].sides:
            if edge.rail and not was_reached(scratch.net, edge.to) and is_open(board, state, power, edge.to):
                add_spot(scratch, edge.to)
    begin(scratch.net)
    for index in range(scratch.spots.count):
        reach(scratch.net, scratch.spots.places[index], 0)
    return follow_net(board, state, scratch.net, power, power)


@kernel
def is_linked(board: Board, state: State, scratch: Scratch, minor: int, power: int) -> bool:
    """By rail and sea, from a friendly city of the minor to one of the power (10.2.1)."""
    begin(scratch.net)
    for index in range(board.num_cities):
        hex_ = board.cities[index].hex
        if (
            is_home(board, state, minor, hex_)
            and is_friendly(state, minor, hex_)
            and is_open(board, state, minor, hex_)
        ):
            reach(scratch.net, hex_, 0)
    if follow_net(board, state, scratch.net, minor, power):
        return True
    controlled = state.nations[minor].status == Status.CONTROLLED
    return controlled and (
        _is_met_at_the_border(board, state, scratch, power) or _shares_a_sea(board, state, minor, power)
    )


@kernel
def offer_goods(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    for nation in range(1, NUM_NATIONS if can_spend(state, amount) else 0):
        if purse_of(state, nation) == amount and is_armed(state, nation):
            linked = NONE if nation != amount else 1
            for unit in members(state.pools[nation]):
                if linked and is_for_sale(board, unit) and is_new(board, state, scratch, unit):
                    linked = int(is_linked(board, state, scratch, nation, amount)) if linked == NONE else linked
                    find_places(board, state, scratch, unit, Posting.AS_BOUGHT, 1)
                    if linked and scratch.spots.count:
                        offer_unit(scratch, unit)
    if can_spend(state, amount):
        offer_option(scratch, Option.DONE)
        offer_to_disband(board, state, scratch, faction)


@kernel
def buy(board: Board, state: State, scratch: Scratch, faction: int, amount: int, action: int, picked: int) -> None:
    if action >= FIRST_COUNTER:
        pay(state, amount, price_of(board, state, picked))
        call_up(board, state, scratch, picked, Posting.AS_BOUGHT, Cause.PURCHASE)
        then(state, Step.UPKEEP, faction)
    elif action == Option.DISBAND:
        then(state, Step.DISBAND, faction)
    else:
        pop(state.agenda)


STEPS.decision(Step.PURCHASE, offer_goods, buy, amounts=POWERS)
STEPS.words(
    Step.PURCHASE,
    "{nation} has {treasury} MSP for units (10.2.1). One purchase may overdraw, at double the shortfall.",
    unit="Buy {picked}",
    done="Buy no more units",
    disband="Eliminate a unit",
)


@kernel
def research_cost(board: Board, state: State, power: int, tech: int) -> int:
    """Of its next level (10.3.3); NONE if there is none."""
    level, lead = state.nations[power].techs[tech].level, 0
    if level >= MOST_LEVELS or board.charts.sciences[tech].costs[level] == 0:
        return NONE
    for other in range(1, NUM_POWERS):
        if not is_asleep(state, other):
            lead = max(lead, state.nations[other].techs[tech].level - level)
    return max(0, board.charts.sciences[tech].costs[level] - DISCOUNT * lead)


@kernel
def offer_research(board: Board, state: State, scratch: Scratch, frame: Frame, amount: int) -> None:
    """Only Germany has submarines. A level that the scenario gives must be taken."""
    power, free = state.nations[amount], frame.mode == Mode.FREE
    able = (
        is_major(state, amount)
        and can_spend(state, amount)
        and not (amount == USSR and power.status == Status.INACTIVE)
    )
    for tech in range(NUM_TECHS if able or free else 0):
        useful = tech != SUBMARINE or amount == GERMANY
        if useful and not has(power.researched, tech) and research_cost(board, state, amount, tech) != NONE:
            offer_option(scratch, FIRST_TECH + tech)
    if not free:
        offer_done(scratch)


@kernel
def _decoy_level(state: State, power: int, aerial: bool) -> int:
    techs = state.nations[power].techs
    return techs[AIRCRAFT].level if aerial else max(techs[NAVAL].level, techs[SUBMARINE].level)


@kernel
def _is_earned(board: Board, state: State, power: int, unit: int) -> bool:
    model, counter = board.prints[unit], state.counters[unit]
    unused = counter.place == UNUSED and counter.nation == power
    return unused and 0 < model.level == _decoy_level(state, power, is_air(board, unit))


@kernel
def _award_decoys(board: Board, state: State, scratch: Scratch, power: int, aerial: bool, model: int) -> None:
    """Those of the level just reached, or of one model (10.3.2)."""
    for unit in range(board.num_counters):
        if (
            is_air(board, unit) == aerial
            and _is_earned(board, state, power, unit)
            and (model == NONE or board.prints[unit].model == model)
        ):
            call_up(board, state, scratch, unit, Posting.ANY_PORT, Cause.PURCHASE)
    then(state, Step.UPKEEP, state.nations[power].faction)


@kernel
def research(
    board: Board, state: State, scratch: Scratch, frame: Frame, faction: int, amount: int, action: int
) -> None:
    power, tech, free = state.nations[amount], action - FIRST_TECH, frame.mode == Mode.FREE
    if action == Option.DONE or free:
        pop(state.agenda)
    if action == Option.DONE:
        return
    cost, before = (
        0 if free else research_cost(board, state, amount, tech),
        _decoy_level(state, amount, tech == AIRCRAFT),
    )
    pay(state, amount, cost)
    power.techs[tech].level += 1
    power.researched |= (not free) << tech
    note(scratch.log, Cause.RESEARCH, tech, amount, NONE, power.techs[tech].level, cost)
    if tech == AIRCRAFT and uses(board, Rule.CHOICE_OF_DECOY):
        then_with(state, Step.CHOOSE_DECOY, faction, amount, 0)
    elif _decoy_level(state, amount, tech == AIRCRAFT) > before:
        _award_decoys(board, state, scratch, amount, tech == AIRCRAFT, NONE)


STEPS.decision(Step.RESEARCH, offer_research, research, amounts=POWERS)
_LEVELS = {tech: f"Raise {tech.title()} Technology" for tech in TECH_NAMES}
STEPS.words(
    Step.RESEARCH, "{nation} has {treasury} MSP for technology (10.3).", done="Buy no more technology", **_LEVELS
)
STEPS.words(Step.RESEARCH, "{nation} starts with a level of its choice (19.1).", Mode.FREE, **_LEVELS)


@kernel
def offer_decoys(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    for unit in range(board.num_counters):
        if is_air(board, unit) and _is_earned(board, state, amount, unit) and is_new(board, state, scratch, unit):
            offer_unit(scratch, unit)


@kernel
def take_decoy(board: Board, state: State, scratch: Scratch, amount: int, picked: int) -> None:
    _award_decoys(board, state, scratch, amount, True, board.prints[picked].model)


STEPS.decision(Step.CHOOSE_DECOY, offer_decoys, take_decoy, once=True, amounts=POWERS)
STEPS.words(Step.CHOOSE_DECOY, "{nation} chooses its new Decoy (23.11).", unit="Take {picked}")
