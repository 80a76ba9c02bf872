"""A rollout played inside the kernel is the one that stepping all the games together gives."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
import tomli_w

import tkenv
from campaigns import shortened
from tkagents.network import Layout, Network
from tktraining.config import make_config
from tktraining.selfplay import recorder
from tktraining.selfplay.rollout import Collector

BRIEF = "brief.toml"  # a campaign of two turns, so that games end
TAUGHT = {"teacher": {"agent": "scripted-v1"}}
SPECIALISTS = [
    {"agent": "scripted-v2", "factions": ["axis"], "kinds": ["attack", "choose card", "detach"]},
    {"agent": "trained-v1", "factions": ["western"], "kinds": ["move", "choose card"]},
]


def rollouts(scenario, settings, advised, steps, plain):
    config = make_config({"scenarios": [scenario], "rollout": {"max_actions": 5}}, settings)
    games = tkenv.VectorGame(scenario, 1, seed=0)
    network = Network.fresh(Layout.of(games, games.factions), 32, 16, seed=0, identities=1024, region_width=8)
    if advised:
        network = dataclasses.replace(network, adviser="scripted-v1", advised=games.political_kinds)
    collector = Collector(config, 0, 3, games.factions, np.random.default_rng(0))
    assert collector._recorder(network, len(games.factions)) is not None
    if plain:
        collector._recorder = lambda *_: None
    return [dataclasses.asdict(collector.collect(network, steps, 0.5)) for _ in range(2)]


@pytest.mark.parametrize(
    ("scenario", "settings", "advised"),
    [
        ("case-white", {}, False),
        (BRIEF, {"reward": {"radius": 2, "costs": {"undoes": 1}}}, False),
        ("munich-little-entente", TAUGHT, False),
        ("campaign-1939", TAUGHT, True),
        ("campaign-1939", {"teacher": {"specialists": SPECIALISTS}}, False),
        ("campaign-1939", {"faction": "western", "opponents": ["scripted"]}, True),
    ],
)
def test_the_compiled_rollout_is_the_plain_one(scenario, settings, advised, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path(BRIEF).write_text(tomli_w.dumps(shortened("campaign-1939", "Sept-Oct 1939")))
    monkeypatch.setattr(recorder, "ROWS_IN_A_STRETCH", 1500)  # several stretches
    compiled, plain = (rollouts(scenario, settings, advised, 300, plain) for plain in (False, True))
    assert all(rollout["decisions"] for rollout in plain)
    assert scenario not in ("case-white", BRIEF) or any(rollout["results"] for rollout in plain)
    np.testing.assert_equal(compiled, plain)
