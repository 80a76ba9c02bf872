"""The game's `View`."""

from collections.abc import Sequence
from functools import cached_property

from tkenv.errors import TkError
from tkenv.jit.records import NONE
from tkenv.play.checks import names_in
from tkenv.play.game import View

from ..pack.ruleset import UnconditionalSurrender
from ..rules.activation import may_activate
from ..rules.board import is_open_between
from ..rules.lands import AREAS, COUNTRIES, GERMANY, LANDS, NUM_COUNTRIES
from ..rules.marching import is_target, may_attack_at_once
from ..rules.numbering import BOXES, DISPLAYS, NOWHERE
from ..rules.pieces import allowance, in_ezoc
from ..rules.state import Battle, State
from ..rules.supply_lines import can_trace, open_net
from ..rules.terms import ALOFT, CLIMATE_NAMES, FACTION_NAMES, GROUND, ON_LAND, SOVIET, WEATHER_NAMES, WESTERN, Fight
from ..rules.territory import faction_of, weather_for, weather_of
from .prospects import Prospect, planned, prospect_of
from .units import Country, Unit, country_of, faction_name, units_of
from .ways import activated, targets_of, ways_of

MOST_ASSAILANTS = 3
_GERMAN_AREAS = [number for number, area in enumerate(AREAS) if LANDS[area].country == COUNTRIES[GERMANY]]


