"""Delay DRMs (7.1). The size of those that the rulebook leaves to the map is reconstructed."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import is_air_base
from .board import Board
from .geography import distance, in_home_country
from .numbering import NUM_HEXES, STRATEGIC_WARFARE
from .state import Scratch, State
from .terms import AXIS, SOVIET, WESTERN, Kind, Posture, PostureBox, Token, War

INTENSIVE_BOMBING_RANGE = 9


@kernel
def _has(tokens: int, token: int) -> bool:
    """`tokens` has a bit for each Token."""
    return tokens >> token & 1 != 0


@kernel
def _is_near_germany(board: Board, state: State, hex_: int) -> bool:
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        near = distance(board, hex_, city) <= INTENSIVE_BOMBING_RANGE
        if near and in_home_country(board, state, board.powers.germany, city):
            return True
    return False


@kernel
def _bombers_reach_germany(board: Board, state: State, scratch: Scratch) -> bool:
    """Rule 14.15."""
    america = board.powers.united_states
    at_war = state.displays.postures[PostureBox.UNITED_STATES].posture == Posture.WAR
    if not at_war or america == NONE or board.powers.germany == NONE:
        return False
    for unit in members(state.in_play):
        counter = state.counters[unit]
        american = counter.place < NUM_HEXES and (counter.nation == america or counter.partner == america)
        near = american and _is_near_germany(board, state, counter.place)
        if near and is_air_base(board, state, scratch, america, counter.place):
            return True
    return False


@kernel
def write_delays(board: Board, state: State, scratch: Scratch) -> None:
    """Write `displays.delays`."""
    displays, tokens = state.displays, 0
    axis, western, soviet = displays.delays[AXIS], displays.delays[WESTERN], displays.delays[SOVIET]
    axis.always = western.always = soviet.always = axis.at_war = western.at_war = soviet.at_war = 0
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.place != STRATEGIC_WARFARE:
            continue
        tokens |= 1 << board.prints[unit].token
        if board.prints[unit].token == Token.WAR_PRODUCTION and counter.faction != NONE:
            displays.delays[counter.faction].always -= 1
        elif counter.kind == Kind.BOMBER or counter.kind == Kind.SUB_FLEET:  # each harms the faction that could contest
            victim = AXIS if counter.faction != AXIS else SOVIET if counter.kind == Kind.BOMBER else WESTERN
            displays.delays[victim].at_war += 1

    tide = displays.vp_box if displays.axis_tide and displays.war == War.TOTAL_WAR else 0
    reduced, shortages = _has(tokens, Token.REDUCED_US_IMPACT), _has(tokens, Token.MATERIEL_SHORTAGES)
    bombed = _has(tokens, Token.INTENSIVE_BOMBING) and not reduced and _bombers_reach_germany(board, state, scratch)
    axis.always += displays.uscl - tide + bombed + shortages - (reduced and displays.uscl > 0)
    western.always += _has(tokens, Token.US_VICTORY_PROGRAM) - displays.uscl
    western.at_war += _has(tokens, Token.TYPE_XXI)
    soviet.at_war += _has(tokens, Token.URAL_BOMBER)
    western.air = soviet.air = _has(tokens, Token.JET_FIGHTERS)
