"""The file that says where each part of an exported folder came from."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from rotowalk.errors import BadDestination
from rotowalk.formats.dataset import SIGNATURE, Dataset

NAME = "manifest.json"

_LITTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")


def write(dataset: Dataset, folder: Path) -> None:
    """It goes last, so that any file that is newer is somebody else's."""
    videos = [
        {
            "name": each.name,
            "stem": each.stem,
            "split": each.split,
            "width": each.info.width,
            "height": each.info.height,
            "fps": each.info.fps,
            "frames": {name: getattr(each.frames, name) for name in ("start", "stop", "step")},
            **each.provenance(),
        }
        for each in dataset.annotations
    ]
    content = {
        "description": SIGNATURE,
        "version": version("rotowalk"),
        "created_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "project": dataset.project,
        "options": dataset.options.model_dump(),
        "classes": list(dataset.classes),
        "files": sum(len(names) for *_, names in folder.walk()),
        "videos": videos,
        "left_out": dataset.left_out,
    }
    (folder / NAME).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def files_in(folder: Path, ignoring: Path | None) -> Iterator[Path]:
    """But for one subfolder, and for what Finder and Explorer leave wherever they look."""
    for parent, folders, names in folder.resolve().walk():
        folders[:] = [name for name in folders if parent / name != ignoring]
        yield from (parent / name for name in names if not _LITTER.fullmatch(name))


def check_replaceable(folder: Path, ignoring: Path | None) -> None:
    """It must be new, empty, or an earlier export that nobody has added to or changed."""
    if folder.is_file():
        raise BadDestination(f"{folder} is a file, but this export is a folder")
    times = [file.lstat().st_mtime for file in files_in(folder, ignoring)]
    try:
        earlier = json.loads((folder / NAME).read_bytes())
        untouched = earlier["description"] == SIGNATURE and earlier["files"] + 1 == len(times)
        untouched &= max(times) <= (folder / NAME).stat().st_mtime
    except OSError, ValueError, LookupError, TypeError:
        untouched = False
    if times and not untouched:
        raise BadDestination(
            f"{folder} holds files that Rotowalk did not write: choose another folder"
        )
