"""A guided first game: each rule is explained when its decision comes up, with a suggestion for the position."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tkenv.engine.words import listed
from tkenv.jit.records import copy_of
from tkenv.play.agents import named_agent
from tkenv.ui import Json, Selection, Tutorial

from ..fast.supply import is_supplied
from ..grid import GRID
from ..rules.pieces import is_fielded, lay, lift
from ..rules.stacking import MAX_STEPS, MAX_UNITS
from ..rules.terms import Kind, Mode
from ..view.battles import TotalerKriegView
from .orders import TotalerKriegOrders
from .records import ViewRecords

if TYPE_CHECKING:
    from ..pack.ruleset import TotalerKrieg

_SCENARIO, _FACTION, _SEED = "case-white", "axis", 6
_CITIES = ("Poznan", "Lodz", "Krakow", "Warsaw")
_COMPASS = ("east", "north-east", "north-west", "west", "south-west", "south-east")


class _Advice(NamedTuple):
    text: str
    hex: str | None = None  # where it says to click


_Lesson = tuple[str, str, _Advice]  # a title, the rule, and what to do about it


def tutorial_for(rules: "TotalerKrieg") -> Tutorial | None:
    return Tutorial(_FACTION, _SEED) if rules.info.name == _SCENARIO else None


def lesson(view: TotalerKriegView, selection: Selection) -> Json | None:
    """The advice for the Axis player's decision in the tutorial's scenario."""
    if tutorial_for(view._rules) is None or view.faction != _FACTION:
        return None
    if view.is_over:
        title, text, advice = _farewell(view)
    elif view.to_move != _FACTION:
        return None
    elif view.phasing != _FACTION:
        title, text, advice = _defence(view)
    else:
        title, text, advice = _TEACHERS.get(str(view.decision_kind), _organization)(view, selection)
    return {"title": title, "text": f"{text} {advice.text}", "advice": advice.text, "hex": advice.hex}


def _is_first_turn(view: TotalerKriegView) -> bool:
    return view.turn == view._rules.info.first_turn


def _named(view: TotalerKriegView, place: str) -> str:
    """A hex as a newcomer can find it: by its name or a named neighbour's, or by the enemy that hides its name."""
    names = view._rules.names
    here = names.hex(place)
    name = names.hexes[place].name
    if enemies := _troops(view, place, friendly=False):
        return f"{name or f'hex {place}'} (under {enemies[0]})"
    if name:
        return name
    landmarks = [
        (spec.name not in _CITIES, f"the hex just {_COMPASS[(side + 3) % 6]} of {spec.name} ({place})")
        for side, hex_ in enumerate(GRID.neighbours(here))
        if hex_ is not None and (spec := names.hexes.get(names.places[hex_])) and spec.name
    ]
    return min(landmarks)[1] if landmarks else f"hex {place}"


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
    return named_agent("scripted-v1").act(view)


def _click(view: TotalerKriegView, place: str, sentence: str = "Suggestion: click {}.") -> _Advice:
    return _Advice(sentence.replace("{}", _named(view, place)), place)


def _suggestion(view: TotalerKriegView) -> _Advice:
    choice = _choice(view)
    hex_ = view.action(choice).hex
    return _click(view, hex_) if hex_ else _Advice(f'Suggestion: press "{view.describe(choice)}".')


def _air(view: TotalerKriegView, selection: Selection) -> _Lesson:
    hex_ = view.action(_choice(view)).hex
    sentence = f"To send the aircraft of {view.subject} where they help your attacks, click {{}}."
    advice = _click(view, hex_, sentence) if hex_ else _Advice(sentence.replace("{}", "a hex near the enemy"))
    if _is_first_turn(view) and not any(unit.symbol == "air" for unit in view.units()):
        text = (
            f"You command the grey German army, and conquer Poland by having units in {listed(_CITIES)} at once. "
            f"You need more than {view._rules.board.par:g} points: take a starred city now, the rest next turn. "
            '"Hint" suggests a move, and "Undo" takes back anything since the last die roll.'
        )
        return "Your goal", text, advice
    text = (
        "An air unit improves your odds by one column in its own hex and, in clear weather, in the six around it. "
        "Two air units may not be neighbours, but both count in a hex that lies between them."
    )
    return "Air support", text, advice


def _blitz(view: TotalerKriegView, selection: Selection) -> _Lesson:
    text = (
        "Units within two hexes of the Blitz marker get an extra round of attacks, in which tanks improve the odds. "
        "Defenders of a city can usually refuse to retreat, but not with the marker on the city itself."
    )
    return "The Blitz marker", text, _suggestion(view)


