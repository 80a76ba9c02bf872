"""Agents seated at a `VectorGame`, and whole games between them."""

import copy
import operator
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tkenv
from tkagents.kernels import Ints
from tkagents.loading import is_shipped
from tkagents.seats import seats_of
from tkenv.catalogue.scenarios import Scenario
from tkenv.engine.decision import Policy
from tkenv.engine.seeds import agent_seed
from tkenv.errors import AgentError
from tkenv.play.agents import blamed_on, is_batched
from tkenv.play.policies import compiled_policy

GAMES_AT_ONCE = 64
STRIDE = 1024  # decisions in a row, after which finished games are reported


class Player:
    """One agent acting in any slots of one `VectorGame`. Any fault of its own is an AgentError that names it.

    An agent without `act_batch` may remember things, so each slot and faction gets its own copy, reset for each game.
    """

    def __init__(self, agent: Any, games: tkenv.VectorGame, name: str | None = None) -> None:
        self.agent, self.games, self.name = agent, games, name or type(agent).__name__
        self.batched = is_batched(agent)
        self.plays = np.isin(games.factions, seats_of(agent, self.name, games))  # for each faction
        self._is_ours = self.batched and is_shipped(agent)
        self.reads_batches = self._is_ours and hasattr(agent, "act_observed") and bool(self.plays.all())
        self._seats: dict[tuple[int, str], Any] = {}
        self._playing: dict[tuple[int, str], int] = {}  # the seed of the game that each seat was last reset for

    def start_afresh(self, seed: int) -> None:
        """Make one of our agents independent of what it has played so far, as it would be after a restart."""
        if self._is_ours and hasattr(self.agent, "reset"):
            self.agent.reset(self.games.factions[0], seed)

    def compiled_policy(self) -> Policy | None:
        """That of one of our agents, if it has one and can play every faction."""
        able = self._is_ours and self.plays.all()
        return compiled_policy(self.agent, self.games, tuple(self.games.factions)) if able else None

    def act(self, which: Ints, batch: Any = None) -> Ints:
        """The agent's action in each of these slots. One of ours can use their features, if the caller has them."""
        if batch is not None and self.reads_batches:
            return np.asarray(self.agent.act_observed(self.games, which, batch))
        if self._is_ours:
            return np.asarray(self.agent.act_batch(self.games, which))
        if not self.batched:
            return np.array([self._act(int(slot)) for slot in which], np.int64)
        with blamed_on(f"{self.name} failed"):
            answer = self.agent.act_batch(self.games, which.copy())
            actions = answer.tolist() if hasattr(answer, "tolist") else answer
            actions = list(actions) if isinstance(actions, Iterable) else None
        if actions is None or len(actions) != len(which):
            raise AgentError(f"{self.name} returned {answer!r:.60}, and not an action for each of {len(which)} games")
        offered = self.games.observe(which=which)
        legal = np.split(offered.actions, offered.offsets[1:-1])
        return np.array([self._checked(*each) for each in zip(actions, which.tolist(), legal, strict=True)], np.int64)

    def _act(self, slot: int) -> int:
        faction = self.games.factions[self.games.to_move[slot]]
        seat, seed = (slot, faction), int(self.games.seeds[slot])
        view = self.games.view(slot)
        with blamed_on(f"{self.name} failed"):
            if seat not in self._seats:
                self._seats[seat] = copy.deepcopy(self.agent) if self._seats else self.agent
            agent = self._seats[seat]
            if self._playing.get(seat) != seed and hasattr(agent, "reset"):
                agent.reset(faction, agent_seed(seed, faction))
            self._playing[seat] = seed
            legal = tuple(view.legal_actions())
            answer = agent.act(view)
        return self._checked(answer, slot, legal)

    def _checked(self, answer: Any, slot: int, legal: Container[int]) -> int:
        try:
            action = operator.index(answer)
        except TypeError:
            action = None
        if action is None or isinstance(answer, bool) or not 0 <= action < 2**31:
            raise AgentError(f"{self.name} returned {answer!r:.60}, which is not an action")
        if action not in legal:
            raise AgentError(f"{self.name} returned {action}, which is not legal at: {self.games.view(slot).prompt}")
        return action


@dataclass(frozen=True)
class Outcomes:
    """Finished games, in the order of their seeds."""

    points: NDArray[np.float64]  # [game, faction]: 1 for a win, 0.5 for a draw, 0 for a loss
    scores: NDArray[np.float64]  # the first faction's final margin


def actions_of(players: Sequence[Player], owners: Ints, which: Ints) -> Ints:
    chosen = np.zeros(len(which), np.int64)
    for index, player in enumerate(players):
        if (own := owners == index).any():
            chosen[own] = player.act(which[own])
    return chosen


def play_games(
    scenario: Scenario,
    agents: Sequence[Any],
    seeds: Sequence[int],
    on_game: Callable[[], None] = lambda: None,
    names: Sequence[str] = (),
) -> Outcomes:
    """Play one game per seed, with one agent for each faction. `names` are theirs, for errors."""
    outcomes = Outcomes(np.zeros((len(seeds), len(agents))), np.zeros(len(seeds)))
    distinct = list({id(agent): agent for agent in agents}.values())
    owners = np.array([[id(each) for each in distinct].index(id(agent)) for agent in agents])
    named = dict(zip(map(id, agents), names, strict=False))
    at_once = GAMES_AT_ONCE if all(map(is_batched, agents)) else 1
    for first in range(0, len(seeds), at_once):
        chunk = list(seeds[first : first + at_once])
        games = tkenv.VectorGame(scenario, num_games=len(chunk), seeds=chunk, autoreset=False)
        players = [Player(agent, games, named.get(id(agent))) for agent in distinct]
        running = np.arange(len(chunk))
        while len(running):
            result: tkenv.PlayResult | tkenv.StepResult
            if all(player._is_ours for player in players):
                result = games.play(dict(zip(games.factions, agents, strict=True)), STRIDE, running)
            else:
                result = games.step(actions_of(players, owners[games.to_move[running]], running), running)
            ended = result.terminated | result.truncated
            for row in np.flatnonzero(ended):
                outcomes.points[first + running[row]] = (np.sign(result.rewards[row]) + 1) / 2
                outcomes.scores[first + running[row]] = result.final_score[row]
                on_game()
            running = running[~ended]
    return outcomes
