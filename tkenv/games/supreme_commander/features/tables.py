"""What is worked out once for a scenario: the odds of the Combat Results Table, and the map as a compact graph."""

from typing import Annotated, Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, I8, I16, I64, Record, array, dtype_of, record

from ..rules.board import COLUMNS, WIDEST, Board, Hex
from ..rules.numbering import MAX_CITIES, NOWHERE, NUM_HEXES, NUM_PLACES
from ..rules.terms import DIE

MOST_STEPS, MOST_MODIFIER, MOST_MOVES, MOST_REACHED = 8, 4, 4, 91
MODIFIERS = 2 * MOST_MODIFIER + 1


@record
class Odds(Record):
    """Of one column and modifier. The lists are by the defender's steps."""

    self_harm: F32
    harms: Annotated[list[float], array(F32, MOST_STEPS + 1)]
    clears: Annotated[list[float], array(F32, MOST_STEPS + 1)]  # the chance of losing them all


@record
class Node(Record):
    """A hex's neighbours by land. NOWHERE stands for the others."""

    ways: Annotated[list[int], array(I16, 6)]
    rails: Annotated[list[int], array(I16, 6)]  # those that a railway leads to come first
    costs: Annotated[list[int], array(I8, 6)]  # in half movement points, and one more off the railways


@record
class Reach(Record):
    """The hexes that a unit could attack after a move over open ground, with the nearest first."""

    counts: Annotated[list[int], array(I8, MOST_MOVES + 1)]  # by its movement points
    hexes: Annotated[list[int], array(I16, MOST_REACHED)]


@record
class FeatureTables(Record):
    salts: Annotated[list[int], array(I64, MAX_CITIES)]  # random numbers, for hashing
    areas: Annotated[list[int], array(I8, NUM_PLACES)]
    nodes: Annotated[list[Node], array(Node, NUM_PLACES)]
    reaches: Annotated[list[Reach], array(Reach, NUM_HEXES)]
    odds: Annotated[list[Odds], array(Odds, COLUMNS * MODIFIERS)]


@kernel
def odds_index(column: int, modifier: int) -> int:
    shift = max(-MOST_MODIFIER, min(MOST_MODIFIER, modifier)) + MOST_MODIFIER
    return (max(-WIDEST, min(WIDEST, column)) + WIDEST) * MODIFIERS + shift


def _add_graph(board: Board, tables: Any) -> None:
    hexes: Any = board.hexes
    every = np.frombuffer(hexes, dtype_of(Hex))
    sides, nodes = every["sides"], tables["nodes"]
    land, points = sides["dry"] | sides["strait"], np.minimum(sides["costs"][..., 0], 20)
    tables["areas"], nodes["ways"], nodes["costs"] = (
        every["area"],
        np.where(land, sides["to"], NOWHERE),
        2 * points + 1 - sides["rail"],
    )
    nodes["rails"] = np.sort(np.where(sides["rail"], sides["to"], NOWHERE), axis=1)
    tables["salts"] = np.random.default_rng(0).integers(2**62, size=MAX_CITIES)
    starts = np.flatnonzero(every["area"])
    graph = csr_array((points[land].astype(float), (np.nonzero(land)[0], sides["to"][land])), (NUM_PLACES,) * 2)
    moves = dijkstra(graph, indices=starts, limit=MOST_MOVES)
    reaches = tables["reaches"]
    for start, row in zip(starts, moves, strict=True):
        entered = np.flatnonzero(row <= MOST_MOVES)
        entered = entered[np.argsort(row[entered], kind="stable")]
        around = np.column_stack([entered, nodes["ways"][entered]]).ravel()
        firsts = np.sort(np.unique(around, return_index=True)[1])
        firsts = firsts[around[firsts] != NOWHERE]
        reaches["hexes"][start, : len(firsts)] = around[firsts]
        reaches["counts"][start] = np.searchsorted(row[entered][firsts // 7], np.arange(MOST_MOVES + 1), "right")


def make_tables(board: Board) -> FeatureTables:
    tables: Any = FeatureTables()
    _add_graph(board, np.frombuffer(tables, dtype_of(FeatureTables))[0])
    rolls = (np.arange(DIE) + np.arange(-MOST_MODIFIER, MOST_MODIFIER + 1)[:, None]).clip(0, DIE - 1)
    ours, theirs = (
        np.reshape(table.cells[:], (DIE, COLUMNS))[rolls].transpose(2, 0, 1).reshape(-1, DIE)
        for table in (board.charts.attacker_losses, board.charts.defender_losses)
    )
    odds, steps = np.frombuffer(tables, dtype_of(FeatureTables))[0]["odds"], np.arange(MOST_STEPS + 1)
    odds["self_harm"] = ours.mean(axis=1)
    odds["harms"], odds["clears"] = np.minimum(theirs[..., None], steps).mean(1), (theirs[..., None] >= steps).mean(1)
    found: FeatureTables = tables
    return found
