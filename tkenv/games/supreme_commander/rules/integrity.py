"""Checks a loaded position, since kernels trust every number in it. They run no kernel, so scenarios use them too."""

from collections import Counter
from typing import Any

from tkenv.engine.agenda import Frame
from tkenv.engine.integrity import require
from tkenv.jit.records import NONE

from .board import MOST_LEVELS, Board
from .lands import FRENCH_POSSESSIONS, GERMANY, ITALY, NUM_NATIONS, NUM_POWERS, UK, USSR, VICHY
from .numbering import (
    ALOFT,
    AMERICA,
    FIRST_FRONT,
    FIRST_SEA,
    GULF,
    MAX_SITES,
    NOWHERE,
    NUM_FRONTS,
    NUM_HEXES,
    NUM_ZONES,
    SIBERIA,
    WAITING,
)
from .state import MAX_ATTACKS, MAX_FORCE, RESOLVED, UNDER_WAY, State
from .steps import PAIR, STEPS
from .terms import WATER, Affair, Errand, Kind, Posting, Status, Step

_IN_BATTLE = (
    Step.SUPPORT, Step.GIVE_GROUND, Step.LOSE_STEP, Step.RETREAT, Step.ADVANCE, Step.ROLL_COMBAT, Step.FALL_BACK,
    Step.NEXT_RETREAT, Step.TAKE_GROUND, Step.NEXT_ADVANCE,
)  # fmt: skip
_IN_CONVOY = (Step.ROUTE, Step.CONVOY, Step.CONVOY_LOSS, Step.CROSSING, Step.ARRIVAL)
_IN_RAID = (
    Step.RAID, Step.INTERCEPT, Step.FIGHT_ON, Step.AIR_LOSS, Step.FLAK, Step.AIR_ROUND, Step.SECOND_AIR_ROUND,
    Step.OVER_THE_TARGET, Step.END_RAID,
)  # fmt: skip
_OF_A_LAND_UNIT = (
    Step.MOVE, Step.ADVANCE, Step.REMNANT, Step.SPLIT, Step.EMBARK, Step.BEACH, Step.OFFSHORE, Step.DROP_ZONE,
    Step.RECALL,
)  # fmt: skip
_OF_A_PLANE = (Step.AIR_TARGET, Step.LAND_AIR, Step.TRANSFER_TO)
_IN_PLAY = (*_OF_A_LAND_UNIT, *_OF_A_PLANE, Step.DESTINATION, Step.SAIL, Step.BERTH, Step.PATROL_ZONE)
_OF_A_BELLIGERENT = (Step.LEVY, Step.PURCHASE, Step.RESEARCH, Step.CHOOSE_DECOY, Step.DIPLOMACY)
# The steps of `politics/` whose `country` is a nation, and those whose `land` is a Major Power.
OF_A_NATION = (
    "sway", "choose patron", "take charge", "choose conqueror", "capitulate", "choose liberation", "restore",
    "choose evacuation", "evacuate", "remain",
)  # fmt: skip
BY_A_POWER = ("choose patron", "take charge", "choose vichy target", "choose conqueror", "capitulate", "dissolve italy")
_MOST_IN_A_HEX = MAX_FORCE - 8  # which leaves room in a battle for those that join it


def misplacement(board: Board, state: State, unit: int) -> str:
    """What is impossible about a counter, if anything."""
    model, counter = board.prints[unit], state.counters[unit]
    place, site, nation = counter.place, board.hexes[counter.place], state.nations[counter.nation]
    if place > WAITING:
        return ""
    if not (
        Status.INACTIVE <= nation.status <= Status.CONTROLLED
        or (counter.nation == VICHY and nation.status == Status.NEUTRAL)
    ):
        return "is in play, but its nation is not"
    afloat = place < NUM_HEXES and site.terrain == WATER
    if place == WAITING or place == AMERICA:
        return ""
    if Kind.FIGHTER <= model.kind <= Kind.BOMBER_DECOY:
        return "" if FIRST_SEA <= place <= ALOFT else "is not in an Air Box"
    if model.kind >= Kind.SURFACE_FLEET:
        return (
            ""
            if (site.waters and (counter.shown or not afloat)) or FIRST_SEA <= place < FIRST_SEA + GULF
            else "is not in a port"
        )
    invading = (afloat or place == ALOFT) and counter.aim < NUM_HEXES and model.kind <= Kind.TANK_CORPS
    return "" if site.area or invading or NUM_HEXES <= place <= SIBERIA else "is not on land"


