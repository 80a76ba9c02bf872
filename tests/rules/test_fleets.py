"""Placing and contesting fleets, Bombers and units On Station."""

import pytest

from positions import campaign, choices, offered, pick, where
from seas import (
    ATLANTIC,
    BALTIC,
    EAST_MED,
    FALLEN,
    MID_MED,
    NORTH_SEA,
    WEST_MED,
    contesters,
    convoys,
    places,
    send,
    station,
    war,
)
from tkenv.games.totaler_krieg.rules.numbering import POOL
from tkenv.games.totaler_krieg.rules.terms import AXIS

SW = "strategic warfare"
CALAIS, LONDON = ("base", "german-infantry", "Calais"), ("guard", "british-infantry", "London")
AIR = ("air", "german-air", "pool")


@pytest.mark.rule("2.2.1")
def test_everything_of_the_phasing_faction_returns_but_devastation():
    game = war(
        ("subs", "german-sub-fleet", SW),
        ("escort", "german-air", convoys(BALTIC), {"flipped": True}),
        ("convoy", "german-convoy", f"{BALTIC} Used"),
        ("ruin", "german-bomber", "London", {"flipped": True}),
        ("theirs", "british-fleet", station(NORTH_SEA)),
    )
    assert where(game, "subs", "escort", "convoy", "ruin", "theirs") == [
        "delay",
        "delay",
        "pool",
        "w3916",
        station(NORTH_SEA),
    ]


@pytest.mark.rule("2.2.3")
def test_models_come_up_in_turn_and_one_held_back_may_still_be_chosen():
    game = war(("convoy", "german-convoy", "pool"), ("subs", "german-sub-fleet", "pool"), AIR, CALAIS)
    seen = []
    for _ in range(2):
        seen.append((game.view().decision_kind, game.view().subject))
        pick(game, "stay")
    assert seen == [("place air", "air"), ("place fleet", "subs")]
    assert (game.view().decision_kind, offered(game, "option")) == ("place convoy", {"done", "another unit"})
    pick(game, "another unit", "subs", SW)
    assert (where(game, "subs"), game.view().subject) == (SW, "convoy")


@pytest.mark.rule("2.2.3.1")
def test_example_a_base_in_calais_puts_air_on_station_in_the_north_sea():
    game = war(AIR, CALAIS)
    assert {place for place in places(game) if " " in place} == {station(NORTH_SEA)}
    send(game, station(NORTH_SEA), "stay")
    assert where(game, "air") == station(NORTH_SEA)


def italian_sortie(*more):
    return places(
        war(
            ("fleet", "italian-fleet", "pool"),
            ("beach", "axis-beachhead", "pool"),
            ("base", "italian-infantry", "Antwerp"),
            *more,
        )
    )


@pytest.mark.rule("2.2.3.1")
def test_example_the_italian_fleet_sails_by_gibraltar_to_the_north_sea():
    rock = ("rock", "german-infantry", "Gibraltar")
    assert "w3815" in italian_sortie(rock)
    assert "w3815" in italian_sortie(rock, ("navy", "british-fleet", station(NORTH_SEA)))
    assert not italian_sortie(rock, ("navy", "british-fleet", station(ATLANTIC)))
    assert not italian_sortie(rock, ("navy", "british-fleet", station(WEST_MED)))
    assert not italian_sortie(("rock", "british-infantry", "Gibraltar"), ("brest", "german-infantry", "w3612"))


@pytest.mark.rule("2.2.3.1")
def test_a_sub_fleet_needs_a_naval_base_and_no_path():
    subs, blockade = ("subs", "german-sub-fleet", "pool"), ("navy", "british-fleet", station(NORTH_SEA))
    assert places(war(subs, blockade, ("base", "german-infantry", "w3612"))) == {
        station(ATLANTIC),
        station(NORTH_SEA),
        SW,
    }
    assert not places(war(subs, ("base", "german-infantry", "Berlin")))


@pytest.mark.rule("2.2.3.1")
def test_example_a_base_in_berlin_allows_strategic_bombing():
    reach = places(war(("bomber", "german-bomber", "pool"), ("base", "german-infantry", "Berlin")))
    assert {SW, "w3916"} <= reach and not {"w3915", "w4118"} & reach  # nine hexes; ten; and the sea


@pytest.mark.rule("2.2.3.5")
def test_a_bomber_devastates_its_hex_and_may_delay_a_marker():
    game = war(("bomber", "german-bomber", "pool"), CALAIS, ("depot", "us-logistics", "London"))
    pick(game, "w3916", "depot")
    assert (where(game, "bomber", "depot"), game.view().controller("London")) == (["w3916", "delay"], "axis")


def western_med(*units, **more):
    garrisons = [(port, "british-infantry", port) for port in ("Gibraltar", "Malta")]
    lanes = {"western": [ATLANTIC, WEST_MED, MID_MED]}
    return war(*garrisons, *units, **{"faction": "western", "convoys": lanes} | more)


