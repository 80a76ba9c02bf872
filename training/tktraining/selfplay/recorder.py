"""A rollout played inside a kernel: the network's choice, the teacher's, and what the buffer needs of each decision.

`Collector` has the plain version, which steps all the games together and serves any agent. Both fill one buffer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tkagents.network import ADVICE, Network
from tkagents.scorer import Scratch, Shape, draw, score_rows
from tkenv import StepResult, VectorGame
from tkenv.engine.actions import MAX_ACTIONS
from tkenv.engine.decision import MAX_FACTIONS, MAX_KINDS, Current, Policy
from tkenv.engine.playing import Playing
from tkenv.engine.regions import RegionLog
from tkenv.jit.calls import BoundKernel, Call, invoke
from tkenv.jit.kernels import Floats, FloatTable, kernel
from tkenv.jit.records import F32, F64, I32, I64, NONE, Flag, Record, RecordArray, array, record
from tktraining.learn.credit import RolloutBuffer
from tktraining.learn.samples import HalfBits, record_rows
from tktraining.selfplay.lineups import Lineups

ROWS_IN_A_STRETCH = 1 << 20  # the most that can be stored before Python makes room for more


@record
class _Entry(Record):
    """One decision of one game, under the names of `RolloutBuffer`."""

    dice: Annotated[list[float], array(F64, 2)]
    starts: I64
    counts: I32
    kinds: I32
    factions: I32
    seats: I32
    matchups: I32
    turns: I32
    taught: I32
    scores: F32
    chances: F32
    steps: Annotated[list[int], array(I32, MAX_FACTIONS)]


@record
class _Game(Record):
    step: I64  # of the rollout
    matchup: I64
    seats: Annotated[list[int], array(I64, MAX_FACTIONS)]  # as `Lineups` has them


@record
class _Shared(Record):
    learners: I64  # the network's first policies; the others are snapshots
    max_actions: I64
    rows_used: I64
    note_regions: Call
    scratch: Scratch
    logits: Annotated[NDArray[np.float32], array(F32, MAX_ACTIONS)]
    chances: Annotated[NDArray[np.float32], array(F32, MAX_ACTIONS)]


@record
class _Helper(Record):
    """The teacher of a seat that the network plays, or the fixed agent that has the seat."""

    choose: Call
    obeys: Flag
    advised: Annotated[list[int], array(I32, MAX_KINDS)]  # by kind of decision


@kernel
def _row_of_helper(helper: _Helper, current: Current) -> int:
    if current.answer != NONE and helper.obeys:
        for row in range(current.offsets[1]):
            if current.actions[row] == current.answer:
                return row
    if helper.choose.address == 0:
        return NONE
    invoke(helper.choose, current)
    return current.pick


@kernel
def _note_position(current: Current, game: _Game, entry: _Entry) -> None:
    entry.kinds, entry.factions, entry.seats = current.kind, current.to_move, game.seats[current.to_move]
    entry.matchups, entry.turns, entry.scores = game.matchup, current.turn, current.score
    for faction in range(MAX_FACTIONS):
        entry.steps[faction] = current.steps[faction]


@kernel
def _decide(
    shared: _Shared,
    helper: _Helper,
    shape: Shape,
    weights: Floats,
    features: FloatTable,
    state: Floats,
    current: Current,
    games: Sequence[_Game],
    entries: Sequence[_Entry],
    states: FloatTable,
    stored: HalfBits,
    log_weights: Floats,
) -> None:
    game = games[current.slot]
    index = game.step * len(games) + current.slot
    entry, rows = entries[index], features[: current.offsets[1]]
    game.step += 1
    _note_position(current, game, entry)
    if shared.note_regions.address != 0:
        invoke(shared.note_regions, current)
    for column in range(len(state)):
        states[index, column] = state[column]
    helped = _row_of_helper(helper, current)
    if entry.seats < 0:
        current.pick = helped
        return
    logits, chances = shared.logits[: len(rows)], shared.chances[: len(rows)]
    score_rows(shape, weights, entry.seats, rows, state, current.kind, shared.scratch, logits)
    if helper.advised[current.kind]:
        logits[helped] += ADVICE
    chosen = current.pick = draw(logits, 1.0, entry.dice[0], chances)
    entry.chances = chances[chosen]
    entry.taught, entry.starts = NONE if helped == NONE else helped != chosen, shared.rows_used
    if entry.seats < shared.learners:
        room = stored[entry.starts :], log_weights[entry.starts :]
        entry.counts = record_rows(rows, chances, chosen, helped, entry.dice[1], shared.max_actions, room[0], room[1])
        shared.rows_used += entry.counts


@dataclass(frozen=True)
class Recorder:
    """`teacher` asks, and obeys, in every kind of decision in which the network is advised."""

    games: VectorGame
    network: Network
    learners: int
    max_actions: int
    teacher: Policy
    opponents: Sequence[Policy]
    regions: RegionLog | None = None

    def play(
        self,
        buffer: RolloutBuffer,
        dice: NDArray[np.float64],
        lineups: Lineups,
        ended: Callable[[int, int, StepResult], None],
    ) -> None:
        """Fill in the buffer but for its last position. `ended(step, slot, result)` hears of each finished game."""
        games, shared, (steps, num_games) = self.games, _Shared(), buffer.chances.shape
        shared.learners, shared.max_actions = self.learners, min(self.max_actions, MAX_ACTIONS)
        if noting := self.regions and self.regions.bound(games._decision.place):
            shared.note_regions = noting.call
        slots, entries = RecordArray(_Game, num_games).array, RecordArray(_Entry, steps * num_games).array
        entries["dice"] = dice.transpose(0, 2, 1).reshape(-1, 2)
        stretch, factions = max(ROWS_IN_A_STRETCH // (num_games * shared.max_actions), 1), len(games.factions)
        for start in range(0, steps, stretch):
            length = min(stretch, steps - start)
            buffer.rows.make_room(shared.rows_used, length * num_games * shared.max_actions)
            policies = [self._policy(each, shared, slots, entries, buffer) for each in (self.teacher, *self.opponents)]
            playing = Playing(games._decision, games.decision_kinds, policies, num_games)
            playing.left[:] = length
            while playing.left.any():
                slots["seats"][:, :factions], slots["matchup"] = lineups.seats, lineups.matchups
                playing.seats[:, :factions] = np.maximum(-lineups.seats, 0)
                result = games._play_on(playing, games._all)
                for slot in np.flatnonzero(result.terminated | result.truncated).tolist():
                    ended(int(slots["step"][slot]) - 1, slot, result)
        entries = entries.reshape(steps, num_games)
        for name in (
            "starts",
            "counts",
            "kinds",
            "factions",
            "seats",
            "matchups",
            "turns",
            "taught",
            "scores",
            "chances",
        ):
            getattr(buffer, name)[:steps] = entries[name]
        buffer.steps[:steps] = entries["steps"][..., :factions]

    def _policy(self, policy: Policy, shared: _Shared, slots: object, entries: object, buffer: RolloutBuffer) -> Policy:
        helper, decision = _Helper(), self.games._decision
        helper.choose, helper.obeys = policy.choose.call if policy.choose else Call(), policy.obeys
        helper.advised[: len(self.network.is_advised)] = (self.network.is_advised & bool(self.network.adviser)).tolist()
        seen = decision.batch.features, decision.batch.state_features[0], decision.current
        kept = (
            buffer.states.reshape(-1, buffer.states.shape[-1]),
            buffer.rows.features.view(np.uint16),
            buffer.rows.log_weights,
        )
        choose = BoundKernel(_decide, shared, helper, *self.network.packed, *seen, slots, entries, *kept)
        return replace(policy, choose=choose, reads_features=True, reads_progress=True, obeys=False)