def _check_counters(rules: Any, state: State) -> None:
    sides, crowds = dict[int, int](), Counter[int]()
    for unit, (name, counter) in enumerate(zip(rules.names.counters, state.counters, strict=False)):
        named = counter.nation, counter.posting, counter.aim, counter.base, counter.landing, counter.field
        require(NONE not in named and counter.nation and counter.place != NOWHERE, f"{name} is incomplete")
        require(NONE not in (counter.left, counter.left_before), f"{name} has come from no place")
        require(max(counter.aim, counter.base, counter.landing, counter.field) <= NOWHERE, f"{name} refers to no hex")
        fits = 0 <= counter.face <= 1 and 0 <= counter.front < NUM_FRONTS and 0 <= counter.flight <= UNDER_WAY
        require(fits and 0 <= counter.site <= MAX_SITES, f"{name} is in an impossible state")
        kind, has_player = rules.board.prints[unit].kind, state.nations[counter.nation].faction != NONE
        require(not counter.leaving or (kind >= Kind.FIGHTER and has_player), f"{name} cannot be on its way home")
        require(has_player or counter.place > WAITING or kind <= Kind.HQ, f"{name} belongs to no player")
        require(counter.site or counter.posting != Posting.SET_UP, f"{name} has no site")
        require(not (fault := misplacement(rules.board, state, unit)), f"{name} {fault}")
        require(counter.place != ALOFT or counter.aim < NUM_HEXES, f"{name} is in the air over no hex")
        crowds[counter.place] += counter.place < NUM_HEXES and kind <= Kind.HQ
        require(crowds[counter.place] <= _MOST_IN_A_HEX, f"{name} is in an impossibly large stack")
        if counter.place < NUM_HEXES and kind <= Kind.HQ and not counter.face:
            side = min(state.nations[counter.nation].faction, 1)
            require(sides.setdefault(counter.place, side) == side or state.notes.fallen, f"{name} is with an enemy")


def _check_world(rules: Any, state: State) -> None:
    require(state.nations[GERMANY].status == Status.ACTIVE and 0 <= state.side <= 1, "the war is impossible")
    require(state.nations[0].status == Status.ABSENT, "the nations are impossible")
    require(all(area.owner != NONE for area in state.areas), "an area has no nation")
    require(all(0 <= holder < NUM_NATIONS for holder in state.control), "a hex is held by no nation")
    require(all(0 <= town.earner < NUM_POWERS and town.factory != NONE for town in state.towns), "a city is impossible")
    for number, (name, each) in enumerate(zip(rules.names.countries, state.nations, strict=True)):
        require(NONE not in (each.status, each.conqueror, each.quarrel, each.rebuffed), f"{name} is incomplete")
        joined = each.status >= Status.INACTIVE
        require(0 <= each.patron < NUM_POWERS and (not joined or each.patron), f"{name} has no patron")
        require(each.faction in rules.playing if joined else each.faction == NONE, f"{name} is in no faction in play")
        require(
            number < NUM_POWERS or not (each.has_purse or each.status in (Status.ACTIVE, Status.INACTIVE)),
            f"{name} is no Major Power",
        )
        require(all(0 <= tech.level <= MOST_LEVELS for tech in each.techs), f"{name} has an impossible technology")
        require(abs(each.leaning) <= 3 and each.income >= 0, f"{name} has an impossible leaning or income")
    notes = state.notes
    require(
        0 <= notes.sea < GULF and 0 <= notes.initiative <= 1 and notes.fallen != NONE, "the turn's notes are impossible"
    )
    require(
        0 <= notes.annexing < len(state.areas) and 0 <= notes.escape < 1 << NUM_ZONES, "the turn's notes are impossible"
    )


def _is_power(state: State, nation: int) -> bool:
    return 0 < nation < NUM_POWERS and state.nations[nation].faction != NONE


