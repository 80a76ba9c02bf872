"""Pre-War, Policies, Truces and political markers as limits on ground units."""

import pytest

from positions import TWO, always, attack, befall, campaign, choices, field, move, moves, offered, pick, where

CORPS = ("corps", "german-infantry", "e3604")  # on the border; Russia begins at e3605
FOE = ("foe", "russian-infantry", "e3605")
WEST = {"France": "western"}


def plain(*units, russia=None, war="limited war", displays=None, **more):
    stated = {"cards": {}, "forces": [], "war": war, "postures": {"russia": russia} if russia else {}}
    return field(*units, campaign=stated | (displays or {}), **more)


def area(game, name):
    return game._state.areas[game._rules.names.area(name)]


def is_at_war(game, name):
    return area(game, name).posture == 0


def targets(game):
    return choices(game, "attack", "hex") if game.view().segment == "regular combat" else set()


@pytest.mark.rule("12.1", "3.1.4", "13.6.1.2")
def test_in_pre_war_units_stay_at_home_and_do_not_attack():
    reach = moves(plain(CORPS, russia="rapallo", war="pre war"), "corps")
    assert "e3603" in reach
    assert "e3605" not in reach
    assert not targets(plain(CORPS, FOE, russia="rapallo", war="pre war", segment="regular combat"))


@pytest.mark.rule("13.6.1.2")
def test_example_entering_a_policy_affected_country_ends_the_policy():
    game = plain(CORPS, russia="pact")
    assert "e3606" not in moves(game, "corps")
    move(game, "corps", "e3605")
    assert is_at_war(game, "Russia")
    pick(game, "e3606")
    assert where(game, "corps") == "e3606"


@pytest.mark.rule("13.6.1.2")
def test_attacking_a_policy_affected_unit_ends_the_policy():
    game = plain(CORPS, FOE, russia="pact", segment="regular combat", charts=always("Dr1 0/0"))
    assert not is_at_war(game, "Russia")
    attack(game, "e3605")
    assert is_at_war(game, "Russia")
    assert game.view().decision_kind == "defender retreat"


@pytest.mark.rule("13.6.1.2", "14.11")
def test_enforced_peace_protects_the_ostland_accord():
    peace = ("Enforced Peace", "enforced-peace", "turn track", {"arrives": "May-June 1942"})
    assert "e3605" in moves(plain(CORPS, russia="ostland"), "corps")
    assert "e3605" not in moves(plain(CORPS, peace, russia="ostland"), "corps")


@pytest.mark.rule("13.6.1.1")
def test_example_a_unit_under_the_pact_cannot_leave_it_or_attack():
    game = plain(FOE, russia="pact", faction="soviet")
    assert "e3606" in moves(game, "foe")
    assert "e3604" not in moves(game, "foe")
    assert not targets(plain(FOE, CORPS, russia="pact", faction="soviet", segment="regular combat"))


@pytest.mark.rule("13.6.1.1")
@pytest.mark.parametrize(
    ("postures", "war", "enters"),
    [
        ({"britain": "appeasement", "france": "appeasement"}, "pre war", False),
        ({"britain": "appeasement", "france": "appeasement"}, "limited war", True),
        ({"britain": "appeasement", "france": "entente"}, "limited war", False),
        ({"france": "appeasement"}, "limited war", False),
        ({"france": "armistice", "britain": "armistice"}, "limited war", True),
    ],
)
def test_example_allies_share_land_only_under_one_policy_and_after_pre_war(postures, war, enters):
    displays = {"postures": postures, "war": war}
    start = {"faction": "western", "segment": "reserve movement"}
    game = campaign(("bef", "british-bef", "w3516"), displays=displays, countries=WEST, **start)
    assert ("w3517" in moves(game, "bef", "reserve movement")) == enters


