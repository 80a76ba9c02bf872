"""Why something is not allowed, with the rule. The engine decides what is; this only finds the reason."""

from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from ..rules.attacks import blitzes_in, defender_of
from ..rules.geography import (
    has_beachhead,
    has_enemy_piece,
    has_enemy_unit,
    in_enemy_zoc,
    is_blitz_enabled,
    is_enemy,
    is_failure_hex,
    is_kept_home,
    is_neutral,
    is_pac_hex,
    is_under_policy,
    may_enter,
    weather_at,
)
from ..rules.limits import is_held_off, may_attack
from ..rules.movement import is_barred, is_pinned
from ..rules.numbering import NUM_HEXES, POOL
from ..rules.ports import port_zones
from ..rules.terms import Hexside, Kind, Mode, Segment, Step, War, Weather
from .records import ViewRecords
from .voyages import why_no_voyage

_RETREAT = (
    "A retreat goes one hex farther from the battle, and into an enemy zone of control only where a friend stands "
    "and no other hex is free (4.2.5.1)."
)
_WRONG_PICK = {
    Step.LOGISTICS: "It goes in a City with a supplied unit; a Soviet one on a road or railway by an HQ (1.2.1).",
    Step.TAKE_REPLACEMENT: "Choose a counter from the buttons first; then you place it (1.3.3).",
    Step.PLACE_REPLACEMENT: "Use a home City, a supplied HQ in its home country, or a Logistics marker (1.3.4).",
    Step.COMBINE: "Combining needs a supplied one-step unit, stacked with a unit that it can build up (2.3.1).",
    Step.COMBINE_PART: "That needs a one-step unit of the right nation and type, in the same hex (2.3.1.1).",
    Step.CONVERT: "A fortress is built from a one-step unit at its own site; choose it from the buttons (2.3.2).",
    Step.CONVERT_FROM: "That is not a one-step unit at this fortress's site (2.3.2.4).",
    Step.BREAK_DOWN: "Only an army can break down, and only into one-step units that are in the Force Pool (2.3.4).",
    Step.DETACH: "A Detachment needs a unit of its nation in the hex, and no other marker there (2.3.5).",
    Step.ATTACKER_RETREAT: _RETREAT,
    Step.DEFENDER_RETREAT: _RETREAT,
    Step.LOSE_STEP: "Losses fall on units in the combat, and an attacker's first on its armor (4.2.6, 4.2.6.1).",
    Step.PLACE_FLEET: "A fleet needs a Naval Base there and a path from home; a Bomber flies nine hexes (2.2.3.1).",
    Step.PLACE_CONVOY: "A convoy goes in the Convoys Box of a Naval Zone where it has a Port of its own (2.2.3.6).",
    Step.FACE_BEACHHEAD: "A Beachhead points to an adjacent Land hex that is not neutral (2.2.3.4).",
    Step.PLACE_STRIKE: "A CV Strike goes within one hex of its fleet (2.2.3.1).",
    Step.DROP_ZONE: "An Airdrop goes in a Land hex within two hexes, away from enemy air units (4.1.1).",
    Step.OVERSTACK: "The step must come from the overstacked hex (9.2).",
    Step.ATTACK_SUPPORT: "That needs an unused, supplied HQ of the attackers' nation within two hexes (4.2.1.2).",
    Step.DEFENCE_SUPPORT: "That needs an unused, supplied HQ of the defenders' nation within two hexes (4.2.1.2).",
}
_NEUTRAL = "That land is neutral, and nothing may enter it (13.4)."


def why_unit_stays(now: ViewRecords, unit: int) -> str:
    board, state, counter, name = now.board, now.state, now.state.counters[unit], now.name(unit)
    if now.frame.mode == Mode.CHOSEN:
        return f"Finish moving {now.name(now.frame.unit)} first (3.1)."
    if counter.movement == 0:
        return f"{name} has no movement allowance (3)."
    if now.step == Step.ADVANCE and not counter.may_advance:
        return "Only units that attacked may advance, once each, and never an HQ (4.2.7)."
    if now.step == Step.MOVE and counter.acted:
        return f"{name} has already moved in this phase (3.1)."
    if state.segment != Segment.RESERVE_MOVEMENT and not is_supplied(board, state, now.scratch, unit):
        return f"{name} is out of supply, so it can move only in the Reserve Movement Phase (3, 10.3)."
    if now.step == Step.MOVE and is_pinned(board, state, counter.faction, counter.place):
        if state.segment == Segment.RESERVE_MOVEMENT:
            return "Reserve movement cannot leave an enemy zone of control (5)."
        mud = weather_at(board, state, counter.place) == Weather.MUD
        cause = "in Mud (11.3)" if mud else "under a Command Failure (14.12)"
        return f"{name} cannot leave an enemy zone of control {cause}."
    return f"{name} has no hex that it may enter (3.1.4)."


