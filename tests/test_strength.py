"""Each shipped agent beats those below it. The figures in the docs come from longer matches."""

import pytest

from tktraining import arena
from tktraining.lengths import short_scenarios


@pytest.mark.parametrize("scenario", short_scenarios())
@pytest.mark.parametrize(
    ("better", "worse", "least"),
    [
        ("scripted", "random", 0.9),
        ("scripted", "greedy", 0.75),
        ("trained", "scripted-v1", 0.5),
    ],
)
@pytest.mark.slow
def test_the_ladder_of_agents(scenario, better, worse, least):
    tournament = arena.play(scenario, [better, worse], games=80, seed=7, pairs_only=True, workers=0)
    first, second = tournament.agents
    assert arena.payoff_matrix(tournament)[first][second].share > least


@pytest.mark.parametrize("scenario", short_scenarios())
def test_either_side_can_win_between_equals(scenario):
    tournament = arena.play(scenario, ["scripted-v1", "scripted-v1"], games=100, seed=7, workers=0)
    assert 20 < sum(game.points for game in tournament.games) < 80
