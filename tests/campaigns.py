"""The shipped campaigns of Totaler Krieg!, cut down to what a test can afford."""

from functools import cache

import numpy as np

import tkagents
import tkenv
from tkenv.catalogue.games import GAMES
from tkenv.engine.agenda import top
from tkenv.files import read_toml
from tkenv.games.totaler_krieg.rules.terms import POLITICAL_DECISIONS
from tktraining.lengths import is_long, short_scenarios

SHORT = short_scenarios()
CAMPAIGNS = [name for name in GAMES[0].scenario_files() if is_long(name)]
EVERY = 997


def shortened(name, last_turn):
    """A shipped campaign's data, with an earlier end, no schedule, and its objectives all judged then."""
    data = read_toml(GAMES[0].scenario_files()[name], tkenv.ScenarioError)
    for objective in data.get("victory", {}).get("objectives", ()):
        objective.pop("turn", None)
    return data | {"last_turn": last_turn, "schedule": []}


def topic(game):
    """The kind of the decision in progress, and its question if it is political."""
    view = game.view()
    return view.decision_kind, view.question


class Erratic:
    """Scripted in the field and in making war, and otherwise random in its politics, which finds the rarer events."""

    def __init__(self, seed=0):
        self.scripted, self.random = tkagents.load("scripted"), tkagents.load("random", seed)

    def act_batch(self, games, which):
        kinds = games.observe(which=which).decision_kind
        wild = np.isin(kinds, POLITICAL_DECISIONS) & (kinds != games.decision_kinds.index("war and peace"))
        chosen = np.zeros(len(which), np.int64)
        for bot, own in ((self.random, wild), (self.scripted, ~wild)):
            if own.any():
                chosen[own] = bot.act_batch(games, which[own])
        return chosen


@cache
def _landmarks():
    found, seen = [], set()
    for name, bot, most in (
        ("campaign-1937", Erratic(), 12_000),
        ("great-crusade", Erratic(), 3_000),
        ("fire-in-the-east", tkagents.load("random"), 3_000),
        ("campaign-1939", tkagents.load("random"), 6_000),
    ):
        games, only = tkenv.VectorGame(name, 1, seed=0, autoreset=False), np.arange(1)
        for number in range(most):
            frame = top(games._table.state(0).agenda)
            if number % EVERY == 0 or (frame.step, frame.task) not in seen:
                seen.add((frame.step, frame.task))
                found.append(games.game(0))
            if games.step(bot.act_batch(games, only)).terminated[0]:
                break
    return found


def landmarks():
    """Positions of campaigns, with empty logs: the first of each `topic`, and others at regular intervals."""
    return [game.clone() for game in _landmarks()]
