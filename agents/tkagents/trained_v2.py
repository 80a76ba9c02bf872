"""`trained-v2`: it plays its best action, but draws any first cards by lot."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tkagents.kernels import Ints
from tkagents.trained import TrainedAgent
from tkenv import VectorGame, View
from tkenv.engine.decision import Policy
from tkenv.engine.seeds import agent_seed, checked_seed

CARD = "choose card"
OPENING = 10  # game turns, in which four cards are selected
SECOND_BEST = 0.3  # the chance that it selects that card


def has_cards(source: VectorGame | View) -> bool:
    """Whether it is a campaign in which the factions select cards."""
    return source.info.is_campaign and CARD in source.decision_kinds


class TrainedV2Agent(TrainedAgent):
    """The lot follows from the seed that `reset` gives a faction, or failing that from `seed`.

    In a batch each game draws as if `reset` had been called.
    """

    version = "trained-v2"
    shuns = "undoes"

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        self._seed, self._seeds = checked_seed(seed), dict[str, int]()

    def reset(self, faction: str, seed: int) -> None:
        self._seeds[faction] = seed

    def act(self, view: View) -> int:
        if view.decision_kind != CARD:
            return super().act(view)
        return self._card(view, self._seeds.get(view.faction, agent_seed(self._seed, view.faction)))

    def ranking(self, view: View) -> list[int]:
        ranked = super().ranking(view)
        return [*dict.fromkeys([self.act(view), *ranked])] if view.decision_kind == CARD else ranked

    def act_batch(self, games: VectorGame, which: Ints) -> Ints:
        return self.act_observed(games, which, games.observe(features=True, which=which))

    def act_observed(self, games: VectorGame, which: Ints, batch: Any) -> Ints:
        actions = super().act_observed(games, which, batch)
        if has_cards(games) and (cards := batch.decision_kind == games.decision_kinds.index(CARD)).any():
            actions[cards] = self._cards(games, np.asarray(which)[cards])
        return actions

    def compiled_policy(self, games: VectorGame, factions: tuple[str, ...]) -> Policy | None:
        policy = super().compiled_policy(games, factions)
        return policy and replace(policy, asks=(CARD,), ask=partial(self._cards, games), obeys=True)

    def _cards(self, games: VectorGame, which: Ints) -> Ints:
        views = zip(map(games.view, which.tolist()), games.seeds[which].tolist(), strict=True)
        return np.array([self._card(view, agent_seed(seed, view.faction)) for view, seed in views])

    def _card(self, view: View, seed: int) -> int:
        """A card that starts an offensive or a war is played when it is due, so it is neither put off nor drawn."""
        batch, network = view.features(), self.policy_for(view.info).network_for(view, (view.faction,))
        logits = network.logits(batch, np.zeros(1, np.int64))
        blitz, escalates = (
            batch.features[:, view.feature_names.index(f"card_{each}")] for each in ("blitz", "escalates")
        )
        timely = blitz + escalates > 0
        if view.faction_turn >= OPENING * len(view.info.factions) or timely[logits.argmax()]:
            return int(batch.actions[logits.argmax()])
        best = np.flatnonzero(~timely)[np.argsort(-logits[~timely], kind="stable")[:2]]
        varies = np.random.default_rng([seed, view.faction_turn]).random() < SECOND_BEST
        return int(batch.actions[best[-1] if varies else best[0]])
