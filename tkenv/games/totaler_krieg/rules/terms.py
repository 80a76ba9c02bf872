"""The game's words, as numbers."""

from enum import IntEnum, auto

from tkenv.engine.actions import ActionSpace

ACTIONS = ActionSpace(option=64, country=128, card=320, unit=1024, hex=2560)
FIRST_COUNTRY, FIRST_CARD, FIRST_COUNTER, FIRST_PLACE = map(ACTIONS.first, ("country", "card", "unit", "hex"))

AXIS, WESTERN, SOVIET = range(3)
FACTION_NAMES = ("axis", "western", "soviet")


class Status(IntEnum):
    NEUTRAL = 0
    ACTIVE = auto()
    CONQUERED = auto()


class War(IntEnum):
    """The War State (12). It also gives a card's colour, and a Pacific War Status, for which PRE_WAR is No War."""

    PRE_WAR = 0
    LIMITED_WAR = auto()
    TOTAL_WAR = auto()


class Posture(IntEnum):
    """War, the Truces from the weakest to the strongest (13.6.2), and the Policies (13.6.1)."""

    WAR = 0
    NEGOTIATION = auto()
    ARMISTICE = auto()
    REASSESS_POLICY = auto()
    APPEASEMENT = auto()
    CORDON = auto()
    ENTENTE = auto()
    GUARANTEES = auto()
    ISOLATIONISM = auto()
    PACT = auto()
    OSTLAND = auto()
    LOCARNO = auto()
    RAPALLO = auto()


FIRST_POLICY = int(Posture.APPEASEMENT)


class PostureBox(IntEnum):
    UNITED_STATES = 0
    BRITAIN = auto()
    FRANCE = auto()
    WESTERN_MINORS = auto()
    RUSSIA = auto()
    SOVIET_MINORS = auto()


class Leaning(IntEnum):
    """The Influence or Neutrality marker in a neutral (14.14, 14.23). A faction's Influence is its number plus one."""

    NONE = 0
    AXIS = auto()
    WESTERN = auto()
    SOVIET = auto()
    NEUTRALITY = auto()


class Pile(IntEnum):
    """Where an option card is. A Pending Card counts as in the hand, so that its place gives nothing away."""

    HAND = 0
    CURRENT = auto()
    DISCARDED = auto()
    REMOVED = auto()


class Group(IntEnum):
    """A counter's Reinforcement Code: what brings it into play."""

    START = 0  # there from the start, or set up when its country is activated (13.7)
    CARD = auto()
    EVENT = auto()  # a rule or event that names it
    OUTBREAK_OF_WAR = auto()
    THEIR_FINEST_HOUR = auto()
    PARIS_THREATENED = auto()
    EMERGENCY_MOBILIZATION = auto()
    PARTNERSHIP = auto()  # ground units enter by 13.8.5, the rest by 15.38


class Token(IntEnum):
    """Which marker a counter of the kind MARKER is (14)."""

    NONE = 0
    AIRMOBILE_DOCTRINE = auto()
    ALLIED_COLLAPSE = auto()
    ANTI_COMINTERN_CRUSADE = auto()
    ATOMIC_DEVASTATION = auto()
    CEDED_LAND = auto()  # only while it is delayed (15.17); `Area` records the rest
    CIVIL_WAR_CENTER = auto()  # face 0 is Republican, and face 1 Nationalist
    CIVIL_WAR_STRONGHOLD = auto()
    ENFORCED_PEACE = auto()
    INCREASE_USCL = auto()
    INTENSIVE_BOMBING = auto()
    JET_FIGHTERS = auto()
    LEND_LEASE = auto()
    MATERIEL_SHORTAGES = auto()
    MILITARY_TAKEOVER = auto()
    MINOR_COUNTRY_PRODUCTION = auto()  # face 0 is +1, and face 1 is +2
    NO_RETREAT = auto()
    PACIFIC_LIMITED_WAR = auto()
    PACIFIC_TOTAL_WAR = auto()
    RED_ARMY = auto()
    REDUCED_US_IMPACT = auto()
    REICH_ANNEX = auto()
    SS_EUROPA = auto()
    SURFACE_RAIDERS = auto()
    TYPE_XXI = auto()
    URAL_BOMBER = auto()
    US_ENTRY = auto()
    US_VICTORY_PROGRAM = auto()
    VE_DAY = auto()
    WAR_ECONOMY = auto()  # face 0 is +1, and face 1 is +2
    WAR_PRODUCTION = auto()


REPUBLICAN, NATIONALIST = range(2)


class Convoy(IntEnum):
    """The types of Convoy marker (2.2.3.6). An escort is the back of an Air Force or Surface Fleet."""

    ESCORT = 0
    STANDARD = auto()
    SCRATCH = auto()
    FLEET_TRAIN = auto()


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
    AIR = auto()  # an Air Force. From here to SUB_FLEET they are support units, and to CV_STRIKE air units
    INTERCEPTOR = auto()
    BOMBER = auto()
    CV_STRIKE = auto()
    CV_FLEET = auto()
    SURFACE_FLEET = auto()
    SUB_FLEET = auto()
    TROOP_CONVOY = auto()
    SUPPLY_CONVOY = auto()
    AIRDROP = auto()  # from here on they are rare in a hex, and `Cell` only counts them
    BEACHHEAD = auto()  # face 0 is Beachhead-1, and face 1 is Beachhead-2
    PARTISAN_BASE = auto()
    DEVASTATION = auto()
    MARKER = auto()


class MarkerKind(IntEnum):
    NONE = 0
    BLITZ = auto()
    SUPPLY_FAILURE = auto()
    COMMAND_FAILURE = auto()


NUM_MARKER_KINDS = len(MarkerKind)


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
    WAR_AND_PEACE = auto()
    CONDITIONAL_EVENTS = auto()


