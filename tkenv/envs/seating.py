"""Who plays the factions that the learner of a Gymnasium environment does not.

As in the arena, each faction has an agent of its own, which learns neither the dice nor another faction's secrets.
"""

import copy
import os
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from tkenv.engine.decision import Slots
from tkenv.engine.ruleset import ScenarioInfo
from tkenv.engine.seeds import agent_seed
from tkenv.errors import AgentError, IllegalActionError, TkError
from tkenv.play.agents import Agent, blamed_on, is_batched, load_agent
from tkenv.play.checks import check_faction
from tkenv.play.game import Game, View
from tkenv.play.mirror import Mirror
from tkenv.play.vector import VectorGame

Opponent = Agent | str | Mapping[str, Agent | str]


class Seating:
    """The learner's faction, and an opponent in every other seat."""

    def __init__(self, info: ScenarioInfo, faction: str | None, opponent: Opponent) -> None:
        check_faction(faction, info.factions)
        self.faction = faction or info.factions[0]
        self.seat = info.factions.index(self.faction)
        self._scenario = info.name
        others = [other for other in info.factions if other != self.faction]
        chosen = opponent if isinstance(opponent, Mapping) else dict.fromkeys(others, opponent)
        if set(chosen) != set(others):
            raise AgentError(f"name an opponent for {' and '.join(others)}, not for {list(chosen)}")
        self.opponents = {other: Seat(other, chosen[other]) for other in others}
        taken: list[Agent] = []
        for seat in self.opponents.values():
            if any(seat.agents[0] is each for each in taken):
                seat.agents[0] = seat.another_agent()
            taken.append(seat.agents[0])

    def no_decision(self) -> TkError:
        return TkError(f"{self._scenario} ended before the {self.faction} faction had a decision to make")


class Seat:
    """One faction's opponent, in one game or in every slot of a batch."""

    def __init__(self, faction: str, opponent: Agent | str) -> None:
        opponent = os.fspath(opponent) if isinstance(opponent, os.PathLike) else opponent
        if not isinstance(opponent, str) and (isinstance(opponent, type) or not hasattr(opponent, "act")):
            raise AgentError(f"an opponent is a name, or an object with an act method, not {opponent!r}")
        self._faction, self._name = faction, opponent if isinstance(opponent, str) else None
        self.agents = [load_agent(opponent) if isinstance(opponent, str) else opponent]  # by slot
        self._mirror: Mirror | None = None

    def another_agent(self) -> Agent:
        if self._name is not None:
            return load_agent(self._name)
        with blamed_on(f"the opponent cannot be copied to play {self._faction} apart from its other seats"):
            return copy.deepcopy(self.agents[0])

    def spread_over(self, games: VectorGame) -> None:
        """An agent with `act_batch` plays all the slots. One that remembers its game gets a copy for each."""
        first = self.agents[0]
        if is_batched(first):
            source = games.scenario if games._mixed else games.game(0)
            self._mirror = Mirror(source, games.num_games, games._games_per_map)
        elif hasattr(first, "reset") or self._name is not None:
            self.agents += [self.another_agent() for _ in range(1, games.num_games)]
        else:
            self.agents *= games.num_games

    def begin(self, seed: int, slot: int = 0) -> None:
        """Reset the agent for a new game. A named one that has no `reset` is made anew."""
        agent, told = self.agents[slot], agent_seed(seed, self._faction)
        if hasattr(agent, "reset"):
            agent.reset(self._faction, told)
        elif self._name is not None:
            self.agents[slot] = load_agent(self._name, told)

    def begin_in(self, games: VectorGame, slots: Sequence[int]) -> None:
        """An agent that plays all the slots is reset only when all are, and knows each new game by its label."""
        seeds = games.seeds.tolist()
        if self._mirror is None:
            for slot in slots:
                self.begin(seeds[slot], slot)
        else:
            self._mirror.label(slots, [agent_seed(seeds[slot], "") for slot in slots])
            if len(slots) == games.num_games:
                self.begin(seeds[0])

    def play(self, game: Game) -> None:
        game.step(self._choice(0, game.view()))

    def play_in(self, games: VectorGame, which: Slots) -> None:
        if self._mirror is None:
            games.step([self._choice(slot, games.view(slot)) for slot in which.tolist()], which)
            return
        for slot in which.tolist():
            view = games.view(slot)
            self._mirror.show(slot, view._rules, view._state, view._legal)
        actions = cast(Any, self.agents[0]).act_batch(self._mirror, np.array(which))
        try:
            games.step(actions, which)
        except IllegalActionError as problem:
            raise self._blame(problem) from None

    def _choice(self, slot: int, view: View) -> int:
        action = self.agents[slot].act(view)
        try:
            view.action(action)
        except IllegalActionError as problem:
            raise self._blame(problem) from None
        return int(action)

    def _blame(self, problem: IllegalActionError) -> AgentError:
        return AgentError(f"the opponent that plays {self._faction} chose wrongly: {problem}")
