"""The controls of every decision but a move or a declaration of attacks, and what a click on the map means in it."""

from collections import defaultdict

from tkenv.play.game import Game
from tkenv.ui import Gesture, Json, Response, Selection
from tkenv.ui.narrator import locate
from tkenv.ui.orders import try_pick
from tkenv.ui.protocol import NOTHING, button, target

from ..rules.events import with_article
from ..view.odds import Odds
from ..view.questions import SupremeView
from . import economy, services
from .labels import battle_hex, label
from .odds import column, shown_odds
from .orders import likeness
from .refusals import why_not_offered
from .words import capital

MOST_BUTTONS = 8  # more hexes, land units or stacks than this are picked on the map
OPEN = "open:"  # begins the id of a button that opens a stack
IN_BATTLE = ("support", "give ground", "lose step", "retreat", "advance")
_AMONG_BATTLES = ("next battle", "air target", "next dogfight")
_ORDER_ONLY = ("next battle", "next front", "next dogfight", "next sea", "homecoming")  # Enter takes the first
_SPENDING = ("purchase", "research", "diplomacy", "pressure", "declare war", "aid")
_HARMLESS = {
    "set up": "by default",
    **dict.fromkeys(("purchase", "research", "combine", "arrange", "diplomacy", "declare war", "annex"), "done"),
    **dict.fromkeys(("bombing", "shipping", "airdrop", "transfer", "strategic move", "move factory"), "done"),
}
_HOW = {
    "shipping": "To invade, send a corps from a port that has a fleet.",
    "strategic move": "Click a highlighted counter.",
    "patrol": "Click a ship, and then its Sea Zone. They all go home at the end of the turn.",
    "commit air": "The sides take turns, and each sees only where the other's counters go.",
    "combine": "This is how armies and HQs are raised.",
    "advance": "Click the highlighted hex.",
}


def offer(view: SupremeView, selection: Selection) -> Json:
    kind, names = view.decision_kind or "", view._rules.names
    hexes, buttons, stacks = _hexes(view), list[Json](), _stacks(view)
    listed = [name for stack in stacks.values() for name in stack]
    few = len(listed) <= MOST_BUTTONS or not any(view.unit(name).is_land for name in listed)
    for number in view.legal_actions():
        action = view.action(number)
        id_, unit = f"{action.kind}:{getattr(action, action.kind)}", view.unit(action.unit) if action.unit else None
        if unit and action.unit:
            if few or unit.at == selection.hex or unit.at not in stacks:
                buttons.append(button(id_, label(view, number), (action.unit, unit.face)))
        elif action.hex:
            words = view.describe(number).replace(names.describe(action.hex), locate(view._rules, action.hex))
            if len(hexes) <= MOST_BUTTONS or kind in _ORDER_ONLY:
                mark = hexes[action.hex]["label"]
                buttons.append(button(id_, f"{words} ({mark})" if mark else words))
        else:
            buttons.append(button(id_, label(view, number), primary=_HARMLESS.get(kind, "") == action.option))
    buttons += [] if few else _openers(view, [*stacks], selection.hex)
    if kind in _ORDER_ONLY:
        buttons[0]["primary"] = True
    if kind == "advance":
        buttons[:0] = [button("advance all", "Advance all"), button("advance none", "Advance none")]
    offered = {likeness(view, name) for name in listed}
    pieces = [name for name, each in view._named.items() if each.at in stacks and likeness(view, name) in offered]
    odds = _odds(view, selection)
    return {
        "prompt": " ".join(filter(None, (_prompt(view), _HOW.get(kind)))),
        "hexes": hexes,
        "pieces": pieces,
        "buttons": buttons,
        "odds": odds and shown_odds(view, odds),
        "sheet": _sheet(view),
        **_focus(view, [*hexes, *stacks]),
        **({"focus": selection.hex} if selection.hex in stacks else {}),
    }


def _prompt(view: SupremeView) -> str:
    power = view.acting_nation or ""
    return (
        capital(with_article(power)) + view.prompt.removeprefix(power) if view.prompt.startswith(power) else view.prompt
    )


def _openers(view: SupremeView, places: list[str], opened: str | None) -> list[Json]:
    """A button for each stack, or if there are many, for the next."""
    if len(places) > MOST_BUTTONS:
        following = places[(places.index(opened) + 1) % len(places)] if opened in places else places[0]
        return [button(OPEN + following, f"Next of {len(places)} stacks")]
    return [button(OPEN + place, f"{capital(locate(view._rules, place))}...") for place in places if place != opened]


