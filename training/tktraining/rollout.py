"""Playing games with the current weights, and turning them into samples."""

import numpy as np
from numpy.typing import NDArray

import tkagents
import tkenv
from tkagents.kernels import Floats, Ints, choose
from tkagents.network import Network
from tkenv.files import unknown
from tktraining.cargo import Cargo
from tktraining.config import ConfigError, TrainConfig, anneal
from tktraining.players import Player
from tktraining.samples import Decisions, Positions, Rollout, estimate_advantages, record, rows_of
from tktraining.seeds import training_seed


class Collector:
    """Games of one scenario, or of a family's training members, that carry on from one rollout to the next."""

    def __init__(
        self,
        config: TrainConfig,
        scenario: int,
        num_games: int,
        factions: tuple[str, ...],
        rng: np.random.Generator,
        cargo: Cargo | None = None,
    ) -> None:
        """`factions` are the network's, of which the scenario may have only some."""
        self.config, self.scenario, self.rng = config, scenario, rng
        self.cargo = cargo = cargo or Cargo({}, {})
        self.games = games = tkenv.VectorGame(
            cargo.scenario(config.scenarios[scenario]),
            num_games,
            training_seed(rng),
            games_per_map=config.rollout.games_per_map,
        )
        self.policies = np.array([factions.index(faction) for faction in games.factions])
        self.sides = np.asarray(games.sides, np.float32)
        self.learning = np.array([config.faction in (None, faction) for faction in games.factions])
        names = config.opponents if config.faction else ()
        self.opponents = [self._player(name) for name in names]
        self.opponent_of = (rng.integers(1 << 16) + np.arange(num_games)) % max(1, len(names))
        weights = games.shaping if config.reward.state_features is None else config.reward.state_features
        for name in weights.keys() - set(games.state_feature_names):
            raise ConfigError(f"reward.state_features: {unknown('state feature', name, games.state_feature_names)}")
        self.state_weights = np.array([weights.get(name, 0) for name in games.state_feature_names], np.float32)
        self._features = np.empty((0, len(games.feature_names)), np.float16)
        self._log_weights = np.empty(0, np.float32)

    def stagger(self) -> None:
        """Play each game up to a different faction turn, so that every rollout sees all stages of a game."""
        games, name = self.games, self.config.rollout.stagger_with
        player = self._player(name) if name else None
        shares = (np.arange(games.num_games) + self.rng.random()) / games.num_games
        targets = (shares * games.num_turns * len(games.factions)).astype(np.int64)
        while len(behind := np.flatnonzero(games.progress().faction_turn < targets)):
            result = games.step(player.act(behind) if player else self._at_random(behind), behind)
            targets[behind[result.terminated | result.truncated]] = 0

    def collect(self, network: Network, steps: int, spent: float) -> Rollout:
        """Make `steps` decisions in every game, with `spent` of the run's budget used."""
        games, config, count = self.games, self.config, self.games.num_games
        max_actions = config.rollout.max_actions
        states = np.empty((steps + 1, count, len(games.state_feature_names)), np.float32)
        kinds, movers, turns = np.empty((3, steps + 1, count), np.int64)
        margins, forces = np.empty((steps + 1, count), np.float32), np.empty((steps + 1, count, len(self.sides)))
        results, final_potentials, chosen_chances = np.zeros((3, steps, count), np.float32)
        terminated, truncated = np.zeros((2, steps, count), np.bool_)
        offsets = np.zeros(steps * count + 1, np.int64)
        dice = self.rng.random((steps, 2, count))
        scores: list[float] = []

        for step in range(steps + 1):
            batch, progress = games.observe(features=True), games.progress()
            states[step], kinds[step], movers[step] = batch.state_features, batch.decision_kind, batch.to_move
            turns[step], margins[step], forces[step] = progress.faction_turn, progress.score, progress.steps
            if step == steps:  # the position at the cut is only valued
                break
            ours = self.learning[batch.to_move]
            logits = network.logits(batch, self.policies[batch.to_move])
            rows, chances = choose(logits, batch.offsets, 1.0, dice[step, 0])
            chosen_chances[step] = chances[rows]
            self._reserve(offsets[step * count] + len(logits))
            stored = self._features.view(np.uint16), self._log_weights, offsets[step * count :]
            record(batch.features, batch.offsets, chances, rows, ours, dice[step, 1], max_actions, *stored)

            actions = batch.actions[rows]
            for index, opponent in enumerate(self.opponents):
                if len(which := np.flatnonzero(~ours & (self.opponent_of == index))):
                    actions[which] = opponent.act(which)
            result = games.step(actions)
            if np.count_nonzero(ended := result.terminated | result.truncated):
                terminated[step], truncated[step] = result.terminated, result.truncated
                results[step, ended] = result.rewards[ended, 0]
                final_potentials[step, ended] = self._potential(result.final_score[ended], result.final_steps[ended])
                scores += result.final_score[ended].tolist()

        reward, ended = config.reward, terminated | truncated
        potentials = self._potential(margins, forces).astype(np.float32)
        shaping = np.where(ended, final_potentials, potentials[1:]) - potentials[:-1]  # never into the next game
        shaping += np.where(ended, 0, np.diff(states @ self.state_weights, axis=0))
        rewards = anneal(1.0, reward.final_shaping, spent) * shaping + reward.result * results
        flat_states, flat_kinds, flat_movers = states.reshape(kinds.size, -1), kinds.ravel(), movers.ravel()
        values = network.values(flat_states, flat_kinds, self.policies[flat_movers])
        advantages = estimate_advantages(
            rewards,
            values.reshape(steps + 1, count),
            turns[1:] != turns[:-1],
            terminated,
            truncated,
            reward.discount,
            reward.lambda_within_turn,
            reward.lambda_across_turns,
        ).ravel()

        decisions = []
        for faction, policy in enumerate(self.policies):
            own = np.flatnonzero((flat_movers[: len(advantages)] == faction) & (np.diff(offsets) > 1))
            if len(own) > 1:
                kept, standardised = self._strongest(own, self.sides[faction] * advantages[own])
                kept_rows, kept_offsets = rows_of(offsets, kept)
                decisions.append(
                    Decisions(
                        policy=int(policy),
                        offsets=kept_offsets,
                        features=self._features.take(kept_rows, 0),
                        log_weights=self._log_weights[kept_rows],
                        states=flat_states[kept].astype(np.float16),
                        kinds=flat_kinds[kept].astype(np.int16),
                        log_probs=np.log(chosen_chances.ravel()[kept]),
                        advantages=standardised,
                    )
                )
        sample = self.rng.choice(len(advantages), int(np.ceil(config.rollout.value_keep * len(advantages))), False)
        positions = Positions(
            states=flat_states[sample].astype(np.float16),
            kinds=flat_kinds[sample].astype(np.int16),
            movers=self.policies[flat_movers[sample]].astype(np.int16),
            values=values[sample],
            targets=values[sample] + advantages[sample],
        )
        return Rollout(self.scenario, len(advantages), decisions, positions, results[ended].tolist(), scores)

    def _player(self, name: str) -> Player:
        return Player(tkagents.load(self.cargo.agent(name), seed=int(self.rng.integers(1 << 31))), self.games)

    def _at_random(self, which: Ints) -> Ints:
        batch = self.games.observe(features=False, which=which)
        return batch.actions[self.rng.integers(batch.offsets[:-1], batch.offsets[1:])]

    def _potential(self, score: NDArray[np.number], steps: NDArray[np.number]) -> NDArray[np.number]:
        return self.config.reward.score * score + self.config.reward.steps * (steps @ self.sides)

    def _strongest(self, decisions: Ints, advantages: Floats) -> tuple[Ints, Floats]:
        """The decisions to keep, by the size of their standardised advantage."""
        standardised = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
        dropped = int(len(decisions) * (1 - self.config.rollout.keep))
        kept = np.sort(np.argpartition(np.abs(standardised), dropped)[dropped:])
        return decisions[kept], standardised[kept]

    def _reserve(self, rows: int) -> None:
        """Grow the row buffers, which every rollout reuses."""
        if rows > len(self._features):
            self._features = np.resize(self._features, (2 * rows, self._features.shape[1]))
            self._log_weights = np.resize(self._log_weights, 2 * rows)
