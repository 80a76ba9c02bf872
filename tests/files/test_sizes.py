"""A wrong file of 8 GB is refused unread, wherever a user's file is read."""

import gzip
from pathlib import Path

import pytest

import tkagents
import tkenv
from own_files import small
from tkapp.server.store import Folder
from tktraining.arena import journal, storage
from tktraining.config_file import read_settings

READERS = {
    "it.toml": tkenv.scenario_info,
    "pack.toml": lambda name: tkenv.scenario_info({"extends": ["case-white", name]}),
    "units.csv": lambda name: tkenv.scenario_info(small(f'units = "{name}"')),
    "chart.csv": lambda name: tkenv.scenario_info(small(f'charts.combat.rows = "{name}"')),
    "config.toml": read_settings,
    "it.tkgame": tkenv.Game.load,
    "it.safetensors": tkagents.load,
    "policy.safetensors": lambda _: tkagents.load("."),
    "bot.py": lambda name: tkagents.load(f"{name}:Bot"),
    "arena.json": lambda _: storage.load(Path()),
    "arena.json.gz": lambda name: storage.load(Path(name)),
    "journal.jsonl": lambda _: journal.check_folder(Path(), resume=True),
    "session.json": lambda _: Folder(Path()).read(),
}


@pytest.mark.parametrize("name", READERS)
def test_a_huge_file_is_refused_by_its_size(name):
    with Path(name).open("wb") as file:
        file.truncate(8 << 30)  # sparse
    with pytest.raises(tkenv.TkError, match=rf"{name} is larger than the limit of \d+ [MG]B"):
        READERS[name](name)


def test_results_are_unpacked_no_further_than_the_limit(monkeypatch):
    monkeypatch.setattr(storage, "MAX_BYTES", 10_000)
    Path("arena.json.gz").write_bytes(gzip.compress(b" " * 20_000 + f'{{"kind": "{storage.KIND}"}}'.encode()))
    with pytest.raises(tkenv.TkError, match="is not a tournament"):
        storage.load(Path("arena.json.gz"))
