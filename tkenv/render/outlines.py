"""A shipped map's coasts and lettering, in the plane of `Grid.centre`. They have no effect on play."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal

from tkenv.errors import ScenarioError
from tkenv.files import Spec, validate
from tkenv.render.scene import Label


class _LabelSpec(Spec):
    text: str
    x: float
    y: float
    kind: Literal["country", "sea"]


class _OutlinesSpec(Spec):
    format: Literal[1] = 1
    land: tuple[list[float], ...] = ()
    lakes: tuple[list[float], ...] = ()
    labels: tuple[_LabelSpec, ...] = ()


@cache
def outlines(folder: Path, name: str) -> dict[str, Any]:
    """Those fields of a `MapArt`, from NAME-art.json. There are none for a map that is not shipped."""
    # A scenario chooses the name, so it is compared with the shipped files and never made into a path.
    for path in folder.glob("*-art.json"):
        if path.name == f"{name.lower()}-art.json":
            spec = validate(_OutlinesSpec, json.loads(path.read_bytes()), path.name, ScenarioError)
            return {"land": spec.land, "lakes": spec.lakes, "labels": [Label(**vars(each)) for each in spec.labels]}
    return {}
