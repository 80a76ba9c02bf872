"""The schema of counters and of the game's charts."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from tkenv.files import Chart, Rows, Spec, Spelling, written_like
from tkenv.files.names import dashed

from .map_spec import TerrainName
from .references import AnyArea, HexNumber, Kind, MarkerName

Symbol = Literal[
    "infantry", "garrison", "mountain", "ski", "cavalry", "airborne", "marine",
    "armor", "mechanized", "cav-mech", "helicopter",
    "hq", "fortress", "port-a-fort",
    "detachment", "logistics", "air", "interceptor", "bomber", "cv fleet", "surface fleet", "sub fleet",
    "convoy", "beachhead", "partisan base", "marker",
    "airdrop", "cv strike", "devastation", "troop convoy", "supply convoy",
]  # fmt: skip
_SYMBOLS: tuple[str, ...] = get_args(Symbol)
NOT_GROUND_UNITS = _SYMBOLS[_SYMBOLS.index("detachment") :]
# The backs that the rules fix, and that a file need not state. A "convoy" shows its Troop side.
BACKS = {
    "air": "troop convoy", "surface fleet": "troop convoy", "convoy": "supply convoy", "bomber": "devastation",
    "cv fleet": "cv strike", "beachhead": "beachhead", "marker": "marker", "airborne": "airdrop",
    "helicopter": "airdrop",
}  # fmt: skip
WeatherName = Literal["clear", "mud", "storms", "snow"]
Small = Annotated[int, Field(ge=0, le=20)]
Values = Annotated[
    str,
    Spelling(dashed),
    written_like(r"[0-9]{1,2}-[1-9][0-9]?-[0-6]", "4-6-2: attack to 99, defence from 1 to 99, and movement to 6"),
]


class FaceSpec(Spec):
    """One side of a counter."""

    symbol: Symbol
    values: Values | None = None
    steps: int = Field(default=1, ge=1, le=3)

    @model_validator(mode="after")
    def _ground_units_have_values(self) -> Self:
        if (self.values is None) != (self.symbol in NOT_GROUND_UNITS):
            raise ValueError("ground units, and only they, have values such as 1-2-3")
        return self


class SiteSpec(Spec):
    """Where a fortress or garrison may be built (2.3.2.4). With nothing stated, anywhere."""

    hexes: list[HexNumber] = Field(default=[], max_length=4)
    bordering: list[AnyArea] = Field(default=[], max_length=8)  # in its Home Country, on a border with one of these
    one_per_turn: bool = False
    needs_no_retreat: bool = False


class CounterSpec(Spec):
    """A kind of counter. A scenario says how many there are of each."""

    nation: AnyArea
    label: str  # "Panzer Army"
    faces: list[FaceSpec] = Field(min_length=1, max_length=2)  # the weaker or mobile side first
    parts: list[Literal["infantry", "armor"]] = Field(
        default=[], max_length=3
    )  # its steps in order; infantry if not stated
    stripe: bool = False
    elite: bool = False
    colonial: bool = False
    expeditionary: bool = False
    ss: bool = False
    site: SiteSpec = SiteSpec()
    enters: list[AnyArea] = []  # the boxes, and one country, in which a British colonial is placed (1.3.4)
    exile_of: AnyArea | None = None  # the country whose conquest brings it into play (16.1.1)
    vichy: bool = False  # carries reinforcement code V
    reserve: bool = False  # its country's Res unit (13.7.1)
    irreplaceable: bool = False  # leaves the game when eliminated (4.2.6.2)
    partner: AnyArea | None = None  # its second nationality, or "minor" for any friendly one (13.8.3)
    needs: Kind | None = None  # the kind of counter that must be its first step
    convoy: Literal["escort", "standard", "scratch", "fleet train"] = "escort"
    marker: MarkerName | None = None  # which of the rules' markers it is (14)
    land: AnyArea | None = None  # the area that a Ceded Land marker names
    source: str = "reconstructed"

    @model_validator(mode="before")
    @classmethod
    def _add_back(cls, data: Any) -> Any:
        faces = data.get("faces") if isinstance(data, dict) else None
        if isinstance(faces, list) and len(faces) == 1 and isinstance(faces[0], dict):
            back = BACKS.get(str(faces[0].get("symbol")))
            return {**data, "faces": [*faces, {"symbol": back}]} if back else data
        return data

    @model_validator(mode="after")
    def _faces_fit(self) -> Self:
        front, back = self.faces[0], self.faces[-1]
        if (self.marker is None) == (front.symbol == "marker"):
            raise ValueError("a counter with the symbol 'marker', and no other, says which `marker` it is")
        if (self.convoy == "escort") == (front.symbol == "convoy"):
            raise ValueError("a counter with the symbol 'convoy', and no other, says which type of `convoy` it is")
        if _SYMBOLS.index(front.symbol) >= _SYMBOLS.index("airdrop"):
            raise ValueError(f"{front.symbol!r} is only ever the back of a counter")
        if len(self.faces) == 2 and BACKS.get(front.symbol) == back.symbol and front.steps == 1:
            return self
        if front.steps == 3:
            raise ValueError("a three-step face needs a two-step face before it")
        reverse = back.symbol in ("detachment", "port-a-fort") and front.steps == back.steps == 1
        stronger = back.steps == front.steps + 1 and back.values is not None
        if len(self.faces) == 2 and (front.values is None or not (reverse or stronger)):
            raise ValueError("a second face has one more step than the first, or is a detachment or a port-a-fort")
        return self


class CountersSpec(Spec):
    format: Literal[1] = 1
    counters: dict[str, CounterSpec]


class TerrainSpec(Spec):
    """A line of the Terrain Effects Chart."""

    cost: int = Field(default=0, ge=0, le=6)
    shift: int = Field(default=0, ge=0, le=4)
    source: str = "reconstructed"


class TurnSpec(Spec):
    name: str
    seasonal: bool = False
    north: WeatherName = "clear"
    desert: WeatherName = "clear"
    source: str = "reconstructed"


def _usual_result(text: str) -> str:
    match = re.fullmatch(r"(ad|ex|dr ?[0-9]) *([0-9]) */ *([0-9])", text.lower())
    return f"{match[1].replace(' ', '').title()} {match[2]}/{match[3]}" if match else text


def _read_table(key: str, headings: list[str], rows: list[Any]) -> dict[str, Any]:
    return {"columns": headings, key: rows}


Result = Annotated[
    str,
    Spelling(_usual_result),
    written_like("(Ad|Ex|Dr[123]) [0-9]/[0-9]", "Dr2 1/0: Ad, Ex or Dr1 to Dr3, then the steps that each side loses"),
]
Odds = Annotated[str, Spelling(lambda text: dashed(text.replace(":", "-"))), written_like("[1-9]-[1-9]", "3-1")]
_TABLE = Chart(_read_table, lambda key, table: (table["columns"], table[key]), headings="columns")


class CombatTableSpec(Spec):
    columns: list[Odds] = Field(min_length=9, max_length=9)
    rows: Annotated[list[Annotated[list[Result], Field(min_length=9, max_length=9)]], _TABLE] = Field(
        min_length=6, max_length=6
    )
    source: str = "reconstructed"


class ChartsSpec(Spec):
    format: Literal[1] = 1
    terrain: Annotated[dict[TerrainName | Literal["city"], TerrainSpec], Rows("terrain")]
    hexsides: Annotated[dict[Literal["river", "canal", "mountain", "strait", "sea"], TerrainSpec], Rows("hexside")]
    turns: Annotated[list[TurnSpec], Rows()] = Field(min_length=9, max_length=9)
    combat: CombatTableSpec
