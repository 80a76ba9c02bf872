"""Tuning a network's leanings on the results of whole games, as `tk tune` does."""

from tktraining.tuning.run import Plan, tune

__all__ = ["Plan", "tune"]
