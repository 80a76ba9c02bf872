"""`search-v2`: it tries plans near the front as `search-v1` does, and plays out a campaign's big choices for turns."""

import copy
from collections import defaultdict, deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tkagents import big_choices
from tkagents.big_choices import REDEPLOYMENTS, STAKES, THEATRE, best_course
from tkagents.chances import Judgement
from tkagents.checkpoint import Checkpoint
from tkagents.lookahead import Plan, Sketch
from tkagents.neural import NeuralAgent
from tkagents.playouts import Course, Playouts
from tkagents.potential import Potential
from tkagents.search import LEAST_ROLLOUTS, PATIENCE, contest, course_of, situation_of, variations
from tkagents.shipped import checkpoint_for
from tkagents.trained_v2 import CARD, TrainedV2Agent, has_cards
from tkenv import Game, ScenarioInfo, View
from tkenv.engine.seeds import checked_seed
from tkenv.errors import AgentError, IllegalActionError
from tkenv.jit.records import NONE

DECISIONS = 280_000  # about seven seconds of a campaign; `python -m tools.measure_search time` checks
LEAST_LEAD = 0.03  # nearly a step. A smaller gain is mostly the value function's error, which no play-out averages away
OFF_TURN = 16  # in another faction's turn, the budget is divided by this


@dataclass
class _Seat:
    """What the agent keeps for one faction."""

    turn: int = -1  # the faction turn of the next two
    for_tactics: int = 0  # decisions left
    for_big_choices: int = 0
    leaning: int = NONE  # the feature column of the theatre that it reinforces
    review: int = 0  # the faction turn from which it chooses that afresh
    plan: deque[tuple[bytes, int]] = field(default_factory=deque)  # the actions to come, each after what it expects


