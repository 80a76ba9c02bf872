"""The agent that looks ahead."""

import numpy as np
import pytest

import tkagents
import tkenv
from campaigns import landmarks
from test_secrecy import with_other_secrets
from tkagents.lookahead import Lookahead
from tkagents.search import SearchAgent
from tkenv.errors import AgentError


def play(game, agent, decisions=10**6):
    actions = []
    while not game.is_over and len(actions) < decisions:
        game.step(action := agent.act(game.view()))
        actions.append(action)
    return actions


def test_with_no_budget_it_plays_as_its_policy_does():
    played = [
        play(tkenv.Game("case-white", 3), agent, 150)
        for agent in (SearchAgent(rollouts=0), tkagents.load("trained-v1"))
    ]
    assert played[0] == played[1]


def test_a_budget_in_rollouts_is_kept_and_repeats_exactly(monkeypatch):
    outcomes, spent, games = Lookahead.outcomes, {}, [tkenv.Game("case-white", 3) for _ in range(2)]

    def counted(self, trials, horizon):
        turn = trials[0][1].view().faction_turn
        spent[turn] = spent.get(turn, 0) + len(trials)
        return outcomes(self, trials, horizon)

    first = play(games[0], SearchAgent(rollouts=300), 150)
    monkeypatch.setattr(Lookahead, "outcomes", counted)
    assert play(games[1], SearchAgent(rollouts=300), 150) == first
    assert 150 < max(spent.values()) <= 300
    assert first != play(tkenv.Game("case-white", 3), tkagents.load("trained-v1"), 150)


def test_its_choice_depends_on_no_secret():
    for game in landmarks()[3::14]:
        twin = with_other_secrets(game, game.to_move)
        one, other = (SearchAgent(rollouts=256).act(each.view()) for each in (game, twin))
        assert one == other


def test_it_gives_up_a_plan_when_the_game_goes_another_way():
    game, agent, rng = tkenv.Game("case-white", 0), SearchAgent(seconds=0.02), np.random.default_rng(0)
    for step in range(120):
        action = agent.act(game.view())
        assert action in game.legal_actions()
        game.step(rng.choice(game.legal_actions()) if step % 5 == 0 else action)


@pytest.mark.parametrize("budget", [{"rollouts": -1}, {"seconds": float("nan")}, {"rollouts": 1, "seconds": 1}])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(AgentError, match="budget"):
        SearchAgent(**budget)
