"""A tournament's results survive other workers, dead workers and interruptions."""

import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

import tkenv
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.engine.seeds import agent_seed
from tktraining import arena
from tktraining.arena import workers
from tktraining.arena.referee import Referee

BOT = f"{Path(__file__).with_name('arena_bots.py')}:Stalling"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_TEST_FOLDER", str(tmp_path))


def play(**options):
    """Three chunks between two agents that both draw random numbers."""
    options = {"games": 34, "pairs_only": True, "workers": 0, "limits": arena.Limits(decision=600.0)} | options
    return arena.play(options.pop("scenario", "case-white"), options.pop("agents", [BOT, "random"]), **options)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENA_TEST_FOLDER", str(tmp_path_factory.mktemp("quiet")))
        tournament = play(out=tmp_path_factory.mktemp("undisturbed"))
    assert not any(game.forfeit for game in tournament.games)
    return tournament


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


def is_gone(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] in "ZX"
    except OSError:
        return True


def kill_the_worker_of_the_stalled_agent(how=signal.SIGKILL):
    """Returns the agent's process, and the one that it started."""
    wait_until(Path("stalled").exists)
    worker, *others = map(int, Path("stalled").read_text().split())
    assert worker != os.getpid()
    os.kill(worker, how)
    return others


@needs_linux
@pytest.mark.slow
def test_ray_workers_give_the_same_results_even_if_one_is_killed(undisturbed, monkeypatch):
    monkeypatch.setattr(workers, "cpu_count", lambda: 2)
    Path(f"stall-{agent_seed(3, 'axis')}").touch()
    orphans, notices = [], []
    killer = threading.Thread(target=lambda: orphans.extend(kill_the_worker_of_the_stalled_agent()), daemon=True)
    killer.start()
    tournament = play(out="results", workers=2, on_notice=notices.append)
    killer.join()
    assert tournament == undisturbed
    assert notices == ["A worker died. Another takes its place, and plays its games again."]
    assert len(orphans) == 2
    wait_until(lambda: all(map(is_gone, orphans)))


@pytest.mark.slow
@needs_linux
def test_a_frozen_worker_is_replaced_and_a_slow_one_is_not(undisturbed, monkeypatch):
    monkeypatch.setattr(workers, "SILENT_SECONDS", 12.0)
    Path(f"stall-{agent_seed(3, 'axis')}").touch()
    orphans, notices, while_slow = [], [], []

    def freeze():
        wait_until(Path("stalled").exists)
        time.sleep(1.5 * workers.SILENT_SECONDS)
        while_slow.extend(notices)
        orphans.extend(kill_the_worker_of_the_stalled_agent(signal.SIGSTOP))

    (freezer := threading.Thread(target=freeze, daemon=True)).start()
    assert play(out="results", workers=1, on_notice=notices.append) == undisturbed
    freezer.join()
    assert (while_slow, notices) == ([], ["A worker froze. Another takes its place, and plays its games again."])
    wait_until(lambda: all(map(is_gone, orphans)))


def test_a_worker_that_is_silent_or_gets_nowhere_counts_as_frozen(monkeypatch):
    """No Ray runs here: each actor is a source of answers about its progress, with None for no answer."""
    import ray

    def get(answer, timeout):
        if answer is None:
            raise ray.exceptions.GetTimeoutError
        return answer

    monkeypatch.setattr(ray, "get", get)
    actors = object.__new__(workers._Actors)
    answers = {"busy": itertools.count(), "silent": itertools.repeat(None), "stuck": itertools.repeat(5)}
    actors._calls = {name: (mock.Mock(**{"progress.remote": each.__next__}), 0) for name, each in answers.items()}
    actors._pulses, actors._patience = {name: workers._Pulse(next(each)) for name, each in answers.items()}, 100
    assert [actors._frozen(40) for _ in range(4)] == [[], ["silent"], ["silent"], ["silent", "stuck"]]


@pytest.mark.parametrize(("asked", "started"), [(None, 8), (12, 12), (1000, 64)])
def test_workers_are_eight_at_most_by_default_and_never_more_than_the_cpus(monkeypatch, asked, started):
    monkeypatch.setattr(workers, "local_ray", lambda cpus: sys.exit(cpus))
    monkeypatch.setattr(workers, "cpu_count", lambda: 64)
    monkeypatch.setattr(workers, "_here", lambda *_, **__: [])
    with pytest.raises(SystemExit) as stopped:
        play(agents=["greedy", "random"], games=10_000, workers=asked)
    assert stopped.value.code == started


@pytest.mark.slow
@needs_linux
def test_a_tournament_that_is_killed_resumes_and_leaves_no_process(undisturbed):
    Path(f"stall-{agent_seed(10, 'axis')}").touch()
    command = f"arena case-white {BOT} random --games 34 --pairs-only --workers 0 --decision-seconds 600 --out results"
    with subprocess.Popen(
        [sys.executable, "-c", "from tkapp.cli import main; main()", *command.split()], stderr=subprocess.DEVNULL
    ) as process:
        try:
            wait_until(lambda: Path("stalled").exists() or process.poll() is not None)
            with pytest.raises(tkenv.TkError, match="still being played"):
                play(out="results", resume=True)
            orphans = kill_the_worker_of_the_stalled_agent()
        finally:
            process.kill()
    wait_until(lambda: all(map(is_gone, orphans)))
    with pytest.raises(tkenv.TkError, match="not finished"):
        arena.Tournament.load("results")
    with Path("results/journal.jsonl").open("ab") as journal:
        journal.write(b'{"check": 12, "record": {"task": 1, "pla')

    played = []
    with pytest.MonkeyPatch.context() as patch:
        run = Referee.run
        patch.setattr(Referee, "run", lambda self, task: played.append(task.seeds) or run(self, task))
        assert play(out="results", resume=True) == undisturbed
        assert play(out="results", resume=True) == undisturbed
    assert played == [range(8, 16), range(16, 17)]
    for game in undisturbed.games:
        if game.replay:
            assert Path("results", game.replay).read_bytes() == (undisturbed.folder / game.replay).read_bytes()


