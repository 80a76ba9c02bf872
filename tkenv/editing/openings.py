"""Which file the editor writes, and making a scenario of a game in progress."""

import itertools
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit

from tkenv.catalogue import scenarios
from tkenv.engine.naming import to_names
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import ScenarioError
from tkenv.files.export import as_toml, without_nulls
from tkenv.files.names import plain
from tkenv.files.positions import POSITION, as_stated
from tkenv.files.tidy import EXTENDS, names_a_sheet
from tkenv.files.toml import read_located
from tkenv.play.game import Game
from tkenv.storage.atomic import write_atomically


def scenario_at(game: Game) -> str:
    """The text of a scenario that starts where a game stands. It keeps the secrets, and not the dice."""
    rules = game._rules
    if game.is_over:
        raise ScenarioError("that game is over, so no scenario can start from it")
    position = to_names(game._state, rules.name_tables)
    del position["dice"]
    title = f"{rules.info.title.partition(', from ')[0]}, from {game.view().turn}"
    return as_toml(_whole(rules) | {"title": title}) + "\n" + _as_lines(as_stated(position))


def _whole(rules: Ruleset[Any]) -> dict[str, Any]:
    """A shipped scenario by its name, and any other with all that it refers to."""
    data, name = rules.spec_data(), rules.info.name
    if name in scenarios.shipped_files() and scenarios.load_ruleset(name).spec_data() == data:
        return {EXTENDS: name}
    return {key: each for key, each in without_nulls(data).items() if key != "name"}


def _as_lines(position: dict[str, Any]) -> str:
    """With each counter, hex or country on a line of its own."""

    def inline(value: Any) -> str:
        if not isinstance(value, dict):
            return str(tomlkit.item(value).as_string())
        return "{" + ", ".join(f"{tomlkit.key(key).as_string()} = {inline(each)}" for key, each in value.items()) + "}"

    def section(name: str, table: dict[str, Any]) -> str:
        return f"[{name}]\n" + "".join(
            f"{tomlkit.key(key).as_string()} = {inline(each)}\n" for key, each in table.items()
        )

    tables = {key: each for key, each in position.items() if isinstance(each, dict)}
    rest = {key: each for key, each in position.items() if key not in tables}
    return "\n".join([section(POSITION, rest), *(section(f"{POSITION}.{key}", each) for key, each in tables.items())])


def file_name(game: Game) -> str:
    return re.sub(r"[^a-z0-9]+", "-", plain(f"{game.scenario} {game.view().turn}")).strip("-") + ".toml"


def file_for(source: str | Game, out: Path | None, is_begun: Callable[[Path], bool]) -> tuple[Path, str]:
    """The file to edit, and its text in case it does not exist yet. `is_begun` tells a file with unsaved edits.

    A file that extends another and uses no sheets is edited in place. Anything else gets a new file that extends it.
    """
    if out and out.suffix.lower() != ".toml":
        raise ScenarioError(f"{out} should end in .toml")
    if out and not out.parent.is_dir():
        raise ScenarioError(f"there is no folder {out.parent}")
    if out and out.exists() and not is_begun(out):
        raise ScenarioError(f"{out} exists already; go on with `tk edit {out}`, or choose another --out")
    folder = out.parent if out else Path()
    if isinstance(source, Game):
        original = _written(folder, Path(file_name(source)).stem, scenario_at(source))
    elif source in scenarios.shipped_files():
        return out or _unused(folder, f"{source}-edited", is_begun), as_toml({EXTENDS: source})
    elif not (original := Path(source)).suffix and not original.exists():  # a generated one, or a mistake
        rules = scenarios.load_ruleset(source)
        original = _written(folder, rules.info.name, as_toml(_whole(rules)))
    elif not (draft := scenarios.draft_of(original)).format.required & draft.data.keys():
        raise ScenarioError(f"{source} is a pack; edit a scenario that extends it")
    elif not out and _is_small(read_located(original, ScenarioError)):
        return original, ""
    path = out or _unused(original.parent, f"{original.stem}-edited", is_begun)
    return path, as_toml({EXTENDS: Path(os.path.relpath(original, path.parent)).as_posix()})


def _is_small(data: dict[str, Any]) -> bool:
    stated = {plain(key): each for key, each in data.items()}
    is_whole = isinstance(stated.get(POSITION), dict) and "agenda" in stated[POSITION]
    return EXTENDS in stated and not is_whole and not names_a_sheet(stated)


def _unused(folder: Path, stem: str, will_do: Callable[[Path], bool]) -> Path:
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.toml" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path) or will_do(path))


def _written(folder: Path, stem: str, text: str) -> Path:
    """A file that holds this text already is used again."""
    path = _unused(folder, stem, lambda path: path.is_file() and path.read_bytes() == text.encode())
    write_atomically(path, text.encode())
    return path
