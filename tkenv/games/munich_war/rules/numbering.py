"""How many there may be of each thing, and the numbers of the places."""

from tkenv.hexmap.numbering import Numbering

COLUMNS, ROWS = 39, 35
NUMBERING = Numbering.by_column_and_row(COLUMNS, ROWS)  # these are not the numbers of the printed map
GRID = NUMBERING.grid

MAX_COUNTERS, MAX_COUNTRIES, MAX_SITES, MAX_TURNS, MAX_COLUMNS = 192, 32, 128, 8, 12

# The places that are not hexes. EDGE is also what lies beyond the edge of the map.
NUM_HEXES = len(GRID)
EDGE, EAST, AVAILABLE, UTILIZED, REINFORCEMENTS, TRACK, ELIMINATED, SURRENDERED, ASIDE, UNUSED = range(
    NUM_HEXES, NUM_HEXES + 10
)
NUM_PLACES = UNUSED + 1
DISPLAYS = (
    "edge", "off the east edge", "available", "utilized", "reinforcements", "turn track", "eliminated", "surrendered",
    "aside", "unused",
)  # fmt: skip
