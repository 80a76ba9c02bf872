"""All that one counter could do next. It is found on a sample of the game, so that looking spends nothing."""

from functools import cached_property
from typing import Any

from tkenv.engine.actions import Action
from tkenv.jit.records import copy_of
from tkenv.play.game import View
from tkenv.ui import Json
from tkenv.ui.narrator import locate
from tkenv.ui.orders import try_pick
from tkenv.ui.protocol import target

from ..rules.cities import is_alarming
from ..rules.modifiers import SURPRISE_RANGE
from ..rules.numbering import GRID
from ..rules.supply_lines import can_trace, open_net
from ..rules.terms import ATTACKER, Fight
from ..view.prospects import planned, prospect_of
from ..view.questions import SurrenderView
from ..view.ways import activated, ways_of
from . import invasions
from .attacks import aid_notes, assailants, battle_for, propose_attack
from .odds import is_rash, percent, shown_odds
from .picks import Order, Pick, Proposal, play, take_up
from .seas import zone_at, zone_place
from .words import counted


def offered(view: View) -> list[Action]:
    return [view.action(number) for number in view.legal_actions()]


class Choices:
    """A click on one of the `moves` is played at once. A click on one of the `aims` brings a proposal."""

    def __init__(self, view: SurrenderView, name: str) -> None:
        self.name, self.unit, self._rules = name, view.unit(name), view._rules
        self.moves: dict[str, list[Pick]] = {}
        self.aims: set[str] = set()
        self.hexes: Json = {}  # the highlights
        self.orders: dict[str, Order] = {}
        self._game = view.sample_game(0)
        is_able = take_up(self._game, name)
        self.view: Any = self._game.view() if is_able else view
        self._kind, self._actions = self.view.decision_kind or "", offered(self.view) if is_able else []
        self._options = {each.option for each in self._actions}
        if is_able:
            {"move": self._march, "air action": self._fly, "naval action": self._sail}.get(self._kind, self._place)()

    def _after(self, option: str) -> Any:
        play(trial := self._game.clone(), [Pick(self._kind, "option", option)])
        return trial

    def _hexes_after(self, option: str) -> list[str]:
        """Those of the decision that has the option's name."""
        after = self._after(option).view() if option in self._options else None
        return [each.hex for each in offered(after) if each.hex] if after and after.decision_kind == option else []

    def _button(self, action: Action, label: str = "") -> None:
        name = getattr(action, action.kind)
        label = label or self.view.describe(self.view.find_action(action))
        self.orders[f"{action.kind}:{name}"] = Order(label, [Pick(self._kind, action.kind, name)])

    def _aim(self, hex_: str, highlight: Json) -> None:
        self.aims.add(hex_)
        self.moves.pop(hex_, None)
        self.hexes[hex_] = highlight

    def _march(self) -> None:
        view, rules, unit = self.view, self._rules, self._rules.names.counter(self.name)
        board, state, places = rules.board, activated(rules, view._state, unit), rules.names.places
        ways = ways_of(rules, state)
        open_net(rules.scratch.net)
        for place, way in ways.items():
            hex_, holder = places[place], view.controller(places[place])
            tip = [f"It costs {way.cost} of {counted(state.activation.points, 'movement point')}."]
            tip += ["It takes the city."] * (holder not in (None, view.faction))
            tip += ["In an enemy zone of control it must stop, but may attack."] * view.in_enemy_zoc(hex_)
            is_fed = hex_ not in rules.names.hexes or can_trace(board, state, rules.scratch, unit, place)
            risks = ["As things stand, there is no supply line from here."] * (not is_fed)
            risks += ["Entering sets off a Conditional Event."] * is_alarming(board, state, view._side, place)
            self.hexes[hex_] = target(" ".join(tip), "go", str(way.cost), risks)
            self.moves[hex_] = [Pick("move", "hex", places[halt]) for halt in way.halts]
        for hex_ in self._ports.keys() - self.moves.keys():
            self._aim(hex_, target("It can go here by sea.", "go", "sea"))
        for hex_ in self._beaches.keys() - self.moves.keys():
            if view.controller(hex_) != view.faction:
                tone = "attack" if view._state.cells[rules.names.hex(hex_)].army else "go"
                self._aim(hex_, target("Click to see an invasion here before you mount it.", tone, "land"))
        for hex_ in self._targets:
            chance = percent(view.prospect(hex_, [self.name]))
            self._aim(hex_, target(f"Alone, it has a chance of {chance} to win. Click for more.", "attack", chance))
        for action in self._actions:
            if action.option not in (None, "done"):
                self._button(action)

    def _fly(self) -> None:
        for hex_ in self._hexes_after("rebase"):
            self.moves[hex_] = [Pick(self._kind, "option", "rebase"), Pick("rebase", "hex", hex_)]
            self.hexes[hex_] = target("Fly to this base, for one Sortie.")
        for hex_ in self._factories:
            self._aim(hex_, target("Its factory can be bombed.", "attack", "bomb"))
        self._sail()

    def _sail(self) -> None:
        for hex_ in self._ports.keys() - self.moves.keys():
            self._aim(hex_, target("It can go here by sea.", "go", "sea"))
        for action in self._actions:
            if action.unit:
                self._aim(self.view.unit(action.unit).place, target("Click to see a strike here.", "attack", "strike"))
            elif action.option == "rebase" and self._kind == "naval action":
                self._button(action, "Sail, choosing the way myself")
            elif action.option in ("done", "embark"):
                self._button(action)

    def _place(self) -> None:
        """A marker, or a Strategic Move. A Surprise Attack may go anywhere, but is shown only where it would help."""
        names, enemies = self._rules.names, (each for each in self.view.units() if each.faction != self.view.faction)
        useful = {names.hex(each.place) for each in enemies if each.is_army and each.place in names.hexes}
        for _ in range(SURPRISE_RANGE):
            useful |= {beside for hex_ in useful for beside in GRID.neighbours(hex_) if beside is not None}
        tip = "Go here by rail." if self._kind == "rail" else f"Put {self.name} here."
        for action in self._actions:
            if action.hex and zone_at(self._rules, action.hex):  # where a click means the Sea Zone
                self.orders["anywhere"] = Order("Choose from every hex, water too", [])
            elif action.hex:
                self.moves[action.hex] = [Pick(self._kind, "hex", action.hex)]
                if self.unit.type != invasions.MARKER or names.hex(action.hex) in useful:
                    self.hexes[action.hex] = target(tip)
            elif action.zone and (place := zone_place(self._rules, action.zone)):
                self.moves[place] = [Pick(self._kind, "zone", action.zone)]
                self.hexes[place] = target(f"Put it in {action.zone}, to allow one invasion there.", "go", "zone")
            elif action.unit:
                self._button(action)

    @cached_property
    def _factories(self) -> list[str]:
        return self._hexes_after("bomb")

    @cached_property
    def _targets(self) -> dict[str, int]:
        return dict(self.view.targets(self.name)) if self._kind == "move" else {}

    @cached_property
    def _beaches(self) -> dict[str, int]:
        return invasions.beaches(self.view, self.name) if "invade" in self._options else {}

    @cached_property
    def _ports(self) -> dict[str, str]:
        """Those that it could reach by sea, each with the option that sets out."""
        option = "rebase" if self._kind == "naval action" else "embark"
        if option not in self._options:
            return {}
        trial = self._after(option)
        if trial.view().decision_kind == "choose convoy":
            trial.step(trial.legal_actions()[0])
        if trial.view().decision_kind == "escort":
            try_pick(trial, "option", "done")
        is_asked = (trial.view().decision_kind, trial.to_move) == ("sail", self.view.faction)
        return {each.hex: option for each in offered(trial.view()) if each.hex} if is_asked else {}

    def proposal(self, hex_: str) -> Proposal:
        if hex_ in self._targets:
            return propose_attack(self.view, self.name, hex_)
        if hex_ in self._beaches and hex_ not in self._ports:
            return self._propose_invasion(hex_)
        if hex_ not in self._ports:
            return self._propose_strike(hex_)
        where, picks = locate(self._rules, hex_), [Pick(self._kind, "option", self._ports[hex_])]
        prompt = f"{self.name} can go to {where} by sea. The enemy may intercept it in any Sea Zone that it watches."
        return Proposal(prompt, {"sail": Order(f"Sail to {where}", picks, True, hex_)})

    def _propose_invasion(self, hex_: str) -> Proposal:
        view, rules, where, odds = self.view, self._rules, locate(self._rules, hex_), None
        prompt = [f"{self.name} can invade {where}.", *invasions.supply_warning(view, hex_)]
        if view._state.cells[rules.names.hex(hex_)].army:
            battle = battle_for(view, Fight.LANDING, [self.name, *assailants(view, hex_)], hex_)
            prospect, escorted = prospect_of(rules, view._state, battle), copy_of(battle)
            escorted.forces[ATTACKER].naval_support = True
            notes = [
                f"With a warship as its escort, the chance is {percent(prospect_of(rules, view._state, escorted))}."
            ]
            odds = shown_odds(rules, prospect, f"Landing at {where}", notes + aid_notes(view, battle))
        order = Order(f"Mount the invasion of {where}", [Pick("move", "option", "invade")], goal=hex_)
        return Proposal(" ".join(prompt), {"invade": order}, odds)

    def _propose_strike(self, hex_: str) -> Proposal:
        view, rules, where, orders, odds = self.view, self._rules, locate(self._rules, hex_), dict[str, Order](), None
        for name in (each.unit for each in self._actions if each.unit and view.unit(each.unit).place == hex_):
            battle = planned(
                rules, view._state, Fight.STRIKE, [rules.names.counter(self.name)], rules.names.counter(name)
            )
            prospect, picks = prospect_of(rules, view._state, battle), [Pick(self._kind, "unit", name)]
            is_default = not (orders or is_rash(prospect))
            orders[f"strike:{name}"] = Order(f"Strike {name}: {percent(prospect)}", picks, is_default)
            odds = odds or shown_odds(rules, prospect, f"Strike on {name}", ["An escort may meet the strike first."])
        if hex_ in self._factories:
            picks = [Pick(self._kind, "option", "bomb"), Pick("bomb", "hex", hex_)]
            orders["bomb"] = Order(f"Bomb the factory of {where}", picks, not orders)
        return Proposal(f"{self.name} can attack {where} from the air.", orders, odds)
