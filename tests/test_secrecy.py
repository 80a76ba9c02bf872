"""Nothing that a faction is shown depends on the dice to come, or on another faction's Pending Card."""

import dataclasses

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import tkagents
import tkenv
from campaigns import landmarks, topic
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES
from tkenv.jit.records import copy_of, to_bytes

pytestmark = pytest.mark.rule("1.1.3")


def eligible(game, faction):
    owners, cards = game._rules.names.card_factions, game._state.displays.cards
    return [card for card, owner in enumerate(owners) if FACTION_NAMES[owner] == faction and cards[card].eligible]


def pending(game, faction):
    return game._state.displays.hands[FACTION_NAMES.index(faction)].pending


def with_other_secrets(game, viewer):
    """The same position with other dice, and other Pending Cards for the other factions wherever they had a choice."""
    state = copy_of(game._state)
    state.dice.seed += 12345
    for faction, hand in zip(FACTION_NAMES, state.displays.hands, strict=True):
        if faction != viewer and hand.has_pending:
            hand.pending = next((card for card in eligible(game, faction) if card != hand.pending), hand.pending)
    twin = tkenv.Game._resume(game._rules, state)
    twin.set_dice(6, 1)
    return twin


def answers(view):
    """What a view says when asked anything that needs no place or unit. The rest follows from its bytes."""
    known = {name: getattr(view, name) for name in dir(view) if not name.startswith("_")}
    found = {name: value for name, value in known.items() if not callable(value)}
    found |= {name: known[name]() for name in ("legal_actions", "markers", "beachheads", "ceded_lands")}
    for name in ("cards", "current_card", "claims", "pacific_war"):
        found[name] = [known[name](faction) for faction in view.factions]
    found["described"] = [view.describe(action) for action in view.legal_actions()[:20]]
    found["numbers"] = [array.tobytes() for array in (*view.features()[:6], view.planes(), view.state_features())]
    found["units"] = view.unit_features().tobytes()
    return found | {"bytes": to_bytes(view._state), "sample": view.sample_game(3).digest()}


@pytest.fixture(scope="module")
def twins():
    """At each landmark, the faction to move and one other, each with a twin that differs in what it cannot know."""
    found = []
    for number, game in enumerate(landmarks()):
        others = [faction for faction in game.factions if faction != game.to_move]
        for viewer in (game.to_move, others[number % len(others)]):
            found.append((game, with_other_secrets(game, viewer), viewer))
    differing = [any(pending(one, each) != pending(other, each) for each in one.factions) for one, other, _ in found]
    assert sum(differing) > 100
    return found


def test_a_view_gives_nothing_away(twins):
    for game, twin, viewer in twins:
        assert answers(game.view(viewer)) == answers(twin.view(viewer)), topic(game)
        assert (game.prompt, game.legal_actions(), game.score) == (twin.prompt, twin.legal_actions(), twin.score)
    for game, twin, viewer in twins[::10]:
        one, other = game.view(viewer), twin.view(viewer)
        assert (one.units(), one.countries()) == (other.units(), other.countries())


def test_a_faction_sees_its_own_pending_card(twins):
    game, twin, _ = next(each for each in twins if pending(each[0], "soviet") != pending(each[1], "soviet"))
    assert game.view("soviet").pending_card != twin.view("soviet").pending_card
    assert answers(game.view("soviet")) != answers(twin.view("soviet"))


def test_no_environment_gives_anything_away(twins):
    for game, twin, viewer in twins[::3]:
        aec = tkenv.aec_env(game.scenario, features=True)
        single = gymnasium.make("tkenv/TotalerKrieg-v0", scenario=game.scenario, faction=viewer, opponent=FirstAction())
        seen = []
        for each in (game, twin):
            aec._game = single._game = each
            seen.append((aec.observe(f"{viewer}_0"), single._observe(), single._info(False), single.action_masks()))
        assert data_equivalence(*seen, exact=True), topic(game)


class FirstAction:
    def act(self, view):
        return view.legal_actions()[0]


def test_a_vector_game_gives_the_faction_to_move_nothing_away(twins):
    tables = {name: tkenv.VectorGame(name, 2, seed=0) for name in {game.scenario for game, _, _ in twins}}
    bot = tkagents.load("scripted")
    for game, twin, viewer in twins:
        if viewer == game.to_move:
            games = tables[game.scenario]
            games._table.seat(0, game._state)
            games._table.seat(1, twin._state)
            one, other = ((*games.observe(True, [slot]), *games.progress([slot])) for slot in (0, 1))
            assert all(map(np.array_equal, one, other)), topic(game)
            assert len(set(bot.act_batch(games, np.arange(2)).tolist())) == 1, topic(game)


@pytest.mark.parametrize("faction", FACTION_NAMES)
def test_the_choice_of_a_card_leaves_no_trace_until_it_is_revealed(faction):
    game, bot = tkenv.Game("campaign-1937", seed=1), tkagents.load("scripted")
    while (game.to_move, game.view().decision_kind) != (faction, "choose card"):
        game.step(bot.act(game.view()))
    twin, legal = game.clone(), game.legal_actions()
    game.step(legal[0])
    twin.step(legal[-1])
    chosen, watchers, decisions = pending(game, faction), [each for each in game.factions if each != faction], 0
    while pending(game, faction) == chosen and (game.to_move, game.view().decision_kind) != (faction, "choose card"):
        assert (game.prompt, game.legal_actions()) == (twin.prompt, twin.legal_actions())
        assert all(to_bytes(game.view(each)._state) == to_bytes(twin.view(each)._state) for each in watchers)
        before, action, decisions = (game.clone(), twin.clone()), bot.act(game.view()), decisions + 1
        game.step(action)
        twin.step(action)
    assert decisions > 5
    assert list(map(dataclasses.astuple, before[0].events())) == list(map(dataclasses.astuple, before[1].events()))
    assert game.events() != twin.events()


def test_a_sampled_game_keeps_the_viewers_card_and_draws_the_others_from_those_they_could_have_chosen():
    game, bot, offered = tkenv.Game("campaign-1937", seed=2), tkagents.load("random"), {}
    while len(offered) < 3:
        view = game.view()
        if view.decision_kind == "choose card":
            offered[view.faction] = {view.action(action).card for action in view.legal_actions()}
        game.step(bot.act(view))
    view = game.view("axis")
    samples = [view.sample_game(seed) for seed in range(150)]
    drawn = {faction: {sample.view(faction).pending_card.name for sample in samples} for faction in game.factions}
    assert drawn == offered | {"axis": {view.pending_card.name}}


def test_a_sampled_game_is_a_possible_one_at_any_point(twins):
    for number, (game, _, viewer) in enumerate(twins):
        sample = game.view(viewer).sample_game(number)
        game._rules.restore(sample._state)
        assert (pending(sample, viewer), sample.legal_actions()) == (pending(game, viewer), game.legal_actions())
        for faction in game.factions:
            had_none = pending(game, faction) == pending(sample, faction) == -1
            assert had_none or pending(sample, faction) in eligible(game, faction)