def _stacks(view: SupremeView) -> dict[str, list[str]]:
    """The counters on offer that are drawn on the map, by place."""
    found: dict[str, list[str]] = defaultdict(list)
    for name in filter(None, (view.action(number).unit for number in view.legal_actions())):
        if (at := view.unit(name).at) in view._rules.names.pickable.numbers:
            found[at].append(name)
    return dict(found)


def _hexes(view: SupremeView) -> Json:
    """A Sea Zone is picked by its box."""
    found, kind, subject = {}, view.decision_kind, view.subject
    for number in view.legal_actions():
        action, tip = view.action(number), f"{view.describe(number)}."
        if action.hex and kind in _AMONG_BATTLES:
            found[action.hex] = target(tip, "attack", column(view.odds(action.hex)))
        elif action.hex and kind in ("beach", "drop zone", "bombing"):
            held = any(each.is_land and each.faction != view.faction for each in view.units(action.hex))
            found[action.hex] = target(tip + " It is held." * held, "attack" if held or kind == "bombing" else "go")
        elif action.hex:
            cut_off = subject and kind in ("advance", "destination") and not view.is_supplied(subject, action.hex)
            found[action.hex] = target(tip, risks=["Out of supply there (7.0)."] * bool(cut_off))
        elif action.zone and action.zone in view._rules.spec.map.boxes:
            found[action.zone] = target(tip)
    return found


def _odds(view: SupremeView, selection: Selection) -> Odds | None:
    if view.decision_kind == "support":
        return view.odds(battle_hex(view))
    if view.decision_kind == "next battle":
        return view.odds(view.action(view.legal_actions()[0]).hex or "")
    return view.odds(selection.hex) if selection.hex and selection.hex in view.battles() else None


def _sheet(view: SupremeView) -> list[Json]:
    kind, power = view.decision_kind, view.acting_nation
    if kind in services.IN_THE_AIR or kind in services.AT_SEA:
        return [services.navies(view) if kind in services.AT_SEA else services.air_forces(view)]
    if kind == "strategic move":
        ours = [each for each in economy.purses(view) if each.faction == view.faction]
        facts = [(each.name, f"{each.strategic_moves} left, {each.treasury} MSP") for each in ours]
        return [{"heading": "Strategic Moves", "facts": facts}]
    if kind not in _SPENDING or power is None:
        return []
    purse = economy.purse(view, power)
    if kind == "purchase":
        return [purse | {"text": "Technology comes next, from the same treasury."}, economy.research(view, power, True)]
    if kind == "research":
        return [purse, economy.effects(folded=False)]
    return [purse, economy.chart(view)] if kind == "diplomacy" else [purse]


def _focus(view: SupremeView, places: list[str]) -> Json:
    """What the decision is about. The map stays where it is while the choices are spread over it."""
    drawn, subject = view._rules.names.pickable.numbers, view._named.get(view.subject or "")
    found: Json = {"selection": Selection(pieces=(subject.name or "",)).model_dump()} if subject else {}
    if view.decision_kind in IN_BATTLE and view._state.num_attacks:
        return found | {"focus": battle_hex(view)}
    near = view.decision_kind in (*_ORDER_ONLY, "place", "berth", "air target") or len(places) == 1
    if near and places:
        return found | {"focus": places[0]}
    return found | {"focus": subject.at} if subject and subject.at in drawn else found


def click(game: Game, view: SupremeView, gesture: Gesture) -> Response:
    """A stack that holds several choices is opened, unless one of its counters was picked out."""
    place, piece = gesture.hex or "", gesture.piece
    if try_pick(game, "hex", place) or try_pick(game, "zone", place):
        return Response(NOTHING)
    stack = _stacks(view).get(place, [])
    alike = [name for name in stack if piece and likeness(view, name) == likeness(view, piece)]
    side_by_side = place in view._rules.spec.map.boxes
    if picked := stack if len(stack) == 1 else alike * (gesture.add or side_by_side):
        try_pick(game, "unit", picked[0])
        return Response(NOTHING)
    if stack or place in view.battles():
        return Response(Selection(pieces=tuple(stack), hex=place))
    ours = piece is None or (view.unit(piece).faction == view.faction and _stacks(view))
    return Response(Selection(pieces=(piece,) if piece else ()), why_not_offered(view) if ours else None)
