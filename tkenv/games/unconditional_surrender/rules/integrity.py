"""Checks a loaded position, since kernels trust every number in it. They run no kernel, so scenarios use them too."""

from typing import Any

from tkenv.engine.agenda import Frame
from tkenv.engine.integrity import require
from tkenv.jit.records import NONE

from .board import Board
from .lands import NUM_COUNTRIES
from .numbering import NOWHERE, NUM_HEXES, REMOVED, TURN_NAMES
from .state import MOST_CLEARED, PERFORMED, Battle, State
from .terms import (
    ALOFT,
    CONVOY,
    GROUND,
    LAST_BOX,
    MOST_PRODUCTION,
    MOST_WILL,
    ON_LAND,
    SPENT,
    UNSUPPLIED,
    Chit,
    Errand,
    Fight,
    Kind,
    Occasion,
    Status,
    Step,
)

_ON_LAND = (Step.JOIN_ASSAULT, Step.RETREAT, Step.ADVANCE, Step.AIR_SUPPORT, Step.AFTER_BATTLE)
_IN_BATTLE = {Step.OPEN_BATTLE: 1, Step.REVEAL: 1, Step.RESOLVE: 1, Step.PLEDGE: 2, Step.COMMIT: 2}  # amount / battle
_WITH_SHIP = (*(step for step in Step if Step.ESCORT <= step <= Step.ANCHOR), Step.FLY, Step.STEER, Step.GO_ASHORE)
_WITH_RAIDER = (Step.INTERCEPT_WHERE, Step.SCREEN, Step.PRESS_ON, Step.AFTER_RAID, Step.END_RAID)
_WITH_PASSENGER = (Step.INVADE, Step.CONVOY_PORT, Step.GO_ASHORE)
_OF_AN_ARMY = (Step.MOVE, Step.ATTACK, Step.RETREAT, Step.EVACUATE, Step.GO_ASHORE, Step.GO_INLAND, Step.UPGRADE_WHICH)
_OF_A_UNIT = (Step.RAIL, Step.AIR_ACTION, Step.REBASE, Step.NAVAL_ACTION, Step.DISPLACE, Step.SUPPLY_LINE, Step.PLACE)
_AMOUNTS = {
    Step.WAR_ON_FACTION: range(1, 3),
    Step.WAR_ON_COUNTRY: range(1, NUM_COUNTRIES),
    Step.COLLAPSE: range(1, NUM_COUNTRIES),
    Step.CONDITIONAL_EVENT: range(len(Occasion)),
}


def misplacement(board: Board, state: State, unit: int) -> str:
    """What is impossible about a counter, if anything."""
    model, counter = board.prints[unit], state.counters[unit]
    site, faction = board.hexes[counter.place], state.countries[model.nation].faction
    if (counter.reduced and model.slot != GROUND) or not 0 <= counter.sorties <= SPENT * (model.slot > GROUND):
        return "cannot be like that: only an army is reduced, and only an air or naval unit has Sorties"
    if counter.place < NOWHERE and state.countries[model.nation].status != Status.ACTIVE:
        return "is in play, but its country is not"
    others = zip(board.prints[: board.num_counters], state.counters, strict=False)
    here = [each for each, other in others if other.place == counter.place < NUM_HEXES]
    if counter.fortified and not (model.slot == GROUND and any(_is_fort_of(each, model.nation) for each in here)):
        return "has no fort of its own country to occupy"
    if counter.place >= NUM_HEXES or model.kind > Kind.MULBERRY:
        return ""
    if not site.firm:
        return "is not on firm ground"
    harbour = site.city != NONE and board.sites[site.city].port
    if model.slot >= CONVOY and not (harbour or site.coastal):
        return "is not in a port"
    if sum((each.slot, each.kind == Kind.FORT) == (model.slot, model.kind == Kind.FORT) for each in here) > 1:
        return "shares its hex with another of its kind (3.3)" if model.kind != Kind.MULBERRY else ""
    armies = (each for each in here if each.slot == GROUND and model.kind == Kind.FORT)
    return "is with an enemy" if any(state.countries[each.nation].faction != faction for each in armies) else ""


