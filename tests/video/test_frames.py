"""Frame n is the same picture however it is reached."""

import random
from contextlib import closing

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotowalk.errors import FrameOutOfRange
from rotowalk.video import cursor, file
from rotowalk.video.container import Container
from rotowalk.video.demo import DEMO_CLIP
from rotowalk.video.index import VideoIndex
from rotowalk.video.reading import open_video, scan
from tests.clips import numbered_frames, read_number, write_video
from tests.video.kinds import B_FRAMES, COUNT, KINDS

FRAMES = numbered_frames(COUNT, 96, 64)


def assert_any_order_agrees(path):
    """Returns the frames in order, having checked that jumps give the very same pixels."""
    *_, scanned = scan(path)
    index = VideoIndex.from_bytes(scanned.index.to_bytes())
    numbers = range(index.info.frames)
    with closing(open_video(path, index)) as video:
        frames = [video.frame(n) for n in numbers]
    with closing(open_video(path, index)) as video:
        for n in [*random.Random(0).sample(numbers, len(numbers)), *reversed(numbers)]:
            assert np.array_equal(video.frame(n), frames[n]), n
    return frames


@pytest.fixture
def decoded(monkeypatch):
    """The packets that have gone into a decoder, by number."""
    log, decode = [], Container.decode

    def logged(packets):
        for number, packet in packets:
            log.append(number)
            yield number, packet

    monkeypatch.setattr(Container, "decode", lambda self, packets: decode(self, logged(packets)))
    return log


@pytest.fixture(scope="module")
def long_clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "clip.mp4"
    write_video(path, numbered_frames(400, 96, 64), options={"x264-params": "keyint=50:scenecut=0"})
    return path, list(scan(path))[-1].index


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file_gives_exact_frames_in_any_order(tmp_path, name):
    path = write_video(tmp_path / name, FRAMES, **KINDS[name])
    assert [read_number(frame) for frame in assert_any_order_agrees(path)] == list(range(COUNT))
    times = KINDS[name].get("times") or [n / KINDS[name].get("fps", 30) for n in range(COUNT)]
    with closing(open_video(path)) as video:
        assert not video.info.ended_early
        found = [video.time(n) for n in range(COUNT)]
        assert found == pytest.approx([time - times[0] for time in times], abs=0.001)
        assert video.info.fps == pytest.approx((COUNT - 1) / (times[-1] - times[0]), rel=0.002)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts", "h264"])
def test_a_jump_decodes_only_from_the_i_frame_before_it(tmp_path, decoded, monkeypatch, suffix):
    video = open_video(write_video(tmp_path / f"clip.{suffix}", FRAMES, options=B_FRAMES))
    video.frame(0)
    video.frame(48)
    decoded.clear()
    monkeypatch.setattr(cursor, "Container", None)  # A failed seek would open the file again.
    assert read_number(video.frame(27)) == 27
    assert min(decoded) == 24


def test_an_edit_list_hides_the_frames_that_were_trimmed(tmp_path):
    times = [(n - 5) / 25 for n in range(COUNT)]
    path = write_video(tmp_path / "clip.mp4", FRAMES, options=B_FRAMES, times=times)
    assert [read_number(frame) for frame in assert_any_order_agrees(path)] == list(range(5, COUNT))
    assert not open_video(path).info.ended_early


def test_joined_recordings_whose_timestamps_start_again_are_read_exactly(tmp_path):
    parts = [
        write_video(tmp_path / "a.ts", FRAMES[:25], options=B_FRAMES),
        write_video(tmp_path / "b.ts", numbered_frames(COUNT, 192, 128)[25:], options=B_FRAMES),
    ]
    path = tmp_path / "joined.ts"
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    frames = assert_any_order_agrees(path)
    assert [read_number(frame) for frame in frames] == list(range(COUNT))
    assert {frame.shape for frame in frames} == {(64, 96, 3)}
    assert open_video(path).time(COUNT - 1) == pytest.approx((COUNT - 1) / 30, abs=0.001)


def test_frames_are_exact_where_no_seek_arrives(tmp_path, monkeypatch):
    monkeypatch.setattr(Container, "packets_from", lambda self, iframe: None)
    path = write_video(tmp_path / "clip.mp4", FRAMES, options=B_FRAMES)
    assert [read_number(frame) for frame in assert_any_order_agrees(path)] == list(range(COUNT))