class SearchAgent:
    """`decisions` is how many it may simulate in a faction turn: half for tactics, and half for big choices.

    Only a campaign with cards has big choices. In any other, politics is left to the policy.

    Without a checkpoint it searches with the weights of `trained-v2`. With one it plays that checkpoint's `factions`.
    """

    def __init__(self, checkpoint: str | Path | None = None, seed: int = 0, *, decisions: int = DECISIONS) -> None:
        if not isinstance(decisions, int | np.integer) or not 0 <= decisions < 1 << 60:
            raise AgentError(f"a search's budget must be a whole number of decisions, zero or more, not {decisions!r}")
        self._budget, self._seed = int(decisions), checked_seed(seed)
        self._own = None if checkpoint is None else Checkpoint.load(checkpoint)
        if self._own is not None:
            self.factions = NeuralAgent(self._own.network).factions
        self._saved: Checkpoint | None = None
        self._playouts: Playouts | None = None
        self._trained = TrainedV2Agent(seed)  # which draws its first cards by lot
        self.reset("", self._seed)

    def __getstate__(self) -> dict[str, Any]:
        """The play-outs hold pointers into their own memory, and nothing that a copy needs."""
        return vars(self) | {"_playouts": None}

    def checkpoint_for(self, info: ScenarioInfo) -> Checkpoint:
        return self._own or checkpoint_for(info, "trained-v2")

    def reset(self, faction: str, seed: int) -> None:
        self._game_seed, self._seats = seed, defaultdict[str, _Seat](_Seat)
        self._trained.reset(faction, seed)

    def evaluate(self, view: View) -> Judgement:
        """A copy does the searching, so that this one's plans and budget stay as they are."""
        return Judgement.of_choice(copy.deepcopy(self), view, self._own.network if self._own else None)

    def act(self, view: View) -> int:
        if (saved := self.checkpoint_for(view.info)) is not self._saved:
            self._saved, self._playouts = saved, None
            self._policy = NeuralAgent(saved.network, shuns=self._trained.shuns)
        self._policy.check_seat(view, view.faction)
        seat, situation = self._seat_at(view), situation_of(view)
        rng = np.random.default_rng([self._seed, self._game_seed, *situation])
        if has_cards(view) and view.decision_kind in REDEPLOYMENTS:
            self._review_theatres(view, seat, rng)
        is_big = has_cards(view) and view.decision_kind in STAKES
        if is_big and (action := self._big_choice(view, seat, rng)) is not None:
            if seat.plan and seat.plan.popleft() != (situation, action):
                seat.plan.clear()
            return action
        if not seat.plan or seat.plan[0][0] != situation:
            try:
                seat.plan = course_of(view, self._best_plan(view, seat, rng))
            except IllegalActionError:  # a secret came to light in the middle of a plan, which then fitted one sample
                seat.plan.clear()
                return self._policy.act(view)
        return seat.plan.popleft()[1]

    def _seat_at(self, view: Any) -> _Seat:
        seat = self._seats[view.faction]
        if seat.turn != view.faction_turn:
            seat.turn = view.faction_turn
            seat.for_tactics = seat.for_big_choices = self._budget // (
                2 if view.phasing == view.faction else 2 * OFF_TURN
            )
            seat.leaning = seat.leaning if seat.turn < seat.review else NONE
        return seat

    def _set_up(self, view: View, left: int, rng: np.random.Generator) -> tuple[Playouts, Game]:
        """The play-outs with a budget, and a game that fits the view."""
        game = view.sample_game(int(rng.integers(1 << 62)))
        if self._playouts is None or not self._playouts.games.fits(game):
            self._playouts = Playouts(self._policy, Potential.of(self.checkpoint_for(view.info)), game)
        self._playouts.left, self._playouts.seat = left, game.factions.index(view.faction)
        self._playouts.leaning = self._seats[view.faction].leaning
        return self._playouts, game

    def _review_theatres(self, view: View, seat: _Seat, rng: np.random.Generator) -> None:
        """Every few turns, in one whose budget no card has taken, see whether a theatre should be given more."""
        if seat.turn < seat.review or seat.for_big_choices <= self._budget // 4:
            return
        playouts, _ = self._set_up(view, seat.for_big_choices, rng)
        columns = big_choices.theatres(view, playouts.games.sides[playouts.seat])
        seat.leaning = best_course(
            playouts, view, [Course((), each) for each in (NONE, *columns)], THEATRE, rng
        ).leaning
        seat.for_big_choices, seat.review = playouts.left, seat.turn + THEATRE.turns * len(view.info.factions)
        if seat.leaning != NONE:
            seat.plan.clear()

    def _big_choice(self, view: View, seat: _Seat, rng: np.random.Generator) -> int | None:
        """None leaves the decision to the plan of which it is a part."""
        kind, (playouts, game) = str(view.decision_kind), self._set_up(view, seat.for_big_choices, rng)
        batch, logits = playouts.rate(game)
        if kind == CARD and self._own is None:
            logits[batch.actions == self._trained.act(view)] = logits.max() + 1
        courses = [Course((action,), seat.leaning) for action in big_choices.options(kind, batch, logits)]
        best = best_course(playouts, view, courses, STAKES[kind], rng)
        seat.for_big_choices = playouts.left
        return None if kind in big_choices.LANDINGS and best is courses[0] else best.actions[0]

    def _best_plan(self, view: View, seat: _Seat, rng: np.random.Generator) -> Plan:
        playouts, game = self._set_up(view, seat.for_tactics, rng)
        (best,) = playouts.plans(game, [Sketch()], rng)
        left, length = playouts.left, len(best.actions)
        allowed = max(left * length // (length + PATIENCE), min(left, self._budget // 32))
        if allowed >= LEAST_ROLLOUTS * (length + PATIENCE):
            playouts.outcomes([(best, game)], view.faction_turn + 1 + best.ends_turn)  # to learn what one costs
            if (rollouts := allowed // (left - playouts.left) * 4 // 5) >= LEAST_ROLLOUTS:  # the rest is for sketching
                others = playouts.plans(game, variations(best, rollouts, rng), rng)
                best, _ = contest(playouts, view, list(dict.fromkeys([best, *others])), rollouts, rng, LEAST_LEAD)
        seat.for_tactics = playouts.left
        return best
