"""How many there may be of each thing, and the numbers of the places."""

NUM_HEXES = 42 * 55
MAX_BOXES = 4
MAX_COUNTERS = 1024
MAX_AREAS = 128
MAX_TURNS = 128
MAX_GRANTS = 1024
MAX_CARDS = 320
MAX_MARKERS = 16  # Blitz and Failure markers on the map at once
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
NAVAL_DELAY_BOX = POOL + 7
STRATEGIC_WARFARE = POOL + 8
HOLDING_BOX = POOL + 9  # a step inside a multi-national unit (2.3)
PACIFIC = POOL + 10  # the Pacific Holding Box, and the Pacific War markers in force (13.8.7)
VP_TRACK = POOL + 11
WESTERN_EVENTS = POOL + 12  # the Conditional Events Boxes, which hold Lend-Lease (14.17)
SOVIET_EVENTS = POOL + 13
ON_STATION = POOL + 14  # plus the number of a Naval Zone, as are the next two
CONVOYS = ON_STATION + MAX_ZONES
USED = CONVOYS + MAX_ZONES
NOWHERE = USED + MAX_ZONES  # also every hex's neighbour beyond the map's edge
NUM_PLACES = NOWHERE + 1
