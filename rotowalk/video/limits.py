"""How large an input may be."""

from dataclasses import dataclass

from rotowalk.errors import TooLarge

MAX_SIDE = 16384
"""The longest side that H.264 encoders and browsers' canvases accept."""

_SMALL_ZIP = 256 * 10**6
"""Up to this many bytes unpacked, a zip is harmless however well it compresses."""


@dataclass(frozen=True)
class Limits:
    bytes: int = 20 * 10**9
    """The size of a file, and of what a zip expands to."""
    pixels: int = 8192 * 4320
    """The area of a frame: 8K."""
    frames: int = 1_000_000
    zip_expansion: int = 100
    """How many times its own size a large zip may expand to."""

    def check_bytes(self, size: int) -> None:
        if size > self.bytes:
            raise TooLarge(f"the file is {_amount(size)}, and the limit is {_amount(self.bytes)}")

    def check_size(self, width: int, height: int) -> None:
        if width * height > self.pixels or max(width, height) > MAX_SIDE:
            raise TooLarge(
                f"the frames are {width}x{height}, and the limit is {self.pixels:,} pixels,"
                f" with at most {MAX_SIDE:,} on a side"
            )

    def check_frames(self, count: int) -> None:
        if count > self.frames:
            raise TooLarge(f"the video has more than {self.frames:,} frames, which is the limit")

    def check_zip(self, packed: int, unpacked: int) -> None:
        allowed = min(self.bytes, max(_SMALL_ZIP, packed * self.zip_expansion))
        if unpacked > allowed:
            raise TooLarge(
                f"the zip expands to {_amount(unpacked)}, and the limit for a zip of"
                f" {_amount(packed)} is {_amount(allowed)}"
            )


DEFAULT_LIMITS = Limits()


def _amount(size: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{round(size / scale, 2):g} {unit}"
    return f"{size} bytes"
