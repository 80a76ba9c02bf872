"""The first faction's chance of winning, by the value function of `trained-v2`."""

from functools import lru_cache
from typing import Any

from tkagents.kernels import Floats
from tkagents.network import AGAINST_FIXED, Layout, Network
from tkagents.trained import checkpoint_for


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
