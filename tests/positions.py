"""Small positions for tests, set up in a few lines and played through the public interface."""

import tkenv
from tkenv.games.totaler_krieg.pack.files import shipped_charts
from tkenv.games.totaler_krieg.rules.steps import STEPS
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES

PLAIN = {
    "areas": {"Germany": {"kind": "major"}, "Russia": {"kind": "major"}},
    "blocks": [
        {"corners": ["e3201", "e4004"], "area": "Germany"},
        {"corners": ["e3205", "e4014"], "area": "Russia"},
    ],
}
TWO, THREE, FLIPPED = {"steps": 2}, {"steps": 3}, {"flipped": True}


def counter(nation, values, symbol="infantry", steps=1, **more):
    """A kind of counter with one face."""
    return {"nation": nation, "label": symbol, "faces": [{"symbol": symbol, "values": values, "steps": steps}], **more}


def position(*units, segment="operational movement", faction="axis", turn="June-July 1941", **scenario):
    """A game on the map of Europe, or on `map=`. A unit is (name, counter, place) or that and a dict of extras."""
    listed = [{"name": name, "counter": kind, "at": at, **(more[0] if more else {})} for name, kind, at, *more in units]
    defaults = {
        "first_turn": turn,
        "start": {"faction": faction, "segment": segment},
        "countries": {"Germany": "axis", "Russia": "soviet"},
        "units": listed,
    }
    return tkenv.Game(defaults | scenario, seed=0)


def play(game, *picks, **pick):
    """Play options by name, then one `unit=`, `hex=` or `country=`."""
    for option in picks:
        game.step(game.view().find_action(option=option))
    if pick:
        game.step(game.view().find_action(**pick))


def offered(game, kind):
    """The names of the legal picks of one kind: "hex", "unit", "country" or "option"."""
    view = game.view()
    return {getattr(action, kind) for action in map(view.action, view.legal_actions()) if action.kind == kind}


def always(result):
    """The shipped charts, with one result such as "Dr2 0/1" in every cell of the Combat Results Table."""
    charts = shipped_charts().model_dump(mode="json")
    charts["combat"]["rows"] = [[result] * 9] * 6
    return charts


def field(*units, hexes=None, hexsides=None, minors=(), **scenario):
    """A position on PLAIN, with a railway along row 36 from a German city (e3603) to a Russian one (e3612).

    `minors` are Axis Minor Countries without land, unless `hexes` gives them some. Sweden is there to be neutral.
    """
    areas = PLAIN["areas"] | {name: {"kind": "minor"} for name in (*minors, "Sweden")}
    small = PLAIN | {
        "areas": areas,
        "hexes": {"e3603": {"city": "city"}, "e3612": {"city": "city"}} | (hexes or {}),
        "hexsides": {"rail": [row(36, 1, 14)]} | (hexsides or {}),
    }
    countries = {"Germany": "axis", "Russia": "soviet"} | dict.fromkeys(minors, "axis")
    return position(*units, **{"map": small, "countries": countries} | scenario)


def marker(kind, at, faction="axis"):
    """A scenario's `markers`, with one Blitz or Failure marker."""
    return [{"kind": kind, "faction": faction, "at": at}]


def row(number, first, last):
    """A chain of hexes along a row of the east sheet."""
    return " ".join(f"e{number}{column:02}" for column in range(first, last + 1))


def pick(game, *names):
    """Play several picks in turn. Each is an option, a unit, a country or else a place."""
    for name in names:
        kind = next((kind for kind in ("option", "unit", "country", "card") if name in offered(game, kind)), "hex")
        play(game, **{kind: name})


def skip_to(game, decision, faction=None):
    """Decline everything until a faction faces this kind of decision; None runs to the end of the game."""
    while not (game.view().decision_kind == decision and faction in (None, game.to_move)):
        assert not game.is_over, f"the game ended without the decision {decision!r}"
        play(game, "stay" if "stay" in offered(game, "option") else "done")


def comes_up(game, decision):
    """Whether this kind of decision arises before the end, if everything is declined. The game is left as it is."""
    game = game.clone()
    while not game.is_over and game.view().decision_kind != decision:
        play(game, "stay" if "stay" in offered(game, "option") else "done")
    return not game.is_over


def move(game, unit, *places):
    """Move or advance a unit out of turn. Each place but the last is one at which it pauses."""
    if game.view().subject != unit:
        play(game, "another unit")
        if game.view().decision_kind == "choose unit":
            play(game, unit=unit)
    assert game.view().subject == unit
    pick(game, *places)


def attack(game, target, *units):
    """Attack a hex with these units, or with everything, and stop at the first decision after choosing them."""
    play(game, hex=target)
    for name in [*units, "done"] if units else ["everything"]:
        if game.view().decision_kind == "choose attackers":
            pick(game, name)


def where(game, *units):
    """The place of one unit, or a list of the places of several."""
    places = [game.view().unit(unit).place for unit in units]
    return places[0] if len(places) == 1 else places


def values(game, unit):
    """The attack, defence and movement that a unit shows, as in "5-4-4"."""
    shown = game.view().unit(unit)
    return f"{shown.attack}-{shown.defence}-{shown.movement}"


def moves(game, unit, segment="operational movement"):
    """A unit's destinations and their costs. There are none if the segment has played itself."""
    return game.view().destinations(unit) if game.view().segment == segment else {}


def choices(game, decision, kind, faction=None):
    """The picks of one kind that a decision offers now. There are none if it has played itself."""
    asked = game.view().decision_kind == decision and faction in (None, game.to_move)
    return offered(game, kind) if asked else set()


MAJORS = {"Germany": "axis", "Britain": "western", "United States": "western", "Russia": "soviet"}


def campaign(*units, displays=None, countries=None, **scenario):
    """A position with the political rules. `displays` is its `campaign` table: no cards or forces, unless stated."""
    stated = {"cards": {}, "forces": []} | (displays or {})
    return position(*units, countries=MAJORS | (countries or {}), campaign=stated, **scenario)


def befall(game, task, faction="axis", country=None, land=None, amount=0, dice=()):
    """Interrupt the game with a political step, named as in `politics.tasks.TASKS`, and play on to a decision."""
    rules = game._rules
    areas = {key: rules.names.area(name) for key, name in (("country", country), ("land", land)) if name}
    game.set_dice(*dice)
    rules.europe(game._state).then(STEPS.tasks[task](FACTION_NAMES.index(faction), amount=amount, **areas))
    game._play(None)
