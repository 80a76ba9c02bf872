"""A position, and the scratch space that kernels work in."""

from typing import Annotated

from tkenv.engine.dice import Cup
from tkenv.engine.parts import BaseScratch, BaseState
from tkenv.hexmap.search import Search
from tkenv.jit.kernels import kernel
from tkenv.jit.records import DERIVED, I8, I16, I32, I64, Flag, Keyed, Named, Record, array, record

from .lands import NUM_AREAS, NUM_COUNTRIES
from .numbering import MAX_CITIES, MAX_COUNTERS, MAX_WATERS, NUM_PLACES
from .terms import NUM_FACTIONS, NUM_SLOTS, Chit, Occasion, Timer

Place = Annotated[I16, Named("place")]
Unit = Annotated[I16, Named("counter")]
Faction = Annotated[I8, Named("faction")]
Waters = Annotated[I8, Named("zone")]
Weather = Annotated[I8, Named("weather")]

UNTRIGGERED, PENDING, PERFORMED = range(3)  # how far a Conditional Event has come
MOST_CLEARED = 6  # hexes, which is more attacks than an activation can pay for


@record
class Counter(Record):
    place: Place
    left: Place  # where its latest activation or Strategic Move began. Only the features read these three
    left_before: Place
    left_earlier: Place
    aim: Place  # of a unit's Assault marker, or the hex that was invaded under a Surprise Attack marker
    due: I16  # the turn in which it leaves the Turn Track
    reduced: Flag
    sorties: I8
    supply: I8
    fortified: Flag
    acted: Flag  # it may not be activated again in this phase, or has been improved in it
    railed: Flag  # it has the Strategic Move marker
    recalled: Flag  # it has been repatriated in this turn, or is resting after the USSR's collapse
    invaded: Flag  # a naval unit, in this phase
    fought: Flag  # in the mission in progress
    tried: Flag  # it has intercepted in this Sea Zone or hex, or has failed to screen against this attacker
    withheld: Flag  # from this turn's supply check
    traced: I8  # in that check: the best Supply State that it has traced for
    starved: Flag  # its Supply State has been reduced in that check
    water: Waters  # of a Surprise Attack marker that is in a Sea Zone
    battle: I8  # to which a marker is committed
    arrival: Annotated[I8, Named("mode")]

    @property
    def face(self) -> int:
        return self.sorties + self.reduced

    @face.setter
    def face(self, face: int) -> None:
        """For a replay, which only draws it."""
        self.sorties, self.reduced = face, False


@record
class City(Record):
    control: Faction
    bombed: Flag
    drawn: I8  # units that it has supplied in this check, as a Limited Supply Source


@record
class Cell(Record):
    """What is in a hex. The sets are of factions, as bits."""

    units: Annotated[list[int], array(I16, NUM_SLOTS)]
    fort: I16
    exerted: Annotated[list[int], array(I8, NUM_FACTIONS)]  # zones of control, counted
    zones: I8
    works: I8  # a city or a fort
    army: I8
    craft: I8  # air and naval units
    city: I8  # the faction that controls it, or NONE
    port: Flag


@record
class Area(Record):
    country: Annotated[I8, Named("area")]
    overseas: Flag
    ceded: Flag


@record
class Country(Record):
    status: Annotated[I8, Named("status")]
    faction: Faction
    conqueror: Faction
    leaning: Faction  # its Pro-[Faction] marker
    strict: Flag  # Strict Neutrality
    will: I8
    production: I8
    lost: I8  # its Fac Lost marker; 0 while that is off the track
    collapsed: Flag  # at some time
    aided: Flag  # in this Economy Phase
    boxed: I8  # units mobilized in Map Boxes in this phase
    # Sets of areas, as bits
    owned: Annotated[I64, DERIVED]
    mainland: Annotated[I64, DERIVED]
    crosses: Annotated[I64, DERIVED]  # where its supply lines, Strategic Moves and zones of control may go
    enters: Annotated[I64, DERIVED]
    ends: Annotated[I64, DERIVED]  # where its units may end a move


@record
class Track(Record):
    due: I16  # the turn on which its marker lies, or 0
    level: I8  # on the Extra Factories Track


@record
class World(Record):
    cold: Weather
    mild: Weather
    warm: Weather
    winter: Flag  # the Russian Winter
    appeasement: Flag
    pact: Flag
    treaty: Flag


@record
class Activation(Record):
    """Of a ground unit."""

    unit: Unit
    points: I8
    duties: I8  # the Home Defense rules that it must go on satisfying, as bits
    begun: Flag
    attacked: Flag
    sallied: Flag  # it has attacked from another hex than the one where it began; only features read it
    left_fort: Flag
    num_cleared: I8
    cleared: Annotated[list[int], array(I16, MOST_CLEARED)]  # the hexes with No EZOC markers


