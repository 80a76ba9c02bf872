"""A guided first game: each rule is explained when its decision comes up, with a suggestion for the position."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from tkenv.agents import named_agent
from tkenv.games.totaler_krieg.rules.geography import distance
from tkenv.games.totaler_krieg.rules.stacking import is_overstacked
from tkenv.games.totaler_krieg.view import TotalerKriegView
from tkenv.guide import Json, Selection, Tutorial

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg

_SCENARIO, _FACTION, _SEED = "case-white", "axis", 6
_CITIES = ("Poznan", "Lodz", "Krakow", "Warsaw")
_TITLES = (
    "Your goal",
    "Air support",
    "The Blitz marker",
    "Organization",
    "Reading the counters",
    "Zones of control",
    "Supply",
    "Choosing an attack",
    "Odds and shifts",
    "Combat results",
    "Advancing",
    "Holding the cities",
    "Defending",
    "Finishing the campaign",
)

_Lesson = tuple[str, str]  # a title, and its text


def tutorial_for(rules: "TotalerKrieg") -> Tutorial | None:
    return Tutorial(_FACTION, _SEED) if rules.info.name == _SCENARIO else None


def lesson(view: TotalerKriegView, selection: Selection) -> Json | None:
    """The advice for the Axis player's decision in the tutorial's scenario."""
    if tutorial_for(view._rules) is None or view.faction != _FACTION:
        return None
    if view.is_over:
        title, text = _farewell(view)
    elif view.to_move != _FACTION:
        return None
    elif view.phasing != _FACTION:
        title, text = _defence(view)
    else:
        title, text = _TEACHERS.get(str(view.decision_kind), _organization)(view, selection)
    return {"title": title, "text": text, "step": _TITLES.index(title) + 1, "steps": len(_TITLES)}


def _is_first_turn(view: TotalerKriegView) -> bool:
    return view.turn == view._rules.info.first_turn


def _named(view: TotalerKriegView, place: str) -> str:
    return view._rules.names.describe_place(view._rules.names.place(place))


def _listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def _troops(view: TotalerKriegView, place: str, *, friendly: bool) -> list[str]:
    return [unit.name for unit in view.units(place) if unit.steps and (unit.faction == _FACTION) == friendly]


def _cities_left(view: TotalerKriegView) -> list[str]:
    return [city for city in _CITIES if not _troops(view, city, friendly=True)]


def _city_at(view: TotalerKriegView, place: str) -> str | None:
    return next((city for city in _CITIES if _apart(view, city, place) == 0), None)


def _apart(view: TotalerKriegView, one: str, other: str) -> int:
    names = view._rules.names
    return int(distance(view._rules.board, names.hex(one), names.hex(other)))


def _offered_hexes(view: TotalerKriegView) -> list[str]:
    return [hex_ for action in view.legal_actions() if (hex_ := view.action(action).hex)]


def _choice(view: TotalerKriegView) -> int:
    return named_agent("scripted").act(view)


def _suggestion(view: TotalerKriegView) -> str:
    advice = view.describe(_choice(view))
    return f"Suggestion: {advice[0].lower()}{advice[1:]}."


def _air(view: TotalerKriegView, selection: Selection) -> _Lesson:
    hex_ = view.action(_choice(view)).hex
    advice = f"click {_named(view, hex_)}" if hex_ else "click a highlighted hex near the enemy"
    if _is_first_turn(view) and not any(unit.symbol == "air" for unit in view.units()):
        return "Your goal", (
            f"You command Germany, and have three turns to conquer Poland by having units in {_listed(_CITIES)} "
            "at the same time. The sooner Poland falls the more you score, and you win with a score above zero. "
            '"Hint" suggests a move at any time, and "Undo" takes back anything since the last die roll. '
            f"A turn opens with aircraft, which help attacks near them: {advice} to send {view.subject} there."
        )
    return "Air support", (
        "An air unit improves your odds by one column in its own hex and, in clear weather, in the six around it. "
        f"Two air units may not be neighbours, but both count in a hex that lies between them. To send {view.subject} "
        f"where it helps, {advice}."
    )


def _blitz(view: TotalerKriegView, selection: Selection) -> _Lesson:
    return "The Blitz marker", (
        "Units within two hexes of the Blitz marker get an extra round of attacks, in which tanks improve the odds. "
        "Defenders of a city can usually refuse to retreat, but not with the marker on the city itself. "
        f"{_suggestion(view)}"
    )


def _organization(view: TotalerKriegView, selection: Selection) -> _Lesson:
    if view.decision_kind in ("detach", "choose detachment"):
        text = (
            "A Detachment is a marker that keeps a hex yours, and open for supply, after your units march on. "
            "It does not fight, and it does not count as a unit for conquering Poland."
        )
    else:
        text = (
            "A unit has one to three steps, which are the losses it can take. Before moving, you may merge small "
            "units in one hex into a stronger army, or break an army down to cover more ground."
        )
    if _is_first_turn(view):
        return "Organization", f'{text} Your army is ready as it is, so press "Finish this phase for me".'
    return "Organization", f"{text} {_suggestion(view)}"


def _selected(view: TotalerKriegView, selection: Selection) -> str | None:
    """The first selected unit that can still move."""
    own = {unit.name for unit in view.units() if unit.faction == _FACTION and unit.steps}
    return next((name for name in selection.pieces if name in own and view.destinations(name)), None)


def _move_advice(view: TotalerKriegView, name: str, places: Iterable[str]) -> str:
    """Hold a city, else enter an empty one, else close in on the nearest that is left."""
    here, left = view.unit(name).place, _cities_left(view)
    held = _city_at(view, here)
    if not left or (held and len(_troops(view, here, friendly=True)) == 1):
        return f"leave {name} in {held or _named(view, here)}"
    rules, unit = view._rules, view._rules.names.counter(name)
    roomy = [place for place in places if not is_overstacked(rules.board, view._state, rules.names.hex(place), unit)]
    best = min([here, *roomy], key=lambda place: min(_apart(view, place, city) for city in left))
    city = min(left, key=lambda city: _apart(view, best, city))
    if best == here:
        return f"leave {name} where it is, as near to {city} as it can usefully get"
    if _city_at(view, best) == city:
        return f"take {city} by moving {name} into it"
    return f"move {name} to {_named(view, best)}, to close in on {city}"


def _movement(view: TotalerKriegView, selection: Selection) -> _Lesson:
    selected = _selected(view, selection)
    name = selected or view.subject
    advice = f"Suggestion: {_move_advice(view, name, view.destinations(name))}." if name else "Click one of your units."
    if view.segment == "reserve movement":
        return "Holding the cities", (
            "Units that are not next to the enemy may now move again, but may not move next to the enemy. "
            f"A city counts for the conquest only while one of your units stands in it. {_progress(view)} {advice}"
        )
    if not _is_first_turn(view):
        return "Finishing the campaign", (
            f"{_progress(view)} Bring your strongest units next to what is left, from several sides, and keep a unit "
            f"in each city you hold. In the last turn's snow, Warsaw alone or the other three will do. {advice}"
        )
    moved = sum(counter.acted for counter in view._state.counters[: view._rules.board.num_counters])
    if moved >= 2:
        return "Supply", (
            "To move in this phase, a unit needs a supply line: at most two hexes to a road or railway that leads "
            "home, avoiding enemy zones of control and Polish cities that you do not hold. Turn on the Supply overlay "
            f'and click a unit to see its line. Press "End movement" when your attackers are in place. {advice}'
        )
    if selected or moved:
        return "Zones of control", (
            "Every unit controls the six hexes around it, as the Zones of control overlay shows. A unit that enters "
            "an enemy zone must stop, unless a friend is already there. Click a unit, then a highlighted hex, and "
            f"end with at most three units and six steps in a hex. {advice}"
        )
    unit = view.unit(name) if name else next(unit for unit in view.units() if unit.faction == _FACTION and unit.steps)
    return "Reading the counters", (
        f"The three numbers on a counter are its attack, defence and movement: {unit.name} has "
        f"{unit.attack}-{unit.defence}-{unit.movement}. An oval marks tanks and a cross marks infantry. "
        f"Click {unit.name} in {_named(view, unit.place)} to see where it can go."
    )


def _progress(view: TotalerKriegView) -> str:
    left = _cities_left(view)
    return f"You still need {_listed(left)}." if left else "You hold all four cities."


def _attack(view: TotalerKriegView, selection: Selection) -> _Lesson:
    if view.decision_kind != "attack" or selection.hex in _offered_hexes(view):
        return "Odds and shifts", (
            "Your attack total against their defence total picks a column of the combat table. Aircraft, a "
            "headquarters and blitzing tanks shift it your way; cities, rivers and rough ground shift it back. "
            "In the results, Dr2 1/0 means that the defender retreats two hexes, you lose one step and they lose none. "
            'Click your units to add or drop them, and press "Attack" if the column is 3-1 or better.'
        )
    hex_ = view.action(_choice(view)).hex
    advice = (
        f"Click {_named(view, hex_)} to see the odds." if hex_ else "No attack looks worthwhile now, so end combat."
    )
    if view.segment == "blitz combat":
        when = "This is the extra round of attacks for units near the Blitz marker; regular combat follows."
    else:
        when = "In regular combat every unit next to the enemy may attack, even if it has just blitzed."
    return "Choosing an attack", (
        f"{when} A unit attacks once in a round, so a few strong attacks beat many weak ones. {advice}"
    )


def _result(view: TotalerKriegView, selection: Selection) -> _Lesson:
    if view.decision_kind in ("attacker result", "attacker retreat"):
        text = (
            "The attack has stalled: you must fall back a hex or lose a step. After an Ex result, losing the step "
            "makes the defender retreat or lose one too; after Ad, it only keeps your ground."
        )
    elif view.decision_kind == "overstack":
        text = "A hex holds at most three units and six steps, and any more are lost at the end of the phase."
    else:
        text = (
            "The result costs you a step: a large unit flips to its weaker side or shrinks, and a one-step unit is "
            "eliminated. If tanks attacked, they take the first loss."
        )
    return "Combat results", f"{text} {_suggestion(view)}"


def _advance(view: TotalerKriegView, selection: Selection) -> _Lesson:
    cities = [city for hex_ in _offered_hexes(view) if (city := _city_at(view, hex_)) in _cities_left(view)]
    advice = f"Suggestion: advance {view.subject} into {cities[0]}." if cities else _suggestion(view)
    return "Advancing", (
        "The defenders are gone, so your attackers may advance into their hex for free, and after a big win some may "
        f"go further. This is how you take a city, and a unit must stay there to hold it. {advice}"
    )


def _unit_choice(view: TotalerKriegView, selection: Selection) -> _Lesson:
    return (_movement if "movement" in view.segment else _advance)(view, selection)


def _defence(view: TotalerKriegView) -> _Lesson:
    return "Defending", (
        "It is Poland's turn, but you choose how your own units defend, retreat and take losses. In a city you may "
        f"usually lose steps instead of retreating, which keeps the city. {_suggestion(view)}"
    )


def _farewell(view: TotalerKriegView) -> _Lesson:
    verdict = "You have won." if view.score > 0 else "Poland held out for too long, so try again with bigger attacks."
    return "Finishing the campaign", (
        f"{verdict} Every scenario follows the turn you have just learned: air, organization, movement, combat and "
        "reserve movement. Watch the replay to see where the game turned, or start a larger scenario."
    )


_TEACHERS: dict[str, Callable[[TotalerKriegView, Selection], _Lesson]] = {
    **dict.fromkeys(("place air", "choose air"), _air),
    "place marker": _blitz,
    "move": _movement,
    "choose unit": _unit_choice,
    **dict.fromkeys(("attack", "choose attackers", "attack support"), _attack),
    **dict.fromkeys(("attacker result", "attacker retreat", "lose step", "choose remnant", "overstack"), _result),
    "advance": _advance,
    "case yellow": lambda view, _: (
        "Finishing the campaign",
        f"You hold enough of Poland to force its surrender now, without taking every city. {_suggestion(view)}",
    ),
}
