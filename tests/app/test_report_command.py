import json
import re
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from rich.cells import cell_len

from made_up import ANCHOR, AS_SHOWN, EAST, EUROPE, HOSTILE, duel, forfeited, games, hostile, match, suite, tournament
from skirmish import SKIRMISH
from tkapp.cli import main
from tkapp.commands.report import show
from tktraining.arena.results import Verdict


@pytest.fixture
def tk(monkeypatch, capsys, tmp_path):
    """Run `tk report` in an empty folder, and give its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tk", "report", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def shown(capsys):
    def shown(results):
        show(results)
        return capsys.readouterr().out

    return shown


def prose(output):
    return " ".join(output.split())


def later(results):
    return replace(results, games=tuple(replace(game, seed=game.seed + 100) for game in results.games))


def test_a_plain_match_shows_each_seat_the_paired_score_and_the_rating(shown):
    output = shown(duel())
    assert re.search(r"mine +scripted-v1 +axis +10 +90\.0% \(60-98\) +\+1\.4", output)
    assert re.search(r"mine +scripted-v1 +soviet +10 +60\.0% \(31-83\) +\+1\.6", output)
    assert re.search(r"mine +scripted-v1 +paired +20 +75\.0%", output)
    assert re.search(r"Overall +As axis +As soviet", output)
    assert "matrix" not in output and len(output.splitlines()) < 20
    assert "\nOverall, mine is strongest.\nAs axis, " in output


def test_a_match_with_allies_keeps_mixed_games_out_of_the_pairs(shown):
    mixed = games(EUROPE, (ANCHOR, "mine", ANCHOR), 3) + games(EUROPE, ("mine", "mine", ANCHOR), 1)
    output = shown(tournament([EUROPE], match(EUROPE, "mine", ANCHOR, 9, 6) + mixed))
    assert re.search(r"scripted-v1 +axis +10 +90\.0%.*\n.* western\+soviet +10 +60\.0%.*\n.* paired +20 ", output)
    assert re.search(r"either +western, mixed allies +20 +80\.0%", output)


def test_a_suite_shows_every_faction_and_names_the_weakest_seat(shown):
    output = shown(suite())
    assert re.search(r"Overall +As axis +As soviet +As western", output)
    assert re.search(r"\neast +60% \(\d+-\d+\) +50% |\neast +50% \(\d+-\d+\) +60% ", output)
    assert "weakest east as soviet: won 25% of 20 games, and did worst against tough." in prose(output)


def test_with_several_entrants_each_gets_its_seats_and_its_weakest(shown):
    output = shown(replace(suite(), regrets={"mine": {"a": 0.5}, "tough": {"a": 0.0}}))
    assert re.search(r"\neast as soviet .* 25% ", output)
    assert "mine in east as soviet: won 25%" in output and "tough in east as soviet: won 20%" in output


def test_tables_of_many_long_names_fit_100_columns_and_cut_no_figure(shown):
    names = [f"runs/a-long-name-for-an-experiment/checkpoint-{number}.safetensors" for number in range(7)]
    output = shown(suite("戦車" * 30, (ANCHOR, *names)))
    assert max(map(cell_len, output.splitlines())) <= 100
    assert len(re.findall(r"\d+% \(\d+-\d+\)", output[: output.index("by seat")])) == 8 * 3


@pytest.mark.parametrize(
    ("finding", "sentence"),
    [
        ("better", "mine is better than scripted-v1: settled after 12 pairs."),
        ("worse", "mine is worse than scripted-v1: settled after 12 pairs."),
        ("even", "mine and scripted-v1 are even"),
        ("undecided", "is not settled after 12 pairs."),
    ],
)
def test_a_verdict_is_given_in_words(shown, finding, sentence):
    output = prose(shown(replace(duel(), verdicts=(Verdict("mine", ANCHOR, finding, 12, 0.75, 0.52, 0.9, 0.05),))))
    assert sentence in output and "between 52% and 90% with an error rate of 5%" in output


def test_regret_is_shown_by_theme_with_the_worst_puzzles(shown):
    regrets = {"mine": {"hold-the-river-a": 0.75, "hold-the-river-b": 0.0}}
    output = prose(shown(replace(duel(), regrets=regrets)))
    assert "hold-the-river 0.375 all 0.375 mine has most regret on hold-the-river-a (0.75)." in output


def test_like_forfeits_are_counted_together_and_the_rest_are_not_lost(shown):
    played = [forfeited(game, f"error {max(number, 2)}") for number, game in enumerate(duel().games[:15])]
    played[1] = replace(played[1], replay="replays/1.tkgame")
    output = prose(shown(tournament([EAST], played, folder=Path("my results"))))
    assert "Forfeits: 15 games mine crashed in 3 games, such as east as axis on seed 1. error 2" in output
    assert "tk replay 'my results/replays/1.tkgame'" in output
    assert "The other 3 are in games.csv" in output


def test_users_text_stays_text_in_the_terminal(shown, tmp_path, monkeypatch):
    results = hostile(tmp_path, SKIRMISH)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "120")
    output = re.sub(r"\x1b\[[01]m", "", shown(results))  # our own bold
    assert output.replace("\n", "").isprintable()
    for text in AS_SHOWN:
        assert f"\n    {text}\n" in output and f"\n{text} is better than" in output
    command = next(line for line in output.splitlines() if "tk replay" in line)
    assert shlex.split(command) == ["tk", "replay", str(tmp_path / results.games[1].replay)]


def test_one_folder_is_shown_and_written_again(tk):
    duel().save("one")
    stored = Path("one/arena.json").read_bytes()
    status, output, errors = tk("one")
    assert status == 0 and "75.0%" in output and "report.html" in errors
    assert json.loads(tk("one", "--json", "--out", "one")[1]) == json.loads(Path("one/summary.json").read_text())
    assert Path("one/arena.json").read_bytes() == stored


def test_folders_are_pooled_and_written_only_where_asked(tk):
    duel().save("one")
    later(duel()).save("two")
    status, output, errors = tk("one", "two")
    assert status == 0 and "60 games on 20 seeds" in output and "--out" in errors
    assert json.loads(tk("one", "two", "--out", "both", "--json")[1])["games"] == 60
    status, _, errors = tk("one", "two", "--out", "one")
    assert status == 2 and "one holds a tournament" in errors
    assert list(Path().rglob("report.html")) == [Path("both/report.html")]


def test_what_cannot_be_read_or_pooled_is_refused_with_its_cause(tk):
    name = HOSTILE[7][:-1]
    replace(duel(), agents=duel().agents | {name: "one"}).save("one")
    replace(duel(), agents=duel().agents | {name: "another"}).save("changed")
    replace(duel(), conditions=(replace(EAST, rules_version=2),)).save("newer")
    for other, cause in {"newer": "rules versions 1 and 2", "changed": r"named \x1b[31m", "gone": "gone"}.items():
        status, output, errors = tk("one", other, "--out", "both")
        assert (status, output) == (2, "") and cause in errors
    assert not Path("both").exists()