class Step(IntEnum):
    """What can be on the agenda. Each is declared beside its rule. The decisions' order is that of their kinds."""

    LOGISTICS = 0
    TAKE_REPLACEMENT = auto()
    PLACE_REPLACEMENT = auto()
    CHOOSE_FACTION = auto()
    PLACE_MARKER = auto()
    DELAY_SUPPORT = auto()
    PLACE_AIR = auto()
    CHOOSE_SUPPORT = auto()
    CONTEST = auto()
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
    PLACE_FLEET = auto()  # as PLACE_AIR, for a fleet or a Bomber
    PLACE_CONVOY = auto()
    CONVOY_MODE = auto()
    ESCORT = auto()
    FACE_BEACHHEAD = auto()
    PLACE_STRIKE = auto()
    BOMB_MARKER = auto()
    RAID = auto()
    MATCH_RAIDERS = auto()
    KEEP_BEACHHEAD = auto()
    GO_ASHORE = auto()
    AIRDROP = auto()
    DROP_ZONE = auto()
    AIRDROP_LANDING = auto()
    CHOOSE_CONVOY = auto()
    # Political decisions, by what is at stake. The frame's task says which question it is.
    CHOOSE_CARD = auto()
    WAR_AND_PEACE = auto()
    CHOOSE_TARGET = auto()  # a country to make an enemy of, or to harm
    CHOOSE_FRIEND = auto()  # a country to court, create or help
    CHOOSE_COURSE = auto()  # among options
    DEPLOY = auto()  # a hex for one of the faction's own counters
    STRIKE = auto()  # an enemy's counter or hex to harm
    SACRIFICE = auto()  # one of the faction's own counters to give up
    FAVOUR = auto()  # one of its own counters to receive, strengthen or hasten
    # A new decision of any kind goes just above this line, so that no other changes its number.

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
    END_TURN = auto()
    TRACK_ELIMINATED = auto()
    FAIL_BEACHHEADS = 77
    RETURN_STRIKES = auto()
    SAIL = auto()
    # Where the kernels hand over to plain Python: each runs the task of the same name.
    CONQUER = 112
    PLAY_CARD = auto()
    PLACE_PARTISANS = auto()
    SEASONAL_REPLACEMENTS = auto()
    POLITICAL_EVENTS = auto()
    WAR_OR_PEACE = auto()
    CONDITIONAL_EVENTS = auto()
    BREAK_POLICY = auto()
    REVIEW_DELAYS = auto()
    BEGIN_TURN = auto()
    TASK = auto()  # any other procedure in Python


POLITICAL_DECISIONS = range(Step.CHOOSE_CARD, Step.FAVOUR + 1)


class Mode(IntEnum):
    """The variants of a step."""

    USUAL = 0
    CHOSEN = auto()  # the player picked this unit, and may not pick another
    ANYWHERE = auto()  # every legal hex is listed, not only the likely ones
    BREAKING_DOWN = auto()  # the time for voluntary elimination has passed
    ARMOR_LOST = auto()
    MAY_CONVERT = auto()  # step losses may be taken in place of a retreat
    COLONIES = auto()
    MANDATED = auto()  # one attack, which must include armor (15.20)
    INLAND = auto()  # an Inland Advance (2.2.2), rather than a Beachhead Landing (4.1.3)
    MOBILE = auto()  # a Mobile Defense (14.2)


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
    AXIS = auto()
    TROOPS = auto()
    SUPPLY = auto()
    ESCORT = auto()
    PICK_UP = auto()
    MOBILE_DEFENCE = auto()
    # Politics
    ACCEPT = auto()
    FIRST = auto()  # the alternatives that a card lists
    SECOND = auto()
    THIRD = auto()
    FOURTH = auto()
    FIFTH = auto()
    SIXTH = auto()
    DECLARE_WAR = auto()
    END_POLICY = auto()
    REDUCE_TRUCE = auto()
    RAISE_TRUCE = auto()
    PEACE_TALKS = auto()
    WESTERN_MINORS = auto()  # Posture Boxes. The other four are picked as countries
    SOVIET_MINORS = auto()
    INFLUENCE = auto()
    REMOVE_MARKER = auto()
    REMOVE_STRONGHOLD = auto()
    ACTIVATE = auto()
    WIDER_INVOLVEMENT = auto()
    INCIDENT = auto()
    MINOR_COUNTRY_POLITICS = auto()
    CIVIL_WAR = auto()
    CIVIL_WAR_VICTORY = auto()
    CIVIL_WAR_DEFEAT = auto()
    FLIP_SUPPORT = auto()
    PARTISANS = auto()
    SABOTAGE = auto()
    MINOR_STEP = auto()
    COLONIAL_STEP = auto()
    HASTEN = auto()
    DELAY = auto()
    REMOVE = auto()
    INTERN = auto()
    ATTACK = auto()
    COMMAND_FAILURE = auto()
    SUPPLY_FAILURE = auto()
    VICHY_FLEET = auto()
    PRODUCTION = auto()
    ARMOR = auto()
    INFANTRY = auto()
    HQ = auto()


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
    CONVOY = auto()
    BEACHHEAD = auto()
    VOYAGE = auto()
    LANDING = auto()
    AIRDROP = auto()
    STRANDED = auto()  # lost at sea for want of a Beachhead (2.2.5)
    BOMBING = auto()
    PARTISANS = auto()
    MOBILIZATION = auto()  # a Minor Country is set up, or comes back
    POLITICS = auto()  # any other political or conditional event
    SEGMENT = auto()
    MARKER = auto()
    COMBAT = auto()
    COUNTRY_FALLS = auto()
    ATTACKER = auto()  # one for each, before their combat
