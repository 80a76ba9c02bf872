"""The one command that trains each shipped network."""

import tomllib

import pytest

import tkagents
import tkenv
from tkagents.checkpoint import Checkpoint
from tkagents.shipped import WEIGHTS, leanings_file, specialists
from tktraining.trainer import Watcher
from tools import recipe

GAMES = sorted(folder.name for folder in recipe.RECIPE.iterdir())


def read(path):
    return tomllib.loads(path.read_text("utf-8"))


def test_every_game_has_a_recipe():
    assert set(GAMES) == {path.name.removesuffix("-v2.safetensors") for path in WEIGHTS.glob("*-v2.safetensors")}


@pytest.mark.parametrize("game", GAMES)
def test_a_recipe_starts_from_nothing_and_tunes_what_is_shipped(game):
    stages = sorted((recipe.RECIPE / game).glob("[0-9]*.toml"))
    assert [read(each).get("start_from") for each in stages] == [None, *(f"./{each.stem}" for each in stages[:-1])]
    assert not any("trained-v2" in each.read_text("utf-8") for each in stages)
    jobs = [job for chain in read(recipe.RECIPE / game / "tuning.toml").values() for job in chain]
    assert {job["scenario"] for job in jobs} == {*read(leanings_file(game)), *specialists(game)}
    assert {job["scenario"] for job in jobs if "config" in job} == set(specialists(game))


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_recipe_runs_to_its_end_and_resumes(game, tmp_path):
    class Stopper(Watcher):
        def updated(self, progress, spent):
            if any(tmp_path.glob("*/02-*/trainer.safetensors")):
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        recipe.follow(game, tmp_path, Stopper(), 0, trial=True)
    (first,) = (tmp_path / game).glob("01-*/policy.safetensors")
    written = first.stat().st_mtime_ns
    recipe.follow(game, tmp_path, Watcher(), 0, trial=True)
    assert first.stat().st_mtime_ns == written

    made, shipped = (Checkpoint.load(each / f"{game}-v2.safetensors").network for each in (tmp_path / game, WEIGHTS))
    assert (made.widths, set(made.layout.factions)) == (shipped.widths, set(shipped.layout.factions))
    plain = Checkpoint.load(tmp_path / game / "network.safetensors").network.arrays
    changed = {name.split(".")[0] for name, array in plain.items() if (array != made.arrays[name]).any()}
    assert changed == ({"value"} if (recipe.RECIPE / game / "value.toml").exists() else set())
    scenarios = read(tmp_path / game / leanings_file(game).name)
    assert set(scenarios) == set(read(leanings_file(game)))
    for path in specialists(game).values():
        assert Checkpoint.load(tmp_path / game / path.name).network.widths == Checkpoint.load(path).network.widths
    games = tkenv.VectorGame(next(iter(scenarios)), 1, seed=0)
    assert games.play(tkagents.load(tmp_path / game / f"{game}-v2.safetensors"), 50).decisions[0] == 50
