"""Features of the whole game."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from ..fast.supply import trace
from ..rules.board import Board
from ..rules.geography import in_enemy_zoc
from ..rules.numbering import NOWHERE, NUM_FACTIONS, NUM_HEXES
from ..rules.odds import defence_in
from ..rules.state import Scratch, State
from ..rules.terms import (
    AXIS,
    FIRST_POLICY,
    NORTH,
    SOVIET,
    WESTERN,
    Hexside,
    Posture,
    PostureBox,
    Segment,
    Status,
    Step,
    Weather,
)
from .context import DecisionContext
from .places import in_own_zoc
from .rows import Army, Overview
from .tables import FeatureTables
from .theatres import NUM_THEATRES, write_by_theatre
from .threats import Stand, ThreatMaps


@kernel
def _has_exit(board: Board, state: State, faction: int, hex_: int) -> bool:
    found = False
    for side in board.hexes[hex_].sides:
        holder = state.cells[side.to].ground_faction
        free = (holder == NONE) & (not in_enemy_zoc(state, faction, side.to))
        found |= (side.kind != Hexside.SEA) & ((holder == faction) | free)
    return found


@kernel
def _write_clock(board: Board, state: State, overview: Overview) -> None:
    weather = board.turns[state.turn].weather[NORTH]
    overview.time_used = (state.turn - board.first_turn + (state.phasing != AXIS) / 2) / (
        board.last_turn - board.first_turn + 1
    )
    overview.turns_left = min((board.last_turn - state.turn) / 8, 2.0)
    overview.axis_phasing = state.phasing == AXIS
    overview.mud = weather == Weather.MUD
    overview.storms_or_snow = weather > Weather.MUD
    for turn in range(state.turn + 1, min(board.last_turn, state.turn + 8) + 1):
        overview.clear_turns_left += (board.turns[turn].weather[NORTH] == Weather.CLEAR) / 4
    overview.before_movement = state.segment < Segment.OPERATIONAL_MOVEMENT
    overview.operational_movement = state.segment == Segment.OPERATIONAL_MOVEMENT
    overview.blitz_combat = state.segment == Segment.BLITZ_COMBAT
    overview.regular_combat = state.segment == Segment.REGULAR_COMBAT
    overview.reserve_movement = state.segment == Segment.RESERVE_MOVEMENT
    overview.blitz_markers = state.num_markers / 3


@kernel
def _write_totals(state: State, overview: Overview) -> None:
    for faction in range(NUM_FACTIONS):
        army, totals = overview.axis if faction == AXIS else overview.allied, state.armies[faction]
        army.units += totals.units / 50
        army.steps += totals.steps / 60
        army.attack += totals.attack / 100
        army.armor_steps += totals.armor_steps / 15
        army.outposts += totals.outposts / 10


@kernel
def _sum_stand(board: Board, tables: FeatureTables, state: State, stand: Stand, faction: int) -> None:
    depth = tables.from_capital[(SOVIET if board.plays[SOVIET] else WESTERN) * (faction == AXIS)].at
    for unit in members(state.armies[faction].fielded):
        counter = state.counters[unit]
        place, on_map = counter.place, counter.place < NUM_HEXES
        stand.remoteness += counter.attack * depth[place] * on_map
        stand.near_objectives += counter.steps * on_map * tables.pull[place]
        if in_enemy_zoc(state, faction, place):
            stand.in_contact += counter.steps
            stand.surrounded += counter.steps * (not _has_exit(board, state, faction, place))


@kernel
def _write_stand(army: Army, stand: Stand) -> None:
    army.in_contact, army.surrounded = stand.in_contact / 30, stand.surrounded / 10
    army.remoteness = stand.remoteness / max(1600 * army.attack, 1.0)
    army.near_objectives = stand.near_objectives / max(60 * army.steps, 1.0)


@kernel
def _write_deployment(
    board: Board, tables: FeatureTables, state: State, kept: ThreatMaps, context: DecisionContext, overview: Overview
) -> None:
    key = state.map_key
    for faction in range(NUM_FACTIONS):
        key += state.armies[faction].key
        (overview.axis if faction == AXIS else overview.allied).air += state.armies[faction].air / 4
    if kept.stands_key != key:
        kept.stands_key = key
        wipe(kept.axis)
        wipe(kept.allied)
        for faction in range(NUM_FACTIONS):
            _sum_stand(board, tables, state, kept.axis if faction == AXIS else kept.allied, faction)
    _write_stand(overview.axis, kept.axis)
    _write_stand(overview.allied, kept.allied)
    for index in range(tables.num_sites):
        hex_, points = tables.sites[index].hex, context.sites.points[index]
        army = overview.axis if state.cells[hex_].ground_faction == AXIS else overview.allied
        army.garrisons += points * defence_in(state, hex_) / 16
        overview.points_in_reach += points * (in_own_zoc(state, AXIS, hex_) & (not context.held[index]))


@kernel
def _write_supply(board: Board, state: State, scratch: Scratch, overview: Overview) -> None:
    for faction in range(NUM_FACTIONS):
        steps = 0
        for majors in (True, False):  # apart, so that each series of traces is a long one
            for unit in members(state.armies[faction].fielded):
                counter = state.counters[unit]
                if board.countries[counter.nation].major == majors:
                    steps += counter.steps * (not trace(board, state, scratch, counter.nation, counter.place))
        (overview.axis if faction == AXIS else overview.allied).unsupplied += steps / 10


@kernel
def _write_displays(state: State, overview: Overview) -> None:
    displays = state.displays
    overview.campaign = 1
    overview.no_retreat = (displays.no_retreat + 1) / 4
    overview.uscl = displays.uscl / 4
    overview.russia_at_war = displays.postures[PostureBox.RUSSIA.value].posture == Posture.WAR
    overview.britain_at_war = displays.postures[PostureBox.BRITAIN.value].posture == Posture.WAR
    overview.western_steps = state.armies[WESTERN].steps / 60


@kernel
def _write_date(tables: FeatureTables, state: State, overview: Overview) -> None:
    years, since = state.turn // tables.turns_a_year, overview.since
    seasons, season = tables.seasons[state.turn], overview.season
    since.y1938, since.y1939, since.y1940, since.y1941 = years >= 1, years >= 2, years >= 3, years >= 4
    since.y1942, since.y1943, since.y1944, since.y1945 = years >= 5, years >= 6, years >= 7, years >= 8
    season.spring, season.summer, season.autumn = seasons == 1, seasons == 2, seasons == 3
    season.winter = not 1 <= seasons <= 3


@kernel
def _write_theatres(tables: FeatureTables, state: State, context: DecisionContext, overview: Overview) -> None:
    for index in range(2 * NUM_THEATRES):
        context.steps_in[index] = 0
    for faction in range(NUM_FACTIONS):
        for unit in members(state.armies[faction].fielded):
            counter = state.counters[unit]
            steps = counter.steps * (counter.place < NUM_HEXES)
            context.steps_in[(faction != AXIS) * NUM_THEATRES + tables.theatre_at.at[counter.place]] += steps * (1 / 30)
    write_by_theatre(overview.axis_in, context.steps_in[:NUM_THEATRES])
    write_by_theatre(overview.allied_in, context.steps_in[NUM_THEATRES:])
    for theatre in range(NUM_THEATRES):
        context.shares[theatre] = context.sites.balances[theatre] / 4
    write_by_theatre(overview.sites_in, context.shares[:])


@kernel
def _card_blitz(tables: FeatureTables, state: State, faction: int) -> float:
    card = state.displays.hands[faction].current
    return 0.0 if card == NONE else tables.cards[card].blitz / 2


@kernel
def _write_politics(board: Board, tables: FeatureTables, state: State, overview: Overview) -> None:
    postures, france = state.displays.postures, board.powers.france
    russia, britain = postures[PostureBox.RUSSIA.value].posture, postures[PostureBox.BRITAIN.value].posture
    overview.russia_in_pact, overview.guarantees = russia == Posture.PACT, britain == Posture.GUARANTEES
    overview.truce = 0 < russia < FIRST_POLICY or 0 < britain < FIRST_POLICY
    overview.vichy = state.displays.vichy
    overview.america_at_war = postures[PostureBox.UNITED_STATES.value].posture == 0
    overview.france_active = france != NONE and state.areas[france].status == Status.ACTIVE
    axis = allied = conquered = 0
    for country in range(board.num_areas):
        area = state.areas[country]
        active = (area.country == country) & (area.status == Status.ACTIVE)
        axis, allied = axis + (active & (area.faction == AXIS)), allied + (active & (area.faction != AXIS))
        conquered += (area.country == country) & (area.status == Status.CONQUERED)
    overview.axis_countries, overview.allied_countries = axis / 4, allied / 4
    overview.conquered_countries = conquered / 4
    overview.axis_beachhead = state.shores[AXIS].hex != NOWHERE
    overview.western_beachhead = state.shores[WESTERN].hex != NOWHERE
    overview.axis_card_blitz = _card_blitz(tables, state, AXIS)
    overview.western_card_blitz = _card_blitz(tables, state, WESTERN)
    overview.soviet_card_blitz = _card_blitz(tables, state, SOVIET)


@kernel
def write_overview(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    kept: ThreatMaps,
    context: DecisionContext,
    overview: Overview,
) -> None:
    wipe(overview)
    _write_clock(board, state, overview)
    _write_totals(state, overview)
    overview.war_state = state.displays.war / 2
    _write_date(tables, state, overview)
    if board.political:
        _write_displays(state, overview)
        _write_theatres(tables, state, context, overview)
        _write_politics(board, tables, state, overview)
        overview.lead = 1 if context.sites.score > 0 else -1
    overview.strategic_value = context.sites.strategic_value / 8
    overview.score, overview.points_open = context.sites.score / tables.largest / 4, context.sites.points_open
    step = state.agenda.frames[max(state.agenda.depth - 1, 0)].step
    if not (overview.operational_movement or overview.reserve_movement or step == Step.DETACH):
        _write_deployment(board, tables, state, kept, context, overview)
        may_open_turn = step <= Step.COMBINE or step == Step.CONVERT or step == Step.REDUCE
        if overview.before_movement and may_open_turn and step != Step.PLACE_REPLACEMENT and not board.political:
            _write_supply(board, state, scratch, overview)
