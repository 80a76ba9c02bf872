"""The one secret besides the dice: each faction's Pending Card (1.1.3)."""

from typing import Any

import numpy as np

from tkenv.jit.records import NONE

from .state import State


def conceal(rules: Any, state: State, faction: int) -> None:
    for number, hand in enumerate(state.displays.hands):
        if number != faction:
            hand.pending = NONE


def determinize(rules: Any, state: State, seed: int) -> None:
    generator, cards = np.random.default_rng(seed), state.displays.cards
    for faction, hand in enumerate(state.displays.hands):
        if hand.has_pending and hand.pending == NONE:
            owners = enumerate(rules.names.card_factions)
            hand.pending = int(
                generator.choice([card for card, of in owners if of == faction and cards[card].eligible])
            )