def _check_affair(state: State, amount: int) -> None:
    affair, nation, other = amount // PAIR**2, amount % PAIR, amount // PAIR % PAIR
    require(0 <= affair < len(Affair) and 0 < nation < NUM_NATIONS and other < NUM_POWERS, "an event is about nothing")
    by_a_power = affair in (Affair.WAR, Affair.SURRENDER, Affair.COLLAPSE)
    require(not by_a_power or _is_power(state, other), "an event lacks its Major Power")
    require(affair != Affair.COLLAPSE or nation in (ITALY, UK, USSR), "a collapse is not of a Major Power")
    if affair in (Affair.COLLAPSE, Affair.LIBERATION):
        require(state.nations[nation].faction != NONE, "an event is about a neutral")


def _check_task(state: State, frame: Frame, name: str) -> None:
    fits = frame.land < NUM_POWERS and (name not in OF_A_NATION or frame.country > 0)
    fits &= name not in BY_A_POWER or _is_power(state, frame.land)
    fits &= name != "take charge" or _is_power(state, frame.amount)
    fits &= name != "detach" or (frame.amount >= 0 and FRENCH_POSSESSIONS >> frame.amount & 1 == 1)
    fits &= name != "lose evacuee" or frame.unit != NONE
    require(fits, f"the step {name!r} is about the wrong thing")


def _check_frame(board: Board, state: State, frame: Frame) -> None:
    step, mission = Step(frame.step), state.mission
    convoy = Errand.TRANSPORT <= mission.errand <= Errand.STRATEGIC_MOVE and mission.unit != NONE
    require(step not in _IN_BATTLE or state.battle.index < state.num_attacks, "a step lacks its battle")
    require(
        step not in _IN_CONVOY or (convoy and max(mission.origin, mission.goal) < FIRST_SEA), "a step lacks its convoy"
    )
    require(
        step not in _IN_RAID or (mission.errand >= Errand.BOMBING and mission.goal < NUM_HEXES), "a step lacks its raid"
    )
    if step in _IN_PLAY:
        kind, counter = board.prints[frame.unit].kind, state.counters[frame.unit]
        require(
            counter.place < NOWHERE and (step not in _OF_A_LAND_UNIT or kind <= Kind.HQ),
            "a step is about the wrong unit",
        )
        require(step not in _OF_A_PLANE or counter.place >= FIRST_FRONT, "a step is not about an air unit")
        require(step != Step.LAND_AIR or counter.place == ALOFT, "an air unit lands without having flown")
    if step == Step.AFFAIR:
        _check_affair(state, frame.amount)
    require(step not in (Step.AID, Step.PRESSURE) or frame.amount % PAIR < NUM_NATIONS, "a step is about no nation")
    require(step not in _OF_A_BELLIGERENT or state.nations[frame.amount].faction != NONE, "a step is about a neutral")


def check_position(rules: Any, state: State) -> None:
    """Beyond what the engine checks in every game."""
    mission, frames = state.mission, state.agenda.frames[: state.agenda.depth]
    _check_world(rules, state)
    _check_counters(rules, state)
    require(
        0 <= state.num_attacks <= MAX_ATTACKS and 0 <= state.battle.index < MAX_ATTACKS, "the attacks are impossible"
    )
    require(0 <= state.battle.retreat <= state.battle.losses <= 9, "the battle is impossible")
    for attack in state.attacks[: state.num_attacks]:
        placed = 0 <= attack.target < NUM_HEXES and 0 <= attack.origin <= NOWHERE
        require(placed and attack.faction in rules.playing and 0 <= attack.stage <= RESOLVED, "an attack is incomplete")
    require(NONE not in (mission.errand, mission.origin, mission.goal, mission.offshore), "the mission is incomplete")
    require(
        mission.errand != Errand.AIRDROP or (mission.unit != NONE and mission.origin < NUM_HEXES), "a drop has no corps"
    )
    require(mission.errand != Errand.INVASION or mission.offshore < NUM_HEXES, "an invasion has no sea hex")
    require(frames and frames[0].step == Step.CLOSE_PHASE, "the sequence of play is impossible")
    require(all(each.step != Step.CLOSE_PHASE for each in frames[1:]), "a phase is inside another")
    for frame in frames:
        _check_frame(rules.board, state, frame)
        if frame.task:
            _check_task(state, frame, STEPS.by_number[frame.task].name)
