"""Writes the opening state of a campaign's cards and political displays."""

from enum import IntEnum

from tkenv.errors import ScenarioError
from tkenv.files import at
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.state import Area, State
from ..rules.terms import FACTION_NAMES, SOVIET, Leaning, Pile, Posture, PostureBox, Segment, Status, War
from .campaign_spec import CampaignSpec
from .names import FIRST_YEAR, Names

TURNS_IN_A_YEAR = 9


def _member(members: type[IntEnum], name: str) -> int:
    return members[name.upper().replace(" ", "_")]


def write_displays(board: Board, state: State, campaign: CampaignSpec | None, names: Names) -> None:
    displays = state.displays
    displays.war = War.TOTAL_WAR
    displays.no_retreat = displays.ss_europa = displays.civil_war = displays.republican_support = NONE
    for hand in displays.hands:
        hand.current = hand.pending = NONE
    if campaign is None:
        return
    board.political = True
    displays.war, displays.uscl = _member(War, campaign.war), campaign.uscl
    displays.vichy, displays.axis_tide = campaign.vichy, campaign.axis_tide
    displays.no_retreat = NONE if campaign.no_retreat is None else campaign.no_retreat
    displays.ss_europa = NONE if campaign.ss_europa is None else campaign.ss_europa
    for box, posture in campaign.postures.items():
        displays.postures[_member(PostureBox, box)].posture = _member(Posture, posture)
    for faction, war in campaign.pacific.items():
        displays.hands[FACTION_NAMES.index(faction)].pacific = _member(War, war)
    if campaign.civil_war and not campaign.republican_support:
        raise ScenarioError("a `civil_war` needs `republican_support` (14.31)")
    displays.civil_war = names.area(campaign.civil_war) if campaign.civil_war else NONE
    if campaign.republican_support:
        displays.republican_support = FACTION_NAMES.index(campaign.republican_support)
    for event in set(campaign.occurred) - {"outbreak of war", "case yellow"}:
        setattr(displays.past, event.replace(" ", "_"), True)
    state.case_yellow_used = "case yellow" in campaign.occurred
    _write_countries(board, state, campaign, names)
    _write_cards(board, state, campaign, names)


def _write_countries(board: Board, state: State, campaign: CampaignSpec, names: Names) -> None:
    def country(name: str, status: Status, why: str) -> Area:
        with at("campaign", why):
            area = state.areas[names.area(name)]
            if area.country != names.area(name) or area.status != status:
                raise ScenarioError(f"{name} is listed under `{why}`, but is no {status.name.lower()} country")
        return area

    for name, leaning in campaign.influence.items():
        country(name, Status.NEUTRAL, "influence").leaning = _member(Leaning, leaning)
    if campaign.civil_war:
        country(campaign.civil_war, Status.NEUTRAL, "civil_war")
    for name in campaign.off_limits:
        country(name, Status.NEUTRAL, "off_limits")
        board.countries[names.area(name)].off_limits = True
    for name in campaign.free_passage:
        country(name, Status.ACTIVE, "free_passage").free_passage = True
    for name in campaign.no_occupation:
        country(name, Status.ACTIVE, "no_occupation").no_occupation = True
    for name in campaign.partners:
        country(name, Status.ACTIVE, "partners").partner = True
    for name in campaign.fallen:
        country(name, Status.ACTIVE, "fallen").liberated = True
    for area in state.areas[: board.num_areas]:
        if area.status == Status.CONQUERED:
            area.fell = board.first_turn
    for faction, lands in campaign.claims.items():
        for name in lands:
            state.areas[names.area(name)].claims |= 1 << FACTION_NAMES.index(faction)


def _year_revealed(board: Board, state: State, faction: int) -> int:
    """That of the faction's last Option Card Segment on a Seasonal Turn."""
    yet_to_come = (faction, Segment.OPTION_CARD) >= (state.phasing, state.segment)
    seasons = [turn for turn in range(board.first_turn + 1 - yet_to_come) if board.turns[turn].seasonal]
    return FIRST_YEAR + max(seasons, default=-1) // TURNS_IN_A_YEAR


def _write_current(board: Board, state: State, faction: int, card: int, names: Names) -> None:
    """A Current Card, with what it has left behind: the annual limits (1.1.3.3), and Blitz markers to place."""
    hand, spec, year = state.displays.hands[faction], names.card_specs[card], _year_revealed(board, state, faction)
    hand.current, state.displays.cards[card].played, state.displays.cards[card].pile = card, True, Pile.CURRENT
    hand.rearmed = year if spec.rearmament else 0
    hand.attacked = year if faction == SOVIET and spec.offensive else 0
    if (state.phasing, state.segment) == (faction, Segment.SUPPORT):
        hand.blitz = spec.blitz


def _write_cards(board: Board, state: State, campaign: CampaignSpec, names: Names) -> None:
    cards, hands = state.displays.cards, state.displays.hands
    for faction, numbers in campaign.played.items():
        with at("campaign", "played", faction):
            for card in (names.card(f"{faction} {number}") for number in numbers):
                cards[card].played = True
                cards[card].pile = Pile.HAND if names.card_specs[card].recyclable else Pile.DISCARDED
    for faction, numbers in campaign.removed.items():
        for number in numbers:
            with at("campaign", "removed", faction):
                cards[names.card(f"{faction} {number}")].pile = Pile.REMOVED
    for faction, number in campaign.current.items():
        with at("campaign", "current", faction):
            _write_current(board, state, FACTION_NAMES.index(faction), names.card(f"{faction} {number}"), names)
    for faction, number in campaign.pending.items():
        hand = hands[FACTION_NAMES.index(faction)]
        with at("campaign", "pending", faction):
            hand.pending, hand.has_pending = names.card(f"{faction} {number}"), True
            if cards[hand.pending].pile != Pile.HAND:
                raise ScenarioError(f"the pending card, {faction} {number}, is not in the hand")
        cards[hand.pending].eligible = True
