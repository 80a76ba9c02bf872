"""The order in which each grand strategy wants the shipped option cards."""

from collections.abc import Callable, Iterator, Mapping

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.v1.plans import ALLIES_WANTED, Outlook
from tkenv.games.totaler_krieg.rules.numbering import NUM_HEXES
from tkenv.games.totaler_krieg.rules.terms import AXIS


def _before_the_war(now: Outlook) -> Iterator[str]:
    if now.view.war_state == "pre war":
        yield from ("4a",) * now.since("summer", 1939)
        yield from ("15", "6a") * now.since("autumn", 1939)
        yield from ("1", "2", "10", "3", "12", "8", "17", "9", "7")


def _france_stands(now: Outlook) -> bool:
    return now.view.status("France") == "active" and not now.view._state.displays.vichy


def _against_france(now: Outlook) -> Iterator[str]:
    if _france_stands(now) and now.year >= 1940:
        yield from ("22a", "22c") * now.fair


def _total_war(now: Outlook) -> Iterator[str]:
    """Attack in summer, and bank the gains with No Retreat when they are at their height."""
    view = now.view
    if view.war_state == "total war":
        yield from ("32a",) * (view.strategic_value >= (6 if now.since("autumn", 1942) else 9))
        yield from ("33", "34") * (now.season == "summer")
        yield from ("50",) * (now.season == "summer" and now.year <= 1942)
        yield from ("22c", "27a", "25", "51") * (now.season == "autumn" and now.year <= 1942)
        yield from ("32a",) * now.since("winter", 1942)


def _building(now: Outlook) -> Iterator[str]:
    view = now.view
    yield from ("6a", "1", "2", "3", "28a")
    if any(view.status(country) == "neutral" and not view.is_off_limits(country) for country in ALLIES_WANTED[:4]):
        yield "29a"
    yield from ("49", "22c") * (not _france_stands(now))
    yield from ("37", "38", "54", "31", "55", "29a", "53", "39", "52", "20")


def _west_first(now: Outlook) -> Iterator[str]:
    yield from _before_the_war(now)
    yield from _against_france(now)
    yield from ("23a",) * (now.season == "summer" and now.year >= 1941 + _france_stands(now))
    yield from _total_war(now)
    yield from _building(now)


def _is_germany_invaded(now: Outlook) -> bool:
    board, state = now.view._rules.board, now.view._state
    invaders = (
        counter.place for counter in state.counters[: board.num_counters] if counter.steps and counter.faction > AXIS
    )
    return any(place < NUM_HEXES and board.hexes[place].area == board.powers.germany for place in invaders)


def _east_first(now: Outlook) -> Iterator[str]:
    """Attack Russia while the war is limited: in 1940, or in 1941 if the French are in Germany."""
    view = now.view
    yield from _before_the_war(now)
    if view.war_state == "limited war" and now.year >= 1940:
        yield from ("22b",) * (now.season == "summer" and (now.year >= 1941 or not _is_germany_invaded(now)))
        if view.postures["russia"] == "war":
            held = sum(view.controller(city) == "axis" for city in ("Minsk", "Kiev", "Kharkov", "Leningrad", "Rostov"))
            yield from ("27b",) * (held >= 2 or view.controller("Moscow") == "axis")
            yield from ("22c", "26") * now.fair
        elif view.postures["russia"] == "ostland":
            yield from _against_france(now)
        else:
            yield from ("25", "26") * now.fair
    yield from ("23a",) * (now.season == "summer" and now.year >= 1942)
    yield from _total_war(now)
    yield from _building(now)


def _sea_lion(now: Outlook) -> Iterator[str]:
    yield from _before_the_war(now)
    yield from _against_france(now)
    if not _france_stands(now):
        yield from ("23b",) * (now.season == "summer" and now.year >= 1941)
        yield from ("19",) * (now.view.war_state != "total war")
    yield from ("23a",) * (now.season == "summer" and now.year >= 1942)
    yield from _total_war(now)
    yield from _building(now)


def _mediterranean(now: Outlook) -> Iterator[str]:
    yield from _before_the_war(now)
    yield from _against_france(now)
    if not _france_stands(now) and now.year >= 1941:
        yield from ("25", "26") * now.fair
    yield from ("23a",) * (now.season == "summer" and now.year >= 1942)
    yield from _total_war(now)
    yield from ("28a", "29a", "18")
    yield from _building(now)


def _western(now: Outlook, landings: tuple[str, ...]) -> Iterator[str]:
    """Rearm, stand by Poland, bring in America and her Bombers, and land when her armies are there."""
    view = now.view
    yield from ("7a",) * now.since("summer", 1939)
    yield from ("20a", "18", "28a", "17", "4", "1", "2", "3", "20")
    if view.war_state == "total war":
        yield "38"
        yield from ("35", "36", "39", "40") * (now.fair and now.year >= 1943)
        yield from landings
    yield from ("30", "26", "25", "23", "44")


def _cross_channel(now: Outlook) -> Iterator[str]:
    return _western(now, ("31", "32", "33", "34"))


def _southern_flank(now: Outlook) -> Iterator[str]:
    return _western(now, ("32", "33", "31", "34", "47"))


def _soviet(now: Outlook, offensives_since: tuple[str, int]) -> Iterator[str]:
    """Build, and strike in fair weather or in the snow."""
    yield from ("1", "2", "3", "25", "26b", "27", "41")
    if now.view.war_state == "total war" and now.season != "spring" and now.since(*offensives_since):
        yield from ("35", "36", "34", "33", "37", "32", "52", "50", "51")
    yield from ("42", "29", "43", "40", "30", "38", "4d", "20", "19", "24", "23")


def _forward_defence(now: Outlook) -> Iterator[str]:
    yield from ("11", "12")
    yield from _soviet(now, ("summer", 1942))


def _defence_in_depth(now: Outlook) -> Iterator[str]:
    yield "11"
    yield from _soviet(now, ("winter", 1942))


CARDS: Mapping[int, Callable[[Outlook], Iterator[str]]] = {
    Strategy.WEST_FIRST: _west_first,
    Strategy.EAST_FIRST: _east_first,
    Strategy.SEA_LION: _sea_lion,
    Strategy.MEDITERRANEAN: _mediterranean,
    Strategy.CROSS_CHANNEL: _cross_channel,
    Strategy.SOUTHERN_FLANK: _southern_flank,
    Strategy.FORWARD_DEFENCE: _forward_defence,
    Strategy.DEFENCE_IN_DEPTH: _defence_in_depth,
}
