"""Putting a unit on the map: mobilization (8.3.1), set-up (13.1.2), repatriation (10.4) and reserves (13.4 to 13.7)."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .air import is_airfield
from .board import Board, has, is_air, is_field, is_naval
from .cities import touch, trigger
from .home_defense import NUM_DUTIES, duties_of, is_frozen, may_count, quota, satisfies, surplus
from .lands import EGYPT, FINLAND, FRANCE, ITALY, NUM_AREAS, NUM_COUNTRIES, OCEANS, TURKEY, UK, USA, USSR
from .numbering import AMERICA, ARRIVING, CENTRAL_RUSSIA, ELIMINATED, INDIAN_OCEAN, NOWHERE, NUM_HEXES
from .pieces import add_sorties, has_own_fort, has_room, in_ezoc, is_barred, put, set_fortified, take_out
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_if_alone, offer_option, offer_unit, then
from .supply_lines import can_trace, open_net
from .terms import GROUND, Cause, Mode, Occasion, Option, Step
from .territory import faction_of, is_occupied_ussr, serves
from .waters import is_friendly_port

ITALIANS_OVERSEAS, RUSSIANS_BOXED = 3, 5
NORTH_OF, SOUTH_OF = 15, 37  # the rows beyond which the USSR's border armies appear


@kernel
def _is_by_friendly_city(board: Board, state: State, faction: int, areas: int, hex_: int) -> bool:
    found = state.cells[hex_].city == faction
    for edge in board.hexes[hex_].sides:
        found |= edge.open and state.cells[edge.to].city == faction and has(areas, board.hexes[edge.to].area)
    return found


@kernel
def _italians_overseas(board: Board, state: State) -> int:
    count, counters = 0, board.nations[ITALY].counters
    for unit in range(counters.start, counters.stop):
        place = state.counters[unit].place
        count += place < NUM_HEXES and is_field(board, unit) and state.areas[board.hexes[place].area].overseas
    return count


@kernel
def _areas_for(board: Board, state: State, unit: int, mode: int) -> int:
    nation = board.prints[unit].nation
    country, found = state.countries[nation], 0
    if mode == Mode.MOBILIZED:
        found = country.mainland
    elif mode == Mode.HOME_DEFENSE:
        found = country.ends
    elif mode == Mode.OCCUPYING:
        for area in range(NUM_AREAS):
            found |= is_occupied_ussr(state, area) << area
    elif mode == Mode.COLONIAL:
        found = country.owned & ~country.mainland & ~(1 << EGYPT)
    elif mode == Mode.SHIPPING:
        for colonial in (UK, FRANCE):
            found |= state.countries[colonial].owned & ~state.countries[colonial].mainland
    else:
        crowded = mode == Mode.SET_UP and nation == ITALY and is_field(board, unit)
        found = country.mainland if crowded and _italians_overseas(board, state) >= ITALIANS_OVERSEAS else country.owned
    return found & country.enters & ~((2 << OCEANS) - 1)


@kernel
def _suits(
    board: Board, state: State, scratch: Scratch, unit: int, mode: int, duty: int, areas: int, hex_: int
) -> bool:
    faction, site = faction_of(board, state, unit), board.hexes[hex_]
    if not (site.firm and has_room(board, state, unit, hex_)) or is_barred(board, state, faction, hex_):
        return False
    if is_naval(board, unit) and not is_friendly_port(state, faction, hex_):
        return False
    if mode == Mode.NORTHERN or mode == Mode.SOUTHERN:
        return site.row < NORTH_OF if mode == Mode.NORTHERN else site.row > SOUTH_OF
    if mode == Mode.SET_UP:
        based = not is_air(board, unit) or site.rail or state.cells[hex_].works != 0
        return based and can_trace(board, state, scratch, unit, hex_)
    if mode == Mode.REPATRIATED or mode == Mode.OCCUPYING:
        safe = mode == Mode.OCCUPYING or not in_ezoc(state, faction, hex_)
        return safe and _is_by_friendly_city(board, state, faction, areas, hex_)
    if mode == Mode.HOME_DEFENSE:
        if in_ezoc(state, faction, hex_) or not satisfies(board, state, board.prints[unit].nation, duty, hex_):
            return False
        based = not is_air(board, unit) or is_airfield(board, state, unit, hex_)
        return based and can_trace(board, state, scratch, unit, hex_)
    return mode != Mode.MOBILIZED or state.cells[hex_].city == faction


@kernel
def _box_for(state: State, nation: int, mode: int) -> int:
    """The first Map Box that will do, or NOWHERE."""
    boxed, mobilized = state.countries[nation].boxed, mode == Mode.MOBILIZED
    if nation == USA or (nation == UK and mobilized and boxed == 0):
        return AMERICA
    russian = nation == USSR and (mode == Mode.REPATRIATED or (mobilized and boxed < RUSSIANS_BOXED))
    return CENTRAL_RUSSIA if russian else NOWHERE


@kernel
def find_places(board: Board, state: State, scratch: Scratch, unit: int, mode: int, duty: int, offering: bool) -> bool:
    """Offer the places in which a unit may be put; or else only say whether there is one."""
    nation = board.prints[unit].nation
    box, areas = _box_for(state, nation, mode), _areas_for(board, state, unit, mode)
    if box != NOWHERE:
        if not offering:
            return True
        offer_hex(scratch, box)
        offer_hex(scratch, INDIAN_OCEAN if nation == UK else box)
    open_net(scratch.net)
    rest = areas
    while rest:
        region, rest = board.regions[lowest_bit(rest)], rest & rest - 1
        span = region.cities if mode == Mode.MOBILIZED else region.hexes
        for index in range(span.start, span.stop):
            hex_ = board.sites[index].hex if mode == Mode.MOBILIZED else board.by_area[index]
            if _suits(board, state, scratch, unit, mode, duty, areas, hex_):
                if not offering:
                    return True
                offer_hex(scratch, hex_)
    return False


@kernel
def offer_places(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    find_places(board, state, scratch, frame.unit, frame.mode, frame.amount, True)
    if frame.mode == Mode.SHIPPING:
        offer_option(scratch, Option.STAY)
    offer_if_alone(scratch, Option.NO_ROOM)


@kernel
def place_unit(board: Board, state: State, scratch: Scratch, frame: Frame, action: int, hex_: int) -> None:
    faction, unit, mode = int(frame.faction), int(frame.unit), int(frame.mode)
    nation, recalled = board.prints[unit].nation, Mode.REPATRIATED <= mode <= Mode.HOME_DEFENSE
    pop(state.agenda)
    if action == Option.NO_ROOM:
        take_out(board, state, scratch, unit, ELIMINATED, Cause.LOSS)
    elif action != Option.STAY:
        put(board, state, scratch, unit, hex_, Cause.REPATRIATION if recalled else Cause.ARRIVAL)
        state.counters[unit].recalled, state.counters[unit].arrival = recalled, 0
        state.countries[nation].boxed += hex_ >= NUM_HEXES and mode == Mode.MOBILIZED and nation != USA
        add_sorties(state, scratch, unit, recalled and board.prints[unit].slot != GROUND)
        if mode == Mode.SET_UP and (nation == FINLAND or nation == TURKEY):
            trigger(state, Occasion.NORTHERN_BORDER if nation == FINLAND else Occasion.SOUTHERN_BORDER)
        if mode != Mode.SET_UP:  # the West may wait for the end of a set-up (13.4)
            touch(board, state, faction, hex_)
        if mode <= Mode.SET_UP and has_own_fort(board, state, unit):
            then(state, Step.OCCUPY, faction, unit)


STEPS.decision(Step.PLACE, offer_places, place_unit, about_unit=True, amounts=range(NUM_DUTIES))
for _mode, _prompt in {
    Mode.PLAIN: "Place {unit}.",
    Mode.MOBILIZED: "Mobilize {unit} in a city of its homeland or in a Map Box (8.3.1).",
    Mode.SET_UP: "Set {unit} up in its own country, where it can be supplied (13.1.2).",
    Mode.REPATRIATED: "{unit} must go home, to a city or a hex beside one (10.4).",
    Mode.OCCUPYING: "{unit} must withdraw into Occupied USSR (13.2.1.1).",
    Mode.HOME_DEFENSE: "Put {unit} where Home Defense needs it (10.3.1.1).",
    Mode.COLONIAL: "Place the colonial army {unit} overseas (13.4).",
    Mode.NORTHERN: "Place {unit} in the far north of the USSR (13.6).",
    Mode.SOUTHERN: "Place {unit} in the Caucasus (13.7).",
    Mode.SHIPPING: "{unit} may be sent at once to a British or French port overseas (13.4).",
}.items():
    STEPS.words(Step.PLACE, _prompt, _mode, hex="Put it in {picked}", stay="Leave it where it is")


@kernel
def occupy(board: Board, state: State, scratch: Scratch, unit: int, action: int) -> None:
    set_fortified(board, state, scratch, unit, action == Option.OCCUPY_FORT and has_own_fort(board, state, unit))


STEPS.decision(Step.OCCUPY, (Option.STAY, Option.OCCUPY_FORT), occupy, once=True, about_unit=True)
STEPS.words(
    Step.OCCUPY, "{unit} may occupy the fort at {at} (4.2.3.5).", stay="Stay outside it", occupy_fort="Occupy the fort"
)


@kernel
def arrivals(board: Board, state: State, faction: int, amount: int) -> None:
    """Place each of the faction's units that are arriving in the mode `amount`. Ships go first, for supply's sake."""
    for ships in (True, False):
        for unit in range(board.num_counters):
            if (
                state.counters[unit].place == ARRIVING
                and state.counters[unit].arrival == amount
                and faction_of(board, state, unit) == faction
                and is_naval(board, unit) == ships
            ):
                push(state.agenda, Step.PLACE, faction, unit, NOWHERE, 0, amount)
                return
    pop(state.agenda)


STEPS.procedure(Step.ARRIVALS, arrivals, amounts=range(1, len(Mode)))


@kernel
def _find_recalls(board: Board, state: State, scratch: Scratch, nation: int, amount: int, offering: bool) -> bool:
    """Offer the units that could be sent to a duty; or else only say whether there is one."""
    counters, duty, air = board.nations[nation].counters, amount // 2, amount % 2 == 1
    tested = False
    for unit in range(counters.start, counters.stop):
        if (
            may_count(board, state, unit, air)
            and not satisfies(board, state, nation, duty, state.counters[unit].place)
            and duties_of(board, state, unit) == 0
            and not is_frozen(board, state, unit)
        ):
            if not (tested or find_places(board, state, scratch, unit, Mode.HOME_DEFENSE, duty, False)):
                return False
            if not offering:
                return True
            tested = True
            offer_unit(scratch, unit)
    return False


@kernel
def home_defense(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """10.3.1.1. It stays on the agenda until nothing more can be done."""
    for nation in range(NUM_COUNTRIES):
        for amount in range(2 * NUM_DUTIES if serves(state, nation, faction) else 0):
            duty, air = amount // 2, amount % 2 == 1
            if (
                quota(nation, duty, air)
                and surplus(board, state, nation, duty, air) < 0
                and _find_recalls(board, state, scratch, nation, amount, False)
            ):
                push(state.agenda, Step.RECALL, faction, NONE, NOWHERE, 2 * NUM_DUTIES * nation + amount, 0)
                return
    pop(state.agenda)


STEPS.procedure(Step.HOME_DEFENSE, home_defense)


@kernel
def offer_recalls(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    _find_recalls(board, state, scratch, amount // (2 * NUM_DUTIES), amount % (2 * NUM_DUTIES), True)


@kernel
def recall(state: State, faction: int, amount: int, picked: int) -> None:
    push(state.agenda, Step.PLACE, faction, picked, NOWHERE, amount // 2 % NUM_DUTIES, Mode.HOME_DEFENSE)


STEPS.decision(Step.RECALL, offer_recalls, recall, once=True, amounts=range(2 * NUM_DUTIES * NUM_COUNTRIES))
STEPS.words(
    Step.RECALL,
    "Too few units are guarding the homeland or a front, so one must be sent (10.3.1.1).",
    unit="Send {picked}",
)
