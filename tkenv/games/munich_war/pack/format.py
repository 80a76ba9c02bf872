"""What the reader of users' files needs to know of this game: the shipped parts, and what everything is called."""

from collections.abc import Mapping
from typing import Any

from tkenv.files.layers import Format, whole_parts
from tkenv.files.names import Vocabulary
from tkenv.hexmap.numbering import as_number

from .scenario_spec import PARTS, ScenarioSpec, shipped


def _vocabularies(data: Mapping[str, Any]) -> dict[str, Vocabulary]:
    hexes = data.get("map", shipped("map")).get("hexes", {})
    countries = data.get("forces", shipped("forces")).get("countries", {})
    cities = {spec["name"]: number for number, spec in hexes.items() if "name" in spec}
    units = [name for each in countries.values() for unit in each.get("units", ()) for name in unit.get("names", ())]
    one_word = {name: number if " " in name else name for name, number in cities.items()}
    return {
        "hex number": Vocabulary("hex", cities, as_number),
        "place": Vocabulary("place", one_word, as_number),
        "city": Vocabulary("city", list(cities)),
        "country": Vocabulary("country", list(countries)),
        "zone": Vocabulary("zone", ["fixed", "city", *countries]),
        "unit": Vocabulary("unit", units),
    }


FORMAT = Format(
    ScenarioSpec,
    frozenset({"turns", "axis", "allied"}),
    "munich-general-war",
    whole_parts(PARTS, shipped),
    _vocabularies,
    (("map",),),
)
