"""The scripted bot at sea: convoys, patrols, strategic warfare and invasions."""

from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.rules.terms import Option, Step
from tkenv.jit.kernels import kernel

NEVER = -1000.0
LEAST_WORTH = 0.3  # of using a support unit, which then spends some turns in the Delay Box
LEAST_INVADERS = 2 / 4


@kernel
def option_of(row: Row) -> int:
    bits = row.option
    return int(bits.bit1 + 2 * bits.bit2 + 4 * bits.bit4 + 8 * bits.bit8 + 16 * bits.bit16 + 32 * bits.bit32)


@kernel
def landing(overview: Overview, row: Row, axis: bool) -> float:
    """Land in force, at a port, where the enemy is weak. The West waits until the Americans have come."""
    if not row.hostile_shore or row.cargo < LEAST_INVADERS or not (axis or overview.uscl > 0.25):
        return NEVER
    return (
        1.5 * min(row.cargo, 1.5)
        + 1.5 * row.shore_port
        - 2 * row.shore_defence
        - 3 * row.threat
        - row.goal_distance / 2
    )


@kernel
def patrol(row: Row) -> float:
    """A support unit in a box: it closes the enemy's ports, escorts troops, or slows the enemy's production."""
    if row.strategic_warfare:
        return 0.5
    return max(row.interdicts, (row.cargo > 0) * (0.25 + row.cargo / 2))


@kernel
def rate_at_sea(overview: Overview, step: int, row: Row, axis: bool) -> float:
    option = option_of(row)
    if step == Step.CONVOY_MODE:
        return 3 * row.supplies if option == Option.SUPPLY else max(row.cargo, 0.01)
    if step == Step.ESCORT:
        return row.interdicts + 0.01 if row.passes else row.cargo
    if row.passes:  # holding one kind of unit back leaves the others to be placed
        return (0.01 if step == Step.PLACE_CONVOY else LEAST_WORTH) + option / 100
    if step == Step.PLACE_CONVOY:
        return max(3 * row.supplies, row.cargo)
    if row.on_station or row.strategic_warfare:
        return patrol(row)
    if row.hostile_shore or step == Step.FACE_BEACHHEAD:
        return landing(overview, row, axis)
    if row.is_fleet or step == Step.PLACE_STRIKE:  # a carrier
        return row.shift_worth + row.targets_covered / 8 - row.on_enemy
    return row.points_taken * (axis or overview.uscl > 0.5)  # a Bomber is spent on a Strategic Hex, late in the war
