"""The game's words, as numbers."""

from enum import IntEnum

from tkenv.engine.actions import ActionSpace

ACTIONS = ActionSpace(option=64, country=128, card=320, unit=1024, hex=2560)
FIRST_COUNTER, FIRST_PLACE = ACTIONS.first("unit"), ACTIONS.first("hex")
AXIS, ALLIED = 0, 1
FACTION_NAMES, SIDES = ("axis", "allied"), {"axis": "the Axis", "allied": "the Allies"}
TURN_NAMES = tuple(f"{month} {week} 1938" for month in ("October", "November") for week in ("I", "II", "III", "IV"))
FIRST_NOVEMBER_TURN = 4  # turns count from 0
POINT = 2  # movement is counted in halves
MOST_POINTS = 12 * POINT  # of a move that `flood` searches

FOOT, MECHANIZED, ALPINE = range(3)  # how a unit crosses terrain
SEAS = ("North Sea", "Baltic Sea", "Mediterranean", "Adriatic Sea", "Black Sea")
NORTH_SEA, BALTIC, MEDITERRANEAN, ADRIATIC, BLACK_SEA = (1 << bit for bit in range(len(SEAS)))


class Terrain(IntEnum):
    OFF_MAP = 0
    SEA = 1
    CLEAR = 2
    FOREST = 3
    ROUGH = 4
    MARSH = 5
    MOUNTAIN = 6


class Kind(IntEnum):
    MOBILE = 0
    FORTIFICATION = 1
    ANTI_AIRCRAFT = 2  # the static kind
    AIRSTRIKE = 3
    AIRLIFT = 4
    BOMBARDMENT = 5
    TRANSPORT = 6
    SPECIAL_FORCES = 7


class Zone(IntEnum):
    """Where a unit may be deployed (3.4)."""

    HOME = 0
    CITY = 1
    FIXED = 2
    BORDER = 3


class Status(IntEnum):
    NEUTRAL = 0
    BELLIGERENT = 1
    SURRENDERED = 2


class Segment(IntEnum):
    SET_UP = 0
    EVENTS = 1
    MOBILIZATION = 2
    AIR_MISSIONS = 3
    INTERCEPTION = 4
    TERROR_BOMBING = 5
    MOVEMENT = 6
    COMBAT = 7
    AIR_RETURN = 8
    SURRENDER = 9


class Step(IntEnum):
    """Decisions, and from OPEN_SEGMENT on, procedures."""

    SET_UP = 0
    DEPLOY = 1
    GROUND_AIR = 2
    CHOOSE_ARRIVAL = 3
    PLACE_ARRIVAL = 4
    MOBILIZE = 5
    LAUNCH = 6
    AIR_TARGET = 7
    AIRLIFT_MISSION = 8
    INTERCEPT = 9
    INTERCEPTION_TARGET = 10
    TERROR = 11
    TERROR_VICTIM = 12
    MOVE = 13
    CHOOSE_UNIT = 14
    RAIL = 15
    FLY = 16
    SAIL = 17
    ASSAULT_FROM = 18
    OVERSTACK = 19
    SEA_SUPPLY = 20
    ATTACK = 21
    CHOOSE_ATTACKERS = 22
    CHOOSE_TABLE = 23
    SUPPORT = 24
    LOSE_STEP = 25
    RETREAT = 26
    ADVANCE = 27
    OPEN_SEGMENT = 64
    CLOSE_SEGMENT = 65
    LIFT_UNITS = 66
    SURPRISE = 67
    GRANT_POINTS = 68
    DOGFIGHTS = 69
    RESOLVE = 70
    END_BATTLE = 71


class Mode(IntEnum):
    PLAIN = 0
    CHOSEN = 1  # the unit was asked for, and must move or stay
    WAYPOINT = 2  # the next hex does not end the move
    ONWARD = 3  # it has begun to move
    ANYWHERE = 4
    MINORS = 5


class Option(IntEnum):
    DONE = 0
    STAY = 1
    ANOTHER_UNIT = 2
    WAYPOINT = 3
    RAIL = 4
    SEA = 5
    AIR = 6
    LEAVE_MAP = 7
    ELSEWHERE = 8
    EVERYTHING = 9
    ASSAULT = 10
    MOBILE = 11
    CITY = 12
    UNITS = 13
    SUPPLY = 14
    TRANSPORT = 15
    DEFAULT_DEPLOYMENT = 16
    FREE_DEPLOYMENT = 17


class Result(IntEnum):
    AA = 0
    AD = 1
    AP = 2
    AS = 3
    AW = 4
    AZ = 5
    BB = 6
    DA = 7
    DD = 8
    DP = 9
    DW = 10
    DZ = 11
    MA = 12
    MD = 13
    OR = 14


class Dogfight(IntEnum):
    AE = 0
    AL = 1
    DB = 2
    DE = 3
    DL = 4
    ML = 5


class Terror(IntEnum):
    NONE = 0
    DEFIANCE = 1
    FLAK = 2
    TERROR = 3


class Cause(IntEnum):
    """A log entry's kind. Before SEGMENT, it is why a counter changed."""

    SET_UP = 0
    MOVE = 1
    RAIL = 2
    FLIGHT = 3
    VOYAGE = 4
    RETREAT = 5
    ADVANCE = 6
    LOSS = 7
    OVERSTACKING = 8
    SURRENDER = 9
    MOBILIZATION = 10
    ARRIVAL = 11
    REFIT = 12
    MISSION = 13
    RETURN = 14
    UNCOVERED = 15
    EXAMINED = 16
    SEGMENT = 32
    CONTROL = 33
    EVENT = 34
    BELLIGERENT = 35
    SURRENDER_ROLL = 36
    COMBAT = 37
    DOGFIGHT = 38
    BOMBING = 39
    TERRORIZED = 40
    SPECIAL_FORCES = 41
    SURPRISE = 42
    ATTACKER = 43  # one for each, before their combat
