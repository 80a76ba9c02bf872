"""Twin games, in which two face-down counters have changed places, look the same to the other side."""

import random

import numpy as np
import pytest

import tkenv
from supreme_affairs import EAST, SOUTH, WEST, until
from supreme_positions import SCENARIOS, asked, east, offered, play, position
from tkenv.games.supreme_commander.rules.board import is_air
from tkenv.games.supreme_commander.rules.numbering import NOWHERE
from tkenv.games.supreme_commander.rules.secrets import swap
from tkenv.games.supreme_commander.rules.terms import Kind

rule = pytest.mark.supreme


def seen_by(game, faction, since=0):
    """All that the faction is given."""
    view = game.view(faction)
    seen = {"to move": game.to_move, "events": game.events(faction)[since:], "units": view.units()}
    seen |= {"decision": (view.decision_kind, view.prompt, view.subject), "actions": list(view.legal_actions())}
    seen["sample"] = view.sample_game(7).digest()
    seen["features"] = [np.asarray(part).tobytes() for part in view.features()]
    return seen


def assert_alike(one, other, side, since=(0, 0)):
    """To the enemies of the side."""
    for faction in (each for each in one.factions if (each == "axis") != (side == "axis")):
        ours, theirs = seen_by(one, faction, since[0]), seen_by(other, faction, since[1])
        assert [key for key in ours if ours[key] != theirs[key]] == [], one.prompt


def play_twins(make, names, picks, side="axis"):
    """`make` sets up a game from two names, and in `picks` 0 and 1 stand for them."""
    orders = [names, names[::-1]]
    games = [make(*order) for order in orders]
    assert_alike(*games, side)
    for pick in picks:
        for game, order in zip(games, orders, strict=True):
            play(game, order[pick] if isinstance(pick, int) else pick)
        assert_alike(*games, side)
    return games


@rule("9.2.1")
@pytest.mark.parametrize("ship", ["German Fleet 1", "German U-Boats 1"])
def test_a_patrol_could_be_a_decoy(ship):
    def make(one, other):
        return position({one: "Kiel", other: "Bremen", "British Fleet": "Malta"}, "strategic phase", dice=[9, 1])

    play_twins(make, [ship, "German Naval Decoy"], ["we first", 0, "Baltic Sea", "done", "done"])


@rule("12.6")
def test_transfers_arrive_in_an_order_that_tells_nothing():
    def make(one, other):
        return until(position({one: WEST, other: WEST}), "transfer")

    picks = [0, "East Transfer Box", 1, "South Transfer Box"]
    games = play_twins(make, ["German Fighter 1", "German Fighter Decoy"], picks)
    assert_alike(*(until(game, "purchase", turn=27) for game in games), "axis")


@rule("12.6")
def test_the_transfers_of_two_nations_arrive_in_an_order_that_tells_nothing():
    def make(one, other):
        return position({one: "East Transfer Box", other: WEST, "Italian Fighter": "East Transfer Box"}, "final phase")

    play_twins(make, ["German Fighter 1", "German Fighter Decoy"], [])


@rule("9.2.8")
def test_which_side_sails_home_first_tells_nothing():
    def make(one, other):
        return position({one: "North Sea", other: "Kiel", "British Fleet": "North Atlantic"}, "final phase")

    play_twins(make, ["German Fleet 1", "German Naval Decoy"], ["Bremen", "Bristol"])


@rule("13.2.2")
def test_setting_a_counter_aside_does_not_show_its_range():
    def make(one, other):
        return play(east({"German Corps": "1923", "Soviet Corps": "Minsk", one: EAST, other: EAST}, "combat"), "Minsk")

    play_twins(make, ["German Fighter 1", "German Bomber 1"], [0, "hold"])


@rule("11.2")
def test_declining_to_intercept_does_not_show_whether_a_fighter_could():
    def make(one, other):
        units = {"British Bomber 1": WEST, "British Corps": "Metz", one: WEST, other: SOUTH}
        return position(units, "strategic bombing", "allies", dice=[3])

    play_twins(make, ["German Fighter 1", "German Fighter Decoy"], ["Frankfurt", "British Bomber 1", "done", "done"])


@rule("12.2")
def test_a_convoy_does_not_show_whether_it_could_have_had_an_escort():
    def make(one, other):
        return until(
            position({"German Corps 1": "Kiel", "German Fleet 1": "Kiel", one: "Bremen", other: "Genoa"}), "shipping"
        )

    picks = ["German Corps 1", "Stettin", "German Fleet 1", "done"]
    play_twins(make, ["German Fleet 2", "German Naval Decoy"], picks)


@rule("19.0")
def test_a_set_up_by_hand_hides_the_decoy():
    def make(one, other):
        game = play(until(tkenv.Game("tsc-europe-at-war", 0), "set up", saying="United Kingdom"), "by hand")
        return until(game, "homecoming")

    picks = [0, "Malta", "British Fleet 2", "Bristol", 1, "London"]
    play_twins(make, ["British Fleet 1", "British Naval Decoy"], picks, "allies")


def _twin(game, generator):
    """A copy in which two face-down counters of different kinds have changed places; and those, and their side."""
    rules, counters, prints = game._rules, game._state.counters, game._rules.board.prints
    hidden = [unit for unit in range(rules.board.num_counters) if prints[unit].kind >= Kind.FIGHTER]
    hidden = [unit for unit in hidden if counters[unit].place < NOWHERE and not counters[unit].shown]
    pairs = [
        (one, other)
        for one in hidden
        for other in hidden
        if prints[one].kind < prints[other].kind
        and counters[one].nation == counters[other].nation
        and is_air(rules.board, one) == is_air(rules.board, other)
    ]
    if not pairs:
        return None
    pair, state = generator.choice(pairs), game.clone()._state
    swap(state, rules.scratch, *pair)
    rules.reindex(state)
    side = "axis" if state.nations[counters[pair[0]].nation].faction == 0 else "allies"
    return tkenv.Game._resume(rules, state), pair, side


def _follow(game, twin, pair, side, generator):
    """Play both alike, until one of the pair is shown or the side does what only one of them allows."""
    names, since = [game._rules.names.counters[unit] for unit in pair], [len(game.events()), len(twin.events())]
    for _ in range(12):
        records = [each._state.counters[unit] for each in (game, twin) for unit in pair]
        named = {event.unit for event in game.events("soviet" if side == "axis" else "axis")[since[0] :]}
        if game.is_over or set(names) & named or any(each.shown or each.place > NOWHERE for each in records):
            return
        assert_alike(game, twin, side, since)
        action = generator.choice(game.legal_actions())
        unit = game.view().action(action).unit
        if (game.to_move == "axis") != (side == "axis"):
            assert game.legal_actions() == twin.legal_actions()
        if unit in names and names[1 - names.index(unit)] in offered(twin, "unit"):
            play(twin, names[1 - names.index(unit)])
        elif unit not in names and action in twin.legal_actions():
            twin.step(action)
        else:
            return
        game.step(action)


SECRET = {"patrol", "bombing", "shipping", "transfer", "commit air", "intercept", "homecoming", "strategic move"}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_twins_of_random_games_look_alike(scenario):
    game, generator, tried = tkenv.Game(scenario, 1), random.Random(1), 0
    while tried < 12 and not game.is_over:
        if asked(game)[1] in SECRET and generator.random() < 0.2 and (found := _twin(game, generator)):
            _follow(game.clone(), *found, generator)
            tried += 1
        game.step(generator.choice(game.legal_actions()))
    assert tried == 12
