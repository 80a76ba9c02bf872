"""Lets a person move any stack next, and see an attack before making it.

It serves a game whose steps have these names and options:

    move, advance      a hex, "stay", or "another unit", which leads to
    choose unit        a unit
    attack             a hex, which leads to
    choose attackers   a unit, or an option that ends the list
"""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tkenv.errors import IllegalActionError
from tkenv.play.game import Game
from tkenv.ui.protocol import GONE, NOTHING, Gesture, Json, Response, Selection, button, target

_MOST_TOGGLES = 12
_AND_ADVANCE = button("attack:advance", "Attack, and advance all")  # the page makes the advance, once it is offered
THREAT = 2  # an enemy unit within so many hexes ends a march


class Attack(NamedTuple):
    """An attack that a person is putting together."""

    able: Sequence[str]  # the units that could take part
    chosen: Sequence[str]
    odds: Json | None
    problem: str | None = None  # why it may not be made as it stands
    note: str = ""
    rash: bool = False  # it should take more than Enter


class Orders(ABC):
    """Of one position. A game answers the questions in the first half."""

    marching_kinds: Sequence[str] = ("move",)
    enlisting_kinds: Sequence[str] = ("choose attackers",)
    last_attacker = "done"  # the option that ends the list of attackers while one that was chosen is not on offer
    stacking_rule = ""
    under_way = False  # the decision's unit must finish its move before any other moves
    move_note = ""  # follows the prompt to pick a unit
    attack_prompt = "Click a highlighted hex to see the odds."

    def __init__(self, view: Any) -> None:
        self.view, self.names = view, view._rules.names
        self.is_marching = view.decision_kind in self.marching_kinds

    @abstractmethod
    def place(self, unit: str) -> str | None:
        """None if the name is not that of a counter which can be picked."""

    @abstractmethod
    def face(self, unit: str) -> int: ...

    @abstractmethod
    def stack(self, place: str) -> Sequence[str]:
        """The known ground units there."""

    @abstractmethod
    def find_movers(self) -> Sequence[str]:
        """The units that could start a move now."""

    @abstractmethod
    def reach(self, unit: str) -> dict[str, int]:
        """A mover's destinations, each with its cost."""

    @abstractmethod
    def destination(self, units: Sequence[str], place: str, cost: int) -> Json:
        """How to highlight it: see `protocol.target`."""

    @abstractmethod
    def crowded(self) -> Sequence[str]:
        """The faction's overstacked places."""

    @abstractmethod
    def why_stays(self, unit: str) -> str | None:
        """Why a unit cannot move. None if it is not the faction's."""

    @abstractmethod
    def why_not_there(self, unit: str, place: str) -> str: ...

    @abstractmethod
    def attack(self, hex_: str, chosen: Sequence[str] | None = None) -> Attack:
        """By default, with all that can."""

    @abstractmethod
    def why_no_attack(self, place: str, selection: Selection) -> str | None: ...

    @abstractmethod
    def enemies(self) -> Iterable[int]:
        """The hexes that hold enemy ground units."""

    @abstractmethod
    def ways_into(self, unit: str, hex_: int) -> Iterable[tuple[int, int]]:
        """The hexes from which a unit could enter this one over land, each with the cost. Other units do not count."""

    def column(self, hex_: str) -> str:
        return str((self.attack(hex_).odds or {}).get("column", ""))

    def other_ways(self, unit: str) -> list[Json]:
        """Buttons for the options of a unit's move, such as going by rail."""
        return []

    # What follows is the same in every game.

    @cached_property
    def movers(self) -> Sequence[str]:
        return [] if not self.is_marching else [self.view.subject] if self.under_way else self.find_movers()

    @cached_property
    def targets(self) -> list[str]:
        picks = map(self.view.action, self.view.legal_actions() if self.view.decision_kind == "attack" else ())
        return [each.hex for each in picks if each.hex]

    def selected(self, selection: Selection) -> list[str]:
        return [name for name in dict.fromkeys(selection.pieces) if self.place(name)]

    def moving(self, selection: Selection) -> list[str]:
        """The selected movers. A move under way, or an advance, needs no selecting."""
        implied = self.under_way or self.view.decision_kind == "advance"
        return [name for name in self.selected(selection) if name in self.movers] or [self.view.subject] * implied

    def common_reach(self, units: Sequence[str]) -> dict[str, int]:
        """Where all of them can go, at the greatest of their costs."""
        first, *rest = [self.reach(unit) for unit in units] or [{}]
        shared = [place for place in first if all(place in reach for reach in rest)]
        return {place: max(reach[place] for reach in (first, *rest)) for place in shared}

    def is_threatened(self, unit: str, place: str | None = None) -> bool:
        """Where it stands, or in another place."""
        here, grid = self.names.places.numbers[place or self.place(unit)], self.view._rules.hexmap.grid
        return here < len(grid) and any(grid.distance(here, enemy) <= THREAT for enemy in self._enemies)

    @cached_property
    def _enemies(self) -> list[int]:
        return [*self.enemies()]

    def way_to(self, unit: str, goal: str) -> dict[str, int]:
        """What it costs to go on to a goal from each hex that is nearer than the unit. Empty if it has no way there."""
        here, waiting = self.names.places.numbers[self.place(unit)], [(0, self.names.places.numbers[goal])]
        costs: dict[int, int] = {}
        while waiting and goal in self.names.hexes:
            cost, hex_ = heapq.heappop(waiting)
            if hex_ == here:
                return {self.names.places[each]: left for each, left in costs.items() if left < cost}
            if hex_ not in costs:
                costs[hex_] = cost
                for origin, step in self.ways_into(unit, hex_):
                    heapq.heappush(waiting, (cost + step, origin))
        return {}

    def next_stop(self, unit: str, goal: str) -> str | None:
        """The hex in reach that is nearest to the goal, of those that carry no warning and touch no enemy."""
        left, reach, grid = self.way_to(unit, goal), self.reach(unit), self.view._rules.hexmap.grid
        for place in sorted(left.keys() & reach.keys(), key=lambda place: (left[place], place)):
            apart = all(grid.distance(self.names.places.numbers[place], enemy) > 1 for enemy in self._enemies)
            if apart and self.destination([unit], place, reach[place])["tone"] == "go":
                return place
        return None

    def may_march(self, selection: Selection) -> bool:
        """Whether the selected units can be sent to the selected hex over several turns."""
        units, free = self.moving(selection), self.view.decision_kind == "move" and not self.under_way
        able = (not self.is_threatened(unit) and self.way_to(unit, selection.hex or "") for unit in units)
        return bool(free and units and selection.hex in self.names.hexes and all(able))

    def _after(self, place: str | None, places: Iterable[str]) -> str:
        """The next of some places, from north to south and round again."""
        ordered = sorted(set(places), key=self.names.places.numbers.__getitem__)
        last = self.names.places.numbers.get(place or "", -1)
        return next((each for each in ordered if self.names.places.numbers[each] > last), ordered[0])

    def _toggles(self, units: Sequence[str], chosen: Sequence[str]) -> list[Json]:
        return [button(f"toggle:{name}", name, (name, self.face(name)), pressed=name in chosen) for name in units]

    def offer_moves(self, selection: Selection) -> Json:
        units, advancing, crowded = self.moving(selection), self.view.decision_kind == "advance", self.crowded()
        who = units[0] if len(units) == 1 else f"these {len(units)} units"
        hexes = {place: self.destination(units, place, cost) for place, cost in self.common_reach(units).items()}
        phase = self.view.segment.removeprefix("operational ")
        buttons = [button("next", "Next unit"), button("end", f"End {phase}", primary=not crowded)]
        ways = self.other_ways(units[0]) if len(units) == 1 else []
        if self.under_way:
            prompt = f"Move {who} on with what is left, or stop."
            buttons = [*ways, button("stay", "Stop here", primary=not crowded)]
        elif not units:
            prompt = f"Click or drag any unit or stack to move it; {len(self.movers)} can still move.{self.move_note}"
            away = [name for name in self.movers if not self.is_drawn(self.place(name))]
            buttons[:0] = [button(f"toggle:{name}", f"Bring back {name}", (name, self.face(name))) for name in away]
        elif advancing:
            prompt = f"The hex is yours. Click where {who} should advance to, or leave it where it is."
            stay = button("stay", "Do not advance this unit" if len(units) == 1 else "Do not advance these")
            buttons = [button("advance all", "Advance all"), button("advance none", "Advance none"), stay]
        else:
            prompt = f"Click a highlighted hex to move {who}." if hexes else f"There is no hex for {who} to go to."
            stack = [unit for unit in self.stack(self.place(units[0]) or "") if unit in self.movers]
            toggles = self._toggles(stack[: _MOST_TOGGLES * (len(stack) > 1)], units)
            buttons[:0] = [*toggles, *ways, button("clear", "Pick another unit")]
        if is_far := self.may_march(selection):
            hexes[selection.hex or ""] = target("Out of reach in this turn.", "chosen")
        if crowded:
            prompt += f" Overstacked: {', '.join(map(self.names.describe, crowded))}. Thin it out or undo, or "
            prompt += f"there are losses at the end ({self.stacking_rule})."
        shown = _picked(units, selection.hex if is_far else None) if units else selection
        found = {"prompt": prompt, "selection": shown.model_dump(), "hexes": hexes, "pieces": list(self.movers)}
        focus = self.place(units[0]) if units and not is_far else None
        return found | {"buttons": buttons, "focus": focus, "draggable": True}

    def is_drawn(self, place: str | None) -> bool:
        return place in self.names.hexes

    def offer_attacks(self, selection: Selection) -> Json:
        tip, hex_ = "Click to see this attack before you commit to it.", selection.hex or ""
        hexes = {name: target(tip, "attack", self.column(name)) for name in self.targets}
        may_end, following = len(self.targets) < len(self.view.legal_actions()), button("next", "Next attack")
        end = [button("option:done", f"End {self.view.segment}", primary=hex_ not in hexes)] * may_end
        if hex_ not in hexes:
            return {"prompt": self.attack_prompt, "hexes": hexes, "buttons": [following, *end]}
        attack = self.attack(hex_, self.selected(selection))
        hexes[hex_] = target("The target.", "chosen", attack.odds["column"] if attack.odds else "")
        commit = [] if attack.problem else [button("attack", "Attack", primary=not attack.rash), _AND_ADVANCE]
        prompt = f"Attack {self.names.describe(hex_)}? Click units to leave them out or put them in.{attack.note}"
        found: Json = {"prompt": attack.problem or prompt, "selection": _picked(attack.chosen, hex_).model_dump()}
        found |= {"focus": hex_}
        buttons = [
            *commit,
            *[following] * (len(hexes) > 1),
            button("clear", "Cancel"),
            *end,
            *self._toggles(attack.able, attack.chosen),
        ]
        return found | {"hexes": hexes, "pieces": list(attack.able), "buttons": buttons, "odds": attack.odds}

    def inspected(self, gesture: Gesture) -> Selection:
        return _picked([gesture.piece] if gesture.piece else self.stack(gesture.hex or ""))

    def _goes_on(self, game: Game) -> bool:
        view = game.view()
        start = self.view.decision_kind, self.view.phase, self.view.to_move  # allies may share a phase
        return (view.decision_kind, view.phase, view.to_move) == start

    def march(self, game: Game, units: Sequence[str], kind: str, name: str) -> Response:
        """Give each unit the same order. One that pauses on the way stops the rest."""
        for unit in units:
            now = type(self)(game.view())
            able = self._goes_on(game) and unit in now.movers and (kind != "hex" or name in now.reach(unit))
            if able and steer(game, unit):
                try_pick(game, kind, name)
        return Response(NOTHING)

    def move(self, game: Game, selection: Selection, gesture: Gesture) -> Response:
        (kind, _, name), units = (gesture.button or "").partition(":"), self.moving(selection)
        if kind == "end":
            while self._goes_on(game) and try_pick(game, "option", "stay"):
                pass
            return Response(NOTHING)
        if kind == "next" and self.movers:
            place = self._after(self.place(units[0]) if units else None, filter(None, map(self.place, self.movers)))
            return Response(_picked([unit for unit in self.movers if self.place(unit) == place]))
        if kind == "stay" or any(each["id"] == gesture.button for unit in units for each in self.other_ways(unit)):
            return self.march(game, units, "option", name or "stay")
        if kind:
            known = kind == "toggle" and self.place(name)
            return Response(_picked(_toggled(units, name))) if known else Response(selection, GONE)
        place, piece = gesture.hex or "", gesture.piece
        if place in self.common_reach(units):
            return self.march(game, units, "hex", place)
        stack = [unit for unit in self.stack(place) if unit in self.movers]
        together = [unit for unit in units if self.place(unit) == place]
        if piece and piece in stack and gesture.add:  # from a whole stack, a click picks one unit out
            return Response(_picked([piece] if together in (stack, []) else _toggled(together, piece)))
        if stack and not (gesture.add and piece):
            return Response(_picked([] if together == stack else stack))
        for unit in sorted(self.stack(place), key=lambda unit: unit != piece):
            if reason := self.why_stays(unit):
                return Response(_picked([unit]), reason)
        if lame := next((unit for unit in units if place not in self.reach(unit)), None):
            return Response(_picked(units, place), self.why_not_there(lame, place))
        return Response(self.inspected(gesture))

    def fight(self, game: Game, selection: Selection, gesture: Gesture) -> Response:
        (kind, _, name), hex_ = (gesture.button or "").partition(":"), selection.hex or ""
        if gesture.hex and gesture.hex in self.targets:
            return Response(_picked(self.attack(gesture.hex).chosen, gesture.hex))
        if kind == "next":
            return self.fight(game, selection, Gesture(hex=self._after(hex_, self.targets)))
        if hex_ in self.targets:
            attack = self.attack(hex_, self.selected(selection))
            if kind == "attack":
                return Response(selection, attack.problem) if attack.problem else self._declare(game, hex_, attack)
            there = [unit for unit in attack.able if unit == name or self.place(unit) == gesture.hex]
            if there:
                toggled = gesture.piece if gesture.piece in there else there[0]
                return Response(_picked(_toggled(attack.chosen, toggled or ""), hex_))
        if kind:
            return Response(NOTHING) if try_pick(game, kind, name) else Response(selection, GONE)
        return Response(
            selection if hex_ else self.inspected(gesture), self.why_no_attack(gesture.hex or "", selection)
        )

    def _declare(self, game: Game, hex_: str, attack: Attack) -> Response:
        try_pick(game, "hex", hex_)
        left = list(attack.chosen)
        while game.view().decision_kind in self.enlisting_kinds:
            if unit := next((unit for unit in left if try_pick(game, "unit", unit)), None):
                left.remove(unit)
            elif not try_pick(game, "option", self.last_attacker if left else "done"):
                return Response(_picked(attack.chosen, hex_), GONE)
        return Response(NOTHING)


def _picked(units: Sequence[str], hex_: str | None = None) -> Selection:
    return Selection(pieces=tuple(units[:64]), hex=hex_)


def _toggled(units: Sequence[str], unit: str) -> list[str]:
    return [each for each in units if each != unit] if unit in units else [*units, unit]


def try_pick(game: Game, kind: str, name: str | None) -> bool:
    """Play a pick, if it is legal."""
    picked: dict[str, Any] = {kind: int(name[:9]) if kind == "amount" and name and name.isdecimal() else name}
    try:
        game.step(game.view().find_action(None, **picked))
    except IllegalActionError:
        return False
    return True


def steer(game: Game, unit: str) -> bool:
    """Make a unit the one to move. Returns False if it had nothing to do but stay."""
    start = game.view()
    if (
        start.subject != unit
        and try_pick(game, "option", "another unit")
        and game.view().decision_kind == "choose unit"
    ):
        try_pick(game, "unit", unit)
    view = game.view()
    return (view.subject, view.phase, view.decision_kind) == (unit, start.phase, start.decision_kind)
