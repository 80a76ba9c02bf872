"""The Option Card Segment (1.1)."""

import pytest

from tests.card_positions import CALM, europe_of, on_offer, season, select, shipped
from tests.positions import campaign, counter, offered, pick, skip_to, where
from tkenv.games.totaler_krieg.pack.files import shipped_cards
from tkenv.games.totaler_krieg.rules.terms import Pile

PRE_WAR = {
    "war": "pre war",
    "postures": {"united states": "isolationism", "britain": "appeasement", "france": "appeasement"}
    | {"western minors": "locarno", "russia": "rapallo", "soviet minors": "cordon"},
}
LIMITED_WAR = PRE_WAR | {"war": "limited war"}
CORPS = {"corps": counter("Germany", "1-2-3")}


def pile(game, name):
    return game.view().card(name).pile


@pytest.mark.rule("1.1", "1.1.1")
@pytest.mark.parametrize(("recyclable", "goes_to"), [(False, "discarded"), (True, "hand")])
def test_the_current_card_is_discarded_and_the_pending_card_revealed(recyclable, goes_to):
    game = season({"1": {}, "2": {"recyclable": recyclable}}, displays={"current": {"axis": "2"}})
    assert (pile(game, "axis 1"), pile(game, "axis 2")) == ("current", goes_to)
    assert game.view().card("axis 1").played


@pytest.mark.rule("1.1", "1.1.3")
def test_the_other_factions_learn_nothing_from_a_selection():
    seen = []
    for number in ("90", "91"):
        game = season({"1": {}}, ("corps", "corps", "Berlin"), counters=CORPS)
        select(game, number)
        assert game.view("axis").pending_card.name == f"axis {number}"
        seen.append((game.events(), game.view("western").cards("axis"), game.view("western").pending_card))
    assert seen[0] == seen[1]


@pytest.mark.rule("1.1.1")
def test_interned_units_come_home_before_the_selection():
    game = season({"1": {}}, ("corps", "corps", "interned"), counters=CORPS)
    pick(game, "w3825")
    assert (where(game, "corps"), game.view().decision_kind) == ("w3825", "choose card")


@pytest.mark.rule("1.1.1", "14.26.1")
def test_a_pending_card_that_has_been_removed_is_no_card():
    game = season({"1": {}, "2": {}}, turn="Nov-Dec 1941", last_turn="Mar-Apr 1942")
    europe = europe_of(game)
    europe.displays.cards[europe.names.card("axis 2")].pile = Pile.REMOVED
    select(game, "2")
    skip_to(game, "choose card")
    assert (game.view().turn, game.view().current_card("axis")) == ("Mar-Apr 1942", None)
    assert not game.view().card("axis 2").played


@pytest.mark.rule("1.1.2")
def test_a_card_removes_others_before_the_selection_even_if_one_is_gone():
    deck = {"1": {"option_card": [{"remove": ["2", "3"]}]}, "2": {}, "3": {}, "4": {}}
    game = season(deck, displays={"played": {"axis": ["2"]}})
    assert (pile(game, "axis 2"), pile(game, "axis 3"), on_offer(game)) == ("discarded", "removed", {"4"})


@pytest.mark.rule("1.1.2")
def test_a_type_of_card_is_removed_from_the_hand_and_not_from_the_discards():
    deck = {"1": {"option_card": [{"remove_one": "Directive"}]}} | {n: {"name": "Directive"} for n in "234"}
    game = season(deck, displays={"played": {"axis": ["2"]}})
    assert offered(game, "card") == {"axis 3", "axis 4"}
    select(game, "3")
    assert on_offer(game) == {"4"}


@pytest.mark.rule("1.1.2.2")
@pytest.mark.parametrize("box", ["pool", "delay", "strategic warfare"])
def test_reinforcements_enter_after_the_selection_unless_they_are_in_play_or_removed(box):
    units = [(at, "corps", at, {"group": "card"}) for at in ("Berlin", "removed", "aside")]
    game = season({"1": {"option_card": [{"add": {"corps": 3}, "to": box}]}}, *units, counters=CORPS)
    assert where(game, "aside") == "aside"
    select(game)
    assert where(game, "Berlin", "removed", "aside") == ["w3825", "removed", box]


@pytest.mark.rule("1.1.2.2")
@pytest.mark.parametrize(("countries", "entered"), [({"France": "western"}, 3), ({"France": "axis"}, 0), ({}, 0)])
def test_example_the_gamelin_line_needs_a_western_france(countries, entered):
    forces = {"forces": [{"counter": "french-line-fortress", "count": 3, "group": "card"}]}
    game = shipped("28a", faction="western", turn="Mar-Apr 1940", displays=forces, countries=countries)
    select(game, "9")
    assert sum(event.place == "delay" and event.origin == "aside" for event in game.events()) == entered


