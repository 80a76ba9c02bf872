"""`tk puzzles`."""


def puzzles() -> None:
    """Measure agents' regret on solved positions."""
    raise NotImplementedError
