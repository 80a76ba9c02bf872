"""A game's schemas, as the page needs them to draw a form for any value."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from tkenv.errors import Key
from tkenv.files.spec import Chart, Refers, Shape, fields_of, shape_of

Json = dict[str, Any]


def inner_hint(hint: Any, step: str | int) -> Any:
    """The type of a value within one of this type. It is `object` where the schema does not say."""
    shape = shape_of(hint)
    if isinstance(step, int):
        return shape.item or object
    return fields_of(shape.spec).get(step, object) if shape.spec else shape.entry[1] if shape.entry else object


def fields_within(value: Any, hint: Any, key: Key = ()) -> Iterator[tuple[Key, Shape, Json]]:
    """Each field of each table that the data reaches through tables alone: its key, its shape and its table."""
    spec = shape_of(hint).spec
    for name in (fields_of(spec) if spec else value) if isinstance(value, dict) else ():
        inner = inner_hint(hint, name)
        yield (*key, name), shape_of(inner), value
        if (*key, name) != ("map", "hexes"):
            yield from fields_within(value.get(name), inner, (*key, name))


def charts_of(data: Json, spec: type[BaseModel]) -> list[Json]:
    """The tables that have a row for each roll."""
    found = []
    for key, shape, table in fields_within(data, spec):
        if (chart := shape.note(Chart)) and key[-1] in table and (chart.headings or key[-1]) in table:
            headings, rows = chart.write(str(key[-1]), table)
            fixed = chart.headings is None
            found.append({"path": key, "corner": chart.corner, "headings": headings, "fixed": fixed, "rows": rows})
    return found


def forms_of(spec: type[BaseModel]) -> Json:
    """The `Forms` of `page/editor/protocol.d.ts`."""
    specs: Json = {}

    def form(hint: Any) -> Json:
        shape = shape_of(hint)
        found: Json = {"kinds": sorted(kind.__name__ for kind in shape.scalars - {type(None)})}
        found |= {"words": list(shape.words.names)} if shape.words else {}
        found |= {"names": refers.vocabulary, "several": refers.several} if (refers := shape.note(Refers)) else {}
        found |= {"item": form(shape.item)} if shape.item is not None else {}
        found |= {"entry": list(map(form, shape.entry))} if shape.entry else {}
        if shape.spec:
            if (name := shape.spec.__name__) not in specs:
                specs[name] = {}  # first, since a card's effects hold effects
                for key, inner in fields_of(shape.spec).items():
                    default = shape.spec.model_fields[key].default
                    specs[name][key] = form(inner) | (
                        {"usual": default} if isinstance(default, str | int | float) else {}
                    )
            found["spec"] = name
        return found

    return {"root": form(spec), "specs": specs}
