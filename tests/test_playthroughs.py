"""A versioned agent makes the same choices for ever."""

import hashlib
from itertools import zip_longest

import pytest

from tkagents.shipped import WEIGHTS
from tools.playthroughs import FOLDER, playthroughs

TRAINED = {
    "barbarossa.safetensors": "80b7f475f587b66b",
    "battles.safetensors": "323d64e4746e3987",
    "campaigns.safetensors": "ac813d1a1f33f138",
    "case-white.safetensors": "1490d00b9c354ddd",
    "fall-of-france.safetensors": "c0b6584cfa314e1a",
    "munich.safetensors": "2670380ce1194fe0",
    "munich-war-v2.safetensors": "ce6de4621db49982",
    "munich-war-v2.toml": "1fa19a83bbb00d3d",
    "supreme-commander-v2.safetensors": "f65c700ff6e8a8ae",
    "supreme-commander-v2.toml": "a044cfa56cf8a3fc",
    "totaler-krieg-v2.safetensors": "086eb903b3d43ea9",
    "totaler-krieg-v2.toml": "75e18106f0f9ba67",
    "totaler-krieg-v2.barbarossa.safetensors": "1b901c7f1cebe8a8",
    "unconditional-surrender-v2.safetensors": "4fca221e658c7d96",
    "unconditional-surrender-v2.toml": "2237e2c4a76f5c32",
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


def test_the_weights_of_the_trained_bots_are_the_released_ones():
    digests = {path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:16] for path in WEIGHTS.iterdir()}
    assert digests.items() >= TRAINED.items(), "other weights need a new version, in a file of their own beside these"
