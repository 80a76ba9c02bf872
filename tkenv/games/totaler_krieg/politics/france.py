"""France's fall (16.1.1, 16.2.1), and Vichy's return to the war (16.3.2, 16.3.6, 16.5.2)."""

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.areas import cede
from ..rules.numbering import ASIDE, DELAY_BOX, POOL, REMOVED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, WESTERN, Cause, Kind, Mode, Option, Status, Step
from .activation import activate
from .cards import current_card
from .disbanding import annex, forces, realign
from .europe import Europe
from .internment import intern_counters
from .lands import create_country, restore_land

COLONIAL_GARRISONS = 3
CASE_YELLOW_CARD = "22a"


def _is_0_1_2(europe: Europe, unit: int) -> bool:
    front = europe.board.prints[unit].faces[0]
    return (front.attack, front.defence, front.movement) == (0, 1, 2)


def _become_vichy(europe: Europe, cause: Cause) -> list[int]:
    """Remove the French counters without a V, and return those with one (13.8.6)."""
    france = europe.board.powers.france
    for unit in forces(europe, france):
        if not europe.board.prints[unit].vichy:
            europe.send(unit, REMOVED, cause)
    europe.displays.vichy = europe.board.political
    europe.areas[france].partner = False
    europe.refresh()
    return forces(europe, france)


def _take_from_france(europe: Europe, land: int, *, dependent: bool = False, expel: bool = False) -> None:
    if land != NONE:
        annex(europe, land, europe.board.powers.germany, dependent=dependent)
        europe.areas[land].expelling = expel


def fight_on(europe: Europe) -> None:
    """Every City is lost, and Vichy carries on from the Dependents (16.1.1)."""
    faction, remaining = europe.areas[europe.board.powers.france].faction, _become_vichy(europe, Cause.CONQUEST)
    colonials = [unit for unit in remaining if europe.board.prints[unit].colonial and _is_0_1_2(europe, unit)]
    for unit in remaining:
        if unit in colonials[:COLONIAL_GARRISONS]:
            europe.send(unit, POOL, Cause.CONQUEST)
            europe.then(STEPS.call(Step.PLACE_REPLACEMENT, faction, unit=unit, mode=Mode.COLONIES))
        else:
            europe.send(unit, DELAY_BOX, Cause.CONQUEST)
    _take_from_france(europe, europe.find("Alsace-Lorraine"))


def sign_armistice(europe: Europe) -> None:
    """Case Yellow: what is not ceded becomes neutral Vichy and Syria (16.2.1)."""
    powers, syria, political = europe.board.powers, europe.find("Syria"), europe.board.political
    europe.then(intern_counters(AXIS) if political else STEPS.call(Step.INTERN, AXIS))
    for unit in _become_vichy(europe, Cause.CONQUEST):
        europe.send(unit, ASIDE, Cause.CONQUEST)
    _take_from_france(europe, europe.find("Alsace-Lorraine"), expel=True)
    _take_from_france(europe, powers.occupied_france, dependent=True, expel=True)
    if syria != NONE and europe.areas[syria].country == powers.france:
        if political:
            create_country(europe, syria)
        else:
            cede(europe.board, europe.state, syria, syria, False)
            realign(europe, syria, Status.NEUTRAL, NONE)
    realign(europe, powers.france, Status.NEUTRAL, NONE)


def turn_vichy(europe: Europe, faction: int) -> None:
    """Vichy becomes a Minor Country of the faction that liberates it (16.3.2, 16.4.1, 16.5.2)."""
    for unit in _become_vichy(europe, Cause.POLITICS):
        if Kind.SURFACE_FLEET <= europe.board.prints[unit].faces[0].kind <= Kind.SUPPLY_CONVOY:
            europe.send(unit, REMOVED)
        else:
            europe.send(unit, POOL if _is_0_1_2(europe, unit) else DELAY_BOX)
    realign(europe, europe.board.powers.france, Status.ACTIVE, faction)


def is_german_dependent(europe: Europe, land: int) -> bool:
    return land != NONE and europe.areas[land].dependent and europe.areas[land].country == europe.board.powers.germany


def lacks_german_garrison(europe: Europe, land: int) -> bool:
    """Whether one of the area's Cities has no German unit, Detachment or Logistics marker (16.3.6, 16.5.5)."""
    germany = europe.board.powers.germany
    for city in europe.gazetteer.cities[land]:
        cell = europe.state.cells[city]
        if cell.air_nation == germany or (cell.marker != NONE and europe.counters[cell.marker].nation == germany):
            continue
        if not any(europe.counters[unit].nation == germany for unit in europe.stack(city)):
            return True
    return False


def _fell_this_season(europe: Europe) -> bool:
    fell = europe.areas[europe.board.powers.france].fell
    return fell != NONE and not any(turn.seasonal for turn in europe.board.turns[fell + 1 : europe.state.turn + 1])


def _may_rise(europe: Europe) -> bool:
    """Rule 16.3.6 spares the Axis under card 22a. Any other card that makes Vichy has the same grace while it lasts."""
    if not is_german_dependent(europe, europe.board.powers.occupied_france):
        return False
    return current_card(europe, AXIS) != CASE_YELLOW_CARD and not _fell_this_season(europe)


def check_france_rises(europe: Europe, faction: int) -> Call | None:
    powers = europe.board.powers
    if _may_rise(europe) and europe.is_neutral(powers.france) and lacks_german_garrison(europe, powers.occupied_france):
        return _france_rises(faction)
    return None


@STEPS.menu(Step.CHOOSE_FRIEND)
def _france_rises(europe: Europe, args: TaskArgs) -> Menu:
    france = europe.board.powers.france
    menu = Menu("A City in Occupied France has no German garrison. You may activate Vichy (16.3.6).")
    menu.option(Option.DONE, "Leave Vichy neutral")
    rising = activate(WESTERN, country=france)
    menu.country(france, "Activate Vichy for the West", lambda: europe.announce("16.3.6", WESTERN, france), rising)
    return menu


def check_france_reunites(europe: Europe, faction: int) -> Call | None:
    return _reunite_france(faction) if europe.is_active(europe.board.powers.france) and _may_rise(europe) else None


@STEPS.task
def _reunite_france(europe: Europe, args: TaskArgs) -> None:
    europe.announce("16.3.6", args.faction, europe.board.powers.occupied_france)
    restore_land(europe, europe.board.powers.occupied_france)
