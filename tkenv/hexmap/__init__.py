"""Hex grids, their numbers, and searches over them."""
