"""What is drawn beyond the kit's defaults."""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tkenv.engine.events import Event
from tkenv.engine.ruleset import Counter
from tkenv.engine.words import word
from tkenv.files import read_toml
from tkenv.render import Piece
from tkenv.ui import Json, Presenter
from tkenv.ui.narrator import KnownStacks, Narrator
from tkenv.ui.protocol import nation_colours, unknown_piece

from ..pack.names import Names
from ..pack.ruleset import SupremeCommander
from ..pack.scenario_spec import DATA
from ..rules.lands import AREAS, NATIONS
from ..rules.numbering import NOWHERE, ZONES
from ..rules.state import RESOLVED, State
from ..rules.terms import Kind, Segment
from ..view.nations import Nation
from ..view.scene import box_size, face_down
from ..view.units import Unit, units_of
from . import economy, replays, standing
from .overlays import overlays
from .story import PHASES, Story
from .words import capital, short

_WEATHER = {
    "clear": "Armor may attack again in Follow-Up Combat, and advance farther (8.0, 14.0).",
    "mud": "Attacks have -2 on the die, supply lines reach 2 hexes, and there is no Follow-Up Combat (8.0).",
    "snow": "Attacks have -1 on the die, supply lines reach 3 hexes but for the USSR, marshes and northern rivers "
    "freeze, and there is no Follow-Up Combat (8.0).",
}
_TRAYS = ("waiting", "pool", "turn track", "Siberian Reserves")
_BACKS = {Kind.INFANTRY_CORPS: "static", Kind.AIRBORNE_CORPS: "dropped", Kind.FORT: "unfinished"}


