"""The one secret (5.1), damaged saves, and whole games among mixed players."""

import gzip
import json
from functools import cache, reduce

import pytest

import tkenv
from surrender_positions import SCENARIOS, after, asked, happened, offered, on, play, position
from tkenv.errors import SaveError
from tkenv.jit.records import to_bytes
from tools.soak_game import scenarios_of, soak

rule = pytest.mark.surrender
MARKERS = dict.fromkeys(("Axis SNAFU", "Western SNAFU", "Soviet SNAFU"), "events")
FIELD = {"German 2 Panzer": "3016", "French 1 Army": "3015", "German 1 Air": "3017", "French 1 Air": "Paris"}
ATTACK = "German 2 Panzer", "3015", "mobile attack"
SEA = {"Italian 1 Convoy": "Catania", "Force H": "Malta"}
PLEDGES = {
    "ground": lambda: play(position(FIELD | MARKERS), *ATTACK),
    "air support": lambda: play(
        position(FIELD | MARKERS), *ATTACK, "commit", "commit", "German 1 Air", "French 1 Air", "done", "done"
    ),
    "interception": lambda: play(position(SEA | MARKERS, axis=["Italy"]), "Italian 1 Convoy", "rebase", 22, "Force H"),
    "strategic": lambda: position(MARKERS, "strategic warfare", lost={"Germany": 1, "USSR": 1}),
}


def seen_by(game, faction):
    view, batch = game.view(faction), game.view(faction).features()
    arrays = batch.features, batch.state_features, view.unit_features(), view.planes()
    words = view.prompt, [view.describe(action) for action in view.legal_actions()], view.to_svg()
    position_ = to_bytes(view._state), view.sample_game(1).digest()
    return words, position_, view.legal_actions(), game.events(faction), [each.tobytes() for each in arrays]


@rule("5.1", "15.33")
@pytest.mark.parametrize("combat", PLEDGES)
def test_the_attackers_pledge_is_secret_until_the_defender_has_made_its_own(combat):
    game = PLEDGES[combat]()
    attacker, kind = asked(game)
    will, will_not = after(game, "commit"), after(game, "done")
    assert kind == asked(will)[1] == "pledge" and will.to_move != attacker
    for faction in game.factions:
        assert (seen_by(will, faction) == seen_by(will_not, faction)) == (faction != attacker)
    assert happened(play(will, "done"), "pledge")[-2] == {"faction": attacker, "commits": 1}


@rule("5.1")
def test_a_sample_draws_the_attackers_pledge_afresh():
    view = play(PLEDGES["ground"](), "commit").view()
    assert {happened(play(view.sample_game(seed), "commit"), "pledge")[0]["commits"] for seed in range(20)} == {0, 1}


@cache
def saved(moment):
    units = FIELD | MARKERS | SEA | {"French 2 Army": on("Metz", fortified=True), "Maginot Fort 2": "Metz"}
    picks = {"battle": (*ATTACK, "commit"), "voyage": ("Italian 1 Convoy", "rebase", 22, "Force H")}[moment]
    return play(position(units, axis=["Italy"]), *picks)


def damaged(tmp_path, moment, path, value):
    saved(moment).save(file := tmp_path / "game.tk")
    data = json.loads(gzip.decompress(file.read_bytes()))
    *keys, last = path.split("/")
    reduce(dict.__getitem__, keys, data["position"])[last] = value
    file.write_bytes(gzip.compress(json.dumps(data).encode(), 1))
    return file


@pytest.mark.parametrize("moment", ["battle", "voyage"])
def test_a_game_is_saved_in_the_middle_of_a_combat(tmp_path, moment):
    loaded = tkenv.Game.load(damaged(tmp_path, moment, "over", False))
    assert loaded.digest() == saved(moment).digest() and offered(loaded, "option") == {"done", "commit"}


@pytest.mark.parametrize(
    ("moment", "path", "value", "problem"),
    [
        ("battle", "counters/German 1 Air/sorties", 7, "cannot be like that"),
        ("battle", "counters/German 1 Air/reduced", True, "cannot be like that"),
        ("battle", "counters/German 2 Panzer/supply", 3, "no such supply"),
        ("battle", "counters/German 2 Panzer/fortified", True, "no fort"),
        ("battle", "counters/German 1 Army/place", "3015", "shares its hex"),
        ("battle", "counters/German 1 Army/place", "2911", "firm ground"),
        ("battle", "counters/German 2 Air/place", "3015", "with an enemy"),
        ("battle", "counters/Force H/place", "3116", "not in a port"),
        ("battle", "counters/Polish Air/place", "2635", "its country is not"),
        ("battle", "countries/France/will", 100, "impossible will"),
        ("battle", "countries/Germany/faction", None, "no faction"),
        ("battle", "world/cold", None, "weather"),
        ("battle", "occasions/west invaded", 3, "Conditional Event"),
        ("battle", "tracks/urals factories/level", 10, "off its track"),
        ("battle", "box/no event", -1, "cup"),
        ("battle", "verdict", 5, "verdict"),
        ("battle", "activation/points", 11, "movement points"),
        ("battle", "activation/num_cleared", 6, "cleared"),
        ("battle", "activation/unit", "German 1 Air", "not an army"),
        ("battle", "battles/0/kind", "none", "lacks its battle"),
        ("battle", "battles/0/hex", "nowhere", "no hex"),
        ("battle", "battles/0/forces/1/unit", None, "lacks a unit"),
        ("battle", "battles/0/forces/1/unit", "Axis SNAFU", "lacks a unit"),
        ("battle", "battles/0/forces/1/unit", "Hungarian 1 Army", "fights off the map"),
        ("battle", "agenda/frames/0/step", "activate", "sequence of play"),
        ("battle", "agenda/frames/3/unit", "Force H", "not about an army"),
        ("voyage", "mission/ship", None, "lacks its ship"),
        ("voyage", "mission/ship", "ULTRA", "not a unit"),
        ("voyage", "mission/raider", None, "lacks its attacker"),
        ("voyage", "mission/passenger", "French 2 Army", "cannot carry"),
        ("voyage", "mission/covered", True, "lacks its escort"),
    ],
)
def test_a_damaged_save_is_refused(tmp_path, moment, path, value, problem):
    with pytest.raises(SaveError, match=problem):
        tkenv.Game.load(damaged(tmp_path, moment, path, value))


@pytest.mark.slow
def test_mixed_games_of_every_scenario_keep_their_invariants():
    kinds, faults = soak(scenarios_of("unconditional-surrender"), len(SCENARIOS), at_once=1)
    assert not faults
    assert len(kinds) > 30 and kinds.total() > 5000
