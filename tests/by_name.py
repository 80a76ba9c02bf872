"""Looking at a game of any kind by the names of its parts."""


def asked(game):
    """Who has to decide what."""
    return game.to_move, game.view().decision_kind


def offered(game, kind="hex"):
    view = game.view()
    return {getattr(view.action(action), kind) for action in view.legal_actions()} - {None}


def wait(game, until, faction=None, turn=None):
    """Pass until a kind of decision or a phase, perhaps that of one faction or turn."""
    while True:
        view = game.view()
        due = faction in (None, game.to_move) and turn in (None, view.turn)
        if due and until in (view.decision_kind, view.segment):
            return game
        passes = offered(game, "option") & {"done", "stay"}
        game.step(view.find_action(option=min(passes)) if passes else game.legal_actions()[0])


def counter(game, name):
    """Its record."""
    return game._state.counters[game._rules.names.counter(name)]


def happened(game, kind):
    return [dict(event.details) for event in game.events() if event.kind == kind]
