"""Improves `scripted-v2`'s weights by self-play: python -m tools.tune_campaigns MINUTES OUT.json

A few turns are played twice from a position of a campaign, with opposite random changes to every faction's weights.
Each faction's weights move toward the changes that served it better. Half of the turns are played against
`scripted-v1`; the held-out styles take no part. A released version is frozen, so the result is for a new one.
"""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np

import tkenv
from tkagents.scripted import v1, v2
from tkagents.scripted.v2.weights import NAMES, STANDARD, pack_doctrines
from tkenv.games.totaler_krieg.rules.geography import controller
from tkenv.games.totaler_krieg.rules.numbering import POOL
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET
from tkenv.games.totaler_krieg.rules.victory import strategic_value
from tools.tune_scripted import Weights, as_json

SCENARIO, FIRST_SEED = "campaign-1939", 2**61  # far from the seeds of the arena
PAIRS, TURNS, WARS, ROUNDS_ON_THEM = 24, 6, 4, 6
LINEUPS = ((2, 2, 2), (2, 1, 1), (2, 2, 2), (2, 1, 1), (1, 2, 2))  # versions, by faction
STEP, CITY, FRANCE = 0.15, 0.15, 3.0  # beside a Strategic Hex
RATE = 0.3
UNSIGNED = NAMES.index("to_line")  # from here on, no weight makes sense below zero
SIDES = np.array([1, -1, -1])[:, None, None]


def _seated(games: tkenv.VectorGame, lineup: tuple[int, ...], weights: Weights) -> dict[str, Any]:
    second = v2.ScriptedAgent()
    second.doctrines = pack_doctrines(weights)
    agents = {1: v1.ScriptedAgent(), 2: second}
    return {faction: agents[version] for faction, version in zip(games.factions, lineup, strict=True)}


def _standing(games: tkenv.VectorGame, slot: int) -> float:
    """How well the Axis stands. Minor Countries' steps come and go by the dice, and are left out."""
    rules: Any = games._rules
    board, state = rules.board, games._table.state(slot)
    table, powers = rules.europe(state).table, board.powers
    great_powers = powers.germany, powers.britain, powers.united_states, powers.russia, powers.france
    major = np.isin(table["nation"], great_powers)
    worth = np.where(table["faction"] == AXIS, 1.0, np.where(table["faction"] == SOVIET, -0.7, -1.0))
    steps = (table["steps"] * worth)[major & (table["place"] < POOL)].sum()
    cities = sum(controller(board, state, city) == AXIS for city in board.cities.hexes[: board.cities.count])
    return float(strategic_value(board, state, False) + STEP * steps + CITY * cities + FRANCE * state.displays.vichy)


def _positions(lineup: tuple[int, ...], weights: Weights, seed: int, turns: range) -> list[tuple[int, tkenv.Game]]:
    """From a few wars, each with its seed."""
    games, found = tkenv.VectorGame(SCENARIO, WARS, seed, autoreset=False), []
    agents = _seated(games, lineup, weights)
    while len(live := np.flatnonzero((games.to_move >= 0) & (games.progress().faction_turn // 3 < turns.stop))):
        reached = games.progress().faction_turn // 3
        found += [(seed + slot, games.game(slot)) for slot in live.tolist() if reached[slot] >= turns.start]
        games.play(agents, 300, live)
    return found


def _outcomes(starts: list[tuple[int, tkenv.Game]], lineup: tuple[int, ...], weights: Weights, dice: int) -> Weights:
    games = tkenv.VectorGame(SCENARIO, seeds=[seed for seed, _ in starts], autoreset=False)
    for slot, (_, game) in enumerate(starts):
        games.place(slot, game.view().sample_game(dice + slot // 2))
    agents, ends = _seated(games, lineup, weights), games.progress().faction_turn // 3 * 3 + 3 * TURNS
    while len(live := np.flatnonzero((games.to_move >= 0) & (games.progress().faction_turn <= ends))):
        games.play(agents, 80, live)
    return np.array([_standing(games, slot) for slot in range(len(starts))])


def tune(minutes: float, weights: Weights, out: Path, seed: int, turns: range) -> None:
    generator, start, rounds = np.random.default_rng(seed), time.process_time(), 0
    spread, pools = 0.15 + 0.35 * np.abs(weights), dict[tuple[int, ...], list[tuple[int, tkenv.Game]]]()
    while (spent := (time.process_time() - start) / (60 * minutes)) < 1:
        lineup, seed = LINEUPS[rounds % len(LINEUPS)], seed + 2 * PAIRS
        if lineup not in pools or generator.integers(ROUNDS_ON_THEM) == 0:
            pools[lineup] = pools.get(lineup, [])[-600:] + _positions(lineup, weights, seed, turns)
        starts = [pools[lineup][index] for index in generator.integers(len(pools[lineup]), size=PAIRS).repeat(2)]
        changes = generator.choice((-1.0, 1.0), size=(PAIRS, *weights.shape))
        both = np.stack((changes, -changes), 1).reshape(-1, *weights.shape)
        results = _outcomes(starts, lineup, weights + spread * both, seed)
        gains = np.clip((results[::2] - results[1::2]) / 3, -2, 2)
        periods = np.array([[turns.stop > 2 * TURNS], [turns.start < 2 * TURNS]])  # as `Doctrines` has them
        plays = (periods & (np.array(lineup) == 2))[..., None, None]
        weights = weights + RATE * (1 - spent / 2) * spread * np.tensordot(gains, changes, 1) / PAIRS * SIDES * plays
        weights[..., UNSIGNED:] = weights[..., UNSIGNED:].clip(0)
        out.write_text(as_json(NAMES, weights) + "\n")
        rounds += 1
    print(f"{rounds * PAIRS:,} pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("minutes", type=float, help="of processor time")
    parser.add_argument("out", type=Path, help="is written in the form of tkagents/scripted/v2/weights.json")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--turns", type=int, nargs=2, default=(0, 45), help="from and before which to start")
    options = parser.parse_args()
    tune(options.minutes, STANDARD, options.out, FIRST_SEED + options.seed * 2**32, range(*options.turns))


if __name__ == "__main__":
    main()
