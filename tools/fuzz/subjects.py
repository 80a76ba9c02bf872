"""For each game, the sound input that the fuzzer damages."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from tkenv.catalogue.scenarios import load_ruleset
from tkenv.games.munich_war.pack import scenario_spec as munich
from tkenv.games.supreme_commander.pack import scenario_spec as supreme
from tkenv.games.unconditional_surrender.pack import scenario_spec as surrender

DOCS = Path(__file__).parents[2] / "docs"
Pack = Callable[[Random], tuple[str, Any]]  # gives a scenario, and a part of its data to lay over it


@dataclass(frozen=True)
class Subject:
    """A scenario is a name or a file. One that is named more often is drawn more often."""

    scenarios: Sequence[str]  # the first is the quickest to load
    packs: Sequence[Pack]
    saves: Sequence[tuple[str, int]]  # each after so many decisions
    wars: Sequence[Any]  # played through for a position at each kind of decision
    served: str = ""  # on the page, if not the first scenario


def _whole(scenario: str, **parts: Any) -> Pack:
    return lambda rng: (scenario, parts)


def _some(table: dict[str, Any], rng: Random) -> dict[str, Any]:
    return {key: table[key] for key in rng.sample(sorted(table), 2)}


def _entries(scenario: str, part: str, data: dict[str, Any], *tables: str) -> Pack:
    return lambda rng: (scenario, {part: {key: _some(data[key], rng) for key in tables}})


def _totaler_krieg(folder: Path) -> Subject:
    example = re.findall("```toml\n(.*?)```", (DOCS / "scenarios.md").read_text(encoding="utf-8"), re.DOTALL)[0]
    (file := folder / "small.toml").write_text(example, encoding="utf-8")
    small, campaign = [str(file), "skirmish-small-train-0", "skirmish-small-train-1"], "campaign-1939"
    own, war = load_ruleset(file).as_data(), load_ruleset(campaign).as_data()
    cards = {key: deck for key, deck in war["campaign"]["cards"].items() if key != "format"}
    quick = [_whole(small[0], **{key: own[key]}) for key in ("charts", "counters", "map", "victory")]
    quick.append(_whole(small[0], units={"6th Army": {"at": "e3403"}, "add": own["units"][2:4]}))
    return Subject(
        scenarios=[*small * 5, "case-white", "great-crusade", campaign],
        packs=[
            *quick * 2,
            lambda rng: (campaign, {"campaign": {"cards": {key: _some(deck, rng) for key, deck in cards.items()}}}),
            lambda rng: (campaign, {"counters": _some(war["counters"], rng)}),
            _entries("case-white", "map", war["map"], "hexes", "areas", "zones", "boxes"),
        ],
        saves=[*((each, moves) for each in small for moves in (5, 12, 20, 30, 45)), (campaign, 300)],
        wars=["barbarossa", "campaign-1941"],
        served="skirmish-small",
    )


def _munich_war(folder: Path) -> Subject:
    short, general = "munich-little-entente", "munich-general-war"
    data = load_ruleset(short).as_data()
    switches = {name: True for name in munich.OptionsSpec.model_fields if name != "deployment"}
    return Subject(
        scenarios=[short, general],
        packs=[
            _whole(short, charts=data["charts"]),
            _entries(short, "forces", data["forces"], "countries"),
            _entries(short, "map", data["map"], "hexes"),
        ],
        saves=[(short, 150), (short, 400), (general, 300)],
        wars=[short, {"extends": general, "options": switches}],
    )


def _unconditional_surrender(folder: Path) -> Subject:
    short, campaign, map_ = "use-france-1944", "use-main-event", surrender.shipped("map")
    return Subject(
        scenarios=["use-poland", short, campaign],
        packs=[
            _whole(short, charts=surrender.shipped("charts")),
            _whole(short, map={key: map_[key] for key in ("straits", "canals")}),
            _entries(campaign, "forces", surrender.shipped("forces"), "countries"),
            _entries(campaign, "map", map_, "hexes", "zones", "boxes"),
        ],
        saves=[(short, 90), (short, 160), (campaign, 500)],
        wars=[short, campaign],
    )


def _supreme_commander(folder: Path) -> Subject:
    short, war = "tsc-great-crusade", "tsc-europe-at-war"
    return Subject(
        scenarios=[short, war],
        packs=[
            _whole(short, charts=supreme.shipped("charts")),
            _whole(war, forces=supreme.shipped("forces")),
            _entries(war, "map", supreme.shipped("map"), "hexes"),
        ],
        saves=[(short, 300), (war, 500)],
        wars=[{"extends": short, "options": supreme.OPTIONS}, war],
    )


SUBJECTS: dict[str, Callable[[Path], Subject]] = {
    "totaler-krieg": _totaler_krieg,
    "munich-war": _munich_war,
    "unconditional-surrender": _unconditional_surrender,
    "supreme-commander": _supreme_commander,
}
