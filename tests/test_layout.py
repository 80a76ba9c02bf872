"""What programs may import stays where it is, and no modules import one another in a circle."""

import importlib
from functools import reduce
from graphlib import TopologicalSorter

import grimp
import pytest

PUBLIC = {
    "tkenv": "Game VectorGame View Action Event Batch Progress StepResult PlayResult ScenarioInfo aec_env scenarios "
    "scenario_info scenario_digest draw_scenario replay Outcome "
    "warm_up TkError AgentError IllegalActionError SaveError ScenarioError",
    "tkenv.kit": "GameDef",
    "tkenv.testing": "check_game",
    "tkagents": "load names versioned_name HELD_OUT",
    "tkagents.chances": "chances_of_winning",
    "tkagents.neural": "load",
    "tkagents.scripted.v2": "ScriptedAgent",
    "tkagents.search": "SearchAgent",
    "tkagents.search_v2": "SearchAgent",
    "tkagents.trained": "weights_for",
    "tktraining.arena": "Tournament Tournament.load Tournament.save Limits play play_suite pool payoff_matrix rate",
    "tktraining.arena.report": "summary write_all",
    "tktraining.cluster": "local_ray",
    "tktraining.compare": "compare",
    "tktraining.data.recording": "record",
    "tktraining.sweeps": "sweep",
    "tktraining.exploit": "exploit",
    "tktraining.puzzles": "solve",
    "tktraining.trainer": "train",
    "tktraining.tuning": "tune",
}


@pytest.mark.parametrize("module", PUBLIC)
def test_the_documented_names_can_be_imported(module):
    found = importlib.import_module(module)
    for name in (*PUBLIC[module].split(), *getattr(found, "__all__", ())):
        assert reduce(getattr, name.split("."), found) is not None


def test_no_modules_import_one_another_in_a_circle():
    """Late and type-only imports count too."""
    graph = grimp.build_graph("tkenv", "tkagents", "tktraining", "tkapp", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 500
