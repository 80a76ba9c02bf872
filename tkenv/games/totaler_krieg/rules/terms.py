"""The game's vocabulary, and the sizes of the records."""

from enum import IntEnum, auto

NUM_HEXES = 42 * 55
MAX_BOXES = 4
MAX_COUNTERS = 1024
MAX_AREAS = 128
MAX_TURNS = 128
MAX_GRANTS = 1024
MAX_MARKERS = 12  # six in a set-up, and five placed in a turn
MAX_OBJECTIVES = 32
MAX_CONQUESTS = 16
MAX_ZONES = 16
NUM_FACTIONS = 3
NUM_COLUMNS = 9

# A place is a hex, an Off-Map Box or one of these. All have a cell, so no place can index outside the records.
POOL = NUM_HEXES + MAX_BOXES  # the Force Pool; every place before it is "in play"
DELAY_BOX = POOL + 1
TURN_TRACK = POOL + 2
CONQUERED_BOX = POOL + 3
INTERNED = POOL + 4
ASIDE = POOL + 5  # not yet entered
REMOVED = POOL + 6
NOWHERE = POOL + 7  # also every hex's neighbour beyond the map's edge
NUM_PLACES = NOWHERE + 1

AXIS, WESTERN, SOVIET = range(NUM_FACTIONS)
FACTION_NAMES = ("axis", "western", "soviet")


class Status(IntEnum):
    NEUTRAL = 0
    ACTIVE = auto()
    CONQUERED = auto()


class Weather(IntEnum):
    CLEAR = 0
    MUD = auto()
    STORMS = auto()
    SNOW = auto()


NO_WEATHER, NORTH, DESERT = range(3)  # the Weather Areas


class Hexside(IntEnum):
    OPEN = 0
    RIVER = auto()
    CANAL = auto()
    MOUNTAIN = auto()  # from here on, no zone of control crosses (8)
    STRAIT = auto()
    SEA = auto()


class Route(IntEnum):
    NONE = 0
    ROAD = auto()
    RAIL = auto()


class Kind(IntEnum):
    """What a face of a counter is. Ground units are those with steps."""

    NONE = 0
    INFANTRY = auto()
    ARMOR = auto()
    HQ = auto()
    FORTRESS = auto()
    DETACHMENT = auto()
    LOGISTICS = auto()
    AIR = auto()


class MarkerKind(IntEnum):
    NONE = 0
    BLITZ = auto()
    SUPPLY_FAILURE = auto()
    COMMAND_FAILURE = auto()


class Role(IntEnum):
    NONE = 0
    ATTACKER = auto()
    DEFENDER = auto()


class Result(IntEnum):
    """A Retreat Result (4.2.4.1). Bad weather lowers a Dr result by one (11.2)."""

    AD = 0
    EX = auto()
    DR1 = auto()
    DR2 = auto()
    DR3 = auto()


class Segment(IntEnum):
    OPTION_CARD = 0
    LOGISTICS = auto()
    REPLACEMENTS = auto()
    POLITICAL_EVENTS = auto()
    SUPPORT = auto()
    ORGANIZATION = auto()
    OPERATIONAL_MOVEMENT = auto()
    BLITZ_COMBAT = auto()
    REGULAR_COMBAT = auto()
    MARKERS = auto()
    RESERVE_MOVEMENT = auto()
    CONDITIONAL_EVENTS = auto()


class Step(IntEnum):
    """What can be on the agenda. Decisions are numbered from 0, and new ones are appended."""

    LOGISTICS = 0
    TAKE_REPLACEMENT = auto()
    PLACE_REPLACEMENT = auto()
    CHOOSE_FACTION = auto()
    PLACE_MARKER = auto()
    GROUND_AIR = auto()
    PLACE_AIR = auto()
    CHOOSE_AIR = auto()
    CONTEST_AIR = auto()
    COMBINE = auto()
    COMBINE_PART = auto()
    CONVERT = auto()
    CONVERT_FROM = auto()
    REDUCE = auto()
    ELIMINATE = auto()
    BREAK_DOWN = auto()
    TAKE_PART = auto()
    DETACH = auto()
    CHOOSE_DETACHMENT = auto()
    MOVE = auto()
    CHOOSE_UNIT = auto()
    ATTACK = auto()
    CHOOSE_ATTACKERS = auto()
    ATTACK_SUPPORT = auto()
    DEFENCE_SUPPORT = auto()
    ATTACKER_RESULT = auto()
    ATTACKER_RETREAT = auto()
    DEFENDER_RETREAT = auto()
    LOSE_STEP = auto()
    CHOOSE_REMNANT = auto()
    ADVANCE = auto()
    OVERSTACK = auto()
    CASE_YELLOW = auto()
    # Procedures, which ask nobody.
    OPEN_SEGMENT = 64
    CLOSE_SEGMENT = auto()
    CHECK_STACKING = auto()
    LAND_AIR = auto()
    RESOLVE = auto()
    END_BATTLE = auto()
    CHECK_CONQUEST = auto()
    GRANT_CONDITIONAL = auto()
    INTERN = auto()
    REPATRIATE = auto()
    # Rare events, written in plain Python.
    CONQUER = 112


FIRST_PROCEDURE = int(Step.OPEN_SEGMENT)
FIRST_PYTHON_STEP = int(Step.CONQUER)


class Mode(IntEnum):
    """The variants of a step."""

    USUAL = 0
    CHOSEN = auto()  # the player picked this unit, and may not pick another
    ANYWHERE = auto()  # every legal hex is listed, not only the likely ones
    BREAKING_DOWN = auto()  # the time for voluntary elimination has passed
    ARMOR_LOST = auto()
    MAY_CONVERT = auto()  # step losses may be taken in place of a retreat
    CASE_YELLOW = auto()
    COLONIES = auto()


class Option(IntEnum):
    """The numbered options of the action space."""

    DONE = 0
    STAY = auto()
    ANOTHER_UNIT = auto()
    ELSEWHERE = auto()
    EVERYTHING = auto()
    RETREAT = auto()
    LOSE_STEP = auto()
    ELIMINATE = auto()
    BREAK_DOWN = auto()
    WESTERN = auto()
    SOVIET = auto()


class Cause(IntEnum):
    """The kinds of log entry. Those before SEGMENT say why a counter changed its place or face."""

    SET_UP = 0
    ARRIVAL = auto()
    LOGISTICS = auto()
    REPLACEMENT = auto()
    FAILURE = auto()
    RETURN_TO_BASE = auto()
    AIR = auto()
    CONTEST = auto()
    COMBINATION = auto()
    CONVERSION = auto()
    ELIMINATION = auto()
    BREAKDOWN = auto()
    DETACHMENT = auto()
    MOVE = auto()
    OVERRUN = auto()
    DISPLACED = auto()
    RETREAT = auto()
    LOSS = auto()
    ADVANCE = auto()
    OVERSTACKING = auto()
    CONQUEST = auto()
    INTERNMENT = auto()
    REPATRIATION = auto()
    DELAY = auto()
    SEGMENT = auto()
    MARKER = auto()
    COMBAT = auto()
    COUNTRY_FALLS = auto()
