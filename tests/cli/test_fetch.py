"""Getting the model, from a hub that the test runs."""

import os
import subprocess
from pathlib import Path

import pytest

from rotowalk.sam import checkpoint
from tests.clips import moving_shapes, write_video
from tests.processes import ROTOWALK, eventually


def rotowalk(*arguments, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([ROTOWALK, *arguments], env=os.environ | environment, **pipes)


def outcome(process):
    out, error = process.communicate()
    return process.returncode, out, error


@pytest.fixture
def segment(tmp_path):
    clip = write_video(tmp_path / "clip.mp4", moving_shapes(2)[0])
    return "segment", clip, "--click", "0:36,60", "--quality", "fast", "--out", tmp_path / "masks"


def test_a_killed_download_goes_on_and_two_processes_share_it(hub, segment):
    hub.flowing.clear()
    with rotowalk("fetch") as killed:
        eventually(lambda: checkpoint.bytes_received() > 20e6)
        killed.kill()
    assert not checkpoint.location().exists()
    received = checkpoint.bytes_received()
    hub.flowing.set()

    fetched, segmented = map(outcome, [rotowalk("fetch"), rotowalk(*segment)])

    assert (fetched[0], segmented[0]) == (0, 0), (fetched, segmented)
    assert hub.starts == [0, received]
    assert "155/155" in fetched[2] + segmented[2]
    assert Path(fetched[1].strip(), checkpoint.NAME).read_bytes() == hub.content


def test_without_the_model_the_error_says_how_to_get_it(hub, segment, tmp_path):
    status, _, error = outcome(rotowalk(*segment, HF_HUB_OFFLINE="1"))
    assert status == 1
    assert all(word in error for word in ("rotowalk fetch", "ROTOWALK_MODEL", "`harmonic`"))
    assert "Traceback" not in error
    assert not (tmp_path / "masks").exists()
    assert outcome(rotowalk(*segment, "--engine", "harmonic", HF_HUB_OFFLINE="1"))[0] == 0
    assert hub.starts == []


def test_a_named_folder_needs_no_network_and_its_file_is_checked(hub, segment, tmp_path):
    weights = tmp_path / checkpoint.NAME
    weights.write_bytes(hub.content[:-1])
    status, _, error = outcome(rotowalk(*segment, ROTOWALK_MODEL=str(tmp_path)))
    assert status == 1
    assert f"{weights} is damaged" in error

    weights.write_bytes(hub.content)
    assert outcome(rotowalk(*segment, ROTOWALK_MODEL=str(tmp_path)))[0] == 0
    assert hub.starts == []


def test_a_download_that_arrives_damaged_is_not_kept(hub):
    hub.content = hub.content[::-1]
    status, _, error = outcome(rotowalk("fetch"))
    assert status == 1
    assert "damaged on its way" in error
    assert checkpoint.bytes_received() == 0
