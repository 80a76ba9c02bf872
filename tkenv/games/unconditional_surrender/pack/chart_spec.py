"""The schema of the charts, and their part of the board."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tkenv.engine.words import word
from tkenv.errors import Problem
from tkenv.files import Problems, Refers, Rows, Spec, Spelling, one_of
from tkenv.files.die_tables import Row, faults_of, headed
from tkenv.files.turns import short_month

from ..rules.board import HIGHEST, Charts
from ..rules.numbering import MONTHS
from ..rules.terms import CLIMATE_NAMES, Kind, Reason, Result

Cost = Annotated[int, Field(ge=0, le=20)]
Step = Annotated[int, Field(ge=1, le=20)]
Modifier = Annotated[int, Field(ge=-5, le=5)]
_COMPUTED = (Reason.NATIONALITY, Reason.UNIT_TYPE, Reason.HEXSIDE)
REASONS = [word(reason) for reason in Reason if reason < Reason.NO_SUPPLY and reason not in _COMPUTED]


def _faces(text: str) -> str:
    rows = text.split()
    whole = (re.fullmatch("[0-6]/[0-6]/[0-6]", row) and sum(map(int, row[::2])) == 6 for row in rows)
    if len(rows) not in (1, 3) or not all(whole):
        raise ValueError(
            f"{text[:60]!r} should give the die's faces for Fair, Poor and Severe, as in 1/3/2, once or thrice"
        )
    return text


Faces = Annotated[str, Spelling(lambda text: " ".join(re.sub(" */ *", "/", text).split())), AfterValidator(_faces)]
Month = Annotated[str, Spelling(short_month), Refers("month"), one_of("month", MONTHS)]
Results = Annotated[Row, AfterValidator(lambda row: re.sub("[\N{BLACK DIAMOND}\N{BLACK DIAMOND SUIT}]", "NE", row))]


class MonthSpec(Spec):
    """One set of faces, or three: after a Fair, a Poor and a Severe month."""

    cold: Faces
    mild: Faces
    warm: Faces


class EffectSpec(Spec):
    attacker_sorties: int = Field(ge=1, le=6)
    defender_sorties: int = Field(ge=1, le=6)
    support: Literal["both", "attacker", "defender", "neither"]
    german_factories: Modifier  # that are lost
    allied_factories: Modifier


class HexsideSpec(Spec):
    cost: Cost
    modifier: Modifier


class MovementSpec(Spec):
    rough: Step
    enemy_city: Step
    central_russia: Step
    sea_zone: Step
    map_box: Step
    canal: Step
    strait_at_sea: Cost


class WillSpec(Spec):
    capital: Cost
    city: Cost
    overseas_city: Cost


class ChartsSpec(Spec):
    format: Literal[1] = 1
    # A row for each of the defender's values, with a result for each of the attacker's.
    results: Annotated[
        list[Results],
        Field(min_length=HIGHEST, max_length=HIGHEST),
        headed(*range(1, HIGHEST + 1), rolls=HIGHEST, corner="defender"),
    ]
    effects: Annotated[
        dict[Literal["AA", "AS", "NE", "DR", "DD", "DE"], EffectSpec], Rows("result"), Field(min_length=6)
    ]
    modifiers: dict[Annotated[str, Refers("modifier"), one_of("modifier", REASONS)], Modifier]
    attack_in_poor_weather: Modifier
    type_modifiers: dict[Literal["fighter", "bomber", "convoy", "surface", "carrier"], Modifier]
    hexsides: dict[Literal["river", "canal", "mountain", "strait"], HexsideSpec] = Field(min_length=4)
    movement: MovementSpec
    costs: dict[Literal["leg", "mobile", "fighter", "bomber", "convoy", "surface", "carrier"], Cost] = Field(
        min_length=7
    )
    will: WillSpec
    weather: Annotated[dict[Month, MonthSpec], Rows("month"), Field(min_length=12)]


def _skies(month: MonthSpec, climate: str) -> list[int]:
    rows = getattr(month, climate).split()
    faces = (enumerate(map(int, row[::2])) for row in rows * (3 // len(rows)))
    return [weather for counts in faces for weather, count in counts for _ in range(count)]


def build_charts(spec: ChartsSpec, charts: Charts) -> None:
    with Problems() as problems:
        for problem in faults_of(("charts", "results"), spec.results, HIGHEST, Result.__members__):
            problems.add(problem)
        for reason in (reason for reason in REASONS if reason not in spec.modifiers):
            problems.add(Problem(("charts", "modifiers"), f"the modifier {reason!r} is missing"))
    charts.results[:] = [Result[cell] for row in spec.results for cell in row.split()]
    for name, each in spec.effects.items():
        effect = charts.effects[Result[name]]
        effect.sorties[:] = each.attacker_sorties, each.defender_sorties
        effect.supports[:] = [each.support in ("both", side) for side in ("attacker", "defender")]
        effect.factories[:] = each.german_factories, each.allied_factories
    charts.modifiers[:] = [spec.modifiers.get(word(reason), 0) for reason in Reason]
    for kind, modifier in spec.type_modifiers.items():
        charts.type_modifiers[Kind[kind.upper()]] = modifier
    charts.skies[:] = [
        each for zone in CLIMATE_NAMES[:3] for month in MONTHS for each in _skies(spec.weather[month], zone)
    ]
    moves, will, charts.mud = spec.movement, spec.will, spec.attack_in_poor_weather
    charts.rough_cost, charts.enemy_city_cost = moves.rough, moves.enemy_city
    charts.russia_cost, charts.strait_cost = moves.central_russia, moves.strait_at_sea
    charts.capital_will, charts.city_will, charts.overseas_will = will.capital, will.city, will.overseas_city
