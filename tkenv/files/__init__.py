"""Reading the files that people edit. It knows no game: the schemas say what a file may hold."""

from tkenv.files.names import unknown
from tkenv.files.problems import Problems, at
from tkenv.files.spec import Chart, Refers, Rows, Spec, Spelling, one_of, validate, written_like
from tkenv.files.toml import read_toml

__all__ = [
    "Chart",
    "Problems",
    "Refers",
    "Rows",
    "Spec",
    "Spelling",
    "at",
    "one_of",
    "read_toml",
    "unknown",
    "validate",
    "written_like",
]
