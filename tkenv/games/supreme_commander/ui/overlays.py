"""The washes of colour that a person can lay over the map."""

from collections import Counter

from tkenv.jit.records import copy_of
from tkenv.ui import Json
from tkenv.ui.protocol import overlay

from ..pack.ruleset import faction_name
from ..rules.events import with_article
from ..rules.lands import NATIONS, NUM_NATIONS
from ..rules.numbering import FRONTS
from ..rules.supply import is_supplied
from ..rules.terms import Status
from ..view.questions import SupremeView

_CUT_OFF, _ENEMY_ZOC, _FRONTS = "#8f1d5a", "#d55e00", ("#0072b2", "#cc79a7", "#e69f00")


def overlays(view: SupremeView) -> list[Json]:
    rules, state, places = view._rules, view._state, view._rules.names.places
    land = [hex_ for hexes in rules.hexes_by_area[1:] for hex_ in hexes]
    colours = {faction: rules.art.faction_colour(faction) for faction in view.factions}
    sides = [faction_name(state, n) * (state.nations[n].status != Status.NEUTRAL) for n in range(NUM_NATIONS)]
    foes, control = 0, state.control[:]
    for nation in (nation for nation, side in enumerate(sides) if side == view.faction):
        foes |= state.relations[nation].foes
    held = {places[hex_]: colours[side] for hex_ in land if (side := sides[control[hex_]]) in colours}
    zones = {places[hex_]: _ENEMY_ZOC for hex_ in land if state.cells[hex_].zones & foes}
    fronts = {places[hex_]: _FRONTS[rules.board.hexes[hex_].front] for hex_ in land}
    return [
        _supply(view),
        overlay("zoc", "Zones of control", {_ENEMY_ZOC: "Enemy Zone of Control"}, zones),
        overlay("control", "Control", {colour: faction.title() for faction, colour in colours.items()}, held),
        overlay("fronts", "Air Zones", dict(zip(_FRONTS, FRONTS, strict=True)), fronts),
    ]


def _supply(view: SupremeView) -> Json:
    """Where a unit of the faction's largest nation could trace no line, with all other units as they stand."""
    rules, exempt = view._rules, ("hq", "partisan")
    ours = [
        each
        for each in view._named.values()
        if each.faction == view.faction and each.is_land and each.kind not in exempt and each.at in rules.names.hexes
    ]
    if not ours:
        return overlay("supply", "Supply", {_CUT_OFF: "No supply"}, {})
    [(nation, _)] = Counter(each.nation for each in ours).most_common(1)
    unit = rules.names.counter(next(each.name or "" for each in ours if each.nation == nation))
    state, cut_off = copy_of(view._state), {}
    counter, enters = state.counters[unit], state.relations[NATIONS.index(nation)].enters
    counter.landed = counter.dropped = False
    for hex_ in (hex_ for area, hexes in enumerate(rules.hexes_by_area) if enters >> area & 1 for hex_ in hexes):
        counter.place = hex_
        if not is_supplied(rules.board, state, rules.scratch, unit):
            cut_off[rules.names.places[hex_]] = _CUT_OFF
    return overlay("supply", "Supply", {_CUT_OFF: f"No supply for the units of {with_article(nation)}"}, cut_off)
