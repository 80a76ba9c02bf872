from types import SimpleNamespace

import pytest

import tkagents
import tkenv
from tkagents import neural
from training.toy import FACTIONS, Best, First, ToyGames


@pytest.fixture
def toy(monkeypatch, tmp_path):
    """Put the toy in the engine's place, with the agents `best` and `first`, and work in an empty folder."""

    def load(name, seed=0):
        return {"best": Best, "first": First}.get(name, lambda: neural.load(name, seed))()

    monkeypatch.setattr(tkenv, "VectorGame", ToyGames, raising=False)
    monkeypatch.setattr(
        tkenv,
        "scenario_info",
        lambda name: SimpleNamespace(factions=FACTIONS, turns=2, is_campaign=False, game="totaler-krieg"),
        raising=False,
    )
    monkeypatch.setattr(tkenv, "warm_up", lambda scenarios: None, raising=False)
    monkeypatch.setattr(tkagents, "load", load, raising=False)
    monkeypatch.setattr("tktraining.trainer.FRESH_DEFAULTS", {})  # no script plays the toy
    monkeypatch.setattr("tkenv.play.snapshots.of_games", ToyGames.games_snapshot)
    monkeypatch.setattr("tkenv.play.snapshots.return_to", ToyGames.return_to)
    monkeypatch.setattr("tktraining.selfplay.rollout.Collector._recorder", lambda *_: None)  # the toy is not compiled
    monkeypatch.chdir(tmp_path)
