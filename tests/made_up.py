"""Made-up tournaments, whose results a test can count for itself."""

from dataclasses import replace
from itertools import combinations, product

import tkenv
from tktraining.arena.results import Conditions, Forfeit, GameResult, Heat, Verdict
from tktraining.arena.storage import Tournament

ANCHOR = "scripted-v1"
EAST = Conditions("east", 1, "digest-of-east", ("axis", "soviet"), (1, -1))
EUROPE = Conditions("europe", 1, "digest-of-europe", ("axis", "western", "soviet"), (1, -1, -1))
HOSTILE = (
    "<script>alert(1)</script>",
    "=1+1",
    "@x",
    "[bold]x[/bold]",
    "$x^$",
    "\"'><img src=x onerror=alert(2)>, {{7*7}}",
    "two\r\n-lines;+1",
    "\x1b[31mred\x1b]0;title\x07\x9b\u202e\udcff",
    "../é</title></svg>",
)
AS_SHOWN = (*HOSTILE[:6], r"two\r\n-lines;+1", r"\x1b[31mred\x1b]0;title\x07\x9b\u202e\udcff", HOSTILE[8])


def games(rules, seats, wins, seeds=10):
    """The first side wins by 2 on the first `wins` seeds, and loses the others by 4."""
    return [
        GameResult(rules.scenario, seed, seats, float(seed < wins), score, 50, (-1.0, score))
        for seed in range(seeds)
        for score in [2.0 if seed < wins else -4.0]
    ]


def match(rules, agent, opponent, first, second):
    """The agent wins `first` of ten games on the first side, and `second` of ten on the other."""
    others = len(rules.factions) - 1
    return games(rules, (agent, *[opponent] * others), first) + games(rules, (opponent, *[agent] * others), 10 - second)


def tournament(conditions, played, **fields):
    agents = dict.fromkeys((agent for game in played for agent in game.seats), "")
    return Tournament(tuple(conditions), agents, tuple(played), **fields)


def duel():
    return tournament([EAST], match(EAST, "mine", ANCHOR, 9, 6) + games(EAST, (ANCHOR, ANCHOR), 5))


def suite(agent="mine", opponents=(ANCHOR, "tough")):
    """The agent is weakest as the Soviets in the east, and worse against each opponent than against the one before."""
    played = []
    for drop, opponent in enumerate(opponents):
        played += match(EAST, agent, opponent, max(9 - drop, 1), max(3 - drop, 1))
        played += match(EUROPE, agent, opponent, max(8 - drop, 1), max(6 - drop, 1))
        played += games(EUROPE, (agent, agent, opponent), 5) + games(EUROPE, (opponent, agent, opponent), 4)
    played += games(EAST, (ANCHOR, ANCHOR), 5) + games(EUROPE, (ANCHOR,) * 3, 5)
    return tournament([EAST, EUROPE], played, suite="v1")


def league(rules, strengths, seeds, rng):
    """Every seating of agents whose Elo as each faction is known, with dice of its own."""
    played = []
    for seats in product(strengths, repeat=len(rules.factions)):
        places = enumerate(zip(seats, rules.sides, strict=True))
        lead = sum(strengths[agent][seat] * side / rules.sides.count(side) for seat, (agent, side) in places)
        for seed in range(seeds):
            won = rng.random() < 1 / (1 + 10 ** (-lead / 400))
            played.append(GameResult(rules.scenario, seed, seats, float(won), 2.0 if won else -4.0))
    return played


def forfeited(game, reason="ValueError: no", replay=None):
    return replace(game, points=0.0, forfeit=Forfeit("axis", "crash", reason), replay=replay)


def play_out(scenario, path):
    """Save a game in which everybody takes the last legal action."""
    game = tkenv.Game(scenario, seed=1)
    while not game.is_over:
        game.step(game.legal_actions()[-1])
    path.parent.mkdir(parents=True, exist_ok=True)
    game.save(path)
    return game


def hostile(folder, scenario):
    """Every text that a user supplies is hostile, down to the counters of a real saved game."""
    name, label = "=<script>alert(3)</script>\x1b[2J", "</text><script>alert(4)</script>"
    units = [unit | {"name": label + unit["name"]} if "name" in unit else unit for unit in scenario["units"]]
    replay = "replays/-a b'\"><b>.tkgame"
    game = play_out(scenario | {"units": units}, folder / replay)
    rules = Conditions(name, 1, "<b>digest", game.factions, (1, -1))
    played = [each for agent, other in combinations(HOSTILE, 2) for each in match(rules, agent, other, 6, 5)[::5]]
    played[0] = replace(played[0], replay=replay)
    for index, text in enumerate(HOSTILE, 1):
        played[index] = forfeited(played[index], text, replay if index == 1 else None)
    return tournament(
        [rules],
        played,
        heat=tuple(Heat(name, agent, "axis", 2, {"e3503": 4.0}, {"e3503": 1.0}) for agent in HOSTILE),
        verdicts=tuple(Verdict(agent, HOSTILE[0], "better", 9, 0.9, 0.6, 1.0, 0.05) for agent in HOSTILE),
        regrets={agent: {agent: 0.5} for agent in HOSTILE},
        folder=folder,
    )
