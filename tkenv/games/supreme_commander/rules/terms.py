"""The game's words. Saves store them by name, so add new ones but rename none."""

from enum import IntEnum, auto

from tkenv.engine.actions import ActionSpace

from .numbering import MAX_COUNTERS, NUM_PLACES

FACTION_NAMES = ("axis", "western", "soviet")
AXIS, WESTERN, SOVIET = range(3)
ALLIES, NUM_FACTIONS = 1, 3  # the Axis is also a side, and the Allies are the other
ATTACKER, DEFENDER = range(2)
WEATHER_NAMES = ("clear", "mud", "snow")
CLEAR, MUD, SNOW = range(3)
TERRAIN_NAMES = ("sea", "prohibited", "clear", "desert", "forest", "marsh", "mountain")
WATER, PROHIBITED, PLAIN, DESERT, FOREST, MARSH, MOUNTAIN = range(len(TERRAIN_NAMES))
TECH_NAMES = ("infantry", "tank", "aircraft", "naval", "submarine")
INFANTRY, TANK, AIRCRAFT, NAVAL, SUBMARINE = range(len(TECH_NAMES))
NUM_TECHS, DIE, MOST_AMOUNT = len(TECH_NAMES), 10, 20
NO_EFFECT, ABORT, HIT = range(3)

ACTIONS = ActionSpace(option=32, country=32, amount=MOST_AMOUNT + 1, zone=8, unit=MAX_COUNTERS, hex=NUM_PLACES)
FIRST_COUNTRY, FIRST_AMOUNT, FIRST_ZONE = ACTIONS.first("country"), ACTIONS.first("amount"), ACTIONS.first("zone")
FIRST_COUNTER, FIRST_PLACE = ACTIONS.first("unit"), ACTIONS.first("hex")


class Kind(IntEnum):
    """Land units come first, then air units, and then naval units."""

    INFANTRY_CORPS = 0
    AIRBORNE_CORPS = auto()
    CAVALRY_CORPS = auto()
    TANK_CORPS = auto()
    PARTISAN = auto()
    FORT = auto()
    INFANTRY_ARMY = auto()
    MECHANIZED_ARMY = auto()
    TANK_ARMY = auto()
    AFRIKA_ARMY = auto()
    HQ = auto()
    FLAK = auto()
    FIGHTER = auto()
    BOMBER = auto()
    FIGHTER_DECOY = auto()
    BOMBER_DECOY = auto()
    SURFACE_FLEET = auto()
    SUBMARINE_FLEET = auto()
    NAVAL_DECOY = auto()


class Band(IntEnum):
    """The part of its nation's forces that a counter belongs to."""

    REGULAR = 0
    OVERSEAS = auto()  # Australian, Indian, New Zealand and South African (17.3)
    CANADIAN = auto()
    FREE_FRENCH = auto()
    JOINT = auto()  # an HQ that is both British and American
    BEF = auto()
    MAGINOT = auto()
    MILITARISM = auto()  # 17.7.3
    ALTERNATIVE = auto()  # the second Fighter Decoy of 23.11


class Status(IntEnum):
    """3.3.1"""

    ABSENT = 0
    NEUTRAL = auto()
    INACTIVE = auto()  # a Major Power at peace
    ACTIVE = auto()  # a Major Power at war
    ALLY = auto()
    CONTROLLED = auto()  # at war with one power, with which its patron is not (16.1.6.1)
    CONQUERED = auto()


class Factory(IntEnum):
    """9.1.10"""

    WORKING = 0
    PACKED = auto()
    TRAVELLING = auto()
    IN_SIBERIA = auto()


class Rule(IntEnum):
    """The optional rules, in the order of section 23."""

    BOMBERS_AT_SEA = 0
    PERSISTENT_DIPLOMACY = auto()
    DISTANT_DIPLOMACY = auto()
    DOUBLE_DECOYS = auto()
    SUMMER_ORE = auto()
    VICHY_POSSESSIONS = auto()
    WEATHER_AT_SEA = auto()
    AIR_ON_THE_MAP = auto()
    FORT_CONSTRUCTION = auto()
    DAMAGED_FLEETS = auto()
    CHOICE_OF_DECOY = auto()


class Segment(IntEnum):
    SET_UP = 0
    STRATEGIC_PHASE = auto()
    ORGANIZATION = auto()
    STRATEGIC_BOMBING = auto()
    MOVEMENT = auto()
    COMBAT = auto()
    FOLLOW_UP_COMBAT = auto()
    STRATEGIC_MOVEMENT = auto()
    POLITICS = auto()
    FINAL_PHASE = auto()


