"""Political events that add to a faction's forces, or take from them."""

import pytest

from event_scenes import PRE_WAR, is_over, kinds_in, options, scene, side
from positions import FLIPPED, TWO, always, befall, offered, pick, where
from tkenv.games.totaler_krieg.rules.terms import MarkerKind

ITALY = {"Italy": "axis"}
SPARE = ("Spare", "Germany infantry", "pool")
PANZERS = ("Panzers", "Germany armor", "Munich")
RAF = ("RAF", "Britain air", "pool")
MED_HQ = ("Med", "med hq", "Rome", {"holds": "Italians"}), ("Italians", "Italy infantry", "holding box")
DIRECTIVES = {
    "44": {"name": "Atomic Bomb", "produces": ["axis-atomic-devastation"]},
    "46": {"name": "Jets", "produces": ["Germany air", "jet-fighters"]},
    "47": {"name": "Ships", "produces": ["surface-raiders"]},
}
JETS = ("Jets", "Germany air", "aside", {"group": "event"})


def due(name, kind, turn):
    return name, kind, "turn track", {"arrives": turn}


@pytest.mark.rule("15.1")
@pytest.mark.parametrize(("die", "faction"), [(3, "western"), (4, "soviet")])
def test_a_die_says_which_ally_supports_the_resistance(die, faction):
    game = scene()
    befall(game, "allies support resistance", "axis", dice=[die])
    assert (game.to_move, options(game)) == (faction, {"done", "partisans"})
    pick(game, "partisans")
    assert kinds_in(game, "pool").count(f"{faction}-partisan-base") == 1


@pytest.mark.rule("15.1")
def test_there_are_no_partisans_in_pre_war():
    game = scene(displays=PRE_WAR)
    befall(game, "allies support resistance", "western")
    assert is_over(game)


@pytest.mark.rule("15.1", "2.3.4")
def test_example_the_med_hq_loses_its_italian_step():
    game = scene(*MED_HQ, SPARE, countries=ITALY)
    befall(game, "allies support resistance", "western")
    pick(game, "sabotage")
    assert where(game, "Med", "Italians", "Spare") == ["delay", "pool", "w2623"]


@pytest.mark.rule("15.1")
@pytest.mark.parametrize(("ss_europa", "more"), [(None, set()), (0, {"w3726"})])
def test_what_the_resistance_can_strike(ss_europa, more):
    units = [("Post", "Germany detachment", "Warsaw", FLIPPED), ("Isle", "Germany detachment", "e1908", FLIPPED)]
    units += [
        ("Auxiliaries", "Germany colonial", "Lodz"),
        ("Italians", "Italy infantry", "Rome"),
        ("SS", "ss", "Poznan"),
    ]
    game = scene(*units, countries=ITALY, conquered={"Poland": "western"}, displays={"ss_europa": ss_europa})
    befall(game, "allies support resistance", "soviet")
    pick(game, "sabotage")
    assert offered(game, "hex") == {"e3702", "e3701", "w2623"} | more
    pick(game, "e3702")
    assert where(game, "Post") == "delay"


@pytest.mark.rule("15.18")
def test_nationalists_take_a_step_before_a_marker():
    units = ("Post", "Britain detachment", "Cairo", FLIPPED), ("Sepoys", "Britain colonial", "Cairo")
    game = scene(*units, ("Guards", "Britain infantry", "Cairo"))
    befall(game, "hitler supports nationalists", "soviet")
    pick(game, "sabotage")
    assert where(game, "Sepoys", "Post", "Guards") == ["pool", "e1212", "e1212"]


@pytest.mark.rule("15.18", "15.21")
@pytest.mark.parametrize("event", ["hitler supports nationalists", "military aid"])
def test_a_minor_country_step_is_placed_as_a_replacement(event):
    game = scene(("Honved", "Hungary infantry", "pool"), SPARE, countries={"Hungary": "axis"})
    befall(game, event)
    pick(game, "minor step")
    assert where(game, "Honved", "Spare") == ["e3201", "pool"]


@pytest.mark.rule("15.21")
def test_military_aid_gives_a_colonial_step_or_a_delay_reduction():
    units = ("Askaris", "Italy colonial", "pool"), due("Late", "Germany armor", "Nov-Dec 1941")
    game = scene(*units, countries=ITALY)
    befall(game, "military aid")
    assert {"colonial step", "hasten", "done"} <= options(game)
    pick(game, "colonial step", "w1423")
    assert where(game, "Askaris") == "w1423"


