"""The agent that also looks ahead on a campaign's big choices."""

import copy
from types import SimpleNamespace

import numpy as np
import pytest

import tkenv
from test_search import play
from test_secrecy import with_other_secrets
from tkagents import big_choices
from tkagents.big_choices import Stakes, best_course
from tkagents.lookahead import Plan
from tkagents.neural import NeuralAgent
from tkagents.playouts import Course, Playouts
from tkagents.potential import Potential
from tkagents.search import contest
from tkagents.search_v2 import LEAST_LEAD, SearchAgent
from tkagents.trained_v2 import TrainedV2Agent
from tkenv.engine.playing import Playing
from tkenv.errors import AgentError


def policy_of(scenario):
    return NeuralAgent(SearchAgent().checkpoint_for(tkenv.scenario_info(scenario)).network)


def first(kind, scenario="campaign-1939"):
    game, policy = tkenv.Game(scenario, 0), policy_of(scenario)
    while game.view().decision_kind != kind or len(game.legal_actions()) < 4:
        game.step(policy.act(game.view()))
    return game


@pytest.mark.parametrize(
    "scenario", ["case-white", "campaign-1939", "munich-little-entente", "use-main-event", "tsc-europe-at-war"]
)
def test_with_no_budget_it_plays_as_its_policy_does(scenario):
    played = [
        play(tkenv.Game(scenario, 3), agent, 150) for agent in (SearchAgent(seed=5, decisions=0), TrainedV2Agent(5))
    ]
    assert played[0] == played[1]


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente", "use-france-1940"])
def test_a_seed_gives_one_game_and_a_copy_plays_on_alike(scenario):
    agent, game = SearchAgent(decisions=12_000), tkenv.Game(scenario, 3)
    opening = play(game, agent, 30)
    twin, clone = copy.deepcopy(agent), game.clone()
    rest = play(game, agent, 60)
    assert rest == play(clone, twin, 60)
    assert opening == play(tkenv.Game(scenario, 3), SearchAgent(decisions=12_000), 30)


def test_the_decisions_that_it_simulates_in_a_faction_turn_keep_to_its_budget(monkeypatch):
    at, spent, game, agent = Playing.at, [], first("choose card"), SearchAgent(decisions=60_000)

    def counted(self, table, which, places):
        before = self.left[which].sum()
        at(self, table, which, places)
        spent.append(before - self.left[which].sum() - self.spare[which].sum())

    monkeypatch.setattr(Playing, "at", counted)
    turn = game.view().faction_turn
    while game.view().faction_turn == turn:
        game.step(agent.act(game.view()))
    assert 20_000 < sum(spent) <= 60_000


def test_it_takes_the_card_that_the_play_outs_favour_whatever_the_secrets(monkeypatch):
    """Here the game is won by whoever has played the card that the policy likes second best."""
    game = first("choose card")
    view, agent, seen = game.view(), SearchAgent(decisions=40_000), []
    playouts = Playouts(policy_of("campaign-1939"), Potential(), game)
    best = TrainedV2Agent().act(view)
    second = next(each for each in big_choices.options("choose card", *playouts.rate(game)) if each != best)
    card, chances = game._rules.names.cards.index(view.action(second).card), Playouts._chances

    def judged(self, slots):
        seen.append(chances(self, slots).tolist())
        won = np.array([self.games._table.state(slot).displays.cards[card].played for slot in slots], np.float32)
        return won if self.games.sides[self.seat] > 0 else 1 - won

    monkeypatch.setattr(Playouts, "_chances", judged)
    monkeypatch.setitem(big_choices.STAKES, "choose card", Stakes(3, 1.0))
    assert agent.act(view) == second
    rounds = len(seen)
    assert SearchAgent(decisions=40_000).act(with_other_secrets(game, game.to_move).view()) == second
    assert seen[:rounds] == seen[rounds:]


