"""What a click means, and which decisions a person can leave to the AI."""

from typing import Any

from tkenv.play.game import Game
from tkenv.ui import Duty, Gesture, Json, Response, Selection
from tkenv.ui.duties import Ranking
from tkenv.ui.hints import best_choices
from tkenv.ui.protocol import NOTHING

from ..pack.ruleset import UnconditionalSurrender
from . import decisions, tutorial
from .actions import KINDS, Actions
from .advice import advise
from .drawing import SurrenderDrawing
from .picks import take_up
from .words import counted

_COMMITTING = ("pledge", "commit")
_DUTIES = {
    "transfer": Duty("Gifts of production", ("transfer",), "always"),
    "disband": Duty("Giving up units", ("disband",), "always"),
    "strategic move": Duty("The Strategic Move", ("strategic move", "rail")),
    "interception": Duty("Interception", ("intercept", "intercept where", "press on"), "use"),
    "defence": Duty("Air units and markers in defence", (), "use"),
    "support": Duty("Air units and markers in attack", _COMMITTING),
    "escorts": Duty("Escorts", ("escort", "screen")),
    "supply": Duty("Supply by sea", ("supply", "supply line", "convoy port", "withhold")),
    "logistics": Duty("Refits, upgrades and new units", ("replace", "upgrade", "upgrade which", "merge", "mobilize")),
    "placement": Duty("Placing units", ("place", "occupy", "recall")),
    "diplomacy": Duty("Diplomacy", ("diplomacy", "choose country")),
}
_HARMLESS = ("declare war", "transfer", "disband", "withhold", "pledge", "commit", "diplomacy", "intercept")


class SurrenderPresenter(SurrenderDrawing):
    duties, routine_decisions = _DUTIES, ("retreat", "displace", "screen", "put in")
    harmless_options = dict.fromkeys(_HARMLESS, "done")
    revealing_events = ("pledge",)

    def __init__(self, rules: UnconditionalSurrender) -> None:
        super().__init__(rules)
        self.tutorial = tutorial.TUTORIAL if rules.info.name == tutorial.SCENARIO else None

    def duty_of(self, view: Any) -> str | None:
        if view.decision_kind in _COMMITTING and view.to_move != view.phasing:
            return "defence"
        return "supply" if view.segment == "supply check" and view.decision_kind == "sail" else super().duty_of(view)

    def may_pass(self, view: Any) -> bool:
        """No faction has a turn in one piece, so each phase is ended by itself."""
        return False

    def battle_hex(self, view: Any) -> str | None:
        return decisions.battle_place(view)

    def inspect(self, view: Any, selection: Selection) -> list[str]:
        units, lines = [each for each in view.units() if each.name in selection.pieces], []
        for each in units:
            states = ["is reduced"] * each.reduced + ["is in a fort"] * each.fortified
            states += [f"has {counted(each.sorties, 'Sortie')}"] * bool(each.sorties)
            states += [f"has {each.supply.title()} Supply"] * (each.supply != "full")
            if each.is_army and not view.has_supply_line(each.name):
                states.append("has no supply line")
            lines += [f"{each.name} {', and '.join(states)}."] * bool(states)
        return lines

    def offer(self, view: Any, selection: Selection) -> Json:
        if view.decision_kind not in KINDS:
            return decisions.elaborate(view, self.offer_picks(view, selection), selection)
        found = Actions(view).offer(selection)
        shown = Selection(**found["selection"]) if "selection" in found else selection
        return found | {"info": [*found["info"], *self.inspect(view, shown)]}

    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        view: Any = game.view(faction)
        is_known = gesture.button is not None or self.is_drawn(gesture.hex)
        if gesture.clear or gesture.button == "clear" or not (playing and view.legal_actions() and is_known):
            return super().respond(game, faction, selection, gesture, playing)
        selection = NOTHING if gesture.afresh else selection
        if view.decision_kind in KINDS:
            return Actions(view).respond(game, selection, gesture)
        return decisions.answer(game, view, selection, gesture)

    def hint(self, view: Any, ranking: Ranking, selection: Selection = NOTHING) -> tuple[Json, Selection]:
        """For the selected counter, if there is one."""
        if view.decision_kind in KINDS and (
            units := [each for each in Actions(view).ready if each in selection.pieces]
        ):
            view = trial.view() if take_up(trial := view.sample_game(0), units[0]) else view
        found = [advise(view, number, lambda now: ranking(now)[0]) for number in best_choices(view, ranking)]
        choices = [
            {"text": each.text, "hex": each.hex, "pieces": [*each.selection.pieces], "reasons": each.reasons}
            for each in {each.text: each for each in found}.values()
        ]
        return {part: choices[0][part] for part in ("text", "hex", "pieces")} | {"choices": choices}, found[0].selection

    def lesson(self, view: Any, selection: Selection) -> Json | None:
        return tutorial.lesson(view, selection) if self.tutorial else None
