"""Checks on a position that came from a file, so that no value in it can send a kernel or a task outside its arrays."""

from collections import Counter as Tally
from typing import Any

from tkenv.engine.integrity import require
from tkenv.jit.records import NONE

from ..politics.europe import Europe
from ..rules.board import Board
from ..rules.numbering import HOLDING_BOX, MAX_MARKERS, NOWHERE, NUM_FACTIONS, NUM_HEXES, ON_STATION, POOL, USED
from ..rules.stacking import MAX_UNITS
from ..rules.state import State
from ..rules.terms import AXIS, Kind, Role, Segment, Status, Step
from ..rules.victory import AUTOMATIC_VICTORY
from .agenda_check import check_agenda

_MARKERS_PLACED_IN_A_TURN = 5
_HIGHEST_USCL = 9


def check_position(rules: Any, state: State) -> None:
    """Beyond what the engine checks in every game."""
    europe, board, battle = rules.europe(state), rules.board, state.battle
    require(NONE not in (battle.defender, battle.result), "the sequence of play is lost")
    require(NONE not in (battle.target, battle.defenders_at), "the battle has no place")
    check_agenda(europe)
    _check_markers(board, state)
    _check_displays(state)
    _check_cards(europe)
    _check_areas(europe)
    _check_counters(board, state)
    _check_support(board, state)


def _check_markers(board: Board, state: State) -> None:
    require(0 <= state.num_markers < MAX_MARKERS, "there are too many markers")
    markers = state.markers[: state.num_markers]
    require(all(m.kind != NONE and m.faction != NONE and 0 <= m.hex < NUM_HEXES for m in markers), "a marker is lost")
    others = sum(marker.faction != state.phasing for marker in markers)
    to_come = sum(frame.step == Step.PLACE_MARKER for frame in state.agenda.frames[: state.agenda.depth])
    require(
        max(others + _MARKERS_PLACED_IN_A_TURN, len(markers) + to_come) <= MAX_MARKERS, "there are too many markers"
    )
    for marker, shore in zip(board.beachheads, state.shores, strict=True):
        facing = marker != NONE and 0 <= shore.hex < NUM_HEXES
        afloat = facing and state.counters[marker].place < NUM_HEXES
        require(shore.hex == NOWHERE or afloat, "a shore is no hex, or has no Beachhead marker")


def _check_displays(state: State) -> None:
    displays = state.displays
    require(displays.war != NONE and all(hand.pacific != NONE for hand in displays.hands), "a War State is lost")
    require(all(box.posture != NONE for box in displays.postures), "a Posture Box is empty")
    boxes = (displays.vp_box, displays.no_retreat, displays.ss_europa)
    on_track = displays.vp_box != NONE and all(NONE <= box <= AUTOMATIC_VICTORY for box in boxes)
    require(on_track and abs(displays.verdict) <= 1, "a marker is off the VP Track")
    require(0 <= displays.uscl <= _HIGHEST_USCL, "the US Commitment Level is out of range")


def _check_cards(europe: Europe) -> None:
    owners, cards = europe.names.card_factions, europe.displays.cards
    require(all(card.pile != NONE and card.successes >= 0 for card in cards), "a card is lost")
    for faction, hand in enumerate(europe.displays.hands):
        own = all(card == NONE or owners[card] == faction for card in (hand.current, hand.pending))
        require(own, "a faction holds another's card")
        require(hand.has_pending == (hand.pending != NONE), "a Pending Card is lost")
        require(not hand.has_pending or cards[hand.pending].eligible, "a Pending Card could not have been selected")
        require(0 <= hand.blitz <= _MARKERS_PLACED_IN_A_TURN, "a faction is owed too many Blitz markers")


def _check_areas(europe: Europe) -> None:
    for name, area in zip(europe.names.areas, europe.areas, strict=False):
        require(NONE not in (area.status, area.posture, area.leaning), f"the politics of {name} are lost")
        require(area.status != Status.ACTIVE or area.faction != NONE, f"{name} is active for no faction")
        require(0 <= area.claims < 1 << NUM_FACTIONS, f"{name} is claimed by no known faction")


def _check_counters(board: Board, state: State) -> None:
    fresh: Tally[int] = Tally()
    holders: dict[int, int] = {}
    counters = state.counters[: board.num_counters]
    for printed, counter in zip(board.prints, counters, strict=False):
        require(counter.face in (0, 1) and printed.faces[counter.face].kind != Kind.NONE, "a counter has no such face")
        require(0 <= counter.place < NOWHERE, "a counter has no place")
        require(counter.role != NONE, "a counter's part in the battle is lost")
        face, faction = printed.faces[counter.face], AXIS if counter.seized else state.areas[printed.nation].faction
        if ON_STATION <= counter.place < USED or (counter.place < POOL and face.kind < Kind.PARTISAN_BASE):
            require(faction != NONE, "a counter in play belongs to no faction")
        if counter.place < POOL and face.steps:
            require(holders.setdefault(counter.place, faction) == faction, "enemies share a hex")
            fresh[counter.place] += counter.place < NUM_HEXES and not counter.acted
    fighting = state.segment in (Segment.BLITZ_COMBAT, Segment.REGULAR_COMBAT)
    require(not fighting or max(fresh.values(), default=0) <= MAX_UNITS, "a hex is overstacked during combat")
    held = [counter.held for counter in counters if counter.held != NONE]
    require(len(set(held)) == len(held), "two armies hold one unit")
    require(all(counters[unit].place == HOLDING_BOX for unit in held), "a held unit is not in the Holding Box")


def _check_support(board: Board, state: State) -> None:
    """Ranged Support is given once the attackers have been chosen, and is forgotten with the battle."""
    steps = {frame.step for frame in state.agenda.frames[: state.agenda.depth]}
    under_way = steps & {Step.RESOLVE, Step.END_BATTLE} and Step.CHOOSE_ATTACKERS not in steps
    for counter in state.counters[: board.num_counters]:
        require(not counter.ranged or (under_way and counter.role != Role.NONE), "a unit supports no battle")