@pytest.mark.parametrize("share", [0.55, 0.7, 0.83])
@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts"])
def test_a_recording_that_was_cut_off_gives_the_frames_that_it_has(tmp_path, suffix, share):
    options = {"x264-params": "keyint=12:bframes=0:qp=5"}
    flags = {"movflags": "faststart"} if suffix == "mp4" else None
    path = write_video(
        tmp_path / f"clip.{suffix}", FRAMES, options=options, container_options=flags
    )
    with av.open(path) as whole:
        packet = list(whole.demux())[int(share * COUNT)]
        path.write_bytes(path.read_bytes()[: packet.pos + (packet.size // 2 | 1)])
    numbers = [read_number(frame) for frame in assert_any_order_agrees(path)]
    assert numbers[: int(share * COUNT)] == list(range(int(share * COUNT)))
    assert open_video(path).info.ended_early


@pytest.mark.parametrize("lost", [7, 12, 30, 47, 48, 49])
def test_a_damaged_packet_costs_only_its_own_frame(tmp_path, lost):
    path = write_video(tmp_path / "clip.avi", FRAMES, "mjpeg", pix_fmt="yuvj420p")
    with av.open(path) as whole, path.open("r+b") as damaged:
        packet = list(whole.demux())[lost]
        damaged.seek(packet.pos)
        damaged.write(bytes(packet.size))
    numbers = [read_number(frame) for frame in assert_any_order_agrees(path)]
    assert numbers == [n for n in range(COUNT) if n != lost]


@pytest.mark.parametrize(("lost", "cost"), [(5, 1), (14, 1), (47, 5), (48, 5), (49, 5)])
def test_damage_to_h264_leaves_later_frames_readable_in_any_order(tmp_path, lost, cost):
    path = write_video(tmp_path / "clip.mp4", FRAMES, options=B_FRAMES)
    with av.open(path) as whole, path.open("r+b") as damaged:
        packet = list(whole.demux())[lost]
        damaged.seek(packet.pos)
        damaged.write(b"\xff" * packet.size)
    assert COUNT - cost <= len(assert_any_order_agrees(path)) < COUNT


def test_a_video_can_have_one_frame(tmp_path):
    video = open_video(write_video(tmp_path / "one.mp4", FRAMES[5:6], fps=25))
    assert (video.info.frames, video.info.fps, read_number(video.frame(0))) == (1, 25, 5)
    for n in (-1, 1):
        with pytest.raises(FrameOutOfRange, match=f"no frame {n}"):
            video.frame(n)


def test_the_first_frames_can_be_read_during_the_scan(long_clip):
    path, _ = long_clip
    first, *_, last = scan(path)
    assert (first.index.info.frames, first.expected, last.index.info.frames) == (1, 400, 400)
    assert (
        read_number(open_video(path, VideoIndex.from_bytes(first.index.to_bytes())).frame(0)) == 0
    )


def interleaved(*walks):
    return [n for group in zip(*walks, strict=True) for n in group]


@pytest.mark.parametrize(
    "order",
    [
        range(400),
        range(399, -1, -1),
        range(399, -1, -3),
        interleaved(range(200, 400), range(199, -1, -1)),
        interleaved(range(200), range(399, 199, -1)),
        interleaved(range(200), range(200, 400)),
        interleaved(range(199, -1, -1), range(399, 199, -1)),
    ],
    ids=["forwards", "backwards", "strides", "apart", "together", "two ahead", "two back"],
)
def test_stepping_decodes_each_frame_about_once(long_clip, decoded, order):
    with closing(open_video(*long_clip)) as video:
        assert [read_number(video.frame(n)) for n in order] == list(order)
    assert len(decoded) < 1.6 * 400


@given(st.lists(st.tuples(st.integers(0, 399), st.integers(-5, 5)), min_size=1, max_size=4))
def test_any_mix_of_walks_gives_the_right_frames_with_little_memory(long_clip, walks):
    order = [(start + k * step) % 400 for k in range(8) for start, step in walks]
    with pytest.MonkeyPatch.context() as patch, closing(open_video(*long_clip)) as video:
        patch.setattr(file, "_RUN_BYTES", 50_000)
        assert [read_number(video.frame(n)) for n in order] == order


def test_the_demo_clip_is_small_and_whole():
    info = open_video(DEMO_CLIP).info
    assert (info.frames, info.width, info.height, info.ended_early) == (120, 640, 360, False)
    assert DEMO_CLIP.stat().st_size < 400_000
