"""From a stretch of play to samples: rewards and advantages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkagents.kernels import Floats, Ints
from tkagents.network import Network
from tkenv.engine.observation import Batch, rows_from
from tktraining.config import TrainConfig, anneal
from tktraining.learn.locality import RegionalCredit
from tktraining.learn.samples import Decisions, Halves, Positions, Rollout, RowStore, Seen, estimate_advantages


class RolloutBuffer:
    """What happened, by [step, game]. Positions have one more step, for the one at which play was cut."""

    def __init__(self, games: Any, steps: int, rows: RowStore) -> None:
        positions, decisions, factions = (steps + 1, games.num_games), (steps, games.num_games), len(games.factions)
        self.states = np.empty((*positions, len(games.state_feature_names)), np.float32)
        self.kinds, self.factions, self.seats, self.matchups, self.turns = np.empty((5, *positions), np.int64)
        self.scores, self.steps = np.empty(positions, np.float32), np.empty((*positions, factions), np.int32)
        self.chances, self.results, self.final_scores = np.zeros((3, *decisions), np.float32)
        self.final_steps = np.zeros((*decisions, factions), np.int32)
        self.terminated, self.truncated = np.zeros((2, *decisions), np.bool_)
        self.taught, self.boards = np.zeros((2, *decisions), np.int32)
        self.rows = rows
        self.starts, self.counts = np.zeros((2, *decisions), np.int64)  # of each decision's stored rows
        self.potentials, self.own_values = np.zeros((2, *positions), np.float32)  # the user's; values are the mover's
        self.seen: list[Batch] = []  # by the user's model, at each step
        self.places = np.zeros((*decisions, 3), np.int32)  # as `Seen` has them
        self.bouts: list[tuple[str, int, float]] = []

    def note_position(self, step: int, batch: Any, progress: Any, seats: Ints, matchups: Ints) -> None:
        self.states[step] = batch.state_features
        self.kinds[step], self.factions[step] = batch.decision_kind, batch.to_move
        self.seats[step], self.matchups[step] = seats, matchups
        self.turns[step], self.scores[step], self.steps[step] = progress.faction_turn, progress.score, progress.steps

    def note_seen(self, step: int, batch: Batch, wanted: NDArray[np.bool_], rows: Ints, taught: Ints) -> None:
        kept, firsts = batch.take(np.flatnonzero(wanted)), batch.offsets[:-1]
        halves = {name: getattr(kept, name).astype(np.float16) for name in ("features", "state_features", "units")}
        self.seen.append(kept._replace(planes=kept.planes.astype(np.float16), **halves))
        before = self.places[step - 1, -1, 0] + 1 if step else 0
        self.places[step] = np.transpose([before + wanted.cumsum() - 1, rows - firsts, np.maximum(taught - firsts, -1)])

    def note_end(self, step: int, slot: int, result: Any) -> None:
        self.terminated[step, slot], self.truncated[step, slot] = result.terminated[slot], result.truncated[slot]
        self.results[step, slot], self.final_scores[step, slot] = result.rewards[slot, 0], result.final_score[slot]
        self.final_steps[step, slot] = result.final_steps[slot]


def _rewards(config: TrainConfig, games: Any, buffer: RolloutBuffer, spent: float) -> Floats:
    potential, ended = config.reward.potential(), buffer.terminated | buffer.truncated
    material = potential.of_material(games, buffer.scores, buffer.steps)
    final = potential.of_material(games, buffer.final_scores, buffer.final_steps)
    shaping = np.where(ended, final, material[1:]) - material[:-1]  # never into the next game
    shaping += np.where(ended, 0, np.diff(buffer.states @ potential.state_weights(games) + buffer.potentials, axis=0))
    return np.asarray(anneal(1.0, config.reward.final_shaping, spent) * shaping + potential.result * buffer.results)


def _chance_targets(network: Network, buffer: RolloutBuffer, new_turn: NDArray[np.bool_], lambda_: float) -> Floats:
    """Each game's result, or as far as it is not known the chance that was seen at the start of later turns."""
    chances, asked = np.zeros(buffer.kinds.shape, np.float32), np.ones(buffer.kinds.shape, np.bool_)
    asked[1:-1] = new_turn[:-1]
    asked[:-1] |= buffer.truncated
    chances[asked] = network.chances(buffer.states[asked], buffer.matchups[asked])
    points = buffer.terminated * (buffer.results + 1) / 2
    changes = estimate_advantages(points, chances, new_turn, buffer.terminated, buffer.truncated, 1.0, 1.0, lambda_)
    return np.clip(chances[:-1] + changes, 0, 1).ravel()


def _with_local(plain: Floats, local: Floats, distant: float) -> tuple[Floats, float]:
    """Some decisions' advantages in standard deviations, and the factor that their `local` ones have in that."""
    factor = 1 / (local[local != 0].std() + 1e-6) if np.count_nonzero(local) > 8 else 0.0
    mixed = factor * local + distant * plain / (plain.std() + 1e-6)
    deviation = mixed.std() + 1e-6
    return np.asarray(mixed / deviation, np.float32), float(factor / deviation)


