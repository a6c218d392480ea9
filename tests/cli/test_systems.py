"""What differs on Windows and macOS, as far as it can be brought about anywhere."""

import subprocess
import sys
from pathlib import PureWindowsPath

import pytest

from rotowalk.errors import NotFound
from rotowalk.settings import Settings
from rotowalk.store import places
from rotowalk.store.blobs import Blobs
from tests.processes import environment


def test_a_name_that_the_code_page_lacks_is_printed_all_the_same(tmp_path):
    line = "--data", tmp_path / "鼠", "--port", "0"
    with subprocess.Popen(
        [sys.executable, "-m", "rotowalk", "serve", *line],
        env=environment() | {"PYTHONIOENCODING": "cp1252"},
        stdout=subprocess.PIPE,
    ) as server:
        greeting = server.stdout.readline()
        server.terminate()
    assert greeting.rstrip().endswith(rb"\u9f20")


def test_blobs_go_into_a_folder_whose_name_a_url_has_to_escape(tmp_path):
    folder = tmp_path / "Zoë's 100% #1 [data]"
    Blobs(folder.as_uri(), 0).put("videos/clip", [b"frames"])
    assert (folder / "videos/clip").read_bytes() == b"frames"


def test_the_data_folder_is_closed_under_any_of_its_names(tmp_path):
    (tmp_path / "spelled one way").mkdir()
    (tmp_path / "and another").symlink_to("spelled one way")
    settings = Settings(folders=[tmp_path]).model_copy(update={"data": tmp_path / "and another"})
    assert places.allowed(settings, tmp_path) == tmp_path
    with pytest.raises(NotFound):
        places.allowed(settings, tmp_path / "spelled one way")


@pytest.mark.parametrize(
    ("path", "foreign"),
    [
        (r"D:\films\mouse.mp4", False),
        (r"\\LAB\Films\mouse.mp4", False),
        (r"\\other\films\mouse.mp4", True),
        ("//other/films/mouse.mp4", True),
        (r"\\?\UNC\other\films", True),
    ],
)
def test_only_the_shares_of_allowed_folders_are_looked_at(path, foreign):
    folders = PureWindowsPath(r"D:\films"), PureWindowsPath(r"\\lab\films\2026")
    assert places.is_foreign_share(PureWindowsPath(path), folders) == foreign
