"""Every `tk` command in the README and the manual runs, with its budget cut down."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import tkenv
from skirmish import DOCS, SKIRMISH_TEXT, examples
from tkapp.cli import app
from tkapp.server import launch
from tktraining import arena

PAGES = ["../README.md", *sorted(page.name for page in DOCS.glob("*.md"))]
COMMANDS = {page: re.findall(r"(?m)^tk (.*)", "".join(examples(page, "sh"))) for page in PAGES}
STORED = DOCS.parent / "tests" / "stored" / "1"
SMALL = {
    "rollout": {"games": 2, "decisions": 256, "stagger": False},
    "evaluation": {"times": 0, "final_games": 1, "final_opponents": ["random"]},
}
# These take minutes at any size that flags can set, so here they are only parsed. Other tests run them in miniature.
LONG = re.compile("^bench|--suite|--until-settled|^puzzles scripted my_bot")


def cut_down(line):
    line = re.sub(r"--(minutes|decisions|games) \d+|#.*", "", line)
    budgets = {
        "train": f"--decisions {512 if '--resume' in line else 256} --workers 0",
        "exploit": "--decisions 256 --games 2 --workers 0 --faction axis --start nothing",
        "arena": "--games 2 --workers 0",
        "balance": "--games 2 --workers 0 --agents greedy",
        "tune": "--games 2",
        "record": "--games 1",
        "compare": "--games 2 --metric entropy",
    }
    return shlex.split(f"{line} {budgets.get(line.split()[0], '')}")


@pytest.fixture(autouse=True)
def a_readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "_serve", lambda *_: None)
    monkeypatch.setattr(launch, "default_saves", lambda: tmp_path / "saves")
    monkeypatch.setattr("tktraining.trainer.LONG_DEFAULTS", SMALL)
    monkeypatch.setattr("tktraining.trainer.is_long", lambda _: True)
    shutil.copytree(DOCS.parent / "experiments", "experiments")
    shutil.copytree(DOCS.parent / "examples", "examples")
    Path("my_bot.py").write_text(examples("bots.md", "python")[0].replace("Marcher", "MyBot"))
    Path("barbarossa-edited.toml").write_text('extends = "barbarossa"')
    Path("mine.toml").write_text(SKIRMISH_TEXT)
    tkenv.Game("mine.toml").save("game.tkgame")


@pytest.mark.parametrize(
    "page", [PAGES[0], *(pytest.param(page, marks=pytest.mark.slow) for page in PAGES[1:] if COMMANDS[page])]
)
def test_a_pages_commands_run(page):
    text, commands = " ".join(COMMANDS[page]), typer.main.get_command(app).commands
    for run in set(re.findall(r"runs/[\w-]+-1", text)) if "train " not in text else ():
        shutil.copytree(STORED / "run", run)
    for folder in ("monday", "tuesday") if "report " in text else ():
        arena.Tournament.load(STORED / "tournament").save(folder)
    for line in COMMANDS[page]:
        name, *arguments = shlex.split(line, comments=True)
        commands[name].make_context(name, arguments)
        if not LONG.search(line):
            assert not app(cut_down(line), standalone_mode=False), line


def test_the_arenas_example_runs():
    exec(examples("rating.md", "python")[0], {})
    assert len(arena.Tournament.load("both").games) == 2 * (
        10 + 5
    )  # the pairs, and five games of scripted against itself


def test_the_research_pages_examples_run():
    for example in examples("research.md", "python"):
        exec(example, {})


def test_every_link_leads_somewhere():
    for page in map(DOCS.joinpath, PAGES):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in titles], (
                    page.name,
                    anchor,
                )
