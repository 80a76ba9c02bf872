"""The machine that runs the agenda: which kernels serve each step, and the loop that plays up to a real decision."""

from tkenv.engine.actions import collect
from tkenv.engine.agenda import Frame
from tkenv.engine.log import HIGH_WATER
from tkenv.engine.summary import DECISION, GAME_OVER, LOG_FULL, PYTHON_STEP
from tkenv.games.totaler_krieg.rules.airdrops import (
    do_airdrop,
    do_airdrop_landing,
    do_drop,
    offer_airdrop_landing,
    offer_airdrops,
    offer_drop_zones,
)
from tkenv.games.totaler_krieg.rules.attacks import (
    do_attacker,
    do_support,
    do_target,
    offer_attack_support,
    offer_attackers,
    offer_defence_support,
    offer_targets,
)
from tkenv.games.totaler_krieg.rules.beachheads import (
    do_landing,
    do_shore,
    do_upkeep,
    fail_beachheads,
    offer_landings,
    offer_shores,
    offer_upkeep,
)
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.combat import (
    do_attacker_result,
    do_attacker_retreat,
    do_defender_retreat,
    end_battle,
    offer_attacker_result,
    offer_attacker_retreat,
    offer_defender_retreat,
    resolve,
)
from tkenv.games.totaler_krieg.rules.conquest import (
    check_conquest,
    do_case_yellow,
    intern,
    offer_case_yellow,
    repatriate,
)
from tkenv.games.totaler_krieg.rules.contests import (
    do_contest,
    do_match,
    do_raid,
    offer_contest,
    offer_matches,
    offer_raid,
)
from tkenv.games.totaler_krieg.rules.delay import track_eliminated
from tkenv.games.totaler_krieg.rules.losses import do_loss, do_remnant, offer_losses, offer_remnants
from tkenv.games.totaler_krieg.rules.marching import do_choose_unit, do_march, offer_march, offer_other_units
from tkenv.games.totaler_krieg.rules.markers import (
    do_faction,
    do_grounding,
    do_marker,
    offer_factions,
    offer_grounding,
    offer_marker,
)
from tkenv.games.totaler_krieg.rules.organization import (
    do_breakdown,
    do_breakdown_part,
    do_combination,
    do_combination_part,
    do_conversion,
    do_conversion_source,
    do_detachment,
    do_detachment_counter,
    do_elimination,
    do_reduction,
    offer_breakdown_parts,
    offer_combination_parts,
    offer_combinations,
    offer_conversion_sources,
    offer_conversions,
    offer_detachment_counters,
    offer_detachments,
    offer_reductions,
    offer_units_to_reduce,
)
from tkenv.games.totaler_krieg.rules.replacements import (
    do_location,
    do_logistics,
    do_replacement,
    grant_conditional,
    offer_locations,
    offer_logistics,
    offer_replacements,
)
from tkenv.games.totaler_krieg.rules.sequence import close_segment, end_turn, open_segment
from tkenv.games.totaler_krieg.rules.stacking import check_stacking, do_overstack, offer_overstack
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.steps import finish
from tkenv.games.totaler_krieg.rules.supply import begin_supply_cache, end_supply_cache
from tkenv.games.totaler_krieg.rules.support import (
    do_bombing,
    do_choose_support,
    do_convoy_role,
    do_placement,
    do_strike,
    land_support,
    offer_bombing,
    offer_convoy_roles,
    offer_other_support,
    offer_placement,
    offer_strikes,
    return_strikes,
)
from tkenv.games.totaler_krieg.rules.terms import FIRST_PROCEDURE, FIRST_PYTHON_STEP, Step
from tkenv.games.totaler_krieg.rules.transport import do_convoy, offer_convoys, sail
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE


