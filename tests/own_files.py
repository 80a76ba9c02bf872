"""Writing users' files into the current folder, and reading them back."""

from pathlib import Path

import pytest

import tkenv
from skirmish import SKIRMISH_TEXT
from tkenv.catalogue.scenarios import load_ruleset

MUNICH = "munich-little-entente"


def write(text, name="mine.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def small(changes=""):
    """A file that extends the small scenario of the manual. Its changes start on line 2."""
    write(SKIRMISH_TEXT, "small.toml")
    return write(f'extends = "small.toml"\n{changes}')


def data(scenario):
    return load_ruleset(scenario).as_data()


def refusal(scenario):
    with pytest.raises(tkenv.ScenarioError) as caught:
        load_ruleset(scenario)
    return str(caught.value)


def differences(one, other, key=""):
    """The keys at which two scenarios differ, with the second's values."""
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return {} if one == other else {key: other}
    inner = (differences(one.get(step), other.get(step), f"{key}.{step}".lstrip(".")) for step in {**one, **other})
    return {key: value for each in inner for key, value in each.items()}