@pytest.mark.rule("2.3.2.4")
def test_the_national_redoubt_is_placed_by_its_card():
    game = shipped("40", ("FB", "german-redoubt-hq", "aside", {"group": "card"}), turn="Mar-Apr 1941")
    select(game, "52")
    pick(game, "w3825")
    assert where(game, "FB") == "w3825"


@pytest.mark.rule("1.1.3")
def test_a_faction_that_can_select_nothing_says_so_and_has_no_card_next_season():
    displays = CALM | {"cards": {"axis": {"1": {"name": "Last"}}}, "pending": {"axis": "1"}}
    game = campaign(displays=displays, segment="option card", turn="Nov-Dec 1941", last_turn="Mar-Apr 1942")
    assert "no selection" in [event.kind for event in game.events()]
    skip_to(game, None)
    assert (game.view().current_card("axis"), pile(game, "axis 1")) == (None, "discarded")


@pytest.mark.rule("1.1.3.1")
@pytest.mark.parametrize(
    ("card", "displays", "allowed"),
    [("3", PRE_WAR, True), ("3", LIMITED_WAR, True), ("3", {}, False), ("2", PRE_WAR, False)],
)
def test_example_the_pact_needs_continuing_rearmament_and_no_total_war(card, displays, allowed):
    assert ("4a" in on_offer(shipped(card, turn="Mar-Apr 1939", displays=displays))) == allowed


@pytest.mark.rule("1.1.3.1")
@pytest.mark.parametrize(
    ("postures", "countries", "allowed"),
    [
        ({"france": "appeasement"}, {"France": "western"}, True),
        ({"russia": "pact"}, {"France": "western"}, True),
        ({}, {"France": "western"}, True),
        ({"russia": "pact"}, {}, False),
        ({"russia": "pact", "france": "appeasement"}, {"France": "western"}, False),
    ],
)
def test_example_lend_lease_needs_russia_or_france_at_war(postures, countries, allowed):
    displays = {"war": "limited war", "postures": postures}
    game = shipped("1", faction="western", turn="Mar-Apr 1940", displays=displays, countries=countries)
    assert ("20" in on_offer(game)) == allowed


@pytest.mark.rule("1.1.3.2", "12.1", "12.2")
@pytest.mark.parametrize(("displays", "cards"), [(PRE_WAR, "2"), (LIMITED_WAR, "23"), ({}, "234")])
def test_the_war_state_limits_the_colours(displays, cards):
    deck = {"1": {}, "2": {"war": "pre war"}, "3": {"war": "limited war"}, "4": {"war": "total war"}}
    assert on_offer(season(deck, displays=displays)) == set(cards)


@pytest.mark.rule("1.1.3.3")
@pytest.mark.parametrize(
    ("faction", "first", "barred"),
    [
        ("axis", {"name": "Demand Austria"}, "2"),
        ("axis", {"blitz": 2}, "45"),
        ("axis", {"blitz": 1}, ""),
        ("western", {"blitz": 1, "war": "limited war"}, "34"),
        ("western", {"blitz": 2, "war": "total war"}, ""),
        ("soviet", {"name": "Demand Bessarabia", "blitz": 2, "war": "limited war"}, ""),
    ],
)
def test_some_types_of_card_cannot_follow_one_another(faction, first, barred):
    deck = {"1": first, "2": {"name": "Demand Denmark"}, "3": {"blitz": 1, "war": "limited war"}}
    deck |= {"4": {"blitz": 2, "war": "limited war"}, "5": {"blitz": 3, "war": "total war"}}
    assert on_offer(season(deck, faction=faction)) == set("2345") - set(barred)


@pytest.mark.rule("1.1.3.3")
def test_a_recyclable_card_returns_after_one_season():
    deck = {"1": {"recyclable": True}, "2": {"recyclable": True}}
    assert on_offer(season(deck, displays={"current": {"axis": "2"}})) == {"2"}


@pytest.mark.rule("1.1.3.3")
@pytest.mark.parametrize(
    ("turn", "allowed"), [("Mar-Apr 1941", False), ("Aug-Sept 1941", False), ("Nov-Dec 1941", True)]
)
@pytest.mark.parametrize(
    ("faction", "card", "annual"),
    [
        *((faction, {"rearmament": True}, True) for faction in ("axis", "western", "soviet")),
        ("soviet", {"name": "Winter Offensive"}, True),
        ("axis", {"name": "Winter Offensive"}, False),
    ],
)
def test_annual_cards_are_revealed_once_a_calendar_year(turn, allowed, faction, card, annual):
    assert ("2" in on_offer(season({"1": card, "2": card}, faction=faction, turn=turn))) == (allowed or not annual)


