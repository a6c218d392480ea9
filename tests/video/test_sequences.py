"""Folders and zips of images."""

import zipfile

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest

from rotowalk.errors import BadVideo
from rotowalk.video.index import VideoIndex
from rotowalk.video.reading import open_video, scan
from tests.clips import numbered_frames, read_number

FRAMES = numbered_frames(12, 96, 64)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mes images"
    folder.mkdir()
    for n, image in enumerate(FRAMES):
        suffix = ("jpg", "PNG", "tif", "bmp", "webp")[n % 5]
        PIL.Image.fromarray(image).save(folder / f"{'Img' if n % 2 else 'img'}{n}.{suffix}")
    for junk in ("Thumbs.db", ".DS_Store", "._img1.jpg", "notes.txt"):
        (folder / junk).write_text("junk")
    return folder


def numbers(video):
    return [read_number(video.frame(n)) for n in range(video.info.frames)]


def test_a_folder_is_read_in_natural_order_without_its_junk(folder):
    assert numbers(open_video(folder)) == list(range(12))


def test_a_zip_with_a_top_folder_and_macos_leftovers_is_read_the_same(folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "upload", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.mkdir("top")
        archive.writestr("__MACOSX/top/img0.jpg", "junk")
        for file in folder.iterdir():
            archive.write(file, f"top/{file.name}")
    first, *_, last = (
        VideoIndex.from_bytes(report.index.to_bytes()) for report in scan(tmp_path / "upload")
    )
    assert numbers(open_video(tmp_path / "upload", first)) == [0]
    assert numbers(open_video(tmp_path / "upload", last)) == list(range(12))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(tmp_path, orientation, suffix):
    exif = PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = orientation
    stored = PIL.Image.fromarray(FRAMES[5])
    stored.save(tmp_path / f"0.{suffix}", exif=exif)
    stored.info["exif"] = exif.tobytes()
    expected = np.asarray(PIL.ImageOps.exif_transpose(stored.copy()))
    video = open_video(tmp_path)
    assert (video.info.height, video.info.width, 3) == expected.shape
    assert np.abs(video.frame(0).astype(int) - expected).mean() < 4


def test_an_image_with_broken_exif_is_still_read(tmp_path):
    PIL.Image.fromarray(FRAMES[5]).save(tmp_path / "0.jpg", exif=b"Exif\0\0not a tiff header")
    assert numbers(open_video(tmp_path)) == [5]


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_16_bit_grey_is_scaled_and_not_clipped(tmp_path, suffix):
    PIL.Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)).save(tmp_path / f"0.{suffix}")
    assert open_video(tmp_path).frame(0)[0, 0].tolist() == [100, 100, 100]


def test_mixed_sizes_are_refused_by_name(folder):
    PIL.Image.new("RGB", (50, 40)).save(folder / "img7b.png")
    with pytest.raises(BadVideo, match=r"img7b\.png is 50x40, but img0\.jpg is 96x64"):
        open_video(folder)


def test_a_scan_reads_only_headers_and_damage_is_named_when_it_is_met(folder):
    damaged = folder / "Img1.PNG"
    damaged.write_bytes(damaged.read_bytes()[:200])
    video = open_video(folder)
    with pytest.raises(BadVideo, match=r"Img1\.PNG cannot be read"):
        video.frame(1)


def test_12_bits_in_a_file_of_16_fill_the_range_alike_on_every_frame(tmp_path):
    for n, value in enumerate((160, 1600, 4095)):
        PIL.Image.fromarray(np.full((8, 8), value, np.uint16)).save(tmp_path / f"{n}.tif")
    video = open_video(tmp_path)
    assert [video.frame(n).mean() for n in range(3)] == [10, 100, 255]
