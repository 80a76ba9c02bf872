"""Small positions of Munich War.

The map has columns 01 to 12 and rows 01 to 09. Germany is columns 01 to 06, with Berlin in 0305, and Czechoslovakia the
rest, with Prague in 1005. A unit's nation is given by the first letter of its name. The neighbours of 0705 are

      0604 0704
    0605    0805
      0606 0706
"""

from unittest import mock

import tkenv
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.engine.dice import load_dice
from tkenv.files import read_toml
from tkenv.games.munich_war.pack.scenario_spec import DATA
from tkenv.games.munich_war.rules.terms import Segment

SCENARIOS = [name for name in tkenv.scenarios() if name.startswith("munich")]
COUNTRIES = {
    name: {key: value for key, value in country.items() if key not in ("units", "armor_option", "city_points")}
    for name, country in read_toml(DATA / "forces.toml")["countries"].items()
}
CHARTS = read_toml(DATA / "charts.toml")
NATIONS = {
    "G": "Germany", "C": "Czechoslovakia", "I": "Italy", "P": "Poland", "F": "France", "B": "Britain",
    "S": "Soviet Union", "N": "Netherlands", "K": "Finland",
}  # fmt: skip
SEA = {"terrain": "sea", "country": None}
TANKS = {"type": "armor", "values": "6+-4-6", "back": "3+-2-6"}
FORT = {"type": "fortification", "values": "0-4-0", "back": "0-2-0"}
FLAK = {"type": "anti-aircraft", "values": "0-1-0", "back": None}
AIR = {"type": "airstrike", "values": "2-6", "back": "1-6"}
WEAK_AIR = {"type": "airstrike", "values": "1-6", "back": "0-6"}
AIRLIFT = {"type": "airlift", "values": "0-8", "back": "0-6"}
RAIDERS = {"type": "special forces", "values": "4", "back": None}
FLEET = {"type": "bombardment", "values": "2", "back": None}
SHIPS = {"type": "transport", "values": "", "back": None}
MARINES = {"type": "marines", "values": "4-1-3", "back": None}


def unit(name, at="available", **more):
    """A 4-4-4 infantry corps with a 2-2-4 back, unless `more` says otherwise. `at=""` makes a reinforcement."""
    where = {"available": True} if at == "available" else {"at": at}
    return {"names": [name], "type": "infantry", "values": "4-4-4", "back": "2-2-4", **where, **more}


def land(country, *numbers, **more):
    return {number: {"country": country, **more} for number in numbers}


def row(number, first, last):
    return [f"{column:02}{number:02}" for column in range(first, last + 1)]


def line(number, first, last):
    return " ".join(row(number, first, last))


def scenario(*units, hexes=None, rail=(), river=(), sea=(), axis=(), allied=(), result=None, **more):
    """`result` fills both combat tables."""
    world = {number: {"country": "Germany"} for each in range(1, 10) for number in row(each, 1, 6)}
    world |= {number: {"country": "Czechoslovakia"} for each in range(1, 10) for number in row(each, 7, 12)}
    world["0305"] |= {"name": "Berlin", "city": "capital"}
    world["1005"] |= {"name": "Prague", "city": "capital"}
    for number, stated in (hexes or {}).items():
        world[number] |= stated
    countries = {name: country | {"units": []} for name, country in COUNTRIES.items()}
    for each in units:
        countries[NATIONS[each["names"][0][0]]]["units"].append(each)
    tables = dict.fromkeys(("assault", "mobile"), [" ".join([result] * 9)] * 6) if result else {}
    return {
        "game": "munich-war",
        "turns": 8,
        "axis": ["Germany", *axis],
        "allied": ["Czechoslovakia", *allied],
        "map": {"hexes": world, "hexsides": {"rail": list(rail), "river": list(river), "sea": list(sea)}},
        "forces": {"countries": countries},
        "charts": CHARTS | tables,
    } | more


def position(*units, at="movement", phasing="axis", turn=1, storms=False, terror=(), dice=(), **more):
    """The game at the start of a segment. `turn` counts from 1."""
    with mock.patch("tkenv.games.munich_war.pack.build.stack_fault", return_value=None):  # as may arise in play
        rules = load_ruleset(scenario(*units, **more))
    state = rules.opening(0)
    state.segment, state.turn, state.storms = Segment[at.upper().replace(" ", "_")], turn - 1, storms
    state.phasing = ("axis", "allied").index(phasing)
    for number in terror:
        state.cells[rules.names.hex(number)].terror = True
    load_dice(state.dice, dice, 6)
    return tkenv.Game._resume(rules, state, rules.set_up_events)


def offered(game, kind="hex"):
    view = game.view()
    return {getattr(view.action(action), kind) for action in view.legal_actions()} - {None}


def play(game, *picks):
    """Each is a hex number, a unit's name or an option."""
    for pick in picks:
        kind = "hex" if pick.isdigit() else "option" if pick.islower() else "unit"
        game.step(game.view().find_action(**{kind: pick}))
    return game


def choose(game, name):
    """Make a unit the one to move."""
    if game.view().subject != name:
        play(game, "another unit")
        if game.view().decision_kind == "choose unit":
            play(game, name)
    assert game.view().subject == name
    return game


def reach(game, name):
    return offered(choose(game.clone(), name))


def move(game, name, *picks):
    return play(choose(game, name), *picks)


def attack(game, target, *dice):
    """With everything."""
    game.set_dice(*dice)
    play(game, target)
    return play(game, "everything") if game.view().decision_kind == "choose attackers" else game


def wait(game, until):
    """Pass until a decision of that kind."""
    while game.view().decision_kind != until:
        play(game, min(offered(game, "option") & {"done", "stay"}))
    return game


def whereabouts(game, name):
    """Its place, with a star if it is reduced there."""
    last = [event for event in game.events() if event.unit == name][-1]
    return last.place + "*" * (last.details["face"] and last.place != "eliminated")


def happened(game, kind):
    return [dict(event.details) for event in game.events() if event.kind == kind]