class Posting(IntEnum):
    """Where a waiting counter may be placed."""

    AS_BOUGHT = 0
    SET_UP = auto()  # in its `site`
    MUSTER = auto()  # 16.1.1
    HOME_CITY = auto()
    ANY_CITY = auto()
    ANY_PORT = auto()
    EVACUATION = auto()  # in a port on the Sea Zones of `World.escape`
    VICHY = auto()
    VICHY_FRANCE = auto()
    NORTH_AFRICA = auto()
    SYRIA = auto()
    BRITAIN = auto()
    GERMANY = auto()  # these three are for a unit that is made to leave where it stands
    WEST_OF_THE_LINE = auto()
    NEAREST = auto()


class Errand(IntEnum):
    NONE = 0
    TRANSPORT = auto()
    INVASION = auto()
    STRATEGIC_MOVE = auto()
    BOMBING = auto()
    AIRDROP = auto()
    GROUND_SUPPORT = auto()


class Affair(IntEnum):
    """What the kernels hand over to `politics/`."""

    WAR = 0
    PERSUASION = auto()
    SURRENDER = auto()
    LIBERATION = auto()
    COLLAPSE = auto()
    FALL_OF_PARIS = auto()
    CONQUEST_OF_FRANCE = auto()
    LIBERATION_OF_FRANCE = auto()
    ANNEXATION = auto()
    PARTITION = auto()
    END_OF_TRUCE = auto()
    AMERICAN_ENTRY = auto()
    FREE_FRENCH = auto()
    POLAND_SPARED = auto()


class Mode(IntEnum):
    PLAIN = 0
    CHOSEN = auto()
    STEPWISE = auto()
    FIRST_LOSS = auto()
    ATTACKING = auto()
    DEFENDING = auto()
    RETREATING = auto()
    LAST_STEP = auto()  # the corps takes the army's place
    FREE = auto()
    OPENING = auto()
    ABORTING = auto()
    SINKING = auto()
    TORPEDOED = auto()
    LEND_LEASE = auto()
    MURMANSK = auto()
    AID_TO_ITALY = auto()
    ANNEXING = auto()
    EVACUATING = auto()


class Option(IntEnum):
    DONE = 0
    STAY = auto()
    ANOTHER_UNIT = auto()
    STEP_BY_STEP = auto()
    ALL = auto()
    HOLD = auto()
    INVADE = auto()
    FIGHT_ON = auto()
    WITHDRAW = auto()
    WE_FIRST = auto()
    THEY_FIRST = auto()
    BREAK_DOWN = auto()
    DISBAND = auto()
    DIG_IN = auto()
    BUILD_FORT = auto()
    PARTISANS = auto()
    ONE_STEP = auto()
    MERGE = auto()
    BY_DEFAULT = auto()
    BY_HAND = auto()
    MILITARISM = auto()
    CREATE_VICHY = auto()
    EVACUATE = auto()
    INFANTRY = auto()  # the technologies, in their order
    TANK = auto()
    AIRCRAFT = auto()
    NAVAL = auto()
    SUBMARINE = auto()


FIRST_TECH = Option.INFANTRY.value


