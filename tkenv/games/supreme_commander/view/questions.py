"""What a bot may ask about a position. A hex is given by its number or by its city's name."""

from collections.abc import Sequence
from functools import cached_property

from tkenv.engine.agenda import top
from tkenv.errors import ScenarioError
from tkenv.files import unknown
from tkenv.jit.records import NONE, copy_of
from tkenv.play.game import View

from ..pack.ruleset import SupremeCommander, faction_name
from ..rules import attacks, diplomacy, marching, pieces, production
from ..rules.economy import full_cost
from ..rules.lands import NATIONS, NUM_NATIONS, NUM_POWERS
from ..rules.nations import purse_of
from ..rules.numbering import NUM_HEXES, SIBERIA
from ..rules.state import RESOLVED, State
from ..rules.steps import PAIR
from ..rules.strength import can_attack
from ..rules.supply import is_supplied
from ..rules.terms import DIE, TECH_NAMES, WEATHER_NAMES, Cause, Status
from . import odds
from .nations import Attempt, Nation, Price, nation_of
from .odds import Odds
from .units import Unit, units_of

_ABOUT_A_NATION = (
    "set up", "purchase", "research", "choose decoy", "levy", "diplomacy", "declare war", "annex with",
)  # fmt: skip
_BETWEEN_NATIONS = ("aid", "pressure")