@pytest.mark.rule("12")
@pytest.mark.parametrize(
    ("faction", "card", "before", "after"),
    [
        *(("axis", card, PRE_WAR, "limited war") for card in ("6a", "6b")),
        *(("axis", card, LIMITED_WAR, "total war") for card in ("23a", "23b")),
        *(("western", card, LIMITED_WAR, "total war") for card in ("20a", "20b")),
    ],
)
def test_six_cards_change_the_war_state(faction, card, before, after):
    assert shipped(card, faction=faction, turn="Mar-Apr 1940", displays=before).view().war_state == after


@pytest.mark.rule("0.3")
def test_operation_galvanic_gives_the_axis_a_victory_point():
    assert europe_of(shipped("37", faction="western", turn="Mar-Apr 1944")).displays.bonus_vp == 1


@pytest.mark.rule("13.6.1.2")
@pytest.mark.parametrize(
    ("britain", "france", "left"), [("guarantees",) * 2 + ("war",), ("appeasement", "entente", "appeasement")]
)
def test_example_case_yellow_ends_the_policy_of_france(britain, france, left):
    displays = {"war": "limited war", "postures": {"britain": britain, "france": france}}
    postures = shipped("22a", turn="May-June 1940", displays=displays).view().postures
    assert (postures["france"], postures["britain"]) == ("war", left)


@pytest.mark.parametrize(
    ("displays", "turn", "cards"),
    [(PRE_WAR, "Nov-Dec 1939", {"6a", "6b"}), (LIMITED_WAR, "Mar-Apr 1942", {"23a", "23b"})],
)
def test_the_axis_cannot_put_off_war(displays, turn, cards):
    assert on_offer(shipped("9", turn=turn, displays=displays)) == cards


def test_no_card_that_the_axis_selects_can_bar_it_from_starting_total_war_on_time():
    game = shipped("9", turn="Nov-Dec 1941", displays=LIMITED_WAR)
    assert {card for card in on_offer(game) if game.view().card(f"axis {card}").blitz >= 2} == {"23a", "23b"}


def test_the_axis_cannot_put_off_its_last_stand():
    assert shipped("9", turn="Nov-Dec 1942").view("axis").pending_card.title == "No Retreat"


@pytest.mark.rule("1.1.3.3")
@pytest.mark.parametrize(("faction", "card"), [("axis", {"rearmament": True}), ("soviet", {"name": "An Offensive"})])
@pytest.mark.parametrize(("segment", "allowed"), [("option card", True), ("support", False)])
def test_the_opening_current_card_counts_for_the_year_in_which_it_was_revealed(faction, card, segment, allowed):
    start = {"faction": faction, "turn": "Mar-Apr 1941", "segment": segment, "last_turn": "May-June 1941"}
    game = season({"1": card, "2": card, "3": {}}, pending="90", displays={"current": {faction: "1"}}, **start)
    skip_to(game, "choose card", faction)
    assert ("2" in on_offer(game)) == allowed


NAMED_IN_THE_RULEBOOK = {
    "axis": {
        "3": "Continuing Rearmament", "4a": "Nazi-Soviet Pact", "6a": "Additional Mobilization",
        "6b": "West Wall Constructed", "10": "Demand Austria", "11": "Demand Denmark", "15": "Demand Polish Corridor",
        "22a": "Case Yellow", "23a": "Operation Barbarossa", "23b": "Operation Sealion", "25": "Operation Marita",
        "27b": "Ostland Accord", "28a": "Treaty", "28b": "Puppet Government", "29b": "Puppet Government",
        "36": "Material Shortages", "40": "National Redoubt",
    } | {str(number): "Production Directive" for number in range(44, 50)},
    "western": {
        "7a": "Western Guarantees", "20": "Lend-Lease to Allies", "20a": "Arsenal of Democracy",
        "20b": "US Victory Program", "23": "Commonwealth Support", "28a": "Gamelin Line", "37": "Operation Galvanic",
    },
    "soviet": {
        "4d": "Wartime Mobilization", "11": "Demand Eastern Poland", "18": "Demand Finnish Frontier",
        "23": "Limited War Production", "26b": "Siberian Reserves Released", "38": "Total War Production",
        "39": "Total War Production",
    },
}  # fmt: skip


@pytest.mark.rule("1.1")
@pytest.mark.parametrize(("faction", "named"), NAMED_IN_THE_RULEBOOK.items())
def test_the_cards_that_the_rulebook_names_have_its_numbers(faction, named):
    deck = getattr(shipped_cards(), faction)
    assert {number: deck[number].name for number in named} == named
