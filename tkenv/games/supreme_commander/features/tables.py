"""What the Combat Results Table can be expected to do, worked out once for a scenario."""

from typing import Annotated, Any

import numpy as np

from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, Record, array, dtype_of, record

from ..rules.board import COLUMNS, WIDEST, Board
from ..rules.terms import DIE

MOST_STEPS, MOST_MODIFIER = 8, 4
MODIFIERS = 2 * MOST_MODIFIER + 1


@record
class Odds(Record):
    """Of one column and modifier. The lists are by the defender's steps."""

    self_harm: F32
    harms: Annotated[list[float], array(F32, MOST_STEPS + 1)]
    clears: Annotated[list[float], array(F32, MOST_STEPS + 1)]  # the chance of losing them all


@record
class FeatureTables(Record):
    odds: Annotated[list[Odds], array(Odds, COLUMNS * MODIFIERS)]


@kernel
def odds_index(column: int, modifier: int) -> int:
    shift = max(-MOST_MODIFIER, min(MOST_MODIFIER, modifier)) + MOST_MODIFIER
    return (max(-WIDEST, min(WIDEST, column)) + WIDEST) * MODIFIERS + shift


def make_tables(board: Board) -> FeatureTables:
    tables: Any = FeatureTables()
    rolls = (np.arange(DIE) + np.arange(-MOST_MODIFIER, MOST_MODIFIER + 1)[:, None]).clip(0, DIE - 1)
    ours, theirs = (
        np.reshape(table.cells[:], (DIE, COLUMNS))[rolls].transpose(2, 0, 1).reshape(-1, DIE)
        for table in (board.charts.attacker_losses, board.charts.defender_losses)
    )
    odds, steps = np.frombuffer(tables, dtype_of(FeatureTables))[0]["odds"], np.arange(MOST_STEPS + 1)
    odds["self_harm"] = ours.mean(axis=1)
    odds["harms"], odds["clears"] = np.minimum(theirs[..., None], steps).mean(1), (theirs[..., None] >= steps).mean(1)
    found: FeatureTables = tables
    return found
