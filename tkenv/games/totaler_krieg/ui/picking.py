"""The controls and clicks of any decision but movement and the choice of a target, from its actions alone."""

from tkenv.engine.actions import Action
from tkenv.jit.records import NONE
from tkenv.play.game import Game
from tkenv.render import geometry
from tkenv.ui import Json, Response, Selection
from tkenv.ui.orders import try_pick
from tkenv.ui.protocol import NOTHING, button, target

from ..politics.deployment import waiting_counters
from ..rules.attacks import support_of
from ..rules.numbering import NUM_HEXES
from ..rules.terms import Mode, Role, Step
from . import deck, diplomacy, landings, refusals
from .assault import odds
from .layout import is_drawn, seat_of
from .records import ViewRecords
from .trays import tray_of

_MOST_BUTTONS = 8  # beyond this, units and boxes that are drawn on the map are picked there
# Enter presses the primary button. "Done" is that only where it leaves things as they are and gives nothing up.
_HARMLESS_STEPS = (Step.COMBINE, Step.CONVERT, Step.REDUCE, Step.DETACH, Step.RAID)
HARMLESS_QUESTIONS = ("consider war", "reduce truces", "remove partisan base", "review lend lease")


def area_at(now: ViewRecords, place: int | None) -> int | None:
    """The country or land on offer that a hex belongs to."""
    offered = {now.names.area_numbers[action.country] for action in now.offered if action.country}
    return None if place is None or place >= NUM_HEXES else diplomacy.area_picked(now, place, offered)


def _regions(now: ViewRecords, chosen: int | None) -> list[Json]:
    offered = {
        now.names.area_numbers[action.country]: number for action, number in now.offered.items() if action.country
    }
    parts: dict[int, list[int]] = {}
    for land, hexes in enumerate(now.rules.gazetteer.hexes if offered else ()):
        if hexes and (area := diplomacy.area_picked(now, hexes[0], set(offered))) is not None:
            parts.setdefault(area, []).append(land)
    return [
        {
            "areas": [now.names.areas[land] for land in lands],
            "outline": geometry.straight(
                geometry.outline(
                    now.rules.art.grid, [hex_ for land in lands for hex_ in now.rules.gazetteer.hexes[land]]
                )
            ),
            "tone": "chosen" if area == chosen else "go",
            "tip": f"{now.view.describe(offered[area])}.",
        }
        for area, lands in parts.items()
    ]


def _buttons(now: ViewRecords, chosen: int | None) -> list[Json]:
    view, buttons = now.view, []
    units = sum(action.unit is not None for action in now.offered)
    places = [action.hex for action in now.offered if action.hex]
    harmless = now.step in _HARMLESS_STEPS or view.question in HARMLESS_QUESTIONS
    default = Action("option", option="done") if harmless else None
    if chosen is not None:
        default = Action("country", country=now.names.areas[chosen])
    for action, number in now.offered.items():
        if action.hex:
            named = action.hex not in now.names.hexes or (view.question and len(places) <= _MOST_BUTTONS)
            if named:
                buttons.append(button(f"hex:{action.hex}", view.describe(number)))
        elif action.unit:
            unit = now.names.counter(action.unit)
            if now.place(unit) >= NUM_HEXES or units <= _MOST_BUTTONS:
                buttons.append(
                    button(f"unit:{action.unit}", view.describe(number), (action.unit, now.state.counters[unit].face))
                )
        elif action.option == "elsewhere" and places:  # a click finds those hexes without it
            if now.board.political and now.step != Step.PLACE_MARKER:
                buttons.append(button("option:elsewhere", "Show every legal place"))
        elif not action.card:
            picked = f"{action.kind}:{action.option or action.country}"
            buttons.append(button(picked, view.describe(number), primary=action == default))
    return buttons


def _focus(now: ViewRecords) -> str | None:
    """The hex that the decision is about."""
    place = next((place for place in (now.frame.place, now.state.battle.target) if is_drawn(place)), None)
    return None if place is None else now.names.places[place]


def _country_in_question(now: ViewRecords) -> str | None:
    area = next((area for area in (now.frame.land, now.frame.country) if area > 0), None)
    return seat_of(now.rules, area) if area else None


