"""What a click does, why one is refused, and an agent's choice as advice."""

from tkenv.errors import IllegalActionError
from tkenv.games.munich_war.grid import hex_index
from tkenv.games.munich_war.rules.stacking import has_other_nation
from tkenv.games.munich_war.rules.terms import ALPINE, Terrain
from tkenv.games.munich_war.rules.territory import is_barred, is_neutral, is_open_to
from tkenv.games.munich_war.ui.controls import attackers, is_marching, marchers, steer
from tkenv.games.munich_war.view import MunichWarView
from tkenv.play.agents import Agent
from tkenv.play.game import Game
from tkenv.ui.presenter import Gesture, Json, Response, Selection

NOTHING = Selection()


def _play(game: Game, **picked: str | None) -> bool:
    try:
        game.step(game.view().find_action(None, **picked))
    except IllegalActionError:
        return False
    return True


def _why_not(view: MunichWarView, name: str, number: str) -> str:
    rules, state = view._rules, view._state
    board, unit, hex_, side = rules.board, rules.names.counter(name), hex_index(number), state.phasing
    site, model = board.hexes[hex_], board.prints[unit]
    closed = not is_open_to(board, state, model.nation, hex_, True)
    steep = site.terrain == Terrain.MOUNTAIN and model.gait != ALPINE and not site.rail
    reasons = {
        "Land units cross the sea only by naval transport (18.2).": site.terrain == Terrain.SEA,
        "That country is neutral, and this unit may not invade it (5.5).": closed and is_neutral(board, state, hex_),
        "Poland's allies and its army keep out of each other's land (23.5).": closed,
        "Enemy units are there; attack them in the Combat Phase (8.2).": is_barred(state, side, hex_),
        "Units of two nations may not end a move together (8.2).": has_other_nation(board, state, hex_, model.nation),
        "Only alpine units enter mountains, except along a railway (19).": steep,
    }
    far = f"{name} cannot get there in this phase: it is too far, or enemy zones of control stop it (8.1, 10.3)."
    return next((reason for reason, holds in reasons.items() if holds), far)


def _march(game: Game, view: MunichWarView, selection: Selection, gesture: Gesture) -> Response:
    able, (kind, _, value) = marchers(view), (gesture.button or "").partition(":")
    if kind == "end":
        while game.view().phase == view.phase and game.view().decision_kind == "move":
            _play(game, option="stay")
        return Response(NOTHING)
    if kind == "pick" and value in able:
        return Response(Selection(pieces=(value,)))
    name = next((each for each in selection.pieces if each in able), None)
    if name and not gesture.add:
        picked = {"option": value} if kind == "option" else {"hex": gesture.hex}
        if steer(trial := game.clone(), name) and _play(trial, **picked):
            steer(game, name)
            _play(game, **picked)
            return Response(NOTHING)
    here = [unit.name for unit in view.units() if unit.place == gesture.hex and unit.name in able]
    if here:
        return Response(Selection(pieces=(gesture.piece if gesture.piece in here else here[-1] or "",)))
    if name and gesture.hex in view._rules.names.hexes:
        return Response(selection, _why_not(view, name, gesture.hex or ""))
    return Response(Selection(pieces=tuple(filter(None, [gesture.piece]))))


def _attack(game: Game, view: MunichWarView, selection: Selection, gesture: Gesture) -> Response | None:
    targets = {view.action(number).hex for number in view.legal_actions()} - {None}
    if gesture.hex in targets:
        return Response(Selection(hex=gesture.hex))
    if selection.hex not in targets:
        return None
    able, chosen = attackers(view, selection)
    if gesture.button == "attack":
        _play(game, hex=selection.hex)
        for name in chosen:
            if game.view().decision_kind == "choose attackers" and not _play(game, unit=name):
                _play(game, option="everything")  # it is the last that could
        if game.view().decision_kind == "choose attackers":
            _play(game, option="done")
        return Response(NOTHING)
    if (toggled := gesture.piece or (gesture.button or "").removeprefix("toggle:")) not in able:
        return None
    if chosen == [toggled]:
        return Response(selection, "An attack needs at least one unit (11).")
    pieces = [name for name in chosen if name != toggled] if toggled in chosen else [*chosen, toggled]
    return Response(Selection(pieces=tuple(pieces), hex=selection.hex))


def respond(game: Game, view: MunichWarView, selection: Selection, gesture: Gesture, playing: bool) -> Response:
    inspected = Selection(pieces=tuple(filter(None, [gesture.piece])))
    if gesture.clear or gesture.button == "clear":
        return Response(NOTHING)
    if not playing:
        return Response(inspected)
    if is_marching(view):
        return _march(game, view, selection, gesture)
    if view.decision_kind == "attack" and (response := _attack(game, view, selection, gesture)):
        return response
    kind, _, value = (gesture.button or "").partition(":")
    picks = [{kind: value}] if kind in ("option", "unit") else [{"unit": gesture.piece}, {"hex": gesture.hex}]
    if any(_play(game, **picked) for picked in picks):
        return Response(NOTHING)
    return Response(inspected, None if gesture.piece else f"That is not on offer. {view.prompt}.")


def hint(game: Game, agent: Agent) -> tuple[Json, Selection]:
    """Looks past the units that the agent would leave where they are."""
    trial = game.view().sample_game(0)
    start = view = trial.view()
    assert isinstance(start, MunichWarView)
    while True:
        assert isinstance(view, MunichWarView)
        action = view.action(number := agent.act(view))
        if not is_marching(start) or not (
            view.decision_kind == "choose unit" or action.option in ("stay", "another unit")
        ):
            break
        trial.step(number)
        view = trial.view()
        if view.phase != start.phase or view.decision_kind not in ("move", "choose unit"):
            return {"text": "Leave the remaining units where they are.", "hex": None, "pieces": []}, NOTHING
    pieces = [
        name for name in (action.unit or view.subject,) if name and any(unit.name == name for unit in view.units())
    ]
    shown = Selection(hex=action.hex) if view.decision_kind == "attack" else Selection(pieces=tuple(pieces))
    about = f"{view.subject}: " if action.option and view.subject else ""
    return {"text": f"{about}{view.describe(number)}.", "hex": action.hex, "pieces": pieces}, shown
