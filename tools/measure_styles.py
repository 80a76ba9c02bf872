"""Measures how agents play against `scripted-v1`: python -m tools.measure_styles PAIRS AGENT...

Each agent plays every short scenario in both seats. Its units are counted as each of its turns ends.
"""

import sys
from collections import Counter
from dataclasses import dataclass

import numpy as np

import tkagents
import tkenv
from tkenv.games.totaler_krieg.view.battles import TotalerKriegView
from tkenv.play.agents import act_in

SCENARIOS = ("case-white", "fall-of-france", "barbarossa")


@dataclass(frozen=True)
class Conduct:
    won: float  # the share of games won
    attacks: float  # for each turn
    odds: float  # the geometric mean of the columns on which it declared them
    in_contact: float  # the share of its units that are next to an enemy
    second_line: float  # the share that are two or three hexes from the nearest, and next to a friend


def _count_units(view: tkenv.View, tally: Counter[str]) -> None:
    assert isinstance(view, TotalerKriegView)
    places, enemies = [unit.place for unit in view.own_units()], {unit.place for unit in view.enemy_units()}
    tally["units"] += len(places)
    for place, units in Counter(places).items():
        away = min((view.distance(place, enemy) for enemy in enemies), default=np.inf)
        tally["in contact"] += units * (away == 1)
        tally["second line"] += units * (1 < away <= 3 and not set(places).isdisjoint(view.neighbours(place)))


def conduct(agent: str, scenario: str, as_axis: bool, num_games: int, seed: int = 0) -> Conduct:
    games = tkenv.VectorGame(scenario, num_games, seed, autoreset=False)
    seat, attack = int(not as_axis), games.decision_kinds.index("attack")
    bots = {seat: tkagents.load(agent), 1 - seat: tkagents.load("scripted-v1")}
    tally: Counter[str] = Counter()
    ratios: list[float] = []
    turns = first_turns = games.progress().faction_turn
    while (games.to_move >= 0).any():
        for mover, bot in bots.items():
            if not len(slots := np.flatnonzero(games.to_move == mover)):
                continue
            actions = act_in(bot, games, slots)
            for row in np.flatnonzero(games.observe(which=slots).decision_kind == attack) if mover == seat else ():
                view = games.view(slots[row])
                assert isinstance(view, TotalerKriegView)
                if odds := view.odds_of(int(actions[row])):
                    ratios.append(odds.ratio)
            games.step(actions, slots)
            before, turns = turns, games.progress().faction_turn
            for slot in np.flatnonzero((turns != before) & (games.to_move >= 0)):
                view = games.view(int(slot), games.factions[seat])
                assert isinstance(view, TotalerKriegView)
                if view.phasing != view.faction:
                    _count_units(view, tally)
    won = float(np.mean((games.progress().score > 0) == as_axis))
    played = int(np.sum((turns - first_turns + 1 + as_axis) // 2))  # the Axis moves first
    mean_odds = float(np.exp(np.mean(np.log(ratios)))) if ratios else np.nan
    shares = (tally[name] / tally["units"] for name in ("in contact", "second line"))
    return Conduct(won, len(ratios) / played, mean_odds, *shares)


if __name__ == "__main__":
    print(
        "| Scenario | Seat | Agent | Won | Attacks a turn | Mean odds | In contact | Second line |\n" + "|---" * 8 + "|"
    )
    for scenario in SCENARIOS:
        for as_axis in (True, False):
            for agent in sys.argv[2:]:
                found = conduct(agent, scenario, as_axis, int(sys.argv[1]))
                odds = "" if np.isnan(found.odds) else f"{found.odds:.1f}"
                print(
                    f"| `{scenario}` | {'Axis' if as_axis else 'Allied'} | `{agent}` | {found.won:.0%} "
                    f"| {found.attacks:.1f} | {odds} | {found.in_contact:.0%} | {found.second_line:.0%} |"
                )
