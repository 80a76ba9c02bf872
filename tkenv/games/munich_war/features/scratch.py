"""The room in which one thread works out features, for all the games of a table."""

from tkenv.games.munich_war.features.bearings import Spots
from tkenv.games.munich_war.features.context import DecisionContext
from tkenv.games.munich_war.features.pressure import Pressures
from tkenv.games.munich_war.features.rows import Row
from tkenv.games.munich_war.features.snapshot import CounterSnapshot
from tkenv.jit.records import Record, record


@record
class FeatureScratch(Record):
    snapshot: CounterSnapshot
    context: DecisionContext
    spots: Spots
    blank: Row  # what the rows of a unit's hexes have in common
    pressures: Pressures
