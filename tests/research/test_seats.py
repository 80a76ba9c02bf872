"""A bot for each seat, wherever an agent is named."""

import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import tkagents
import tkenv
from small_runs import small
from tkagents import sources
from tkapp.server.library import Library
from tkapp.server.roster import Roster
from tktraining import arena
from tktraining.config import ConfigError, make_config
from tktraining.config_file import read_settings
from tktraining.trainer import train

SEATS = {"axis": "trained", "western": "scripted", "soviet": "greedy"}
TEAM = "axis=trained,western=scripted,soviet=greedy"
RUN = Path(__file__).parents[1] / "stored" / "1" / "run"


@pytest.mark.parametrize("scenario", ["campaign-1941", "use-main-event", "tsc-europe-at-war"])
def test_each_seat_plays_as_its_own_agent_would_in_every_way_of_asking(scenario):
    team, apart = tkagents.load(TEAM), {faction: tkagents.load(name) for faction, name in SEATS.items()}
    expected, in_kernel, stepped = (tkenv.VectorGame(scenario, 1, seed=0) for _ in range(3))
    expected.play(apart, 600)
    in_kernel.play(team, 600)
    for _ in range(600):
        stepped.step(team.act_batch(stepped, np.arange(1)))
    assert expected.game(0).digest() == in_kernel.game(0).digest() == stepped.game(0).digest()
    assert expected.progress().faction_turn[0] >= 2


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (" Axis = trained , SOVIET=runs/a,b ,", ["trained", "runs/a,b"]),
        ("axis=run+c++/net.py:Net+f.py:extra,soviet=bot.py:Bot", ["run", "c++/net.py:Net", "f.py:extra", "bot.py:Bot"]),
        ("lr=3", ["lr=3"]),
        ("lr=3+net.py:Net", ["lr=3", "net.py:Net"]),
        ("c++/bot.py:Bot", ["c++/bot.py:Bot"]),
    ],
)
def test_a_path_that_exists_is_never_taken_apart(text, found):
    for folder in ("lr=3", "c++", "run"):
        Path(folder).mkdir()
    Path("c++/bot.py").touch()
    assert sources.sources_in(text) == found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("axis=greedy,axis=random", "one agent for axis, and names two"),
        ("axis=,western=random", "names none"),
        ("axis=gredy", "did you mean 'greedy'"),
        ("axsi=greedy", "did you mean 'axis'"),
        ("western=greedy", "no agent is named for axis"),
    ],
)
def test_a_wrong_seating_is_named(text, message):
    with pytest.raises(tkenv.AgentError, match=message):
        tkagents.load(text).act(tkenv.Game("case-white", 0).view())


@pytest.mark.slow
def test_the_arena_plays_a_seating_as_it_plays_its_members():
    Path("bot.py").write_text("import tkagents\nclass Bot:\n    act = staticmethod(tkagents.load('greedy').act)\n")
    shutil.copytree(RUN, "run")

    def scores(agent):
        return [
            game.score for game in arena.play("case-white", [agent, "scripted"], 4, pairs_only=True, workers=0).games
        ]

    run, greedy = scores("run"), scores("greedy")
    assert (
        scores("axis=run,western=greedy")
        == scores("axis=run,western=bot.py:Bot")
        == [run[0], greedy[1], run[2], greedy[3]]
    )
    assert scores("axis=run")[:2] == run[::2]


def test_gymnasium_takes_a_seating_or_a_dictionary_of_any_agents():
    shutil.copytree(RUN, "run")
    opponents = ("axis=run,soviet=random", {"axis": "run"}, {"axis": Path("run")}, tkagents.load("run"))
    envs = [
        gymnasium.make("tkenv/TotalerKrieg-v0", scenario="case-white", faction="western", opponent=each)
        for each in opponents
    ]
    for env in envs:
        env.reset(seed=0)
    assert len({env.game.digest() for env in envs}) == 1


def test_training_and_the_page_take_a_seating():
    Path("configs").mkdir()
    shutil.copytree(RUN, "configs/old")
    Path("configs/run.toml").write_text('scenario = "case-white"\nteacher.agent = "axis=old, western=Scripted"')
    assert make_config(read_settings("configs/run.toml")).teacher.agent == "axis=configs/old,western=scripted"
    assert train("configs/run.toml", "run", **small()).progress.decisions == 512
    with pytest.raises(ConfigError, match="held out"):
        train("case-white", **small(opponents=["axis=greedy,western=defender"]))
    library = Library(Path("saves"), Roster(Path("runs"), "western=configs/old,soviet=greedy"))
    assert (
        library.session(library.adopt(tkenv.Game("case-white", 0))).seats["western"].label
        == "western=old,soviet=greedy"
    )
    with pytest.raises(tkenv.AgentError, match="has agents only for western and soviet"):
        library.adopt(tkenv.Game("case-white", 0), "western")
    library.close()
