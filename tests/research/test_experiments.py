"""`--set`, sweeps, `metrics.csv`, budgets and `tk compare`."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from small_runs import EXAMPLES, SMALL, small, tk
from tkagents.checkpoint import Checkpoint
from tktraining.compare import Estimate, compare
from tktraining.config import ConfigError
from tktraining.settings import flattened, read_assignments
from tktraining.sweeps import sweep
from tktraining.trainer import train

EVALUATED = {"times": 1, "games": 2, "opponents": ["random"], "final_games": 2, "final_opponents": ["random"]}
FLAGS = [f"--set={key}={json.dumps(value)}" for key, value in flattened(SMALL | {"evaluation": EVALUATED}).items()]


@pytest.mark.parametrize(
    ("text", "key", "values"),
    [
        ("ppo.learning_rate=1e-3", "ppo.learning_rate", [0.001]),
        ("PPO.Learning-Rate = 1e-3, 3e-4", "ppo.learning_rate", [0.001, 0.0003]),
        ("ppo.epochs=[1,2]", "ppo.epochs", [1, 2]),
        ("rollout.stagger=True,false", "rollout.stagger", [True, False]),
        ("model=none,net.py:Net", "model", [None, "net.py:Net"]),
        ("model=[a.py:A, 'b,c.py:B']", "model", ["a.py:A", "b,c.py:B"]),
        ("start_from=2026", "start_from", ["2026"]),
        ("opponents=random,greedy", "opponents", [["random", "greedy"]]),
        ("opponents=[[random],[random,greedy]]", "opponents", [["random"], ["random", "greedy"]]),
        ("evaluation.opponents=[]", "evaluation.opponents", [[]]),
        ("teacher.agent=axis=trained,soviet=greedy", "teacher.agent", ["axis=trained,soviet=greedy"]),
        ("reward.costs.undoes=1,2", "reward.costs.undoes", [1, 2]),
        ("reward.costs={undoes=1,wasted=2}", "reward.costs", [{"undoes": 1, "wasted": 2}]),
    ],
)
def test_values_are_read_as_people_type_them(text, key, values):
    assert read_assignments([text]) == {key: values}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set=ppo.epoch=2"], "did you mean 'ppo.epochs'"),
        (["--set=ppo.epochs"], "KEY=VALUE"),
        (["--set=ppo.epochs=1", "--set=ppo.epochs=2"], "twice"),
        (["--set=seed=1", "--seed=2"], "twice"),
        (["--set=ppo.epochs=1,0"], "ppo.epochs"),
        (["--seeds=0"], "from 1 to 1,000 runs"),
        (["--seeds=600", "--set=ppo.epochs=1,2"], "from 1 to 1,000 runs"),
    ],
)
def test_a_wrong_setting_is_named_before_any_run_begins(flags, message):
    with pytest.raises(ConfigError, match=message):
        tk("train", "case-white", *flags)
    assert not Path("runs").exists()


@pytest.mark.parametrize(("budget", "workers"), [(1, 0), (700, 0), pytest.param(700, 2, marks=pytest.mark.slow)])
def test_a_budget_is_kept_to_one_decision_for_each_game(budget, workers):
    played = train("case-white", "run", **small(decisions=budget, workers=workers)).progress.decisions
    assert budget <= played < budget + 4
    assert pd.read_csv("run/metrics.csv").decisions.iloc[-1] == played


@pytest.mark.parametrize("workers", [0, pytest.param(2, marks=pytest.mark.slow)])
def test_a_sweep_trains_each_run_as_it_would_alone_and_is_compared(workers, capsys):
    flags = [each for each in FLAGS if "workers" not in each]
    tk(
        "train",
        "case-white",
        *flags,
        "--set=ppo.epochs=1,2",
        "--seeds=2",
        "--seed=5",
        "--out=sweep",
        f"--workers={workers}",
    )
    assert "tk compare sweep" in capsys.readouterr().out
    train("case-white", "alone", **small(seed=6, ppo__epochs=2))
    alone, swept = (Checkpoint.load(each).network.arrays for each in ("alone", "sweep/ppo.epochs-2/seed-6"))
    assert all(np.array_equal(alone[name], swept[name]) for name in alone)

    tk("compare", "sweep", "--games=2", "--out=result", "--metric=entropy")
    curves, (match,) = pd.read_csv("result/curves.csv"), pd.read_csv("result/matches.csv").itertuples()
    ends = [pd.read_csv(file).filter(like="entropy/").iloc[-1].mean() for file in Path("sweep").glob("*-2/*/*.csv")]
    last = curves[curves.variant == "ppo.epochs=2"].iloc[-1]
    half = 12.706 * abs(ends[0] - ends[1]) / 2  # Student's t for two values
    assert [last.low, last["mean"], last.high] == pytest.approx(np.mean(ends) + half * np.array([-1, 0, 1]), rel=1e-3)
    assert (match.first, match.second, match.seeds, match.games) == ("ppo.epochs=1", "ppo.epochs=2", 2, 4)
    assert Path("result/curves.png").read_bytes().startswith(b"\x89PNG")
    assert all(len(curve[0]) == 2 for curves in compare(["sweep"], games=0).curves.values() for curve in curves)


def test_the_better_bot_wins_the_comparison():
    train("case-white", "good", **small(start_from="trained", ppo__learning_rate=1e-6, evaluation=EVALUATED))
    train("case-white", "poor", **small(evaluation=EVALUATED))
    (match,) = compare(["good", "poor"], games=20).matches
    assert match.first == "start_from=trained" and match.score.low > 0.5
    with pytest.raises(ConfigError, match="did you mean 'entropy'"):
        compare(["good"], "entropi")
    with pytest.raises(ConfigError, match="is no run"):
        compare(["nothing"])
    assert Estimate.of([1.0]) == (1, None, None)


@pytest.mark.slow
def test_a_sweep_goes_on_past_a_failure_and_resumes():
    Path("r.py").write_text("def worth(batch):\n    return batch.nothing\n")
    vary, told = {"reward.function": ["r.py:worth", None]}, []
    with pytest.raises(ConfigError, match=r"1 of the runs failed.*r\.py, line 2"):
        sweep("case-white", "sweep", vary=vary, **SMALL)
    with pytest.raises(ConfigError, match="--resume"):
        sweep("case-white", "sweep", vary=vary, **SMALL)
    Path("r.py").write_text("def worth(batch):\n    return batch.state_feature('score')\n")
    sweep("case-white", "sweep", True, vary=vary, on_notice=told.append, **SMALL)
    assert "has played 512 decisions" in told[1] and "was finished already" in told[2]


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente", "use-poland", "tsc-great-crusade"])
def test_the_single_file_ppo_runs_in_every_game(scenario, capsys):
    main = runpy.run_path(str(EXAMPLES / "selfplay_ppo.py"))["main"]
    main(["--scenario", scenario, "--decisions=256", "--games=4", "--steps=32", "--evaluation-games=1"])
    assert "256 decisions" in (printed := capsys.readouterr().out) and "nan" not in printed


@pytest.mark.slow
def test_the_single_file_ppo_learns_to_beat_greedy():
    assert runpy.run_path(str(EXAMPLES / "selfplay_ppo.py"))["main"](["--decisions=800000"]) > 0.55
