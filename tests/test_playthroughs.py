"""A versioned agent makes the same choices for ever."""

import hashlib
from itertools import zip_longest

import pytest

from tkagents.shipped import WEIGHTS
from tools.playthroughs import FOLDER, playthroughs

TRAINED_V1 = {
    "barbarossa": "80b7f475f587b66b",
    "battles": "323d64e4746e3987",
    "campaigns": "ac813d1a1f33f138",
    "case-white": "1490d00b9c354ddd",
    "fall-of-france": "c0b6584cfa314e1a",
    "munich": "2670380ce1194fe0",
}


@pytest.mark.parametrize("playthrough", playthroughs(), ids=lambda each: f"{each.agent}-{each.path.stem}")
def test_an_agent_repeats_its_stored_playthrough(playthrough):
    stored, played = playthrough.path.read_text(encoding="utf-8").splitlines(), playthrough.text().splitlines()
    for number, (old, new) in enumerate(zip_longest(stored, played), 1):
        if old != new:
            pytest.fail(
                f"{playthrough.path}, line {number}: stored {old!r}, played {new!r}.\n"
                f"Published results name {playthrough.agent}, so a change in its choices needs a new version of the "
                "agent, and this one left as it was. That goes for a change to a feature that it reads too. Only if "
                "the rules changed, raise rules_version and run: python -m tools.playthroughs"
            )


def test_every_stored_playthrough_is_played():
    assert set(FOLDER.glob("*/*")) == {each.path for each in playthroughs()}


def test_the_weights_of_trained_v1_are_the_released_ones():
    digests = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest()[:16] for path in WEIGHTS.glob("*.safetensors")}
    assert digests.items() >= TRAINED_V1.items(), (
        "other weights need a new version, in a file of their own beside these"
    )
