"""Reading the files that people edit, and writing files so that a crash loses nothing."""

import codecs
import difflib
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tkenv.errors import TkError

Model = TypeVar("Model", bound=BaseModel)


class Spec(BaseModel):
    """Base of every file schema: a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def read_toml(path: Path, error: type[TkError] = TkError) -> dict[str, Any]:
    """Parse a TOML file saved in UTF-8, UTF-16 or Windows' Western encoding."""
    try:
        data = path.read_bytes()
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-16")
        else:
            try:
                text = data.decode("utf-8-sig")
            except UnicodeDecodeError:
                text = data.decode("cp1252")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        return tomllib.loads(text)
    except OSError as problem:
        raise error(f"cannot read {path}: {problem.strerror}") from None
    except tomllib.TOMLDecodeError as problem:
        found = re.search(r"\(at line (\d+),", str(problem))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        raise error(f"{path} is not valid TOML: {problem}" + (f" in {line[:120]!r}" if line else "")) from None
    except (UnicodeDecodeError, RecursionError) as problem:
        raise error(f"{path} is not valid TOML: {problem}") from None


def validate(
    model: type[Model], data: Mapping[str, Any], origin: str, error: type[TkError] = TkError, context: object = None
) -> Model:
    """Check `data` against a schema, and report every problem with its key."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as problems:
        lines = [
            f"{'.'.join(map(str, problem['loc'])) or 'top level'}: "
            + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, "))
            + (f", not {problem['input']!r:.60}" if problem["type"] == "literal_error" else "")
            for problem in problems.errors()
        ]
        raise error(f"{origin}: " + "; ".join(lines)) from None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones, with a suggestion."""
    choices = list(known)
    plain = {_plain(choice): choice for choice in choices}
    if close := difflib.get_close_matches(_plain(str(name)), plain, n=1):
        return f"unknown {kind} {name!r}; did you mean {plain[close[0]]!r}?"
    return f"unknown {kind} {name!r}" + (f"; choose from {', '.join(choices)}" if 0 < len(choices) <= 12 else "")


def _plain(text: str) -> str:
    """Without case, accents or unusual widths."""
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char)).casefold()
