"""The Actions Sub-Phase and the Strategic Move, in which a player picks any counter and then a place for it.

Selecting a counter spends nothing. An army's activation goes on until it is ended, or another counter acts.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from tkenv.play.game import Game
from tkenv.ui import Gesture, Json, Response, Selection
from tkenv.ui.protocol import GONE, NOTHING, button, target

from ..rules.activation import activation_cost
from ..view.questions import SurrenderView
from . import invasions
from .attacks import assailants, best_team, propose_assault
from .choices import Choices, offered
from .picks import AT_SEA, Order, Pick, Proposal, end_activation, play, take_up
from .refusals import why_idle, why_not_there
from .seas import head_for, zone_at, zone_place
from .words import counted

KINDS = ("activate", "move", "strategic move")
WITHHOLD = "withhold"


class Actions:
    """Of one position."""

    def __init__(self, view: SurrenderView) -> None:
        self.view, self.rules, self.names = view, view._rules, view._rules.names
        self.by_rail = view.decision_kind == "strategic move"
        self.active = view.subject if view.decision_kind == "move" else None
        end_activation(trial := view.sample_game(0))
        self._between: Any = trial.view()  # once that has ended
        self._offered = offered(self._between)
        self.assaults = [each.hex for each in self._offered if each.hex]
        self._choices: dict[str, Choices] = {}

    @cached_property
    def ready(self) -> list[str]:
        """The counters that can act: armies first, and each kind from north to south."""
        names = [each.unit for each in self._offered if each.unit] + [self.active or ""] * bool(self.active)
        units, places = map(self.view.unit, names), self.names.places.numbers
        return [each.name or "" for each in sorted(units, key=lambda each: (not each.is_army, places[each.place]))]

    @cached_property
    def _on_map(self) -> list[str]:
        return [name for name in self.ready if self.view.unit(name).place != "events"]

    @cached_property
    def _armies(self) -> list[str]:
        return [name for name in self.ready if self.view.unit(name).is_army]

    @cached_property
    def _attacks(self) -> list[Selection]:
        """Each that needs no move, the active army's and then the best first, and each Assault that waits."""
        pairs = [(army, hex_) for army in ([] if self.by_rail else self._armies) for hex_ in self.view.targets(army)]
        pairs.sort(key=lambda pair: (pair[0] != self.active, -self.view.prospect(pair[1], pair[:1]).win_chance))
        found = [Selection(pieces=(army,), hex=hex_) for army, hex_ in pairs]
        return found + [Selection(hex=hex_) for hex_ in self.assaults if self._is_held(hex_)]

    def _is_held(self, hex_: str) -> bool:
        return bool(self.view._state.cells[self.names.hex(hex_)].army)

    def choices(self, name: str) -> Choices:
        if name not in self._choices:
            self._choices[name] = Choices(self.view, name)
        return self._choices[name]

    def _selected(self, selection: Selection) -> str | None:
        """The army whose activation is under way needs no selecting."""
        if not selection.pieces and selection.hex in self.assaults:
            return None
        return next((name for name in selection.pieces if name in self.ready), self.active)

    def _proposal(self, unit: str | None, hex_: str | None) -> Proposal | None:
        if unit and hex_ and hex_ in self.choices(unit).aims:
            return self.choices(unit).proposal(hex_)
        if not unit and hex_ and hex_ in self.assaults and self._is_held(hex_):
            return propose_assault(self._between, best_team(self._between, assailants(self._between, hex_), hex_), hex_)
        return None

    def offer(self, selection: Selection) -> Json:
        unit = self._selected(selection)
        proposal, tip = self._proposal(unit, selection.hex), "Click to see the Assault that is marked here."
        hexes = {hex_: target(tip, "attack", "assault") for hex_ in self.assaults}
        hexes |= self.choices(unit).hexes if unit else {}
        found: Json = {"hexes": hexes, "pieces": self._on_map, "draggable": True, "info": self._notes(unit)}
        if not (unit or proposal) and any(each.option == "withhold supply" for each in self._offered):
            found["skipped"] = [button(WITHHOLD, "Withholding supply")]
        if proposal and selection.hex:
            aims = {*self.assaults, *(self.choices(unit).aims if unit else ())}
            found["hexes"] = {hex_: hexes[hex_] for hex_ in sorted(aims)}
            found["hexes"][selection.hex] = hexes[selection.hex] | {"tone": "chosen"}
            buttons = [*_buttons(proposal.orders), button("clear", "Cancel")]
            buttons += [button("next attack", "Next attack")] * (selection in self._attacks and len(self._attacks) > 1)
            shown = Selection(pieces=(unit,) if unit else (), hex=selection.hex).model_dump()
            found |= {"prompt": proposal.prompt, "odds": proposal.odds, "focus": selection.hex}
            return found | {"buttons": buttons, "selection": shown}
        if unit:
            seen = self.view.unit(unit)
            found["selection"] = Selection(pieces=(unit,)).model_dump()
            found["focus"] = None if seen.place == "events" else seen.place
            if seen.is_army and not self.by_rail and invasions.could_invade(self.view, unit):
                found["checklist"] = invasions.checklist(self.view, unit)
        buttons = self._usual_buttons(unit) + self._marker_buttons(unit, "checklist" in found)
        return found | {"prompt": self._prompt(unit), "buttons": buttons}

    def _notes(self, unit: str | None) -> list[str]:
        if self.active and unit != self.active:
            left = counted(self.view.movement_points(self.active), "movement point")
            return [f"If this acts, the activation of {self.active} ends with {left} unspent."]
        return []

    def _prompt(self, unit: str | None) -> str:
        if self.by_rail:
            how = f"Click where {unit} goes." if unit else "Click it and then a hex, or move none."
            return f"One army or air unit may make a Strategic Move by rail, and then rests for the turn. {how}"
        if not unit:
            waiting = " Click a marked hex to resolve its Assault." * bool(self.assaults)
            return f"Click or drag a unit to move and attack; {counted(len(self._armies), 'army')} can act.{waiting}"
        seen, choices = self.view.unit(unit), self.choices(unit)
        if not (choices.hexes or choices.orders):
            return f"There is nothing that {unit} can do from here."
        if seen.is_army:
            cost, purse = activation_cost(self.rules.board, self.names.counter(unit)), self.view.country(seen.nation)
            price = f" Activating it costs {cost} of {purse.production} production." * (purse.production is not None)
            points = counted(self.view.movement_points(unit), "movement point")
            return f"{unit} has {points}. Click a hex to move or attack.{price * (unit != self.active)}"
        if seen.type == invasions.MARKER:
            return "Click a Sea Zone to open it to one invasion, or a hex for +1 on attacks within two hexes of it."
        if seen.place == "events":
            return f"Click where {unit} goes." if choices.hexes else f"Choose the army for {unit}."
        return f"{unit} has {counted(seen.sorties, 'Sortie')}, and is spent at 6. Click a highlighted base or target."

    def _usual_buttons(self, unit: str | None) -> list[Json]:
        found = _buttons(self.choices(unit).orders) if unit else []
        found += [button("clear", "Pick another unit")] * bool(unit and unit != self.active)
        if self.by_rail:
            return [*found, button("end", "Move none", primary=not unit)]
        is_done = not (self._armies or self.assaults)
        if self.active:
            found.append(
                button(
                    "stop",
                    "End its activation" if unit == self.active else f"Stop {self.active}",
                    primary=unit == self.active,
                )
            )
        found += [button("next", "Next unit", primary=bool(self._armies) and not self.active)] * bool(self._on_map)
        found += [button("next attack", "Next attack", primary=not self._armies)] * bool(self._attacks)
        dropped = f", dropping {counted(len(self.assaults), 'Assault')}" * bool(self.assaults)
        return [*found, button("end", f"End actions{dropped}", primary=is_done)]

    def _marker_buttons(self, unit: str | None, is_invading: bool) -> list[Json]:
        """One for each kind that a country has at hand. With a unit selected, only those that an invasion needs."""
        markers = [self.view.unit(name) for name in reversed(self.ready) if name not in self._on_map]
        kinds = {(each.nation, each.type): each.name or "" for each in markers}
        wanted = [name for (_, kind), name in kinds.items() if not unit or (is_invading and kind == invasions.MARKER)]
        return [button(f"select:{name}", name, (name, 0)) for name in sorted(wanted)]

    def respond(self, game: Game, selection: Selection, gesture: Gesture) -> Response:
        unit = None if gesture.afresh else self._selected(selection)
        if gesture.button is None:
            return self._click(game, unit, selection, gesture)
        proposal = self._proposal(unit, selection.hex)
        orders = proposal.orders if proposal else self.choices(unit).orders if unit else {}
        if order := orders.get(gesture.button):
            return self._carry_out(game, unit, order.picks, order.goal)
        if gesture.button in ("stop", "end", WITHHOLD):
            option = "withhold supply" if gesture.button == WITHHOLD else "done"
            picks = [Pick(self._between.decision_kind, "option", option)] * (gesture.button != "stop")
            return self._carry_out(game, None, picks)
        if gesture.button == "next" and self._on_map:
            return Response(Selection(pieces=(_after(unit, self._on_map),)))
        if gesture.button == "next attack" and self._attacks:
            return Response(_after(selection, self._attacks))
        name = gesture.button.removeprefix("select:")
        return Response(Selection(pieces=(name,))) if name in self.ready else Response(selection, GONE)

    def _carry_out(self, game: Game, unit: str | None, picks: Sequence[Pick], goal: str | None = None) -> Response:
        if unit:
            take_up(game, unit)
        else:
            end_activation(game)
        play(game, picks)
        if goal and game.to_move == self.view.faction:
            head_for(game, goal)
        return Response(Selection(hex=goal) if game.view().decision_kind in AT_SEA else NOTHING)

    def _click(self, game: Game, unit: str | None, selection: Selection, gesture: Gesture) -> Response:
        hex_, piece = gesture.hex or "", gesture.piece
        stack = [name for name in self.ready if self.view.unit(name).place == hex_]
        if unit and not (gesture.add and piece in stack):
            choices, zone = self.choices(unit), zone_at(self.rules, hex_)
            place = zone and self.view.unit(unit).type == invasions.MARKER and zone_place(self.rules, zone)
            if hex_ in choices.aims:
                return Response(Selection(pieces=(unit,), hex=hex_))
            if picks := choices.moves.get(place or hex_):
                is_cancelled = selection.hex in choices.aims  # its moves are not shown then
                return Response(Selection(pieces=(unit,))) if is_cancelled else self._carry_out(game, unit, picks)
        if piece in stack and piece != unit:
            return Response(Selection(pieces=(piece,)))
        if stack:
            return Response(NOTHING if stack == [unit] else Selection(pieces=(_after(unit, stack),)))
        if hex_ in self.assaults:
            if self._is_held(hex_):
                return Response(Selection(hex=hex_))
            return self._carry_out(game, None, [Pick("activate", "hex", hex_)])
        there = sorted(self.view.units(hex_), key=lambda each: (each.name != piece, not each.is_army))
        shown = Selection(pieces=(there[0].name or "",)) if there else NOTHING
        if there and (not unit or piece) and (reason := why_idle(self.view, there[0].name or "")):
            return Response(shown, reason)
        if unit:
            return Response(Selection(pieces=(unit,)), why_not_there(self.view, unit, hex_))
        return Response(next((each for each in self._attacks if each.hex == hex_), shown))


def _buttons(orders: dict[str, Order]) -> list[Json]:
    return [button(id_, order.label, primary=order.primary) for id_, order in orders.items()]


def _after(last: Any, items: Sequence[Any]) -> Any:
    """The next, and round again."""
    return items[(items.index(last) + 1) % len(items)] if last in items else items[0]
