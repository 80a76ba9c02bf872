"""The compiled routine of politics, and its guards, against the plain tasks."""

import itertools
import random
from types import SimpleNamespace

import numpy as np
import pytest

import tkagents
import tkenv
from tkagents.scripted.v1 import politics
from tkenv.engine.batch import ScenarioBatch
from tkenv.engine.threads import ThreadPool
from tkenv.games.totaler_krieg.fast import card_needs
from tkenv.games.totaler_krieg.fast.almanac import Almanac
from tkenv.games.totaler_krieg.game import GAME
from tkenv.games.totaler_krieg.pack.card_spec import RequirementSpec
from tkenv.games.totaler_krieg.pack.ruleset import TotalerKrieg
from tkenv.games.totaler_krieg.politics import almanac_maker, conditional, requirements
from tkenv.games.totaler_krieg.politics.clauses import ClauseWriter
from tkenv.games.totaler_krieg.politics.conditional import PERMANENT
from tkenv.games.totaler_krieg.rules import guards
from tkenv.games.totaler_krieg.rules.numbering import (
    ASIDE,
    NUM_FACTIONS,
    NUM_HEXES,
    SOVIET_EVENTS,
    STRATEGIC_WARFARE,
    WESTERN_EVENTS,
)
from tkenv.games.totaler_krieg.rules.terms import Posture, Status, Step, Token, War
from tkenv.jit.records import copy_of, to_bytes

LONG = ("campaign-1937", "campaign-1939", "campaign-1941", "fire-in-the-east", "great-crusade")
CAPITALS = ["Berlin", "Paris", "London", "Moscow", "Warsaw"]
UNUSUAL = [
    {},
    {"unless": {}},
    {"war": ["pre war", "total war"], "at_war": "britain"},
    *({key: 2} for key in ("tide", "crusade")),
    {"civil_war": True},
    {"has_policy": "france"},
    {"since": "Mar-Apr 1940", "before": "Mar-Apr 1942", "season": ["Mar-Apr", "Nov-Dec"]},
    {"any": [{"tide": 0}, {"crusade": 2}], "unless": {"any": [{"civil_war": True}, {"has_policy": "russia"}]}},
    {"status": {"France": ["western"], "Poland": ["neutral", "conquered"]}},
    {"status": {"Vichy": ["neutral", "axis"]}},
    {"policy": {"russia": ["pact", "entente"], "britain": ["appeasement"]}},
    {"selected": ["France", "Poland"]},
    {"selected": ["Vichy"], "unceded": "Bessarabia"},
    {"occupies": ["Berlin"], "played": "1"},
    *({"supplied_in": {"nation": "Germany", "hexes": CAPITALS, "at_least": count}} for count in range(1, 6)),
]
UNUSUAL = [RequirementSpec.model_validate(need) for need in UNUSUAL]  # kept alive: `holds` knows them by their ids


def play_both(scenario, seed):
    """One game in a batch and by itself, compared at every political decision and now and then."""
    rng, game, games = random.Random(seed), tkenv.Game(scenario, seed), tkenv.VectorGame(scenario, 1, seed)
    table, slot = games._table, np.zeros(1, np.int64)
    for count in itertools.count():
        assert list(table.legal_actions(0)) == game.legal_actions()
        if game.is_over or count % 50 == 0 or game._state.agenda.frames[game._state.agenda.depth - 1].task:
            assert to_bytes(table.state(0)) == to_bytes(game._state)
        if game.is_over:
            return
        game.step(action := rng.choice(game.legal_actions()))
        table.step(slot, np.array([action]))


@pytest.fixture
def unguarded(monkeypatch):
    """Python runs every check, while the kernels still ask the guards."""
    monkeypatch.setattr(conditional, "guards", SimpleNamespace(raised_guards=lambda *_: -1))


@pytest.mark.parametrize("scenario", LONG)
def test_a_batch_plays_a_campaign_as_the_plain_tasks_do(scenario, unguarded):
    play_both(scenario, 3)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", LONG[:3])
def test_a_batch_plays_more_campaigns_as_the_plain_tasks_do(scenario, unguarded):
    for seed in range(10, 16):
        play_both(scenario, seed)


def test_a_script_too_long_for_the_almanac_is_played_in_python(monkeypatch):
    monkeypatch.setattr(almanac_maker, "MAX_LINES", 10)
    rules = TotalerKrieg(GAME, tkenv.Game("campaign-1939", 0)._rules.as_data())
    game, table = tkenv.Game._start(rules, 0), ScenarioBatch(rules, 1, ThreadPool())
    table.seat(0, rules.opening(0))
    while not game.is_over:
        game.step(action := game.legal_actions()[-1])
        table.step(np.zeros(1, np.int64), np.array([action]))
    assert not rules.shortcut_tables.has_script and to_bytes(table.state(0)) == to_bytes(game._state)


