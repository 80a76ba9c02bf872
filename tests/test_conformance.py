"""What must hold in every scenario, whoever plays. Run as a script, it first proves that bounds are being checked."""

import dataclasses
import os
import subprocess
import sys
import tempfile
from pathlib import Path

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
from tkenv.jit.records import to_bytes

SCENARIOS = {name: name for name in SHORT} | {"three-factions": THREE_FACTIONS}
MATCHES = [("random", "random"), ("greedy", "random"), ("scripted", "greedy"), ("scripted", "scripted")]
STRETCHES = {  # of campaigns, each with its last turn and its match
    "campaign-1937": ("Nov-Dec 1937", "random", "random"),
    "campaign-1939": ("Sept-Oct 1939", "scripted", "greedy"),
    "fire-in-the-east": ("May-June 1941", "greedy", "random"),
    "great-crusade": ("May-June 1943", "random", "scripted"),
}
MOST_DECISIONS = 100_000
COPY_EVERY = 211


def conform(scenario, axis, allies, folder, seed=11):
    """Play one game, beside a clone, a loaded save and the middle slot of a VectorGame. A campaign is not audited."""
    rules = load_ruleset(scenario)
    static = to_bytes(rules.board), to_bytes(rules.tables)
    game, games = tkenv.Game(scenario, seed), tkenv.VectorGame(scenario, 3, seed - 1)
    bots = {faction: tkagents.load(axis if faction == "axis" else allies, seed) for faction in game.factions}
    audit, audited, copies = None if rules.board.political else Audit(rules), 0, []
    bystander, kinds_saved = tkagents.load("random"), set()

    for number in range(MOST_DECISIONS):
        view, digest = game.view(), game.digest()
        check_decision(game, view)
        check_slot(games, view)
        assert game.digest() == games.game(1).digest() == digest
        if number % COPY_EVERY == 0 or (audit and view.decision_kind not in kinds_saved):
            kinds_saved.add(view.decision_kind)
            events = game.events()
            assert all(copy.events() == events for copy in copies)
            if audit:
                audit.follow(events[audited:])
                audit.compare(view)
                audited = len(events)
            game.save(folder / "game.tkgame")
            copies = [game.clone(), tkenv.Game.load(folder / "game.tkgame")]
        assert all((copy.digest(), copy.legal_actions()) == (digest, game.legal_actions()) for copy in copies)

        action = bots[game.to_move].act(view)
        for each in (game, *copies):
            each.step(action)
        chosen = bystander.act_batch(games, np.arange(3))
        chosen[1] = action
        result = games.step(chosen)
        assert result.terminated[1] == game.is_over
        if game.is_over:
            break

    assert game.is_over and game.to_move is None and game.legal_actions() == []
    assert all((copy.digest(), copy.events()) == (game.digest(), game.events()) for copy in copies)
    won = np.sign(game.score)
    assert game.returns == {faction: won if faction == "axis" else -won for faction in game.factions}
    assert (result.rewards[1].tolist(), result.final_score[1]) == (list(game.returns.values()), game.score)
    if audit:
        audit.follow(game.events()[audited:])
        audit.close_segment()
        audit.compare(game.view())
    steps = [sum(unit.steps for unit in game.view().units() if unit.faction == each) for each in game.factions]
    assert result.final_steps[1].tolist() == steps
    assert (to_bytes(rules.board), to_bytes(rules.tables)) == static


def check_decision(game, view):
    legal, mask = game.legal_actions(), game.action_mask()
    assert game.to_move in game.factions and game.prompt
    assert len(legal) > 1, "a decision with one option should play itself"
    assert mask.dtype == np.int8 and np.flatnonzero(mask).tolist() == legal == view.legal_actions()
    assert len({view.describe(action) for action in legal}) == len(legal)
    assert [view.find_action(view.action(action)) for action in (legal[0], legal[-1])] == [legal[0], legal[-1]]
    assert not any(game.returns.values())


def check_slot(games, view):
    alone, batch = view.features(), games.observe(features=True)
    rows = slice(*batch.offsets[1:3])
    assert batch.actions[rows].tolist() == view.legal_actions()
    assert (games.factions[batch.to_move[1]], games.decision_kinds[batch.decision_kind[1]]) == (
        view.to_move,
        view.decision_kind,
    )
    assert np.array_equal(batch.features[rows], alone.features)
    assert np.array_equal(batch.state_features[1], alone.state_features[0])
    assert np.isfinite(batch.features).all() and np.isfinite(batch.state_features).all()


@pytest.mark.parametrize(("axis", "allies"), MATCHES)
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "barbarossa")) for name in SCENARIOS]
)
def test_conformance(name, axis, allies, tmp_path):
    conform(SCENARIOS[name], axis, allies, tmp_path)


@pytest.mark.parametrize("name", STRETCHES)
def test_conformance_of_a_campaign(name, tmp_path):
    last_turn, *match = STRETCHES[name]
    conform(shortened(name, last_turn), *match, tmp_path)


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
    with tempfile.TemporaryDirectory() as scratch:
        for name, scenario in SCENARIOS.items():
            for match in (("random", "random"), ("scripted", "greedy")):
                conform(scenario, *match, Path(scratch))
            tkenv.Game(scenario, seed=0).view().planes()
            print(f"{name} conforms")
        conform(shortened("campaign-1939", "Sept-Oct 1939"), "scripted", "random", Path(scratch))
    for landmark in landmarks():  # which plays years of four campaigns
        for faction in landmark.factions:
            landmark.view(faction).planes()
        landmark.view().features()
    print("campaigns stay in bounds")
