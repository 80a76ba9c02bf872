"""Policies and Truces (13.6)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.areas import posture_box
from ..rules.geography import is_pac_hex, is_under_policy
from ..rules.numbering import CONVOYS, NUM_HEXES, ON_STATION, TURN_TRACK
from ..rules.steps import STEPS
from ..rules.terms import AXIS, FIRST_POLICY, SOVIET, WESTERN, Posture, PostureBox, Step, Token, War
from .europe import Europe
from .news import news
from .outbreak import enter_war_state

BOXES = {
    WESTERN: (PostureBox.UNITED_STATES, PostureBox.BRITAIN, PostureBox.FRANCE, PostureBox.WESTERN_MINORS),
    SOVIET: (PostureBox.RUSSIA, PostureBox.SOVIET_MINORS),
}

POSTURE_CHANGES = news("posture", "The Posture of {box} is now {posture} (13.6).")
POLICY_ENDS = news("policy ends", "The {posture} Policy ends (13.6.1.2).")


def is_truce(posture: int) -> bool:
    return Posture.WAR < posture < FIRST_POLICY


def title(posture: int) -> str:
    return Posture(posture).name.replace("_", " ").title()


def set_posture(europe: Europe, box: int, posture: int) -> None:
    """Change one Posture Box. A Posture of War in Pre-War starts Limited War (12)."""
    _change(europe, [box], posture)


def end_policy(europe: Europe, policy: int, truce: int = 0) -> None:
    """Remove every marker of a Policy, or replace each with a Truce (13.6.1.2)."""
    boxes = [box for box, stance in enumerate(europe.displays.postures) if stance.posture == policy]
    if boxes and policy >= FIRST_POLICY:
        europe.tell(POLICY_ENDS, posture=policy)
        _change(europe, boxes, truce)


def _change(europe: Europe, boxes: list[int], posture: int) -> None:
    changed = [box for box in boxes if europe.displays.postures[box].posture != posture]
    for box in changed:
        europe.displays.postures[box].posture = posture
        europe.tell(POSTURE_CHANGES, box=box, posture=posture)
    if changed:
        europe.refresh()
        if posture == Posture.WAR:
            enter_war_state(europe, War.LIMITED_WAR)


def posture_of(europe: Europe, country: int, faction: int) -> int:
    """The Posture that a country has, or would have, when aligned with this faction."""
    if faction not in BOXES:
        return Posture.WAR
    return europe.displays.postures[posture_box(europe.board, europe.state, country, faction)].posture


def may_end_voluntarily(europe: Europe, policy: int) -> bool:
    """Not in Pre-War, and not the Ostland Accord during the Enforced Peace (13.6.1.2, 14.11)."""
    enforced = policy == Posture.OSTLAND and europe.markers(Token.ENFORCED_PEACE, at=TURN_TRACK)
    return europe.displays.war != War.PRE_WAR and not enforced


def _affected(europe: Europe, args: TaskArgs) -> list[int]:
    """The areas whose Policy the act may end: that of the unit or hex itself, or else those near it."""
    board, area_of = europe.board, europe.gazetteer.area_of
    if args.unit != NONE:
        nations = (europe.counters[args.unit].nation, europe.counters[args.unit].partner)
        return [nation for nation in nations if is_under_policy(europe.state, nation)][:1]
    if is_pac_hex(board, europe.state, args.place):
        return [area_of[args.place]]
    near = []
    if args.place < NUM_HEXES:
        near = [side.to for side in board.hexes[args.place].sides]
    elif ON_STATION <= args.place < CONVOYS:
        ports = board.ports.hexes[: board.ports.count]
        near = [port for port in ports if board.hexes[port].port >> (args.place - ON_STATION) & 1]
    return [area_of[hex_] for hex_ in near if is_pac_hex(board, europe.state, hex_)]


@STEPS.task
def break_policy(europe: Europe, args: TaskArgs) -> None:
    """The Axis has entered, attacked or tried a placement in `args.place`, a hex or an On Station Box (13.6.1.2)."""
    europe.then(_choose_policy_to_break(AXIS, unit=args.unit, place=args.place))


@STEPS.menu(Step.CHOOSE_TARGET)
def _choose_policy_to_break(europe: Europe, args: TaskArgs) -> Menu:
    countries: dict[int, int] = {}  # one for each Policy
    for country in sorted({europe.areas[area].country for area in _affected(europe, args)}):
        countries.setdefault(europe.areas[country].posture, country)
    menu = Menu("This placement ends one of these Policies. Choose which (13.6.1.2).")
    for policy in [policy for policy in countries if may_end_voluntarily(europe, policy)] or countries:
        label = f"End {title(policy)}, the Policy of {europe.name(countries[policy])}"
        menu.country(countries[policy], label, partial(end_policy, europe, policy))
    return menu