@pytest.mark.rule("2.2.3.1", "4.1.5")
def test_example_force_h_strikes_reggio_from_the_next_zone_and_returns():
    game = western_med(("force H", "british-cv-fleet", "pool"), ("mover", "british-infantry", "London"))
    send(game, "w2026")
    assert len(choices(game, "place strike", "hex")) == 7
    pick(game, "w2125")
    assert where(game, "force H") == "w2125"
    while game.view().segment in ("support", "organization", "operational movement"):
        pick(game, "stay" if "stay" in offered(game, "option") else "done")
    assert where(game, "force H") == f"{WEST_MED} Used"


@pytest.mark.rule("2.2.3.3")
@pytest.mark.parametrize(("others", "able"), [(["Cagliari"], {"air"}), ([], set())])
def test_example_a_strike_on_palermo_leaves_only_cagliari_to_contest(others, able):
    game = western_med(
        ("carrier", "british-cv-fleet", "pool"),
        ("fleet", "british-fleet", "pool"),
        ("beach", "western-beachhead", "pool"),
        ("lane", "italian-convoy", convoys(WEST_MED), {"flipped": True}),
        AIR,
        *[(port, "german-infantry", port) for port in ("Palermo", *others)],
        countries={"Germany": "axis", "Italy": "axis", "Austria": "axis", "Britain": "western"},
    )
    if game.view().subject != "carrier":
        pick(game, "another unit")
    send(game, "w2022", "done", "w2122", "done")
    send(game, "w2022")
    assert contesters(game) == able


WESTERN_POOL = [
    (kind, f"british-{kind}", "pool") for kind in ("air", "interceptor", "bomber", "cv-fleet", "fleet", "sub-fleet")
]
CONTESTS = [
    ("german-air", "w3916", {"air", "interceptor"}),
    ("german-air", "w3815", {"air", "interceptor", "cv-fleet", "fleet"}),
    ("german-sub-fleet", station(NORTH_SEA), {"air", "interceptor", "cv-fleet", "fleet"}),
    ("german-sub-fleet", SW, {"air", "interceptor", "cv-fleet", "fleet"}),
    ("german-bomber", SW, set()),
    ("german-bomber", "w3916", {"air", "interceptor"}),
]


@pytest.mark.rule("2.2.3.2")
@pytest.mark.parametrize(("kind", "place", "able"), CONTESTS)
def test_which_units_may_contest(kind, place, able):
    game = war(("unit", kind, "pool"), CALAIS, LONDON, *WESTERN_POOL)
    send(game, place)
    assert contesters(game) == able


@pytest.mark.rule("2.2.3.2")
@pytest.mark.parametrize(("kind", "able"), [("german-bomber", {"red"}), ("german-sub-fleet", set())])
def test_the_soviets_contest_strategic_bombers_but_not_submarines(kind, able):
    game = war(
        ("unit", kind, "pool"), CALAIS, ("red", "russian-air", "pool"), ("guard", "russian-infantry", "Leningrad")
    )
    send(game, SW)
    assert contesters(game) == able


@pytest.mark.rule("2.2.3.2")
def test_a_surface_fleet_contests_a_cv_strike_but_not_its_fleet():
    game = war(
        ("carrier", "british-cv-fleet", "pool"), ("KM", "german-fleet", "pool"), CALAIS, LONDON, faction="western"
    )
    send(game, "w3815", "w3815", "KM")
    assert where(game, "carrier", "KM") == ["delay", "naval delay"]


@pytest.mark.rule("2.2.3.2")
def test_example_a_british_cv_strike_contests_the_italian_fleet():
    game = western_med(
        ("carrier", "british-cv-fleet", "pool"),
        ("fleet", "italian-fleet", "pool"),
        ("beach", "axis-beachhead", "pool"),
        ("base", "italian-infantry", "Taranto"),
        faction="axis",
    )
    send(game, "w2026", "carrier")
    as_fleet = game.clone()
    pick(game, "first")
    pick(as_fleet, "second")
    assert where(game, "carrier", "fleet") == ["delay", "naval delay"]
    assert where(as_fleet, "carrier", "fleet") == ["naval delay", "naval delay"]


@pytest.mark.rule("2.2.3.2")
def test_a_carrier_contests_an_air_force_only_as_a_fleet():
    game = war(AIR, CALAIS, LONDON, ("carrier", "british-cv-fleet", "pool"))
    send(game, "w3815", "carrier")
    assert where(game, "air", "carrier") == ["delay", "naval delay"]


@pytest.mark.rule("2.2.3.2")
def test_example_a_us_fleet_contests_air_on_station_in_the_eastern_mediterranean():
    game = war(
        AIR,
        ("base", "german-infantry", "Rhodes"),
        ("lane", "italian-convoy", convoys(EAST_MED), {"flipped": True}),
        ("athens", "german-infantry", "Athens"),
        ("fleet", "us-fleet", "pool"),
        ("GIs", "us-infantry", "Port Said"),
        ("guard", "british-infantry", "Suez"),
        convoys={"western": ["Arabian Sea"]},
        conquered=dict.fromkeys(("Greece", "Yugoslavia", "Austria", "Hungary", "Czechoslovakia"), "western"),
    )
    send(game, station(EAST_MED), "fleet")
    assert where(game, "air", "fleet") == ["delay", "naval delay"]


