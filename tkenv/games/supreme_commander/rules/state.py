"""A position, and the working space of the rules."""

from typing import Annotated

from tkenv.engine.parts import BaseScratch, BaseState
from tkenv.hexmap.search import Search
from tkenv.jit.bits import Roster
from tkenv.jit.chains import stacks_linked_by
from tkenv.jit.kernels import kernel
from tkenv.jit.records import DERIVED, I8, I16, I32, I64, Flag, Keyed, Named, Record, array, record

from .lands import NUM_AREAS, NUM_NATIONS
from .numbering import MAX_CITIES, MAX_COUNTERS, NUM_HEXES, NUM_PLACES, NUM_ZONES
from .terms import NUM_REASONS, NUM_TECHS

MAX_ATTACKS, MAX_FORCE, MOST_MSP = 128, 32, 30_000
PENDING, SETTLED, UNDONE = 1, 2, 3  # the stages of something that happens once; the fall of Paris can be undone
DECLARED, ALOFT_DONE, RESOLVED = range(3)  # of an attack
BEHIND, UNDER_WAY = 1, 2  # of a unit that is to retreat or advance

Place = Annotated[I16, Named("place")]
NationName = Annotated[I8, Named("area")]
FactionName = Annotated[I8, Named("faction")]
UnitName = Annotated[I16, Named("counter")]


@record
class Counter(Record):
    place: Place
    nation: NationName
    face: I8  # 1 if it is reduced, static, on its parachute side or under construction
    shown: Flag  # an air or naval unit that is face up, and so used
    veiled: Flag  # in a view: it stands for a face-down counter, which may be any of its nation's air or naval units
    due: I8  # the turn in which it leaves the Turn Record Track
    undrawn: Flag  # an HQ that is still to be drawn
    returning: Flag  # it goes from the track straight to the map
    posting: Annotated[I8, Named("posting")]
    site: I8  # of its set-up, counted from 1
    leaving: Flag  # it must be moved at once
    asked: Flag  # in this phase, it has been offered its move
    moved: Flag
    pinned: Flag  # in land that it annexed
    landed: Flag  # a fleet can supply it (12.4)
    arrived: Flag  # it has come ashore or down too late for this Combat Phase
    dropped: Flag
    guest: Flag  # the Canadian Army has its one foreign corps
    aboard: Flag  # part of the convoy that is forming
    supports: Flag  # an HQ that lends its strength to the battle at `aim`
    flight: I8
    aim: Place  # the hex that it attacks, defends, invades or flies over. Before the set-up, its default place
    front: I8  # that an air unit flew from
    base: Place
    landing: Place
    field: Place  # under 23.8, the hex that it stands in
    left: Place  # these three are only for the features: the hexes from which it last set out, and when
    left_before: Place
    left_in: I8
    next: Annotated[I16, DERIVED]


@record
class Cell(Record):
    """The first three are sets of nations."""

    units: I32  # that have land units there
    exerts: I32  # whose units there have a Zone of Control
    zones: I32  # whose Zones of Control reach it
    first: I16
    load: I8  # in corps equivalents
    count: I8  # of land units
    ships: I8
    fort: Flag
    hq: Flag
    flak: Flag


@record
class Level(Record):
    level: I8


@record
class Relations(Record):
    """What follows from the nations' status. The first three are sets of nations, and the others of areas."""

    foes: I32
    friends: I32  # itself included
    shuns: I32  # those with which it has a truce
    lands: I64
    homes: I64
    enters: I64
    passes: I64  # with supply, Strategic Movement or a retreat
    hostile: I64  # those of enemies that are still active
    kindred: I64  # those of its side's nations that are not conquered
    occupied: I64  # and of those that are


@record
class Nation(Record):
    status: Annotated[I8, Named("status")]
    faction: FactionName
    patron: NationName  # a Major Power's is itself
    conqueror: NationName
    quarrel: NationName  # the one enemy of a controlled nation
    leaning: I8  # on the Diplomacy Chart, from -3 for A3 to 3 for G3
    charted: Flag  # its marker is on that chart
    has_purse: Flag
    treasury: I16
    income: I16
    techs: Annotated[list[Level], array(Level, NUM_TECHS), Keyed("tech")]
    researched: I8  # in this turn, as bits
    strategic_moves: I8  # made in this turn
    truce: I8  # the turn in which it ends, or 0
    collapsed: I8  # the turn in which it did, counted from 1; or 0
    attacked: Flag  # it joined the war because war was declared on it
    entered: Flag  # its own side has entered it since it was conquered
    courted: I16  # the powers that have tried diplomacy on it
    rebuffed: NationName  # 23.2: the nation at which its last attempt failed
    rebuffed_in: I8


@record
class Area(Record):
    owner: NationName
    home: Flag
    annexed: Flag


