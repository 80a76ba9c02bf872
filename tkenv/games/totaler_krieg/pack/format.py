"""What the reader of users' files needs to know of this game: the shipped parts, and what everything is called."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from pydantic import BaseModel

from tkenv.engine.words import word
from tkenv.errors import Key
from tkenv.files.layers import SHIPPED, Format
from tkenv.files.names import Vocabulary
from tkenv.files.turns import usual_turn

from ..rules.terms import FACTION_NAMES, Token
from . import files
from .card_spec import CARD_EVENTS, SELECTED
from .names import OFF_MAP, ZONE_BOXES, turn_names
from .references import as_number
from .scenario_spec import ScenarioSpec

_PARTS: dict[Key, Callable[[], BaseModel]] = {
    ("map",): lambda: files.shipped_map("europe"),
    ("charts",): files.shipped_charts,
    ("campaign", "cards"): files.shipped_cards,
    ("campaign", "forces"): lambda: files.shipped_forces("forces"),
}


@cache
def _part(*key: str | int) -> Any:
    data = (_PARTS[key]() if key in _PARTS else files.shipped_kinds()[str(key[1])]).model_dump(
        mode="json", exclude_unset=True
    )
    return data["forces"] if key == ("campaign", "forces") else data


@cache
def _kinds() -> Vocabulary:
    return Vocabulary("counter", list(files.shipped_kinds()))


def _shipped(key: Key) -> dict[str, Callable[[], Any]]:
    if key in _PARTS:
        return dict.fromkeys((SHIPPED, "europe"), lambda: _part(*key))
    if len(key) != 2 or key[0] != "counters":
        return {}
    own = [(SHIPPED, kind) for kind in _kinds().matches(str(key[1]))]
    return {name: partial(_part, "counters", kind) for name, kind in (*_kinds().names.items(), *own)}


def _stated(data: Any, *key: str) -> Any:
    """A part as the scenario states it, or else the shipped one."""
    for step in key:
        data = data.get(step) if isinstance(data, dict) else None
    return data if isinstance(data, dict | list) else _part(*key)


def _named_hexes(map_: Mapping[str, Any]) -> dict[str, str]:
    return {spec["name"]: number for number, spec in map_.get("hexes", {}).items() if "name" in spec}


def _vocabularies(data: Mapping[str, Any]) -> dict[str, Vocabulary]:
    map_, europe = _stated(data, "map"), _part("map")
    areas, zones, boxes = (list(map_.get(key, ())) for key in ("areas", "zones", "boxes"))
    cities, any_cities = _named_hexes(map_), _named_hexes(europe) | _named_hexes(map_)
    elsewhere = [*OFF_MAP, *(f"{zone} {box}" for zone in zones for box in ZONE_BOXES)]
    seasons = [turn["name"] for turn in _stated(data, "charts").get("turns", ()) if "name" in turn]
    seasons = (
        seasons if len(seasons) == len(_part("charts")["turns"]) else [t["name"] for t in _part("charts")["turns"]]
    )
    cards = _stated(data, "campaign", "cards") if "campaign" in data else {}
    decks = [cards.get(faction, {}) for faction in FACTION_NAMES]
    own_kinds = {name: [*_kinds().matches(name), name][0] for name in data.get("counters", ())}
    return {
        "hex number": Vocabulary("hex", any_cities if map_ is europe else cities, as_number),
        "any hex": Vocabulary("hex", list(any_cities), as_number),
        "place": Vocabulary("place", [*cities, *boxes], as_number),
        "anywhere": Vocabulary("place", [*cities, *boxes, *elsewhere], as_number),
        "area": Vocabulary("country or area", areas),
        "any area": _with_strangers(areas + boxes, [*europe["areas"], *europe["boxes"], "minor", SELECTED]),
        "zone": Vocabulary("Naval Zone", zones),
        "box": Vocabulary("Off-Map Box", boxes),
        "counter": Vocabulary("counter", _kinds().names | own_kinds),
        "turn": _turns("turn", turn_names(seasons)),
        "season": _turns("season", seasons),
        "card": Vocabulary("card", [number for deck in decks for number in deck]),
        "card name": Vocabulary("card name", [card.get("name", "") for deck in decks for card in deck.values()]),
        "table": Vocabulary("table", [*cards.get("tables", ()), *cards.get("area_tables", ())]),
        "unit": Vocabulary("unit", [unit["name"] for unit in data.get("units", ()) if "name" in unit]),
        "marker": Vocabulary("marker", map(word, Token)),
        "event": Vocabulary("event", list(CARD_EVENTS)),
    }


def _turns(kind: str, names: list[str]) -> Vocabulary:
    """A turn track of the user's own may spell its months in any way."""
    return Vocabulary(kind, {usual_turn(name): name for name in names})


def _with_strangers(own: list[str], others: list[str]) -> Vocabulary:
    """Where both have a name, the map's own spelling wins."""
    known = Vocabulary("country or area", own)
    return Vocabulary(known.kind, {name: [*known.matches(name), name][0] for name in (*own, *others)})


FORMAT = Format(
    ScenarioSpec,
    frozenset({"first_turn", "countries"}),
    "campaign-1939",
    _shipped,
    _vocabularies,
    bulky=(("map",), ("campaign", "cards"), ("campaign", "forces")),
)
