"""Which version each alias means, and which agents are kept out of training."""

ALIASES = {
    "scripted": "scripted-v2",
    "trained": "trained-v2",
    "attacker": "attacker-v1",
    "defender": "defender-v1",
    "search": "search-v2",
}

# Never used to train or to select a shipped bot, so that a result against them measures generalization.
HELD_OUT = ("attacker-v1", "defender-v1")

# Those that a checkpoint may name as its adviser. Any other name could be code to run.
ADVISERS = ("scripted-v1", "scripted-v2")


def versioned_name(name: str) -> str:
    """The name that results record: "scripted-v2" for "scripted". Anything but an alias is returned unchanged."""
    return ALIASES.get(name, name)