@record
class Force(Record):
    """One side of a combat."""

    faction: Faction
    unit: Unit
    second: Unit  # Additional Attackers
    third: Unit
    air: Unit
    markers: I32  # the kinds that it has committed, as bits
    tanks: I8  # which of its three units have a Tanks marker, as bits
    sealed: Flag  # it has made its secret choice
    commits: Flag  # that choice
    owes: Flag  # it has yet to commit anything
    passed: Flag
    air_support: Flag
    naval_support: Flag


@record
class Battle(Record):
    kind: Annotated[I8, Named("fight")]
    hex: Place
    water: Waters
    result: Annotated[I8, Named("result")]
    forces: Annotated[list[Force], array(Force, 2)]


@record
class Mission(Record):
    """An Action that can be intercepted or screened. Its units stay where they are until it arrives."""

    errand: Annotated[I8, Named("errand")]
    ship: Unit  # the naval unit or bomber that goes, or the unit that is struck
    escort: Unit
    cover: Unit  # a fighter
    passenger: Unit  # or the unit whose supply is traced
    raider: Unit  # the one that is attacking it
    water: Waters
    hex: Place  # that a bomber has come to
    goal: Place
    points: I8
    ignored: I8  # the factions that have let it go, as bits
    under_way: Flag
    landed: Flag  # its passenger has been dropped off
    covered: Flag  # it is still in range of its fighter
    at_beach: Flag  # where the raider attacks
    stopped: Flag


@record
class State(BaseState):
    faction_turn: I16
    phase: I16  # how many have been opened
    verdict: I8  # 1 if the Axis has won, and -1 if the Allies have
    withholding: Flag  # the phasing faction wants to be asked which units it leaves unsupplied
    activation: Activation
    mission: Mission
    battles: Annotated[list[Battle], array(Battle, 2)]
    cup: Cup
    box: Annotated[list[int], array(I8, len(Chit)), Keyed("chit")]  # the cup's Holding Box
    occasions: Annotated[list[int], array(I8, len(Occasion)), Keyed("occasion")]
    world: World
    tracks: Annotated[list[Track], array(Track, len(Timer)), Keyed("timer")]
    areas: Annotated[list[Area], array(Area, NUM_AREAS), Keyed("land")]
    countries: Annotated[list[Country], array(Country, NUM_COUNTRIES), Keyed("area")]
    cities: Annotated[list[City], array(City, MAX_CITIES), Keyed("city")]
    counters: Annotated[list[Counter], array(Counter, MAX_COUNTERS), Keyed("counter")]
    fronts: Annotated[list[int], array(I64, 2), DERIVED]  # the areas of Germany's East and West Fronts (10.3.1)
    alarms: Annotated[list[int], array(I64, len(Occasion)), DERIVED]  # the areas in which the Axis sets each off
    placed: Annotated[I16, DERIVED]  # how many Airdrop, Partisans and Surprise Attack markers are on the map
    cells: Annotated[list[Cell], array(Cell, NUM_PLACES), DERIVED]


@record
class Modifiers(Record):
    """One side's, in one combat."""

    total: I16
    halvings: I16
    count: I16
    reasons: Annotated[list[int], array(I8, 32)]
    values: Annotated[list[int], array(I8, 32)]


@record
class Costs(Record):
    of: Annotated[list[int], array(I16, MAX_WATERS)]


@record
class Seas(Record):
    """The waters as one unit may sail them."""

    links: Annotated[list[int], array(I64, MAX_WATERS)]  # as bits
    narrows: Annotated[list[int], array(I64, MAX_WATERS)]  # those that cross a strait
    prices: Costs  # of entering each
    toll: I16  # of a strait
    open: I64
    away: Costs  # from where it is
    back: Costs  # to the nearest place that would do
    risk: Costs  # the same, avoiding the enemy


@record
class Reach(Record):
    """What a supply line can come to overland, as bits."""

    homes: I64  # the countries that have an Unlimited Supply Source there
    depots: I64
    convoys: I64  # by their numbers in `Board.ships`


@record
class Net(Record):
    """The connected parts of the Transport Lines, for one country's supply lines. Each is found when first needed."""

    nation: I16
    faction: I16
    crosses: I64
    stamp: I64
    count: I16
    routed: Flag  # whether the next two are known
    full: I64  # the waters with a port that leads to an Unlimited Supply Source
    limited: I64  # and to a Limited one
    tested: I64  # convoys whose route has been looked for
    sailing: I64  # and those that have one
    found: Reach
    stamps: Annotated[list[int], array(I64, NUM_PLACES)]
    parts: Annotated[list[int], array(I16, NUM_PLACES)]
    waiting: Annotated[list[int], array(I16, NUM_PLACES)]
    reaches: Annotated[list[Reach], array(Reach, NUM_PLACES)]


@record
class Scratch(BaseScratch):
    modifiers: Modifiers
    seas: Seas
    search: Search
    flight: Search
    came_from: Annotated[list[int], array(I16, NUM_PLACES)]
    net: Net


@kernel
def note_departure(counter: Counter) -> None:
    counter.left, counter.left_before, counter.left_earlier = counter.place, counter.left, counter.left_before
