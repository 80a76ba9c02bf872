"""A file's text, whatever saved it."""

import math
import re
import unicodedata
from pathlib import Path

import charset_normalizer

from tkenv.errors import ScenarioError, TkError
from tkenv.files.sizes import MB, read_bytes

MAX_BYTES = 2 * MB  # the map of Europe has 0.2
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_SAVE_AS_CSV = 'save the sheet as CSV (File > Save As or Export, with the type "CSV UTF-8"), and name that file instead'
_SAVE_AS_UTF8 = 'save it as UTF-8 (in a spreadsheet, with the type "CSV UTF-8")'
_OTHER_KINDS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): f"a workbook or an archive; {_SAVE_AS_CSV}",
    (b"\x1f\x8b",): "compressed, as a saved game is",
    (b"{\\rtf",): "in Rich Text Format; save it as plain text",
}
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1250", "cp1252"]


def read_text(path: Path, error: type[TkError] = ScenarioError) -> str:
    """In UTF-8, UTF-16 or Windows' Western or Central European encoding, with any line ends."""
    if path.suffix.lower() in WORKBOOKS:
        raise error(f"{path} is a workbook; {_SAVE_AS_CSV}")
    data = read_bytes(path, MAX_BYTES, error)
    for starts, kind in _OTHER_KINDS.items():
        if data.startswith(starts):
            raise error(f"{path} is not a text file: it is {kind}")
    # A few names among keys and numbers are too little for the library's statistics, which would make "Légčre" of
    # "Légère". With no sample to judge and no threshold, it gives every reading that the bytes allow.
    matches = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    best = matches.best()
    if best is None:
        raise error(f"{path} is not text in UTF-8, UTF-16, Windows-1252 or Windows-1250; {_SAVE_AS_UTF8}")
    if (zero := str(best).find("\0")) >= 0:
        line = str(best).count("\n", 0, zero) + 1
        raise error(f"{path} is not plain text: line {line} has a NUL character; {_SAVE_AS_UTF8}")
    for other in matches:
        if not best.multi_byte_usage and str(other) != str(best):
            raise error(f"{path}, {_difference(str(best), str(other))}, as the encoding is unclear; {_SAVE_AS_UTF8}")
    return cleaned(str(best))


def cleaned(text: str) -> str:
    """With one kind of line end, of space and of accent."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", text).lstrip("\ufeff").rstrip("\x1a")


def _difference(one: str, other: str) -> str:
    line = 1
    for word, alternative in zip(*(re.split(r"([ \t\n,;\"'=])", cleaned(text)) for text in (one, other)), strict=False):
        if word != alternative:
            break
        line += word == "\n"
    return f"line {line}: {word[:60]!r} could also be {alternative[:60]!r}"
