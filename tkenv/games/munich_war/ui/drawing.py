"""What is drawn beyond the kit's defaults: the goals, objectives, overlays and hidden counters."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tkenv.engine.ruleset import Counter
from tkenv.files import read_toml
from tkenv.jit.records import NONE
from tkenv.render import Piece
from tkenv.ui import Json, Presenter
from tkenv.ui.narrator import KnownStacks
from tkenv.ui.protocol import entry, nation_colours, overlay

from ..pack.ruleset import TERROR_MARKER, MunichWar
from ..pack.scenario_spec import DATA
from ..rules.events import TERROR
from ..rules.numbering import UNUSED
from ..rules.pieces import is_land, is_mobile, movement_of
from ..rules.politics import is_enemy_land
from ..rules.state import State
from ..rules.supply import is_supplied
from ..rules.terms import AXIS, FACTION_NAMES, SIDES, TURN_NAMES, Kind, Segment
from ..rules.territory import controller, is_neutral
from ..rules.tracing import can_trace
from ..rules.victory import OBJECTIVE_POINTS, points_at

_STORMS = "Half of the air units stay down; supply lines and pursuit are a hex shorter; Russia is mud (20)."
_ENEMY_ZOC, _CUT_OFF, _STORM, _MUD = "#d55e00", "#8f1d5a", "#56608f", "#7a4f21"
_CITIES = {"city": "city", "centre": "mobilization center", "capital": "capital"}
_TRAYS = ["available", "utilized", "reinforcements", "turn track", "off the east edge", "aside", "eliminated"]


class MunichWarDrawing(Presenter):
    rules: MunichWar
    markers = {"Terror marker (16.8.2)": TERROR_MARKER}  # noqa: RUF012 (never changed)
    hides_counters = "lies under another and may not be examined (15)"
    minor_segments = Segment.SET_UP, Segment.AIR_RETURN

    def __init__(self, rules: MunichWar) -> None:
        super().__init__(rules)
        self.stacked = {name for unit, name in enumerate(self.names.counters) if rules.faces[unit][0].steps}
        spec = rules.spec
        later = [f"{', '.join(countries)} for {SIDES[side]}" for side, countries in spec.intervention if countries]
        self.goals = [
            f"The Axis ({', '.join(spec.axis)}) wins with at least 11 victory points more than the "
            f"Allies ({', '.join(spec.allied)}) after {spec.turns} turns, or if all its enemies surrender (22).",
            "Points are for being the last to occupy an enemy's capital or mobilization center, as badged; 2 for "
            "each enemy Reich Strategic Objective, ringed in black, that German units occupy; 2 for each enemy air "
            "unit and 1 for each mechanized corps or army that is lost.",
            "A country may surrender once the enemy controls its capital and all its centers (21).",
            *([f"An Intervention event brings in {', and '.join(later)} (5.3)."] if later else []),
        ]

    def describe_face(self, unit: int, piece: Piece) -> tuple[str, int]:
        model, kind = self.rules.names.models[unit], self.rules.board.prints[unit].kind
        values, mobile = model.values if piece is self.rules.faces[unit][0] else model.back or "", kind == Kind.MOBILE
        rank = 900 if kind > Kind.ANTI_AIRCRAFT else 1 + 100 * mobile + model.factors(values)[0]
        return f"{piece.name}: {values} {model.type}{f' {model.size}' * mobile} ({piece.nation})", rank

    def describe_hex(self, spec: Any) -> Iterable[str]:
        marks = {"port": spec.port, "entrenchment": spec.entrenchment, "fortification site": spec.fort}
        marks |= {"Reich Strategic Objective": spec.objective, "railway to the east": spec.rail_exit}
        return filter(None, [spec.terrain, _CITIES.get(spec.city), *filter(marks.get, marks), *spec.seas])

    def theatre(self) -> list[int]:
        cells = self.rules.opening(0).cells
        return [hex_ for hex_ in self.rules.art.land_hexes if cells[hex_].side in (0, 1)]

    def displays(self) -> Sequence[str]:
        return [*_TRAYS, "surrendered"]

    def note_in_tray(self, view: Any, counter: Counter) -> str:
        due = view._state.counters[self.names.counter(counter.name or "")].due
        when = f"Due in {TURN_NAMES[due]}" if due < view.info.turns else "Too late for the war"
        return when if due else counter.nation

    def position(self, view: Any, public: bool = False) -> Json:
        sites = self.rules.board.sites[: self.rules.board.num_sites]
        ruins = [self.names.places[hex_] for hex_ in sites if view._state.cells[hex_].terror]
        return super().position(view, public) | {f"{TERROR}@{number}": {"hex": number, "face": 0} for number in ruins}

    def status(self, view: Any) -> Json:
        axis, allied = view.victory_points.values()
        tally = f"Axis {axis} points, Allies {allied}"
        return super().status(view) | {
            "weather": "Storms" if view.storms else "Good",
            "weather_note": _STORMS if view.storms else "No effect. Storms can set in from November (20).",
            "score_note": tally if view.is_over else f"Axis {axis}, Allies {allied} if it ended now",
            "facts": [("Axis needs", "A lead of 11")],
            "result": f"{view.victory_level}. {tally}." if view.is_over else None,
        }

    def scenery(self, view: Any, public: bool = False) -> Json:
        art, state, places = self.rules.art, view._state, self.names.places
        stances = {name: view.status(name) for name in self.names.countries[1:]}
        colours, enemy = [*map(art.faction_colour, FACTION_NAMES)], 1 - FACTION_NAMES.index(view.faction)
        control = {places[hex_]: colours[side] for hex_ in art.land_hexes if (side := controller(state, hex_)) != NONE}
        zones = {places[hex_]: _ENEMY_ZOC for hex_ in art.land_hexes if state.cells[hex_].zones[enemy]}
        (army, cut_off), board = self._cut_off(view), self.rules.board
        stormy = art.land_hexes if state.storms else ()
        weather = {places[hex_]: _MUD if board.hexes[hex_].country == board.russia else _STORM for hex_ in stormy}
        palettes = (nation_colours(nation, art.faction_colour(each)) for nation, each in enumerate(stances.values(), 1))
        return super().scenery(view, public) | {
            "objectives": [*self._objectives(state)],
            "overlays": [
                overlay("supply", "Supply", {_CUT_OFF: f"No supply for {army}"}, cut_off),
                overlay("weather", "Weather", {_STORM: "Storms", _MUD: "Storms and mud"}, weather),
                overlay("zoc", "Zones of control", {_ENEMY_ZOC: "Enemy zone of control"}, zones),
                overlay("control", "Control", dict(zip(colours, map(str.title, FACTION_NAMES), strict=True)), control),
            ],
            "flags": {} if public else {name: marks for name, marks in self._flags(view) if marks},
            "palette": {name: colour for palette in palettes for name, colour in palette.items()},
            "notes": {name: f"{name}: {stance.title()}" for name, stance in stances.items()},
        }

    def _cut_off(self, view: Any) -> tuple[str, dict[str, str]]:
        """Where the slowest unit of the faction's largest army would have no supply."""
        board, state = self.rules.board, view._state
        ours = [self.names.counter(u.name) for u in view.units() if u.name and view.status(u.nation) == view.faction]
        if not (mobile := [unit for unit in ours if is_mobile(board, unit)]):
            return "your units", {}
        nation = statistics.mode(board.prints[unit].nation for unit in mobile)
        unit = min(
            (each for each in mobile if board.prints[each].nation == nation),
            key=lambda each: movement_of(board, state, each),
        )
        hexes = (hex_ for hex_ in self.rules.art.land_hexes if not is_neutral(board, state, hex_))
        cut_off = (hex_ for hex_ in hexes if not can_trace(board, state, self.rules.scratch, unit, hex_))
        return f"the slowest units of {self.names.countries[nation]}", {
            self.names.places[at]: _CUT_OFF for at in cut_off
        }

    def terms(self) -> Mapping[str, str]:
        return dict(read_toml(DATA / "explanations.toml")["terms"])

    def holder(self, view: Any, hex_: str) -> str | None:
        holder: str | None = view.controller(hex_)
        return holder

    def standing(self, view: Any) -> list[Json]:
        board, state, points, sections = self.rules.board, view._state, view.victory_points, []
        for side, name in enumerate(FACTION_NAMES):
            held = {self.names.places[at]: points_at(board, state, side, at) for at in board.sites[: board.num_sites]}
            lines = [
                entry(f"{self.names.in_sentence(at)}: {worth}", "while it is held", at)
                for at, worth in held.items()
                if worth
            ]
            if losses := points[name] - sum(held.values()):
                lines.append(entry(f"Enemy losses: {losses}", "earned for good"))
            sections.append({"heading": f"{name.title()} points: {points[name]}", "faction": name, "lines": lines})
        facts = [("Axis lead", f"{points['axis'] - points['allied']:+d}"), ("It needs", "+11")]
        return [{"heading": "The count", "facts": [*facts, ("As things stand", view.victory_level)]}, *sections]

    def _objectives(self, state: State) -> Iterable[Json]:
        board = self.rules.board
        for hex_ in board.sites[: board.num_sites]:
            site, holder = board.hexes[hex_], FACTION_NAMES[state.cells[hex_].holder]
            prized = site.objective and is_enemy_land(board, state, AXIS, hex_)
            if (site.points or prized) and not is_neutral(board, state, hex_):
                taker = SIDES[FACTION_NAMES[1 - state.countries[site.country].side]]
                notes = [f"{site.points} to {taker} if last to occupy it"] * bool(site.points)
                notes += [f"{OBJECTIVE_POINTS} to the Axis while German units occupy it"] * prized
                label = str(OBJECTIVE_POINTS if prized else site.points)
                yield {"hex": self.names.places[hex_], "label": label, "holder": holder, "note": ", or ".join(notes)}

    def _flags(self, view: Any) -> Iterable[tuple[str, list[str]]]:
        for each in view.units():
            if each.name and each.faction == view.faction == view.status(each.nation):
                board, unit = self.rules.board, self.names.counter(each.name)
                cut_off = is_land(board, unit) and not is_supplied(board, view._state, self.rules.scratch, unit)
                yield each.name, ["unsupplied"] * cut_off + ["done"] * view._state.counters[unit].acted

    def lay_out(self, state: State, known: KnownStacks) -> None:
        """A counter that the log does not name is stood in for by a veiled one of its nation."""
        names, spare = self.rules.names, dict(zip(self.names.counters, state.counters, strict=False))
        for name, counter in spare.items():
            place, face = known.loose.get(name, (names.places[UNUSED], counter.reduced))
            counter.place = counter.believed = names.places.number(place)
            counter.level, counter.seen, counter.reduced, counter.seen_reduced = 0, True, bool(face), bool(face)
        lying = [(each, place, level) for place, stack in known.stacks.items() for level, each in enumerate(stack)]
        for each, place, level in sorted(lying, key=lambda entry: entry[0].name is None):
            like = (name for name in spare if names.nations[names.counter(name)] == each.nation)
            counter = spare.pop(each.name or min(like, key=known.loose.__contains__))
            counter.place, counter.level, counter.veiled = names.hex(place), level, each.name is None
            counter.reduced = counter.seen_reduced = bool(each.face)
