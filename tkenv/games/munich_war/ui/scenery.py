"""What is drawn of a position besides its pieces: the status, objectives, overlays and displays."""

from tkenv.engine.words import word
from tkenv.games.munich_war.grid import hex_name
from tkenv.games.munich_war.pack.names import TURN_NAMES
from tkenv.games.munich_war.rules.pieces import is_land
from tkenv.games.munich_war.rules.politics import is_enemy_land
from tkenv.games.munich_war.rules.supply import is_supplied
from tkenv.games.munich_war.rules.terms import AXIS, FACTION_NAMES, Segment
from tkenv.games.munich_war.rules.territory import controller, is_neutral
from tkenv.games.munich_war.rules.victory import OBJECTIVE_POINTS
from tkenv.games.munich_war.ruleset import MunichWar
from tkenv.games.munich_war.ui.chart import visible_units
from tkenv.games.munich_war.view import MunichWarView
from tkenv.games.munich_war.words import SIDES
from tkenv.jit.records import NONE
from tkenv.render.svg import territory_svg
from tkenv.ui.drawing import nation_colours, overlay
from tkenv.ui.presenter import Json

_STORMS = "Half of the air units stay down; supply lines and pursuit are a hex shorter; Russia is mud (20)."
_ENEMY_ZOC = "#d55e00"
_TRAYS = (
    "available",
    "utilized",
    "reinforcements",
    "turn track",
    "off the east edge",
    "aside",
    "eliminated",
    "surrendered",
)


def goals(rules: MunichWar) -> list[str]:
    spec = rules.spec
    later = [f"{', '.join(countries)} for {SIDES[side]}" for side, countries in spec.intervention if countries]
    return [
        f"The Axis ({', '.join(spec.axis)}) wins with at least 11 victory points more than the Allies "
        f"({', '.join(spec.allied)}) after {spec.turns} turns, or if all its enemies surrender (22).",
        "Points are for being the last to occupy an enemy's capital or mobilization center, as badged; 2 for each "
        "enemy Reich Strategic Objective, ringed in black, that German units occupy; 2 for each enemy air unit and "
        "1 for each mechanized corps or army that is lost.",
        "A country may surrender once the enemy controls its capital and all its centers (21).",
        *([f"An Intervention event brings in {', and '.join(later)} (5.3)."] if later else []),
    ]


def status(view: MunichWarView) -> Json:
    state, points = view._state, view.victory_points
    shown = sorted(
        {Segment(state.segment), *(each for each in Segment if each not in (Segment.SET_UP, Segment.AIR_RETURN))}
    )
    tally = f"Axis {points['axis']} points, Allies {points['allied']}"
    return {
        "turn": view.turn,
        "turn_number": state.turn + 1,
        "turns": view.info.turns,
        "weather": "Storms" if view.storms else "Good",
        "weather_note": _STORMS if view.storms else "No effect. Storms can set in from November (20).",
        "phasing": view.phasing,
        "sequence": [{"label": word(each).capitalize(), "current": each == state.segment} for each in shown],
        "score": view.score,
        "score_note": tally if view.is_over else f"Axis {points['axis']}, Allies {points['allied']} if it ended now",
        "facts": [("Axis needs", "A lead of 11")],
        "result": f"{view.victory_level}. {tally}." if view.is_over else None,
    }


def _objectives(view: MunichWarView) -> list[Json]:
    board, state, found = view._rules.board, view._state, []
    for hex_ in board.sites[: board.num_sites]:
        site, holder = board.hexes[hex_], state.cells[hex_].holder
        prized = site.objective and is_enemy_land(board, state, AXIS, hex_)
        if (site.points or prized) and not is_neutral(board, state, hex_):
            taker = SIDES[FACTION_NAMES[1 - state.countries[site.country].side]]
            notes = [f"{site.points} to {taker} if last to occupy it"] * bool(site.points)
            notes += [f"{OBJECTIVE_POINTS} to the Axis while German units occupy it"] * prized
            label = str(OBJECTIVE_POINTS if prized else site.points)
            found.append(
                {"hex": hex_name(hex_), "label": label, "holder": FACTION_NAMES[holder], "note": ", or ".join(notes)}
            )
    return found


def _flags(view: MunichWarView) -> Json:
    rules, state, flags = view._rules, view._state, {}
    for unit in view.units():
        if unit.name and unit.faction == view.faction == view.status(unit.nation):
            number = rules.names.counter(unit.name)
            cut_off = is_land(rules.board, number) and not is_supplied(rules.board, state, rules.scratch, number)
            flags[unit.name] = ["unsupplied"] * cut_off + ["done"] * state.counters[number].acted
    return {name: marks for name, marks in flags.items() if marks}


def _trays(view: MunichWarView, public: bool) -> list[Json]:
    rules, trays = view._rules, []
    units = [unit for unit in visible_units(view, public) if unit.name]
    for faction in view.factions:
        for display in _TRAYS:
            pieces = []
            for unit in (each for each in units if (each.faction, each.place) == (faction, display)):
                due = view._state.counters[rules.names.counter(unit.name or "")].due
                when = f"Due in {TURN_NAMES[due]}" if due < view.info.turns else "Too late for the war"
                pieces.append(
                    {"name": unit.name, "face": int(bool(unit.reduced)), "note": when if due else unit.nation}
                )
            if pieces:
                trays.append(
                    {
                        "label": f"{faction.title()}: {display}",
                        "faction": faction,
                        "count": len(pieces),
                        "pieces": pieces,
                    }
                )
    return trays


class Painter:
    def __init__(self, rules: MunichWar) -> None:
        self._rules, self._last_territory = rules, (list[str](), "")

    def scenery(self, view: MunichWarView, public: bool) -> Json:
        rules, state = self._rules, view._state
        stances = {name: view.status(name) for name in rules.names.countries[1:]}
        if (last := self._last_territory)[0] != list(stances.values()):
            last = self._last_territory = list(stances.values()), territory_svg(rules.scene(state))
        colours = [rules.art.faction_colour(name) for name in FACTION_NAMES]
        sides = {hex_: controller(state, hex_) for hex_ in rules.art.land_hexes}
        control = {hex_name(hex_): colours[side] for hex_, side in sides.items() if side != NONE}
        enemy = 1 - FACTION_NAMES.index(view.faction)
        zones = {hex_name(hex_): _ENEMY_ZOC for hex_ in sides if state.cells[hex_].zones[enemy]}
        palette: dict[str, str] = {}
        for nation, stance in enumerate(stances.values(), 1):
            palette |= nation_colours(nation, rules.art.faction_colour(stance))
        return {
            "status": status(view),
            "territory": last[1],
            "objectives": _objectives(view),
            "overlays": [
                overlay("zoc", "Zones of control", {_ENEMY_ZOC: "Enemy zone of control"}, zones),
                overlay("control", "Control", dict(zip(colours, map(str.title, FACTION_NAMES), strict=True)), control),
            ],
            "flags": {} if public else _flags(view),
            "trays": _trays(view, public),
            "palette": palette,
            "notes": {name: f"{name}: {stance.title()}" for name, stance in stances.items()},
            "tokens": [],
            "arrows": [],
            "panels": [],
        }