class SupremeView(View):
    _rules: SupremeCommander
    _state: State

    # Counters

    @cached_property
    def _units(self) -> list[Unit]:
        return units_of(self._rules, self._state, self.faction)

    @cached_property
    def _named(self) -> dict[str, Unit]:
        return {each.name: each for each in self._units if each.name}

    def units(self, place: str | None = None, nation: str | None = None) -> list[Unit]:
        """Those in one place, such as "Minsk", "West Air Box" or "pool". By default, all that are in the game."""
        names = self._rules.names
        place = place if place is None or place in names.places.numbers else names.places[names.hex(place)]
        nation = nation and NATIONS[names.country(nation)]
        there = (each for each in self._units if (each.place == place if place else each.place != "unused"))
        return [each for each in there if nation in (None, each.nation)]

    def unit(self, name: str) -> Unit:
        return self._named[self._rules.names.counters[self._number(name)]]

    def _number(self, name: str) -> int:
        number = self._rules.names.counter(name)
        if self._state.counters[number].veiled:
            raise ScenarioError(f"{name} lies face down")
        return number

    # The map

    @property
    def weather(self) -> str:
        """It is "clear", "mud" or "snow". The desert is always clear."""
        return WEATHER_NAMES[self._rules.board.days[self._state.turn].weather]

    def controller(self, hex_: str) -> str | None:
        """The nation that controls a land hex (3.3)."""
        nation = self._state.control[self._rules.names.hex(hex_)]
        return NATIONS[nation] if nation else None

    def holder(self, hex_: str) -> str | None:
        """The controller's faction, unless it is neutral."""
        nation = self._state.control[self._rules.names.hex(hex_)]
        neutral = self._state.nations[nation].status <= Status.NEUTRAL
        return None if neutral else faction_name(self._state, nation) or None

    def victory_locations(self) -> dict[str, str | None]:
        """The hexes that decide this scenario, each with its holder."""
        board, places = self._rules.board, self._rules.names.places
        hexes = board.aim.goals[: board.aim.num_goals] or board.stars[: board.num_stars]
        return {places[hex_]: self.holder(places[hex_]) for hex_ in hexes}

    # Supply and movement

    def is_supplied(self, unit: str, at: str | None = None) -> bool:
        """Where it stands, or if it stood in another hex (7.0)."""
        rules, state, number = self._rules, self._state, self._number(unit)
        if at is not None and self.unit(unit).is_land:
            state, rules.scratch.log.count = copy_of(state), 0
            pieces.put(rules.board, state, rules.scratch, number, rules.names.hex(at), Cause.MOVE)
        return bool(is_supplied(rules.board, state, rules.scratch, number))

    def movement_points(self, unit: str) -> int:
        """For a whole move, with its supply and technology."""
        rules = self._rules
        return int(marching.allowance(rules.board, self._state, rules.scratch, self._number(unit)))

    def destinations(self, unit: str) -> dict[str, int]:
        """The hexes in which a land unit could end a whole move from where it stands, each with its cost (12.0)."""
        rules, state, number = self._rules, self._state, self._number(unit)
        board, search, place = rules.board, rules.scratch.search, state.counters[number].place
        if not (self.unit(unit).is_land and self.unit(unit).movement and (place < NUM_HEXES or place == SIBERIA)):
            return {}
        marching.find_moves(board, state, rules.scratch, number, self.movement_points(unit), True, 0)
        area = board.hexes[place].area if marching.is_garrisoning(board, state, number) else None
        return {
            rules.names.places[hex_]: search.nodes[hex_].cost
            for hex_ in search.reached[1 : search.count]
            if area in (None, board.hexes[hex_].area) and marching.may_stop(board, state, number, hex_)
        }

    # Combat

    def attackers(self, hex_: str) -> dict[str, list[str]]:
        """The faction's stacks that could attack a hex, by their own hexes. Only one of them may (13.0)."""
        rules, state, target = self._rules, self._state, self._rules.names.hex(hex_)
        sides, faction = rules.board.hexes[target].sides, rules.names.factions.numbers[self.faction]
        beside = {rules.names.places[edge.to] for edge in sides if edge.dry or edge.strait}
        found: dict[str, list[str]] = {}
        for name, each in self._named.items():
            if each.place in beside and attacks.may_join(rules.board, state, faction, self._number(name), target):
                found.setdefault(each.place, []).append(name)
        return found

    def odds(self, hex_: str, attackers: Sequence[str] = (), hq: str | None = None) -> Odds:
        """Of an attack by some units of one hex, and with an HQ's support.

        Without units, it is the attack that has been declared on the hex, or else that of the faction's best stack.
        """
        rules, state, target = self._rules, self._state, self._rules.names.hex(hex_)
        support, index = NONE if hq is None else self._number(hq), attacks.attack_on(state, target)
        if hq is not None and self.unit(hq).kind != "hq":
            raise ScenarioError(f"{hq} is no HQ")
        if not attackers and index != NONE:
            return odds.declared(rules, state, index, support)
        stacks = [attackers] if attackers else list(self.attackers(hex_).values())
        if not (stacks and target < NUM_HEXES and state.cells[target].units):
            raise ScenarioError(f"there is no attack to be made on {hex_}")
        found = (odds.imagined(rules, state, target, self._stack(units, target), support) for units in stacks)
        return max(found, key=lambda each: each.attack.total - each.defence.total)

    def _stack(self, units: Sequence[str], target: int) -> list[int]:
        board, numbers = self._rules.board, [*dict.fromkeys(map(self._number, units))]
        places = {self._state.counters[unit].place for unit in numbers}
        beside = {edge.to for edge in board.hexes[target].sides if edge.to < NUM_HEXES}
        if len(places) > 1 or not places <= beside or not all(can_attack(board, self._state, n) for n in numbers):
            raise ScenarioError("an attack is made by fighting units that stand together beside its hex (13.0)")
        return numbers

    def battles(self) -> list[str]:
        """The hexes whose declared attacks are yet to be resolved."""
        declared = self._state.attacks[: self._state.num_attacks]
        return [self._rules.names.places[each.target] for each in declared if each.stage != RESOLVED]

    # Nations and their spending

    def nations(self) -> list[Nation]:
        """The Major Powers come first."""
        present = (number for number in range(1, NUM_NATIONS) if self._state.nations[number].status != Status.ABSENT)
        return [nation_of(self._rules.board, self._state, number) for number in present]

    def nation(self, name: str) -> Nation:
        return nation_of(self._rules.board, self._state, self._rules.names.country(name))

    @property
    def acting_nation(self) -> str | None:
        """The one whose decision this is, such as the power that buys, or that sends MSP."""
        kind, amount = self.decision_kind, 0 if self.is_over else top(self._state.agenda).amount
        number = amount if kind in _ABOUT_A_NATION else amount // PAIR * (kind in _BETWEEN_NATIONS)
        return NATIONS[number] if number else None

    def cost(self, power: str, listed: int) -> Price:
        """What it would pay now for something of this price."""
        return Price(listed, int(full_cost(self._state, self._rules.names.country(power), listed)))

    def price(self, unit: str) -> Price | None:
        """For the power that pays for it. None for an army, an HQ or whatever else is not bought as a unit (10.2.1)."""
        board, state, number = self._rules.board, self._state, self._number(unit)
        payer = purse_of(state, state.counters[number].nation)
        if not (payer and production.is_for_sale(board, number)):
            return None
        return self.cost(NATIONS[payer], int(production.price_of(board, state, number)))

    def research_price(self, power: str, technology: str) -> Price | None:
        """Of its next level, if there is one (10.3.3)."""
        if technology not in TECH_NAMES:
            raise ScenarioError(unknown("technology", technology, TECH_NAMES))
        number = self._rules.names.country(power)
        listed = production.research_cost(self._rules.board, self._state, number, TECH_NAMES.index(technology))
        return None if listed == NONE or number >= NUM_POWERS else self.cost(power, int(listed))

    def diplomacy(self, power: str, nation: str, points: int = 0) -> Attempt:
        """With so many points bought off the die."""
        if not 0 <= points <= diplomacy.MOST_POINTS:
            raise ScenarioError(f"from 0 to {diplomacy.MOST_POINTS} points can be bought, not {points}")
        suitor, courted = map(self._rules.names.country, (power, nation))
        needed = max(1, diplomacy.target_number(self._rules.board, self._state, suitor, courted) + points)
        return Attempt(min(needed, DIE) / DIE, self.cost(power, diplomacy.ATTEMPT + diplomacy.A_POINT * points))
