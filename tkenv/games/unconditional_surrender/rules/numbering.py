"""How many there may be of each thing, and the numbers of the places and turns."""

from tkenv.hexmap.numbering import Numbering

NUMBERING = Numbering.by_row_and_column(57, 66)
GRID = NUMBERING.grid
MAX_COUNTERS, MAX_SHIPS, MAX_CITIES, MAX_DEPOTS, MAX_WATERS, MAX_STRAITS, MAX_CANALS = 384, 60, 448, 60, 56, 16, 4

# The places that are not hexes: first the Map Boxes (1.3.5), and then those that are out of play.
NUM_HEXES = len(GRID)
NORTH_ATLANTIC, SOUTH_ATLANTIC, INDIAN_OCEAN, ARABIAN_SEA, AMERICA, CENTRAL_RUSSIA = range(NUM_HEXES, NUM_HEXES + 6)
NOWHERE = CENTRAL_RUSSIA + 1  # also what lies beyond the edge of the map
AT_HAND, MOBILIZATION, ELIMINATED, UPGRADES, CONDITIONAL, TRACK, HOLDING, COMMITTED, ARRIVING, ASIDE, REMOVED = range(
    NOWHERE + 1, NOWHERE + 12
)
NUM_PLACES = REMOVED + 1
BOXES = (
    "North Atlantic", "South Atlantic", "Western Indian Ocean", "Arabian Sea", "Eastern North America",
    "Central Russia",
)  # fmt: skip
DISPLAYS = (
    "nowhere", "events", "mobilization", "eliminated", "upgrade", "conditional", "turn track", "holding", "committed",
    "arriving", "aside", "removed",
)  # fmt: skip

# A water is somewhere that a ship can be: the Map Boxes from 1, then the Sea Zones, and then the canals.
IN_PORT, FIRST_ZONE = 0, 1 + len(BOXES)

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
FIRST_YEAR, FIRST_MONTH = 1939, 8
TURN_NAMES = [f"{month} {year}" for year in range(FIRST_YEAR, 1948) for month in MONTHS][FIRST_MONTH:]


def turn_of(year: int, month: str) -> int:
    return 12 * (year - FIRST_YEAR) + MONTHS.index(month) - FIRST_MONTH


def year_of(turn: int) -> int:
    return FIRST_YEAR + (turn + FIRST_MONTH) // 12
