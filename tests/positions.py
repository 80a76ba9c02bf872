"""Small positions for tests, set up in a few lines and played through the public interface."""

import tkenv

PLAIN = {
    "areas": {"Germany": {"kind": "major"}, "Russia": {"kind": "major"}},
    "blocks": [
        {"corners": ["e3201", "e4004"], "area": "Germany"},
        {"corners": ["e3205", "e4014"], "area": "Russia"},
    ],
}
NATIONS = {"axis": "Germany", "western": "Britain", "soviet": "Russia"}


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
