"""Round robins, what they record, and how results are stored and pooled."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

import tkagents
import tkenv
from tkagents.shipped import WEIGHTS
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.errors import TkError
from tktraining import arena
from tktraining.evaluate.intervals import paired_score, win_rate
from training.arena_bots import Batched, Plain


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@cache
def brief_campaign():
    return load_ruleset("campaign-1937").as_data() | {"last_turn": "Mar-Apr 1938"}


def play(scenario, agents, games, **options):
    return arena.play(scenario, agents, games, **{"workers": 0, "pairs_only": True} | options)


def by_itself(scenario, result, at_turn=lambda game: None):
    """The same game through `Game`, with nothing of the arena's."""
    game = tkenv.Game(scenario, result.seed)
    agents = {faction: tkagents.load(name) for faction, name in zip(game.factions, result.seats, strict=True)}
    while not game.is_over:
        turn = game.view().turn
        game.step(agents[game.to_move].act(game.view()))
        if game.is_over or game.view().turn != turn:
            at_turn(game)
    return game


def test_a_pair_is_one_seed_in_both_seats_under_versioned_names():
    tournament = play("case-white", ["scripted-v1", "greedy"], 3, seed=3)
    lineups = [("scripted-v1", "greedy"), ("greedy", "scripted-v1")]
    assert [(g.seed, g.seats) for g in tournament.games] == [(s, each) for s in (3000000, 3000001) for each in lineups]
    assert tournament.agents == {"scripted-v1": "", "greedy": ""}
    assert tournament.conditions[0].digest == tkenv.scenario_digest("case-white")
    for result in tournament.games:
        game = by_itself("case-white", result)
        assert (result.score, 2 * result.points - 1) == (game.score, game.returns["axis"])
    assert not list(Path().iterdir())


def test_scores_heat_and_replays_agree_with_the_games_own_log():
    tournament = play("fall-of-france", ["scripted-v1", "greedy"], 6, out="results")
    presence, losses, games = Counter(), Counter(), Counter()
    opening = tkenv.Game("fall-of-france", 0).view()
    for result in tournament.games:
        holder, scores = dict(zip(("axis", "western"), result.seats, strict=True)), []

        def at_turn(game):
            scores.append(game.score)  # noqa: B023
            for unit in game.view().units():
                presence[holder[unit.faction], unit.faction, unit.place] += unit.steps  # noqa: B023

        game = by_itself("fall-of-france", result, at_turn)
        assert result.scores == tuple(scores)
        for event in game.events():
            if event.kind in ("loss", "overrun", "overstacking"):
                faction, steps = opening.unit(event.unit).faction, event.details["steps"]
                losses[holder[faction], faction, event.origin if steps < 0 else event.place] -= steps
        games.update((agent, faction) for faction, agent in holder.items())
        if result.replay:
            replay = tkenv.Game.load(tournament.folder / result.replay)
            assert (replay.digest(), replay.events()) == (game.digest(), game.events())
    assert {(heat.agent, heat.faction): heat.games for heat in tournament.heat} == games
    for name, expected in (("presence", presence), ("losses", losses)):
        found = {(h.agent, h.faction, place): n for h in tournament.heat for place, n in getattr(h, name).items()}
        assert found == +expected
        assert len(found) > 20
    for side in (tournament.games[::2], tournament.games[1::2]):
        scores = [game.score for game in side]
        assert {game.score for game in side if game.replay} == {min(scores), max(scores)}


def test_a_round_robin_plays_every_two_and_an_agent_named_twice_plays_itself():
    counts = []
    agents = ["random", "scripted", "greedy", "scripted-v2"]
    tournament = play("case-white", agents, 4, pairs_only=False, on_game=lambda *count: counts.append(count))
    names = ("random", "scripted-v2", "greedy")
    expected = {(one, other): 2 for one in names for other in names if one != other} | {(names[1], names[1]): 4}
    assert Counter(game.seats for game in tournament.games) == expected
    assert len({(game.seed, game.seats) for game in tournament.games}) == 16
    assert counts[-1] == (16, 16)


