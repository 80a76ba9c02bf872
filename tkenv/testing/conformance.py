"""Plays a game beside a clone, a loaded save and a slot of a `VectorGame`, and checks that all agree."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tkenv.catalogue.scenarios import Scenario
from tkenv.engine.events import Event
from tkenv.jit.records import to_bytes
from tkenv.play.agents import Agent
from tkenv.play.game import Game, View
from tkenv.play.vector import VectorGame
from tkenv.ui import Selection, presenter_for

MOST_DECISIONS = 100_000
COPY_EVERY = 211  # decisions, and at the first of each kind


def check_game(
    scenario: Scenario,
    agents: Sequence[Agent],
    seed: int = 0,
    *,
    every: int = 1,
    watch: Callable[[Game], None] = lambda game: None,
) -> Game:
    """Raises AssertionError at the first fault, and otherwise returns the finished game.

    `agents` has one for each faction. The slower checks are made at `every` so many decisions. `watch` is for checks of
    a game's own, and is called whenever the game is saved.
    """
    game, games = Game(scenario, seed), VectorGame(scenario, seeds=[seed + 1, seed])
    generator = np.random.default_rng(0)
    rules, players = game._rules, dict(zip(game.factions, agents, strict=True))
    fixed, copies, kinds = (to_bytes(rules.board), to_bytes(rules.tables)), list[Game](), set()
    for number in range(MOST_DECISIONS):
        view = game.view()
        _check_slot(games, view)
        if is_new := (number % COPY_EVERY == 0 or view.decision_kind not in kinds):
            kinds.add(view.decision_kind)
            assert all(copy.events() == game.events() for copy in copies), "a copy has logged other events"
            copies = [game.clone(), _reloaded(game)]
            _check_secrets(game, number)
            assert presenter_for(game).controls(view, Selection(), True)["prompt"], "the page has no prompt"
            _check_board(games, view)
            watch(game)
        if is_new or number % every == 0:
            _check_decision(game, view)
            for copy in (games.game(1), *copies):
                assert (copy.digest(), copy.legal_actions()) == (game.digest(), game.legal_actions()), (
                    f"a clone, a save or a batch differs at: {game.prompt}"
                )
        action = players[view.faction].act(view)
        for each in (game, *copies):
            each.step(action)
        result = games.step([generator.choice(games.observe(which=[0]).actions), action])
        assert result.terminated[1] == game.is_over, "a batch ends at another time"
        if game.is_over:
            break
    assert game.is_over, f"the game has not ended after {MOST_DECISIONS:,} decisions"
    assert (game.to_move, game.legal_actions()) == (None, []), "a finished game still has a decision"
    for copy in (*copies, _reloaded(game)):
        assert (copy.digest(), copy.events()) == (game.digest(), game.events()), "a copy ends differently"
    assert list(game.returns.values()) == result.rewards[1].tolist(), "a batch gives other rewards"
    assert result.final_score[1] == np.float32(game.score), "a batch gives another score"
    assert fixed == (to_bytes(rules.board), to_bytes(rules.tables)), "play has changed the board"
    for faction in game.factions:
        _check_story(game, faction, game.events(faction))
    return game


def _reloaded(game: Game) -> Game:
    with tempfile.TemporaryDirectory() as folder:
        game.save(path := Path(folder, "game.tkgame"))
        return Game.load(path)


def _check_decision(game: Game, view: View) -> None:
    legal, at = game.legal_actions(), f"at: {game.prompt}"
    assert game.to_move in game.factions and game.prompt, f"nobody is asked {at}"
    assert len(legal) > 1 or view.decision_kind in game._rules.definition.steps.always_asked, f"one action {at}"
    assert np.flatnonzero(game.action_mask()).tolist() == legal == view.legal_actions(), f"the mask is wrong {at}"
    assert len({view.describe(action) for action in legal}) == len(legal), f"two actions have one label {at}"
    assert all(view.find_action(view.action(each)) == each for each in (legal[0], legal[-1])), f"a name is lost {at}"
    assert not any(game.returns.values()), f"there is a result {at}"


def _check_slot(games: VectorGame, view: View) -> None:
    """A batch works out its features from the bare position, and a view from a concealed one."""
    alone, batch, at = view.features(), games.observe(features=True), f"at: {view.prompt}"
    rows, mover = slice(*batch.offsets[1:3]), (batch.to_move[1], batch.decision_kind[1])
    assert batch.actions[rows].tolist() == view.legal_actions(), f"a batch offers other actions {at}"
    assert mover == (alone.to_move[0], alone.decision_kind[0]), f"a batch is at another decision {at}"
    same = np.array_equal(batch.features[rows], alone.features)
    assert same and np.array_equal(batch.state_features[1], alone.state_features[0]), f"features read a secret {at}"
    assert np.isfinite(batch.features).all() and np.isfinite(batch.state_features).all(), f"a feature is infinite {at}"


def _check_board(games: VectorGame, view: View) -> None:
    alone, batch = view.observe(planes=True, units=True), games.observe(which=[1], planes=True, units=True)
    for name, ours, theirs in ((name, getattr(alone, name), getattr(batch, name)) for name in batch._fields):
        assert np.array_equal(ours, theirs), f"the {name} of a batch read a secret at: {view.prompt}"
    assert view.prompt[:100] in view.to_text(), f"the text lacks the decision at: {view.prompt}"


def _check_secrets(game: Game, seed: int) -> None:
    """To the faction that moves, a game with other secrets must look just the same."""
    view = game.view()
    other = view.sample_game(seed).view(view.faction)
    assert other.legal_actions() == view.legal_actions(), f"the actions depend on a secret at: {game.prompt}"
    assert (other.prompt, other.score) == (view.prompt, view.score), f"a secret shows at: {game.prompt}"
    assert to_bytes(other._state) == to_bytes(view._state), f"a view depends on a secret at: {game.prompt}"
    for faction in game.factions:
        assert np.isfinite(game.view(faction).planes()).all(), "a plane is infinite"


def _check_story(game: Game, faction: str, events: Sequence[Event]) -> None:
    """The log, played back on the page, leaves each piece where the position has it."""
    presenter = presenter_for(game)
    (narrator := presenter.narrator()).feed(events)
    drawn = dict(narrator.opening)
    for change in (change for beat in narrator.beats for change in beat["changes"]):
        drawn[change["piece"]] = {"hex": change["hex"], "face": change["face"]}
    for piece, at in presenter.position(game.view(faction)).items():
        told = drawn.get(piece)
        assert told == at or presenter.hides_counters, f"the log leaves {piece} at {told}, and it is at {at}"
    assert presenter.milestones(events), "no event opens a turn"
