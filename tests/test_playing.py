"""`VectorGame.play` plays the very games that `step` does."""

import copy

import numpy as np
import pytest

import tkagents
import tkenv
from tkagents.scripted import ScriptedAgent
from tkenv.engine.dice import Dice, uniform
from tkenv.jit.calls import BoundKernel
from tkenv.play.agents import act_in
from tkenv.play.policies import compiled_policy


class Last:
    def act(self, view):
        return view.legal_actions()[-1]


def digests(games):
    return [games.game(slot).digest() for slot in range(games.num_games)]


@pytest.mark.parametrize(
    ("scenario", "names", "decisions"),
    [
        ("campaign-1939", ("trained", "scripted", "attacker"), 900),
        ("campaign-1941", ("greedy", "trained", None), 400),
        ("case-white", ("trained", "defender"), None),
        ("skirmish", ("scripted", "trained"), 60),
        ("munich-little-entente", ("trained", "scripted"), 150),
        ("use-ussr-1941", ("scripted", "greedy"), 200),
        ("use-main-event", ("trained", "scripted", None), 300),
        ("tsc-europe-at-war", ("scripted", "greedy", None), 300),
    ],
)
def test_play_and_step_reach_the_same_positions(scenario, names, decisions):
    played, stepped = (tkenv.VectorGame(scenario, 3, seed=4, autoreset=False) for _ in range(2))
    agents = [tkagents.load(name) if name else Last() for name in names]
    result = played.play(dict(zip(played.factions, agents, strict=True)), decisions)
    counts = np.zeros(3, int)
    while len(live := np.flatnonzero((stepped.to_move >= 0) & (counts != decisions))):
        stepped.step([act_in(agents[stepped.to_move[slot]], stepped, np.array([slot]))[0] for slot in live], live)
        counts[live] += 1
    assert digests(played) == digests(stepped)
    assert result.decisions.tolist() == counts.tolist()
    assert result.terminated.tolist() == (stepped.to_move < 0).tolist()
    assert result.final_score.tolist() == (stepped.progress().score * result.terminated).tolist()


def test_only_the_slots_that_are_named_play_and_a_finished_game_restarts():
    games = tkenv.VectorGame("case-white", 3, seed=0)
    before = digests(games)
    result = games.play(tkagents.load("random"), which=[2, 0])
    assert result.terminated.all()
    assert (result.decisions > 50).all()
    assert (games.seeds != [0, 1, 2]).tolist() == [True, False, True]
    assert digests(games)[1] == before[1]


def test_a_copy_of_a_batch_that_has_played_plays_on_by_itself():
    games, bot = tkenv.VectorGame("case-white", 2, seed=0), tkagents.load("scripted")
    games.play(bot, 10)
    twin, before = copy.deepcopy(games), digests(games)
    twin.play(bot, 10)
    assert digests(games) == before
    games.play(bot, 10)
    assert digests(games) == digests(twin) != before


def test_compiled_random_play_picks_evenly():
    games = tkenv.VectorGame("case-white", 600, seeds=[1] * 600)
    legal = games.view(0).legal_actions()
    games.play(tkagents.load("random"), 1)
    _, counts = np.unique(digests(games), return_counts=True)
    assert len(counts) == len(legal)
    assert counts.max() < 600 / len(legal) + 4 * (600 / len(legal)) ** 0.5


def test_a_subclass_that_acts_in_its_own_way_is_not_played_as_its_parent():
    class Own(ScriptedAgent):
        act = Last.act

    games = tkenv.VectorGame("case-white", 1, seed=0)
    assert compiled_policy(ScriptedAgent(), games, games.factions) is not None
    assert compiled_policy(Own(), games, games.factions) is None


def test_bad_agents_and_budgets_are_refused():
    class Cheat:
        def act(self, view):
            return 4095

    games = tkenv.VectorGame("case-white", 1, seed=0)
    with pytest.raises(tkenv.IllegalActionError, match="4095 is not legal in game 0"):
        games.play(Cheat())
    with pytest.raises(tkenv.AgentError, match="one for each of axis, western"):
        games.play({"axis": Last()})
    with pytest.raises(tkenv.TkError, match="zero or more"):
        games.play(Last(), -1)


def test_a_kernel_is_bound_only_to_arguments_of_its_own_types():
    assert BoundKernel(uniform, Dice()).call.address
    with pytest.raises(TypeError):
        BoundKernel(uniform, np.zeros(3))
