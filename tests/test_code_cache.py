"""No state of the cache folder changes a result or wastes a warm cache, and no edit leaves old code running."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tkenv.jit import code_cache
from tkenv.jit.fingerprints import fingerprint
from tkenv.jit.kernels import kernel

HEADER = "from tkenv.jit.kernels import kernel\n"
CALLER = f"{HEADER}from rules import callee\n@kernel\ndef total() -> int:\n    return callee.base() + 1\n"
CALLEE = f"{HEADER}BASE = {{}}\n@kernel\ndef base() -> int:\n    return BASE\n"


@pytest.fixture
def run(tmp_path):
    """Calls a kernel whose callee, in another module, returns `base`. Gives the result and what was said."""
    (tmp_path / "rules").mkdir()
    (tmp_path / "caller.py").write_text(CALLER)

    def run(base, first="pass", **more):
        (tmp_path / "rules" / "callee.py").write_text(CALLEE.format(base))
        env = os.environ | {"TKENV_CACHE": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "0"} | more
        command = [sys.executable, "-B", "-c", f"import caller; {first}; print(caller.total())"]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
        return int(done.stdout), done.stderr

    return run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"TKENV_CACHE": str(tmp_path / "cache")})
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path / "cache"


def test_the_cache_is_reused_until_a_constant_of_a_callee_changes(run):
    edit = f"open('rules/callee.py', 'w').write({CALLEE.format(20)!r})"
    total, said = run(10, first=edit)  # the file changes between its import and the first call
    assert (total, said.count("compiling")) == (11, 1)
    assert run(10) == (11, "")
    assert run(20)[0] == 21
    assert "compiling" in run(20, NUMBA_BOUNDSCHECK="1")[1]


def test_a_cache_of_empty_files_is_repaired(run, tmp_path):
    run(10)
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert len(entries) == 2
    for path in entries:
        path.write_bytes(b"")
    assert run(10)[0] == 11
    assert run(10) == (11, "")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-1], lambda data: data[:-1] + b"?", lambda data: bytes(len(data))]
)
def test_a_damaged_entry_counts_as_missing(folder, damage):
    code_cache.write("rules/one", b"machine code")
    assert code_cache.read("rules/one") == b"machine code"
    (folder / "rules/one").write_bytes(damage((folder / "rules/one").read_bytes()))
    assert code_cache.read("rules/one") is None


def test_an_entry_under_another_name_counts_as_missing(folder):
    code_cache.write("rules/one", b"machine code")
    (folder / "rules/one").rename(folder / "rules/two")
    assert code_cache.read("rules/two") is None


def test_a_folder_that_takes_no_more_is_still_read_and_the_rest_is_kept_for_child_processes(folder, capsys):
    code_cache.write("rules/one", b"old")
    (folder / "other").write_text("a file where a folder is needed")
    code_cache.write("other/two", b"new")
    code_cache.write("other/three", b"newer")
    assert [code_cache.read(name) for name in ("rules/one", "other/two", "other/three")] == [b"old", b"new", b"newer"]
    assert capsys.readouterr().err.count("set TKENV_CACHE to a writable folder") == 1
    assert Path(os.environ["TKENV_SPARE_CACHE"], "other/two").is_file()


def test_kernels_from_one_factory_keep_their_own_code():
    def adder(amount):
        @kernel
        def add(number: int) -> int:
            return number + amount

        return add

    one, ten = adder(1), adder(10)

    @kernel
    def both(number: int) -> int:
        return 100 * one(number) + ten(number)

    assert (one(0), ten(0), both(0)) == (1, 10, 110)


@pytest.mark.parametrize(
    "source",
    [
        "TABLE = np.array([1, {}])\ndef rule(): return TABLE[1]",
        "class Kind(enum.IntEnum):\n    A = {}\ndef rule(): return Kind.A",
        "LIMITS = (1, (2, {}))\ndef rule(): return LIMITS",
        "def helper(x={}): return x\ndef rule(): return helper()",
        "other = types.ModuleType('other'); other.LIMIT = {}\ndef rule(): return other.LIMIT",
        "@numba.njit\ndef helper(): return {}\ndef rule(): return [helper() for _ in range(2)]",
    ],
)
def test_a_fingerprint_follows_every_value_that_the_code_names(source):
    def of(value):
        names = {"__name__": "rules"}
        exec("import enum, types, numba, numpy as np\n" + source.format(value), names)
        return fingerprint(names["rule"])

    assert of(3) == of(3) != of(4)
