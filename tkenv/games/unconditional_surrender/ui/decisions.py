"""The decisions that are one pick each: their prompts, buttons and odds, and what a click on the map picks."""

from tkenv.engine.actions import Action
from tkenv.engine.agenda import top
from tkenv.engine.words import listed
from tkenv.play.game import Game
from tkenv.render import geometry
from tkenv.ui import Gesture, Json, Response, Selection
from tkenv.ui.narrator import locate
from tkenv.ui.orders import try_pick
from tkenv.ui.protocol import GONE, NOTHING, button, target

from ..rules.lands import COUNTRIES
from ..rules.terms import ATTACKER, DEFENDER, Fight
from ..rules.territory import owner_of
from ..view.prospects import prospect_of, with_commitment
from ..view.questions import SurrenderView
from .attacks import aids, battle_for
from .choices import offered
from .odds import percent, shown_odds
from .picks import AT_SEA
from .seas import head_for, zone_at, zone_place
from .words import fight_words

_WITH_ODDS = ("pledge", "commit", "join assault")
_PRICED = ("replace", "mobilize")


def battle_place(view: SurrenderView) -> str | None:
    place = view._rules.names.places[view._battle.hex] if view._battle else None
    return place if place in view._rules.names.hexes else None


def _country_at(view: SurrenderView, hex_: str | None) -> str | None:
    names = view._rules.names
    return COUNTRIES[owner_of(view._rules.board, view._state, names.hex(hex_ or ""))] if hex_ in names.hexes else None


def _regions(view: SurrenderView, countries: dict[str, int], chosen: str | None) -> list[Json]:
    board, areas, found = view._rules.board, view._rules.name_tables["land"], []
    for country, number in countries.items():
        owned = view._state.countries[COUNTRIES.index(country)].owned
        lands = [area for area in areas if owned >> area & 1]
        spans = [board.regions[area].hexes for area in lands]
        hexes = [hex_ for span in spans for hex_ in board.by_area[span.start : span.stop]]
        outline = geometry.straight(geometry.outline(view._rules.art.grid, hexes))
        tone, tip = "chosen" if country == chosen else "go", f"{view.describe(number)}."
        found += [{"areas": [areas[area] for area in lands], "outline": outline, "tone": tone, "tip": tip}] * bool(
            lands
        )
    return found


def _remark(view: SurrenderView, action: Action) -> str:
    """What a button says after its label."""
    rules, kind, battle = view._rules, view.decision_kind, view._battle
    if action.unit and kind in _PRICED:
        return f", for {rules.board.prints[rules.names.counter(action.unit)].cost}"
    if action.unit and kind == "commit" and battle:
        side = DEFENDER if battle.forces[DEFENDER].faction == view._side else ATTACKER
        aided = with_commitment(rules, battle, side, rules.names.counter(action.unit))
        if aided.forces[ATTACKER].air >= 0 and aided.forces[DEFENDER].air >= 0:
            return ": the air units fight first"
        return f": attack at {percent(prospect_of(rules, view._state, aided))}"
    return ""


def _is_unaided(view: SurrenderView) -> bool:
    forces = view._battle.forces if view._battle else ()
    return all(force.air < 0 and not force.markers for force in forces if force.faction == view._side)


def _odds(view: SurrenderView) -> Json | None:
    rules, place = view._rules, battle_place(view)
    if view.decision_kind in _WITH_ODDS and view._battle:
        prospect = view.prospect()
        title = fight_words(prospect.fight) + (f" at {locate(rules, place)}" if place else "")
        notes = ["The figure at the top is the attacker's chance of winning."]
        for side, force in enumerate(view._battle.forces if view.decision_kind == "pledge" else ()):
            named = [rules.names.counters[each] for each in aids(view, view._battle, side)]
            notes += (
                [f"{'You' if force.faction == view._side else 'The enemy'} may commit {listed(named, 'or')}."]
                if named
                else []
            )
        return shown_odds(rules, prospect, title, notes)
    return None


def _landing_label(view: SurrenderView, hex_: str) -> Json:
    """For a beach, or the hex beyond one."""
    if not view._state.cells[view._rules.names.hex(hex_)].army:
        return target(
            f"{'Move on to' if view.decision_kind == 'go inland' else 'Go ashore at'} {locate(view._rules, hex_)}."
        )
    inland = view.decision_kind == "go inland"
    army = view.subject if inland else view._rules.names.counters[view._state.mission.passenger]
    battle = battle_for(view, Fight.BEACH_ASSAULT if inland else Fight.LANDING, [army or ""], hex_)
    chance = percent(prospect_of(view._rules, view._state, battle))
    return target(f"It is defended. Unaided, {army} has a chance of {chance} to win.", "attack", chance)


