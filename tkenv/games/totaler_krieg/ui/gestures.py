"""What a click or a button does: changes the selection, plays some actions, or is refused."""

from tkenv.engine.actions import Action
from tkenv.games.totaler_krieg.rules.terms import Mode, Step
from tkenv.games.totaler_krieg.ui import refusals
from tkenv.games.totaler_krieg.ui.assault import Assault
from tkenv.games.totaler_krieg.ui.picking import area_at
from tkenv.games.totaler_krieg.ui.records import ViewRecords
from tkenv.play.game import Game
from tkenv.ui import Gesture, Response, Selection
from tkenv.ui.presenter import try_pick

_PLAYED = Response(Selection())
_GONE = "That choice is no longer on offer."


def _goes_on(game: Game, start: ViewRecords) -> ViewRecords | None:
    """The present moment, if the movement or advance in progress at `start` still is."""
    now = ViewRecords(game.view())
    same = (now.step, now.state.segment, now.state.faction_turn) == (
        start.step,
        start.state.segment,
        start.state.faction_turn,
    )
    return now if same else None


def _march(game: Game, start: ViewRecords, units: list[int], place: int | None) -> Response:
    """Send units to a place, or with None leave them where they are. A unit that pauses on the way stops the rest."""
    for unit in units:
        now = _goes_on(game, start)
        if now is None or unit not in now.marchers or (place is not None and place not in now.reach(unit)):
            continue
        if (
            now.frame.unit != unit
            and try_pick(game, "option", "another unit")
            and game.view().decision_kind == "choose unit"
        ):
            try_pick(game, "unit", now.name(unit))
        if place is None:
            try_pick(game, "option", "stay")
        else:
            try_pick(game, "hex", now.names.places[place])
    return _PLAYED


def _end_march(game: Game, start: ViewRecords) -> Response:
    while _goes_on(game, start):
        try_pick(game, "option", "stay")
    return _PLAYED


def _toggled(units: list[int], unit: int) -> list[int]:
    return [each for each in units if each != unit] if unit in units else [*units, unit]


def _inspect(now: ViewRecords, place: int, piece: int | None) -> Selection:
    return now.selection(now.stack(place) if piece is None else [piece])


def _click_marching(
    game: Game, now: ViewRecords, selection: Selection, place: int, piece: int | None, add: bool
) -> Response:
    units = now.moving(selection)
    if place in now.common_reach(units):
        return _march(game, now, units, place)
    stack = [unit for unit in now.stack(place) if unit in now.marchers]
    together = [unit for unit in units if now.place(unit) == place]
    if piece is not None and piece in stack and add:  # from a whole stack, a click picks one unit out
        return Response(now.selection([piece] if together == stack or not together else _toggled(together, piece)))
    if stack and not (add and piece is not None):
        return Response(now.selection([] if together == stack else stack))
    ours = [unit for unit in now.stack(place) if now.state.counters[unit].faction == now.faction]
    if ours:
        unit = piece if piece is not None and piece in ours else ours[0]
        return Response(now.selection([unit]), refusals.why_unit_stays(now, unit))
    for unit in units:
        if place not in now.reach(unit):
            return Response(selection, refusals.why_not_there(now, unit, place))
    return Response(_inspect(now, place, piece))


def _assault(now: ViewRecords, selection: Selection) -> Assault | None:
    if now.step != Step.ATTACK or selection.hex is None or Action("hex", hex=selection.hex) not in now.offered:
        return None
    return Assault(now, now.names.place(selection.hex), now.selected(selection))


def _attack(game: Game, assault: Assault, selection: Selection) -> Response:
    if problem := assault.problem():
        return Response(selection, problem)
    try_pick(game, "hex", selection.hex)
    for decision, units in (("choose attackers", assault.attackers), ("attack support", assault.support)):
        while game.view().decision_kind == decision:
            if not any(try_pick(game, "unit", assault.now.name(unit)) for unit in units) and not try_pick(
                game, "option", "done"
            ):
                return Response(selection, _GONE)
    return _PLAYED


