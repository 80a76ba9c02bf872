"""What the reader of users' files needs to know of this game: the shipped parts, and what everything is called."""

from collections.abc import Mapping
from typing import Any

from tkenv.files.layers import Format, whole_parts
from tkenv.files.names import Vocabulary
from tkenv.hexmap.numbering import as_number

from ..rules.lands import COUNTRIES
from ..rules.numbering import BOXES, MONTHS
from .chart_spec import REASONS
from .map_spec import LAND_AREAS
from .names import STARTING_DISPLAYS
from .scenario_spec import PARTS, ScenarioSpec, shipped


def _vocabularies(data: Mapping[str, Any]) -> dict[str, Vocabulary]:
    hexes = data.get("map", shipped("map")).get("hexes", {})
    countries = data.get("forces", shipped("forces")).get("countries", {})
    cities = {spec["name"]: number for number, spec in hexes.items() if "name" in spec}
    units = [name for each in countries.values() for unit in each.get("units", ()) for name in unit.get("names", ())]
    return {
        "hex number": Vocabulary("hex", cities, as_number),
        "place": Vocabulary("place", [*cities, *BOXES, *STARTING_DISPLAYS], as_number),
        "city": Vocabulary("city", list(cities)),
        "country": Vocabulary("country", list(COUNTRIES[1:])),
        "area": Vocabulary("area", list(LAND_AREAS)),
        "unit": Vocabulary("unit", units),
        "month": Vocabulary("month", list(MONTHS)),
        "modifier": Vocabulary("modifier", REASONS),
    }


_REQUIRED = frozenset({"first_turn", "last_turn", "victory", "axis"})
FORMAT = Format(ScenarioSpec, _REQUIRED, "use-main-event", whole_parts(PARTS, shipped), _vocabularies, (("map",),))