def interrupted(**options):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(out="results", on_game=stop, **options)


def test_a_damaged_line_of_the_journal_is_played_again():
    options = {"agents": ["random", "greedy"], "games": 66}
    interrupted(**options)
    journal = Path("results/journal.jsonl")
    assert b'"points": 0.0' in journal.read_bytes()
    journal.write_bytes(journal.read_bytes().replace(b'"points": 0.0', b'"points": 1.0'))
    assert play(out="results", resume=True, **options) == play(out="fresh", **options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"games": 4}, "--games was 2, and is now 4"),
        ({"seed": 1}, "--seed was 0"),
        ({"agents": ["greedy", "scripted-v1"]}, "the list of agents was greedy random, and is now greedy scripted-v1"),
        ({"scenario": "fall-of-france"}, "the scenario was case-white"),
        ({"limits": arena.Limits()}, "--decision-seconds was 600"),
        ({"resume": False}, "already holds a tournament"),
        ({"out": "elsewhere"}, "no tournament to resume"),
        ({"out": None}, "--resume needs"),
    ],
)
@pytest.mark.slow
def test_another_command_does_not_resume_or_overwrite_a_tournament(change, cause):
    options = {"agents": ["greedy", "random"], "games": 2}
    interrupted(**options)
    before = Path("results/journal.jsonl").read_bytes()
    with pytest.raises(tkenv.TkError, match=cause):
        play(**options | {"out": "results", "resume": True} | change)
    assert Path("results/journal.jsonl").read_bytes() == before


@pytest.mark.slow
def test_other_rules_data_or_code_do_not_resume_a_tournament(monkeypatch):
    Path("helper.py").write_text("PICK = 0\n")
    Path("bot.py").write_text("from helper import PICK\nclass Bot:\n  def act(_, v): return v.legal_actions()[PICK]\n")
    scenario = load_ruleset("case-white").as_data()
    options = {"scenario": scenario, "agents": ["bot.py:Bot", "random"], "games": 2}
    interrupted(**options)
    options |= {"out": "results", "resume": True}
    with pytest.raises(tkenv.TkError, match="the pack digest of case-white"):
        play(**options | {"scenario": scenario | {"title": "Another"}})
    with monkeypatch.context() as patch:
        patch.setattr(load_ruleset(scenario), "rules_version", 99)
        with pytest.raises(tkenv.TkError, match=r"the rules version of case-white was .*, and is now 99"):
            play(**options)
    Path("helper.py").write_text("PICK = -1\n")
    with pytest.raises(tkenv.TkError, match=r"the digest of the agent bot\.py:Bot"):
        play(**options)


def test_a_worker_plays_the_files_as_they_were_and_needs_no_shared_disk():
    def write():
        Path("helper.py").write_text("PICK = -1\n")
        Path("bot.py").write_text("import helper\nclass Bot:\n  def act(_, v): return v.legal_actions()[helper.PICK]\n")

    def remove(done, total):
        for name in ("helper.py", "bot.py"):
            Path(name).unlink(missing_ok=True)

    write()
    options = {"agents": ["greedy", "random", "bot.py:Bot"], "games": 2}
    whole = play(**options)
    assert play(**options, on_game=remove) == whole
    assert not any(game.forfeit for game in whole.games)


def test_a_small_job_does_not_start_ray_and_a_long_one_does(monkeypatch):
    def local_ray(cpus):
        raise InterruptedError(cpus)

    monkeypatch.setattr(workers, "local_ray", local_ray)
    monkeypatch.setattr(workers, "cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "TRIAL_SECONDS", 0.0)
    monkeypatch.setattr(workers, "WORTH_RAY_SECONDS", 1e9)
    options = {"agents": ["greedy", "random", "scripted-v1"], "games": 2, "workers": None}
    assert len(play(**options).games) == 6
    monkeypatch.setattr(workers, "WORTH_RAY_SECONDS", 1e-9)
    with pytest.raises(InterruptedError, match="2"):
        play(**options)


def test_the_sequential_test_stops_early_whatever_the_order_in_which_games_finish(monkeypatch):
    options = {"agents": ["random", "scripted-v1"], "games": 96, "until_settled": True}
    in_order = play(**options)
    (verdict,) = in_order.verdicts
    assert (verdict.agent, verdict.finding) == ("random", "worse")
    assert verdict.pairs <= len(in_order.games) / 2 < verdict.pairs + 8 < 48
    assert verdict == arena.judge("random", "scripted-v1", arena.pair_scores(in_order, "random", "scripted-v1"))

    results = workers.results
    monkeypatch.setattr(workers, "results", lambda plan, tasks, *rest: results(plan, tasks[::-1], *rest))
    assert replace(play(**options), folder=None) == in_order
