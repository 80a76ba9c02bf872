"""The one secret besides the dice: the attacker's Will Commit marker, until the defender has chosen too (5.1)."""

from typing import Any

import numpy as np

from .state import State


def conceal(rules: Any, state: State, faction: int) -> None:
    for force in (force for battle in state.battles for force in battle.forces):
        force.commits &= not force.sealed or force.faction == faction


def determinize(rules: Any, state: State, seed: int) -> None:
    """For the faction to move, which has not yet made its own choice."""
    for force in (force for battle in state.battles for force in battle.forces if force.sealed):
        force.commits = bool(np.random.default_rng(seed).integers(2))
