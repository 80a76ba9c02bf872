"""A scenario's cards, markers and names, as the compiled political steps read them."""

from enum import IntEnum, auto
from typing import Annotated

from tkenv.jit.records import I8, I16, Flag, Record, array, record

from ..rules.numbering import MAX_CARDS, MAX_COUNTERS, MAX_TURNS, NUM_FACTIONS
from ..rules.terms import Token

MAX_LINES = 2048  # of the script, and of each list that its lines point into
HOLDS, FAILS = -1, -2  # in place of a clause
FRANCE, VICHY, SELECTED_COUNTRY = -2, -3, -4  # in place of a country: France before its conquest, and after
NEUTRAL, CONQUERED = NUM_FACTIONS, NUM_FACTIONS + 1  # a country's standing, unless that is a faction

ByFaction = Annotated[list[int], array(I16, NUM_FACTIONS)]


class Question(IntEnum):
    """What a `Clause` asks of its `subject` and its `value`."""

    SINCE = 0  # the turn `value`
    TURN_OF_YEAR = auto()  # is `value`, of `subject` in a year
    PLAYED = auto()  # the faction's card in `cards`
    WAR = auto()  # is among the bits of `value`
    POSTURE = auto()  # of the box `subject`, likewise
    STANDING = auto()  # of the country `subject`, likewise
    CIVIL_WAR = auto()
    VP_BOX = auto()  # is at least `value`, and `subject` says whether it reads Axis Tide
    SELECTED = auto()  # the country `subject`
    UNCEDED = auto()  # the land `subject`
    OCCUPIES = auto()  # the hex `value`
    SUPPLIED = auto()  # a unit of the country `subject` in the hex `value`


class Deed(IntEnum):
    """What a `Line` does."""

    OTHER = 0  # only Python can
    DO = auto()  # the first of its `results`, if there is one
    ROLL = auto()
    GRANT = auto()
    ADD = auto()
    REMOVE = auto()


@record
class Span(Record):
    start: I16
    stop: I16


@record
class Clause(Record):
    """A requirement is a chain of questions, each of which leads to another, or to HOLDS or FAILS."""

    question: I8
    subject: I16
    value: I16
    cards: ByFaction
    yes: I16
    no: I16


@record
class Steps(Record):
    country: I8
    infantry: I8
    armor: I8
    colonial: I8


@record
class Entrants(Record):
    kind: Span  # in `Almanac.by_kind`
    count: I16


@record
class Removal(Record):
    cards: ByFaction


@record
class Line(Record):
    """As in `politics/script.py`, and with the same number."""

    when: I16
    following: I16
    otherwise: I16
    deed: I8
    modified: Flag  # the roll has a Political DRM
    influenced: Flag  # in which the country's marker counts
    results: Annotated[list[int], array(I16, 6)]  # by the die, from 1
    items: Span  # in `Almanac.steps`, `entrants` or `removals`, by the deed
    minor_steps: I8
    place: I16  # where counters are added


@record
class CardFace(Record):
    war: I8
    blitz: I8
    recyclable: Flag
    rearmament: Flag
    offensive: Flag
    demand: Flag
    requires: I16  # these two are clauses
    forced: I16
    option_card: I16  # these four are lines
    reinforcements: I16
    political_events: I16
    conditional_events: I16
    steps: Span
    minor_steps: I8


@record
class TaskNumbers(Record):
    """Each is named after its task."""

    perform_effect: I16
    review_hand: I16
    choose_card: I16
    exchange_steps: I16
    consider_war: I16
    review_delays: I16


@record
class Regions(Record):
    count: I8
    areas: Annotated[list[int], array(I8, 8)]


@record
class Almanac(Record):
    """Nothing changes it once it is built. An area or a card that the scenario lacks is NONE."""

    has_script: Flag  # without it, every political step is left to Python
    tasks: TaskNumbers
    wartime_mobilization: I16  # these three are cards
    case_yellow: I16
    ostland_accord: I16
    belgium_holland: I8
    italy: I8
    spain: I8
    baltic_states: I8
    ostland: Regions
    atlantic_bases: Annotated[list[int], array(I16, 3)]
    tokens: Annotated[list[Span], array(Span, len(Token))]  # in `markers`
    markers: Annotated[list[int], array(I16, MAX_COUNTERS)]
    years: Annotated[list[int], array(I16, MAX_TURNS)]
    next_years: Annotated[list[int], array(I16, MAX_TURNS)]  # those of the next Seasonal Turns
    decks: Annotated[list[Span], array(Span, NUM_FACTIONS)]
    cards: Annotated[list[CardFace], array(CardFace, MAX_CARDS + 1)]  # the last stands for no card
    by_kind: Annotated[list[int], array(I16, MAX_COUNTERS)]
    lines: Annotated[list[Line], array(Line, MAX_LINES)]
    clauses: Annotated[list[Clause], array(Clause, MAX_LINES)]
    steps: Annotated[list[Steps], array(Steps, MAX_LINES)]
    entrants: Annotated[list[Entrants], array(Entrants, MAX_LINES)]
    removals: Annotated[list[Removal], array(Removal, MAX_LINES)]