@pytest.mark.rule("13.6.2", "13.6.2.1", "13.6.2.2")
@pytest.mark.parametrize("truce", ["negotiation", "armistice", "reassess policy"])
def test_a_truce_keeps_both_sides_out_of_each_others_zones(truce):
    foe, friend = ("foe", "russian-infantry", "e3606"), ("friend", "german-infantry", "e3605")
    assert "e3605" not in moves(plain(CORPS, foe, russia=truce), "corps")
    assert "e3605" in moves(plain(CORPS, foe, friend, russia=truce), "corps")
    assert "e3605" not in moves(plain(CORPS, foe, russia=truce, faction="soviet"), "foe")


@pytest.mark.rule("13.6.2.1", "13.6.2.2")
@pytest.mark.parametrize("faction", ["axis", "soviet"])
@pytest.mark.parametrize(
    ("truce", "allowed"), [("negotiation", True), ("armistice", False), ("reassess policy", False)]
)
def test_only_a_negotiation_allows_attacks(truce, allowed, faction):
    game = plain(CORPS, FOE, russia=truce, segment="regular combat", faction=faction)
    assert bool(targets(game)) == allowed


@pytest.mark.rule("13.6.2.1", "13.6.2.2")
@pytest.mark.parametrize(("truce", "allowed"), [("negotiation", True), ("armistice", False)])
def test_an_armistice_protects_detachments(truce, allowed):
    post = ("post", "russian-infantry-detachment", "e3605", {"flipped": True})
    assert ("e3605" in moves(plain(CORPS, post, russia=truce), "corps")) == allowed


@pytest.mark.rule("4.2.5.2")
def test_no_retreat_into_a_policy_affected_country():
    italian = {"hexes": {"e3604": {"area": "Italy"}, "e3603": {"area": "Italy"}}, "minors": ["Italy"]}
    sides = {"Germany": "axis", "Russia": "soviet", "Italy": "western"}
    units = ("corps", "german-infantry", "e3603"), ("foe", "italian-infantry", "e3604")
    game = plain(*units, russia="pact", segment="regular combat", charts=always("Dr1 0/0"), countries=sides, **italian)
    attack(game, "e3604")
    assert offered(game, "hex") == {"e3504", "e3704"}


def hungary(*units, **more):
    land = {number: {"area": "Hungary", "city": "city"} for number in ("e3604", "e3504")}
    return plain(("honved", "hungarian-infantry", "e3604"), *units, hexes=land, minors=["Hungary"], **more)


@pytest.mark.rule("14.13", "14.24", "3.1.4", "4.2.1.1")
@pytest.mark.parametrize("marker", ["free_passage", "no_occupation"])
def test_a_marker_in_the_capital_keeps_units_at_home(marker):
    displays = {marker: ["Hungary"]}
    assert "e3605" in moves(hungary(), "honved")
    assert set(moves(hungary(displays=displays), "honved")) == {"e3504"}
    assert not targets(hungary(FOE, displays=displays, segment="regular combat"))
    foe = ("foe", "russian-infantry", "e3704")
    game = hungary(foe, displays=displays, segment="regular combat", faction="soviet", charts=always("Dr1 0/0"))
    attack(game, "e3604")
    assert offered(game, "hex") == {"e3504"}  # not Germany, as it could otherwise


@pytest.mark.rule("14.22")
def test_a_mobilizing_country_keeps_its_units_at_home():
    game = hungary()
    area(game, "Hungary").mobilizing = True
    assert set(moves(game, "honved")) == {"e3504"}


@pytest.mark.rule("3.1.4")
def test_soviet_units_keep_out_of_a_country_that_the_west_has_just_provoked():
    game = plain(FOE, faction="soviet", hexes={"e3604": {"area": "Hungary"}}, minors=["Hungary"])
    assert "e3604" in moves(game, "foe")
    area(game, "Hungary").provoked = True
    assert "e3604" not in moves(game, "foe")


@pytest.mark.rule("14.29")
def test_a_red_army_marker_holds_its_hex():
    game = plain(CORPS, ("red", "red-army", "e3603"))
    assert game.view().controller("e3603") == "soviet"
    assert "e3603" not in moves(game, "corps")


