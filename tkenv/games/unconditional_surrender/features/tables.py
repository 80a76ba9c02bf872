"""What the features need of a scenario, worked out once."""

from typing import Annotated, Any

import numpy as np

from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, Record, array, dtype_of, record

from ..rules.board import HIGHEST, Board
from ..rules.modifiers import MOST
from ..rules.terms import NUM_RESULTS

HALVINGS = 4  # more than three make no difference worth telling
STANCES = (2 * MOST + 1) * HALVINGS


@record
class Chances(Record):
    of: Annotated[list[float], array(F32, NUM_RESULTS)]


@record
class FeatureTables(Record):
    odds: Annotated[list[Chances], array(Chances, STANCES * STANCES)]  # by the attacker's stance, and the defender's


@kernel
def stance(total: int, halvings: int) -> int:
    """A side's modifiers as one number."""
    return (max(-MOST, min(MOST, total)) + MOST) * HALVINGS + min(halvings, HALVINGS - 1)


def make_tables(board: Board) -> FeatureTables:
    tables: Any = FeatureTables()
    totals, halvings = np.divmod(np.arange(STANCES), HALVINGS)
    values = np.ceil((np.arange(1, 7) + totals[:, None] - MOST) / 2.0 ** halvings[:, None]).clip(1, HIGHEST).astype(int)
    spread = (values[:, :, None] == np.arange(1, HIGHEST + 1)).mean(axis=1)
    results = np.eye(NUM_RESULTS)[np.reshape(board.charts.results[:], (HIGHEST, HIGHEST))]
    odds = np.einsum("ax,dy,yxr->adr", spread, spread, results, optimize=True)
    np.frombuffer(tables, dtype_of(FeatureTables))[0]["odds"]["of"] = odds.reshape(-1, NUM_RESULTS)
    found: FeatureTables = tables
    return found