def _is_fort_of(model: Any, nation: int) -> bool:
    return bool(model.kind == Kind.FORT and model.nation == nation)


def _check_counters(rules: Any, state: State) -> None:
    for unit, (name, counter) in enumerate(zip(rules.names.counters, state.counters, strict=False)):
        require(NONE not in (counter.aim, counter.water, counter.arrival), f"{name} is incomplete")
        require(all(0 <= each <= UNSUPPLIED for each in (counter.supply, counter.traced)), f"{name} has no such supply")
        require(counter.traced == 0 or counter.place < NOWHERE, f"{name} is supplied off the map")
        require(not (fault := misplacement(rules.board, state, unit)), f"{name} {fault}")
        nation = rules.board.prints[unit].nation
        faction = state.countries[nation].faction
        require(faction in rules.playing or counter.place >= REMOVED - 1, f"{name} belongs to no faction in play")


def _check_hexes(rules: Any, state: State) -> None:
    """Enemies share a hex only until one has been displaced (3.3)."""
    leaving = {frame.unit for frame in state.agenda.frames[: state.agenda.depth] if frame.step == Step.DISPLACE}
    holders: dict[int, int] = {}
    for unit, (name, counter) in enumerate(zip(rules.names.counters, state.counters, strict=False)):
        model = rules.board.prints[unit]
        if counter.place < NUM_HEXES and model.slot != NONE and unit not in leaving:
            faction = state.countries[model.nation].faction
            require(holders.setdefault(counter.place, faction) == faction, f"{name} is with an enemy")


def _is_unit(board: Board, counter: int) -> bool:
    return counter != NONE and board.prints[counter].slot != NONE


def _check_world(rules: Any, state: State) -> None:
    world = state.world
    require(NONE not in (world.cold, world.mild, world.warm), "the weather is missing")
    require(abs(state.verdict) <= 1, "the verdict is impossible")
    require(all(area.country != NONE for area in state.areas), "an area has no country")
    require(all(0 <= each <= PERFORMED for each in state.occasions), "a Conditional Event is impossible")
    require(min(*state.cup.counts, *state.box) >= 0 and not any(state.cup.counts[len(Chit) :]), "the cup is impossible")
    for track in state.tracks:
        require(0 <= track.level <= LAST_BOX and 0 <= track.due < 2 * len(TURN_NAMES), "a marker is off its track")
    for name, each in zip(rules.names.countries, state.countries, strict=True):
        joined = each.status in (Status.ACTIVE, Status.CONQUERED)
        require(each.status != NONE and (each.faction != NONE or not joined), f"{name} belongs to no faction")
        require(each.status != Status.ACTIVE or each.faction in rules.playing, f"{name} is in no faction in play")
        fits = 0 <= each.will <= MOST_WILL and 0 <= each.production <= MOST_PRODUCTION and 0 <= each.lost <= LAST_BOX
        require(fits, f"{name} has an impossible will or economy")


def _check_battle(rules: Any, state: State, battle: Battle) -> None:
    require(NONE not in (battle.kind, battle.hex, battle.water, battle.result), "a battle is incomplete")
    for force in battle.forces if battle.kind else ():
        require(force.faction in rules.playing, "a battle lacks a side")
        require(_is_unit(rules.board, force.unit) or battle.kind == Fight.STRATEGIC_COMBAT, "a battle lacks a unit")
    require(not 0 < battle.kind < Fight.STRATEGIC_COMBAT or battle.hex < NUM_HEXES, "a battle has no hex")


