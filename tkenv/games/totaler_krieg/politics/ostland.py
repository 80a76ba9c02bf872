"""The Ostland Accord (16.2.2), and Russia's return to the war (16.5.5)."""

from functools import partial

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.border import has_room
from ..rules.conditions import Grounds
from ..rules.numbering import ASIDE, CONQUERED_BOX, NOWHERE, NUM_HEXES, POOL
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, Cause, Group, Kind, Option, Posture, PostureBox, Status, Step, Token
from .cards import current_card
from .casualties import retire
from .conquest import offer_influence
from .disbanding import forces, is_deployed, partings, realign
from .europe import Europe
from .france import is_german_dependent, lacks_german_garrison
from .internment import intern_counters
from .lands import cede_land, restore_land
from .postures import end_policy, set_posture
from .presence import has_supplied_unit

REGIONS = ("Byelorussia", "Caucasus", "Crimea", "Donbass", "Ukraine")  # the Capital of each is its Strategic Hex
BORDERLANDS = ("Baltic States", "Finland", "Poland", "Rumania")
RUMP_ARMY = 10
OSTLAND_CARD = "27b"


def _ostland(europe: Europe) -> list[int]:
    """The Ostland Regions that are German Dependents."""
    return [land for land in map(europe.find, REGIONS) if is_german_dependent(europe, land)]


@STEPS.task
def ostland_accord(europe: Europe, args: TaskArgs) -> None:
    """Russia's units leave before the internments of Steps 4 and 8, which would otherwise take some of them."""
    russia = europe.board.powers.russia
    if europe.displays.past.ostland_accord or not europe.is_active(russia):
        return
    europe.displays.past.ostland_accord = True
    europe.announce("16.2.2", AXIS)
    europe.then(
        *partings(europe, russia),
        _demobilize_russia(SOVIET),
        intern_counters(AXIS, country=russia, amount=Grounds.TRESPASS),
        intern_counters(AXIS),
        _raise_rump_army(SOVIET, amount=RUMP_ARMY),
        _enforce_peace(AXIS),
        _sway_from_ostland(AXIS),
    )
    set_posture(europe, PostureBox.RUSSIA, Posture.OSTLAND)
    _return_russian_gains(europe)
    _create_ostland(europe)


def _return_russian_gains(europe: Europe) -> None:
    """Step 2. Whole countries go back first, so that their Regions have somewhere to return to."""
    areas, russia = europe.areas, europe.board.powers.russia
    absent = [country for country in map(europe.find, BORDERLANDS) if country != NONE and not europe.exists(country)]
    for land in (*absent, *europe.lands(russia, dependents=True)):
        if areas[land].ceded and areas[land].country == russia:
            restore_land(europe, land)
    for country in filter(europe.exists, absent):
        realign(europe, country, Status.ACTIVE, AXIS)
        for unit in forces(europe, country):
            place, first_line = europe.counters[unit].place, europe.board.prints[unit].group == Group.START
            if place == CONQUERED_BOX or (place == ASIDE and first_line):
                europe.send(unit, POOL, Cause.MOBILIZATION)


def _create_ostland(europe: Europe) -> None:
    """Step 3."""
    powers = europe.board.powers
    russian = [land for land in map(europe.find, REGIONS) if land in europe.lands(powers.russia)]
    held = [land for land in russian if has_supplied_unit(europe, powers.germany, europe.board.countries[land].capital)]
    for land in held:
        cede_land(europe, land, powers.germany)
        europe.areas[land].expelling = True


@STEPS.task
def _demobilize_russia(europe: Europe, args: TaskArgs) -> None:
    """Step 6. Partisan Bases are the faction's, not Russia's, and Devastation is for good (14.10)."""
    europe.state.shores[SOVIET].hex = NOWHERE
    europe.refresh()
    lasting = (Kind.PARTISAN_BASE, Kind.DEVASTATION, Kind.MARKER)
    for unit in europe.of_nation(europe.board.powers.russia):
        if is_deployed(europe, unit) and europe.counters[unit].kind not in lasting:
            retire(europe, unit)


@STEPS.menu(Step.FAVOUR)
def _raise_rump_army(europe: Europe, args: TaskArgs) -> Menu:
    """Step 7, with `args.amount` units to go."""
    menu = Menu(f"You may place {args.amount} more one-step infantry units anywhere in Russia (16.2.2).")
    menu.option(Option.DONE, "Place no more units")
    table = europe.table
    infantry = (table["kind"] == Kind.INFANTRY) & (table["steps"] == 1) & (table["place"] == POOL)
    for unit in europe.spare(europe.where(infantry & (table["nation"] == europe.board.powers.russia))):
        if args.amount > 0 and not europe.board.prints[unit].garrison:
            onward = (_station_rump_unit(SOVIET, unit=unit), _raise_rump_army(SOVIET, amount=args.amount - 1))
            menu.counter(unit, f"Take {europe.names.counters[unit]}", *onward)
    return menu


@STEPS.menu(Step.DEPLOY)
def _station_rump_unit(europe: Europe, args: TaskArgs) -> Menu:
    russia, name = europe.board.powers.russia, europe.names.counters[args.unit]
    menu = Menu(f"Place {name} anywhere in Russia (16.2.2).")
    boxes = [NUM_HEXES + box for box in range(len(europe.names.boxes)) if europe.board.boxes[box].country == russia]
    for place in (*europe.hexes(russia), *boxes):
        if has_room(europe.board, europe.state, args.unit, place):
            label = f"Place {name} in {europe.names.describe_place(place)}"
            menu.place(place, label, partial(europe.send, args.unit, place))
    return menu


@STEPS.task
def _enforce_peace(europe: Europe, args: TaskArgs) -> None:
    """Step 9."""
    for marker in europe.markers(Token.ENFORCED_PEACE):
        europe.schedule(marker, len(europe.pack.charts.turns))


@STEPS.menu(Step.CHOOSE_FRIEND)
def _sway_from_ostland(europe: Europe, args: TaskArgs) -> Menu:
    """Step 10."""
    return offer_influence(europe, europe.neighbours(_ostland(europe)), "16.2.2")


def _russia_may_rise(europe: Europe, posture: Posture) -> bool:
    stands = europe.displays.postures[PostureBox.RUSSIA].posture == posture and bool(_ostland(europe))
    return stands and current_card(europe, AXIS) != OSTLAND_CARD


def check_russia_rises(europe: Europe, faction: int) -> Call | None:
    bound = _russia_may_rise(europe, Posture.OSTLAND)
    due = bound and any(lacks_german_garrison(europe, land) for land in _ostland(europe))
    return _russia_rises(faction) if due else None


@STEPS.menu(Step.CHOOSE_COURSE)
def _russia_rises(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("A City in Ostland has no German garrison. You may return Russia to the war (16.5.5).")
    menu.option(Option.DONE, "Keep the Ostland Accord")
    rising = (partial(europe.announce, "16.5.5", SOVIET), partial(end_policy, europe, Posture.OSTLAND))
    menu.option(Option.END_POLICY, "End the Ostland Accord", *rising)
    return menu


def check_russia_reunites(europe: Europe, faction: int) -> Call | None:
    return _reunite_russia(faction) if _russia_may_rise(europe, Posture.WAR) else None


@STEPS.task
def _reunite_russia(europe: Europe, args: TaskArgs) -> None:
    for land in _ostland(europe):
        europe.announce("16.5.5", SOVIET, land)
        restore_land(europe, land)
