"""What must hold at the first decision of every Game Turn of a campaign, checked apart from the rules' own code."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.rules.numbering import HOLDING_BOX, NOWHERE, NUM_HEXES, POOL, TURN_TRACK
from tkenv.games.totaler_krieg.rules.pieces import rebuild_index
from tkenv.games.totaler_krieg.rules.terms import AXIS, Kind, Leaning, Pile, Segment, Status, War
from tkenv.jit.records import NONE, copy_of, to_bytes

TOTAL_WAR_BY = "June-July 1942"


def _stacks(europe: Europe) -> Iterator[str]:
    table, names = europe.table, europe.names
    stacks = defaultdict(list)
    for place, *unit in table[["place", "faction", "steps", "kind"]][
        (table["place"] < POOL) & (table["steps"] > 0)
    ].tolist():
        stacks[place].append(unit)
    beachheads = set(table["place"][table["kind"] == Kind.BEACHHEAD].tolist())
    settled = europe.state.segment >= Segment.SUPPORT and europe.state.agenda.depth <= 4
    for place, stack in stacks.items():
        factions, steps, kinds = zip(*stack, strict=True)
        if len(set(factions)) > 1:
            yield f"enemies share {names.places[place]}"
        if place >= NUM_HEXES:
            if factions[0] != europe.board.boxes[place - NUM_HEXES].faction:
                yield f"an enemy is in {names.places[place]}"
            continue
        hex_ = europe.board.hexes[place]
        moving = europe.state.segment in (Segment.OPERATIONAL_MOVEMENT, Segment.RESERVE_MOVEMENT)
        crowded = len(stack) > 3 or sum(steps) > 6 or kinds.count(Kind.HQ) > 1 or kinds.count(Kind.FORTRESS) > 1
        if crowded and settled and not (moving and factions[0] == europe.state.phasing):
            yield f"{names.places[place]} is overstacked"
        if not hex_.land and place not in beachheads and europe.state.segment != Segment.SUPPORT:
            yield f"a unit is at sea in {names.places[place]}"
        if hex_.land and europe.areas[hex_.area].status == Status.NEUTRAL and settled:
            yield f"a unit is in neutral {names.places[place]}"


def _counters(europe: Europe) -> Iterator[str]:
    table, names = europe.table, europe.names
    active = np.array([europe.is_active(area) for area in range(europe.board.num_areas)])
    faults = {
        "has no place": (table["place"] < 0) | (table["place"] >= NOWHERE),
        "serves a country that is not active": (table["place"] <= POOL) & (table["kind"] < Kind.DEVASTATION)
        & ~active[table["nation"]] & ~table["seized"],
        "is overdue": (table["place"] == TURN_TRACK) & (table["due"] < (table["kind"] != Kind.MARKER)),
        "holds a unit off the map": (table["held"] != NONE) & (table["place"] >= POOL),
    }  # fmt: skip
    for fault, found in faults.items():
        yield from (f"{names.counters[unit]} {fault}" for unit in europe.where(found))
    held = sorted(table["held"][table["held"] != NONE].tolist())
    if held != europe.where(table["place"] == HOLDING_BOX):
        yield "the Holding Boxes do not match the armies that hold their units"


def _displays(europe: Europe) -> Iterator[str]:
    displays, names = europe.displays, europe.names
    current = [card for card in range(len(names.cards)) if displays.cards[card].pile == Pile.CURRENT]
    if not set(current) <= {hand.current for hand in displays.hands}:
        yield "a Current Card belongs to nobody"
    for faction, hand in enumerate(displays.hands):
        if hand.has_pending != (hand.pending != NONE) or (
            hand.has_pending and names.card_factions[hand.pending] != faction
        ):
            yield "a Pending Card is lost"
    if europe.state.turn >= names.turn(TOTAL_WAR_BY) and displays.war != War.TOTAL_WAR:
        yield "Total War is overdue"
    for index, area in enumerate(europe.areas[: europe.board.num_areas]):
        owner = europe.areas[max(area.country, 0)]
        if area.country != NONE and (owner.country, owner.status, owner.faction) != (
            area.country,
            area.status,
            area.faction,
        ):
            yield f"{names.areas[index]} does not follow its country"
        if area.country == index and area.status != Status.NEUTRAL and area.leaning != Leaning.NONE:
            yield f"{names.areas[index]} is not neutral, but has an Influence marker"
        if area.country == index and area.status == Status.CONQUERED and area.faction == AXIS:
            yield f"{names.areas[index]} is a conquered Axis country"


def faults(europe: Europe) -> list[str]:
    rebuilt = copy_of(europe.state)
    rebuild_index(europe.board, rebuilt)
    stale = ["the index of hexes is stale"] * (to_bytes(rebuilt) != to_bytes(europe.state))
    return [*stale, *_stacks(europe), *_counters(europe), *_displays(europe)]
