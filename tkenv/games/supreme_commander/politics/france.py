"""The fall and the liberation of France (17.5, 17.16)."""

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.events import EVENTS
from ..rules.lands import (
    COLONIES,
    FRANCE,
    FRENCH_AREAS,
    FRENCH_POSSESSIONS,
    GERMANY,
    LANDS,
    UK,
    USA,
    VICHY,
    VICHY_AREAS,
)
from ..rules.numbering import NOWHERE, POOL, TRACK, UNUSED
from ..rules.state import UNDONE
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Band, Kind, Option, Posting, Status, Step
from .collapse import COLLAPSED
from .conquest import LIBERATED
from .europe import Europe, bits_of
from .evacuation import leaving

VICHY_CREATED = EVENTS.news("vichy", "Vichy France is created.")
FREE_FRENCH_JOIN = EVENTS.news("free french", "The Free French units join the Force Pool of France.")
_GARRISON = (Posting.VICHY,) * 3
_LARGER_GARRISON = (*_GARRISON, Posting.SYRIA, Posting.NORTH_AFRICA, Posting.NORTH_AFRICA, Posting.VICHY_FRANCE)


def _free_french(europe: Europe) -> list[int]:
    return [unit for unit in range(europe.board.num_counters) if europe.board.prints[unit].band == Band.FREE_FRENCH]


def fall_of_paris(europe: Europe, france: int, germany: int) -> None:
    europe.then(choose_armistice(AXIS))


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_armistice(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Paris has fallen. Create Vichy France now, or fight on for Marseille and Algiers? (17.5)")
    menu.option(Option.CREATE_VICHY, "Create Vichy France", armistice(AXIS))
    menu.option(Option.FIGHT_ON, "Fight on")
    return menu


@STEPS.task
def armistice(europe: Europe, args: TaskArgs) -> None:
    europe.tell(COLLAPSED, country=FRANCE)
    europe.then(*leaving(europe, FRANCE, for_vichy=True), create_vichy(AXIS))


def conquer_france(europe: Europe, france: int, germany: int) -> None:
    europe.tell(COLLAPSED, country=FRANCE)
    europe.then(*leaving(europe, FRANCE), occupy_france(AXIS))


def _dissolve(europe: Europe, spared: int, leaning: int) -> None:
    """What both ends have in common. The `spared` areas become a neutral minor."""
    state, france, vichy = europe.state, europe.nation(FRANCE), europe.nation(VICHY)
    for unit in _free_french(europe):
        europe.enlist(unit, europe.western_power() if state.counters[unit].place < NOWHERE else USA)
    europe.disarm(FRANCE)
    europe.pass_clients(FRANCE, UK)
    for unit in europe.pool(FRANCE):
        if europe.board.prints[unit].band == Band.MAGINOT or europe.board.prints[unit].level:
            europe.put(unit, UNUSED)
    europe.hand_over(spared, VICHY)
    for area in bits_of(spared):
        state.areas[area].owner, state.areas[area].home = VICHY, True
    for hex_ in europe.held_by(FRANCE):
        allies, owner = (
            state.cells[hex_].units & state.relations[FRANCE].friends,
            state.areas[europe.board.hexes[hex_].area].owner,
        )
        if allies:
            state.control[hex_] = europe.nation(allies.bit_length() - 1).patron
        else:
            europe.capture(hex_, owner if europe.side(owner) == AXIS and europe.are_foes(FRANCE, owner) else GERMANY)
    for hex_ in (hex_ for hex_ in europe.cities() if europe.earner(hex_) == FRANCE):
        europe.set_earner(hex_, 0)
    for nation in (nation for nation in state.nations if nation.conqueror == FRANCE):
        nation.conqueror = UK
    europe.nation(UK).treasury += min(0, france.treasury)  # 17.5.3
    france.status, france.conqueror, france.collapsed = Status.CONQUERED, GERMANY, state.turn + 1
    france.treasury = france.income = 0
    if spared:
        vichy.status, vichy.patron, vichy.faction = Status.NEUTRAL, GERMANY, NONE
        vichy.charted, vichy.leaning = True, leaning


@STEPS.task
def create_vichy(europe: Europe, args: TaskArgs) -> None:
    """17.5.1"""
    vichy, europe.state.world.vichy = europe.nation(VICHY), True
    europe.tell(VICHY_CREATED)
    _dissolve(europe, VICHY_AREAS, 1)
    for corps, posting in zip(
        europe.pool(FRANCE, Kind.INFANTRY_CORPS), _LARGER_GARRISON if vichy.attacked else _GARRISON, strict=False
    ):
        europe.enlist(corps, VICHY)
        europe.call_up(corps, posting)
    if vichy.attacked:
        europe.align(VICHY, GERMANY)


@STEPS.task
def occupy_france(europe: Europe, args: TaskArgs) -> None:
    """17.5.2. A Possession is conquered with it if the Axis stands in all its MSP locations."""
    spared, foes = 0, europe.state.relations[FRANCE].foes
    for area in bits_of(FRENCH_POSSESSIONS):
        keys = [hex_ for hex_ in europe.cities(1 << area) if europe.worth(hex_)]
        spared |= (not keys or not all(europe.state.cells[hex_].units & foes for hex_ in keys)) << area
    _dissolve(europe, spared, -1)
    corps = [unit for unit in _free_french(europe) if europe.board.prints[unit].kind == Kind.INFANTRY_CORPS]
    for unit in [unit for unit in corps if europe.state.counters[unit].place in (TRACK, POOL)][-1:]:
        europe.enlist(unit, europe.western_power())
        europe.call_up(unit, Posting.BRITAIN)


def liberate_france(europe: Europe, france: int, nobody: int) -> None:
    """17.5.4"""
    state, originals = europe.state, list(LANDS.values())
    state.world.paris, state.world.vichy = UNDONE, False
    europe.tell(LIBERATED, country=FRANCE)
    for area in bits_of(FRENCH_AREAS):
        state.areas[area].owner, state.areas[area].home = FRANCE, originals[area].home
    for former in (VICHY, COLONIES):
        for hex_ in europe.held_by(former):
            germans = state.cells[hex_].units & state.relations[GERMANY].friends & ~(1 << former)
            state.control[hex_] = GERMANY if germans else FRANCE
        for unit in europe.counters(former):
            europe.enlist(unit, FRANCE)
        nation = europe.nation(former)
        nation.status, nation.faction, nation.patron, nation.charted = Status.ABSENT, NONE, 0, False
    for unit in _free_french(europe):
        europe.enlist(unit, FRANCE)
    europe.align(FRANCE, europe.western_power())


def rally_free_french(europe: Europe, france: int, nobody: int) -> None:
    """France has lasted until 1942 (17.5.5)."""
    europe.tell(FREE_FRENCH_JOIN)
    for unit in _free_french(europe):
        europe.enlist(unit, FRANCE)
        europe.put(unit, POOL)
