"""The samples that a worker learns from, and the compiled steps that prepare them."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from tkagents.kernels import Floats, Ints
from tkenv import Batch
from tkenv.jit import kernels
from tkenv.jit.kernels import Doubles, FloatTable, Int64s, kernel

Halves = NDArray[np.float16]
HalfBits = Annotated[NDArray[np.uint16], numba.uint16[:, ::1]]
Flags = Annotated[NDArray[np.bool_], numba.boolean[::1]]
FlagTable = Annotated[NDArray[np.bool_], numba.boolean[:, ::1]]


class Seen(NamedTuple):
    """What a model of the user's was shown at some decisions. Its rows keep their order, which gives nothing away."""

    batch: Batch  # of a whole rollout
    places: Ints  # for each decision: its game in that batch, the row that was chosen, and the teacher's or -1
    targets: Floats  # of the model's values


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
    charges: Floats  # per row, in standard deviations: the loss holds their mean under the policy
    seen: Seen | None = None


class RegionSamples(NamedTuple):
    rows: Halves
    matchups: Ints
    targets: Floats


@dataclass(frozen=True)
class Positions:
    """Positions with the value function's targets, from the first faction's side."""

    states: Halves
    kinds: Ints
    movers: Ints
    matchups: Ints
    values: Floats  # as predicted during the rollout
    targets: Floats
    chances: Floats | None = None  # the targets of the chance of winning
    regions: RegionSamples | None = None  # as many as there are positions, and unrelated to them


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


class RowStore:
    """Room for the rows that a rollout keeps. It grows as needed, and every rollout reuses it."""

    def __init__(self, columns: int) -> None:
        self.features, self.log_weights = np.empty((0, columns), np.float16), np.empty(0, np.float32)

    def make_room(self, used: int, more: int) -> None:
        if used + more > len(self.features):
            features, log_weights, size = self.features[:used], self.log_weights[:used], 2 * used + more
            self.features = np.empty((size, features.shape[1]), np.float16)
            self.log_weights = np.empty(size, np.float32)
            self.features[:used], self.log_weights[:used] = features, log_weights


@kernel
def _store_halves(source: kernels.Floats, target: HalfBits, place: int) -> None:
    """Round float32 bits to float16 bits, which Numba lacks and NumPy does slowly. Saturates, and flushes to zero."""
    for column in range(len(source)):
        bits = np.float32(source[column]).view(np.int32)
        size = np.int32(np.int32((bits & 0x7FFFFFFF) + (0x1000 - ((127 - 15) << 23))) >> 13)
        half = min(size, np.int32(0x7BFF)) | (bits >> 16 & 0x8000)
        target[place, column] = np.int32(half) * np.int32(size >= np.int32(0x400))


@kernel
def record_rows(
    rows: FloatTable,
    chances: kernels.Floats,
    chosen: int,
    taught: int,
    die: float,
    max_actions: int,
    stored: HalfBits,
    log_weights: kernels.Floats,
) -> int:
    """Store up to `max_actions` rows of a decision, the chosen one first. Returns how many.

    The `taught` row comes second, unless it is the chosen one or -1.

    Of a longer list, the other rows are a systematic sample in proportion to their probability. Each stands for
    some probability mass, and its log weight, added to its logit, gives it that mass. So the softmax over the
    stored rows reproduces the choice's probability exactly, and its gradient without bias.
    """
    if len(rows) < 2:
        return 0
    place = 0
    for row in (chosen, -1 if taught == chosen else taught):
        if row >= 0:
            _store_halves(rows[row], stored, place)
            log_weights[place] = 0
            place += 1
    others, room = 0.0, max_actions - place
    for row in range(len(rows)):
        others += chances[row] if row != chosen and row != taught else 0.0
    mass = others / room  # what one draw stands for
    passed, drawn = 0.0, 0
    for row in range(len(rows)):
        if row == chosen or row == taught or chances[row] == 0:
            continue
        log_weight = 0.0
        if len(rows) > max_actions:
            passed += chances[row]
            draws = min(int(passed / mass + die), room) - drawn
            if draws == 0:
                continue
            drawn += draws
            log_weight = np.log(draws * mass / chances[row])
        _store_halves(rows[row], stored, place)
        log_weights[place] = log_weight
        place += 1
    return place


@kernel
def record(
    features: FloatTable,
    offsets: Int64s,
    chances: kernels.Floats,
    chosen: Int64s,
    taught: Int64s,
    wanted: Flags,
    dice: Doubles,
    max_actions: int,
    stored: HalfBits,
    log_weights: kernels.Floats,
    stored_offsets: Int64s,
) -> None:
    """Append the rows of each wanted decision of a batch, from row `stored_offsets[0]`."""
    for game in range(len(chosen)):
        start, end, place = offsets[game], offsets[game + 1], stored_offsets[game]
        if wanted[game]:
            rows, own, lesson = features[start:end], chances[start:end], max(taught[game] - start, -1)
            room, weights = stored[place:], log_weights[place:]
            place += record_rows(rows, own, chosen[game] - start, lesson, dice[game], max_actions, room, weights)
        stored_offsets[game + 1] = place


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
    advantages = np.zeros((len(rewards) + 1, rewards.shape[1]), np.float32)
    rewards, values = np.ascontiguousarray(rewards, np.float32), np.ascontiguousarray(values, np.float32)
    flags = np.array([new_turn, terminated, truncated], np.bool_)
    lambdas = float(lambda_within_turn), float(lambda_across_turns)
    _advantages(rewards, values, flags[0], flags[1], flags[2], float(discount), *lambdas, advantages)
    return advantages[:-1]


@kernel
def _advantages(
    rewards: FloatTable,
    values: FloatTable,
    new_turn: FlagTable,
    terminated: FlagTable,
    truncated: FlagTable,
    discount: float,
    lambda_within_turn: float,
    lambda_across_turns: float,
    advantages: FloatTable,
) -> None:
    steps, games = rewards.shape
    for step in range(steps - 1, -1, -1):
        for game in range(games):
            if terminated[step, game]:
                advantages[step, game] = rewards[step, game] - values[step, game]
            elif not truncated[step, game]:
                gamma, lambda_ = (discount, lambda_across_turns) if new_turn[step, game] else (1.0, lambda_within_turn)
                future = values[step + 1, game] + lambda_ * advantages[step + 1, game]
                advantages[step, game] = rewards[step, game] + gamma * future - values[step, game]
