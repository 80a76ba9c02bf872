"""Why a unit may not sail to a place: the first condition of 3.1.2 that is not met."""

from tkenv.jit.records import NONE

from ..rules.bases import is_open_port
from ..rules.geography import in_enemy_zoc, weather_at
from ..rules.movement import is_pinned
from ..rules.numbering import CONVOYS, NUM_HEXES
from ..rules.ports import holds_port, is_icebound, policy_permits, port_zones
from ..rules.terms import Convoy, Kind, Weather
from ..rules.transport import can_carry
from .records import ViewRecords


def _zones(now: ViewRecords, place: int) -> list[int]:
    return [zone for zone in range(now.board.num_zones) if port_zones(now.board, now.state, place) >> zone & 1]


def _convoys(now: ViewRecords, zones: list[int]) -> list[int]:
    """The faction's unused Troop Convoys there."""
    return [
        unit
        for unit, each in enumerate(now.state.counters[: now.board.num_counters])
        if each.place - CONVOYS in zones and each.kind == Kind.TROOP_CONVOY and each.faction == now.faction
    ]


def _why_no_convoy(now: ViewRecords, unit: int, zones: list[int]) -> str | None:
    """None if a convoy in one of these zones can carry the unit."""
    board, state, counter, name = now.board, now.state, now.state.counters[unit], now.name(unit)
    convoys, where = _convoys(now, zones), " or ".join(f"the {now.names.zones[zone]}" for zone in zones)
    if any(can_carry(board, state, convoy, unit) for convoy in convoys):
        return None
    if not convoys:
        return f"You have no unused Troop Convoy in {where} (3.1.2)."
    if counter.steps > 1 and all(board.prints[convoy].convoy != Convoy.FLEET_TRAIN for convoy in convoys):
        return f"{name} has {counter.steps} steps, and only the Fleet Train carries more than one (3.1.2)."
    fleets = [state.counters[convoy].nation for convoy in convoys]
    if not any(all(policy_permits(state, own, each) for own in (counter.nation, counter.partner)) for each in fleets):
        return f"A Policy keeps {name} from using the Troop Convoys in {where} (13.6.1.1)."
    return f"No Troop Convoy in {where} is of a nation that may carry {name} (3.1.2)."


def _why_closed(now: ViewRecords, place: int) -> str:
    board, state, name = now.board, now.state, now.names.describe_place(place)
    if place < NUM_HEXES and is_icebound(board, state, place):
        return f"{name} is icebound in Snow, and so is no Open Port (3.1.2)."
    if not holds_port(board, state, now.faction, place):
        return f"{name} is no Open Port: it holds an enemy, or needs a unit or Detachment of yours (3.1.2)."
    return f"{name} is no Open Port: an enemy fleet or Air Force On Station closes it (3.1.2)."


def why_no_voyage(now: ViewRecords, unit: int, place: int) -> str:
    """`place` is a Port, a Beachhead or an Off-Map Box that the unit may enter but cannot reach."""
    board, state, name, origin = now.board, now.state, now.name(unit), now.place(unit)
    here, there = _zones(now, origin), _zones(now, place)
    if not here or (unit == now.frame.unit and now.frame.amount):
        return f"To sail, {name} must start the phase in a Port, a Beachhead or an Off-Map Box (3.1.2)."
    if is_pinned(board, state, now.faction, origin):
        return f"{name} may not leave an enemy zone of control now, even by sea (3.1.4)."
    if not is_open_port(board, state, now.scratch, now.faction, place, NONE):
        return _why_closed(now, place)
    there = [zone for zone in there if is_open_port(board, state, now.scratch, now.faction, place, zone)]
    shared = [zone for zone in here if zone in there]
    for zones in [shared] if shared else [here, there]:
        if reason := _why_no_convoy(now, unit, zones):
            return reason
    if in_enemy_zoc(state, now.faction, origin) and weather_at(board, state, origin) != Weather.CLEAR:
        return "From an enemy zone of control in bad weather, a unit may cross only one Naval Zone (3.1.4)."
    return (
        f"The voyage crosses several Naval Zones, and no route has both a Troop Convoy for {name} in each and an "
        "Open Port between them that it may sail on from (3.1.2)."
    )