class Step(IntEnum):
    # On land
    MOVE = 0
    CHOOSE_UNIT = auto()
    ATTACK = auto()
    CHOOSE_ATTACKERS = auto()
    NEXT_BATTLE = auto()
    SUPPORT = auto()
    GIVE_GROUND = auto()
    LOSE_STEP = auto()
    REMNANT = auto()
    RETREAT = auto()
    ADVANCE = auto()
    OVERSTACK = auto()
    STRATEGIC_MOVE = auto()
    DESTINATION = auto()
    # Spending and organizing
    SET_UP = auto()
    PURCHASE = auto()
    PLACE = auto()
    RESEARCH = auto()
    CHOOSE_DECOY = auto()
    COMBINE = auto()
    FORM = auto()
    ARRANGE = auto()
    BREAK_DOWN = auto()
    SPLIT = auto()
    DISBAND = auto()
    DIG_IN = auto()
    BUILD_FORT = auto()
    PARTISANS = auto()
    LEVY = auto()
    MOBILIZE = auto()
    AID = auto()
    MOVE_FACTORY = auto()
    # At sea
    SHIPPING = auto()
    EMBARK = auto()
    BEACH = auto()
    OFFSHORE = auto()
    ROUTE = auto()
    CONVOY = auto()
    CONVOY_LOSS = auto()
    SAIL = auto()
    HOMECOMING = auto()
    BERTH = auto()
    INITIATIVE = auto()
    PATROL = auto()
    PATROL_ZONE = auto()
    NEXT_SEA = auto()
    BREAK_OFF = auto()
    SHIP_LOSS = auto()
    SUBMARINE_WARFARE = auto()
    # In the air
    BOMBING = auto()
    RAID = auto()
    INTERCEPT = auto()
    NEXT_FRONT = auto()
    COMMIT_AIR = auto()
    AIR_TARGET = auto()
    NEXT_DOGFIGHT = auto()
    FIGHT_ON = auto()
    AIR_LOSS = auto()
    FLAK = auto()
    LAND_AIR = auto()
    TRANSFER = auto()
    TRANSFER_TO = auto()
    AIRDROP = auto()
    DROP_ZONE = auto()
    RECALL = auto()
    # Politics
    DIPLOMACY = auto()
    PRESSURE = auto()
    DECLARE_WAR = auto()
    ANNEX = auto()
    ANNEX_WITH = auto()
    FORFEIT = auto()
    CHOOSE_POWER = auto()
    CHOOSE_COURSE = auto()
    # The rest ask nobody.
    BEGIN = auto()
    CLOSE_PHASE = auto()
    TAKE_TURN = auto()
    UPKEEP = auto()
    COLLECT = auto()
    REINFORCE = auto()
    MURMANSK_CONVOY = auto()
    CHECK_COLLAPSE = auto()
    SIBERIANS = auto()
    NEXT_MOVER = auto()
    LANDINGS = auto()
    ROLL_COMBAT = auto()
    FALL_BACK = auto()
    NEXT_RETREAT = auto()
    TAKE_GROUND = auto()
    NEXT_ADVANCE = auto()
    END_COMBAT = auto()
    CROSSING = auto()
    ARRIVAL = auto()
    OPEN_SEAS = auto()
    SEA_ROUND = auto()
    SEA_FIRE = auto()
    SUBMARINES = auto()
    NEXT_COMMITMENT = auto()
    TURN_UP_FLIGHTS = auto()
    AIR_ROUND = auto()
    SECOND_AIR_ROUND = auto()
    OVER_THE_TARGET = auto()
    END_RAID = auto()
    REVIEW = auto()
    ROLL_ANNEXATION = auto()
    END_OF_TURN = auto()
    AFFAIR = auto()
    TASK = auto()


class Cause(IntEnum):
    """The kinds of event. Those before SEGMENT are why a counter changed its place or its face."""

    SET_UP = 0
    MOVE = auto()
    STRATEGIC_MOVE = auto()
    VOYAGE = auto()
    LANDING = auto()
    DROP = auto()
    RETREAT = auto()
    ADVANCE = auto()
    DISPLACEMENT = auto()
    REDUCTION = auto()
    LOSS = auto()
    REMNANT = auto()
    DISBANDING = auto()
    PURCHASE = auto()
    ARRIVAL = auto()
    FORMATION = auto()
    DIGGING_IN = auto()
    PATROL = auto()
    SORTIE = auto()
    RETURN = auto()
    REVEAL = auto()
    DISPLAY = auto()
    SEGMENT = auto()
    CONTROL = auto()
    INCOME = auto()
    AID = auto()
    MURMANSK = auto()
    RESEARCH = auto()
    DIPLOMACY = auto()
    DECLARATION = auto()
    ATTACKER = auto()
    STRENGTH = auto()
    COMBAT = auto()
    INITIATIVE = auto()
    TORPEDOES = auto()
    FIRE = auto()
    FLAK = auto()
    CONVOY = auto()
    SUBMARINE_WARFARE = auto()
    BOMBING = auto()
    PARTISANS = auto()
    FACTORY = auto()
    COLLAPSE_ROLL = auto()
    ANNEXATION_ROLL = auto()
    SIBERIANS = auto()


class Reason(IntEnum):
    """The parts of a Total Combat Strength (13.2.3)."""

    UNITS = 0
    TECHNOLOGY = auto()
    HEADQUARTERS = auto()
    FLANKS = auto()
    SUPPLY = auto()
    INVASION = auto()
    FORT = auto()
    TERRAIN = auto()
    HEXSIDE = auto()
    RUSSIAN_WINTER = auto()


NUM_KINDS, NUM_REASONS = len(Kind), len(Reason)
