"""A feature and a potential of your own. They work in any game.

tk train case-white --set features=examples/own_parts.py:extra --set reward.function=examples/own_parts.py:potential
"""

from typing import Any

import numpy as np

from tkenv import Batch


def extra(batch: Batch) -> dict[str, Any]:
    """How many of the mover's units stand in the hex that each action picks."""
    ours = batch.unit_feature("ours") > 0
    stacks = np.zeros((len(batch.to_move), 1 + max(batch.unit_cells.max(initial=0), batch.action_cells.max(initial=0))))
    np.add.at(stacks, (batch.unit_games[ours], batch.unit_cells[ours]), 1)
    return {"own_units_there": np.where(batch.action_cells >= 0, stacks[batch.action_games, batch.action_cells] / 3, 0)}


def potential(batch: Batch) -> Any:
    """The first faction's lead in units. Those are seen by the faction to move, so the sign turns for the others."""
    lead = np.bincount(batch.unit_games, batch.unit_feature("ours") - batch.unit_feature("hostile"), len(batch.to_move))
    return 0.02 * np.where(batch.to_move == 0, lead, -lead)
