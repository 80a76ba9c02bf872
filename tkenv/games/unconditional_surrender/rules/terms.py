"""The game's words. Saves store members by name, so add new ones and rename none."""

from enum import IntEnum, auto

from tkenv.engine.actions import ActionSpace

from .numbering import MAX_COUNTERS, MAX_WATERS, NUM_PLACES

ACTIONS = ActionSpace(option=48, country=32, zone=MAX_WATERS, unit=MAX_COUNTERS, hex=NUM_PLACES)
FIRST_COUNTRY, FIRST_WATER, FIRST_COUNTER, FIRST_PLACE = map(ACTIONS.first, ("country", "zone", "unit", "hex"))

FACTION_NAMES = ("axis", "western", "soviet")
AXIS, WESTERN, SOVIET = range(3)
NUM_FACTIONS = 3
ATTACKER, DEFENDER = range(2)
ON_LAND, ALOFT = range(2)  # the two battles: a ground or strategic combat, and an air/naval one
GROUND, FIGHTER, BOMBER, CONVOY, WARSHIP = range(5)  # a hex may hold one unit of each (3.3)
NUM_SLOTS = 5
FULL, LOW, UNSUPPLIED = range(3)  # Supply States (7.1)
FAIR, POOR, SEVERE = range(3)
COLD, MILD, WARM, DESERT = range(4)
WEATHER_NAMES, CLIMATE_NAMES = ("fair", "poor", "severe"), ("cold", "mild", "warm", "desert")
SUPPLY_NAMES = ("full", "low", "no")
SPENT = 6  # Sorties (1.5)
MOST_WILL, MOST_PRODUCTION, LAST_BOX = 99, 59, 9
DIPLOMACY_COST = 5
APPEASEMENT_WILL, PACT_WILL = 40, 10  # that the policies take from the USSR and from France


class Kind(IntEnum):
    INFANTRY = 0
    PARATROOP = auto()
    GARRISON = auto()
    MOTORIZED = auto()
    TANK = auto()
    FIGHTER = auto()
    BOMBER = auto()
    CONVOY = auto()
    SURFACE = auto()
    CARRIER = auto()
    FORT = auto()
    MULBERRY = auto()
    AIRDROP = auto()
    SURPRISE_ATTACK = auto()
    NAVAL_EVACUATION = auto()
    PARTISANS = auto()
    FREE_FORCES = auto()
    GROUND_SUPPORT = auto()
    HEAVY_ARTY = auto()
    JETS = auto()
    ROCKETS = auto()
    SNAFU = auto()
    SUBMARINES = auto()
    TANKS = auto()
    ULTRA = auto()


class Status(IntEnum):
    ABSENT = 0  # not yet created, ceded whole, or the USA before its entry
    NEUTRAL = auto()
    ACTIVE = auto()
    CONQUERED = auto()


class Segment(IntEnum):
    """The phases (1.2), with the Operations Phase as its two parts."""

    WEATHER = 0
    DECLARE_WAR = auto()
    ECONOMY = auto()
    STRATEGIC_WARFARE = auto()
    STRATEGIC_MOVEMENT = auto()
    ACTIONS = auto()
    SUPPLY_CHECK = auto()
    NO_SUPPLY = auto()
    REPLACEMENTS = auto()
    UPGRADE = auto()
    MOBILIZATION = auto()
    DIPLOMACY = auto()
    VICTORY_CHECK = auto()


class Fight(IntEnum):
    NONE = 0
    MOBILE_ATTACK = auto()
    ASSAULT = auto()
    LANDING = auto()  # an Amphibious Invasion Assault from the sea
    BEACH_ASSAULT = auto()  # and one from the hex that was invaded
    STRATEGIC_COMBAT = auto()
    AIR_COMBAT = auto()  # for Air Support
    STRIKE = auto()
    INTERCEPTION = auto()


class Result(IntEnum):
    AA = 0
    AS = auto()
    NE = auto()  # the diamond: no effect
    DR = auto()
    DD = auto()
    DE = auto()


NUM_RESULTS = len(Result)


