"""What is drawn beyond the kit's defaults."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from tkenv.engine.events import Event
from tkenv.engine.ruleset import Counter
from tkenv.engine.words import word
from tkenv.files import read_toml
from tkenv.jit.records import NONE
from tkenv.render import Piece
from tkenv.ui import Json, Presenter
from tkenv.ui.narrator import KnownStacks, Narrator
from tkenv.ui.protocol import nation_colours

from ..pack.names import Names
from ..pack.ruleset import UnconditionalSurrender, captured_cities, control_marker
from ..pack.scenario_spec import DATA
from ..rules.lands import AREAS, COUNTRIES, LANDS
from ..rules.numbering import DISPLAYS, NOWHERE
from ..rules.state import State
from ..rules.terms import ATTACKER, FACTION_NAMES, FULL, GROUND, ON_LAND, SUPPLY_NAMES, Fight, Kind, Segment
from ..view.units import Country
from . import standing
from .overlays import overlays
from .panels import is_replayed, panels, summary
from .seas import zone_at
from .story import Story
from .words import counted

_WEATHER = (
    "In Poor weather only Assaults are allowed, they cost more and have -1, and tanks and support count for half. In "
    "Severe weather both dice are halved, tanks and support count for nothing, and nobody can invade (11.2)."
)
_TRAYS = ("events", "mobilization", "upgrade", "turn track", "eliminated", "holding", "arriving", "committed")
_SUPPLY_FLAGS = {"low": ["low-supply"], "no": ["unsupplied"]}
_THEATRES = {
    "Scandinavia": ("Denmark", "Norway", "Sweden"),
    "The east": ("USSR", "Poland", "Finland", "Estonia", "Latvia", "Lithuania", "Romania", "Hungary"),
    "The west": ("Germany", "France", "United Kingdom", "Belgium", "Netherlands", "Ireland", "Spain", "Portugal"),
}


def _leaning(words: str, faction: str = "") -> Piece:
    return Piece(0, words, faction, "", "marker", "", 0)


class SurrenderDrawing(Presenter):
    rules: UnconditionalSurrender
    names: Names
    markers = {  # noqa: RUF012 (never changed)
        piece.name: piece
        for piece in (
            *map(control_marker, FACTION_NAMES),
            *(_leaning(f"Pro-{faction.title()}", faction) for faction in FACTION_NAMES),
            _leaning("Strict Neutrality"),
        )
    }

    def __init__(self, rules: UnconditionalSurrender) -> None:
        super().__init__(rules)
        self.goals, self.theatres = standing.goals(rules), dict(self._theatres())
        self.map_boxes = {name: box.label for name, box in rules.spec.map.boxes.items()}
        rare = [Segment.WEATHER, Segment.STRATEGIC_WARFARE, Segment.NO_SUPPLY, Segment.VICTORY_CHECK]
        self.minor_segments = rare + [Segment.DECLARE_WAR, Segment.DIPLOMACY] * (not rules.board.politics)

    def _theatres(self) -> Iterator[tuple[str, str]]:
        homes = {country: theatre for theatre, countries in _THEATRES.items() for country in countries}
        for number, spec in self.names.hexes.items():
            if (land := LANDS.get(spec.area)) and land.country != "none":
                theatre = (
                    "The east" if spec.area == "East Prussia" else None if land.overseas else homes.get(land.country)
                )
                yield number, theatre or "The Mediterranean"

    def draw_map(self) -> Json:
        found = super().draw_map()
        for number, spec in self.names.hexes.items():
            area = spec.area or zone_at(self.rules, number)
            found["hexes"][number] |= {"area": area} if area else {}
        for zone, spec in self.rules.spec.map.zones.items():
            found["hexes"][spec.label] |= {"box": f"Zone {zone}"}
        return found

    def describe_face(self, unit: int, piece: Piece) -> tuple[str, int]:
        model, name = self.rules.board.prints[unit], self.names.counters[unit]
        kind, face = word(Kind(model.kind)), self.rules.faces[unit].index(piece)
        if model.slot == GROUND:
            bonus, points = piece.values.split(" · ")
            what = f"{'reduced ' * face}{'elite ' * model.elite}{kind}"
            return f"{name}: {what}, {bonus} in combat, {points} movement points", 1
        if model.slot == NONE:
            return name, 950
        return f"{name}: {kind.title()} unit with {counted(face, 'Sortie')}", 900 + model.slot

    def describe_hex(self, spec: Any) -> Iterable[str]:
        marks = {"capital": spec.capital, "city": spec.city and not spec.capital, "factory": spec.factory}
        marks |= {"port": spec.port, "closed to armies": spec.faded, f"{spec.weather.title()} Zone": True}
        zones = [self.names.zones[self.names.waters[zone]] for zone in spec.zones]
        terrain = spec.terrain if spec.terrain in ("sea", "clear") else f"rough ({spec.terrain})"
        return [terrain, *filter(marks.__getitem__, marks), *zones]

    def theatre(self) -> list[int]:
        """The armies, and the cities that the scenario's aim is about."""
        prints = zip(self.rules.board.prints[: len(self.names.counters)], self.rules.unindexed.counters, strict=False)
        hexes = [each.place for model, each in prints if model.slot == GROUND and each.place in self.rules.art.tiles]
        aim = self.rules.spec.victory
        cities = (self.names.hexes[number] for number in self.names.cities)
        wanted = [each.name for each in cities if each.name and each.area in aim.conquer]
        return hexes + [self.names.hex(city) for city in (*wanted, *aim.take, *aim.keep)]

    def terms(self) -> Mapping[str, str]:
        return dict(read_toml(DATA / "explanations.toml")["terms"])

    def counters(self, view: Any, public: bool = False) -> Sequence[Counter]:
        found: Sequence[Counter] = view._units
        return found

    def displays(self) -> Sequence[str]:
        return _TRAYS

    def note_in_tray(self, view: Any, counter: Any) -> str:
        return f"{counter.name}, {counter.due}" if counter.due and not is_replayed(view) else str(counter.name)

    def holder(self, view: Any, hex_: str) -> str | None:
        holder: str | None = view.controller(hex_)
        return holder

    def standing(self, view: Any) -> list[Json]:
        return standing.standing(view)

    @cached_property
    def _climates(self) -> list[str]:
        """The Weather Zones in which the scenario is fought."""
        fought = {self.rules.hexmap.hexes[hex_].weather for hex_ in self.theatre()}
        return [each for each in ("cold", "mild", "warm") if each in fought or self.rules.board.politics]

    def status(self, view: Any) -> Json:
        weather = view.weather
        skies = {weather[zone] for zone in self._climates}
        zones = ", ".join(f"{zone.title()} {weather[zone]}" for zone in self._climates)
        ours = [each for each in view.countries() if (each.faction, each.status) == (view.faction, "active")]
        purse = next((f"{each.name} {each.production}" for each in ours if each.production is not None), "")
        return super().status(view) | {
            "weather": skies.pop().title() if len(skies) == 1 else zones,
            "weather_note": f"By Weather Zone: {zones}. {_WEATHER}",
            "score_note": standing.score_note(view),
            "facts": [("Production", purse.replace("United Kingdom", "UK"))] * (bool(purse) and not is_replayed(view)),
            "result": standing.result(view) if view.is_over else None,
        }

    def _tokens(self, view: Any, countries: Sequence[Country]) -> Iterator[Json]:
        for hex_, faction in captured_cities(self.rules.board, view._state).items():
            yield {"hex": self.names.places[hex_], "piece": control_marker(faction).name, "small": True}
        for country in (each for each in countries if each.status == "neutral" and self.rules.board.politics):
            capital = self.names.places[self.rules.board.nations[COUNTRIES.index(country.name)].capital]
            if (country.leaning or country.strictly_neutral) and capital in self.names.hexes:
                piece = f"Pro-{country.leaning.title()}" if country.leaning else "Strict Neutrality"
                yield {"hex": capital, "piece": piece}

    def _notes(self, view: Any, countries: Sequence[Country]) -> Iterator[tuple[str, str]]:
        for area, record in zip(AREAS, view._state.areas, strict=True):
            if record.country:
                country = countries[record.country - 1]
                side = f" ({country.faction.title()})" if country.faction and country.status == "active" else ""
                yield (
                    area,
                    f"{f'{area}, part of ' * (area != country.name)}{country.name}{side}: {summary(view, country)}",
                )

    def _arrows(self, view: Any) -> Iterator[Json]:
        """The Assault markers, and the attack that is being fought."""
        aims, battle = (
            {each.name: each.assaults for each in view.units() if each.assaults},
            view._state.battles[ON_LAND],
        )
        if Fight.MOBILE_ATTACK <= battle.kind <= Fight.ASSAULT:
            force = battle.forces[ATTACKER]
            attackers = (self.names.counters[unit] for unit in (force.unit, force.second, force.third) if unit != NONE)
            aims |= dict.fromkeys(attackers, self.names.places[battle.hex])
        for name, hex_ in aims.items():
            if (army := view.unit(name)).place in self.names.hexes and army.place != hex_:
                yield {"from": army.place, "to": hex_, "faction": army.faction}

    def scenery(self, view: Any, public: bool = False) -> Json:
        countries, units, colour = view.countries(), view.units(), self.rules.art.faction_colour
        palettes = (nation_colours(nation, colour(each.faction or "")) for nation, each in enumerate(countries, 1))
        flags = {
            each.name: [*_SUPPLY_FLAGS.get(each.supply, ()), *["fortified"] * each.fortified, *["done"] * each.acted]
            for each in units
        }
        return super().scenery(view, public) | {
            "objectives": [*standing.objectives(view)],
            "overlays": overlays(view),
            "flags": {name: marks for name, marks in flags.items() if marks},
            "palette": {name: value for palette in palettes for name, value in palette.items()},
            "notes": dict(self._notes(view, countries)),
            "tokens": [*self._tokens(view, countries)],
            "arrows": [*self._arrows(view)],
            "panels": panels(view, countries),
        }

    def narrator(self) -> Narrator:
        return Story(self.rules, self.map_boxes)

    def recall(self, state: State, event: Event) -> None:
        details = event.details
        if event.kind == "fort":
            state.counters[self.names.counter(str(details["unit"]))].fortified = bool(details["occupied"])
        elif event.kind == "supply":
            state.counters[self.names.counter(str(details["unit"]))].supply = SUPPLY_NAMES.index(str(details["supply"]))
        elif event.unit and event.place in DISPLAYS:
            state.counters[self.names.counter(event.unit)].supply = FULL

    def lay_out(self, state: State, known: KnownStacks) -> None:
        """An army's face is its strength. A counter that has left its fort is no longer in it."""
        super().lay_out(state, known)
        board, state.phase = self.rules.board, NONE
        forts = {
            each.place for model, each in zip(board.prints, state.counters, strict=True) if model.kind == Kind.FORT
        }
        for unit, counter in enumerate(state.counters[: board.num_counters]):
            if board.prints[unit].slot == GROUND:
                counter.reduced, counter.sorties = bool(counter.face), 0
            counter.fortified &= counter.place < NOWHERE and counter.place in forts
