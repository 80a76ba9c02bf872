"""Agents that misbehave, and what an isolated agent can see."""

import os
import threading
import time
from pathlib import Path

import numba
import pytest

import tkenv
from tkenv.engine.seeds import agent_seed
from tkenv.jit.records import NONE
from tktraining import arena
from tktraining.arena import isolation
from training.arena_bots import FATAL_DECISION, Batched, Faulty, FaultyBatch, Plain, Slow
from training.test_arena import brief_campaign

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="agents are isolated only where processes fork")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def match(agent, games=2, scenario="case-white", **options):
    return arena.play(scenario, {"bot": agent, "greedy": "greedy"}, games, pairs_only=True, workers=0, **options)


def outcomes(games):
    return [(game.seed, game.points, game.score, game.decisions, game.scores, game.forfeit) for game in games]


@pytest.fixture(scope="module")
def honest():
    """The games of an agent that plays as greedy does and does nothing wrong."""
    return match("greedy", 6).games


@pytest.mark.parametrize(
    ("misdeed", "method", "kind", "reason"),
    [
        ("raise", "act", "crash", "act raised ZeroDivisionError: division by zero (<lambda>, line"),
        ("exit", "act", "crash", "SystemExit: 3"),
        ("hard exit", "act", "crash", "exited with status 7 in act"),
        ("segfault", "act", "crash", "signal 11"),
        ("interrupt", "act", "crash", "KeyboardInterrupt"),
        ("hang", "act", "hang", "act gave no answer"),
        ("hang in C", "act", "hang", "act gave no answer"),
        ("illegal", "act", "illegal", "action 4095"),
        ("negative", "act", "illegal", "-1"),
        ("huge", "act", "illegal", "a huge number"),
        ("none", "act", "illegal", "None, which is not an integer"),
        ("float", "act", "illegal", "1.0, which is not an integer"),
        ("raise", "reset", "crash", "reset raised ZeroDivisionError"),
        ("segfault", "reset", "crash", "in reset"),
        ("hang in C", "reset", "hang", "reset gave no answer"),
    ],
)
@pytest.mark.slow
def test_a_misdeed_forfeits_that_game_and_no_other(honest, misdeed, method, kind, reason):
    tournament = match(Faulty(misdeed, method), limits=arena.Limits(decision=1.0 if kind == "hang" else 60.0))
    lost, other = tournament.games
    assert (lost.forfeit.faction, lost.forfeit.kind, lost.points) == ("axis", kind, 0)
    assert reason in lost.forfeit.reason
    assert outcomes([other]) == outcomes(honest[1:2])

    game, turns = tkenv.Game("case-white", lost.seed), 0
    while (turns := turns + (game.to_move == "axis")) < (FATAL_DECISION if method == "act" else 1):
        game.step(Plain().act(game.view()))
    assert tournament.folder == Path("runs/arena-1")  # though no folder was asked for
    assert tkenv.Game.load(tournament.folder / lost.replay).digest() == game.digest()
    assert arena.Tournament.load(tournament.folder) == tournament


def test_a_decision_that_is_answered_too_late_loses_on_time(honest, monkeypatch):
    monkeypatch.setattr("tktraining.arena.contestants.HANG", 100)
    lost, other = match(Slow(1.1), limits=arena.Limits(decision=1.0)).games
    assert (lost.forfeit, lost.decisions) == (arena.Forfeit("axis", "time", "act took more than 1 seconds"), 0)
    assert outcomes([other]) == outcomes(honest[1:2])


def test_quick_decisions_can_add_up_to_a_loss_on_time():
    lost, _ = match(Slow(0.3), limits=arena.Limits(game=1.0)).games
    assert (lost.forfeit.kind, lost.forfeit.reason) == ("time", "it used more than 1 seconds in the game")


def test_loading_and_compiling_are_not_thinking(honest):
    class Compiling(Plain):
        compiled = False

        def __setstate__(self, state):
            time.sleep(1.2 * (Path("probed").exists()))
            Path("probed").touch()

        def act(self, view):
            if view.faction == "axis" and not self.compiled:
                with numba.core.compiler_lock.global_compiler_lock:
                    time.sleep(2.2)
                self.compiled = True
            return super().act(view)

    agent = Compiling()
    agent.state = "some"
    assert outcomes(match(agent, limits=arena.Limits(decision=1.0)).games) == outcomes(honest[:2])


