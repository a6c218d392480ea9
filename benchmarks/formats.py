"""How quickly the service reads a video, refuses a harmful file, and exports 10,000 frames."""

import struct
import sys
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import psutil

from benchmarks.harness import conclude, data_options, print_table
from benchmarks.planting import plant
from benchmarks.service import Service, serving
from rotowalk.errors import BadVideo
from rotowalk.formats import FORMATS

READING_RATIO = 2
FIRST_FRAME_SECONDS = 2
EXPORT_SECONDS = 20
REFUSAL_SECONDS, REFUSAL_MEGABYTES = 2, 500

PICTURES = "overlay", "matte", "matte-video"
"""These decode and encode every frame, and are not held to the target of the mask formats."""


def decoding(path: Path) -> float:
    started = time.perf_counter()
    with av.open(path) as film:
        film.streams.video[0].cctx.thread_type = "AUTO"
        for _ in film.decode(video=0):
            pass
    return time.perf_counter() - started


def reading(service: Service, path: Path) -> tuple[float, float]:
    """Seconds from the upload's end to the first frame, and until the video is ready."""
    video = service.client.upload(path, wait=False)
    started = time.perf_counter()
    while not service.client.video(video.id).frames:
        time.sleep(0.03)
    service.picture(video.id, 0)
    first = time.perf_counter() - started
    ended = service.client.wait(service.client.job(video.job_id)).ended_at
    assert ended
    ready = ended.timestamp() - service.client.job(video.job_id).created_at.timestamp()
    service.client.request("DELETE", f"/videos/{video.id}")
    return first, ready


def harmful(folder: Path) -> Iterator[Path]:
    header = b"IHDR" + struct.pack(">IIBBBBB", 12_000, 12_000, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header))
    members = {
        "a large image": ("0.png", png + b"\0\0\0\0IDAT"),
        "a zip of 1 GB of zeros": ("0.png", bytes(10**9)),
        "a zip with a path that leads out": ("../0.png", png),
    }
    for title, (name, content) in members.items():
        with zipfile.ZipFile(folder / title, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(name, content)
        yield folder / title
    (folder / "a playlist").write_text("ffconcat version 1.0\nfile other.mp4\n")
    (folder / "a large video").write_bytes(b"YUV4MPEG2 W16000 H16000 F30:1\nFRAME\n" + bytes(10**6))
    yield from (folder / "a playlist", folder / "a large video")


def peak_megabytes(service: Service) -> float:
    """Of the process that has held the most since it started, as Linux tells it."""
    peaks = []
    for process in service.process, *service.process.children():
        with suppress(psutil.NoSuchProcess):
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(status.partition("VmHWM:")[2].split()[0]) / 1000)
    return max(peaks)


def refusal(service: Service, path: Path) -> float:
    started = time.perf_counter()
    try:
        service.client.upload(path)
    except BadVideo:
        return time.perf_counter() - started
    sys.exit(f"{path.name} was not refused")


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--pictures", action="store_true", help=f"also time {', '.join(PICTURES)}")
    chosen, targets = parser.parse_args(), {}
    videos = chosen.data / "videos"
    with serving() as service, TemporaryDirectory() as scratch:
        service.wait_until_idle()
        times = {path.name: refusal(service, path) for path in harmful(Path(scratch))}
        print_table(("refused", "ms"), [(name, round(1000 * s)) for name, s in times.items()])
        slowest, peak = max(times.values()), peak_megabytes(service)
        targets[f"refusals in {slowest:.1f} s <= {REFUSAL_SECONDS}"] = slowest <= REFUSAL_SECONDS
        targets[f"no process held over {peak:.0f} MB <= {REFUSAL_MEGABYTES}"] = (
            peak <= REFUSAL_MEGABYTES
        )

        rows = []
        for path in sorted(videos.glob("*.mp4")):
            peer, (first, ready) = decoding(path), reading(service, path)
            rows.append((path.name, f"{peer:.2f}", f"{ready:.2f}", ready / peer, f"{first:.2f}"))
            targets[f"{path.name} is ready in {ready / peer:.1f} times <= {READING_RATIO}"] = (
                ready <= READING_RATIO * peer
            )
            targets[f"{path.name} shows in {first:.1f} s <= {FIRST_FRAME_SECONDS}"] = (
                first <= FIRST_FRAME_SECONDS
            )
        print_table(("", "PyAV decodes, s", "ready, s", "ratio", "first frame, s"), rows)

        session = service.client.new_session(service.client.upload(videos / "mouse.mp4"))
        plant(service, f"/sessions/{session.id}", 1)
        service.wait_until_idle()
        times = {}
        for name in (name for name in FORMATS if chosen.pictures or name not in PICTURES):
            started = time.perf_counter()
            session.export(Path(scratch, f"{name}.zip"), name)
            times[name] = seconds = time.perf_counter() - started
            if name not in PICTURES:
                targets[f"{name} in {seconds:.1f} s <= {EXPORT_SECONDS}"] = (
                    seconds <= EXPORT_SECONDS
                )
        print_table(list(times), [list(times.values())])
    conclude(targets)


if __name__ == "__main__":
    main()
