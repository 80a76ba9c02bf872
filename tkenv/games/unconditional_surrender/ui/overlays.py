"""The washes that can be laid over the map."""

from functools import lru_cache

from tkenv.ui import Json
from tkenv.ui.protocol import overlay

from ..pack.ruleset import UnconditionalSurrender
from ..rules.board import has
from ..rules.pieces import in_ezoc
from ..rules.supply_lines import can_trace, open_net
from ..rules.terms import CLIMATE_NAMES
from ..view.questions import SurrenderView

_ENEMY_ZOC, _CUT_OFF = "#d55e00", "#8f1d5a"
_SKIES = {"fair": "#f0d75e", "poor": "#7a4f21", "severe": "#56608f"}
_SEAS = ("#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56608f", "#d55e00")


def _supply(view: SurrenderView) -> Json:
    """For the country that has most of the faction's armies."""
    rules, board, state = view._rules, view._rules.board, view._state
    armies = [each for each in view.units() if each.is_army and each.faction == view.faction]
    nations, hexes = [each.nation for each in armies], {}
    nation = max(nations, key=nations.count, default="this side")
    if armies:
        unit = rules.names.counter(armies[nations.index(nation)].name or "")
        enters = state.countries[board.prints[unit].nation].enters
        spans = (board.regions[area].hexes for area in rules.name_tables["land"] if area and has(enters, area))
        open_net((scratch := rules.scratch).net)
        for hex_ in (hex_ for span in spans for hex_ in board.by_area[span.start : span.stop]):
            if not can_trace(board, state, scratch, unit, hex_):
                hexes[rules.names.places[hex_]] = _CUT_OFF
    return overlay("supply", "Supply", {_CUT_OFF: f"No supply line for an army of {nation}"}, hexes)


@lru_cache(maxsize=64)
def _weather(rules: UnconditionalSurrender, skies: tuple[str, ...]) -> Json:
    colours = {climate: _SKIES[sky] for climate, sky in zip(CLIMATE_NAMES, skies, strict=True)}
    hexes = {number: colours[spec.weather] for number, spec in rules.names.hexes.items() if spec.terrain != "sea"}
    return overlay("weather", "Weather", {colour: sky.title() for sky, colour in _SKIES.items()}, hexes)


@lru_cache(maxsize=16)
def _seas(rules: UnconditionalSurrender) -> Json:
    """Zones that share a coast or an open border differ in colour."""
    hexes, colours = rules.names.hexes, dict[int, str]()
    for zone, spec in ((int(zone), spec) for zone, spec in rules.spec.map.zones.items()):
        beside = {*spec.adjacent, *(other for each in hexes.values() if zone in each.zones for other in each.zones)}
        colours[zone] = min(_SEAS, key=[colours.get(other) for other in beside].count)
    washed = {number: colours[spec.zones[0]] for number, spec in hexes.items() if spec.zones}
    return overlay("seas", "Sea Zones", {_SEAS[0]: "Each colour is one Sea Zone, with its coast"}, washed)


def overlays(view: SurrenderView) -> list[Json]:
    rules, state, side = view._rules, view._state, view._side
    armies = (rules.names.places.numbers[each.place] for each in view.units() if each.is_army)
    beside = {edge.to for place in armies for edge in rules.board.hexes[place].sides}
    zones = {rules.names.places[hex_]: _ENEMY_ZOC for hex_ in sorted(beside) if in_ezoc(state, side, hex_)}
    return [
        _supply(view),
        overlay("zoc", "Zones of control", {_ENEMY_ZOC: "Enemy zone of control"}, zones),
        _weather(rules, tuple(view.weather.values())),
        _seas(rules),
    ]
