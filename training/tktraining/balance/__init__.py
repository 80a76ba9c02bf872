"""What a change to a scenario does, as `tk balance` measures it. What is listed here is the public interface."""

from tktraining.balance.playing import measure
from tktraining.balance.results import Balance, Change, Sample

__all__ = ["Balance", "Change", "Sample", "measure"]
