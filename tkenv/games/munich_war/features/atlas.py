"""What the features need of a scenario, worked out once."""

from typing import Annotated

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tkenv.core.records import F32, I8, I16, NONE, Record, array, record
from tkenv.games.munich_war.rules.board import CLOSED, EVERY, MATCHING, TOTAL, Board
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import FOOT, MAX_COLUMNS, NUM_PLACES, Status

FAR = 60
MAX_PRIZES = 64


@record
class Prize(Record):
    """A hex that can be worth victory points."""

    hex: I16
    distances: Annotated[list[int], array(I8, NUM_PLACES)]  # in hexes, over the countries that can come into play


@record
class Atlas(Record):
    num_prizes: I16
    prizes: Annotated[list[Prize], array(Prize, MAX_PRIZES)]
    worth: Annotated[list[float], array(F32, 2 * MAX_COLUMNS)]  # of an attack, by table and column, in steps


def make_atlas(board: Board, opening: State) -> Atlas:
    atlas = Atlas()
    playing = [
        country.status == Status.BELLIGERENT or board.lands[land.part_of].joins != NONE
        for land, country in zip(board.lands, opening.countries, strict=True)
    ]
    links = [
        (hex_, edge.to, 1 if playing[site.country] and playing[board.hexes[edge.to].country] else 3)
        for hex_, site in enumerate(board.hexes)
        for edge in site.sides
        if edge.costs[FOOT] != CLOSED
        and NONE not in (opening.countries[each.country].side for each in (site, board.hexes[edge.to]))
    ]
    starts, ends, lengths = np.array(links or [(0, 0, 1)], np.int32).T
    graph = csr_array((lengths, (ends, starts)), shape=(NUM_PLACES, NUM_PLACES))
    sites = board.sites[: board.num_sites]
    hexes = [
        each for each in sites if board.hexes[each].points or board.hexes[each].objective or each == board.mannerheim
    ]
    atlas.num_prizes = min(len(hexes), MAX_PRIZES)
    for prize, hex_ in zip(atlas.prizes, hexes, strict=False):
        prize.hex, prize.distances[:] = hex_, dijkstra(graph, indices=[hex_])[0].clip(max=FAR).astype(int).tolist()
    steps = {0: 0.0, 1: 1.0, EVERY: 1.4, MATCHING: 1.4, TOTAL: 2.4}
    for column in range(len(atlas.worth)):
        outcomes = [board.outcomes[result] for result in board.results[6 * column : 6 * column + 6]]
        gains = (
            steps[each.defender_loss] - steps[each.attacker_loss] + (each.defender_retreat > 0) / 2 for each in outcomes
        )
        atlas.worth[column] = max(sum(gains) / 6, 0.0)
    return atlas
