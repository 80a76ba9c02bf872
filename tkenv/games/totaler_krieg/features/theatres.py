"""The parts of the map among which a faction divides its forces in a campaign."""

from enum import IntEnum, auto
from typing import TYPE_CHECKING

from tkenv.jit.kernels import Floats, kernel

from .rows import ByTheatre

if TYPE_CHECKING:
    from ..pack.map_spec import MapSpec


class Theatre(IntEnum):
    """In the order of `rows.ByTheatre`."""

    CENTRE = 0  # and any land that is not listed below
    WEST = auto()
    BRITAIN = auto()
    NORTH = auto()
    ITALY = auto()
    BALKANS = auto()
    EAST = auto()
    AFRICA = auto()


NUM_THEATRES = len(Theatre)
_LANDS = {
    Theatre.WEST: ("France", "Belgium-Holland", "Switzerland", "Spain", "Portugal", "Gibraltar"),
    Theatre.BRITAIN: ("Britain", "Ireland"),
    Theatre.NORTH: ("Denmark-Norway", "Sweden"),
    Theatre.ITALY: ("Italy",),
    Theatre.BALKANS: ("Yugoslavia", "Albania", "Greece", "Bulgaria", "Turkey", "Rhodes"),
    Theatre.EAST: ("Russia", "Poland", "Baltic States", "Finland", "Rumania", "Hungary"),
    Theatre.AFRICA: (
        "Morocco", "Algeria", "Tunisia", "Libya", "Egypt", "Palestine", "Trans-Jordan", "Syria", "Iraq", "Kuwait",
        "Persia", "Cyprus", "Malta",
    ),
}  # fmt: skip
_THEATRES = {land: theatre for theatre, lands in _LANDS.items() for land in lands}


def theatre_of(map_: "MapSpec", area: str) -> Theatre:
    while area not in _THEATRES and (parent := map_.areas[area].of):
        area = parent
    return _THEATRES.get(area, Theatre.CENTRE)


@kernel
def write_by_theatre(columns: ByTheatre, values: Floats) -> None:
    columns.centre, columns.west, columns.britain, columns.north = values[0], values[1], values[2], values[3]
    columns.italy, columns.balkans, columns.east, columns.africa = values[4], values[5], values[6], values[7]
