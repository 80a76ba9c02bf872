"""Agents seated at a `VectorGame`, and whole games between them."""

import copy
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tkenv
from tkagents.kernels import Ints
from tkenv.agents import is_batched
from tkenv.catalogue import Scenario
from tkenv.errors import AgentError

GAMES_AT_ONCE = 64


class Player:
    """One agent acting in any slots of one `VectorGame`.

    An agent without `act_batch` may remember things, so each slot and faction gets its own copy, reset for each game.
    """

    def __init__(self, agent: Any, games: tkenv.VectorGame) -> None:
        self.agent, self.games = agent, games
        self.batched = is_batched(agent)
        self._is_ours = self.batched and type(agent).__module__.startswith("tkagents.")
        self.reads_batches = self._is_ours and hasattr(agent, "act_observed")
        self._seats: dict[tuple[int, str], Any] = {}
        self._playing: dict[tuple[int, str], int] = {}  # the seed of the game that each seat was last reset for

    def start_afresh(self, seed: int) -> None:
        """Make one of our agents independent of what it has played so far, as it would be after a restart."""
        if self._is_ours and hasattr(self.agent, "reset"):
            self.agent.reset(self.games.factions[0], seed)

    def act(self, which: Ints, batch: Any = None) -> Ints:
        """The agent's action in each of these slots. One of ours can use their features, if the caller has them."""
        if batch is not None and self.reads_batches:
            return np.asarray(self.agent.act_observed(self.games, which, batch))
        if self.batched:
            return np.asarray(self.agent.act_batch(self.games, which))
        return np.array([self._act(int(slot)) for slot in which])

    def _act(self, slot: int) -> int:
        faction = self.games.factions[self.games.to_move[slot]]
        seat, seed = (slot, faction), int(self.games.seeds[slot])
        if seat not in self._seats:
            self._seats[seat] = copy.deepcopy(self.agent) if self._seats else self.agent
        agent = self._seats[seat]
        if self._playing.get(seat) != seed and hasattr(agent, "reset"):
            # Not the game's own seed, from which an agent could work out the dice.
            agent.reset(faction, int(np.random.SeedSequence([seed, *faction.encode()]).generate_state(1)[0]))
        self._playing[seat] = seed
        action = agent.act(self.games.view(slot))
        try:
            return operator.index(action)
        except TypeError:
            raise AgentError(f"{type(agent).__name__}.act returned {action!r}, which is not an action") from None


@dataclass(frozen=True)
class Outcomes:
    """Finished games, in the order of their seeds."""

    points: NDArray[np.float64]  # [game, faction]: 1 for a win, 0.5 for a draw, 0 for a loss
    scores: NDArray[np.float64]  # the first faction's final margin


def play_games(
    scenario: Scenario, agents: Sequence[Any], seeds: Sequence[int], on_game: Callable[[], None] = lambda: None
) -> Outcomes:
    """Play one game per seed, with one agent for each faction."""
    outcomes = Outcomes(np.zeros((len(seeds), len(agents))), np.zeros(len(seeds)))
    distinct = list({id(agent): agent for agent in agents}.values())
    owners = np.array([[id(each) for each in distinct].index(id(agent)) for agent in agents])
    at_once = GAMES_AT_ONCE if all(map(is_batched, agents)) else 1
    for first in range(0, len(seeds), at_once):
        chunk = list(seeds[first : first + at_once])
        games = tkenv.VectorGame(scenario, num_games=len(chunk), seeds=chunk, autoreset=False)
        players = [Player(agent, games) for agent in distinct]
        running = np.arange(len(chunk))
        while len(running):
            owner, chosen = owners[games.to_move[running]], np.zeros(len(running), np.int64)
            for index, player in enumerate(players):
                if (own := owner == index).any():
                    chosen[own] = player.act(running[own])
            result = games.step(chosen, running)
            ended = result.terminated | result.truncated
            for row in np.flatnonzero(ended):
                outcomes.points[first + running[row]] = (np.sign(result.rewards[row]) + 1) / 2
                outcomes.scores[first + running[row]] = result.final_score[row]
                on_game()
            running = running[~ended]
    return outcomes
