"""Whether a card's conditions hold (1.1.3.1), and which cards a faction may select (1.1.3)."""

from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.pack.card_spec import CardSpec, RequirementSpec
from tkenv.games.totaler_krieg.pack.names import FIRST_YEAR, word
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.script import script_of
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    FACTION_NAMES,
    FIRST_POLICY,
    SOVIET,
    WESTERN,
    Pile,
    Posture,
    PostureBox,
    Status,
    War,
)

WARS = {word(war): war for war in War}
BOXES = {word(box): box for box in PostureBox}
POSTURES = {word(posture): posture for posture in Posture}


def named_country(europe: Europe, name: str) -> int:
    """The area that a card means, or NONE. It says France only before that country's conquest, and Vichy after."""
    if name in ("France", "Vichy"):
        return europe.board.powers.france if bool(europe.displays.vichy) == (name == "Vichy") else NONE
    return europe.find(name)


def posture_in(europe: Europe, box: str) -> int:
    return europe.displays.postures[BOXES[box]].posture


def _standing(europe: Europe, name: str) -> str | None:
    country = named_country(europe, name)
    if not europe.exists(country):
        return None
    area = europe.areas[country]
    if area.status == Status.NEUTRAL:
        return "neutral" if europe.is_neutral(country) else None
    return "conquered" if area.status == Status.CONQUERED else FACTION_NAMES[area.faction]


def _is_unceded(europe: Europe, land: int) -> bool:
    return land != NONE and europe.areas[land].country == (europe.board.countries[land].part_of or land)


def _occupies(europe: Europe, faction: int, name: str) -> bool:
    hex_ = script_of(europe).hexes.get(name)
    return hex_ is not None and europe.state.cells[hex_].ground_faction == faction


def _in_time(europe: Europe, need: RequirementSpec) -> bool:
    turn, year = europe.state.turn, europe.pack.charts.turns
    return (
        (not need.war or any(WARS[war] == europe.displays.war for war in need.war))
        and (need.since is None or turn >= script_of(europe).turns[need.since])
        and (need.before is None or turn < script_of(europe).turns[need.before])
        and (not need.season or year[turn % len(year)].name in need.season)
    )


def _on_the_displays(europe: Europe, need: RequirementSpec) -> bool:
    displays = europe.displays
    return (
        (need.at_war is None or posture_in(europe, need.at_war) == Posture.WAR)
        and (need.has_policy is None or posture_in(europe, need.has_policy) >= FIRST_POLICY)
        and all(word(Posture(posture_in(europe, box))) in policies for box, policies in need.policy.items())
        and (not need.civil_war or displays.civil_war != NONE)
        and (need.tide is None or (displays.axis_tide and displays.vp_box >= need.tide))
        and (need.crusade is None or (not displays.axis_tide and displays.vp_box >= need.crusade))
    )


def holds(europe: Europe, need: RequirementSpec | None, faction: int, country: int = NONE) -> bool:
    if need is None:
        return True
    if need.played is not None:
        card = script_of(europe).decks[faction].get(need.played)
        if card is None or not europe.displays.cards[card].played:
            return False
    return (
        _in_time(europe, need)
        and _on_the_displays(europe, need)
        and all(_standing(europe, name) in standings for name, standings in need.status.items())
        and (not need.selected or (country > 0 and europe.name(country) in need.selected))
        and (need.unceded is None or _is_unceded(europe, europe.find(need.unceded)))
        and all(_occupies(europe, faction, name) for name in need.occupies)
        and (not need.any or any(holds(europe, each, faction, country) for each in need.any))
        and not (need.unless and holds(europe, need.unless, faction, country))
    )


def year_of(europe: Europe, turn: int) -> int:
    return FIRST_YEAR + turn // len(europe.pack.charts.turns)


def is_offensive(faction: int, card: CardSpec) -> bool:
    return faction == SOVIET and card.offensive


def _back_to_back(faction: int, first: CardSpec, second: CardSpec) -> bool:
    """The Sequential Selection Restrictions (1.1.3.3)."""
    if faction == AXIS:
        return ("Demand" in first.name and "Demand" in second.name) or min(first.blitz, second.blitz) >= 2
    return faction == WESTERN and first.war == second.war == "limited war" and min(first.blitz, second.blitz) >= 1


def selectable(europe: Europe, faction: int) -> list[int]:
    """The cards that it may make its Pending Card now."""
    displays, specs = europe.displays, europe.names.card_specs
    hand, year = displays.hands[faction], year_of(europe, europe.state.turn + europe.turns_to_season(1))

    def is_legal(spec: CardSpec) -> bool:
        return (
            WARS[spec.war] <= displays.war
            and not (hand.current != NONE and _back_to_back(faction, specs[hand.current], spec))
            and not (spec.rearmament and hand.rearmed == year)
            and not (is_offensive(faction, spec) and hand.attacked == year)
            and holds(europe, spec.requires, faction)
        )

    deck = script_of(europe).decks[faction].values()
    legal = [card for card in deck if displays.cards[card].pile == Pile.HAND and is_legal(specs[card])]
    return [card for card in legal if specs[card].forced and holds(europe, specs[card].forced, faction)] or legal
