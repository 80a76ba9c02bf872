"""What is drawn of a position besides its pieces: the status, objectives, overlays and off-map trays."""

from collections import Counter as Tally
from collections import defaultdict

from tkenv.engine.words import word
from tkenv.jit.records import to_bytes
from tkenv.render.svg import territory_svg
from tkenv.ui import Json
from tkenv.ui.protocol import overlay

from ..fast.supply import is_supplied, trace
from ..pack.ruleset import TotalerKrieg
from ..rules.board import Goal
from ..rules.geography import controller, in_enemy_zoc, weather_at
from ..rules.numbering import NUM_HEXES, POOL
from ..rules.terms import AXIS, FACTION_NAMES, NORTH, Segment, Status, Weather
from . import chart, deck, diplomacy
from .records import ViewRecords
from .trays import trays

_WEATHER_NOTES = {
    Weather.CLEAR: "No effect on movement or combat.",
    Weather.MUD: "No blitz, air or exploitation; no leaving an enemy zone of control; attacks lose a column (11.3).",
    Weather.STORMS: "No blitz; enemy zones of control stop all movement; retreats are a hex shorter (11.4).",
    Weather.SNOW: "Few armies can blitz; enemy zones of control stop all moves; retreats are a hex shorter (11.5).",
}
_WEATHER_COLOURS = {Weather.MUD: "#7a4f21", Weather.STORMS: "#56608f", Weather.SNOW: "#f4fbff"}
_CUT_OFF, _ENEMY_ZOC = "#8f1d5a", "#d55e00"
_SEQUENCE = (
    Segment.LOGISTICS, Segment.REPLACEMENTS, Segment.SUPPORT, Segment.ORGANIZATION, Segment.OPERATIONAL_MOVEMENT,
    Segment.BLITZ_COMBAT, Segment.REGULAR_COMBAT, Segment.RESERVE_MOVEMENT, Segment.CONDITIONAL_EVENTS,
)  # fmt: skip
_POLITICAL_SEQUENCE = (Segment.OPTION_CARD, Segment.POLITICAL_EVENTS, Segment.WAR_AND_PEACE)
_SHORT_NAMES = {Segment.OPERATIONAL_MOVEMENT: "Movement", Segment.CONDITIONAL_EVENTS: "Events"}


def _points(goal: Goal) -> str:
    return f"{goal.points} point{'s' * (goal.points != 1)}"


def _track_goals(rules: TotalerKrieg) -> list[str]:
    par = rules.board.par
    return [
        "Take the enemy's Strategic Hexes, ringed in its colour, and keep your own. Each season they move the VP "
        "marker (0.1).",
        "The marker's last box on either side is an Automatic Victory in Total War (0.2).",
        "Otherwise the side with more VPs wins at the end, and the Axis wins a tie. The Axis also scores the box of "
        "its No Retreat marker, so it can lose the war and win the game (0.3). The two Allies win or lose together.",
        *([f"In this scenario the Axis's margin is counted from {par:+g}."] if par else []),
    ]


def goals(rules: TotalerKrieg) -> list[str]:
    board, names = rules.board, rules.names
    if board.uses_vp_track:
        return _track_goals(rules)
    draw = f" Exactly {board.par:g} is a draw." * (board.par % 1 == 0)
    lines = [f"The Axis wins with more than {board.par:g} points, and loses with fewer.{draw}"]
    by_turn = defaultdict(list)
    for goal in board.objectives[: board.num_objectives]:
        number = names.places[goal.target]
        by_turn[goal.turn].append(f"{names.hexes[number].name or number} ({goal.points})")
    lines += [
        f"Points for holding, at the end of {names.turns[turn]}: {', '.join(by_turn[turn])}."
        for turn in sorted(by_turn)
    ]
    by_country = defaultdict(list)
    for goal in board.conquests[: board.num_conquests]:
        by_country[names.areas[goal.target]].append(f"{names.turns[goal.turn]} ({goal.points})")
    return lines + [
        f"Points for each deadline by which {name} is conquered: {', '.join(dates)}."
        for name, dates in by_country.items()
    ]


def _tally(now: ViewRecords) -> str:
    """The engine's score counts an objective that the Axis holds before the turn in which it is judged."""
    board, state = now.board, now.state
    held = sum(
        goal.points
        for goal in board.objectives[: board.num_objectives]
        if not state.over and goal.turn >= state.turn and controller(board, state, goal.target) == AXIS
    )
    earned = now.view.score + board.par - held
    return f"Axis {earned:g}{f' earned, {held} more if held' * bool(held)}; par {board.par:g}"


def status(now: ViewRecords) -> Json:
    board, state, score = now.board, now.state, now.view.score
    weather = Weather(board.turns[state.turn].weather[NORTH])
    seasonal = board.turns[state.turn].seasonal
    sequence = [*_SEQUENCE, *(_POLITICAL_SEQUENCE if board.political else ())]
    shown = sorted({Segment(state.segment), *(each for each in sequence if seasonal or each > Segment.REPLACEMENTS)})
    allies = " and ".join(name.title() for name in now.view.factions[1:])
    result = (
        "A draw."
        if score == 0
        else f"{'Axis' if score > 0 else allies} victory, by {abs(score):g} point{'s' * (abs(score) != 1)}."
    )
    note, facts = _tally(now), []
    if board.uses_vp_track:
        track = now.view.vp_track
        note = f"{track.side.title()} {track.box}, value {now.view.strategic_value:+d}"
        how = "an Automatic Victory (0.2)" if state.displays.verdict else "the final count of VPs (0.3)"
        result = f"{'Axis' if score > 0 else 'Allied'} victory, by {how}."
    if board.political:
        facts = [("War State", diplomacy.title(now.view.war_state))]
    return {
        "turn": now.view.turn,
        "turn_number": state.turn - board.first_turn + 1,
        "turns": now.rules.info.turns,
        "weather": word(weather).title(),
        "weather_note": _WEATHER_NOTES[weather],
        "phasing": now.view.phasing,
        "sequence": [
            {
                "label": _SHORT_NAMES.get(each, word(each).capitalize()),
                "current": each == state.segment and not state.over,
            }
            for each in shown
        ],
        "score": score,
        "score_note": note,
        "facts": facts,
        "result": result if state.over else None,
    }


