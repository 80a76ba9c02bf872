"""Playing on from a position with a trained policy in every seat, in many games at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tkagents.kernels import Floats, Ints, choose
from tkagents.neural import NeuralAgent
from tkagents.potential import Potential
from tkagents.shipped import has_first_version
from tkagents.trained import TrainedAgent
from tkagents.trained_v2 import TrainedV2Agent
from tkenv import Game, VectorGame

SLOTS = 64
LONGEST = 400  # decisions in a plan


@dataclass(frozen=True)
class Plan:
    """A faction's actions in a row, up to a die, another faction's decision or the end of the faction turn.

    Nothing in between is left to chance, so it can be followed without looking again.
    """

    actions: tuple[int, ...]
    ends_turn: bool


@dataclass(frozen=True)
class Sketch:
    """How to make a plan: a beginning, and then the policy's picks at a temperature."""

    beginning: tuple[int, ...] = ()
    temperature: float = 0.0
    swerves: bool = False  # the pick after the beginning is drawn almost evenly from all that are legal


class Lookahead:
    """The shipped bot plays any faction that the policy was not trained for."""

    def __init__(self, policy: NeuralAgent, potential: Potential, game: Game) -> None:
        self._policy, self._potential = policy, potential
        self.games = VectorGame(game, SLOTS, seed=0, autoreset=False)
        self._shipped = TrainedAgent() if has_first_version(self.games.info.game) else TrainedV2Agent()
        self._is_trained = np.array([faction in policy.factions for faction in game.factions])
        self._state_weights = potential.state_weights(self.games)

    def _start(self, games: Sequence[Game]) -> Ints:
        self._policy.forget_boards()
        for slot, game in enumerate(games):
            self.games.place(slot, game)
        return np.arange(len(games))

    def plans(self, game: Game, sketches: Sequence[Sketch], rng: np.random.Generator) -> list[Plan]:
        games, live = self.games, self._start([game] * len(sketches))
        start, mover = games.progress(live[:1]), games.to_move[0]
        temperatures = np.array([sketch.temperature for sketch in sketches], np.float32)
        played: list[list[int]] = [[] for _ in sketches]
        for step in range(LONGEST):
            actions = np.array([(*sketches[slot].beginning[step : step + 1], -1)[0] for slot in live])
            if len(free := live[actions < 0]):
                batch = games.observe(features=True, which=free)
                logits, counts = self._logits(free, batch), np.diff(batch.offsets)
                swerving = [sketches[slot].swerves and len(sketches[slot].beginning) == step for slot in free]
                heat = (np.where(swerving, 8.0, temperatures[free]) * self._may_vary(batch)).repeat(counts)
                noisy = (logits + heat * rng.gumbel(size=len(logits))).astype(np.float32)
                actions[actions < 0] = batch.actions[choose(noisy, batch.offsets, 0.0, np.zeros(len(free)))[0]]
            games.step(actions, live)
            for slot, action in zip(live.tolist(), actions.tolist(), strict=True):
                played[slot].append(action)
            now = games.progress(live)
            live = live[
                (games.to_move[live] == mover) & (now.rolls == start.rolls) & (now.faction_turn == start.faction_turn)
            ]
            if not len(live):
                break
        ended = games.progress(np.arange(len(sketches))).faction_turn != start.faction_turn
        return [Plan(tuple(actions), bool(ends)) for actions, ends in zip(played, ended, strict=True)]

    def _logits(self, slots: Ints, batch: Any) -> Floats:
        return self._policy.logits(self.games, slots, batch)

    def _may_vary(self, batch: Any) -> Any:
        """Whether a sketch may depart from the policy, in all of a batch's decisions or in each."""
        return True

    def outcomes(self, trials: Sequence[tuple[Plan, Game]], horizon: int) -> Floats:
        """What each plan comes to in its game when faction turn `horizon` begins, from the first faction's side."""
        return np.concatenate([self._outcomes(trials[at : at + SLOTS], horizon) for at in range(0, len(trials), SLOTS)])

    def _follow(self, plans: Sequence[tuple[int, ...]], samples: Sequence[Game]) -> Ints:
        """Put each game in a slot and play its plan's actions. Returns the slots."""
        slots, script = self._start(samples), np.full((max(map(len, plans)), len(plans)), -1)
        for slot, plan in enumerate(plans):
            script[: len(plan), slot] = plan
        for actions in script:
            self.games.step(actions[actions >= 0], slots[actions >= 0])
        return slots

    def _outcomes(self, trials: Sequence[tuple[Plan, Game]], horizon: int) -> Floats:
        games = self.games
        live = slots = self._follow([plan.actions for plan, _ in trials], [game for _, game in trials])
        while len(live := live[(games.to_move[live] >= 0) & (games.progress(live).faction_turn < horizon)]):
            own = self._is_trained[games.to_move[live]]
            if own.any():
                games.step(self._policy.act_batch(games, live[own]), live[own])
            if not own.all():
                games.step(self._shipped.act_batch(games, live[~own]), live[~own])
        return self._values(slots)

    def _values(self, slots: Ints) -> Floats:
        games, potential = self.games, self._potential
        batch, progress = games.observe(features=True, which=slots), games.progress(slots)
        network, over = self._policy.network_for(games, tuple(games.factions)), batch.to_move < 0
        future = network.values(batch.state_features, batch.decision_kind, batch.to_move)
        future = np.where(over, potential.result * np.sign(progress.score), future)
        present = (
            potential.of_material(games, progress.score, progress.steps) + batch.state_features @ self._state_weights
        )
        return np.asarray(present + future, np.float32)
