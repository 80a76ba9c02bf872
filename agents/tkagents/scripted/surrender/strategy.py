"""The course of the war, under each grand strategy.

The Axis takes Poland, and turns west in the first fair spring. In the next it goes east, or else into the Balkans.
"""

from tkagents.scripted.grand_strategies import Strategy
from tkenv.games.unconditional_surrender.features.rows import Overview, Row
from tkenv.games.unconditional_surrender.rules import lands
from tkenv.games.unconditional_surrender.rules.numbering import turn_of
from tkenv.games.unconditional_surrender.rules.terms import AXIS, SOVIET, Option, Step
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import kernel

YELLOW, BARBAROSSA, OVERLORD = turn_of(1940, "Apr"), turn_of(1941, "May"), turn_of(1943, "May")
BELGIUM, NETHERLANDS, POLAND, ITALY = lands.BELGIUM, lands.NETHERLANDS, lands.POLAND, lands.ITALY
ESTONIA, LATVIA, LITHUANIA, ROMANIA = lands.ESTONIA, lands.LATVIA, lands.LITHUANIA, lands.ROMANIA
YUGOSLAVIA, GREECE = map(lands.COUNTRIES.index, ("Yugoslavia", "Greece"))


@kernel
def revised(strategy: int) -> int:
    """In this game the Axis neither invades Britain nor leaves France unbeaten."""
    if strategy == Strategy.SEA_LION:
        return Strategy.MEDITERRANEAN.value
    return Strategy.WEST_FIRST.value if strategy == Strategy.EAST_FIRST else strategy


@kernel
def _turn(overview: Overview) -> int:
    return round(72 * overview.date)


@kernel
def is_phoney_war(overview: Overview) -> bool:
    """Setting foot in the West starts the clock on the Pact (15.21), so the Axis waits."""
    return overview.politics > 0 and overview.pact > 0 and _turn(overview) < YELLOW


@kernel
def is_time_to_land(overview: Overview) -> bool:
    """In a campaign the West waits for the Americans, and for a summer."""
    summer = overview.mild_weather == 0 and 2.5 / 12 < overview.month < 8.5 / 12
    return not overview.politics or (summer and overview.usa_active > 0 and _turn(overview) >= OVERLORD)


@kernel
def _wants_war(overview: Overview, course: int, option: int, nation: int, row: Row) -> bool:
    turn, fair = _turn(overview), overview.mild_weather == 0
    southward = course == Strategy.MEDITERRANEAN
    if option == Option.WAR_ON_THE_SOVIETS:
        return overview.france_conquered > 0 and turn >= BARBAROSSA + 12 * southward and overview.cold_weather == 0
    if nation == YUGOSLAVIA or nation == GREECE:
        ready = southward and fair and not row.leans_to_us and (nation == YUGOSLAVIA or row.armies_near > 0.4)
        return ready and overview.france_conquered > 0 and overview.pact > 0 and turn < BARBAROSSA + 4
    if nation == BELGIUM or nation == NETHERLANDS:
        return overview.poland_conquered > 0 and not overview.france_conquered and turn >= YELLOW + 1 - fair
    if nation == ESTONIA or nation == LATVIA or nation == LITHUANIA:
        return not overview.pact and overview.cold_weather == 0 and row.armies_near > 0.4 and turn < BARBAROSSA + 18
    return option == Option.WAR_ON_THE_WEST or nation == POLAND


@kernel
def _suit(faction: int, nation: int, row: Row) -> float:
    """The worth of swaying a country. The Axis shuns those whose armies would set off an invasion early."""
    if faction != AXIS:
        return row.country_size * (1 + 2 * row.leans_away) - 2 * row.against_ally + 0.5 * (nation == ROMANIA)
    baltic = nation == ESTONIA or nation == LATVIA or nation == LITHUANIA
    if baltic or nation == BELGIUM or nation == NETHERLANDS or nation == POLAND:
        return -1.0
    return (row.country_size + (nation == ROMANIA) + (nation == ITALY) / 2) * (
        1 + 2 * row.leans_to_us - row.leans_away / 2
    )


@kernel
def rate(overview: Overview, faction: int, course: int, step: int, row: Row) -> float:
    option, nation = round(row.identity_option * IDENTITIES) - 1, round(row.identity_country * IDENTITIES)
    if row.passes:
        return 0.0
    if step == Step.DECLARE_WAR:
        return 1.0 if faction == AXIS and _wants_war(overview, course, option, nation, row) else -1.0
    if step == Step.DIPLOMACY:
        if option == Option.DRAW:
            return row.cup_worth
        return (
            0.12 * (option == Option.RETURN_SUCCESS)
            + 0.14 * (option == Option.RETURN_AREA_SEIZED and faction == SOVIET)
            - 0.01
        )
    if step == Step.CHOOSE_COUNTRY:
        return _suit(faction, nation, row)
    return row.commits + row.quality - row.is_convoy
