"""Expectiminimax on the engine itself: every legal action and every face of every die, in exact fractions."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.engine.dice import load_dice, reseed
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.jit.records import copy_of, to_bytes

MAX_POSITIONS = 200_000
MAX_DECISIONS = 150  # in one line, which keeps the search within Python's stack
CERTAIN = Fraction(1)

Roll = tuple[int, ...]  # the dice that one action uses, in order


class Outcome(NamedTuple):
    """A position that an action can lead to, and the rolls that all lead there."""

    chance: Fraction
    rolls: tuple[Roll, ...]
    node: "Node"


Move = tuple[Outcome, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A solved position. Values are expected final scores for the solver's side, against the perfect opponent."""

    value: Fraction  # of perfect play
    worst: Fraction
    random: Fraction  # of choosing uniformly among the legal actions
    length: int  # decisions left on the longest line of perfect play
    ours: bool  # whether the solver's side decides
    best: int | None  # None once the game is over
    moves: Mapping[int, Move]  # all the solver's, but only the one that the opponent plays


@dataclass(frozen=True)
class Solution:
    root: Node
    positions: int
    digest: str  # of the actions and the value of every position


def worth(move: Move) -> Fraction:
    """What an action is worth if play is perfect after it."""
    return _expected(move, "value")


def _expected(move: Move, figure: str) -> Fraction:
    if len(move) == 1:
        only: Fraction = getattr(move[0].node, figure)
        return only
    return sum((outcome.chance * getattr(outcome.node, figure) for outcome in move), Fraction(0))


def _length(move: Move) -> int:
    return 1 + max(outcome.node.length for outcome in move)


def _our_choice(moves: dict[int, Move]) -> Node:
    values = {action: worth(move) for action, move in moves.items()}
    value = max(values.values())
    length, best = min((_length(moves[action]), action) for action in moves if values[action] == value)
    worst = min(_expected(move, "worst") for move in moves.values())
    random = sum((_expected(move, "random") for move in moves.values()), Fraction(0)) / len(moves)
    return Node(value, worst, random, length, True, best, moves)


def _their_choice(moves: dict[int, Move]) -> Node:
    """Of equally good actions the opponent takes the most testing, so that it does not give up a lost position."""
    value, random, best = min((worth(move), _expected(move, "random"), action) for action, move in moves.items())
    move = moves[best]
    return Node(value, _expected(move, "worst"), random, _length(move), False, best, {best: move})


class _Search:
    def __init__(self, rules: Ruleset[Any], faction: str, start: Any, limit: int) -> None:
        self.rules, self.limit, self.faces = rules, limit, rules.definition.die_sides
        self.sides = dict(zip(rules.info.factions, rules.sides, strict=True))
        self.side = self.sides[faction]
        self.table: dict[bytes, Node] = {}
        self.endings: dict[float, Node] = {}
        self.hash = hashlib.blake2b(digest_size=8)
        self._start = np.frombuffer(to_bytes(start), np.int64)

    def key(self, state: Any) -> bytes:
        """The words in which a position differs from the first: short, and unlike a hash never wrong."""
        words = np.frombuffer(state, np.int64)
        changed = (words != self._start).nonzero()[0]
        return b"".join((changed.tobytes(), words[changed].tobytes()))

    def node(self, state: Any, legal: tuple[int, ...], depth: int) -> Node:
        mover = self.rules.to_move(state)
        if mover is None:
            return self.ending(self.rules.score(state))
        if forget := self.rules.definition.forget_history:
            forget(self.rules, state)
        key = self.key(state)
        if key not in self.table:
            if len(self.table) >= self.limit or depth > MAX_DECISIONS:
                raise TkError(
                    f"{self.rules.info.name} is too large to solve: it has over {self.limit:,} positions, "
                    f"or a line of over {MAX_DECISIONS} decisions"
                )
            moves = {action: self.move(state, action, depth + 1) for action in legal}
            node = self.table[key] = (_our_choice if self.sides[mover] == self.side else _their_choice)(moves)
            self.hash.update(f"{mover}{legal}{node.value};".encode())
        return self.table[key]

    def ending(self, score: float) -> Node:
        if score not in self.endings:
            value = self.side * Fraction(str(score))
            self.endings[score] = Node(value, value, value, 0, False, None, {})
        return self.endings[score]

    def move(self, state: Any, action: int, depth: int) -> Move:
        rolls: dict[Node, list[Roll]] = {}
        for roll, after, legal in self.results(state, action, ()):
            rolls.setdefault(self.node(after, legal, depth), []).append(roll)
        return tuple(
            Outcome(CERTAIN if len(rolls) == 1 else _chance(same, self.faces), tuple(same), node)
            for node, same in rolls.items()
        )

    def results(self, state: Any, action: int, roll: Roll) -> Iterator[tuple[Roll, Any, tuple[int, ...]]]:
        """Play the action with these dice. If it rolls more, try again with each face of the next die."""
        after = copy_of(state)
        if roll:
            load_dice(after.dice, roll, self.faces)
        legal, _ = self.rules.play(after, action)
        if after.dice.num_loaded:
            raise TkError(f"{self.rules.info.name} cannot be solved: it draws markers at random")
        if after.dice.rolls > len(roll):
            for face in range(1, self.faces + 1):
                yield from self.results(state, action, (*roll, face))
            return
        if roll:
            reseed(after.dice, 0)
        yield roll, after, legal


def _chance(rolls: Iterable[Roll], faces: int) -> Fraction:
    return sum((Fraction(1, faces ** len(roll)) for roll in rolls), Fraction(0))


def solve(scenario: Scenario, faction: str, *, max_positions: int = MAX_POSITIONS) -> Solution:
    """Solve a small scenario for a faction and its allies. Nothing but the dice is taken to be hidden."""
    rules = load_ruleset(scenario)
    if faction not in rules.info.factions:
        raise TkError(unknown("faction", faction, rules.info.factions))
    state = rules.opening(0)
    legal, _ = rules.play(state, None)
    if state.dice.rolls:
        raise TkError(f"{rules.info.name} cannot be solved: it rolls a die before its first decision")
    search = _Search(rules, faction, state, max_positions)
    root = search.node(state, legal, 0)
    return Solution(root, len(search.table), search.hash.hexdigest())