@record
class Town(Record):
    """A city's part in the economy."""

    earner: NationName  # the power whose income includes it
    plundered: I8  # by each side, as bits
    reclaimable: Flag  # 16.1.6.1
    factory: Annotated[I8, Named("factory")]
    bombed: Flag  # in this phase; in the Political Phase, it has had its corps (17.13.1)


@record
class World(Record):
    western_war: Flag  # the UK and France are at war with Germany
    pact: I8  # PENDING from the free declaration on Poland until its partition
    soviets_began: Flag
    mobilization: I8
    winters: I8  # turns of the Russian Winter that have begun
    winter: Flag
    paris: I8
    vichy: Flag
    italy_stirred: I8
    finland_stirred: I8
    militarism: Flag


@record
class Notes(Record):
    """What has been done in this turn."""

    diplomacy: I8  # by each side, as bits
    dug_in: I8  # by each faction
    partisans: I8
    ferried: Flag  # between the Transfer Box and Suez or Basra, in this phase
    alarm: Flag  # something may need `Step.UPKEEP`
    annexing: I8  # the area
    escape: I8  # Sea Zones
    fallen: NationName  # from which units are escaping
    murmansk: I8
    initiative: I8
    contested: I8  # the Sea Zones that have had their combat
    sea: I8
    fronts: I8  # in which air units have been committed
    lifts: Annotated[list[int], array(I8, 2 * NUM_ZONES)]  # Overseas Strategic Moves, by side and zone


@record
class Attack(Record):
    origin: Place  # NOWHERE if only an Airborne corps attacks
    target: Place
    faction: FactionName
    stage: I8
    air: I8  # the die's modifier for Ground Support


@record
class Battle(Record):
    """The attack that is being resolved."""

    index: I8
    losses: I8  # the defender's
    retreat: I8


@record
class Mission(Record):
    """The convoy or the raid in progress."""

    errand: Annotated[I8, Named("errand")]
    faction: FactionName
    unit: UnitName  # its first passenger, or its Airborne corps
    origin: Place
    goal: Place
    offshore: Place
    route: I8  # Sea Zones
    barred: Flag  # enemy Fighters hold the sky


@record
class State(BaseState):
    side: I8  # whose player turn it is
    phase: I16  # counts them
    world: World
    areas: Annotated[list[Area], array(Area, NUM_AREAS), Keyed("land")]
    nations: Annotated[list[Nation], array(Nation, NUM_NATIONS), Keyed("area")]
    towns: Annotated[list[Town], array(Town, MAX_CITIES), Keyed("city")]
    notes: Notes
    battle: Battle
    mission: Mission
    num_attacks: I16
    attacks: Annotated[list[Attack], array(Attack, MAX_ATTACKS)]
    control: Annotated[list[int], array(I8, NUM_PLACES), Keyed("place")]  # the nation that holds each hex
    counters: Annotated[list[Counter], array(Counter, MAX_COUNTERS), Keyed("counter")]
    relations: Annotated[list[Relations], array(Relations, NUM_NATIONS), DERIVED]
    troops: Annotated[Roster, Roster, DERIVED]  # these four are in play
    planes: Annotated[Roster, Roster, DERIVED]
    ships: Annotated[Roster, Roster, DERIVED]
    guns: Annotated[Roster, Roster, DERIVED]
    waiting: Annotated[Roster, Roster, DERIVED]
    pools: Annotated[list[Roster], array(Roster, NUM_NATIONS), DERIVED]
    cells: Annotated[list[Cell], array(Cell, NUM_PLACES), DERIVED]


stack = stacks_linked_by("first", "next")


@kernel
def note_departure(state: State, unit: int) -> None:
    counter = state.counters[unit]
    counter.left, counter.left_before, counter.left_in = counter.place, counter.left, state.turn


@record
class Force(Record):
    count: I8
    hq: I16  # that supports it, or NONE
    total: I16
    units: Annotated[list[int], array(I16, MAX_FORCE)]
    parts: Annotated[list[int], array(I16, NUM_REASONS)]


@record
class Engagement(Record):
    """A battle, real or imagined."""

    origin: I16
    target: I16
    forces: Annotated[list[Force], array(Force, 2)]


@record
class Spots(Record):
    count: I16
    places: Annotated[list[int], array(I16, NUM_HEXES)]


@record
class Scratch(BaseScratch):
    search: Search  # for moves
    overland: Search  # these three for supply
    from_hq: Search
    net: Search
    came_from: Annotated[list[int], array(I16, NUM_PLACES)]
    spots: Spots
    engagement: Engagement
    spare: Counter
    seen: Annotated[list[int], array(I64, MAX_COUNTERS)]  # for telling alike counters apart: see `is_new`
    num_seen: I16
