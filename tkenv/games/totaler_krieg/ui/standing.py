"""How the score adds up."""

from tkenv.jit.records import NONE
from tkenv.ui import Json
from tkenv.ui.protocol import entry

from ..rules.geography import controller
from ..rules.terms import AXIS, FACTION_NAMES
from ..rules.victory import strategic_value, vp_box
from .layout import seat_of
from .records import ViewRecords


def standing(now: ViewRecords) -> list[Json]:
    return _by_track(now) if now.board.uses_vp_track else _by_objectives(now)


def _by_objectives(now: ViewRecords) -> list[Json]:
    board, state, names = now.board, now.state, now.names
    earned, held, open_, missed = "Earned", "Counted while the Axis holds them", "Still to be won", "Missed"
    goals: dict[str, list[tuple[int, Json]]] = {earned: [], held: [], open_: [], missed: []}
    for index, goal in enumerate(board.objectives[: board.num_objectives]):
        judged, number = state.over or goal.turn < state.turn, names.places[goal.target]
        won = state.objectives_won[index] if goal.turn < state.turn else controller(board, state, goal.target) == AXIS
        line = entry(f"{names.in_sentence(number)}: {goal.points}", f"at the end of {names.turns[goal.turn]}", number)
        goals[(earned if won else missed) if judged else held if won else open_].append((goal.points, line))
    for goal in board.conquests[: board.num_conquests]:
        won, judged = NONE < state.areas[goal.target].fell <= goal.turn, state.over or goal.turn < state.turn
        label, seat = f"{names.areas[goal.target]}: {goal.points}", seat_of(now.rules, goal.target)
        line = entry(label, f"conquered by {names.turns[goal.turn]}", seat)
        goals[earned if won else missed if judged else open_].append((goal.points, line))
    totals = {heading: sum(points for points, _ in each) for heading, each in goals.items()}
    facts = [("Axis points earned", totals[earned]), ("More if it holds what it has", totals[held])]
    facts = facts[: 1 if state.over else 2]
    sums = [*((label, str(points)) for label, points in facts), ("It needs more than", f"{board.par:g}")]
    return [
        {"heading": "The count", "facts": [*sums, ("Its margin", f"{now.view.score:+g}")]},
        *(
            {"heading": f"{name}: {totals[name]}", "lines": [line for _, line in of]}
            for name, of in goals.items()
            if of
        ),
    ]


def _by_track(now: ViewRecords) -> list[Json]:
    board, state, names, displays = now.board, now.state, now.names, now.state.displays
    value = strategic_value(board, state, True)
    facts = [
        ("Strategic Value, if it ended now", f"{value:+d}"),
        ("Axis VPs for that value", f"{vp_box(state, value):+d}"),
        ("Earned for good: No Retreat", f"{max(displays.no_retreat, 0):+d}"),
        *[("Earned for good: bonuses", f"{displays.bonus_vp:+d}")] * bool(displays.bonus_vp),
        *[("This scenario counts from", f"{board.par:+g}")] * bool(board.par),
        ("A tie goes to the Axis", "+0.5"),
        ("Automatic Victory" if displays.verdict else "Its margin", f"{now.view.score:+g}"),
    ]
    taken: dict[bool, list[Json]] = {True: [], False: []}
    for hex_ in board.strategic.hexes[: board.strategic.count]:
        holder, number = controller(board, state, hex_), names.places[hex_]
        if holder != NONE and (holder == AXIS) != (board.hexes[hex_].strategic == AXIS):
            taken[holder == AXIS].append(entry(names.in_sentence(number), FACTION_NAMES[holder].title(), number))
    headings = {True: "Allied Strategic Hexes in Axis hands", False: "Axis Strategic Hexes in Allied hands"}
    return [
        {"heading": "The count", "facts": facts},
        *({"heading": f"{headings[axis]}: {len(lines)}", "lines": lines} for axis, lines in taken.items()),
    ]