def why_not_there(now: ViewRecords, unit: int, place: int) -> str:
    board, state, counter, name = now.board, now.state, now.state.counters[unit], now.name(unit)
    if place >= POOL:
        return "To cross the sea, a unit starts in a Port and you click the Port or Beachhead that it sails to (3.1.2)."
    if place >= NUM_HEXES:
        if board.boxes[place - NUM_HEXES].faction != counter.faction:
            return "An Off-Map Box is entered only by its own faction (3.1.1)."
        if not may_enter(board, state, unit, place):
            return f"{name} may not enter that Off-Map Box (3.1.4, 13.6.1)."
        if now.step == Step.MOVE and port_zones(board, state, place):
            return f"{name} cannot march there (3.1.1). {why_no_voyage(now, unit, place)}"
        return "An Off-Map Box is entered in movement, from a hex or a box beside it (3.1.1, 3.1.3)."
    if not board.hexes[place].land and not has_beachhead(board, state, counter.faction, place):
        return "Ground units enter the sea only at a friendly Beachhead (3.1.1, 3.1.2)."
    if board.hexes[place].land and is_neutral(board, state, place):
        return _NEUTRAL
    if is_pac_hex(board, state, place) and not may_enter(board, state, unit, place):
        return "A Policy closes that country to this unit (13.6.1)."
    if is_kept_home(board, state, unit, place, False) and not may_enter(board, state, unit, place):
        return f"A Free Passage, Mobilizing or No Occupation marker keeps {name} at home (14.13, 14.22, 14.24)."
    restrained = state.displays.war == War.PRE_WAR or is_under_policy(state, counter.nation)
    if restrained and not may_enter(board, state, unit, place):
        return f"Pre-War, or its country's Policy, keeps {name} out of that land (12.1, 13.6.1)."
    if not may_enter(board, state, unit, place):
        return f"{name} may not enter another Axis country, or the hexes along an enemy's Off-Map Box (3.1.4)."
    if has_enemy_unit(state, counter.faction, place):
        if now.step == Step.MOVE and counter.kind == Kind.ARMOR and counter.steps > 1:
            return (
                "An overrun needs a lone one-step unit in reach, with no shift from terrain, Mud, air or an HQ (3.2)."
            )
        return (
            "No unit may enter a hex with an enemy ground or air unit. Move next to it, and attack afterwards (3.1.4)."
        )
    if now.step == Step.ADVANCE:
        return (
            "A unit advances into the vacated hex. With armor in the attack it may go on as far as the defenders were "
            "driven, until a zone of control stops it (4.2.7, 4.2.8)."
        )
    if is_barred(board, state, counter.faction, place):
        reserve = state.segment == Segment.RESERVE_MOVEMENT
        cause = "in reserve movement (5)" if reserve else "under a Supply Failure (14.12)"
        return f"An enemy zone of control cannot be entered {cause}."
    if is_held_off(board, state, unit, place):
        return "A Truce keeps the two sides out of each other's zones of control (13.6.2)."
    if port_zones(board, state, place) and (port_zones(board, state, counter.place) or not board.hexes[place].land):
        return f"{name} cannot march there (3.1.1). {why_no_voyage(now, unit, place)}"
    stops = any(in_enemy_zoc(state, counter.faction, reached) for reached in now.reach(unit))
    limit = ", stopping in enemy zones of control (3.1, 3.1.1)" if stops else " (3.1.1)"
    return f"{name} cannot get there with {counter.movement} movement points{limit}."


def why_no_attack(now: ViewRecords, place: int) -> str:
    board, state = now.board, now.state
    if place >= NUM_HEXES or not is_enemy(defender_of(state, place), now.faction):
        return "Click a highlighted enemy hex to attack it (4.2.1)."
    if state.attacked[place]:
        return "A hex can be attacked only once in a segment (4.2.1)."
    sides = [side for side in board.hexes[place].sides if side.kind != Hexside.SEA]
    near = [unit for side in sides for unit in now.stack(side.to) if state.counters[unit].faction == now.faction]
    fresh = [unit for unit in near if not state.counters[unit].acted and state.counters[unit].attack]
    if not near:
        return "None of your units is adjacent to it by land (4.2.1, 4.2.1.1)."
    if not fresh:
        return "The units beside it have attacked in this segment, or have no attack factor (4.2.1)."
    if board.political and not any(may_attack(board, state, unit, place) for unit in fresh):
        return "Pre-War, a Policy or a Truce forbids that attack (12.1, 13.6)."
    if now.frame.mode == Mode.MANDATED:
        return "A Mandated Offensive needs an armor unit, and odds of at least 1-3 (15.20)."
    if state.segment == Segment.BLITZ_COMBAT:
        enabled = [unit for unit in fresh if is_blitz_enabled(board, state, now.faction, now.place(unit))]
        if not enabled:
            return "Only units within two hexes of a Blitz marker attack now; the others can in regular combat (4.1.2)."
        if not any(blitzes_in(board, state, unit, weather_at(board, state, place)) for unit in enabled):
            return "The weather there allows no blitz combat (4.1.2)."
    return "An attack needs odds of at least 1-3 (4.2.1.1)."


def _why_no_air(now: ViewRecords, place: int) -> str:
    board, state = now.board, now.state
    if weather_at(board, state, place) == Weather.MUD:
        return "Air units cannot be placed in Mud (2.2.3.3)."
    if any(state.cells[near].air_faction != NONE for near in (place, *(side.to for side in board.hexes[place].sides))):
        return "An air unit cannot be placed on or next to another (2.2.3.3)."
    if is_failure_hex(board, state, now.faction, place):
        return "Air units cannot be placed within five hexes of your Failure marker (14.12)."
    return "It flies three hexes from a supplied unit of its nation in a City or Port or on a road or rail (2.2.3.1)."


def why_not_pick(now: ViewRecords, place: int) -> str:
    """For any decision but movement and the choice of a target."""
    if place < NUM_HEXES and is_neutral(now.board, now.state, place) and not now.view.question:
        return _NEUTRAL
    if now.step == Step.PLACE_AIR and place >= NUM_HEXES:
        return "An Air Force goes On Station in a Naval Zone that has a Naval Base of its nation (2.2.3.1)."
    if now.step == Step.PLACE_AIR:
        return _why_no_air(now, place)
    if now.step == Step.PLACE_REPLACEMENT and has_enemy_piece(now.state, now.faction, place):
        return "A replacement cannot be placed with an enemy unit or marker (1.3.4)."
    return _WRONG_PICK.get(Step(now.frame.step), f"That is not a choice now; use the buttons. {now.view.prompt}")
