"""`tk report`."""


def report() -> None:
    """Rate and report on stored tournaments."""
    raise NotImplementedError
