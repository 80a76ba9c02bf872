"""The features that show the shape of the front, and the pictures of a map's regions."""

from functools import partial

import numpy as np
import pytest

import positions
import tkagents
import tkenv
from positions import PLAIN, always, counter, pick, position, skip_to
from tkenv.games.totaler_krieg.features import regions
from tkenv.games.totaler_krieg.grid import hex_index

COUNTERS = {
    "corps": counter("Germany", "1-1-2"),
    "army": counter("Germany", "4-4-2"),
    "guard": counter("Germany", "0-1-0"),
    "rifles": counter("Russia", "1-1-2"),
    "militia": counter("Russia", "1-1-0"),
}
CORPS, ARMY, GUARD, RIFLES, MILITIA = COUNTERS
field = partial(positions.field, counters=COUNTERS)


def rows_of(game, name):
    """A feature of each hex that the unit could go to, and of staying."""
    view = game.view()
    column = view.features().features[:, view.feature_names.index(name)]
    picks = map(view.action, view.legal_actions())
    return {each.hex or each.option: value for each, value in zip(picks, column.tolist(), strict=True)}


def corridor(*units):
    """One row of hexes, with a German Capital in e3603. A unit in it bars the way."""
    areas = PLAIN["areas"] | {"Germany": {"kind": "major", "capital": "e3603"}}
    blocks = [{"corners": ["e3601", "e3606"], "area": "Germany"}, {"corners": ["e3607", "e3614"], "area": "Russia"}]
    cities = {"e3603": {"city": "capital"}, "e3612": {"city": "city"}}
    return position(*units, map={"areas": areas, "blocks": blocks, "hexes": cities}, counters=COUNTERS)


def test_a_unit_screens_a_city_only_from_between_it_and_the_enemy():
    game = corridor(("ours", CORPS, "e3604"), ("theirs", RIFLES, "e3608"))
    screened = rows_of(game, "cities_screened")
    assert screened["stay"] == screened["e3605"] == screened["e3603"] == 1 / 2
    assert screened["e3602"] == 1 / 2, "its zone of control covers the City against Reserve Movement"
    # From e3608 the enemy reaches e3605 in three steps, and e3602 in three more. In e3606 the unit bars all but e3607.
    assert rows_of(game, "ground_denied")["e3606"] == pytest.approx(5 / 12)
    reach = rows_of(game, "in_enemy_reach")
    assert (reach["e3605"], reach["stay"]) == (1, 0.5)


def test_open_flanks_show_and_a_neighbour_closes_one():
    alone = field(("ours", CORPS, "e3605"), ("theirs", RIFLES, "e3607"))
    beside = field(("ours", CORPS, "e3605"), ("north", GUARD, "e3705"), ("theirs", RIFLES, "e3607"))
    assert rows_of(alone, "flank_exposure")["stay"] > rows_of(beside, "flank_exposure")["stay"] > 0


def test_an_empty_enemy_city_is_onward_only_while_no_enemy_bars_the_way():
    open_road = corridor(("ours", CORPS, "e3607"), ("theirs", MILITIA, "e3614"))
    barred = corridor(("ours", CORPS, "e3607"), ("theirs", MILITIA, "e3611"))
    assert rows_of(open_road, "onward_cities")["e3609"] == 1 / 2
    assert rows_of(barred, "onward_cities")["e3609"] == 0


def test_a_capital_calls_for_one_garrison():
    empty = corridor(("ours", CORPS, "e3604"), ("theirs", RIFLES, "e3608"))
    held = corridor(("ours", CORPS, "e3604"), ("guard", GUARD, "e3603"), ("theirs", RIFLES, "e3608"))
    assert [name for name, value in rows_of(empty, "keeps_capital").items() if value] == ["e3603"]
    assert rows_of(empty, "capital_approach")["e3605"] < 0 < rows_of(empty, "capital_approach")["e3603"]
    assert not any(rows_of(held, "keeps_capital").values())


def gains_of(game, *picks):
    """What the regions have gained, in steps, after these picks."""
    games = tkenv.VectorGame(game, 1, seed=0, autoreset=False)
    games.place(0, game)
    log = games._table.region_log()
    log.begin(1)
    log.note(np.arange(1))
    pick(game, *picks)
    games._show(0, game._rules, game._state, game.view().legal_actions())
    return log.close().gains[-1] / regions.SCALE


def test_a_city_that_is_taken_is_gained_in_its_region_and_a_mere_march_gains_nothing():
    def start():
        return corridor(
            ("ours", CORPS, "e3610"),
            ("second", GUARD, "e3603"),
        )

    def change(hex_):
        gains = gains_of(start(), hex_)
        return {region: round(float(gain), 3) for region, gain in enumerate(gains) if abs(gain) > 1e-6}

    assert change("e3611") == {}
    assert change("e3612") == {regions.region_of(hex_index("e3612")): 0.7}


