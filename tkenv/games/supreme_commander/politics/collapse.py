"""The collapse of the USSR, the UK or Italy (17.7.1, 17.13.4, 17.14.1)."""

from tkenv.engine.tasks import TaskArgs

from ..rules.events import EVENTS
from ..rules.lands import GERMANY, ITALIAN_HOME, ITALY, UK, USA, USSR
from ..rules.numbering import NOWHERE, POOL, TRACK
from ..rules.state import MOST_MSP
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Factory, Kind, Status
from .conquest import conquer
from .europe import Europe
from .evacuation import leaving

COLLAPSED = EVENTS.news("collapse", "{country} collapses.")
RESUMED = EVENTS.news("war", "{country} is at war again.")
TRUCE = 4


def _plunder(europe: Europe, loser: int, victor: int) -> None:
    if (treasury := europe.nation(loser).treasury) > 0:
        europe.nation(victor).treasury = min(MOST_MSP, europe.nation(victor).treasury + treasury)
        europe.nation(loser).treasury = 0


def collapse(europe: Europe, power: int, victor: int) -> None:
    europe.tell(COLLAPSED, country=power)
    europe.nation(power).collapsed = europe.state.turn + 1
    _plunder(europe, power, victor)
    if power == ITALY:
        europe.then(*leaving(europe, ITALY), dissolve_italy(AXIS, land=victor))
    else:
        _begin_truce(europe, power)
        europe.then(*leaving(europe, power))


def _begin_truce(europe: Europe, power: int) -> None:
    """Its income is now that of the MSP locations that it holds, and of its factories in Siberia."""
    board, state, nation = europe.board, europe.state, europe.nation(power)
    nation.truce = state.turn + TRUCE
    held = [hex_ for hex_ in europe.cities() if state.control[hex_] == power]
    for hex_ in (hex_ for hex_ in europe.cities() if power in (europe.earner(hex_), state.control[hex_])):
        working = state.towns[board.hexes[hex_].city].factory == Factory.WORKING
        europe.set_earner(hex_, power * (hex_ in held and working))
    moved = (
        city.msp for city, town in zip(board.cities, state.towns, strict=True) if town.factory == Factory.IN_SIBERIA
    )
    nation.income = sum(europe.worth(hex_) for hex_ in held if europe.earner(hex_)) + sum(moved) * (power == USSR)
    for unit in (unit for unit in europe.counters(power) if board.prints[unit].kind == Kind.PARTISAN):
        counter = state.counters[unit]
        lost = counter.place == TRACK and europe.rules.unindexed.counters[unit].due <= state.turn
        if counter.place < NOWHERE or lost:
            europe.put(unit, POOL)


def end_truce(europe: Europe, power: int, nobody: int) -> None:
    europe.nation(power).truce = 0
    europe.tell(RESUMED, country=power)


@STEPS.task
def dissolve_italy(europe: Europe, args: TaskArgs) -> None:
    """It becomes a minor of the West: an active one if it was on the Axis side, and otherwise conquered (17.7.4)."""
    italy, state = europe.nation(ITALY), europe.state
    americans = any(state.counters[unit].nation == USA for unit in europe.troops(1 << ITALIAN_HOME))
    turncoat = italy.faction == AXIS
    patron = (USA if americans else UK) if turncoat else europe.western_power()
    for hex_ in (hex_ for hex_ in europe.cities() if europe.earner(hex_) == ITALY):
        europe.set_earner(hex_, 0)
    italy.has_purse, italy.treasury, italy.income = False, 0, 0
    for tech in italy.techs:
        tech.level = 0
    for unit in (unit for unit in europe.troops() if europe.board.prints[unit].kind == Kind.AFRIKA_ARMY and turncoat):
        for corps in europe.pool(GERMANY, Kind.INFANTRY_CORPS)[:1]:
            europe.put(corps, state.counters[unit].place)
        europe.eliminate(unit)
    europe.pass_clients(ITALY, patron)
    for nation in (
        nation for nation in state.nations if nation.status == Status.CONQUERED and nation.conqueror == ITALY
    ):
        nation.conqueror = GERMANY if turncoat else patron
    if turncoat:
        europe.disarm(ITALY)
        europe.align(ITALY, patron)
    else:
        conquer(europe, ITALY, args.land)
        italy.patron = patron