class Errand(IntEnum):
    """What a mission is for."""

    NONE = 0
    REBASE = auto()  # with or without a passenger
    SUPPLY = auto()
    INVASION = auto()
    BOMBING = auto()
    STRIKE = auto()


class Mode(IntEnum):
    """Why a counter is being placed."""

    PLAIN = 0
    MOBILIZED = auto()
    SET_UP = auto()
    REPATRIATED = auto()
    OCCUPYING = auto()  # a German unit, when the USSR collapses
    HOME_DEFENSE = auto()
    COLONIAL = auto()
    NORTHERN = auto()
    SOUTHERN = auto()
    SHIPPING = auto()


class Occasion(IntEnum):
    """The Conditional Events that occur only once."""

    WEST_INVADED = 0
    EAST_INVADED = auto()
    MEDITERRANEAN_CRISIS = auto()
    NORTHERN_BORDER = auto()
    SOUTHERN_BORDER = auto()


class Timer(IntEnum):
    """The tracking markers that go on the Turn Track. The first five also climb an Extra Factories Track."""

    ECONOMIC_REFORMS = 0
    COMMONWEALTH_TRADE = auto()
    LEND_LEASE_TO_UK = auto()
    LEND_LEASE_TO_USSR = auto()
    URALS_FACTORIES = auto()
    POLICY_EVALUATION = auto()
    POLICIES_END = auto()
    MOSCOW_TREATY = auto()
    USA_ENTRY = auto()
    RUSSIAN_WINTER = auto()


class Chit(IntEnum):
    """The markers of the Diplomacy Cup. The last three are in the order of the factions."""

    NO_EVENT = 0
    POLITICAL_SUCCESS = auto()
    POLITICAL_FAILURE = auto()
    AREA_SEIZED = auto()
    PRO_AXIS = auto()
    PRO_WESTERN = auto()
    PRO_SOVIET = auto()


class Reason(IntEnum):
    """For a die roll modifier. Those from NO_SUPPLY on halve the result."""

    NATIONALITY = 0
    ELITE = auto()
    REDUCED = auto()
    LOW_SUPPLY = auto()
    TANK = auto()
    AIR_SUPPORT = auto()
    NAVAL_SUPPORT = auto()
    ISOLATED_DEFENDER = auto()
    POOR_WEATHER = auto()
    TERRAIN = auto()
    HEXSIDE = auto()
    AMPHIBIOUS = auto()
    ADDITIONAL_ATTACKERS = auto()
    SURPRISE_ATTACK = auto()
    AIRDROP = auto()
    PARTISANS = auto()
    FREE_FORCES = auto()
    GROUND_SUPPORT = auto()
    HEAVY_ARTY = auto()
    JETS = auto()
    ROCKETS = auto()
    SNAFU = auto()
    SUBMARINES = auto()
    ULTRA = auto()
    UNIT_TYPE = auto()
    SORTIES = auto()
    AIR_AGAINST_SHIPS = auto()
    HOME_SKIES = auto()
    ATLANTIC_PORT = auto()
    NORWEGIAN_AIR_BASE = auto()
    CONQUERED_ALLIES = auto()
    BOMBED_FACTORIES = auto()
    NO_SUPPLY = auto()
    SEVERE_WEATHER = auto()
    FORT = auto()
    ENEMY_MARKER = auto()


class Option(IntEnum):
    DONE = 0
    STAY = auto()
    WAR_ON_THE_WEST = auto()
    WAR_ON_THE_SOVIETS = auto()
    WITHHOLD_SUPPLY = auto()
    OCCUPY_FORT = auto()
    LEAVE_FORT = auto()
    EMBARK = auto()
    INVADE = auto()
    MOBILE_ATTACK = auto()
    ASSAULT = auto()
    COMMIT = auto()
    HOLD = auto()
    REBASE = auto()
    BOMB = auto()
    FLY_DIRECT = auto()
    LET_GO = auto()
    AT_SEA = auto()
    AT_THE_BEACH = auto()
    PRESS_ON = auto()
    ABORT = auto()
    SAIL_ON = auto()
    NO_ROOM = auto()
    ON_MAP = auto()
    OFF_MAP = auto()
    DRAW = auto()
    RETURN_NO_EVENT = auto()  # these four in the order of `Chit`
    RETURN_SUCCESS = auto()
    RETURN_FAILURE = auto()
    RETURN_AREA_SEIZED = auto()