def _check_frame(board: Board, state: State, frame: Frame) -> None:
    step, mission = Step(frame.step), state.mission
    require(step not in _ON_LAND or 0 < state.battles[ON_LAND].kind < Fight.STRATEGIC_COMBAT, "a step lacks its battle")
    require(step not in _IN_BATTLE or state.battles[frame.amount // _IN_BATTLE[step]].kind, "a step lacks its battle")
    if step == Step.RESOLVE and frame.amount == ON_LAND and state.battles[ON_LAND].kind < Fight.STRATEGIC_COMBAT:
        armies = (unit for force in state.battles[ON_LAND].forces for unit in (force.unit, force.second, force.third))
        require(
            all(unit == NONE or state.counters[unit].place < NOWHERE for unit in armies), "an army fights off the map"
        )
    require(step != Step.AFTER_RAID or state.battles[ALOFT].kind, "a step lacks its battle")
    require(step not in _WITH_SHIP or mission.ship != NONE, "a mission lacks its ship")
    require(step not in _WITH_RAIDER or NONE not in (mission.ship, mission.raider), "a mission lacks its attacker")
    require(step not in _WITH_PASSENGER or mission.passenger != NONE, "a mission lacks its unit")
    require(step not in _OF_AN_ARMY or board.prints[frame.unit].slot == GROUND, "a step is not about an army")
    require(step not in _OF_A_UNIT or board.prints[frame.unit].slot != NONE, "a step is not about a unit")
    require(frame.task or frame.amount in _AMOUNTS.get(step, [frame.amount]), "a step is about nothing")
    require(step != Step.ATTACK or _has_army(board, state, frame.place), "an attack has no defender")


def _has_army(board: Board, state: State, hex_: int) -> bool:
    counters = zip(board.prints[: board.num_counters], state.counters, strict=False)
    return any(counter.place == hex_ and model.slot == GROUND for model, counter in counters)


def _may_be_carried(board: Board, state: State) -> bool:
    mission, ship, passenger = state.mission, state.mission.ship, state.mission.passenger
    model, place = board.prints[passenger], state.counters[passenger].place
    bound = mission.errand == Errand.REBASE and model.slot == GROUND and place != mission.goal < NUM_HEXES
    if bound and _has_army(board, state, mission.goal):
        return False
    ours = state.countries[model.nation].faction == state.phasing
    return ours and (ship in (NONE, passenger) or board.prints[ship].slot == CONVOY)


def check_position(rules: Any, state: State) -> None:
    """Beyond what the engine checks in every game."""
    mission, activation, frames = state.mission, state.activation, state.agenda.frames[: state.agenda.depth]
    _check_world(rules, state)
    _check_counters(rules, state)
    _check_hexes(rules, state)
    for battle in state.battles:
        _check_battle(rules, state, battle)
    require(NONE not in (mission.errand, mission.water, mission.hex, mission.goal), "the mission is incomplete")
    for each in (mission.ship, mission.escort, mission.cover, mission.passenger, mission.raider):
        require(each == NONE or _is_unit(rules.board, each), "part of the mission is not a unit")
    require(activation.unit == NONE or rules.board.prints[activation.unit].slot == GROUND, "what moves is not an army")
    require(mission.errand != Errand.SUPPLY or mission.passenger != NONE, "a supply line has no unit")
    require(mission.passenger == NONE or _may_be_carried(rules.board, state), "that ship cannot carry that unit")
    require(not mission.covered or mission.cover != NONE, "a mission lacks its escort")
    require(0 <= mission.points <= 99 and 0 <= activation.points <= 10, "the movement points are impossible")
    require(
        0 <= activation.num_cleared <= MOST_CLEARED - 1 - activation.points // 2, "too many hexes have been cleared"
    )
    require(frames and frames[0].step in (Step.OPEN_PHASE, Step.CLOSE_PHASE), "the sequence of play is impossible")
    require(
        all(each.step not in (Step.OPEN_PHASE, Step.CLOSE_PHASE) for each in frames[1:]), "a phase is inside another"
    )
    for frame in frames:
        _check_frame(rules.board, state, frame)
