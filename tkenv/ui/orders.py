"""A presenter with which a person moves any unit next, and sees an attack before making it.

It serves a game whose steps have these names and options:

    move               a hex, "stay", or "another unit", which leads to
    choose unit        a unit
    attack             a hex, which leads to
    choose attackers   a unit, "everything" or "done"
"""

from collections.abc import Sequence
from typing import Any

from tkenv.play.agents import Agent
from tkenv.play.game import Game, View
from tkenv.ui.presenter import NOTHING, Presenter, inspected, try_pick
from tkenv.ui.protocol import Gesture, Json, Response, Selection, button


class OrdersPresenter(Presenter):
    """A game overrides the first six methods."""

    attack_prompt = "Click a highlighted hex to see the odds."
    attackers_prompt = "Click units to leave them out or put them in."
    no_attackers = "An attack needs at least one unit."

    def movers(self, view: Any) -> Sequence[str] | None:
        """The units that may move next, in a decision of the kind "move"; None while one is under way."""
        return None

    def warn_before_ending(self, view: Any) -> str:
        """Why movement should not end as things stand."""
        return ""

    def explain_refusal(self, view: Any, unit: str, hex_: str) -> str:
        return f"{unit} cannot get there."

    def attackers(self, view: Any, selection: Selection) -> tuple[list[str], list[str]]:
        """The units that could attack the selected hex, and those that will."""
        return [], []

    def combat_preview(self, view: Any, hex_: str, attackers: Sequence[str]) -> Json | None:
        """The `Odds` of an attack; with no attackers, of the best one."""
        return None

    def is_rash(self, view: Any, hex_: str) -> bool:
        """Whether an attack should take more than Enter."""
        return False

    def _movers(self, view: View) -> Sequence[str] | None:
        return self.movers(view) if view.decision_kind == "move" else None

    def offer(self, view: View, selection: Selection) -> Json:
        if (movers := self._movers(view)) is not None:
            return self._offer_moves(view, selection, movers)
        return (
            self._offer_attacks(view, selection) if view.decision_kind == "attack" else super().offer(view, selection)
        )

    def _offer_moves(self, view: View, selection: Selection, movers: Sequence[str]) -> Json:
        warning, units = self.warn_before_ending(view), [each for each in self.counters(view) if each.name in movers]
        end, away = (
            button("end", "End movement", primary=not warning),
            [u for u in units if u.place not in self.names.hexes],
        )
        pieces = [name for name in movers if all(unit.name != name for unit in away)]
        if (name := next((each for each in selection.pieces if each in movers), None)) is None:
            buttons = [*(button(f"pick:{unit.name}", f"Bring back {unit.name}", unit) for unit in away), end]
            prompt = f"Click a unit to move it; {len(movers)} can still move. {warning}"
            return {"prompt": prompt.rstrip(), "pieces": pieces, "buttons": buttons}
        trial, place = _steer(view.sample_game(0), name), next(unit.place for unit in units if unit.name == name)
        found = self.picks(trial, but=("stay", "another unit")) if trial else {"hexes": {}, "buttons": []}
        stack = [unit for unit in units if unit.place == place and unit not in away]
        others = [button(f"pick:{unit.name}", unit.name or "", unit, pressed=unit.name == name) for unit in stack]
        buttons = [*others * (len(others) > 1), *found["buttons"], button("clear", "Pick another unit"), end]
        prompt = f"Click a highlighted hex to move {name}." if trial else f"{name} cannot move."
        return found | {"prompt": f"{prompt} {warning}".rstrip(), "pieces": pieces, "buttons": buttons}

    def _offer_attacks(self, view: View, selection: Selection) -> Json:
        found, hex_ = self.picks(view), selection.hex or ""
        for number, target in found["hexes"].items():
            column = (self.combat_preview(view, number, ()) or {}).get("column", "")
            target |= {"tone": "attack", "label": column, "tip": "Click to see this attack first."}
        if hex_ not in found["hexes"]:
            return found | {"prompt": self.attack_prompt}
        (able, chosen), units = self.attackers(view, selection), {each.name: each for each in self.counters(view)}
        odds = self.combat_preview(view, hex_, chosen)
        found["hexes"][hex_] |= {"tone": "chosen", "label": odds["column"] if odds else "", "tip": "The target."}
        toggles = [button(f"toggle:{name}", name, units[name], pressed=name in chosen) for name in able]
        attack = button("attack", "Attack", primary=not self.is_rash(view, hex_))
        return found | {
            "prompt": f"Attack {self.names.describe(hex_)}? {self.attackers_prompt}",
            "selection": Selection(pieces=tuple(chosen), hex=hex_).model_dump(),
            "pieces": able,
            "buttons": [attack, button("clear", "Cancel"), *toggles],
            "odds": odds,
        }

    def obey(self, game: Game, view: View, selection: Selection, gesture: Gesture) -> Response:
        if (movers := self._movers(view)) is not None:
            return self._move(game, view, selection, gesture, movers)
        response = self._attack(game, view, selection, gesture) if view.decision_kind == "attack" else None
        return response or super().obey(game, view, selection, gesture)

    def _move(self, game: Game, view: View, selection: Selection, gesture: Gesture, movers: Sequence[str]) -> Response:
        kind, _, value = (gesture.button or "").partition(":")
        if kind == "end":
            while game.view().phase == view.phase and game.view().decision_kind == "move":
                try_pick(game, "option", "stay")
            return Response(NOTHING)
        if kind == "pick" and value in movers:
            return Response(Selection(pieces=(value,)))
        name = next((each for each in selection.pieces if each in movers), None)
        pick = (kind, value) if kind == "option" else ("hex", gesture.hex)
        if name and not gesture.add and _steer(trial := game.clone(), name) and try_pick(trial, *pick):
            _steer(game, name)
            try_pick(game, *pick)
            return Response(NOTHING)
        if here := [each.name for each in self.counters(view) if each.place == gesture.hex and each.name in movers]:
            return Response(Selection(pieces=((gesture.piece if gesture.piece in here else here[-1]) or "",)))
        if name and gesture.hex and gesture.hex in self.names.hexes:
            return Response(selection, self.explain_refusal(view, name, gesture.hex))
        return Response(inspected(gesture))

    def _attack(self, game: Game, view: View, selection: Selection, gesture: Gesture) -> Response | None:
        targets = {view.action(number).hex for number in view.legal_actions()} - {None}
        if gesture.hex in targets:
            return Response(Selection(hex=gesture.hex))
        if selection.hex not in targets:
            return None
        able, chosen = self.attackers(view, selection)
        if gesture.button == "attack":
            try_pick(game, "hex", selection.hex)
            for name in chosen:
                if game.view().decision_kind == "choose attackers" and not try_pick(game, "unit", name):
                    try_pick(game, "option", "everything")  # it is the last that could
            if game.view().decision_kind == "choose attackers":
                try_pick(game, "option", "done")
            return Response(NOTHING)
        if (toggled := gesture.piece or (gesture.button or "").removeprefix("toggle:")) not in able:
            return None
        if chosen == [toggled]:
            return Response(selection, self.no_attackers)
        pieces = [name for name in chosen if name != toggled] if toggled in chosen else [*chosen, toggled]
        return Response(Selection(pieces=tuple(pieces), hex=selection.hex))

    def hint(self, game: Game, agent: Agent) -> tuple[Json, Selection]:
        """Looks past the units that the agent would leave where they are."""
        trial = game.view().sample_game(0)
        start = view = trial.view()
        moving = self._movers(start) is not None
        while True:
            action = view.action(number := agent.act(view))
            if not moving or not (view.decision_kind == "choose unit" or action.option in ("stay", "another unit")):
                hint, shown = self.advice(view, number)
                return hint, Selection(hex=action.hex) if view.decision_kind == "attack" else shown
            trial.step(number)
            view = trial.view()
            if view.phase != start.phase or view.decision_kind not in ("move", "choose unit"):
                return {"text": "Leave the remaining units where they are.", "hex": None, "pieces": []}, NOTHING


def _steer(game: Game, name: str) -> View | None:
    """Make a unit the one to move. Returns None if it has nothing to do but stay."""
    start = game.view()
    if (
        start.subject != name
        and try_pick(game, "option", "another unit")
        and game.view().decision_kind == "choose unit"
    ):
        try_pick(game, "unit", name)
    view = game.view()
    return view if (view.subject, view.phase, view.decision_kind) == (name, start.phase, "move") else None
