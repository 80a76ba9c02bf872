"""Tables that features need and that no move changes: distances, and what each column of the combat table yields."""

from enum import IntEnum, auto
from typing import Annotated

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import begin, reach, take
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, I8, I16, I64, NONE, Flag, Record, array, record

from ..rules.board import RING_ENDS, Board, Crossings, Field
from ..rules.geography import is_neutral
from ..rules.movement import POINT
from ..rules.numbering import MAX_AREAS, MAX_CARDS, MAX_TURNS, NUM_COLUMNS, NUM_FACTIONS, NUM_HEXES, NUM_PLACES
from ..rules.state import Scratch, State
from ..rules.terms import ACTIONS, Hexside, Route

MAX_SITES = 64
FEW_SITES = 32
FAR = 40
MAX_CAPITALS = 8
MAX_TOWNS = NUM_HEXES
MAX_TASKS = 1024


class Outline(IntEnum):
    """The sets of `FeatureTables.outlines`."""

    LAND = 0
    CITIES = auto()
    SITES = auto()


@record
class Town(Record):
    hex: I16
    worth: F32  # in ground steps, beside its points
    prize: F32  # its share of a Minor Country's army, while that is active


@record
class Site(Record):
    """A hex that is worth points, by itself or as a City of a country to conquer."""

    hex: I16
    country: I8  # the country whose conquest it counts toward, or NONE
    needs_unit: Flag  # a marker does not hold it


@record
class Stakes(Record):
    """The points of each site that are still to be judged in a turn."""

    points: Annotated[list[float], array(F32, MAX_SITES)]


@record
class Bearings(Record):
    """How a hex lies to the sites."""

    distance: Annotated[list[int], array(I8, MAX_SITES)]
    site: I8  # the one in this hex, or NONE


@record
class Yield(Record):
    """The means of one column over the six die rolls."""

    ad: F32
    ex: F32
    dr: F32
    hexes: F32
    attacker_losses: F32
    defender_losses: F32


@record
class Strides(Record):
    """What a search over the whole map needs of a place, in few bytes."""

    to: Annotated[list[int], array(I16, DIRECTIONS)]
    cost: Annotated[list[int], array(I8, DIRECTIONS)]  # movement points, coming from there
    port: Flag
    leaves_land: Flag  # it is at sea, off the map, or on a box's edge


@record
class Overlap(Record):
    """The directions from a hex of the ring around ours, one bit each, that lead to ours and to one beside it."""

    ours: I8
    beside: I8


@record
class CardSummary(Record):
    steps: I16  # its seasonal replacements, and one turn's of any others
    counters: I16
    blitz: I8
    escalates: I8  # the War State that it starts
    diplomacy: Flag
    recyclable: Flag


@record
class FeatureTables(Record):
    num_sites: I16
    num_lanes: I16  # FEW_SITES or MAX_SITES, hidden from the compiler, which would unroll loops and not vectorize them
    sites_decide: Flag  # the game is scored by the VP Track, and every Strategic Hex is a site
    berlin: I16  # or NOWHERE
    largest: F32  # the points of the richest site, which are the unit of `stakes`
    sites: Annotated[list[Site], array(Site, MAX_SITES)]
    stakes: Annotated[list[Stakes], array(Stakes, MAX_TURNS + 1)]
    bearings: Annotated[list[Bearings], array(Bearings, NUM_PLACES)]
    pull: Annotated[list[float], array(F32, NUM_PLACES)]  # points times closeness, summed over the sites
    from_capital: Annotated[list[Field], array(Field, NUM_FACTIONS)]
    yields: Annotated[list[Yield], array(Yield, 2 * NUM_COLUMNS)]  # in clear weather, then in bad
    theatres: Annotated[list[int], array(I8, MAX_AREAS)]
    salt: Annotated[list[int], array(I64, NUM_HEXES)]  # arbitrary numbers, for keys that sum up a position
    strides: Annotated[list[Strides], array(Strides, NUM_PLACES)]
    overlaps: Annotated[list[Overlap], array(Overlap, RING_ENDS[1])]
    cards: Annotated[list[CardSummary], array(CardSummary, MAX_CARDS)]
    outlines: Crossings
    theatre_at: Field
    num_capitals: I8
    capitals: Annotated[list[int], array(I16, MAX_CAPITALS)]  # of the Major Countries
    num_towns: I16
    towns: Annotated[list[Town], array(Town, MAX_TOWNS)]  # the Cities and the sites
    town_at: Annotated[list[int], array(I16, NUM_PLACES)]  # its number in `towns`, or NONE
    turns_a_year: I8
    seasons: Annotated[list[int], array(I8, MAX_TURNS)]  # of each turn: how many Seasonal Turns its year has had
    # Identities: of what each action picks, of each card while it is current, and of each political question
    picks: Annotated[list[float], array(F32, ACTIONS.size)]
    current_cards: Annotated[list[float], array(F32, MAX_CARDS)]
    questions: Annotated[list[float], array(F32, MAX_TASKS)]


@kernel
def measure_from(board: Board, state: State, scratch: Scratch, origin: int, field: Field) -> None:
    """Movement points for an army from a hex to every other, at most FAR. A campaign's neutrals may not stay so."""
    search = scratch.search
    for place in range(NUM_PLACES):
        field.at[place] = FAR
    begin(search)
    reach(search, origin, 0)
    here = take(search)
    while here != NONE:
        field.at[here] = search.nodes[here].cost
        for side in board.hexes[here].sides:
            cost = 1 if side.route != Route.NONE else side.cost // POINT
            open_ = side.kind != Hexside.SEA and (board.political or not is_neutral(board, state, side.to))
            if open_ and field.at[here] + cost < FAR:
                reach(search, side.to, field.at[here] + cost)
        here = take(search)
