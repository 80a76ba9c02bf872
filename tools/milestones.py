"""The table in which a report gives the milestones of many campaigns."""

from collections.abc import Mapping, Sequence

import numpy as np

from tktraining.evaluate.intervals import win_rate


def print_milestones(wars: Sequence[Mapping[str, int]], events: Sequence[str], turn_names: Sequence[str]) -> None:
    """Each war has the turn of every event that it reached."""
    for event in events:
        turns = [war[event] for war in wars if event in war]
        median = turn_names[int(np.median(turns))] if turns else ""
        print(f"| {event} | {win_rate(np.array([event in war for war in wars], float))} | {median} |")