def test_a_leaning_draws_the_faction_s_units_and_no_other_s():
    """The column stands in for a theatre: leaning on `passes` keeps every unit where it is."""
    game = first("move", "barbarossa")
    playouts, turn = Playouts(policy_of("barbarossa"), Potential(), game), game.view().faction_turn
    playouts.left, playouts.seat = 10**6, game.factions.index(game.to_move)
    passes = playouts.games.feature_names.index("passes")

    def in_place(course, faction):
        next(playouts._played([(course, game)], turn + 2))
        before, after = (each.view(faction).own_units() for each in (game, playouts.games.game(0)))
        return len({(unit.name, unit.place) for unit in before} & {(unit.name, unit.place) for unit in after}) / len(
            before
        )

    assert in_place(Course((), passes), "axis") > in_place(Course(), "axis") + 0.2
    assert in_place(Course((), passes), "soviet") < 0.7


class Rigged:
    """Play-outs whose chances are a course's true worth, the sample's luck and some noise."""

    def __init__(self, worths, seed):
        self.games, self.seat, self.left = SimpleNamespace(sides=(1, -1), factions="ab"), 1, 100_000
        self.worths, self.rng = worths, np.random.default_rng(seed)

    def chances(self, trials, horizon):
        self.left -= 800 * len(trials)
        return np.array([luck - self.worths[course.actions[0]] + self.rng.normal(0, 0.03) for course, luck in trials])


def winners(worths):
    view = SimpleNamespace(faction_turn=0, sample_game=lambda seed: seed % 100 / 100)
    courses, found = [Course((index,)) for index in range(len(worths))], []
    for seed in range(200):
        playouts = Rigged(worths, seed)
        found += best_course(playouts, view, courses, Stakes(4, 0.8), np.random.default_rng(seed)).actions
        assert playouts.left >= 20_000
    return np.bincount(found, minlength=len(worths)) / 200


def test_the_policy_is_overruled_only_on_evidence():
    """By the normal table, noise alone passes 1.5 standard errors 7% of the time."""
    assert winners([0, -0.02, 0.05, 0])[2] > 0.95
    assert winners([0, 0, 0, 0])[0] > 0.88
    assert winners([0, -0.02, -0.02, -0.02])[0] > 0.99


def test_the_landings_that_it_compares_lie_apart_and_include_none():
    rows = [(1, 10, 10), (1, 11, 10), (1, 10, 20), (0, 0, 0), (0, 3, 3)]
    features = np.array(rows) / (1, 32, 32)
    batch = SimpleNamespace(features=features, feature_names=("hostile_shore", "grid_q", "grid_r"), actions=range(5))
    assert big_choices.options("place fleet", batch, np.array([5.0, 4, 3, 2, 1])) == [0, 2, 3]
    assert big_choices.options("choose card", batch, np.array([1.0, 2, 3, 4, 5])) == [4, 3, 2, 1]


@pytest.mark.parametrize("budget", [-1, 0.5, float("inf"), "many"])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(AgentError, match="budget"):
        SearchAgent(decisions=budget)


@pytest.mark.parametrize(("gain", "winner"), [(0.01, 0), (0.05, 1)])
@pytest.mark.parametrize(("faction", "side"), [("axis", 1), ("soviet", -1)])
def test_a_plan_must_gain_about_a_step_even_where_no_die_gives_cause_for_doubt(gain, winner, faction, side):
    plans = [Plan((0,), False), Plan((1,), False)]
    lookahead = SimpleNamespace(
        games=SimpleNamespace(factions=["axis", "soviet"], sides=[1, -1]),
        outcomes=lambda trials, horizon: np.array([side * gain * plan.actions[0] for plan, _ in trials]),
    )
    view = SimpleNamespace(faction=faction, faction_turn=0, sample_game=lambda seed: None)
    assert contest(lookahead, view, plans, 16, np.random.default_rng(0), LEAST_LEAD) == (plans[winner], 16)
