"""What is no video, or is too large, is refused with its cause and without its path."""

import zipfile

import av
import PIL.Image
import pytest

from rotowalk.errors import BadVideo, TooLarge
from rotowalk.video.limits import Limits
from rotowalk.video.reading import open_video, scan
from tests.clips import numbered_frames, silence, write_video

FRAMES = numbered_frames(20, 96, 64)


def refusal(path, kind=BadVideo, **limits):
    with pytest.raises(kind) as caught:
        open_video(path, limits=Limits(**limits))
    assert path.parent.name not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.mp4", b"", "empty"),
        ("notes.txt", b"Some notes.\n" * 500, "not a video"),
        ("notes.mp4", b"Some notes.\n" * 500, "not a video"),
        ("noise", bytes(range(256)) * 50, "not a video"),
        ("cut.zip", b"PK\x03\x04" + bytes(100), "zip is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_video_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_still_picture_is_refused(tmp_path, kind):
    PIL.Image.fromarray(FRAMES[0]).save(tmp_path / "clip.mp4", kind)
    assert "still picture" in refusal(tmp_path / "clip.mp4")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.ffconcat", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_cannot_read_other_files(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "other.ts", FRAMES)
    (tmp_path / name).write_text(text)
    with av.open(tmp_path / name) as unguarded:
        assert next(unguarded.decode(video=0)).width == 96
    assert "playlist" in refusal(tmp_path / name)


def test_sound_alone_is_refused(tmp_path):
    with av.open(tmp_path / "song.mp4", "w") as output:
        output.mux(silence(output)())
    assert "only sound" in refusal(tmp_path / "song.mp4")


def test_an_mp4_that_was_cut_off_before_its_index_says_so(tmp_path):
    path = write_video(tmp_path / "clip.mp4", FRAMES)
    path.write_bytes(path.read_bytes()[:1500])
    assert "cut off" in refusal(path)


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    assert "no such file" in refusal(tmp_path / "missing.mp4")
    assert "no images" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [({"bytes": 1000}, "1 kB"), ({"pixels": 6000}, "96x64"), ({"frames": 19}, "19 frames")],
)
def test_a_header_past_a_limit_is_refused_before_the_first_frame(tmp_path, limit, cause):
    with pytest.raises(TooLarge, match=cause):
        next(scan(write_video(tmp_path / "clip.mp4", FRAMES), Limits(**limit)))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_frames_far_past_the_limit_are_refused_by_size(tmp_path, suffix):
    path = write_video(tmp_path / f"clip.{suffix}", numbered_frames(2, 640, 480))
    assert "640x480" in refusal(path, TooLarge, pixels=1000)


def test_frames_that_no_header_counts_are_limited_too(tmp_path):
    path = write_video(tmp_path / "clip.ts", FRAMES)
    assert "19 frames" in refusal(path, TooLarge, frames=19)
    assert open_video(path, limits=Limits(frames=20, pixels=96 * 64)).info.frames == 20


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["../0.png"], "leads outside"),
        (["frames/0.jpg", "masks/0.png"], "frames/ and masks/"),
        (["notes.txt"], "no images"),
        (["0.png"], "0.png cannot be read"),
    ],
)
def test_a_zip_that_is_no_sequence_is_refused(tmp_path, names, cause):
    with zipfile.ZipFile(tmp_path / "upload", "w") as archive:
        for name in names:
            archive.writestr(name, "junk")
    assert cause in refusal(tmp_path / "upload")


def test_a_zip_that_expands_enormously_is_refused(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "upload", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("0.bmp", "w") as member,
    ):
        member.writelines(bytes(10**6) for _ in range(300))
    assert "expands to 300 MB" in refusal(tmp_path / "upload", TooLarge)


@pytest.mark.parametrize("side", [10_000, 60_000])
def test_an_images_size_is_refused_from_its_header(tmp_path, recwarn, side):
    (tmp_path / "0.pgm").write_text(f"P5 {side} {side} 255 ")
    assert "limit" in refusal(tmp_path, TooLarge)
    assert not recwarn