def test_allies_are_mixed_evenly_and_every_factions_rating_is_identified():
    tournament = play(brief_campaign(), {"a": "greedy", "b": "random"}, 4, pairs_only=False)
    lineups = Counter("".join(game.seats) for game in tournament.games)
    assert lineups == {"abb": 2, "baa": 2, "aab": 1, "bba": 1, "aba": 1, "bab": 1, "aaa": 2}
    design = [[1, *(seat == "b" for seat in lineup)] for lineup in lineups]  # the seat advantage, and b's ratings
    assert np.linalg.matrix_rank(np.array(design, float)) == 4
    assert len(arena.pair_scores(tournament, "a", "b")) == 2


def test_each_seed_of_a_family_is_played_on_its_own_test_member():
    tournament = play("skirmish-small", ["scripted-v1", "greedy"], 4, out="results")
    for result in tournament.games:
        assert result.score == by_itself(f"skirmish-small-test-{result.seed}", result).score
    assert (tournament.conditions[0].scenario, tournament.heat) == ("skirmish-small", ())
    kept = next(game for game in tournament.games if game.replay)
    assert tkenv.Game.load(tournament.folder / kept.replay).scenario == f"skirmish-small-test-{kept.seed}"


def test_an_agent_plays_the_same_games_through_views_in_batches_and_as_one_of_ours():
    tournament = play("case-white", ["scripted-v1", Plain(), Batched(), "greedy"], 4)
    viewed, batched, ours = (
        [(game.score, game.decisions) for game in tournament.games if set(game.seats) == {"scripted-v1", name}]
        for name in ("Plain", "Batched", "greedy")
    )
    assert viewed == batched == ours
    assert len(ours) == 4


def test_an_agent_with_memory_is_reset_for_each_game_and_not_with_its_seed():
    class Diarist(Batched):  # its inherited act_batch must not stand in for this act
        def reset(self, faction, seed):
            self.note(f"\n{faction} {seed} ")

        def act(self, view):
            self.note(view.faction[0])
            return super().act(view)

        def note(self, text):
            with Path("diary").open("a") as diary:
                diary.write(text)

    play("case-white", [Diarist(), "greedy"], 4)
    entries = [line.split() for line in Path("diary").read_text().strip().splitlines()]
    assert [(faction, set(seen)) for faction, _, seen in entries] == [("axis", {"a"}), ("western", {"w"})] * 2
    assert len({int(seed) for _, seed, _ in entries} - {0, 1}) == 4


def test_checkpoints_and_objects_are_told_apart_by_their_contents():
    Path("run").mkdir()
    for path in ("run/policy.safetensors", "copy.safetensors"):
        Path(path).write_bytes((WEIGHTS / "battles.safetensors").read_bytes())
    one, other = Plain(), Plain()
    other.depth = 2
    digests = play("case-white", [Path("run"), "copy.safetensors", one, other], 1).agents
    assert list(digests) == ["run", "copy.safetensors", "Plain", "Plain 4"]
    assert digests["run"] == digests["copy.safetensors"]
    assert len(set(digests.values()) - {""}) == 3


def test_a_name_cannot_lead_a_replay_out_of_its_folder():
    names = ["../../<script>", "=1+1"]
    tournament = play("case-white", dict.fromkeys(names, "greedy"), 2, out="deep/results")
    assert list(arena.Tournament.load("deep/results").agents) == names
    assert {path.parent for path in Path().rglob("*.tkgame")} == {Path("deep/results/replays")}
    assert sum(game.points if game.seats[0] == "=1+1" else 1 - game.points for game in tournament.games) == 1


@pytest.mark.parametrize(
    ("agents", "options", "message"),
    [
        (["greedy"], {}, "two agents"),
        ("greedy", {}, "a list"),
        (["greedy", "random"], {"games": 0}, "number of games"),
        (["greedy", "random"], {"seed": -1}, "seed"),
        (["greedy", "random"], {"workers": -1}, "workers"),
        (["greedy", "random"], {"limits": arena.Limits(game=float("nan"))}, "game-seconds"),
        (["greedy", "greedy"], {"until_settled": True}, "two different agents"),
        (["greedy", 7], {}, "not an agent"),
        (["greedy", Plain], {}, "not an agent"),
        (["greedy", "missing.py:Bot"], {}, "no file"),
        ({"scripted-v1": "random", "other": "greedy"}, {}, "name of an installed agent"),
    ],
)
def test_bad_matches_are_refused(agents, options, message):
    with pytest.raises(TkError, match=message):
        arena.play("case-white", agents, **options)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return play("case-white", ["scripted-v1", "greedy"], 4, out=tmp_path_factory.mktemp("stored"))


