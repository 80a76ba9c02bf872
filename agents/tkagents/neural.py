"""The agent that plays a trained network."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from tkagents.chances import Judgement
from tkagents.checkpoint import Checkpoint
from tkagents.encoder import Board, Sight
from tkagents.kernels import Floats, Ints, choose
from tkagents.network import ADVICE, Layout, Network
from tkagents.own_code import OwnCode, code_for
from tkagents.scorer import Scratch, Shape, draw, score_rows
from tkagents.sources import with_code
from tkenv.engine.actions import MAX_ACTIONS
from tkenv.engine.decision import Current, Policy
from tkenv.engine.dice import Dice, uniform
from tkenv.engine.seeds import checked_seed
from tkenv.errors import AgentError
from tkenv.jit import kernels
from tkenv.jit.calls import BoundKernel
from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import F32, I64, NONE, Record, array, record
from tkenv.play.agents import named_agent

if TYPE_CHECKING:
    from tkenv import VectorGame, View

SHUNNED = 1000.0  # taken from the logit of an action that has the shunned feature


@record
class _Choice(Record):
    temperature: F32
    shunned: I64  # a feature's column, or NONE
    dice: Dice
    scratch: Scratch
    logits: Annotated[Floats, array(F32, MAX_ACTIONS)]
    chances: Annotated[Floats, array(F32, MAX_ACTIONS)]


@kernel
def _choose_one(
    shape: Shape, weights: kernels.Floats, features: FloatTable, states: FloatTable, current: Current, choice: _Choice
) -> None:
    count, logits = current.offsets[1], choice.logits[:]
    score_rows(shape, weights, current.to_move, features[:count], states[0], current.kind, choice.scratch, logits)
    for row in range(0 if current.answer == NONE else count):
        logits[row] += ADVICE * (current.actions[row] == current.answer)
    for row in range(0 if choice.shunned == NONE else count):
        logits[row] -= SHUNNED * features[row, choice.shunned]
    current.pick = draw(logits[:count], choice.temperature, uniform(choice.dice), choice.chances[:])


class NeuralAgent:
    """Plays the action that its network scores highest, or samples when `temperature` is above zero.

    `factions` are those that the network was trained to play. It refuses any other, and any other game.
    It plays an action with the feature `shuns`, if the game has one of that name, only when it has no other.
    """

    def __init__(
        self, network: Network, seed: int = 0, temperature: float = 0.0, shuns: str = "", code: OwnCode | None = None
    ) -> None:
        if network.own and not code:
            raise AgentError("a checkpoint that has a model or features of its trainer's cannot be used for this")
        if not isinstance(temperature, int | float | np.number) or not 0 <= temperature < np.inf:
            raise AgentError(f"the temperature must be zero or more, not {temperature!r}")
        self.network, self._shuns, self.code = network, shuns, code if network.own else None
        self.temperature = float(temperature)
        self._rng = np.random.default_rng(checked_seed(seed))
        self._adapted: dict[Layout, Network] = {}
        self._sight: Sight | None = None
        self._adviser = None if network.adviser is None else named_agent(network.adviser)
        self.factions = tuple(each for each in network.layout.factions if each not in network.untrained)

    def reset(self, faction: str, seed: int) -> None:
        """Start a game; the seed matters only when sampling."""
        self._rng = np.random.default_rng(seed)
        self.forget_boards()

    def forget_boards(self) -> None:
        """Call when a slot's game is replaced by another in the same phase."""
        self._sight = None

    def act(self, view: "View") -> int:
        """Choose the action of the faction to move."""
        self.check_seat(view, view.faction)
        return int(self._draw(self._logits_of(view, batch := self._observe(view)), batch)[0])

    def ranking(self, view: "View") -> list[int]:
        """The legal actions, the best first."""
        logits = self._logits_of(view, batch := self._observe(view))
        return [int(action) for action in batch.actions[np.argsort(-logits, kind="stable")]]

    def evaluate(self, view: "View") -> Judgement:
        """The probabilities are those with which it trains, or would sample at a temperature of 1."""
        if not view.legal_actions():
            return Judgement.of(view, (), self.network)
        self.check_seat(view, view.faction)
        logits = self._logits_of(view, self._observe(view)).astype(np.float64)
        return Judgement.of(view, np.exp(logits - logits.max()), self.network)

    def _observe(self, source: Any, **which: Any) -> Any:
        if not (self.code and self.network.own):
            return source.observe(True, **which)
        return self.code.extended(self.code.observe(source, **which), self.network.own.added)

    def _logits_of(self, view: "View", batch: Any) -> Floats:
        network, embedded = self.network_for(view, (view.faction,)), None
        if network.encoder_width:
            sight = self._sight_of(network)
            board = sight.board(view.faction, view.phase, network.encoder(0), view.unit_features)
            embedded = sight.embed([board], batch.features, batch.offsets)
        logits = self._rate(network, batch, np.zeros(1, np.int64), embedded)
        if self._adviser and view.decision_kind in network.advised:
            logits[batch.actions == self._adviser.act(view)] += ADVICE
        return logits

    def act_batch(self, games: "VectorGame", which: Ints) -> Ints:
        """Choose an action in each of the slots `which`."""
        return self.act_observed(games, which, self._observe(games, which=which))

    def act_observed(self, games: "VectorGame", which: Ints, batch: Any) -> Ints:
        """For a caller that has the features of these slots already, and any that the user's code adds."""
        return self._draw(self.logits(games, which, batch), batch)

    def logits(self, games: "VectorGame", which: Ints, batch: Any) -> Floats:
        """A rating for each row of the batch."""
        for seat, faction in enumerate(games.factions):
            if faction not in self.factions and seat in batch.to_move:
                self.check_seat(games, faction)
        network, embedded = self.network_for(games, tuple(games.factions)), None
        if network.encoder_width:
            sight = self._sight_of(network)
            embedded = sight.embed(
                boards_of(sight, network, games, which, batch.to_move), batch.features, batch.offsets
            )
        logits = self._rate(network, batch, batch.to_move, embedded)
        if self._adviser:
            for row in network.is_advised[batch.decision_kind].nonzero()[0]:
                own = slice(batch.offsets[row], batch.offsets[row + 1])
                logits[own] += ADVICE * (batch.actions[own] == self._adviser.act(games.view(which[row])))
        return logits

    def compiled_policy(self, games: "VectorGame", factions: tuple[str, ...]) -> Policy | None:
        """A network with an encoder or code of the user's plays from Python."""
        for faction in factions:
            self.check_seat(games, faction)
        network, decision, choice = self.network_for(games, tuple(games.factions)), games._decision, _Choice()
        if network.encoder_width or network.own:
            return None
        choice.temperature, choice.dice.seed = self.temperature, int(self._rng.integers(1 << 63))
        choice.shunned = self._shunned_column(network)
        seen = decision.batch.features, decision.batch.state_features
        choose = BoundKernel(_choose_one, *network.packed, *seen, decision.current, choice)
        adviser: Any = self._adviser

        def ask(which: Ints) -> Ints:
            return np.array([adviser.act(games.view(slot)) for slot in which])

        return Policy(choose, asks=network.advised if adviser else (), ask=ask, obeys=False)

    def check_seat(self, source: Any, faction: str) -> None:
        """Raise AgentError unless the network can play this faction in the game of a `VectorGame` or a `View`."""
        self.network_for(source, (faction,))
        if faction not in self.factions:
            known = f"only for {', '.join(self.factions)}" if self.factions else "nor for any other faction"
            raise AgentError(f"this checkpoint has no trained policy for {faction!r}, {known}")

    def network_for(self, source: Any, factions: tuple[str, ...]) -> Network:
        """In the layout of a `VectorGame` or a `View`."""
        layout = Layout.of(source, factions, self.network.own)
        if layout not in self._adapted:
            self._adapted[layout] = self.network.adapted(layout)
        return self._adapted[layout]

    def _shunned_column(self, network: Network) -> int:
        names = network.layout.features
        return names.index(self._shuns) if self._shuns in names else NONE

    def _rate(self, network: Network, batch: Any, policies: Ints, embedded: Floats | None) -> Floats:
        model = self.code and self.code.model
        logits: Floats = model.rate(network, batch, policies)[0] if model else network.logits(batch, policies, embedded)
        if (column := self._shunned_column(network)) != NONE:
            logits -= SHUNNED * batch.features[:, column]
        return logits

    def _sight_of(self, network: Network) -> Sight:
        self._sight = self._sight or Sight(network.layout.features, network.layout.unit_features)
        return self._sight

    def _draw(self, logits: Floats, batch: Any) -> Ints:
        rows, _ = choose(logits, batch.offsets, self.temperature, self._rng.random(len(batch.offsets) - 1))
        actions: Ints = batch.actions[rows]
        return actions


def boards_of(sight: Sight, network: Network, games: "VectorGame", which: Ints, policies: Ints) -> list[Board]:
    """The board of each slot, as its policy saw it first in this phase of this game."""
    phases = zip(games.seeds[which].tolist(), games.progress(which).phase.tolist(), strict=True)
    return [
        sight.board((slot, policy), phase, network.encoder(policy), partial(games.unit_features, slot))
        for slot, policy, phase in zip(which.tolist(), policies.tolist(), phases, strict=True)
    ]


def load(path: str | Path, seed: int = 0, temperature: float = 0.0) -> NeuralAgent:
    """The agent of a checkpoint file or a run folder. Any code that it needs is named after it: "run+net.py:Net"."""
    file, *named = with_code(os.fspath(path)) if isinstance(path, str | os.PathLike) else [path]
    network = Checkpoint.load(file).network
    return NeuralAgent(network, seed, temperature, code=OwnCode(*code_for(network.own, named, file)))
