import importlib.metadata
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tkagents
import tkenv
from tkapp.cli import main
from tkenv.catalogue.games import GAMES


@pytest.fixture
def tk(monkeypatch, capfd, tmp_path):
    """Run the command in an empty folder, and give its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tk", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capfd.readouterr()

    return run


def test_help_imports_nothing_heavy():
    code = "import sys, tkapp.cli; print(sorted({'torch', 'ray', 'numba'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_the_version_is_that_of_the_installed_package(tk):
    assert tk("--version")[:2] == (0, importlib.metadata.version("tkenv") + "\n")


def test_scenarios_lists_them_all_and_check_accepts_them(tk):
    status, output, _ = tk("scenarios")
    assert status == 0
    for name in tkenv.scenarios():
        assert name in output
        assert f"{name} is valid" in tk("check", name, "--no-draw")[1]


def test_a_run_is_trained_reported_resumed_and_played(tk):
    Path("quick.toml").write_text(
        'scenario = "case-white"\n[rollout]\ndecisions = 512\ngames = 4\n[evaluation]\nfinal_games = 2\n'
    )
    folder = "[bold]run"  # not markup
    status, output, errors = tk("train", "quick.toml", "--decisions", "1024", "--workers", "0", "--out", folder)
    assert status == 0
    assert "Trained on 1,024 decisions" in output
    assert folder in output
    rows = [line.split()[1:4] for line in output.splitlines() if line.split()[:1] == ["case-white"]]
    factions = tkenv.scenario_info("case-white").factions
    seats = (factions[0], "+".join(factions[1:]))
    assert rows == [[seat, name, "2"] for seat in seats for name in ("random", "greedy", "scripted")]
    assert "512 decisions" in errors
    assert "\x1b" not in output + errors
    assert "1,536 decisions" in tk("train", "quick.toml", "--decisions", "1536", "--out", folder, "--resume")[1]

    status, output, _ = tk("arena", "case-white", folder, "random", "greedy", "--games", "2")
    assert status == 0
    assert folder in output


@pytest.mark.slow
def test_arena_prints_clean_json_whatever_an_agent_prints_and_overwrites_nothing(tk):
    bot = f"{Path(__file__).parents[1] / 'training' / 'arena_bots.py'}:Erratic"
    command = ("arena", "case-white", bot, "greedy", "--games", "2", "--seed", "2", "--json", "--out", "results")
    status, output, errors = tk(*command)
    assert (status, json.loads(output)) == (0, json.loads(Path("results/summary.json").read_text()))
    assert "thinking" in errors
    stored = Path("results/arena.json").read_text()
    assert {game["seed"] for game in json.loads(stored)["games"]} == {2_000_000}
    status, _, errors = tk(*command)
    assert (status, "--resume" in errors) == (2, True)
    assert tk(*command, "--resume")[:2] == (0, output)
    assert Path("results/arena.json").read_text() == stored


def test_arena_says_how_to_go_on_after_ctrl_c(tk, monkeypatch):
    command = ("arena", "case-white", "random", "scripted", "--until-settled", "--workers", "0", "--out", "results")
    with monkeypatch.context() as patch:
        patch.setattr("tktraining.arena.director.judge", lambda *_: signal.raise_signal(signal.SIGINT))
        status, output, errors = tk(*command)
    assert (status, output, "--resume" in errors) == (130, "", True)
    assert tk(*command, "--resume")[0] == 0
    assert json.loads(Path("results/arena.json").read_text())["verdicts"][0]["finding"] == "worse"


def test_the_allies_of_a_campaign_share_a_result_in_the_arena(tk):
    text = GAMES[0].scenario_files()["campaign-1937"].read_text(encoding="utf-8")
    Path("brief.toml").write_text(re.sub("last_turn = .*", 'last_turn = "Mar-Apr 1938"', text), encoding="utf-8")
    status, output, _ = tk("arena", "brief.toml", "scripted", "random", "--games", "2", "--out", "results")
    assert (status, "western+soviet" in output) == (0, True)
    for game in json.loads(Path("results/arena.json").read_text())["games"]:
        assert (len(game["seats"]), game["points"]) == (3, float(game["score"] > 0))


BENCH = ("bench", "--scenario", "case-white", "--seconds", "0.01")


def test_bench_reports_medians_and_their_ratios(tk):
    pytest.importorskip("pyspiel")
    rows = json.loads(tk(*BENCH, "--only", "play", "--json", "--repeats", "3")[1])["play"]
    assert [row["mode"] for row in rows] == ["random", "random with features", "scripted"]
    for row in rows:
        ours, chess = row["decisions_per_second"]["repeats"], row["chess_per_second"]["repeats"]
        assert row["times_chess"]["median"] == sorted(one / other for one, other in zip(ours, chess, strict=True))[1]

    decisions, turns, bot = 0, 0, tkagents.load("scripted")
    for seed in range(8):
        game, stages = tkenv.Game("case-white", seed=seed), set()
        while not game.is_over:
            view = game.view()
            stages.add((view.turn, view.phasing))
            game.step(bot.act(view))
            decisions += 1
        turns += len(stages)
    assert rows[2]["games_per_second"] == pytest.approx(rows[2]["decisions_per_second"]["median"] * 8 / decisions)
    assert rows[2]["decisions_per_turn"] == pytest.approx(decisions / turns)


def test_bench_times_every_part_of_trained_play(tk):
    (row,) = json.loads(tk(*BENCH, "--only", "trained", "--json", "--repeats", "1")[1])["trained"]
    games = tkenv.VectorGame("case-white", row["games"], seed=0)
    decisions = games.play(tkagents.load("trained")).decisions.mean()
    assert row["decisions_per_second"]["median"] == pytest.approx(row["games_per_second"]["median"] * decisions)
    assert all(0 < row["shares"][part] < 1 for part in ("features", "network", "compiled rules", "the rest"))


@pytest.mark.slow
def test_bench_measures_threads_cloning_and_training_beside_maskable_ppo(tk, monkeypatch):
    pytest.importorskip("sb3_contrib")
    monkeypatch.setattr("tktraining.bench.engine.MANY_GAMES", 300)
    monkeypatch.setattr("tktraining.bench.learning.GAMES", 2)
    monkeypatch.setattr("tktraining.bench.peers.MASKABLE_SETTINGS", {"n_steps": 4, "batch_size": 64, "n_epochs": 1})
    parts = ("--only", "scaling", "--only", "training", "--training-seconds", "0.01", "--repeats", "1")
    status, output, _ = tk(*BENCH, *parts)
    assert status == 0
    assert re.search(r"the same games +yes +yes", output) and re.search(r"Times MaskablePPO: \d", output)


def test_bench_works_without_openspiel(tk, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    status, output, _ = tk(*BENCH, "--only", "play", "--repeats", "1")
    assert status == 0
    assert "Install open_spiel" in output


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train barbarosa", "barbarosa"),
        ("train missing.toml", "missing.toml"),
        ("train misspelt.toml", "minuts: unknown key"),
        ("train case-white --minutes -1", "minutes"),
        ("train case-white --minutes nan", "minutes"),
        ("train case-white --minutes 1 --decisions 5", "not both"),
        ("train case-white --faction martian", "martian"),
        ("train case-white --workers -1", "workers"),
        ("train case-white --resume", "no run"),
        ("train case-white --out misspelt.toml", "not an empty folder"),
        ("train case-white --ray-address nonsense", "HOST:PORT"),
        ("arena case-white random", "two agents"),
        ("arena case-white random scriptd", "scriptd"),
        ("arena case-white random random --games 0", "games"),
        ("arena case-white random random --out misspelt.toml", "misspelt.toml"),
        ("arena case-white random greedy --resume", "--out"),
        ("arena case-white random greedy --decision-seconds 0", "decision-seconds"),
        ("arena case-white random greedy --ray-address nonsense", "HOST:PORT"),
        ("arena case-white random greedy scripted --until-settled", "two different agents"),
        ("arena --suite v0 random", "v1"),
        ("arena --suite v1 random --games 2", "--games"),
        ("arena nowhere random random", "nowhere"),
        ("check misspelt.toml", "minuts"),
        ("bench --repeats 0", "repeats"),
        ("bench --only plays", "play"),
        ("bench --scenario skirmish", "family"),
    ],
)
def test_bad_input_exits_with_status_2_and_names_the_cause(tk, command, cause):
    Path("misspelt.toml").write_text('scenarios = ["case-white"]\nminuts = 1\n')
    status, output, errors = tk(*command.split())
    assert (status, output) == (2, "")
    assert cause in errors
    assert not Path("runs").exists()
