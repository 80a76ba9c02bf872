"""Solve the shipped puzzles and store their values."""

from tktraining.puzzles.stored import write

write()
