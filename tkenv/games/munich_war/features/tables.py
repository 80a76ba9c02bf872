"""What the features need of a scenario, worked out once."""

from typing import Annotated, Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tkenv.games.munich_war.rules.board import CLOSED, EVERY, MATCHING, TOTAL, Board
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import FOOT, MAX_COLUMNS, MAX_COUNTRIES, NUM_PLACES, Status
from tkenv.jit.records import F32, I8, I16, I64, NONE, Record, array, dtype_of, record

FAR = 60
MAX_PRIZES = 64
MAX_STAKE = 23  # a city of 20 points that is a center and the Mannerheim Line too


@record
class Distances(Record):
    """From one hex, over the countries that can come into play."""

    to: Annotated[list[int], array(I8, MAX_PRIZES)]


@record
class FeatureTables(Record):
    distances: Annotated[list[Distances], array(Distances, NUM_PLACES)]
    nowhere: Distances  # all FAR
    num_prizes: I16
    prizes: Annotated[list[int], array(I16, MAX_PRIZES)]  # the hexes that can be worth victory points
    prizes_of: Annotated[list[int], array(I64, MAX_COUNTRIES)]  # as bits, as are the next two
    every_prize: I64
    objectives: I64
    ranks: Annotated[list[int], array(I16, (MAX_STAKE + 1) * (FAR + 1))]  # of a goal by points and distance; 0 is none
    sixths: Annotated[list[float], array(F32, 7)]  # as adding them one by one rounds them
    worth: Annotated[list[float], array(F32, 2 * MAX_COLUMNS)]  # of an attack, by table and column, in steps


def _rank_goals() -> list[int]:
    points, away = np.indices((MAX_STAKE + 1, FAR + 1)).reshape(2, -1)
    ranks: list[int] = np.unique(points / (1 + away) / (3 + away) * (away < FAR), return_inverse=True)[1].tolist()
    return ranks


def make_tables(board: Board, opening: State) -> FeatureTables:
    tables = FeatureTables()
    struct: Any = tables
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
    tables.nowhere.to[:] = [FAR] * MAX_PRIZES
    tables.num_prizes = min(board.num_prizes, MAX_PRIZES)
    distances = np.frombuffer(struct, dtype_of(FeatureTables))[0]["distances"]["to"]
    for prize, hex_ in enumerate(board.prizes[: tables.num_prizes]):
        tables.prizes[prize], distances[:, prize] = hex_, dijkstra(graph, indices=[hex_])[0].clip(max=FAR)
        tables.prizes_of[board.hexes[hex_].country] |= 1 << prize
        tables.every_prize |= 1 << prize
        tables.objectives |= board.hexes[hex_].objective << prize
    tables.ranks[:] = _rank_goals()
    for count in range(1, len(tables.sixths)):
        tables.sixths[count] = tables.sixths[count - 1] + 1 / 6
    steps = {0: 0.0, 1: 1.0, EVERY: 1.4, MATCHING: 1.4, TOTAL: 2.4}
    for column in range(len(tables.worth)):
        outcomes = [board.outcomes[result] for result in board.results[6 * column : 6 * column + 6]]
        gains = (
            steps[each.defender_loss] - steps[each.attacker_loss] + (each.defender_retreat > 0) / 2 for each in outcomes
        )
        tables.worth[column] = max(sum(gains) / 6, 0.0)
    return tables