class Step(IntEnum):
    """What can be on the agenda. Each is declared beside its rule."""

    DECLARE_WAR = 0
    TRANSFER = auto()
    RECALL = auto()
    STRATEGIC_MOVE = auto()
    RAIL = auto()
    ACTIVATE = auto()
    MOVE = auto()
    ATTACK = auto()
    LEAD_ASSAULT = auto()
    JOIN_ASSAULT = auto()
    PLEDGE = auto()
    COMMIT = auto()
    RETREAT = auto()
    ADVANCE = auto()
    AIR_ACTION = auto()
    REBASE = auto()
    BOMB = auto()
    FLY = auto()
    NAVAL_ACTION = auto()
    CHOOSE_CONVOY = auto()
    ESCORT = auto()
    SAIL = auto()
    PUT_IN = auto()
    INTERCEPT = auto()
    INTERCEPT_WHERE = auto()
    SCREEN = auto()
    PRESS_ON = auto()
    ABORT = auto()
    INVADE = auto()
    GO_INLAND = auto()
    MULBERRY = auto()
    ANCHOR = auto()
    PLACE_MARKER = auto()
    EVACUEE = auto()
    EVACUATE = auto()
    DISPLACE = auto()
    WITHHOLD = auto()
    SUPPLY = auto()
    SUPPLY_LINE = auto()
    CONVOY_PORT = auto()
    DISBAND = auto()
    REPLACE = auto()
    UPGRADE = auto()
    UPGRADE_WHICH = auto()
    MERGE = auto()
    MOBILIZE = auto()
    PLACE = auto()
    OCCUPY = auto()
    DIPLOMACY = auto()
    CHOOSE_COUNTRY = auto()
    CHOOSE_SET_UP = auto()
    CHOOSE_UNIT = auto()
    # A new decision goes here, so that no other changes its number.

    # Procedures, which ask nobody.
    OPEN_PHASE = 64
    CLOSE_PHASE = auto()
    HOME_DEFENSE = auto()
    STRATEGIC_COMBAT = auto()
    OPEN_BATTLE = auto()
    REVEAL = auto()
    AIR_SUPPORT = auto()
    RESOLVE = auto()
    AFTER_BATTLE = auto()
    STEER = auto()
    AFTER_RAID = auto()
    END_RAID = auto()
    END_MISSION = auto()
    GO_ASHORE = auto()
    END_ACTIONS = auto()
    TRACE_SUPPLY = auto()
    END_SUPPLY = auto()
    ARRIVALS = auto()
    # In Python
    TASK = auto()
    WAR_ON_FACTION = auto()
    WAR_ON_COUNTRY = auto()
    COLLAPSE = auto()
    CONDITIONAL_EVENT = auto()
    CALENDAR = auto()


class Cause(IntEnum):
    """The kinds of event. Those before SEGMENT change a counter's place or face."""

    SET_UP = 0
    MOVE = auto()
    STRATEGIC_MOVE = auto()
    REBASE = auto()
    LANDING = auto()
    RETREAT = auto()
    ADVANCE = auto()
    EVACUATION = auto()
    DISPLACEMENT = auto()
    REDUCTION = auto()
    LOSS = auto()
    SORTIES = auto()
    ATTRITION = auto()
    DISBANDING = auto()
    REPLACEMENT = auto()
    UPGRADE = auto()
    ARRIVAL = auto()
    REPATRIATION = auto()
    MARKER = auto()
    COMMITMENT = auto()
    REMOVAL = auto()
    DISPLAY = auto()  # from one box of a Faction Card or the Turn Track to another
    SEGMENT = auto()
    WEATHER = auto()
    CONTROL = auto()
    FORT = auto()
    ASSAULT = auto()
    PLEDGE = auto()
    ATTACKER = auto()
    MODIFIER = auto()
    DIE = auto()
    COMBAT = auto()
    INVASION = auto()
    INTERDICTION = auto()
    BOMBING = auto()
    AIRDROP = auto()
    SUPPLY = auto()
