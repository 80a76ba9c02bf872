"""JSON Schemas, with which an editor completes keys and flags mistakes as they are typed."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from tkenv.files.positions import POSITION
from tkenv.files.spec import Chart, Rows, fields_of, shape_of
from tkenv.files.tidy import EXTENDS, REMOVE

_SHEET = {"type": "string", "pattern": r"\.(csv|tsv|txt)$", "description": "A sheet, by its path from this file"}
_TEXT = {"type": "string"}


def _specs(spec: type[BaseModel]) -> dict[str, type[BaseModel]]:
    found, waiting = {}, [spec]
    hint: Any
    for hint in waiting:
        shape = shape_of(hint)
        waiting += filter(None, [shape.item, *(shape.entry or ())])
        if shape.spec and shape.spec.__name__ not in found:
            found[shape.spec.__name__] = shape.spec
            waiting += fields_of(shape.spec).values()
    return found


def json_schema(spec: type[BaseModel], title: str, extensible: bool) -> str:
    """A file that extends another may leave out any key, so the schema of an `extensible` format requires none."""
    schema = spec.model_json_schema()
    definitions = schema.setdefault("$defs", {})
    for name, each in _specs(spec).items() if extensible else ():
        table = schema if each is spec else definitions[name]
        table.pop("required", None)
        for key, hint in fields_of(each).items():
            table["properties"][key] = _loosened(table["properties"][key], hint)
        table["properties"][EXTENDS] = {"anyOf": [_TEXT, {"type": "array", "items": _TEXT}]} if each is spec else _TEXT
    if extensible:
        schema["properties"][POSITION] = {"type": "object", "description": "A position of a game, at which to start"}
    return (
        json.dumps({"$schema": GenerateJsonSchema.schema_dialect, **_untitled(schema), "title": title}, indent=1) + "\n"
    )


def _loosened(field: dict[str, Any], hint: Any) -> dict[str, Any]:
    """With the other forms that a value may take: a sheet, changes to a list, and entries to remove."""
    shape, others = shape_of(hint), []
    if shape.note(Rows) or shape.note(Chart):
        others.append(_SHEET)
    if shape.item is not None:
        others.append({"type": "object", "description": "`add`, `remove`, or changes to items by name"})
    if isinstance(field.get("additionalProperties"), dict):
        field = field | {"additionalProperties": {"anyOf": [field["additionalProperties"], {"const": REMOVE}]}}
    return {"anyOf": [field, *others]} if others else field


def _untitled(value: Any) -> Any:
    """Pydantic titles every key with its own name."""
    if isinstance(value, dict):
        return {key: _untitled(each) for key, each in value.items() if key != "title" or not isinstance(each, str)}
    return list(map(_untitled, value)) if isinstance(value, list) else value
