"""Who is winning (19.1, 19.2)."""

from tkenv.engine.words import listed
from tkenv.ui import Json
from tkenv.ui.protocol import entry

from ..pack.ruleset import SupremeCommander
from ..rules.victory import goals_met, is_decided, victory_points
from ..view.questions import SupremeView
from .words import counted


def goals(rules: SupremeCommander) -> list[str]:
    aim, last = rules.board.aim, rules.info.last_turn
    if aim.num_goals:
        cities = listed(rules.names.in_sentence(rules.names.places[hex_]) for hex_ in aim.goals[: aim.num_goals])
        return [
            f"The Axis wins as soon as a turn ends with {cities} in its hands, and the USSR has collapsed (19.2).",
            f"The USSR wins if that has not happened by the end of {last}.",
        ]
    return [
        f"After {last} the Axis wins with {aim.axis_least} or more Victory Locations, and the Allies win if it has "
        f"{aim.allied_most} or fewer. Anything between is a draw (19.1). A star marks each of them.",
        *["The Axis wins at once if the UK and the USSR have both collapsed by the end of 1942."]
        * rules.board.politics,
    ]


def score_note(view: SupremeView) -> str:
    board, state = view._rules.board, view._state
    if board.aim.num_goals:
        return f"Axis has {goals_met(board, state)} of {board.aim.num_goals + 1} goals"
    return f"Axis has {victory_points(board, state)} ★, needs {board.aim.axis_least}"


def result(view: SupremeView) -> str:
    board, state = view._rules.board, view._state
    verdict = "The Axis wins" if view.score > 0 else "The Allies win" if view.score < 0 else "A draw"
    if board.aim.num_goals:
        return f"{verdict}. The Axis met {goals_met(board, state)} of its {board.aim.num_goals + 1} goals."
    if is_decided(board, state):
        return f"{verdict}: the UK and the USSR have collapsed."
    return f"{verdict}. The Axis holds {counted(victory_points(board, state), 'Victory Location')}."


def objectives(view: SupremeView) -> list[Json]:
    held = view.victory_locations().items()
    return [{"hex": hex_, "label": "", "holder": holder, "note": "a Victory Location"} for hex_, holder in held]


def standing(view: SupremeView) -> list[Json]:
    aim, names, held = view._rules.board.aim, view._rules.names, view.victory_locations()
    if aim.num_goals:
        facts = [("Soviet collapse", "yes" if view.nation("USSR").has_collapsed else "not yet")]
    else:
        facts = [("The Axis wins with", f"{aim.axis_least} or more"), ("It loses with", f"{aim.allied_most} or fewer")]
    verdict = "The Axis would win" if view.score > 0 else "The Allies would win" if view.score < 0 else "A draw"
    sections: list[Json] = [{"heading": score_note(view), "facts": [*facts, ("If it ended now", verdict)]}]
    for faction in (*view.factions, None):
        hexes = [hex_ for hex_, holder in held.items() if holder == faction]
        lines = [entry(names.in_sentence(hex_), view.controller(hex_) or "", hex_) for hex_ in hexes]
        heading = f"{(faction or 'neutral').title()}: {len(lines)}"
        sections += [{"heading": heading, "faction": faction, "lines": lines}] * bool(lines)
    return sections