def _purses(view: SurrenderView) -> str:
    nations = {view.unit(each.unit).nation for each in offered(view) if each.unit}
    left = {nation: view.country(nation).production for nation in sorted(nations)}
    return ", ".join(f"{nation} {'any amount' if points is None else points}" for nation, points in left.items())


def elaborate(view: SurrenderView, found: Json, selection: Selection) -> Json:
    """Improve on the kit's controls."""
    rules, kind, hexes = view._rules, view.decision_kind, found["hexes"]
    actions = {f"{each.kind}:{getattr(each, each.kind)}": each for each in offered(view)}
    buttons, models = [], set()
    for each in found["buttons"]:
        action = actions[each["id"]]
        if action.unit and kind in ("mobilize", "upgrade"):
            print_ = rules.board.prints[rules.names.counter(action.unit)]
            if (model := (print_.nation, print_.kind, print_.elite, print_.shock, print_.site)) in models:
                continue
            models.add(model)
        if action.zone and (place := zone_place(rules, action.zone)) and place not in hexes:
            hexes[place] = target(f"{each['label']}.", "go", "zone")
        label = "Commit nothing" if action.option and kind == "commit" and _is_unaided(view) else each["label"]
        buttons.append(each | {"label": label + _remark(view, action)})
    if kind == "bomb":
        hexes |= {hex_: target(f"Bomb the factory of {locate(rules, hex_)}.", "attack", "bomb") for hex_ in hexes}
    if kind in ("invade", "go inland"):
        hexes |= {each.hex: _landing_label(view, each.hex) for each in actions.values() if each.hex}
    if kind in ("advance", "lead assault"):
        found["focus"] = place = rules.names.places[top(view._state.agenda).place]
        if kind == "advance" and len(found["pieces"]) == 1:
            hexes[place] = target("Advance into this hex.")
    elif place := battle_place(view):
        found["focus"] = place
        hexes.setdefault(place, target("The combat is here.", "chosen"))
    elif view._state.mission.water and kind in ("intercept", "intercept where", "screen", "press on"):
        found["focus"] = zone_place(rules, rules.names.zones[view._state.mission.water])
    if kind in _PRICED:
        found["prompt"] += f" Production left: {_purses(view)}."
    if countries := {each.country: view.find_action(each) for each in actions.values() if each.country}:
        chosen = _country_at(view, selection.hex)
        found["regions"] = _regions(view, countries, chosen)
        found["prompt"] += " Click a country, or its button."
        if chosen in countries:
            label = view.describe(countries[chosen or ""])
            buttons = [button(f"country:{chosen}", label, primary=True), button("clear", "Cancel")]
    if kind in AT_SEA and selection.hex in rules.names.pickable.numbers:
        found["selection"] = selection.model_dump()
        found["prompt"] += f" It is bound for {locate(rules, selection.hex or '')}."
    return found | {"buttons": buttons, "odds": _odds(view)}


def answer(game: Game, view: SurrenderView, selection: Selection, gesture: Gesture) -> Response:
    hex_, actions = gesture.hex or "", offered(view)
    if gesture.button:
        kind, _, name = gesture.button.partition(":")
        if not try_pick(game, kind, name):
            return Response(selection, GONE)
    elif not _click(game, view, hex_, gesture.piece):
        if (country := _country_at(view, hex_)) and any(each.country == country for each in actions):
            return Response(Selection(hex=hex_))
        shown = Selection(pieces=(gesture.piece,) if gesture.piece else ())
        is_looking = gesture.piece or hex_ == battle_place(view)
        return Response(shown, None if is_looking else f"That is not on offer. {view.prompt.rstrip('.')}.")
    goal = (
        selection.hex if view.decision_kind in AT_SEA and selection.hex in view._rules.names.pickable.numbers else None
    )
    if goal and game.to_move == view.faction and not gesture.hex:
        head_for(game, goal)
    return Response(Selection(hex=goal) if game.view().decision_kind in AT_SEA else NOTHING)


def _click(game: Game, view: SurrenderView, hex_: str, piece: str | None) -> bool:
    """The piece, the hex, the only unit on offer there, or the water."""
    units = [each.unit for each in offered(view) if each.unit]
    there = [unit for unit in units if view.unit(unit).place == hex_]
    if view.decision_kind == "advance" and hex_ == view._rules.names.places[top(view._state.agenda).place]:
        there = units
    if try_pick(game, "unit", piece) or try_pick(game, "hex", hex_):
        return True
    if len(there) == 1:
        return try_pick(game, "unit", there[0])
    return try_pick(game, "zone", hex_ if hex_ not in view._rules.names.hexes else zone_at(view._rules, hex_))