class SurrenderView(View):
    _rules: UnconditionalSurrender
    _state: State

    @cached_property
    def _units(self) -> list[Unit]:
        return units_of(self._rules, self._state)

    @property
    def _side(self) -> int:
        return FACTION_NAMES.index(self.faction)

    @property
    def _battle(self) -> Battle | None:
        return next((self._state.battles[each] for each in (ALOFT, ON_LAND) if self._state.battles[each].kind), None)

    def units(self, place: str | None = None) -> list[Unit]:
        """The counters in a hex, a Map Box or a display such as "mobilization"; by default all that are in play."""
        names = self._rules.names
        if place is None:
            return [unit for unit in self._units if unit.place in names.hexes or unit.place in BOXES]
        place = place if place in DISPLAYS else names.places[names.hex(place)]
        return [unit for unit in self._units if unit.place == place]

    def unit(self, name: str) -> Unit:
        return self._units[self._rules.names.counter(name)]

    def country(self, name: str) -> Country:
        return country_of(self._rules, self._state, self._rules.names.country(name))

    def countries(self) -> list[Country]:
        return [country_of(self._rules, self._state, nation) for nation in range(1, NUM_COUNTRIES)]

    @property
    def weather(self) -> dict[str, str]:
        """ "fair", "poor" or "severe", in each Weather Zone."""
        return {name: WEATHER_NAMES[weather_of(self._state, zone)] for zone, name in enumerate(CLIMATE_NAMES)}

    def weather_at(self, hex_: str) -> str:
        """For this faction: in the Russian Winter, the Soviets have their own."""
        return WEATHER_NAMES[weather_for(self._rules.board, self._state, self._side, self._rules.names.hex(hex_))]

    @property
    def policies(self) -> list[str]:
        """Those in effect."""
        world, board = self._state.world, self._rules.board
        every = {"Appeasement": world.appeasement, "Nazi-Soviet Pact": world.pact, "Moscow Treaty": world.treaty}
        every |= {"Home Defense": board.home_defense, "Cooperation Limits": board.cooperation_limits}
        return [name for name, holds in every.items() if holds]

    def controller(self, hex_: str) -> str | None:
        """The faction that holds a city or port. Other hexes belong to nobody."""
        return faction_name(self._state.cells[self._rules.names.hex(hex_)].city)

    def in_enemy_zoc(self, hex_: str) -> bool:
        return in_ezoc(self._state, self._side, self._rules.names.hex(hex_))

    def has_supply_line(self, name: str, hex_: str | None = None) -> bool:
        """Whether a unit could trace one from where it is, or from another hex, if nobody intercepted it."""
        rules, unit = self._rules, self._rules.names.counter(name)
        if (here := self._state.counters[unit].place) >= NOWHERE or rules.board.prints[unit].slot == NONE:
            raise TkError(f"{name} is not a unit in play")
        place = here if hex_ is None else rules.names.hex(hex_)
        open_net(rules.scratch.net)
        return rules.names.places[place] in BOXES or can_trace(rules.board, self._state, rules.scratch, unit, place)

    def _army(self, name: str) -> int:
        unit = self._rules.names.counter(name)
        if self._rules.board.prints[unit].slot != GROUND or self._state.counters[unit].place >= NOWHERE:
            raise TkError(f"{name} is not an army in play")
        return unit

    def movement_points(self, name: str) -> int:
        """What an army has left in this phase. Outside its faction's Actions, what it would start with."""
        state, unit = self._state, self._army(name)
        if state.activation.unit == unit:
            return state.activation.points
        acting = (self.segment, self.phasing) == ("actions", self.unit(name).faction)
        board = self._rules.board
        return 0 if acting and not may_activate(board, state, unit) else allowance(board, state, unit)

    def destinations(self, name: str) -> dict[str, int]:
        """Where an army can go overland with its `movement_points`, and the cost of each place.

        A way ends where something happens, as in an enemy city. From there the army may be able to go on.
        """
        rules, unit = self._rules, self._army(name)
        ways = ways_of(rules, activated(rules, self._state, unit)) if self.movement_points(name) else {}
        return {rules.names.places[place]: way.cost for place, way in ways.items()}

    def targets(self, name: str) -> dict[str, int]:
        """The hexes that an army can attack from where it stands, and the cost of each in movement points."""
        rules, unit = self._rules, self._army(name)
        costs = targets_of(rules, activated(rules, self._state, unit)) if self.movement_points(name) else {}
        return {rules.names.places[hex_]: cost for hex_, cost in costs.items()}

    def prospect(self, hex_: str | None = None, attackers: Sequence[str] = ()) -> Prospect:
        """The combat under way, with all that has been committed; or an attack on a hex by armies next to it.

        One army makes a Mobile attack if it can. Otherwise it is an Assault, which the first army leads.
        """
        rules, state, board = self._rules, self._state, self._rules.board
        if hex_ is None:
            if self._battle is None:
                raise TkError("no combat is under way: name a hex and the armies that would attack it")
            return prospect_of(rules, state, self._battle)
        target, units = rules.names.hex(hex_), [*dict.fromkeys(map(self._army, names_in(attackers)))]
        if not 0 < len(units) <= MOST_ASSAILANTS:
            raise TkError(f"an attack takes from 1 to {MOST_ASSAILANTS} armies")
        faction = faction_of(board, state, units[0])
        for unit in units:
            beside = is_open_between(board, state.counters[unit].place, target)
            if not (beside and is_target(board, state, unit, target) and faction_of(board, state, unit) == faction):
                raise TkError(f"{rules.names.counters[unit]} cannot attack {hex_}")
        alone = len(units) == 1 and may_attack_at_once(board, state, faction, target)
        fight, defender = Fight.MOBILE_ATTACK if alone else Fight.ASSAULT, state.cells[target].units[GROUND]
        return prospect_of(rules, state, planned(rules, state, fight, units, defender))

    @property
    def allied_ranking(self) -> dict[str, int]:
        """How many of Germany's cities each Allied faction holds, the better first."""
        spans = (self._rules.board.regions[area].cities for area in _GERMAN_AREAS)
        holders = [city.control for span in spans for city in self._state.cities[span.start : span.stop]]
        held = {FACTION_NAMES[ally]: holders.count(ally) for ally in (WESTERN, SOVIET)}
        return {name: held[name] for name in sorted(held, key=held.__getitem__, reverse=True) if name in self.factions}
