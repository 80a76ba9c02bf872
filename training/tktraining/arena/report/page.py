"""The HTML report."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import cycle, groupby

import jinja2
from markupsafe import Markup

import tkenv
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.render import Scene
from tktraining.arena.blunders import MEASURES
from tktraining.arena.report import charts, maps, replays, words
from tktraining.arena.report.findings import Findings
from tktraining.arena.report.replays import Film, Replay
from tktraining.arena.results import Conditions

MAX_HEAT_HEXES = 150_000  # about 1.5 MB
MAX_ROWS = 200  # of forfeits, and of replays


@dataclass(frozen=True)
class HeatMaps:
    """One scenario's, on common scales."""

    pictures: dict[str, list[tuple[str, str, int, Markup]]]  # by agent: faction, kind, games, picture
    legends: dict[str, list[tuple[str, str]]]  # by kind


def render(found: Findings) -> str:
    tournament, ratings, atlas = found.tournament, found.ratings, maps.Atlas()
    order = sorted(found.agents, key=lambda agent: agent != found.candidate)
    colours = dict(zip(order, cycle(charts.COLOURS)))
    saved = replays.embed(tournament, order[0] if order else None)
    heat, notes = _heat(found, order, saved, atlas)
    films = list(_films(saved, atlas))
    every_rating = [*ratings.agents.values(), *(each for own in ratings.factions.values() for each in own.values())]
    script = asset("report.js")
    template = templates().get_template("report.html")
    return template.render(
        found=found,
        tournament=tournament,
        ratings=ratings,
        colours=colours,
        scale=charts.rating_scale(every_rating),
        curves={
            name: charts.score_charts(charts.curves(rules, found.contests), colours)
            for name, rules in found.conditions.items()
        },
        heat=heat,
        heat_notes=notes,
        films=films,
        saved=sorted(saved, key=lambda replay: replay.data is None),
        downloads={replay.game.replay: replay for replay in saved},
        lapse_counts=Counter((lapse.agent, lapse.forfeit.kind) for lapse in found.lapses),
        seeds={
            name: _runs(game.seed for game in tournament.games if game.scenario == name) for name in found.conditions
        },
        atlas=atlas.definitions(),
        style=Markup(asset("report.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        measures=MEASURES,
        max_rows=MAX_ROWS,
    )


@cache
def templates() -> jinja2.Environment:
    found = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: words.printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.globals["words"] = words
    found.filters["compact"] = lambda value: json.dumps(value, separators=(",", ":"))
    return found


def asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _runs(seeds: Iterable[int]) -> str:
    """Such as "0 to 49, 70"."""
    runs = [[seed for _, seed in run] for _, run in groupby(enumerate(sorted(set(seeds))), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _films(saved: Sequence[Replay], atlas: maps.Atlas) -> Iterator[Film]:
    """Whole games before forfeited ones, which may have stopped at the first move."""
    whole_first = sorted((each for each in saved if each.data), key=lambda each: each.game.forfeit is not None)
    for replay in whole_first[: replays.MAX_FILMS]:
        try:
            yield replays.film(replay, atlas)
        except (tkenv.TkError, LookupError, ValueError):  # a damaged log costs its film, and not the report
            continue


def _opening(rules: Conditions, saved: Sequence[Replay]) -> Scene | None:
    """The scenario's set-up, from a replay if the scenario has since changed or gone."""
    try:
        if tkenv.scenario_digest(rules.scenario) == rules.digest:
            ruleset = load_ruleset(rules.scenario)
            return ruleset.scene(ruleset.opening(0))
    except (tkenv.TkError, OSError, ValueError):
        pass
    for replay in saved:
        if replay.data and replay.game.scenario == rules.scenario:
            try:
                ruleset = replays.load(replay)._rules
            except tkenv.TkError:
                continue
            return ruleset.scene(ruleset.opening(0))
    return None


def _heat(
    found: Findings, order: Sequence[str], saved: Sequence[Replay], atlas: maps.Atlas
) -> tuple[dict[str, HeatMaps], dict[str, str]]:
    """The heat maps by scenario, and by scenario why any are missing. The first agents get the room."""
    recorded = [each for each in found.tournament.heat if each.games]
    shown: set[str] = set()
    room = MAX_HEAT_HEXES
    for agent in order:
        room -= sum(len(each.presence) + len(each.losses) for each in recorded if each.agent == agent)
        if room >= 0 or not shown:
            shown.add(agent)
    drawn, notes = {}, {}
    for name, rules in found.conditions.items():
        heats = [each for each in recorded if each.scenario == name]
        if not heats:
            continue
        if (scene := _opening(rules, saved)) is None:
            notes[name] = (
                "There are no heat maps, because the scenario has changed or gone and no replay holds its map."
            )
            continue
        if any(each.agent not in shown for each in heats):
            notes[name] = "The heat maps of the lower-rated agents are left out to save room."
        heats.sort(key=lambda each: rules.factions.index(each.faction))
        layers = [
            (each, kind, _per_game(sums, each.games))
            for each in heats
            for kind, sums in (("presence", each.presence), ("losses", each.losses))
            if each.agent in shown
        ]
        backdrop = atlas.backdrop(scene, {hex_ for _, _, values in layers for hex_ in values}, lettering=1 / 44)
        tops = {
            kind: maps.ceiling(value for _, own, values in layers if own == kind for value in values.values())
            for kind in maps.RAMPS
        }
        pictures: dict[str, list[tuple[str, str, int, Markup]]] = {agent: [] for agent in order}
        for each, kind, values in layers:
            label = words.printable(f"The {kind} of {each.agent} as {each.faction}")
            picture = maps.heat_map(backdrop, kind, values, tops[kind], label)
            pictures[each.agent].append((each.faction, kind, each.games, picture))
        legends = {kind: maps.legend(kind, top) for kind, top in tops.items()}
        drawn[name] = HeatMaps({agent: own for agent, own in pictures.items() if own}, legends)
    return drawn, notes


def _per_game(sums: Mapping[str, float], games: int) -> dict[str, float]:
    return {hex_: total / games for hex_, total in sums.items()}
