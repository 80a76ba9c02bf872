"""Positions and questions for the tests of air and sea power, on the map of Europe."""

from positions import choices, offered, pick, position
from tkenv.games.totaler_krieg.rules import bases
from tkenv.jit.records import NONE

AT_WAR = {"Germany": "axis", "Italy": "axis", "Britain": "western", "United States": "western", "Russia": "soviet"}
FALLEN = {"France": "western", "Belgium-Holland": "western"}
NORTH_SEA, ATLANTIC, BALTIC = "North Sea", "North Atlantic", "Baltic Sea"
WEST_MED, MID_MED, EAST_MED = (f"{part} Mediterranean" for part in ("Western", "Central", "Eastern"))


def station(zone):
    return f"{zone} On Station"


def convoys(zone):
    return f"{zone} Convoys"


def war(*units, allies=(), make=position, **more):
    """A Support Segment after the fall of France and the Low Countries, unless they are among the Western `allies`."""
    countries = AT_WAR | dict.fromkeys(allies, "western")
    fallen = {name: side for name, side in FALLEN.items() if name not in allies}
    return make(*units, **{"segment": "support", "countries": countries, "conquered": fallen} | more)


def places(game):
    """Every place to which the support unit or convoy on offer may go."""
    game = game.clone()
    if game.view().decision_kind not in ("place air", "place fleet", "place convoy"):
        return set()
    if "elsewhere" in offered(game, "option"):
        pick(game, "elsewhere")
    return offered(game, "hex")


def send(game, place, *then):
    pick(game, *([] if place in offered(game, "hex") else ["elsewhere"]), place, *then)


def contesters(game):
    return choices(game, "contest", "unit")


def _ask(game, question, *arguments):
    rules = game._rules
    return question(rules.board, game._state, rules.scratch, *arguments)


def is_open(game, faction, place, zone=None):
    names = game._rules.names
    side, sea = ("axis", "western", "soviet").index(faction), names.zones.index(zone) if zone else NONE
    return _ask(game, bases.is_open_port, side, names.place(place), sea)


def is_naval_base(game, nation, place):
    names = game._rules.names
    return _ask(game, bases.is_naval_base, names.area(nation), names.place(place))