@pytest.mark.rule("14.10", "Glossary")
def test_example_devastation_gives_the_west_control_of_the_ruhr():
    ruins = [(hex_, "western-atomic-devastation", hex_) for hex_ in ("w3720", "w3725")]
    game = campaign(*ruins, ("corps", "german-infantry", "w3720"))
    assert game.view().controller("w3720") == "western"
    assert game.view().controller("w3725") == "axis"  # not a Strategic Hex


@pytest.mark.rule("14.9")
def test_a_republican_stronghold_is_held_by_its_supporter():
    displays = {"civil_war": "Spain", "republican_support": "soviet"}
    game = campaign(("stronghold", "civil-war-stronghold", "w2710"), (*CORPS[:2], "w3825"), displays=displays)
    assert game.view().controller("w2710") == "soviet"


@pytest.mark.rule("15.20")
def test_a_mandated_offensive_is_one_attack_that_includes_armor():
    panzers = ("panzers", "german-panzer-army", "e3604", TWO)
    others = ("other", "german-infantry", "e3204"), ("far", "russian-infantry", "e3205")
    game = plain(CORPS, panzers, FOE, *others, charts=always("Dr1 0/1"))
    befall(game, "mandated offensive")
    pick(game, "attack")
    assert (offered(game, "option"), offered(game, "unit")) == ({"done"}, {"corps"})  # the panzers have to go
    pick(game, "done")
    pick(game, min(offered(game, "hex")))
    assert game.view().decision_kind == "advance"
    pick(game, "e3605")
    assert where(game, "panzers", "foe") == ["e3605", "pool"]
    assert moves(game, "panzers")


DOCTRINE = ("doctrine", "airmobile-doctrine", "pool")
STAFF = ("hq", "german-hq", "e3604", TWO)


def assailed(result, *units):
    army = ("foe", "russian-guards", "e3605", TWO)
    game = plain(army, CORPS, *units, segment="regular combat", faction="soviet", charts=always(result))
    attack(game, "e3604")
    return game


@pytest.mark.rule("14.2")
def test_example_a_mobile_defense_lets_an_hq_retreat_from_an_exchange():
    game = assailed("Ex 0/0", STAFF, DOCTRINE)
    pick(game, "lose step", "mobile defence", "e3603")
    assert where(game, "hq", "corps", "doctrine") == ["e3603", "e3603", "turn track"]


@pytest.mark.rule("14.2")
def test_example_a_mobile_defense_covers_one_hex_and_the_rest_is_converted():
    game = assailed("Dr3 0/1", STAFF, DOCTRINE, ("spare", "german-infantry", "pool"))
    pick(game, "mobile defence", "e3603")
    assert offered(game, "unit") == {"hq", "corps"}
    pick(game, "hq")
    assert game.view().decision_kind == "defender retreat"
    assert not offered(game, "option")


@pytest.mark.rule("14.2")
def test_a_mobile_defense_can_replace_attrition_but_needs_the_marker():
    game = assailed("Dr1 0/1", DOCTRINE)
    pick(game, "e3603", "mobile defence", "e3602")
    assert where(game, "corps") == "e3602"
    game = assailed("Dr1 0/1")
    pick(game, "e3603")
    assert where(game, "corps") == "pool"


@pytest.mark.rule("14.2", "4.2.7")
def test_a_mobile_advance_takes_an_hq_into_the_hex():
    game = plain(STAFF, FOE, DOCTRINE, segment="regular combat", charts=always("Dr1 0/0"))
    attack(game, "e3605")
    pick(game, "e3606", "e3605")
    assert where(game, "hq", "doctrine") == ["e3605", "turn track"]


@pytest.mark.rule("4.2.1.2")
def test_an_hq_cannot_reach_into_a_policy_affected_country():
    for russia, supported in ((None, True), ("pact", False)):
        game = plain(CORPS, ("hq", "german-hq", "e3603"), FOE, russia=russia, segment="regular combat")
        attack(game, "e3605")
        assert ("hq" in choices(game, "attack support", "unit")) == supported


