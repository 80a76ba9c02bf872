"""Surrender, liberation, and the land that changes hands (16.1.2, 16.1.3, 17.1, 17.4, 17.11, 17.12)."""

from tkenv.engine.tasks import Menu, TaskArgs

from ..rules import lands
from ..rules.events import EVENTS
from ..rules.lands import BALTIC_STATES, CORRIDOR, EASTERN_POLAND, FINLAND, GERMANY, POLAND, USSR
from ..rules.review import is_key
from ..rules.state import PENDING, SETTLED
from ..rules.steps import STEPS
from ..rules.terms import ALLIES, AXIS, Option, Posting, Status, Step
from .europe import Europe, bits_of
from .war import ANNEXED, FURTHEST, sway

SURRENDERED = EVENTS.news("conquest", "{country} surrenders to {power}.")
LIBERATED = EVENTS.news("liberation", "{country} is liberated.")
CEDED = EVENTS.news("cession", "{land} becomes part of {country}.")
TURNCOATS = (lands.BULGARIA, FINLAND, lands.HUNGARY, lands.ROMANIA)  # 16.1.3.1


def conquer(europe: Europe, number: int, conqueror: int) -> None:
    """What it held goes to the conqueror, but for the hexes that its allies stand in."""
    nation = europe.nation(number)
    europe.disarm(number)
    for hex_ in europe.held_by(number):
        allies = europe.state.cells[hex_].units & europe.state.relations[number].friends
        europe.state.control[hex_] = europe.nation(allies.bit_length() - 1).patron if allies else conqueror
    nation.status, nation.conqueror, nation.quarrel = Status.CONQUERED, conqueror, 0
    nation.charted = nation.entered = False


def surrender(europe: Europe, number: int, conqueror: int) -> None:
    faction = AXIS if europe.side(conqueror) == AXIS else europe.board.first_ally
    europe.then(choose_conqueror(faction, country=number, land=conqueror))


@STEPS.menu(Step.CHOOSE_POWER)
def choose_conqueror(europe: Europe, args: TaskArgs) -> Menu:
    """Of the powers whose units stand in its key cities (9.1.6)."""
    board, state, powers = europe.board, europe.state, {args.land}
    for hex_ in europe.cities(europe.lands(args.country)):
        if is_key(board, state, board.hexes[hex_].city):
            occupiers = state.cells[hex_].units & state.relations[args.country].foes
            powers |= {europe.nation(each).patron for each in bits_of(occupiers)}
    menu = Menu(f"{europe.name(args.country)} surrenders. Choose its conqueror (9.1.6).")
    for power in sorted(powers):
        menu.country(power, f"Give it to {europe.name(power)}", capitulate(AXIS, country=args.country, land=power))
    return menu


@STEPS.task
def capitulate(europe: Europe, args: TaskArgs) -> None:
    number, conqueror, nation = args.country, args.land, europe.nation(args.country)
    europe.tell(SURRENDERED, country=number, power=conqueror)
    conquer(europe, number, conqueror)
    if number in TURNCOATS and europe.side(conqueror) == ALLIES:
        nation.charted, nation.leaning = True, -FURTHEST
    if number == POLAND and europe.state.world.pact and europe.side(conqueror) == AXIS:
        _divide_poland(europe, Posting.WEST_OF_THE_LINE)
        if europe.state.areas[CORRIDOR].owner == POLAND:
            _cede(europe, CORRIDOR, GERMANY)


def liberate(europe: Europe, number: int, nobody: int) -> None:
    europe.then(choose_liberation(europe.nation(number).faction, country=number))


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_liberation(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"You may liberate {europe.name(args.country)}, which makes it an active ally again (16.1.3).")
    menu.country(args.country, f"Liberate {europe.name(args.country)}", restore(args.faction, country=args.country))
    menu.option(Option.HOLD, "Leave it inactive for now")
    return menu


@STEPS.task
def restore(europe: Europe, args: TaskArgs) -> None:
    """Its income is not restored (9.1.3.2), and the enemy keeps the hexes that it holds."""
    nation = europe.nation(args.country)
    nation.status, nation.conqueror, nation.entered = Status.ALLY, 0, False
    europe.tell(LIBERATED, country=args.country)


def _cede(europe: Europe, area: int, nation: int) -> None:
    europe.state.areas[area].owner, europe.state.areas[area].annexed = nation, True
    europe.tell(CEDED, land=area, country=nation)
    if not (nation == USSR and europe.is_active(USSR) and area == EASTERN_POLAND):
        europe.hand_over(1 << area, nation)


def _divide_poland(europe: Europe, posting: int) -> None:
    if europe.state.world.pact == PENDING:
        europe.state.world.pact = SETTLED
        for unit in europe.troops(1 << EASTERN_POLAND) if not europe.is_active(USSR) else ():
            if europe.state.counters[unit].nation == GERMANY:
                europe.displace(unit, posting)
        _cede(europe, EASTERN_POLAND, USSR)


def partition(europe: Europe, poland: int, nobody: int) -> None:
    """Warsaw has held out (17.11.1)."""
    _divide_poland(europe, Posting.GERMANY)


def annex(europe: Europe, number: int, soviets: int) -> None:
    area, europe.state.notes.annexing = europe.state.notes.annexing, 0
    europe.nation(USSR).income += ANNEXED
    if number == BALTIC_STATES:
        nation = europe.nation(number)
        nation.patron, nation.faction = GERMANY, AXIS
        europe.tell(SURRENDERED, country=number, power=USSR)
        conquer(europe, number, USSR)
        for hex_ in europe.cities(1 << area):
            europe.set_earner(hex_, USSR)
    else:
        _cede(europe, area, USSR)
        europe.then(sway(AXIS, country=number))
