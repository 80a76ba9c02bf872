"""`scripted-v1`, the anchor of every rating. Frozen: tests/playthroughs pins its choices."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tkagents.scripted.script import Rater, Script
from tkagents.scripted.v1 import land, politics
from tkagents.scripted.v1.plans import PLANS
from tkagents.scripted.v1.style import STANDARD, pack_styles
from tkenv import Batch, VectorGame, View
from tkenv.engine.decision import Policy
from tkenv.games.totaler_krieg.game import GAME
from tkenv.games.totaler_krieg.view.battles import TotalerKriegView

_IS_POLITICAL = np.array([kind in politics.DECISIONS for kind in GAME.steps.decision_kinds])


class ScriptedAgent(Script):
    """Holds a line, keeps supply, masses armor and air, cuts retreats, garrisons cities and builds armies.

    In a campaign it also selects cards, conducts diplomacy, runs convoys and mounts invasions.
    """

    styles = pack_styles(STANDARD)
    plans = PLANS

    @property
    def rater(self) -> Rater:
        return land.choose, self.styles

    def act(self, view: View) -> int:
        if view.decision_kind in politics.DECISIONS and isinstance(view, TotalerKriegView):
            return politics.decide(view, self.plans)
        return super().act(view)

    act_batch = Script.act_batch  # which plays as the `act` above does

    def act_observed(self, games: VectorGame, which: NDArray[np.int64], batch: Batch) -> NDArray[np.int32]:
        chosen = super().act_observed(games, which, batch)
        for row in _IS_POLITICAL[batch.decision_kind].nonzero()[0] if games.info.game == "totaler-krieg" else ():
            chosen[row] = self.act(games.view(which[row]))
        return chosen

    def compiled_policy(self, games: VectorGame, factions: tuple[str, ...]) -> Policy:
        def ask(which: NDArray[np.int64]) -> NDArray[np.int64]:
            return np.array([self.act(games.view(slot)) for slot in which])

        asks = politics.DECISIONS if games.info.game == "totaler-krieg" else ()
        return replace(super().compiled_policy(games, factions), asks=asks, ask=ask)
