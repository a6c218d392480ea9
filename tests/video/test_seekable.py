import random
from contextlib import closing

import cv2
import numpy as np
import pytest

from rotowalk.cache import Cache
from rotowalk.video.index import VideoIndex
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video
from rotowalk.video.seekable import STRETCH, SeekableCopy, jumps_are_slow, make_copy
from rotowalk.video.source import VideoInfo
from tests.clips import moving_shapes, numbered_frames, read_number, write_video

COUNT = 50
PLENTY = 10**9


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache", PLENTY)


def entries(tmp_path):
    return [path for path in (tmp_path / "cache").iterdir() if path.name != "written"]


def covered(video, cache):
    copy = SeekableCopy(video.info, cache)
    return [n for n in range(video.info.frames) if copy.frame(n) is not None]


@pytest.mark.parametrize("size", [(96, 64), (97, 65)])
def test_the_copy_gives_the_right_frame_in_any_order(tmp_path, cache, size):
    path = write_video(tmp_path / "clip.mkv", numbered_frames(COUNT, *size))
    with closing(open_video(path)) as video:
        assert max(make_copy(video, cache, PLENTY)) == COUNT
    copy, numbers = SeekableCopy(video.info, cache), range(COUNT)
    for n in [*numbers, *reversed(numbers), *random.Random(0).choices(numbers, k=100)]:
        image = copy.frame(n)
        assert (read_number(image), image.shape) == (n, (*size[::-1], 3))


def test_the_copy_looks_like_the_original(cache):
    video = ArrayVideo(moving_shapes(frames=3, objects=3)[0])
    list(make_copy(video, cache, PLENTY))
    assert cv2.PSNR(SeekableCopy(video.info, cache).frame(2), video.frame(2)) > 28


def test_a_copy_that_was_stopped_or_damaged_gets_only_what_it_lacks(tmp_path, cache, monkeypatch):
    video = ArrayVideo(numbered_frames(COUNT, 96, 64))
    next(done for done in make_copy(video, cache, PLENTY) if done == 2 * STRETCH)
    older = min(entries(tmp_path), key=lambda path: path.stat().st_mtime_ns)
    older.write_bytes(older.read_bytes()[:-9])
    assert covered(video, cache) == list(range(STRETCH, 2 * STRETCH))

    read, frame = [], video.frame
    monkeypatch.setattr(video, "frame", lambda n: read.append(n) or frame(n))
    list(make_copy(video, cache, PLENTY))
    assert read == [*range(STRETCH), *range(2 * STRETCH, COUNT)]
    assert covered(video, cache) == list(range(COUNT))


def test_a_copy_stops_when_its_room_is_used_up_or_nothing_can_be_stored(tmp_path, cache):
    video = ArrayVideo(numbered_frames(COUNT, 96, 64))
    for _ in range(2):
        assert max(make_copy(video, cache, room=1)) == STRETCH
    assert covered(video, cache) == list(range(STRETCH))
    assert list(make_copy(video, Cache(tmp_path / "full", 0), PLENTY)) == [0] * STRETCH


@pytest.mark.parametrize(
    ("width", "height", "distance", "slow"),
    [
        (1920, 1080, 250, True),
        (1280, 720, 250, True),
        (3840, 2160, 60, True),
        (480, 270, 10**6, True),
        (1920, 1080, 60, False),
        (640, 480, 250, False),
        (7680, 4320, 1, False),
    ],
)
def test_only_large_frames_far_from_their_iframes_need_a_copy(width, height, distance, slow):
    iframes = np.arange(0, 3000, distance)[:, None]
    assert jumps_are_slow(VideoIndex(VideoInfo(3000, width, height, 30), iframes=iframes)) == slow
