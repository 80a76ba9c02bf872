"""Which network plays a scenario, and what a checkpoint refuses to play."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tkagents
import tkenv
from tkagents.checkpoint import Checkpoint
from tkagents.search import SearchAgent
from tkagents.trained import WEIGHTS
from tktraining.trainer import train

MUNICH = "munich-western-guarantee"
RELEASED = Path(__file__).with_name("stored") / "1" / "run"
OTHER_GAME = [(RELEASED, MUNICH), (WEIGHTS / "munich.safetensors", "case-white")]


@pytest.mark.parametrize(("checkpoint", "scenario"), OTHER_GAME)
def test_a_checkpoint_refuses_the_other_game_though_both_have_an_axis(checkpoint, scenario):
    games = tkenv.VectorGame(scenario, 1, seed=0)
    for agent in (tkagents.load(checkpoint), SearchAgent(checkpoint)):
        with pytest.raises(tkenv.AgentError, match="another game"):
            agent.act(games.view(0))
    with pytest.raises(tkenv.AgentError, match="another game"):
        tkagents.load(checkpoint).act_batch(games, np.arange(1))


@pytest.mark.parametrize(("checkpoint", "scenario"), OTHER_GAME)
def test_training_does_not_start_from_the_other_game(checkpoint, scenario, tmp_path):
    with pytest.raises(tkenv.TkError, match="another game"):
        train(scenario, tmp_path / "run", start_from=str(checkpoint), decisions=256, workers=0)


def test_half_a_bot_plays_and_searches_for_its_own_faction_alone(tmp_path):
    whole = Checkpoint.load(WEIGHTS / "barbarossa.safetensors")
    replace(whole, network=replace(whole.network, untrained=("soviet",))).save(path := tmp_path / "half")
    for agent in (tkagents.load(path), SearchAgent(path, rollouts=48)):
        assert agent.factions == ("axis",)
        game = tkenv.Game("barbarossa", 0)
        while game.to_move == "axis":
            game.step(agent.act(game.view()))
        with pytest.raises(tkenv.AgentError, match="no trained policy for 'soviet', only for axis"):
            agent.act(game.view())
