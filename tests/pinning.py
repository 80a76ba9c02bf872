"""What the engine makes of fixed play: positions, events, words and features.

`python tests/pinning.py [NAME...]` rewrites tests/pins/.
"""

import hashlib
import json
import random
import sys
from pathlib import Path

import numpy as np

import tkagents
import tkenv

FOLDER = Path(__file__).parent / "pins"
ALL_OPTIONS = dict.fromkeys(
    ("additional_armor", "surprise_attack", "naval_evacuation", "naval_moves", "polish_politics"), True
)
GAMES = {  # each with its scenario and its most decisions
    "case-white": ("case-white", 1000),
    "barbarossa": ("barbarossa", 1500),
    "campaign-1937": ("campaign-1937", 3000),
    "campaign-1939": ("campaign-1939", 3000),
    "great-crusade": ("great-crusade", 2500),
    "munich-western-guarantee": ("munich-western-guarantee", 2000),
    "munich-with-options": ({"extends": "munich-general-war", "options": ALL_OPTIONS}, 2500),
    "use-france-1944": ("use-france-1944", 1000),
    "use-main-event": ("use-main-event", 2500),
    "tsc-great-crusade": ("tsc-great-crusade", 1000),
    "tsc-europe-at-war": ("tsc-europe-at-war", 1500),
}
STRETCH = 250  # decisions
BY_CHANCE = 0.3  # of the picks, so that rare steps come up; `scripted-v1` makes the rest


def hashed(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def pin(name):
    """Features are summed by column, since their last bits depend on the processor."""
    scenario, most = GAMES[name]
    game, bot, chance = tkenv.Game(scenario, seed=5), tkagents.load("scripted-v1"), random.Random(5)
    stretches, words, sums = [], [], {}

    def add(part, names, table):
        for column, total in zip(names, np.sum(table, axis=0, dtype=np.float64).tolist(), strict=True):
            sums[f"{part} {column}"] = sums.get(f"{part} {column}", 0.0) + total

    for number in range(1, most + 1):
        view, legal = game.view(), game.legal_actions()
        words.append((view.decision_kind, view.prompt, legal, [view.describe(action) for action in legal[:12]]))
        batch = view.features()
        add("action", view.feature_names, batch.features)
        add("state", view.state_feature_names, batch.state_features)
        game.step(legal[int(chance.random() * len(legal))] if chance.random() < BY_CHANCE else bot.act(view))
        if number % STRETCH == 0 or game.is_over:
            events = hashed([game.events(faction) for faction in (None, *game.factions)])
            stretches.append(f"{number}: position {game.digest()}, events {events}, words {hashed(words)}")
            add("unit", view.unit_feature_names, view.unit_features())
            add("plane", view.plane_names, view.planes().reshape(len(view.plane_names), -1).T)
        if game.is_over:
            break
    return {"stretches": stretches, "features": {column: round(total, 4) for column, total in sums.items() if total}}


if __name__ == "__main__":
    for each in sys.argv[1:] or GAMES:
        (FOLDER / f"{each}.json").write_text(json.dumps(pin(each), indent=0) + "\n")