def credit(
    config: TrainConfig,
    scenario: int,
    games: Any,
    network: Network,
    buffer: RolloutBuffer,
    boards: list[Halves],
    spent: float,
    rng: np.random.Generator,
    regional: RegionalCredit | None = None,
) -> Rollout:
    """Cards, diplomacy and invasions look further ahead than other decisions."""
    reward, played = config.reward, buffer.chances.size
    states, kinds = buffer.states.reshape(buffer.kinds.size, -1), buffer.kinds.ravel()
    mains = np.array([network.layout.factions.index(faction) for faction in games.factions])
    movers, matchups = mains[buffer.factions.ravel()], buffer.matchups.ravel()
    starts, counts = buffer.starts.ravel(), buffer.counts.ravel()
    sides, names = np.asarray(games.sides, np.float32)[buffer.factions.ravel()], network.layout.features
    values = network.values(states, kinds, movers, matchups) + sides * buffer.own_values.ravel()
    seen, buffer.seen = Batch.join(buffer.seen) if buffer.seen else None, []
    course = (
        _rewards(config, games, buffer, spent),
        values.reshape(buffer.kinds.shape),
        buffer.turns[1:] != buffer.turns[:-1],
    )
    near, far = (
        estimate_advantages(*course, buffer.terminated, buffer.truncated, reward.discount, *lambdas).ravel()
        for lambdas in ((reward.lambda_within_turn, reward.lambda_across_turns), (1.0, reward.strategic_lambda))
    )
    is_far = np.isin(games.decision_kinds, games.strategic_kinds)[kinds[:played]]
    strategic = is_far.copy()
    for column in map(names.index, reward.strategic_features):
        marked = np.cumsum(np.concatenate([[0], buffer.rows.features[: counts.sum(), column] != 0]))
        strategic |= marked[starts + counts] > marked[starts]
    decisions, experts = [], config.teacher.experts
    is_all_taught = not experts or bool(config.teacher.specialists) or config.scenarios[scenario] in experts
    for policy in range(len(network.layout.factions)):
        kept = np.flatnonzero((buffer.seats.ravel()[:played] == policy) & (counts > 1))
        if not len(kept):
            continue
        rows, offsets = rows_from(starts[kept], counts[kept])
        features, rare = buffer.rows.features.take(rows, 0), strategic[kept]
        advantages, charges = sides[kept] * np.where(rare, far[kept], near[kept]), np.zeros(len(rows), np.float32)
        advantages *= not config.clone.data
        own_targets = buffer.own_values.ravel()[kept] + sides[kept] * near[kept]
        if regional:
            charges = regional.near(kept, offsets, features, names)
            charges *= (sides[kept] * ~is_far[kept]).repeat(
                counts[kept]
            )  # a landing shows its losses, but not its gains
            local, factors = charges[offsets[:-1]], np.zeros(len(kept), np.float32)
            for which, weight in ((~rare, 1.0), (rare, config.ppo.strategic_weight)):
                if which.any():
                    advantages[which], factor = _with_local(advantages[which], local[which], reward.distant)
                    factors[which] = weight * factor
            charges *= factors.repeat(counts[kept])
        if reward.costs:
            columns = features.take(list(map(names.index, reward.costs)), axis=1)
            charges += columns.astype(np.float32) @ np.array(list(reward.costs.values()), np.float32)
        decisions.append(
            Decisions(
                policy=policy,
                offsets=offsets,
                features=features,
                log_weights=buffer.rows.log_weights[rows],
                charges=charges,
                states=states[kept].astype(np.float16),
                kinds=kinds[kept].astype(np.int16),
                log_probs=np.log(buffer.chances.ravel()[kept]),
                advantages=advantages,
                strategic=rare,
                taught=np.where(rare | is_all_taught, buffer.taught.ravel()[kept], -1).astype(np.int8),
                boards=buffer.boards.ravel()[kept],
                seen=seen and Seen(seen, buffer.places.reshape(-1, 3)[kept], own_targets),
            )
        )
    sample = rng.choice(played, int(np.ceil(config.rollout.value_keep * played)), False)
    positions = Positions(
        states=states[sample].astype(np.float16),
        kinds=kinds[sample].astype(np.int16),
        movers=movers[sample].astype(np.int16),
        matchups=matchups[sample].astype(np.int8),
        values=values[sample],
        targets=values[sample] + near[sample],
        chances=_chance_targets(network, buffer, course[2], reward.strategic_lambda)[sample],
        regions=regional.samples(len(sample), rng) if regional else None,
    )
    ended = buffer.terminated | buffer.truncated
    results, scores = buffer.results[ended].tolist(), buffer.final_scores[ended].tolist()
    return Rollout(scenario, played, decisions, positions, results, scores, buffer.bouts, boards)
