"""The part of a view that answers for the countries, the option cards and the displays."""

from dataclasses import dataclass
from functools import cached_property

from tkenv.engine.agenda import top
from tkenv.engine.words import word
from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.jit.records import NONE
from tkenv.play.game import View

from ..pack.ruleset import TotalerKrieg
from ..politics.europe import Europe
from ..rules.numbering import NOWHERE
from ..rules.state import State
from ..rules.steps import STEPS
from ..rules.terms import FACTION_NAMES, Leaning, Pile, Posture, PostureBox, Status, War
from ..rules.victory import strategic_value

_WARS, _STATUSES, _POSTURES, _BOXES = (tuple(map(word, kind)) for kind in (War, Status, Posture, PostureBox))


@dataclass(frozen=True)
class Country:
    """A Country as it stands now (13.2). Vichy keeps the name "France"."""

    name: str
    major: bool
    status: str  # neutral, active or conquered
    faction: str | None
    posture: str  # "war", a Truce such as "armistice", or a Policy such as "appeasement" (13.6)
    influence: str | None  # a faction, or "neutrality" (14.14, 14.23)
    markers: tuple[str, ...]  # among: free passage, mobilizing, no occupation, partnership, civil war
    capital: str | None
    dependents: tuple[str, ...]
    neighbours: tuple[str, ...]  # the Countries that border on its Home Country
    off_limits: bool  # the scenario keeps it out of the war


@dataclass(frozen=True)
class Card:
    """An option card (1.1)."""

    name: str  # as actions name it: "axis 22a"
    title: str  # "Case Yellow"
    faction: str
    war: str  # its colour: pre war, limited war or total war
    blitz: int
    pile: str  # hand, current, discarded or removed; a Pending Card counts as in the hand
    played: bool  # is or has been a Current Card


@dataclass(frozen=True)
class VpTrack:
    """The VP Track as the last Victory Point Check left it (0.1). Box 5 is Automatic Victory."""

    box: int
    side: str  # "axis tide" or "allied crusade"
    no_retreat: int | None
    ss_europa: int | None
    bonus: int  # the Axis's other VPs (0.3)


@dataclass(frozen=True)
class About:
    """What a decision concerns."""

    country: str | None
    land: str | None  # a second area, such as the land that is demanded
    place: str | None


def faction_name(faction: int) -> str | None:
    return None if faction == NONE else FACTION_NAMES[faction]


