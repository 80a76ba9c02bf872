"""Scenarios without politics, where there is one front and no plan to make: the rows of features say all."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tkagents.scripted.v1.land import rate
from tkagents.scripted.v1.sea import NEVER
from tkagents.scripted.v1.style import Posture, Style
from tkagents.scripted.v2.air import has_battle
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.rules.terms import Step
from tkenv.jit.kernels import Int32s, Int64s, kernel
from tkenv.jit.records import fields_of

NAMES = tuple(fields_of(Posture))
_TABLE = json.loads(Path(__file__).with_suffix(".json").read_text())  # for each name: the Axis, and the Allies
STANDARD = np.array([_TABLE[name] for name in NAMES]).T


@kernel
def _is_useless(step: int, row: Row) -> bool:
    if step == Step.DETACH:
        return row.picks_counter > 0
    in_hex = row.grid_r > 0 and not row.passes
    return (
        in_hex and (step == Step.PLACE_AIR or step == Step.PLACE_MARKER) and not has_battle(row, step != Step.PLACE_AIR)
    )


@kernel
def choose(
    rows: Sequence[Row],
    overviews: Sequence[Overview],
    offsets: Int64s,
    steps: Int32s,
    seats: Int32s,
    picks: Int64s,
    styles: Sequence[Style],
) -> None:
    """There is one style for all the games, or one for each."""
    for game in range(len(picks)):
        style, axis = styles[game % len(styles)], seats[game] == 0
        picks[game], best = offsets[game], 2 * NEVER
        may_pass = offsets[game + 1] > offsets[game] and rows[offsets[game]].passes > 0  # not with a Failure marker
        for index in range(offsets[game], offsets[game + 1]):
            rating = rate(style.offence if axis else style.defence, overviews[game], steps[game], rows[index], axis)
            rating += NEVER / 2 * may_pass * _is_useless(steps[game], rows[index])
            if rating > best:
                picks[game], best = index, rating
