"""How many there may be of each thing, and the numbers of the places and turns."""

from tkenv.hexmap.grid import Grid
from tkenv.hexmap.numbering import Numbering

# A hex number is a row counted southward and a column counted westward. Odd rows sit half a hex to the west.
GRID = Grid(rows=range(1, 43), columns=range(54))
NUMBERING = Numbering.of_names(
    GRID,
    [f"{51 - row:02}{54 - column:02}" for row in GRID.rows for column in GRID.columns],
    "a row from 09 to 50, then a column from 01 to 54",
)
MAX_COUNTERS, MAX_CITIES, MAX_SITES = 512, 320, 32

ZONES = (
    "Baltic Sea", "North Sea", "North Atlantic", "Western Mediterranean", "Eastern Mediterranean", "Black Sea",
    "Persian Gulf",
)  # fmt: skip
BALTIC, NORTH_SEA, ATLANTIC, WESTERN_MED, EASTERN_MED, BLACK_SEA, GULF = range(len(ZONES))  # the first six lie in a row
NUM_ZONES = len(ZONES)
FRONTS = ("West", "East", "South")
NUM_FRONTS = len(FRONTS)

# The places that are not hexes: three boxes that hold any unit, those of the fleets and air units, and then the rest.
NUM_HEXES = len(GRID)
AMERICA, TRANSFER_BOX, SIBERIA, FIRST_SEA = range(NUM_HEXES, NUM_HEXES + 4)
FIRST_FRONT = FIRST_SEA + GULF
FIRST_TRANSFER = FIRST_FRONT + NUM_FRONTS
ALOFT = FIRST_TRANSFER + NUM_FRONTS  # over the hex that is its `aim`
NOWHERE = ALOFT + 1  # also what lies beyond the edge of the map. Every place before it is in play
WAITING, POOL, TRACK, RESERVES, UNUSED = range(NOWHERE + 1, NOWHERE + 6)
NUM_PLACES = UNUSED + 1
BOXES = (
    "USA and Canada", "North Atlantic Transfer Box", "Siberia", *ZONES[:GULF],
    *(f"{front} Air Box" for front in FRONTS), *(f"{front} Transfer Box" for front in FRONTS),
)  # fmt: skip
DISPLAYS = ("aloft", "nowhere", "waiting", "pool", "turn track", "Siberian Reserves", "unused")

# The rulebook counts turns from 1, and the state from 0.
SEASONS = ("Jan-Feb", "Mar-Apr", "Apr-May", "May-June", "June-July", "July-Aug", "Aug-Sept", "Sept-Oct", "Nov-Dec")
TURNS_A_YEAR, FIRST_SEASON, FIRST_YEAR, NUM_YEARS = len(SEASONS), 6, 1939, 8
TURN_NAMES = [f"{season} {FIRST_YEAR + year}" for year in range(NUM_YEARS) for season in SEASONS][FIRST_SEASON:]
NUM_TURNS = len(TURN_NAMES)


def turn(printed: int) -> int:
    return printed - 1