def _click_attacking(now: ViewRecords, selection: Selection, place: int, piece: int | None) -> Response:
    if Action("hex", hex=now.names.places[place]) in now.offered:
        return Response(now.selection(Assault(now, place).units, place))
    if assault := _assault(now, selection):
        there = [unit for unit in assault.ready + assault.hqs if now.place(unit) == place]
        if there:
            unit = piece if piece is not None and piece in there else there[0]
            return Response(now.selection(_toggled(assault.units, unit), assault.target))
        if now.state.cells[place].ground_faction == now.faction:
            return Response(
                selection, "A unit attacks once in a segment, from an adjacent hex or as an HQ in range (4.2.1)."
            )
    return Response(_inspect(now, place, piece), refusals.why_no_attack(now, place))


def _click_picking(game: Game, now: ViewRecords, selection: Selection, place: int, piece: int | None) -> Response:
    name = now.names.places[place]
    units = [
        action.unit for action in now.offered if action.unit and now.place(now.names.counter(action.unit)) == place
    ]
    if now.step == Step.GO_ASHORE and place == now.frame.place:
        if not try_pick(game, "option", "everything"):
            try_pick(game, "unit", next(action.unit for action in now.offered if action.unit))
        return _PLAYED
    if piece is not None and try_pick(game, "unit", now.name(piece)):
        return _PLAYED
    if try_pick(game, "hex", name) or (len(units) == 1 and try_pick(game, "unit", units[0])):
        return _PLAYED
    if units:
        return Response(Selection(), "Several units there will do: click one of them, or its button.")
    if (area := area_at(now, place)) is not None:  # a country is picked out first, since the deed may be for good
        if area != area_at(now, now.place_named(selection.hex)):
            return Response(Selection(hex=name))
        try_pick(game, "country", now.names.areas[area])
        return _PLAYED
    if Action("option", option="elsewhere") in now.offered:
        trial = game.clone()
        try_pick(trial, "option", "elsewhere")
        if ViewRecords(trial.view()).frame.mode == Mode.ANYWHERE and try_pick(trial, "hex", name):
            try_pick(game, "option", "elsewhere")
            try_pick(game, "hex", name)
            return _PLAYED
    return Response(_inspect(now, place, piece), refusals.why_not_pick(now, place))


def _press(game: Game, now: ViewRecords, selection: Selection, button: str) -> Response:
    kind, _, name = button.partition(":")
    assault, unit = _assault(now, selection), now.unit_named(name)
    if kind == "end" and now.is_marching:
        return _end_march(game, now)
    if kind == "stay" and now.is_marching:
        return _march(game, now, now.moving(selection), None)
    if kind == "attack" and assault:
        return _attack(game, assault, selection)
    if kind == "toggle" and unit is not None:
        chosen = assault.units if assault else now.moving(selection)
        return Response(now.selection(_toggled(chosen, unit), assault.target if assault else None))
    if kind in ("option", "unit", "country", "card", "hex") and try_pick(game, kind, name):
        return _PLAYED
    return Response(selection, _GONE)


def respond(game: Game, now: ViewRecords, selection: Selection, gesture: Gesture, playing: bool) -> Response:
    playing = playing and bool(now.offered)
    if gesture.clear or gesture.button == "clear":
        return Response(Selection())
    if gesture.button is not None:
        return (
            _press(game, now, selection, gesture.button) if playing else Response(selection, "It is not your decision.")
        )
    place, piece = now.place_named(gesture.hex), now.unit_named(gesture.piece)
    if place is None:
        return Response(selection, "There is no such hex.")
    if piece is not None and now.place(piece) != place:
        piece = None
    if not playing:
        return Response(_inspect(now, place, piece))
    if now.is_marching:
        return _click_marching(game, now, selection, place, piece, gesture.add)
    if now.step == Step.ATTACK:
        return _click_attacking(now, selection, place, piece)
    return _click_picking(game, now, selection, place, piece)