def test_a_loss_counts_in_the_region_of_the_battle():
    units = ("ours", ARMY, "e3604"), ("theirs", MILITIA, "e3605")
    game = field(*units, ("far", RIFLES, "e3612"), segment="regular combat", charts=always("Dr1 0/1"))
    gains = gains_of(game, "e3605")
    assert gains[regions.region_of(hex_index("e3605"))] == pytest.approx(1 + 0.3)  # a step, and its attack factor
    assert gains[regions.region_of(hex_index("e3612"))] == pytest.approx(0, abs=1e-6)


def test_a_side_is_charged_for_each_step_that_begins_its_movement_unsupplied():
    def gained(*charges):
        games = tkenv.VectorGame("barbarossa", seeds=[0], autoreset=False)
        log, bot, slots, cut_off = games._table.region_log(), tkagents.load("scripted-v1"), np.arange(1), {}
        log.charge_for_supply(*charges)
        log.begin(8000)
        while games.to_move[0] >= 0:
            if (view := games.view(0)).segment == "operational movement" and view.faction_turn not in cut_off:
                fielded = (unit for unit in view.own_units() if unit.place[1:].isdigit())
                cut_off[view.faction_turn] = sum(unit.steps for unit in fielded if not view.is_supplied(unit.name))
            log.note(slots)
            games.step(bot.act_batch(games, slots))
        by_side = [sum(steps for turn, steps in cut_off.items() if turn % 2 == side) for side in (0, 1)]
        return log.close().gains.sum() / regions.SCALE, by_side

    free, (axis, soviet) = gained(0, 0)
    assert soviet > 0
    assert gained(2, 0.5)[0] - free == pytest.approx(0.5 * soviet - 2 * axis, abs=1e-3)


def test_pictures_follow_the_parts_of_a_turn_and_start_afresh_with_a_new_game():
    games, bot = tkenv.VectorGame("case-white", 2, seed=0), tkagents.load("scripted-v1")
    log, slots, starts = games._table.region_log(), np.arange(2), [(0, 0), (1, 0)]
    log.begin(600)
    for step in range(600):
        log.note(slots)
        for slot in np.flatnonzero(games.step(bot.act_batch(games, slots)).terminated):
            log.note_new_game(slot)
            starts.append((slot, step + 1))
    pictures = log.close()
    fresh = pictures.follows == 0
    assert len(starts) > 2
    assert sorted(zip(pictures.slots[fresh], pictures.decisions[fresh], strict=True)) == sorted(starts)
    assert not pictures.gains[fresh].any()
    assert pictures.rows.shape[1] == len(games.region_feature_names)


def test_going_back_in_reserve_movement_undoes_a_move():
    game = corridor(("ours", CORPS, "e3604"), ("guard", GUARD, "e3603"), ("theirs", MILITIA, "e3614"))
    assert not any(rows_of(game, "undoes").values())
    pick(game, "e3606")
    skip_to(game, "move", "axis")
    assert [name for name, value in rows_of(game, "undoes").items() if value] == ["e3604"]


def test_going_back_to_an_empty_capital_in_the_same_turn_undoes_the_move_too():
    game = corridor(("ours", CORPS, "e3603"), ("theirs", MILITIA, "e3609"))
    pick(game, "e3605")
    skip_to(game, "move", "axis")
    assert rows_of(game, "keeps_capital")["e3603"] > 0
    assert [name for name, value in rows_of(game, "undoes").items() if value] == ["e3603"]


def cut_off(*units, **scenario):
    """A campaign with one railway. Its Russian City in e3607 carries Axis supply only while it is held."""
    hexes = {"e3603": {"city": "city"}, "e3607": {"city": "city"}}
    small = PLAIN | {"hexes": hexes, "hexsides": {"rail": [positions.row(36, 1, 14)]}}
    stated = {"cards": {}, "forces": []}
    return position(*units, ("theirs", MILITIA, "e4014"), map=small, counters=COUNTERS, campaign=stated, **scenario)


def test_an_unsupplied_unit_regains_supply_toward_home():
    gains = rows_of(cut_off(("ours", CORPS, "e3613"), segment="reserve movement"), "regains_supply")
    one_hex = 1 / 3 / 3  # for one step
    assert (gains["e3614"], gains["stay"], gains["e3612"]) == pytest.approx((-one_hex, 0, one_hex))


def test_only_the_city_that_blocks_its_railway_relieves_a_pocket():
    game = cut_off(("ours", CORPS, "e3606"), ("pocket", GUARD, "e3611"))
    assert {name: value for name, value in rows_of(game, "relieves").items() if value} == {
        "e3607": pytest.approx(1 / 6)
    }
    assert not any(rows_of(cut_off(("ours", CORPS, "e3606")), "relieves").values())


@pytest.mark.parametrize(("place", "crowds"), [("Berlin", 1), ("Hamburg", 0)])
def test_building_a_second_hq_in_a_hex_crowds_it(place, crowds):
    corps = [(name, "german-infantry", "Berlin") for name in "ab"]
    game = positions.campaign(*corps, ("old", "german-hq", place), ("new", "german-hq", "pool"), segment="organization")
    view = game.view()
    row = list(view.legal_actions()).index(view.find_action(unit="new"))
    assert view.features().features[row, view.feature_names.index("crowds")] == crowds
