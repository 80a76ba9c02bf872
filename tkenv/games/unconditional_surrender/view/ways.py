"""Where an army can go in the rest of its activation, and what it can attack from where it stands."""

from typing import NamedTuple

from tkenv.jit.records import copy_of

from ..pack.ruleset import UnconditionalSurrender
from ..rules.activation import begin_activation
from ..rules.marching import attack_cost, find_steps, may_attack, may_halt
from ..rules.pieces import end_activation
from ..rules.state import State
from ..rules.territory import faction_of


class Way(NamedTuple):
    cost: int
    halts: tuple[int, ...]  # the places that are picked in turn, to the last


def activated(rules: UnconditionalSurrender, state: State, unit: int) -> State:
    """A copy of the position in which the army has the activation."""
    state = copy_of(state)
    if state.activation.unit != unit:
        end_activation(state)
        begin_activation(rules.board, state, state.activation, unit)
    return state


def ways_of(rules: UnconditionalSurrender, state: State) -> dict[int, Way]:
    """The cheapest way for the activated army to each place in which it may halt."""
    board, scratch, activation = rules.board, rules.scratch, state.activation
    find_steps(board, state, scratch, activation, True)
    origin, *reached = scratch.search.reached[: scratch.search.count]
    halts = {place for place in reached if may_halt(board, state, activation.unit, activation.duties, place)}

    def path(place: int) -> tuple[int, ...]:
        return () if place == origin else path(scratch.came_from[place]) + (place,) * (place in halts)

    return {place: Way(scratch.search.nodes[place].cost, path(place)) for place in reached if place in halts}


def targets_of(rules: UnconditionalSurrender, state: State) -> dict[int, int]:
    """The hexes that the activated army may attack, each with the cost."""
    board, activation = rules.board, state.activation
    edges, faction = board.hexes[state.counters[activation.unit].place].sides, faction_of(board, state, activation.unit)
    return {
        edge.to: attack_cost(board, state, faction, edge)
        for edge in edges
        if state.cells[edge.to].army and may_attack(board, state, activation, edge)
    }
