"""What the map says of each area, worked out once for a scenario."""

from ..rules.board import Board
from ..rules.numbering import NUM_HEXES


class Gazetteer:
    """Lists by area, or by nation. An area's hexes are its own, without those of its Regions."""

    def __init__(self, board: Board) -> None:
        areas = range(board.num_areas)
        self.hexes: list[list[int]] = [[] for _ in areas]
        self.cities: list[list[int]] = [[] for _ in areas]
        self.touches: list[set[int]] = [set() for _ in areas]  # across any hexside, All-Sea and Strait ones included
        self.counters: list[list[int]] = [[] for _ in areas]
        self.towns = {*board.cities.hexes[: board.cities.count], *board.ports.hexes[: board.ports.count]}
        self.plays = board.plays[:]
        self.parts: dict[int, list[int]] = {}  # the Regions and Dependents that belong to each in 1937
        for area in areas:
            self.parts.setdefault(board.countries[area].part_of, []).append(area)
        self.area_of = [hex_.area for hex_ in board.hexes]
        for index, hex_ in enumerate(board.hexes[:NUM_HEXES]):
            if hex_.land:
                self.hexes[hex_.area].append(index)
                self.cities[hex_.area] += [index] * hex_.city
                self.touches[hex_.area] |= {self.area_of[side.to] for side in hex_.sides} - {0, hex_.area}
        self.markers: dict[int, list[int]] = {}  # by Token
        self.groups: dict[int, list[int]] = {}  # by Group
        self.exiles: dict[int, list[int]] = {}  # by the country that they come from
        for unit, printed in enumerate(board.prints[: board.num_counters]):
            self.counters[printed.nation].append(unit)
            self.markers.setdefault(printed.token, []).append(unit)
            self.groups.setdefault(printed.group, []).append(unit)
            self.exiles.setdefault(printed.exile_of, []).append(unit)
