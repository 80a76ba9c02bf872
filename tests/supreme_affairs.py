"""What the tests of The Supreme Commander's economy, politics, sea and air add to `supreme_positions`."""

from supreme_positions import happened, nation, offered, play, position, turn_name, where
from tkenv.engine.agenda import top
from tkenv.engine.words import word
from tkenv.games.supreme_commander.pack.scenario_spec import LEANINGS
from tkenv.games.supreme_commander.rules.lands import NATIONS
from tkenv.games.supreme_commander.rules.terms import Status

UK = "United Kingdom"
WEST, EAST, SOUTH = "West Air Box", "East Air Box", "South Air Box"
NATB, AMERICA = "North Atlantic Transfer Box", "USA and Canada"
AT_PEACE = {"active": False}


def ally_of(patron):
    return {"patron": patron}


def fallen(patron=UK, conqueror="Germany"):
    return {"patron": patron, "conqueror": conqueror}


def leaning(**spaces):
    """Neutrals, as in `leaning(Spain="G1")`."""
    return {name.replace("_", "-"): {"leaning": space} for name, space in spaces.items()}


def without_france(units, *args, minors=None, powers=None, **more):
    """France is conquered, and Vichy is neutral unless `minors` says otherwise."""
    minors = {"France": fallen(), "Vichy": {"leaning": "G1"}} | (minors or {})
    return position(units, *args, minors=minors, powers={"France": None} | (powers or {}), **more)


def _pass(game):
    passes = [option for option in ("done", "stay", "hold", "by default") if option in offered(game, "option")]
    if passes or 0 in offered(game, "amount"):
        play(game, passes[0] if passes else 0)
    else:
        game.step(game.legal_actions()[0])


def until(game, kind, faction=None, turn=None, saying=""):
    """Do as little as possible until a kind of decision or a phase, perhaps of a faction, a turn or a prompt."""
    for _ in range(1500):
        view = game.view()
        due = faction in (None, game.to_move) and view.turn == (turn_name(turn) if turn else view.turn)
        if due and kind in (view.decision_kind, view.segment) and saying in game.prompt:
            return game
        _pass(game)
    raise AssertionError(f"{kind} never came")


def kinds_until(game, kind, faction=None, turn=None):
    """Who is asked what on the way there."""
    seen = []
    while not (kind in (game.view().decision_kind, game.view().segment) and faction in (None, game.to_move)) or (
        turn and game.view().turn != turn_name(turn)
    ):
        seen.append((game.to_move, game.view().decision_kind))
        _pass(game)
    return seen


def mover(game, name):
    """Leave the other units where they are, until this one has its move."""
    while top(until(game, "move")._state.agenda).unit != game._rules.names.counter(name):
        play(game, "stay")
    return game


def march(game, name, place):
    return play(mover(game, name), place)


def money(game, power):
    """Its Total Current MSP Level and its Total MSP per Turn."""
    return nation(game, power).treasury, nation(game, power).income


def standing(game, name):
    """Such as "G1", "active", "ally of Germany" or "conquered by USSR"."""
    record = nation(game, name)
    if record.status == Status.ALLY:
        return f"ally of {NATIONS[record.patron]}"
    if record.status == Status.CONQUERED:
        return f"conquered by {NATIONS[record.conqueror]}"
    on_the_chart = record.charted and record.status != Status.CONTROLLED
    return LEANINGS[record.leaning + 3] if on_the_chart else word(Status(record.status))


def at_war(game, one, other):
    return bool(game._state.relations[NATIONS.index(one)].foes >> NATIONS.index(other) & 1)


def owner(game, place):
    """The nation whose land it is."""
    rules = game._rules
    return NATIONS[game._state.areas[rules.board.hexes[rules.names.hex(place)].area].owner]


def offers(game, place):
    return game._rules.names.places[game._rules.names.hex(place)] in offered(game)


def lying(game, display):
    """The counters in one such as "waiting"."""
    return [name for name in game._rules.names.counters if where(game, name) == display]


def told(game, kind, *fields):
    """These fields of each such event so far."""
    rows = [tuple(each[field] for field in fields) for each in happened(game, kind)]
    return [row[0] for row in rows] if len(fields) == 1 else rows
