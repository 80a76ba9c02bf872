"""A network's leanings by name: for each faction and kind of decision, what a feature adds to an action's logit."""

from collections.abc import Mapping, Sequence

import numpy as np

from tkagents.network import Network
from tkenv.errors import AgentError
from tkenv.files import unknown

Leanings = Mapping[str, Mapping[str, Mapping[str, float]]]


def named(network: Network) -> Leanings:
    """Those that are not zero, to three digits."""
    layout, found = network.layout, dict[str, dict[str, dict[str, float]]]()
    for faction, kind, feature in np.argwhere(network.leanings).tolist():
        features = found.setdefault(layout.factions[faction], {}).setdefault(layout.decision_kinds[kind], {})
        features[layout.features[feature]] = float(f"{network.leanings[faction, kind, feature]:.3g}")
    return found


def leaning(network: Network, leanings: Leanings) -> Network:
    """The network with these added to its own."""
    layout = network.layout
    table = network.grown(0, leanings=1).leanings.copy()
    for faction, kinds in leanings.items():
        for kind, features in kinds.items():
            row = table[_place("faction", faction, layout.factions)]
            columns = [_place("feature", name, layout.features) for name in features]
            row[_place("kind of decision", kind, layout.decision_kinds), columns] += list(features.values())
    return network.with_leanings(table)


def gained(network: Network, start: Network) -> Leanings:
    """The leanings that a network has beyond those of the one that it was tuned from."""
    own = start.adapted(network.layout).grown(0, leanings=1).leanings
    return named(network.with_leanings(network.leanings - own))


def _place(what: str, name: str, known: Sequence[str]) -> int:
    if name not in known:
        raise AgentError(unknown(what, name, known))
    return known.index(name)
