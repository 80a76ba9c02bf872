"""The engine agrees with the reference on thousands of positions, and those positions cover the rules."""

import random

import pytest

from reference.comparison import ENOUGH, FEATURES, Comparison
from reference.scenarios import in_a_melee, on_a_small_map, on_the_real_map
from reference.world import data

pytestmark = pytest.mark.slow

WEATHERS = ["clear", "mud", "storms", "snow"]
SITUATIONS = {
    "geography": [*WEATHERS, "control axis", "control western", "control soviet", "control None"],
    "supply": ["in", "out", *FEATURES["supply"]],
    "reach": [
        "operational movement", "reserve movement", "unsupplied and moving", "unsupplied and still",
        "overrun in clear", "overrun in storms", "overrun in snow", "an HQ stops an overrun",
        "entering a marker's hex", "going on after a capture", "ended by a capture",
        "entering a box", "leaving a box", "Axis minor", "Axis Exp unit", *FEATURES["reach"],
    ],
    "odds": [
        "blitz combat", "regular combat", "attack support", "defence support", *WEATHERS,
        "attacker air +1", "several air units", "attacker armor +1", "attacker hq +1",
        "defender air -1", "defender hq -1", "fortress -1", "mud -1",
        "terrain -1", "hexside -1", "hexside -2", *data("charts")["combat"]["columns"],
    ],
    "support": [f"{side} support {case}" for side in ("attack", "defence") for case in ("on offer", "lacking")],
}  # fmt: skip
RULES = {
    "geography": ("8", "11.1"),
    "supply": ("10.1", "10.2"),
    "reach": ("3.1", "3.1.1", "3.1.4", "3.2", "5", "8.2", "11.3", "11.4", "11.5", "14.12"),
    "odds": ("4.1.2", "4.2.2", "4.2.3"),
    "support": ("4.1.2", "4.2.1.1", "4.2.1.2"),
}


@pytest.fixture(scope="module")
def comparison():
    comparison = Comparison()
    for generate, games, decisions in ((on_a_small_map, 100, 10), (in_a_melee, 150, 8), (on_the_real_map, 10, 10)):
        for seed in range(games):
            rng = random.Random(seed)
            comparison.play(f"{generate.__name__}, seed {seed}", generate(rng), rng, decisions)
    for name in ("case-white", "fall-of-france", "barbarossa"):
        comparison.play(name, data(f"scenarios/{name}"), random.Random(0), decisions=300, every=20)
    return comparison


@pytest.mark.parametrize("topic", [pytest.param(topic, marks=pytest.mark.rule(*RULES[topic])) for topic in RULES])
def test_the_engine_agrees_with_the_reference(comparison, topic):
    differences = comparison.differences[topic]
    assert not differences, f"{len(differences)} differences, starting with:\n" + "\n".join(differences[:5])


@pytest.mark.parametrize("topic", SITUATIONS)
def test_the_positions_cover_every_situation(comparison, topic):
    cases = comparison.cases[topic]
    assert {situation: cases[situation] for situation in SITUATIONS[topic] if cases[situation] < ENOUGH} == {}


def test_there_are_thousands_of_cases(comparison):
    assert comparison.positions["supply"] >= 2000
    assert comparison.positions["reach"] >= 1000
    assert comparison.cases["reach"]["all"] >= 5000
    assert comparison.cases["odds"]["all"] >= 2000
