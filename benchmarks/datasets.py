"""The labelled clips, which are in the DAVIS layout."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from rotowalk.arrays import Labels

FATHI_ERRORS = {
    "parachute": 251,
    "girl": 1206,
    "monkeydog": 598,
    "birdfall": 342,
    "cheetah": 711,
    "soldier": 1368,
    "monkey": 1009,
}
"""Table 1 of Fathi et al. 2011, less `penguin`, whose target there is not SegTrack's."""

PEER_SCORES = {
    "blackswan": 97.8,
    "breakdance": 96.1,
    "car-roundabout": 98.1,
    "cows": 97.9,
    "dog": 97.5,
    "drift-straight": 97.2,
    "horsejump-high": 93.8,
    "libby": 95.1,
    "paragliding-launch": 62.4,
    "scooter-black": 92.7,
}
"""The peer's J&F on the DAVIS clips. It is recorded, since the peer takes about an hour on them."""


@dataclass(frozen=True)
class Clip:
    images: Path
    masks: Path

    @property
    def name(self) -> str:
        return self.images.name

    @property
    def first_mask(self) -> Path:
        return self.masks / "00000.png"


def read_masks(folder: Path) -> list[Labels]:
    return [np.array(Image.open(file)) for file in sorted(folder.glob("*.png"))]


def clips_in(root: Path) -> list[Clip]:
    folders = sorted((root / "JPEGImages").iterdir())
    return [Clip(folder, root / "Annotations" / folder.name) for folder in folders]


def first_edition(data: Path) -> list[Clip]:
    """The six clips of SegTrack v1, with one object each."""
    root = data / "segtrack2"
    folders = sorted((root / "Annotations-v1").iterdir())
    return [Clip(root / "JPEGImages" / folder.name, folder) for folder in folders]


def fathi_clips(data: Path) -> list[Clip]:
    """With the masks of SegTrack v1, or of v2 for the two clips that v1 lacks."""
    clips = {clip.name: clip for clip in [*clips_in(data / "segtrack2"), *first_edition(data)]}
    return [clips[name] for name in FATHI_ERRORS]