@pytest.mark.parametrize(
    ("misdeed", "kind"), [("raise", "crash"), ("segfault", "crash"), ("illegal", "illegal"), ("text", "illegal")]
)
def test_a_batch_that_fails_forfeits_only_the_game_to_blame(honest, misdeed, kind):
    games = list(match(FaultyBatch(misdeed, label=agent_seed(1, "")), 6).games)
    lost = games.pop(2)
    assert (lost.seed, lost.seats[0], lost.forfeit.kind) == (1, "bot", kind)
    assert outcomes(games) == outcomes(honest[:2] + honest[3:])


def test_an_agent_that_fails_only_in_batches_plays_singly_and_is_reported(honest):
    class Unvectorised(Batched):
        def act_batch(self, games, which):
            return super().act_batch(games, which)[:1]

    notices = []
    assert outcomes(match(Unvectorised(), 6, on_notice=notices.append).games) == outcomes(honest)
    assert notices == ["bot failed in a batch, but not in single games: act_batch returned 1 actions, not 3"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import sys; sys.exit(4)", "SystemExit: 4"),
        ("import os; os._exit(5)", "status 5"),
        ("import ctypes; ctypes.string_at(0)", "signal 11"),
        ("import time; time.sleep(600)", "load gave no answer"),
        ("class Bot: pass", "class with an act method"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_an_error_before_any_game(code, cause):
    Path("bot.py").write_text(code)
    with pytest.raises(tkenv.AgentError, match=cause):
        match("bot.py:Bot", out="results", limits=arena.Limits(load=1.0 if "sleep" in code else 300.0))
    assert not Path("results").exists()


def test_an_agent_that_later_fails_to_load_forfeits():
    Path("bot.py").write_text(
        "import os\nif os.path.exists('once'): os._exit(9)\nopen('once', 'w').close()\nclass Bot:\n    act = None\n"
        "    def act(self, view): return 0\n"
    )
    assert {game.forfeit.reason for game in match("bot.py:Bot").games} == {"its process exited with status 9 in load"}


def test_an_object_that_cannot_travel_is_refused():
    agent = Plain()
    agent.lock = threading.Lock()
    with pytest.raises(tkenv.AgentError, match=r"file\.py:Plain"):
        match(agent)


def test_without_fork_an_agent_runs_in_the_worker_and_its_errors_still_forfeit(honest, monkeypatch):
    monkeypatch.setattr(isolation, "CAN_FORK", False)
    lost, other = match(Faulty("exit")).games
    assert (lost.forfeit.kind, outcomes([other])) == ("crash", outcomes(honest[1:2]))


class Spy(Batched):
    """Looks at the raw records that it can reach, and fails if one holds a secret."""

    def reset(self, faction, seed):
        self.faction = faction

    def inspect(self, state):
        assert (state.dice.seed, state.dice.rolls) == (0, 0)
        for faction, hand in zip(("axis", "western", "soviet"), state.displays.hands, strict=True):
            if hand.has_pending:
                assert (hand.pending != NONE) == (faction == self.faction)
                Path(f"{self.faction} looked at {faction}").touch()

    def act_batch(self, games, which):
        assert games.seeds.min() > 3_000_001 or games.seeds.max() < 3_000_000
        for slot in which:
            self.inspect(games._table.state(slot))
        return super().act_batch(games, which)


class LoneSpy(Spy):
    """Its view is concealed again in its own process, so it goes for the memory that the position came through."""

    def act(self, view):
        import sys

        self.inspect(sys._getframe(1).f_locals["self"]._state(0))
        return super().act(view)


@pytest.mark.parametrize("spy", [Spy, LoneSpy])
def test_an_isolated_agent_sees_no_dice_and_no_pending_card_but_its_own(spy):
    spied, honest = (match(agent, scenario=brief_campaign(), seed=3).games for agent in (spy(), "greedy"))
    assert outcomes(spied) == outcomes(honest)
    assert len(list(Path().glob("* looked at *"))) == 9
