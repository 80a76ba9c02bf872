"""Schemas: their base, the notes that their fields may carry, and checking data against one."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from tkenv.errors import Problem, TkError
from tkenv.files.names import Vocabulary, unknown
from tkenv.files.problems import MAX_PROBLEMS, Items, refusal

REQUIRED = "it is required"
Model = TypeVar("Model", bound=BaseModel)
Note = TypeVar("Note")


class Spec(BaseModel):
    """Base of every file schema: a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class Refers:
    """The text is a name from one of the format's vocabularies."""

    vocabulary: str
    open: bool = False  # any other is left as it is
    several: bool = False  # names, with spaces between them


@dataclass(frozen=True)
class Spelling:
    """Brings a value such as `dr2 1 / 0` to its usual form."""

    usual: Callable[[str], str]
    dates: bool = False  # the value is a date, so it may come as one from a spreadsheet or from TOML


@dataclass(frozen=True)
class Rows:
    """The list or table may be a CSV file with a row for each entry. A table's keys are in the column `key`."""

    key: str | None = None


@dataclass(frozen=True)
class Chart:
    """The value may be a CSV file with a heading for each column and a row for each roll of the die."""

    read: Callable[[str, list[str], Items], dict[str, Any]]  # the key, headings and rows, to the keys that they set
    write: Callable[[str, Mapping[str, Any]], tuple[list[str], list[list[str]]]]  # back, from the table with the key
    headings: str | None = None  # the key that the headings set
    rolls: int = 6  # the rows are numbered from 1 to this
    corner: str = "die"  # the heading of those numbers


def written_like(pattern: str, example: str) -> AfterValidator:
    """Text of a fixed form. The message shows an example, since a pattern helps nobody."""

    def checked(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"{text[:60]!r} should be written like {example}")
        return text

    return AfterValidator(checked)


def one_of(kind: str, names: Collection[str]) -> AfterValidator:
    """A name from a list that is too long for a Literal. The message suggests the nearest."""

    def checked(name: str) -> str:
        if name not in names:
            raise ValueError(unknown(kind, name, names))
        return name

    return AfterValidator(checked)


class Shape(NamedTuple):
    """What a type allows."""

    notes: tuple[Any, ...]
    scalars: frozenset[type]
    words: Vocabulary | None  # of a Literal
    spec: type[BaseModel] | None
    item: Any  # the type of a list's items, or None
    entry: tuple[Any, Any] | None  # those of a table's keys and values

    def note(self, kind: type[Note]) -> Note | None:
        return next((each for each in self.notes if isinstance(each, kind)), None)

    @property
    def holds_dates(self) -> bool:
        spelling = self.note(Spelling)
        return spelling is not None and spelling.dates


_shapes: dict[int, tuple[Any, Shape]] = {}  # by identity, since hashing a type takes longer than reading a value


def shape_of(hint: Any) -> Shape:
    if id(hint) not in _shapes:
        _shapes[id(hint)] = hint, _shape(hint)
    return _shapes[id(hint)][1]


def _shape(hint: Any) -> Shape:
    notes: list[Any] = []
    waiting, scalars, words = [hint], set(), []
    spec = item = entry = None
    for each in waiting:
        origin, arguments = get_origin(each), get_args(each)
        if origin is Annotated:
            waiting.append(arguments[0])
            notes += arguments[1:]
        elif origin in (Union, UnionType):
            waiting += arguments
        elif origin is Literal:
            words += [word for word in arguments if isinstance(word, str)]
            scalars |= {type(word) for word in arguments if not isinstance(word, str)}
        elif origin in (list, tuple):
            item = arguments[0]
        elif origin is dict:
            entry = arguments[0], arguments[1]
        elif issubclass(each, BaseModel):
            spec = each
        else:
            scalars.add(each)
    return Shape(tuple(notes), frozenset(scalars), Vocabulary("value", words) if words else None, spec, item, entry)


@cache
def fields_of(spec: type[BaseModel]) -> dict[str, Any]:
    hints = get_type_hints(spec, include_extras=True)
    return {name: hints[name] for name in spec.model_fields}


@cache
def keys_of(spec: type[BaseModel]) -> Vocabulary:
    return Vocabulary("key", list(spec.model_fields))


def validate(
    model: type[Model], data: Mapping[str, Any], origin: str, error: type[TkError] = TkError, context: object = None
) -> Model:
    """Check `data` against a schema, and report every problem with its key."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as failure:
        problems = []
        for each in failure.errors(include_url=False)[:MAX_PROBLEMS]:
            text, value = each["msg"].removeprefix("Value error, "), each["input"]
            if each["type"] in ("extra_forbidden", "missing"):
                text = REQUIRED if each["type"] == "missing" else "unknown key"
            elif each["type"] != "value_error" and isinstance(value, str | int | float):
                text += f", not {value!r:.60}"
            problems.append(Problem(_in_data(data, each["loc"]), text))
        raise refusal(problems, origin, error) from None


def _in_data(data: Any, steps: tuple[str | int, ...]) -> tuple[str | int, ...]:
    """Pydantic's path, without the steps by which it names a member of a union."""
    kept = []
    for number, step in enumerate(steps, 1):
        if step in (data if isinstance(data, Mapping) else range(len(data)) if isinstance(data, list | tuple) else ()):
            data = data[step]
            kept.append(step)
        elif number == len(steps) and isinstance(data, Mapping) and step != "table":
            kept.append(step)
    return tuple(kept)
