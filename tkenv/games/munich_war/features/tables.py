"""What the features need of a scenario, worked out once."""

from typing import Annotated

from tkenv.engine.prizes.tables import MAX_PRIZES, Prizes, chart_prizes
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, I64, NONE, Record, array, record

from ..rules.board import CLOSED, EVERY, MATCHING, TOTAL, Board
from ..rules.numbering import MAX_COLUMNS, MAX_COUNTRIES, NUM_HEXES, NUM_PLACES
from ..rules.state import State
from ..rules.terms import FOOT, Status
from ..rules.victory import OBJECTIVE_POINTS


@record
class FeatureTables(Record):
    prizes_of: Annotated[list[int], array(I64, MAX_COUNTRIES)]  # as bits, as are the next two
    every_prize: I64
    objectives: I64
    sixths: Annotated[list[float], array(F32, 7)]  # as adding them one by one rounds them
    worth: Annotated[list[float], array(F32, 2 * MAX_COLUMNS)]  # of an attack, by table and column, in steps
    prizes: Prizes  # their distances are over the countries that can come into play


@kernel
def stake(board: Board, hex_: int, coveted: bool) -> int:
    site, line = board.hexes[hex_], hex_ == board.mannerheim
    points = OBJECTIVE_POINTS if site.objective & coveted else site.points + 2 * line
    return (points + site.centre) * ((site.points != 0) | site.objective | line)


def make_tables(board: Board, opening: State) -> FeatureTables:
    tables = FeatureTables()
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
    hexes, prizes = board.prizes[: min(board.num_prizes, MAX_PRIZES)], tables.prizes
    chart_prizes(prizes, {hex_: (stake(board, hex_, False), stake(board, hex_, True)) for hex_ in hexes}, links)
    prizes.num_hexes = NUM_HEXES
    prizes.q[:NUM_PLACES], prizes.r[:NUM_PLACES] = [each.q for each in board.hexes], [each.r for each in board.hexes]
    for prize, hex_ in enumerate(hexes):
        tables.prizes_of[board.hexes[hex_].country] |= 1 << prize
        tables.every_prize |= 1 << prize
        tables.objectives |= board.hexes[hex_].objective << prize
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
