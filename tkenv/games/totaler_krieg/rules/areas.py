"""Who owns which land, and what that makes of its status, alignment and Posture (13.3.1, 13.6, 13.8.1)."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .pieces import rebuild_index
from .state import State
from .terms import AXIS, SOVIET, Posture, PostureBox, Status


def cede(board: Board, state: State, area: int, owner: int, dependent: bool) -> None:
    """Give an area to a country, with those of its Regions that still share its fate. `refresh_areas` must follow."""
    land = state.areas[area]
    before = (land.country, land.dependent)
    land.country, land.dependent = owner, dependent
    for index in range(1, board.num_areas):
        region = state.areas[index]
        if board.countries[index].part_of == area and (region.country, region.dependent) == before:
            cede(board, state, index, owner, dependent)


@kernel
def posture_box(board: Board, state: State, country: int, faction: int) -> int:
    """The box that gives a country's Posture when it is aligned with this Allied faction."""
    powers = board.powers
    if faction == SOVIET:
        return PostureBox.RUSSIA if country == powers.russia else PostureBox.SOVIET_MINORS
    if country == powers.united_states:
        return PostureBox.UNITED_STATES
    if country == powers.britain:
        return PostureBox.BRITAIN
    return PostureBox.FRANCE if country == powers.france and not state.displays.vichy else PostureBox.WESTERN_MINORS


@kernel
def forget_provocations(state: State) -> None:
    """A declaration of war by the West counts only for its Game Turn (3.1.4)."""
    for area in state.areas:
        area.provoked = False


@kernel
def refresh_areas(board: Board, state: State) -> None:
    for index in range(board.num_areas):
        area = state.areas[index]
        if area.country == NONE:
            continue
        area.status, area.faction = state.areas[area.country].status, state.areas[area.country].faction
        area.posture = Posture.WAR
        if area.status == Status.ACTIVE and area.faction != AXIS:
            area.posture = state.displays.postures[posture_box(board, state, area.country, area.faction)].posture
    rebuild_index(board, state)
