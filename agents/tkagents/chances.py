"""The chance of winning, by the value function of `trained-v2`, and what an agent makes of a decision."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkagents.kernels import Floats
from tkagents.network import AGAINST_FIXED, Layout, Network
from tkagents.shipped import checkpoint_for, has_weights
from tkenv import View


class Judgement(NamedTuple):
    """What `evaluate` gives. A faction that is not to move has no actions."""

    actions: NDArray[np.int64]  # the legal ones, in order
    probabilities: NDArray[np.float64]
    win_chance: float | None  # of the view's faction. None if neither the agent nor its game has a network

    @classmethod
    def of(cls, view: View, weights: Any, network: Network | None = None) -> "Judgement":
        """`weights` are in proportion to the probabilities."""
        actions, weights = np.array(view.legal_actions(), np.int64), np.asarray(weights, np.float64)
        if view.is_over:
            first = (np.sign(view.score) + 1) / 2
        elif (network and network.parts["chance_width"]) or has_weights(view.info.game):
            first = chances_of_winning(view, view.state_features()[None], network)[0]
        else:
            return cls(actions, weights / (weights.sum() or 1), None)
        side = view._rules.sides[view.factions.index(view.faction)]
        return cls(actions, weights / (weights.sum() or 1), float(first if side > 0 else 1 - first))

    @classmethod
    def of_choice(cls, agent: Any, view: View, network: Network | None = None) -> "Judgement":
        """For an agent that has one action in mind."""
        legal = np.array(view.legal_actions())
        return cls.of(view, legal == agent.act(view) if len(legal) else (), network)


def chances_of_winning(source: Any, state_features: Floats, network: Network | None = None) -> Floats:
    """For rows of the state features of a `VectorGame` or a `View`, if the shipped bot plays on in every seat.

    A `network` of your own is asked instead, unless it has no head for this.
    """
    if network is None or not network.parts["chance_width"]:
        network = checkpoint_for(source.info, "trained-v2").network
    return _adapted(network, Layout.of(source, ())).chances(state_features)


def chances_against_a_stranger(source: Any, state_features: Floats) -> Floats:
    """The same if the shipped bot plays one side, which may be either, and one of its fixed rivals the other.

    In a campaign the bot's Allies are far stronger than its Axis, which says little of a game with a person in it.
    """
    network = _adapted(checkpoint_for(source.info, "trained-v2").network, Layout.of(source, ()))
    first, second = (network.chances(state_features, matchup) for matchup in AGAINST_FIXED)
    return (first + second) / 2


@lru_cache(maxsize=8)
def _adapted(network: Network, layout: Layout) -> Network:
    return network.adapted(layout)
