"""The VP Track (0), and a scenario's objectives."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .areas import posture_box
from .board import Board
from .geography import controller, is_pac_hex
from .numbering import NOWHERE
from .state import State
from .terms import AXIS, FIRST_POLICY, SOVIET, WESTERN, Leaning, Status, War

AUTOMATIC_VICTORY = 5  # the last box on each side of the VP Track
ALLIED_DOMINATION = -17  # the Strategic Value that reaches that box for the Allies (0.2)
GERMAN_SURRENDER = 2  # the Allied Crusade box that ends a Limited War
MUCH_OF_GERMANY = 3  # the Strategic Hexes in Germany that the Allies need for it
TIE = 0.5  # which goes to the Axis (0.3)


@kernel
def _holder(board: Board, state: State, hex_: int, final: bool) -> int:
    """Who is credited with a Strategic Hex. In the end a neutral goes to its patron, depending on Berlin (0.3)."""
    area, holder = state.areas[board.hexes[hex_].area], controller(board, state, hex_)
    if area.status != Status.NEUTRAL:
        return (
            NONE
            if holder != AXIS and board.hexes[hex_].strategic == AXIS and is_pac_hex(board, state, hex_)
            else holder
        )
    if holder == WESTERN or holder == SOVIET:  # through the Republican Stronghold marker (0.1.1)
        box = posture_box(board, state, area.country, holder)
        holder = NONE if state.displays.postures[box].posture >= FIRST_POLICY else holder
    leaning = state.areas[area.country].leaning if final and area.country != NONE else Leaning.NONE.value
    if holder != NONE or leaning == Leaning.NONE or leaning == Leaning.NEUTRALITY:
        return holder
    berlin = NOWHERE if board.powers.germany == NONE else board.countries[board.powers.germany].capital
    return leaning - 1 if (leaning != Leaning.AXIS) == (state.cells[berlin].ground_faction > AXIS) else NONE


@kernel
def strategic_value(board: Board, state: State, final: bool) -> int:
    """The Current Strategic Value (0.1.1), or the final one (0.3)."""
    value = 0
    for index in range(board.strategic.count):
        hex_ = board.strategic.hexes[index]
        holder = _holder(board, state, hex_, final)
        value += -int(holder > AXIS) if board.hexes[hex_].strategic == AXIS else int(holder == AXIS)
    return value + state.upheaval


@kernel
def vp_box(state: State, value: int) -> int:
    """The box for a Strategic Value: positive for Axis Tide, and negative for Allied Crusade (0.1.2)."""
    if value <= ALLIED_DOMINATION:
        return -AUTOMATIC_VICTORY
    if value <= 0:
        return -min(1 + -value // 4, AUTOMATIC_VICTORY - 1)
    limit = AUTOMATIC_VICTORY if state.displays.no_retreat == NONE else state.displays.no_retreat
    return min(value // 3, limit)


@kernel
def mark_value(state: State, value: int) -> None:
    state.displays.vp_box = abs(vp_box(state, value))
    if value != 1 and value != 2:
        state.displays.axis_tide = value > 0


@kernel
def place_vp_marker(board: Board, state: State) -> None:
    mark_value(state, strategic_value(board, state, False))


@kernel
def _is_germany_occupied(board: Board, state: State) -> bool:
    """Whether the Allies hold as much of Germany as its surrender takes (0.2). A small map may have less to hold."""
    held = hexes = 0
    for index in range(board.strategic.count):
        hex_ = board.strategic.hexes[index]
        if state.areas[board.hexes[hex_].area].country == board.powers.germany and board.hexes[hex_].strategic == AXIS:
            hexes += 1
            held += controller(board, state, hex_) > AXIS
    return held >= min(hexes, MUCH_OF_GERMANY)


@kernel
def automatic_victory(board: Board, state: State) -> int:
    """Whom the VP marker gives an Automatic Victory (0.2): 1 for the Axis, -1 for the Allies, or 0."""
    displays = state.displays
    if displays.war == War.TOTAL_WAR and displays.vp_box == AUTOMATIC_VICTORY:
        return 1 if displays.axis_tide else -1
    beaten = displays.war == War.LIMITED_WAR and not displays.axis_tide and displays.vp_box >= GERMAN_SURRENDER
    return -int(beaten and _is_germany_occupied(board, state))


@kernel
def settle_objectives(board: Board, state: State) -> None:
    """Record who holds the objectives that are judged in this turn."""
    for index in range(board.num_objectives):
        if board.objectives[index].turn == state.turn:
            state.objectives_won[index] = controller(board, state, board.objectives[index].target) == AXIS


@kernel
def score(board: Board, state: State) -> float:
    """The Axis's points less par. Whatever is yet to be judged counts as if the game ended now."""
    displays = state.displays
    if displays.verdict != 0:
        return displays.verdict * (AUTOMATIC_VICTORY + TIE)
    if board.uses_vp_track:
        held = max(displays.no_retreat, 0) + displays.bonus_vp
        return vp_box(state, strategic_value(board, state, True)) + held + TIE - board.par
    points = 0
    for index in range(board.num_objectives):
        goal = board.objectives[index]
        won = state.objectives_won[index] if goal.turn < state.turn else controller(board, state, goal.target) == AXIS
        points += goal.points * won
    for index in range(board.num_conquests):
        goal = board.conquests[index]
        points += goal.points * (NONE < state.areas[goal.target].fell <= goal.turn)
    return points - board.par
