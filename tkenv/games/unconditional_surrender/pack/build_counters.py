"""The counters' part of the board, and where each starts."""

from tkenv.errors import ScenarioError
from tkenv.files import Problems
from tkenv.jit.records import NONE

from ..rules.board import Board, Print
from ..rules.integrity import misplacement
from ..rules.lands import COUNTRIES, ITALY, UK
from ..rules.numbering import (
    ASIDE,
    AT_HAND,
    HOLDING,
    MAX_SHIPS,
    MOBILIZATION,
    NOWHERE,
    NUM_HEXES,
    TRACK,
    TURN_NAMES,
    UPGRADES,
)
from ..rules.state import Counter, State
from ..rules.terms import BOMBER, CONVOY, FIGHTER, GROUND, SUPPLY_NAMES, WARSHIP, Kind
from .names import STARTING_DISPLAYS, Entry, Names
from .scenario_spec import PlacementSpec, ScenarioSpec

_SLOTS = dict.fromkeys((kind for kind in Kind if kind <= Kind.TANK), GROUND)
_SLOTS |= {
    Kind.FIGHTER: FIGHTER,
    Kind.BOMBER: BOMBER,
    Kind.CONVOY: CONVOY,
    Kind.SURFACE: WARSHIP,
    Kind.CARRIER: WARSHIP,
}


def _print(spec: ScenarioSpec, names: Names, entry: Entry, model: Print) -> None:
    each, name = entry.model, entry.model.type.removesuffix(" action")
    kind = model.kind = Kind[name.upper().replace(" ", "_")]
    model.nation, model.slot, model.fleeting, model.lag = (
        entry.nation,
        _SLOTS.get(kind, NONE),
        name != each.type,
        each.after_entry,
    )
    model.elite, model.shock, model.upgrade = each.elite or each.shock, each.shock, each.upgrade
    costs = {str(key): cost for key, cost in spec.charts.costs.items()}
    costs["surprise attack"] = spec.forces.countries[COUNTRIES[entry.nation]].surprise_cost
    model.cost = costs.get("leg" if kind <= Kind.GARRISON else "mobile" if kind <= Kind.TANK else name, 0)
    model.site = names.hex(each.site) if each.site else NOWHERE
    if each.site and not (model.site < NUM_HEXES and names.hexes[names.places[model.site]].area):
        raise ScenarioError("a fort stands in a land hex")


def _set_out(names: Names, board: Board, model: Print, entry: PlacementSpec, counter: Counter) -> None:
    if entry.arrives:
        counter.place, counter.due = TRACK, TURN_NAMES.index(entry.arrives)
        if counter.due <= board.first_turn or model.kind == Kind.FORT:
            raise ScenarioError(
                "a fort cannot arrive later" if model.kind == Kind.FORT else "it must arrive after the first turn"
            )
    elif entry.at:
        counter.place = names.places.numbers[entry.at] if entry.at in STARTING_DISPLAYS else names.hex(entry.at)
        if counter.place == HOLDING and model.kind != Kind.SURPRISE_ATTACK:
            raise ScenarioError("only a Surprise Attack marker can be in the holding box")
        if counter.place < NOWHERE and (model.fleeting or model.kind > Kind.MULBERRY):
            raise ScenarioError("an event marker cannot start on the map")
    elif model.kind == Kind.FORT:
        counter.place = model.site
    else:
        counter.place = AT_HAND if model.slot == NONE or model.fleeting else UPGRADES if model.upgrade else MOBILIZATION
    if counter.place >= NOWHERE and (entry.reduced or entry.sorties or entry.fortified or entry.supply != "full"):
        raise ScenarioError("only a unit in play can be reduced, fortified or short of supply, or have Sorties")
    counter.reduced |= entry.reduced
    counter.sorties, counter.supply, counter.fortified = (
        entry.sorties,
        SUPPLY_NAMES.index(entry.supply),
        entry.fortified,
    )


def _list_counters(board: Board) -> None:
    prints = list(enumerate(board.prints[: board.num_counters]))
    lists = {
        "craft": [unit for unit, model in prints if model.slot > GROUND],
        "ships": [unit for unit, model in prints if model.slot >= CONVOY],
        "markers": [unit for unit, model in prints if model.kind > Kind.MULBERRY],
    }
    if len(lists["ships"]) > MAX_SHIPS:
        raise ScenarioError(f"at most {MAX_SHIPS} naval units can be in play")
    for name, units in lists.items():
        getattr(board, name)[: len(units)] = units
        setattr(board, f"num_{name}", len(units))
    for number, ship in enumerate(lists["ships"]):
        board.prints[ship].ship = number
    for nation, record in enumerate(board.nations):
        record.counters.start = sum(model.nation < nation for _, model in prints)
        record.counters.stop = sum(model.nation <= nation for _, model in prints)
    mulberries = [unit for unit, model in prints if model.kind == Kind.MULBERRY]
    if len(mulberries) > 1:
        raise ScenarioError("there is only one Mulberry")
    forts = {(model.nation, model.site): unit for unit, model in prints if model.kind == Kind.FORT}
    both = [
        (unit, forts[UK, site]) for (nation, site), unit in forts.items() if nation == ITALY and (UK, site) in forts
    ]
    board.mulberry, (board.italian_tobruk, board.british_tobruk) = [*mulberries, NONE][0], [*both, (NONE, NONE)][0]


def build_counters(spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
    board.num_counters = len(names.entries)
    with Problems() as problems:
        for entry, model, counter in zip(names.entries, board.prints, state.counters, strict=False):
            with problems.at(*entry.key):
                _print(spec, names, entry, model)
            counter.place, counter.aim, counter.reduced = ASIDE, NOWHERE, model.kind == Kind.GARRISON
    _list_counters(board)
    units = [names.counter(each.name) for each in spec.units]
    with Problems() as problems:
        for index, (unit, each) in enumerate(zip(units, spec.units, strict=True)):
            with problems.at("units", index):
                _set_out(names, board, board.prints[unit], each, state.counters[unit])
    with Problems() as problems:
        for index, unit in enumerate(units):
            with problems.at("units", index):
                if fault := misplacement(board, state, unit) or _trespass(board, state, unit):
                    raise ScenarioError(f"{names.counters[unit]} {fault}")


def _trespass(board: Board, state: State, unit: int) -> str:
    site, faction = board.hexes[state.counters[unit].place], state.countries[board.prints[unit].nation].faction
    if state.counters[unit].place >= NUM_HEXES:
        return ""
    if state.countries[state.areas[site.area].country].faction == NONE:
        return "is in a neutral country"
    return (
        "is in an enemy city; list it under `control`"
        if site.city != NONE and state.cities[site.city].control != faction
        else ""
    )