def test_a_tournament_is_stored_whole_and_never_over_another(stored):
    assert arena.Tournament.load(stored.folder) == arena.Tournament.load(stored.folder / "arena.json") == stored
    assert stored.save("copy") == arena.Tournament.load("copy") == stored
    assert len(list(Path("copy/replays").iterdir())) == sum(game.replay is not None for game in stored.games) > 0
    with pytest.raises(TkError, match="already holds"):
        stored.save("copy")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.update(format_version=3), "upgrade"),
        (lambda data: data.pop("kind"), "not a tournament"),
        (lambda data: data["games"][0].update(points="many"), r"games\[1\].points"),
        (lambda data: data["games"][0].update(score=float("nan")), r"games\[1\].score"),
        (lambda data: data["games"][0].update(seats=["greedy"]), "fits none"),
        (lambda data: data["games"][0].update(replay="../other.tkgame"), "outside its folder"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(stored, damage, cause):
    data = json.loads(stored.to_json())
    damage(data)
    Path("arena.json").write_text(json.dumps(data))
    with pytest.raises(TkError, match=cause):
        arena.Tournament.load(".")


def test_a_pool_counts_each_game_once(stored):
    longer = play("case-white", ["greedy", "scripted-v1"], 6)
    later = play("case-white", ["scripted-v1", "greedy"], 2, seed=1)
    pooled = arena.pool([stored, longer, later, stored])
    assert Counter(game.seed for game in pooled.games) == {0: 2, 1: 2, 2: 2, 1_000_000: 2}
    assert [heat.games for heat in pooled.heat] == [4] * 4
    lost = [sum(sum(heat.losses.values()) for heat in each.heat) for each in (pooled, longer, later)]
    assert lost[0] == lost[1] + lost[2] > 0
    saved = pooled.save("pool")
    assert [tkenv.Game.load(saved.folder / g.replay).score for g in saved.games if g.replay] == [
        game.score for game in stored.games if game.replay
    ]


def test_different_rules_data_agents_or_puzzles_are_never_pooled(stored):
    (conditions,) = stored.conditions
    for change, cause in [
        ({"conditions": (replace(conditions, scenario="other", rules_version=99),)}, "rules versions"),
        ({"conditions": (replace(conditions, digest="other"),)}, "two versions of case-white"),
        ({"agents": stored.agents | {"greedy": "other"}}, "two different agents named greedy"),
        ({"puzzles_digest": "other"}, "different puzzles"),
    ]:
        with pytest.raises(TkError, match=cause):
            arena.pool([replace(stored, puzzles_digest="ours"), replace(stored, **change)])


@pytest.mark.parametrize("wins", [0, 13, 50])
def test_a_seats_interval_is_wilsons(wins):
    rate, expected = win_rate((np.arange(50) < wins) * 1.0), binomtest(wins, 50).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(expected, abs=1e-6)


def test_the_paired_interval_resamples_pairs_and_not_games():
    first = (np.arange(200) < 100) * 1.0
    together = paired_score(first, first)  # 200 coins, not 400
    assert together.high - together.low == pytest.approx(2 * 1.96 * 0.5 / 200**0.5, abs=0.01)
    second = 1 - first
    second[:4], second[-4:] = 1, 0  # the seed decides all but eight pairs
    opposed = paired_score(first, second)
    assert opposed.high - opposed.low == pytest.approx(2 * 1.96 * (8 * 0.25) ** 0.5 / 200, abs=0.005)


def test_a_clean_sweep_is_not_a_certainty():
    assert paired_score(np.ones(5), np.ones(5)).low < 0.6
