import runpy
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import tkenv

EXAMPLE = Path(__file__).parents[2] / "examples" / "maskable_ppo.py"


@pytest.fixture
def example(monkeypatch, tmp_path):
    monkeypatch.setenv("SB3_LOGDIR", str(tmp_path))
    torch.set_num_threads(1)
    return runpy.run_path(str(EXAMPLE))


def test_a_slot_shows_and_plays_one_legal_action_and_a_masked_one_is_refused(example):
    env, generator = example["Slots"]("case-white", shaping=0), np.random.default_rng(0)
    slots, lengths, over = example["SLOTS"], set(), False
    seen, _ = env.reset(seed=0)
    while not over:
        legal = env.unwrapped.game.view().features()
        by_action = dict(zip(legal.actions, legal.features, strict=True))
        count = env.action_masks().sum()
        assert count == len(set(env.offered)) == min(len(by_action), slots)
        rows = seen[example["CONTEXT"] :].reshape(slots, -1)
        assert np.array_equal(rows[:count, : legal.features.shape[1]], [by_action[each] for each in env.offered])
        if count < slots:
            with pytest.raises(IndexError):
                env.step(count)
        lengths.add(len(by_action))
        seen, _, over, _, _ = env.step(generator.integers(count))
    assert min(lengths) < slots < max(lengths)


@pytest.mark.slow
def test_the_example_learns(example):
    """An illegal action would raise. Random play takes no city, and so earns -1 in nearly every game."""
    model = example["train"]("case-white", steps=80_000, seed=0)
    untrained = example["train"]("case-white", steps=0, seed=0).policy.mlp_extractor.state_dict()
    for name, weights in model.policy.mlp_extractor.state_dict().items():
        assert weights.isfinite().all()
        assert name == "head.bias" or not torch.equal(weights, untrained[name]), name  # a softmax ignores that one
    earned = [game["r"] for game in model.ep_info_buffer]
    assert len(earned) >= 50
    assert np.mean(earned[-25:]) > np.mean(earned[:25]) + 0.1


def test_the_command_reports_its_games_against_random(example, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["maskable_ppo.py", "--steps", "1", "--games", "3"])
    example["main"]()
    assert capsys.readouterr().out.endswith(" of 3 games against random\n")


def test_maskable_ppo_takes_the_environment_as_it_is(example):
    env = gymnasium.make("tkenv/TotalerKrieg-v0", scenario="case-white", opponent="random")
    model = MaskablePPO("MultiInputPolicy", env, n_steps=64, n_epochs=1, policy_kwargs={"net_arch": [4]}, seed=0)
    assert len(model.learn(192).ep_info_buffer) >= 1
    with pytest.raises(tkenv.IllegalActionError):
        model.learn(64, use_masking=False)
