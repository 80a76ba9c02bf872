"""Ordinary ways to write a training config."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from tkapp.cli import app
from tktraining.config import ConfigError, make_config
from tktraining.config_file import read_settings


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("configs").mkdir()

    def read(text, scenario='scenario = "case-white"', file="configs/run.toml"):
        Path(file).write_text(f"{scenario}\n{text}", encoding="utf-8")
        return make_config(read_settings(file))

    return read


def test_a_count_may_have_an_exponent(config):
    read = config("decisions = 1e6\nseed = 3.0\nrollout.decisions = 2.5e3\nppo.learning_rate = '1e-4'")
    assert (read.decisions, read.seed, read.rollout.decisions, read.ppo.learning_rate) == (10**6, 3, 2500, 0.0001)
    with pytest.raises(ConfigError, match=r"line 2: decisions: it should be a whole number, not 1\.5"):
        config("decisions = 1.5")


@pytest.mark.parametrize(("count", "message"), [("1e6", "not both"), ("1.5", "not a whole number")])
def test_a_flag_may_have_an_exponent(config, count, message):
    result = CliRunner().invoke(app, ["train", "case-white", "--minutes", "1", "--decisions", count])
    assert message in result.output + str(result.exception)


def test_one_name_stands_for_a_list(config):
    read = config('opponents = "Random"\nevaluation.final_opponents = "greedy"', 'scenarios = "case-white"')
    assert (read.scenarios, read.opponents) == (("case-white",), ("random",))
    assert read.evaluation.final_opponents == ("greedy",)
    assert config("", 'scenario = ["case-white", "barbarossa"]').scenarios == ("case-white", "barbarossa")


def test_arguments_from_python_may_be_written_in_the_same_ways():
    read = make_config({"scenarios": "case-white", "decisions": 1e6, "evaluation": {"opponents": "random"}})
    assert (read.scenarios, read.decisions, read.evaluation.opponents) == (("case-white",), 10**6, ("random",))
    for count in (0.5, True):
        with pytest.raises(ConfigError, match="decisions"):
            make_config({"scenarios": "case-white", "decisions": count})


@pytest.mark.parametrize("folder", ["base", "barbarossa", "my run"])
def test_a_bare_name_is_a_folder_beside_the_config(config, folder):
    (beside := Path("configs", folder)).mkdir()
    read = config(f'start_from = "{folder}"\nopponents = ["{folder}", "random"]\nteacher.agent = "{folder}"')
    assert (read.start_from, read.opponents, read.teacher.agent) == (str(beside), (str(beside), "random"), str(beside))


def test_a_folder_does_not_hide_a_shipped_name(config):
    for name in ("trained", "scripted", "case-white", "skirmish-train"):
        Path("configs", name).mkdir()
    read = config('start_from = "trained"\nopponents = "scripted"', 'scenarios = ["case-white", "skirmish-train"]')
    assert (read.start_from, read.opponents) == ("trained", ("scripted",))
    assert read.scenarios == ("case-white", "skirmish-train")
    assert config('start_from = "./trained"', file="run.toml").start_from == "./trained"


def test_a_path_may_start_from_the_home_folder(config, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home := tmp_path / "home"))
    paths = "start_from = '~/base'\nopponents = '~/bot.py:Bot'\nrollout.positions = '~\\it.tkgame'"
    read = config(paths, 'scenario = "~/mine.toml"')
    found = (*read.scenarios, read.start_from, *read.opponents, *read.rollout.positions)
    assert found == tuple(str(home / name) for name in ("mine.toml", "base", "bot.py:Bot", "it.tkgame"))