def _organization(view: TotalerKriegView, selection: Selection) -> _Lesson:
    if view.decision_kind in ("detach", "choose detachment"):
        text = (
            "A Detachment is a marker that keeps a hex yours, and open for supply, after your units march on. "
            "It does not fight, and it does not count as a unit for conquering Poland."
        )
    else:
        text = (
            "The dots on a counter are its steps: the losses that it can take. Before moving, you may merge small "
            "units in one hex into a stronger army, or break an army down to cover more ground."
        )
    if _is_first_turn(view) and view.decision_kind in ("reduce", "detach"):
        done = view.describe(view.find_action(option="done"))
        return "Organization", text, _Advice(f'Your army is ready, so press "{done}".')
    return "Organization", text, _suggestion(view)


def _supplied_after(now: ViewRecords, units: list[int], place: int) -> int:
    """How many of the player's units would be in supply with these in the place."""
    board, state = now.board, copy_of(now.state)
    for unit in units:
        lift(board, state, unit)
        state.counters[unit].place = place
        lay(board, state, unit)
    fielded = [unit for unit in range(board.num_counters) if is_fielded(state, unit, now.faction)]
    return sum(is_supplied(board, state, now.scratch, unit) for unit in fielded)


def _destination(now: ViewRecords, units: list[int]) -> int | None:
    """Where these units have room, cost nobody's supply, and are nearer to a city that is yet to be taken."""
    cities, counters = [now.names.hex(city) for city in _cities_left(now.view)], now.state.counters
    if not units or not cities:
        return None

    def has_room(place: int) -> bool:
        there = [counters[unit] for unit in units + now.stack(place) if counters[unit].faction == now.faction]
        hqs = sum(each.kind == Kind.HQ for each in there)
        return len(there) <= MAX_UNITS and sum(each.steps for each in there) <= MAX_STEPS and hqs <= 1

    def to_go(place: int) -> int:
        return min(GRID.distance(place, city) for city in cities)

    here = now.place(units[0])
    reach = map(now.names.anywhere, TotalerKriegOrders(now.view).common_reach([*map(now.name, units)]))
    nearer = sorted((place for place in reach if to_go(place) < to_go(here)), key=to_go)
    supplied = _supplied_after(now, units, here)
    return next((place for place in nearer if has_room(place) and _supplied_after(now, units, place) >= supplied), None)


def _garrison(now: ViewRecords, units: list[int]) -> int | None:
    """The unit to leave behind, if these are all that hold a city."""
    here = now.place(units[0])
    holding = _city_at(now.view, now.names.places[here]) and set(now.stack(here)) <= set(units)
    return min(units, key=lambda unit: now.state.counters[unit].attack) if holding else None


def _next_stack(now: ViewRecords) -> list[int]:
    """The first stack that has a useful move."""
    movers = [*map(now.names.counter, TotalerKriegOrders(now.view).movers)]
    for place in dict.fromkeys(map(now.place, movers)):
        stack = [unit for unit in now.stack(place) if unit in movers]
        if _destination(now, [unit for unit in stack if unit != _garrison(now, stack)]) is not None:
            return stack
    return []


def _move_advice(now: ViewRecords, selection: Selection) -> _Advice:
    view, units = now.view, [*map(now.names.counter, TotalerKriegOrders(now.view).moving(selection))]
    if units:
        garrison = _garrison(now, units)
        place = _destination(now, [unit for unit in units if unit != garrison])
        if place is None:
            button = "Stop here" if now.frame.mode == Mode.CHOSEN else "Pick another unit"
            return _Advice(f'What you have selected is well placed already, so press "{button}".')
        if garrison is not None:
            return _Advice(f'To leave a garrison, press "{now.name(garrison)}" among the ticked counters above.')
        return _click(view, now.names.places[place], "To move, click {}.")
    if stack := _next_stack(now):
        return _click(view, now.names.places[now.place(stack[0])], f"Suggestion: click {now.name(stack[0])} in {{}}.")
    return _Advice(f'Your units are in place, so press "End {view.segment.removeprefix("operational ")}".')


def _movement(view: TotalerKriegView, selection: Selection) -> _Lesson:
    now = ViewRecords(view)
    return *_movement_rule(now, selection), _move_advice(now, selection)


