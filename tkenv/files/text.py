"""A file's text, whatever saved it."""

import codecs
import unicodedata
from pathlib import Path

from tkenv.errors import ScenarioError, TkError
from tkenv.files.sizes import MB, read_bytes

MAX_BYTES = 2 * MB  # the map of Europe has 0.2 MB
_OTHER_KINDS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or an archive; save the sheet as CSV",
    (b"\x1f\x8b",): "compressed, as a saved game is",
    (b"{\\rtf",): "in Rich Text Format; save it as plain text",
}


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "cp1252")


def read_text(path: Path, error: type[TkError] = ScenarioError) -> str:
    """In UTF-8, UTF-16 or Windows' Western encoding, with any line ends."""
    data = read_bytes(path, MAX_BYTES, error)
    for starts, kind in _OTHER_KINDS.items():
        if data.startswith(starts):
            raise error(f"{path} is not a text file: it is {kind}")
    try:
        text = _decoded(data)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise error(f"{path} is not text in UTF-8, UTF-16 or Windows' Western encoding; save it as UTF-8")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", text).lstrip("\ufeff").rstrip("\x1a")
