"""Bots in files, in the arena and the puzzles: their neighbours, their clock, and their replays."""

from pathlib import Path

import pytest

import tkagents
import tkenv
from tkagents import bot_files
from tktraining import arena, puzzles
from tktraining.arena.entrants import enter
from tktraining.arena.exams import examine

BOT = """
import multiprocessing, os, pickle

def own_pick():
    import helper
    return helper.PICK

class Bot:
    def __init__(self):
        self.pick = own_pick
    def reset(self, faction, seed):
        if method := os.environ.get("START_METHOD"):
            with multiprocessing.get_context(method).Pool(1) as pool:
                assert pool.apply(own_pick) == own_pick()
    def act(self, view):
        return view.legal_actions()[pickle.loads(pickle.dumps(self)).pick()]
"""


class Picks:
    def __init__(self, pick):
        self.pick = pick

    def act(self, view):
        return view.legal_actions()[self.pick]


@pytest.fixture(autouse=True)
def _two_bots(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for folder, pick in (("old", 0), ("new", -1)):
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(f"PICK = {pick}\n")
        Path(folder, "bot.py").write_text(BOT)
    yield
    bot_files.close_folders()


def played(first, second, **options):
    limits = arena.Limits(decision=300.0)
    options = {"games": 2, "workers": 0, "limits": limits} | options
    games = arena.play("case-white", {"a": first, "b": second}, **options).games
    return [(game.seats, game.score, game.decisions, game.forfeit) for game in games]


@pytest.mark.parametrize(
    ("given", "method", "workers"),
    [
        (str, "fork", 0),
        (tkagents.load, "fork", 0),
        pytest.param(tkagents.load, "spawn", 0, marks=pytest.mark.slow),
        pytest.param(str, "spawn", 1, marks=pytest.mark.slow),
    ],
)
def test_each_bot_plays_with_its_own_helper(monkeypatch, given, method, workers):
    monkeypatch.setenv("START_METHOD", method)
    assert played(given("old/bot.py:Bot"), given("new/bot.py:Bot"), workers=workers) == played(Picks(0), Picks(-1))


@pytest.mark.parametrize("given", [str, tkagents.load])
def test_a_digest_and_a_copy_hold_a_helper_that_is_imported_late(given):
    (before,) = enter([given("new/bot.py:Bot")])
    Path("new/notes.py").write_text("")
    assert enter([given("new/bot.py:Bot")])[0].digest == before.digest
    Path("new/helper.py").write_text("PICK = 1\n")
    assert enter([given("new/bot.py:Bot")])[0].digest != before.digest
    assert before.local().load(0).pick() == -1


@pytest.mark.parametrize("out", [None, "results"])
def test_a_replay_that_cannot_be_stored_costs_no_result(out):
    Path("runs").touch()
    Path("bad.py").write_text("class Bot:\n    def act(self, view):\n        return None\n")
    notices = []
    with pytest.MonkeyPatch.context() as patch:
        if out:
            patch.setattr(tkenv.Game, "save", lambda game, path: Path("runs/no").touch())
        tournament = arena.play(
            "case-white", ["bad.py:Bot", "random"], 2, pairs_only=True, workers=0, out=out, on_notice=notices.append
        )
    assert [(game.forfeit.kind, game.replay) for game in tournament.games] == [("illegal", None)] * 2
    assert ["could not be stored" in notice for notice in notices] == [True]
    assert out is None or arena.Tournament.load(out) == tournament


def sit(body, count, seconds=0.25):
    Path("slow.py").write_text(f"import os, time\nclass Bot:\n    def act(self, view):\n        {body}\n")
    chosen, limits = puzzles.shipped("hold-the-river")[:count], arena.Limits(decision=seconds)
    return examine(["slow.py:Bot"], chosen, 1, limits, lambda *_: None, print)["slow.py:Bot"]


def test_a_bot_that_hangs_or_dies_forfeits_the_puzzle():
    (hung,), (dead,) = sit("time.sleep(600)", 1), sit("os._exit(7)", 1, seconds=60)
    assert hung.regret == dead.regret == 1
    assert "gave no answer in 0.5 seconds" in hung.failure and "status 7" in dead.failure


def test_a_bot_that_never_answers_is_not_waited_for_on_every_puzzle():
    with pytest.raises(tkenv.TkError, match=r"slow\.py:Bot hung on 3 puzzles in a row"):
        sit("time.sleep(600)", 7)


def test_absurd_numbers_of_games_and_resets_are_refused():
    with pytest.raises(tkenv.TkError, match="number of games"):
        arena.play("case-white", ["random", "greedy"], games=10**8)
    with pytest.raises(tkenv.TkError, match="at most 1,000"):
        puzzles.score(Picks(0), puzzles.shipped()[0], resets=10**8)