def _movement_rule(now: ViewRecords, selection: Selection) -> tuple[str, str]:
    view = now.view
    if view.segment == "reserve movement":
        return "Holding the cities", (
            "Units outside enemy zones of control may now move again, if they stay outside them. "
            f"A city counts for the conquest only while one of your units stands in it. {_progress(view)}"
        )
    if not _is_first_turn(view):
        return "Finishing the campaign", (
            f"{_progress(view)} Bring your strongest units next to what is left, from several sides, and keep a unit "
            "in each city you hold. In the last turn, Warsaw alone or the other three will do."
        )
    moved = sum(counter.acted for counter in now.state.counters[: now.board.num_counters])
    stack = _next_stack(now)
    if moved >= MAX_UNITS or not stack:
        return "Supply", (
            "To move in this phase, a unit needs a supply line: at most two hexes to a road or railway that leads "
            "home, avoiding enemy zones of control and Polish cities unless you stand in them. Turn on the Supply "
            "overlay and select a unit to see its line; a red ! marks one that is cut off."
        )
    if moved or TotalerKriegOrders(view).moving(selection):
        return "Zones of control", (
            "Every unit controls the six hexes around it, as the Zones of control overlay shows. A unit that enters "
            "an enemy zone must stop, unless a friend is already there. A stack moves together, and a hex holds at "
            "most three units with six steps in all."
        )
    unit = view.unit(now.name(stack[0]))
    return "Reading the counters", (
        f"The three numbers on a counter are its attack, defence and movement: {unit.name} has "
        f"{unit.attack}-{unit.defence}-{unit.movement}. An oval marks tanks and a cross marks infantry. "
        "Each unit may now move once, and you want them next to the four cities."
    )


def _progress(view: TotalerKriegView) -> str:
    left = _cities_left(view)
    return f"You still need {listed(left)}." if left else "You hold all four cities."


def _attack(view: TotalerKriegView, selection: Selection) -> _Lesson:
    if view.decision_kind != "attack" or selection.hex in _offered_hexes(view):
        text = (
            "Your attack against their defence picks a column of odds. Aircraft, an HQ and blitzing tanks shift it "
            "up; cities, rivers and rough ground shift it down. A die then picks one of the results below."
        )
        return "Odds and shifts", text, _Advice('3-1 or better is good: choose your units, and press "Attack".')
    hex_ = view.action(_choice(view)).hex
    end = _Advice(f'No attack looks worthwhile now, so press "End {view.segment}".')
    advice = _click(view, hex_, "Suggestion: click {} to see the odds.") if hex_ else end
    if view.segment == "blitz combat":
        when = "This is the extra round of attacks for units near the Blitz marker; regular combat follows."
    else:
        when = "In regular combat every unit next to the enemy may attack, even if it has just blitzed."
    text = f"{when} A unit attacks once in a round, so a few strong attacks beat many weak ones."
    return "Choosing an attack", text, advice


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
            "In a result such as Dr2 1/3, the defender retreats two hexes, you lose one step and they lose three. "
            "A step flips a large unit to its weaker side or shrinks it, and eliminates a one-step unit. "
            "If tanks attacked, they take the first loss."
        )
    return "Combat results", text, _suggestion(view)


def _advance(view: TotalerKriegView, selection: Selection) -> _Lesson:
    cities = [hex_ for hex_ in _offered_hexes(view) if _city_at(view, hex_) in _cities_left(view)]
    hex_, opening = cities[0] if cities else view.action(_choice(view)).hex, f"Suggestion for {view.subject}:"
    stay = _Advice(f'{opening} press "Do not advance this unit".')
    text = (
        "The defenders are gone, so your attackers may advance into their hex for free, and after a big win some may "
        "go further. This is how you take a city, and a unit must stay there to hold it."
    )
    return "Advancing", text, _click(view, hex_, f"{opening} click {{}}.") if hex_ else stay


def _surrender(view: TotalerKriegView, selection: Selection) -> _Lesson:
    text = "You hold enough of Poland to force its surrender now, without taking every city."
    return "Finishing the campaign", text, _suggestion(view)


def _defence(view: TotalerKriegView) -> _Lesson:
    text = (
        "It is Poland's turn, but you choose how your own units defend, retreat and take losses. In a city you may "
        "usually lose steps instead of retreating, which keeps the city."
    )
    return "Defending", text, _suggestion(view)


def _farewell(view: TotalerKriegView) -> _Lesson:
    verdict = "You have won." if view.score > 0 else "Poland held out for too long, so try again with bigger attacks."
    text = f"{verdict} Every scenario has the same turn: air, organization, movement, combat and reserve movement."
    return "Finishing the campaign", text, _Advice("Watch the replay, or start a larger scenario.")


_TEACHERS: dict[str, Callable[[TotalerKriegView, Selection], _Lesson]] = {
    **dict.fromkeys(("place air", "choose support"), _air),
    "place marker": _blitz,
    "move": _movement,
    **dict.fromkeys(("attack", "choose attackers", "attack support"), _attack),
    **dict.fromkeys(("attacker result", "attacker retreat", "lose step", "choose remnant", "overstack"), _result),
    "advance": _advance,
    "case yellow": _surrender,
}