class PoliticalView(View):
    _rules: TotalerKrieg
    _state: State

    @cached_property
    def _europe(self) -> Europe:
        return self._rules.europe(self._state)

    @property
    def is_campaign(self) -> bool:
        """Whether the scenario has option cards and diplomacy."""
        return bool(self._rules.board.political)

    @property
    def question(self) -> str | None:
        """Which political question is asked, such as "influence"; None for any other kind of decision."""
        return None if self.is_over else STEPS.task_names[top(self._state.agenda).task] or None

    @property
    def about(self) -> About:
        """The country, land and place that the decision concerns. `subject` is its counter."""
        if self.is_over:
            return About(None, None, None)
        frame, names = top(self._state.agenda), self._rules.names
        country, land = (names.areas[area] if area > 0 else None for area in (frame.country, frame.land))
        return About(country, land, None if frame.place == NOWHERE else names.places[frame.place])

    def named_actions(self) -> dict[str, int]:
        """The legal actions, by the name of what each one picks."""
        names = self._rules.pick_names
        return {names[action]: action for action in self._legal}

    @property
    def war_state(self) -> str:
        """Pre war, limited war or total war (12)."""
        return _WARS[self._state.displays.war]

    @property
    def postures(self) -> dict[str, str]:
        """What each Posture Box holds: {"britain": "appeasement", "western minors": "war", ...} (13.6)."""
        return {box: _POSTURES[held.posture] for box, held in zip(_BOXES, self._state.displays.postures, strict=True)}

    @property
    def uscl(self) -> int:
        """The US Commitment Level (14.37)."""
        return self._state.displays.uscl

    @property
    def vp_track(self) -> VpTrack:
        displays = self._state.displays
        no_retreat, ss_europa = (None if box == NONE else box for box in (displays.no_retreat, displays.ss_europa))
        side = "axis tide" if displays.axis_tide else "allied crusade"
        return VpTrack(displays.vp_box, side, no_retreat, ss_europa, displays.bonus_vp)

    @property
    def strategic_value(self) -> int:
        """What a Victory Point Check would find now; more is better for the Axis (0.1.1)."""
        return int(strategic_value(self._rules.board, self._state, False))

    def pacific_war(self, faction: str) -> str:
        """A faction's Pacific War Status, in which "pre war" is No War (13.8.7)."""
        return word(War(self._state.displays.hands[_faction_number(faction)].pacific))

    # Countries

    def countries(self) -> list[Country]:
        """Every Country that exists now."""
        return [self._country(area) for area in range(self._rules.board.num_areas) if self._europe.exists(area)]

    def nation(self, name: str) -> Country:
        """The Country of this name; for a Region or a Dependent, the one that it now belongs to."""
        return self._country(self._owner(name))

    def is_off_limits(self, name: str) -> bool:
        """As `nation(name).off_limits`, which works out much else."""
        return bool(self._rules.board.countries[self._owner(name)].off_limits)

    def _owner(self, name: str) -> int:
        owner = self._state.areas[self._rules.names.area(name)].country
        if owner == NONE:
            raise TkError(f"{name} belongs to no country")
        return owner

    def _country(self, index: int) -> Country:
        europe, names = self._europe, self._rules.names
        area, printed = europe.areas[index], europe.board.countries[index]
        home = europe.lands(index)
        abroad = [land for land in europe.lands(index, dependents=True) if land not in home]
        within = {part for land in abroad for part in europe.parts(land)[1:]}
        markers = {
            "free passage": area.free_passage,
            "mobilizing": area.mobilizing,
            "no occupation": area.no_occupation,
            "partnership": area.partner,
            "civil war": europe.displays.civil_war == index,
        }
        return Country(
            names.areas[index],
            bool(printed.major),
            word(Status(area.status)),
            faction_name(area.faction),
            word(Posture(area.posture)),
            word(Leaning(area.leaning)) if area.leaning else None,
            tuple(name for name, there in markers.items() if there),
            None if printed.capital == NOWHERE else names.places[printed.capital],
            tuple(names.areas[land] for land in abroad if land not in within),
            tuple(names.areas[other] for other in europe.neighbours(home)),
            bool(printed.off_limits),
        )

    def status(self, country: str) -> str:
        """Active, neutral or conquered (13.4)."""
        return _STATUSES[self._state.areas[self._rules.names.area(country)].status]

    def ceded_lands(self) -> dict[str, str]:
        """The areas in the Ceded Lands Box, each with the Country that now holds it (14.7)."""
        names = self._rules.names.areas
        areas = zip(names, self._state.areas, strict=False)
        return {name: names[area.country] for name, area in areas if area.ceded and area.country != NONE}

    def claims(self, faction: str) -> list[str]:
        """The areas whose Ceded Land marker is in a faction's Force Pool (14.7)."""
        areas, bit = zip(self._rules.names.areas, self._state.areas, strict=False), 1 << _faction_number(faction)
        return [name for name, area in areas if area.claims & bit]

    # Cards

    def card(self, name: str) -> Card:
        return self._card(self._rules.names.card(name))

    def cards(self, faction: str | None = None, pile: str | None = None) -> list[Card]:
        """A faction's cards, by default the viewer's: all, or those that are "hand", "discarded" or "removed"."""
        wanted, piles = _faction_number(faction or self.faction), [word(each) for each in Pile]
        if pile is not None and pile not in piles:
            raise TkError(unknown("pile", pile, piles))
        deck = (self._card(card) for card, owner in enumerate(self._rules.names.card_factions) if owner == wanted)
        return [card for card in deck if pile in (None, card.pile)]

    def hand(self, faction: str | None = None) -> list[Card]:
        """The cards that a faction has left, its Pending Card among them."""
        return self.cards(faction, "hand")

    def discards(self, faction: str | None = None) -> list[Card]:
        return self.cards(faction, "discarded")

    def current_card(self, faction: str | None = None) -> Card | None:
        card = self._state.displays.hands[_faction_number(faction or self.faction)].current
        return None if card == NONE else self._card(card)

    def current_card_name(self, faction: str | None = None) -> str | None:
        card = self._state.displays.hands[_faction_number(faction or self.faction)].current
        return None if card == NONE else self._rules.names.cards[card]

    @property
    def pending_card(self) -> Card | None:
        """The viewer's own. No view holds another faction's."""
        card = self._state.displays.hands[_faction_number(self.faction)].pending
        return None if card == NONE else self._card(card)

    def _card(self, index: int) -> Card:
        names, card = self._rules.names, self._state.displays.cards[index]
        spec, faction = names.card_specs[index], FACTION_NAMES[names.card_factions[index]]
        return Card(names.cards[index], spec.name, faction, spec.war, spec.blitz, word(Pile(card.pile)), card.played)


def _faction_number(name: str) -> int:
    if name not in FACTION_NAMES:
        raise TkError(unknown("faction", name, FACTION_NAMES))
    return FACTION_NAMES.index(name)
