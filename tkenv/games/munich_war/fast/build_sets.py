"""The map again, for the quick searches: as sets of hexes, and as each nation's likeliest line of supply."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.records import NONE, dtype_of

from ..rules.board import CLOSED, GROUP, Board
from ..rules.hex_sets import FIRST_WORD, SHIFTS, WORDS
from ..rules.numbering import EDGE, MAX_COUNTRIES, NUM_PLACES
from ..rules.terms import FOOT


def _words(hexes: NDArray[Any]) -> NDArray[np.int64]:
    bits = np.zeros(64 * WORDS, bool)
    bits[64 * FIRST_WORD + hexes] = True
    return np.packbits(bits, bitorder="little").view("<i8")


def _link(links: Any, to: NDArray[np.int16], crossed: NDArray[np.bool_]) -> None:
    """`to` and `crossed` are by hex and direction."""
    change = to - np.arange(NUM_PLACES)[:, None]
    for index, shift in enumerate(SHIFTS):
        links["words"]["rising"][:, index] = _words(to[crossed & (change == shift)])
        links["words"]["falling"][:, index] = _words(to[crossed & (change == -shift)])


def _build_gait(gait: Any, sides: Any, costs: NDArray[np.int8]) -> None:
    kinds = 2 * costs.astype(int) + sides["rail"]
    used = np.unique(kinds[costs != CLOSED])
    for crossing, kind in zip(gait["crossings"], used, strict=False):
        crossing["cost"], crossing["by_rail"] = divmod(kind, 2)
        _link(crossing["links"], sides["to"], kinds == kind)
    gait["affordable"] = np.searchsorted(used // 2, np.arange(len(gait["affordable"])), side="right")


def build_sets(board: Board) -> None:
    struct: Any = board
    fields = np.frombuffer(struct, dtype_of(Board))[0]
    sides, countries = fields["hexes"]["sides"], fields["hexes"]["country"]
    to, costs = sides["to"], sides["costs"]
    for index, gait in enumerate(fields["gaits"]):
        _build_gait(gait, sides, costs[..., index])
    for index, (forward, backward) in enumerate(zip(fields["forward"], fields["backward"], strict=True)):
        passable = costs[..., index] != CLOSED
        _link(forward, to, passable)
        _link(backward, to, (to != EDGE) & passable[to, (np.arange(DIRECTIONS) + DIRECTIONS // 2) % DIRECTIONS])
    _link(fields["adjacent"], to, to != EDGE)
    _link(fields["inland"], to, (to != EDGE) & (countries[to] == countries[:, None]))
    fields["entrenchments"]["words"] = _words(np.flatnonzero(fields["hexes"]["entrenchment"]))
    fields["depots"]["words"] = _words(np.flatnonzero(fields["hexes"]["centre"] | fields["hexes"]["port"]))
    lands = [_words(np.flatnonzero(countries == country)) for country in range(MAX_COUNTRIES)]
    fields["lands"]["hexes"]["words"] = lands
    unions = fields["unions"]["words"].reshape(-1, 1 << GROUP, WORDS)
    for country, land in enumerate(lands):
        unions[country // GROUP, np.arange(1 << GROUP) >> country % GROUP & 1 == 1] |= land


def find_ways_home(board: Board, nation: int, passable: set[int]) -> None:
    """From each hex, the first step of the best line to a center: overland at first, and then by rail alone."""
    homeward = [NONE] * NUM_PLACES
    queue = [
        (0, hex_, NONE, True)
        for hex_ in board.sites[: board.num_sites]
        if board.hexes[hex_].centre and board.hexes[hex_].country == nation
    ]
    done: set[int] = set()
    while queue:
        cost, hex_, direction, by_rail = heapq.heappop(queue)
        if hex_ not in done:
            done.add(hex_)
            homeward[hex_] = direction
            for outward, edge in enumerate(board.hexes[hex_].sides):
                if edge.to not in done and edge.costs[FOOT] != CLOSED and board.hexes[edge.to].country in passable:
                    riding, back = by_rail and edge.rail, (outward + DIRECTIONS // 2) % DIRECTIONS
                    if board.hexes[edge.to].sides[back].costs[FOOT] != CLOSED:
                        heapq.heappush(queue, (cost + (1 if riding else 12), edge.to, back, riding))
    board.lands[nation].homeward[:] = homeward
