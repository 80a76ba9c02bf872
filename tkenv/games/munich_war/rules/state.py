"""A position, and the scratch space that kernels work in."""

from typing import Annotated

from tkenv.engine.agenda import Agenda
from tkenv.engine.dice import Dice
from tkenv.engine.parts import BaseScratch
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import Search
from tkenv.jit.chains import stacks_linked_by
from tkenv.jit.records import DERIVED, I8, I16, Flag, Keyed, Named, Record, array, record

from .hex_sets import HexList, HexSet
from .numbering import MAX_COUNTERS, MAX_COUNTRIES, NUM_PLACES
from .terms import MOST_POINTS, POINT

Place = Annotated[I16, Named("place")]
Unit = Annotated[I16, Named("counter")]
Faction = Annotated[I8, Named("faction")]
stack = stacks_linked_by(top="top", link="below")  # the land units in a hex, from the top down


@record
class Counter(Record):
    place: Place
    level: I8  # in its stack, from 0 at the bottom
    reduced: Flag
    due: I8  # the turn from which it may enter or, for an air unit in play, fly again (16.2)
    acted: Flag  # in this phase
    supplied: Flag  # by sea, until the turn ends
    shaken: Flag  # may not attack in this turn (23.3, 23.4)
    aim: Place  # where a transport sailed from, or what marines at sea will assault
    load: I8  # of a transport, in corps; 1 for an airlift that will carry a unit
    grounded: Flag  # until it is refitted (16.6.1)
    fighting: Flag
    examined: Flag  # it began this battle in a stack that fights
    hit: Flag  # has been reduced in this battle
    owes: I8  # hexes of retreat
    # What the other side remembers of it (15).
    seen: Flag
    seen_reduced: Flag
    believed: Place  # the display of a support unit
    veiled: Flag  # in a view: some unknown counter is here, and not necessarily this one
    below: Annotated[I16, DERIVED]


@record
class Cell(Record):
    holder: Faction  # the last to occupy it (22), at first its country's side
    control: Faction  # whose it is while it is empty and undisputed (2.3)
    terror: Flag
    filled: Flag  # has had a reinforcement in this phase
    top: Annotated[I16, DERIVED]
    side: Annotated[I8, DERIVED]  # of the land units here: NONE, or NEUTRAL_UNITS
    zones: Annotated[list[int], array(I8, 2), DERIVED]  # each side's units that exert a zone of control here
    watched: Annotated[list[int], array(I8, 2), DERIVED]  # each side's air units in or next to it


NEUTRAL_UNITS = 2


@record
class Country(Record):
    status: I8
    side: Faction  # for a neutral, the player who deployed it, if any
    points: I8  # Replacement Points
    railed: I8  # units in this turn


@record
class Army(Record):
    deploys_freely: Flag
    points: I8  # that any of its countries may spend
    starved: Flag  # gets no Replacement Points in this turn


@record
class Battle(Record):
    hex: Place
    declared: Flag
    nation: Annotated[I8, Named("area")]
    mobile: Flag
    supply_shift: I8
    air: Unit
    fleet: Unit
    special: Unit
    advance: Flag


@record
class Way(Record):
    """How a search came to a hex."""

    side: I8  # of the hex before
    cost: I8


@record
class Trail(Record):
    """The ways of the move that is on offer, so that making it seldom needs a second search. Otherwise all zero."""

    ways: Annotated[list[Way], array(Way, NUM_PLACES)]


@record
class State(Record):
    dice: Dice
    over: Flag
    verdict: I8  # an automatic victory: 1 for the Axis, -1 for the Allies
    turn: I8
    phasing: Faction
    segment: Annotated[I8, Named("segment")]
    storms: Flag
    battle: Battle
    armies: Annotated[list[Army], array(Army, 2), Keyed("faction")]
    countries: Annotated[list[Country], array(Country, MAX_COUNTRIES), Keyed("area")]
    agenda: Agenda
    counters: Annotated[list[Counter], array(Counter, MAX_COUNTERS), Keyed("counter")]
    cells: Annotated[list[Cell], array(Cell, NUM_PLACES), Keyed("hex")]
    trail: Annotated[Trail, Trail, DERIVED]


@record
class Odds(Record):
    """An attack's strengths, and its shifts to the right."""

    attack: I16
    defence: I16
    base: I8
    column: I8
    terrain: I8
    river: I8
    entrenchment: I8
    supply: I8
    concentric: I8
    support: I8
    storms: I8
    may_be_mobile: Flag


@record
class Flood(Record):
    """The sets of a search that takes 64 hexes at a time."""

    neutral: HexSet
    foreign: HexSet
    tried: HexSet  # closed, or come to already
    reached: HexSet
    stacks: HexSet  # reached, and not empty
    targets: HexSet  # reached, and worth an air mission
    front: HexSet  # from which the next steps are taken
    arrivals: Annotated[list[HexSet], array(HexSet, MOST_POINTS + POINT + 1)]  # by cost
    first_steps: Annotated[list[int], array(I8, DIRECTIONS)]  # their costs


@record
class Lines(Record):
    """The sets of a search for the supply of many hexes."""

    wanted: HexSet
    supplied: HexSet
    near: HexSet  # in reach of the wanted hexes that still lack a line
    examined: HexSet
    open: HexSet
    ends: HexSet  # of a line's overland part: sources, and open hexes that are railed
    followed: HexSet  # tracks of which it is known whether they are railed
    railed: HexSet  # tracks that lead to a source
    front: HexSet
    next: HexSet


@record
class Scratch(BaseScratch):
    odds: Odds
    spare: Counter
    search: Search
    tracing: Search
    flood: Flood
    lines: Lines
    listed: HexList
    came_from: Annotated[list[int], array(I16, NUM_PLACES)]
    path: Annotated[list[int], array(I16, NUM_PLACES)]