def _objectives(now: ViewRecords) -> list[Json]:
    pending = defaultdict(list)
    for goal in now.board.objectives[: now.board.num_objectives]:
        if goal.turn >= now.state.turn:
            pending[goal.target].append(goal)
    return [
        {
            "hex": now.names.places[hex_],
            "label": str(sum(goal.points for goal in due)),
            "holder": now.view.controller(now.names.places[hex_]),
            "note": "; ".join(
                f"{_points(goal)} to the Axis if held at the end of {now.names.turns[goal.turn]}" for goal in due
            ),
        }
        for hex_, due in pending.items()
    ]


def _flags(now: ViewRecords) -> Json:
    flags = {}
    for unit, counter in enumerate(now.state.counters[: now.board.num_counters]):
        if counter.place < POOL and counter.steps:
            cut_off = not is_supplied(now.board, now.state, now.scratch, unit)
            done = counter.acted and counter.faction == now.state.phasing and not counter.may_advance
            if cut_off or done:
                flags[now.name(unit)] = ["unsupplied"] * cut_off + ["done"] * done
    return flags


def _arrows(now: ViewRecords) -> list[Json]:
    return [{"from": each.hex, "to": each.shore, "faction": each.faction} for each in now.view.beachheads()]


class Painter:
    def __init__(self, rules: TotalerKrieg) -> None:
        self._rules = rules
        self._land = [(index, hex_.area) for index, hex_ in enumerate(rules.board.hexes[:NUM_HEXES]) if hex_.land]
        self._last_territory = b"", ""

    def scenery(self, now: ViewRecords) -> Json:
        return {
            "status": status(now),
            "territory": self._territory(now),
            "objectives": _objectives(now),
            "overlays": self._overlays(now),
            "flags": _flags(now),
            "trays": trays(now),
            "palette": chart.palette(now),
            "arrows": _arrows(now),
            "notes": diplomacy.notes(now),
            "tokens": diplomacy.tokens(now) if now.board.political else [],
            "panels": [deck.panel(now), diplomacy.panel(now)] if now.board.political else [],
        }

    def _territory(self, now: ViewRecords) -> str:
        key = b"".join(to_bytes(area)[:6] for area in now.state.areas)  # its country, status, faction and Posture
        last = self._last_territory
        if last[0] != key:
            last = self._last_territory = key, territory_svg(self._rules.scene(now.state))
        return last[1]

    def _overlays(self, now: ViewRecords) -> list[Json]:
        board, state, scratch, places = now.board, now.state, now.scratch, now.names.places
        in_play = [area.status != Status.NEUTRAL for area in state.areas]
        hexes = [hex_ for hex_, area in self._land if in_play[area]]
        fielded = (each for each in state.counters[: board.num_counters] if each.place < POOL)
        armies = Tally(each.nation for each in fielded if each.faction == now.faction)
        cut_off, whose = {}, "your"
        for nation, _ in armies.most_common(1):
            cut_off = {places[hex_]: _CUT_OFF for hex_ in hexes if not trace(board, state, scratch, nation, hex_)}
            whose = f"{now.names.areas[nation]}'s"
        occupied = {each.place for each in state.counters[: board.num_counters] if each.place < NUM_HEXES}
        near = {side.to for hex_ in occupied for side in board.hexes[hex_].sides}.intersection(hexes)
        zoc = {places[hex_]: _ENEMY_ZOC for hex_ in sorted(near) if in_enemy_zoc(state, now.faction, hex_)}
        colours = [now.rules.art.faction_colour(name) for name in FACTION_NAMES]
        # Empty hexes of one area are alike, so the engine is asked about one of each.
        samples = {area: hex_ for hex_, area in self._land if in_play[area] and hex_ not in occupied}
        owners = {area: colours[controller(board, state, hex_)] for area, hex_ in samples.items()}
        control = {places[hex_]: owners[area] for hex_, area in self._land if area in owners}
        control |= {places[hex_]: colours[controller(board, state, hex_)] for hex_ in occupied.intersection(hexes)}
        samples = {area: hex_ for hex_, area in self._land if in_play[area]}
        tints = {area: _WEATHER_COLOURS.get(Weather(weather_at(board, state, hex_))) for area, hex_ in samples.items()}
        weather = {places[hex_]: tint for hex_, area in self._land if (tint := tints.get(area))}
        sides = {now.rules.art.faction_colour(name): name.title() for name in now.view.factions}
        stances = [diplomacy.colour(area) for area in state.areas]
        politics = {places[hex_]: tint for hex_, area in self._land if board.political and (tint := stances[area])}
        return [
            *([overlay("politics", "Politics", diplomacy.LEGEND, politics)] if board.political else []),
            overlay("supply", "Supply", {_CUT_OFF: f"No supply for {whose} units"}, cut_off),
            overlay("zoc", "Zones of control", {_ENEMY_ZOC: "Enemy zone of control"}, zoc),
            overlay("control", "Control", sides, control),
            overlay(
                "weather", "Weather", {tint: word(each).title() for each, tint in _WEATHER_COLOURS.items()}, weather
            ),
        ]
