"""A network's leanings by name: for each faction and kind of decision, what a feature adds to an action's logit."""

from collections.abc import Mapping

import numpy as np

from tkagents.network import Network

Leanings = Mapping[str, Mapping[str, Mapping[str, float]]]


def named(network: Network) -> Leanings:
    """Those that are not zero, to three digits."""
    layout, found = network.layout, dict[str, dict[str, dict[str, float]]]()
    for faction, kind, feature in np.argwhere(network.leanings).tolist():
        features = found.setdefault(layout.factions[faction], {}).setdefault(layout.decision_kinds[kind], {})
        features[layout.features[feature]] = float(f"{network.leanings[faction, kind, feature]:.3g}")
    return found


def leaning(network: Network, leanings: Leanings) -> Network:
    """The network with these in place of its own. It must know every name."""
    layout = network.layout
    table = np.zeros((len(layout.factions), len(layout.decision_kinds), len(layout.features)), np.float32)
    for faction, kinds in leanings.items():
        for kind, features in kinds.items():
            row = table[layout.factions.index(faction), layout.decision_kinds.index(kind)]
            row[list(map(layout.features.index, features))] = list(features.values())
    return network.with_leanings(table)