@pytest.mark.rule("15.8")
def test_a_coup_attempt_has_two_different_costs():
    units = (
        ("Luftwaffe", "Germany air", "pool"),
        ("HQ", "Germany hq", "Hamburg"),
        ("Line", "Germany infantry", "Munich"),
    )
    game = scene(*units, PANZERS, SPARE)
    befall(game, "coup attempt")
    assert options(game) == {"delay", "lose step", "hq"}
    pick(game, "hq")
    assert (options(game), where(game, "HQ", "Spare")) == ({"delay", "lose step"}, ["delay", "pool"])
    other = game.clone()
    pick(other, "delay")
    assert (is_over(other), where(other, "Luftwaffe")) == (True, "delay")
    pick(game, "lose step")
    assert where(game, "Panzers") == "delay"
    pick(game, "Line")
    assert (is_over(game), where(game, "Line", "Luftwaffe")) == (True, ["pool", "pool"])


@pytest.mark.rule("15.11")
def test_a_delay_reduction_cannot_bring_a_unit_into_this_turn():
    game = scene(due("Soon", "Germany armor", "July-Aug 1941"), due("Late", "Germany air", "Aug-Sept 1941"))
    befall(game, "delay reduction")
    assert offered(game, "unit") == {"Late"}
    pick(game, "Late")
    assert game.view().unit("Late").due == 1


@pytest.mark.rule("15.14")
def test_the_axis_places_an_allied_failure_and_delays_a_support_unit():
    game = scene(RAF, ("Guards", "Britain infantry", "London"))
    befall(game, "failure", "western", amount=MarkerKind.SUPPLY_FAILURE)
    assert game.to_move == "axis"
    pick(game, "w3916", "RAF")
    assert where(game, "RAF") == "delay"


@pytest.mark.rule("15.14")
def test_the_axis_chooses_who_places_its_failure():
    game = scene()
    befall(game, "failure", "axis", amount=MarkerKind.COMMAND_FAILURE)
    pick(game, "soviet")
    assert (game.to_move, game.view().decision_kind) == ("soviet", "place marker")


@pytest.mark.rule("15.20")
def test_armor_that_cannot_attack_loses_a_step():
    game = scene(PANZERS)
    befall(game, "mandated offensive")
    assert where(game, "Panzers", "Guard") == ["delay", "w3825"]


@pytest.mark.rule("15.20")
def test_a_mandated_offensive_is_fought_at_once():
    units = ("Panzers", "Germany armor", "e3701"), ("Lancers", "Poland infantry", "e3702")
    game = scene(*units, countries={"Poland": "western"}, ceded={"Polish Corridor": "Germany"}, charts=always("Ex 0/1"))
    befall(game, "mandated offensive")
    assert options(game) == {"attack", "lose step"}
    pick(game, "attack")
    assert any(event.kind == "combat" for event in game.events())


@pytest.mark.rule("15.30", "15.30.1")
@pytest.mark.parametrize("pacific", [{}, {"western": "total war"}])
def test_a_unit_may_return_from_the_pacific(pacific):
    game = scene(("Far", "Britain air", "pacific"), RAF, displays={"pacific": pacific})
    befall(game, "pacific commitment", "western", dice=[4 if pacific else 1])
    pick(game, "Far")
    assert where(game, "Far", "RAF") == ["delay", "pool"]


@pytest.mark.rule("15.30.1")
@pytest.mark.parametrize(
    ("war", "there", "may_refuse"),
    [("limited war", 0, False), ("limited war", 1, True), ("total war", 1, False), ("total war", 2, True)],
)
def test_the_pacific_calls_for_one_unit_or_two(war, there, may_refuse):
    away = [(f"Far {number}", "Britain air", "pacific") for number in range(there)]
    units = RAF, ("Delayed", "United States air", "delay"), due("Later", "Britain air", "Nov-Dec 1941")
    game = scene(*away, *units, displays={"pacific": {"western": war}})
    befall(game, "pacific commitment", "western", dice=[3])
    assert (offered(game, "unit"), "done" in options(game)) == ({"RAF", "Delayed"}, may_refuse)
    pick(game, "RAF")
    assert where(game, "RAF") == "pacific"


