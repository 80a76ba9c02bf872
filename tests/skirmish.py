"""Small whole scenarios: the example in docs/scenarios.md, and a variant of it with three factions."""

import re
import tomllib
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


SKIRMISH_TEXT = examples("scenarios.md", "toml")[0]
SKIRMISH = tomllib.loads(SKIRMISH_TEXT)

THREE_FACTIONS = tomllib.loads(SKIRMISH_TEXT)
THREE_FACTIONS["countries"]["Britain"] = "western"
THREE_FACTIONS["map"]["areas"]["Britain"] = {"kind": "major"}
THREE_FACTIONS["map"]["blocks"].append({"corners": ["e3201", "e3304"], "area": "Britain"})
THREE_FACTIONS["map"]["hexes"]["e3202"] = {"name": "Southburg", "city": "capital"}
THREE_FACTIONS["counters"]["guards"] = THREE_FACTIONS["counters"]["rifles"] | {"nation": "Britain", "label": "Guards"}
THREE_FACTIONS["units"] += [{"counter": "guards", "at": "Southburg", "steps": 2}, {"counter": "guards", "at": "e3302"}]
