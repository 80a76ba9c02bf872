"""A guided first game: each rule is explained when its decision comes up, with a suggestion for the position."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from tkenv.agents import named_agent
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.guide.moment import Moment
from tkenv.games.totaler_krieg.rules.stacking import MAX_STEPS, MAX_UNITS
from tkenv.games.totaler_krieg.rules.terms import Kind, Mode
from tkenv.games.totaler_krieg.view import TotalerKriegView
from tkenv.guide import Json, Selection, Tutorial

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg

_SCENARIO, _FACTION, _SEED = "case-white", "axis", 6
_CITIES = ("Poznan", "Lodz", "Krakow", "Warsaw")
_COMPASS = ("east", "north-east", "north-west", "west", "south-west", "south-east")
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
    "Advancing",
    "Combat results",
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
    """A hex as a newcomer can find it: by its name, or by a named neighbour."""
    names = view._rules.names
    here = names.hex(place)
    if name := names.hexes[names.places[here]].name:
        return name
    landmarks = [
        (spec.name not in _CITIES, f"the hex just {_COMPASS[(side + 3) % 6]} of {spec.name} ({place})")
        for side, hex_ in enumerate(GRID.neighbours(here))
        if hex_ is not None and (spec := names.hexes.get(names.places[hex_])) and spec.name
    ]
    return min(landmarks)[1] if landmarks else f"hex {place}"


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
    return GRID.distance(names.hex(one), names.hex(other))


def _offered_hexes(view: TotalerKriegView) -> list[str]:
    return [hex_ for action in view.legal_actions() if (hex_ := view.action(action).hex)]


def _choice(view: TotalerKriegView) -> int:
    return named_agent("scripted").act(view)


def _suggestion(view: TotalerKriegView) -> str:
    choice = _choice(view)
    advice, hex_ = view.describe(choice), view.action(choice).hex
    if hex_:
        return f"Suggestion: click {_named(view, hex_)}."
    return f'Suggestion: press "{advice}".'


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
    if _is_first_turn(view) and view.decision_kind in ("reduce", "detach"):
        done = view.describe(view.find_action(option="done"))
        return "Organization", f'{text} Your army is ready, so press "{done}".'
    return "Organization", f"{text} {_suggestion(view)}"


def _destination(now: Moment, units: list[int]) -> int | None:
    """Where these units have room, and are nearer to a city that is yet to be taken."""
    cities, counters = [now.names.hex(city) for city in _cities_left(now.view)], now.state.counters
    if not units or not cities:
        return None

    def has_room(place: int) -> bool:
        there = [counters[unit] for unit in units + now.stack(place) if counters[unit].faction == now.faction]
        hqs = sum(each.kind == Kind.HQ for each in there)
        return len(there) <= MAX_UNITS and sum(each.steps for each in there) <= MAX_STEPS and hqs <= 1

    here = now.place(units[0])
    places = [here, *filter(has_room, now.common_reach(units))]
    best = min(places, key=lambda place: min(GRID.distance(place, city) for city in cities))
    return None if best == here else best


def _garrison(now: Moment, units: list[int]) -> int | None:
    """The unit to leave behind, if these are all that hold a city."""
    here = now.place(units[0])
    holding = _city_at(now.view, now.names.places[here]) and set(now.stack(here)) <= set(units)
    return min(units, key=lambda unit: now.state.counters[unit].attack) if holding else None


def _next_stack(now: Moment) -> list[int]:
    """The first stack that has a useful move."""
    for place in dict.fromkeys(map(now.place, now.marchers)):
        stack = [unit for unit in now.stack(place) if unit in now.marchers]
        if _destination(now, [unit for unit in stack if unit != _garrison(now, stack)]) is not None:
            return stack
    return []


def _move_advice(now: Moment, selection: Selection) -> str:
    view, units = now.view, now.moving(selection)
    if units:
        garrison = _garrison(now, units)
        place = _destination(now, [unit for unit in units if unit != garrison])
        if place is None:
            button = "Stop here" if now.frame.mode == Mode.CHOSEN else "Pick another unit"
            return f'What you have selected is well placed already, so press "{button}".'
        if garrison is not None:
            return f'To leave a garrison in the city, press "{now.name(garrison)}" so that it stays behind.'
        return f"Suggestion: click {_named(view, now.names.places[place])}."
    if stack := _next_stack(now):
        return f"Suggestion: click {now.name(stack[0])} in {_named(view, now.names.places[now.place(stack[0])])}."
    return f'Your units are in place, so press "End {view.segment.removeprefix("operational ")}".'


def _movement(view: TotalerKriegView, selection: Selection) -> _Lesson:
    now = Moment(view)
    advice = _move_advice(now, selection)
    if view.segment == "reserve movement":
        return "Holding the cities", (
            "Units outside enemy zones of control may now move again, if they stay outside them. "
            f"A city counts for the conquest only while one of your units stands in it. {_progress(view)} {advice}"
        )
    if not _is_first_turn(view):
        return "Finishing the campaign", (
            f"{_progress(view)} Bring your strongest units next to what is left, from several sides, and keep a unit "
            f"in each city you hold. In the last turn, Warsaw alone or the other three will do. {advice}"
        )
    moved = sum(counter.acted for counter in now.state.counters[: now.board.num_counters])
    stack = _next_stack(now)
    if moved > MAX_UNITS or not stack:
        return "Supply", (
            "To move in this phase, a unit needs a supply line: at most two hexes to a road or railway that leads "
            "home, avoiding enemy zones of control and Polish cities that you do not hold. Turn on the Supply overlay "
            f"and select a unit to see its line. {advice}"
        )
    if moved or now.moving(selection):
        return "Zones of control", (
            "Every unit controls the six hexes around it, as the Zones of control overlay shows. A unit that enters "
            "an enemy zone must stop, unless a friend is already there. A stack moves together, and a hex holds at "
            f"most three units with six steps in all. {advice}"
        )
    unit = view.unit(now.name(stack[0]))
    return "Reading the counters", (
        f"The three numbers on a counter are its attack, defence and movement: {unit.name} has "
        f"{unit.attack}-{unit.defence}-{unit.movement}. An oval marks tanks and a cross marks infantry. "
        f"Each unit may now move once, and you want them next to the four cities. {advice}"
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
            'Click your units to add or drop them, then press "Attack": 3-1 or better is a good attack.'
        )
    hex_ = view.action(_choice(view)).hex
    end = f'No attack looks worthwhile now, so press "End {view.segment}".'
    advice = f"Suggestion: click {_named(view, hex_)} to see the odds." if hex_ else end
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
    hex_ = cities[0] if cities else view.action(_choice(view)).hex
    advice = f"click {_named(view, hex_)}" if hex_ else 'press "Do not advance this unit"'
    return "Advancing", (
        "The defenders are gone, so your attackers may advance into their hex for free, and after a big win some may "
        f"go further. This is how you take a city, and a unit must stay there to hold it. "
        f"Suggestion for {view.subject}: {advice}."
    )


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
    **dict.fromkeys(("attack", "choose attackers", "attack support"), _attack),
    **dict.fromkeys(("attacker result", "attacker retreat", "lose step", "choose remnant", "overstack"), _result),
    "advance": _advance,
    "case yellow": lambda view, _: (
        "Finishing the campaign",
        f"You hold enough of Poland to force its surrender now, without taking every city. {_suggestion(view)}",
    ),
}