@pytest.mark.rule("15.32")
def test_production_gives_the_unit_and_then_the_marker():
    game = scene(JETS, displays={"cards": {"axis": DIRECTIVES}})
    for expected in (["Germany air"], ["Germany air", "jet-fighters"], ["Germany air", "jet-fighters"]):
        befall(game, "production success", amount=1)
        assert kinds_in(game, "delay") == expected


@pytest.mark.rule("15.33", "14.10")
def test_the_bomb_destroys_a_whole_unit_within_three_hexes_of_an_air_base():
    units = ("Front", "Russia hq", "Poznan"), ("Far", "Russia infantry", "Wilno")
    game = scene(*units, countries={"Poland": "soviet"})
    befall(game, "project success")
    assert not {"e3905", "w3524"} & offered(game, "hex")  # too far, and neutral
    pick(game, "w3726", "Front")
    assert (where(game, "Front"), kinds_in(game, "w3726")) == ("delay", ["axis-atomic-devastation"])


@pytest.mark.rule("15.33")
def test_the_axis_bomb_spares_units_under_a_truce():
    game = scene(
        ("Front", "Russia hq", "Poznan"), countries={"Poland": "soviet"}, displays={"postures": {"russia": "armistice"}}
    )
    befall(game, "project success")
    assert "w3825" in offered(game, "hex")
    assert "w3726" not in offered(game, "hex")


@pytest.mark.rule("15.33")
@pytest.mark.parametrize(("posture", "allowed"), [("war", True), ("negotiation", False)])
def test_the_american_bomb_reaches_nine_hexes_unless_there_is_a_truce(posture, allowed):
    game = scene(
        ("GIs", "United States infantry", "London"),
        convoys={"western": ["North Atlantic", "North Sea"]},
        displays={"postures": {"united states": posture}},
    )
    befall(game, "project success", "western")
    assert (game.view().question == "drop atomic bomb" and "w3825" in offered(game, "hex")) == allowed


@pytest.mark.rule("15.36")
def test_special_weapons_delay_a_support_unit_or_take_a_step():
    game = scene(RAF, ("Honved", "hungarian corps", "Budapest", TWO), countries={"Hungary": "soviet"})
    befall(game, "special weapons success")
    other = game.clone()
    pick(game, "delay")
    pick(other, "sabotage")
    assert (where(game, "RAF"), other.view().unit("Honved").steps) == ("delay", 1)


@pytest.mark.rule("15.36")
def test_special_weapons_revive_only_a_directive_played_earlier():
    cards = {"cards": {"axis": DIRECTIVES}, "played": {"axis": ["46"]}, "current": {"axis": "47"}}
    game = scene(JETS, displays=cards | {"removed": {"axis": ["44"]}})
    befall(game, "special weapons success")
    pick(game, "production")
    assert (is_over(game), kinds_in(game, "delay")) == (True, ["Germany air"])


@pytest.mark.rule("15.38")
def test_improvements_bring_in_a_partners_counters():
    air = ("Eagles", "Poland air", "aside", {"group": "partnership"})
    game = scene(air, countries={"Poland": "axis"} | ITALY, displays={"partners": ["Poland"]})
    befall(game, "successful improvements")
    assert offered(game, "unit") == {"Eagles", "Polish War Economy"}
    pick(game, "Eagles")
    assert (where(game, "Eagles"), side(game, "Poland")) == ("delay", "axis")


@pytest.mark.rule("15.38")
def test_an_italian_partner_flips_its_war_economy():
    economy = ("Economy", "italian-war-economy", "strategic warfare")
    game = scene(economy, countries=ITALY, displays={"partners": ["Italy"]})
    befall(game, "successful improvements")
    pick(game, "Economy")
    assert (where(game, "Economy"), game.view().unit("Economy").face) == ("strategic warfare", 1)


@pytest.mark.rule("15.40")
def test_the_volkssturm_is_placed_as_a_replacement():
    game = scene(("VG", "german-volkssturm", "aside", {"group": "event"}))
    befall(game, "volkssturm")
    pick(game, "VG", "w3825")
    assert where(game, "VG") == "w3825"
