"""Small positions that are solved exactly, and agents' regret on them."""

from tktraining.puzzles.catalogue import Puzzle, find, shipped, themes
from tktraining.puzzles.scoring import Result, regrets, score
from tktraining.puzzles.solver import Solution, solve
from tktraining.puzzles.stored import digest

__all__ = ["Puzzle", "Result", "Solution", "digest", "find", "regrets", "score", "shipped", "solve", "themes"]