@kernel
def _offer(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    step = frame.step
    if step == Step.LOGISTICS:
        offer_logistics(board, state, scratch)
    elif step == Step.TAKE_REPLACEMENT:
        offer_replacements(board, state, scratch)
    elif step == Step.PLACE_REPLACEMENT:
        offer_locations(board, state, scratch, frame)
    elif step == Step.CHOOSE_FACTION:
        offer_factions(board, scratch)
    elif step == Step.PLACE_MARKER:
        offer_marker(board, state, scratch, frame)
    elif step == Step.DELAY_SUPPORT:
        offer_grounding(board, state, scratch, frame)
    elif step == Step.PLACE_AIR or step == Step.PLACE_FLEET or step == Step.PLACE_CONVOY:
        offer_placement(board, state, scratch, frame)
    elif step == Step.CHOOSE_SUPPORT:
        offer_other_support(board, state, scratch, frame)
    elif step == Step.CONTEST:
        offer_contest(board, state, scratch, frame)
    elif step == Step.COMBINE:
        offer_combinations(board, state, scratch)
    elif step == Step.COMBINE_PART:
        offer_combination_parts(board, state, scratch, frame)
    elif step == Step.CONVERT:
        offer_conversions(board, state, scratch)
    elif step == Step.CONVERT_FROM:
        offer_conversion_sources(board, state, scratch, frame)
    elif step == Step.REDUCE:
        offer_reductions(board, state, scratch, frame)
    elif step == Step.ELIMINATE or step == Step.BREAK_DOWN:
        offer_units_to_reduce(board, state, scratch, frame)
    elif step == Step.TAKE_PART:
        offer_breakdown_parts(board, state, scratch, frame)
    elif step == Step.DETACH:
        offer_detachments(board, state, scratch)
    elif step == Step.CHOOSE_DETACHMENT:
        offer_detachment_counters(board, state, scratch, frame)
    elif step == Step.MOVE or step == Step.ADVANCE:
        offer_march(board, state, scratch, frame)
    elif step == Step.CHOOSE_UNIT:
        offer_other_units(board, state, scratch, frame)
    elif step == Step.ATTACK:
        offer_targets(board, state, scratch)
    elif step == Step.CHOOSE_ATTACKERS:
        offer_attackers(board, state, scratch)
    elif step == Step.ATTACK_SUPPORT:
        offer_attack_support(board, state, scratch)
    elif step == Step.DEFENCE_SUPPORT:
        offer_defence_support(board, state, scratch)
    elif step == Step.ATTACKER_RESULT:
        offer_attacker_result(board, state, scratch)
    elif step == Step.ATTACKER_RETREAT:
        offer_attacker_retreat(board, state, scratch, frame)
    elif step == Step.DEFENDER_RETREAT:
        offer_defender_retreat(board, state, scratch, frame)
    elif step == Step.LOSE_STEP:
        offer_losses(board, state, scratch, frame)
    elif step == Step.CHOOSE_REMNANT:
        offer_remnants(board, state, scratch, frame)
    elif step == Step.OVERSTACK:
        offer_overstack(state, scratch, frame)
    elif step == Step.CASE_YELLOW:
        offer_case_yellow(board, state, scratch)
    elif step == Step.CONVOY_MODE or step == Step.ESCORT:
        offer_convoy_roles(scratch, frame)
    elif step == Step.FACE_BEACHHEAD:
        offer_shores(board, state, scratch, frame)
    elif step == Step.PLACE_STRIKE:
        offer_strikes(board, state, scratch, frame)
    elif step == Step.BOMB_MARKER:
        offer_bombing(state, scratch, frame)
    elif step == Step.RAID:
        offer_raid(board, state, scratch)
    elif step == Step.MATCH_RAIDERS:
        offer_matches(board, state, scratch, frame)
    elif step == Step.KEEP_BEACHHEAD:
        offer_upkeep(state, scratch, frame)
    elif step == Step.GO_ASHORE:
        offer_landings(board, state, scratch, frame)
    elif step == Step.AIRDROP:
        offer_airdrops(board, state, scratch)
    elif step == Step.DROP_ZONE:
        offer_drop_zones(board, state, scratch, frame)
    elif step == Step.AIRDROP_LANDING:
        offer_airdrop_landing(board, state, scratch, frame)
    elif step == Step.CHOOSE_CONVOY:
        offer_convoys(board, state, scratch, frame)


@kernel
def _do(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    step = frame.step
    if step == Step.LOGISTICS:
        do_logistics(board, state, scratch, action)
    elif step == Step.TAKE_REPLACEMENT:
        do_replacement(board, state, action)
    elif step == Step.PLACE_REPLACEMENT:
        do_location(board, state, scratch, frame, action)
    elif step == Step.CHOOSE_FACTION:
        do_faction(board, state, action)
    elif step == Step.PLACE_MARKER:
        do_marker(state, scratch, frame, action)
    elif step == Step.DELAY_SUPPORT:
        do_grounding(board, state, scratch, action)
    elif step == Step.PLACE_AIR or step == Step.PLACE_FLEET or step == Step.PLACE_CONVOY:
        do_placement(board, state, frame, action)
    elif step == Step.CHOOSE_SUPPORT:
        do_choose_support(state, action)
    elif step == Step.CONTEST:
        do_contest(board, state, scratch, frame, action)
    elif step == Step.COMBINE:
        do_combination(state, action)
    elif step == Step.COMBINE_PART:
        do_combination_part(board, state, scratch, frame, action)
    elif step == Step.CONVERT:
        do_conversion(board, state, scratch, action)
    elif step == Step.CONVERT_FROM:
        do_conversion_source(board, state, scratch, frame, action)
    elif step == Step.REDUCE:
        do_reduction(state, frame, action)
    elif step == Step.ELIMINATE:
        do_elimination(board, state, scratch, action)
    elif step == Step.BREAK_DOWN:
        do_breakdown(state, action)
    elif step == Step.TAKE_PART:
        do_breakdown_part(board, state, scratch, frame, action)
    elif step == Step.DETACH:
        do_detachment(board, state, scratch, action)
    elif step == Step.CHOOSE_DETACHMENT:
        do_detachment_counter(board, state, scratch, frame, action)
    elif step == Step.MOVE or step == Step.ADVANCE:
        do_march(board, state, scratch, frame, action)
    elif step == Step.CHOOSE_UNIT:
        do_choose_unit(state, frame, action)
    elif step == Step.ATTACK:
        do_target(state, action)
    elif step == Step.CHOOSE_ATTACKERS:
        do_attacker(board, state, scratch, action)
    elif step == Step.ATTACK_SUPPORT or step == Step.DEFENCE_SUPPORT:
        do_support(state, frame, action)
    elif step == Step.ATTACKER_RESULT:
        do_attacker_result(state, action)
    elif step == Step.ATTACKER_RETREAT:
        do_attacker_retreat(board, state, scratch, frame, action)
    elif step == Step.DEFENDER_RETREAT:
        do_defender_retreat(board, state, scratch, frame, action)
    elif step == Step.LOSE_STEP:
        do_loss(board, state, scratch, frame, action)
    elif step == Step.CHOOSE_REMNANT:
        do_remnant(board, state, scratch, frame, action)
    elif step == Step.OVERSTACK:
        do_overstack(board, state, scratch, action)
    elif step == Step.CASE_YELLOW:
        do_case_yellow(state, action)
    elif step == Step.CONVOY_MODE or step == Step.ESCORT:
        do_convoy_role(board, state, scratch, frame, action)
    elif step == Step.FACE_BEACHHEAD:
        do_shore(board, state, scratch, frame, action)
    elif step == Step.PLACE_STRIKE:
        do_strike(board, state, frame, action)
    elif step == Step.BOMB_MARKER:
        do_bombing(board, state, scratch, action)
    elif step == Step.RAID:
        do_raid(board, state, scratch, action)
    elif step == Step.MATCH_RAIDERS:
        do_match(board, state, scratch, frame, action)
    elif step == Step.KEEP_BEACHHEAD:
        do_upkeep(board, state, scratch, frame, action)
    elif step == Step.GO_ASHORE:
        do_landing(board, state, scratch, frame, action)
    elif step == Step.AIRDROP:
        do_airdrop(state, action)
    elif step == Step.DROP_ZONE:
        do_drop(board, state, scratch, frame, action)
    elif step == Step.AIRDROP_LANDING:
        do_airdrop_landing(board, state, scratch, frame, action)
    elif step == Step.CHOOSE_CONVOY:
        do_convoy(board, state, scratch, frame, action)


@kernel
def _proceed(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    step = frame.step
    if step == Step.OPEN_SEGMENT:
        open_segment(board, state, scratch)
    elif step == Step.CLOSE_SEGMENT:
        close_segment(board, state, scratch)
    elif step == Step.CHECK_STACKING:
        check_stacking(board, state, scratch)
    elif step == Step.LAND_AIR:
        land_support(board, state, scratch, frame)
    elif step == Step.RESOLVE:
        resolve(board, state, scratch)
    elif step == Step.END_BATTLE:
        end_battle(state, frame)
    elif step == Step.CHECK_CONQUEST:
        check_conquest(board, state)
    elif step == Step.GRANT_CONDITIONAL:
        grant_conditional(board, state)
    elif step == Step.INTERN:
        intern(board, state, scratch)
    elif step == Step.REPATRIATE:
        repatriate(board, state, scratch, frame)
    elif step == Step.END_TURN:
        end_turn(board, state, scratch)
    elif step == Step.TRACK_ELIMINATED:
        track_eliminated(board, state, scratch, frame)
    elif step == Step.FAIL_BEACHHEADS:
        fail_beachheads(board, state, scratch)
    elif step == Step.RETURN_STRIKES:
        return_strikes(board, state, scratch)
    elif step == Step.SAIL:
        sail(board, state, scratch, frame)


@large_kernel
def run(board: Board, state: State, scratch: Scratch, action: int) -> int:
    """Apply a legal action, unless it is NONE, and play on. Returns why it stopped.

    At a DECISION its two or more actions are in `scratch.choices`. A step with a single action plays itself.
    """
    scratch.stacks_checked = False
    while not state.over:
        frame = state.agenda.frames[state.agenda.depth - 1]
        scratch.choices.count = 0
        if frame.task != 0 or frame.step >= FIRST_PYTHON_STEP:
            scratch.pending = action
            return PYTHON_STEP
        if action != NONE:
            _do(board, state, scratch, frame, action)
            action = NONE
        elif scratch.log.count > HIGH_WATER:
            return LOG_FULL
        elif frame.step >= FIRST_PROCEDURE:
            _proceed(board, state, scratch, frame)
        else:
            begin_supply_cache(scratch)
            _offer(board, state, scratch, frame)
            end_supply_cache(scratch)
            collect(scratch.offers, scratch.choices)
            if scratch.choices.count > 1:
                return DECISION
            if scratch.choices.count == 1:
                action = scratch.choices.actions[0]
            else:
                finish(state)
    scratch.choices.count = 0
    return GAME_OVER
