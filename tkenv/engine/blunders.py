"""What a referee counts against a faction, and the parts of that counting which every game shares.

docs/rating.md defines each count.
"""

from collections.abc import Collection
from typing import NamedTuple

from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, I32, Record, record

IDLE_RANGE = 4  # a unit with an enemy this near is at the front
BATTLE_RANGE = 3  # a unit this near a battle may support it or bar a retreat


class Blunders(NamedTuple):
    """One faction's counts in one game. One that the game does not have is None. Results store them in this order."""

    capitals: int | None = None  # lost without a fight
    minor_capitals: int | None = None
    steps: int | None = None  # summed over its turns, as are the next five
    unsupplied_steps: int | None = None
    total_war_steps: int | None = None
    total_war_unsupplied_steps: int | None = None
    mobile_steps: int | None = None
    idle_steps: int | None = None
    undone_detachments: int | None = None
    undone_combinations: int | None = None
    undone_moves: int | None = None
    overstacked_steps: int | None = None
    markers: int | None = None
    stray_markers: int | None = None
    air_units: int | None = None
    stray_air_units: int | None = None
    opening: tuple[str, ...] | None = None  # the first four cards that it chose and revealed


@record
class Tally(Record):
    """The counts of `Blunders`, as kernels keep them."""

    capitals: I32
    minor_capitals: I32
    steps: I32
    unsupplied_steps: I32
    total_war_steps: I32
    total_war_unsupplied_steps: I32
    mobile_steps: I32
    idle_steps: I32
    undone_detachments: I32
    undone_combinations: I32
    undone_moves: I32
    overstacked_steps: I32
    markers: I32
    stray_markers: I32
    air_units: I32
    stray_air_units: I32


def blunders_of(tally: Tally, without: Collection[str] = ()) -> Blunders:
    return Blunders(**{name: getattr(tally, name) for name in Blunders._fields if name not in ("opening", *without)})


@record
class Trip(Record):
    """A unit's last move, for as long as it has served no purpose."""

    origin: I16
    place: I16
    turn: I16
    segment: I16
    legs: I16  # moves in a row between these two hexes; 0 if there is no such move


@kernel
def is_shuttle(trip: Trip, origin: int, place: int, turn: int, segment: int) -> bool:
    """Note a move that has no purpose so far. Returns whether it undoes the one before.

    Going back in a later turn may be a change of plan, so there it is the third move in a row that counts.
    """
    same_turn = trip.legs > 0 and trip.turn == turn
    back = trip.legs > 0 and trip.origin == place and trip.place == origin and turn <= trip.turn + 1
    if same_turn and trip.segment == segment:  # the rest of a move that paused
        trip.legs = 0
        return False
    trip.legs = trip.legs + 1 if back else 1
    trip.origin, trip.place, trip.turn, trip.segment = origin, place, turn, segment
    return back and (same_turn or trip.legs > 2)
