"""Which network plays a scenario, and what a checkpoint refuses to play."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tomli_w

import tkagents
import tkenv
from campaigns import shortened
from skirmish import SKIRMISH
from tkagents.checkpoint import Checkpoint
from tkagents.search import SearchAgent
from tkagents.shipped import WEIGHTS
from tkagents.trained import weights_for
from tkenv.catalogue.scenarios import shipped_files
from tkenv.files import read_toml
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


def network_of(scenario):
    return weights_for(tkenv.scenario_info(scenario), "trained-v1").stem


@pytest.mark.parametrize("name", ["barbarossa", "case-white", "fall-of-france"])
def test_a_variant_a_copy_and_a_save_keep_the_network_of_their_original(name, tmp_path):
    data = read_toml(shipped_files()[name]) | {"name": "mine"}
    (tmp_path / "renamed.toml").write_text(tomli_w.dumps(data))
    tkenv.Game({"extends": name}, 0).save(tmp_path / "a.tkgame")
    on_map = [unit for unit in data["units"] if "at" in unit]
    fewer = data | {"units": [unit for unit in data["units"] if unit not in on_map[::2]]}
    for scenario in (name, {"extends": name, "victory": {"par": 0.5}}, tmp_path / "renamed.toml", fewer):
        assert network_of(scenario) == name
    assert weights_for(tkenv.Game.load(tmp_path / "a.tkgame").view().info, "trained-v1").stem == name


def test_a_name_alone_chooses_no_network():
    assert network_of(SKIRMISH | {"name": "barbarossa"}) == network_of("skirmish-large-test-0") == "battles"
    assert network_of({"extends": "case-white", "name": "barbarossa"}) == "case-white"
    assert network_of({"extends": MUNICH, "name": "barbarossa"}) == "munich"


def test_a_campaign_of_any_length_gets_the_network_that_knows_cards():
    assert network_of("fire-in-the-east") == network_of(shortened("campaign-1937", "Aug-Sept 1937")) == "campaigns"


def test_a_variant_with_another_faction_gets_a_network_that_can_play_it():
    finland_changes_sides = {"extends": "barbarossa", "countries": {"Finland": "western"}}
    assert "western" in tkenv.scenario_info(finland_changes_sides).factions
    assert network_of(finland_changes_sides) == "battles"


@pytest.mark.parametrize("make", [lambda: tkagents.load("trained"), lambda: SearchAgent(rollouts=32)])
def test_a_variant_that_changes_nothing_is_played_move_for_move_alike(make):
    ends = []
    for scenario in ("case-white", {"extends": "case-white"}):
        game, agent = tkenv.Game(scenario, 0), make()
        for _ in range(40):
            game.step(agent.act(game.view()))
        ends.append(game.digest())
    assert ends[0] == ends[1]
