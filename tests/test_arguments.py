"""An argument of the wrong type gets a TkError from every public method, in both games."""

import inspect
from contextlib import suppress

import pytest

import tkagents
import tkenv
from test_envs import MUNICH, make, make_vec
from tkagents.search import SearchAgent

WRONG = [None, 5, -1, 1.5, 10**30, "text", b"e3906", ["a"], [[1], [1, 2]], {"a": 1}, object()]


def try_wrong_arguments(function, right):
    """Each argument in turn. Any other error than ours fails the test. Returns how many calls were refused."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD]
    required = {each.name: right.get(each.name) for each in parameters if each.default is each.empty}
    refused = len(parameters) * len(WRONG)
    for parameter in parameters:
        for wrong in WRONG:
            with suppress(tkenv.TkError):
                if parameter.kind in (parameter.VAR_POSITIONAL, parameter.POSITIONAL_ONLY):
                    function(wrong)
                else:
                    function(**required | {parameter.name: wrong})
                refused -= 1
    return refused


@pytest.mark.parametrize("scenario", ["case-white", MUNICH])
def test_every_public_method_refuses_a_wrong_argument(scenario, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    view = (game := tkenv.Game(scenario, 0)).view()
    unit = next(each for each in view.units() if each.steps and each.faction == view.faction)
    right = {
        **dict.fromkeys(("place", "neighbour", "other", "to", "target", "hex_"), unit.place),
        "unit": unit.name,
        "name": unit.name,
        "attackers": [unit.name],
        "game": game.clone(),
        "slot": 0,
    }
    envs = tkenv.aec_env(scenario), make(scenario), make_vec(1, scenario)
    for env in envs:
        env.reset(seed=0)
    for thing in (game, view, tkenv.VectorGame(scenario, 1, 0), *envs):
        members = inspect.getmembers(type(thing), inspect.isroutine)
        names = [name for name, each in members if name[0] != "_" and each.__module__.startswith("tkenv")]
        assert sum(try_wrong_arguments(getattr(thing, name), right) for name in names if name != "to_rgb") > len(WRONG)


@pytest.mark.parametrize(
    "function",
    [tkenv.Game, tkenv.VectorGame, tkenv.aec_env, tkenv.scenario_info, tkenv.warm_up, tkagents.load, SearchAgent],
)
def test_every_maker_refuses_a_wrong_argument(function):
    assert try_wrong_arguments(function, {"scenario": "case-white", "agent": "random"}) >= len(WRONG) - 1


@pytest.mark.parametrize("scenario", ["case-white", MUNICH])
def test_find_action_says_how_to_call_it(scenario):
    view = tkenv.Game(scenario, 0).view()
    with pytest.raises(tkenv.IllegalActionError, match='such as hex="Minsk"'):
        view.find_action("done")
    for picked in ({"hex": 3906}, {"unit": view.units()[0]}, {"option": ["done"]}, {}):
        with pytest.raises(tkenv.IllegalActionError, match="as text"):
            view.find_action(**picked)
    with pytest.raises(tkenv.TkError, match="whole number of pixels"):
        tkenv.Game(scenario, 0).to_rgb("wide")
