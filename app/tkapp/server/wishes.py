"""The buttons and panels with which a person leaves things to the AI, or takes them back."""

from collections.abc import Iterable, Mapping

from tkapp.server.autoplay import Wishes
from tkapp.server.roster import has_adviser
from tkapp.server.store import Record
from tkenv import View
from tkenv.ui import Json, Presenter, Selection
from tkenv.ui.duties import pass_of
from tkenv.ui.protocol import button

END_TURN, GO_ON, MARCH, HALT, REOPEN, CANCEL = "end turn", "go on", "march", "halt", "reopen:", "cancel"


def with_buttons(
    controls: Json,
    presenter: Presenter,
    view: View,
    record: Record,
    wishes: Wishes,
    skipped: Iterable[str],
    can_undo: bool,
) -> Json:
    """The `Controls` of a person who decides now."""
    marches, selection = record.marches.get(view.faction, {}), Selection(**controls["selection"])
    buttons, notes = list(controls["buttons"]), []
    if view.phasing == view.faction and pass_of(view) is not None and presenter.may_pass(view):
        buttons.append(button(END_TURN, "End turn"))
    elif can_undo and pass_of(view) is None and not controls["cards"] and all(b["id"] != "clear" for b in buttons):
        buttons.append(button(CANCEL, "Cancel"))
    if wishes.held == (view.faction, view.phase):
        buttons.insert(0, button(GO_ON, "Let the AI go on"))
        notes.append("The AI's moves were taken back, so it waits in this phase.")
    if presenter.orders and controls["draggable"] and selection.pieces and selection.hex:  # a hex that is out of reach
        buttons.insert(0, button(MARCH, f"March to {presenter.names.describe(selection.hex)} over several turns"))
    if marches.keys() & set(selection.pieces):
        buttons.append(button(HALT, "Cancel the march"))
    if halted := marches.keys() - lasting_marches(presenter, view, marches).keys():
        notes.append(f"An enemy is near, which ends the march of {', '.join(sorted(halted))}.")
    again = [button(f"{REOPEN}{duty}", presenter.duties[duty].label) for duty in skipped]
    return controls | {
        "buttons": buttons,
        "skipped": [*again, *controls["skipped"]],
        "info": [*notes, *controls["info"]],
    }


def lasting_marches(presenter: Presenter, view: View, marches: Mapping[str, str]) -> dict[str, str]:
    """Those that go on: the unit is on the map and not there yet, and when it may move, no enemy is near it."""
    if not (marches and presenter.orders):
        return {}
    orders = presenter.orders(view)
    going = {unit: goal for unit, goal in marches.items() if orders.place(unit) in orders.names.hexes.keys() - {goal}}
    return {unit: goal for unit, goal in going.items() if not (unit in orders.movers and orders.is_threatened(unit))}


def duties_of(presenter: Presenter, view: View, record: Record) -> list[Json]:
    """All that the view's faction could hand over, with who sees to each."""
    ways = record.duties.get(view.faction, {})
    theatres = [(name, name, "theatre") for name in sorted(set(presenter.theatres.values()))]
    duties = [(name, duty.label, "routine" if duty.routine else "duty") for name, duty in presenter.duties.items()]
    offered = [*theatres, *duties] if has_adviser(view.info) else []
    return [{"id": name, "label": label, "kind": kind, "way": ways.get(name, "usual")} for name, label, kind in offered]
