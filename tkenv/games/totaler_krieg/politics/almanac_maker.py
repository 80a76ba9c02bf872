"""Fills in a scenario's `Almanac`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tkenv.jit.records import NONE, fields_of

from ..fast.almanac import FAILS, MAX_LINES, SELECTED_COUNTRY, Almanac, CardFace, Deed, Line, Regions, Span, TaskNumbers
from ..pack.card_spec import SELECTED, StepsSpec, faces
from ..rules.numbering import MAX_CARDS, MAX_TURNS
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, Token
from . import script
from .clauses import ClauseWriter, cards_numbered, country_named
from .emergencies import ATLANTIC_BASES, WARTIME_MOBILIZATION
from .europe import Europe
from .france import CASE_YELLOW_CARD
from .ostland import OSTLAND_CARD, REGIONS
from .reinforcements import PLACES
from .requirements import WARS, is_offensive, year_of
from .rolls import ABOUT_NO_COUNTRY, LEND_LEASE


def _extend(listed: list[Any], items: Iterable[Any]) -> tuple[int, int]:
    """Returns where they start and stop."""
    start = len(listed)
    listed.extend(items)
    return start, len(listed)


def _copy(items: Sequence[Any], array: Any) -> None:
    array[: len(items)] = items


def _write_regions(europe: Europe, regions: Regions, names: Iterable[str]) -> None:
    areas = [area for area in map(europe.find, names) if area != NONE]
    regions.count, regions.areas[: len(areas)] = len(areas), areas


def _write_names(europe: Europe, almanac: Almanac) -> None:
    decks, find, markers = europe.script.decks, europe.find, list[int]()
    for name in fields_of(TaskNumbers):
        setattr(almanac.tasks, name, STEPS.task_numbers[name.replace("_", " ")])
    almanac.wartime_mobilization = decks[SOVIET].get(WARTIME_MOBILIZATION, NONE)
    almanac.case_yellow = decks[AXIS].get(CASE_YELLOW_CARD, NONE)
    almanac.ostland_accord = decks[AXIS].get(OSTLAND_CARD, NONE)
    almanac.belgium_holland, almanac.baltic_states = find("Belgium-Holland"), find("Baltic States")
    almanac.italy, almanac.spain = find("Italy"), find("Spain")
    almanac.atlantic_bases[:] = ATLANTIC_BASES
    _write_regions(europe, almanac.ostland, REGIONS)
    for token, span in zip(Token, almanac.tokens, strict=True):
        span.start, span.stop = _extend(markers, europe.markers(token))
    _copy(markers, almanac.markers)
    for turn in range(MAX_TURNS if any(each.seasonal for each in europe.pack.charts.turns) else 0):
        almanac.years[turn] = year_of(europe, turn)
        almanac.next_years[turn] = year_of(europe, turn + europe.turns_to_season(1, turn))


class _ScriptWriter:
    """The lists hold the fields of their records as tuples, until it is known that they fit."""

    def __init__(self, europe: Europe) -> None:
        self._europe, self._script, self._clauses = europe, europe.script, ClauseWriter(europe)
        self._steps, self._entrants, self._removals = list[Any](), list[Any](), list[Any]()
        self._by_kind: list[int] = []
        self._kinds = {kind: _extend(self._by_kind, units) for kind, units in self._script.kinds.items()}

    def write(self, almanac: Almanac) -> None:
        for deck, span in zip(self._script.decks, almanac.decks, strict=True):
            span.start, span.stop = min(deck.values(), default=0), max(deck.values(), default=-1) + 1
        for card in range(len(self._script.cards)):
            self._write_card(card, almanac.cards[card])
        blank = almanac.cards[MAX_CARDS]
        blank.option_card = blank.reinforcements = blank.political_events = blank.conditional_events = NONE
        for line, written in zip(self._script.lines, almanac.lines, strict=False):
            self._write_line(line, written)
        items = max(len(self._steps), len(self._entrants), len(self._removals))
        if max(len(self._script.lines), len(self._clauses.clauses), items) <= MAX_LINES:
            self._clauses.copy_to(almanac.clauses)
            _copy(self._steps, almanac.steps)
            _copy(self._entrants, almanac.entrants)
            _copy(self._removals, almanac.removals)
            _copy(self._by_kind, almanac.by_kind)
            almanac.has_script = True

    def _write_steps(self, listed: Mapping[str, StepsSpec], span: Span) -> None:
        europe = self._europe
        countries = (SELECTED_COUNTRY if name == SELECTED else country_named(europe, name) for name in listed)
        amounts = zip(countries, listed.values(), strict=True)
        span.start, span.stop = _extend(self._steps, ((to, of.infantry, of.armor, of.colonial) for to, of in amounts))

    def _write_card(self, card: int, face: CardFace) -> None:
        spec, sections, names = self._europe.names.card_specs[card], self._script.cards[card], self._europe.names
        face.war, face.blitz, face.recyclable = WARS[spec.war], spec.blitz, spec.recyclable
        face.rearmament, face.offensive = spec.rearmament, is_offensive(names.card_factions[card], spec)
        face.demand, face.requires = "Demand" in spec.name, self._clauses.first_clause(spec.requires)
        face.forced = FAILS if spec.forced is None else self._clauses.first_clause(spec.forced)
        face.option_card, face.reinforcements = sections.option_card, sections.reinforcements
        face.political_events, face.conditional_events = sections.political_events, sections.conditional_events
        face.minor_steps = spec.minor_replacements
        self._write_steps(spec.replacements, face.steps)

    def _write_line(self, line: script.Line, written: Line) -> None:
        """An effect that is not named here keeps the deed OTHER."""
        effect, tables, items = line.effect, list(self._europe.pack.cards.tables), written.items
        written.when = self._clauses.first_clause(effect.when)
        written.following, written.otherwise = line.following, line.otherwise
        stated = {key for key, value in effect if value} - {"when", "otherwise", "to", "unmodified"}
        if stated <= {"do"}:
            written.deed, written.results[0] = Deed.DO, line.do
        elif stated == {"roll"}:
            results = {face: number for span, number in line.roll.items() for face in faces(span)}
            written.deed, written.results[:] = Deed.ROLL, [results.get(face, NONE) for face in faces("1-6")]
            written.modified, written.influenced = not effect.unmodified, True
        elif stated == {"table"} and effect.table in tables and effect.table != LEND_LEASE:
            written.deed, written.results[:] = Deed.ROLL, self._script.tables[tables.index(effect.table)]
            written.modified, written.influenced = True, effect.table not in ABOUT_NO_COUNTRY
        elif stated <= {"replacements", "minor_replacements"}:
            written.deed, written.minor_steps = Deed.GRANT, effect.minor_replacements
            self._write_steps(effect.replacements, items)
        elif stated == {"add"} and effect.to != "map":
            entrants = ((self._kinds.get(kind, (0, 0)), count) for kind, count in effect.add.items())
            written.deed, written.place = Deed.ADD, PLACES[effect.to]
            items.start, items.stop = _extend(self._entrants, entrants)
        elif stated == {"remove"}:
            removals = ((tuple(cards_numbered(self._europe, number)),) for number in effect.remove)
            written.deed = Deed.REMOVE
            items.start, items.stop = _extend(self._removals, removals)


def almanac_of(europe: Europe) -> Almanac:
    almanac = Almanac()
    _write_names(europe, almanac)
    _ScriptWriter(europe).write(almanac)
    return almanac
