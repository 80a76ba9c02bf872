"""Every game plays, logs, speaks and describes itself as it did. A change needs a new `rules_version`."""

import json

import pytest

from pinning import FOLDER, GAMES, pin


@pytest.mark.parametrize("name", GAMES)
def test_a_game_repeats_its_pin(name):
    stored, played = json.loads((FOLDER / f"{name}.json").read_text()), pin(name)
    assert played["stretches"] == stored["stretches"], "if the change is meant, run: python tests/pinning.py"
    features = {column: played["features"].get(column, 0.0) for column in stored["features"]}
    assert features == pytest.approx(stored["features"], rel=1e-5, abs=2e-3)
