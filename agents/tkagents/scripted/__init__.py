"""The agents that follow written rules of thumb. All are deterministic, and compile when they first act.

A released version never changes its choices. A new one is a new module beside it.
"""

import numpy as np
from numpy.typing import NDArray

from tkagents.scripted import greedy, munich_v1
from tkagents.scripted.script import Rater, Script
from tkagents.scripted.supreme import beginner as supreme_beginner
from tkagents.scripted.surrender import beginner
from tkagents.scripted.v2 import ScriptedAgent

__all__ = ["GreedyAgent", "ScriptedAgent"]


class GreedyAgent(Script):
    """Walks toward objectives and attacks at good odds."""

    boldness = munich_v1.GREEDY

    @property
    def rater(self) -> Rater:
        return (greedy.choose,)

    def _surrender_rater(self, *slots: NDArray[np.int64]) -> Rater:
        return (beginner.choose,)

    def _supreme_rater(self) -> Rater:
        return (supreme_beginner.choose,)