def picking(now: ViewRecords, selection: Selection) -> Json:
    view, chosen = now.view, area_at(now, now.place_named(selection.hex))
    hexes = {action.hex: target(view.describe(number)) for action, number in now.offered.items() if action.hex}
    pieces = [action.unit for action in now.offered if now.unit_named(action.unit) is not None]
    regions, focus = _regions(now, chosen), _focus(now)
    how = " Click a highlighted hex." if hexes else " Click it on the map." if len(pieces) > _MOST_BUTTONS else ""
    if regions and not how:
        how = " Click it on the map, or use a button." if chosen is None else " Click it again to confirm."
    first = next((name for name in hexes if name in now.names.hexes), None) if view.question else None
    if now.step == Step.GO_ASHORE and focus:
        hexes[focus] = target("Send every unit ashore here.")
    if focus is not None:
        hexes.setdefault(focus, target("The place in question.", "chosen"))
    found: Json = {
        "prompt": view.prompt + how + _replacements_left(now),
        "hexes": hexes,
        "regions": regions,
        "pieces": pieces,
        "buttons": _buttons(now, chosen),
        "cards": deck.choices(now),
        "focus": focus or first or _country_in_question(now),
    }
    if landings.would_open(now, sea := now.place_named(selection.hex)) and selection.hex in hexes:
        hexes[selection.hex] = target("Click again to send it here.", "chosen")
        found["buttons"] = [button(f"hex:{selection.hex}", "Send it there"), button("clear", "Cancel")]
        found["selection"], found["focus"] = Selection(hex=selection.hex).model_dump(), now.names.places[sea or 0]
    if view.question == "set up unit":
        found["left"] = [tray_of(now, f"{now.names.areas[now.frame.country]} has yet to place", _left_to_set_up(now))]
    if chosen is not None:
        found["selection"] = Selection(hex=selection.hex).model_dump()
    if now.step == Step.DEFENCE_SUPPORT:
        counters = enumerate(now.state.counters[: now.board.num_counters])
        attackers = [unit for unit, each in counters if each.role == Role.ATTACKER and not each.ranged]
        support = support_of(now.board, now.state, Role.ATTACKER)
        return found | {"odds": odds(now, now.state.battle.target, attackers, [support] * (support != NONE))}
    return found


def _left_to_set_up(now: ViewRecords) -> list[int]:
    return waiting_counters(now.rules.europe(now.state), now.frame.country)


def _replacements_left(now: ViewRecords) -> str:
    if now.step != Step.TAKE_REPLACEMENT:
        return ""
    left = [
        f"{steps} {kind} for {name}"
        for name, area in zip(now.names.areas, now.state.areas, strict=False)
        for kind in ("armor", "infantry", "colonial")
        if (steps := getattr(area, kind))
    ]
    return f" Steps left: {', '.join(left + [f'{now.state.minor_steps} for a minor'] * (now.state.minor_steps > 0))}."


def click(game: Game, now: ViewRecords, selection: Selection, place: int, piece: int | None) -> Response:
    name = now.names.places[place]
    units = [
        action.unit for action in now.offered if action.unit and now.place(now.names.counter(action.unit)) == place
    ]
    if now.step == Step.GO_ASHORE and place == now.frame.place:
        if not try_pick(game, "option", "everything"):
            try_pick(game, "unit", next(action.unit for action in now.offered if action.unit))
        return Response(NOTHING)
    if landings.would_open(now, place) and selection.hex != name and Action("hex", hex=name) in now.offered:
        return Response(Selection(hex=name))  # the landing is shown before anything is spent
    if piece is not None and try_pick(game, "unit", now.name(piece)):
        return Response(NOTHING)
    if try_pick(game, "hex", name) or (len(units) == 1 and try_pick(game, "unit", units[0])):
        return Response(NOTHING)
    if units:
        return Response(NOTHING, "Several units there will do: click one of them, or its button.")
    if (area := area_at(now, place)) is not None:  # a country is picked out first, since the deed may be for good
        if area != area_at(now, now.place_named(selection.hex)):
            return Response(Selection(hex=name))
        try_pick(game, "country", now.names.areas[area])
        return Response(NOTHING)
    if Action("option", option="elsewhere") in now.offered:
        trial = game.clone()
        try_pick(trial, "option", "elsewhere")
        if ViewRecords(trial.view()).frame.mode == Mode.ANYWHERE and try_pick(trial, "hex", name):
            try_pick(game, "option", "elsewhere")
            try_pick(game, "hex", name)
            return Response(NOTHING)
    shown = now.stack(place) if piece is None else [piece]
    return Response(Selection(pieces=tuple(map(now.name, shown))), refusals.why_not_pick(now, place))