class SupremeDrawing(Presenter):
    rules: SupremeCommander
    names: Names
    hides_counters = "lies face down: an air or naval unit, or a Decoy"
    minor_segments = Segment.SET_UP, Segment.FINAL_PHASE

    def __init__(self, rules: SupremeCommander) -> None:
        super().__init__(rules)
        self.goals, self.map_boxes = standing.goals(rules), {str(box): at for box, at in rules.spec.map.boxes.items()}
        self.theatres = {at: f"The {each.front.lower()}" for at, each in self.names.hexes.items() if each.area}

    def draw_map(self) -> Json:
        found = super().draw_map()
        for number, spec in self.names.hexes.items():
            found["hexes"][number] |= {"area": spec.area} if spec.area else {}
        for box in self.map_boxes:
            label = f"{box}: the ships that patrol it" if box in ZONES else box
            found["hexes"][box] |= {"label": label, "size": box_size(box), "box": " ", "spread": True}
        return found

    def unknown_face(self, counter: Counter) -> Piece:
        return face_down(counter.nation, counter.faction)

    def describe_face(self, unit: int, piece: Piece) -> tuple[str, int]:
        model, name = self.rules.board.prints[unit], self.names.counters[unit]
        kind, face = Kind(model.kind), int(piece is not self.rules.faces[unit][0])
        if kind > Kind.HQ:
            return f"{name}: {word(kind)}", 900 + model.nation
        what = f"{_BACKS.get(kind, 'reduced')} {word(kind)}" if face else word(kind)
        figures = f"strength {model.strengths[face]}, movement {model.moves[face]}"
        return f"{name}: {what.replace('hq', 'HQ')}, {figures}", 1 + 10 * (kind > Kind.FORT) + model.strengths[face]

    def describe_hex(self, spec: Any) -> Iterable[str]:
        marks = {"capital": spec.capital, "city": spec.city and not spec.capital, "port": spec.port}
        marks |= {f"{spec.msp} MSP": spec.msp, "factory": spec.factory, f"{spec.front} Air Zone": spec.area}
        return [spec.terrain, *filter(marks.__getitem__, marks), *spec.zones]

    def theatre(self) -> list[int]:
        """The land units of the nations that are at war."""
        state, units = self.rules.unindexed, units_of(self.rules, self.rules.unindexed, None)
        armed = {name for name, each in zip(NATIONS, state.nations, strict=True) if each.faction >= 0}
        fronts = [each.place for each in units if each.kind.endswith("army") and each.nation in armed]
        return [self.names.hex(place) for place in fronts if place in self.names.hexes]

    def terms(self) -> Mapping[str, str]:
        return dict(read_toml(DATA / "explanations.toml")["terms"])

    def counters(self, view: Any, public: bool = False) -> Sequence[Unit]:
        found: Sequence[Unit] = units_of(self.rules, view._state, "onlooker") if public else view._units
        return found

    def position(self, view: Any, public: bool = False) -> Json:
        """A face-down counter that has changed nations is drawn as a French one, which it was."""
        found, levels = {}, Tally[str]()
        for each in (each for each in self.counters(view, public) if self.is_drawn(each.at)):
            if each.name:
                found[each.name] = {"hex": each.at, "face": each.face}
            else:
                level, known = levels[each.at], unknown_piece(each.nation, "", 0).partition("@")[0]
                nation = each.nation if known in self.map_info()["pieces"] else "France"
                found[unknown_piece(nation, each.at, level)] = {"hex": each.at, "face": 0, "level": level}
                levels[each.at] += 1
        return found

    def displays(self) -> Sequence[str]:
        return _TRAYS

    def note_in_tray(self, view: Any, counter: Any) -> str:
        return f"{short(counter.nation)}, {counter.due}" if counter.due else f"{short(counter.nation)} {counter.kind}"

    def holder(self, view: Any, hex_: str) -> str | None:
        holder: str | None = view.holder(hex_)
        return holder

    def standing(self, view: Any) -> list[Json]:
        return standing.standing(view)

    def status(self, view: Any) -> Json:
        found, weather = super().status(view), view.weather
        ours = [each for each in economy.purses(view) if each.faction == view.faction]
        sequence = [
            each | {"label": capital(PHASES.get(each["label"].lower(), each["label"]))}
            for each in found["sequence"]
            if weather == "clear" or each["label"] != "Follow up combat"
        ]
        return found | {
            "sequence": sequence,
            "weather": weather.title() + ", Russian Winter" * view._state.world.winter,
            "weather_note": _WEATHER[weather],
            "score_note": standing.score_note(view),
            "facts": [("MSP", ", ".join(f"{short(each.name)} {each.treasury}" for each in ours[:2]))] * bool(ours),
            "result": standing.result(view) if view.is_over else None,
        }

    def scenery(self, view: Any, public: bool = False) -> Json:
        nations, colour = {each.name: each for each in view.nations()}, self.rules.art.faction_colour
        palette: dict[str, str] = {}
        for number, name in enumerate(NATIONS):
            palette |= nation_colours(number, colour((name in nations and nations[name].faction) or ""))
        return super().scenery(view, public) | {
            "objectives": standing.objectives(view),
            "overlays": overlays(view),
            "flags": {name: marks for name, marks in self._flags(view, public) if marks},
            "palette": palette,
            "notes": dict(self._notes(view._state, nations)),
            "arrows": [*self._arrows(view)],
            "panels": [economy.economy_panel(view), economy.nations_panel(view)],
        }

    def _flags(self, view: Any, public: bool) -> Iterator[tuple[str, list[str]]]:
        for each in self.counters(view, public):
            if each.name and self.is_drawn(each.at):
                cut_off = each.is_land and bool(each.faction) and not view.is_supplied(each.name)
                spent = each.is_used and each.place != "aloft"
                committed = each.is_land and each.battle and each.faction == view.phasing
                yield each.name, ["unsupplied"] * cut_off + ["done"] * bool(spent or committed)

    def _notes(self, state: State, nations: Mapping[str, Nation]) -> Iterator[tuple[str, str]]:
        for area, record in zip(AREAS, state.areas, strict=True):
            if owner := nations.get(NATIONS[record.owner]):
                yield area, f"{f'{area}, part of ' * (area != owner.name)}{owner.name}: {economy.summary(owner)}"

    def _arrows(self, view: Any) -> Iterator[Json]:
        """The declared attacks, and the invasions that are on their way."""
        places, factions = self.names.places, self.names.factions
        aims = {
            (places[each.origin], places[each.target]): factions[each.faction]
            for each in view._state.attacks[: view._state.num_attacks]
            if each.origin != NOWHERE and each.stage != RESOLVED
        }
        for each in view._units:
            if each.is_land and each.battle and each.at in self.names.hexes and not self.names.hexes[each.at].area:
                aims[each.at, each.battle] = each.faction
        return ({"from": origin, "to": target, "faction": faction} for (origin, target), faction in aims.items())

    def narrator(self) -> Narrator:
        return Story(self.rules)

    def recall(self, state: State, event: Event) -> None:
        replays.recall(self.rules, state, event)

    def lay_out(self, state: State, known: KnownStacks) -> None:
        replays.lay_out(self.rules, state, known)
