"""Tournaments between agents, and what their results say. What is listed here is the public interface."""

from tktraining.arena.blunders import BlunderReport
from tktraining.arena.payoffs import SeatResult, pair_scores, payoff_matrix, seat_results
from tktraining.arena.ratings import Rating, Ratings, rate
from tktraining.arena.results import Conditions, Forfeit, GameResult, Heat, Limits, Verdict
from tktraining.arena.round_robin import count_blunders, play
from tktraining.arena.sequential import judge
from tktraining.arena.storage import ResultsError, Tournament, pool
from tktraining.arena.suite import play_suite

__all__ = [
    "BlunderReport",
    "Conditions",
    "Forfeit",
    "GameResult",
    "Heat",
    "Limits",
    "Rating",
    "Ratings",
    "ResultsError",
    "SeatResult",
    "Tournament",
    "Verdict",
    "count_blunders",
    "judge",
    "pair_scores",
    "payoff_matrix",
    "play",
    "play_suite",
    "pool",
    "rate",
    "seat_results",
]
