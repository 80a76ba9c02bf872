"""The agents that follow written rules of thumb. All are deterministic, and compile when they first act.

A released version never changes its choices. A new one is a new module beside it.
"""

import numpy as np
from numpy.typing import NDArray

from tkagents.scripted import greedy, munich_v1
from tkagents.scripted.script import Script, best_rated
from tkagents.scripted.v1 import ScriptedAgent
from tkenv import Batch

__all__ = ["GreedyAgent", "ScriptedAgent"]


class GreedyAgent(Script):
    """Walks toward objectives and attacks at good odds."""

    boldness = munich_v1.GREEDY

    def choose(self, batch: Batch) -> NDArray[np.int32]:
        return best_rated(batch, greedy.choose)
