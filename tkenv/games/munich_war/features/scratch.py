"""The room in which one thread works out features, for all the games of a table."""

from tkenv.core.records import Record, record
from tkenv.games.munich_war.features.bearings import Spots
from tkenv.games.munich_war.features.census import Census
from tkenv.games.munich_war.features.lens import Lens
from tkenv.games.munich_war.features.pressure import Pressures
from tkenv.games.munich_war.features.rows import Row


@record
class Scratch(Record):
    census: Census
    lens: Lens
    spots: Spots
    blank: Row  # what the rows of a unit's hexes have in common
    pressures: Pressures
