"""Frames come upright, undistorted and in their true colours."""

import io
from fractions import Fraction

import av
import numpy as np
import PIL.Image
import pytest
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from rotowalk.errors import BadVideo
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.pictures import encode_jpeg
from rotowalk.video.reading import open_video
from tests.clips import numbered_frames, read_number, write_video

PICTURE = numbered_frames(12, 96, 64)[11]


def flat_video(path, yuv, depth=8, **tags):
    """One lossless frame of exactly these codes."""
    pix_fmt = "yuv444p" if depth == 8 else f"yuv444p{depth}le"
    frame = av.VideoFrame(32, 32, pix_fmt)
    for plane, code in zip(frame.planes, yuv, strict=True):
        plane.update(
            code.to_bytes((depth + 7) // 8, "little") * (plane.buffer_size // ((depth + 7) // 8))
        )
    with av.open(path, "w") as output:
        stream = output.add_stream("libx264", 30, {"qp": "0"})
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 32, 32, pix_fmt
        for name, value in tags.items():
            setattr(stream.cctx, name, value)
            setattr(frame, name, value)
        output.mux([*stream.encode(frame), *stream.encode()])
    return open_video(path).frame(0)[16, 16].tolist()


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_phones_rotation_is_applied(tmp_path, degrees, mirrored):
    path = write_video(
        tmp_path / "clip.mov",
        [PICTURE] * 2,
        configure=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored),
    )
    expected = np.rot90(PICTURE, degrees // 90)[:, :: -1 if mirrored else 1]
    video = open_video(path)
    assert (video.info.height, video.info.width) == expected.shape[:2]
    assert np.abs(video.frame(1).astype(int) - expected).mean() < 6


@pytest.mark.parametrize(("degrees", "shape"), [(0, (64, 128, 3)), (90, (128, 64, 3))])
def test_pixels_that_are_not_square_are_stretched(tmp_path, degrees, shape):
    def configure(stream):
        stream.cctx.sample_aspect_ratio = Fraction(4, 3)
        stream.set_display_rotation(degrees)

    frame = open_video(write_video(tmp_path / "clip.mp4", [PICTURE], configure=configure)).frame(0)
    assert frame.shape == shape
    assert read_number(np.rot90(frame, -degrees // 90)) == 11


def test_pixels_that_a_resize_left_all_but_square_are_kept(tmp_path):
    def configure(stream):
        stream.cctx.sample_aspect_ratio = Fraction(191, 189)

    frame = open_video(write_video(tmp_path / "clip.mp4", [PICTURE], configure=configure)).frame(0)
    assert frame.shape == PICTURE.shape


def test_odd_sizes_are_kept_and_frames_are_contiguous_and_read_only(tmp_path):
    images = numbered_frames(3, 97, 63)
    path = write_video(tmp_path / "clip.webm", images, "libvpx-vp9", pix_fmt="yuv420p")
    for video in (open_video(path), ArrayVideo(images)):
        frame = video.frame(2)
        assert (frame.shape, read_number(frame)) == ((63, 97, 3), 2)
        assert frame.flags.c_contiguous
        assert not frame.flags.writeable


@pytest.mark.parametrize(
    ("yuv", "space", "levels", "rgb"),
    [
        ((63, 102, 240), Colorspace.ITU709, ColorRange.MPEG, (255, 0, 0)),
        ((81, 90, 240), Colorspace.ITU601, ColorRange.MPEG, (255, 0, 0)),
        ((30, 128, 128), Colorspace.ITU709, ColorRange.JPEG, (30, 30, 30)),
    ],
)
def test_the_files_own_matrix_and_range_are_used(tmp_path, yuv, space, levels, rgb):
    found = flat_video(tmp_path / "clip.mp4", yuv, colorspace=space, color_range=levels)
    assert found == pytest.approx(rgb, abs=2)


@pytest.mark.parametrize(
    ("transfer", "signal", "low", "high"),
    [  # ITU-R BT.2408, table 1: black, an 18% grey card and white paper.
        (ColorTrc.SMPTE2084, 0, 0, 1),
        (ColorTrc.SMPTE2084, 0.38, 95, 120),
        (ColorTrc.SMPTE2084, 0.58, 225, 250),
        (ColorTrc.ARIB_STD_B67, 0.38, 95, 120),
        (ColorTrc.ARIB_STD_B67, 0.75, 225, 250),
    ],
)
def test_hdr_is_not_washed_out(tmp_path, transfer, signal, low, high):
    tags = {"color_trc": transfer, "color_primaries": ColorPrimaries.BT2020, "colorspace": 9}
    found = flat_video(tmp_path / "clip.mp4", (round(64 + 876 * signal), 512, 512), 10, **tags)
    assert all(low <= value <= high for value in found)


def test_arrays_of_another_shape_are_refused():
    with pytest.raises(BadVideo, match="frame 1"):
        ArrayVideo([PICTURE, PICTURE[:10]]).frame(1)


@pytest.mark.parametrize(("side", "size"), [(None, (96, 64)), (48, (48, 32)), (500, (96, 64))])
def test_a_jpeg_keeps_its_colours_and_is_only_ever_scaled_down(side, size):
    picture = PIL.Image.open(
        io.BytesIO(encode_jpeg(np.full((64, 96, 3), (200, 90, 20), "u1"), side))
    )
    assert picture.size == size
    assert picture.getpixel((5, 5)) == pytest.approx((200, 90, 20), abs=3)