@pytest.mark.rule("3.2", "13.6.2.1")
def test_an_armistice_forbids_overruns():
    panzers = ("panzers", "german-panzer-army", "e3604", TWO)
    assert "e3605" in moves(plain(panzers, FOE, russia="negotiation"), "panzers")
    assert "e3605" not in moves(plain(panzers, FOE, russia="armistice"), "panzers")


APPEASEMENT = {"postures": {"britain": "appeasement", "france": "appeasement"}, "war": "limited war"}


@pytest.mark.rule("13.6.1.1", "8")
@pytest.mark.parametrize(("displays", "projects"), [({"war": "limited war"}, True), (APPEASEMENT, False)])
def test_example_a_french_unit_has_no_zoc_under_appeasement(displays, projects):
    units = ("poilus", "french-infantry", "Metz"), ("corps", "german-infantry", "Berlin")
    view = campaign(*units, displays=displays, countries=WEST).view()
    assert (view.country("w3520"), view.in_enemy_zoc("w3520")) == ("Germany", projects)


@pytest.mark.rule("13.6.1.1", "8")
@pytest.mark.parametrize(("displays", "projects"), [({"war": "limited war"}, True), (APPEASEMENT, False)])
def test_example_no_axis_zoc_reaches_into_france_under_appeasement(displays, projects):
    units = ("poilus", "french-infantry", "Paris"), ("corps", "german-infantry", "w3520")
    game = campaign(*units, displays=displays, countries=WEST, faction="western")
    assert game.view().in_enemy_zoc("w3519") == projects


@pytest.mark.rule("13.6.2.1")
@pytest.mark.parametrize(("faction", "allowed"), [("western", False), ("axis", True)])
def test_example_a_truce_keeps_the_british_but_not_the_axis_from_attacking_under_the_pact(faction, allowed):
    attacker = ("army", "british-infantry" if faction == "western" else "german-infantry", "Berlin", TWO)
    displays = {"postures": {"britain": "reassess policy", "russia": "pact"}, "war": "limited war"}
    game = campaign(attacker, (*FOE[:2], "w3826"), displays=displays, faction=faction, segment="regular combat")
    assert (game.view().phasing == faction and "w3826" in targets(game)) == allowed


@pytest.mark.rule("4.2.8", "8.2", "13.6.1.2")
@pytest.mark.parametrize(("guard", "goes_on"), [("e3506", True), ("e3505", False)])
def test_exploitation_that_ends_a_policy_stops_in_the_zoc_that_it_awakens(guard, goes_on):
    italy = {"hexes": {"e3604": {"area": "Italy"}}, "minors": ["Italy"], "charts": always("Dr3 0/1")}
    sides = {"Germany": "axis", "Russia": "soviet", "Italy": "western"}
    units = ("panzers", "german-panzer-army", "e3603", TWO), ("foe", "italian-infantry", "e3604")
    walls = {"sea": ["e3604 e3504", "e3604 e3704"]}  # the defender has nowhere to go
    more = {"segment": "regular combat", "countries": sides, "hexsides": walls}
    game = plain(*units, ("guard", "russian-infantry", guard), russia="pact", **italy, **more)
    attack(game, "e3604")
    pick(game, "e3605")
    assert is_at_war(game, "Russia")
    assert bool(choices(game, "advance", "hex")) == goes_on


@pytest.mark.rule("3.2", "8")
def test_overrunning_a_unit_without_a_zoc_does_not_excuse_the_zoc_of_another():
    sides = {"Germany": "axis", "Russia": "soviet", "Italy": "western"}
    walls = {"sea": ["e3504 e3605 e3704"]}
    more = {"russia": "pact", "minors": ["Italy"], "countries": sides, "hexsides": walls}
    panzers = ("panzers", "german-panzer-army", "e3601", TWO)
    assert "e3605" in moves(plain(panzers, FOE, **more), "panzers")
    assert "e3605" not in moves(plain(panzers, FOE, ("guard", "italian-infantry", "e3704"), **more), "panzers")
