"""Plays Munich War among mixed players, with random options, and checks the position as it goes.

python -m tools.soak_munich [GAMES]
"""

import sys
from collections import Counter

import numpy as np

import tkagents
import tkenv
from tkenv.files import read_toml
from tkenv.games.munich_war.pack.scenario_spec import DATA, OptionsSpec
from tkenv.jit.records import copy_of, to_bytes
from tkenv.play.agents import act_in

AT_ONCE, CHECK_EVERY, MOST_DECISIONS = 100, 150, 20_000
SWITCHES = [name for name in OptionsSpec.model_fields if name != "deployment"]


def _check(games: tkenv.VectorGame, slot: int, seed: int) -> None:
    """The position is possible, its indexes are up to date, and a sample of it is possible and offers the same."""
    game = games.game(slot)
    for each in (game, sample := game.view().sample_game(seed)):
        each._rules.restore(rebuilt := copy_of(each._state))
        assert to_bytes(rebuilt) == to_bytes(each._state), f"stale indexes on seed {games.seeds[slot]}"
    assert sample.legal_actions() == game.legal_actions(), f"a sample differs on seed {games.seeds[slot]}"


def soak(count: int, at_once: int = AT_ONCE) -> Counter[str]:
    """A seat plays the script, or at random, or each by turns. Returns how often each kind of decision came up."""
    rng, script, kinds = np.random.default_rng(0), tkagents.load("scripted"), Counter[str]()
    files = sorted((DATA / "scenarios").glob("*.toml"))
    for number, first in enumerate(range(0, count, at_once)):
        options = {name: bool(rng.integers(2)) for name in SWITCHES}
        games = tkenv.VectorGame(
            read_toml(files[number % len(files)]) | {"options": options}, at_once, first, autoreset=False
        )
        care, live = rng.choice([0.0, 0.0, 0.7, 1.0], (at_once, 2)), np.arange(at_once)
        for step in range(MOST_DECISIONS):
            batch = games.observe(which=live)
            actions = batch.actions[rng.integers(batch.offsets[:-1], batch.offsets[1:])].astype(np.int64)
            careful = rng.random(len(live)) < care[live, batch.to_move]
            actions[careful] = act_in(script, games, live[careful])
            kinds.update(games.decision_kinds[kind] for kind in batch.decision_kind.tolist())
            for slot in live[(live + step) % CHECK_EVERY == 0].tolist():
                _check(games, slot, step)
            if not len(live := live[~games.step(actions, live).terminated]):
                break
        assert not len(live), "a game does not end"
    return kinds


if __name__ == "__main__":
    seen = soak(int(sys.argv[1]) if sys.argv[1:] else 2000)
    print(f"No fault in {seen.total():,} decisions of {len(seen)} kinds; the rarest: {seen.most_common()[-3:]}")
