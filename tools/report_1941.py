"""How much an agent's games of `barbarossa` look like 1941: python -m tools.report_1941 [AGENT] [GAMES]"""

import sys

import numpy as np

import tkagents
import tkenv
from tkenv.games.totaler_krieg.view.battles import TotalerKriegView
from tkenv.play.agents import act_in
from tktraining.evaluate.intervals import win_rate

CITIES = ("Minsk", "Smolensk", "Kiev", "Kharkov", "Rostov", "Leningrad", "Moscow")


def report(name: str = "scripted-v1", num_games: int = 400) -> None:
    """Looks at every game as each Soviet turn begins."""
    games, agent = tkenv.VectorGame("barbarossa", num_games, seed=0, autoreset=False), tkagents.load(name)
    fell = np.zeros((num_games, len(CITIES)), bool)
    pocketed, held = np.zeros((2, num_games, games.num_turns))
    seen, turns = np.full(num_games, -1), {}
    while len(live := np.flatnonzero(games.to_move >= 0)):
        now = games.progress().faction_turn
        for slot in np.flatnonzero((now != seen) & (now % 2 == 1)).tolist():
            view, turn = games.view(slot), now[slot] // 2
            assert isinstance(view, TotalerKriegView)
            turns[turn] = f"{view.turn}, {view.weather('Moscow')}"
            soviets = [unit for unit in view.units() if unit.faction == "soviet"]
            pocketed[slot, turn] = sum(unit.steps for unit in soviets if not view.is_supplied(unit.name))
            held[slot, turn] = view.score
            fell[slot] |= [view.turn.endswith("1941") and view.controller(city) == "axis" for city in CITIES]
        seen = now
        games.step(act_in(agent, games, live), live)

    for city, games_lost in zip(CITIES, fell.T, strict=True):
        print(f"{city:10} falls in 1941 in {win_rate(games_lost.astype(np.float64))}")
    print(f"A Soviet force is cut off at some time in {win_rate(np.minimum(pocketed.sum(axis=1), 1))}")
    for turn, label in sorted(turns.items()):
        print(f"{label:24} score {held[:, turn].mean():+5.1f}, Soviet steps cut off {pocketed[:, turn].mean():.1f}")


if __name__ == "__main__":
    report(sys.argv[1] if sys.argv[1:] else "scripted-v1", int(sys.argv[2]) if sys.argv[2:] else 400)
