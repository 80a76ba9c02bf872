"""One state of the file that is being edited. It is read as `tk check` reads it, so what is shown is what is saved."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from tkenv.catalogue import scenarios
from tkenv.editing.document import rewritten
from tkenv.editing.forms import Json, fields_within
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import Problem, ScenarioError
from tkenv.files.draft import Draft
from tkenv.files.layers import SHIPPED, Layer
from tkenv.files.positions import POSITION
from tkenv.files.problems import Where, refusal
from tkenv.files.spec import Refers, shape_of
from tkenv.files.text import MAX_BYTES
from tkenv.files.toml import parse_located

CANNOT_WRITE = "The file is laid out in a way that cannot take this change. Edit it with --out, which extends it."


class Revision:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        top = Layer(parse_located(text, path, ScenarioError), Where(str(path)))
        self.draft = Draft(top, scenarios.shipped_files(), scenarios.format_of, name=path.stem)
        self.spec = self.draft.format.spec

    @cached_property
    def data(self) -> Json:
        """The whole scenario, with its faulty entries and the shipped parts that it leaves unstated."""
        return self._filled(self.draft.merged)

    @cached_property
    def below(self) -> Json:
        """Likewise, all that the file extends."""
        return self._filled(self.draft.below)

    @cached_property
    def findings(self) -> tuple[list[Problem], Ruleset[Any] | None]:
        """Its problems, and its rules without the faulty entries, if those can be built."""
        return self.draft.examine(scenarios.load_data)

    def rules(self) -> Ruleset[Any]:
        """Raises ScenarioError if it has any problem."""
        problems, rules = self.findings
        if problems or rules is None:
            raise refusal(problems)
        return rules

    def changed_to(self, data: Json) -> "Revision":
        """Raises ScenarioError if the file cannot hold this data. Other faults are left for `findings`."""
        if data == self.data:
            return self
        text = rewritten(self.text, self.below, self.data, data, self.spec)
        if len(text.encode(errors="replace")) > MAX_BYTES:
            raise ScenarioError(f"the file would be larger than the limit of {MAX_BYTES // 2**20} MB")
        revision = Revision(self.path, text)
        known = {problem.text for problem in self.draft.unread}
        causes = [problem.text for problem in revision.draft.unread if problem.text not in known]
        if causes or _size(revision.data) != _size(data):
            raise ScenarioError("; ".join(causes) or CANNOT_WRITE)
        for problem in revision.findings[0] if data.get(POSITION) != self.data.get(POSITION) else ():
            if problem.key == (POSITION,):
                raise ScenarioError(f"that position is impossible: {problem.text}")
        return revision

    def _filled(self, merged: Json) -> Json:
        data: Json = json.loads(json.dumps(merged, default=str))
        shipped = self.draft.format.shipped
        for key, shape, table in fields_within(data, self.spec):
            name = str(key[-1])
            if SHIPPED in (parts := shipped(key) if len(key) <= 2 else {}) and not isinstance(
                table.get(name), dict | list
            ):
                table[name] = json.loads(json.dumps(parts[SHIPPED]()))
            elif len(key) == 1 and shape.entry and (refers := shape_of(shape.entry[0]).note(Refers)):
                for each in self.draft.vocabularies[refers.vocabulary].names:  # such as the kinds of counter
                    if part := shipped((name, each)).get(SHIPPED):
                        table.setdefault(name, {}).setdefault(each, json.loads(json.dumps(part())))
        return data


def _size(value: Any) -> int:
    return 1 + sum(map(_size, value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()))
