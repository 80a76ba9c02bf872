"""Features of cards and countries, and of the political cost of a move."""

from tkenv.engine.agenda import Frame
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.border import chart_border, has_border_to_defend, inspect_border
from ..rules.geography import is_enemy, is_pac_hex, is_under_policy
from ..rules.state import State
from ..rules.terms import AXIS, FIRST_COUNTER, FIRST_COUNTRY, FIRST_PLACE, Leaning, Status
from .context import DecisionContext
from .rows import Row
from .snapshot import is_foe
from .tables import FeatureTables


@kernel
def write_card(tables: FeatureTables, state: State, row: Row, card: int) -> None:
    summary = tables.cards[card]
    row.card_blitz = summary.blitz / 2
    row.card_steps = min(summary.steps / 8, 2.0)
    row.card_counters = min(summary.counters / 6, 2.0)
    row.card_escalates = summary.escalates > state.displays.war
    row.card_diplomacy = summary.diplomacy
    row.card_recyclable = summary.recyclable


@kernel
def write_plan(tables: FeatureTables, state: State, row: Row, faction: int) -> None:
    card = state.displays.hands[faction].pending
    if card != NONE:
        row.plan_blitz = tables.cards[card].blitz / 2
        row.plan_escalates = tables.cards[card].escalates > state.displays.war


@kernel
def write_question(tables: FeatureTables, state: State, row: Row, frame: Frame, action: int) -> None:
    """What a political decision is about."""
    identity, card = row.identity, state.displays.hands[frame.faction].current
    if FIRST_COUNTER <= action < FIRST_PLACE:
        identity.pick = tables.picks[FIRST_COUNTRY + state.counters[action - FIRST_COUNTER].nation]
    identity.question = tables.questions[frame.task]
    identity.about = tables.picks[FIRST_COUNTRY + frame.country] if frame.country > 0 else 0.0
    identity.current_card = 0.0 if card == NONE else tables.current_cards[card]


@kernel
def write_country(board: Board, tables: FeatureTables, state: State, row: Row, faction: int, country: int) -> None:
    area = state.areas[country]
    if area.status != Status.NEUTRAL:
        row.allegiance = -1 if is_foe(area.faction, faction) else 1
    elif area.leaning != Leaning.NONE and area.leaning != Leaning.NEUTRALITY:
        row.allegiance = -0.5 if is_foe(area.leaning - 1, faction) else 0.5
    unit = board.countries[country].first_counter
    while unit != NONE:
        row.defence += state.counters[unit].defence / 32
        unit = board.prints[unit].next_of_nation
    row.defence = min(row.defence, 2.0)
    for index in range(board.strategic.count):
        row.points_taken += state.areas[board.hexes[board.strategic.hexes[index]].area].country == country
    row.points_taken = min(row.points_taken, 2.0)


@kernel
def sees_border(board: Board, state: State, context: DecisionContext) -> bool:
    """Whether the carried unit counts toward a Border Defense. If so, `context.garrisons` is filled in."""
    if state.counters[context.unit].nation != board.powers.russia or not has_border_to_defend(board, state):
        return False
    chart_border(board, state, context.border)
    inspect_border(board, state, context.border, context.garrisons)
    return True


@kernel
def write_offence(board: Board, state: State, row: Row, faction: int, hex_: int, nation: int) -> None:
    """Whom entering or attacking the hex would offend. `nation` is that of a unit that would stay there, or NONE."""
    cell, area = state.cells[hex_], state.areas[board.hexes[hex_].area]
    holder = max(cell.ground_faction, cell.marker_faction)
    dormant = cell.first != NONE and is_under_policy(state, state.counters[cell.first].nation)
    russia = board.powers.russia
    annexed = area.country == russia and board.countries[board.hexes[hex_].area].part_of != russia
    row.border_duty = annexed and board.hexes[hex_].area != russia and is_pac_hex(board, state, hex_)
    row.breaks_policy = faction == AXIS and (dormant or is_pac_hex(board, state, hex_))
    owner = area.faction if holder == NONE and area.status == Status.ACTIVE else holder
    row.crosses_ally = is_enemy(owner, faction) and not is_foe(owner, faction)
    if board.political and faction == AXIS and nation != NONE and area.faction == AXIS:
        row.occupies_ally = not (area.country == nation or board.countries[area.country].major or area.no_occupation)
