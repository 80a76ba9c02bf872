"""The schema of a map, shipped or written inside a scenario."""

from typing import Annotated, Literal

from pydantic import Field

from tkenv.files import Rows, Spec

from ..grid import GRID, hex_index, hex_name
from .references import Area, Box, Chain, HexNumber, Zone

FactionName = Literal["axis", "western", "soviet"]
TerrainName = Literal["sea", "clear", "desert", "hills", "forest", "swamp"]


class AreaSpec(Spec):
    """A Country, Dependent or Region (13.2, 13.3), or land that is out of play."""

    kind: Literal["major", "minor", "dependent", "region", "unplayable"]
    of: Area | None = None  # the area that a Dependent belongs to, or that a Region is part of
    weather: Literal["north", "desert"] = "north"
    capital: HexNumber | None = None
    source: str = "reconstructed"


class HexSpec(Spec):
    terrain: TerrainName = "clear"
    area: Area | None = None  # the smallest area that a land hex lies in
    name: str | None = None
    city: Literal["city", "capital", "provisional"] | None = None
    port: list[Zone] = []  # the Naval Zones of its Port; more than one makes a Multi-Zone Port
    zones: list[Zone] = []  # the Naval Zones that the hex lies in
    strategic: FactionName | None = None
    key_port: bool = False
    ice: bool = False
    limited_stacking: bool = False
    source: str = "reconstructed"


class BlockSpec(Spec):
    """A rectangle of like hexes between two corners, for small maps."""

    corners: tuple[HexNumber, HexNumber]
    terrain: TerrainName = "clear"
    area: Area | None = None


class HexsidesSpec(Spec):
    """Chains of adjacent hexes; the feature lies on, or runs across, each hexside between them."""

    river: list[Chain] = []
    canal: list[Chain] = []
    mountain: list[Chain] = []
    sea: list[Chain] = []  # All-Sea and lake hexsides between land hexes; every side of a sea hex is one already
    strait: list[Chain] = []  # a road or railway across it makes it a Connected Strait
    rail: list[Chain] = []
    road: list[Chain] = []


class ZoneSpec(Spec):
    adjacent: list[Zone] = []
    waterways: dict[Zone, list[HexNumber]] = {}  # adjacent zone: the ports of the Restricted Waterway to it
    closed_in_snow: bool = False  # 2.2.3.3
    source: str = "reconstructed"


class BoxSpec(Spec):
    """An Off-Map Box."""

    faction: FactionName
    country: Area | None = None  # the Major Country that it is part of (13.2.1)
    zones: list[Zone] = []
    adjacent: list[Box] = []
    hexes: list[HexNumber] = []  # the map-edge hexes that it adjoins
    source: str = "reconstructed"


class MapSpec(Spec):
    format: Literal[1] = 1
    name: str = "custom"
    areas: Annotated[dict[str, AreaSpec], Rows("area")]
    zones: dict[str, ZoneSpec] = {}
    boxes: dict[str, BoxSpec] = {}
    blocks: list[BlockSpec] = Field(default=[], max_length=256)
    hexes: Annotated[dict[HexNumber, HexSpec], Rows("hex")] = {}
    hexsides: HexsidesSpec = HexsidesSpec()

    def all_hexes(self) -> dict[str, HexSpec]:
        """Every hex of the map. An entry in `hexes` keeps what it does not restate from the block under it."""
        found: dict[str, HexSpec] = {}
        for block in self.blocks:
            rows, columns = zip(*(GRID.row_column(hex_index(corner)) for corner in block.corners), strict=True)
            filler = HexSpec(terrain=block.terrain, area=block.area)
            for row in range(min(rows), max(rows) + 1):
                for column in range(min(columns), max(columns) + 1):
                    found[hex_name(GRID.index(row, column) or 0)] = filler
        for number, spec in self.hexes.items():
            under = found.get(number)
            found[number] = under.model_copy(update=spec.model_dump(exclude_unset=True)) if under else spec
        return found
