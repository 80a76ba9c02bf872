"""PettingZoo and Gymnasium environments. They know no game, and each module is imported when it is first used."""

from typing import TYPE_CHECKING

import gymnasium

from tkenv.catalogue.games import GAMES
from tkenv.catalogue.scenarios import Scenario
from tkenv.engine.observer import PlaneNames

if TYPE_CHECKING:
    from tkenv.envs.aec import AECGameEnv


def aec_env(
    scenario: Scenario,
    *,
    features: bool = False,
    planes: PlaneNames = True,
    units: bool = False,
    render_mode: str | None = None,
) -> "AECGameEnv":
    """A PettingZoo environment with one agent for each faction, named as in "axis_0"."""
    from tkenv.envs.aec import AECGameEnv

    return AECGameEnv(scenario, features=features, planes=planes, units=units, render_mode=render_mode)


def register_envs() -> None:
    """Give Gymnasium each game's id. `make` adds no checking wrapper, since one would hide `action_masks`."""
    for game in GAMES:
        if game.env_id and game.env_id not in gymnasium.registry:
            gymnasium.register(
                game.env_id,
                entry_point="tkenv.envs.single:GameEnv",
                vector_entry_point="tkenv.envs.batched:VectorGameEnv",
                kwargs={"scenario": game.default_scenario},
                order_enforce=False,
                disable_env_checker=True,
            )
