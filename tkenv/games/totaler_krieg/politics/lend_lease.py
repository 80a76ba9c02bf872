"""Lend-Lease to France (16.3.7) and to Russia (16.5.6)."""

from functools import partial

from tkenv.engine.tasks import Call, Menu, TaskArgs

from ..rules.numbering import DELAY_BOX, REMOVED, SOVIET_EVENTS, WESTERN_EVENTS
from ..rules.steps import STEPS
from ..rules.terms import WESTERN, Option, Step, Token
from .emergencies import is_at_war
from .europe import Europe
from .rolls import roll_on


def check_lend_lease_marker(europe: Europe, faction: int) -> Call | None:
    """Step 1 of 16.3.7."""
    for marker in europe.markers(Token.LEND_LEASE):
        if europe.counters[marker].place in (WESTERN_EVENTS, SOVIET_EVENTS):
            return _review_lend_lease(faction, unit=marker)
    return None


@STEPS.menu(Step.CHOOSE_COURSE)
def _review_lend_lease(europe: Europe, args: TaskArgs) -> Menu:
    receiver = "France" if europe.counters[args.unit].place == WESTERN_EVENTS else "Russia"
    menu = Menu(f"You may withdraw Lend-Lease from {receiver} (16.3.7).")
    menu.option(Option.DONE, f"Keep Lend-Lease going to {receiver}")
    menu.option(Option.DELAY, "Put Lend-Lease in the Delay Box", partial(europe.send, args.unit, DELAY_BOX))
    menu.option(Option.REMOVE, "Remove Lend-Lease from the game", partial(europe.send, args.unit, REMOVED))
    return menu


def check_lend_lease(europe: Europe, faction: int) -> Call | None:
    powers, western = europe.board.powers, faction == WESTERN
    box, country = (WESTERN_EVENTS, powers.france) if western else (SOVIET_EVENTS, powers.russia)
    if not europe.markers(Token.LEND_LEASE, at=box) or (western and europe.displays.vichy):
        return None
    eligible = europe.is_active(country, faction) and is_at_war(europe, country)
    return _draw_on_lend_lease(faction, country=country) if eligible else None


@STEPS.menu(Step.CHOOSE_COURSE)
def _draw_on_lend_lease(europe: Europe, args: TaskArgs) -> Menu:
    rule = "16.3.7" if args.faction == WESTERN else "16.5.6"
    menu = Menu(f"You may roll on the Lend-Lease Table for {europe.name(args.country)} ({rule}).")
    menu.option(Option.DONE, "Do not roll")
    roll = roll_on(europe, "lend-lease", args.faction, args.country)
    menu.option(Option.ACCEPT, "Roll for Lend-Lease", partial(europe.announce, rule, args.faction), roll)
    return menu
