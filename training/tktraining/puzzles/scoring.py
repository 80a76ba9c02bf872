"""An agent's regret: what it gives away against the perfect opponent, exactly over the dice."""

import operator
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import tkenv
from tkagents.loading import is_shipped
from tkagents.seats import check_seats
from tkenv.play.agents import Agent
from tktraining.puzzles.catalogue import Puzzle, shipped, solution
from tktraining.puzzles.solver import Node, Roll, worth

RESETS = 8
MOST_RESETS = 1000
MAX_REASON = 300


class Step(NamedTuple):
    action: int
    roll: Roll


Line = tuple[Step, ...]


@dataclass(frozen=True)
class Mistake:
    line: Line  # what led to the decision
    played: int
    best: int
    cost: Fraction  # in expected points, once the decision is reached


@dataclass(frozen=True)
class Result:
    puzzle: Puzzle
    value: Fraction  # the agent's expected score, as a mean over the resets
    regret: Fraction  # 0 for perfect play and 1 for the worst
    mistake: Mistake | None  # the earliest, on any line
    failure: str | None  # why the agent was given the worst value
    hung: bool = False  # whether that was for giving no answer


class ForfeitError(Exception):
    """The agent has done something that costs it the puzzle."""

    def __init__(self, reason: str, hung: bool = False) -> None:
        super().__init__(reason)
        self.hung = hung


class RemoteAgent:
    """Stands in for an agent in another process. It raises ForfeitError for that agent's faults, and only for those."""


class _Examination:
    """Takes an agent down each line that the dice allow.

    An agent may remember things and may live in another process, so it is reset and shown each line from the start.
    """

    def __init__(self, agent: Agent, puzzle: Puzzle) -> None:
        self.agent, self.puzzle = agent, puzzle
        self.start, self.root = tkenv.Game(puzzle.path, seed=0), solution(puzzle).root
        self.mistake: Mistake | None = None

    def value(self, seed: int) -> Fraction:
        total = Fraction(0)
        waiting: list[tuple[Line, Fraction, Node]] = [((), Fraction(1), self.root)]
        while waiting:
            line, chance, node = waiting.pop()
            game = self.replay(line, seed) if _asks_again(node) else None
            while game is not None and node.best is not None:
                action = self.decide(game, node, line)
                first, *others = node.moves[action]
                waiting += [((*line, Step(action, each.rolls[0])), chance * each.chance, each.node) for each in others]
                line, chance, node = (*line, Step(action, first.rolls[0])), chance * first.chance, first.node
                play(game, line[-1])
            total += chance * node.value
        return total

    def replay(self, line: Line, seed: int) -> tkenv.Game:
        """The line keeps its actions even if the agent now answers otherwise, which leaves the mean unbiased."""
        game = self.start.clone()
        if hasattr(self.agent, "reset"):
            self.call("reset", self.puzzle.faction, seed)
        for step in line:
            if game.to_move == self.puzzle.faction:
                self.ask(game)
            play(game, step)
        return game

    def decide(self, game: tkenv.Game, node: Node, line: Line) -> int:
        assert node.best is not None
        if game.to_move != self.puzzle.faction:
            return node.best
        action = self.ask(game)
        cost = node.value - worth(node.moves[action])
        if cost and (self.mistake is None or len(line) < len(self.mistake.line)):
            self.mistake = Mistake(line, action, node.best, cost)
        return action

    def ask(self, game: tkenv.Game) -> int:
        answer = self.call("act", game.view())
        try:
            action = operator.index(answer)
        except TypeError:
            raise ForfeitError(f"act returned a {type(answer).__name__}, which is not an action") from None
        if action not in game.legal_actions():
            shown = action if abs(action) < 2**63 else "a huge number"
            raise ForfeitError(f"act returned {shown}, which is not legal at: {game.prompt}")
        return action

    def call(self, method: str, *arguments: Any) -> Any:
        if is_shipped(self.agent) or isinstance(self.agent, RemoteAgent):  # a fault of ours is no forfeit
            return getattr(self.agent, method)(*arguments)
        try:
            return getattr(self.agent, method)(*arguments)
        except (Exception, SystemExit) as problem:
            raise ForfeitError(f"{method} raised {type(problem).__name__}: {problem}") from None


def _asks_again(node: Node) -> bool:
    """Whether the solver's side has any decision left."""
    return node.ours or any(_asks_again(outcome.node) for move in node.moves.values() for outcome in move)


def play(game: tkenv.Game, step: Step) -> None:
    if step.roll:
        game.set_dice(*step.roll)
    game.step(step.action)


def _seeds(puzzle: Puzzle, resets: int) -> Iterator[int]:
    return (zlib.crc32(f"{puzzle.name} {index}".encode()) for index in range(resets))


def score(agent: Agent, puzzle: Puzzle, *, resets: int = RESETS) -> Result:
    """Score one puzzle. The agent's own chance is averaged over `resets` fixed seeds."""
    if not callable(getattr(agent, "act", None)):
        raise tkenv.AgentError(f"an agent is an object with act(view), not {agent!r:.60}; tkagents.load makes one")
    if not 1 <= resets <= MOST_RESETS:
        raise tkenv.TkError(f"resets must be at least 1 and at most {MOST_RESETS:,}, not {resets}")
    check_seats(agent, "the agent", tkenv.VectorGame(puzzle.path, seed=0), [puzzle.faction], "in this puzzle")
    examination, failure, hung = _Examination(agent, puzzle), None, False
    root = examination.root
    try:
        value = sum((examination.value(seed) for seed in _seeds(puzzle, resets)), Fraction(0)) / resets
    except ForfeitError as forfeit:
        value, failure, hung = root.worst, str(forfeit)[:MAX_REASON], forfeit.hung
    regret = (root.value - value) / (root.value - root.worst)
    return Result(puzzle, value, regret, examination.mistake, failure, hung)


def regrets(agent: Agent, *, theme: str | None = None, resets: int = RESETS) -> dict[str, float]:
    """The agent's regret by puzzle name, from 0 for perfect play to 1 for the worst."""
    return {puzzle.name: float(score(agent, puzzle, resets=resets).regret) for puzzle in shipped(theme)}
