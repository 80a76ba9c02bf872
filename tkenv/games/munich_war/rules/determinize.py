"""Drawing the counters that a view has veiled, so that they fit all that has been seen (15)."""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from tkenv.jit.records import copy_of

from .board import Board
from .deployment import is_legal_start
from .mobilization import is_entry
from .numbering import ASIDE, AVAILABLE, EAST, NUM_HEXES, REINFORCEMENTS, TRACK, UTILIZED
from .pieces import rebuild_index
from .state import Counter, State
from .terms import ALPINE, Kind, Segment, Terrain

UNFIT, UNLIKELY = 1e6, 1e3


def _misfit(board: Board, state: State, unit: int, slot: Counter) -> float:
    """What speaks against a unit's being the veiled counter. Being overstacked is possible, for a while."""
    model, place = board.prints[unit], slot.place
    if place >= NUM_HEXES:
        on_land, in_display = model.kind <= Kind.ANTI_AIRCRAFT, place in (AVAILABLE, UTILIZED)
        return UNFIT * ((in_display and on_land) or (place == EAST and model.kind != Kind.MOBILE))
    if model.kind > Kind.ANTI_AIRCRAFT:
        return UNFIT
    top = board.prints[state.cells[place].top]
    if model.kind != Kind.MOBILE:
        stands = is_entry(board, unit, place) if model.reinforcement else is_legal_start(board, unit, place)
        moved = slot.supplied or (slot.acted and state.segment == Segment.COMBAT)
        return UNFIT * (not stands or moved) + UNLIKELY * (slot.level > 0)
    site = board.hexes[place]
    too_steep = site.terrain == Terrain.MOUNTAIN and not site.rail and model.gait != ALPINE
    crowded = model.army or top.army or site.terrain == Terrain.MARSH
    return UNFIT * (top.kind != Kind.MOBILE or too_steep) + UNLIKELY * crowded


def determinize(rules: Any, state: State, seed: int) -> None:
    """A unit that nobody has seen is taken to have the strength that it started with."""
    board, opening = rules.board, rules.unindexed
    generator, groups = np.random.default_rng(seed), defaultdict(list)
    for unit, counter in enumerate(state.counters[: board.num_counters]):
        if counter.veiled:
            groups[board.prints[unit].nation, board.prints[unit].reinforcement].append(unit)
    for units in groups.values():
        slots = [copy_of(state.counters[unit]) for unit in units]
        costs = generator.random((len(units), len(units)))
        if any(slot.place not in (REINFORCEMENTS, TRACK, ASIDE) for slot in slots):
            costs += [[_misfit(board, state, unit, slot) for slot in slots] for unit in units]
        for unit, drawn in zip(units, linear_sum_assignment(costs)[1], strict=True):
            slot = slots[drawn]
            slot.veiled, slot.reduced = False, opening.counters[unit].reduced
            state.counters[unit] = slot
    rebuild_index(board, state)
