"""The objects cut out of the video, as ProRes 4444 with alpha."""

from collections.abc import Iterator
from pathlib import Path

from rotowalk.formats.dataset import Dataset
from rotowalk.formats.writers.films import Film
from rotowalk.formats.writers.matte import cut_out

_FILM = Film("Rotowalk matte", "mov", "prores_aw", "yuva444p10le", {"profile": "4"})

is_own = _FILM.is_own


def write_file(dataset: Dataset, path: Path) -> Iterator[None]:
    return _FILM.write(dataset.annotations[0], cut_out, path)


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    for each in dataset.annotations:
        yield from _FILM.write(each, cut_out, folder / f"{each.stem}.mov")