def upheavals(count):
    """Positions that play would seldom reach: a campaign whose displays, lands and Axis units are shuffled."""
    rng = random.Random(0)
    for _ in range(count):
        game = tkenv.Game(rng.choice(LONG[:3]), 0)
        europe = game._rules.europe(game._state)
        displays, powers = europe.displays, europe.board.powers
        europe.state.turn = rng.randrange(europe.board.last_turn)
        displays.war, displays.vp_box = rng.choice([*War, War.LIMITED_WAR]), rng.randrange(5)
        displays.axis_tide, displays.vichy, displays.civil_war = (
            rng.random() < 0.5,
            rng.random() < 0.5,
            rng.choice([-1, 5]),
        )
        past = displays.past
        past.their_finest_hour, past.paris_threatened, past.emergency_mobilization = rng.choices([False, True], k=3)
        for stance in displays.postures:
            stance.posture = rng.choice([*Posture, *[Posture.WAR, Posture.OSTLAND, Posture.PACT] * 3])
        for card in displays.cards:
            card.played, card.pile = rng.random() < 0.4, rng.choice([0, 0, 2])
        for hand, deck in zip(displays.hands, europe.script.decks, strict=True):
            hand.current = rng.choice([-1, deck.get("22a", -1), deck.get("27b", -1), *rng.sample([*deck.values()], 4)])
            hand.rearmed, hand.attacked = (
                requirements.year_of(europe, europe.state.turn) + rng.randrange(2) for _ in "ra"
            )
        europe.areas[powers.france].status = rng.choice([Status.NEUTRAL, Status.ACTIVE])
        europe.areas[powers.france].faction = 1 if europe.areas[powers.france].status else -1
        for land in rng.sample(["Occupied France", "Ukraine", "Crimea", "Donbass"], 2):
            europe.areas[europe.find(land)].country, europe.areas[europe.find(land)].dependent = powers.germany, True
        borderland = europe.areas[europe.find(rng.choice(["Bessarabia", "Finnish Frontier", "Alsace-Lorraine"]))]
        borderland.country, borderland.ceded = powers.russia, True
        europe.refresh()
        for marker in europe.markers(Token.LEND_LEASE) + europe.markers(Token.REDUCED_US_IMPACT):
            europe.send(marker, rng.choice([ASIDE, STRATEGIC_WARFARE, WESTERN_EVENTS, SOVIET_EVENTS]))
        cities = europe.board.cities.hexes[: europe.board.cities.count]
        germans = [unit for unit in europe.of_nation(powers.germany) if europe.counters[unit].steps]
        for unit, hex_ in zip(germans, rng.sample(cities, rng.choice([1, 3, 8])), strict=False):
            if europe.state.cells[hex_].first == -1 and europe.counters[unit].place < NUM_HEXES:
                europe.send(unit, hex_)
        yield game._rules, europe


def test_a_guard_is_raised_whenever_its_check_acts():
    acted = set()
    for rules, europe in upheavals(300):
        for faction, checks in PERMANENT.items():
            raised = guards.raised_guards(europe.board, rules.shortcut_tables, europe.state, faction)
            for guard, check in checks:
                copy = rules.europe(copy_of(europe.state))
                if check(copy, faction) or to_bytes(copy.state) != to_bytes(europe.state):
                    assert raised & guard, check.__name__
                    acted.add(check.__name__.removeprefix("check_"))
    assert acted >= {"finest_hour", "paris_threatened", "emergency_mobilization", "border_defence", "internment"}
    assert acted >= {"france_rises", "france_reunites", "russia_rises", "russia_reunites", "lend_lease", "us_impact"}


def test_clauses_hold_when_their_requirements_do():
    assert {key for need in UNUSUAL for key in need.model_fields_set} == set(RequirementSpec.model_fields)
    for _, europe in upheavals(25):
        needs = UNUSUAL + [line.effect.when for line in europe.script.lines if line.effect.when]
        writer, almanac = ClauseWriter(europe), Almanac()
        firsts = [writer.first_clause(need) for need in needs]
        writer.copy_to(almanac.clauses)
        for need, first in zip(needs, firsts, strict=True):
            for who in ((0, -1), (1, europe.board.powers.france), (2, europe.find("Poland"))):
                compiled = card_needs.holds(europe.board, almanac, europe.state, europe.scratch, first, *who)
                assert compiled == requirements.holds(europe, need, *who), need


def test_the_same_cards_are_selectable():
    for rules, europe in upheavals(100):
        for faction in range(NUM_FACTIONS):
            card_needs.mark_selectable(europe.board, rules.shortcut_tables, europe.state, europe.scratch, faction)
            marked = [card for card in europe.script.decks[faction].values() if europe.displays.cards[card].eligible]
            assert marked == requirements.selectable(europe, faction)


def test_what_the_script_remembers_of_a_card_holds_in_any_position():
    """It works out once what each card brings."""
    rng, seen = random.Random(0), {}
    game = tkenv.Game("campaign-1941", 0)
    while not game.is_over and game._state.turn < game._rules.board.first_turn + 14:
        if game._state.agenda.frames[game._state.agenda.depth - 1].step == Step.CHOOSE_CARD:
            for action, worth in politics._worth(game.view(), True).items():
                seen.setdefault(action, []).append(worth)
        game.step(rng.choice(game.legal_actions()))
    assert max(map(len, seen.values())) > 3 and all(len(set(worths)) == 1 for worths in seen.values())


def test_a_views_quick_answers_are_those_of_its_full_ones():
    view = tkenv.Game("fire-in-the-east", 0).view()
    assert {country.name: view.is_off_limits(country.name) for country in view.countries()} == {
        country.name: country.off_limits for country in view.countries()
    }
    picks = {action: view.action(action) for action in view.legal_actions()}
    assert view.named_actions() == {getattr(pick, pick.kind): action for action, pick in picks.items()} != {}
    for faction in view.factions:
        assert view.current_card_name(faction) == getattr(view.current_card(faction), "name", None)


def test_the_almanac_is_written_once_for_a_scenario(monkeypatch):
    games = tkenv.VectorGame("campaign-1939", 2, seed=0)
    monkeypatch.setattr("tkenv.games.totaler_krieg.politics.almanac_maker._write_names", None)
    assert games.play(tkagents.load("random"), 3000).decisions.tolist() == [3000, 3000]
