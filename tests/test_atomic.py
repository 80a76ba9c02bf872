"""Saving changes a file's contents and nothing else about it."""

import os
import stat

import pytest

import tkenv
from tkenv.storage.atomic import write_atomically


def test_a_save_goes_through_a_link_and_keeps_the_mode(tmp_path):
    target, link = tmp_path / "elsewhere" / "game.json", tmp_path / "latest.json"
    target.parent.mkdir()
    target.write_text("older")
    target.chmod(0o640)
    link.symlink_to(target)
    game = tkenv.Game("case-white", seed=1)
    game.save(link)
    assert link.is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    assert tkenv.Game.load(target).digest() == game.digest()
    assert list(target.parent.iterdir()) == [target]


def test_a_link_to_a_file_that_is_yet_to_be_made_is_followed(tmp_path):
    (tmp_path / "link").symlink_to("new")
    write_atomically(tmp_path / "link", b"text")
    assert (tmp_path / "new").read_bytes() == b"text"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", b"text")
    assert os.read(reader, 10) == b"text"
    os.close(reader)


def test_a_folder_is_refused_by_name(tmp_path):
    with pytest.raises(IsADirectoryError, match=tmp_path.name):
        write_atomically(tmp_path, b"text")
