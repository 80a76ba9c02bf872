"""Pairs of games with opposite changes to the leanings, and the estimate that they add up to."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

import tkenv
from tkagents.network import Network
from tkagents.neural import NeuralAgent
from tkagents.potential import Potential
from tkagents.trained_v2 import TrainedV2Agent
from tkenv.files import Spec
from tktraining.tuning.knobs import Knob

Numbers = NDArray[np.float64]
STRIDE = 600  # decisions between two looks at the position
COURSE_WEIGHTS = {False: 0.25, True: 1.0}  # beside the final score, by whether the scenario is long
OUTLIER = 2.5  # standard deviations
EVIDENCE = 1.6  # standard errors, which a knob's sum must exceed before it moves
RATE, FURTHEST, LEAST = 2.0, 4.0, 0.1  # in steps
SETTLED = 0.6  # the share of the pairs after which the knobs' turns are averaged


class Search(Spec):
    """How far the tuning of one side has come."""

    knobs: tuple[Knob, ...]
    sums: tuple[float, ...]  # for each knob, the pairs' outcomes, each with the sign of its change to that knob
    squares: tuple[tuple[float, float, int], ...]  # for each opponent: of the two kinds of outcome, and their number
    totals: tuple[float, ...]  # for each knob, its turns in the pairs that are averaged
    planned: Annotated[int, Field(ge=1)]
    pairs: Annotated[int, Field(ge=0)] = 0
    averaged: Annotated[int, Field(ge=0)] = 0

    @classmethod
    def of(cls, knobs: Sequence[Knob], opponents: int, planned: int) -> Self:
        zeros = (0.0,) * len(knobs)
        return cls(knobs=tuple(knobs), sums=zeros, squares=((0.0, 0.0, 0),) * opponents, totals=zeros, planned=planned)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not len(self.knobs) == len(self.sums) == len(self.totals):
            raise ValueError("every knob needs a sum and a total")
        return self

    def turns(self) -> Numbers:
        """How many steps each knob is turned. By dual averaging with an L1 penalty, most stay where they were."""
        excess = np.maximum(np.abs(self.sums) - EVIDENCE * np.sqrt(self.pairs + 25), 0)
        return np.asarray(np.sign(self.sums) * np.minimum(RATE / np.sqrt(self.planned) * excess, FURTHEST))

    def result(self) -> Numbers:
        """The turns wander about the best ones, so their mean is better than the last."""
        turns = np.array(self.totals) / self.averaged if self.averaged else self.turns()
        return turns * (np.abs(turns) >= LEAST)

    def after(self, signs: Numbers, rivals: NDArray[np.int64], leads: Numbers, is_long: bool) -> "Search":
        """Each pair has a row of signs, an opponent, and the `differences` between its games."""
        squares = np.array(self.squares, np.float64)
        np.add.at(squares, rivals, np.column_stack([leads**2, np.ones(len(rivals))]))
        deviations = np.sqrt(squares[rivals, :2] / squares[rivals, 2:]) + 1e-9
        weight = COURSE_WEIGHTS[is_long]
        outcomes = np.clip(leads / deviations, -OUTLIER, OUTLIER) @ [1, weight] / np.sqrt(1 + weight + weight**2)
        counted = len(rivals) * (self.pairs >= SETTLED * self.planned)
        return Search(
            knobs=self.knobs,
            sums=tuple((self.sums + outcomes @ signs).tolist()),
            squares=tuple((score, course, int(count)) for score, course, count in squares.tolist()),
            totals=tuple((self.totals + counted * self.turns()).tolist()),
            planned=self.planned,
            pairs=self.pairs + len(rivals),
            averaged=self.averaged + counted,
        )


class Leaner:
    """A network whose leanings can be turned between games, without packing it again."""

    def __init__(self, start: Network, games: tkenv.VectorGame, knobs: Sequence[Knob]) -> None:
        layout = start.layout
        self._start, self._steps = start.leanings, np.array([knob.step for knob in knobs])
        self._names = layout.factions, layout.decision_kinds, layout.features
        self._network, self._places = start, _places(self._names, knobs)
        self.agent = NeuralAgent(start.with_leanings(self._start), shuns=TrainedV2Agent.shuns)
        playing = self.agent.network_for(games, tuple(games.factions))
        shape, weights = playing.packed
        self._packed = weights[shape.leanings :].reshape(playing.leanings.shape)
        self._packed_places = _places((games.factions, *self._names[1:]), knobs)

    def turn(self, turns: Numbers) -> None:
        self._packed[self._packed_places] = self._start[self._places] + turns * self._steps

    def network(self, turns: Numbers) -> Network:
        leanings = self._start.copy()
        leanings[self._places] += turns * self._steps
        return self._network.with_leanings(leanings)


def _places(names: Sequence[Sequence[str]], knobs: Sequence[Knob]) -> tuple[NDArray[np.int64], ...]:
    return tuple(np.array([own.index(knob[axis]) for knob in knobs], np.int64) for axis, own in enumerate(names))


class Outcome(NamedTuple):
    """Of one game, for the first faction."""

    score: float
    turns: list[int]  # the faction turns in which the position was looked at
    potentials: list[float]
    decisions: int


def play_out(games: tkenv.VectorGame, slot: int, seats: Mapping[str, Any]) -> Outcome:
    potential, which, turns, values, decisions = Potential(), np.array([slot]), [], [], 0
    weights = potential.state_weights(games)
    while games.to_move[slot] >= 0:
        now, shaping = games.progress(which), games.observe(features=True, which=which).state_features[0] @ weights
        turns.append(int(now.faction_turn[0]))
        values.append(potential.of_material(games, now.score, now.steps)[0] + shaping)
        result = games.play(seats, STRIDE, which)
        decisions += int(result.decisions[0])
    turns.append(int(games.progress(which).faction_turn[0]) + 1)
    values.append(potential.of_material(games, result.final_score, result.final_steps)[0] + shaping)
    return Outcome(float(result.final_score[0]), turns, values, decisions)


def differences(one: Outcome, other: Outcome) -> tuple[float, float]:
    """In the final score, and in the mean potential while both games lasted.

    Later turns must not count, or a side that is bound to lose would learn to lose at once, with its army whole.
    """
    turns = np.arange(min(one.turns[-1], other.turns[-1]) + 1)
    ahead = np.interp(turns, one.turns, one.potentials) - np.interp(turns, other.turns, other.potentials)
    return one.score - other.score, float(ahead.mean())
