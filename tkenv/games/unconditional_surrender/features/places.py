"""The columns of a place, and of a counter."""

from tkenv.engine.default_features import GRID_SCALE
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.activation import activation_cost
from ..rules.board import Board, distance, is_leg
from ..rules.cities import sets_off
from ..rules.lands import FRANCE, ITALY, USA, USSR
from ..rules.marching import attack_cost, is_target
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.pieces import has_room, in_ezoc
from ..rules.state import State
from ..rules.terms import AXIS, BOMBER, CONVOY, FIGHTER, GROUND, SPENT, WARSHIP, Kind, Occasion, Status
from ..rules.territory import foes_of, owner_of, serves, weather_for
from ..rules.waters import is_friendly_port
from .camps import BEYOND, Camps, away_from, lanes, menace_range, quality_here
from .fights import prospect_across
from .rows import Row
from .survey import OUT_OF_REACH, Survey, is_opponent, opponents_of, worth_of
from .tables import FeatureTables

CAPITAL_RANGE = 10.5 / 20  # an enemy army further away than this cannot walk in next turn


@kernel
def write_counter(board: Board, state: State, survey: Survey, camps: Camps, unit: int, row: Row) -> None:
    model, counter = board.prints[unit], state.counters[unit]
    row.identity_kind, row.is_army = (1 + model.kind) / IDENTITIES, model.slot == GROUND
    row.is_fighter, row.is_bomber = model.slot == FIGHTER, model.slot == BOMBER
    row.is_convoy, row.is_warship = model.slot == CONVOY, model.slot == WARSHIP
    row.is_marker, row.is_minor = model.slot == NONE or model.fleeting, model.nation > USSR or model.nation == ITALY
    row.reduced, row.sorties, row.fortified = counter.reduced, counter.sorties / SPENT, counter.fortified
    row.short_of_supply, row.cost = counter.supply / 2, model.cost / 5
    row.funds = 2.0 if model.nation == USA else state.countries[model.nation].production / 20
    row.arrears = 0.0 if model.nation == USA else min(camps.arrears.of[model.nation] / 20, 2.0)
    row.stranded = counter.place < NOWHERE and survey.outlooks[camps.faction].nearness.at[counter.place] == 0
    row.quality = row.is_mobile = row.is_garrison = 0
    if model.slot == GROUND:
        row.quality, row.is_mobile = quality_here(board, state, unit) / 4, not is_leg(board, unit)
        row.is_garrison, row.cost = model.kind == Kind.GARRISON, activation_cost(board, unit) / 5


@kernel
def _write_armies(camps: Camps, q: int, r: int, mass: int, row: Row) -> None:
    enemies, friends, wards = camps.enemies, camps.friends, camps.wards
    nearest = gap = ward = BEYOND
    threat = balance = targets = adjacent = near = planes = 0
    for index in range(lanes(enemies)):
        away, strength = away_from(enemies, index, q, r), enemies.strength[index]
        overland = away if enemies.mass[index] == mass else BEYOND
        nearest, gap = min(nearest, overland if strength else BEYOND), min(gap, overland + enemies.offset[index])
        threat, balance = threat + (strength if overland <= 3 else 0), balance + (strength if overland <= 8 else 0)
        targets += enemies.engaged[index] if away <= 5 else 0
    for index in range(lanes(friends)):
        away = away_from(friends, index, q, r)
        adjacent, near = adjacent + (away == 1), near + (away <= 2)
        balance -= friends.strength[index] if away <= 8 else 0
    for index in range(wards.count):
        ward = min(ward, away_from(wards, index, q, r) + wards.offset[index] if wards.mass[index] == mass else BEYOND)
    for index in range(camps.planes.count):
        planes += away_from(camps.planes, index, q, r) <= 5
    row.enemy_distance, row.gap_distance, row.ward_distance = nearest / 20, gap / 20, ward / 20
    row.threat, row.imbalance, row.targets_in_range = threat / 16, balance / 32, targets / 6
    row.friends_adjacent, row.friends_near, row.planes_near = adjacent / 3, near / 6, planes / 3


@kernel
def _write_contact(
    board: Board, tables: FeatureTables, state: State, faction: int, unit: int, hex_: int, points: int, row: Row
) -> None:
    ways = 0
    for edge in board.hexes[hex_].sides:
        cell = state.cells[edge.to]
        if edge.open and cell.army & opponents_of(faction):
            if is_target(board, state, unit, edge.to) and attack_cost(board, state, faction, edge) <= points:
                row.prospect = max(row.prospect, prospect_across(board, tables, state, faction, unit, hex_, edge))
        elif edge.open:
            friendly = cell.works >> faction & 1 or (cell.army >> faction & 1 and cell.units[GROUND] != unit)
            ways += friendly or (cell.zones | cell.works) & foes_of(faction) == 0
    row.ways_back = min(ways, 3) / 3


