"""The start of a Game Turn: markers leave the Turn Track (7.2), and victory is checked (0)."""

from tkenv.engine.tasks import Menu, TaskArgs

from ..rules.areas import forget_provocations
from ..rules.listings import list_due
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Option, Step, Token
from ..rules.victory import automatic_victory, mark_value, strategic_value
from .arrivals import marker_arrives
from .delays import review_delays
from .europe import Europe
from .news import news

AXIS_TIDE = news("vp check", "The Strategic Value is {modifier}: Axis Tide {number} (0.1).")
ALLIED_CRUSADE = news("vp check", "The Strategic Value is {modifier}: Allied Crusade {number} (0.1).")
AXIS_TRIUMPH = news("automatic victory", "The Axis wins an Automatic Victory (0.2).")
ALLIED_TRIUMPH = news("automatic victory", "The Allies win an Automatic Victory (0.2).")
VE_DAY = news("v-e day", "V-E Day has come, and the game ends (0.3).")


def _due(europe: Europe) -> dict[int, int]:
    """The markers in this turn's box, and their Tokens."""
    return {unit: europe.board.prints[unit].token for unit in europe.listed(list_due, europe.board, europe.state)}


@STEPS.task
def begin_turn(europe: Europe, args: TaskArgs) -> None:
    """Markers leave the Turn Track (7.2), and a Seasonal Turn has its Victory Point Check (0)."""
    forget_provocations(europe.state)
    tokens = set(_due(europe).values())
    final = Token.VE_DAY in tokens and europe.board.uses_vp_track
    europe.then(_receive_markers(AXIS), _check_victory(AXIS, amount=int(final)), review_delays(AXIS))
    if {Token.MATERIEL_SHORTAGES, Token.INCREASE_USCL} <= tokens:
        europe.then(_order_shortages(AXIS))


@STEPS.menu(Step.CHOOSE_COURSE)
def _order_shortages(europe: Europe, args: TaskArgs) -> Menu:
    markers = {token: marker_arrives(AXIS, unit=unit) for unit, token in _due(europe).items()}
    menu = Menu("Choose whether to roll for Materiel Shortages before or after the USCL rises (14.19).")
    menu.option(Option.FIRST, "Roll before the USCL rises", markers[Token.MATERIEL_SHORTAGES])
    menu.option(Option.SECOND, "Roll after the USCL rises", markers[Token.INCREASE_USCL])
    return menu


@STEPS.task
def _receive_markers(europe: Europe, args: TaskArgs) -> None:
    """One at a time, from the first after `args.unit`."""
    for unit in _due(europe):
        if unit > args.unit:
            europe.then(marker_arrives(AXIS, unit=unit), _receive_markers(AXIS, unit=unit))
            return


@STEPS.task
def _check_victory(europe: Europe, args: TaskArgs) -> None:
    """`args.amount` is whether it is the Final Victory Point Check."""
    board, state, displays, final = europe.board, europe.state, europe.displays, bool(args.amount)
    if not (final or board.turns[state.turn].seasonal):
        return
    if final:
        europe.tell(VE_DAY)
    value = strategic_value(board, state, final)
    mark_value(state, value)
    europe.tell(AXIS_TIDE if displays.axis_tide else ALLIED_CRUSADE, modifier=value, number=displays.vp_box)
    if board.uses_vp_track and (verdict := automatic_victory(board, state)):
        displays.verdict = verdict
        europe.tell(AXIS_TRIUMPH if verdict > 0 else ALLIED_TRIUMPH)
    state.over = final or displays.verdict != 0