@pytest.mark.rule("2.2.3.2")
def test_example_a_german_base_in_venice_contests_within_three_hexes():
    game = war(
        AIR,
        ("base", "german-infantry", "Venice"),
        ("bomber", "british-bomber", "pool"),
        ("guard", "british-infantry", "Paris"),
        allies=["France"],
        faction="western",
        convoys={"western": [NORTH_SEA]},
        countries={"Germany": "axis", "Italy": "axis", "Austria": "axis", "Britain": "western", "France": "western"},
    )
    far = game.clone()
    send(game, "w3020")
    send(far, "w3019")
    assert (contesters(game), contesters(far)) == ({"air"}, set())


@pytest.mark.rule("14.33")
def test_the_west_matches_the_surface_raiders_with_two_units():
    game = war(("raiders", "surface-raiders", "pool"), ("convoy", "british-convoy", "pool"), *WESTERN_POOL)
    pick(game, "accept")
    assert choices(game, "match raiders", "unit", "western") == {name for name, *_ in WESTERN_POOL}
    pick(game, "fleet", "cv-fleet", "first")
    assert where(game, "raiders", "fleet", "cv-fleet", "air") == ["naval delay", "naval delay", "delay", "pool"]


@pytest.mark.rule("14.33")
def test_the_surface_raiders_may_wait_until_a_contest_has_thinned_the_enemy():
    game = war(("raiders", "surface-raiders", "pool"), ("stukas", *AIR[1:]), CALAIS, LONDON, *WESTERN_POOL)
    pick(game, "done", "w3916", "interceptor", "accept", "cv-fleet", "second", "air")
    assert where(game, "raiders", "cv-fleet") == ["naval delay", "naval delay"]


@pytest.mark.rule("13.8.6.1", "2.2.3.1")
def test_the_seized_vichy_fleet_sails_from_vichy_to_a_german_base():
    game = war(
        ("fleet", "french-fleet", "aside"),
        ("subs", "german-sub-fleet", "pool"),
        ("base", "german-infantry", "Genoa"),
        countries={"Germany": "axis", "Italy": "axis", "Austria": "axis", "Britain": "western"},
        conquered={},
    )
    fleet = game._state.counters[game._rules.names.counter("fleet")]
    fleet.seized, fleet.faction, fleet.place = True, AXIS, POOL
    pick(game, SW)
    assert (game.view().subject, places(game)) == ("fleet", {station(WEST_MED)})


def politics(*units, state="limited war", **postures):
    return war(*units, allies=list(FALLEN), make=campaign, displays={"war": state, "postures": postures})


HAMBURG = ("base", "german-infantry", "Hamburg")


@pytest.mark.rule("2.2.3.3", "12.1")
def test_only_convoys_are_placed_in_pre_war():
    game = politics(AIR, HAMBURG, ("convoy", "german-convoy", "pool"), state="pre war")
    assert (game.view().subject, offered(game, "option")) == ("convoy", {"done"})


@pytest.mark.rule("13.6.1.1", "13.6.1.2")
def test_example_a_raid_on_russia_ends_the_pact_and_may_be_contested():
    game = war(
        AIR,
        ("base", "german-infantry", "Warsaw"),
        ("red", "russian-air", "pool"),
        ("guard", "russian-infantry", "Brest-Litovsk"),
        make=campaign,
        conquered={"Poland": "western"},
        ceded={"Eastern Poland": "Russia"},
        displays={"war": "limited war", "postures": {"russia": "pact"}},
    )
    send(game, "e3704")
    assert (game.view().postures["russia"], contesters(game)) == ("war", {"red"})


@pytest.mark.rule("13.6.1.1", "13.6.1.2")
def test_example_a_patrol_spares_appeasement_while_france_is_at_war():
    game = politics(AIR, HAMBURG, LONDON, ("RAF", "british-air", "pool"), britain="appeasement")
    send(game, station(NORTH_SEA))
    assert (game.view().postures["britain"], game.view().decision_kind) == ("appeasement", "escort")


@pytest.mark.rule("13.6.2.1", "13.6.2.2")
@pytest.mark.parametrize(("truce", "patrols"), [("armistice", False), ("negotiation", True)])
def test_a_truce_keeps_axis_air_from_the_other_side(truce, patrols):
    postures = dict.fromkeys(("britain", "france", "western minors"), truce)
    reach = places(politics(AIR, HAMBURG, **postures))
    assert "w3922" in reach and not {"w3919", "w3920"} & reach
    assert (station(NORTH_SEA) in reach) == patrols
