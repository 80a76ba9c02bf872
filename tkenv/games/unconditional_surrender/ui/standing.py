"""Who is winning, and why."""

from collections.abc import Iterator

from tkenv.engine.words import listed
from tkenv.ui import Json
from tkenv.ui.protocol import entry

from ..pack.ruleset import UnconditionalSurrender
from ..rules.cities import tracks_will, will_at
from ..rules.lands import COUNTRIES
from ..rules.victory import axis_presence, shortfall
from ..view.questions import SurrenderView
from .words import counted


def _sides(rules: UnconditionalSurrender) -> tuple[str, str]:
    """The one with the aim, and the other."""
    return ("Axis", "Allied") if rules.spec.victory.side == "axis" else ("Allied", "Axis")


def _aims(rules: UnconditionalSurrender) -> list[str]:
    aim, found = rules.spec.victory, []
    found += [f"conquer {listed(aim.conquer)}"] if aim.conquer else []
    found += [f"bring the National Will of the {name} below {will}" for name, will in aim.will_below.items()]
    found += [f"hold {listed(aim.take)}"] if aim.take else []
    for most, thing in ((aim.most_axis_cities, "Axis city"), (aim.most_german_armies, "German army")):
        found += [f"leave at most {counted(most, thing)} in {listed(aim.clear)}"] if most is not None else []
    return found


def goals(rules: UnconditionalSurrender) -> list[str]:
    aim, (ours, theirs) = rules.spec.victory, _sides(rules)
    since = f", from {aim.not_before} on" if aim.not_before else ""
    found = [f"The {ours} side must {listed(_aims(rules))}. It wins at the end of any turn in which that holds{since}."]
    found += [f"It also wins if it holds {listed(aim.keep)} at the end."] if aim.keep else []
    found.append(f"Otherwise the {theirs} side wins after {rules.info.last_turn}.")
    found += ["The Axis wins at once if the USSR collapses."] * (aim.most_german_armies is not None)
    if aim.conquer or aim.will_below:
        charts = rules.board.charts
        found.append(
            f"A country loses {charts.capital_will} National Will with its capital, {charts.city_will} with any other "
            "home city and 1 with each field army that is destroyed in battle. It collapses when none is left, and an "
            "invaded country is then conquered, unless it is the UK, the USA or the USSR."
        )
    return found


def _progress(view: SurrenderView) -> Iterator[Json]:
    rules, aim = view._rules, view._rules.spec.victory
    for name in (*aim.conquer, *aim.will_below):
        country, capital = view.country(name), rules.names.places[rules.board.nations[COUNTRIES.index(name)].capital]
        state = country.status if country.will is None else f"National Will {country.will}"
        must = f"must fall below {aim.will_below[name]}" if name in aim.will_below else "must be conquered"
        yield entry(f"{name}: {state}", "done" if country.status == "conquered" else must, capital)
    for city in (*aim.take, *aim.keep):
        hex_, must = rules.names.places[rules.names.hex(city)], "taken" if city in aim.take else "kept"
        yield entry(f"{city}: {(view.controller(hex_) or 'neutral').title()}", f"to be {must}", hex_)
    cities, armies = axis_presence(rules.board, view._state)
    if aim.most_axis_cities is not None:
        yield entry(f"Axis cities left: {cities}", f"at most {aim.most_axis_cities} may be left")
    if aim.most_german_armies is not None:
        yield entry(f"German armies left: {armies}", f"at most {aim.most_german_armies} may be left")


def score_note(view: SurrenderView) -> str:
    """The first part of the aim, in a few words."""
    aim = view._rules.spec.victory
    if countries := [view.country(name) for name in (*aim.conquer, *aim.will_below)]:
        whose = countries[0].name if len(countries) == 1 else "Defenders'"
        return f"{whose} Will {sum(each.will or 0 for each in countries)}"
    if aim.take:
        taken = sum((view.controller(city) == "axis") == (aim.side == "axis") for city in aim.take)
        return f"{taken} of {len(aim.take)} cities taken"
    return str(next(_progress(view))["label"])


def _ranking(view: SurrenderView) -> str:
    ranking = view.allied_ranking
    if len(ranking) < 2:
        return ""
    (first, most), (second, fewer) = ranking.items()
    if most == fewer:
        return f"The two Allies are level, with {counted(most, 'German city')} each."
    cities = f"{counted(most, 'German city')} to the {second.title()} {fewer}"
    return f"Of the Allies, the {first.title()} faction ranks first, with {cities}."


def result(view: SurrenderView) -> str:
    (ours, _), winner = _sides(view._rules), "Axis" if view.score > 0 else "Allied"
    is_met = winner == ours and not shortfall(view._rules.board, view._state)
    why = "it has held on" if winner == ours else f"the {ours} side has not achieved its aim"
    return f"{winner} victory: {f'its aim is achieved in {view.turn}' if is_met else why}. {_ranking(view)}".strip()


def standing(view: SurrenderView) -> list[Json]:
    found: list[Json] = [{"heading": f"The {_sides(view._rules)[0]} aim", "lines": [*_progress(view)]}]
    if text := _ranking(view):
        found.append({"heading": "Between the Allies", "text": text})
    return found


def objectives(view: SurrenderView) -> Iterator[Json]:
    """The cities that the aim names, and those of a country that is to be conquered or cleared."""
    rules, aim = view._rules, view._rules.spec.victory
    named = {rules.names.places[rules.names.hex(city)] for city in (*aim.take, *aim.keep)}
    for hex_ in rules.names.cities:
        place, holder = rules.names.hex(hex_), view.controller(hex_)
        area = view._state.areas[rules.board.hexes[place].area]
        country, found = COUNTRIES[area.country], {"hex": hex_, "holder": holder}
        if hex_ in named or (aim.most_axis_cities is not None and rules.names.hexes[hex_].area in aim.clear):
            yield found | {"label": "", "note": "It counts towards the scenario's aim"}
        elif (
            country in (*aim.conquer, *aim.will_below) and not area.overseas and tracks_will(view._state, area.country)
        ):
            worth = will_at(rules.board, view._state, place)
            yield found | {"label": str(worth), "note": f"Worth {worth} National Will to {country}"}
