"""The samples that a worker learns from, and the compiled steps that prepare them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tkagents.kernels import Floats, Ints, compiled

Halves = NDArray[np.float16]


@dataclass(frozen=True)
class Decisions:
    """Decisions of one faction. Decision `i` owns rows `offsets[i]:offsets[i + 1]`, the first being its choice."""

    policy: int  # index into the network's factions
    offsets: Ints
    features: Halves  # per row
    log_weights: Floats  # per row; see `record`
    states: Halves
    kinds: Ints
    log_probs: Floats  # of the choice, when it was made
    advantages: Floats  # from the mover's side; `minibatches` standardises and trims them
    strategic: NDArray[np.bool_]
    taught: Ints  # the teacher's or adviser's pick among the decision's rows: 0, 1, or -1 for none
    boards: Ints  # for an encoder, an index into the rollout's


@dataclass(frozen=True)
class Positions:
    """Positions with the value function's targets, from the first faction's side."""

    states: Halves
    kinds: Ints
    movers: Ints
    matchups: Ints
    values: Floats  # as predicted during the rollout
    targets: Floats


@dataclass(frozen=True)
class Rollout:
    """A stretch of play in one scenario."""

    scenario: int  # index into the config's scenarios
    played: int  # decisions, kept or not
    decisions: list[Decisions]
    positions: Positions
    results: list[float] = field(default_factory=list)  # of the games that ended, from the first faction's side
    scores: list[float] = field(default_factory=list)
    bouts: list[tuple[str, int, float]] = field(default_factory=list)  # a faction, its rival's number and its points
    boards: list[Halves] = field(default_factory=list)  # unit features


def rows_of(offsets: Ints, picked: Ints) -> tuple[Ints, Ints]:
    """The rows of the picked decisions, in order, and the offsets that they have among themselves."""
    counts = offsets[picked + 1] - offsets[picked]
    new_offsets = np.concatenate(([0], np.cumsum(counts)))
    return np.repeat(offsets[picked] - new_offsets[:-1], counts) + np.arange(new_offsets[-1]), new_offsets


@compiled
def _store_halves(source: NDArray[np.uint32], row: int, target: NDArray[np.uint16], place: int) -> None:
    """Round float32 bits to float16 bits, which Numba lacks and NumPy does slowly. Saturates, and flushes to zero."""
    for column in range(source.shape[1]):
        bits = np.int64(source[row, column])
        size = ((bits & 0x7FFFFFFF) + 0x1000 - ((127 - 15) << 23)) >> 13
        target[place, column] = 0 if size < 0x400 else np.minimum(size, 0x7BFF) | (bits >> 16 & 0x8000)


@compiled
def record(
    features: Floats,
    offsets: Ints,
    chances: Floats,
    chosen: Ints,
    taught: Ints,
    wanted: NDArray[np.bool_],
    dice: NDArray[np.float64],
    max_actions: int,
    out_features: NDArray[np.uint16],
    out_log_weights: Floats,
    out_offsets: Ints,
) -> None:
    """Append up to `max_actions` rows of each wanted decision, from row `out_offsets[0]`, the chosen one first.

    The `taught` row comes second, unless it is the chosen one or -1.

    Of a longer list, the other rows are a systematic sample in proportion to their probability. Each stands for
    some probability mass, and its log weight, added to its logit, gives it that mass. So the softmax over the
    stored rows reproduces the choice's probability exactly, and its gradient without bias.
    """
    bits, place = features.view(np.uint32), out_offsets[0]
    for game in range(len(chosen)):
        start, end = offsets[game], offsets[game + 1]
        if wanted[game] and end - start > 1:
            room = max_actions
            for row in (chosen[game], -1 if taught[game] == chosen[game] else taught[game]):
                if row >= 0:
                    _store_halves(bits, row, out_features, place)
                    out_log_weights[place] = 0
                    place, room = place + 1, room - 1
            others = 0.0
            for row in range(start, end):
                others += chances[row] if row != chosen[game] and row != taught[game] else 0.0
            mass = others / room  # what one draw stands for
            passed, drawn = 0.0, 0
            for row in range(start, end):
                if row == chosen[game] or row == taught[game] or chances[row] == 0:
                    continue
                log_weight = 0.0
                if end - start > max_actions:
                    passed += chances[row]
                    draws = min(int(passed / mass + dice[game]), room) - drawn
                    if draws == 0:
                        continue
                    drawn += draws
                    log_weight = np.log(draws * mass / chances[row])
                _store_halves(bits, row, out_features, place)
                out_log_weights[place] = log_weight
                place += 1
        out_offsets[game + 1] = place


@compiled
def estimate_advantages(
    rewards: Floats,
    values: Floats,
    new_turn: NDArray[np.bool_],
    terminated: NDArray[np.bool_],
    truncated: NDArray[np.bool_],
    discount: float,
    lambda_within_turn: float,
    lambda_across_turns: float,
) -> Floats:
    """GAE over [step, game], from the first faction's side whoever moves; `values` has one more step, to bootstrap.

    A truncated game's last position is lost to its restart. Its future is taken to be what the value function
    expected, and not zero: that step has no advantage.
    """
    steps, games = rewards.shape
    advantages = np.zeros((steps + 1, games), np.float32)
    for step in range(steps - 1, -1, -1):
        for game in range(games):
            if terminated[step, game]:
                advantages[step, game] = rewards[step, game] - values[step, game]
            elif not truncated[step, game]:
                gamma, lambda_ = (discount, lambda_across_turns) if new_turn[step, game] else (1.0, lambda_within_turn)
                future = values[step + 1, game] + lambda_ * advantages[step + 1, game]
                advantages[step, game] = rewards[step, game] + gamma * future - values[step, game]
    return advantages[:steps]
