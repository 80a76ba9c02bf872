"""Whether a card's conditions hold (1.1.3.1), and which cards a faction may select (1.1.3)."""

from collections.abc import Callable
from typing import Any

from tkenv.engine.words import word
from tkenv.jit.records import NONE

from ..pack.card_spec import CardSpec, HeldSpec, RequirementSpec
from ..pack.names import FIRST_YEAR
from ..rules.terms import AXIS, FACTION_NAMES, FIRST_POLICY, SOVIET, WESTERN, Pile, Posture, PostureBox, Status, War
from .europe import Europe
from .presence import has_supplied_unit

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
    hex_ = europe.script.hexes.get(name)
    return hex_ is not None and europe.state.cells[hex_].ground_faction == faction


def _is_supplied_in(europe: Europe, held: HeldSpec) -> bool:
    nation, known = named_country(europe, held.nation), europe.script.hexes
    hexes = {known[name] for name in held.hexes if name in known}
    return nation != NONE and sum(has_supplied_unit(europe, nation, hex_) for hex_ in hexes) >= held.needed


def _has_played(europe: Europe, number: str, faction: int) -> bool:
    card = europe.script.decks[faction].get(number)
    return card is not None and europe.displays.cards[card].played


def _season(europe: Europe) -> str:
    year = europe.pack.charts.turns
    return year[europe.state.turn % len(year)].name


def _has_box(europe: Europe, axis_tide: bool, box: int) -> bool:
    return europe.displays.axis_tide == axis_tide and europe.displays.vp_box >= box


# A test for each key of a requirement, given its value, the faction and the selected country. The cheapest come first.
_TESTS: dict[str, Callable[[Europe, Any, int, int], bool]] = {
    "since": lambda europe, turn, *_: europe.state.turn >= europe.script.turns[turn],
    "before": lambda europe, turn, *_: europe.state.turn < europe.script.turns[turn],
    "played": lambda europe, number, faction, _: _has_played(europe, number, faction),
    "war": lambda europe, wars, *_: europe.displays.war in map(WARS.get, wars),
    "season": lambda europe, names, *_: _season(europe) in names,
    "at_war": lambda europe, box, *_: posture_in(europe, box) == Posture.WAR,
    "has_policy": lambda europe, box, *_: posture_in(europe, box) >= FIRST_POLICY,
    "civil_war": lambda europe, *_: europe.displays.civil_war != NONE,
    "tide": lambda europe, box, *_: _has_box(europe, True, box),
    "crusade": lambda europe, box, *_: _has_box(europe, False, box),
    "policy": lambda europe, by_box, *_: all(word(Posture(posture_in(europe, box))) in by_box[box] for box in by_box),
    "status": lambda europe, by_name, *_: all(_standing(europe, name) in by_name[name] for name in by_name),
    "selected": lambda europe, names, _, country: country > 0 and europe.name(country) in names,
    "unceded": lambda europe, name, *_: _is_unceded(europe, europe.find(name)),
    "occupies": lambda europe, names, faction, _: all(_occupies(europe, faction, name) for name in names),
    "supplied_in": lambda europe, held, *_: _is_supplied_in(europe, held),
    "any": lambda europe, needs, *who: any(holds(europe, need, *who) for need in needs),
    "unless": lambda europe, need, *who: not holds(europe, need, *who),
}


def holds(europe: Europe, need: RequirementSpec | None, faction: int, country: int = NONE) -> bool:
    if need is None:
        return True
    clauses = europe.script.clauses
    if id(need) not in clauses:
        stated = need.model_dump(exclude_defaults=True)
        clauses[id(need)] = [(test, getattr(need, key)) for key, test in _TESTS.items() if key in stated]
    for test, value in clauses[id(need)]:
        if not test(europe, value, faction, country):
            return False
    return True


def unmet(europe: Europe, need: RequirementSpec, faction: int) -> RequirementSpec:
    """The part of a requirement that does not hold."""
    stated = [key for key in need.model_dump(exclude_defaults=True) if key in _TESTS]
    failed = [key for key in stated if not _TESTS[key](europe, getattr(need, key), faction, NONE)]
    return RequirementSpec().model_copy(update={key: getattr(need, key) for key in failed})


def year_of(europe: Europe, turn: int) -> int:
    return FIRST_YEAR + turn // len(europe.pack.charts.turns)


def is_offensive(faction: int, card: CardSpec) -> bool:
    return faction == SOVIET and card.offensive


def back_to_back(faction: int, first: CardSpec, second: CardSpec) -> bool:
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
            holds(europe, spec.requires, faction)
            and not (hand.current != NONE and back_to_back(faction, specs[hand.current], spec))
            and not (spec.rearmament and hand.rearmed == year)
            and not (is_offensive(faction, spec) and hand.attacked == year)
        )

    cards, war, in_hand = displays.cards, displays.war, Pile.HAND
    deck = [card for card in europe.script.decks[faction].values() if WARS[specs[card].war] <= war]
    legal = [card for card in deck if cards[card].pile == in_hand and is_legal(specs[card])]
    return [card for card in legal if specs[card].forced and holds(europe, specs[card].forced, faction)] or legal
