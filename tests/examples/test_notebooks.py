"""Each notebook runs from top to bottom in a real kernel, on a small budget."""

import os
import tempfile
from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"

# The parameters that shrink each notebook, the least number of pictures that it draws, and what holds when it ends.
CASES = {
    "1-tour": ("STEPS = 300", 5, "game.is_over and loaded.digest() == game.digest() and reward == -1 and finished > 0"),
    "2-bot": ("GAMES = 8", 2, "shares['Marcher'].share > shares['Idler'].share == 0.5"),
    "3-training": (
        "DECISIONS = 40_000\nPER_UPDATE = 4_000\nGAMES = 2",
        3,
        "len(log.Scalars('evaluation/case-white/axis_vs_random')) > 1 and result.games == 4 and not run.exists()",
    ),
    "4-tournament": (
        "GAMES = 6",
        4,
        "ratings.agents['random'].elo < 0 and replay.score == worst.score and not folder.exists()",
    ),
    "5-experiment": (
        "DECISIONS = 20_000\nSEEDS = 2\nGAMES = 2",
        2,
        "[(each.seeds, each.games) for each in comparison.matches] == [(2, 8)] and not home.exists()",
    ),
}


def test_every_notebook_is_run_and_is_stored_without_outputs():
    assert sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")) == list(CASES)
    for name in CASES:
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells), name


@pytest.fixture
def kernel():
    """With no folder of kernels to search, `python3` is this interpreter."""
    with tempfile.TemporaryDirectory() as sockets:  # `tmp_path` can be too long for a socket's name
        link = {"transport": "ipc", "ip": f"{sockets}/kernel"} if os.name == "posix" else {"ip": "127.0.0.1"}
        yield AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **link)


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name != "1-tour")) for name in CASES])
def test_a_notebook_runs(name, kernel, tmp_path):
    parameters, pictures, claim = CASES[name]
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    (defaults,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    assert all(f"{line.split()[0]} = " in defaults.source for line in parameters.splitlines())
    defaults.source += f"\n{parameters}"
    notebook.cells.append(nbformat.v4.new_code_cell(f"assert {claim}"))

    here = tmp_path / "here"
    here.mkdir()
    environment = os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")}
    environment.pop("MPLBACKEND", None)
    NotebookClient(notebook, kernel, timeout=900).execute(cwd=here, env=environment, cleanup_kc=True)
    nbformat.write(notebook, tmp_path / "executed.ipynb")

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum(any(kind.startswith("image/") for kind in output.get("data", ())) for output in outputs) >= pictures
    assert list(here.iterdir()) == []
