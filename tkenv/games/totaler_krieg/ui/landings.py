"""What a landing needs, and which of those things the player has (2.2.3.4, 3.1.2, 4.1.3)."""

from tkenv.engine.words import listed
from tkenv.jit.records import NONE, copy_of
from tkenv.ui import Json
from tkenv.ui.narrator import locate

from ..fast.supply import trace
from ..politics.deployment import SUPPLY_SIDE
from ..rules.bases import is_open_port, zone_of
from ..rules.beachheads import is_shore, may_open_beachhead
from ..rules.geography import has_enemy_unit, is_blitz_enabled
from ..rules.numbering import CONVOYS, NOWHERE, NUM_HEXES, POOL
from ..rules.odds import defence_in
from ..rules.pieces import is_fielded, put, rebuild_index
from ..rules.placement import find_range, is_placeable
from ..rules.ports import port_zones
from ..rules.state import State
from ..rules.terms import NUM_MARKER_KINDS, Cause, Kind, MarkerKind, Segment, Step
from .records import ViewRecords


def would_open(now: ViewRecords, hex_: int | None) -> bool:
    """Whether sending the support unit in question to this hex could open a Beachhead."""
    if hex_ is None or hex_ >= NUM_HEXES or now.step not in (Step.PLACE_AIR, Step.PLACE_FLEET):
        return False
    opens = now.state.counters[now.frame.unit].kind in (Kind.AIR, Kind.SURFACE_FLEET)
    return opens and may_open_beachhead(now.board, now.state, now.faction, hex_)


def checklist(now: ViewRecords, chosen: int | None) -> Json | None:
    """For the sea hex that is picked out, or else for a Beachhead of this turn."""
    marker, shore = now.board.beachheads[now.faction], now.state.shores[now.faction].hex
    if chosen is not None and would_open(now, chosen):
        return _checklist(now, chosen, NOWHERE)
    if now.step == Step.FACE_BEACHHEAD:
        return _checklist(now, now.frame.place, NOWHERE)
    return _checklist(now, now.place(marker), shore) if is_under_way(now) else None


def is_under_way(now: ViewRecords) -> bool:
    """Whether the faction has a Beachhead whose shore it may yet take in this turn."""
    state, shore = now.state, now.state.shores[now.faction].hex
    in_time = Segment.SUPPORT <= state.segment <= Segment.BLITZ_COMBAT and state.phasing == now.faction
    return in_time and shore != NOWHERE and state.cells[shore].ground_faction != now.faction


def _spare_convoys(now: ViewRecords, zone: int) -> list[int]:
    """Those that could yet be placed in the zone. One counter stands for each model."""
    found, search = [], now.scratch.search
    for unit in now.board.supports.units[: now.board.supports.count] if now.state.segment == Segment.SUPPORT else ():
        if now.state.counters[unit].kind >= Kind.TROOP_CONVOY and is_placeable(now.board, now.state, now.scratch, unit):
            find_range(now.board, now.state, now.scratch, unit)
            found += [unit] * (CONVOYS + zone in search.reached[: search.count])
    return found


def _suppose(now: ViewRecords, hex_: int, shore: int, convoy: int = NONE) -> State:
    """The position with the Beachhead there, and perhaps with a convoy carrying supply to it."""
    board, state, scratch = now.board, copy_of(now.state), now.scratch
    scratch.log.count = 0
    put(board, state, scratch, board.beachheads[now.faction], hex_, 0, Cause.BEACHHEAD)
    if convoy != NONE:
        put(board, state, scratch, convoy, CONVOYS + zone_of(board, hex_), SUPPLY_SIDE, Cause.CONVOY)
    state.shores[now.faction].hex = shore
    rebuild_index(board, state)
    return state


def _checklist(now: ViewRecords, hex_: int, shore: int) -> Json:
    board, state, names, zone = now.board, now.state, now.names, zone_of(now.board, hex_)
    shores = [shore] if shore != NOWHERE else [s.to for s in board.hexes[hex_].sides if is_shore(board, state, s.to)]
    sea, spare, supposed = names.zones[zone], _spare_convoys(now, zone), _suppose(now, hex_, shores[0])

    def held(at: int) -> str:
        guard = f"defence {defence_in(state, at)}" if has_enemy_unit(state, now.faction, at) else "undefended"
        return f"{locate(now.rules, names.places[at])}, {guard}"

    ours = [unit for unit in range(board.num_counters) if is_fielded(state, unit, now.faction)]
    afloat = [unit for unit in ours if now.place(unit) == hex_]
    waiting = [u for u in ours if now.place(u) < POOL and port_zones(board, state, now.place(u)) >> zone & 1]
    troops = afloat or [unit for unit in waiting if state.counters[unit].steps == 1]
    carriers = [
        c for c in state.counters if (c.place, c.kind, c.faction) == (CONVOYS + zone, Kind.TROOP_CONVOY, now.faction)
    ]
    frames = state.agenda.frames[: state.agenda.depth]
    due = any(f.step == Step.PLACE_MARKER and f.amount % NUM_MARKER_KINDS == MarkerKind.BLITZ for f in frames)
    blitz = is_blitz_enabled(board, state, now.faction, hex_)
    nation = state.counters[(troops or [now.frame.unit])[0]].nation
    fed = trace(board, supposed, now.scratch, nation, hex_)
    feedable = any(trace(board, _suppose(now, hex_, shores[0], unit), now.scratch, nation, hex_) for unit in spare)
    is_open = is_open_port(board, supposed, now.scratch, now.faction, hex_, zone)
    sailors, country = listed([*map(now.name, troops[:3])] or ["none"], "or"), names.areas[nation]
    needs = [  # each is met, can still be met, or is missing
        (shore != NOWHERE, True, f"A Beachhead, which points to one shore: {'; '.join(map(held, shores))}."),
        (is_open, False, f"No enemy fleet or Air Force On Station in the {sea} that closes it."),
        (bool(afloat or carriers), bool(spare), f"A Troop Convoy in the {sea}, for each unit that sails."),
        (bool(afloat), bool(troops), f"A one-step unit that sails to it from a Port when you move: {sailors}."),
        (fed, feedable, f"Supply for the troops of {country} there, through a Supply Convoy in the {sea}."),
        (blitz, due, "A Blitz marker within two hexes. Without one, an empty shore is entered only in your next turn."),
    ]
    items = [{"state": "met" if met else "to do" if able else "missing", "text": text} for met, able, text in needs]
    return {"title": f"A landing from {locate(now.rules, names.places[hex_])}", "items": items}
