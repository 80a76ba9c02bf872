"""The countries, cities and cards that the grand strategies name. Any that a scenario lacks is NONE."""

from collections.abc import Sequence

from tkenv.games.totaler_krieg.pack.ruleset import TotalerKrieg
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.numbering import NUM_FACTIONS
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, Status
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, NONE, Record, record


@record
class Landmarks(Record):
    poland: I16
    belgium: I16
    italy: I16
    egypt: I16
    case_yellow: I16
    case_otto: I16
    case_red: I16
    barbarossa: I16
    sealion: I16
    summer_of_1940: I16  # turns
    winter_of_1940: I16


def _number(names: Sequence[str], name: str) -> int:
    return names.index(name) if name in names else NONE


def find_landmarks(rules: TotalerKrieg) -> Landmarks:
    marks, names = Landmarks(), rules.names
    countries = (_number(names.areas, name) for name in ("Poland", "Belgium-Holland", "Italy", "Egypt"))
    marks.poland, marks.belgium, marks.italy, marks.egypt = countries
    cards = (_number(names.cards, f"axis {number}") for number in ("22a", "22b", "22c", "23a", "23b"))
    marks.case_yellow, marks.case_otto, marks.case_red, marks.barbarossa, marks.sealion = cards
    marks.summer_of_1940, marks.winter_of_1940 = (
        _number(names.turns, f"{turn} 1940") for turn in ("May-June", "Nov-Dec")
    )
    return marks


@kernel
def is_committed(state: State, card: int) -> bool:
    """Whether the Axis has played or selected a card. Only the Axis may ask."""
    return card != NONE and (state.displays.cards[card].played or state.displays.hands[AXIS].pending == card)


@kernel
def is_neutral_country(board: Board, state: State, country: int) -> bool:
    if country == NONE or board.countries[country].off_limits:
        return False
    return state.areas[country].status == Status.NEUTRAL and state.areas[country].country == country


@kernel
def fights_for_axis(state: State, country: int) -> bool:
    return country != NONE and state.areas[country].status == Status.ACTIVE and state.areas[country].faction == AXIS


@kernel
def is_active_ally(state: State, country: int) -> bool:
    """Whether a country belongs to one of the two Allied factions, and is unconquered."""
    return country != NONE and state.areas[country].status == Status.ACTIVE and state.areas[country].faction > AXIS


@kernel
def france_stands(board: Board, state: State) -> bool:
    return is_active_ally(state, board.powers.france) and not state.displays.vichy


@kernel
def doctrine_of(board: Board, state: State, faction: int) -> int:
    """Its number in `Doctrines`. The first two years, on crowded fronts, are another kind of war."""
    return faction + NUM_FACTIONS * france_stands(board, state)


@kernel
def capital_of(board: Board, country: int) -> int:
    """Its hex, or NONE."""
    capital = NONE if country == NONE else board.countries[country].capital
    return capital if capital != NONE and board.hexes[capital].city else NONE