@kernel
def _port_distance(board: Board, state: State, survey: Survey, faction: int, unit: int, hex_: int) -> int:
    """One with a convoy counts as nearer."""
    found = 20
    for index in range(board.num_ports):
        port = board.ports[index]
        if (
            survey.masses.at[port] == survey.masses.at[hex_]
            and state.cells[port].city == faction
            and has_room(board, state, unit, port)
        ):
            found = min(found, distance(board, hex_, port) + 2 * (state.cells[port].units[CONVOY] == NONE))
    return found


@kernel
def write_place(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, unit: int, hex_: int, row: Row
) -> None:
    """For a unit that is or would be there, or NONE. The row has that unit's columns and its `points_left`."""
    faction, site, cell, outlook = camps.faction, board.hexes[hex_], state.cells[hex_], survey.outlooks[camps.faction]
    if hex_ >= NUM_HEXES:
        row.goal_distance = OUT_OF_REACH / 20
        row.ward_distance = row.enemy_distance = row.gap_distance = row.capital_distance = 2
        row.supplied = row.ways_back = 1
        row.is_port = hex_ < NOWHERE
        return
    row.grid_q, row.grid_r = site.q / GRID_SCALE, (site.r + 1) / GRID_SCALE
    _write_armies(camps, site.q, site.r, survey.masses.at[hex_], row)
    row.goal_distance = (OUT_OF_REACH - (outlook.ways if camps.marching else outlook.nearness).at[hex_]) / 20
    row.barring = outlook.barring.at[hex_] * camps.posting / 4
    row.capital_distance = min(distance(board, hex_, camps.capital) / 40, 2.0)
    row.in_ezoc, row.cover, row.supplied = in_ezoc(state, faction, hex_), site.rough, outlook.supply.at[hex_] / 2
    row.bad_weather, row.overruns = (
        weather_for(board, state, faction, hex_) / 2,
        cell.craft & opponents_of(faction) != 0,
    )
    row.against_ally = (cell.works | cell.craft) & foes_of(faction) & ~opponents_of(faction) != 0
    row.provokes = faction == AXIS and (
        sets_off(board, state, Occasion.WEST_INVADED, hex_) or sets_off(board, state, Occasion.EAST_INVADED, hex_)
    )
    row.has_fort = cell.fort != NONE and unit != NONE and board.prints[cell.fort].nation == board.prints[unit].nation
    row.is_port, row.ways_back = is_friendly_port(state, faction, hex_), 1
    if site.city != NONE:
        worth, row.cover = worth_of(board, state, hex_) / 4, 1
        row.prize = worth * is_opponent(faction, cell.city)
        row.guarding = (
            worth
            * (cell.city == faction)
            * max(0.0, min(1.0, (menace_range(round(4 * worth)) + 1 - 20 * row.enemy_distance) / 5))
        )
        nation = owner_of(board, state, hex_)
        ours = board.nations[nation].capital == hex_ and cell.city == faction and serves(state, nation, faction)
        late = state.countries[FRANCE].status == Status.CONQUERED or not state.world.pact
        beset = board.politics and nation <= ITALY and late and not row.is_mobile  # by raids and landings
        if ours and row.is_army and (beset or row.enemy_distance < CAPITAL_RANGE):
            row.keeps_capital = 1.0 if nation <= USSR else 0.5
    if row.is_army and unit != NONE:
        if row.enemy_distance < 2.5 / 20:
            _write_contact(board, tables, state, faction, unit, hex_, round(10 * row.points_left), row)
        if row.stranded or row.is_garrison:
            row.port_distance = _port_distance(board, state, survey, faction, unit, hex_) / 10


@kernel
def compare(row: Row, start: Row) -> None:
    """With the place that the unit is in."""
    row.goal_approach = max(-2.0, min(2.0, 5 * (start.goal_distance - row.goal_distance)))
    row.ward_approach = max(-2.0, min(2.0, 5 * (start.ward_distance - row.ward_distance)))
    row.enemy_approach = max(-2.0, min(2.0, 5 * (start.enemy_distance - row.enemy_distance)))
    row.gap_approach = max(-2.0, min(2.0, 5 * (start.gap_distance - row.gap_distance)))
    row.capital_approach = max(-2.0, min(2.0, 10 * (start.capital_distance - row.capital_distance)))
    row.port_approach = max(-2.0, min(2.0, 2.5 * (start.port_distance - row.port_distance)))
