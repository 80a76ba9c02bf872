"""What the reader of users' files needs to know of this game: the shipped parts, and what everything is called."""

from collections.abc import Mapping
from typing import Any

from tkenv.files.layers import Format, whole_parts
from tkenv.files.names import Vocabulary
from tkenv.hexmap.numbering import as_number

from ..rules.lands import AREAS, NATIONS
from ..rules.numbering import BOXES, ZONES
from .chart_spec import KINDS, TERRAINS
from .names import names_in
from .scenario_spec import OPTIONS, PARTS, ScenarioSpec, shipped


def _vocabularies(data: Mapping[str, Any]) -> dict[str, Vocabulary]:
    hexes, groups = (
        data.get("map", shipped("map")).get("hexes", {}),
        data.get("forces", shipped("forces")).get("groups", ()),
    )
    cities = {spec["name"]: number for number, spec in hexes.items() if "name" in spec}
    titled = [group for group in groups if isinstance(group.get("title"), str)]
    units = [
        name
        for group in titled
        for name in (group["title"], *names_in(group["title"], group.get("names"), group.get("count")))
    ]
    return {
        "hex number": Vocabulary("hex", cities, as_number),
        "place": Vocabulary("place", [*cities, *BOXES], as_number),
        "place or area": Vocabulary("place or area", [*dict.fromkeys([*cities, *AREAS[1:]])], as_number),
        "nation": Vocabulary("nation", list(NATIONS[1:])),
        "area": Vocabulary("area", list(AREAS[1:])),
        "zone": Vocabulary("Sea Zone", list(ZONES)),
        "unit": Vocabulary("unit", [*dict.fromkeys(units)]),
        "site": Vocabulary("site", list(data.get("sites", ()))),
        "type": Vocabulary("type", KINDS),
        "terrain": Vocabulary("terrain", list(TERRAINS)),
        "option": Vocabulary("optional rule", OPTIONS),
    }


_REQUIRED = frozenset({"first_turn", "last_turn", "powers"})
FORMAT = Format(ScenarioSpec, _REQUIRED, "tsc-europe-at-war", whole_parts(PARTS, shipped), _vocabularies, (("map",),))
