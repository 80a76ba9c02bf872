"""Rules and environments for grand-strategy hex wargames. What is listed here is the public interface."""

from tkenv.catalogue.scenarios import draw_scenario, scenario_digest, scenario_info, scenarios
from tkenv.catalogue.warming import warm_up
from tkenv.engine.actions import Action
from tkenv.engine.decision import Progress
from tkenv.engine.events import Event
from tkenv.engine.observation import Batch
from tkenv.engine.ruleset import ScenarioInfo
from tkenv.envs import aec_env, register_envs
from tkenv.errors import AgentError, IllegalActionError, SaveError, ScenarioError, TkError
from tkenv.play.game import Game, Outcome, View
from tkenv.play.replays import replay
from tkenv.play.vector import PlayResult, StepResult, VectorGame

__all__ = [
    "Action",
    "AgentError",
    "Batch",
    "Event",
    "Game",
    "IllegalActionError",
    "Outcome",
    "PlayResult",
    "Progress",
    "SaveError",
    "ScenarioError",
    "ScenarioInfo",
    "StepResult",
    "TkError",
    "VectorGame",
    "View",
    "aec_env",
    "draw_scenario",
    "replay",
    "scenario_digest",
    "scenario_info",
    "scenarios",
    "warm_up",
]

register_envs()
