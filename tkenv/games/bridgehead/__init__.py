"""Bridgehead: a toy game, and the tutorial of docs/adding-a-game.md."""
