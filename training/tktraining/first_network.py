"""The network that a run starts with: fresh, loaded or grown, and with the user's code."""

from dataclasses import replace

import numpy as np

import tkagents
import tkenv
from tkagents.checkpoint import Checkpoint
from tkagents.network import Layout, Network, Own
from tkagents.own_code import OwnCode
from tkagents.shipped import checkpoint_for, specialists, tuned_on
from tkenv.jit.columns import IDENTITIES
from tktraining.config import ConfigError, TrainConfig

REHEARSED_GAMES = 4


def start_of(config: TrainConfig) -> Checkpoint | None:
    """`trained` is a specialist only for a run that plays nothing else, since a specialist has forgotten the rest."""
    if config.start_from is None:
        return None
    scenarios = list(config.scenarios)
    if tkagents.versioned_name(config.start_from) == "trained-v2":
        scenarios.sort(key=_has_specialist)
    return checkpoint_named(config.start_from, scenarios[0])


def _has_specialist(scenario: str) -> bool:
    return tuned_on(info := tkenv.scenario_info(scenario)) in specialists(info.game)


def checkpoint_named(name: str, scenario: str) -> Checkpoint:
    if tkagents.versioned_name(name) in ("trained-v1", "trained-v2"):
        return checkpoint_for(tkenv.scenario_info(scenario), name)
    return Checkpoint.load(name)


def first_network(config: TrainConfig, factions: tuple[str, ...], start: Network | None, resumed: bool) -> Network:
    """Whatever the user's code would raise at the first decision or update, it raises here."""
    games = tkenv.VectorGame(config.scenarios[0], REHEARSED_GAMES, seed=0, games_per_map=REHEARSED_GAMES)
    code = OwnCode(*config.own_code)
    own = None
    if any(config.own_code):
        code.potentials(batch := code.observe(games))
        own = code.describe(batch)
    own = _own_after(start.own if start else None, own, resumed)
    layout, sizes = Layout.of(games, factions, own), config.network
    if start is None:
        fresh = Network.fresh(layout, sizes.width, sizes.value_width, config.seed, sizes.encoder_width)
    else:
        fresh = Network.fresh(layout, *start.widths, config.seed, **start.parts)
    if own and code.model:
        batch = code.extended(batch, own.added)
        fresh = replace(fresh, arrays=fresh.arrays | code.model.fresh(own, batch, len(factions), config.seed))
    network = replace(_merged(start, fresh) if start else fresh, own=own)
    if code.model:
        if network.encoder_width:
            raise ConfigError("a model of your own cannot start from a network that has an encoder")
        network = network if start and start.has_own_model else replace(network, untrained=factions)
        code.model.rehearse(network, batch)
    network = network.grown(config.seed, **_sizes_wanted(config, network, resumed))
    return network if resumed else _flattened(network, config)


def _flattened(network: Network, config: TrainConfig) -> Network:
    """The policies that the run trains still prefer the same actions, but by less."""
    arrays = dict(network.arrays)
    for name in ("policy.head", "policy.kind_head", "policy.leanings"):
        arrays[name] = arrays[name].copy()
        arrays[name][[config.faction in (None, each) for each in network.layout.factions]] /= config.network.temperature
    return replace(network, arrays=arrays)


def _own_after(old: Own | None, new: Own | None, resumed: bool) -> Own | None:
    """A run may add code to the checkpoint that it starts from, but can drop none."""
    for part in ("model", "features"):
        before, now = getattr(old, part, None), getattr(new, part, None)
        if before and not now:
            raise ConfigError(f"the first weights were trained with {before}, so name that code as `{part}`")
        if resumed and now and not before:
            raise ConfigError(f"a run cannot gain its own {part} as it resumes; start another from it with start_from")
    if old and new and old.model:
        return new.model_copy(update={"inputs": old.inputs})
    return new


def _merged(start: Network, fresh: Network) -> Network:
    """The weights of `start`, with fresh ones for any faction or model that it lacks."""
    network, known = start.adapted(fresh.layout), len(start.layout.factions)  # they come first
    arrays = dict(network.arrays if start.has_own_model else fresh.arrays | network.arrays)
    for name, array in network.arrays.items():
        if name.startswith("policy") and name in fresh.arrays and array.shape == fresh.arrays[name].shape:
            arrays[name] = np.concatenate([array[:known], fresh.arrays[name][known:]])
    return replace(network, arrays=arrays)


def _sizes_wanted(config: TrainConfig, network: Network, resumed: bool) -> dict[str, int]:
    """A network gains the parts that the run can train, and any widths that a new run's config states."""
    stated = {"width", "value_width"} & (set() if resumed else config.network.model_fields_set)
    sizes = {name: getattr(config.network, name) for name in stated}
    sizes["chance_width"] = heads = max(network.widths[1], sizes.get("value_width", 0))
    if any(tkenv.scenario_info(scenario).is_campaign for scenario in config.scenarios):
        sizes["identities"] = IDENTITIES
        sizes["region_width"] = heads if config.reward.radius else 0
    return sizes
