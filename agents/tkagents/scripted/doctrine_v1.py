"""A scripted agent that is given by a table of weights and an order of cards."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tkagents.scripted.script import Rater
from tkagents.scripted.temper_v1 import Doctrine, Temper, choose
from tkagents.scripted.v1 import ScriptedAgent
from tkagents.scripted.v1.style import WEIGHTS, Posture
from tkenv.jit.records import dtype_of, fields_of

# Columns of the combat table, as `Row.column` gives them.
ONE_TO_TWO, THREE_TO_TWO, TWO_TO_ONE, THREE_TO_ONE = 1 / 8, 3 / 8, 4 / 8, 5 / 8


def pack_doctrines(weights: Mapping[str, tuple[float, float]]) -> Any:
    """The doctrine on the offence and that on the defence. A weight that is not given is that of `scripted-v1`."""
    table = np.array([(WEIGHTS | dict(weights))[name] for name in (*fields_of(Posture), *fields_of(Temper))])
    return np.ascontiguousarray(table.T, np.float32).reshape(-1).view(dtype_of(Doctrine))


class DoctrineAgent(ScriptedAgent):
    doctrines: Any

    @property
    def rater(self) -> Rater:
        return choose, self.doctrines
