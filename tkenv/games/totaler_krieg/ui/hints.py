"""An agent's choice, as advice."""

from tkenv.games.totaler_krieg.rules.terms import POOL, Mode, Step
from tkenv.games.totaler_krieg.ui.assault import Assault
from tkenv.games.totaler_krieg.ui.layout import seat_of
from tkenv.games.totaler_krieg.ui.records import ViewRecords
from tkenv.play.agents import Agent
from tkenv.play.game import Game
from tkenv.ui import Json, Selection, rolls


def hint(game: Game, agent: Agent) -> tuple[Json, Selection]:
    """Looks past the units that the agent would leave where they are, and past its detours, but never past a die."""
    trial = game.view().sample_game(seed=0)
    start = now = ViewRecords(trial.view())
    while True:
        number = agent.act(now.view)
        action = now.view.action(number)
        under_way = now is start and now.is_marching and now.frame.mode == Mode.CHOSEN
        if under_way or (now.step != Step.CHOOSE_UNIT and action.option not in ("stay", "another unit", "elsewhere")):
            break
        trial.step(number)
        now = ViewRecords(trial.view())
        same_phase = (now.state.segment, now.state.faction_turn) == (start.state.segment, start.state.faction_turn)
        if rolls(trial) or not same_phase or now.step not in (start.step, Step.CHOOSE_UNIT, Step.CHOOSE_SUPPORT):
            text = (
                "Leave the remaining units where they are." if start.is_marching else f"{start.view.describe(number)}."
            )
            return {"text": text, "hex": None, "pieces": []}, Selection()
    named = now.view.subject if now.is_marching else action.unit
    units = [unit for name in filter(None, [named]) if now.place(unit := now.names.counter(name)) < POOL]
    selection = now.selection(units if now.is_marching else [])
    if now.step == Step.ATTACK and action.hex:
        target = now.names.place(action.hex)
        selection = now.selection(Assault(now, target).units, target)
    hex_ = seat_of(now.rules, now.names.area(action.country)) if action.country else action.hex
    return {"text": f"{now.view.describe(number)}.", "hex": hex_, "pieces": [*map(now.name, units)]}, selection
