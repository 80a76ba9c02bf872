"""What must hold in every scenario, whoever plays. Run as a script, it first proves that bounds are being checked."""

import dataclasses
import os
import subprocess
import sys

import numpy as np
import pytest

import tkagents
import tkenv
from audit import Audit
from campaigns import SHORT, landmarks, shortened
from skirmish import THREE_FACTIONS
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.games.totaler_krieg.rules.pieces import is_fielded
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.testing import check_game

SCENARIOS = {name: name for name in SHORT} | {"three-factions": THREE_FACTIONS}
MATCHES = [("random", "random"), ("greedy", "random"), ("scripted", "greedy"), ("scripted", "scripted")]
STRETCHES = {  # of campaigns, each with its last turn and its match
    "campaign-1937": ("Nov-Dec 1937", "random", "random"),
    "campaign-1939": ("Sept-Oct 1939", "scripted", "greedy"),
    "fire-in-the-east": ("May-June 1941", "greedy", "random"),
    "great-crusade": ("May-June 1943", "random", "scripted"),
}


def conform(scenario, axis, allies):
    """Beyond `check_game`, a short scenario's log is audited against its position."""
    rules = load_ruleset(scenario)
    audit, audited = Audit(rules), 0

    def follow(game):
        nonlocal audited
        audit.follow(game.events()[audited:])
        audited = len(game.events())
        if game.is_over:
            audit.close_segment()
        audit.compare(game.view())

    agents = [tkagents.load(axis if faction == "axis" else allies, 11) for faction in rules.info.factions]
    watch = (lambda game: None) if rules.board.political else follow
    watch(game := check_game(scenario, agents, seed=11, watch=watch))
    won = np.sign(game.score)
    assert game.returns == {faction: won if faction == "axis" else -won for faction in game.factions}
    (games := tkenv.VectorGame(game, seed=0))._table.seat(0, game._state)
    steps = [sum(unit.steps for unit in game.view().units() if unit.faction == each) for each in game.factions]
    assert games.progress().steps[0].tolist() == steps


@pytest.mark.parametrize(("axis", "allies"), MATCHES)
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "barbarossa")) for name in SCENARIOS]
)
def test_conformance(name, axis, allies):
    conform(SCENARIOS[name], axis, allies)


@pytest.mark.parametrize("name", STRETCHES)
@pytest.mark.slow
def test_conformance_of_a_campaign(name):
    last_turn, *match = STRETCHES[name]
    conform(shortened(name, last_turn), *match)


@pytest.mark.slow
def test_conformance_with_bounds_checking():
    run = subprocess.run(
        [sys.executable, __file__], env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines() == [
        "a bad index is caught",
        *(f"{name} conforms" for name in SCENARIOS),
        "campaigns stay in bounds",
    ]


@pytest.fixture(scope="module")
def long_log():
    game, bot = tkenv.Game("barbarossa", seed=0), tkagents.load("scripted")
    while not game.is_over:
        game.step(bot.act(game.view()))
    return game.events()


@pytest.mark.parametrize(
    ("cause", "forged"),
    [
        ("loss", "move"),
        ("loss", "elimination"),
        ("loss", "overstacking"),
        ("replacement", "arrival"),
        ("replacement", "breakdown"),
        ("combination", "elimination"),
        ("retreat", "move"),
        ("combat", "marker"),
    ],
)
def test_the_audit_notices_a_forged_cause(long_log, cause, forged):
    events = [dataclasses.replace(event, kind=forged) if event.kind == cause else event for event in long_log]
    with pytest.raises(AssertionError):
        Audit(load_ruleset("barbarossa")).follow(events)


def test_the_audit_notices_replacements_that_are_not_on_the_schedule(long_log):
    audit = Audit(load_ruleset("barbarossa"))
    audit.scenario = audit.scenario.model_copy(update={"schedule": []})
    with pytest.raises(AssertionError, match="more replacements"):
        audit.follow(long_log)


if __name__ == "__main__":
    assert os.environ.get("NUMBA_BOUNDSCHECK") == "1", "set NUMBA_BOUNDSCHECK=1"
    state = State()
    for bad_index in (len(state.counters), -1):
        with pytest.raises(IndexError):
            is_fielded(state, bad_index, 0)
    print("a bad index is caught")
    for name, scenario in SCENARIOS.items():
        for match in (("random", "random"), ("scripted", "greedy")):
            conform(scenario, *match)
        print(f"{name} conforms")
    conform(shortened("campaign-1939", "Sept-Oct 1939"), "scripted", "random")
    for landmark in landmarks():  # which plays years of four campaigns
        for faction in landmark.factions:
            landmark.view(faction).planes()
        landmark.view().features()
    print("campaigns stay in bounds")
