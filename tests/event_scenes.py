"""Small campaigns on the map of Europe, for the tests of political events."""

from positions import campaign, counter, offered


def _plain(nation, symbol, **more):
    return {"nation": nation, "label": symbol, "faces": [{"symbol": symbol}], "stripe": True, **more}


def _two_faces(nation, back):
    return {"nation": nation, "label": "corps", "faces": [{"symbol": "infantry", "values": "1-2-3"}, back]}


NATIONS = ("Germany", "Britain", "United States", "Russia", "France", "Italy", "Hungary", "Poland", "Ukraine")
COUNTERS = {
    "med hq": counter("Germany", "2-2-3", "hq", 2, partner="minor", stripe=True),
    "ss": counter("Germany", "1-2-3", ss=True, elite=True),
    "ukrainian colonial": counter("Germany", "0-1-2", colonial=True, land="Ukraine"),
    "vichy fleet": _plain("France", "surface fleet", vichy=True),
    "hungarian corps": _two_faces("Hungary", {"symbol": "infantry", "values": "2-3-3", "steps": 2}),
}
for _nation in NATIONS:
    COUNTERS |= {
        f"{_nation} infantry": counter(_nation, "1-2-3"),
        f"{_nation} armor": counter(_nation, "2-2-4", "armor", stripe=True),
        f"{_nation} hq": counter(_nation, "2-2-3", "hq", 2, stripe=True),
        f"{_nation} colonial": counter(_nation, "0-1-2", colonial=True),
        f"{_nation} detachment": _two_faces(_nation, {"symbol": "detachment"}),
        f"{_nation} air": _plain(_nation, "air"),
    }

PEACE = {"britain": "appeasement", "france": "appeasement", "united states": "isolationism", "russia": "rapallo"}
PRE_WAR = {"war": "pre war", "postures": PEACE | {"western minors": "locarno", "soviet minors": "cordon"}}
LIMITED_WAR = {"war": "limited war"}


def scene(*units, **scenario):
    """The Axis is about to move its Guard in Berlin, and comes back to that when an event is over."""
    return campaign(("Guard", "Germany infantry", "Berlin"), *units, counters=COUNTERS, **scenario)


def area_table(area):
    """Cards with one Area Table, whose every result is this area."""
    return {"cards": {"area_tables": {"central": [area] * 6}}}


def table(name, event):
    """Cards with one table, whose every result is this event."""
    return {"cards": {"tables": {name: [{"event": event}] * 6}}}


def is_over(game):
    """Whether the event has run its course."""
    return game.view().decision_kind == "move"


def options(game):
    return offered(game, "option")


def side(game, country):
    """The faction that a country is active for, or None."""
    nation = game.view().nation(country)
    return nation.faction if nation.status == "active" else None


def leaning(game, country):
    return game.view().nation(country).influence


def displays(game):
    """For the markers that no view shows."""
    return game._state.displays


def kinds_in(game, place):
    return sorted(unit.counter for unit in game.view().units(place))
