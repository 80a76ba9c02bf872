"""The columns that any game with prizes can have, in a row record that has fields of these names."""

from tkenv.engine.actions import ActionSpace
from tkenv.engine.default_features import GRID_SCALE
from tkenv.engine.loops import Row, State
from tkenv.engine.prizes.bearings import LANES, Spots
from tkenv.engine.prizes.tables import Prizes
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import Int32s
from tkenv.jit.memory import prefetch
from tkenv.jit.templates import Hook, Specialiser


def bearing_kernels(game: Specialiser, space: ActionSpace) -> tuple[Hook, ...]:
    first_unit, first_hex = space.first("unit"), space.first("hex")

    @game.kernel
    def list_spots(state: State, spots: Spots, origin: int, actions: Int32s) -> int:
        """`origin` is where the decision's unit is. Returns the first of all their places."""
        first = spots.hexes[len(actions)] = origin
        for index in range(len(actions)):
            action, hex_ = int(actions[index]), origin
            if action >= first_unit:
                hex_ = action - first_hex if action >= first_hex else state.counters[action - first_unit].place
            spots.hexes[index], first = hex_, min(first, hex_)
            prefetch(state.cells[hex_], 0)
        return first

    @game.kernel
    def locate(prizes: Prizes, hex_: int, row: Row) -> None:
        row.grid_q, row.grid_r = prizes.q[hex_] / GRID_SCALE, (prizes.r[hex_] + 1) / GRID_SCALE

    @game.kernel
    def write_bearings(prizes: Prizes, spots: Spots, spot: int, row: Row) -> None:
        """Distances and pulls, before `compare` makes them relative to where the counter is."""
        block, lane, hex_, wards = spots.blocks[spot // LANES], spot % LANES, spots.hexes[spot], spots.close_wards
        row.enemy_distance, row.goal_distance = block.nearest[lane] / 8, block.goal_distance[lane]
        row.goal_pull, row.home_pull = block.goal_pull[lane], block.home_pull[lane]
        while wards:
            prize, wards = lowest_bit(wards), wards & wards - 1
            away = prizes.distances[hex_].to[prize]
            if away <= 1:
                row.points_guarded += spots.weights.wards[prize] / 5 * (away == 0)
                row.points_shielded += spots.weights.wards[prize] / 5 * (away == 1)
        locate(prizes, hex_, row)

    @game.kernel
    def compare(row: Row, start: Row) -> None:
        row.approach = 2 * (start.enemy_distance - row.enemy_distance)
        row.goal_approach = 3 * (start.goal_distance - row.goal_distance)
        row.goal_pull, row.home_pull = row.goal_pull - start.goal_pull, row.home_pull - start.home_pull

    return list_spots, locate, write_bearings, compare
