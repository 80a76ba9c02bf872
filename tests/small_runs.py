"""Settings under which a run takes a second or two."""

from pathlib import Path

from tkapp.cli import app
from tktraining.settings import nested

EXAMPLES = Path(__file__).parents[1] / "examples"
SMALL = {
    "decisions": 512,
    "workers": 0,
    "rollout": {"decisions": 256, "games": 4, "stagger": False},
    "ppo": {"minibatch": 64},
    "evaluation": {"times": 0, "final_opponents": []},
}


def small(**dotted):
    """`ppo__epochs=2` stands for that setting."""
    return nested({key.replace("__", "."): value for key, value in dotted.items()}, SMALL)


def tk(*arguments):
    assert not app(list(map(str, arguments)), standalone_mode=False)
